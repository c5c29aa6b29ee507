//! Booleans, integers and floats.

use super::operand::{Native, Operand, Read, Thunk, specialise, thunk};
use super::{Evaluator, Outcome, values};
use crate::expr::{Arithmetic, Comparison, Expr, Kind};
use crate::value::{Type, Value};
use graphwright_runtime::{Fault, float, int};
use std::cmp::Ordering;

#[inline(always)]
fn binary<T: Native, R>(
    [left, right]: &[Expr; 2],
    combine: impl Fn(&mut Evaluator, T, T) -> Outcome<R> + Send + Sync + 'static,
) -> Thunk<R> {
    let (left, right) = (Operand::<T>::new(left), Operand::<T>::new(right));
    specialise!(left, |left| specialise!(right, |right| thunk(move |evaluator| {
        let (left, right) = (left.read(evaluator)?, right.read(evaluator)?);
        combine(evaluator, left, right)
    })))
}

fn unary<T: Native, R>(operand: &Expr, map: impl Fn(T) -> R + Send + Sync + 'static) -> Thunk<R> {
    specialise!(Operand::<T>::new(operand), |operand| thunk(move |evaluator| operand
        .read(evaluator)
        .map(&map)))
}

/// Compares two values of any type, and hands the order to `decide`.
fn ordered<R>(pair: &[Expr; 2], decide: impl Fn(Option<Ordering>) -> R + Send + Sync + 'static) -> Thunk<R> {
    match pair[0].ty {
        Type::Int => binary(pair, move |_, a: i64, b| Ok(decide(Some(a.cmp(&b))))),
        Type::Float => binary(pair, move |_, a: f64, b| Ok(decide(a.partial_cmp(&b)))),
        _ => compound(pair, move |a, b| decide(a.partial_cmp(b))),
    }
}

fn compound<R>(pair: &[Expr; 2], combine: impl Fn(&Value, &Value) -> R + Send + Sync + 'static) -> Thunk<R> {
    match pair.each_ref().map(Operand::<Value>::new) {
        [Operand::OfNode(a), Operand::OfNode(b)] => {
            thunk(move |evaluator| Ok(combine(a.peek(evaluator), b.peek(evaluator))))
        }
        [a, b] => thunk(move |evaluator| match (a.peek(evaluator), b.peek(evaluator)) {
            (Some(a), Some(b)) => Ok(combine(a, b)),
            _ => Ok(combine(&a.get(evaluator)?, &b.get(evaluator)?)),
        }),
    }
}

fn comparison(comparison: Comparison, pair: &[Expr; 2]) -> Thunk<bool> {
    let (is_equality, wanted) =
        (matches!(comparison, Comparison::Equal | Comparison::NotEqual), comparison == Comparison::Equal);
    match (pair[0].ty, &pair[1].kind) {
        (Type::Bool, Kind::Constant(Value::Bool(constant))) if is_equality => {
            let wanted = wanted == *constant;
            unary(&pair[0], move |value: bool| value == wanted)
        }
        (Type::Str | Type::Enum(_), _) if is_equality => {
            compound(pair, move |a, b| (a.as_text() == b.as_text()) == wanted)
        }
        _ => ordered(pair, move |order| comparison.holds(order)),
    }
}

pub fn boolean(expr: &Expr) -> Thunk<bool> {
    match &expr.kind {
        Kind::Not(operand) => unary(operand, |value: bool| !value),
        Kind::And(pair) | Kind::Or(pair) => {
            let ([left, right], decisive) =
                (pair.each_ref().map(Operand::<bool>::new), matches!(expr.kind, Kind::Or(_)));
            specialise!(left, |left| thunk(move |evaluator| {
                let left: bool = left.read(evaluator)?;
                if left == decisive { Ok(left) } else { right.get(evaluator) }
            }))
        }
        Kind::Compare(which, pair) => comparison(*which, pair),
        Kind::CompareInTurn(which, pairs) => {
            let (which, orders) =
                (*which, pairs.iter().map(|pair| ordered(pair, |order| order)).collect::<Vec<_>>());
            thunk(move |evaluator| {
                for order in &orders {
                    match order(evaluator)? {
                        Some(Ordering::Equal) => {}
                        order => return Ok(which.holds(order)),
                    }
                }
                Ok(which.holds(Some(Ordering::Equal)))
            })
        }
        _ => values::general(expr),
    }
}

fn fallible<T: Native>(
    expr: &Expr,
    pair: &[Expr; 2],
    operate: impl Fn(T, T) -> Result<T, Fault> + Send + Sync + 'static,
) -> Thunk<T> {
    let span = expr.span.clone();
    binary(pair, move |evaluator, a, b| evaluator.located(operate(a, b), &span))
}

pub fn integer(expr: &Expr) -> Thunk<i64> {
    match &expr.kind {
        Kind::Negate(operand) => {
            let zero = Expr::new(Kind::Constant(Value::Int(0)), Type::Int, &expr.span);
            fallible(expr, &[zero, (**operand).clone()], int::sub)
        }
        Kind::Arithmetic(Arithmetic::Add, pair) => fallible(expr, pair, int::add),
        Kind::Arithmetic(Arithmetic::Subtract, pair) => fallible(expr, pair, int::sub),
        Kind::Arithmetic(Arithmetic::Multiply, pair) => fallible(expr, pair, int::mul),
        Kind::Arithmetic(Arithmetic::Divide, pair) => fallible(expr, pair, int::div),
        Kind::Arithmetic(Arithmetic::Remainder, pair) => fallible(expr, pair, int::rem),
        _ => values::general(expr),
    }
}

pub fn real(expr: &Expr) -> Thunk<f64> {
    match &expr.kind {
        Kind::Negate(operand) => unary(operand, |value: f64| -value),
        Kind::ToFloat(operand) => unary(operand, |value: i64| value as f64),
        Kind::Arithmetic(Arithmetic::Add, pair) => binary(pair, |_, a: f64, b| Ok(a + b)),
        Kind::Arithmetic(Arithmetic::Subtract, pair) => binary(pair, |_, a: f64, b| Ok(a - b)),
        Kind::Arithmetic(Arithmetic::Multiply, pair) => binary(pair, |_, a: f64, b| Ok(a * b)),
        Kind::Arithmetic(Arithmetic::Divide, pair) => fallible(expr, pair, float::div),
        Kind::Arithmetic(Arithmetic::Remainder, pair) => fallible(expr, pair, float::rem),
        _ => values::general(expr),
    }
}
