//! The matcher, against brute force.

use crate::patterns::{Match, Pattern, Variable};
use crate::programs::Rng;
use crate::support::{for_seeds, formalism, model};
use crate::world::{METAMODEL, Twin};
use graphwright_engine::pattern::{Matcher, Plan};
use std::cell::Cell;
use std::collections::HashMap;

/// Returns how many matches there are.
fn assert_same_matches(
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
        let variables = pattern.scope.iter().zip(matcher.evaluator.registers);
        variables
            .map(|(kind, id)| if let Variable::Node(_) = kind { nodes[&id] } else { edges[&id] })
            .collect()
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
        assert!(matcher.still_holds(plan).unwrap(), "{rule}");
    }
    assert!(found.is_sorted_by(|a, b| pattern.compare(world, a, b).is_le()), "{rule}");
    found.sort();
    expected.sort();
    assert_eq!(found, expected, "{rule}");
    found.len()
}
