//! Whether an effect of one rule can reach a use of another, and the least overlaps in which it does.

use crate::Kind;
use crate::effects::{Action, Effect, Effects};
use crate::overlap::{FIRST, Fact, Origin, Overlap, SECOND, Slot};
use crate::uses::{Edges, Reason, Subject, Usage, Use, When};
use crate::values::{Change, Test};
use graphwright_engine::ids::{AttributeId, Direction, Register, TypeSet};
use graphwright_engine::metamodel::Metamodel;
use graphwright_engine::rules::Rewrite;
use graphwright_engine::value::Type;

pub struct Meeting<'a> {
    pub metamodel: &'a Metamodel,
    /// All those of the first rule.
    pub effects: &'a Effects<'a>,
    pub effect: &'a Effect<'a>,
    pub second: &'a Rewrite,
    pub used: &'a Use<'a>,
}

impl<'a> Meeting<'a> {
    /// What comes of it. `None` if the types or the constants alone keep the two apart.
    pub fn kind(&self) -> Option<Kind> {
        use Action::*;
        let (place, metamodel) = (&self.used.place, self.metamodel);
        let is_before = place.when() == When::Before;
        let deletion = if place.is_forbidden { Kind::DeleteForbid } else { Kind::DeleteUse };
        let production = if place.is_forbidden { Kind::ProduceForbid } else { Kind::ProduceUse };
        let (kind, may_meet) = match (&self.effect.action, &self.used.subject) {
            (DeleteNode(_, types), Subject::Node(_, used)) => (deletion, is_before && types.overlaps(*used)),
            (DeleteEdge(_, ty), Subject::Edge(_, used)) => (deletion, is_before && ty == used),
            (DeleteEdge(_, ty), Subject::Edges(edges)) => (deletion, edges.minds_removal && *ty == edges.ty),
            (DeleteNode(_, types), Subject::Edges(edges)) => {
                (deletion, edges.minds_removal && edges.loose_ends(*types, metamodel).next().is_some())
            }
            (CreateNode(new), Subject::Node(_, used)) => (production, !is_before && used.contains(new.ty)),
            (CreateEdge(new), Subject::Edge(_, used)) => (production, !is_before && new.ty == *used),
            (CreateEdge(new), Subject::Edges(edges)) => {
                let kind = if let Reason::Appended(_) = edges.reason { Kind::Order } else { production };
                (kind, edges.minds_addition && new.ty == edges.ty)
            }
            (Write(write), Subject::Attribute(_, attribute, usage)) => {
                (Kind::Change, write.attribute == *attribute && self.may_upset(&write.change, usage))
            }
            (Restructure { before, after, .. }, Subject::Node(_, used)) => {
                (Kind::Restructure, if is_before { before } else { after }.overlaps(*used))
            }
            (Restructure { before, after, .. }, Subject::Edges(edges)) => {
                let reaches = |types: &&TypeSet| edges.loose_ends(**types, metamodel).next().is_some();
                (Kind::Restructure, [before, after].iter().any(reaches))
            }
            (CreateNode(new), Subject::Numbering(types) | Subject::Rank(types)) => {
                (Kind::Order, types.contains(new.ty))
            }
            (Draw, Subject::Stream) => (Kind::Order, true),
            (DeleteNode(..) | DeleteEdge(..), Subject::Everything) => (deletion, true),
            (CreateNode(_) | CreateEdge(_), Subject::Everything) => (production, true),
            (Write(_), Subject::Everything) => (Kind::Change, true),
            (Restructure { .. }, Subject::Everything) => (Kind::Restructure, true),
            _ => return None,
        };
        may_meet.then_some(if place.is_of_rival { Kind::Order } else { kind })
    }

    /// Whether the last assignment to an attribute can matter to this usage of it.
    fn may_upset(&self, change: &Change, usage: &Usage) -> bool {
        match usage {
            Usage::Read => true,
            Usage::Write(other) => !change.commutes_with(other),
            Usage::Test(test) => {
                let held = if self.used.place.when() == When::Before { test.clone() } else { test.negated() };
                match change {
                    Change::Set(value) => !held.passes(value),
                    _ => !self.effects.direction_of(test.attribute).is_some_and(|way| held.survives(way)),
                }
            }
        }
    }

