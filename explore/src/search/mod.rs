//! Finds all states.
//!
//! Threads expand a batch of states side by side, and one then adds what they found in the order of the batch.
//! So the states, their numbers and the place where a limit ends the search do not depend on the threads.

mod options;
mod store;
mod worker;

pub use options::{Limit, Options, Progress, Strategy};
pub use store::{State, Store};

use crate::state::{Layout, Table};
use crate::step::Doubts;
use graphwright_engine::rules::RuleSet;
use graphwright_engine::text::{Diagnostic, Diagnostics};
use std::collections::VecDeque;
use std::sync::atomic::Ordering;
use std::sync::{Arc, PoisonError, RwLock, mpsc};
use std::thread;
use worker::{Batch, Expanded, Found, Shared, Target, Worker};

/// Depth first, so many of the newest states are expanded together.
const DEPTH_BATCH: usize = 64;
/// Breadth first, a batch has at most so many states, and about so many bytes of successors.
const BREADTH_BATCH: (usize, usize) = (4096, 4 << 20);
/// Further threads start once there are so many states.
const WORTH_THREADS: usize = 200;

/// Why a search has ended early.
pub enum Halt {
    Limit(Limit),
    /// An error in a state, or a limit that its rules reached there.
    Problem(State, Diagnostic),
}

pub struct Searched {
    pub store: Store,
    pub halt: Option<Halt>,
    pub doubts: Doubts,
}

struct Search<'a> {
    options: &'a Options<'a>,
    waiting: VecDeque<State>,
    batch_size: usize,
    has_looked_again: bool,
    /// By property: a state that decides it has been found.
    decided: Vec<bool>,
    doubts: Doubts,
}

pub fn search(
    rules: &RuleSet,
    layout: &Layout,
    table: &Table,
    start: &[u8],
    options: &Options<'_>,
) -> Result<Searched, Diagnostics> {
    let atoms = options.properties.iter().map(|property| property.atoms.len()).sum();
    let keeps_transitions = options.keep_transitions
        || options.strategy == Strategy::DepthFirst
        || options.semantics.is_timed(&layout.base)
        || options.properties.iter().any(|property| property.as_reachability().is_none());
    let store = RwLock::new(Store::new(start, atoms, keeps_transitions));
    let shared = Shared::new(layout, table, &store, options);
    let mut worker = Worker::new(rules, &shared)?;
    let decided = vec![false; options.properties.len()];
    let mut search = Search {
        options,
        waiting: [0].into(),
        batch_size: 1,
        has_looked_again: false,
        decided,
        doubts: Doubts::default(),
    };
    let halt = thread::scope(|scope| {
        let (mut helpers, mut count) = (Vec::new(), 1);
        while !search.waiting.is_empty() {
            while count >= WORTH_THREADS && helpers.len() + 1 < options.threads {
                let ((sender, jobs), shared) = (mpsc::channel(), &shared);
                scope.spawn(move || worker::help(rules, shared, &jobs));
                helpers.push(sender);
            }
            let batch = Arc::new(Batch::new(search.next_batch(), options.threads));
            let found = worker.lead(&batch, &helpers);
            let mut store = store.write().unwrap_or_else(PoisonError::into_inner);
            search.add(found, &mut store, table)?;
            search.look_again(&store);
            count = store.len();
            let (transitions, bytes) = (store.transitions, store.bytes() + table.bytes());
            options.progress.inspect(|tell| {
                tell(Progress { states: count, transitions, waiting: search.waiting.len(), bytes })
            });
        }
        Ok(())
    });
    drop(worker);
    let store = store.into_inner().unwrap_or_else(PoisonError::into_inner);
    let halt = halt.err().or((!store.is_complete()).then_some(Halt::Limit(Limit::Depth)));
    Ok(Searched { store, halt, doubts: search.doubts })
}

