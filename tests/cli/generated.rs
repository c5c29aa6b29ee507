//! Generated models give the same trace by rules and natively, whole or in parts.

use crate::event_graphs::one_process;
use crate::folder::{Folder, finish};
use crate::programs::{Program, Rng};
use std::collections::BTreeSet;

const CLASSES: usize = 4;
const PROCESSES: usize = 12;
const TYPES: [&str; 3] = ["Job", "Urgent", "Dire"];
const PORTS: [&str; 2] = ["one", "two"];

/// An event graph with every feature. `fuel` lets each process fire only so many transitions.
/// If it is `dynamic`, processes and channels come and go.
pub fn event_graph(seed: u64, dynamic: bool) -> String {
    let rng = &mut Rng(seed);
    let mut text = String::from(
        "metamodel: deg\nnodes:\n  clock: {is: GlobalTime, final_time: 40, variables: {total: 0, steps: 0, log: ''}}\n  \
         Job: {is: EventType}\n  Urgent: {is: EventType, extends: Job}\n  Dire: {is: EventType, extends: Urgent}\n  \
         INVOKE: {is: EventType}\n",
    );
    let inputs: Vec<_> = (0..CLASSES).map(|class| format!("C{class}.in")).collect();
    for class in 0..CLASSES {
        text += &format!("  C{class}:\n    is: ProcessClass\n    parameters: {{rate: 1.0}}\n");
        text += "    variables: {fuel: 150, x: 0.5, jobs: {type: list<int>}}\n    ports:\n      in: {is: InputPort, types: [Job, INVOKE]}\n";
        for port in PORTS {
            let (broadcast, cables) = (rng.one_in(3), inputs.join(", "));
            text += &format!(
                "      {port}: {{is: OutputPort, types: [Job, INVOKE], broadcast: {broadcast}, cable: [{cables}]}}\n"
            );
        }
        text += &format!(
            "    behaviours:\n      B0:\n{}      B1:\n{}",
            behaviour(rng, true, dynamic.then_some(class)),
            behaviour(rng, false, dynamic.then_some(class))
        );
    }
    for process in 0..PROCESSES {
        let (class, rate) = (rng.below(CLASSES), 1 + rng.below(3));
        let class = if dynamic { process % CLASSES } else { class };
        text += &format!(
            "  p{process}:\n    is: Process\n    instance_of: C{class}\n    parameters: {{rate: {rate}}}\n"
        );
        text += &format!("    pins:\n      in: {{is: InputPin, instance_of: C{class}.in}}\n");
        for (pin, port) in [PORTS[1], PORTS[0], rng.pick(&PORTS)].iter().enumerate() {
            let channels: Vec<_> =
                (0..rng.below(4)).map(|_| format!("p{}.in", rng.below(PROCESSES))).collect();
            text += &format!(
                "      o{pin}: {{is: OutputPin, instance_of: C{class}.{port}, channel: [{}]}}\n",
                channels.join(", ")
            );
        }
        let (name, time, priority) = (rng.pick(&TYPES), rng.below(30), rng.below(2));
        text += &format!(
            "  e{process}: {{is: Event, name: {name}, time: {time}, priority: {priority}, receiver: p{process}, arguments: {{n: 2}}}}\n"
        );
    }
    text
}

/// It has changes if it is given its class.
fn behaviour(rng: &mut Rng, must_start: bool, class: Option<usize>) -> String {
    let mut local = vec!["Start", "Tick"];
    local.extend(TYPES.iter().filter(|_| !rng.one_in(3)));
    let mut text = String::from("        events:\n");
    for &event in &local {
        let initial = event == "Start" && (must_start || rng.one_in(2));
        let action = rng.pick(&[
            "total += n;",
            "jobs.push(n); x = normal(x, 1);",
            "if !jobs.is_empty() { total -= jobs.shift(); }",
            "log = `${time}, ${n}`;",
        ]);
        text += &format!(
            "          {event}:\n            initial: {initial}\n            parameters: {{n: {}}}\n",
            rng.below(3)
        );
        text += &format!("            action: fuel -= 1; steps += 1; {action}\n            transitions:\n");
        for _ in 0..2 + rng.below(3) {
            text += &format!("              - {}\n", transition(rng, &local));
            if class.is_some() && rng.one_in(2) {
                text += &format!("              - {}\n", transition_to_change(rng));
            }
        }
    }
    for name in TYPES {
        text += &format!(
            "          Send{name}: {{name: {name}, external: true, parameters: {{extra: 1.5, n: 1}}}}\n"
        );
    }
    let [own, other] = [(); 2].map(|()| rng.below(2));
    text += &format!(
        "          Switch: {{name: INVOKE, behaviour: B{own}}}\n          Command: {{name: INVOKE, behaviour: B{other}, external: true}}\n"
    );
    text + &*class.map(|class| changes(rng, class)).unwrap_or_default()
}

