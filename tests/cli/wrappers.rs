//! Event graphs as components of DEVS models, against plain event graphs, plain DEVS and tables worked
//! out by hand.

use crate::folder::{Folder, Outcome, edited, in_repository, repository_file};
use crate::generated::event_graph;
use crate::programs::Rng;
use crate::render::assert_shows;
use graphwright::engine::Formalism;
use graphwright::runtime::Stream;
use graphwright::runtime::random::{random, random_int};
use serde_json::json;
use std::collections::BTreeSet;

pub const RELAYS: &str = "tests/cli/fixtures/relays.yaml";
const EXPORT: &str = "templates/devs-deg/export.yaml";

/// The rows that its process has given a component, without the name.
fn events_of<'a>(outcome: &'a Outcome, component: &str) -> Vec<[&'a str; 4]> {
    let own = outcome.rows.iter().filter(|row| row[1] == component);
    let events = own.filter(|row| ["event", "argument", "variable"].contains(&&*row[2]));
    events.map(|row| [0, 2, 3, 4].map(|column| &*row[column])).collect()
}

fn times(outcome: &Outcome, wanted: [&str; 3]) -> Vec<f64> {
    outcome.rows.iter().filter(|row| row[1..4] == wanted).map(|row| row[0].parse().unwrap()).collect()
}

#[test]
fn the_machines_of_the_paper_have_the_events_of_an_independent_simulator() {
    let outcome = Folder::with(&[]).devs(0, &[&in_repository("models/devs-deg/machines.yaml")]);
    let expected = repository_file("models/deg/machines.expected.csv");
    for (index, event) in
        [0, 1].into_iter().flat_map(|i| ["Arrival", "StartProc", "EndProc"].map(|it| (i, it)))
    {
        let rows = expected.lines().filter(|line| line.contains(&format!(",machine{},{event},", index + 1)));
        let expected: Vec<f64> = rows.map(|line| line.split(',').next().unwrap().parse().unwrap()).collect();
        assert_eq!(times(&outcome, [&format!("machine[{index}]"), "event", event]), expected);
    }
    assert_eq!(outcome.variable("sink.count"), 8);
}

#[test]
fn a_line_has_the_same_times_wrapped_as_an_event_graph_and_in_devs() {
    let (classes, line) =
        (repository_file("bench/models/line.yaml"), repository_file("models/devs/line.yaml"));
    let mut plain = format!(
        "{classes}  source: {{is: Process, instance_of: Source, parameters: {{pieces: 50}}, \
         pins: {{out: {{is: OutputPin, instance_of: Source.out, channel: m0.in}}}}}}\n"
    );
    for i in 0..10 {
        let service = 1.0 + f64::from(7919 * i % 4608) / 512.0;
        let channel = if i < 9 { format!("m{}.in", i + 1) } else { "[]".into() };
        plain += &format!(
            "  m{i}: {{is: Process, instance_of: Machine, parameters: {{service: {service:?}}}, pins: {{\
             in: {{is: InputPin, instance_of: Machine.in}}, \
             out: {{is: OutputPin, instance_of: Machine.out, channel: {channel}}}}}}}\n"
        );
    }
    let wrappers = "metamodel: devs-deg
imports: [plain.yaml]
nodes:
  Feeder:
    is: Wrapper
    wraps: Source
    parameters: {pieces: 1}
    outputs: {out: int}
    outlets: [{from: Source.out, port: out}]
  Station:
    is: Wrapper
    wraps: Machine
    parameters: {service: 10.0}
    inputs: {pieces: int}
    outputs: {out: int}
    intakes: [{port: pieces, schedules: Machine.Working.Arrival}]
    outlets: [{from: Machine.out, port: out}]
";
    let coupled = &line[line.find("  Line:").unwrap()..];
    let coupled = edited(&edited(coupled, "of: Source", "of: Feeder"), "of: Machine", "of: Station");
    let folder = Folder::with(&[
        ("plain.yaml", &plain),
        ("devs.yaml", &line),
        ("wrapped.yaml", &format!("{wrappers}{coupled}")),
    ]);
    let [plain, devs] = ["plain.yaml", "devs.yaml"].map(|model| folder.simulate(0, &[model]));
    let wrapped = folder.devs(0, &["wrapped.yaml"]);
    for i in 0..10 {
        let (machine, outputs) = (format!("m[{i}]"), times(&devs, [&format!("m[{i}]"), "output", "out"]));
        assert_eq!(events_of(&wrapped, &machine), events_of(&plain, &format!("m{i}")));
        assert_eq!((outputs.len(), times(&wrapped, [&machine, "output", "out"])), (50, outputs));
    }
}

