//! The values that `let` names: expressions, and aggregates over the matches of a pattern.

use super::{Context, Matcher, Order, OrderKey, Plan, Role};
use crate::expr::{Expr, Formula, Kind, Outcome};
use crate::ids::Register;
use crate::text::yaml::{Fields, Node};
use crate::text::{Diagnostic, Diagnostics, Span};
use crate::value::{Type, Value};
use graphwright_runtime::int;
use std::sync::Arc;

pub const FOLDS: [&str; 6] = ["count", "sum", "min", "max", "first", "list"];
/// The keys of an aggregate, beside the one that says which it is.
const OTHER_KEYS: [&str; 9] =
    ["doc", "match", "let", "where", "unless", "require", "injective", "order", "else"];

/// The keys of an aggregate.
pub fn aggregate_keys() -> Vec<&'static str> {
    [&FOLDS[..], &OTHER_KEYS, &["in"]].concat()
}

pub struct NamedValue {
    pub register: Register,
    /// Of its name.
    pub span: Span,
    /// For an aggregate, what each match gives.
    pub value: Formula<Value>,
    pub aggregate: Option<Aggregate>,
    /// `value` is a list, and there is a match for each of its items.
    pub is_item: bool,
    pub(super) inputs: Vec<Register>,
}

pub struct Aggregate {
    pub fold: Fold,
    pub plan: Plan,
    /// The value of [`Fold::First`] where nothing matches. Without it the match fails there.
    pub otherwise: Option<Formula<Value>>,
}

/// `count` is a sum of ones, and `min` and `max` are the first in an order.
#[derive(Clone, Copy, PartialEq)]
pub enum Fold {
    Sum,
    First,
    List,
}

impl Aggregate {
    /// Whether the outer pattern fails where this one has no match.
    pub fn may_have_no_value(&self) -> bool {
        self.fold == Fold::First && self.otherwise.is_none()
    }
}

impl NamedValue {
    fn new(register: Register, span: Span, value: Expr, aggregate: Option<Aggregate>) -> Self {
        let mut inputs = value.registers();
        if let Some(Aggregate { plan, otherwise, .. }) = &aggregate {
            inputs.retain(|register| register.index() < plan.pattern.registers.start);
            inputs.extend(plan.pattern.outer_registers());
            inputs.extend(otherwise.iter().flat_map(|value| value.registers()));
        }
        inputs.sort();
        inputs.dedup();
        Self { register, span, value: Formula::new(value), aggregate, is_item: false, inputs }
    }

    /// The registers that must be bound before it can be computed.
    pub fn inputs(&self) -> Vec<Register> {
        self.inputs.clone()
    }

    pub(crate) fn needs_guards(&self) -> bool {
        self.value.needs_guards()
            || self.aggregate.as_ref().is_some_and(|Aggregate { plan, otherwise, .. }| {
                plan.pattern.needs_guards() || otherwise.iter().any(|value| value.needs_guards())
            })
    }
}

