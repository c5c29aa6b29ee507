//! Compiled expressions, and the specialisation of closures on the kinds of their operands.

use super::{Evaluator, Outcome, scalars, statements, values};
use crate::expr::{AttributeOf, Expr, Holder, Kind};
use crate::ids::Register;
use crate::value::Value;

pub type Thunk<T> = Box<dyn Fn(&mut Evaluator) -> Outcome<T> + Send + Sync>;

pub(super) fn thunk<T>(run: impl Fn(&mut Evaluator) -> Outcome<T> + Send + Sync + 'static) -> Thunk<T> {
    Box::new(run)
}

/// A Rust type that an expression can be evaluated to.
pub trait Native: Clone + Send + Sync + 'static {
    fn of(value: &Value) -> Self;
    fn from_value(value: Value) -> Self;
    fn into_value(self) -> Value;
    /// Overwrites a value of the same type.
    fn store(self, place: &mut Value);
    /// Compiles an expression that does more than name a value.
    fn compile(expr: &Expr) -> Thunk<Self>;
}

macro_rules! scalar {
    ($type:ty, $variant:ident, $read:ident, $compile:path) => {
        impl Native for $type {
            #[inline(always)]
            fn of(value: &Value) -> Self {
                value.$read()
            }

            #[inline(always)]
            fn from_value(value: Value) -> Self {
                // A scalar owns nothing, so the call that would drop it can be spared.
                std::mem::ManuallyDrop::new(value).$read()
            }

            #[inline(always)]
            fn into_value(self) -> Value {
                Value::$variant(self)
            }

            #[inline(always)]
            fn store(self, place: &mut Value) {
                match place {
                    Value::$variant(old) => *old = self,
                    other => other.set(Value::$variant(self)),
                }
            }

            fn compile(expr: &Expr) -> Thunk<Self> {
                $compile(expr)
            }
        }
    };
}

scalar!(bool, Bool, as_bool, scalars::boolean);
scalar!(i64, Int, as_int, scalars::integer);
scalar!(f64, Float, as_float, scalars::real);

/// Statements.
impl Native for () {
    fn of(_: &Value) {}

    fn from_value(_: Value) {}

    fn into_value(self) -> Value {
        Value::Unit
    }

    fn store(self, _: &mut Value) {}

    fn compile(expr: &Expr) -> Thunk<Self> {
        statements::compile(expr)
    }
}

impl Native for Value {
    #[inline(always)]
    fn of(value: &Value) -> Self {
        value.clone()
    }

    #[inline(always)]
    fn from_value(value: Value) -> Self {
        value
    }

    #[inline(always)]
    fn into_value(self) -> Value {
        self
    }

    #[inline(always)]
    fn store(self, place: &mut Value) {
        place.set(self);
    }

    fn compile(expr: &Expr) -> Thunk<Self> {
        values::compile(expr)
    }
}

/// An expression, ready to run. One that only names a value needs no call.
#[repr(u8)]
pub enum Operand<T> {
    OfNode(OfNode),
    Constant(Constant<T>),
    OfEdge(Register, u16),
    Local(u16),
    ScopeField(u8, u16),
    Computed(Thunk<T>),
}

/// An attribute of a matched node.
#[derive(Clone, Copy)]
pub struct OfNode(Register, u16);

pub struct Constant<T>(T);

pub trait Read<T>: Send + Sync + 'static {
    fn read(&self, evaluator: &mut Evaluator) -> Outcome<T>;
}

impl<T: Native> Read<T> for OfNode {
    #[inline(always)]
    fn read(&self, evaluator: &mut Evaluator) -> Outcome<T> {
        Ok(T::of(self.peek(evaluator)))
    }
}

impl<T: Native> Read<T> for Constant<T> {
    #[inline(always)]
    fn read(&self, _: &mut Evaluator) -> Outcome<T> {
        Ok(self.0.clone())
    }
}

impl<T: Native> Read<T> for Thunk<T> {
    #[inline(always)]
    fn read(&self, evaluator: &mut Evaluator) -> Outcome<T> {
        self(evaluator)
    }
}

impl<T: Native> Read<T> for Operand<T> {
    #[inline(always)]
    fn read(&self, evaluator: &mut Evaluator) -> Outcome<T> {
        self.get(evaluator)
    }
}

impl OfNode {
    #[inline(always)]
    pub(super) fn peek(self, evaluator: &Evaluator) -> &Value {
        evaluator.model.graph.node_value(evaluator.node(self.0), self.1)
    }
}

