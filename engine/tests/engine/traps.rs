//! Cases that have gone wrong in other tools, each with its result worked out from the language.

use crate::support::{formalism, model, run_main, written};
use graphwright_engine::run::Rewriter;
use graphwright_runtime::document::Format;

const METAMODEL: &str = "
name: m
types:
  N: {attributes: {x: int}, edges: {e: {to: N}}}
  Sub: {extends: [N]}
  Other: {attributes: {x: int, s: string}, edges: {e: {to: N, unique: true}}}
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
    let rule = "R: {match: (n:N), unless: {match: '(n:N)-[:e]->(:N)'}, do: n.x = 1}";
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
    let rules = "Loop: {match: '(n:N)-[:e]->(n)', do: n.x += 1}, Pair: {match: '(n:N)-[:e]->(m)<-[:e]-(n)', do: m.x += 1}";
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
    let rule = "R: {match: (n:N), unless: '(n:N)-[:e]->()', delete: [n]}";
    assert_eq!(
        after("a: {is: N, e: b}, b: {is: Sub, e: c}, c: {is: N, e: d}, d: {is: N}", "{repeat: R}", rule),
        "{}"
    );
}

#[test]
fn fresh_ids_are_neither_used_again_nor_taken_from_the_file() {
    let rules = "Make: {create: '(:Sub {x: 1})'}, Drop: {match: '(n:N {x: 1})', delete: [n]}";
    assert_eq!(after("_2: {is: Sub}", "[Make, Drop, Make]", rules), "_2: {is: Sub}, _4: {is: Sub, x: 1}");
}

#[test]
fn all_does_not_take_a_new_node_for_the_one_that_had_its_slot() {
    let rule = "R: {match: (n:Sub), order: {min: rank(n)}, do: n.x += 1, each: [\
        {match: '(n:N)-[:e]->(m)', delete: [m]}, {where: n.x == 5, create: (:Sub)}]}";
    assert_eq!(
        after("a: {is: Sub, e: c}, b: {is: Sub, x: 5}, c: {is: Sub}", "{all: R}", rule),
        "a: {is: Sub, x: 1}, b: {is: Sub, x: 6}, _1: {is: Sub}"
    );
}

#[test]
fn a_condition_guards_what_could_fail() {
    let rule = "R: {match: '(n:N)-[:e]->(m)', where: 'n.x > 0 && 6 / m.x == 3', do: m.x = 9}";
    assert_eq!(
        after("a: {is: Sub, e: a}, b: {is: Sub, x: 1, e: c}, c: {is: Sub, x: 2}", "{all: R}", rule),
        "a: {is: Sub, e: a}, b: {is: Sub, x: 1, e: c}, c: {is: Sub, x: 9}"
    );
}

#[test]
fn two_calls_of_one_rule_with_different_arguments() {
    let rules = "Find: {params: {x: int}, match: '(n:N {x: x})', returns: n}, Add: {params: {n: N, by: int}, do: n.x += by}";
    let main = "['p = Find(1)', 'q = Find(2)', 'Add(p, 10)', 'Add(q, 200)', 'Add(p, q.x)']";
    assert_eq!(
        after("a: {is: Sub, x: 1}, b: {is: Sub, x: 2}", main, rules),
        "a: {is: Sub, x: 213}, b: {is: Sub, x: 202}"
    );
}

#[test]
fn fresh_ids_are_the_same_on_every_run() {
    let rule = "R: {match: (n:Sub), order: {max: n.x}, create: '(:Other {x: n.x})'}";
    for _ in 0..5 {
        assert_eq!(
            after("a: {is: Sub, x: 1}, b: {is: Sub, x: 2}", "[if: {all: R}, all: R]", rule),
            "a: {is: Sub, x: 1}, b: {is: Sub, x: 2}, _1: {is: Other, x: 2}, _2: {is: Other, x: 1}"
        );
    }
}

#[test]
fn a_variable_does_not_take_a_new_node_for_the_one_that_had_its_slot() {
    let rules = "Make: {create: (n:Sub), returns: n}, Drop: {params: {n: N}, delete: [n]}";
    assert_eq!(after("", "[p = Make, Drop(p), Make, try: Drop(p)]", rules), "_2: {is: Sub}");
}

