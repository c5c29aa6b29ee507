//! Searches that end in time, and that may fail without ending the explanation.

use crate::expr::{Evaluator, Outcome};
use crate::metamodel::Metamodel;
use crate::pattern::{Matcher, Pattern, Plan};
use crate::text::Diagnostic;

/// The candidates that one search may try: these, and some for each node and edge of the model.
const BASE_ALLOWANCE: u64 = 2_000_000;
const ALLOWANCE_PER_ELEMENT: u64 = 10;

pub(super) enum Answer {
    Yes,
    No,
    TooLong,
    Fault(Diagnostic),
}

pub(super) struct Probe<'a> {
    pub matcher: Matcher,
    pub metamodel: &'a Metamodel,
    pub allowance: u64,
}

impl<'a> Probe<'a> {
    pub fn new(evaluator: Evaluator, metamodel: &'a Metamodel) -> Self {
        let allowance = BASE_ALLOWANCE + ALLOWANCE_PER_ELEMENT * evaluator.model.graph.size();
        Self { matcher: Matcher::new(evaluator), metamodel, allowance }
    }

    pub fn ask(&mut self, allowances: u64, search: impl FnOnce(&mut Matcher) -> Outcome<bool>) -> Answer {
        self.matcher.allowance = self.matcher.candidates + self.allowance * allowances;
        let outcome = search(&mut self.matcher);
        self.answer(outcome)
    }

    pub fn answer(&mut self, outcome: Outcome<bool>) -> Answer {
        match outcome.map_err(|unwind| self.matcher.evaluator.fault(unwind)) {
            Ok(true) => Answer::Yes,
            Ok(false) => Answer::No,
            Err(_) if self.matcher.is_spent() => Answer::TooLong,
            Err(fault) => Answer::Fault(fault),
        }
    }

    /// Leaves a match in the registers, if it finds one.
    pub fn search(&mut self, pattern: Pattern) -> Answer {
        let plan = Plan::metered(pattern, self.metamodel);
        self.ask(1, |matcher| matcher.find(&plan, None, None))
    }
}
