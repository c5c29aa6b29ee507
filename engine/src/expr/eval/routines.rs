//! Code with variables of its own, and calls of the user's functions.

use super::operand::{Operand, Thunk, thunk};
use super::{Evaluator, Jump, Outcome, statements};
use crate::expr::{Function, PrintedFormula, Routine, Sites};
use crate::text::Span;
use crate::value::{Type, Value};
use std::sync::Arc;

/// A compiled [`Routine`].
pub struct Body {
    /// How many locals it has beside its parameters.
    variables: usize,
    code: Code,
}

enum Code {
    Statements(Thunk<()>),
    Value(Operand<Value>),
    Printed(PrintedFormula<Value>, Arc<Sites>),
}

impl Body {
    pub fn new(routine: &Routine) -> Self {
        let body = &routine.body;
        let code = if body.ty == Type::Unit {
            Code::Statements(statements::compile(body))
        } else {
            Code::Value(Operand::new(body))
        };
        Self { variables: routine.locals.len() - routine.parameters, code }
    }

    /// The variables of printed code are its own.
    pub(super) fn printed(function: PrintedFormula<Value>, sites: Arc<Sites>) -> Self {
        Self { variables: 0, code: Code::Printed(function, sites) }
    }

    /// Runs a whole piece of code, with a budget of its own. Its arguments are on the stack from `start`.
    #[inline(always)]
    pub(super) fn enter(&self, evaluator: &mut Evaluator, start: usize) -> Outcome<Value> {
        evaluator.with_budget(|evaluator| self.run(evaluator, start))
    }

    #[inline(always)]
    fn run(&self, evaluator: &mut Evaluator, start: usize) -> Outcome<Value> {
        let outer = std::mem::replace(&mut evaluator.base, start);
        for _ in 0..self.variables {
            evaluator.stack.push(Value::Unit);
        }
        let result = match &self.code {
            Code::Statements(statements) => statements(evaluator).map(|()| Value::Unit),
            Code::Value(value) => value.get(evaluator),
            Code::Printed(function, sites) => function(evaluator, sites),
        };
        evaluator.pop_to(start);
        evaluator.base = outer;
        result.or_else(|unwind| match &mut evaluator.jump {
            Jump::Return(value) => Ok(std::mem::take(value)),
            _ => Err(unwind),
        })
    }
}

pub fn call(function: Arc<Function>, arguments: Vec<Operand<Value>>, span: Span) -> Thunk<Value> {
    thunk(move |evaluator| {
        let start = evaluator.push_all(&arguments)?;
        let paid = evaluator.budget.enter();
        evaluator.located(paid, &span)?;
        // Compiled at its first call, since its body may call it.
        let body = function.compiled.get_or_init(|| Body::new(function.routine()));
        let result = stacker::maybe_grow(1 << 18, 1 << 22, || body.run(evaluator, start));
        evaluator.budget.leave(result)
    })
}
