//! When a run is stopped before its program ends.

use super::{Halt, Progress, Runner, Settings};
use crate::rules::Program;
use crate::text::{Diagnostic, Span};
use graphwright_runtime::report::counted;

/// A run whose events are limited counts as stalled after this many rule applications without an
/// event, and some for each node and edge, since building a large model takes many.
const STALL_APPLICATIONS: u64 = 10_000_000;
const STALL_APPLICATIONS_PER_ELEMENT: u64 = 100;

/// A limit that stopped a run, other than its `max_steps` or an interruption.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// The `max_steps` that its program has.
    OfProgram,
    /// [`Settings::max_applications`].
    Applications,
    /// It waits for events that do not come.
    Stall,
}

pub(super) struct Limits<'a> {
    max_steps: u64,
    /// Where the program sets that, if it does.
    written: Option<&'a Span>,
    max_applications: u64,
    /// The attempts and the events when it was last seen to make an event.
    progress: (u64, u64),
}

impl<'a> Limits<'a> {
    pub fn new(settings: &Settings<'_>, program: Option<&'a Program>) -> Self {
        let own = program.and_then(|it| it.max_steps.as_ref()).filter(|_| settings.max_steps.is_none());
        Self {
            max_steps: settings.max_steps.or(own.map(|(steps, _)| *steps)).unwrap_or(u64::MAX),
            written: own.map(|(_, span)| span),
            max_applications: settings.max_applications.unwrap_or(u64::MAX),
            progress: (0, 0),
        }
    }
}

impl Runner<'_, '_> {
    /// Goes on until it has made this many attempts or events, reaches a limit, or ends.
    pub(super) fn advance(&mut self, attempts: u64, events: u64) {
        let Limits { max_steps, max_applications, .. } = self.limits;
        let most_attempts =
            if self.waits_for_checkpoints { max_applications } else { max_applications.min(max_steps) };
        self.event_limit = events.min(max_steps);
        while self.outcome.is_none() {
            // Pausing to look for a stall costs the steps nothing.
            let stall = self.stall_point();
            self.rule_limit = attempts.min(most_attempts).min(stall);
            self.outcome = Some(self.perform())
                .filter(|outcome| !matches!(outcome, Err(halt) if matches!(**halt, Halt::Requested)));
            if self.attempts < stall {
                return;
            }
            if self.events() != self.limits.progress.1 {
                self.limits.progress = (self.attempts, self.events());
            } else if self.attempts >= self.stall_point() {
                return;
            }
        }
    }

    /// At how many attempts it has stalled, if no event comes and the graph does not grow.
    fn stall_point(&self) -> u64 {
        let Limits { max_steps, progress: (since, _), .. } = self.limits;
        let allowance = STALL_APPLICATIONS + STALL_APPLICATIONS_PER_ELEMENT * self.model().graph.size();
        if self.waits_for_checkpoints { max_steps.saturating_add(since + allowance) } else { u64::MAX }
    }

    fn counted_steps(&self) -> u64 {
        if self.waits_for_checkpoints { self.events() } else { self.attempts }
    }

    #[cold]
    pub(super) fn report_progress(&self) {
        let Some(report) = self.progress else { return };
        let (time, most) = (self.model().time(), self.limits.max_steps);
        let by_steps = (most < u64::MAX).then(|| self.counted_steps() as f64 / most as f64);
        let by_time =
            time.zip(self.model().end_time().filter(|end| end.is_normal())).map(|(now, end)| now / end);
        report(Progress {
            steps: self.attempts,
            time,
            share: by_steps.into_iter().chain(by_time).reduce(f64::max),
        });
    }

    pub(super) fn limit_reached(&self) -> Option<Limit> {
        if self.attempts >= self.limits.max_applications {
            Some(Limit::Applications)
        } else if self.attempts >= self.stall_point() && self.events() == self.limits.progress.1 {
            Some(Limit::Stall)
        } else {
            self.limits
                .written
                .filter(|_| self.counted_steps() >= self.limits.max_steps)
                .map(|_| Limit::OfProgram)
        }
    }

    /// Nothing for a limit that the settings gave.
    pub(super) fn describe(&self, limit: Limit) -> Option<Diagnostic> {
        let mut problem = match limit {
            Limit::Applications => return None,
            Limit::OfProgram => {
                let steps = counted(self.counted_steps(), "step");
                self.limits.written?.error(format!("the program has not ended after {steps}"))
            }
            Limit::Stall => {
                let idle = self.attempts - self.limits.progress.0;
                let mut problem =
                    Diagnostic::new(format!("the run has applied {idle} rules without an event"));
                problem.span = self.waiting_step().cloned();
                problem.with_note("its limit counts events, and takes effect at a checkpoint").with_hint(
                    "look for a `repeat` that never ends, or list its rule under `events` in the metamodel",
                )
            }
        };
        problem.is_limit = true;
        Some(problem)
    }
}
