//! Processes and channels that come and go, worked out by hand, by rules and natively.

use crate::folder::{Folder, Outcome, edited, in_repository, repository_file};
use graphwright::runtime::{Stream, random::random};
use serde_json::json;

/// A process `hub` and a class `Leaf`, each with its events and changes. Their ports can be joined
/// both ways. The events of the hub start on line 15.
fn hub_and_leaves(hub: [&str; 2], leaf: [&str; 2]) -> Folder {
    let indented = |text: &str| -> String {
        text.trim_matches('\n').lines().map(|line| format!("          {line}\n")).collect()
    };
    let [hub, leaf] = [hub, leaf].map(|[events, changes]| {
        let (events, changes) = (indented(events), indented(changes));
        format!("    behaviours:\n      B:\n        events:\n{events}        changes:\n{changes}")
    });
    let model = format!(
        "metamodel: deg
nodes:
  clock: {{is: GlobalTime, variables: {{sum: 0, draws: {{type: list<float>}}}}}}
  Ping: {{is: EventType}}
  Hub:
    is: ProcessClass
    variables: {{n: 0}}
    ports:
      in: {{is: InputPort, types: Ping}}
      out: {{is: OutputPort, types: Ping, cable: Leaf.in}}
      all: {{is: OutputPort, types: Ping, cable: Leaf.in, broadcast: true}}
{hub}  Leaf:
    is: ProcessClass
    parameters: {{size: 1.0, number: 0}}
    variables: {{pings: 0}}
    ports:
      in: {{is: InputPort, types: Ping}}
      out: {{is: OutputPort, types: Ping, cable: Hub.in}}
{leaf}  hub:
    is: Process
    instance_of: Hub
    pins:
      in: {{is: InputPin, instance_of: Hub.in}}
      out: {{is: OutputPin, instance_of: Hub.out}}
      all: {{is: OutputPin, instance_of: Hub.all}}
"
    );
    Folder::with(&[("model.yaml", &model)])
}

fn run(folder: &Folder) -> Outcome {
    let [by_rules, _] = folder.both(0, &["model.yaml"]);
    by_rules
}

#[test]
fn the_crew_does_what_its_table_says() {
    let [outcome, _] = Folder::with(&[]).both(0, &[&in_repository("models/deg/crew.yaml")]);
    let hired = ["0 foreman worker1", "4 foreman worker2", "8 foreman worker3", "12 foreman worker4"];
    assert_eq!(outcome.of_kind("created"), hired);
    let left = ["3 worker1 worker1", "10 worker2 worker2", "17 worker3 worker3", "22 foreman worker4"];
    assert_eq!(outcome.of_kind("ended"), left);
    assert_eq!(outcome.of_kind("disconnected"), ["15 auditor foreman.copies"]);
    let variables = json!({"foreman.orders": 4, "foreman.work_done": 3 + 6 + 9, "auditor.work_seen": 6});
    assert_eq!(outcome.report["variables"], variables);
    // The end of the fourth order, at 24, has left the queue.
    assert_eq!(outcome.report["time"], 22.0);
}

#[test]
fn events_for_a_process_end_with_it_but_those_from_it_arrive() {
    let hub = "
Start:
  initial: true
  transitions:
    - {to: Make}
    - {to: Send, ports: out, delay: 3}
    - {to: Renew, delay: 1}
Renew:
  transitions: [{to: Stop}, {to: Make}, {to: Send, ports: out, delay: 1}]
Send: {name: Ping, external: true}
Ping:";
    let changes = r#"
Make:
  is: Create
  class: Leaf
  name: '"leaf"'
  channels:
    down: {from: Hub.out, to: Leaf.in, receiver: child}
    up: {from: Leaf.out, to: Hub.in, sender: child}
Stop: {is: End, process: child}"#;
    let leaf = "
Start:
  initial: true
  transitions: [{to: Send, ports: out, delay: 5}, {to: Late, delay: 9}]
Ping:
  action: pings += 1;
  transitions: [{to: Leave, condition: time == 2}, {to: Late}]
Late:
Send: {name: Ping, external: true}";
    let outcome = run(&hub_and_leaves([hub, changes], [leaf, "Leave: {is: End}"]));
    let expected = [
        "0 hub Start",
        "0 leaf Start",
        "1 hub Renew",
        "1 leaf Start",
        "2 leaf Ping",
        "5 hub Ping",
        "6 hub Ping",
    ];
    assert_eq!(outcome.of_kind("event"), expected);
    assert_eq!((&outcome.report["time"], outcome.variable("leaf.pings")), (&json!(6.0), &json!(null)));
}

