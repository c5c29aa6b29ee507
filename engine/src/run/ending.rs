//! How a run ends, and what it came to.

use super::{Frame, Halt, History, Limit, RuleProfile, Runner};
use crate::model::Model;
use crate::text::{Diagnostic, Result};
use graphwright_runtime::Text;
use graphwright_runtime::report::{Counts, Report, Stop, Timed, moment};

/// What a run came to.
pub struct Run {
    /// The state in which it ended.
    pub model: Model,
    pub stop: Stop,
    /// Why it failed, or which limit it reached that its settings did not give.
    pub problem: Option<Diagnostic>,
    /// The limit that stopped it, if a caller may want to say how to raise it.
    pub limit: Option<Limit>,
    /// The start and the state after each step that was kept, if they were asked for.
    pub history: Vec<Frame>,
    /// Each rule that was called, the dearest first, if that was asked for.
    pub profile: Vec<RuleProfile>,
    applications: Vec<(Text, u64)>,
    events: u64,
}

impl Run {
    pub fn report(&self) -> Report {
        let timed = self.model.timed(self.events).filter(|_| self.model.metamodel().target.is_none());
        Report { stop: self.stop, timed, rewriting: Some(self.model.counts(self.applications.clone())) }
    }
}

/// The parts of a report.
impl Model {
    /// Its nodes and edges, with how often each rule was applied.
    pub fn counts(&self, rules: Vec<(Text, u64)>) -> Counts {
        let (graph, metamodel) = (&self.graph, self.metamodel());
        let concrete = metamodel.any_node().iter();
        Counts {
            rules,
            nodes: concrete.map(|ty| (metamodel[ty].name.clone(), graph.node_count(ty).into())).collect(),
            edges: metamodel.edge_type_ids().map(|ty| u64::from(graph.edge_count(ty))).sum(),
        }
    }

    /// Its time and its variables after so many events, if it has a clock.
    pub fn timed(&self, events: u64) -> Option<Timed> {
        self.time().map(|time| Timed { time, end: self.end_time(), events, variables: self.variables() })
    }
}

impl Runner<'_, '_> {
    /// Ends the run where it stands: as a limit, unless the program has ended.
    pub fn stop(mut self) -> Result<Run> {
        let limit = self.limit_reached().filter(|_| self.outcome.is_none());
        let (stop, problem) =
            match self.outcome.take().map_or(Err(Halt::Requested), |it| it.map_err(|halt| *halt)) {
                Ok(true) => (Stop::Done, None),
                Ok(false) => {
                    self.evaluator().select_component(None).unwrap_or_default();
                    let (span, reason) = self.last_failure.unzip();
                    let mut problem =
                        Diagnostic::new(format!("the program failed, as {}", reason.unwrap_or("a step did")));
                    problem.span = span.cloned();
                    (
                        Stop::Failed,
                        Some(
                            problem.with_hint("a step that may fail goes inside `try`, `repeat` or `first`"),
                        ),
                    )
                }
                Err(Halt::Requested) => (Stop::Limit, limit.and_then(|limit| self.describe(limit))),
                Err(Halt::Problem(problem)) => {
                    (if problem.is_limit { Stop::Limit } else { Stop::Failed }, Some(problem))
                }
            };
        self.close_transactions();
        if let Err(Halt::Problem(unwritten)) = self.flush_trace().map_err(|halt| *halt) {
            return Err(unwritten);
        }
        let events = self.events();
        let mut evaluator = self.applier.matcher.evaluator;
        evaluator.model.graph.end_log();
        let moment = evaluator.model.time().map(|time| moment(time, evaluator.component_name().as_deref()));
        let problem = problem.map(|mut problem| {
            problem.notes.splice(0..0, moment);
            problem
        });
        let applications = self.rules.rules.keys().cloned().zip(self.applications).collect();
        let history = self.history.map(History::into_frames).unwrap_or_default();
        let mut profile = self.profile;
        profile.retain(|rule| rule.calls > 0);
        profile.sort_by_key(|rule| std::cmp::Reverse(rule.time));
        Ok(Run { model: evaluator.model, stop, problem, limit, history, profile, applications, events })
    }
}
