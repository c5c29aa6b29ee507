//! Pictures of DEVS models, and what they need of the engine: `prepare`, lanes and arrows at frames.

use crate::folder::{Folder, edited, in_repository, repository_file};
use crate::hierarchies::Hierarchy;
use crate::render::assert_shows;
use graphwright::engine::Formalism;

fn model(name: &str) -> String {
    in_repository(&format!("models/devs/{name}.yaml"))
}

/// The tail, the head and the attributes of each visible edge. A port is named by its full id.
fn edges(dot: &str) -> Vec<[&str; 3]> {
    fn name(end: &str) -> &str {
        end.rsplit('"').nth(1).unwrap()
    }
    let lines = dot.lines().filter(|line| !line.contains("invis"));
    let edges = lines.filter_map(|line| line.split_once(" -> ")).map(|(tail, rest)| {
        let (head, attributes) = rest.split_once(" [").unwrap_or((rest, ""));
        [name(tail), name(head), attributes]
    });
    edges.collect()
}

/// `tail -> head` for each arrow, where one that goes by way of unnamed points counts as one.
fn arrows(dot: &str) -> Vec<String> {
    let (edges, is_point) = (edges(dot), |name: &str| name.starts_with('#'));
    let mut arrows = Vec::new();
    for &[tail, head, _] in edges.iter().filter(|[tail, ..]| !is_point(tail)) {
        let mut reached = vec![head];
        for at in 0.. {
            let Some(&end) = reached.get(at) else { break };
            if !is_point(end) {
                arrows.push(format!("{tail} -> {end}"));
                continue;
            }
            let onward = edges.iter().filter(|it| it[0] == end).map(|it| it[1]);
            let back = edges.iter().filter(|it| it[1] == end && is_point(it[0])).map(|it| it[0]);
            let fresh: Vec<_> = onward.chain(back).filter(|next| !reached.contains(next)).collect();
            reached.extend(fresh);
        }
    }
    arrows.sort();
    arrows
}

#[test]
fn each_coupling_is_an_arrow_between_its_ports() {
    let folder = Folder::with(&[]);
    let couplings = [
        "ef.gen.out -> ef.out",
        "ef.gen.out -> ef.trans.arrivals",
        "ef.out -> proc.jobs",
        "ef.solved -> ef.trans.solutions",
        "ef.trans.out -> ef.gen.stop",
        "proc.out -> ef.solved",
    ];
    assert_eq!(arrows(&folder.dot(&[&model("efp")]).replace("Experiment.", "")), couplings);
    assert_shows(&folder.texts("out.svg"), &["ef : Frame", "gen : Generator", "period: 3"]);

    folder.run(0, &["run", &model("efp"), "--until", "9", "-o", "state.yaml"]);
    assert_eq!(arrows(&folder.dot(&["state.yaml"]).replace("Experiment.", "")), couplings);
    assert_shows(&folder.texts("out.svg"), &["time 9, next at 11", "arrived = 4", "next at 30"]);
}

#[test]
fn an_array_is_drawn_once_with_its_indexes_filters_and_translations() {
    let large = edited(&repository_file("models/devs/line.yaml"), "machines: 10", "machines: 100000");
    let folder = Folder::with(&[("line.yaml", &large)]);
    assert_eq!(
        arrows(&folder.dot(&["line.yaml"]).replace("Line.", "")),
        ["m.out -> m.pieces", "m.out -> out", "source.out -> m.pieces"]
    );
    assert_shows(
        &folder.texts("out.svg"),
        &["m[machines] : Machine", "to m[0]", "m[i] → m[i + 1]", "for i < machines - 1"],
    );
    folder.dot(&[&model("workers")]);
    assert_shows(&folder.texts("out.svg"), &["when value % 2 == 1", "add w", "as sender", "remove w"]);
}

