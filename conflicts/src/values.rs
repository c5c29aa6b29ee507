//! Tests of an attribute against a constant, the values that pass them, and assignments.

use graphwright_engine::expr::{AttributeOf, Comparison, Expr, Holder};
use graphwright_engine::ids::{AttributeId, Register};
use graphwright_engine::metamodel::{Attribute, Metamodel};
use graphwright_engine::pattern::Bound;
use graphwright_engine::value::{Type, Value};
use std::cmp::Ordering;
use std::mem::discriminant;

#[derive(Clone)]
pub struct Test {
    pub attribute: AttributeId,
    comparison: Comparison,
    value: Value,
    /// It passes where the comparison fails. With NaN that is no other comparison.
    is_negated: bool,
}

/// What an assignment does to an attribute.
#[derive(Clone)]
pub enum Change {
    Set(Value),
    /// It adds to an int, in this direction if that is known.
    Shift(Option<Ordering>),
    Unknown,
}

/// The variable of a pattern whose attribute it is.
pub fn register_of(attribute: AttributeOf) -> Option<Register> {
    match attribute.holder {
        Holder::Node(register) | Holder::Edge(register) => Some(register),
        Holder::Local(_) => None,
    }
}

impl Test {
    /// The filter as a test of one element, if it is that simple.
    pub fn of(filter: &Expr, metamodel: &Metamodel) -> Option<(Register, Self)> {
        let Bound { attribute, comparison, value, .. } = Bound::of(filter)?;
        let is_scalar = matches!(value, Value::Bool(_) | Value::Int(_) | Value::Float(_) | Value::Str(_));
        let is_alike = discriminant(&value) == discriminant(&metamodel[attribute.id].default);
        let test = Self { attribute: attribute.id, comparison, value, is_negated: false };
        register_of(attribute).filter(|_| is_scalar && is_alike).map(|register| (register, test))
    }

    /// Passes the values that assigning `value` changes. None for floats, as 0 equals -0.
    pub fn differs_from(attribute: AttributeId, value: &Value) -> Option<Self> {
        let test =
            Self { attribute, comparison: Comparison::NotEqual, value: value.clone(), is_negated: false };
        matches!(value, Value::Bool(_) | Value::Int(_) | Value::Str(_)).then_some(test)
    }

    pub fn negated(&self) -> Self {
        Self { is_negated: !self.is_negated, ..self.clone() }
    }

    pub fn passes(&self, value: &Value) -> bool {
        self.comparison.holds(value.partial_cmp(&self.value)) != self.is_negated
    }

    /// Whether an int that passes still does after it has moved in this direction.
    pub fn survives(&self, direction: Ordering) -> bool {
        let open_end = match self.comparison {
            Comparison::Greater | Comparison::AtLeast => Ordering::Greater,
            Comparison::Less | Comparison::AtMost => Ordering::Less,
            Comparison::Equal | Comparison::NotEqual => return direction.is_eq(),
        };
        direction != if self.is_negated { open_end } else { open_end.reverse() }
    }

    /// Its constant, and the values on both sides of it.
    fn landmarks(&self) -> Vec<Value> {
        match self.value {
            Value::Int(at) => [at, at.saturating_add(1), at.saturating_sub(1)].map(Value::Int).into(),
            Value::Float(at) => [at, at + 1.0, at - 1.0, at + 0.5, at.next_up(), at.next_down(), f64::NAN]
                .map(Value::Float)
                .into(),
            Value::Str(ref at) => ["", "a", "\0"].map(|end| Value::Str(format!("{at}{end}").into())).into(),
            _ => Vec::new(),
        }
    }
}

/// A few plain values of a type: all of them, for a bool or an enum.
pub fn samples(ty: Type) -> Vec<Value> {
    match ty {
        Type::Bool => [false, true].map(Value::Bool).into(),
        Type::Int => [0, 1, 2, -1].map(Value::Int).into(),
        Type::Float => [0.0, 1.0, 2.0, -1.0].map(Value::Float).into(),
        Type::Str => ["", "a"].map(|text| Value::Str(text.into())).into(),
        Type::Enum(choices) => choices.values.iter().cloned().map(Value::Str).collect(),
        other => vec![other.zero()],
    }
}

/// Values that pass all the tests, the plainest first. If any value does, one of these does: the least
/// such value, or the greatest, is at a constant or next to one.
pub fn passing(attribute: &Attribute, tests: &[Test]) -> impl Iterator<Item = Value> {
    let is_open = !matches!(attribute.ty, Type::Enum(_));
    let landmarks = tests.iter().filter(move |_| is_open).flat_map(Test::landmarks);
    let candidates = [attribute.default.clone()].into_iter().chain(samples(attribute.ty)).chain(landmarks);
    candidates.filter(|value| tests.iter().all(|test| test.passes(value)))
}

impl Change {
    /// Whether the two give the same in either order.
    pub fn commutes_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Set(Value::Float(a)), Self::Set(Value::Float(b))) => a.to_bits() == b.to_bits(),
            (Self::Set(a), Self::Set(b)) => a == b,
            (Self::Shift(_), Self::Shift(_)) => true,
            _ => false,
        }
    }
}
