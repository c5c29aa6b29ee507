//! Runs a search. It needs no stack: the element in a register is the cursor of the instruction
//! that bound it, so a search can be left at a match and taken up again.

use super::memory::Memory;
use super::plan::{Op, Search, Step};
use crate::expr::{Evaluator, Outcome};
use crate::graph::IndexKey;
use crate::ids::NodeId;
use crate::text::Diagnostic;
use crate::value::Value;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// Finds matches, and leaves each in the evaluator's registers.
pub struct Matcher {
    pub evaluator: Evaluator,
    /// By register: what is left of the index range that it is bound from, if it is.
    pub(super) ranges: Box<[Option<[IndexKey; 2]>; 256]>,
    /// By register: the ends of a path that it has not been bound to yet.
    pub(super) reached: Vec<Vec<NodeId>>,
    /// The nodes that the last walk along a path has reached.
    pub(super) walked: IndexSet<NodeId, FxBuildHasher>,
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
            walked: IndexSet::default(),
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
    pub fn first(&mut self, search: &Search) -> Outcome<bool> {
        self.resume(search, None)
    }

    /// Goes on to the next candidate of the instruction `choice`.
    #[inline(always)]
    pub fn next(&mut self, search: &Search, choice: Option<u16>) -> Outcome<bool> {
        choice.map_or(Ok(false), |choice| self.resume(search, Some(choice)))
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

    #[inline(always)]
    fn resume(&mut self, search: &Search, choice: Option<u16>) -> Outcome<bool> {
        match search.printed.get() {
            Some((function, sites)) => function(self, search, sites, choice),
            None => self.run(search, choice),
        }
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

    /// `again` asks for the candidate after the one in the instruction's register.
    #[inline(always)]
    fn execute(&mut self, op: &Op, again: bool) -> Outcome<bool> {
        Ok(match op {
            Op::Scan { node, types, lookup: None } => self.scan(*node, types.members(), again),
            Op::Scan { node, types, lookup: Some(lookup) } => {
                self.scan_indexed(*node, types.members(), lookup, again)?
            }
            Op::Follow { step, lookup: None } => self.follow(step, again),
            Op::Follow { step, lookup: Some(lookup) } => self.follow_indexed(step, lookup, again)?,
            Op::Connect { .. }
            | Op::ScanEdges { .. }
            | Op::Reach { .. }
            | Op::Condition(_)
            | Op::Compute(_)
            | Op::Meter
            | Op::IsPath(_) => self.execute_rare(op, again)?,
            _ if again => false,
            Op::FollowAt { step, position, .. } => {
                let position = position.get(&mut self.evaluator)?;
                self.follow_at(step, position)
            }
            Op::IsType(node, types) => types.contains(self.type_at(*node)),
            Op::Distinct([a, b]) => self.are_distinct(*a, *b),
            Op::Test(_, test) => test(&mut self.evaluator)?,
            Op::Exists { types, wanted } => self.exists(types.members()) == *wanted,
        })
    }

    /// The instructions that need many machine registers, kept apart so that the others do not pay.
    #[inline(never)]
    fn execute_rare(&mut self, op: &Op, again: bool) -> Outcome<bool> {
        Ok(match op {
            Op::Connect { edge, ty, ends } => self.connect(*edge, *ty, *ends, again),
            Op::Condition(condition) => self.has_match(&condition.plan)? == condition.must_match,
            Op::Compute(value) if value.is_item => self.take_item(value, again)?,
            Op::Compute(value) => self.compute(value)?,
            Op::Meter if self.is_spent() => {
                return Err(self.evaluator.raise(Diagnostic::new("the search has too many candidates")));
            }
            Op::Meter => true,
            Op::ScanEdges { step, lookup } => self.scan_edges(step, lookup, again)?,
            Op::IsPath(path) => self.is_path(path),
            Op::Reach { path, direction } => self.reach(path, *direction, again),
            _ => false,
        })
    }
}
