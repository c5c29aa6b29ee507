//! Follows the instructions of a program.

use super::{Halt, History, Interpreter};
use crate::expr::Operand;
use crate::graph::MAX_ELEMENTS;
use crate::pattern::{Bookmark, Order};
use crate::rules::{Address, Op, Rule};
use crate::text::{Diagnostic, Span};
use graphwright_runtime::Stream;
use std::sync::atomic::Ordering;

/// How deep programs may call one another.
const MAX_CALL_DEPTH: usize = 100_000;
/// After this many rounds in a row that succeed and apply no rule, `repeat` counts as endless.
const MAX_IDLE_ROUNDS: u32 = 10_000;

pub type Performed<T> = Result<T, Box<Halt>>;

#[cold]
pub fn limit(mut problem: Diagnostic) -> Box<Halt> {
    problem.is_limit = true;
    Box::new(Halt::Problem(problem))
}

/// Where a program stands, beside its next instruction.
#[derive(Default)]
struct Control {
    /// Where each open call goes on, on failure and on success.
    calls: Vec<[Address; 2]>,
    counters: Vec<i64>,
    /// For each open `any`, the untried choices and the main stream before it.
    choices: Vec<(Vec<Address>, Stream)>,
    /// The steps kept at the end of the last round that was watched, and for how many rounds.
    progress: (u64, u32),
}

