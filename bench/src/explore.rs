//! State spaces: the philosophers beside Maude, and Petri nets through the ordinary rules.

use crate::harness::{Harness, Result, expect, median, output};
use crate::row;
use std::process::{Command, Stdio};
use std::time::Instant;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

pub fn state_spaces(harness: &Harness) -> Result<()> {
    let eight = "models/philosophers/model.yaml";
    let (seconds, megabytes) = explore(harness, &[eight], 13_006)?;
    row(
        &format!("explore 8 philosophers, in {megabytes:.0} MB of 50"),
        "rules",
        seconds,
        ("the limit", 0.45),
        "1",
    );
    match maude(harness, 8, 103_681) {
        Ok(maude) => {
            row("the same", "rules", seconds, ("Maude", maude), "");
            let apart = explore(harness, &[eight, "--no-symmetry"], 103_681)?.0;
            row("the same without symmetry, as Maude has it", "rules", apart, ("Maude", maude), "");
        }
        Err(error) => eprintln!("Maude is left out: {error}"),
    }
    let ten = harness.write("philosophers.yaml", &table(10))?;
    row("explore 10 philosophers", "rules", explore(harness, &[&ten], 186_194)?.0, ("the limit", 8.0), "1");
    let net = harness.write("philosophers-net.yaml", &net(10))?;
    row(
        "explore the net Philosophers-10",
        "rules",
        explore(harness, &[&net], 59_049)?.0,
        ("the limit", 1.0),
        "1",
    );
    let (seconds, megabytes) = explore(harness, &["models/petri/kanban.yaml"], 2_546_432)?;
    row(
        &format!("explore the net Kanban 5, in {megabytes:.0} MB of 500"),
        "rules",
        seconds,
        ("the limit", 60.0),
        "1",
    );
    Ok(())
}

/// The seconds with loading, and the most memory by GNU time.
fn explore(harness: &Harness, arguments: &[&str], states: u64) -> Result<(f64, f64)> {
    let figure = harness.write("peak", "")?;
    let timed = ["-f", "%M", "-o", &figure, "target/release/graphwright", "explore"];
    let seconds = median(|| {
        let (seconds, report) = harness.report_of("time".as_ref(), &[&timed, arguments].concat())?;
        expect("the states", report["states"].as_u64(), Some(states)).map(|()| seconds)
    })?;
    Ok((seconds, std::fs::read_to_string(figure)?.trim().parse::<f64>()? / 1024.0))
}

fn maude(harness: &Harness, seats: u32, states: u64) -> Result<f64> {
    let text = harness.read("bench/peers/philosophers.maude")?.replace("SEATS", &seats.to_string());
    let file = harness.write("philosophers.maude", &text)?;
    median(|| {
        let start = Instant::now();
        let printed = output(Command::new("maude").args(["-no-banner", &file]).stdin(Stdio::null()), &[0])?;
        let last =
            printed.rsplit("states: ").next().and_then(|rest| rest.split_whitespace().next()?.parse().ok());
        expect("Maude's states", last, Some(states)).map(|()| start.elapsed().as_secs_f64())
    })
}

fn table(seats: u32) -> String {
    let seat = |i| {
        format!(
            "  f{i}: {{is: Fork}}\n  p{i}: {{is: Philosopher, left: f{i}, right: f{}}}\n",
            (i + 1) % seats
        )
    };
    format!(
        "metamodel: {ROOT}/models/philosophers/metamodel.yaml\nnodes:\n{}",
        (0..seats).map(seat).collect::<String>()
    )
}

/// A philosopher takes either fork first, and puts both back at once.
fn net(seats: u32) -> String {
    let seat = |i| {
        let (left, right) = (format!("fork{i}"), format!("fork{}", (i + 1) % seats));
        format!(
            "  {left}: {{is: Place, tokens: 1}}
  thinks{i}: {{is: Place, tokens: 1}}
  has_left{i}: {{is: Place}}
  has_right{i}: {{is: Place}}
  eats{i}: {{is: Place}}
  left_first{i}: {{is: Transition, takes: [thinks{i}, {left}], gives: has_left{i}}}
  right_first{i}: {{is: Transition, takes: [thinks{i}, {right}], gives: has_right{i}}}
  right_next{i}: {{is: Transition, takes: [has_left{i}, {right}], gives: eats{i}}}
  left_next{i}: {{is: Transition, takes: [has_right{i}, {left}], gives: eats{i}}}
  finish{i}: {{is: Transition, takes: eats{i}, gives: [thinks{i}, {left}, {right}]}}\n"
        )
    };
    format!("metamodel: petri\nnodes:\n{}", (0..seats).map(seat).collect::<String>())
}
