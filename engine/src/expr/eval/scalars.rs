//! Booleans, integers and floats.

use super::{Evaluator, Outcome};
use crate::expr::{Arithmetic, Expr, Kind};
use crate::value::Type;
use graphwright_runtime::{float, int};
use std::cmp::Ordering;

impl Evaluator {
    #[inline(always)]
    pub fn test(&mut self, expr: &Expr) -> Outcome<bool> {
        self.peek(expr).map(|value| Ok(value.as_bool())).unwrap_or_else(|| self.compute_bool(expr))
    }

    #[inline(always)]
    pub fn int(&mut self, expr: &Expr) -> Outcome<i64> {
        self.peek(expr).map(|value| Ok(value.as_int())).unwrap_or_else(|| self.compute_int(expr))
    }

    #[inline(always)]
    pub(super) fn float(&mut self, expr: &Expr) -> Outcome<f64> {
        self.peek(expr).map(|value| Ok(value.as_float())).unwrap_or_else(|| self.compute_float(expr))
    }

    pub(super) fn compute_bool(&mut self, expr: &Expr) -> Outcome<bool> {
        Ok(match &expr.kind {
            Kind::Not(operand) => !self.test(operand)?,
            Kind::And(pair) => self.test(&pair[0])? && self.test(&pair[1])?,
            Kind::Or(pair) => self.test(&pair[0])? || self.test(&pair[1])?,
            Kind::Compare(comparison, pair) => comparison.holds(self.order(pair)?),
            Kind::CompareInTurn(comparison, pairs) => {
                for pair in pairs {
                    match self.order(pair)? {
                        Some(Ordering::Equal) => {}
                        order => return Ok(comparison.holds(order)),
                    }
                }
                comparison.holds(Some(Ordering::Equal))
            }
            _ => self.compute_other(expr)?.as_bool(),
        })
    }

    #[inline(always)]
    fn order(&mut self, [left, right]: &[Expr; 2]) -> Outcome<Option<Ordering>> {
        Ok(match left.ty {
            Type::Int => Some(self.int(left)?.cmp(&self.int(right)?)),
            Type::Float => self.float(left)?.partial_cmp(&self.float(right)?),
            _ => match (self.peek(left), self.peek(right)) {
                (Some(left), Some(right)) => left.partial_cmp(right),
                _ => self.order_computed(left, right)?,
            },
        })
    }

    #[inline(never)]
    fn order_computed(&mut self, left: &Expr, right: &Expr) -> Outcome<Option<Ordering>> {
        Ok(self.value(left)?.partial_cmp(&self.value(right)?))
    }

    pub(super) fn compute_int(&mut self, expr: &Expr) -> Outcome<i64> {
        let result = match &expr.kind {
            Kind::Negate(operand) => int::neg(self.int(operand)?),
            Kind::Arithmetic(arithmetic, pair) => {
                let (a, b) = (self.int(&pair[0])?, self.int(&pair[1])?);
                match arithmetic {
                    Arithmetic::Add => int::add(a, b),
                    Arithmetic::Subtract => int::sub(a, b),
                    Arithmetic::Multiply => int::mul(a, b),
                    Arithmetic::Divide => int::div(a, b),
                    Arithmetic::Remainder => int::rem(a, b),
                }
            }
            _ => return Ok(self.compute_other(expr)?.as_int()),
        };
        self.located(result, &expr.span)
    }

    pub(super) fn compute_float(&mut self, expr: &Expr) -> Outcome<f64> {
        Ok(match &expr.kind {
            Kind::Negate(operand) => -self.float(operand)?,
            Kind::ToFloat(operand) => self.int(operand)? as f64,
            Kind::Arithmetic(arithmetic, pair) => {
                let (a, b) = (self.float(&pair[0])?, self.float(&pair[1])?);
                match arithmetic {
                    Arithmetic::Add => a + b,
                    Arithmetic::Subtract => a - b,
                    Arithmetic::Multiply => a * b,
                    Arithmetic::Divide => self.located(float::div(a, b), &expr.span)?,
                    Arithmetic::Remainder => self.located(float::rem(a, b), &expr.span)?,
                }
            }
            _ => self.compute_other(expr)?.as_float(),
        })
    }
}
