//! `render` and `run --frames`, from the command line. Graphviz must be installed.

use crate::folder::{Folder, MACHINES, in_repository};
use insta::assert_snapshot;
use std::fs;

impl Folder {
    /// `meta.yaml` with this text, and `model.yaml` with these nodes.
    pub fn formalism(metamodel: &str, nodes: &str) -> Self {
        let (metamodel, model) =
            (format!("name: test\n{metamodel}"), format!("metamodel: meta.yaml\nnodes: {nodes}"));
        Self::with(&[("meta.yaml", &metamodel), ("model.yaml", &model)])
    }

    /// The DOT of a file, which Graphviz must lay out without a remark.
    #[track_caller]
    pub fn dot(&self, arguments: &[&str]) -> String {
        for output in ["out.svg", "out.dot"] {
            assert_eq!(self.run(0, &[&["render", "-o", output], arguments].concat()), "");
        }
        self.read("out.dot")
    }

    /// The lines of text that a viewer of the SVG file shows.
    pub fn texts(&self, name: &str) -> Vec<String> {
        let svg = self.read(name);
        let contents = svg
            .split("<text ")
            .skip(1)
            .map(|rest| &rest[rest.find('>').unwrap() + 1..rest.find("</text>").unwrap()]);
        let entities = [
            ("&lt;", "<"),
            ("&gt;", ">"),
            ("&quot;", "\""),
            ("&#39;", "'"),
            ("&#45;", "-"),
            ("&#160;", " "),
            ("&amp;", "&"),
        ];
        contents
            .map(|text| {
                entities.iter().fold(text.to_string(), |text, (entity, sign)| text.replace(entity, sign))
            })
            .collect()
    }
}

#[track_caller]
pub fn assert_shows(texts: &[String], wanted: &[&str]) {
    for line in wanted {
        assert!(texts.iter().any(|text| text.trim() == *line), "{line:?} is not among {texts:#?}");
    }
}

// Models

#[test]
fn a_running_event_graph() {
    let folder = Folder::with(&[]);
    folder.run(0, &["run", MACHINES, "--until", "20", "-o", "state.yaml"]);
    assert_snapshot!(folder.dot(&["state.yaml"]));
    assert_shows(&folder.texts("out.svg"), &["[queue > 0]", "after 10", "via out", "bottom", "for machine2"]);
}

#[test]
fn a_transition_shows_all_that_it_says() {
    let transition =
        "{to: StartProc, condition: idle}\n              - {to: Init, cancels: true, priority: 2}";
    let model = fs::read_to_string(MACHINES).unwrap().replace("{to: StartProc, condition: idle}", transition);
    let folder = Folder::with(&[("model.yaml", &model)]);
    let dot = folder.dot(&["model.yaml"]);
    let cancelling = dot.lines().find(|line| line.contains("Arrival\" -> \"Machine.Working.Init\"")).unwrap();
    assert!(cancelling.contains("dashed") && cancelling.contains("priority 2"), "{cancelling}");
    folder.dot(&[&in_repository("models/deg/cells.yaml")]);
    assert_shows(
        &folder.texts("out.svg"),
        &["Paint(paint)", "with paint: paint", "to Shift", "colour = red", "«Idle»"],
    );
}

#[test]
fn a_metamodel_without_views_shows_ids_attributes_and_containment() {
    let folder = Folder::formalism(
        "types:
           Room: {edges: {holds: {to: Lamp, contains: true}, door: {to: Room, attributes: {open: bool}}}}
           Lamp: {attributes: {watts: int, note: string}}",
        "{hall: {is: Room, door: attic, holds: {lamp: {watts: 40}}}, attic: {is: Room}}",
    );
    assert_snapshot!(folder.dot(&["model.yaml"]));
}

#[test]
fn a_ring_without_views_is_not_laid_out_in_ranks() {
    let folder = Folder::with(&[]);
    assert!(folder.dot(&[&in_repository("models/sierpinski/model.yaml")]).contains("layout=\"neato\""));
    assert!(!folder.dot(&[&in_repository("models/mutex/model.yaml")]).contains("layout="));
}