#[test]
fn a_table_is_a_state_diagram_whose_timeouts_are_dashed() {
    let folder = Folder::with(&[]);
    let dot = folder.dot(&[&model("traffic")]).replace("Light.", "");
    let into_red = edges(&dot).into_iter().filter(|edge| edge[1] == "red");
    let into_red: Vec<_> = into_red
        .map(|[tail, _, look]| (tail.trim_end_matches(char::is_numeric), look.contains("dashed")))
        .collect();
    let solid = |tail| (tail, false);
    assert_eq!(
        into_red,
        [solid("red"), solid("green"), ("yellow", true), solid("yellow"), solid("manual"), solid("_")]
    );
    assert_shows(
        &folder.texts("out.svg"),
        &[
            "ta = 60",
            "ta = ∞",
            "!colour(\"green\")",
            "?command",
            "[value == \"take\"]",
            "select police, light",
        ],
    );

    folder
        .run(0, &["run", &model("traffic"), "--until", "70", "--frames", "frames", "--frame-format", "dot"]);
    let last = folder.read(&format!("frames/{}", folder.list("frames").pop().unwrap()));
    let is_marked =
        |id: &str| last.lines().any(|line| line.contains(&format!("\"{id}\"[")) && line.contains("#c0392b"));
    assert_eq!(["Light.red", "Light.green", "Policeman.idle"].map(is_marked), [false, true, true]);
    assert!(last.contains("phase green") && last.contains("next at 110"), "{last}");
}

#[test]
fn every_class_is_opened_once_however_it_nests() {
    let mut text =
        String::from("metamodel: devs\nnodes:\n  Ring: {is: Coupled, components: {again: Ring}}\n");
    for level in 0..30 {
        let next = format!("L{}", level + 1);
        text += &format!("  L{level}: {{is: Coupled, components: {{a: {next}, b: {next}}}}}\n");
    }
    text += "  L30: {is: Atomic, state: {n: 0}, inputs: {x: int}, phases: {p: {on: [{port: x, action: n += 1;}]}}}\n";
    let folder = Folder::with(&[("model.yaml", &text)]);
    folder.dot(&["model.yaml"]);
    let texts = folder.texts("out.svg");
    let parts = (1..=30).map(|level| format!("b : L{level}"));
    for title in parts.chain(["again : Ring", "?x / n += 1;"].map(String::from)) {
        assert_eq!(texts.iter().filter(|text| **text == title).count(), 1, "{title}");
    }
}

#[test]
fn faulty_couplings_and_failed_steps_are_drawn() {
    let traffic = repository_file("models/devs/traffic.yaml");
    let folder = Folder::with(&[
        ("loose.yaml", &edited(&traffic, "light.command", "nobody.command")),
        (
            "fails.yaml",
            &edited(
                &traffic,
                "-> colour",
                "-> colour\n      - {link: light.colour -> colour, count: 1, when: 1 / i > 0}",
            ),
        ),
    ]);
    assert!(
        arrows(&folder.dot(&["loose.yaml"]))
            .contains(&"Crossing.police.command -> Crossing.couplings.0".into())
    );
    folder.run(1, &["run", "fails.yaml", "-o", "failed.yaml"]);
    folder.dot(&["failed.yaml"]);
    assert_shows(&folder.texts("out.svg"), &["when 1 / i > 0", "phase red"]);
}

#[test]
fn graphviz_lays_out_generated_hierarchies_and_their_states() {
    for seed in 0..3 {
        let folder = Folder::with(&[
            ("mixers.yaml", include_str!("fixtures/mixers.yaml")),
            ("model.yaml", &Hierarchy::generate(seed, 2).text("parallel")),
        ]);
        folder.run(0, &["run", "model.yaml", "--until", "1", "-o", "state.yaml"]);
        folder.dot(&["model.yaml"]);
        folder.dot(&["state.yaml"]);
    }
}

// The engine

const COUNTER: &str = "types: {Counter: {attributes: {n: int}, view: {label: 'n is ${self.n}'}}}\n";

