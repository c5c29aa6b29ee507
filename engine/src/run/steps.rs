//! Follows the instructions of a program.

use super::variables::Window;
use super::{Halt, History, Performed, Runner, limit};
use crate::rules::{Address, Arguments, Call, Flow, Op};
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

/// Follows the instructions from this one on, and says whether the program succeeds.
pub type PrintedPrograms = for<'a> fn(&mut Runner<'a, '_>, &'a Flow, Address) -> Performed<bool>;

/// What each instruction does. The interpreter calls these, and so do printed programs.
#[doc(hidden)]
impl<'a> Runner<'a, '_> {
    /// Whether the program succeeds.
    pub(super) fn perform(&mut self) -> Performed<bool> {
        match self.printed {
            _ if !self.profile.is_empty() => self.follow::<true>(),
            Some(programs) => programs(self, &self.rules.flow, self.control.next),
            None => self.follow::<false>(),
        }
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
                Op::Return(succeeded) => match self.leave(*succeeded) {
                    Some(next) => Ok(next),
                    None => return Ok(*succeeded),
                },
                Op::Checkpoint => self.checkpoint().map(|()| instruction.next[1]),
                other => self.steer(other, instruction.next),
            };
            at = next.inspect_err(|_| self.control.next = at)?;
        }
    }

    /// Notes the instruction from which a run that is asked to stop goes on.
    #[inline(always)]
    pub fn stand_at(&mut self, address: Address) {
        self.control.next = address;
    }

    /// Ends a program, and says where its caller goes on, if it has one.
    #[inline(always)]
    pub fn leave(&mut self, succeeded: bool) -> Option<Address> {
        let (next, window) = self.control.calls.pop()?;
        self.variables.window = window;
        Some(next[usize::from(succeeded)])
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

    #[inline]
    pub fn call(&mut self, call: &'a Call, next: [Address; 2]) -> Performed<Address> {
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
            Op::Apply(call) => return Ok(next[usize::from(self.apply(call)?)]),
            Op::Exhaust(call) => self.exhaust(call)?,
            Op::ApplyEverywhere(call) => self.apply_everywhere(call)?,
            Op::Begin { is_test } => self.begin(*is_test),
            Op::Commit => self.commit()?,
            Op::RollBack => self.roll_back(),
            Op::WatchProgress(span) => self.watch_progress(span)?,
            Op::StartCounting(count) => return Ok(next[usize::from(self.start_counting(count)?)]),
            Op::Count => return Ok(next[usize::from(self.count())]),
            Op::StopCounting => self.stop_counting(),
            Op::StartChoosing(entries) => self.start_choosing(entries),
            Op::Choose => return Ok(self.choose().unwrap_or(failure)),
            Op::StopChoosing => self.stop_choosing(),
            Op::Call(..) | Op::Return(_) | Op::Checkpoint => unreachable!("`follow` handles these"),
        }
        Ok(success)
    }

    pub fn watch_progress(&mut self, span: &Span) -> Performed<()> {
        let (steps, rounds) = self.control.progress;
        self.control.progress = (self.steps(), if steps == self.steps() { rounds + 1 } else { 0 });
        if rounds <= MAX_IDLE_ROUNDS {
            return Ok(());
        }
        let problem = span.error("this `repeat` would never end: its step succeeds without applying a rule");
        Err(limit(problem.with_hint("`try`, `all`, `if` and `repeat` never fail, so add a rule that can")))
    }

    pub fn start_choosing(&mut self, entries: &[Address]) {
        let stream = self.evaluator().main_stream().clone();
        self.control.choices.push((entries.to_vec(), stream));
    }

    /// An untried choice, if one is left.
    pub fn choose(&mut self) -> Option<Address> {
        let evaluator = &mut self.applier.matcher.evaluator;
        if let Some((untried, _)) = self.control.choices.last_mut().filter(|(untried, _)| !untried.is_empty())
        {
            return Some(untried.swap_remove(evaluator.main_stream().choose(untried.len())));
        }
        // All have failed, so the draws are undone too.
        *evaluator.main_stream() = self.control.choices.pop()?.1;
        None
    }

    pub fn stop_choosing(&mut self) {
        self.control.choices.pop();
    }

    /// Whether a round is left, which it then takes.
    #[inline]
    pub fn count(&mut self) -> bool {
        self.control.counters.last_mut().filter(|left| **left > 0).map(|left| *left -= 1).is_some()
    }

    pub fn stop_counting(&mut self) {
        self.control.counters.pop();
    }

    pub fn start_counting(&mut self, count: &'a Arguments) -> Performed<bool> {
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
    pub fn checkpoint(&mut self) -> Performed<()> {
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