#[test]
fn views_are_inherited_and_later_entries_win() {
    let folder = Folder::formalism(
        r#"view: {graph: {rankdir: TB}, node: {color: grey}, edge: {color: blue}}
types:
  Thing:
    abstract: true
    attributes: {size: int}
    edges:
      near: {to: Thing, view: {label: "${target(self).size} away"}}
      owns: {to: Thing, contains: true, view: {nest: false, label: ""}}
      wraps: {to: Thing, view: {nest: true}}
    view:
      - {label: "${id(self)}", dot: {shape: circle, penwidth: "${self.size}"}}
      - {when: self.size > 5, hidden: true}
  Plain: {extends: [Thing]}
  Square: {extends: [Thing], view: {details: square, dot: {shape: box}}}
  Plug: {extends: [Thing], view: {port: in}}"#,
        "{a: {is: Plain, size: 1, near: [b, huge], owns: b}, b: {is: Square, size: 2, wraps: plug},
          plug: {is: Plug, size: 1}, huge: {is: Plain, size: 9, wraps: inner}, inner: {is: Plain}}",
    );
    assert_snapshot!(folder.dot(&["model.yaml"]));
}

#[test]
fn a_broken_model_is_drawn_with_one_warning_for_a_view_that_fails() {
    let folder = Folder::formalism(
        r#"strict: true
types:
  Box:
    edges: {holds: {to: Box, contains: true}, owner: {to: Box, count: 1}}
    view: {label: "of ${id(self.owner)}"}"#,
        "{a: {is: Box, holds: [b, a]}, b: {is: Box, holds: [a, c]}, c: {is: Box, owner: a}}",
    );
    folder.run(1, &["check", "model.yaml"]);
    assert_snapshot!(folder.run(0, &["render", "model.yaml", "-o", "out.svg"]));
    assert_shows(&folder.texts("out.svg"), &["a : Box", "b : Box", "of a", "holds"]);
}

#[test]
fn containment_of_any_depth_is_drawn() {
    let nodes: String =
        (0..20_000).map(|n| format!("\n  n{n}: {{is: Box, holds: n{}}}", (n + 1) % 20_000)).collect();
    let folder = Folder::formalism("types: {Box: {edges: {holds: {to: Box, contains: true}}}}", &nodes);
    folder.run(0, &["render", "model.yaml", "-o", "out.dot"]);
    assert_eq!(folder.read("out.dot").matches(" : Box").count(), 20_000);
}

// Text

#[test]
fn text_stays_text_in_every_kind_of_label() {
    let lines = [
        r#"say "hi" \N \G \l \\ end\"#,
        r#"<b>bold</b> <img src="x.png"/> a<b"#,
        "&amp; &lt; &#65; &nonsense; R&D",
        "{a|<p> b} ]]> --> 'x' ] ; //",
        "]",
        "队列 é ∞",
    ];
    let metamodel = r#"types:
  Thing:
    attributes: {text: string}
    edges:
      holds: {to: Thing, contains: true}
      to: {to: Thing, view: {label: "${source(self).text}", dot: {headlabel: "${source(self).text}"}}}
    view: {label: "${self.text}", details: "${self.text}"}
  Plug: {extends: [Thing], view: {port: in}}
  Member: {extends: [Thing], view: {group: "${self.text}"}}"#;
    let text = serde_json::json!(lines.join("\n"));
    let id = serde_json::json!(r#"a "<b>" \ &x; :"#);
    let nodes = format!(
        "{{{id}: {{is: Thing, text: {text}, to: shape.plug, holds: {{inner: {{is: Member, text: {text}}}}}}},
          shape: {{is: Thing, text: {text}, holds: {{plug: {{is: Plug, text: {text}}}}}}}}}"
    );
    let folder = Folder::formalism(metamodel, &nodes);
    folder.dot(&["model.yaml"]);
    let texts = folder.texts("out.svg");
    for line in lines {
        // The title and details of four nodes, the group, and the two labels of the edge.
        assert_eq!(texts.iter().filter(|text| *text == line).count(), 11, "{line} in {texts:#?}");
    }
    assert_eq!(texts.len(), 11 * lines.len());
}

