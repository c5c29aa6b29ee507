//! Draws the consequences of an overlap, and splits it into cases, until each is ruled out or plausible.

use crate::effects::Effects;
use crate::facts::Tests;
use crate::forbidden::escapes;
use crate::overlap::{FIRST, Item, Origin, Overlap, SECOND, Slot};
use graphwright_engine::ids::Direction;
use graphwright_engine::value::Type;
use std::collections::HashMap;

/// How many cases are looked into. One that is left over counts as plausible.
const PATIENCE: usize = 200;
/// More cases than this add little chance of a witness.
const ENOUGH: usize = 3;

#[derive(Clone, Copy)]
pub struct Refiner<'a> {
    /// Of the first step.
    pub effects: &'a Effects<'a>,
    /// Before the first step, no multiplicity with an upper bound of 1 is exceeded.
    pub within_bounds: bool,
    /// The two steps are of one rule, and would be one step at the same match.
    pub needs_two_matches: bool,
}

/// What no two elements can share.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Variable(u8),
    Between(Type, [Slot; 2]),
    OnlyEdge(Type, Direction, Slot),
    OnlyNode(usize),
}

impl Refiner<'_> {
    /// A few of the cases that are not ruled out. With none, no graph has the overlap.
    pub fn cases<'a>(&self, overlap: Overlap<'a>) -> Vec<Overlap<'a>> {
        let (mut waiting, mut plausible, mut patience) = (vec![overlap], Vec::new(), PATIENCE);
        while let Some(mut overlap) = waiting.pop().filter(|_| plausible.len() < ENOUGH) {
            let Some(known) = self.settle(&mut overlap) else { continue };
            patience = patience.saturating_sub(1);
            match (patience > 0).then(|| self.split(&overlap, &known)).flatten() {
                Some(cases) => waiting.extend(cases.into_iter().rev()),
                None => plausible.push(overlap),
            }
        }
        plausible
    }

    /// Identifies what must be the same, and gives what is known of the attributes. `None` if it is ruled out.
    pub fn settle(&self, overlap: &mut Overlap<'_>) -> Option<Tests> {
        loop {
            let old_edges = overlap.elements().filter(|(_, item)| item.origin == Origin::Old);
            let ends: Vec<_> = old_edges.flat_map(|(_, item)| item.ends).flatten().collect();
            ends.into_iter().try_for_each(|end| overlap.decide(end, Origin::Old))?;
            let twins = self.twins(overlap);
            if twins.is_empty() {
                break;
            }
            twins.into_iter().try_for_each(|[a, b]| overlap.identify(a, b))?;
        }
        let is_ruled_out = overlap.apart.iter().any(|&[a, b]| overlap.element(a) == overlap.element(b))
            || overlap.elements().any(|(_, item)| item.is_deleted && item.must_last)
            || (self.needs_two_matches && is_one_match(overlap));
        if is_ruled_out { None } else { overlap.tests_before(self.effects) }
    }

    fn twins(&self, overlap: &Overlap<'_>) -> Vec<[Slot; 2]> {
        let (mut owners, mut twins) = (HashMap::new(), Vec::new());
        for (slot, item) in overlap.elements() {
            for identity in self.identities(overlap, slot, item) {
                twins.extend(owners.insert(identity, slot).map(|earlier| [earlier, slot]));
            }
        }
        twins
    }

    fn identities(&self, overlap: &Overlap<'_>, slot: Slot, item: &Item) -> Vec<Identity> {
        let (metamodel, is_bounded) = (overlap.metamodel, self.within_bounds && item.origin == Origin::Old);
        let mut identities = match item.origin {
            Origin::New(register) => vec![Identity::Variable(register.0)],
            Origin::Old => Vec::new(),
            Origin::Other | Origin::Undecided => return Vec::new(),
        };
        match (item.ty, overlap.ends(slot)) {
            (Type::Edge(ty), Some(ends)) => {
                identities.extend(metamodel[ty].unique.then_some(Identity::Between(item.ty, ends)));
                let single =
                    Direction::BOTH.into_iter().filter(|&way| is_bounded && metamodel[ty].is_single(way));
                identities.extend(single.map(|way| Identity::OnlyEdge(item.ty, way, ends[way as usize])));
            }
            (Type::Node(types), _) if is_bounded => {
                let single = metamodel.node_types.values().enumerate();
                let single =
                    single.filter(|(_, ty)| ty.count.is_at_most_one() && types.is_subset(ty.concrete));
                identities.extend(single.map(|(index, _)| Identity::OnlyNode(index)));
            }
            _ => {}
        }
        identities
    }

    /// Cases that cover all graphs with this overlap, if something in it is open or wrong.
    fn split<'a>(&self, overlap: &Overlap<'a>, known: &Tests) -> Option<Vec<Overlap<'a>>> {
        let undecided = overlap.elements().filter(|(_, item)| item.origin == Origin::Undecided);
        // An edge decides its ends.
        if let Some((slot, _)) = undecided.min_by_key(|(_, item)| item.ends.is_none()) {
            return Some(self.origins(overlap, slot));
        }
        let pairs = dangling(overlap).or_else(|| escapes(overlap, known))?;
        Some(pairs.into_iter().filter_map(|[a, b]| overlap.identifying(a, b)).collect())
    }

    fn origins<'a>(&self, overlap: &Overlap<'a>, slot: Slot) -> Vec<Overlap<'a>> {
        let case = |change: &dyn Fn(&mut Overlap<'a>) -> Option<()>| {
            let mut case = overlap.clone();
            change(&mut case).map(|()| case)
        };
        let (ty, mut cases) = (overlap.item(slot).ty, vec![case(&|case| case.decide(slot, Origin::Old))]);
        for creation in &overlap.creations {
            let edges = creation.edges.iter().filter(|new| Type::Edge(new.ty) == ty);
            cases.extend(edges.map(|new| case(&|case| case.make_new(slot, new))));
            let nodes = creation.nodes.iter().filter_map(|new| overlap.slot(FIRST, new.register));
            cases.extend(nodes.map(|node| overlap.identifying(slot, node)));
        }
        if self.effects.may_make_more(ty) {
            cases.push(case(&|case| case.decide(slot, Origin::Other)));
        }
        cases.into_iter().flatten().collect()
    }
}

fn is_one_match(overlap: &Overlap<'_>) -> bool {
    let [first, second] = [FIRST, SECOND].map(|side| {
        let slots = overlap.rule_frame(side).iter().flatten();
        slots.map(|&slot| overlap.element(slot))
    });
    first.eq(second)
}

/// If an edge would dangle where that is not allowed: it, with each deleted edge that it could be.
fn dangling(overlap: &Overlap<'_>) -> Option<Vec<[Slot; 2]>> {
    overlap.sealed.iter().find_map(|(node, deleted)| {
        let (edge, _) = overlap.elements().find(|&(slot, item)| {
            item.origin == Origin::Old
                && overlap.ends(slot).is_some_and(|ends| ends.contains(&overlap.element(*node)))
                && deleted.iter().all(|&other| overlap.element(other) != slot)
        })?;
        Some(deleted.iter().map(|&other| [edge, other]).collect())
    })
}
