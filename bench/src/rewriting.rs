//! Plain rewriting, by the interpreter and by programs that are exported from the rules.

use crate::harness::{Harness, Mode, Result, expect};
use crate::row;
use crate::shapes::{CLOSURE, LINEAR, Shape, ring_net};

const SIZE: u64 = 1_000_000;
/// The most seconds that a native run of a shape may take.
const LIMITS: [(&str, f64); 4] =
    [("leaves", 0.1), ("leaves-reversed", 0.1), ("leaves-tree", 0.1), ("grid", 0.16)];

pub fn sierpinski(harness: &Harness) -> Result<()> {
    for (mode, target) in [(Mode::Rules, "5"), (Mode::Native, "2.5")] {
        let (seconds, report) =
            harness.run("models/sierpinski/model.yaml", mode, &["--set", "generations=13"], "0")?;
        expect("the edges", report["edges"].as_u64(), Some(3u64.pow(14)))?;
        let unit = ("yardstick", harness.yardstick("rewrite", &["sierpinski", "13"])?);
        row("Sierpinski 13", mode.name(), seconds, unit, target);
    }
    Ok(())
}

pub fn mutex(harness: &Harness) -> Result<()> {
    for (mode, target) in [(Mode::Rules, "6"), (Mode::Native, "2.5")] {
        let (seconds, report) = harness.run("models/mutex/model.yaml", mode, &["--set", "n=1000000"], "0")?;
        expect("the steps", report["steps"].as_u64(), Some(4_999_999))?;
        let unit = ("yardstick", harness.yardstick("rewrite", &["mutex", "1000000"])?);
        row("mutex 1,000,000", mode.name(), seconds, unit, target);
    }
    Ok(())
}

fn time(harness: &Harness, shape: &Shape, mode: Mode, n: u64) -> Result<f64> {
    let flags = ["--rules", &format!("bench/rewriting/{}.yaml", shape.name), "--set", &format!("n={n}")];
    let (seconds, report) = harness.run_beyond_build("bench/rewriting/empty.yaml", mode, &flags)?;
    expect(shape.name, report["rules"][shape.rule].as_u64(), Some((shape.steps)(n))).map(|()| seconds)
}

pub fn shapes(harness: &Harness) -> Result<()> {
    for shape in &LINEAR {
        let by_rules = time(harness, shape, Mode::Rules, SIZE)?;
        row(
            shape.name,
            "rules",
            by_rules,
            ("a tenth", time(harness, shape, Mode::Rules, SIZE / 10)?),
            "about 10",
        );
        let (unit, target) = match LIMITS.iter().find(|(name, _)| *name == shape.name) {
            Some(&(_, limit)) => (("the limit", limit), "1"),
            None => (("rules", by_rules), ""),
        };
        row(shape.name, "native", time(harness, shape, Mode::Native, SIZE)?, unit, target);
    }
    for (mode, target) in [(Mode::Rules, "1"), (Mode::Native, "")] {
        row("closure of 400", mode.name(), time(harness, &CLOSURE, mode, 400)?, ("the limit", 2.0), target);
    }
    Ok(())
}

/// A firing must cost little more in a large net than in a small one.
pub fn petri(harness: &Harness) -> Result<()> {
    for mode in [Mode::Rules, Mode::Native] {
        let seconds = |transitions| {
            let net = harness.write("ring.json", &ring_net(transitions))?;
            let (seconds, report) = harness.run(&net, mode, &["--max-steps", "1000000"], "0")?;
            expect("the firings", report["steps"].as_u64(), Some(1_000_000)).map(|()| seconds)
        };
        row(
            "a million firings, 100,000 transitions",
            mode.name(),
            seconds(100_000)?,
            ("1,000 transitions", seconds(1000)?),
            "about 1",
        );
    }
    Ok(())
}
