//! Pairs of rules whose relations were worked out by hand.

use crate::support::formalism;
use graphwright_conflicts::{Analyzer, Finding, Outcome, Relation, Verdict};

const METAMODEL: &str = "
name: m
code:
  Action: {scope: {own: write}}
  Query: {scope: {own: read}, result: bool, draws: false}
types:
  N:
    attributes:
      x: int
      y: int
      f: float
      s: {enum: [idle, busy, done]}
      list: list<int>
      data: record
      act: Action
      ask: Query
    edges:
      e: {to: N}
      u: {to: N, unique: true}
      one: {to: N, count: 0..1}
  A: {extends: [N]}
  B: {extends: [N]}
  Clock: {count: 1, attributes: {t: int}}
";

/// With `second` left out, the first rule against itself.
fn findings(first: &str, second: &str) -> Vec<Finding> {
    let other = if second.is_empty() { String::new() } else { format!("  Q: {{{second}}}") };
    let text =
        format!("params: {{k: 1}}\nfunctions: 'fn x_of(n) {{ n.x }}'\nrules:\n  P: {{{first}}}\n{other}");
    let formalism = formalism(METAMODEL, &text);
    let analyzer = Analyzer::new(&formalism);
    let ids = analyzer.choose(&["*"]).unwrap();
    analyzer.findings([ids[0], ids[ids.len() - 1]])
}

