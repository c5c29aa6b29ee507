//! The interpreter: runs a program on a model.

mod apply;
mod calls;
mod handover;
mod history;
mod parts;
mod profile;
mod repair;
mod restructure;
mod rewriter;
mod steps;
mod transaction;
mod variables;

pub use history::{Frame, Granularity};
pub(crate) use parts::{Obstacle, Parts};
pub use profile::RuleProfile;
pub use repair::{Repaired, repair};
pub use rewriter::{Match, Rewriter};

use crate::expr::{Evaluator, Unwind};
use crate::model::Model;
use crate::pattern::Matcher;
use crate::rules::RuleSet;
use crate::text::{Diagnostic, Result, Span};
use apply::Applier;
use calls::Unfinished;
use graphwright_runtime::report::{Report, Rewriting, Stop, Timed, counted, moment};
use graphwright_runtime::trace::Row;
use history::History;
use std::sync::atomic::{AtomicBool, Ordering};
use steps::Control;
use transaction::Transaction;
use variables::Variables;

/// Sees each match just before its rule is applied there, also where a failure later takes that back.
pub type Observer<'a> = &'a mut dyn FnMut(&Match, &Model);

/// Receives trace rows once no failure can take them back.
pub type TraceSink<'a> = &'a mut dyn FnMut(&[Row]) -> std::io::Result<()>;

/// How a run is limited and watched.
#[derive(Default)]
pub struct Settings<'a> {
    /// Counts events if the program has checkpoints and the metamodel has events, and otherwise
    /// rule applications, undone ones included.
    pub max_steps: Option<u64>,
    /// Counts rule applications in any program, and so also ends a loop between two checkpoints.
    pub max_applications: Option<u64>,
    /// Stops the run at the next checkpoint or, if the program has none, before the next rule.
    pub interrupt: Option<&'a AtomicBool>,
    pub trace: Option<TraceSink<'a>>,
    /// Keeps a snapshot of each step, and stops the run at this many.
    pub history: Option<(Granularity, usize)>,
    pub observer: Option<Observer<'a>>,
    /// Measures what each rule costs, which slows the run a little.
    pub profile: bool,
}

/// What a run came to.
pub struct Run {
    /// The state in which it ended.
    pub model: Model,
    pub stop: Stop,
    /// Why it failed, or which limit it reached that its settings did not give.
    pub problem: Option<Diagnostic>,
    /// The start and the state after each step that was kept, if they were asked for.
    pub history: Vec<Frame>,
    /// Each rule that was called, the dearest first, if that was asked for.
    pub profile: Vec<RuleProfile>,
    applications: Vec<(graphwright_runtime::Text, u64)>,
    events: u64,
}

impl Run {
    pub fn report(&self) -> Report {
        let (graph, metamodel) = (&self.model.graph, self.model.metamodel());
        let concrete = metamodel.any_node().iter();
        let rewriting = Rewriting {
            rules: self.applications.clone(),
            nodes: concrete.map(|ty| (metamodel[ty].name.clone(), graph.node_count(ty).into())).collect(),
            edges: metamodel.edge_type_ids().map(|ty| u64::from(graph.edge_count(ty))).sum(),
        };
        let timed = self.model.time().filter(|_| metamodel.target.is_none()).map(|time| Timed {
            time,
            events: self.events,
            variables: self.model.variables(),
        });
        Report { stop: self.stop, timed, rewriting: Some(rewriting) }
    }
}

/// Why a program ended early.
enum Halt {
    /// `max_steps`, or an interruption.
    Requested,
    Problem(Diagnostic),
}

type Performed<T> = Result<T, Box<Halt>>;

#[cold]
fn limit(mut problem: Diagnostic) -> Box<Halt> {
    problem.is_limit = true;
    Box::new(Halt::Problem(problem))
}

/// A run that its caller moves on step by step. However it is stepped, it does what [`run`] does.
pub struct Runner<'a, 's> {
    rules: &'a RuleSet,
    applier: Applier<'a>,
    control: Control,
    variables: Variables,
    unfinished: Unfinished,
    /// How the program ended, once it has.
    outcome: Option<Performed<bool>>,
    max_steps: u64,
    /// Where the program sets that, if it does.
    own_limit: Option<&'a Span>,
    max_applications: u64,
    /// It stops before a rule at this many `attempts`, and at a checkpoint at this many `events`.
    rule_limit: u64,
    event_limit: u64,
    interrupt: &'s AtomicBool,
    trace: Option<TraceSink<'s>>,
    observer: Option<Observer<'s>>,
    /// It has an observer or a history.
    is_watched: bool,
    /// Limits and interruptions wait for a checkpoint.
    waits_for_checkpoints: bool,
    /// By rule: the applications that have been kept.
    applications: Vec<u64>,
    events: u64,
    /// Where the rules count events themselves, their count at the start.
    counted_at_start: i64,
    /// Applications, whether kept or not.
    attempts: u64,
    undone: u64,
    /// The rules applied since the outermost open transaction began.
    undoable: Vec<usize>,
    transactions: Vec<Transaction>,
    /// How many of those are tests of an `if`.
    open_tests: u32,
    /// The step that failed last, and why.
    last_failure: Option<(&'a Span, &'static str)>,
    history: Option<History>,
    /// By rule, or empty.
    profile: Vec<RuleProfile>,
}

/// Runs a program, or applies a rule once.
pub fn run(rules: &RuleSet, model: Model, name: &str, settings: Settings<'_>) -> Result<Run> {
    Runner::new(rules, model, name, settings)?.finish()
}

