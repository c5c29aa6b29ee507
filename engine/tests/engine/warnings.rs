//! A rule that is said never to match has no match by brute force.

use crate::patterns::Pattern;
use crate::programs::Rng;
use crate::support::{Tally, for_seeds, formalism, model};
use crate::world::{EDGES, METAMODEL, Twin};
use std::collections::HashSet;

#[test]
fn a_rule_that_never_matches_has_no_naive_match() {
    let tallies = [Tally::default(), Tally::default()];
    for_seeds(4000, |seed| {
        let mut rng = Rng(seed);
        let (is_bounded, nodes, depth) = (rng.one_in(3), 1 + rng.below(3), rng.below(2));
        let pattern = match is_bounded {
            true => Pattern::generate_bounded(&mut rng),
            false => Pattern::generate(&mut rng, &[], nodes, depth),
        };
        let text = format!("rules:\n  R:\n    {}", pattern.yaml.join("\n    "));
        let formalism = formalism(METAMODEL, &text);
        let warning = formalism.rules.warnings.iter().find(|it| it.check.as_deref() == Some("never-matches"));
        tallies[usize::from(is_bounded)].note(warning.is_some());
        let Some(warning) = warning else { return };
        for _ in 0..8 {
            let mut world = Twin::grow(&mut rng, &mut model(&formalism, "{}").graph, 6, 50).world;
            // The one multiplicity of the metamodel.
            let mut sources = HashSet::new();
            world.edges.retain(|edge| EDGES[edge.ty].0 != "next" || sources.insert(edge.ends[0]));
            assert!(pattern.matches(&world, &[]).is_empty(), "{text}\n{warning}");
        }
    });
    tallies.into_iter().for_each(|tally| tally.assert_one_in(20, "rules got the warning"));
}
