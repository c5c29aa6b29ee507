//! `explore` on the bundled formalisms, and its paths under `run` and `render`.

use crate::folder::{Folder, MACHINES, edited, in_repository, repository_file};
use serde_json::{Value as Json, json};
use std::collections::BTreeSet;

const TWO_AT_ONCE: &str = r#"{(p:Process) where field_text(p.variables, "working_on") == "2"}"#;

fn counts(report: &Json) -> Json {
    json!([report["stop"], report["states"], report["transitions"], report["deadlocks"]])
}

fn philosophers() -> Folder {
    let folder = Folder::with(&[]);
    folder.copy(&["models/philosophers"]);
    let seats = repository_file("models/philosophers/model.yaml");
    let four = edited(seats.split("  f4:").next().unwrap(), "right: f4", "right: f0");
    folder.write("four.yaml", &edited(&four, "metamodel.yaml", "models/philosophers/metamodel.yaml"));
    folder
}

#[test]
fn kanban_has_the_markings_of_the_literature() {
    let folder = Folder::with(&[]);
    for (cards, states, transitions) in [(1, 160, 616), (2, 4600, 28_120)] {
        folder.write(
            "net.yaml",
            &repository_file("models/petri/kanban.yaml").replace("tokens: 5", &format!("tokens: {cards}")),
        );
        for flags in [&[][..], &["--program", "main"], &["--depth-first", "--no-symmetry"]] {
            let report = folder.json(0, &[&["explore", "net.yaml"], flags].concat());
            assert_eq!(counts(&report), json!(["done", states, transitions, 0]), "{flags:?}");
        }
    }
}

#[test]
fn a_counterexample_is_replayed_and_drawn() {
    let folder = philosophers();
    let report =
        folder.json(1, &["explore", "four.yaml", "--deadlock-free", "--counterexample", "paths/stuck.yaml"]);
    assert_eq!(counts(&report), json!(["done", 86, 284, 1]));
    let replayed = folder.json(
        0,
        &["run", "paths/stuck.yaml", "-o", "state.yaml", "--frames", "frames", "--frame-format", "dot"],
    );
    assert_eq!(json!([replayed["steps"], replayed["rules"]["TakeLeft"]]), json!([8, 4]));
    assert_eq!(counts(&folder.json(0, &["explore", "state.yaml"])), json!(["done", 1, 0, 1]));
    assert_eq!(
        (folder.list("frames").len(), folder.read("frames/frame-0008.dot").matches("has_left").count()),
        (9, 4)
    );
    folder.run(0, &["render", "paths/stuck.yaml", "-o", "steps.dot"]);
    assert!(folder.read("steps.dot").contains("step 8: TakeLeft(p = p"));
    assert_eq!(folder.json(3, &["run", "paths/stuck.yaml", "--max-steps", "3"])["steps"], 3);
    assert!(folder.run(2, &["run", "paths/stuck.yaml", "-o", "four.yaml"]).contains("would be overwritten"));
    assert!(folder.run(2, &["run", "paths/stuck.yaml", "--native"]).contains("is a replay"));
    assert!(folder.run(2, &["explore", "paths/stuck.yaml"]).contains("is a replay"));
    folder.edit("models/philosophers/rules.yaml", "p.state = \"hungry\"", "p.state = \"sleepy\"");
    assert!(folder.run(2, &["run", "paths/stuck.yaml"]).contains("cannot be made here"));
}

#[test]
fn the_state_space_is_written_for_other_tools() {
    let folder = philosophers();
    folder.run(0, &["explore", "four.yaml", "-o", "space.aut", "-o", "space.dot"]);
    let aut = folder.read("space.aut");
    assert_eq!(aut.lines().take(2).collect::<Vec<_>>(), ["des (0, 284, 86)", "(0, \"GoHungry\", 1)"]);
    assert_eq!((aut.lines().count(), folder.read("space.dot").matches(" -> ").count()), (285, 284));
}

