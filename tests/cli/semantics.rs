//! What an event graph means, worked out by hand, by rules and natively.

use crate::event_graphs::one_process;
use crate::folder::{Folder, MACHINES, Outcome};
use serde_json::json;

fn run(folder: &Folder) -> Outcome {
    let [by_rules, _] = folder.both(0, &["model.yaml"]);
    by_rules
}

#[test]
fn conditions_follow_the_action_and_ties_go_by_priority_and_then_in_order() {
    let outcome = run(&one_process(
        "{n: 0}",
        "
Start:
  initial: true
  action: n = 1;
  transitions:
    - {to: Never, condition: n == 0}
    - {to: B, delay: 5, condition: n == 1}
    - {to: Low, delay: 5, priority: -1}
    - {to: A, delay: 5}
    - {to: High, delay: 5, priority: 2}
    - {to: Never, delay: INF}
    - {to: Early, delay: 4.5, priority: -9}
B: {transitions: [{to: Soon}, {to: High, priority: 1}]}
Never:
A:
Low:
High:
Early:
Soon:",
    ));
    let expected =
        ["0 p Start", "4.5 p Early", "5 p High", "5 p B", "5 p High", "5 p A", "5 p Soon", "5 p Low"];
    assert_eq!(outcome.of_kind("event"), expected);
}

#[test]
fn arguments_travel_and_a_cancelling_edge_takes_the_next_event_that_fits() {
    let outcome = run(&one_process(
        "{seen: {type: list<int>}}",
        "
Start:
  initial: true
  transitions:
    - {to: Job, delay: 4, arguments: {n: 4}}
    - {to: Job, delay: 2, arguments: {n: 2}}
    - {to: Job, delay: 3}
    - {to: Job, delay: 5, arguments: {n: 4}}
    - {to: Job, delay: 6, arguments: {n: 6}}
    - {to: Job, cancels: true, arguments: {n: 6}}
    - {to: Cancel, delay: 1}
Cancel:
  transitions:
    - {to: Job, cancels: true}
    - {to: Job, cancels: true, arguments: {n: 4}}
    - {to: Job, cancels: true, arguments: {n: 99}}
    - {to: Job, cancels: true, condition: false}
Job:
  parameters: {n: -1}
  action: seen.push(n);",
    ));
    assert_eq!(outcome.of_kind("event"), ["0 p Start", "1 p Cancel", "3 p Job", "5 p Job"]);
    assert_eq!((outcome.variable("p.seen"), &outcome.report["time"]), (&json!([-1, 4]), &json!(5.0)));
}

const NETWORK: &str = "
metamodel: deg
nodes:
  clock: {is: GlobalTime, variables: {total: 0}}
  Job: {is: EventType}
  Urgent: {is: EventType, extends: Job}
  Dire: {is: EventType, extends: Urgent}
  Sender:
    is: ProcessClass
    variables: {sent: 0}
    ports:
      any: {is: OutputPort, types: Job, cable: Taker.in}
      all: {is: OutputPort, types: Job, cable: Taker.in, broadcast: true}
      loose: {is: OutputPort, types: Job}
    behaviours:
      Sending:
        events:
          Start:
            initial: true
            transitions:
              - {to: Dire, ports: [all, loose], arguments: {size: 10}}
              - {to: Tick, delay: 1}
          Tick:
            action: sent += 1;
            transitions:
              - {to: Job, ports: any}
              - {to: Tick, delay: 1, condition: sent < 3000}
          Dire: {external: true, parameters: {size: 0, note: hurry}}
          Job: {external: true, parameters: {size: 1}}
  Taker:
    is: ProcessClass
    variables: {taken: 0}
    ports:
      in: {is: InputPort, types: Job}
    behaviours:
      Plain:
        events:
          Job: &take {parameters: {size: 0}, action: taken += 1; total += size;}
      Alert:
        events:
          Job: *take
          Urgent: {parameters: {size: 0}, action: total += 100 * size;}
      Deaf:
  s:
    is: Process
    instance_of: Sender
    pins:
      any: {is: OutputPin, instance_of: Sender.any, channel: [a.in, b.in, b.in]}
      all: {is: OutputPin, instance_of: Sender.all, channel: [c.in, b.in, a.in]}
      loose: {is: OutputPin, instance_of: Sender.loose}
  a: {is: Process, instance_of: Taker, pins: &pins {in: {is: InputPin, instance_of: Taker.in}}}
  b: {is: Process, instance_of: Taker, current: Taker.Alert, pins: *pins}
  c: {is: Process, instance_of: Taker, current: Taker.Deaf, pins: *pins}