#[test]
fn control_characters_and_endless_text_do_not_reach_graphviz() {
    let text = serde_json::json!(format!("a\0b\u{1b}\n{}", format!("{}\n", "&".repeat(20_000)).repeat(100)));
    let folder = Folder::formalism(
        r#"types: {Note: {attributes: {text: string}, view: {label: "${self.text}", dot: {xlabel: "${self.text}"}}}}"#,
        &format!("{{note: {{is: Note, text: {text}}}}}"),
    );
    folder.dot(&["model.yaml"]);
    assert_shows(&folder.texts("out.svg"), &["a\u{fffd}b\u{fffd}", &format!("{}…", "&".repeat(120)), "…"]);
}

// Errors

#[test]
fn check_reports_every_error_in_views() {
    let folder = Folder::formalism(
        r#"view: {graph: {rankdir: left, imagepath: pictures}}
types:
  Place:
    attributes: {tokens: int}
    edges:
      to: {to: Place, view: {port: in}}
    view:
      - {lable: x}
      - {label: "${self.token}", when: self.tokens, port: left}
      - dot:
          colour: red
          image: logo.png
          shape: epsf
          fontname: fonts/mine.ttf
          fillcolor: #ffcc00"#,
        "{}",
    );
    assert_snapshot!(folder.run(2, &["check", "meta.yaml"]));
}

#[test]
fn a_computed_attribute_is_held_to_the_same_values() {
    let folder = Folder::formalism(
        r#"types: {Thing: {attributes: {text: string}, view: {label: x, dot: {shape: "${self.text}", color: "${self.text}"}}}}"#,
        r#"{a: {is: Thing, text: 'red" image="logo.png'}}"#,
    );
    let warnings = folder.run(0, &["render", "model.yaml", "-o", "out.dot"]);
    assert_eq!(warnings.matches("is not a value of").count(), 2, "{warnings}");
    assert!(!folder.read("out.dot").contains("logo"));
}

#[test]
fn each_format_is_written_and_is_the_same_each_time() {
    let folder = Folder::with(&[]);
    for (name, mark) in [("a.dot", "digraph"), ("a.svg", "<svg"), ("a.PNG", "PNG\r\n"), ("new/a.pdf", "%PDF")]
    {
        let [first, second] = [(); 2].map(|()| {
            folder.run(0, &["render", MACHINES, "-o", name]);
            folder.read(name)
        });
        assert!(first.contains(mark), "{name}");
        // A PDF holds the time at which it was made.
        assert!(first == second || name.ends_with("pdf"), "{name}");
    }
    assert!(folder.run(2, &["render", MACHINES, "-o", "a.jpg"]).contains(".dot, .svg, .png or .pdf"));
}

#[test]
fn an_input_is_never_overwritten() {
    let model = fs::read_to_string(MACHINES).unwrap();
    let folder = Folder::with(&[("model.dot", &model)]);
    assert!(folder.run(2, &["render", "model.dot", "-o", "./model.dot"]).contains("would be overwritten"));
    assert_eq!(folder.read("model.dot"), model);
}

#[test]
fn only_dot_files_can_be_written_without_graphviz() {
    let folder = Folder::with(&[]);
    let nowhere = Some(folder.0.path());
    folder.run_with(0, &["render", MACHINES, "-o", "out.dot"], nowhere);
    let frames = ["run", MACHINES, "--frames", "frames", "-o", "state.yaml"];
    for arguments in [&["render", MACHINES, "-o", "out.svg"][..], &frames] {
        assert!(folder.run_with(2, arguments, nowhere).to_lowercase().contains("install graphviz"));
    }
    assert_eq!(folder.list(""), ["out.dot"]);
}

#[test]
fn a_model_too_large_to_lay_out_is_refused_but_has_dot() {
    let nodes: String = (0..3001).map(|n| format!("\n  n{n}: {{is: Dot}}")).collect();
    let folder = Folder::formalism("types: {Dot: {}}", &nodes);
    assert_snapshot!(folder.run(3, &["render", "model.yaml", "-o", "out.svg"]));
    folder.run(0, &["render", "model.yaml", "-o", "out.dot"]);
    assert_eq!(folder.list(""), ["meta.yaml", "model.yaml", "out.dot"]);
}

// Metamodels and rules

