//! Cases that have gone wrong in other tools, each with its result worked out from the language.

use crate::support::{formalism, model, run_main, written};
use graphwright_runtime::document::Format;

const METAMODEL: &str = "
name: m
types:
  N: {attributes: {x: int}, edges: {e: {to: N}}}
  Sub: {extends: [N]}
";

/// The nodes after the run, as they are saved.
fn after(nodes: &str, main: &str, rules: &str) -> String {
    let formalism = formalism(METAMODEL, &format!("programs: {{main: {main}}}\nrules: {{{rules}}}"));
    let run = run_main(&formalism, model(&formalism, &format!("{{{nodes}}}")));
    assert!(run.problem.is_none(), "{:?}", run.problem);
    let text = written(&run.model, Format::Yaml);
    text.split_once("nodes:").unwrap().1.trim().replace("\n  ", ", ")
}

#[test]
fn a_negative_condition_narrows_a_matched_node() {
    let rule = "R: {match: (n:N), unless: (n:Sub), do: n.x = 1}";
    assert_eq!(after("a: {is: N}, b: {is: Sub}", "{all: R}", rule), "a: {is: \"N\", x: 1}, b: {is: Sub}");
}

#[test]
fn the_nodes_of_a_negative_condition_differ_from_the_matched_ones() {
    let nodes = "a: {is: Sub, e: a}, b: {is: Sub, e: a}";
    let rule = "R: {match: (n:N), unless: {match: '(n)-[:e]->(:N)'}, do: n.x = 1}";
    assert_eq!(after(nodes, "{all: R}", rule), "a: {is: Sub, x: 1, e: a}, b: {is: Sub, e: a}");
    assert_eq!(after(nodes, "{all: R}", &rule.replace("'}", "', injective: false}")), nodes);
}

#[test]
fn a_supertype_and_a_subtype_variable_take_two_nodes() {
    let rule = "R: {match: '(n:N), (s:Sub)', do: s.x += 1}";
    assert_eq!(after("a: {is: Sub}", "{all: R}", rule), "a: {is: Sub}");
    assert_eq!(
        after("a: {is: Sub}", "{all: R}", &rule.replace("do", "injective: [[n, s]], do")),
        "a: {is: Sub, x: 1}"
    );
}

#[test]
fn self_loops_and_parallel_edges_each_count() {
    let rules = "Loop: {match: '(n)-[:e]->(n)', do: n.x += 1}, Pair: {match: '(n)-[:e]->(m)<-[:e]-(n)', do: m.x += 1}";
    assert_eq!(
        after("a: {is: Sub, e: [a, b, a, b, b]}, b: {is: Sub}", "[all: Loop, all: Pair]", rules),
        "a: {is: Sub, x: 2, e: [a, b, a, b, b]}, b: {is: Sub, x: 6}"
    );
}

#[test]
fn deleting_and_keeping_one_node() {
    let rule = "R: {match: '(n:N), (m:N)', injective: false, delete: [n], create: '(m)-[:e]->(:Sub)'}";
    assert_eq!(after("a: {is: Sub}", "R", rule), "_1: {is: Sub}");
    assert_eq!(
        after("a: {is: Sub}", "{try: R}", &rule.replace("delete", "semantics: dpo, delete")),
        "a: {is: Sub}"
    );
}

#[test]
fn try_inside_the_test_of_an_if_leaves_nothing() {
    let rules = "Make: {create: (:Sub)}, Never: {where: false}, Mark: {create: '(:Sub {x: 1})'}";
    let main = "{if: [try: Make, try: [Make, Never]], then: Mark, else: Never}";
    assert_eq!(after("", main, rules), "_1: {is: Sub, x: 1}");
}

#[test]
fn a_deletion_lifts_a_negative_condition_in_the_middle_of_repeat() {
    let rule = "R: {match: (n:N), unless: '(n)-[:e]->()', delete: [n]}";
    assert_eq!(
        after("a: {is: N, e: b}, b: {is: Sub, e: c}, c: {is: N, e: d}, d: {is: N}", "{repeat: R}", rule),
        "{}"
    );
}

#[test]
fn fresh_ids_are_neither_used_again_nor_taken_from_the_file() {
    let rules = "Make: {create: '(:Sub {x: 1})'}, Drop: {match: '(n {x: 1})', delete: [n]}";
    assert_eq!(after("_2: {is: Sub}", "[Make, Drop, Make]", rules), "_2: {is: Sub}, _4: {is: Sub, x: 1}");
}

#[test]
fn all_does_not_take_a_new_node_for_the_one_that_had_its_slot() {
    let rule = "R: {match: (n:Sub), order: {min: rank(n)}, do: n.x += 1, each: [\
        {match: '(n)-[:e]->(m)', delete: [m]}, {where: n.x == 5, create: (:Sub)}]}";
    assert_eq!(
        after("a: {is: Sub, e: c}, b: {is: Sub, x: 5}, c: {is: Sub}", "{all: R}", rule),
        "a: {is: Sub, x: 1}, b: {is: Sub, x: 6}, _1: {is: Sub}"
    );
}

#[test]
fn a_condition_guards_what_could_fail() {
    let rule = "R: {match: '(n)-[:e]->(m)', where: 'n.x > 0 && 6 / m.x == 3', do: m.x = 9}";
    assert_eq!(
        after("a: {is: Sub, e: a}, b: {is: Sub, x: 1, e: c}, c: {is: Sub, x: 2}", "{all: R}", rule),
        "a: {is: Sub, e: a}, b: {is: Sub, x: 1, e: c}, c: {is: Sub, x: 9}"
    );
}
