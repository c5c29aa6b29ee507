//! How a run starts, and how it is limited and watched.

use super::{Granularity, Match, PrintedPrograms};
use crate::expr::PrintedCode;
use crate::model::Model;
use crate::text::{Diagnostic, Result};
use crate::value::Value;
use graphwright_runtime::trace::Row;
use std::sync::atomic::AtomicBool;

/// Sees each match just before its rule is applied there, also where a failure later takes that back.
pub type Observer<'a> = &'a mut dyn FnMut(&Match, &Model);

/// Receives trace rows once no failure can take them back.
pub type TraceSink<'a> = &'a mut dyn FnMut(&[Row]) -> std::io::Result<()>;

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// Rule applications, those that were taken back included.
    pub steps: u64,
    pub time: Option<f64>,
    /// From 0 to 1, if a limit on its steps or an end time says where the run ends.
    pub share: Option<f64>,
}

/// How a run starts, and how it is limited and watched.
#[derive(Default)]
pub struct Settings<'a> {
    /// For the parameters of the rule or program with which it starts.
    pub arguments: Vec<Value>,
    /// In place of that of the model.
    pub seed: Option<u64>,
    /// The end time, in a timed formalism.
    pub until: Option<f64>,
    /// The time between samples.
    pub sample: Option<f64>,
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
    /// Is told now and then how far the run has come.
    pub progress: Option<&'a dyn Fn(Progress)>,
    /// What an export has printed for the programs of these rules, and for the code of the model.
    pub printed: Option<(PrintedPrograms, &'static [PrintedCode])>,
}

impl Settings<'_> {
    /// After how many rule applications a guarded run without `max_steps` counts as endless.
    pub const GUARD_APPLICATIONS: u64 = 1_000_000;

    /// For a run that nobody watches, and that must end even if its program would not.
    pub fn guarded(max_steps: Option<u64>) -> Self {
        // An event takes several rules.
        let for_steps = max_steps.unwrap_or(0).saturating_mul(1000);
        Self {
            max_steps,
            max_applications: Some(for_steps.saturating_add(Self::GUARD_APPLICATIONS)),
            ..Self::default()
        }
    }

    /// Gives the model the seed and the times.
    pub fn prepare(&self, model: &mut Model) -> Result<()> {
        self.seed.inspect(|&seed| model.streams.reseed(seed));
        if self.until.is_some_and(|end| !model.set_end_time(end)) {
            let name = &model.metamodel().name;
            let error =
                Diagnostic::new(format!("an end time needs a clock, and the metamodel `{name}` has none"));
            return Err(error.with_hint("a limit on its steps ends any run"));
        }
        if self.sample.is_some_and(|interval| !model.set_sample(interval)) {
            return Err(Diagnostic::new(format!(
                "the metamodel `{}` takes no samples",
                model.metamodel().name
            )));
        }
        Ok(())
    }
}
