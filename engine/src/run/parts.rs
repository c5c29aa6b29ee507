//! The match of a rule together with those of its `each` rules.

use crate::expr::{Evaluator, Outcome};
use crate::ids::{Direction, EdgeId, Element, NodeId, Register};
use crate::pattern::{Matcher, Role};
use crate::rules::Rewrite;
use crate::value::{Type, Value};
use rustc_hash::FxHashMap;

/// A match of a rule and the matches of its `each` rules, each before those inside it.
#[derive(Default)]
pub struct Parts<'a> {
    pub list: Vec<Part<'a>>,
    registers: Vec<u32>,
    values: Vec<Value>,
}

#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub rewrite: &'a Rewrite,
    /// Where its registers are kept in `Parts::registers`.
    start: usize,
    /// Where those of the part around it are.
    outer_start: usize,
    /// Where its values are kept in `Parts::values`.
    first_value: usize,
}

/// Why a double-pushout rule does not apply at a match.
pub enum Obstacle {
    /// The node is deleted, and its edge is not.
    Dangling(NodeId, EdgeId),
    /// It is deleted, and several variables stand for it.
    Identified(Element),
}

impl<'a> Parts<'a> {
    pub fn collect(&mut self, matcher: &mut Matcher, rewrite: &'a Rewrite, in_order: bool) -> Outcome<()> {
        self.list.clear();
        self.registers.clear();
        self.values.clear();
        self.add(matcher, rewrite, 0, in_order)
    }

    fn add(
        &mut self,
        matcher: &mut Matcher,
        rewrite: &'a Rewrite,
        outer_start: usize,
        in_order: bool,
    ) -> Outcome<()> {
        let start = self.registers.len();
        self.registers.extend_from_slice(&matcher.evaluator.registers[..rewrite.width]);
        self.list.push(Part { rewrite, start, outer_start, first_value: self.values.len() });
        self.values
            .extend(rewrite.value_registers.iter().map(|at| matcher.evaluator.values[at.index()].clone()));
        for inner in &rewrite.each {
            let matches = if in_order {
                matcher.find_all(&inner.plan, inner.component.as_ref())?
            } else {
                matcher.find_unordered(&inner.plan)?
            };
            for index in 0..matches.len() {
                matcher.load(&matches, index);
                self.add(matcher, inner, start, in_order)?;
            }
            matcher.recycle(matches);
        }
        Ok(())
    }

    fn of(&self, part: Part<'_>) -> &[u32] {
        &self.registers[part.start..][..part.rewrite.width]
    }

    pub fn load(&self, part: Part<'_>, evaluator: &mut Evaluator) {
        evaluator.registers[..part.rewrite.width].copy_from_slice(self.of(part));
        for (register, value) in part.rewrite.value_registers.iter().zip(&self.values[part.first_value..]) {
            evaluator.values[register.index()].set_from(value);
        }
    }

    /// Lets a part know what the parts around it have created.
    pub fn inherit(&mut self, part: Part<'_>) {
        let outer = part.outer_start..part.outer_start + part.rewrite.plan.pattern.registers.start;
        self.registers.copy_within(outer, part.start);
    }

    /// Keeps what a part has created.
    pub fn store(&mut self, part: Part<'_>, evaluator: &Evaluator) {
        self.registers[part.start..][..part.rewrite.width]
            .copy_from_slice(&evaluator.registers[..part.rewrite.width]);
    }

    /// The gluing condition of the double-pushout approach, for the match in the registers.
    pub fn glue(&mut self, matcher: &mut Matcher, rewrite: &'a Rewrite) -> Outcome<bool> {
        Ok(self.obstacle(matcher, rewrite)?.is_none())
    }

    /// What breaks the gluing condition, if anything does.
    pub fn obstacle(&mut self, matcher: &mut Matcher, rewrite: &'a Rewrite) -> Outcome<Option<Obstacle>> {
        self.collect(matcher, rewrite, false)?;
        // For each element, how many variables stand for it, and whether one of them is deleted.
        let mut uses: FxHashMap<Element, (u32, bool)> = FxHashMap::default();
        for &part in &self.list {
            let (pattern, registers) = (&part.rewrite.plan.pattern, self.of(part));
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
