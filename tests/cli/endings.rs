//! Runs that do not end, or that end in a way that needs a word.

use crate::folder::{Folder, finish};

const METAMODEL: &str = "name: line
rules: [rules.yaml]
time: {clock: Clock.now, end: Clock.end, events: [Tick]}
types:
  Clock: {attributes: {now: float, end: {type: float, default: 2}, idle: int}}
  Stop: {edges: {next: {to: Stop, count: 0..1}}}
";

const RULES: &str = r#"metamodel: line.yaml
rules:
  Tick: {match: (c:Clock), where: c.now < c.end, do: c.now += 1; c.idle = 0}
  Wait: {match: (c:Clock), where: c.idle < 6000000, do: c.idle += 1}
  Spin: {}
  Talk: {do: 'trace("clock", "note", "here")'}
  Fork: {match: "(a)-[:next]->()", create: "(a)-[:next]->(:Stop)"}
programs:
  main: {repeat: [checkpoint, Tick]}
  eventless: {repeat: [checkpoint, Spin]}
  inner: {repeat: [checkpoint, {repeat: Spin}]}
  slow: {repeat: [checkpoint, {repeat: Wait}, Tick]}
  loud: {repeat: [checkpoint, {repeat: Talk}]}
"#;

fn line() -> Folder {
    let model = "metamodel: line.yaml\nnodes: {a: {is: Stop, next: b}, b: {is: Stop}}";
    Folder::with(&[("line.yaml", METAMODEL), ("rules.yaml", RULES), ("model.yaml", model)])
}

#[test]
fn a_limit_on_events_also_ends_a_run_that_makes_none() {
    for (program, place) in [("eventless", "rules.yaml:10:"), ("inner", "rules.yaml:11:")] {
        let errors = line().run(3, &["run", "model.yaml", "--program", program, "--max-steps", "5"]);
        assert!(errors.contains("rules without an event") && errors.contains(place), "{errors}");
    }
}

#[test]
fn millions_of_applications_between_events_are_no_stall() {
    let report = line().json(0, &["run", "model.yaml", "--program", "slow", "--max-steps", "5"]);
    assert_eq!((&report["events"], &report["rules"]["Wait"]), (&2.into(), &12_000_000.into()));
}

#[cfg(unix)]
#[test]
fn a_second_ctrl_c_ends_a_run_that_reaches_no_checkpoint() {
    use std::io::{BufRead, BufReader, Read};
    use std::process::{Command, Stdio};
    let folder = line();
    let mut command = folder.command(&["run", "model.yaml", "--program", "loud", "--trace", "/dev/stdout"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut notice, kill) = (String::new(), format!("kill -INT {}", child.id()));
    // Rows show that the run is under way.
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 100]).unwrap();
    finish(0, Command::new("sh").args(["-c", &kill]));
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut notice).unwrap();
    finish(0, Command::new("sh").args(["-c", &kill]));
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(notice.contains("a second Ctrl-C ends at once"), "{notice}");
}

#[test]
fn a_run_that_breaks_the_metamodel_says_so() {
    let (folder, fork) = (line(), ["run", "model.yaml", "--program", "Fork"]);
    assert!(folder.run(0, &fork).contains("warning[multiplicity]: a has 2 `next` edges"));
    folder.edit("model.yaml", "next: b", "next: [a, b]");
    assert_eq!(folder.run(0, &fork), "");
}

#[test]
fn the_summary_of_a_check_is_true() {
    let folder = line();
    folder.edit("rules.yaml", "Spin: {}", "Spin: {match: (idle:Stop)}");
    let summary =
        |status, flags: &[&str]| finish(status, folder.command(&["check", "model.yaml"]).args(flags)).0;
    assert!(summary(0, &[]).starts_with("model.yaml: 0 errors, 0 warnings, and 1 warning about the rules"));
    assert!(summary(2, &["--fix", "-o", "rules.yaml"]).starts_with("model.yaml: 1 error"));
}

#[test]
fn a_run_without_events_gives_the_end_time_and_the_rules_applied() {
    let folder = line();
    let report = |words: &[&str]| finish(0, folder.command(&["run"]).args(words)).0;
    assert!(report(&["model.yaml", "--program", "Spin"]).ends_with("\n  Spin: 1\n"));
    report(&["model.yaml", "--until", "7", "-o", "state.yaml"]);
    assert!(report(&["state.yaml"]).contains("0 events (the program made none by the end time 7,"));
}
