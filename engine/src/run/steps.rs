//! The meaning of each step of a program.

use super::{Halt, Interpreter};
use crate::ids::NodeId;
use crate::pattern::Order;
use crate::rules::{Guarded, Step};
use crate::text::{Diagnostic, Span};
use std::sync::atomic::Ordering;

/// How deep programs may call one another.
const MAX_CALL_DEPTH: u32 = 100_000;
/// After this many rounds in a row that succeed and apply no rule, `repeat` counts as endless.
const MAX_IDLE_ROUNDS: u32 = 10_000;

/// Whether a step succeeded.
pub type Performed = Result<bool, Box<Halt>>;

#[cold]
pub fn limit(mut problem: Diagnostic) -> Box<Halt> {
    problem.is_limit = true;
    Box::new(Halt::Problem(problem))
}

impl<'a> Interpreter<'a, '_> {
    #[inline(always)]
    pub(super) fn perform(&mut self, step: &'a Step) -> Performed {
        match step {
            Step::Rule(rule, span) => self.apply_once(*rule, span),
            _ => self.compound(step),
        }
    }

    fn compound(&mut self, step: &'a Step) -> Performed {
        match step {
            Step::Rule(rule, span) => self.apply_once(*rule, span),
            Step::Sequence(steps) => {
                for step in steps {
                    if !self.perform(step)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            Step::First(choices) => {
                for choice in choices {
                    if self.attempt(choice)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            Step::Repeat(body, span) => self.repeat(body, span),
            Step::Try(body) => self.attempt(body).map(|_| true),
            Step::Program(index, span) => self.call(*index, span),
            Step::Checkpoint if self.open_tests > 0 => Ok(true),
            Step::Checkpoint => self.checkpoint().map(|()| true),
            Step::Times(count, body) => self.times(count, body),
            Step::Any(choices) => self.any(choices),
            Step::All(rule) => self.apply_everywhere(*rule),
            Step::If(parts) => {
                let holds = self.test(&parts[0])?;
                self.compound(&parts[if holds { 1 } else { 2 }])
            }
        }
    }

    /// Performs a step that leaves nothing behind if it fails.
    #[inline(always)]
    fn attempt(&mut self, guarded: &'a Guarded) -> Performed {
        if guarded.needs_undo {
            self.transact(|this| this.compound(&guarded.step))
        } else {
            self.perform(&guarded.step)
        }
    }

    #[inline(never)]
    fn test(&mut self, step: &'a Step) -> Performed {
        let transaction = self.begin();
        self.open_tests += 1;
        let outcome = self.compound(step);
        self.open_tests -= 1;
        self.roll_back(transaction);
        outcome
    }

    #[inline(always)]
    fn call(&mut self, program: usize, span: &Span) -> Performed {
        if self.call_depth >= MAX_CALL_DEPTH {
            let problem = span.error(format!("programs call one another more than {MAX_CALL_DEPTH} deep"));
            return Err(limit(problem.with_hint("give the recursion a case that ends it, or use `repeat`")));
        }
        let body = &self.rules.programs[program].body;
        self.call_depth += 1;
        // Asking for the size of the stack costs more than a shallow call does.
        let outcome = if self.call_depth < 8 {
            self.compound(body)
        } else {
            stacker::maybe_grow(1 << 20, 1 << 24, || self.compound(body))
        };
        self.call_depth -= 1;
        outcome
    }

    #[inline(always)]
    fn repeat(&mut self, body: &'a Guarded, span: &Span) -> Performed {
        if let Step::Rule(index, _) = body.step
            && let rewrite = &self.rules.rules[index].rewrite
            && matches!(rewrite.plan.pattern.order, Order::Unspecified)
            && !rewrite.is_dpo
        {
            let mut place: [Option<NodeId>; 2] = [None; 2];
            while self
                .applier
                .matcher
                .find_onwards(&rewrite.plan, &mut place)
                .map_err(|unwind| self.fault(unwind, Some(index)))?
            {
                self.apply_found(index)?;
            }
            return Ok(true);
        }
        let (mut steps, mut idle_rounds) = (self.steps, 0);
        while self.attempt(body)? {
            idle_rounds =
                if std::mem::replace(&mut steps, self.steps) == self.steps { idle_rounds + 1 } else { 0 };
            if idle_rounds > MAX_IDLE_ROUNDS {
                let problem =
                    span.error("this `repeat` would never end: its step succeeds without applying a rule");
                return Err(limit(
                    problem.with_hint("`try`, `all`, `if` and `repeat` never fail, so add a rule that can"),
                ));
            }
        }
        Ok(true)
    }

    #[inline(never)]
    fn times(&mut self, count: &crate::expr::Expr, body: &'a Step) -> Performed {
        let rounds = self.evaluator().int(count).map_err(|unwind| self.fault(unwind, None))?;
        if rounds < 0 {
            return Err(Box::new(Halt::Problem(
                count.span.error(format!("a step cannot be done {rounds} times")),
            )));
        }
        for _ in 0..rounds {
            if !self.perform(body)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Tries the choices in a random order. If all fail, the draws are undone too.
    #[inline(never)]
    fn any(&mut self, choices: &'a [Guarded]) -> Performed {
        let before = self.evaluator().main_stream().clone();
        let mut untried: Vec<_> = choices.iter().collect();
        while !untried.is_empty() {
            let choice = untried.swap_remove(self.evaluator().main_stream().choose(untried.len()));
            if self.attempt(choice)? {
                return Ok(true);
            }
        }
        *self.evaluator().main_stream() = before;
        Ok(false)
    }

    #[inline(always)]
    fn is_asked_to_stop(&self, steps: u64) -> bool {
        self.settings.max_steps.is_some_and(|max| steps >= max)
            || self.settings.interrupt.is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    fn checkpoint(&mut self) -> Result<(), Box<Halt>> {
        self.history.iter_mut().for_each(|history| history.checkpoint());
        if self.waits_for_checkpoints && self.is_asked_to_stop(self.events) {
            Err(Box::new(Halt::Requested))
        } else {
            Ok(())
        }
    }

    #[inline(always)]
    fn apply_once(&mut self, index: usize, span: &'a Span) -> Performed {
        let rewrite = &self.rules.rules[index].rewrite;
        if !self.applier.find(rewrite).map_err(|unwind| self.fault(unwind, Some(index)))? {
            self.last_failure = Some(span);
            return Ok(false);
        }
        self.apply_found(index).map(|()| true)
    }

    #[inline(never)]
    fn apply_everywhere(&mut self, index: usize) -> Performed {
        let rewrite = &self.rules.rules[index].rewrite;
        let found = self.applier.matcher.find_all(&rewrite.plan, rewrite.component.as_ref());
        let matches = found.map_err(|unwind| self.fault(unwind, Some(index)))?;
        self.applier.watch_births(matches.len() > 1);
        let outcome = (0..matches.len()).try_for_each(|at| {
            self.applier.matcher.load(&matches, at);
            let holds =
                self.applier.still_applies(rewrite).map_err(|unwind| self.fault(unwind, Some(index)))?;
            if holds { self.apply_found(index) } else { Ok(()) }
        });
        self.applier.watch_births(false);
        self.applier.matcher.recycle(matches);
        outcome.map(|()| true)
    }

    /// Applies a rule at the match in the registers.
    #[inline(never)]
    fn apply_found(&mut self, index: usize) -> Result<(), Box<Halt>> {
        let rule = &self.rules.rules[index];
        if !self.waits_for_checkpoints && self.is_asked_to_stop(self.attempts) {
            return Err(Box::new(Halt::Requested));
        }
        if self.history.is_some() {
            self.apply_recorded(index)?;
        } else {
            self.applier.apply(&rule.rewrite).map_err(|unwind| self.fault(unwind, Some(index)))?;
        }
        self.applications[index] += 1;
        self.steps += 1;
        self.attempts += 1;
        self.events += u64::from(rule.is_event);
        if self.open_transactions > 0 {
            self.undoable.push(index);
        } else if self.settings.trace.is_some() {
            self.flush_trace().map_err(|error| Box::new(Halt::Problem(error)))?;
        }
        if self.evaluator().model.graph.is_full() {
            let size = crate::graph::MAX_ELEMENTS / 1_000_000;
            let problem =
                rule.span.error(format!("the graph has grown past {size} million nodes, edges or values"));
            return Err(limit(problem.with_hint("make sure that the rule stops matching at some point")));
        }
        Ok(())
    }
}
