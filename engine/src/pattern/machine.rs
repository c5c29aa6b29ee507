//! Runs a search. It needs no stack: the element in a register is the cursor of the instruction
//! that bound it, so a search can be left at a match and taken up again.

use super::Path;
use super::lookup::{FEW, Lookup};
use super::memory::Memory;
use super::plan::{Op, Search, Step};
use crate::expr::{Evaluator, Outcome};
use crate::graph::{Graph, IndexKey, MAX_SORT_KEYS};
use crate::ids::{Direction, EdgeId, NodeId, Register, TypeSet};
use crate::text::Diagnostic;
use crate::value::Value;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// Finds matches, and leaves each in the evaluator's registers.
pub struct Matcher {
    pub evaluator: Evaluator,
    /// By register: what is left of the index range that it is bound from, if it is.
    ranges: Box<[Option<[IndexKey; 2]>; 256]>,
    /// By register: the ends of a path that it has not been bound to yet.
    reached: Vec<Vec<NodeId>>,
    /// By register: the list whose items it takes.
    pub(super) lists: Vec<Value>,
    /// Spare buffers for [`super::Matches`].
    pub(super) buffers: Vec<Vec<u32>>,
    pub(super) memory: Memory,
    /// How many nodes and edges its searches have tried.
    pub candidates: u64,
    /// The count of `candidates` past which a [metered](super::Plan::metered) search gives up.
    pub allowance: u64,
}

impl Matcher {
    pub fn new(evaluator: Evaluator) -> Self {
        let (ranges, reached) = (Box::new([None; 256]), vec![Vec::new(); 256]);
        Self {
            evaluator,
            ranges,
            reached,
            lists: vec![Value::Unit; 256],
            buffers: Vec::new(),
            memory: Memory::default(),
            candidates: 0,
            allowance: u64::MAX,
        }
    }

    pub fn is_spent(&self) -> bool {
        self.candidates > self.allowance
    }

    #[inline(always)]
    pub(super) fn first(&mut self, search: &Search) -> Outcome<bool> {
        self.run(search, None)
    }

    /// Goes on to the next candidate of the instruction `choice`.
    #[inline(always)]
    pub(super) fn next(&mut self, search: &Search, choice: Option<u16>) -> Outcome<bool> {
        choice.map_or(Ok(false), |choice| self.run(search, Some(choice)))
    }

    /// Whether an instruction that can offer its candidates in order is doing so now.
    pub(super) fn is_in_order(&self, op: &Op) -> bool {
        match op {
            Op::Scan { node: register, .. }
            | Op::Follow { step: Step { edge: register, .. }, lookup: Some(_) } => {
                self.ranges[register.index()].is_some()
            }
            _ => true,
        }
    }

    /// Searches from the middle: each plain scan begins at the node that `start` gives for its
    /// register, if that is one it could offer.
    pub(super) fn first_from(
        &mut self,
        search: &Search,
        start: impl Fn(&Graph, Register) -> Option<NodeId>,
    ) -> Outcome<bool> {
        for instruction in &search.instructions {
            let graph = &self.evaluator.model.graph;
            if let Op::Scan { node, types, lookup: None } = instruction.op
                && let Some(start) = start(graph, node).filter(|&start| types.contains(graph.type_of(start)))
            {
                self.offer(node, start.0);
            } else if !self.execute(&instruction.op, false)? {
                return self.next(search, instruction.back);
            }
        }
        Ok(true)
    }

    /// Searches from the start, or from the next candidate of the instruction `back`. The two loops
    /// each have their own copy of `execute`, in which `again` is a constant.
    fn run(&mut self, search: &Search, mut back: Option<u16>) -> Outcome<bool> {
        let all = &search.instructions[..];
        let (mut ahead, mut is_stuck) = (all.iter(), back.is_some());
        loop {
            while is_stuck {
                let Some(at) = back.map(usize::from) else { return Ok(false) };
                ahead = all[at..].iter();
                let Some(instruction) = ahead.next() else { return Ok(false) };
                (is_stuck, back) = (!self.execute(&instruction.op, true)?, instruction.back);
            }
            back = loop {
                let Some(instruction) = ahead.next() else { return Ok(true) };
                if !self.execute(&instruction.op, false)? {
                    break instruction.back;
                }
            };
            is_stuck = true;
        }
    }

    #[inline(always)]
    fn set(&mut self, register: Register, element: u32) {
        self.evaluator.registers[register.index()] = element;
    }

    #[inline(always)]
    fn offer(&mut self, register: Register, element: u32) {
        self.candidates += 1;
        self.set(register, element);
    }