#[test]
fn a_class_diagram() {
    let folder = Folder::formalism(
        "types:
           Named: {abstract: true, attributes: {name: {type: string, default: nobody}}}
           Net: {count: 1, edges: {places: {to: Place, contains: true, count: 1..*, incoming: 1}}}
           Place: {extends: [Named], attributes: {marks: list<int>}, edges: {arc: {to: Place, attributes: {weight: int}}}}",
        "{}",
    );
    assert_snapshot!(folder.dot(&["meta.yaml"]));
}

#[test]
fn a_rule_colours_what_it_forbids_deletes_and_creates() {
    let folder =
        Folder::formalism("types: {Cell: {attributes: {age: int}, edges: {next: {to: Cell}}}}", "{}");
    folder.write(
        "rules.yaml",
        "metamodel: meta.yaml
rules:
  Other: {}
  Renew:
    match: (a:Cell)-[:next]->(old:Cell)
    where: old.age > 3
    unless: (old)-[:next+]->(a)
    delete: [old]
    create: |
      (a)-[:next]->(:Cell {age: 1})
    do: a.age += 1;",
    );
    assert_snapshot!(folder.dot(&["rules.yaml", "--rule", "Renew"]));
    let error =
        folder.run(2, &["render", "model.yaml", "--rules", "rules.yaml", "--rule", "Renev", "-o", "a.dot"]);
    assert!(error.contains("did you mean `Renew`?"), "{error}");
}

#[test]
fn parameters_values_retyping_merging_and_repairs_are_drawn() {
    let folder =
        Folder::formalism("types: {Cell: {edges: {next: {to: Cell}}}, Stem: {extends: [Cell]}}", "{}");
    folder.write(
        "rules.yaml",
        "metamodel: meta.yaml
rules:
  Fuse:
    params: {a: Cell, least: int}
    match: (b:Cell), (c:Cell)-[:next]->(d:Cell)
    let: {degree: {count: '(a)-[:next]->()'}}
    where: degree >= least
    retype: (a:Stem)
    merge: [[a, b], [b, c]]
    each: {match: (e:Cell), create: '(a)-[:next]->(e)'}
    returns: d
  Perish: {match: '(a:Cell), (b:Cell)', merge: [a, b], delete: [b]}
checks:
  Loop: {match: '(a:Cell)-[e:next]->(a)', repair: {retype: (a:Stem), delete: [e]}}",
    );
    let texts = |rule| {
        folder.dot(&["rules.yaml", "--rule", rule]);
        folder.texts("out.svg").iter().map(|text| text.trim().to_string()).collect::<Vec<_>>()
    };
    let counts = |texts: &[String], wanted: [&str; 3]| {
        wanted.map(|it| texts.iter().filter(|text| *text == it).count())
    };
    let fuse = texts("Fuse");
    assert_shows(
        &fuse,
        &["least : int", "let degree = count (a)-[:next]->()", "merged with b, c", "returns d"],
    );
    // Both right-hand sides have the new type, and the edge of `c` is still there.
    assert_eq!(counts(&fuse, ["a : Stem", "b : Cell", "next"]), [2, 1, 3]);
    assert_eq!(counts(&texts("Perish"), ["a : Cell", "b : Cell", "merged with b"]), [1, 1, 0]);
    assert_eq!(counts(&texts("Loop"), ["a : Cell", "e : next", "a : Stem"]), [2, 2, 1]);
}

#[test]
fn every_bundled_rule_and_check_is_drawn() {
    let folder = Folder::with(&[]);
    folder.dot(&[&in_repository("rules/deg/simulator.yaml")]);
    let texts = folder.texts("out.svg");
    assert_shows(&texts, &["ConsumeEvent", "GenerateEvent, for each", "NAC 2", "PAC", "extends+"]);
    assert!(!texts.iter().any(|text| text.starts_with("check ")));
    folder.dot(&[&in_repository("rules/deg/checks.yaml")]);
    assert_shows(&folder.texts("out.svg"), &["check PortHasPin", "match"]);
}

// Frames

fn captions(folder: &Folder) -> Vec<String> {
    let caption = |name: &String| {
        let dot = folder.read(&format!("frames/{name}"));
        dot.split("label=\"").nth(1).unwrap().split('"').next().unwrap().to_string()
    };
    folder.list("frames").iter().map(caption).collect()
}

const FRAMES: [&str; 6] = ["run", MACHINES, "--frames", "frames", "--frame-format", "dot"];

