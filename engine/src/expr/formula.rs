//! An expression of a rule that is ready to run, in the interpreter or as an export printed it.

use super::eval::{Evaluator, Native, Operand, Outcome};
use super::{Expr, Sites};
use crate::value::Value;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

/// Where an exported program puts the function that was printed for a part of the rules.
pub struct Printed<F>(OnceLock<(F, Arc<Sites>)>);

impl<F> Default for Printed<F> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<F: Copy> Printed<F> {
    pub(crate) fn set(&self, function: F, sites: &Arc<Sites>) {
        self.0.get_or_init(|| (function, sites.clone()));
    }

    #[inline(always)]
    pub(crate) fn get(&self) -> Option<(F, &Sites)> {
        self.0.get().map(|(function, sites)| (*function, &**sites))
    }
}

pub type PrintedFormula<T> = fn(&mut Evaluator, &Sites) -> Outcome<T>;

pub struct Formula<T> {
    pub expr: Expr,
    interpreted: Operand<T>,
    pub(crate) printed: Printed<PrintedFormula<T>>,
}

impl<T: Native> Formula<T> {
    pub fn new(expr: Expr) -> Self {
        Self { interpreted: Operand::new(&expr), expr, printed: Printed::default() }
    }

    #[inline(always)]
    pub fn get(&self, evaluator: &mut Evaluator) -> Outcome<T> {
        match self.printed.get() {
            Some((function, sites)) => function(evaluator, sites),
            None => self.interpreted.get(evaluator),
        }
    }
}

impl Formula<Value> {
    /// Looks at the value, which is copied only if it has to be computed.
    #[inline(always)]
    pub fn inspect<R>(&self, evaluator: &mut Evaluator, look: impl FnOnce(&Value) -> R) -> Outcome<R> {
        match self.printed.get() {
            Some((function, sites)) => function(evaluator, sites).map(|value| look(&value)),
            None => self.interpreted.inspect(evaluator, look),
        }
    }
}

impl<T> Deref for Formula<T> {
    type Target = Expr;

    fn deref(&self) -> &Expr {
        &self.expr
    }
}