    /// `again` asks for the candidate after the one in the instruction's register.
    #[inline(always)]
    fn execute(&mut self, op: &Op, again: bool) -> Outcome<bool> {
        let (evaluator, graph) = (&self.evaluator, &self.evaluator.model.graph);
        Ok(match op {
            Op::Scan { node, types, lookup: None } => {
                self.scan(*node, *types, again).map(|found| self.offer(*node, found.0)).is_some()
            }
            Op::Scan { node, types, lookup: Some(lookup) } => {
                let count = || types.iter().map(|ty| graph.node_count(ty)).sum();
                let found = if self.uses_index(*node, again, count) {
                    self.seek(lookup, *node, 0, again)?.map(NodeId)
                } else {
                    self.ranges[node.index()] = None;
                    self.scan(*node, *types, again)
                };
                found.map(|found| self.offer(*node, found.0)).is_some()
            }
            Op::Follow { step, lookup } => {
                let list = || graph.edge_list(evaluator.node(step.from), step.slot);
                let edge = match lookup {
                    Some(lookup) if self.uses_index(step.edge, again, || list().1) => {
                        self.seek(lookup, step.edge, evaluator.node(step.from).0.into(), again)?.map(EdgeId)
                    }
                    _ if again => graph.next_edge(evaluator.edge(step.edge), step.direction),
                    Some(_) => {
                        let first = list().0;
                        self.ranges[step.edge.index()] = None;
                        first
                    }
                    None => list().0,
                };
                self.take_step(step, edge)
            }
            Op::Connect { .. }
            | Op::ScanEdges { .. }
            | Op::Reach { .. }
            | Op::Condition(_)
            | Op::Compute(_)
            | Op::Meter
            | Op::IsPath(_) => self.execute_rare(op, again)?,
            _ if again => false,
            Op::FollowAt { step, position, .. } => {
                let position = usize::try_from(position.get(&mut self.evaluator)?).unwrap_or(usize::MAX);
                let edge = self.evaluator.model.graph.edge_at(
                    NodeId(self.evaluator.registers[step.from.index()]),
                    step.slot,
                    position,
                );
                self.take_step(step, edge)
            }
            Op::IsType(node, types) => types.contains(graph.type_of(evaluator.node(*node))),
            Op::Distinct([a, b]) => evaluator.registers[a.index()] != evaluator.registers[b.index()],
            Op::Test(_, test) => test(&mut self.evaluator)?,
            Op::Exists { types, wanted } => types.iter().any(|ty| graph.node_count(ty) > 0) == *wanted,
        })
    }

    /// The instructions that need many machine registers, kept apart so that the others do not pay.
    #[inline(never)]
    fn execute_rare(&mut self, op: &Op, again: bool) -> Outcome<bool> {
        let (evaluator, graph) = (&self.evaluator, &self.evaluator.model.graph);
        Ok(match op {
            Op::Connect { edge, ty, ends } => {
                let found = graph.edge_between(
                    *ty,
                    ends.map(|end| evaluator.node(end)),
                    again.then(|| evaluator.edge(*edge)),
                );
                found.map(|found| self.offer(*edge, found.0)).is_some()
            }
            Op::Condition(condition) => self.first(condition.plan.search(graph))? == condition.must_match,
            Op::Compute(value) if value.is_item => self.take_item(value, again)?,
            Op::Compute(value) => self.compute(value)?,
            Op::Meter if self.is_spent() => {
                return Err(self.evaluator.raise(Diagnostic::new("the search has too many candidates")));
            }
            Op::Meter => true,
            Op::ScanEdges { step, lookup } => {
                let edge = self.seek(lookup, step.edge, 0, again)?.map(EdgeId);
                edge.inspect(|&edge| self.set(step.from, self.evaluator.model.graph.source(edge).0));
                self.take_step(step, edge)
            }
            Op::IsPath(path) => {
                let direction = path.narrow.unwrap_or(Direction::Out);
                let goal = evaluator.node(path.ends[direction.reverse() as usize]);
                self.walk(path, direction, Some(goal)).contains(&goal)
            }
            Op::Reach { path, direction } => self.reach(path, *direction, again),
            _ => false,
        })
    }

    #[inline(always)]
    fn uses_index(&self, register: Register, again: bool, candidates: impl FnOnce() -> u32) -> bool {
        if again { self.ranges[register.index()].is_some() } else { candidates() > FEW }
    }

    #[inline(always)]
    fn scan(&self, register: Register, types: TypeSet, again: bool) -> Option<NodeId> {
        let (graph, mut rest) = (&self.evaluator.model.graph, types.members());
        if again {
            let current = self.evaluator.node(register);
            if let Some(next) = graph.next_node(current) {
                return Some(next);
            }
            rest = &rest[rest.partition_point(|&ty| ty <= graph.type_of(current))..];
        }
        rest.iter().find_map(|&ty| graph.first_node(ty))
    }

    #[inline(always)]
    fn take_step(&mut self, step: &Step, edge: Option<EdgeId>) -> bool {
        let Some(edge) = edge else { return false };
        self.offer(step.edge, edge.0);
        self.set(step.to, self.evaluator.model.graph.far_end(edge, step.direction).0);
        true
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

    #[inline(never)]
    fn reach(&mut self, path: &Path, direction: Direction, again: bool) -> bool {
        let far = path.ends[direction.reverse() as usize];
        if !again {
            self.reached[far.index()] = self.walk(path, direction, None).into_iter().rev().collect();
        }
        self.reached[far.index()].pop().map(|node| self.offer(far, node.0)).is_some()
    }

    /// The nodes that the path leads to from its bound end, nearest first, up to `goal` if it is one.
    #[inline(never)]
    fn walk(
        &self,
        path: &Path,
        direction: Direction,
        goal: Option<NodeId>,
    ) -> IndexSet<NodeId, FxBuildHasher> {
        let (graph, start) =
            (&self.evaluator.model.graph, self.evaluator.node(path.ends[direction as usize]));
        let mut reached: IndexSet<_, _> = path.may_be_empty.then_some(start).into_iter().collect();
        let (mut node, mut expanded) = (start, reached.len());
        loop {
            let can_leave =
                |&&ty: &&_| graph.metamodel().end_types(ty, direction).contains(graph.type_of(node));
            reached.extend(
                path.edges.iter().filter(can_leave).flat_map(|&ty| graph.neighbours(node, ty, direction)),
            );
            match reached.get_index(expanded) {
                Some(&next) if path.may_repeat && goal.is_none_or(|goal| !reached.contains(&goal)) => {
                    node = next
                }
                _ => return reached,
            }
            expanded += 1;
        }
    }
}
