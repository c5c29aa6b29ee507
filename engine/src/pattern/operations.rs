//! What each instruction of a search does. The interpreter calls these, and so does printed code.
//!
//! One that offers candidates puts the first in its register or, `again`, the one after that.

use super::lookup::{FEW, Lookup};
use super::{Matcher, Plan, Step};
use crate::expr::Outcome;
use crate::graph::MAX_SORT_KEYS;
use crate::ids::{EdgeId, EdgeTypeId, NodeTypeId, Register};

impl Matcher {
    /// `types` is in ascending order.
    #[inline(always)]
    pub fn scan(&mut self, node: Register, mut types: &[NodeTypeId], again: bool) -> bool {
        let graph = &self.evaluator.model.graph;
        if again {
            let current = self.evaluator.node(node);
            if let Some(next) = graph.next_node(current) {
                return self.offer(node, Some(next.0));
            }
            types = &types[types.partition_point(|&ty| ty <= graph.type_of(current))..];
        }
        self.offer(node, types.iter().find_map(|&ty| graph.first_node(ty)).map(|found| found.0))
    }

    #[inline(always)]
    pub fn scan_indexed(
        &mut self,
        node: Register,
        types: &[NodeTypeId],
        lookup: &Lookup,
        again: bool,
    ) -> Outcome<bool> {
        let count = || types.iter().map(|&ty| self.evaluator.model.graph.node_count(ty)).sum();
        if self.uses_index(node, again, count) {
            return self.seek(lookup, node, 0, again).map(|found| self.offer(node, found));
        }
        self.ranges[node.index()] = None;
        Ok(self.scan(node, types, again))
    }

    pub fn scan_edges(&mut self, step: &Step, lookup: &Lookup, again: bool) -> Outcome<bool> {
        let edge = self.seek(lookup, step.edge, 0, again)?.map(EdgeId);
        edge.inspect(|&edge| {
            self.evaluator.registers[step.from.index()] = self.evaluator.model.graph.source(edge).0
        });
        Ok(self.take_step(step, edge))
    }

    #[inline(always)]
    pub fn follow(&mut self, step: &Step, again: bool) -> bool {
        let (evaluator, graph) = (&self.evaluator, &self.evaluator.model.graph);
        let edge = match again {
            true => graph.next_edge(evaluator.edge(step.edge), step.direction),
            false => graph.edge_list(evaluator.node(step.from), step.slot).0,
        };
        self.take_step(step, edge)
    }

    #[inline(always)]
    pub fn follow_indexed(&mut self, step: &Step, lookup: &Lookup, again: bool) -> Outcome<bool> {
        let from = self.evaluator.node(step.from);
        if self.uses_index(step.edge, again, || self.evaluator.model.graph.edge_list(from, step.slot).1) {
            let edge = self.seek(lookup, step.edge, from.0.into(), again)?;
            return Ok(self.take_step(step, edge.map(EdgeId)));
        }
        self.ranges[step.edge.index()] = None;
        Ok(self.follow(step, again))
    }

    #[inline(always)]
    pub fn follow_at(&mut self, step: &Step, position: i64) -> bool {
        let (from, position) =
            (self.evaluator.node(step.from), usize::try_from(position).unwrap_or(usize::MAX));
        let edge = self.evaluator.model.graph.edge_at(from, step.slot, position);
        self.take_step(step, edge)
    }

    #[inline(always)]
    pub fn connect(&mut self, edge: Register, ty: EdgeTypeId, ends: [Register; 2], again: bool) -> bool {
        let (ends, last) = (ends.map(|end| self.evaluator.node(end)), self.evaluator.edge(edge));
        let graph = &mut self.evaluator.model.graph;
        let found = if again { graph.edge_between(ty, ends, Some(last)) } else { graph.find_edge(ty, ends) };
        self.offer(edge, found.map(|found| found.0))
    }

    #[inline(always)]
    pub fn type_at(&self, node: Register) -> NodeTypeId {
        self.evaluator.model.graph.type_of(self.evaluator.node(node))
    }

    #[inline(always)]
    pub fn are_distinct(&self, a: Register, b: Register) -> bool {
        self.evaluator.registers[a.index()] != self.evaluator.registers[b.index()]
    }

    #[inline(always)]
    pub fn exists(&self, types: &[NodeTypeId]) -> bool {
        types.iter().any(|&ty| self.evaluator.model.graph.node_count(ty) > 0)
    }

    #[inline(always)]
    pub fn has_match(&mut self, plan: &Plan) -> Outcome<bool> {
        self.first(plan.search(&self.evaluator.model.graph))
    }

    #[inline(always)]
    pub(super) fn offer(&mut self, register: Register, element: Option<u32>) -> bool {
        let Some(element) = element else { return false };
        self.candidates += 1;
        self.evaluator.registers[register.index()] = element;
        true
    }

    #[inline(always)]
    fn take_step(&mut self, step: &Step, edge: Option<EdgeId>) -> bool {
        let Some(edge) = edge else { return false };
        self.evaluator.registers[step.to.index()] =
            self.evaluator.model.graph.far_end(edge, step.direction).0;
        self.offer(step.edge, Some(edge.0))
    }

    #[inline(always)]
    fn uses_index(&self, register: Register, again: bool, candidates: impl FnOnce() -> u32) -> bool {
        if again { self.ranges[register.index()].is_some() } else { candidates() > FEW }
    }

    #[inline(never)]
    fn seek(&mut self, lookup: &Lookup, register: Register, group: u64, again: bool) -> Outcome<Option<u32>> {
        let [low, high] = match self.ranges[register.index()] {
            Some(rest) if again => rest,
            _ => lookup.range(&mut self.evaluator, group)?,
        };
        let Some(mut key) = self.evaluator.model.graph.seek(lookup.spec, &low, &high) else {
            return Ok(None);
        };
        let element = key[MAX_SORT_KEYS + 1] as u32;
        key[MAX_SORT_KEYS + 1] += 1;
        self.ranges[register.index()] = Some([key, high]);
        Ok(Some(element))
    }
}