#[test]
fn transitions_can_be_labelled_with_their_matches() {
    let (folder, net) = (Folder::with(&[]), in_repository("models/petri/readers-writers.yaml"));
    for flags in [&[][..], &["--program", "main"]] {
        folder.run(
            0,
            &[&["explore", &net, "--no-symmetry", "--label-matches", "-o", "net.aut"], flags].concat(),
        );
        let first =
            "des (0, 8, 5)\n(0, \"Fire(t = start_reading)\", 1)\n(0, \"Fire(t = start_writing)\", 2)\n";
        assert!(folder.read("net.aut").starts_with(first));
    }
}

#[test]
fn bounds_and_errors_give_no_verdict() {
    let folder = philosophers();
    let report = folder
        .json(3, &["explore", "four.yaml", "--max-depth", "7", "--deadlock-free", "--reach", "deadlock"]);
    let verdicts = [0, 1].map(|index| &report["properties"][index]["holds"]);
    assert_eq!(
        json!([report["stop"], report["limit"], report["deadlocks"], verdicts]),
        json!(["limit", "depth", 0, [null, null]])
    );
    let early = folder.json(0, &["explore", "four.yaml", "--reach", "DropLeft", "--stop-early"]);
    assert!(early["states"].as_u64() < Some(40) && early["properties"][0]["holds"] == true);
    folder.write("slip.yaml", "metamodel: philosophers\nrules: {DropLeft: {match: '(p {state: \"eating\"})-[:left]->()', do: 'fail(`${id(p)} chokes`)'}}");
    let failed = folder.json(1, &["explore", "four.yaml", "--rules", "slip.yaml", "--deadlock-free"]);
    assert_eq!(
        json!([failed["stop"], failed["error"]["message"], failed["properties"][0]["holds"]]),
        json!(["failed", "p0 chokes", null])
    );
    assert_eq!(failed["error"]["path"]["steps"].as_array().unwrap().len(), 3);
    for (flags, message) in [
        (["--ctl", "AG TakeLfet"], "did you mean `TakeLeft`"),
        (["--reach", "{(p:Philosopher) where p.mood == 1}"], "mood"),
        (["--invariant", "GoHungry"], "there is no check"),
        (["--program", "main"], "no program or rule `main`"),
        (["--until", "3"], "needs a clock"),
        (["-o", "space.txt"], ".aut"),
        (["--counterexample", "path.svg"], "end the name in .yaml"),
        (["--counterexample", "four.yaml"], "would be overwritten"),
    ] {
        let errors = folder.run(2, &[&["explore", "four.yaml"][..], &flags].concat());
        assert!(errors.contains(message), "{errors}");
    }
}

#[test]
fn the_papers_machine_can_start_two_pieces_at_once_only_with_a_backlog() {
    let (folder, backlog) = (Folder::with(&[]), in_repository("models/deg/backlog.yaml"));
    assert_eq!(folder.json(0, &["explore", MACHINES, "--same-outcome"])["outcomes"]["differ"], false);
    assert_eq!(
        folder.json(0, &["explore", &backlog, "--same-outcome", "--until", "14"])["outcomes"]["count"],
        1
    );
    let report = folder.json(
        1,
        &[
            "explore",
            &backlog,
            "--same-outcome",
            "--ctl",
            &format!("AG !{TWO_AT_ONCE}"),
            "--counterexample",
            "two.yaml",
        ],
    );
    assert_eq!(json!([report["outcomes"]["differ"], report["properties"][0]["holds"]]), json!([true, false]));
    let events = folder.simulate(0, &["two.yaml"]).of_kind("event");
    let at_machine: Vec<_> = events.iter().filter_map(|event| event.strip_prefix("15 machine ")).collect();
    assert_eq!(at_machine, ["EndProc", "Arrival", "StartProc", "StartProc"]);
    let ends = ["two-2.yaml", "two-3.yaml"]
        .map(|path| folder.json(0, &["run", path])["variables"]["machine.working_on"].as_i64());
    assert_eq!(BTreeSet::from(ends), [Some(1), Some(2)].into());
}

