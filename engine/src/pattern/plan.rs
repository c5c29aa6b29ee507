//! Search plans: lists of instructions that bind and test registers, with backtracking.

use super::lookup::Lookup;
use super::{Condition, Matcher, NamedValue, Path, Pattern, planner};
use crate::expr::{Formula, Outcome, Printed, Sites, Thunk};
use crate::graph::Graph;
use crate::ids::{Direction, EdgeTypeId, Register, TypeSet};
use crate::metamodel::Metamodel;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

pub struct Plan {
    pub pattern: Pattern,
    pub searches: Searches,
    /// What must be tested again when a match was found some time ago.
    pub recheck: Search,
}

/// Several ways to find the same matches. All are made before they are needed, and the graph's counts choose.
pub struct Searches {
    pub all: Vec<Search>,
    /// The graph's epoch, shifted left by 8, and the search that was chosen in it.
    chosen: AtomicU64,
}

/// Searches from the start, or from the next candidate of one instruction.
pub type PrintedSearch = fn(&mut Matcher, &Search, &Sites, Option<u16>) -> Outcome<bool>;

#[derive(Default)]
pub struct Search {
    pub(crate) printed: Printed<PrintedSearch>,
    pub instructions: Vec<Instruction>,
    /// The last instruction that can offer another candidate.
    pub last_choice: Option<u16>,
    /// The instruction, if any, that can offer its candidates in the pattern's order.
    pub sorted: Option<u16>,
}

pub struct Instruction {
    pub op: Op,
    /// The last instruction before this one that can offer another candidate.
    pub back: Option<u16>,
}

#[repr(u8)]
pub enum Op {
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
        position: Box<Formula<i64>>,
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
pub struct Step {
    pub from: Register,
    pub edge: Register,
    pub to: Register,
    pub ty: EdgeTypeId,
    pub direction: Direction,
    /// Which of the near node's lists holds the edges.
    pub slot: u16,
}

impl Step {
    #[inline(always)]
    pub const fn new(
        [from, edge, to]: [Register; 3],
        ty: EdgeTypeId,
        direction: Direction,
        slot: u16,
    ) -> Self {
        Self { from, edge, to, ty, direction, slot }
    }
}

impl Op {
    /// The index that it may use.
    #[inline(always)]
    pub fn lookup(&self) -> Option<&Lookup> {
        match self {
            Op::Scan { lookup, .. } | Op::Follow { lookup, .. } => lookup.as_deref(),
            Op::ScanEdges { lookup, .. } => Some(lookup),
            _ => None,
        }
    }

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
    pub(super) fn push(&mut self, op: Op) {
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
        Self { pattern, searches, recheck }
    }

    /// The same searches, which give up once [`super::Matcher::allowance`] is spent.
    pub fn metered(pattern: Pattern, metamodel: &Metamodel) -> Self {
        let mut plan = Self::new(pattern, metamodel);
        for search in &mut plan.searches.all {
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
    pub fn search(&self, graph: &Graph) -> &Search {
        self.searches.cheapest(graph)
    }
}

impl Searches {
    pub(super) fn new(all: Vec<Search>) -> Self {
        Self { all, chosen: AtomicU64::new(u64::MAX) }
    }

    #[inline(always)]
    pub fn cheapest(&self, graph: &Graph) -> &Search {
        if let [only] = &self.all[..] {
            return only;
        }
        let chosen = self.chosen.load(Ordering::Relaxed);
        &self.all[if chosen >> 8 == graph.epoch() { usize::from(chosen as u8) } else { self.choose(graph) }]
    }

    #[cold]
    fn choose(&self, graph: &Graph) -> usize {
        let costs = self.all.iter().map(|search| search.cost(graph)).enumerate();
        let cheapest = costs.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index);
        self.chosen.store(graph.epoch() << 8 | cheapest as u64, Ordering::Relaxed);
        cheapest
    }
}

/// The operands of instructions, for a printed search, which knows what kind each is.
impl Search {
    #[inline(always)]
    pub fn lookup(&self, at: usize) -> &Lookup {
        self.instructions[at].op.lookup().expect("it was printed with an index")
    }

    #[inline(always)]
    pub fn path(&self, at: usize) -> &Path {
        let (Op::Reach { path, .. } | Op::IsPath(path)) = &self.instructions[at].op else {
            unreachable!("it was printed from a path")
        };
        path
    }

    #[inline(always)]
    pub fn condition(&self, at: usize) -> &Plan {
        let Op::Condition(condition) = &self.instructions[at].op else {
            unreachable!("it was printed from a condition")
        };
        &condition.plan
    }

    #[inline(always)]
    pub fn value(&self, at: usize) -> &NamedValue {
        let Op::Compute(value) = &self.instructions[at].op else {
            unreachable!("it was printed from a value")
        };
        value
    }
}
