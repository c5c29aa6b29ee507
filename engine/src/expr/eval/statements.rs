//! Assignments, branches and loops.

use super::operand::{Native, Operand, Read, Thunk, by_type, specialise, thunk};
use super::{Evaluator, Jump, Location, Outcome, Unwind, routines};
use crate::expr::{AttributeOf, Expr, GraphFunction, Holder, Kind, Mutator, Place, Root, Sequence, Step};
use crate::ids::Element;
use crate::text::Span;
use crate::value::{Type, Value};
use graphwright_runtime::{Fault, list, map};

/// Compiles code that is run for what it does.
pub fn compile(expr: &Expr) -> Thunk<()> {
    match &expr.kind {
        Kind::Routine(routine) => {
            let body = routines::Body::new(routine);
            thunk(move |evaluator| body.enter(evaluator, evaluator.stack.len()).map(Value::discard))
        }
        Kind::Block(_) | Kind::If(_) | Kind::Let(..) | Kind::Assign(..) | Kind::While(_) | Kind::For(..) => {
            stacker::maybe_grow(1 << 17, 1 << 22, || control(expr))
        }
        _ => {
            let value = Operand::<Value>::new(expr).into_thunk();
            thunk(move |evaluator| value(evaluator).map(Value::discard))
        }
    }
}

pub fn sequence(statements: &[Expr]) -> Thunk<()> {
    let is_trace = |statement: &Expr| matches!(statement.kind, Kind::Graph(GraphFunction::Trace, _));
    let all_of = |steps: Vec<Thunk<()>>| match <[_; 1]>::try_from(steps) {
        Ok([only]) => only,
        Err(steps) => thunk(move |evaluator| steps.iter().try_for_each(|step| step(evaluator))),
    };
    // Without a trace file, one test skips a whole run of trace statements.
    let runs = statements.chunk_by(|a, b| is_trace(a) && is_trace(b)).map(|run| {
        let steps = all_of(run.iter().map(compile).collect());
        if is_trace(&run[0]) {
            thunk(move |evaluator| if evaluator.rows.is_some() { steps(evaluator) } else { Ok(()) })
        } else {
            steps
        }
    });
    all_of(runs.collect())
}

/// The kinds that give no value.
pub fn control(expr: &Expr) -> Thunk<()> {
    let span = expr.span.clone();
    match &expr.kind {
        Kind::Block(statements) => sequence(statements),
        Kind::Let(index, value) => by_type!(value.ty, |T| assign::<T>(
            &Place { root: Root::Local(*index), path: Vec::new() },
            value,
            span
        )),
        Kind::Assign(place, value) => by_type!(value.ty, |T| assign::<T>(place, value, span)),
        Kind::If(parts) => {
            let has_else = !matches!(&parts[2].kind, Kind::Block(statements) if statements.is_empty());
            let (yes, no) = (compile(&parts[1]), has_else.then(|| compile(&parts[2])));
            specialise!(Operand::<bool>::new(&parts[0]), |test| thunk(move |evaluator| {
                match (test.read(evaluator)?, &no) {
                    (true, _) => yes(evaluator),
                    (false, Some(no)) => no(evaluator),
                    (false, None) => Ok(()),
                }
            }))
        }
        Kind::While(parts) => {
            let (test, body) = (Operand::<bool>::new(&parts[0]), compile(&parts[1]));
            thunk(move |evaluator| {
                while test.get(evaluator)? && round(evaluator, &body, &span)? {}
                Ok(())
            })
        }
        Kind::For(variable, sequence, body) => for_loop(*variable, sequence, compile(body), span),
        Kind::Return(value) => {
            let value = Operand::new(value);
            thunk(move |evaluator| {
                value.get(evaluator).and_then(|value| jump(evaluator, Jump::Return(value)))
            })
        }
        Kind::Break => thunk(|evaluator| jump(evaluator, Jump::Break)),
        Kind::Continue => thunk(|evaluator| jump(evaluator, Jump::Continue)),
        _ => unreachable!("every kind that gives a value is compiled elsewhere"),
    }
}

fn jump(evaluator: &mut Evaluator, jump: Jump) -> Outcome<()> {
    evaluator.jump = jump;
    Err(Unwind)
}

