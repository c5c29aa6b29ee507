//! `export`: the crate that it writes, and when it refuses.

use crate::folder::{CACHE, Folder, MACHINES, finish, in_repository, repository_file};
use graphwright::engine::Formalism;
use std::process::Command;

#[test]
fn the_templates_state_the_fingerprints_of_the_bundled_rules() {
    for (name, model) in [("deg", MACHINES), ("devs", &in_repository("models/devs/efp.yaml"))] {
        let (formalism, _) = Formalism::open_model(model.as_ref(), &[], &graphwright::bundled()).unwrap();
        let lines = graphwright::codegen::fingerprints(&formalism)
            .into_iter()
            .map(|(name, hash)| format!("  {name}: {hash}\n"));
        let expected = format!("implements:\n{}", lines.collect::<String>());
        let stated = repository_file(&format!("templates/{name}/export.yaml"));
        assert!(
            stated.ends_with(&expected),
            "once the templates do what the rules do, end {name}/export.yaml with\n{expected}"
        );
    }
}

#[test]
fn an_exported_crate_builds_alone_and_an_application_can_feed_it() {
    let folder = Folder::with(&[]);
    folder.run(0, &["export", MACHINES, "-o", "out"]);
    folder.write(
        "out/examples/feed.rs",
        r#"
use simulator::{Data, Simulation, Simulator};
fn main() -> Result<(), simulator::Fault> {
    let mut simulation = Simulation::new(None)?;
    simulation.set_end_time(5.0);
    simulation.inject("machine2", "Arrival", 5.0, Data::Map(Vec::new()))?;
    while simulation.step(None)? {}
    assert!(simulation.inject("machine2", "Arrival", 4.0, Data::Map(Vec::new())).is_err());
    println!("{} events, {}", simulation.events(), simulation.variables()[2].1);
    Ok(())
}"#,
    );
    let cargo = |arguments: &[&str]| {
        let mut command = Command::new("cargo");
        command
            .args(arguments)
            .current_dir(folder.0.path().join("out"))
            .env("CARGO_TARGET_DIR", format!("{CACHE}/standalone"));
        finish(0, &mut command)
    };
    let (_, warnings) = cargo(&["run", "--quiet", "--offline", "--", "--trace", "../native.csv"]);
    folder.simulate(0, &[MACHINES]);
    assert_eq!((folder.read("native.csv"), warnings), (folder.read("trace.csv"), String::new()));
    // Three initial events, the arrival, and the start of its processing.
    assert_eq!(
        cargo(&["run", "--quiet", "--offline", "--example", "feed"]).0,
        "5 events, #{\"idle\": false, \"queue\": 0}\n"
    );
}

#[test]
fn an_export_replaces_its_own_files_but_not_edited_ones() {
    let folder = Folder::with(&[("out/notes.txt", "mine")]);
    folder.run(0, &["export", MACHINES, "-o", "out"]);
    folder.run(0, &["export", &in_repository("models/deg/mm1.yaml"), "-o", "out"]);
    folder.write("out/src/main.rs", "// mine");
    assert!(folder.run(2, &["export", MACHINES, "-o", "out"]).contains("edited since: src/main.rs"));
    assert_eq!([folder.read("out/notes.txt"), folder.read("out/src/main.rs")], ["mine", "// mine"]);
    assert!(folder.read("out/src/code.rs").contains("mean_stay"));
}

#[test]
fn the_templates_are_not_used_for_rules_that_they_do_not_implement() {
    let simulator = "rules/deg/simulator.yaml";
    let edits = [
        (simulator, "clock.time + delay", "clock.time + 2 * delay", "`TestTransition` has been edited"),
        (simulator, "- repeat: step", "- try: step", "`main` has been edited"),
        (simulator, "\nrules:\n", "\nrules:\n  Extra: {}\n", "`Extra` has been added"),
        (
            simulator,
            "\nrules:\n",
            "\nfunctions: fn rank(node) { 0 }\nrules:\n",
            "`StartProcess` has been edited",
        ),
        (
            "metamodels/deg.yaml",
            "channel: {to: InputPin",
            "channel: {unique: true, to: InputPin",
            "`(metamodel)` has been edited",
        ),
        (simulator, "doc: An event at a pin without a channel is lost.", "doc: Lost.  # only words", ""),
    ];
    for (file, from, to, reason) in edits {
        let folder = Folder::with(&[("model.yaml", "metamodel: metamodels/deg.yaml\nnodes: {}")]);
        folder.copy(&["metamodels", "rules"]);
        folder.edit(file, from, to);
        let errors = folder.run(0, &["export", "model.yaml", "-o", "out"]);
        assert!(errors.contains(reason), "{errors}");
        assert_eq!(folder.list("out/src").contains(&"rules.rs".into()), !reason.is_empty());
    }
    let folder = Folder::with(&[(
        "check.yaml",
        "metamodel: deg\nfunctions: fn never() { false }\nchecks: {Any: {where: never()}}",
    )]);
    assert_eq!(folder.run(0, &["export", MACHINES, "--rules", "check.yaml", "-o", "out"]), "");
    folder.edit("check.yaml", "deg", "devs");
    assert_eq!(
        folder.run(
            0,
            &["export", &in_repository("models/devs/efp.yaml"), "--rules", "check.yaml", "-o", "out"]
        ),
        ""
    );
}

#[test]
fn hostile_names_and_strings_stay_text() {
    let folder = Folder::with(&[(
        "model.yaml",
        r##"
metamodel: deg
nodes:
  "p\"); std::process::exit(9); //\n,": {is: Process, instance_of: "fn \"*/\n\u202e"}
  "fn \"*/\n\u202e":
    is: ProcessClass
    variables: {type: "\"\\\n{}", self: 1, 数量: 2, 总数: 3, aB: 4, a_b: 5, stream: 6, Ok: [1.5], far: .inf}
    behaviours:
      行为:
        events:
          "e\" + panic!() + \"\n}":
            initial: true
            transitions: {to: 事件}
          事件:
            action: |
              /* "#, ``` */ let budget = 数量 * 总数; let None = aB - a_b;
              for i in 0..2 { stream += budget + None; }
              variables["type"] += `${Ok} "${self}"`;
"##,
    )]);
    let [outcome, _] = folder.both(0, &["model.yaml", "-o", "state.yaml"]);
    let process = "p\"); std::process::exit(9); //\n,";
    assert_eq!(
        outcome.of_kind("event"),
        [format!("0 {process} e\" + panic!() + \"\n}}"), format!("0 {process} 事件")]
    );
    assert_eq!(outcome.variable(&format!("{process}.stream")), 16);
    assert_eq!(outcome.variable(&format!("{process}.type")), "\"\\\n{}[1.5] \"1\"");
    assert_eq!(outcome.variable(&format!("{process}.far")), "inf");
    folder.run(0, &["run", "model.yaml", "--native", "-o", "state.yaml"]);
    assert_eq!(folder.json(0, &["run", "state.yaml"])["variables"], outcome.report["variables"]);
}

#[test]
fn exports_of_different_formalisms_can_follow_one_another_in_a_folder() {
    let (folder, efp) = (Folder::with(&[]), in_repository("models/devs/efp.yaml"));
    for model in [MACHINES, &efp, MACHINES] {
        folder.run(0, &["export", model, "-o", "out"]);
    }
    folder.run(0, &["export", MACHINES, "-o", "fresh"]);
    assert_eq!(folder.list("out/src"), folder.list("fresh/src"));
}