impl<'a, 's> Runner<'a, 's> {
    /// Stands before the first step of a program, or before one application of a rule.
    pub fn new(rules: &'a RuleSet, model: Model, name: &str, settings: Settings<'s>) -> Result<Self> {
        static NEVER: AtomicBool = AtomicBool::new(false);
        let (mut control, mut variables, program) =
            (Control::default(), Variables::default(), rules.programs.get(name));
        control.next = rules.entry(name)?;
        variables.enter(program.map_or(0, |program| program.width), &model.graph);
        let history = settings.history.map(|(granularity, limit)| History::new(&model, granularity, limit));
        let counted_at_start = model.counted_events();
        let mut evaluator = Evaluator::new(model, rules.parameter_values());
        evaluator.rows = settings.trace.is_some().then(Vec::new);
        let own_limit = program.and_then(|it| it.max_steps.as_ref()).filter(|_| settings.max_steps.is_none());
        let profiled = rules.rules.keys().filter(|_| settings.profile);
        Ok(Self {
            rules,
            applier: Applier::new(Matcher::new(evaluator)),
            control,
            variables,
            unfinished: Unfinished::default(),
            outcome: None,
            max_steps: settings.max_steps.or(own_limit.map(|(steps, _)| *steps)).unwrap_or(u64::MAX),
            own_limit: own_limit.map(|(_, span)| span),
            max_applications: settings.max_applications.unwrap_or(u64::MAX),
            rule_limit: 0,
            event_limit: 0,
            interrupt: settings.interrupt.unwrap_or(&NEVER),
            trace: settings.trace,
            is_watched: settings.observer.is_some() || history.is_some(),
            observer: settings.observer,
            waits_for_checkpoints: program.is_some_and(|program| program.has_checkpoints)
                && (counted_at_start.is_some() || rules.rules.values().any(|rule| rule.is_event)),
            counted_at_start: counted_at_start.unwrap_or(0),
            applications: vec![0; rules.rules.len()],
            undone: 0,
            events: 0,
            attempts: 0,
            undoable: Vec::new(),
            transactions: Vec::new(),
            open_tests: 0,
            last_failure: None,
            history,
            profile: profiled
                .map(|rule| RuleProfile { rule: rule.clone(), ..RuleProfile::default() })
                .collect(),
        })
    }

    /// The state now. Inside a step whose failure is caught, it may yet be taken back.
    pub fn model(&self) -> &Model {
        &self.applier.matcher.evaluator.model
    }

    /// Applies the next rule, and stops before the one after it. False if there was none to apply.
    pub fn step(&mut self) -> bool {
        let before = self.attempts;
        self.advance(before + 1, u64::MAX);
        self.attempts > before
    }

    /// Goes on to the checkpoint after the next event. Without checkpoints it is [`Runner::step`].
    pub fn step_event(&mut self) -> bool {
        if !self.waits_for_checkpoints {
            return self.step();
        }
        let before = self.events();
        self.advance(u64::MAX, before + 1);
        self.events() > before
    }

    /// Runs to the end.
    pub fn finish(mut self) -> Result<Run> {
        self.advance(u64::MAX, u64::MAX);
        self.stop()
    }

    fn advance(&mut self, attempts: u64, events: u64) {
        if self.outcome.is_some() {
            return;
        }
        self.event_limit = events.min(self.max_steps);
        let attempts = attempts.min(self.max_applications);
        self.rule_limit = if self.waits_for_checkpoints { attempts } else { attempts.min(self.max_steps) };
        self.outcome = Some(self.perform())
            .filter(|outcome| !matches!(outcome, Err(halt) if matches!(**halt, Halt::Requested)));
    }

    #[inline(always)]
    fn is_interrupted(&self) -> bool {
        self.interrupt.load(Ordering::Relaxed)
    }

    /// The applications that have been kept.
    fn steps(&self) -> u64 {
        self.attempts - self.undone
    }

    #[inline]
    fn events(&self) -> u64 {
        let counted = self.model().counted_events();
        counted.map_or(self.events, |count| count.saturating_sub(self.counted_at_start).max(0) as u64)
    }

    fn evaluator(&mut self) -> &mut Evaluator {
        &mut self.applier.matcher.evaluator
    }

    /// The fault that the evaluator holds, with when and where it happened.
    #[cold]
    fn fault(&mut self, unwind: Unwind, rule: Option<usize>) -> Box<Halt> {
        let mut fault = self.evaluator().fault(unwind);
        if let Some((name, rule)) = rule.and_then(|rule| self.rules.rules.get_index(rule)) {
            fault = fault.at(&rule.span).with_note(format!("while applying the rule `{name}`"));
        }
        Box::new(Halt::Problem(fault))
    }

    fn own_limit_reached(&self) -> Option<Diagnostic> {
        let steps = if self.waits_for_checkpoints { self.events() } else { self.attempts };
        let span = self.own_limit.filter(|_| steps >= self.max_steps)?;
        let mut problem = span.error(format!("the program has not ended after {}", counted(steps, "step")));
        problem.is_limit = true;
        Some(problem.with_hint("`--max-steps N` sets another limit"))
    }

    /// Ends the run where it stands: as a limit, unless the program has ended.
    pub fn stop(mut self) -> Result<Run> {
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
                Err(Halt::Requested) => (Stop::Limit, self.own_limit_reached()),
                Err(Halt::Problem(problem)) => {
                    (if problem.is_limit { Stop::Limit } else { Stop::Failed }, Some(problem))
                }
            };
        self.close_transactions();
        if let Err(Halt::Problem(unwritten)) = self.flush_trace().map_err(|halt| *halt) {
            return Err(unwritten);
        }
        let events = self.events();
        let evaluator = self.applier.matcher.evaluator;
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
        Ok(Run { model: evaluator.model, stop, problem, history, profile, applications, events })
    }
}