fn assign<T: Native>(place: &Place, value: &Expr, span: Span) -> Thunk<()> {
    let value = Operand::<T>::new(value);
    match (place.root, &place.path[..]) {
        (Root::Attribute(AttributeOf { holder: Holder::Node(node), id, slot }), []) => {
            specialise!(value, |value| thunk(move |evaluator| {
                let value: T = value.read(evaluator)?;
                let cell = evaluator.model.graph.cell(Element::Node(evaluator.node(node)), id, slot);
                evaluator.model.graph.update(cell, |old| value.store(old));
                Ok(())
            }))
        }
        (Root::Local(index), []) => thunk(move |evaluator| {
            value.get(evaluator)?.store(&mut evaluator.stack[evaluator.base + usize::from(index)]);
            Ok(())
        }),
        (Root::Scope(record), &[Step::Field(field)]) => thunk(move |evaluator| {
            let value = value.get(evaluator)?;
            evaluator.update(evaluator.scope[usize::from(record)], |record| {
                value.store(&mut record.as_record_mut().values_mut()[usize::from(field)]);
            });
            Ok(())
        }),
        _ => {
            let target = Target::new(place, span);
            thunk(move |evaluator| {
                let value = value.get(evaluator)?;
                target.change(evaluator, |old| {
                    value.store(old);
                    Ok(())
                })
            })
        }
    }
}

pub fn mutate(mutator: &'static Mutator, place: &Place, arguments: &[Expr], span: Span) -> Thunk<Value> {
    let (target, arguments) = (Target::new(place, span), Operand::all(arguments));
    thunk(move |evaluator| {
        let mut values = [Value::Unit, Value::Unit];
        for (value, argument) in values.iter_mut().zip(&arguments) {
            *value = argument.get(evaluator)?;
        }
        target.change(evaluator, |whole| (mutator.implementation)(whole, &values[..arguments.len()]))
    })
}

/// A compiled [`Place`].
struct Target {
    place: Place,
    indexes: Vec<Operand<Value>>,
    span: Span,
}

impl Target {
    fn new(place: &Place, span: Span) -> Self {
        Self { place: place.clone(), indexes: place.operands().map(Operand::new).collect(), span }
    }

    fn change<R>(
        &self,
        evaluator: &mut Evaluator,
        change: impl FnOnce(&mut Value) -> Result<R, Fault>,
    ) -> Outcome<R> {
        let location = match self.place.root {
            Root::Attribute(attribute) => Location::Graph(evaluator.cell(attribute)),
            Root::Scope(record) => evaluator.scope[usize::from(record)],
            Root::Local(index) => Location::Stack(evaluator.base + usize::from(index)),
        };
        let indexes = self.indexes.iter().map(|index| index.get(evaluator)).collect::<Outcome<Vec<_>>>()?;
        let result =
            evaluator.update(location, |whole| descend(whole, &self.place.path, &indexes).and_then(change));
        evaluator.located(result, &self.span)
    }
}

fn descend<'a>(whole: &'a mut Value, path: &[Step], indexes: &[Value]) -> Result<&'a mut Value, Fault> {
    let mut indexes = indexes.iter();
    path.iter().try_fold(whole, |whole, step| match (step, whole) {
        (Step::Field(field), record) => Ok(&mut record.as_record_mut().values_mut()[usize::from(*field)]),
        (Step::Item(_), whole) => match indexes.next().unwrap_or(&Value::Unit) {
            Value::Int(index) => list::get_mut(whole.as_list_mut(), *index),
            key => map::get_mut(whole.as_map_mut(), key.as_text()),
        },
    })
}

/// Runs one round of a loop. False after `break`.
fn round(evaluator: &mut Evaluator, body: &Thunk<()>, span: &Span) -> Outcome<bool> {
    let paid = evaluator.budget.round();
    evaluator.located(paid, span)?;
    match (body(evaluator), &evaluator.jump) {
        (Ok(()), _) | (_, Jump::Continue) => Ok(true),
        (_, Jump::Break) => Ok(false),
        (Err(unwind), _) => Err(unwind),
    }
}

fn for_loop(variable: u16, sequence: &Sequence, body: Thunk<()>, span: Span) -> Thunk<()> {
    let each = move |evaluator: &mut Evaluator, items: &mut dyn Iterator<Item = Value>| {
        for item in items {
            evaluator.stack[evaluator.base + usize::from(variable)].set(item);
            if !round(evaluator, &body, &span)? {
                break;
            }
        }
        Ok(())
    };
    match sequence {
        Sequence::Range { bounds, inclusive } => {
            let ([first, end], inclusive) = (bounds.each_ref().map(Operand::<i64>::new), *inclusive);
            thunk(move |evaluator| {
                let (first, end) = (first.get(evaluator)?, end.get(evaluator)?);
                each(
                    evaluator,
                    &mut (first..=end).filter(|&number| inclusive || number != end).map(Value::Int),
                )
            })
        }
        Sequence::List(list) => {
            let list = Operand::<Value>::new(list);
            thunk(move |evaluator| {
                let list = list.get(evaluator)?;
                each(evaluator, &mut list.as_list().iter().cloned())
            })
        }
    }
}