#[test]
fn a_frame_for_each_event_ends_in_the_final_state() {
    let folder = Folder::with(&[]);
    folder.run(0, &[&FRAMES[..], &["--until", "10", "-o", "state.yaml"]].concat());
    assert_snapshot!(captions(&folder).join("\n"));
    let last = folder.read(&format!("frames/{}", folder.list("frames").pop().unwrap()));
    let caption = format!(" label=\"{}\"", captions(&folder).pop().unwrap());
    assert_eq!(last.replace(&caption, ""), folder.dot(&["state.yaml"]));
}

#[test]
fn a_frame_for_each_rule_shows_the_execution_pointer() {
    let folder = Folder::with(&[]);
    folder.run(3, &["run", MACHINES, "--frames", "frames", "--frame-per", "rule", "--max-steps", "1"]);
    let frames: Vec<_> =
        folder.list("frames").iter().map(|name| folder.texts(&format!("frames/{name}"))).collect();
    let consumed =
        frames.iter().find(|texts| texts.iter().any(|text| text.contains("ConsumeEvent"))).unwrap();
    assert_shows(consumed, &["execution pointer", "Arrival in source"]);
    assert!(!frames.last().unwrap().contains(&"execution pointer".into()));
}

#[test]
fn a_program_without_checkpoints_has_a_frame_for_each_rule() {
    let (folder, model) = (Folder::with(&[]), in_repository("models/sierpinski/model.yaml"));
    let arguments = ["run", &model, "--set", "generations=1", "--frames", "frames", "--frame-format", "dot"];
    folder.run(0, &arguments);
    assert_eq!(captions(&folder), ["start", "step 1: Split"]);
    assert!(folder.run(2, &[&arguments[..], &["--frame-per", "event"]].concat()).contains("no `checkpoint`"));
}

#[test]
fn a_shorter_run_removes_earlier_frames_and_nothing_else() {
    let folder = Folder::with(&[("frames/notes.txt", "mine"), ("frames/frame-best.dot", "mine")]);
    folder.run(0, &FRAMES);
    assert_eq!(folder.list("frames").len(), 2 + 70);
    folder.write("frames/.graphwright-frames", &(folder.read("frames/.graphwright-frames") + "notes.txt\n"));
    let errors = folder.run(3, &["run", MACHINES, "--frames", "frames", "--max-frames", "1"]);
    assert!(errors.contains("`--max-frames`"), "{errors}");
    assert_eq!(folder.list("frames"), ["frame-0000.svg", "frame-0001.svg", "frame-best.dot", "notes.txt"]);
}

#[test]
fn a_file_that_only_looks_like_a_frame_stops_the_run() {
    let folder = Folder::with(&[("frames/frame-0001.dot", "mine")]);
    assert!(folder.run(2, &FRAMES).contains("no run wrote it"));
    assert_eq!(folder.list("frames"), ["frame-0001.dot"]);
    assert_eq!(folder.read("frames/frame-0001.dot"), "mine");
}

#[test]
fn a_rule_shows_implied_types_and_nested_conditions() {
    let rules = "metamodel: petri
checks:
  Odd:
    match: (t:Transition)-[:takes|gives]->(p)
    unless: {match: '(u)-[:takes]->(p)', unless: '(u)-[:gives]->()'}";
    let folder = Folder::with(&[("rules.yaml", rules)]);
    let dot = folder.dot(&["rules.yaml"]);
    assert_shows(&folder.texts("out.svg"), &["p : Place", "u : Transition", ": Place"]);
    assert!(!dot.contains("dashed"));
    let indent =
        |title: &str| dot.lines().find(|line| line.contains(&format!("<b>{title}</b>"))).unwrap().find('g');
    assert!(indent("NAC of NAC") > indent("NAC") && indent("NAC") == indent("match"));
}

#[test]
fn a_class_diagram_calls_an_enum_by_its_name() {
    let text =
        "name: lamps\nenums: {Colour: [red, green]}\ntypes: {Lamp: {attributes: {past: list<Colour>}}}";
    let folder = Folder::with(&[("lamps.yaml", text)]);
    folder.dot(&["lamps.yaml"]);
    assert_shows(&folder.texts("out.svg"), &["past : list<Colour>", "«enum»", "Colour", "green"]);
}
