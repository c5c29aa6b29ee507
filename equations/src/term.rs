//! Expressions as the caller builds them.

use crate::{Binary, Unary};
use std::fmt;
use std::sync::Arc;

/// An expression over floats, in which false is 0 and true is 1. Clones share it.
#[derive(Clone)]
pub struct Term(Arc<Shared>);

struct Shared {
    head: Head,
    operands: Vec<Term>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Head {
    Constant(f64),
    Time,
    Variable(usize),
    Derivative,
    Unary(Unary),
    Binary(Binary),
    Choose,
}

impl Term {
    fn new(head: Head, operands: Vec<Self>) -> Self {
        Self(Arc::new(Shared { head, operands }))
    }

    pub fn constant(value: f64) -> Self {
        Self::new(Head::Constant(value), Vec::new())
    }

    pub fn time() -> Self {
        Self::new(Head::Time, Vec::new())
    }

    pub fn variable(number: usize) -> Self {
        Self::new(Head::Variable(number), Vec::new())
    }

    /// By time.
    pub fn derivative(&self) -> Self {
        match self.head() {
            Head::Constant(_) => Self::constant(0.0),
            Head::Time => Self::constant(1.0),
            _ => Self::new(Head::Derivative, vec![self.clone()]),
        }
    }

    pub fn unary(operation: Unary, a: Self) -> Self {
        match a.as_constant() {
            Some(a) => Self::constant(operation.apply(a)),
            None => Self::new(Head::Unary(operation), vec![a]),
        }
    }

    pub fn binary(operation: Binary, a: Self, b: Self) -> Self {
        match (operation, a.as_constant(), b.as_constant()) {
            (_, Some(a), Some(b)) => Self::constant(operation.apply(a, b)),
            (Binary::And, Some(known), _) | (Binary::And, _, Some(known)) if known == 0.0 => {
                Self::constant(0.0)
            }
            (Binary::Or, Some(known), _) | (Binary::Or, _, Some(known)) if known != 0.0 => {
                Self::constant(1.0)
            }
            _ => Self::new(Head::Binary(operation), vec![a, b]),
        }
    }

    /// `a` if the condition holds, and else `b`. The other may be undefined.
    pub fn choose(condition: Self, a: Self, b: Self) -> Self {
        match condition.as_constant() {
            Some(0.0) => b,
            Some(_) => a,
            None if a.address() == b.address() => a,
            None => Self::new(Head::Choose, vec![condition, a, b]),
        }
    }

    pub fn as_constant(&self) -> Option<f64> {
        match self.head() {
            Head::Constant(value) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn head(&self) -> Head {
        self.0.head
    }

    pub(crate) fn operands(&self) -> &[Self] {
        &self.0.operands
    }

    /// The same for clones.
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }
}

/// Only the head, since a term can be exponentially larger as a tree.
impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.head().fmt(f)
    }
}

/// Without recursion, which a long sum would overflow.
impl Drop for Shared {
    fn drop(&mut self) {
        while let Some(operand) = self.operands.pop() {
            if let Some(mut last) = Arc::into_inner(operand.0) {
                self.operands.append(&mut last.operands);
            }
        }
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $operation:ident),*) => {$(
        impl std::ops::$name for Term {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self::binary(Binary::$operation, self, other)
            }
        }
    )*};
}

operators!(Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide);
