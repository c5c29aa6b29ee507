//! Other projects' models give their published answers. They are in `../shared/corpora`.

use crate::folder::{Folder, in_repository};
use crate::formats::nodes;
use serde_json::Value as Json;
use std::collections::HashMap;

pub fn corpus(path: &str) -> String {
    in_repository(&format!("../shared/corpora/{path}"))
}

pub fn expected(folder: &str) -> Vec<HashMap<String, String>> {
    table(&format!("{folder}/expected.tsv"))
}

pub fn table(path: &str) -> Vec<HashMap<String, String>> {
    let table = csv::ReaderBuilder::new().delimiter(b'\t').from_path(corpus(path));
    let rows: Vec<_> = table.unwrap().into_deserialize().map(Result::unwrap).collect();
    assert!(!rows.is_empty());
    rows
}

fn count<'a>(items: impl IntoIterator<Item = &'a Json>, key: &str, value: &str) -> String {
    items.into_iter().filter(|item| item[key] == value).count().to_string()
}

#[test]
#[ignore = "reads the corpora"]
fn the_nets_of_the_model_checking_contest_are_read_and_written() {
    let folder = Folder::with(&[]);
    for row in expected("mcc-pnml") {
        let path = corpus(&format!("mcc-pnml/{}", row["file"]));
        let net = nodes(&folder, &[&path]);
        let all = || net.as_object().unwrap().values();
        assert_eq!(count(all(), "is", "Place"), row["places"]);
        assert_eq!(count(all(), "is", "Transition"), row["transitions"]);
        let lists = all().flat_map(|node| [node.get("takes"), node.get("gives")]).flatten();
        let arcs = lists.flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
        let weights: Vec<_> = arcs.map(|arc| arc["weight"].as_i64().unwrap_or(1)).collect();
        assert_eq!(weights.len(), std::fs::read_to_string(&path).unwrap().matches("<arc ").count());
        assert_eq!(weights.iter().max().unwrap().to_string(), row["max_arc_weight"]);
        folder.run(0, &["convert", &path, "-o", "copy.pnml"]);
        assert_eq!(nodes(&folder, &["copy.pnml"]), net);
        // The two largest nets take too long for an unoptimised build.
        if row["states"].parse::<u64>().unwrap() < 10_000 {
            let space = folder.json(0, &["explore", &path]);
            assert_eq!(space["states"].to_string(), row["states"], "{path}");
            assert_eq!(space["transitions"].to_string(), row["edges"], "{path}");
            assert_eq!(space["deadlocks"] != 0, row["deadlock"] == "TRUE", "{path}");
        }
    }
}

#[test]
#[ignore = "reads the corpora"]
fn the_train_benchmark_finds_its_faults_and_repairs_them() {
    let (folder, rules) = (Folder::with(&[]), in_repository("tests/cli/fixtures/formats/railway.yaml"));
    let [model, ecore] =
        ["railway-1.xmi", "railway.ecore"].map(|it| corpus(&format!("trainbenchmark-ttc/{it}")));
    let check = ["check", &model, "--metamodel", &ecore, "--rules", &rules];
    let before = folder.json(1, &check);
    let after = folder.command(&check).args(["--fix", "-o", "fixed.xmi", "--json"]).output().unwrap();
    let after: Json = serde_json::from_slice(&after.stdout).unwrap();
    for row in expected("trainbenchmark-ttc") {
        assert_eq!(count(before["findings"].as_array().unwrap(), "check", &row["query"]), row["matches"]);
        // A switch that gets a sensor gives its route one more to define.
        assert!(after["repairs"][&row["query"]].as_u64() >= row["matches"].parse().ok());
    }
    assert!(after["findings"].as_array().unwrap().iter().all(|it| it["check"] == "multiplicity"), "{after}");
}

#[test]
#[ignore = "reads the corpora"]
fn the_bank_ends_in_the_reference_model() {
    let (folder, bank) = (Folder::with(&[]), |name| corpus(&format!("henshin-examples/bank/{name}.xmi")));
    let rules = in_repository("tests/cli/fixtures/formats/bank.yaml");
    folder.run(0, &["run", &bank("example-bank"), "--rules", &rules, "-o", "end.xmi"]);
    assert_eq!(nodes(&folder, &["end.xmi"]), nodes(&folder, &[&bank("example-result")]));
}

#[test]
#[ignore = "reads the corpora"]
fn the_java_model_survives_a_round_trip() {
    let (folder, path) =
        (Folder::with(&[]), corpus("henshin-examples/java2statemachine/1-java-model-small.xmi"));
    folder.run(0, &["convert", &path, "-o", "java.yaml"]);
    folder.run(0, &["convert", "java.yaml", "-o", "java.xmi"]);
    assert!(nodes(&folder, &["java.xmi"]) == nodes(&folder, &[&path]));
    let elements = |text: &str| text.matches('<').count() - text.matches("</").count();
    assert_eq!(elements(&folder.read("java.xmi")), elements(&std::fs::read_to_string(path).unwrap()));
}
