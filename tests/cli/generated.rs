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
fn event_graph(seed: u64) -> String {
    let rng = &mut Rng(seed);
    let mut text = String::from(
        "metamodel: deg\nnodes:\n  clock: {is: GlobalTime, final_time: 40, variables: {total: 0, log: ''}}\n  \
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
            behaviour(rng, true),
            behaviour(rng, false)
        );
    }
    for process in 0..PROCESSES {
        let (class, rate) = (rng.below(CLASSES), 1 + rng.below(3));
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

fn behaviour(rng: &mut Rng, must_start: bool) -> String {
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
        text += &format!("            action: fuel -= 1; {action}\n            transitions:\n");
        for _ in 0..2 + rng.below(3) {
            text += &format!("              - {}\n", transition(rng, &local));
        }
    }
    for name in TYPES {
        text += &format!(
            "          Send{name}: {{name: {name}, external: true, parameters: {{extra: 1.5, n: 1}}}}\n"
        );
    }
    let [own, other] = [(); 2].map(|()| rng.below(2));
    text + &*format!(
        "          Switch: {{name: INVOKE, behaviour: B{own}}}\n          Command: {{name: INVOKE, behaviour: B{other}, external: true}}\n"
    )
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
    for seed in 0..4 {
        let folder = Folder::with(&[("model.yaml", &event_graph(seed))]);
        for run_seed in ["1", "2", "18446744073709551615"] {
            let [outcome, _] = folder.both(0, &["model.yaml", "--seed", run_seed]);
            let rules = outcome.report["rules"].as_object().unwrap();
            all.extend(rules.keys().cloned());
            used.extend(rules.iter().filter(|(_, count)| **count != 0).map(|(rule, _)| rule.clone()));
        }
    }
    assert_eq!(used, all);
}

#[test]
fn a_saved_state_continues_as_an_unbroken_run_would() {
    let folder = Folder::with(&[("model.yaml", &event_graph(0))]);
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
