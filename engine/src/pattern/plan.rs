//! Search plans: lists of instructions that bind and test registers, with backtracking.

use super::lookup::Lookup;
use super::{Condition, NamedValue, Path, Pattern, planner};
use crate::expr::{Operand, Thunk};
use crate::graph::Graph;
use crate::ids::{Direction, EdgeTypeId, Register, TypeSet};
use crate::metamodel::Metamodel;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// The ways to search for one pattern. All are made before the run, and the graph's counts choose.
pub struct Plan {
    pub pattern: Pattern,
    pub(super) searches: Vec<Search>,
    /// What must be tested again when a match was found some time ago.
    pub(super) recheck: Search,
    /// The graph's epoch, shifted left by 8, and the search that was chosen in it.
    chosen: AtomicU64,
}

#[derive(Default)]
pub(super) struct Search {
    pub instructions: Vec<Instruction>,
    /// The last instruction that can offer another candidate.
    pub last_choice: Option<u16>,
    /// The instruction, if any, that can offer its candidates in the pattern's order.
    pub sorted: Option<u16>,
}

pub(super) struct Instruction {
    pub op: Op,
    /// The last instruction before this one that can offer another candidate.
    pub back: Option<u16>,
}

#[repr(u8)]
pub(super) enum Op {
    /// Each node of these types.
    Scan {
        node: Register,
        types: TypeSet,
        lookup: Option<Box<Lookup>>,
    },
    /// Each edge of one type, with its target.
    ScanEdges {
        step: Step,
        lookup: Box<Lookup>,
    },
    /// Each edge that leaves a bound node, with its far end.
    Follow {
        step: Step,
        lookup: Option<Box<Lookup>>,
    },
    /// The edge at a position among those that leave a bound node.
    FollowAt {
        step: Step,
        /// The filter that gives the position.
        filter: u32,
        position: Box<Operand<i64>>,
    },
    /// Each edge between two bound nodes.
    Connect {
        edge: Register,
        ty: EdgeTypeId,
        ends: [Register; 2],
    },
    /// Each node that a path leads to from a bound one.
    Reach {
        path: Box<Path>,
        direction: Direction,
    },
    IsPath(Box<Path>),
    IsType(Register, TypeSet),
    Distinct([Register; 2]),
    /// One of the pattern's filters, by its index.
    Test(u32, Thunk<bool>),
    /// A condition that asks only whether there is a node of these types.
    Exists {
        types: TypeSet,
        wanted: bool,
    },
    Condition(Condition),
    /// Puts a value in its register, and fails if there is none.
    Compute(Arc<NamedValue>),
    /// Ends the search with a limit once the matcher is past its allowance.
    Meter,
}

/// One edge of a pattern, followed in one direction.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub from: Register,
    pub edge: Register,
    pub to: Register,
    pub ty: EdgeTypeId,
    pub direction: Direction,
    /// Which of the near node's lists holds the edges.
    pub slot: u16,
}

impl Op {
    pub fn is_choice(&self) -> bool {
        matches!(
            self,
            Op::Scan { .. }
                | Op::ScanEdges { .. }
                | Op::Follow { .. }
                | Op::Connect { .. }
                | Op::Reach { .. }
        ) || matches!(self, Op::Compute(value) if value.is_item)
    }
}

impl Search {
    pub fn push(&mut self, op: Op) {
        let back = self.last_choice;
        if op.is_choice() {
            self.last_choice = Some(self.instructions.len() as u16);
        }
        self.instructions.push(Instruction { op, back });
    }
}

impl Plan {
    pub fn new(pattern: Pattern, metamodel: &Metamodel) -> Self {
        let (searches, recheck) =
            (planner::searches(&pattern, metamodel), planner::recheck(&pattern, metamodel));
        Self { pattern, searches, recheck, chosen: AtomicU64::new(u64::MAX) }
    }

    /// The same searches, which give up once [`super::Matcher::allowance`] is spent.
    pub fn metered(pattern: Pattern, metamodel: &Metamodel) -> Self {
        let mut plan = Self::new(pattern, metamodel);
        for search in &mut plan.searches {
            let plain = std::mem::take(search);
            for (at, Instruction { op, .. }) in (0..).zip(plain.instructions) {
                if plain.sorted == Some(at) {
                    search.sorted = Some(search.instructions.len() as u16);
                }
                let is_choice = op.is_choice();
                search.push(op);
                if is_choice {
                    search.push(Op::Meter);
                }
            }
        }
        plan
    }

    /// The cheapest search for this graph.
    #[inline(always)]
    pub(super) fn search(&self, graph: &Graph) -> &Search {
        let chosen = self.chosen.load(Ordering::Relaxed);
        &self.searches
            [if chosen >> 8 == graph.epoch() { usize::from(chosen as u8) } else { self.choose(graph) }]
    }

    #[cold]
    fn choose(&self, graph: &Graph) -> usize {
        let costs = self.searches.iter().map(|search| search.cost(graph)).enumerate();
        let cheapest = costs.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index);
        self.chosen.store(graph.epoch() << 8 | cheapest as u64, Ordering::Relaxed);
        cheapest
    }
}
