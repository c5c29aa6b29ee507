//! Whether the end of a timed run depends on its choices.

use crate::checking::Checker;
use crate::exploration::Space;
use crate::search::State;
use crate::{Verdict, Witness};
use graphwright_engine::text::Diagnostic;
use graphwright_runtime::report::Timed;
use indexmap::{IndexMap, IndexSet};
use std::collections::BTreeMap;

/// What stands for the value of a variable whose component does not exist.
const ABSENT: &str = "none";

/// An outcome is the variables that a run reports at its end.
pub struct Outcomes {
    /// How many different ones were found.
    pub count: usize,
    /// Whether runs end differently. Nothing if that depends on runs that were not explored.
    pub differ: Option<bool>,
    /// Each variable that has several values at the end, with those.
    pub variables: IndexMap<String, IndexSet<String>>,
    /// A run that never ends, if there is one.
    pub endless: Option<Witness>,
    /// If outcomes differ, a run to each of two.
    pub runs: Vec<Witness>,
}

impl Outcomes {
    pub(crate) fn of(space: &Space<'_>, checker: &Checker<'_>, gaps: &mut Vec<Diagnostic>) -> Self {
        let mut outcomes = IndexMap::<BTreeMap<String, String>, State>::new();
        space.look_at(space.store.dead.ones().map(|state| state as State), |state, model| {
            let timed = Timed { time: 0.0, end: None, events: 0, variables: model.variables() };
            let variables = timed.flat_variables().map(|(name, value)| (name, value.to_string()));
            let failure =
                space.store.failed.contains(state as usize).then(|| ("stop".into(), "failed".into()));
            outcomes.entry(variables.chain(failure).collect()).or_insert(state);
        });
        let names: IndexSet<_> = outcomes.keys().flat_map(BTreeMap::keys).collect();
        let values = |name: &String| {
            outcomes.keys().map(|it| it.get(name).map_or(ABSENT, String::as_str).into()).collect()
        };
        let mut variables: IndexMap<_, IndexSet<_>> =
            names.into_iter().map(|name| (name.clone(), values(name))).collect();
        variables.retain(|_, values| values.len() > 1);
        let (count, endless) = (outcomes.len(), checker.endless_path());
        let differ = count + usize::from(endless.is_some()) > 1;
        let ends = outcomes.values().take(if differ { 2 } else { 0 });
        let runs: Vec<_> = ends.filter_map(|&state| space.witness(&checker.path_to(state), gaps)).collect();
        let endless = endless.and_then(|path| space.witness(&path, gaps));
        let is_known = match differ {
            true => runs.len() + usize::from(endless.is_some()) > 1,
            false => space.store.is_complete() && gaps.is_empty(),
        };
        Self { count, differ: is_known.then_some(differ), variables, runs, endless }
    }

    /// Whether all runs end, and alike.
    pub(crate) fn verdict(&self) -> Verdict {
        let holds = if self.endless.is_some() { Some(false) } else { self.differ.map(|differ| !differ) };
        Verdict { property: "same-outcome".into(), holds, satisfying: None, witness: None }
    }
}
