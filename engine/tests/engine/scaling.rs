//! Searches whose work must grow no faster than the graph. They count candidates, not time.

use crate::support::{formalism, model};
use graphwright_engine::run::{Settings, run};
use graphwright_runtime::report::Stop;

const METAMODEL: &str = "
name: m
types:
  Hub: {attributes: {x: int}, edges: {e: {to: N}}}
  N: {attributes: {x: int}}
  Sub: {extends: [N]}
";
const SIZE: usize = 1000;

/// The candidates that `main` tries among a hub and its nodes, of which the later half has `x: 1`.
fn assert_linear(main: &str, rule: &str) {
    let formalism = formalism(METAMODEL, &format!("programs: {{main: {main}}}\nrules: {{R: {{{rule}}}}}"));
    let ids: Vec<_> = (0..SIZE).map(|at| format!("n{at}")).collect();
    let nodes: String = (0..SIZE).map(|at| format!(", n{at}: {{is: N, x: {}}}", 2 * at / SIZE)).collect();
    let start = model(&formalism, &format!("{{hub: {{is: Hub, e: [{}]}}{nodes}}}", ids.join(", ")));
    let run =
        run(&formalism.rules, start, "main", Settings { profile: true, ..Settings::default() }).unwrap();
    let candidates = run.profile[0].candidates as usize;
    assert_eq!(run.stop, Stop::Done);
    assert!((SIZE / 2..10 * SIZE).contains(&candidates), "{candidates} candidates for {rule}");
}

#[test]
fn repeat_goes_on_after_a_node_that_it_has_retyped() {
    for ty in ["N", "Sub", "Hub"] {
        assert_linear(
            "{repeat: R}",
            &format!("match: (n:N), where: n.x % 2 == 1, retype: '(n:{ty} {{x: 0}})'"),
        );
    }
}

#[test]
fn matches_that_share_the_inputs_of_an_aggregate_share_its_value() {
    let total = "let: {total: {sum: m.x, match: '(h)-[:e]->(m)', injective: false}}";
    assert_linear("R", &format!("match: '(h)-[:e]->(n)', {total}, order: {{max: n.x * total}}"));
    assert_linear(
        "R",
        &format!("match: (h:Hub), each: {{match: '(h)-[:e]->(n)', {total}, do: n.x = total}}"),
    );
}

#[test]
fn values_that_build_on_one_another_are_planned_at_once() {
    let values: String = (2..80).map(|at| format!(", f{at}: f{} + f{}", at - 1, at - 2)).collect();
    let rule = format!("match: (n:N), let: {{f0: 0, f1: 1{values}}}, order: {{max: n.x + f79}}");
    assert_linear("R", &rule);
}
