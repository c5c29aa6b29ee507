//! The snapshots that a run keeps of its steps.

use super::Runner;
use super::{Performed, limit};
use crate::model::{Model, Snapshot};
use crate::text::Diagnostic;
use graphwright_runtime::Text;

/// What counts as one step of a history.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Granularity {
    Rule,
    /// All that happens between two checkpoints.
    Checkpoint,
}

/// One state in the history of a run.
#[derive(Clone)]
pub struct Frame {
    /// The rule that led to it; `None` for the start.
    pub rule: Option<Text>,
    pub snapshot: Snapshot,
}

pub(super) struct History {
    granularity: Granularity,
    limit: usize,
    frames: Vec<Frame>,
    /// The last frame stands for a step that is not over, so the next rule replaces it.
    is_last_open: bool,
}

impl History {
    pub fn new(model: &Model, granularity: Granularity, limit: usize) -> Self {
        Self {
            granularity,
            limit,
            frames: vec![Frame { rule: None, snapshot: Snapshot::of(model) }],
            is_last_open: false,
        }
    }

    pub fn checkpoint(&mut self) -> Performed<()> {
        self.is_last_open = false;
        self.has_room()
    }

    fn has_room(&self) -> Performed<()> {
        if self.frames.len() <= self.limit {
            return Ok(());
        }
        let problem =
            Diagnostic::new(format!("the history is full: it holds {} steps", self.frames.len() - 1));
        Err(limit(problem.with_hint("end the run sooner, and continue from its saved state")))
    }

    pub fn bookmark(&self) -> Option<Bookmark> {
        Some(Bookmark {
            length: self.frames.len(),
            last: self.frames.last()?.clone(),
            is_last_open: self.is_last_open,
        })
    }

    pub fn return_to(&mut self, bookmark: Bookmark) {
        self.frames.splice(bookmark.length - 1.., [bookmark.last]);
        self.is_last_open = bookmark.is_last_open;
    }

    pub fn into_frames(self) -> Vec<Frame> {
        self.frames
    }
}

/// The end of a history at one moment.
pub(super) struct Bookmark {
    length: usize,
    last: Frame,
    is_last_open: bool,
}

impl Runner<'_, '_> {
    /// Applies a rule, and adds the state after it to the history.
    #[cold]
    pub(super) fn apply_recorded(&mut self, index: usize) -> Performed<()> {
        if let Some(history) =
            self.history.as_ref().filter(|history| !history.is_last_open && !self.waits_for_checkpoints)
        {
            history.has_room()?;
        }
        // A random order has drawn already, from the stream of the component that is still selected.
        let ordered_by = self.evaluator().component_name();
        self.begin(false);
        let outcome = self.applier.apply(&self.rules.rules[index].rewrite);
        let evaluator = &mut self.applier.matcher.evaluator;
        if let (Some(history), Some(transaction)) = (&mut self.history, self.transactions.last())
            && let Some(Bookmark { last, .. }) = transaction.history.as_deref()
        {
            let draws = evaluator.draws.iter().flat_map(|draws| &draws[transaction.draws..]);
            let drawn: Vec<_> =
                draws.map(|(name, _)| name.clone()).chain(ordered_by).chain([Text::new()]).collect();
            let snapshot = last.snapshot.advanced(&mut evaluator.model, &transaction.mark, drawn.into_iter());
            let replaced = history.frames.pop_if(|_| history.is_last_open).and_then(|frame| frame.rule);
            let rule = replaced.or(self.rules.rules.get_index(index).map(|(name, _)| name.clone()));
            history.frames.push(Frame { rule, snapshot });
            history.is_last_open = history.granularity == Granularity::Checkpoint;
        }
        self.keep();
        outcome.map_err(|unwind| self.fault(unwind, Some(index)))
    }
}
