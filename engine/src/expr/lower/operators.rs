//! The operators that are not plain built-in functions.

use super::convert::{join, storable};
use super::{Lowerer, after};
use crate::expr::syntax::{Ast, Form};
use crate::expr::{Arithmetic, Comparison, Expr, Kind};
use crate::text::{Result, Span};
use crate::value::{Type, Value};

fn lookup<T: Copy>(symbols: &[(&str, T)], symbol: &str) -> Option<T> {
    symbols.iter().find(|(other, _)| *other == symbol).map(|(_, meaning)| *meaning)
}

impl Lowerer<'_> {
    /// The operators that look at how their operands are written.
    pub(super) fn special_operator(
        &mut self,
        symbol: &str,
        operands: &[Ast],
        span: &Span,
    ) -> Result<Option<Expr>> {
        let [left, right] = operands else { return Ok(None) };
        let comparison = lookup(&Comparison::SYMBOLS, symbol);
        Ok(Some(match (symbol, comparison, &left.form, &right.form) {
            ("&&" | "||", ..) => {
                let pair = Box::new([self.typed(left, Type::Bool)?, self.typed(right, Type::Bool)?]);
                Expr::new(if symbol == "&&" { Kind::And(pair) } else { Kind::Or(pair) }, Type::Bool, span)
            }
            ("??", ..) => self.fallback(left, right, span)?,
            (".." | "..=", ..) => {
                return Err(span
                    .error("a range cannot be kept")
                    .with_hint("use it after `in`, or as a case of `switch`"));
            }
            ("contains", ..) => {
                let Some((bounds, inclusive)) = self.range(left)? else { return Ok(None) };
                let value = self.typed(right, Type::Int)?;
                self.within(value, bounds, inclusive, span)?
            }
            (_, Some(comparison), Form::Array(left), Form::Array(right)) if left.len() == right.len() => {
                let mut pairs = Vec::new();
                for (left, right) in left.iter().zip(right) {
                    let pair = [self.expr(left)?, self.expr(right)?];
                    pairs.push(self.comparable(comparison, pair, span)?);
                }
                Expr::new(Kind::CompareInTurn(comparison, pairs), Type::Bool, span)
            }
            _ => return Ok(None),
        }))
    }

    pub(super) fn within(
        &mut self,
        value: Expr,
        [low, high]: [Expr; 2],
        inclusive: bool,
        span: &Span,
    ) -> Result<Expr> {
        let mut setup = Vec::new();
        let [low, high, value] = [low, high, value].map(|operand| self.repeatable(operand, &mut setup));
        let above = self.apply(">=", vec![value.clone(), low], span)?;
        let below = self.apply(if inclusive { "<=" } else { "<" }, vec![value, high], span)?;
        Ok(after(setup, Expr::new(Kind::And(Box::new([above, below])), Type::Bool, span)))
    }

    /// What gives the value of `operand` however often it is evaluated.
    fn repeatable(&mut self, operand: Expr, setup: &mut Vec<Expr>) -> Expr {
        use Kind::*;
        // What is stored is read again, as a copy of a map would make its next change slow.
        let mut is_computed = |part: &Expr| {
            !matches!(
                part.kind,
                Constant(_) | Local(_) | Parameter(_) | Attribute(_) | ScopeField(..) | Field(..) | Item(_)
            )
        };
        let is_stored =
            !operand.any(&mut is_computed) && (!operand.needs_guards() || matches!(operand.ty, Type::Map(_)));
        if is_stored { operand } else { self.keep(operand, setup) }
    }

    /// `map[key] ?? otherwise`.
    fn fallback(&mut self, item: &Ast, otherwise: &Ast, span: &Span) -> Result<Expr> {
        let (mut item, otherwise, mut setup) = (self.expr(item)?, self.expr(otherwise)?, Vec::new());
        if item.ty == Type::Unknown {
            self.learn(&item, otherwise.ty);
            return Ok(Expr { ty: otherwise.ty, ..self.postponed(span) });
        }
        let operands = match &mut item.kind {
            Kind::Item(operands) if matches!(operands[0].ty, Type::Map(_)) => operands,
            // A `#{...}` that has this key may not have shown yet that it is a map.
            Kind::Field(..) => return Ok(item),
            _ => {
                return Err(span
                    .error("`??` needs the item of a map on its left")
                    .with_hint("write `map[key] ?? fallback`"));
            }
        };
        for operand in operands.iter_mut().rev() {
            *operand = self.repeatable(operand.clone(), &mut setup);
        }
        let [map, key] = (**operands).clone();
        let ty = join(item.ty, otherwise.ty).unwrap_or(item.ty);
        let has_key = self.apply("contains", vec![map, key], span)?;
        let parts = [has_key, self.convert(item, ty)?, self.convert(otherwise, ty)?];
        Ok(after(setup, Expr::new(Kind::If(Box::new(parts)), ty, span)))
    }

    /// `Err` gives the operands back, if this is not an operator on their types.
    pub(super) fn operator(
        &mut self,
        symbol: &str,
        operands: Vec<Expr>,
        span: &Span,
    ) -> Result<Result<Expr, Vec<Expr>>> {
        let operands = match <[Expr; 2]>::try_from(operands) {
            Ok(pair) => return self.binary(symbol, pair, span),
            Err(operands) => operands,
        };
        let [operand] = match <[Expr; 1]>::try_from(operands) {
            Ok(single) => single,
            Err(operands) => return Ok(Err(operands)),
        };
        let ty = operand.ty;
        let kind = match (symbol, &operand.kind) {
            ("!", _) => {
                return Ok(Ok(Expr::new(
                    Kind::Not(Box::new(self.convert(operand, Type::Bool)?)),
                    Type::Bool,
                    span,
                )));
            }
            ("+", _) if ty.is_number() => operand.kind,
            ("-", Kind::Constant(Value::Float(value))) => Kind::Constant(Value::Float(-value)),
            ("-", _) if ty.is_number() => Kind::Negate(Box::new(operand)),
            ("to_string", _) => return self.concat(vec![operand], span).map(Ok),
            _ => return Ok(Err(vec![operand])),
        };
        Ok(Ok(Expr::new(kind, ty, span)))
    }

    fn binary(
        &mut self,
        symbol: &str,
        [left, right]: [Expr; 2],
        span: &Span,
    ) -> Result<Result<Expr, Vec<Expr>>> {
        if let Some(comparison) = lookup(&Comparison::SYMBOLS, symbol) {
            let pair = Box::new(self.comparable(comparison, [left, right], span)?);
            return Ok(Ok(Expr::new(Kind::Compare(comparison, pair), Type::Bool, span)));
        }
        match (lookup(&Arithmetic::SYMBOLS, symbol), join(left.ty, right.ty)) {
            (Some(arithmetic), Some(ty)) if left.ty.is_number() && right.ty.is_number() => {
                let pair = Box::new([self.convert(left, ty)?, self.convert(right, ty)?]);
                Ok(Ok(Expr::new(Kind::Arithmetic(arithmetic, pair), ty, span)))
            }
            (Some(Arithmetic::Add), _) if left.ty.is_text() || right.ty.is_text() => {
                self.concat(vec![left, right], span).map(Ok)
            }
            _ => Ok(Err(vec![left, right])),
        }
    }

    /// Both operands with one type, which the comparison applies to.
    fn comparable(
        &mut self,
        comparison: Comparison,
        [left, right]: [Expr; 2],
        span: &Span,
    ) -> Result<[Expr; 2]> {
        let types = [storable(&left)?, storable(&right)?];
        let needs_order = !matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let ty = match (types, &left.kind, &right.kind) {
            // A misspelt value of an enum is caught here.
            ([ty @ Type::Enum(_), _], _, Kind::Constant(_))
            | ([_, ty @ Type::Enum(_)], Kind::Constant(_), _) => Some(ty),
            _ => join(types[0], types[1]),
        };
        let is_open = |ty: Type| ty.mentions(&|ty| ty == Type::Unknown);
        let Some(ty) = ty.filter(|&ty| !needs_order || ty.is_ordered() || is_open(ty)) else {
            let [left, right] = types.map(Type::describe);
            return Err(span
                .error(format!("`{}` cannot compare {left} with {right}", comparison.symbol()))
                .with_hint(
                    "`==` takes two values of one type; `<` takes numbers, strings or lists of them",
                ));
        };
        Ok([self.convert(left, ty)?, self.convert(right, ty)?])
    }
}
