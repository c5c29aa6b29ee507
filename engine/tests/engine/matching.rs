//! The matcher, against brute force.

use crate::aggregates::bits;
use crate::patterns::{Match, Pattern, Variable};
use crate::programs::Rng;
use crate::support::{Tally, for_seeds, formalism, model};
use crate::world::{METAMODEL, Twin};
use graphwright_engine::pattern::{Matcher, Plan};
use std::collections::HashMap;

/// Returns how many matches there are.
pub fn assert_same_matches(
    pattern: &Pattern,
    plan: &Plan,
    twin: &Twin,
    matcher: &mut Matcher,
    rule: &str,
) -> usize {
    let (world, graph) = (&twin.world, &matcher.evaluator.model.graph);
    let nodes: HashMap<_, _> =
        world.nodes.iter().map(|node| (twin.node(graph, node.id).0, node.id)).collect();
    let edges: HashMap<_, _> =
        world.edges.iter().map(|edge| (twin.edge(graph, edge.id).0, edge.id)).collect();
    let current = |matcher: &Matcher| -> Match {
        let variables =
            pattern.scope.iter().zip(matcher.evaluator.registers).zip(&matcher.evaluator.values[..]);
        let entry = |((kind, id), value): ((&Variable, u32), _)| match kind {
            Variable::Node(_) => nodes[&id],
            Variable::Edge { .. } => edges[&id],
            _ => bits(value),
        };
        variables.map(entry).collect()
    };
    let (mut expected, mut found) = (pattern.matches(world, &[]), Vec::new());
    assert_eq!(matcher.find(plan, None, None).unwrap(), !expected.is_empty(), "{rule}");
    if let Some(best) = expected.first() {
        let taken = current(matcher);
        assert!(expected.contains(&taken), "{rule}\n{taken:?} is no match");
        assert!(pattern.compare(world, &taken, best).is_eq(), "{rule}\n{taken:?} comes after {best:?}");
    }
    let matches = matcher.find_all(plan, None).unwrap();
    for index in 0..matches.len() {
        matcher.load(&matches, index);
        found.push(current(matcher));
        assert!(matcher.passes_again(plan).unwrap(), "{rule}");
    }
    assert!(found.is_sorted_by(|a, b| pattern.compare(world, a, b).is_le()), "{rule}");
    found.sort();
    expected.sort();
    assert_eq!(found, expected, "{rule}");
    found.len()
}

#[test]
fn matches_agree_with_brute_force_through_edits_and_rollbacks() {
    let tally = Tally::default();
    for_seeds(4000, |seed| {
        let mut rng = Rng(seed);
        let (nodes, depth) =
            rng.pick(&[(1, 0), (1, 2), (2, 0), (2, 0), (2, 0), (2, 1), (2, 1), (2, 2), (3, 0), (3, 1)]);
        let is_indexed = nodes == 2 && depth == 0;
        let mut pattern = if is_indexed {
            Pattern::generate_indexed(&mut rng)
        } else {
            Pattern::generate(&mut rng, &[], nodes, depth)
        };
        if rng.one_in(2) {
            pattern.add_order(&mut rng);
        }
        let rule = format!("rules:\n  R:\n    {}", pattern.yaml.join("\n    "));
        let formalism = formalism(METAMODEL, &rule);
        let mut matcher = formalism.matcher(model(&formalism, "{}"));
        // The counts decide which search is used, and an index needs more than 8 candidates.
        let (size, edges) = rng.pick(&[(3, 12), (6, 30), (12, 10), (12, 60), (12, 60), (36 / nodes, 60)]);
        let edges = if is_indexed { 60 } else { edges };
        let mut twin = Twin::grow(&mut rng, &mut matcher.evaluator.model.graph, size, edges);
        for _ in 0..4 {
            let count = assert_same_matches(
                &pattern,
                &formalism.rules.rules[0].rewrite.plan,
                &twin,
                &mut matcher,
                &rule,
            );
            tally.note(count > 0);
            (0..10).for_each(|_| twin.edit(&mut rng, &mut matcher.evaluator.model.graph));
        }
    });
    tally.assert_one_in(4, "searches had a match");
}
