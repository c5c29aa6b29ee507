//! What a run keeps as it goes, and takes back when a step fails: the trace, the counts, the
//! random streams and the history.

use super::steps::{Performed, limit};
use super::{Halt, Interpreter};
use crate::graph::Mark;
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

    pub fn into_frames(self) -> Vec<Frame> {
        self.frames
    }
}

/// What a failed step returns to.
pub(super) struct Transaction {
    is_test: bool,
    mark: Mark,
    rows: usize,
    draws: usize,
    applied: usize,
    /// How many frames there were, the last of them, and whether it was open.
    history: Option<(usize, Frame, bool)>,
}

impl<'a> Interpreter<'a, '_> {
    pub(super) fn begin(&mut self, is_test: bool) {
        self.open_tests += u32::from(is_test);
        let evaluator = &mut self.applier.matcher.evaluator;
        let last_frame = |history: &History| {
            Some((history.frames.len(), history.frames.last()?.clone(), history.is_last_open))
        };
        self.transactions.push(Transaction {
            is_test,
            mark: evaluator.model.graph.mark(),
            rows: evaluator.rows.as_ref().map_or(0, Vec::len),
            draws: evaluator.draws.get_or_insert_default().len(),
            applied: self.undoable.len(),
            history: self.history.as_ref().and_then(last_frame),
        });
    }

    fn end(&mut self) {
        if self.transactions.is_empty() {
            self.evaluator().draws = None;
            self.undoable.clear();
        }
    }

    pub(super) fn roll_back(&mut self) {
        let Some(transaction) = self.transactions.pop() else { return };
        self.open_tests -= u32::from(transaction.is_test);
        let evaluator = &mut self.applier.matcher.evaluator;
        evaluator.model.graph.roll_back(transaction.mark);
        evaluator.select_component(None).unwrap_or_default();
        evaluator.rows.iter_mut().for_each(|rows| rows.truncate(transaction.rows));
        for (name, stream) in
            evaluator.draws.iter_mut().flat_map(|draws| draws.drain(transaction.draws..).rev())
        {
            evaluator.model.streams.set(name, stream);
        }
        for rule in self.undoable.drain(transaction.applied..) {
            self.applications[rule] -= 1;
            self.undone += 1;
            self.events -= u64::from(self.rules.rules[rule].is_event);
        }
        if let Some((history, (length, last, is_last_open))) = self.history.as_mut().zip(transaction.history)
        {
            history.frames.splice(length - 1.., [last]);
            history.is_last_open = is_last_open;
        }
        self.end();
    }

    fn keep(&mut self) {
        if let Some(transaction) = self.transactions.pop() {
            self.evaluator().model.graph.commit(transaction.mark);
            self.end();
        }
    }

    pub(super) fn commit(&mut self) -> Performed<()> {
        self.keep();
        if self.transactions.is_empty() { self.flush_trace() } else { Ok(()) }
    }

    /// A run that ends inside a transaction keeps its state, but for what a test has changed.
    pub(super) fn close_transactions(&mut self) {
        while let Some(transaction) = self.transactions.last() {
            if transaction.is_test { self.roll_back() } else { self.keep() }
        }
    }

    pub(super) fn flush_trace(&mut self) -> Performed<()> {
        if let Some((sink, rows)) = self.trace.as_mut().zip(self.applier.matcher.evaluator.rows.as_mut()) {
            sink(rows).map_err(|error| Box::new(Halt::Problem(error.into())))?;
            rows.clear();
        }
        Ok(())
    }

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
            && let Some((_, last, _)) = &transaction.history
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
