//! Times Graphwright, the yardsticks and the peers side by side, and prints the ratios.
//!
//! With arguments, only the workloads whose names contain one of them run.

mod harness;
mod models;
mod peers;

use harness::{Harness, Mode, Result, expect, median};
use models::Line;

type Workload = fn(&Harness) -> Result<()>;

const WORKLOADS: [(&str, Workload); 5] =
    [("line", line), ("queue", queue), ("start", start), ("sierpinski", sierpinski), ("mutex", mutex)];

fn main() -> Result<()> {
    let (harness, wanted) = (Harness::build()?, std::env::args().skip(1).collect::<Vec<_>>());
    println!("| workload | by | seconds | ratio | of | target |\n| --- | --- | --- | --- | --- | --- |");
    let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|word| name.contains(word.as_str()));
    WORKLOADS.iter().filter(|(name, _)| is_wanted(name)).try_for_each(|(_, workload)| workload(&harness))
}

fn row(workload: &str, by: &str, seconds: f64, (unit, unit_seconds): (&str, f64), target: &str) {
    println!(
        "| {workload} | {by} | {seconds:.3} | {:.2} | {unit}, {unit_seconds:.3} s | {target} |",
        seconds / unit_seconds
    );
}

fn line(harness: &Harness) -> Result<()> {
    let yardstick = |line: Line| {
        let size = [line.machines, line.pieces].map(|number| number.to_string());
        Ok::<_, harness::Error>(("yardstick", harness.yardstick("simulate", &["stag", &size[0], &size[1]])?))
    };
    let (line, name) = (Line { machines: 1000, pieces: 5000 }, "staggered line");
    let (model, unit) = (harness.write("line.yaml", &line.as_event_graph())?, yardstick(line)?);
    for (mode, target) in [(Mode::Native, "2"), (Mode::Rules, "60")] {
        let (seconds, report) = harness.run(&model, mode, &[], "0")?;
        expect("the end time", report["time"].as_f64(), Some(line.end_time()))?;
        expect("the events", report["events"].as_u64(), Some(line.events()))?;
        row(name, mode.name(), seconds, unit, target);
    }
    let peer = |run: &dyn Fn(Line) -> Result<(f64, f64)>, line: Line| {
        median(|| {
            run(line).and_then(|(seconds, end)| {
                expect("a peer's end time", end, line.end_time()).map(|()| seconds)
            })
        })
    };
    row(name, "nexosim", peer(&peers::nexosim::line, line)?, unit, "");
    match harness.python_with_simpy() {
        Ok(python) => row(name, "SimPy", peer(&|line| peers::simpy_line(&python, line), line)?, unit, ""),
        Err(error) => eprintln!("SimPy is left out: {error}"),
    }
    // xdevs visits every machine at every event, so the whole line would take minutes.
    let short = Line { pieces: 200, ..line };
    row("the same with 200 pieces", "xdevs", peer(&peers::xdevs::line, short)?, yardstick(short)?, "");
    Ok(())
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
        let seconds = median(|| Ok(harness.graphwright(&[verb, "models/deg/machines.yaml", "--json"])?.0))?;
        row(&format!("`{verb}` figure 7, with loading"), "rules", seconds, ("the limit", 0.030), "1");
    }
    Ok(())
}

fn sierpinski(harness: &Harness) -> Result<()> {
    let (seconds, report) =
        harness.run("models/sierpinski/model.yaml", Mode::Rules, &["--set", "generations=13"], "0")?;
    expect("the edges", report["edges"].as_u64(), Some(3u64.pow(14)))?;
    row(
        "Sierpinski 13",
        "rules",
        seconds,
        ("yardstick", harness.yardstick("rewrite", &["sierpinski", "13"])?),
        "5",
    );
    Ok(())
}

fn mutex(harness: &Harness) -> Result<()> {
    let (seconds, report) =
        harness.run("models/mutex/model.yaml", Mode::Rules, &["--set", "n=1000000"], "0")?;
    expect("the steps", report["steps"].as_u64(), Some(4_999_999))?;
    row(
        "mutex 1,000,000",
        "rules",
        seconds,
        ("yardstick", harness.yardstick("rewrite", &["mutex", "1000000"])?),
        "6",
    );
    Ok(())
}