/// Each case is two rules, their conflicts and their dependencies. `?` follows a kind that is only possible,
/// and `!` one that needs a graph out of bounds.
fn assert_cases(cases: &[[&str; 4]]) {
    let mut wrong = String::new();
    for [first, second, expected @ ..] in cases {
        let findings = findings(first, second);
        let found = Relation::BOTH.map(|relation| {
            let word = |finding: &Finding| match finding.verdict.name() {
                "confirmed" => finding.kind.name().to_string(),
                "possible" => format!("{}?", finding.kind.name()),
                _ => format!("{}!", finding.kind.name()),
            };
            let mut words: Vec<_> = findings.iter().filter(|it| it.relation == relation).map(word).collect();
            words.sort();
            words.dedup();
            words.join(" ")
        });
        if found != *expected {
            wrong += &format!("{first}\n{second}\n  expected {expected:?}, found {found:?}\n");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn deleting_and_creating_follow_the_type_hierarchy() {
    assert_cases(&[
        ["match: (a:A), delete: [a]", "match: (:N)", "delete-use", ""],
        ["match: (a:A), delete: [a]", "match: (:B)", "", ""],
        ["match: (a:A), delete: [a]", "unless: (:N)", "", "delete-forbid"],
        ["create: (:A)", "unless: (:N)", "produce-forbid", ""],
        ["create: (:A)", "match: (:N)", "", "produce-use"],
        ["create: (:N)", "match: (:A)", "", ""],
        ["create: (:A)", "match: '(:A)-[:e]->()'", "", ""],
        ["match: '(:A)-[d:e]->()', delete: [d]", "match: '(:B)-[:e]->()'", "", ""],
        ["match: '(:A)-[d:e]->()', delete: [d]", "require: '()-[:e]->(:B)'", "delete-use", ""],
        ["create: (:A)", "unless: {match: (b:B), unless: (:A)}", "", "produce-use"],
    ]);
}

#[test]
fn injectivity_and_conditions_rule_overlaps_out() {
    let (unloop, edge) = ("match: '(a)-[d:e]->(a)', delete: [d]", "match: '(a)-[:e]->(b)'");
    assert_cases(&[
        [unloop, edge, "", ""],
        [unloop, &format!("{edge}, injective: false"), "delete-use", ""],
        ["match: (a:N), unless: '(a)-[:e]->()', delete: [a]", "match: '(:A)-[:e]->(:A)'", "delete-use", ""],
        ["match: (a:A), unless: '(a)-[:e]->()', delete: [a]", "match: '(:A)-[:e]->(:B)'", "", ""],
        // The `unless` does not see a loop, or the edge to `b`.
        ["match: (a:A), unless: '(a)-[:e]->()', delete: [a]", "match: '(a)-[:e]->(a)'", "delete-use", ""],
        [
            "match: '(a:A), (b:B)', unless: '(a)-[:e]->()', delete: [a]",
            "match: '(:A)-[:e]->(:B)'",
            "delete-use",
            "",
        ],
    ]);
}

#[test]
fn dangling_edges_count() {
    let (delete, link) = ("match: (b:B), delete: [b]", "match: '(a:A), (b:B)', create: '(a)-[:e]->(b)'");
    let dpo = &format!("{delete}, semantics: dpo");
    assert_cases(&[
        [delete, r#"match: (a:A), where: 'outgoing(a, "e").len() == 1'"#, "delete-use", "delete-use?"],
        [delete, "match: '(:A)-[:e+]->(:A)'", "delete-use?", ""],
        [delete, "match: (a:A), delete: [a], semantics: dpo", "", "delete-forbid"],
        [link, dpo, "produce-forbid", ""],
        [link, delete, "", ""],
        [dpo, "match: '(:A)-[:e]->(:B)'", "", ""],
    ]);
}

#[test]
fn constant_tests_and_assignments_are_exact() {
    let start = r#"match: (n:N), where: n.s == "idle", do: n.s = "busy""#;
    assert_cases(&[
        [start, r#"match: (n:N), where: n.s == "idle""#, "change", ""],
        [start, r#"match: (n:N), where: n.s == "busy""#, "", "change"],
        [start, r#"match: (n:N), where: n.s == "done""#, "", ""],
        [start, r#"match: (n:N), where: n.s != "done""#, "", ""],
        ["match: (n:N), where: n.x > 3, delete: [n]", "match: (n:N), where: n.x < 4", "", ""],
        ["match: (n:N), where: n.f > 3, delete: [n]", "match: (n:N), where: n.f < 4", "delete-use", ""],
        ["match: (n:N), where: n.x > k, delete: [n]", "match: (n:N), where: n.x < 1", "delete-use?", ""],
        ["create: '(:N {x: 1})'", "match: (n:N), where: n.x == 2", "", ""],
        ["create: '(n:N {x: 1})', do: n.x = 2", "match: (n:N), where: n.x == 2", "", "produce-use"],
        ["match: (n:N), do: n.x += 1", "match: (n:N), where: n.x > 0", "", "change"],
        ["match: (n:N), do: n.x -= 1", "match: (n:N), where: n.x > 0", "change", ""],
        ["match: (n:N), do: n.x += 1", "match: (n:N), do: n.x -= n.y", "", ""],
        ["match: (n:N), do: n.x = 1", "match: (n:N), do: n.x = 1", "", ""],
        ["match: (n:N), do: n.x = 1", "match: (n:N), do: n.x += 1", "change", ""],
        ["match: (n:N), do: n.x = 1", "match: (n:N), do: n.y = n.x", "change", "change"],
        [
            "match: (n:N), do: n.x = 0; n.x += 1",
            "match: (n:N), where: n.x > 0, do: n.x += 1",
            "change",
            "change",
        ],
    ]);
}

#[test]
fn code_is_followed_as_far_as_it_can_be() {
    let set = "match: (n:N), do: n.x = 1";
    assert_cases(&[
        [set, "match: (n:N), where: x_of(n) == 0", "change?", "change?"],
        [set, r#"match: (n:N), do: 'for m in n.e { n.y += m.x; }'"#, "change?", "change?"],
        [set, "match: (n:N), do: n.list.push(1)", "", ""],
        ["match: (n:N), do: n.list.push(2)", "match: (n:N), do: n.list.push(1)", "change", "change"],
        [
            "match: (n:N), do: 'run(n.act, n.data)'",
            "match: (n:N), where: 'run(n.ask, n.data)'",
            "change?",
            "change?",
        ],
        ["match: (n:N), do: 'run(n.ask, n.data);'", "match: (n:N), where: 'run(n.ask, n.data)'", "", ""],
        ["match: (n:A), do: n.f = random()", "match: (n:B), do: n.f = random()", "order", ""],
        ["create: (:A)", "create: (b:B), do: b.x = rank(b)", "order", "order"],
    ]);
}

#[test]
fn each_aggregates_and_order_see_every_match() {
    let (create, delete) = ("create: (:A)", "match: (a:A), delete: [a]");
    let count = "match: (c:Clock), let: {n: {count: (:A)}}, do: c.t = n";
    assert_cases(&[
        [create, "each: {match: (a:A), do: a.x = 1}", "produce-use", "produce-use"],
        [create, count, "produce-use", "produce-use"],
        [delete, count, "delete-use", "delete-use"],
        ["create: (:B)", count, "", ""],
        [create, "match: (a:A), order: {min: a.x}", "order?", "produce-use"],
        [delete, "match: (a:A), order: {min: a.x}", "delete-use", "order?"],
        ["match: (a:A), do: a.x = 1", "match: (a:A), order: {min: a.x}", "order?", "order?"],
    ]);
}

#[test]
fn retyping_merging_and_unique_edges_count() {
    let retype = "match: (a:A), retype: (a:B)";
    assert_cases(&[
        [retype, "match: (:A)", "restructure", ""],
        [retype, "match: (:B)", "", "restructure"],
        [retype, "match: (:Clock)", "", ""],
        ["match: '(a:A), (b:B)', merge: [a, b]", "match: (:B)", "restructure", ""],
        [
            "match: '()-[d:u]->()', delete: [d]",
            "match: '(a:N), (b:N)', create: '(a)-[:u]->(b)'",
            "delete-use",
            "",
        ],
        ["match: '()-[d:e]->()', delete: [d]", "match: '(a:N), (b:N)', create: '(a)-[:e]->(b)'", "", ""],
    ]);
}

#[test]
fn retyping_the_two_ends_of_an_edge_in_turn_can_drop_it() {
    let metamodel = "{name: m, types: {A: {edges: {e: {to: C}}}, B: {edges: {e: {to: Any}}}, Any: {}, \
                     C: {extends: [Any]}, D: {extends: [Any]}}}";
    let rules = "rules:\n  P: {match: (n:A), retype: (n:B)}\n  Q: {match: (n:C), retype: (n:D)}";
    let formalism = formalism(metamodel, rules);
    let analyzer = Analyzer::new(&formalism);
    let ids = analyzer.choose(&["P", "Q"]).unwrap();
    let found = analyzer.findings([ids[0], ids[1]]);
    assert!(found.iter().any(|finding| finding.verdict == Verdict::Confirmed(Outcome::Differs)));
}

#[test]
fn a_rule_conflicts_with_itself_only_at_another_match() {
    assert_cases(&[
        ["match: (a:A), delete: [a]", "", "", ""],
        ["match: '(a:A)-[:e]->(:B)', delete: [a]", "", "delete-use", ""],
        ["match: '(a:A)-[:one]->(:B)', delete: [a]", "", "delete-use!", ""],
        ["match: '(a:A), (:Clock)', delete: [a]", "", "delete-use!", ""],
        ["params: {to: int, a: A}, do: a.x = to", "", "change", ""],
    ]);
}

#[test]
fn a_witness_has_the_two_matches_and_nothing_else() {
    let found = findings(
        "match: '(a:A)-[d:e]->(b)', where: b.x > 4, delete: [d]",
        "match: '(p)-[:e]->(q:B)-[:u]->(r)'",
    );
    assert_eq!(found.len(), 1);
    assert_eq!(found[0].witness.lines(), ["(a=p':A)-[-d:e]->(b=q':B {x: 5})", "(b=q')-[:u]->(r':N)"]);
    assert_eq!(found[0].witness.model.graph.size(), 5);
}