    /// Every graph in which they meet has one of these. The likeliest witnesses come first.
    pub fn overlaps(&self) -> Vec<Overlap<'a>> {
        let Some(mut overlap) = self.side_by_side() else { return Vec::new() };
        match &self.used.subject {
            Subject::Edges(edges) => self.at_edges(&overlap, edges),
            _ => self.join(&mut overlap).map(|()| overlap).into_iter().collect(),
        }
    }

    /// The two matches, with nothing in common yet.
    fn side_by_side(&self) -> Option<Overlap<'a>> {
        let (mut overlap, place) = (Overlap::new(self.metamodel), &self.used.place);
        for &part in &self.effect.part.0 {
            overlap.enter(FIRST, &part.plan.pattern, When::Before)?;
            overlap.glue(FIRST, part);
            overlap.apply(part);
            for (_, write) in
                self.effects.writes.iter().filter(|it| std::ptr::eq(it.0, part) && it.1.is_certain)
            {
                let slot = write.holder.and_then(|holder| overlap.slot(FIRST, holder));
                overlap.overwritten.extend(slot.map(|slot| (slot, write.attribute)));
            }
        }
        let is_about_elements = matches!(self.used.subject, Subject::Node(..) | Subject::Edge(..));
        for (depth, &(pattern, when)) in place.scopes.iter().enumerate() {
            let start = overlap.slot_count();
            overlap.enter(SECOND, pattern, when)?;
            if depth == 0 && when != When::After {
                overlap.glue(SECOND, self.second);
            }
            // Where an element comes or goes, there is another use that is about just that.
            let is_steady = !is_about_elements || depth + 1 < place.scopes.len();
            for slot in start..overlap.slot_count() {
                overlap.item_mut(slot).must_last = is_steady || when == When::After;
                overlap.decide(slot, if is_steady { Origin::Old } else { Origin::Undecided })?;
            }
        }
        Some(overlap)
    }

    fn join(&self, overlap: &mut Overlap<'a>) -> Option<()> {
        let used = match self.used.subject {
            Subject::Node(register, _) | Subject::Edge(register, _) => overlap.slot(SECOND, register)?,
            Subject::Attribute(holder, attribute, ref usage) => {
                return self.join_at_attribute(overlap, holder, attribute, usage);
            }
            _ => return Some(()),
        };
        match self.effect.action {
            Action::DeleteNode(own, _) | Action::DeleteEdge(own, _) => {
                overlap.identify(used, overlap.slot(FIRST, own)?)
            }
            Action::CreateNode(new) => overlap.identify(used, overlap.slot(FIRST, new.register)?),
            // An edge at a retyped node is left to the retyping.
            Action::CreateEdge(new) => overlap.make_new(used, new),
            Action::Restructure { node, new_type, .. } => {
                if new_type.is_some() && self.used.place.when() == When::After {
                    overlap.item_mut(used).ty = Type::Node(self.metamodel.any_node());
                }
                overlap.restructured = Some(used);
                overlap.identify(used, overlap.slot(FIRST, node)?)
            }
            Action::Write(_) | Action::Draw => Some(()),
        }
    }

    fn join_at_attribute(
        &self,
        overlap: &mut Overlap<'a>,
        holder: Option<Register>,
        attribute: AttributeId,
        usage: &Usage,
    ) -> Option<()> {
        let Action::Write(write) = &self.effect.action else { return None };
        let holders = [(FIRST, write.holder), (SECOND, holder)];
        let slots: Vec<_> =
            holders.iter().filter_map(|&(side, holder)| overlap.slot(side, holder?)).collect();
        let Some(&slot) = slots.first() else { return Some(()) };
        overlap.identify(slot, slots[slots.len() - 1])?;
        // Against an assignment, one that is followed by an addition matters too.
        let is_last = !matches!(usage, Usage::Write(_))
            || self.effects.changes_of(attribute).all(|change| matches!(change, Change::Set(_)));
        overlap.changed =
            Some((slot, attribute, if is_last { write.change.clone() } else { Change::Unknown }));
        let was = match (usage, &write.change) {
            (Usage::Test(test), _) if self.used.place.when() == When::After => Some(test.negated()),
            (Usage::Read, Change::Set(value)) => Test::differs_from(attribute, value),
            _ => None,
        };
        overlap.facts.extend(was.map(|test| Fact { slot, test, is_after: false }));
        Some(())
    }

    fn at_edges(&self, apart: &Overlap<'a>, edges: &Edges) -> Vec<Overlap<'a>> {
        let given = edges.ends.map(|end| apart.slot(SECOND, end?));
        let [source, target] = given;
        let choices = match edges.reason {
            Reason::LongPath => &[given, [source, None], [None, target], [None, None]][..],
            _ => &[given],
        };
        let with_edge =
            |ends: [Option<Slot>; 2], origin, join: &dyn Fn(&mut Overlap<'a>, Slot) -> Option<()>| {
                let mut overlap = apart.clone();
                let edge = overlap.add_edge(edges.ty, ends, origin)?;
                join(&mut overlap, edge).map(|()| overlap)
            };
        let at_node = |ends, node, way: Direction| {
            with_edge(ends, Origin::Old, &|overlap, edge| {
                overlap.identify(overlap.ends(edge)?[way as usize], overlap.slot(FIRST, node)?)
            })
        };
        let mut overlaps = Vec::new();
        for &ends in choices {
            match self.effect.action {
                Action::DeleteEdge(own, _) => {
                    overlaps.push(with_edge(ends, Origin::Old, &|overlap, edge| {
                        overlap.identify(edge, overlap.slot(FIRST, own)?)
                    }))
                }
                Action::CreateEdge(new) => {
                    overlaps.push(with_edge(ends, Origin::Undecided, &|overlap, edge| {
                        overlap.make_new(edge, new)
                    }));
                }
                Action::DeleteNode(node, before) | Action::Restructure { node, before, .. } => {
                    overlaps
                        .extend(edges.loose_ends(before, self.metamodel).map(|way| at_node(ends, node, way)));
                }
                _ => {}
            }
        }
        if let Action::Restructure { node, .. } = self.effect.action {
            overlaps.push(Some(apart.clone()));
            overlaps.iter_mut().flatten().for_each(|overlap| overlap.restructured = apart.slot(FIRST, node));
        }
        overlaps.into_iter().flatten().collect()
    }
}

impl Edges {
    /// The ends that no variable stands for, and at which a node of these types can be.
    fn loose_ends(&self, types: TypeSet, metamodel: &Metamodel) -> impl Iterator<Item = Direction> {
        Direction::BOTH.into_iter().filter(move |&way| {
            (self.reason == Reason::LongPath || self.ends[way as usize].is_none())
                && metamodel.end_types(self.ty, way).overlaps(types)
        })
    }
}
