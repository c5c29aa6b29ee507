//! How a search goes, and where it ends.

use crate::{Property, Semantics};
use std::sync::atomic::AtomicBool;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strategy {
    #[default]
    BreadthFirst,
    DepthFirst,
}

/// What has ended a search before it had found all states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    States,
    Depth,
    Memory,
    Interrupt,
    /// [`Options::stop_early`].
    Decided,
    /// The rules have reached one in some state.
    OfRules,
}

#[derive(Clone, Copy)]
pub struct Progress {
    pub states: usize,
    pub transitions: u64,
    /// The states that have yet to be expanded.
    pub waiting: usize,
    pub bytes: usize,
}

pub struct Options<'a> {
    pub semantics: Semantics,
    /// Without it, the nodes that the model has at the start are never taken for one another.
    pub symmetry: bool,
    pub strategy: Strategy,
    pub properties: Vec<Property>,
    /// Adds the verdict on whether all runs of a timed model end, and with the same variables.
    pub same_outcome: bool,
    /// Ends the search once an invariant is broken, or every property is decided by a state that was reached.
    pub stop_early: bool,
    /// For an export, or to count the states in which each property holds.
    pub keep_transitions: bool,
    /// Labels those transitions with their matches too. Only without symmetry do those have the model's ids.
    pub label_matches: bool,
    pub max_states: usize,
    /// The most steps from the start.
    pub max_depth: Option<u32>,
    /// In bytes, for the states and the transitions that are kept.
    pub max_memory: usize,
    pub threads: usize,
    pub interrupt: &'a AtomicBool,
    pub progress: Option<&'a dyn Fn(Progress)>,
}

impl Options<'_> {
    pub const USUAL_MEGABYTES: usize = 2048;
}

impl Default for Options<'_> {
    fn default() -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Self {
            semantics: Semantics::default(),
            symmetry: true,
            strategy: Strategy::default(),
            properties: Vec::new(),
            same_outcome: false,
            stop_early: false,
            keep_transitions: false,
            label_matches: false,
            max_states: usize::MAX,
            max_depth: None,
            max_memory: Self::USUAL_MEGABYTES << 20,
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            interrupt: &NEVER,
            progress: None,
        }
    }
}
