//! The interpreter: runs a program on a model.

mod apply;
mod arguments;
mod calls;
mod ending;
mod gluing;
mod handover;
mod history;
mod limits;
mod parts;
mod profile;
mod repair;
mod restructure;
mod rewriter;
mod settings;
mod steps;
mod transaction;
mod variables;
mod watch;

pub use apply::Applier;
pub use arguments::bind_arguments;
pub(crate) use arguments::check_arguments;
pub use ending::Run;
pub(crate) use gluing::{Gluing, Obstacle};
pub use history::{Frame, Granularity};
pub use limits::Limit;
pub use profile::RuleProfile;
pub use repair::{Repaired, repair};
pub use rewriter::{Match, Rewriter};
pub use settings::{Observer, Progress, Settings, TraceSink};
pub use steps::PrintedPrograms;
pub use variables::fits;

use crate::expr::{Evaluator, Unwind, Version};
use crate::model::Model;
use crate::pattern::Matcher;
use crate::rules::RuleSet;
use crate::text::{Diagnostic, Result, Span};
use calls::Unfinished;
use history::History;
use limits::Limits;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use steps::Control;
use transaction::Transaction;
use variables::Variables;
use watch::Watches;

/// Why a program ended early.
#[doc(hidden)]
pub enum Halt {
    /// `max_steps`, or an interruption.
    Requested,
    Problem(Diagnostic),
}

#[doc(hidden)]
pub type Performed<T> = Result<T, Box<Halt>>;

#[cold]
fn limit(mut problem: Diagnostic) -> Box<Halt> {
    problem.is_limit = true;
    Box::new(Halt::Problem(problem))
}

/// A run that its caller moves on step by step. However it is stepped, it does what [`run`] does.
pub struct Runner<'a, 's> {
    rules: &'a RuleSet,
    applier: Applier<'a>,
    watches: Watches<'a>,
    control: Control,
    variables: Variables,
    unfinished: Unfinished,
    /// How the program ended, once it has.
    outcome: Option<Performed<bool>>,
    limits: Limits<'a>,
    /// It stops before a rule at this many `attempts`, and at a checkpoint at this many `events`.
    rule_limit: u64,
    event_limit: u64,
    interrupt: &'s AtomicBool,
    trace: Option<TraceSink<'s>>,
    observer: Option<Observer<'s>>,
    printed: Option<PrintedPrograms>,
    progress: Option<&'s dyn Fn(Progress)>,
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
    pub fn new(rules: &'a RuleSet, mut model: Model, name: &str, settings: Settings<'s>) -> Result<Self> {
        static NEVER: AtomicBool = AtomicBool::new(false);
        let (mut control, mut variables, program) =
            (Control::default(), Variables::default(), rules.programs.get(name));
        let (entry, parameters) = rules.entry(name)?;
        if settings.arguments.is_empty() && !parameters.is_empty() {
            return Err(Diagnostic::new(format!("`{name}` has parameters, so a run cannot start with it"))
                .with_hint(format!("call it from a program, as in `main: {name}(...)`")));
        }
        check_arguments(name, parameters, &settings.arguments, &model.graph)?;
        settings.prepare(&mut model)?;
        model.graph.end_log();
        (control.next, variables.arguments) = (entry, settings.arguments.clone());
        variables.enter(program.map_or(0, |program| program.width), &model.graph);
        let history = settings.history.map(|(granularity, limit)| History::new(&model, granularity, limit));
        let counted_at_start = model.counted_events();
        let mut evaluator = Evaluator::new(model, rules.parameter_values());
        bind_arguments(&mut evaluator, parameters, &settings.arguments);
        evaluator.use_printed(settings.printed.map_or(&[], |(_, held)| held));
        evaluator.rows = settings.trace.is_some().then(Vec::new);
        let profiled = rules.rules.keys().filter(|_| settings.profile);
        Ok(Self {
            rules,
            watches: Watches::new(rules, evaluator.model.metamodel()),
            applier: Applier::new(Matcher::new(evaluator)),
            control,
            variables,
            unfinished: None,
            outcome: None,
            limits: Limits::new(&settings, program),
            rule_limit: 0,
            event_limit: 0,
            interrupt: settings.interrupt.unwrap_or(&NEVER),
            trace: settings.trace,
            printed: settings.printed.map(|(programs, _)| programs),
            progress: settings.progress,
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

    /// Runs to the end, only to see which held code that compiles.
    pub(crate) fn try_out(mut self) -> Vec<Rc<Version>> {
        self.advance(u64::MAX, u64::MAX);
        self.evaluator().versions().cloned().collect()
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
}