#[test]
fn every_channel_is_taken() {
    let model = edited(
        &repository_file("models/deg/backlog.yaml"),
        "channel: machine.in",
        "channel: [machine.in, spare.in]",
    );
    let spare =
        "  spare: {is: Process, instance_of: Machine, pins: {in: {is: InputPin, instance_of: Machine.in}}}";
    let folder = Folder::with(&[("split.yaml", &format!("{model}{spare}"))]);
    // Each of two pieces goes to one of two machines, and one each is one outcome.
    let outcomes = &folder.json(0, &["explore", "split.yaml", "--until", "10"])["outcomes"];
    assert_eq!(json!([outcomes["count"], outcomes["variables"]["spare.queue"]]), json!([3, ["0", "1"]]));
}

#[test]
fn classic_devs_takes_imminent_components_in_every_order() {
    let model = "metamodel: devs
imports: [parts.yaml]
nodes:
  Top:
    is: Coupled
    components: {gen: Generator, proc: Processor}
    couplings: [gen.out -> proc.jobs]
  run: {is: Root, top: Top, algorithm: classic}";
    let parts = repository_file("models/devs/parts.yaml");
    let folder = Folder::with(&[
        ("parts.yaml", &parts),
        ("classic.yaml", model),
        ("parallel.yaml", &edited(model, "classic", "parallel")),
    ]);
    // A job arrives just as the last one is done. It is lost if it comes first, and the next then has no tie.
    for (until, lost) in [("0.5", json!(null)), ("1", json!(["0", "1"])), ("6", json!(["0", "1", "2", "3"]))]
    {
        let mut found = folder.json(0, &["explore", "classic.yaml", "--until", until])["outcomes"]["variables"]["proc.lost"].take();
        found.as_array_mut().into_iter().for_each(|values| values.sort_by_key(Json::to_string));
        assert_eq!(found, lost);
    }
    folder.run(
        1,
        &["explore", "classic.yaml", "--until", "1", "--same-outcome", "--counterexample", "run.yaml"],
    );
    let lost = ["run.yaml", "run-2.yaml"]
        .map(|path| folder.json(0, &["run", path])["variables"]["proc.lost"].as_i64());
    assert_eq!(BTreeSet::from(lost), [Some(0), Some(1)].into());
    assert_eq!(
        folder.json(0, &["explore", "parallel.yaml", "--until", "6", "--same-outcome"])["outcomes"]["differ"],
        false
    );
}

#[test]
fn where_no_choice_matters_a_path_to_the_end_is_the_run() {
    let folder = Folder::with(&[]);
    for model in [
        "deg/cells",
        "deg/crew",
        "deg/mm1",
        "devs/efp",
        "devs/workers",
        "devs-deg/machines",
        "statemachine/player",
    ] {
        let model = in_repository(&format!("models/{model}.yaml"));
        folder.run(
            0,
            &[
                "explore",
                &model,
                "--until",
                "25",
                "--same-outcome",
                "--reach",
                "deadlock",
                "--counterexample",
                "end.yaml",
            ],
        );
        let [replayed, run] = [&["run", "end.yaml"][..], &["run", &model, "--until", "25"]]
            .map(|command| folder.json(0, command));
        assert!(
            ["time", "events", "variables"].iter().all(|key| replayed[key] == run[key]),
            "{replayed}\n{run}"
        );
    }
}

#[test]
fn a_chain_of_zero_delays_is_a_loop() {
    let model =
        edited(&repository_file("models/deg/backlog.yaml"), "{to: Arrival, delay: 5}", "{to: Arrival}");
    let folder =
        Folder::with(&[("loop.yaml", &edited(&model, "delay: 5, ports", "condition: \"false\", ports"))]);
    let report = folder.json(1, &["explore", "loop.yaml", "--same-outcome"]);
    assert_eq!(
        json!([report["stop"], report["outcomes"]["count"], report["outcomes"]["endless"]["loop_start"]]),
        json!(["done", 0, 1])
    );
}