fn changes(rng: &mut Rng, own: usize) -> String {
    // The number in a name tells the class. Half of these names are free at the start.
    let named = |class: usize| format!("'\"p\" + ({class} + {CLASSES} * (arguments.rate - 1))'");
    let mut changes = Vec::new();
    for (id, is_named) in [("Named", true), ("Numbered", false)] {
        let (made, other, [down, up]) =
            (rng.below(CLASSES), rng.below(CLASSES), [(); 2].map(|()| rng.pick(&PORTS)));
        let name = if is_named { named(made) } else { "'\"\"'".into() };
        let channels = [
            format!("down: {{from: C{own}.{down}, to: C{made}.in, receiver: child}}"),
            format!("up: {{from: C{made}.{up}, to: C{own}.in, sender: child}}"),
            format!(
                "aside: {{from: C{other}.{up}, to: C{made}.in, sender: {}, receiver: child, optional: true}}",
                named(other)
            ),
        ];
        changes.push(format!(
            "{id}: {{is: Create, class: C{made}, name: {name}, channels: {{{}}}",
            channels.join(", ")
        ));
    }
    changes.push(format!("Stop: {{is: End, process: {}", named(rng.below(CLASSES))));
    changes.push(format!("Leave: {{is: End, process: {}", rng.pick(&["self", "self", "child", "parent"])));
    for kind in ["Connect", "Disconnect"] {
        let (other, port) = (rng.below(CLASSES), rng.pick(&PORTS));
        let ends = match rng.one_in(2) {
            true => format!("from: C{own}.{port}, to: C{other}.in, receiver: {}", named(other)),
            false => format!("from: C{other}.{port}, to: C{own}.in, sender: {}", named(other)),
        };
        changes.push(format!("{kind}: {{is: {kind}, {ends}"));
    }
    let lines = changes
        .iter()
        .map(|change| format!("          {change}, optional: true, parameters: {{rate: 1}}}}\n"));
    format!("        changes:\n{}", lines.collect::<String>())
}

fn transition_to_change(rng: &mut Rng) -> String {
    let (change, condition) = rng.pick(&[
        ("Named", "steps < 100 * time"),
        ("Numbered", "steps < 100 * time && random() < 0.3"),
        ("Stop", "random() < 0.1"),
        ("Leave", "fuel < 140 && random() < 0.2"),
        ("Connect", "true"),
        ("Disconnect", "n != 1"),
    ]);
    format!("{{to: {change}, condition: {condition}, arguments: {{rate: 'random_int(1, 6)'}}}}")
}

fn transition(rng: &mut Rng, local: &[&str]) -> String {
    let condition = rng.pick(&["true", "n != 1", "random() < 0.6", "total % 2 == 0", "x > 0"]);
    let delay = rng.pick(&["0", "1", "2", "n", "exponential(rate)", "random_int(0, 3) * 0.5"]);
    let timing = format!("delay: '{delay}', priority: {}", rng.pick(&[0, 0, 0, 1, -1]));
    let arguments = rng.pick(&["", ", arguments: {n: (n + 1) % 3}", ", arguments: {n: 'random_int(0, 2)'}"]);
    let ports = rng.pick(&["one", "two", "[one, two]"]);
    let rest = match rng.below(12) {
        0 => format!("to: Switch, {timing}"),
        1 => format!("to: Command, ports: {ports}, {timing}"),
        2 | 3 => format!("to: {}, cancels: true{arguments}", rng.pick(local)),
        4..=7 => format!("to: Send{}, ports: {ports}, {timing}{arguments}", rng.pick(&TYPES)),
        _ => format!("to: {}, {timing}{arguments}", rng.pick(local)),
    };
    format!("{{condition: fuel > 0 && {condition}, {rest}}}")
}

