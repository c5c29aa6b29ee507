//! What a failed step takes back: the graph, the trace, the counts, the random streams, the
//! variables of programs and the history.

use super::history::{Bookmark, History};
use super::{Halt, Performed, Runner};
use crate::graph::Mark;

/// What a failed step returns to.
pub(super) struct Transaction {
    is_test: bool,
    pub mark: Mark,
    rows: usize,
    pub draws: usize,
    applied: usize,
    assigned: usize,
    pub history: Option<Box<Bookmark>>,
}

#[doc(hidden)]
impl Runner<'_, '_> {
    #[inline]
    pub fn begin(&mut self, is_test: bool) {
        self.open_tests += u32::from(is_test);
        let evaluator = &mut self.applier.matcher.evaluator;
        self.transactions.push(Transaction {
            is_test,
            mark: evaluator.model.graph.mark(),
            rows: evaluator.rows.as_ref().map_or(0, Vec::len),
            draws: evaluator.draws.get_or_insert_default().len(),
            applied: self.undoable.len(),
            assigned: self.variables.replaced.len(),
            history: self.history.as_ref().and_then(History::bookmark).map(Box::new),
        });
    }

    #[inline(always)]
    fn end(&mut self) {
        if self.transactions.is_empty() {
            self.evaluator().draws = None;
            self.undoable.clear();
            self.variables.replaced.clear();
        }
    }

    pub fn roll_back(&mut self) {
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
        self.variables.undo(transaction.assigned);
        for rule in self.undoable.drain(transaction.applied..) {
            self.applications[rule] -= 1;
            self.undone += 1;
            self.events -= u64::from(self.rules.rules[rule].is_event);
        }
        if let Some((history, bookmark)) = self.history.as_mut().zip(transaction.history) {
            history.return_to(*bookmark);
        }
        self.end();
    }

    #[inline(always)]
    pub(super) fn keep(&mut self) {
        if let Some(transaction) = self.transactions.pop() {
            self.evaluator().model.graph.commit(transaction.mark);
            self.end();
        }
    }

    pub fn commit(&mut self) -> Performed<()> {
        self.keep();
        if self.trace.is_some() && self.transactions.is_empty() { self.flush_trace() } else { Ok(()) }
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
}
