//! The obvious rule has the right complexity. These count candidates, not time.

#[path = "../../bench/src/shapes.rs"]
mod shapes;

use crate::folder::{Folder, in_repository};
use shapes::{CLOSURE, LINEAR, Shape, ring_net};

/// The candidates that a shape's rule tries for each of its steps.
fn cost(shape: &Shape, n: u64) -> u64 {
    let [model, rules] =
        ["empty", shape.name].map(|name| in_repository(&format!("bench/rewriting/{name}.yaml")));
    let report = Folder::with(&[])
        .json(0, &["run", &model, "--rules", &rules, "--set", &format!("n={n}"), "--profile"]);
    assert_eq!(report["rules"][shape.rule], (shape.steps)(n), "{}", shape.name);
    report["profile"][shape.rule]["candidates"].as_u64().unwrap() / (shape.steps)(n)
}

#[test]
fn a_step_of_a_local_rule_tries_few_candidates_in_a_large_graph() {
    for shape in &LINEAR {
        let cost = cost(shape, 10_000);
        assert!(cost < 60, "{} tries {cost} candidates for a step", shape.name);
    }
}

/// A new edge is in about a third as many paths of two edges as there are nodes.
#[test]
fn a_closure_looks_at_each_path_a_few_times() {
    assert!(cost(&CLOSURE, 120) < 10 * 120 / 3);
}

#[test]
fn a_firing_looks_at_the_neighbours_of_the_transition() {
    let folder = Folder::with(&[("ring.json", &ring_net(5000))]);
    let report = folder.json(3, &["run", "ring.json", "--max-steps", "5000", "--profile"]);
    assert!(report["profile"]["Fire"]["candidates"].as_u64().unwrap() < 60 * 5000, "{report}");
}
