//! The native simulator of DEVS does what the rules do, and is a library.

use crate::folder::{CACHE, Folder, Outcome, edited, finish, in_repository, repository_file};
use crate::hierarchies::Hierarchy;
use std::collections::BTreeSet;
use std::process::Command;

fn bundled(name: &str) -> String {
    in_repository(&format!("models/devs/{name}.yaml"))
}

fn text_report(folder: &Folder, arguments: &[&str]) -> String {
    finish(0, &mut folder.command(&[&["run"], arguments].concat())).0
}

#[test]
fn reports_and_limits_are_those_of_the_rules() {
    let (folder, model) = (Folder::with(&[]), bundled("efp"));
    folder.both(0, &[&model]);
    assert_eq!(text_report(&folder, &[&model]), text_report(&folder, &[&model, "--native"]));
    for steps in ["0", "1", "8"] {
        folder.both(3, &[&model, "--max-steps", steps]);
    }
    assert_eq!(folder.both(0, &[&model, "--until", "9"])[1].report["time"], 9.0);
}

/// Stops at `middle` on one side and goes on to `end` on the other, both ways round.
fn hand_over(folder: &Folder, model: &str, middle: [&str; 2], end: &str) {
    let [whole, _] = folder.both(0, &[model, "--until", end, "--seed", "4"]);
    for (first, second) in [(&["--native"][..], &[][..]), (&[], &["--native"])] {
        let status = if middle[0] == "--until" { 0 } else { 3 };
        let before = folder
            .simulate(status, &[&[model, "--seed", "4", "-o", "state.yaml"], &middle[..], first].concat());
        let after = folder.simulate(0, &[&["state.yaml", "--until", end, "-o", "end.yaml"], second].concat());
        assert!(before.rows.len() > 20 && after.rows.len() > 20, "too little happens");
        assert!([before.rows, after.rows].concat() == whole.rows, "the traces differ with {first:?} first");
        let last = folder.json(0, &["run", "end.yaml"]);
        for report in [&after.report, &last] {
            assert_eq!(report["variables"].to_string(), whole.report["variables"].to_string());
        }
    }
}

#[test]
fn random_streams_and_translations_survive_a_saved_state() {
    hand_over(&Folder::with(&[]), &bundled("mm1"), ["--until", "50"], "150");
}

#[test]
fn a_changing_structure_survives_a_saved_state() {
    hand_over(&Folder::with(&[]), &bundled("workers"), ["--until", "11"], "23");
}

#[test]
fn a_classic_hierarchy_survives_a_state_saved_between_simultaneous_events() {
    let model = Hierarchy::generate(8, 4).text("classic");
    let folder =
        Folder::with(&[("mixers.yaml", include_str!("fixtures/mixers.yaml")), ("model.yaml", &model)]);
    hand_over(&folder, "model.yaml", ["--max-steps", "25"], "100");
}

/// The message, the place in the model, the hint and the moment of an error.
fn essence(outcome: &Outcome) -> BTreeSet<&str> {
    let is_telling = |line: &&str| {
        ["error", "--> model.yaml", "= help", "= note: at time"].iter().any(|start| line.starts_with(start))
    };
    outcome.errors.lines().map(str::trim).filter(is_telling).collect()
}

#[test]
fn every_fault_stops_both_at_the_same_point() {
    let folder = Folder::with(&[("model.yaml", include_str!("fixtures/faulty_devs.yaml"))]);
    let mut unseen = vec![
        (1, "no start"),
        (1, "the time advance is -1.0"),
        (1, "division by zero: 6 / 0"),
        (3, "in functions[0], functions[1],"),
        (1, "index 7 is outside"),
        (1, "no reception"),
        (1, "no timeout"),
        (1, "the count is -1"),
        (3, "the count is 1001"),
        (3, "nest more than 20 deep"),
        (1, "the index is -2"),
        (1, "couples a[0] to itself"),
        (1, "names a[2], but a has 2"),
        (1, "division by zero: 0 / 0"),
        (1, "division by zero: 1 / 0"),
        (1, "the index is -1"),
        (1, "there is no nest[16] to remove"),
        (1, "there is a nest[17] already"),
    ];
    for seed in (0..200).map(|seed| seed.to_string()) {
        let limits = ["--set", "instant_limit=10", "--set", "depth_limit=20", "--set", "size_limit=1000"];
        let arguments = [&["model.yaml", "--seed", &seed], &limits[..]].concat();
        let errors = folder.command(&[&["run"], &arguments[..]].concat()).output().unwrap().stderr;
        let errors = String::from_utf8(errors).unwrap();
        let Some(at) = unseen.iter().position(|(_, text)| errors.lines().next().unwrap().contains(text))
        else {
            continue;
        };
        let [by_rules, native] = folder.both(unseen.remove(at).0, &arguments);
        assert_eq!(essence(&by_rules), essence(&native));
        if unseen.is_empty() {
            return;
        }
    }
    panic!("no seed led to {unseen:?}");
}

