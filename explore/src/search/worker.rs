//! One thread of a search.

use super::{Options, State, Store};
use crate::property::{Atom, Test};
use crate::semantics::{Semantics, read_again};
use crate::state::{Codec, Layout, Table};
use crate::step::{Doubts, Label, Stepper, Successors};
use graphwright_engine::rules::RuleSet;
use graphwright_engine::text::yaml::Document;
use graphwright_engine::text::{Diagnostic, Diagnostics, Result};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, PoisonError, RwLock};

/// What all threads read.
pub struct Shared<'a> {
    layout: &'a Layout,
    table: &'a Table,
    store: &'a RwLock<Store>,
    semantics: &'a Semantics,
    atoms: Vec<&'a Atom>,
    interrupt: &'a AtomicBool,
    max_memory: usize,
    /// Labels are taken from the trace.
    is_traced: bool,
    label_matches: bool,
}

impl<'a> Shared<'a> {
    pub fn new(
        layout: &'a Layout,
        table: &'a Table,
        store: &'a RwLock<Store>,
        options: &'a Options<'_>,
    ) -> Self {
        let atoms = options.properties.iter().flat_map(|property| &property.atoms).collect();
        let &Options {
            ref semantics, interrupt, max_memory, keep_transitions: is_traced, label_matches, ..
        } = options;
        Self { layout, table, store, semantics, atoms, interrupt, max_memory, is_traced, label_matches }
    }
}

/// States that the threads share out among themselves, chunk by chunk.
pub struct Batch {
    states: Vec<State>,
    chunk_size: usize,
    next: AtomicUsize,
}

impl Batch {
    pub fn new(states: Vec<State>, threads: usize) -> Self {
        Self { chunk_size: states.len().div_ceil(threads.max(1) * 16), states, next: AtomicUsize::new(0) }
    }

    fn claim(&self) -> Option<(usize, &[State])> {
        let index = self.next.fetch_add(1, Ordering::Relaxed);
        Some(index).zip(self.states.chunks(self.chunk_size).nth(index))
    }
}

pub enum Target {
    Known(State),
    /// It was not in the store when the batch began. With its hash, and its place in [`Found::bytes`].
    New(u64, Range<usize>),
}

/// The ranges are those of [`Found`].
pub struct Expanded {
    pub state: State,
    pub steps: Range<usize>,
    pub atoms: Range<usize>,
    pub fails: bool,
}

/// What came of one chunk.
#[derive(Default)]
pub struct Found {
    pub states: Vec<Expanded>,
    pub steps: Vec<(Label, Target)>,
    pub bytes: Vec<u8>,
    /// Those that hold.
    pub atoms: Vec<usize>,
    pub doubts: Doubts,
    /// The state after the last of `states`, if it could not be expanded.
    pub problem: Option<(State, Diagnostic)>,
}

pub type Job = (Arc<Batch>, Sender<(usize, Found)>);

pub struct Worker<'a> {
    shared: &'a Shared<'a>,
    stepper: Stepper<'a>,
    codec: Codec<'a>,
    tests: Vec<Test>,
    successors: Successors,
}

/// Works on batches until no more come.
pub fn help(rules: &RuleSet, shared: &Shared<'_>, jobs: &Receiver<Job>) {
    // A plan remembers its best search for one graph, so threads that shared it would choose again and again.
    let own = read_again(rules, shared.layout.base.metamodel(), &[]).ok();
    let is_same = |own: &&RuleSet| own.documents.iter().map(text).eq(rules.documents.iter().map(text));
    let Ok(mut worker) = Worker::new(own.as_ref().filter(is_same).unwrap_or(rules), shared) else { return };
    for (batch, results) in jobs {
        worker.work(&batch, &results);
    }
}

fn text(document: &Arc<Document>) -> String {
    document.root().span().text().into()
}

impl<'a> Worker<'a> {
    pub fn new(rules: &'a RuleSet, shared: &'a Shared<'a>) -> Result<Self, Diagnostics> {
        let base = &shared.layout.base;
        let tests = shared
            .atoms
            .iter()
            .map(|atom| atom.compile(rules, base.metamodel()))
            .collect::<Result<_, _>>()?;
        let mut stepper = Stepper::new(rules, base.clone(), shared.semantics, shared.interrupt)?;
        stepper.machine.evaluator().rows = (shared.is_traced && stepper.has_checkpoints()).then(Vec::new);
        stepper.machine.first = shared.label_matches.then(String::new);
        let (codec, successors) =
            (Codec::new(shared.layout, shared.table), Successors::new(shared.max_memory));
        Ok(Self { shared, stepper, codec, tests, successors })
    }

    /// Expands a batch together with the helpers. What was found is in the order of the batch.
    pub fn lead(&mut self, batch: &Arc<Batch>, helpers: &[Sender<Job>]) -> Vec<Found> {
        let ((sender, results), chunks) = (mpsc::channel(), batch.states.len().div_ceil(batch.chunk_size));
        // The others share the chunks of a helper that is gone, or is not ready yet.
        helpers.iter().take(chunks - 1).for_each(|helper| _ = helper.send((batch.clone(), sender.clone())));
        self.work(batch, &sender);
        drop(sender);
        let mut found: Vec<_> = results.iter().take(chunks).collect();
        found.sort_by_key(|(index, _)| *index);
        found.into_iter().map(|(_, found)| found).collect()
    }

    fn work(&mut self, batch: &Batch, results: &Sender<(usize, Found)>) {
        while let Some((index, states)) = batch.claim() {
            let (store, mut found) =
                (self.shared.store.read().unwrap_or_else(PoisonError::into_inner), Found::default());
            found.problem =
                states.iter().find_map(|&state| Some((state, self.expand(state, &store, &mut found).err()?)));
            found.doubts.clone_from(&self.stepper.machine.doubts);
            drop(store);
            _ = results.send((index, found));
        }
    }

    fn expand(&mut self, state: State, store: &Store, found: &mut Found) -> Result<()> {
        let (first_step, first_atom) = (found.steps.len(), found.atoms.len());
        self.stepper.machine.look_at_interrupt()?;
        self.stepper.load(&mut self.codec, store.get(state));
        self.stepper.machine.doubts.has_drawn |= self.codec.has_drawn();
        for (atom, test) in self.tests.iter().enumerate() {
            found.atoms.extend(test.holds(&mut self.stepper.machine)?.then_some(atom));
        }
        self.stepper.expand(&mut self.codec, &mut self.successors)?;
        for (label, target) in self.successors.iter() {
            let (hash, start) = (Store::hash(target), found.bytes.len());
            let target = store.find(hash, target).map(Target::Known).unwrap_or_else(|| {
                found.bytes.extend_from_slice(target);
                Target::New(hash, start..found.bytes.len())
            });
            found.steps.push((label, target));
        }
        let (steps, atoms) = (first_step..found.steps.len(), first_atom..found.atoms.len());
        found.states.push(Expanded { state, steps, atoms, fails: self.successors.fails });
        Ok(())
    }
}
