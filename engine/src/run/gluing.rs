//! The gluing condition of the double-pushout approach. Every match of another rule meets it.

use super::parts::Parts;
use crate::expr::Outcome;
use crate::ids::{Direction, EdgeId, Element, NodeId, Register};
use crate::pattern::{Matcher, Plan, Role};
use crate::rules::Rewrite;
use crate::value::Type;
use rustc_hash::FxHashMap;

/// Keeps its memory from one test to the next.
#[derive(Default)]
pub struct Gluing<'a>(Parts<'a>);

/// Why a double-pushout rule does not apply at a match.
pub enum Obstacle {
    /// The node is deleted, and its edge is not.
    Dangling(NodeId, EdgeId),
    /// It is deleted, and several variables stand for it.
    Identified(Element),
}

impl<'a> Gluing<'a> {
    /// Finds the match at which the rule would be applied, by a plan for its pattern.
    #[inline(always)]
    pub fn find(&mut self, matcher: &mut Matcher, plan: &Plan, rewrite: &'a Rewrite) -> Outcome<bool> {
        if rewrite.is_dpo {
            self.find_allowed(matcher, plan, rewrite)
        } else {
            matcher.find(plan, rewrite.component.as_ref(), None)
        }
    }

    #[inline(never)]
    fn find_allowed(&mut self, matcher: &mut Matcher, plan: &Plan, rewrite: &'a Rewrite) -> Outcome<bool> {
        matcher.find(plan, rewrite.component.as_ref(), Some(&mut |matcher| self.allows(matcher, rewrite)))
    }

    /// Whether the rule may be applied at the match in the registers.
    #[inline]
    pub fn allows(&mut self, matcher: &mut Matcher, rewrite: &'a Rewrite) -> Outcome<bool> {
        Ok(!rewrite.is_dpo || self.obstacle(matcher, rewrite)?.is_none())
    }

    /// What breaks the gluing condition, if anything does.
    pub fn obstacle(&mut self, matcher: &mut Matcher, rewrite: &'a Rewrite) -> Outcome<Option<Obstacle>> {
        self.0.collect(matcher, rewrite, false)?;
        // For each element, how many variables stand for it, and whether one of them is deleted.
        let mut uses: FxHashMap<Element, (u32, bool)> = FxHashMap::default();
        for &part in &self.0.list {
            let (pattern, registers) = (&part.rewrite.plan.pattern, self.0.registers_of(part));
            let node = |register: Register| Element::Node(NodeId(registers[register.index()]));
            let edge = |register: Register| Element::Edge(EdgeId(registers[register.index()]));
            // The rule's parameters are among its own variables.
            let first = if std::ptr::eq(part.rewrite, rewrite) { 0 } else { pattern.registers.start };
            let own = (0..=u8::MAX).map(Register).zip(&pattern.variables).skip(first);
            let matched = own
                .filter(|(_, variable)| variable.role == Role::Matched)
                .map(|(at, variable)| if let Type::Node(_) = variable.ty { node(at) } else { edge(at) });
            matched.for_each(|element| uses.entry(element).or_default().0 += 1);
            let deleted = part
                .rewrite
                .deleted_nodes
                .iter()
                .map(|&at| node(at))
                .chain(part.rewrite.deleted_edges.iter().map(|&at| edge(at)));
            deleted.for_each(|element| uses.entry(element).or_default().1 = true);
        }
        let graph = &matcher.evaluator.model.graph;
        let goes_too = |edge| uses.get(&Element::Edge(edge)).is_some_and(|(_, is_deleted)| *is_deleted);
        Ok(uses.iter().filter(|(_, (_, is_deleted))| *is_deleted).find_map(|(&element, &(count, _))| {
            match element {
                _ if count > 1 => Some(Obstacle::Identified(element)),
                Element::Node(node) => Direction::BOTH
                    .iter()
                    .find_map(|&way| graph.all_edges(node, way).find(|&edge| !goes_too(edge)))
                    .map(|edge| Obstacle::Dangling(node, edge)),
                Element::Edge(_) => None,
            }
        }))
    }
}