/// The atomic components, the internal transitions and the messages of DEVStone, by its formulas.
fn devstone_counts(kind: &str, width: u64, depth: u64) -> [u64; 3] {
    let (m, levels) = (width - 1, depth - 1);
    let (triangle, s) = (m * width / 2, levels + m * levels * (levels - 1) / 2);
    match kind {
        "LI" => [m * levels + 1; 3],
        "HI" | "HO" => [m * levels + 1, triangle * levels + 1, triangle * levels + 1],
        _ => [
            (m + triangle) * levels + 1,
            1 + s * (triangle + m) + m * m * levels,
            1 + 2 * m + 2 * m * m * (s - 1) + s * (m * m + m * (m - 1) / 2),
        ],
    }
}

#[test]
fn devstone_has_the_counts_of_its_formulas() {
    let sizes = [(2, 2), (3, 5), (11, 3), (7, 7)];
    let cases = ["LI", "HI", "HO", "HOmod"].map(|kind| sizes.map(|(width, depth)| (kind, width, depth)));
    let mut model =
        String::from("metamodel: devs\nimports: [devstone.yaml]\nnodes:\n  all: {is: Root, top: All}\n");
    model += "  All:\n    is: Coupled\n    components:\n";
    for (kind, width, depth) in cases.concat() {
        let parameters = format!("{{kind: '\"{kind}\"', width: {width}, depth: {depth}}}");
        model += &format!("      {kind}_{width}: {{of: DEVStone, parameters: {parameters}}}\n");
    }
    let folder = Folder::with(&[
        ("devstone.yaml", &repository_file("models/devs/devstone.yaml")),
        ("model.yaml", &model),
    ]);
    let [_, outcome] = folder.both(0, &["model.yaml"]);
    let variables = outcome.report["variables"].as_object().unwrap();
    for (kind, width, depth) in cases.concat() {
        let values = |field: &'static str| {
            let own = variables.iter().filter(move |(name, _)| name.starts_with(&format!("{kind}_{width}.")));
            own.filter(move |(name, _)| name.ends_with(field)).map(|(_, value)| value.as_u64().unwrap())
        };
        let found = [values("internals").count() as u64, values("internals").sum(), values("messages").sum()];
        assert_eq!(found, devstone_counts(kind, width, depth), "{kind} {width},{depth}");
        assert_eq!(values("externals").sum::<u64>(), found[1]);
    }
    let report = text_report(&folder, &["model.yaml", "--native"]);
    assert_eq!(report, text_report(&folder, &["model.yaml"]));
    let left_out = format!("  and {} more variables; `--json` lists all", variables.len() - 200);
    assert_eq!(report.lines().skip(201).collect::<Vec<_>>(), [left_out]);
}

/// A model of these nodes over the classes of two bundled ones.
fn importing(nodes: &str) -> Folder {
    let [phold, devstone] =
        ["phold", "devstone"].map(|name| repository_file(&format!("models/devs/{name}.yaml")));
    let model = format!("metamodel: devs\nimports: [phold.yaml, devstone.yaml]\nnodes:{nodes}");
    Folder::with(&[("phold.yaml", &phold), ("devstone.yaml", &devstone), ("model.yaml", &model)])
}

#[test]
fn a_model_so_large_that_it_reads_ahead_keeps_its_trace() {
    let folder = importing("\n  large: {is: Root, top: Ring, parameters: {n: 10500}, final_time: 1e9}");
    assert!(folder.both(0, &["model.yaml"])[1].of_kind("external").len() > 10_000);
}

