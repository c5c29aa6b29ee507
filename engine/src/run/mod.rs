//! The interpreter: runs a program on a model.

mod apply;
mod history;
mod steps;
mod transaction;

pub use history::{Frame, Granularity};

use crate::expr::{Evaluator, Unwind};
use crate::model::Model;
use crate::pattern::Matcher;
use crate::rules::RuleSet;
use crate::text::{Diagnostic, Result, Span};
use apply::Applier;
use graphwright_runtime::report::{Report, Rewriting, Stop, Timed, moment};
use graphwright_runtime::trace::Row;
use history::History;
use std::sync::atomic::AtomicBool;
use transaction::Transaction;

/// Receives trace rows once no failure can take them back.
pub type TraceSink<'a> = &'a mut dyn FnMut(&[Row]) -> std::io::Result<()>;

/// How a run is limited and watched.
#[derive(Default)]
pub struct Settings<'a> {
    /// Counts events if the program has checkpoints and the metamodel has events, and otherwise
    /// rule applications, undone ones included.
    pub max_steps: Option<u64>,
    /// Stops the run at the next checkpoint or, if the program has none, before the next rule.
    pub interrupt: Option<&'a AtomicBool>,
    pub trace: Option<TraceSink<'a>>,
    /// Keeps a snapshot of each step, and stops the run at this many.
    pub history: Option<(Granularity, usize)>,
}

/// What a run came to.
pub struct Run {
    /// The state in which it ended.
    pub model: Model,
    pub stop: Stop,
    /// Why it failed, or which limit other than `max_steps` it reached.
    pub problem: Option<Diagnostic>,
    /// The start and the state after each step that was kept, if they were asked for.
    pub history: Vec<Frame>,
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
        let timed = self.model.time().map(|time| Timed {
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

struct Interpreter<'a, 's> {
    rules: &'a RuleSet,
    applier: Applier<'a>,
    max_steps: u64,
    interrupt: &'s AtomicBool,
    trace: Option<TraceSink<'s>>,
    /// Limits and interruptions wait for a checkpoint.
    waits_for_checkpoints: bool,
    /// By rule: the applications that have been kept.
    applications: Vec<u64>,
    events: u64,
    /// Applications, whether kept or not.
    attempts: u64,
    undone: u64,
    /// The rules applied since the outermost open transaction began.
    undoable: Vec<usize>,
    transactions: Vec<Transaction>,
    /// How many of those are tests of an `if`.
    open_tests: u32,
    last_failure: Option<&'a Span>,
    history: Option<History>,
}

/// Runs a program, or applies a rule once.
pub fn run(rules: &RuleSet, model: Model, name: &str, settings: Settings<'_>) -> Result<Run> {
    static NEVER: AtomicBool = AtomicBool::new(false);
    let (program, rule) = (rules.programs.get(name), rules.rules.get_full(name));
    if program.is_none() && rule.is_none() {
        return Err(Diagnostic::new(format!("the rules have no program or rule `{name}`"))
            .suggesting(name, rules.programs.keys().chain(rules.rules.keys()))
            .with_note("`--program` chooses what to run; a metamodel names its rule files in `rules`"));
    }
    let history = settings.history.map(|(granularity, limit)| History::new(&model, granularity, limit));
    let mut evaluator = Evaluator::new(model, rules.parameter_values());
    evaluator.rows = settings.trace.is_some().then(Vec::new);
    let mut interpreter = Interpreter {
        rules,
        applier: Applier::new(Matcher::new(evaluator)),
        max_steps: settings.max_steps.unwrap_or(u64::MAX),
        interrupt: settings.interrupt.unwrap_or(&NEVER),
        trace: settings.trace,
        waits_for_checkpoints: program.is_some_and(|program| program.has_checkpoints)
            && rules.rules.values().any(|rule| rule.is_event),
        applications: vec![0; rules.rules.len()],
        undone: 0,
        events: 0,
        attempts: 0,
        undoable: Vec::new(),
        transactions: Vec::new(),
        open_tests: 0,
        last_failure: None,
        history,
    };
    let outcome = match (program, rule) {
        (None, Some((index, _, rule))) => interpreter.apply_once(index, &rule.span),
        _ => program.map_or(Ok(false), |program| interpreter.perform(program.entry)),
    };
    interpreter.finish(outcome)
}

impl Interpreter<'_, '_> {
    /// The applications that have been kept.
    fn steps(&self) -> u64 {
        self.attempts - self.undone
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

    fn finish(mut self, outcome: Result<bool, Box<Halt>>) -> Result<Run> {
        let (stop, problem) = match outcome.map_err(|halt| *halt) {
            Ok(true) => (Stop::Done, None),
            Ok(false) => {
                self.evaluator().select_component(None).unwrap_or_default();
                let mut problem = Diagnostic::new("the program failed, as this rule has no match");
                problem.span = self.last_failure.cloned();
                (
                    Stop::Failed,
                    Some(problem.with_hint("a step that may fail goes inside `try`, `repeat` or `first`")),
                )
            }
            Err(Halt::Requested) => (Stop::Limit, None),
            Err(Halt::Problem(problem)) => {
                (if problem.is_limit { Stop::Limit } else { Stop::Failed }, Some(problem))
            }
        };
        self.close_transactions();
        if let Err(Halt::Problem(unwritten)) = self.flush_trace().map_err(|halt| *halt) {
            return Err(unwritten);
        }
        let evaluator = self.applier.matcher.evaluator;
        let moment = evaluator.model.time().map(|time| moment(time, evaluator.component_name().as_deref()));
        let problem = problem.map(|mut problem| {
            problem.notes.splice(0..0, moment);
            problem
        });
        let applications = self.rules.rules.keys().cloned().zip(self.applications).collect();
        let history = self.history.map(History::into_frames).unwrap_or_default();
        Ok(Run { model: evaluator.model, stop, problem, history, applications, events: self.events })
    }
}
