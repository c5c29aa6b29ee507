//! The files of other tools, in and out.

use crate::folder::{Folder, MACHINES, edited, in_repository, repository_file};
use serde_json::{Value as Json, json};

fn fixture(name: &str) -> String {
    repository_file(&format!("tests/cli/fixtures/formats/{name}"))
}

fn samples() -> Folder {
    let folder = Folder::with(&[("the annex.xmi", r#"<site:Room xmlns:site="urn:site" area="5.5"/>"#)]);
    for name in ["pages.pnml", "school.ecore", "school.xmi", "towns.graphml", "calls.gxl"] {
        folder.write(name, &fixture(name));
    }
    folder
}

/// The nodes of the model that these arguments name.
#[track_caller]
pub fn nodes(folder: &Folder, model: &[&str]) -> Json {
    folder.run(0, &[&["convert", "-o", "nodes.json"], model].concat());
    serde_json::from_str::<Json>(&folder.read("nodes.json")).unwrap()["nodes"].take()
}

#[track_caller]
fn survives(folder: &Folder, model: &str, copy: &str) {
    folder.run(0, &["convert", model, "-o", copy]);
    assert_eq!(nodes(folder, &[copy]), nodes(folder, &[model]), "{copy}");
}

#[test]
fn a_net_on_several_pages_runs() {
    let folder = samples();
    folder.run(0, &["run", "pages.pnml", "-o", "end.pnml"]);
    let expected = json!({
        "raw": {"is": "Place", "label": "Raw parts", "tokens": 1},
        "done": {"is": "Place", "tokens": 2},
        "halt": {"is": "Place"},
        "join": {"is": "Transition", "takes": [{"to": "raw", "weight": 3}], "gives": "done", "inhibited_by": "halt"},
    });
    assert_eq!(nodes(&folder, &["end.pnml"]), expected);
}

#[test]
fn xmi_is_read_by_id_by_position_and_across_files() {
    let folder = samples();
    let gym = "pathmap:/town.xmi#//@gym";
    let expected = json!({
        "School_1": {"is": "School", "people": ["Pupil_1", "Assistant_1", "head", "Pupil_2"], "hall": "Room_1"},
        "Pupil_1": {"is": "Pupil", "name": "Ann & Co", "marks": [1, 2], "level": "high"},
        "Assistant_1": {"is": "Assistant", "name": "Bo", "marks": [3, 3]},
        "head": {"is": "Teacher", "pupils": ["Assistant_1", "Pupil_1"], "rooms": ["Room_1", "Room_2", gym]},
        "Pupil_2": {"is": "Pupil", "name": "Cy"},
        "Room_1": {"is": "Room", "area": 0.0},
        "Room_2": {"is": "Room", "area": 5.5},
        gym: {"is": "Room"},
    });
    assert_eq!(nodes(&folder, &["school.xmi"]), expected);
    let findings = &folder.json(1, &["check", "school.xmi"])["findings"];
    assert_eq!(
        (findings.as_array().unwrap().len(), &findings[0]["line"]),
        (1, &json!(11)),
        "Cy has no tutor"
    );
    folder.run(0, &["convert", "school.xmi", "-o", "school.yaml"]);
    folder.write("out/keep", "");
    survives(&folder, "school.yaml", "out/school.xmi");
    assert!(folder.read("out/school.xmi").contains(r#"level="A level" tutor="head""#));
    assert!(
        folder.run(2, &["convert", "school.xmi", "-o", "the annex.xmi"]).contains("would be overwritten")
    );
}

#[test]
fn a_yaml_metamodel_and_its_models_go_to_ecore_and_xmi() {
    let folder = samples();
    folder.write(
        "club.yaml",
        "name: club\nextends: [school.ecore]\ntypes:\n  Club:\n    count: 1\n    attributes:\n      \
         fee: {type: float, default: .inf}\n      day: {enum: [mon, tue]}\n      tags: list<string>\n    \
         edges: {members: {to: Person, incoming: 0..1}}\n",
    );
    folder.write(
        "chess.yaml",
        "metamodel: club.yaml\nnodes:\n  chess: {is: Club, day: tue, tags: [a b, \"<\\n\"], members: [t, t]}\n  t: {is: Teacher}\n",
    );
    folder.run(0, &["convert", "club.yaml", "-o", "club.ecore"]);
    folder.run(0, &["convert", "chess.yaml", "-o", "chess.xmi"]);
    for metamodel in ["club.yaml", "club.ecore"] {
        assert_eq!(nodes(&folder, &["chess.xmi", "--metamodel", metamodel]), nodes(&folder, &["chess.yaml"]));
        assert_eq!(folder.json(1, &["check", "chess.xmi", "--metamodel", metamodel])["errors"], 1);
    }
    folder.run(0, &["convert", "club.ecore", "-o", "again.yaml"]);
    assert!(folder.read("again.yaml").contains("fee: {type: float, default: \"inf\"}"));
}

#[test]
fn graph_files_imply_their_metamodel() {
    let folder = samples();
    let towns = json!({
        "a": {"is": "Node", "map_colour": "red", "edge": [{"to": "b", "km": 2.5, "undirected": true}]},
        "b": {"is": "Node", "map_colour": "grey", "holds": "c"},
        "c": {"is": "Node", "map_colour": "grey"},
    });
    assert_eq!(nodes(&folder, &["towns.graphml"]), towns);
    let calls = json!({
        "main": {"is": "Function", "lines": [4, 9], "reads": [{"to": "x", "share": 0.5}]},
        "x": {"is": "Node", "global": true},
    });
    assert_eq!(nodes(&folder, &["calls.gxl"]), calls);
    for (model, copy) in [("towns.graphml", "a.gxl"), ("towns.graphml", "a.graphml"), ("calls.gxl", "b.gxl")]
    {
        survives(&folder, model, copy);
    }
    folder.write(
        "far.yaml",
        "metamodel: graph\nchecks:\n  Far: {match: '(_a)-[e:edge]->()', where: e.km > 2, at: e}\n",
    );
    assert_eq!(folder.json(1, &["check", "towns.graphml", "--rules", "far.yaml"])["findings"][0]["line"], 6);
}

#[test]
fn graph_files_hold_models_with_code_and_records() {
    let folder = Folder::with(&[]);
    for copy in ["copy.graphml", "copy.gxl"] {
        survives(&folder, &in_repository("models/devs/traffic.yaml"), copy);
        survives(&folder, MACHINES, copy);
        assert_eq!(folder.simulate(0, &[copy]).rows, folder.simulate(0, &[MACHINES]).rows);
    }
}

#[test]
fn tables_are_read_together_or_alone() {
    let folder = Folder::with(&[
        ("my-nodes.csv", "\u{feff}Id;zip;size;note\r\na;01234;1;\"x;y\"\r\n;;;\r\nb;5;2.5;\r\n"),
        ("my-edges.csv", "Source,Target,is,open\na,b,road,TRUE\n"),
        ("links.csv", "from\tto\n1\t2\n"),
        ("nodes.csv", "id,is,tokens\np,Place,2\nt,Transition,\n"),
        ("edges.csv", "source,target,is\nt,p,takes\n"),
    ]);
    let expected = json!({
        "a": {"is": "Node", "zip": "01234", "size": 1.0, "note": "x;y", "road": [{"to": "b", "open": true}]},
        "b": {"is": "Node", "zip": "5", "size": 2.5},
    });
    assert_eq!(nodes(&folder, &["my-nodes.csv"]), expected);
    assert_eq!(nodes(&folder, &["my-edges.csv"]), expected);
    assert_eq!(
        nodes(&folder, &["links.csv"]),
        json!({"1": {"is": "Node", "edge": "2"}, "2": {"is": "Node"}})
    );
    assert_eq!(folder.json(0, &["run", "nodes.csv", "--metamodel", "petri"])["steps"], 2);
    assert_eq!(folder.json(0, &["explore", "nodes.csv", "--metamodel", "petri"])["states"], 3);
    folder.write("links.csv", "from;to;km\n1;2;2,5\n");
    assert!(folder.run(2, &["check", "links.csv"]).contains("`2,5` in the column `km` may be"));
}

#[test]
fn what_cannot_be_read_is_refused_by_name_and_place() {
    let deep = format!("{}{}<place id=\"done\"/>", "<page>".repeat(5000), "</page>".repeat(5000));
    let cases = [
        ("pages.pnml", "grammar/ptnet", "grammar/symmetricnet", 3, "symmetricnet` cannot be"),
        ("pages.pnml", ">inhibitor<", ">reset<", 14, "`reset` arc"),
        ("pages.pnml", "<graphics>", "<rate/><graphics>", 11, "`<rate>` in `<transition>`"),
        ("pages.pnml", "ref=\"raw\"", "ref=\"far\"", 10, "in a circle"),
        ("pages.pnml", "target=\"done\"", "target=\"dome\"", 13, "did you mean `done`"),
        ("pages.pnml", " 7 ", "-1", 5, "at least 0"),
        ("pages.pnml", "</net>", "</nett>", 17, "not well-formed"),
        ("pages.pnml", "<place id=\"done\"/>", &deep, 6, "at most 1000 deep"),
        (
            "calls.gxl",
            ".dtd\">",
            ".dtd\" [<!ENTITY e SYSTEM \"school.xmi\">]>",
            2,
            "entities are not expanded",
        ),
        ("calls.gxl", "</graph>", "<rel/></graph>", 8, "`<rel>`"),
        ("towns.graphml", "<node id=\"c\"/>", "<hyperedge/>", 8, "`<hyperedge>`"),
        ("towns.graphml", "2.5", "2,5", 6, "expected a float"),
        ("towns.graphml", "id=\"c\"/>", "id=\"a\"/>", 8, "two nodes have the id"),
        ("school.xmi", "marks=", "mark=", 4, "did you mean `marks`"),
        ("school.xmi", "people.0", "people.9", 6, "no object at"),
        ("school.xmi", "people.0", "hall", 6, "expected an object of class Pupil"),
        ("school.xmi", "xsi:type=\"s:Pupil\" name=\"Cy\"", "", 11, "Person is abstract"),
        ("school.xmi", "the%20annex", "gone", 8, "cannot read gone.xmi"),
        ("school.xmi", "school.ecore", "", 2, "--metamodel"),
        ("school.ecore", "EDouble", "EFeatureMapEntry", 29, "feature map"),
        ("school.ecore", " eOpposite=\"#//Pupil/tutor\"", "", 15, "does not name it in return"),
    ];
    let folder = samples();
    for (name, from, to, line, message) in cases {
        folder.write(name, &edited(&fixture(name), from, to));
        let errors = folder.run(2, &["convert", name, "-o", "out.yaml"]);
        assert!(errors.contains(message) && errors.contains(&format!("{name}:{line}:")), "{errors}");
        folder.write(name, &fixture(name));
    }
}

#[test]
fn what_cannot_be_written_is_refused() {
    let cases = [
        ("petri", "p: {is: Place, capacity: 2}", "out.pnml", "p has a `capacity`"),
        ("petri", "p: {is: Place, label: \"\\x01\"}", "out.gxl", "control character"),
        ("petri", "", "out.xmi", "cannot express `weight`"),
        ("petri", "", "out.csv", "cannot be written as CSV"),
        ("school.ecore", "", "out.pnml", "models of `petri`"),
        (
            "school.ecore",
            "a: {is: School, hall: r}, b: {is: School, hall: r}, r: {is: Room}",
            "out.xmi",
            "one container",
        ),
        ("school.ecore", "'a:/b#c': {is: Room, area: 1}", "out.xmi", "belongs to another file"),
    ];
    let folder = samples();
    for (metamodel, nodes, output, message) in cases {
        folder.write("model.yaml", &format!("metamodel: {metamodel}\nnodes: {{{nodes}}}"));
        let errors = folder.run(2, &["convert", "model.yaml", "-o", output]);
        assert!(errors.contains(message) && !folder.list("").contains(&output.into()), "{errors}");
    }
}
