//! The steps that apply a rule: once, for as long as it matches, and at all its matches.

use super::{Halt, Match, Performed, Runner, bind_arguments, limit};
use crate::graph::MAX_ELEMENTS;
use crate::pattern::{Bookmark, Matches, Order};
use crate::rules::{Call, Rule};
use crate::value::Value;

/// How far a `repeat` of one rule, or an `all`, had come when the run was asked to stop.
#[derive(Default)]
pub(super) struct Unfinished {
    bookmark: Bookmark,
    /// The matches of the `all`, the next of them, and the arguments that they were found with.
    matches: Option<(Matches, usize, Vec<Value>)>,
}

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
        if !self.applier.find(&rule.rewrite).map_err(|unwind| self.fault(unwind, Some(call.callee)))? {
            self.last_failure = Some((&call.span, "this rule has no match"));
            return Ok(false);
        }
        self.apply_found(call, rule).map(|()| true)
    }

    #[inline(never)]
    pub(super) fn exhaust(&mut self, call: &'a Call) -> Performed<()> {
        let rule = &self.rules.rules[call.callee];
        if rule.rewrite.is_dpo || !matches!(rule.rewrite.plan.pattern.order, Order::Unspecified) {
            while self.apply_once(call)? {}
            return Ok(());
        }
        while self.prepare(call)? {
            let found = self.applier.matcher.find_onwards(&rule.rewrite.plan, &mut self.unfinished.bookmark);
            if !found.map_err(|unwind| self.fault(unwind, Some(call.callee)))? {
                break;
            }
            self.apply_found(call, rule)?;
        }
        self.unfinished.bookmark.clear();
        Ok(())
    }

    #[inline(never)]
    pub(super) fn apply_everywhere(&mut self, call: &'a Call) -> Performed<()> {
        let rule = &self.rules.rules[call.callee];
        let (matches, first, arguments) = match self.unfinished.matches.take() {
            Some(unfinished) => unfinished,
            None if !self.prepare(call)? => return Ok(()),
            None => {
                let found =
                    self.applier.matcher.find_all(&rule.rewrite.plan, rule.rewrite.component.as_ref());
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
                self.unfinished.matches = Some((matches, at, arguments));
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
        if self.evaluator().model.graph.is_full() { Err(too_large(rule)) } else { Ok(()) }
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