#[test]
fn bundled_models_keep_their_invariants_and_their_verdicts() {
    let folder = Folder::with(&[]);
    for model in ["deg/backlog", "deg/crew", "devs/efp", "devs-deg/machines", "statemachine/player"] {
        let model = in_repository(&format!("models/{model}.yaml"));
        let flags = ["--until", "5", "--invariants", "--deadlock-free", "--same-outcome"];
        let report = folder.json(0, &[&["explore", &model][..], &flags].concat());
        let properties = report["properties"].as_array().unwrap();
        assert!(properties.iter().all(|it| it["holds"] == true), "{report}");
        assert_eq!(properties.last().unwrap()["property"], "same-outcome");
    }
}

#[test]
fn a_state_on_a_path_can_be_run_further() {
    let (folder, backlog) = (Folder::with(&[]), in_repository("models/deg/backlog.yaml"));
    folder.run(0, &["explore", &backlog, "--invariant", "QueueIsSorted", "--counterexample", "order.yaml"]);
    for steps in ["1", "6", "10"] {
        folder.run(3, &["run", "order-2.yaml", "--max-steps", steps, "-o", "state.yaml"]);
        assert_eq!(folder.json(0, &["run", "state.yaml"])["time"], 20.0);
        folder.run(0, &["explore", "state.yaml", "--invariant", "QueueIsSorted"]);
    }
}

#[test]
fn nothing_comes_between_the_renaming_of_an_event_and_its_turn() {
    let model = "metamodel: deg
nodes:
  Parent: {is: EventType}
  Child: {is: EventType, extends: Parent}
  P:
    is: ProcessClass
    variables: {x: 0}
    behaviours:
      One:
        events:
          S: {initial: true, transitions: [{to: INVOKE, delay: 1}]}
          INVOKE: {behaviour: Two}
          Parent: {action: x = 1;}
      Two: {events: {Child: {action: x = 2;}, Parent: {action: x = 99;}}}
  p: {is: Process, instance_of: P}
  in: {is: Event, name: Child, time: 1, receiver: p}";
    let report = Folder::with(&[("model.yaml", model)]).json(1, &["explore", "model.yaml", "--same-outcome"]);
    let values = report["outcomes"]["variables"]["p.x"].as_array().unwrap();
    assert_eq!(values.iter().filter_map(Json::as_str).collect::<BTreeSet<_>>(), ["1", "2"].into());
}

#[test]
fn what_a_metamodel_leaves_out_does_not_bind_its_user() {
    let metamodel = "name: cells
explore: {choices: [], ignore: [C.n]}
types: {C: {attributes: {v: int, n: int}, edges: {next: {to: C, count: 0..1}}}}";
    let rules = "metamodel: cells.yaml
rules:
  Count: {match: (c:C), where: c.v < 3, do: 'c.v += 1; c.n += 1;'}
  Link: {match: '(a:C), (b:C)', create: '(a)-[:next]->(b)'}
programs: {count: {repeat: Count}, link: [Link, Link]}";
    let model = "metamodel: cells.yaml\nnodes: {a: {is: C}, b: {is: C, v: 2}}";
    let folder = Folder::with(&[("cells.yaml", metamodel), ("rules.yaml", rules), ("model.yaml", model)]);
    let command =
        |flags: &[&'static str]| [&["explore", "model.yaml", "--rules", "rules.yaml"], flags].concat();
    assert_eq!(folder.json(0, &command(&["--program", "Count"]))["deadlocks"], 2);
    let counted = folder.json(1, &command(&["--program", "count", "--ctl", "AG !{(c:C) where c.n == 3}"]));
    assert_eq!(counted["properties"][0]["path"]["steps"].as_array().unwrap().len(), 3);
    let linked = folder.json(1, &command(&["--program", "link", "--invariants"]));
    assert_eq!(linked["properties"][0]["path"]["findings"].as_array().unwrap().len(), 1);
    let error = folder.run(2, &command(&["--ctl", "AG {(c:C) where c.v > 0\n && c.size == 1}"]));
    assert!(error.contains("--ctl:2:7"), "{error}");
}
