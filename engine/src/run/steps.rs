//! Follows the instructions of a program.

use super::variables::Window;
use super::{Halt, History, Performed, Runner, limit};
use crate::rules::{Address, Arguments, Call, Op};
use crate::text::Span;
use graphwright_runtime::Stream;
use std::time::Instant;

/// How deep programs may call one another.
const MAX_CALL_DEPTH: usize = 100_000;
/// After this many rounds in a row that succeed and apply no rule, `repeat` counts as endless.
const MAX_IDLE_ROUNDS: u32 = 10_000;

/// Where a program stands. A run that is asked to stop can go on from here.
#[derive(Default)]
pub(super) struct Control {
    pub next: Address,
    /// Where each open call goes on, on failure and on success, and the variables of its caller.
    calls: Vec<([Address; 2], Window)>,
    counters: Vec<i64>,
    /// For each open `any`, the untried choices and the main stream before it.
    choices: Vec<(Vec<Address>, Stream)>,
    /// The steps kept at the end of the last round that was watched, and for how many rounds.
    progress: (u64, u32),
}

impl<'a> Runner<'a, '_> {
    /// Whether the program succeeds.
    pub(super) fn perform(&mut self) -> Performed<bool> {
        if self.profile.is_empty() { self.follow::<false>() } else { self.follow::<true>() }
    }

    fn follow<const IS_PROFILED: bool>(&mut self) -> Performed<bool> {
        let (instructions, mut at) = (&self.rules.flow.instructions[..], self.control.next);
        loop {
            let instruction = &instructions[at as usize];
            let next = match &instruction.op {
                Op::Apply(call) | Op::Exhaust(call) | Op::ApplyEverywhere(call) if IS_PROFILED => {
                    self.profiled(call.callee, |runner| runner.steer(&instruction.op, instruction.next))
                }
                Op::Apply(call) => {
                    self.apply_once(call).map(|applied| instruction.next[usize::from(applied)])
                }
                Op::Call(call) => self.call(call, instruction.next),
                Op::Return(succeeded) => match self.control.calls.pop() {
                    Some((next, window)) => {
                        self.variables.window = window;
                        Ok(next[usize::from(*succeeded)])
                    }
                    None => return Ok(*succeeded),
                },
                Op::Checkpoint => self.checkpoint().map(|()| instruction.next[1]),
                other => self.steer(other, instruction.next),
            };
            at = next.inspect_err(|_| self.control.next = at)?;
        }
    }

    /// The step before whose rule it has stopped.
    pub(super) fn waiting_step(&self) -> Option<&'a Span> {
        match &self.rules.flow.instructions[self.control.next as usize].op {
            Op::Apply(call) | Op::Exhaust(call) | Op::ApplyEverywhere(call) => Some(&call.span),
            _ => None,
        }
    }

    fn profiled<T>(&mut self, rule: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let (attempts, candidates, start) = (self.attempts, self.applier.matcher.candidates, Instant::now());
        let result = work(self);
        let profile = &mut self.profile[rule];
        profile.time += start.elapsed();
        profile.calls += 1;
        profile.applications += self.attempts - attempts;
        profile.candidates += self.applier.matcher.candidates - candidates;
        result
    }

    #[inline(always)]
    fn call(&mut self, call: &'a Call, next: [Address; 2]) -> Performed<Address> {
        if self.control.calls.len() >= MAX_CALL_DEPTH {
            return Err(too_deep(&call.span));
        }
        self.variables.arguments.clear();
        if !call.is_bare && !self.evaluate(&call.arguments, &call.span)? {
            return Ok(next[0]);
        }
        let program = &self.rules.programs[call.callee];
        self.control.calls.push((next, self.variables.window));
        self.variables.enter(program.width, &self.applier.matcher.evaluator.model.graph);
        Ok(program.entry)
    }

    /// Evaluates arguments. False, as a failure of the step at `span`, if a node that they need is gone.
    #[inline(never)]
    pub(super) fn evaluate(&mut self, arguments: &Arguments, span: &'a Span) -> Performed<bool> {
        let outcome = self.variables.evaluate(arguments, &mut self.applier.matcher.evaluator);
        let are_there = outcome.map_err(|unwind| self.fault(unwind, None))?;
        if !are_there {
            self.last_failure = Some((span, "a node that this step is given is gone, or has another type"));
        }
        Ok(are_there)
    }

    #[inline(never)]
    fn steer(&mut self, op: &'a Op, next @ [failure, success]: [Address; 2]) -> Performed<Address> {
        match op {
            Op::Apply(call) => return Ok(next[usize::from(self.apply_once(call)?)]),
            Op::Exhaust(call) => self.exhaust(call)?,
            Op::ApplyEverywhere(call) => self.apply_everywhere(call)?,
            Op::Begin { is_test } => self.begin(*is_test),
            Op::Commit => self.commit()?,
            Op::RollBack => self.roll_back(),
            Op::WatchProgress(span) => {
                let (steps, rounds) = self.control.progress;
                self.control.progress = (self.steps(), if steps == self.steps() { rounds + 1 } else { 0 });
                if rounds > MAX_IDLE_ROUNDS {
                    let problem = span
                        .error("this `repeat` would never end: its step succeeds without applying a rule");
                    return Err(limit(
                        problem
                            .with_hint("`try`, `all`, `if` and `repeat` never fail, so add a rule that can"),
                    ));
                }
            }
            Op::StartCounting(count) => return Ok(next[usize::from(self.start_counting(count)?)]),
            Op::Count => match self.control.counters.last_mut() {
                Some(left @ 1..) => *left -= 1,
                _ => return Ok(failure),
            },
            Op::StopCounting => _ = self.control.counters.pop(),
            Op::StartChoosing(entries) => {
                let stream = self.evaluator().main_stream().clone();
                self.control.choices.push((entries.clone(), stream))
            }
            Op::Choose => {
                let evaluator = &mut self.applier.matcher.evaluator;
                if let Some((untried, _)) =
                    self.control.choices.last_mut().filter(|(untried, _)| !untried.is_empty())
                {
                    return Ok(untried.swap_remove(evaluator.main_stream().choose(untried.len())));
                }
                // All have failed, so the draws are undone too.
                self.control
                    .choices
                    .pop()
                    .into_iter()
                    .for_each(|(_, before)| *evaluator.main_stream() = before);
                return Ok(failure);
            }
            Op::StopChoosing => _ = self.control.choices.pop(),
            Op::Call(..) | Op::Return(_) | Op::Checkpoint => unreachable!("`follow` handles these"),
        }
        Ok(success)
    }

    fn start_counting(&mut self, count: &'a Arguments) -> Performed<bool> {
        let span = &count.values[0].0.span;
        if !self.evaluate(count, span)? {
            return Ok(false);
        }
        match self.variables.arguments[0].as_int() {
            rounds @ 0.. => self.control.counters.push(rounds),
            rounds => {
                return Err(Box::new(Halt::Problem(
                    span.error(format!("a step cannot be done {rounds} times")),
                )));
            }
        }
        Ok(true)
    }

    #[inline(always)]
    fn checkpoint(&mut self) -> Performed<()> {
        if self.open_tests == 0 {
            if self.waits_for_checkpoints
                && (self.is_interrupted()
                    || (self.event_limit < u64::MAX && self.events() >= self.event_limit))
            {
                return Err(Box::new(Halt::Requested));
            }
            self.history.as_mut().map(History::checkpoint).transpose()?;
        }
        Ok(())
    }
}

#[cold]
fn too_deep(call: &Span) -> Box<Halt> {
    let problem = call.error(format!("programs call one another more than {MAX_CALL_DEPTH} deep"));
    limit(problem.with_hint("give the recursion a case that ends it, or use `repeat`"))
}
