//! What can have any type: branches, calls, and the parts of lists, maps and records.

use super::operand::{Native, Operand, Thunk, thunk};
use super::{Evaluator, Outcome, graph, held, routines, statements};
use crate::expr::builtins::Implementation;
use crate::expr::{Builtin, Expr, Kind};
use crate::text::Span;
use crate::value::{Record, Type, Value};
use graphwright_runtime::{ToData, list, map, text};
use std::sync::Arc;

pub fn compile(expr: &Expr) -> Thunk<Value> {
    fn boxed<T: Native>(expr: &Expr) -> Thunk<Value> {
        let scalar = T::compile(expr);
        thunk(move |evaluator| scalar(evaluator).map(T::into_value))
    }
    match expr.ty {
        Type::Bool => boxed::<bool>(expr),
        Type::Int => boxed::<i64>(expr),
        Type::Float => boxed::<f64>(expr),
        _ => general(expr),
    }
}

/// Everything but the operators on scalars.
pub fn general<T: Native>(expr: &Expr) -> Thunk<T> {
    match &expr.kind {
        Kind::If(parts) if expr.ty != Type::Unit => {
            let (test, yes, no) =
                (Operand::<bool>::new(&parts[0]), Operand::<T>::new(&parts[1]), Operand::<T>::new(&parts[2]));
            thunk(move |evaluator| if test.get(evaluator)? { &yes } else { &no }.get(evaluator))
        }
        Kind::Block(all) if let ([others @ .., last], false) = (&all[..], expr.ty == Type::Unit) => {
            let (others, last) = (statements::sequence(others), Operand::<T>::new(last));
            thunk(move |evaluator| others(evaluator).and_then(|()| last.get(evaluator)))
        }
        Kind::Run(call) => held::compile(call),
        &Kind::Variable(register) => thunk(move |evaluator| Ok(T::of(&evaluator.values[register.index()]))),
        Kind::Parameter(index) => {
            let index = usize::from(*index);
            thunk(move |evaluator| Ok(T::of(&evaluator.parameters[index])))
        }
        _ => {
            let value = compound(expr);
            thunk(move |evaluator| value(evaluator).map(T::from_value))
        }
    }
}

