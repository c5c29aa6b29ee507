//! Values of any type: lists, maps, records, strings and the results of calls.

use super::{Evaluator, Outcome};
use crate::expr::builtins::Implementation;
use crate::expr::{Builtin, Expr, Kind};
use crate::text::Span;
use crate::value::{Record, Type, Value};
use graphwright_runtime::{Fault, ToData, list, map, text};
use std::sync::Arc;

impl Evaluator {
    #[inline]
    pub(super) fn compute(&mut self, expr: &Expr) -> Outcome<Value> {
        match expr.ty {
            Type::Bool => self.compute_bool(expr).map(Value::Bool),
            Type::Int => self.compute_int(expr).map(Value::Int),
            Type::Float => self.compute_float(expr).map(Value::Float),
            _ => self.compute_other(expr),
        }
    }

    /// Everything but the operators on scalars.
    pub(super) fn compute_other(&mut self, expr: &Expr) -> Outcome<Value> {
        match &expr.kind {
            Kind::Node(register) => Ok(Value::Node(self.node(*register))),
            Kind::Edge(register) => Ok(Value::Edge(self.edge(*register))),
            Kind::Builtin(builtin, arguments) => self.builtin(builtin, arguments, &expr.span),
            Kind::Graph(function, arguments) => self.graph_function(*function, arguments, &expr.span),
            Kind::Run(call) => self.run_held(call),
            Kind::Call(function, arguments) => self.call(function.routine(), arguments, &expr.span),
            Kind::Routine(routine) => self.enter(routine, self.stack.len()),
            Kind::Mutate(mutator, place, arguments) => self.mutate(mutator, place, arguments, &expr.span),
            Kind::If(parts) => {
                let branch = if self.test(&parts[0])? { &parts[1] } else { &parts[2] };
                self.value(branch)
            }
            Kind::Block(statements) if expr.ty != Type::Unit => {
                let Some((last, others)) = statements.split_last() else { return Ok(Value::Unit) };
                others.iter().try_for_each(|statement| self.execute(statement))?;
                self.value(last)
            }
            Kind::Block(_) | Kind::Let(..) | Kind::Assign(..) | Kind::While(_) | Kind::For(..) => {
                self.execute(expr).map(|()| Value::Unit)
            }
            Kind::Break | Kind::Continue | Kind::Return(_) => Err(self.jump(expr)),
            _ => self.compute_compound(expr),
        }
    }

    #[inline(never)]
    fn compute_compound(&mut self, expr: &Expr) -> Outcome<Value> {
        let result = match (&expr.kind, expr.ty) {
            (Kind::Scope(record), _) => Ok(self.at(self.scope[usize::from(*record)]).clone()),
            (Kind::Field(record, index), _) => {
                Ok(self.inspect(record, |record| record.as_record().values()[usize::from(*index)].clone())?)
            }
            (Kind::Item(operands), _) => {
                let index = self.value(&operands[1])?;
                self.inspect(&operands[0], |whole| match &index {
                    Value::Int(index) => list::get(whole.as_list(), *index).cloned(),
                    key => map::get(whole.as_map(), key.as_text()).cloned(),
                })?
            }
            (Kind::List(items), _) => {
                Ok(Value::List(Arc::new(items.iter().map(|item| self.value(item)).collect::<Outcome<_>>()?)))
            }
            (Kind::Map(entries), _) => {
                let entries = entries.iter().map(|(key, value)| Ok((key.clone(), self.value(value)?)));
                Ok(Value::Map(Arc::new(entries.collect::<Outcome<_>>()?)))
            }
            (Kind::Record(fields), Type::Record(shape)) => {
                let mut values = vec![Value::Unit; fields.len()];
                for (index, value) in fields {
                    values[usize::from(*index)] = self.value(value)?;
                }
                Ok(Value::Record(Record::new(shape, values)))
            }
            (Kind::Concat(parts), _) => {
                let parts =
                    parts.iter().map(|part| self.inspect(part, Value::show)).collect::<Outcome<Vec<_>>>()?;
                text::concat(&parts).map(Value::Str)
            }
            (Kind::ToEnum(operand), Type::Enum(choices)) => self.inspect(operand, |value| {
                text::one_of(value.as_text().clone(), &choices.values).map(Value::Str)
            })?,
            _ => unreachable!("operators on scalars and plain names are handled before"),
        };
        self.located(result, &expr.span)
    }

    /// Pushes the values of `arguments`, and returns where they start on the stack.
    #[inline(always)]
    pub(super) fn push_all(&mut self, arguments: &[Expr]) -> Outcome<usize> {
        let start = self.stack.len();
        for argument in arguments {
            let value = self.value(argument).inspect_err(|_| self.stack.truncate(start))?;
            self.stack.push(value);
        }
        Ok(start)
    }

    #[inline(never)]
    fn builtin(&mut self, builtin: &Builtin, arguments: &[Expr], span: &Span) -> Outcome<Value> {
        if let (Implementation::Pure(function), [only]) = (builtin.implementation, arguments) {
            let result = self.inspect(only, |value| function(std::slice::from_ref(value)))?;
            return self.located(result, span);
        }
        let start = self.push_all(arguments)?;
        let result: Result<Value, Fault> = match builtin.implementation {
            Implementation::Pure(function) => function(&self.stack[start..]),
            Implementation::Draw(function) => {
                let stack = std::mem::take(&mut self.stack);
                let result = function(self.stream(), &stack[start..]);
                self.stack = stack;
                result
            }
        };
        self.stack.truncate(start);
        self.located(result, span)
    }
}
