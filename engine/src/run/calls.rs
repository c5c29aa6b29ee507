//! The steps that apply a rule: once, for as long as it matches, and at all its matches.

use super::{Halt, Match, Performed, Runner, bind_arguments, limit};
use crate::graph::MAX_ELEMENTS;
use crate::pattern::Matches;
use crate::rules::{Call, Rule};
use crate::value::Value;

/// How often a run does what need not be done at every step.
const STEPS_PER_CHORE: u64 = 512;

/// How far an `all` had come when the run was asked to stop: its matches, the next of them, and the
/// arguments that they were found with.
pub(super) type Unfinished = Option<(Matches, usize, Vec<Value>)>;

#[doc(hidden)]
impl<'a> Runner<'a, '_> {
    #[inline(always)]
    fn must_stop_before_rule(&self) -> bool {
        self.attempts >= self.rule_limit || (!self.waits_for_checkpoints && self.is_interrupted())
    }

    /// A run that stops before a rule must not keep the draw that would have chosen its match.
    #[cold]
    fn stop_if_applicable(&mut self, index: usize) -> Performed<()> {
        self.begin(true);
        let found = self.applier.find(&self.rules.rules[index].rewrite);
        self.roll_back();
        if found.map_err(|unwind| self.fault(unwind, Some(index)))? {
            Err(Box::new(Halt::Requested))
        } else {
            Ok(())
        }
    }

    /// Gives the rule its arguments, if they are all there, and stops the run if it is asked to.
    #[inline(always)]
    fn prepare(&mut self, call: &'a Call) -> Performed<bool> {
        if !call.is_bare {
            if !self.evaluate(&call.arguments, &call.span)? {
                return Ok(false);
            }
            self.pass_arguments(call);
        }
        if self.must_stop_before_rule() {
            self.stop_if_applicable(call.callee)?;
        }
        Ok(true)
    }

    fn pass_arguments(&mut self, call: &Call) {
        let parameters = &self.rules.rules[call.callee].parameters;
        bind_arguments(&mut self.applier.matcher.evaluator, parameters, &self.variables.arguments);
    }

    #[inline(always)]
    pub(super) fn apply_once(&mut self, call: &'a Call) -> Performed<bool> {
        if !self.prepare(call)? {
            return Ok(false);
        }
        let rule = &self.rules.rules[call.callee];

        let found = self.watches.find(call.callee, &mut self.applier, &self.variables.arguments);
        if !found.map_err(|unwind| self.fault(unwind, Some(call.callee)))? {
            self.last_failure = Some((&call.span, "this rule has no match"));
            return Ok(false);
        }
        self.apply_found(call, rule).map(|()| true)
    }

    /// Whether the rule has a match.
    #[inline(never)]
    pub fn apply(&mut self, call: &'a Call) -> Performed<bool> {
        self.apply_once(call)
    }

    #[inline(never)]
    pub fn exhaust(&mut self, call: &'a Call) -> Performed<()> {
        while self.apply_once(call)? {}
        Ok(())
    }

    #[inline(never)]
    pub fn apply_everywhere(&mut self, call: &'a Call) -> Performed<()> {
        let rule = &self.rules.rules[call.callee];
        let (matches, first, arguments) = match self.unfinished.take() {
            Some(unfinished) => unfinished,
            None if !self.prepare(call)? => return Ok(()),
            None => {
                let found = self.watches.find_all(call.callee, &mut self.applier, &self.variables.arguments);
                let matches = found.map_err(|unwind| self.fault(unwind, Some(call.callee)))?;
                self.applier.births.watch(matches.len() > 1);
                (matches, 0, if call.is_bare { Vec::new() } else { self.variables.arguments.clone() })
            }
        };
        for at in first..matches.len() {
            self.applier.matcher.load(&matches, at);
            let holds = self.applier.arguments_survive(&arguments, &rule.parameters)
                && (self.applier.match_survives(&rule.rewrite.plan))
                    .and_then(|holds| Ok(holds && self.applier.is_allowed(&rule.rewrite)?))
                    .map_err(|unwind| self.fault(unwind, Some(call.callee)))?;
            if holds && self.must_stop_before_rule() {
                self.unfinished = Some((matches, at, arguments));
                return Err(Box::new(Halt::Requested));
            } else if holds {
                self.apply_found(call, rule)?;
            }
        }
        self.applier.births.watch(false);
        self.applier.matcher.recycle(matches);
        Ok(())
    }

    /// Applies a rule at the match in the registers.
    #[inline(always)]
    fn apply_found(&mut self, call: &Call, rule: &'a Rule) -> Performed<()> {
        let index = call.callee;
        if self.is_watched {
            self.apply_watched(index)?;
        } else {
            self.applier.apply(&rule.rewrite).map_err(|unwind| self.fault(unwind, Some(index)))?;
        }
        if !call.is_bare {
            self.take_results(call);
        }
        self.applications[index] += 1;
        self.attempts += 1;

        self.events += u64::from(rule.is_event);
        if !self.transactions.is_empty() {
            self.undoable.push(index);
        } else if self.trace.is_some() {
            self.flush_trace()?;
        }
        // Only a rule with `each` can add very much at once.
        if self.attempts.is_multiple_of(STEPS_PER_CHORE) || !rule.rewrite.is_simple {
            self.do_chores(rule)
        } else {
            Ok(())
        }
    }

    #[inline(never)]
    fn do_chores(&mut self, rule: &Rule) -> Performed<()> {
        if self.attempts.is_multiple_of(STEPS_PER_CHORE) {
            self.report_progress();
        }
        let graph = &mut self.applier.matcher.evaluator.model.graph;
        self.watches.limit_log(graph);
        if graph.is_full() { Err(too_large(rule)) } else { Ok(()) }
    }

    #[cold]
    fn apply_watched(&mut self, index: usize) -> Performed<()> {
        if let (Some(observer), Some((name, rule))) = (&mut self.observer, self.rules.rules.get_index(index))
        {
            let evaluator = &self.applier.matcher.evaluator;
            observer(&Match::capture(name, rule, evaluator), &evaluator.model);
        }
        if self.history.is_some() {
            return self.apply_recorded(index);
        }
        self.applier.apply(&self.rules.rules[index].rewrite).map_err(|unwind| self.fault(unwind, Some(index)))
    }

    #[inline(never)]
    fn take_results(&mut self, call: &Call) {
        let graph = &self.applier.matcher.evaluator.model.graph;
        for (&variable, value) in call.results.iter().zip(self.applier.results.drain(..)) {
            self.variables.assign(variable, value, graph, !self.transactions.is_empty());
        }
    }
}

#[cold]
fn too_large(rule: &Rule) -> Box<Halt> {
    let problem = rule.span.error(format!(
        "the graph has grown past {} million nodes, edges or values",
        MAX_ELEMENTS / 1_000_000
    ));
    limit(problem.with_hint("make sure that the rule stops matching at some point"))
}