";

#[test]
fn ports_broadcast_or_choose_and_the_most_specific_event_takes_a_type() {
    let folder = Folder::with(&[("model.yaml", NETWORK)]);
    let outcome = run(&folder);
    assert_eq!(outcome.of_kind("event")[..4], ["0 s Start", "0 b Urgent", "0 a Job", "1 s Tick"]);
    assert_eq!(outcome.of_kind("discarded"), ["0 c Dire"]);
    assert_eq!(outcome.variable("clock.total"), &json!(1000 + 10 + 3000));
    let [a, b] = ["a.taken", "b.taken"].map(|name| outcome.variable(name).as_i64().unwrap());
    // One channel in three leads to `a`: a mean of 1000 with a deviation of 26.
    assert!(a + b == 3001 && (a - 1001).abs() < 104, "{a} and {b}");
    let [other_seed, _] = folder.both(0, &["model.yaml", "--seed", "1"]);
    assert_ne!(other_seed.rows, outcome.rows);
}

#[test]
fn invoke_switches_behaviour_and_schedules_its_initial_event_now() {
    let outcome = run(&Folder::with(&[("model.yaml", "
metamodel: deg
nodes:
  p: {is: Process, instance_of: C}
  back: {is: Event, name: INVOKE, behaviour: Quiet, time: 9, receiver: p}
  C:
    is: ProcessClass
    behaviours:
      First:
        events:
          Start:
            initial: true
            transitions: [{to: INVOKE, delay: 2}, {to: Tick, delay: 2}, {to: Own, delay: 3}, {to: Tick, delay: 10}]
          INVOKE: {behaviour: Second}
          Tick:
          Own:
      Second:
        events: {Hello: {initial: true}, Tick: {}}
      Quiet:
")]));
    assert_eq!(outcome.of_kind("event"), ["0 p Start", "2 p INVOKE", "2 p Tick", "2 p Hello", "9 p INVOKE"]);
    assert_eq!(outcome.of_kind("behaviour"), ["2 p Second", "9 p Quiet"]);
    assert_eq!(outcome.of_kind("discarded"), ["3 p Own", "10 p Tick"]);
    assert_eq!(outcome.report["events"], 7);
}

#[test]
fn events_at_the_end_time_run_and_max_steps_counts_events() {
    let folder = Folder::with(&[]);
    let [until, _] = folder.both(0, &[MACHINES, "--until", "10"]);
    assert_eq!(
        (until.of_kind("event").last().unwrap().as_str(), &until.report["events"]),
        ("10 machine1 StartProc", &json!(6))
    );
    let [limited, _] = folder.both(3, &[MACHINES, "--max-steps", "4"]);
    assert_eq!((&limited.report["stop"], limited.of_kind("event").len()), (&json!("limit"), 4));
}

#[test]
fn editing_a_rule_changes_the_run() {
    let folder = Folder::with(&[]);
    folder.copy(&["metamodels", "rules", "models/deg"]);
    folder.edit("models/deg/machines.yaml", "metamodel: deg", "metamodel: ../../metamodels/deg.yaml");
    folder.edit("rules/deg/simulator.yaml", "x.due = clock.time + delay;", "x.due = clock.time + 2 * delay;");
    let events = folder.simulate(0, &["models/deg/machines.yaml"]).of_kind("event");
    assert_eq!(events[3..5], ["20 source Arrival", "20 machine1 Arrival"]);
}
