//! Generated hierarchies give the trace of a naive simulator, by rules, flattened and natively.

use crate::folder::Folder;
use crate::hierarchies::Hierarchy;
use crate::naive_devs::Naive;

fn folder_of(hierarchy: &Hierarchy, algorithm: &str) -> Folder {
    Folder::with(&[
        ("mixers.yaml", include_str!("fixtures/mixers.yaml")),
        ("model.yaml", &hierarchy.text(algorithm)),
    ])
}

fn compare(seed: u64, algorithm: &str) {
    let hierarchy = Hierarchy::generate(seed, 12);
    let outcome = folder_of(&hierarchy, algorithm).devs(0, &["model.yaml"]);
    let shown = outcome.rows.iter().filter(|row| row[2] != "step" && (row[2] != "state" || row[3] == "sum"));
    let rows: Vec<_> = shown.map(|row| row.join(" ")).collect();
    let expected = Naive::simulate(&hierarchy, algorithm == "classic").rows;
    rows.iter().zip(&expected).for_each(|(row, expected)| assert_eq!(row, expected, "seed {seed}"));
    assert_eq!(rows.len(), expected.len());
    assert!(outcome.of_kind("external").len() > 50, "too little happens");
    assert_eq!(outcome.of_kind("confluent").is_empty(), algorithm == "classic");
}

#[test]
fn parallel_devs_agrees_with_a_naive_simulator() {
    [1, 2].into_iter().for_each(|seed| compare(seed, "parallel"));
}

#[test]
fn classic_devs_agrees_with_a_naive_simulator() {
    [3, 4].into_iter().for_each(|seed| compare(seed, "classic"));
}

#[test]
fn flattening_leaves_one_coordinator() {
    let folder = folder_of(&Hierarchy::generate(5, 6), "parallel");
    let coordinators = |rules: &[&str]| {
        folder.json(0, &[&["run", "model.yaml"], rules].concat())["nodes"]["Coordinator"].as_u64().unwrap()
    };
    assert!(coordinators(&[]) > 6);
    assert_eq!(coordinators(&["--rules", "devs/flatten"]), 1);
}