fn prepared(view: &str, program: &str) -> Folder {
    let folder =
        Folder::formalism(&format!("{COUNTER}rules: [own.yaml]\nview: {view}"), "{c: {is: Counter, n: 1}}");
    let rule = |name: &str, change: &str| {
        format!("metamodel: meta.yaml\nrules: {{{name}: {{match: (c:Counter), do: {change}}}}}\n")
    };
    folder.write("own.yaml", &(rule("Count", "c.n += 1;") + "programs: {main: [Count, Count]}"));
    folder.write("view.yaml", &format!("{}programs: {{show: {program}}}", rule("Scale", "c.n *= 10;")));
    folder
}

const VIEW: &str = "{prepare: show, rules: [view.yaml]}";

#[test]
fn prepare_changes_only_the_copy_that_is_drawn() {
    let folder = prepared(VIEW, "Scale");
    assert!(folder.dot(&["model.yaml"]).contains("n is 10<"));
    let report =
        folder.json(0, &["run", "model.yaml", "--frames", "f", "--frame-format", "dot", "-o", "end.yaml"]);
    assert!(folder.read("f/frame-0002.dot").contains("n is 30<") && folder.read("end.yaml").contains(": 3}"));
    assert!(!report.to_string().contains("Scale"), "{report}");

    let fingerprints = |folder: &Folder| {
        let opened = Formalism::open(&folder.0.path().join("meta.yaml"), &[], &graphwright::bundled());
        graphwright::codegen::fingerprints(&opened.unwrap().0)
    };
    assert_eq!(fingerprints(&folder), fingerprints(&prepared("{}", "Scale")));
}

#[test]
fn a_preparation_that_fails_or_never_ends_leaves_the_model_as_it_is() {
    for (program, warning) in
        [("{repeat: Scale}", "overflow"), ("{repeat: Count}", "has not ended after 100100 steps")]
    {
        let folder = prepared(VIEW, program);
        let errors = folder.run(0, &["render", "model.yaml", "-o", "out.dot"]);
        assert!(errors.contains(warning) && errors.contains("drawn without `show`"), "{errors}");
        assert!(folder.read("out.dot").contains("n is 1<"));
    }
}

#[test]
fn check_reports_the_faults_of_a_preparation() {
    for (view, program, complaint, file) in [
        ("{prepare: shows, rules: [view.yaml]}", "Scale", "did you mean `show`", "meta.yaml:4"),
        ("{rules: [view.yaml]}", "Scale", "nothing runs the rules", "meta.yaml:4"),
        ("{prepare: show, rules: [none.yaml]}", "Scale", "cannot read", "meta.yaml:4"),
        (VIEW, "Scales", "did you mean `Scale`", "view.yaml:3"),
    ] {
        let errors = prepared(view, program).run(2, &["check", "meta.yaml"]);
        assert!(errors.contains(complaint) && errors.contains(file), "{errors}");
    }
}

#[test]
fn an_arrow_between_a_frame_and_itself_or_its_content_meets_its_border() {
    let folder = Folder::with(&[(
        "model.yaml",
        "metamodel: statemachine
nodes:
  m:
    is: Machine
    initial: On
    states:
      On:
        initial: In
        transitions: [{to: On, event: again}, {to: In, event: down}]
        states: {In: {transitions: [{to: On, event: up}]}}",
    )]);
    let dot = folder.dot(&["model.yaml"]);
    let edges = edges(&dot);
    for (event, expected) in
        [("again", ["border", "border>"]), ("down", ["border", "In>"]), ("up", ["In", "border>"])]
    {
        let turn = dot.lines().find(|line| line.contains(&format!("label=\"{event}\""))).unwrap();
        let halves = edges.iter().filter(|edge| edge[..2].contains(&turn.split('"').nth(1).unwrap()));
        let ends = halves.map(|[_, _, look]| {
            let end = if look.contains("lhead=\"cluster m.On\"") { "border" } else { "In" };
            let has_head = !look.contains("arrowhead=\"none\"") && !look.contains("dir=\"back\"");
            format!("{end}{}", if has_head { ">" } else { "" })
        });
        assert_eq!(ends.collect::<Vec<_>>(), expected, "{event}");
    }
    assert!(
        edges.iter().any(|edge| edge[..2] == ["m.On", "m.On.In"] && edge[2].contains("arrowtail=\"dot\""))
    );
}