impl<T: Native> Operand<T> {
    pub fn new(expr: &Expr) -> Self {
        match expr.kind {
            Kind::Constant(ref value) => Self::constant(T::of(value)),
            Kind::Attribute(AttributeOf { holder: Holder::Node(node), slot, .. }) => {
                Self::OfNode(OfNode(node, slot))
            }
            Kind::Attribute(AttributeOf { holder: Holder::Edge(edge), slot, .. }) => Self::OfEdge(edge, slot),
            Kind::Local(index) => Self::Local(index),
            Kind::ScopeField(record, field) => Self::ScopeField(record, field),
            _ => Self::Computed(stacker::maybe_grow(1 << 17, 1 << 22, || T::compile(expr))),
        }
    }

    pub fn constant(value: T) -> Self {
        Self::Constant(Constant(value))
    }

    #[inline(always)]
    pub fn get(&self, evaluator: &mut Evaluator) -> Outcome<T> {
        Ok(T::of(match self {
            Self::Computed(thunk) => return thunk(evaluator),
            Self::Constant(constant) => return constant.read(evaluator),
            Self::OfNode(attribute) => attribute.peek(evaluator),
            Self::OfEdge(edge, slot) => evaluator.model.graph.edge_value(evaluator.edge(*edge), *slot),
            Self::Local(index) => evaluator.local(*index),
            Self::ScopeField(record, field) => evaluator.scope_field(*record, *field),
        }))
    }

    pub fn into_thunk(self) -> Thunk<T> {
        match self {
            Self::Computed(thunk) => thunk,
            other => thunk(move |evaluator| other.get(evaluator)),
        }
    }
}

impl Operand<Value> {
    /// The value, if it is stored somewhere.
    #[inline(always)]
    pub(super) fn peek<'a>(&'a self, evaluator: &'a Evaluator) -> Option<&'a Value> {
        Some(match self {
            Self::Computed(_) => return None,
            Self::Constant(constant) => &constant.0,
            Self::OfNode(attribute) => attribute.peek(evaluator),
            Self::OfEdge(edge, slot) => evaluator.model.graph.edge_value(evaluator.edge(*edge), *slot),
            Self::Local(index) => evaluator.local(*index),
            Self::ScopeField(record, field) => evaluator.scope_field(*record, *field),
        })
    }

    /// Looks at the value, which is copied only if it has to be computed.
    #[inline(always)]
    pub fn inspect<R>(&self, evaluator: &mut Evaluator, look: impl FnOnce(&Value) -> R) -> Outcome<R> {
        let mut computed = None;
        let value = match self.peek(evaluator) {
            Some(stored) => stored,
            None => computed.insert(self.compute(evaluator)?),
        };
        let result = look(value);
        computed.into_iter().for_each(Value::discard);
        Ok(result)
    }

    #[inline(always)]
    pub fn copy_to(&self, evaluator: &mut Evaluator, place: &mut Value) -> Outcome<()> {
        match self.peek(evaluator) {
            Some(stored) => place.set_from(stored),
            None => place.set(self.compute(evaluator)?),
        }
        Ok(())
    }

    #[inline(never)]
    fn compute(&self, evaluator: &mut Evaluator) -> Outcome<Value> {
        self.get(evaluator)
    }

    pub(super) fn all(exprs: &[Expr]) -> Vec<Self> {
        exprs.iter().map(Self::new).collect()
    }
}

/// Evaluates `$body` with `$name` as a [`Read`] of a type of its own for each common kind of
/// operand, so that the closure in it tests nothing at run time that is known now.
macro_rules! specialise {
    ($operand:expr, |$name:ident| $body:expr) => {
        match $operand {
            Operand::OfNode($name) => $body,
            Operand::Constant($name) => $body,
            Operand::Computed($name) => $body,
            $name => $body,
        }
    };
}
pub(super) use specialise;

/// Evaluates `$body` with `$alias` as the [`Native`] type for values of `$ty`.
macro_rules! by_type {
    ($ty:expr, |$alias:ident| $body:expr) => {
        match $ty {
            Type::Bool => {
                type $alias = bool;
                $body
            }
            Type::Int => {
                type $alias = i64;
                $body
            }
            Type::Float => {
                type $alias = f64;
                $body
            }
            _ => {
                type $alias = Value;
                $body
            }
        }
    };
}
pub(super) use by_type;
