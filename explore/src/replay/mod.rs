//! Paths on the model itself, where nodes have their ids.

mod file;

pub use file::{ReplayFile, Source};

use crate::Semantics;
use crate::state::Codec;
use crate::step::{Stepper, Successors, Way};
use graphwright_engine::model::Model;
use graphwright_engine::rules::RuleSet;
use graphwright_engine::text::{Diagnostic, Result, Span};
use graphwright_runtime::float::show_time;
use graphwright_runtime::report::{Report, Stop, counted};
use graphwright_runtime::trace::Row;
use std::sync::atomic::AtomicBool;

/// One transition of a path.
#[derive(Clone)]
pub struct Step {
    /// What it does, such as `Take(p = ann, f = fork1)`.
    pub text: String,
    /// Under a program, the choices that it makes.
    pub(crate) way: Option<Way>,
    /// Where a file has it.
    span: Option<Span>,
}

/// A path from the start that shows why a property holds, or why it does not.
#[derive(Clone, Default)]
pub struct Witness {
    pub steps: Vec<Step>,
    /// After so many steps it is in the state in which it also ends, and from there it can go round for ever.
    pub loop_start: Option<usize>,
    /// What the checks that the property names find in its last state.
    pub findings: Vec<Diagnostic>,
}

/// A model that is taken along a path.
pub struct Replay<'a> {
    pub(crate) stepper: Stepper<'a>,
    has_program: bool,
    /// By rule.
    applications: Vec<u64>,
    counted_at_start: i64,
}

impl<'a> Replay<'a> {
    pub fn new(rules: &'a RuleSet, model: Model, semantics: &Semantics) -> Result<Self> {
        static NEVER: AtomicBool = AtomicBool::new(false);
        let counted_at_start = model.counted_events().unwrap_or(0);
        let mut stepper = Stepper::new(rules, model, semantics, &NEVER)?;
        stepper.machine.first = Some(String::new());
        stepper.machine.evaluator().rows = Some(Vec::new());
        let applications = vec![0; rules.rules.len()];
        Ok(Self { stepper, has_program: semantics.program.is_some(), applications, counted_at_start })
    }

    pub fn model(&self) -> &Model {
        self.stepper.model()
    }

    /// Makes a step, and gives the rows that it adds to the trace.
    pub fn take(&mut self, step: &Step) -> Result<Vec<Row>> {
        let is_taken = match &step.way {
            _ if !self.has_program => self.stepper.take_described(&step.text)?,
            way => self.stepper.take(&way.clone().unwrap_or_default())? && self.text() == step.text,
        };
        if !is_taken {
            let mut error = Diagnostic::new(format!("the step `{}` cannot be made here", step.text));
            error.span.clone_from(&step.span);
            return Err(error.with_hint("if the model or its rules have changed, explore it again"));
        }
        Ok(self.finish_step())
    }

    /// Makes a step to this state, if there is one.
    pub(crate) fn go_to(&mut self, state: &[u8], codec: &mut Codec<'_>) -> Result<Option<Step>> {
        let mut successors = Successors::new(usize::MAX);
        successors.ways = Some(Vec::new());
        self.stepper.expand(codec, &mut successors)?;
        let found = successors.iter().position(|(_, target)| target == state);
        let Some(way) = found.and_then(|index| Some(successors.ways.take()?.swap_remove(index))) else {
            return Ok(None);
        };
        let text = self.stepper.take(&way)?.then(|| self.text());
        self.finish_step();
        Ok(text.map(|text| Step { text, way: self.has_program.then_some(way), span: None }))
    }

    /// What the step that is being made has done.
    fn text(&mut self) -> String {
        let time = self.model().time().map(|time| format!("time {}: ", show_time(time)));
        let (has_checkpoints, machine) = (self.stepper.has_checkpoints(), &mut self.stepper.machine);
        let (first, headline) = (machine.first.clone().unwrap_or_default(), machine.headline());
        let text = match (machine.applied.len() as u64, headline.filter(|_| has_checkpoints)) {
            (0, _) => "the program ends".into(),
            (_, Some(headline)) => headline,
            (1, _) => first,
            (count, _) => format!("{first} and {}", counted(count - 1, "more application")),
        };
        time.filter(|_| has_checkpoints).unwrap_or_default() + text.as_str()
    }

    fn finish_step(&mut self) -> Vec<Row> {
        let machine = &mut self.stepper.machine;
        machine.applied.drain(..).for_each(|rule| self.applications[rule] += 1);
        machine.evaluator().rows.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// As a run reports the steps so far.
    pub fn report(&self, stop: Stop) -> Report {
        let (model, rules) = (self.model(), &self.stepper.machine.rules.rules);
        let counts = model.counts(rules.keys().cloned().zip(self.applications.iter().copied()).collect());
        let applied =
            rules.values().zip(&self.applications).filter(|(rule, _)| rule.is_event).map(|(_, count)| count);
        let events = model
            .counted_events()
            .map_or(applied.sum(), |count| count.saturating_sub(self.counted_at_start).max(0) as u64);
        Report { stop, timed: model.timed(events), rewriting: Some(counts) }
    }
}
