//! The X workloads: the models in `models/x/` at other sizes, beside DEVS and SciPy.

use crate::harness::{Harness, Mode, Result, expect, field, median, output};
use crate::models::Line;
use crate::{devs, row};
use std::process::Command;

pub fn discrete(harness: &Harness) -> Result<()> {
    let line = Line { machines: 1000, pieces: 5000, is_staggered: true };
    let program =
        harness.export_with("models/x/line.x", &["--set=machines=1000", "--set=pieces=5000"], "exports")?;
    let (seconds, report) = harness.run_exported(&program, &[])?;
    expect("the end time", report["time"].as_f64(), Some(line.end_time()))?;
    row(
        "staggered line, X",
        "native",
        seconds,
        ("DEVS", devs::time_line(harness, line, Mode::Native)?),
        "1.1",
    );
    Ok(())
}

pub fn agents(harness: &Harness) -> Result<()> {
    let auction = |bidders: u64, mode: Mode| {
        let setting = format!("--set=bidders={bidders}");
        let (seconds, report) = match mode {
            Mode::Rules => harness.graphwright(&["run", "models/x/auction.x", &setting])?,
            Mode::Native => {
                harness.report_of(&harness.export_with("models/x/auction.x", &[&setting], "exports")?, &[])?
            }
        };
        expect("the bids", report["variables"]["seller.bids"].as_u64(), Some(bidders)).map(|()| seconds)
    };
    for mode in [Mode::Rules, Mode::Native] {
        let small = ("1,000 agents", median(|| auction(1000, mode))?);
        row(
            "auction of 10,000 agents, with loading",
            mode.name(),
            median(|| auction(10_000, mode))?,
            small,
            "about 10",
        );
    }
    let program = harness.export_with(
        "models/x/thinkers.x",
        &["--set=population=1000", "--set=points=10000"],
        "exports",
    )?;
    let confined = || harness.report_of("taskset".as_ref(), &["-c", "0", &program.display().to_string()]);
    match confined() {
        Ok((_, report)) => {
            expect("the result on one core", &report, &harness.report_of(&program, &[])?.1)?;
            let (one, all) =
                (median(|| Ok(confined()?.0))?, median(|| Ok(harness.report_of(&program, &[])?.0))?);
            row("1,000 thinking agents, all cores", "native", all, ("one core", one), "below 1");
        }
        Err(error) => eprintln!("threads are left out: {error}"),
    }
    Ok(())
}

pub fn continuous(harness: &Harness) -> Result<()> {
    let check = |stages: u32| {
        median(|| {
            Ok(harness.graphwright(&["check", "models/x/ladder.x", &format!("--set=stages={stages}")])?.0)
        })
    };
    let thousand = check(1000)?;
    row("`check` a ladder of 1,000 stages", "rules", thousand, ("the limit", 2.0), "1");
    row("the same of 10,000", "rules", check(10_000)?, ("1,000 stages", thousand), "about 10");
    let Some(python) = harness.python_with_peers() else { return Ok(()) };
    let problems: [(_, _, &[_], _, _, &[_]); 2] = [
        ("Robertson to 1e11", "robertson", &[], "1e11", "b", &["robertson"]),
        ("ladder of 1,000 stages", "ladder", &["--set=stages=1000"], "1000", "c[10].u", &["ladder", "1000"]),
    ];
    for (name, model, settings, end, variable, peer) in problems {
        let program = harness.export_with(&format!("models/x/{model}.x"), settings, "exports")?;
        let (seconds, report) = harness.run_exported(&program, &["--until", end])?;
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/peers/continuous.py");
        let scipy = output(Command::new(&python).arg(script).args(peer), &[0])?;
        let error =
            report["variables"][variable].as_f64().unwrap_or_default() / field(&scipy, "value")? - 1.0;
        expect("agreement with SciPy to four digits", error.abs() < 1e-4, true)?;
        row(name, "native", seconds, ("SciPy", field(&scipy, "seconds")?), "0.5");
    }
    Ok(())
}