fn compound(expr: &Expr) -> Thunk<Value> {
    let span = expr.span.clone();
    match (&expr.kind, expr.ty) {
        (&Kind::Node(register), _) => thunk(move |evaluator| Ok(Value::Node(evaluator.node(register)))),
        (&Kind::Edge(register), _) => thunk(move |evaluator| Ok(Value::Edge(evaluator.edge(register)))),
        (&Kind::Attribute(attribute), _) => {
            thunk(move |evaluator| Ok(evaluator.model.graph.read(evaluator.cell(attribute)).clone()))
        }
        (&Kind::Scope(record), _) => {
            thunk(move |evaluator| Ok(evaluator.at(evaluator.scope[usize::from(record)]).clone()))
        }
        (Kind::Builtin(builtin, arguments), _) => call_builtin(builtin, Operand::all(arguments), span),
        (Kind::Graph(function, arguments), _) => graph::compile(*function, Operand::all(arguments), span),
        (Kind::Call(function, arguments), _) => {
            routines::call(function.clone(), Operand::all(arguments), span)
        }
        (Kind::Routine(routine), _) => {
            let body = routines::Body::new(routine);
            thunk(move |evaluator| body.enter(evaluator, evaluator.stack.len()))
        }
        (Kind::Mutate(mutator, place, arguments), _) => statements::mutate(mutator, place, arguments, span),
        (Kind::Field(record, index), _) => {
            let (record, index) = (Operand::new(record), usize::from(*index));
            thunk(move |evaluator| {
                record.inspect(evaluator, |record| record.as_record().values()[index].clone())
            })
        }
        (Kind::Item(operands), _) => {
            let [whole, index] = operands.each_ref().map(Operand::<Value>::new);
            thunk(move |evaluator| {
                let index = index.get(evaluator)?;
                let item = whole.inspect(evaluator, |whole| match &index {
                    Value::Int(index) => list::get(whole.as_list(), *index).cloned(),
                    key => map::get(whole.as_map(), key.as_text()).cloned(),
                })?;
                evaluator.located(item, &span)
            })
        }
        (Kind::List(items), _) => {
            let items = Operand::all(items);
            thunk(move |evaluator| {
                Ok(Value::List(Arc::new(
                    items.iter().map(|item| item.get(evaluator)).collect::<Outcome<_>>()?,
                )))
            })
        }
        (Kind::Map(entries), _) => {
            let entries: Vec<_> =
                entries.iter().map(|(key, value)| (key.clone(), Operand::<Value>::new(value))).collect();
            thunk(move |evaluator| {
                let entries = entries.iter().map(|(key, value)| Ok((key.clone(), value.get(evaluator)?)));
                Ok(Value::Map(Arc::new(entries.collect::<Outcome<_>>()?)))
            })
        }
        (Kind::Record(fields), Type::Record(shape)) => {
            let fields: Vec<_> =
                fields.iter().map(|(index, value)| (usize::from(*index), Operand::new(value))).collect();
            thunk(move |evaluator| {
                let mut values = vec![Value::Unit; fields.len()];
                for (index, value) in &fields {
                    values[*index] = value.get(evaluator)?;
                }
                Ok(Value::Record(Record::new(shape, values)))
            })
        }
        (Kind::Concat(parts), _) => {
            let parts = Operand::all(parts);
            thunk(move |evaluator| {
                let texts = parts
                    .iter()
                    .map(|part| part.inspect(evaluator, Value::show))
                    .collect::<Outcome<Vec<_>>>()?;
                evaluator.located(text::concat(&texts), &span).map(Value::Str)
            })
        }
        (Kind::ToEnum(operand), Type::Enum(choices)) => {
            let operand = Operand::new(operand);
            thunk(move |evaluator| {
                let choice = operand
                    .inspect(evaluator, |value| text::one_of(value.as_text().clone(), &choices.values))?;
                evaluator.located(choice, &span).map(Value::Str)
            })
        }
        _ => {
            let statement = statements::control(expr);
            thunk(move |evaluator| statement(evaluator).map(|()| Value::Unit))
        }
    }
}

fn call_builtin(builtin: &Builtin, arguments: Vec<Operand<Value>>, span: Span) -> Thunk<Value> {
    match builtin.implementation {
        Implementation::Pure(function) if arguments.len() == 1 => thunk(move |evaluator| {
            let result = arguments[0].inspect(evaluator, |only| function(std::slice::from_ref(only)))?;
            evaluator.located(result, &span)
        }),
        implementation => thunk(move |evaluator| {
            let start = evaluator.push_all(&arguments)?;
            let result = match implementation {
                Implementation::Pure(function) => function(&evaluator.stack[start..]),
                Implementation::Draw(function) => {
                    let stack = std::mem::take(&mut evaluator.stack);
                    let result = function(evaluator.stream(), &stack[start..]);
                    evaluator.stack = stack;
                    result
                }
            };
            evaluator.pop_to(start);
            evaluator.located(result, &span)
        }),
    }
}

impl Evaluator {
    /// Pushes the values of `arguments`, and returns where they start on the stack.
    #[inline(always)]
    pub(super) fn push_all(&mut self, arguments: &[Operand<Value>]) -> Outcome<usize> {
        let start = self.stack.len();
        for argument in arguments {
            let value = argument.get(self).inspect_err(|_| self.stack.truncate(start))?;
            self.stack.push(value);
        }
        Ok(start)
    }

    #[inline(always)]
    pub(super) fn pop_to(&mut self, length: usize) {
        while self.stack.len() > length
            && let Some(value) = self.stack.pop()
        {
            value.discard();
        }
    }
}