#[test]
fn a_wrapped_process_draws_what_a_plain_one_of_its_name_does() {
    let plain = in_repository("models/deg/mm1.yaml");
    let model = format!(
        "metamodel: devs-deg
imports: [{plain:?}]
nodes:
  Door: {{is: Wrapper, wraps: Arrivals, outputs: {{out: bool}}, outlets: [{{from: Arrivals.out, port: out}}]}}
  Desk: {{is: Wrapper, wraps: Server, inputs: {{x: bool}}, intakes: [{{port: x, schedules: Server.Serving.Customer}}]}}
  Top: {{is: Coupled, components: {{arrivals: Door, server: Desk}}, couplings: [arrivals.out -> server.x]}}
  run: {{is: Root, top: Top}}"
    );
    let folder = Folder::with(&[("model.yaml", &model)]);
    let wrapped = folder.devs(0, &["model.yaml", "--until", "500", "--seed", "5"]);
    let plain = folder.simulate(0, &[&plain, "--until", "500", "--seed", "5"]);
    assert!(events_of(&plain, "server").len() > 1000);
    assert_eq!(events_of(&wrapped, "server"), events_of(&plain, "server"));
    assert_eq!(wrapped.report["variables"], plain.report["variables"]);
}

#[test]
fn the_corners_are_as_the_manual_says_in_both_algorithms() {
    for root in ["top: Top}", "top: Top, algorithm: classic}"] {
        let model = edited(&repository_file(RELAYS), "top: Top}", root);
        let outcome = Folder::with(&[("model.yaml", &model)]).devs(0, &["model.yaml"]);
        // Three inputs of three priorities meet Tick, which schedules Tock. One Expire is left.
        assert_eq!(outcome.variable("tied.seen"), &json!([20, -1, 10, -2, 30, -3]));
        assert_eq!(outcome.variable("tied_log.seen"), &json!(["4.0 [-30, 20, 10, 30]"]));
        assert_eq!(outcome.variable("notes.seen"), &json!(["2.0 [1001, 1003, 1005]"]));
        // The shelf is replaced at 4, with two numbers on their way. The new one dozes off at 7.
        assert_eq!(outcome.variable("shelf[0].box.seen"), &json!([7, -1, 8, -2, -4]));
        assert_eq!(outcome.variable("shelf_log.seen"), &json!(["3.25 [2]", "6.25 [7]", "7.25 [8]"]));
        assert_eq!(outcome.of_kind("discarded"), ["8 shelf[0].box Pass"]);
        assert_eq!([outcome.variable("tied.handled"), outcome.variable("shelf[0].box.handled")], [3, 2]);
        let stream = &mut Stream::new(0, "shelf[0].box");
        assert_eq!(outcome.variable("shelf[0].box.luck"), [random(stream), random(stream)][1]);
    }
}

/// Wraps the four classes of a generated event graph, and couples arrays of them at random. Members
/// of one more array come and go.
fn generated_network(seed: u64, algorithm: &str) -> String {
    let rng = &mut Rng(seed);
    let mut text = String::from(
        "metamodel: devs-deg
imports: [classes.yaml]
nodes:
  clock: {is: GlobalTime, variables: {total: 0, steps: 0, log: ''}}
  Churn:
    is: Atomic
    state: {n: 0}
    outputs: {add: int, remove: int}
    time_advance: 1.5
    output: add.push(n % 3); if n > 1 { remove.push((n - 2) % 3); }
    internal: n += 1;
",
    );
    let (mut components, mut couplings) = (String::new(), String::new());
    for class in 0..4 {
        let [urgent, late] = [(); 2].map(|()| rng.pick(&[-1, 0, 1]));
        text += &format!(
            "  W{class}:
    is: Wrapper
    wraps: C{class}
    parameters: {{rate: 2}}
    inputs: {{a: int, b: int}}
    outputs: {{y: int, z: int}}
    intakes:
      - {{port: b, schedules: C{class}.B1.Tick, priority: {urgent}, arguments: {{n: value % 3}}}}
      - {{port: a, schedules: C{class}.B0.Switch, when: value % 5 == 0}}
      - {{port: a, schedules: C{class}.B0.Start, priority: {late}}}
    outlets:
      - {{from: C{class}.one, port: z, value: abs(fuel)}}
      - {{from: C{class}.two, port: y, value: jobs.len()}}
      - {{from: C{class}.one, port: y, value: 7}}
"
        );
        components += &format!("      w{class}: {{of: W{class}, count: 2, parameters: {{rate: 1 + i}}}}\n");
        for port in ["y", "z"] {
            let (other, input) = ((class + 1 + rng.below(3)) % 4, rng.pick(&["a", "b"]));
            couplings += &format!("      - w{class}.{port} -> w{other}[{}].{input}\n", rng.below(2));
        }
    }
    format!(
        "{text}  Top:
    is: Coupled
    components:
{components}      churn: Churn
      extra: {{of: W0, count: 0}}
    couplings:
{couplings}      - churn.add -> add extra
      - churn.remove -> remove extra
      - w1.z -> extra.b
      - extra.y -> w2[0].a
  run: {{is: Root, top: Top, final_time: 20, algorithm: {algorithm}}}"
    )
}

