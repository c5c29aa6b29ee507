//! Adds to an overlap what its patterns need besides their own elements, so that a witness can run.

use crate::overlap::{Origin, Overlap};
use crate::uses::When;
use graphwright_engine::pattern::Pattern;

/// With a match of each `require`, and of each aggregate that must have one, and an edge for each path.
/// `None` if that adds nothing, or cannot be done.
pub fn supported<'a>(bare: &Overlap<'a>) -> Option<Overlap<'a>> {
    let (mut overlap, mut next) = (bare.clone(), 0);
    while let Some(placed) = overlap.placed.get(next).cloned() {
        next += 1;
        let pattern = placed.pattern;
        let required = pattern.conditions.iter().filter(|it| it.must_match).map(|it| &it.plan.pattern);
        let aggregates = pattern.values.iter().flat_map(|value| &value.aggregate);
        let aggregates = aggregates.filter(|it| it.may_have_no_value()).map(|it| &it.plan.pattern);
        let is_there = |inner: &Pattern| {
            bare.placed.iter().any(|other| other.side == placed.side && std::ptr::eq(other.pattern, inner))
        };
        for inner in required.chain(aggregates).filter(|inner| !is_there(inner)) {
            overlap.place(placed.side, &mut placed.frame.to_vec(), inner, When::Before)?;
        }
        for path in &pattern.paths {
            let ends = path.ends.map(|end| placed.frame[end.index()]);
            let with_edge = |&ty| {
                let mut longer = overlap.clone();
                longer.add_edge(ty, ends, Origin::Old).map(|_| longer)
            };
            let joined = Some([overlap.element(ends[0]?), overlap.element(ends[1]?)]);
            if !overlap
                .elements()
                .any(|(slot, _)| overlap.ends(slot) == joined && overlap.is_of(slot, &path.edges))
            {
                overlap = path.edges.iter().find_map(with_edge)?;
            }
        }
    }
    (overlap.slot_count() > bare.slot_count()).then_some(overlap)
}
