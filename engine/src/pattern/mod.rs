//! Patterns: `syntax` parses them, `read` resolves them against the metamodel, `planner` orders
//! their search, and `machine` runs it.

mod anchored;
mod context;
mod cost;
mod impossible;
mod infer;
mod lookup;
mod machine;
mod matches;
mod memory;
mod operations;
mod outline;
mod paths;
mod plan;
mod planner;
mod read;
pub(crate) mod syntax;
mod triggers;
mod values;
mod wording;

pub use anchored::Anchored;
pub use context::{Context, Role, Variable};
pub use impossible::{Bound, constant};
pub use lookup::Lookup;
pub use machine::Matcher;
pub(crate) use matches::compare_key;
pub use matches::{Accept, Matches};
pub use outline::Outline;
pub use plan::{Instruction, Op, Plan, PrintedSearch, Search, Searches, Step};
pub use read::{CONDITION_KEYS, ORDER_KEYS, PATTERN_KEYS};
pub use triggers::{Deleting, Goal, Hop, Route, Triggers};
pub use values::{Aggregate, FOLDS, Fold, NamedValue, aggregate_keys};
pub use wording::Wording;

use crate::expr::{Expr, Formula, Kind};
use crate::ids::{Direction, EdgeTypeId, Register, TypeSet};
use crate::text::{Result, Span};
use crate::value::Value;
use std::ops::Range;
use std::sync::Arc;

/// A left-hand side or a condition, with everything that a match must satisfy.
#[derive(Clone, Default)]
pub struct Pattern {
    /// Its `match`, or without one, the map that holds its other keys.
    pub span: Option<Span>,
    /// Those of its own nodes and edges, and last of its values. Lower ones belong to what is around it.
    pub registers: Range<usize>,
    /// By register, with the outer ones.
    pub variables: Vec<Variable>,
    /// Its own nodes, and the outer ones that it mentions, with the types that it allows.
    pub nodes: Vec<PatternNode>,
    pub edges: Vec<PatternEdge>,
    pub paths: Vec<Path>,
    /// The pairs that injectivity keeps apart.
    pub distinct: Vec<[Register; 2]>,
    pub values: Vec<Arc<NamedValue>>,
    pub filters: Vec<Expr>,
    pub conditions: Vec<Condition>,
    pub order: Order,
}

#[derive(Clone, Copy)]
pub struct PatternNode {
    pub register: Register,
    pub types: TypeSet,
    /// What an outer node is known to be already.
    pub known: Option<TypeSet>,
}

#[derive(Clone, Copy)]
pub struct PatternEdge {
    pub register: Register,
    pub ty: EdgeTypeId,
    /// The source and the target.
    pub ends: [Register; 2],
}

/// A way from one node to another along edges of some types. It holds or not.
#[derive(Clone)]
pub struct Path {
    pub ends: [Register; 2],
    pub edges: Vec<EdgeTypeId>,
    pub may_be_empty: bool,
    pub may_repeat: bool,
    /// A direction in which it does not branch, such as up a tree.
    pub narrow: Option<Direction>,
    pub span: Span,
}

#[derive(Clone)]
pub struct Condition {
    /// True for `require`, false for `unless`.
    pub must_match: bool,
    pub plan: Arc<Plan>,
}

#[derive(Clone, Default)]
pub enum Order {
    #[default]
    Unspecified,
    /// The first key that differs decides.
    Keys(Vec<OrderKey>),
    Random,
}

#[derive(Clone)]
pub struct OrderKey {
    pub value: Arc<Formula<Value>>,
    pub descending: bool,
}

impl OrderKey {
    fn new(value: Expr, descending: bool) -> Result<Self> {
        match value.kind {
            Kind::Negate(value) => Self::new(*value, !descending),
            _ if value.ty.is_ordered() => Ok(Self { value: Arc::new(Formula::new(value)), descending }),
            _ => Err(value
                .span
                .error(format!("{} has no order", value.ty.describe()))
                .with_hint("order by numbers or strings, such as `rank(node)` or `position(edge)`")),
        }
    }
}

impl Pattern {
    pub fn own_nodes(&self) -> impl Iterator<Item = &PatternNode> {
        self.nodes.iter().filter(|node| node.known.is_none())
    }

    /// The registers of its own values.
    pub fn value_registers(&self) -> Range<usize> {
        self.registers.end - self.values.len()..self.registers.end
    }

    /// The patterns of its conditions and aggregates.
    pub fn inner(&self) -> impl Iterator<Item = &Pattern> {
        let aggregates = self.values.iter().flat_map(|value| &value.aggregate).map(|it| &it.plan.pattern);
        aggregates.chain(self.conditions.iter().map(|condition| &condition.plan.pattern))
    }

    pub fn order_keys(&self) -> impl Iterator<Item = &Expr> {
        let keys = if let Order::Keys(keys) = &self.order { &keys[..] } else { &[] };
        keys.iter().map(|key| &key.value.expr)
    }

    /// The registers of outer patterns that it reads.
    pub fn outer_registers(&self) -> Vec<Register> {
        let mut used: Vec<_> = self.nodes.iter().map(|node| node.register).collect();
        used.extend(self.distinct.iter().flatten());
        used.extend(self.filters.iter().chain(self.order_keys()).flat_map(Expr::registers));
        used.extend(self.values.iter().flat_map(|value| value.inputs()));
        used.extend(self.conditions.iter().flat_map(|condition| condition.plan.pattern.outer_registers()));
        used.retain(|register| register.index() < self.registers.start);
        used
    }

    pub(crate) fn needs_guards(&self) -> bool {
        self.filters.iter().chain(self.order_keys()).any(Expr::needs_guards)
            || self.values.iter().any(|value| value.needs_guards())
            || self.conditions.iter().any(|inner| inner.plan.pattern.needs_guards())
    }
}
