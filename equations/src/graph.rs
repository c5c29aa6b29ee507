//! All terms of a system in one table, each once, simplified as they are made.

use crate::{Binary, Unary};
use graphwright_tape::Relation;
use rustc_hash::{FxHashMap, FxHashSet};

/// A term's operands have smaller ids than it has.
pub type Id = usize;

pub const ZERO: Id = 0;
pub const ONE: Id = 1;

/// A variable, or one of its derivatives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Quantity {
    pub variable: usize,
    pub order: usize,
}

impl Quantity {
    pub fn of(variable: usize) -> Self {
        Self { variable, order: 0 }
    }

    pub fn derivative(self) -> Self {
        Self { order: self.order + 1, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// Its bits.
    Constant(u64),
    Time,
    Quantity(Quantity),
    /// An unknown of a loop while it is being solved, by its slot.
    Guess(usize),
    /// A relation that keeps its value between events. To the equations it is a leaf.
    Held(Relation, Id, Id),
    Unary(Unary, Id),
    Binary(Binary, Id, Id),
    Choose(Id, Id, Id),
}

impl Node {
    pub fn operands(self) -> impl Iterator<Item = Id> {
        let (operands, count) = match self {
            Self::Unary(_, a) => ([a, 0, 0], 1),
            Self::Binary(_, a, b) => ([a, b, 0], 2),
            Self::Choose(condition, a, b) => ([condition, a, b], 3),
            _ => ([0; 3], 0),
        };
        operands.into_iter().take(count)
    }
}

pub struct Graph {
    pub nodes: Vec<Node>,
    /// It is made of constants and held relations alone.
    is_steady: Vec<bool>,
    ids: FxHashMap<Node, Id>,
}

impl Graph {
    pub fn new() -> Self {
        let mut graph = Self { nodes: Vec::new(), is_steady: Vec::new(), ids: FxHashMap::default() };
        graph.constant(0.0);
        graph.constant(1.0);
        graph
    }

    pub fn insert(&mut self, node: Node) -> Id {
        *self.ids.entry(node).or_insert_with(|| {
            let moves = matches!(node, Node::Time | Node::Quantity(_) | Node::Guess(_));
            self.is_steady.push(!moves && node.operands().all(|operand| self.is_steady[operand]));
            self.nodes.push(node);
            self.nodes.len() - 1
        })
    }

    pub fn is_steady(&self, id: Id) -> bool {
        self.is_steady[id]
    }

    pub fn constant(&mut self, value: f64) -> Id {
        self.insert(Node::Constant((value + 0.0).to_bits()))
    }

    pub fn quantity(&mut self, quantity: Quantity) -> Id {
        self.insert(Node::Quantity(quantity))
    }

    pub fn as_constant(&self, id: Id) -> Option<f64> {
        match self.nodes[id] {
            Node::Constant(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    pub fn as_quantity(&self, id: Id) -> Option<Quantity> {
        match self.nodes[id] {
            Node::Quantity(quantity) => Some(quantity),
            _ => None,
        }
    }

    fn as_negation(&self, id: Id) -> Option<Id> {
        match self.nodes[id] {
            Node::Unary(Unary::Negate, a) => Some(a),
            _ => None,
        }
    }

    fn hold(&mut self, relation: Relation, a: Id, b: Id) -> Id {
        match (self.as_constant(a), self.as_constant(b)) {
            (Some(a), Some(b)) => self.constant(relation.apply(a, b)),
            _ => self.insert(Node::Held(relation, a, b)),
        }
    }

    /// A steady term that is 0 when `id` is.
    fn truth(&mut self, id: Id) -> Id {
        if self.is_steady[id] { id } else { self.hold(Relation::Order, id, ZERO) }
    }

    pub fn negate(&mut self, a: Id) -> Id {
        self.unary(Unary::Negate, a)
    }

    pub fn unary(&mut self, operation: Unary, a: Id) -> Id {
        if let Some(a) = self.as_constant(a) {
            return self.constant(operation.apply(a));
        }
        match operation {
            Unary::Negate if let Some(a) = self.as_negation(a) => a,
            _ if self.is_steady[a] => self.insert(Node::Unary(operation, a)),
            Unary::Not => self.binary(Binary::Equal, a, ZERO),
            Unary::Floor => self.hold(Relation::Floor, a, ZERO),
            Unary::Ceiling => {
                let floor = self.hold(Relation::Floor, ZERO, a);
                self.negate(floor)
            }
            Unary::Sign => {
                let [above, below] = [(ZERO, a), (a, ZERO)].map(|(a, b)| self.hold(Relation::Less, a, b));
                self.binary(Binary::Subtract, above, below)
            }
            _ => self.insert(Node::Unary(operation, a)),
        }
    }

    pub fn binary(&mut self, operation: Binary, a: Id, b: Id) -> Id {
        use Binary::*;
        match (operation, self.as_constant(a), self.as_constant(b)) {
            (_, Some(a), Some(b)) => self.constant(operation.apply(a, b)),
            (Add, Some(0.0), _) | (Multiply, Some(1.0), _) => b,
            (Add | Subtract, _, Some(0.0)) | (Multiply | Divide | Power, _, Some(1.0)) => a,
            (Multiply | Divide, Some(0.0), _) | (Multiply, _, Some(0.0)) => ZERO,
            (Subtract, Some(0.0), _) | (Multiply, Some(-1.0), _) => self.negate(b),
            (Multiply | Divide, _, Some(-1.0)) => self.negate(a),
            (Power, _, Some(0.0)) => ONE,
            (Power, _, Some(2.0)) => self.binary(Multiply, a, a),
            (Subtract, ..) if a == b => ZERO,
            (Add, ..) if let Some(b) = self.as_negation(b) => self.binary(Subtract, a, b),
            (Add, ..) if let Some(a) = self.as_negation(a) => self.binary(Subtract, b, a),
            (Subtract, ..) if let Some(b) = self.as_negation(b) => self.binary(Add, a, b),
            _ if self.is_steady[a] && self.is_steady[b] => self.insert(Node::Binary(operation, a, b)),
            (Less, ..) => self.hold(Relation::Less, a, b),
            (AtMost, ..) => self.hold(Relation::AtMost, a, b),
            (Greater, ..) => self.hold(Relation::Less, b, a),
            (AtLeast, ..) => self.hold(Relation::AtMost, b, a),
            (Equal | NotEqual, ..) => {
                let order = self.hold(Relation::Order, a, b);
                self.binary(operation, order, ZERO)
            }
            (And | Or, ..) => {
                let [a, b] = [a, b].map(|it| self.truth(it));
                self.binary(operation, a, b)
            }
            (Remainder, ..) => self.remainder(a, b),
            _ => self.insert(Node::Binary(operation, a, b)),
        }
    }

    /// With the sign of `a`, and one event for each jump.
    fn remainder(&mut self, a: Id, b: Id) -> Id {
        let quotient = self.binary(Binary::Divide, a, b);
        let size = self.unary(Unary::Abs, quotient);
        let whole = self.unary(Unary::Floor, size);
        let (is_negative, opposite) = (self.binary(Binary::Less, quotient, ZERO), self.negate(whole));
        let truncated = self.choose(is_negative, opposite, whole);
        let multiple = self.binary(Binary::Multiply, truncated, b);
        self.binary(Binary::Subtract, a, multiple)
    }

    pub fn choose(&mut self, condition: Id, a: Id, b: Id) -> Id {
        match self.as_constant(condition) {
            Some(0.0) => b,
            Some(_) => a,
            None if a == b => a,
            None => {
                let condition = self.truth(condition);
                self.insert(Node::Choose(condition, a, b))
            }
        }
    }

    /// The term `id` with other operands.
    pub fn rebuild(&mut self, id: Id, new: impl Fn(Id) -> Id) -> Id {
        match self.nodes[id] {
            node if node.operands().next().is_some() && node.operands().all(|it| new(it) == it) => id,
            Node::Held(relation, a, b) => self.hold(relation, new(a), new(b)),
            Node::Unary(operation, a) => self.unary(operation, new(a)),
            Node::Binary(operation, a, b) => self.binary(operation, new(a), new(b)),
            Node::Choose(condition, a, b) => self.choose(new(condition), new(a), new(b)),
            _ => id,
        }
    }

    /// `root` and the terms in it, operands first, leaving out those that are `known` and what only they hold.
    pub fn cone(&self, root: Id, known: impl Fn(Id) -> bool) -> Vec<Id> {
        let (mut seen, mut pending, mut cone) = (FxHashSet::default(), vec![root], Vec::new());
        while let Some(id) = pending.pop() {
            if !known(id) && seen.insert(id) {
                cone.push(id);
                pending.extend(self.nodes[id].operands());
            }
        }
        cone.sort_unstable();
        cone
    }

    /// The terms in `root` that are not steady, operands first.
    pub fn moving(&self, root: Id) -> Vec<Id> {
        self.cone(root, |id| self.is_steady[id])
    }

    /// Those outside held relations.
    pub fn quantities(&self, root: Id) -> Vec<Quantity> {
        self.moving(root).into_iter().filter_map(|id| self.as_quantity(id)).collect()
    }

    /// Replaces quantities outside held relations.
    pub fn substitute(&mut self, root: Id, new: impl Fn(Quantity) -> Option<Id>) -> Id {
        let mut done = FxHashMap::default();
        for id in self.moving(root) {
            let replaced = self.as_quantity(id).and_then(&new);
            let replaced = replaced.unwrap_or_else(|| self.rebuild(id, |it| *done.get(&it).unwrap_or(&it)));
            if replaced != id {
                done.insert(id, replaced);
            }
        }
        *done.get(&root).unwrap_or(&root)
    }
}