#[test]
fn wide_couplings_and_events_that_are_put_off_again_and_again_keep_the_trace() {
    let folder = importing(
        "
  Ticker: {is: Atomic, outputs: {y: int}, time_advance: 1, output: y.push(1)}
  Watchdog:
    is: Atomic
    state: {barks: 0}
    inputs: {x: int}
    time_advance: 5000
    internal: barks += 1;
  Top:
    is: Coupled
    components:
      spark: Spark
      left: {of: LI, count: 12}
      right: {of: LI, count: 12, parameters: {width: 2, depth: 2}}
      ticker: Ticker
      dog: Watchdog
    couplings:
      - spark.y -> left.x
      - left.y -> right.x
      - {link: ticker.y -> dog.x, when: time <= 2500}
  top: {is: Root, top: Top, final_time: 7500}
",
    );
    let [_, outcome] = folder.both(0, &["model.yaml"]);
    assert_eq!(outcome.variable("right[11].inner[0].core[0].messages"), 12);
    assert_eq!(outcome.variable("dog.barks"), 1);
}

#[test]
fn a_flattened_state_is_refused() {
    let folder = Folder::with(&[]);
    folder.run(0, &["run", &bundled("efp"), "--until", "7", "--rules", "devs/flatten", "-o", "state.yaml"]);
    assert!(
        folder.run(2, &["run", "state.yaml", "--native"]).contains("flattened or edited runs only by rules")
    );
}

#[test]
fn an_application_steps_feeds_and_reads_an_exported_crate() {
    let model = "
metamodel: devs
imports: [devs/library]
nodes:
  Desk:
    is: Coupled
    inputs: {jobs: Job}
    outputs: {stay: float}
    components: {queue: Queue, server: {of: Server, parameters: {service: 3}}}
    couplings:
      - jobs -> queue.jobs
      - queue.out -> server.jobs
      - server.out -> queue.done
      - {link: server.out -> stay, translate: time - value.born}
  run: {is: Root, top: Desk}
";
    let application = r#"
use simulator::{Data, Simulation, Simulator};
fn main() -> Result<(), simulator::Fault> {
    let mut simulation = Simulation::new(None)?;
    let job = |born| Data::map([("id", Data::Int(0)), ("born", Data::Float(born))]);
    for time in [4.0, 1.0, 1.0, 20.0] {
        simulation.inject("jobs", time, job(time))?;
    }
    simulation.set_end_time(15.0);
    while simulation.step(None)? {
        simulation.outputs().for_each(|(port, value)| println!("{} {port} {value}", simulation.time()));
    }
    let refused = [("jobs", 9.0, job(0.0)), ("jbos", 11.0, job(0.0)), ("jobs", 11.0, Data::Int(1))];
    for (port, time, value) in refused {
        println!("{}", simulation.inject(port, time, value).unwrap_err());
    }
    simulation.set_end_time(30.0);
    while simulation.step(None)? {}
    println!("{} {}", simulation.time(), simulation.variables()[1].1);
    Ok(())
}"#;
    let expected = r#"4 stay 3.0
7 stay 6.0
10 stay 6.0
an input cannot arrive at 9, as the time is 10
the top class has no input port `jbos`
`jobs` takes values of the type {id: int, born: float}, not 1
23 #{"serving": [], "lost": 0, "worked": 12.0}
"#;
    for algorithm in ["parallel", "classic"] {
        let model = edited(model, "top: Desk", &format!("top: Desk, algorithm: {algorithm}"));
        let folder = Folder::with(&[("model.yaml", &model), ("out/examples/feed.rs", application)]);
        folder.run(0, &["export", "model.yaml", "-o", "out"]);
        let mut cargo = Command::new("cargo");
        cargo
            .args(["run", "--quiet", "--offline", "--example", "feed"])
            .current_dir(folder.0.path().join("out"));
        let (printed, warnings) =
            finish(0, cargo.env("CARGO_TARGET_DIR", format!("{CACHE}/standalone_devs")));
        assert_eq!((&*printed, &*warnings), (expected, ""));
    }
}