#[test]
fn a_retyped_node_has_its_id_in_do_and_uses_up_no_fresh_one() {
    let rule = "R: {match: (n:Sub), retype: (n:Other), create: (:Sub), do: n.s = id(n); n.x += rank(n)}";
    assert_eq!(after("a: {is: Sub, x: 7}", "R", rule), "a: {is: Other, x: 7, s: a}, _1: {is: Sub}");
}

#[test]
fn an_error_in_do_leaves_a_node_that_was_being_retyped_as_it_was() {
    let formalism = formalism(
        METAMODEL,
        "programs: {main: R}\nrules: {R: {match: (n:Sub), retype: (n:Other), do: n.x /= n.x}}",
    );
    let start = model(&formalism, "{a: {is: Sub, e: a}}");
    let run = run_main(&formalism, start.clone());
    assert!(run.problem.is_some());
    assert_eq!(written(&run.model, Format::Yaml), written(&start, Format::Yaml));
}

#[test]
fn neighbours_that_are_retyped_together_keep_the_order_of_their_edges() {
    let rule = "R: {match: '(n:N {x: 1}), (m:N {x: 2})', retype: '(n:Sub), (m:Sub)'}";
    assert_eq!(
        after("a: {is: N, x: 1}, b: {is: N, x: 2, e: [a, c, a, b]}, c: {is: Sub}", "R", rule),
        "a: {is: Sub, x: 1}, b: {is: Sub, x: 2, e: [a, c, a, b]}, c: {is: Sub}"
    );
}

#[test]
fn a_node_that_each_retypes_twice_keeps_both_changes() {
    let rule = "R: {each: {match: '(n:Sub)-[:e]->(m)', retype: (n:Other), do: n.x += m.x}}";
    assert_eq!(
        after("a: {is: Sub, e: [b, b]}, b: {is: Sub, x: 4}", "R", rule),
        "a: {is: Other, x: 8, e: b}, b: {is: Sub, x: 4}"
    );
}

#[test]
fn groups_are_merged_one_after_another() {
    let rule = "R: {match: '(p:N {x: 1}), (q:N {x: 2}), (r:N {x: 3})', merge: [[q, r], [p, q]]}";
    let nodes = "a: {is: Sub, x: 1}, b: {is: Sub, x: 2, e: d}, c: {is: Sub, x: 3, e: b}, d: {is: Sub}";
    assert_eq!(after(nodes, "R", rule), "a: {is: Sub, x: 1, e: [d, a]}, d: {is: Sub}");
}

#[test]
fn aggregates_of_floats_of_strings_and_of_nodes() {
    let rule = "R: {match: (o:Other), do: 'o.s = `${half} ${least} ${ids} ${last}`; richest.x = 0', let: {\
        half: {sum: n.x / 2.0, match: '(o)-[:e]->(n)'}, \
        least: {min: n.x, match: '(n:Sub {x: 9})', else: 0.5}, \
        ids: {list: id(n), match: (n:N), order: {min: n.x}}, \
        last: {max: id(n), match: (n:N)}, \
        richest: {first: n, match: (n:N), order: {max: n.x}}}}";
    let state = after("o: {is: Other, e: [a, b]}, a: {is: Sub, x: 2}, b: {is: Sub, x: 1}", "R", rule);
    assert_eq!(
        state,
        r#"o: {is: Other, s: "1.5 0.5 [\"b\", \"a\"] b", e: [a, b]}, a: {is: Sub}, b: {is: Sub, x: 1}"#
    );
}

#[test]
fn a_rewriter_does_not_take_a_new_edge_for_the_one_that_had_its_slot() {
    let rule = "rules: {R: {match: '(n:N)-[old:e]->(n)', delete: [old], create: '(n)-[:e]->(n)'}}";
    let formalism = formalism(METAMODEL, rule);
    let mut rewriter = Rewriter::new(&formalism.rules, model(&formalism, "{a: {is: N, e: a}}"));
    let first = rewriter.matches("R", &[]).unwrap().remove(0);
    for _ in 0..2 {
        let current = rewriter.matches("R", &[]).unwrap().remove(0);
        assert!(rewriter.apply(&current).unwrap().is_some());
        assert!(rewriter.apply(&first).unwrap().is_none());
    }
}