#[test]
fn generated_event_graphs_agree_when_wrapped() {
    for (seed, algorithm) in [(1, "parallel"), (2, "classic")] {
        let (classes, model) = (event_graph(seed, false), generated_network(seed, algorithm));
        let folder = Folder::with(&[("classes.yaml", &classes), ("model.yaml", &model)]);
        for run_seed in ["1", "2"] {
            let outcome = folder.devs(0, &["model.yaml", "--seed", run_seed]);
            for kind in ["event", "behaviour", "output", "remove"] {
                assert!(outcome.of_kind(kind).len() > 10, "{kind}");
            }
        }
    }
}

#[test]
fn a_picture_has_the_event_graph_of_a_wrapper_and_the_process_of_a_host() {
    let folder = Folder::with(&[]);
    folder.run(0, &["run", &in_repository(RELAYS), "--until", "3.5", "-o", "state.yaml"]);
    assert_eq!(folder.run(0, &["render", "state.yaml", "-o", "out.svg"]).matches("warning").count(), 0);
    let wrapper = ["Box wraps Relay", "Pass(n)", "[value < 90]", "after 4.5", "as offset + seen.len()"];
    let host = ["«Awake»", "seen = [20, -1, 10, -2, 30]", "queued: 1, on the way out: 4"];
    assert_shows(&folder.texts("out.svg"), &[&wrapper[..], &host].concat());
}

#[test]
fn a_saved_state_continues_as_an_unbroken_run() {
    let folder = Folder::with(&[("model.yaml", &repository_file(RELAYS))]);
    let whole = folder.simulate(0, &["model.yaml"]);
    let leg = |from: &str, until: &str, how: &[&str]| {
        folder.simulate(0, &[&[from, "--until", until, "-o", &format!("{until}.yaml")], how].concat())
    };
    for (until, how) in
        ["0", "2", "3.5", "4", "7"].into_iter().flat_map(|it| [(it, &["--native"][..]), (it, &[])])
    {
        let (first, rest) = (leg("model.yaml", until, how), leg(&format!("{until}.yaml"), "100", &[]));
        assert_eq!([first.rows, rest.rows].concat(), whole.rows);
        assert_eq!(rest.report["variables"], whole.report["variables"]);
    }
    // At 3.5 two hosts hold values, and one of them is then replaced.
    let legs =
        [leg("model.yaml", "3.5", &[]), leg("3.5.yaml", "6.5", &["--native"]), leg("6.5.yaml", "100", &[])];
    assert_eq!(legs.map(|leg| leg.rows).concat(), whole.rows);
}

