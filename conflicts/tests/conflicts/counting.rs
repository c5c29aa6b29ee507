//! The number of delete-use overlaps, against the combinatorics of partitions.

use crate::support::formalism;
use graphwright_conflicts::Analyzer;

const METAMODEL: &str = "{name: m, types: {N: {edges: {a: {to: N, unique: true}, b: {to: N}}}}}";

fn count(first: &str, second: &str) -> Option<u64> {
    let formalism = formalism(METAMODEL, &format!("rules:\n  P: {{{first}}}\n  Q: {{{second}}}"));
    let analyzer = Analyzer::new(&formalism);
    let ids = analyzer.choose(&["P", "Q"]).unwrap();
    let count = analyzer.delete_use_overlaps([ids[0], ids[1]]);
    assert_eq!(count, analyzer.delete_use_overlaps([ids[1], ids[0]]));
    count
}

fn nodes(count: usize) -> String {
    format!("match: '{}'", vec!["(:N)"; count].join(", "))
}

const DELETE_NODE: &str = "match: (n:N), delete: [n]";
const DELETE_EDGE: &str = "match: '()-[e:a]->()', delete: [e], injective: false";

#[test]
fn a_deleted_node_is_any_block_of_any_partition() {
    // The partitions of n things have B(n + 1) - B(n) blocks in all.
    let bell = [1, 1, 2, 5, 15, 52, 203, 877];
    for n in 1..=6 {
        assert_eq!(count(DELETE_NODE, &nodes(n)), Some(n as u64));
        assert_eq!(count(DELETE_NODE, &(nodes(n) + ", injective: false")), Some(bell[n + 1] - bell[n]));
    }
}

#[test]
fn unique_edges_fall_together_with_their_ends() {
    let complete = "match: '(x)-[:a]->(y)-[:a]->(z)-[:a]->(x)-[:a]->(z)-[:a]->(y)-[:a]->(x)'";
    assert_eq!(count(DELETE_EDGE, complete), Some(6));
    // Three nodes have six edges, each of three ways to two nodes has three, and one node has its loop.
    assert_eq!(count(DELETE_EDGE, &format!("{complete}, injective: false")), Some(6 + 3 * 3 + 1));
    assert_eq!(count(DELETE_EDGE, "match: '()-[:b]->()'"), Some(0));
}

#[test]
fn what_a_rule_does_not_allow_is_not_counted() {
    let edge = "match: '()-[:b]->()'";
    assert_eq!(count(DELETE_NODE, edge), Some(2));
    assert_eq!(count(&format!("{DELETE_NODE}, unless: '(n)-[:b]->()'"), edge), Some(1));
    assert_eq!(count(&format!("{DELETE_NODE}, semantics: dpo"), edge), Some(0));
}

#[test]
fn counting_gives_up_on_a_large_rule() {
    assert_eq!(count(DELETE_NODE, &(nodes(14) + ", injective: false")), None);
}
