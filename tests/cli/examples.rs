//! The models in `models/` give their known answers.

use crate::folder::{Folder, MACHINES, in_repository, repository_file};
use serde_json::json;

#[test]
fn figure_7_gives_the_events_of_an_independent_simulator() {
    let [outcome, _] = Folder::with(&[]).both(0, &[MACHINES]);
    let mut lines = vec![String::from("time,process,event,idle,queue")];
    for event in outcome.rows.chunk_by(|_, next| next[2] != "event") {
        let value =
            |name| event.iter().find(|row| row[2] == "variable" && row[3] == name).map_or("", |row| &row[4]);
        lines.push([&event[0][0], &event[0][1], &event[0][3], value("idle"), value("queue")].join(","));
    }
    assert_eq!(lines, repository_file("models/deg/machines.expected.csv").lines().collect::<Vec<_>>());
    assert_eq!((&outcome.report["events"], &outcome.report["time"]), (&json!(68), &json!(100.0)));
}

#[test]
fn the_cells_pass_paint_as_their_behaviours_say() {
    let [outcome, _] = Folder::with(&[]).both(0, &[&in_repository("models/deg/cells.yaml")]);
    let painted: Vec<_> =
        outcome.of_kind("event").into_iter().filter(|event| event.ends_with("Paint")).collect();
    let white = ["10 cell1 Paint", "11 cell2 Paint", "12 cell3 Paint", "13 cell4 Paint"];
    assert_eq!(
        painted,
        [white, ["30 cell5 Paint", "31 cell1 Paint", "32 cell2 Paint", "33 cell3 Paint"]].concat()
    );
    assert_eq!(outcome.of_kind("discarded"), ["34 cell4 Paint"]);
    let colours =
        [1, 2, 3, 4, 5].map(|cell| outcome.variable(&format!("cell{cell}.colour")).as_str().unwrap());
    assert_eq!(colours, ["black", "black", "yellow", "white", "black"]);
}

#[test]
fn the_mm1_queue_agrees_with_theory() {
    let (folder, model) = (Folder::with(&[]), in_repository("models/deg/mm1.yaml"));
    folder.both(0, &[&model, "--until", "2000", "--seed", "3"]);
    let report = folder.json(0, &["run", &model, "--native", "--until", "4000000"]);
    let (arrival_rate, service_rate) = (0.5, 1.0);
    let load = arrival_rate / service_rate;
    let theory = [
        ("utilisation", load),
        ("mean_present", load / (1.0 - load)),
        ("mean_stay", 1.0 / (service_rate - arrival_rate)),
    ];
    for (name, expected) in theory {
        let found = report["variables"][format!("server.{name}")].as_f64().unwrap();
        // About four standard errors of the mean stay over two million customers.
        assert!((found / expected - 1.0).abs() < 0.01, "{name} is {found}, not {expected}");
    }
}

fn sizes(model: &str, setting: &str) -> [u64; 3] {
    let report = Folder::with(&[]).json(0, &["run", &in_repository(model), "--set", setting]);
    let nodes = report["nodes"].as_object().unwrap().values().map(|count| count.as_u64().unwrap()).sum();
    [report["steps"].as_u64().unwrap(), nodes, report["edges"].as_u64().unwrap()]
}

#[test]
fn sierpinski_has_the_counts_of_its_formula() {
    for generations in [0, 1, 3, 9] {
        let power = 3u64.pow(generations);
        let found = sizes("models/sierpinski/model.yaml", &format!("generations={generations}"));
        assert_eq!(found, [(power - 1) / 2, (3 * power + 3) / 2, 3 * power]);
    }
}

#[test]
fn mutex_has_the_counts_of_its_formula() {
    for n in [2, 5, 200_000] {
        assert_eq!(sizes("models/mutex/model.yaml", &format!("n={n}")), [5 * n - 1, n + 1, n + 1]);
    }
}

/// That version saved the queue at time 20, and wrote the trace of its continuation.
#[test]
fn a_state_saved_by_the_first_release_continues_as_it_did_there() {
    let folder = Folder::with(&[]);
    folder.both(0, &[&in_repository("tests/cli/fixtures/mm1-saved-by-0.1.0.yaml"), "--until", "30"]);
    assert_eq!(folder.read("trace.csv"), repository_file("tests/cli/fixtures/mm1-continued-by-0.1.0.csv"));
}
