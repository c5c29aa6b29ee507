//! Times Graphwright, the yardsticks and the peers side by side, and prints the ratios.
//!
//! With arguments, only the workloads whose names contain one of them run.

mod devs;
mod explore;
mod files;
mod harness;
mod models;
mod peers;
mod rewriting;
mod shapes;
mod x;

use harness::{Harness, Mode, Result, expect, median};
use models::Line;

/// What a time is compared with, and its seconds.
type Unit = (&'static str, f64);
type Workload = fn(&Harness) -> Result<()>;

const WORKLOADS: &[(&str, Workload)] = &[
    ("staggered line", staggered_line),
    ("synchronous line", synchronous_line),
    ("phold", devs::phold),
    ("devstone", devs::devstone),
    ("discrete X", x::discrete),
    ("agents in X", x::agents),
    ("continuous X", x::continuous),
    ("queue", queue),
    ("start", start),
    ("sierpinski", rewriting::sierpinski),
    ("mutex", rewriting::mutex),
    ("shapes", rewriting::shapes),
    ("petri", rewriting::petri),
    ("explore", explore::state_spaces),
    ("large files", files::load_and_save),
    ("check on all cores", files::check_on_all_cores),
];

fn main() -> Result<()> {
    let (harness, wanted) = (Harness::build()?, std::env::args().skip(1).collect::<Vec<_>>());
    println!("| workload | by | seconds | ratio | of | target |\n| --- | --- | --- | --- | --- | --- |");
    let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|word| name.contains(word.as_str()));
    WORKLOADS.iter().filter(|(name, _)| is_wanted(name)).try_for_each(|(_, workload)| workload(&harness))
}

fn row(workload: &str, by: &str, seconds: f64, (unit, unit_seconds): Unit, target: &str) {
    println!(
        "| {workload} | {by} | {seconds:.3} | {:.2} | {unit}, {unit_seconds:.3} s | {target} |",
        seconds / unit_seconds
    );
}

fn line_yardstick(harness: &Harness, line: Line) -> Result<Unit> {
    let (kind, size) = (
        if line.is_staggered { "stag" } else { "sync" },
        [line.machines, line.pieces].map(|n| n.to_string()),
    );
    Ok(("yardstick", harness.yardstick("simulate", &[kind, &size[0], &size[1]])?))
}

fn staggered_line(harness: &Harness) -> Result<()> {
    let line = Line { machines: 1000, pieces: 5000, is_staggered: true };
    let (model, unit) = (harness.write("line.yaml", &line.as_event_graph())?, line_yardstick(harness, line)?);
    for (mode, target) in [(Mode::Native, "2"), (Mode::Rules, "60")] {
        let (seconds, report) = harness.run(&model, mode, &[], "0")?;
        expect("the end time", report["time"].as_f64(), Some(line.end_time()))?;
        expect("the events", report["events"].as_u64(), Some(line.events()))?;
        row("staggered line, event graph", mode.name(), seconds, unit, target);
    }
    for (mode, target) in [(Mode::Native, "1.4"), (Mode::Rules, "60")] {
        row("staggered line, DEVS", mode.name(), devs::time_line(harness, line, mode)?, unit, target);
    }
    line_by_peers(harness, "staggered line", line, unit)?;
    // xdevs visits every machine at every event, so the whole line would take minutes.
    let short = Line { pieces: 200, ..line };
    row(
        "the same with 200 pieces",
        "xdevs",
        time_peer(peers::xdevs::line, short)?,
        line_yardstick(harness, short)?,
        "",
    );
    Ok(())
}

fn synchronous_line(harness: &Harness) -> Result<()> {
    let line = Line { machines: 1000, pieces: 5000, is_staggered: false };
    let unit = line_yardstick(harness, line)?;
    row("synchronous line, DEVS", "native", devs::time_line(harness, line, Mode::Native)?, unit, "0.5");
    row("synchronous line", "xdevs", time_peer(peers::xdevs::line, line)?, unit, "");
    line_by_peers(harness, "synchronous line", line, unit)
}

fn line_by_peers(harness: &Harness, name: &str, line: Line, unit: Unit) -> Result<()> {
    row(name, "nexosim", time_peer(peers::nexosim::line, line)?, unit, "");
    if let Some(python) = harness.python_with_peers() {
        row(name, "SimPy", time_peer(|line| peers::simpy_line(&python, line), line)?, unit, "");
    }
    Ok(())
}

fn time_peer(run: impl Fn(Line) -> Result<(f64, f64)>, line: Line) -> Result<f64> {
    median(|| {
        let (seconds, end) = run(line)?;
        expect("a peer's end time", end, line.end_time()).map(|()| seconds)
    })
}

/// The cost of a step must grow little with the length of the queue.
fn queue(harness: &Harness) -> Result<()> {
    for (mode, steps, target) in [(Mode::Native, 10_000_000, "3"), (Mode::Rules, 1_000_000, "3")] {
        let seconds = |queued: u64| {
            let model = harness.write("hold.yaml", &models::hold(queued))?;
            // The first events fill the queue.
            let (filled, all) = (queued.to_string(), (queued + steps).to_string());
            let (seconds, report) = harness.run(&model, mode, &["--max-steps", &all], &filled)?;
            expect("the events", report["events"].as_u64(), Some(queued + steps)).map(|()| seconds)
        };
        let name = format!("{} million steps, 100,000 queued", steps / 1_000_000);
        row(&name, mode.name(), seconds(100_000)?, ("100 queued", seconds(100)?), target);
    }
    Ok(())
}

fn start(harness: &Harness) -> Result<()> {
    for verb in ["check", "run"] {
        let seconds = median(|| Ok(harness.graphwright(&[verb, "models/deg/machines.yaml"])?.0))?;
        row(&format!("`{verb}` figure 7, with loading"), "rules", seconds, ("the limit", 0.030), "1");
    }
    Ok(())
}