#[test]
fn event_graphs_agree_and_between_them_use_every_rule() {
    let (mut used, mut all) = (BTreeSet::new(), BTreeSet::new());
    let mut kinds = BTreeSet::new();
    for seed in 0..7 {
        let folder = Folder::with(&[("model.yaml", &event_graph(seed, seed >= 4))]);
        for run_seed in ["1", "2", "18446744073709551615"] {
            let [outcome, _] = folder.both(0, &["model.yaml", "--seed", run_seed]);
            let rules = outcome.report["rules"].as_object().unwrap();
            all.extend(rules.keys().cloned());
            used.extend(rules.iter().filter(|(_, count)| **count != 0).map(|(rule, _)| rule.clone()));
            kinds.extend(outcome.rows.into_iter().map(|[_, _, kind, ..]| kind));
        }
    }
    assert_eq!(used, all);
    assert!(["created", "ended", "connected", "disconnected"].iter().all(|kind| kinds.contains(*kind)));
}

#[test]
fn a_saved_state_continues_as_an_unbroken_run_would() {
    continues_in_parts(&event_graph(0, false));
}

#[test]
fn a_saved_state_keeps_the_processes_and_channels_that_have_come_and_gone() {
    continues_in_parts(&event_graph(4, true));
}

fn continues_in_parts(model: &str) {
    let folder = Folder::with(&[("model.yaml", model)]);
    let whole = folder.simulate(0, &["model.yaml", "--seed", "5"]);
    for back_ends in
        [["rules", "rules", "rules"], ["native", "rules", "native"], ["rules", "native", "rules"]]
    {
        let legs: [(i32, &[&str]); 3] = [
            (0, &["model.yaml", "--seed", "5", "--until", "3", "-o", "first.yaml"]),
            (3, &["first.yaml", "--until", "40", "--max-steps", "101", "-o", "second.json"]),
            (0, &["second.json"]),
        ];
        let mut rows = Vec::new();
        for ((status, flags), back_end) in legs.into_iter().zip(back_ends) {
            let leg = folder
                .simulate(status, &[flags, if back_end == "native" { &["--native"] } else { &[] }].concat());
            assert!(!leg.rows.is_empty());
            rows.extend(leg.rows);
        }
        assert!(rows == whole.rows, "{back_ends:?}");
    }
}

/// One model holds many programs, and its seed chooses which of them runs.
#[test]
fn programs_agree_on_values_and_on_faults() {
    const PROGRAMS: u64 = 60;
    let mut events = format!(
        "Start:\n  initial: true\n  action: chosen = random_int(0, {});\n  transitions:\n",
        PROGRAMS - 1
    );
    events
        .extend((0..PROGRAMS).map(|index| format!("    - {{to: P{index}, condition: chosen == {index}}}\n")));
    for index in 0..PROGRAMS {
        let Program { functions, statements, result } = Program::generate(index);
        let code = format!("{functions}{statements}result = to_string({result});");
        events += &format!("P{index}:\n  action: |\n");
        events.extend(code.lines().map(|line| format!("    {line}\n")));
    }
    let folder = one_process("{chosen: 0, result: ''}", &events);
    let mut statuses = BTreeSet::new();
    for program in 0..PROGRAMS as usize {
        let draws = |seed: &u64| {
            graphwright::runtime::random::random_int(
                &mut graphwright::runtime::Stream::new(*seed, "p"),
                0,
                PROGRAMS as i64 - 1,
            )
        };
        let seed = (0..).find(|seed| draws(seed).unwrap() == program as i64).unwrap().to_string();
        let by_rules = folder.command(&["run", "model.yaml", "--seed", &seed]).output().unwrap();
        let status = by_rules.status.code().unwrap();
        let (out, errors) =
            finish(status, &mut folder.command(&["run", "model.yaml", "--seed", &seed, "--native"]));
        assert_eq!(out, String::from_utf8_lossy(&by_rules.stdout), "program {program}");
        // The message and the place.
        let heading = |errors: &str| {
            errors
                .lines()
                .filter(|line| !line.starts_with("building"))
                .take(2)
                .map(|line| line.trim().into())
                .collect::<Vec<String>>()
        };
        assert_eq!(
            heading(&errors),
            heading(&String::from_utf8_lossy(&by_rules.stderr)),
            "program {program}"
        );
        statuses.insert(status);
    }
    assert_eq!(statuses, [0, 1].into());
}