#[test]
fn a_stream_belongs_to_a_name_and_a_channel_is_made_once() {
    let hub = "
Start:
  initial: true
  action: n += 1;
  transitions:
    - {to: Named, arguments: {size: n}}
    - {to: Named}
    - {to: Numbered}
    - {to: Join}
    - {to: Join}
    - {to: Ping, ports: all}
    - {to: Start, delay: 2, condition: n < 2}
Ping: {external: true}";
    let changes = r#"
Named: {is: Create, class: Leaf, name: '"a"', parameters: {size: 0}, optional: true}
Numbered: {is: Create, class: Leaf}
Join: {is: Connect, from: Hub.all, to: Leaf.in, receiver: child}"#;
    let leaf = "
Start:
  initial: true
  action: draws.push(size * random());
  transitions: {to: Finish, delay: 1}
Ping:
Finish: {transitions: {to: Leave}}";
    let folder = hub_and_leaves([hub, changes], [leaf, "Leave: {is: End}"]);
    let [a, first, second] = &mut ["a", "Leaf#1", "Leaf#2"].map(|name| Stream::new(0, name));
    let draws = json!([random(a), random(first), 2.0 * random(a), random(second)]);
    let outcome = run(&folder);
    assert_eq!(outcome.variable("clock.draws"), &draws);
    assert_eq!(outcome.of_kind("created"), ["0 hub a", "0 hub Leaf#1", "2 hub a", "2 hub Leaf#2"]);
    assert_eq!(outcome.of_kind("connected"), ["0 hub hub.all", "2 hub hub.all"]);
    // No process has the name `a` when this state is saved.
    folder.run(0, &["run", "model.yaml", "--native", "--until", "1.5", "-o", "state.yaml"]);
    assert_eq!(folder.json(0, &["run", "state.yaml", "--until", "9"])["variables"]["clock.draws"], draws);
}