#[test]
fn the_templates_are_not_used_after_an_edit_to_any_of_the_three_formalisms() {
    let edits = [
        ("rules: {DiscardEvent: {}}", "`DiscardEvent` has been added"),
        ("rules: {Release: {}}", "`Release` has been edited"),
        ("functions: fn member(component, socket) { 0 }", "`(overrides)` has been edited"),
    ];
    for (edit, refusal) in edits {
        let folder = Folder::with(&[("edit.yaml", &format!("metamodel: devs-deg\n{edit}"))]);
        let errors = folder.run(0, &["export", &in_repository(RELAYS), "--rules", "edit.yaml", "-o", "out"]);
        assert!(errors.contains(refusal), "{errors}");
    }
    let model = edited(&repository_file(RELAYS), "devs-deg", "metamodels/devs-deg.yaml");
    let folder = Folder::with(&[("model.yaml", &model)]);
    folder.copy(&["metamodels", "rules", "templates"]);
    folder.edit("metamodels/devs-deg.yaml", "export: devs-deg", "export: ../templates/devs-deg/export.yaml");
    folder.run(0, &["export", "model.yaml", "-o", "out"]);
    let faults = [
        ["rules/deg/simulator.yaml", "queue.serial += 1", "queue.serial += 2", "`Enqueue` has been edited"],
        ["rules/devs/simulator.yaml", "root.steps += 1", "root.steps += 2", "`AdvanceClock` has been edited"],
        [EXPORT, "[deg, devs]", "[deg, dews]", "extends no metamodel named `dews`"],
        [EXPORT, "[deg, devs]", "[deg, devs-deg]", "extends no metamodel named `devs-deg`"],
        [EXPORT, "of: devs", "of: petri", "`petri` is not in `extends`"],
        [EXPORT, "src/state.rs", "src/states.rs", "have no file `src/states.rs`"],
        [EXPORT, "into: src/extension", "into: ../extension", "this path leaves the folder"],
    ];
    for [file, from, to, refusal] in faults {
        folder.edit(file, from, to);
        let errors = folder.run(if file == EXPORT { 2 } else { 0 }, &["export", "model.yaml", "-o", "out"]);
        assert!(errors.contains(refusal), "{errors}");
        folder.write(file, &repository_file(file));
    }
}

#[test]
fn a_fault_names_its_line_its_time_and_its_component() {
    // The seed chooses the fault, so that one native build serves for all.
    let model = "metamodel: devs-deg
nodes:
  Out: {is: EventType}
  C:
    is: ProcessClass
    ports: {out: {is: OutputPort, types: Out}}
    behaviours:
      B:
        events:
          Go:
            parameters: {n: 0}
            action: let x = 1 / (n - 2);
            transitions:
              - {to: Out, ports: out, arguments: {n: n}}
              - {to: Go, condition: n >= 4, delay: n - 5, arguments: {n: n}}
          Out: {external: true, parameters: {n: 0}}
  W:
    is: Wrapper
    wraps: C
    inputs: {x: int}
    outputs: {y: int}
    intakes:
      - when: 9 / value > 0
        arguments: {n: value + 0 / (value - 1)}
        port: x
        schedules: C.B.Go
    outlets: [{from: C.out, port: y, value: 1 / (n - 3)}]
  Die:
    is: Atomic
    state: {n: 0}
    outputs: {out: int}
    initial: n = random_int(0, 5);
    time_advance: 7.5
    output: out.push(n)
  Top: {is: Coupled, components: {die: Die, w: {of: W, count: 2}}, couplings: ['die.out -> w[1].x']}
  run: {is: Root, top: Top}";
    let (folder, zero) = (Folder::with(&[("model.yaml", model)]), "division by zero");
    let faults = [
        (1, 23, zero),
        (1, 24, zero),
        (1, 12, zero),
        (1, 27, zero),
        (1, 15, "delay is -1"),
        (3, 14, "endless"),
    ];
    for (n, (status, line, message)) in (0..).zip(faults) {
        let seed = (0..).find(|&seed| random_int(&mut Stream::new(seed, "die"), 0, 5).unwrap() == n).unwrap();
        let arguments = ["model.yaml", "--seed", &seed.to_string(), "--set", "instant_limit=50"];
        let errors = folder.devs(status, &arguments).errors;
        for expected in [message, &format!("model.yaml:{line}:"), "at time 7.5, in w[1]"] {
            assert!(errors.contains(expected), "no {expected:?} in {errors}");
        }
    }
}

/// A later definition replaces an earlier one without a word, so a check could be lost.
#[test]
fn the_two_formalisms_share_only_the_names_that_devs_is_to_win() {
    let [deg, devs] = ["deg", "devs"].map(|name| {
        let path = in_repository(&format!("metamodels/{name}.yaml"));
        let rules = Formalism::open(path.as_ref(), &[], &graphwright::bundled()).unwrap().0.rules;
        let texts = rules.documents.iter().filter_map(|file| file.root().get("functions")?.scalar());
        let functions = texts.flat_map(|text| text.split("fn ").filter_map(|rest| rest.split_once('(')));
        let names = rules.rules.keys().chain(rules.checks.keys()).chain(rules.programs.keys());
        let functions = functions.map(|(name, _)| format!("fn {name}"));
        names.map(|name| name.to_string()).chain(functions).collect::<BTreeSet<_>>()
    });
    assert_eq!(deg.intersection(&devs).collect::<Vec<_>>(), ["initialise", "main"]);
}