impl<'a> Interpreter<'a, '_> {
    /// Whether the program that starts at `at` succeeds.
    pub(super) fn perform(&mut self, mut at: Address) -> Performed<bool> {
        let (instructions, mut control) = (&self.rules.flow.instructions[..], Control::default());
        loop {
            let instruction = &instructions[at as usize];
            at = match &instruction.op {
                Op::Apply(rule, span) => instruction.next[usize::from(self.apply_once(*rule, span)?)],
                Op::Call(program, span) => {
                    if control.calls.len() >= MAX_CALL_DEPTH {
                        return Err(too_deep(span));
                    }
                    control.calls.push(instruction.next);
                    self.rules.programs[*program].entry
                }
                Op::Return(succeeded) => match control.calls.pop() {
                    Some(next) => next[usize::from(*succeeded)],
                    None => return Ok(*succeeded),
                },
                Op::Checkpoint => self.checkpoint().map(|()| instruction.next[1])?,
                other => self.steer(other, instruction.next, &mut control)?,
            };
        }
    }

    #[inline(never)]
    fn steer(
        &mut self,
        op: &'a Op,
        [failure, success]: [Address; 2],
        control: &mut Control,
    ) -> Performed<Address> {
        match op {
            Op::Exhaust(rule) => self.exhaust(*rule)?,
            Op::ApplyEverywhere(rule) => self.apply_everywhere(*rule)?,
            Op::Begin { is_test } => self.begin(*is_test),
            Op::Commit => self.commit()?,
            Op::RollBack => self.roll_back(),
            Op::WatchProgress(span) => {
                let (steps, rounds) = control.progress;
                control.progress = (self.steps(), if steps == self.steps() { rounds + 1 } else { 0 });
                if rounds > MAX_IDLE_ROUNDS {
                    let problem = span
                        .error("this `repeat` would never end: its step succeeds without applying a rule");
                    return Err(limit(
                        problem
                            .with_hint("`try`, `all`, `if` and `repeat` never fail, so add a rule that can"),
                    ));
                }
            }
            Op::StartCounting(count, span) => control.counters.push(self.rounds(count, span)?),
            Op::Count => match control.counters.last_mut() {
                Some(left @ 1..) => *left -= 1,
                _ => return Ok(failure),
            },
            Op::StopCounting => _ = control.counters.pop(),
            Op::StartChoosing(entries) => {
                control.choices.push((entries.clone(), self.evaluator().main_stream().clone()))
            }
            Op::Choose => {
                if let Some((untried, _)) =
                    control.choices.last_mut().filter(|(untried, _)| !untried.is_empty())
                {
                    return Ok(untried.swap_remove(self.evaluator().main_stream().choose(untried.len())));
                }
                // All have failed, so the draws are undone too.
                control
                    .choices
                    .pop()
                    .into_iter()
                    .for_each(|(_, before)| *self.evaluator().main_stream() = before);
                return Ok(failure);
            }
            Op::StopChoosing => _ = control.choices.pop(),
            Op::Apply(..) | Op::Call(..) | Op::Return(_) | Op::Checkpoint => {
                unreachable!("`perform` handles these")
            }
        }
        Ok(success)
    }

    fn rounds(&mut self, count: &Operand<i64>, span: &Span) -> Performed<i64> {
        match count.get(self.evaluator()).map_err(|unwind| self.fault(unwind, None))? {
            rounds @ 0.. => Ok(rounds),
            rounds => {
                Err(Box::new(Halt::Problem(span.error(format!("a step cannot be done {rounds} times")))))
            }
        }
    }

    #[inline(always)]
    fn is_asked_to_stop(&self, steps: u64) -> bool {
        steps >= self.max_steps || self.interrupt.load(Ordering::Relaxed)
    }

    #[inline(always)]
    fn must_stop_before_rule(&self) -> bool {
        !self.waits_for_checkpoints && self.is_asked_to_stop(self.attempts)
    }

    #[inline(always)]
    fn checkpoint(&mut self) -> Performed<()> {
        if self.open_tests == 0 {
            if self.waits_for_checkpoints && self.is_asked_to_stop(self.events) {
                return Err(Box::new(Halt::Requested));
            }
            self.history.as_mut().map(History::checkpoint).transpose()?;
        }
        Ok(())
    }

    /// A run that stops before a rule must not keep the draw that would have chosen its match.
    #[cold]
    fn stop_if_applicable(&mut self, index: usize) -> Performed<()> {
        self.begin(true);
        let found = self.applier.find(&self.rule(index).rewrite);
        self.roll_back();
        if found.map_err(|unwind| self.fault(unwind, Some(index)))? {
            Err(Box::new(Halt::Requested))
        } else {
            Ok(())
        }
    }

    #[inline(always)]
    fn rule(&self, index: usize) -> &'a Rule {
        &self.rules.rules[index]
    }

    #[inline(always)]
    pub(super) fn apply_once(&mut self, index: usize, span: &'a Span) -> Performed<bool> {
        if self.must_stop_before_rule() {
            self.stop_if_applicable(index)?;
        }
        let rule = self.rule(index);
        if !self.applier.find(&rule.rewrite).map_err(|unwind| self.fault(unwind, Some(index)))? {
            self.last_failure = Some(span);
            return Ok(false);
        }
        self.apply_found(index, rule).map(|()| true)
    }

    #[inline(never)]
    fn exhaust(&mut self, index: usize) -> Performed<()> {
        let (rule, mut bookmark) = (self.rule(index), Bookmark::default());
        if rule.rewrite.is_dpo || !matches!(rule.rewrite.plan.pattern.order, Order::Unspecified) {
            while self.apply_once(index, &rule.span)? {}
            return Ok(());
        }
        while self
            .applier
            .matcher
            .find_onwards(&rule.rewrite.plan, &mut bookmark)
            .map_err(|unwind| self.fault(unwind, Some(index)))?
        {
            self.apply_unless_stopped(index, rule)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn apply_everywhere(&mut self, index: usize) -> Performed<()> {
        if self.must_stop_before_rule() {
            self.stop_if_applicable(index)?;
        }
        let rule = self.rule(index);
        let found = self.applier.matcher.find_all(&rule.rewrite.plan, rule.rewrite.component.as_ref());
        let matches = found.map_err(|unwind| self.fault(unwind, Some(index)))?;
        self.applier.watch_births(matches.len() > 1);
        let outcome = (0..matches.len()).try_for_each(|at| {
            self.applier.matcher.load(&matches, at);
            let holds = self
                .applier
                .still_applies(&rule.rewrite)
                .map_err(|unwind| self.fault(unwind, Some(index)))?;
            if holds { self.apply_unless_stopped(index, rule) } else { Ok(()) }
        });
        self.applier.watch_births(false);
        self.applier.matcher.recycle(matches);
        outcome
    }

    fn apply_unless_stopped(&mut self, index: usize, rule: &'a Rule) -> Performed<()> {
        if self.must_stop_before_rule() {
            Err(Box::new(Halt::Requested))
        } else {
            self.apply_found(index, rule)
        }
    }

    /// Applies a rule at the match in the registers.
    #[inline(always)]
    fn apply_found(&mut self, index: usize, rule: &'a Rule) -> Performed<()> {
        if self.history.is_some() {
            self.apply_recorded(index)?;
        } else {
            self.applier.apply(&rule.rewrite).map_err(|unwind| self.fault(unwind, Some(index)))?;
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
}

#[cold]
fn too_deep(call: &Span) -> Box<Halt> {
    let problem = call.error(format!("programs call one another more than {MAX_CALL_DEPTH} deep"));
    limit(problem.with_hint("give the recursion a case that ends it, or use `repeat`"))
}

#[cold]
fn too_large(rule: &Rule) -> Box<Halt> {
    let problem = rule.span.error(format!(
        "the graph has grown past {} million nodes, edges or values",
        MAX_ELEMENTS / 1_000_000
    ));
    limit(problem.with_hint("make sure that the rule stops matching at some point"))
}