#[test]
fn a_change_that_cannot_be_made_stops_the_run() {
    let hub = "
Start: {initial: true, action: 'n = random_int(0, 6);', transitions: {to: Go, delay: 7.5}}
Go:
  transitions:
    - {to: C0, condition: n == 0}
    - {to: C1, condition: n == 1}
    - {to: C2, condition: n == 2}
    - {to: C3, condition: n == 3}
    - {to: C4, condition: n == 4}
    - {to: C5, condition: n == 5}
    - {to: C6, condition: n == 6}";
    let faults = [
        ("is: Create, class: Leaf, name: self", r#"there is already a process named "hub""#),
        (r#"is: Create, class: Leaf, name: '"a#1"', optional: true"#, r#"a process cannot be named "a#1""#),
        (r#"is: Create, class: Leaf, name: '"clock"'"#, r#"a process cannot be named "clock""#),
        ("is: End, process: parent", r#"there is no process named """#),
        (
            r#"is: Disconnect, from: Hub.out, to: Leaf.in, receiver: '"b"'"#,
            r#"there is no process named "b""#,
        ),
        (
            r#"is: Connect, from: Hub.out, to: Leaf.in, receiver: '"hub"', optional: true"#,
            r#"the process "hub" has no pin for the port Leaf.in"#,
        ),
        ("is: End, process: to_string(1 / (n - 6))", "division by zero: 1 / 0"),
    ];
    let changes: String = (0..).zip(faults).map(|(n, (change, _))| format!("C{n}: {{{change}}}\n")).collect();
    let folder = hub_and_leaves([hub, &changes], ["{}", "{}"]);
    for (n, (_, message)) in (0..).zip(faults) {
        let drawn =
            |seed| graphwright::runtime::random::random_int(&mut Stream::new(seed, "hub"), 0, 6).unwrap();
        let seed = (0..).find(|&seed| drawn(seed) == n).unwrap().to_string();
        let outcomes = folder.both(1, &["model.yaml", "--seed", &seed]);
        let [by_rules, native] = outcomes.map(|outcome| {
            for expected in [message, &format!("model.yaml:{}:", 26 + n), "at time 7.5, in hub"] {
                assert!(outcome.errors.contains(expected), "no {expected:?} in {}", outcome.errors);
            }
            outcome.errors.lines().find_map(|line| Some(line.split_once("= help")?.1.to_string()))
        });
        assert_eq!(by_rules, native);
    }
}

#[test]
fn processes_that_create_one_another_without_a_delay_are_an_endless_chain() {
    let start = "Start: {initial: true, transitions: [{to: Make}, {to: Leave}]}";
    let class = [start, "Make: {is: Create, class: Leaf}\nLeave: {is: End}"];
    for outcome in hub_and_leaves(class, class).both(3, &["model.yaml", "--set", "instant_limit=3000"]) {
        assert!(outcome.errors.contains("endless chain of zero delays"), "{}", outcome.errors);
    }
}

/// There are enough of them for the native simulator to split a pin's channels, to sweep its queue
/// and to use the place of a process again.
#[test]
fn thousands_of_processes_come_and_go() {
    let hub = "
Start:
  initial: true
  action: n += 1;
  transitions:
    - {to: Make, arguments: {number: n}}
    - {to: Ping, ports: out, delay: 0.25, condition: n % 50 == 0}
    - {to: Ping, ports: all, delay: 0.25, condition: n % 2000 == 0}
    - {to: Start, delay: 1, condition: n < 6000}
Ping: {external: true}";
    let changes = "
Make:
  is: Create
  class: Leaf
  parameters: {number: 0}
  channels:
    one: {from: Hub.out, to: Leaf.in, receiver: child}
    all: {from: Hub.all, to: Leaf.in, receiver: child}";
    let leaf = "
Start:
  initial: true
  transitions:
    - {to: Finish, delay: 1500.5, arguments: {worth: number}}
    - {to: Finish, delay: 1e6}
    - {to: Finish, delay: 1}
    - {to: Finish, cancels: true}
Ping: {action: pings += 1;}
Finish:
  parameters: {worth: 0}
  action: sum += worth; n_pings += pings;
  transitions: {to: Leave}";
    let folder = hub_and_leaves([hub, changes], [leaf, "Leave: {is: End}"]);
    folder.edit("model.yaml", "sum: 0", "sum: 0, n_pings: 0");
    let outcome = run(&folder);
    assert_eq!(outcome.variable("clock.sum"), 6000 * 6001 / 2);
    // A broadcast reaches the newest leaf and the 1,500 before it.
    assert_eq!(outcome.variable("clock.n_pings"), 6000 / 50 + 3 * 1501);
    assert_eq!(outcome.report["time"], 5999.0 + 1500.5);
}

#[test]
fn a_picture_calls_a_created_process_by_its_name() {
    let model = edited(&repository_file("models/deg/crew.yaml"), "name: '\"worker\" + orders'", "");
    let folder = Folder::with(&[("model.yaml", &model)]);
    folder.run(0, &["run", "model.yaml", "--until", "9", "-o", "state.yaml"]);
    assert_eq!(folder.run(0, &["render", "state.yaml", "-o", "state.dot"]).matches("warning").count(), 0);
    for text in ["Worker#3 : Worker", "for Worker#2", "create Worker", "child.out → self.in"] {
        assert!(folder.read("state.dot").contains(text), "{text}");
    }
}
