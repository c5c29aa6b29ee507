//! `analyze`: its report, its picture and what it refuses. `conflicts/tests` has the analysis itself.

use crate::folder::Folder;
use serde_json::json;

const METAMODEL: &str = "
name: doors
rules: [rules.yaml]
types:
  Door: {attributes: {open: bool}}
  Key: {edges: {fits: {to: Door, count: 0..1}}}
";

const RULES: &str = r#"
metamodel: doors.yaml
rules:
  Open: {match: "(k:Key)-[:fits]->(d {open: false})", do: d.open = true, delete: [k]}
  Shut: {match: "(d:Door {open: true})", do: d.open = false}
"#;

fn doors() -> Folder {
    Folder::with(&[
        ("doors.yaml", METAMODEL),
        ("rules.yaml", RULES),
        ("hall.yaml", "{metamodel: doors.yaml, nodes: {}}"),
    ])
}

#[test]
fn a_model_its_metamodel_and_its_rules_give_the_same_matrices() {
    let folder = doors();
    for file in ["hall.yaml", "doors.yaml", "rules.yaml"] {
        let report = folder.json(0, &["analyze", file]);
        assert_eq!(report["rules"], json!(["Open", "Shut"]));
        // Two keys can fit one door, but one key fits two doors only against its multiplicity.
        assert_eq!(report["conflicts"], json!([["dC", ""], ["", ""]]));
        assert_eq!(report["dependencies"], json!([["", "C"], ["C", ""]]));
    }
    let report = folder.json(0, &["analyze", "doors.yaml", "--rule", "Op*", "--within-bounds", "--count"]);
    assert_eq!((&report["conflicts"], &report["overlaps"]), (&json!([["C"]]), &json!([[0]])));
    let finding = &report["findings"][0];
    assert_eq!((&finding["verdict"], &finding["first"]["line"]), (&json!("confirmed"), &json!(4)));
    assert_eq!(finding["witness"].as_array().unwrap().len(), 5);
}

#[test]
fn the_picture_has_a_row_for_each_finding() {
    let folder = doors();
    let report = folder.json(0, &["analyze", "doors.yaml", "-o", "witnesses.dot"]);
    let rows = folder.read("witnesses.dot").matches("#c5ccd3").count();
    assert_eq!(rows, report["findings"].as_array().unwrap().len());
    folder.run(0, &["analyze", "doors.yaml", "-o", "witnesses.svg"]);
    assert!(folder.read("witnesses.svg").contains("after Open, Open no longer applies"));
}

#[test]
fn bad_requests_are_refused() {
    let folder = doors();
    folder.write("bare.yaml", "{name: bare, types: {A: {}}}");
    for (arguments, message) in [
        (&["doors.yaml", "--rule", "Opne"][..], "did you mean `Open`"),
        (&["doors.yaml", "-o", "rules.yaml"], "would be overwritten"),
        (&["doors.yaml", "-o", "out.txt"], "which format"),
        (&["bare.yaml"], "has no rules"),
    ] {
        let error = folder.run(2, &[&["analyze"], arguments].concat());
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn the_bundled_simulators_have_the_relations_that_their_programs_rely_on() {
    let folder = Folder::with(&[("empty.yaml", "{metamodel: deg, nodes: {}}")]);
    let report =
        folder.json(0, &["analyze", "empty.yaml", "--rule", "ConsumeEvent,TestTransition,NameProcess"]);
    let cell = |matrix: &str, row: usize, column: usize| {
        report[matrix][row][column].as_str().unwrap().to_lowercase()
    };
    assert!(cell("dependencies", 0, 1).contains('p'), "the execution pointer starts the tests");
    assert!(cell("conflicts", 0, 0).contains('p'), "and keeps another event from being taken");
    assert_eq!([cell("conflicts", 2, 1), cell("conflicts", 1, 2)], ["", ""]);
}
