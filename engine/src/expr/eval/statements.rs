//! Assignments, loops and calls.

use super::{Evaluator, Jump, Location, Outcome, Unwind};
use crate::expr::{Expr, Kind, Mutator, Place, Root, Routine, Sequence, Step};
use crate::text::Span;
use crate::value::Value;
use graphwright_runtime::{Fault, list, map};

impl Evaluator {
    /// Runs code for what it does.
    pub fn execute(&mut self, expr: &Expr) -> Outcome<()> {
        match &expr.kind {
            Kind::Block(statements) => statements.iter().try_for_each(|statement| self.execute(statement)),
            Kind::Assign(place, value) => {
                let value = self.value(value)?;
                self.change(place, &expr.span, |old| {
                    *old = value;
                    Ok(())
                })
            }
            Kind::Let(index, value) => {
                self.stack[self.base + usize::from(*index)] = self.value(value)?;
                Ok(())
            }
            Kind::If(parts) => {
                let branch = if self.test(&parts[0])? { &parts[1] } else { &parts[2] };
                self.execute(branch)
            }
            Kind::While(parts) => self.while_loop(parts, &expr.span),
            Kind::For(variable, sequence, body) => self.for_loop(*variable, sequence, body, &expr.span),
            _ => self.value(expr).map(drop),
        }
    }

    #[inline(always)]
    fn change<T>(
        &mut self,
        place: &Place,
        span: &Span,
        change: impl FnOnce(&mut Value) -> Result<T, Fault>,
    ) -> Outcome<T> {
        let location = match place.root {
            Root::Attribute(attribute) => Location::Graph(self.cell(attribute)),
            Root::Scope(record) => self.scope[usize::from(record)],
            Root::Local(index) => Location::Stack(self.base + usize::from(index)),
        };
        let result = match place.path[..] {
            [] => self.update(location, change),
            [Step::Field(field)] => self.update(location, |record| {
                change(&mut record.as_record_mut().values_mut()[usize::from(field)])
            }),
            _ => {
                let indexes = place.operands().map(|index| self.value(index)).collect::<Outcome<Vec<_>>>()?;
                self.update(location, |whole| descend(whole, &place.path, &indexes).and_then(change))
            }
        };
        self.located(result, span)
    }

    #[inline(always)]
    fn update<T>(&mut self, location: Location, change: impl FnOnce(&mut Value) -> T) -> T {
        match location {
            Location::Graph(cell) => self.model.graph.update(cell, change),
            Location::Stack(index) => change(&mut self.stack[index]),
        }
    }

    #[inline(never)]
    pub(super) fn mutate(
        &mut self,
        mutator: &Mutator,
        place: &Place,
        arguments: &[Expr],
        span: &Span,
    ) -> Outcome<Value> {
        let mut values = [Value::Unit, Value::Unit];
        for (value, argument) in values.iter_mut().zip(arguments) {
            *value = self.value(argument)?;
        }
        self.change(place, span, |target| (mutator.implementation)(target, &values[..arguments.len()]))
    }

    /// Runs one round of a loop. False after `break`.
    fn round(&mut self, body: &Expr, span: &Span) -> Outcome<bool> {
        let paid = self.budget.round();
        self.located(paid, span)?;
        match (self.execute(body), &self.jump) {
            (Ok(()), _) | (_, Jump::Continue) => Ok(true),
            (_, Jump::Break) => Ok(false),
            (Err(unwind), _) => Err(unwind),
        }
    }

    #[inline(never)]
    fn while_loop(&mut self, [condition, body]: &[Expr; 2], span: &Span) -> Outcome<()> {
        while self.test(condition)? && self.round(body, span)? {}
        Ok(())
    }

    #[inline(never)]
    fn for_loop(&mut self, variable: u16, sequence: &Sequence, body: &Expr, span: &Span) -> Outcome<()> {
        let list;
        let items: &mut dyn Iterator<Item = Value> = match sequence {
            Sequence::Range { bounds, inclusive } => {
                let (first, end) = (self.int(&bounds[0])?, self.int(&bounds[1])?);
                &mut (first..=end).filter(move |&number| *inclusive || number != end).map(Value::Int)
            }
            Sequence::List(items) => {
                list = self.value(items)?;
                &mut list.as_list().iter().cloned()
            }
        };
        for item in items {
            self.stack[self.base + usize::from(variable)] = item;
            if !self.round(body, span)? {
                break;
            }
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn jump(&mut self, expr: &Expr) -> Unwind {
        self.jump = match &expr.kind {
            Kind::Break => Jump::Break,
            Kind::Return(value) => match self.value(value) {
                Ok(value) => Jump::Return(value),
                Err(unwind) => return unwind,
            },
            _ => Jump::Continue,
        };
        Unwind
    }

    #[inline(never)]
    pub(super) fn call(&mut self, routine: &Routine, arguments: &[Expr], span: &Span) -> Outcome<Value> {
        let paid = self.budget.enter();
        self.located(paid, span)?;
        let start = self.push_all(arguments)?;
        let result = stacker::maybe_grow(1 << 18, 1 << 22, || self.run_body(routine, start));
        self.budget.leave(result)
    }

    /// Runs a whole piece of code, with a budget of its own. Its arguments are on the stack from `start`.
    #[inline]
    pub(super) fn enter(&mut self, routine: &Routine, start: usize) -> Outcome<Value> {
        let outer = std::mem::take(&mut self.budget);
        let result = self.run_body(routine, start);
        self.budget = outer;
        result
    }

    #[inline]
    fn run_body(&mut self, routine: &Routine, start: usize) -> Outcome<Value> {
        let outer = std::mem::replace(&mut self.base, start);
        self.stack.resize_with(start + routine.locals.len(), Value::default);
        let result = self.value(&routine.body).or_else(|unwind| match &mut self.jump {
            Jump::Return(value) => Ok(std::mem::take(value)),
            _ => Err(unwind),
        });
        self.stack.truncate(start);
        self.base = outer;
        result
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