impl Search<'_> {
    fn next_batch(&mut self) -> Vec<State> {
        let count = self.waiting.len();
        match self.options.strategy {
            Strategy::BreadthFirst => self.waiting.drain(..self.batch_size.min(count)).collect(),
            Strategy::DepthFirst => self.waiting.drain(count.saturating_sub(DEPTH_BATCH)..).collect(),
        }
    }

    /// Depth first, what was beyond the bound from one state may since have been reached from another.
    fn look_again(&mut self, store: &Store) {
        let is_over = self.waiting.is_empty() && self.options.strategy == Strategy::DepthFirst;
        if is_over && !std::mem::replace(&mut self.has_looked_again, true) {
            self.waiting.extend(store.visited.difference(&store.completed).map(|state| state as State));
        }
    }

    fn add(&mut self, found: Vec<Found>, store: &mut Store, table: &Table) -> Result<(), Halt> {
        let (states, bytes) =
            found.iter().fold((0, 1), |sum, it| (sum.0 + it.states.len(), sum.1 + it.bytes.len()));
        self.batch_size =
            (BREADTH_BATCH.1 * states / bytes).clamp(1, BREADTH_BATCH.0.min(2 * self.batch_size));
        let room = self.options.max_memory.saturating_sub(table.bytes());
        // Checking a property takes two bits a state for each of its operators.
        let operators = self.options.properties.iter().map(|it| it.operators.len()).max().unwrap_or(0);
        for found in found {
            self.doubts.add(&found.doubts);
            for expanded in &found.states {
                self.add_state(expanded, &found, store)?;
                if store.bytes() + store.len() * operators / 4 > room && !store.is_complete() {
                    return Err(Halt::Limit(Limit::Memory));
                } else if self.options.stop_early
                    && self.is_decided(expanded.state, store)
                    && !store.is_complete()
                {
                    return Err(Halt::Limit(Limit::Decided));
                }
            }
            match found.problem {
                Some((_, problem)) if problem.is_limit && self.options.interrupt.load(Ordering::Relaxed) => {
                    return Err(Halt::Limit(Limit::Interrupt));
                }
                Some((state, problem)) => return Err(Halt::Problem(state, problem)),
                None => {}
            }
        }
        Ok(())
    }

    fn add_state(&mut self, expanded: &Expanded, found: &Found, store: &mut Store) -> Result<(), Halt> {
        let (source, steps) = (expanded.state, &found.steps[expanded.steps.clone()]);
        let (depth, mut is_whole) = (store.depth(source) + 1, true);
        store.visit(source, &found.atoms[expanded.atoms.clone()], steps.is_empty(), expanded.fails);
        for (label, target) in steps {
            let known = match target {
                Target::Known(state) => Ok(*state),
                Target::New(hash, range) => {
                    store.find(*hash, &found.bytes[range.clone()]).ok_or((*hash, range))
                }
            };
            let target = match known {
                // Depth first, a shorter way may turn up later, and with it more that is within the bound.
                Ok(state) if self.options.max_depth.is_some() && depth < store.depth(state) => {
                    store.set_parent(state, source);
                    self.waiting.push_back(state);
                    state
                }
                Ok(state) => state,
                Err(_) if self.options.max_depth.is_some_and(|most| depth > most) => {
                    is_whole = false;
                    continue;
                }
                Err(_) if store.len() >= self.options.max_states.min(State::MAX as usize) => {
                    return Err(Halt::Limit(Limit::States));
                }
                Err((hash, range)) => {
                    self.waiting.push_back(store.len() as State);
                    store.insert(hash, &found.bytes[range.clone()], source)
                }
            };
            store.add_transition(source, *label, target);
        }
        if is_whole {
            store.complete(source);
        }
        Ok(())
    }

    /// Whether, with this state, an invariant is broken or all that was looked for has been found.
    fn is_decided(&mut self, state: State, store: &Store) -> bool {
        let mut first_atom = 0;
        for (property, is_decided) in self.options.properties.iter().zip(&mut self.decided) {
            let atom = |atom: usize| store.atoms[first_atom + atom].contains(state as usize);
            if let Some((goal, is_wanted)) = property.as_reachability()
                && property.holds_in(
                    goal,
                    atom,
                    [&store.dead, &store.failed].map(|set| set.contains(state as usize)),
                )
            {
                *is_decided = true;
                if !is_wanted {
                    return true;
                }
            }
            first_atom += property.atoms.len();
        }
        !self.decided.is_empty() && self.decided.iter().all(|&is_decided| is_decided)
    }
}