impl Context<'_> {
    /// Reads `let`, and declares its variables.
    pub(super) fn read_values(&mut self, fields: Fields<'_>) -> Result<Vec<Arc<NamedValue>>, Diagnostics> {
        let Some(map) = fields.get("let") else { return Ok(Vec::new()) };
        let entries: Vec<_> = map.entries("a map of values by name")?.collect();
        // All get their registers first, so that no aggregate's pattern uses one of those.
        let reserve = |(key, _): &(Node<'_>, _)| self.declare(None, Type::Unit, &key.span(), Role::Value);
        let registers = entries.iter().map(reserve).collect::<Result<Vec<_>, _>>()?;
        let mut values = Vec::new();
        for ((key, written), register) in entries.into_iter().zip(registers) {
            let name = self.new_name(key)?;
            let (value, aggregate) = match written.is_map() {
                true if let Some(list) = written.get("in") => (self.read_list(written, list)?, None),
                true => self.read_aggregate(written).map(|(value, aggregate)| (value, Some(aggregate)))?,
                false => (self.read_expression(written, None)?, None),
            };
            let variable = &mut self.variables[register.index()];
            let is_list = aggregate.as_ref().is_some_and(|aggregate| aggregate.fold == Fold::List);
            let is_item = written.get("in").is_some();
            variable.name = name.into();
            variable.ty = match value.ty {
                Type::List(item) if is_item => *item,
                ty if is_list => Type::list(ty),
                ty => ty,
            };
            if matches!(value.ty, Type::Unit | Type::Never) {
                return Err(written
                    .error("this has no value")
                    .with_hint("leave out a `;` at its end")
                    .into());
            }
            values.push(Arc::new(NamedValue {
                is_item,
                ..NamedValue::new(register, key.span(), value, aggregate)
            }));
        }
        Ok(values)
    }

    fn read_list(&self, holder: Node<'_>, written: Node<'_>) -> Result<Expr, Diagnostics> {
        holder.fields("a value with `in`", &["doc", "in"])?;
        match self.read_expression(written, None)? {
            list @ Expr { ty: Type::List(_), .. } => Ok(list),
            other => {
                let error = written.error(format!("expected a list, found {}", other.ty.describe()));
                Err(error.with_hint("`range(0, n, 1)` is the list of the ints below n").into())
            }
        }
    }

    fn read_aggregate(&self, node: Node<'_>) -> Result<(Expr, Aggregate), Diagnostics> {
        let fields = node.fields("an aggregate", &aggregate_keys())?;
        let given: Vec<_> = FOLDS.iter().filter_map(|&kind| Some((kind, fields.get(kind)?))).collect();
        let [(kind, operand)] = given[..] else {
            let error = node.error(format!("an aggregate has exactly one of `{}`", FOLDS.join("`, `")));
            return Err(error
                .with_hint("as in `{count: PATTERN}` or `{sum: a.weight, match: PATTERN}`")
                .into());
        };
        let misplaced: &[_] = match kind {
            "count" => &["match", "order", "else"],
            "min" | "max" => &["order"],
            "first" => &[],
            _ => &["else"],
        };
        if let Some((key, value)) = misplaced.iter().find_map(|key| Some((key, fields.get(key)?))) {
            let error = value.error(format!("`{key}` does not go with `{kind}`"));
            return Err(error.with_hint("`count` takes the pattern; `order` is for `first`, `list` and `sum`, and `else` for `min`, `max` and `first`").into());
        }
        let (mut inner, text) =
            (self.clone(), if kind == "count" { operand } else { fields.require("match")? });
        let mut pattern = inner.read_pattern_in(Some(text), fields)?;
        if let (Order::Random, Some(order)) = (&pattern.order, fields.get("order")) {
            return Err(order.error("matching cannot draw").with_hint("order by `min` or `max`").into());
        }
        let mut value = match kind {
            "count" => Expr::new(Kind::Constant(Value::Int(1)), Type::Int, &operand.span()),
            _ => inner.read_expression(operand, None)?,
        };
        let mut otherwise = None;
        if let Some(written) = fields.get("else") {
            // As with the branches of an `if`, an int beside a float is a float.
            if value.ty == Type::Int && self.read_expression(written, None)?.ty == Type::Float {
                value = inner.read_expression(operand, Some(Type::Float))?;
            }
            let fallback = self.read_expression(written, Some(value.ty))?;
            otherwise = Some(Formula::new(fallback));
        }
        let fold = match kind {
            "count" | "sum" if value.ty.is_number() => Fold::Sum,
            "sum" => {
                return Err(operand
                    .error(format!("{} cannot be summed", value.ty.describe()))
                    .with_hint("`sum` takes a number, and `list` anything")
                    .into());
            }
            "list" => Fold::List,
            "first" => Fold::First,
            _ => {
                pattern.order = Order::Keys(vec![OrderKey::new(value.clone(), kind == "max")?]);
                Fold::First
            }
        };
        Ok((value, Aggregate { fold, plan: Plan::new(pattern, self.metamodel), otherwise }))
    }
}

impl Matcher {
    /// Puts the first item of a list in its register or, `again`, the next. The register's element
    /// is the cursor.
    pub fn take_item(&mut self, named: &NamedValue, again: bool) -> Outcome<bool> {
        let at = named.register.index();
        if !again {
            self.lists[at] = named.value.get(&mut self.evaluator)?;
        }
        let index = if again { self.evaluator.registers[at] + 1 } else { 0 };
        let Some(item) = self.lists[at].as_list().get(index as usize) else { return Ok(false) };
        self.evaluator.registers[at] = index;
        self.evaluator.values[at].set_from(item);
        Ok(true)
    }

    /// Puts the value in its register. False if it has none.
    pub fn compute(&mut self, named: &NamedValue) -> Outcome<bool> {
        let value = match &named.aggregate {
            None => Some(named.value.get(&mut self.evaluator)?),
            Some(aggregate) => self.recall(named, |matcher| matcher.fold(named, aggregate))?,
        };
        Ok(value.map(|value| self.evaluator.values[named.register.index()].set(value)).is_some())
    }

    fn fold(&mut self, named: &NamedValue, aggregate: &Aggregate) -> Outcome<Option<Value>> {
        let Aggregate { fold, plan, otherwise } = aggregate;
        Ok(Some(match fold {
            Fold::First => match otherwise {
                _ if self.find(plan, None, None)? => named.value.get(&mut self.evaluator)?,
                Some(otherwise) => otherwise.get(&mut self.evaluator)?,
                None => return Ok(None),
            },
            Fold::List => {
                let mut items = Vec::new();
                self.visit(plan, |evaluator| named.value.get(evaluator).map(|item| items.push(item)))?;
                Value::list(items)
            }
            Fold::Sum => {
                let mut sum = named.value.ty.zero();
                self.visit(plan, |evaluator| {
                    sum = match named.value.get(evaluator)? {
                        Value::Int(term) => Value::Int(
                            int::add(sum.as_int(), term)
                                .map_err(|fault| evaluator.raise(Diagnostic::from(fault).at(&named.span)))?,
                        ),
                        term => Value::Float(sum.as_float() + term.as_float()),
                    };
                    Ok(())
                })?;
                sum
            }
        }))
    }
}
