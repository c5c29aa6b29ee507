//! The DEVS workloads: the models in `models/devs/` at other sizes, beside the peers.

use crate::harness::{Harness, Mode, Result, expect, field, median};
use crate::models::{Line, Phold};
use crate::{Unit, peers, row};
use serde_json::Value as Json;
use std::time::Instant;

type Peer<'a> = &'a dyn Fn(Phold) -> Result<(f64, Vec<u64>)>;

/// A bundled model with another node `run`, which is its last line.
fn resized(harness: &Harness, name: &str, run: &str) -> Result<String> {
    let text = harness.read(&format!("models/devs/{name}.yaml"))?;
    let (classes, _) = text.rsplit_once("  run: ").ok_or("the model has no node `run`")?;
    harness.write(&format!("devs_{name}.yaml"), &format!("{classes}  run: {{is: Root, {run}}}\n"))
}

/// The values of the variables with this name, each with its component.
fn values<'a>(report: &'a Json, variable: &'a str) -> impl Iterator<Item = (&'a str, u64)> {
    let all = report["variables"].as_object().into_iter().flatten();
    all.filter_map(move |(name, value)| {
        Some((name.strip_suffix(variable)?.strip_suffix('.')?, value.as_u64()?))
    })
}

fn line_model(harness: &Harness, line: Line) -> Result<String> {
    let Line { machines, pieces, is_staggered } = line;
    let parameters = format!("machines: {machines}, pieces: {pieces}, staggered: {is_staggered}");
    resized(harness, "line", &format!("top: Line, parameters: {{{parameters}}}"))
}

pub fn time_line(harness: &Harness, line: Line, mode: Mode) -> Result<f64> {
    let model = line_model(harness, line)?;
    let (seconds, report) = match mode {
        Mode::Rules => harness.run(&model, mode, &[], "0")?,
        Mode::Native => harness.run_exported(&harness.export(&model, "exports")?, &[])?,
    };
    expect("the end time", report["time"].as_f64(), Some(line.end_time()))?;
    expect("the transitions", report["events"].as_u64(), Some(line.pieces * (1 + 2 * line.machines)))?;
    Ok(seconds)
}

pub fn phold(harness: &Harness) -> Result<()> {
    for (phold, answer) in [
        (Phold { processes: 1024, end: 5000 }, (5_121_569, 2_625_902_594)),
        (Phold { processes: 100_000, end: 50 }, (5_000_387, 249_991_172_655)),
    ] {
        let run =
            format!("top: Ring, parameters: {{n: {}}}, final_time: {}", phold.processes, phold.last_tick());
        let program = harness.export(&resized(harness, "phold", &run)?, "exports")?;
        let (seconds, report) = harness.run_exported(&program, &[])?;
        let mut arrivals = vec![0; phold.processes];
        for (process, count) in values(&report, "arrivals") {
            arrivals[process.trim_matches(['p', '[', ']']).parse::<usize>()?] = count;
        }
        expect("the hops and their checksum", Phold::answer(&arrivals), answer)?;
        let name = format!("PHOLD {}", phold.processes);
        row(&name, "native", seconds, phold_yardstick(harness, phold)?.0, "1.5");
        if phold.processes == 100_000 {
            match harness.peak_megabytes(&program) {
                Ok(peak) => println!(
                    "| {name}, peak memory | native | | {:.2} | the limit: {peak:.1} of 21 MB | 1 |",
                    peak / 21.0
                ),
                Err(error) => eprintln!("the peak memory is left out: {error}"),
            }
        }
    }
    // The peers get less to do. xdevs visits every process at every event.
    let python = harness.python_with_peers();
    let simpy = |phold| peers::simpy_phold(python.as_deref().ok_or("no SimPy")?, phold);
    let runs: [(_, Peer<'_>, _, _); 5] = [
        ("nexosim", &peers::nexosim::phold, 1024, 1000),
        ("nexosim", &peers::nexosim::phold, 100_000, 10),
        ("SimPy", &simpy, 1024, 500),
        ("SimPy", &simpy, 100_000, 5),
        ("xdevs", &peers::xdevs::phold, 1024, 100),
    ];
    for (peer, run, processes, end) in runs.into_iter().filter(|run| run.0 != "SimPy" || python.is_some()) {
        let phold = Phold { processes, end };
        let (unit, answer) = phold_yardstick(harness, phold)?;
        let seconds = median(|| {
            let (seconds, arrivals) = run(phold)?;
            expect("a peer's hops and their checksum", Phold::answer(&arrivals), answer).map(|()| seconds)
        })?;
        row(&format!("PHOLD {processes}, only to {end}"), peer, seconds, unit, "");
    }
    Ok(())
}

fn phold_yardstick(harness: &Harness, phold: Phold) -> Result<(Unit, (u64, u64))> {
    let arguments = ["phold", &phold.processes.to_string(), &phold.end.to_string()];
    let printed = harness.ask_yardstick("simulate", &arguments)?;
    let answer = (field(&printed, "hops")? as u64, field(&printed, "check")? as u64);
    Ok((("yardstick", harness.yardstick("simulate", &arguments)?), answer))
}

fn devstone_model(harness: &Harness, kind: &str, size: usize) -> Result<String> {
    let parameters = format!("kind: '\"{kind}\"', width: {size}, depth: {size}");
    resized(harness, "devstone", &format!("top: DEVStone, parameters: {{{parameters}}}"))
}

/// The counts must be those that the yardstick makes.
fn check_devstone(harness: &Harness, arguments: &[&str], report: &Json) -> Result<()> {
    let printed = harness.ask_yardstick("simulate", arguments)?;
    expect("the atomic components", values(report, "messages").count() as f64, field(&printed, "atomics")?)?;
    [("internals", "int"), ("externals", "ext"), ("messages", "events")].into_iter().try_for_each(
        |(ours, its)| {
            expect(
                ours,
                values(report, ours).map(|(_, count)| count).sum::<u64>() as f64,
                field(&printed, its)?,
            )
        },
    )
}

pub fn devstone(harness: &Harness) -> Result<()> {
    for (kind, size, target) in [("HI", 200, "5"), ("HOmod", 20, "4")] {
        let (name, arguments) =
            (format!("DEVStone {kind} {size},{size}"), [kind, &size.to_string(), &size.to_string()]);
        let (seconds, report) =
            harness.run_exported(&harness.export(&devstone_model(harness, kind, size)?, "exports")?, &[])?;
        check_devstone(harness, &arguments, &report)?;
        let unit = ("yardstick", harness.yardstick("simulate", &arguments)?);
        row(&name, "native", seconds, unit, target);
        row(&name, "xdevs", median(|| Ok(peers::xdevs::devstone(kind, size)))?, unit, "");
    }
    let model = devstone_model(harness, "HI", 400)?;
    harness.forget("first_export")?;
    for (name, builds) in
        [("export and build DEVStone 400,400", "exports"), ("the same with all dependencies", "first_export")]
    {
        let start = Instant::now();
        let program = harness.export(&model, builds)?;
        row(name, "native", start.elapsed().as_secs_f64(), ("the limit", 30.0), "1");
        check_devstone(harness, &["HI", "400", "400"], &harness.report_of(&program, &[])?.1)?;
    }
    Ok(())
}
