//! Where a formula holds.
//!
//! Each operator gets two sets of states: those in which it must hold, and those in which it may, whatever
//! the search has left unexplored. In a complete state space they are equal. A dead state follows itself.

mod paths;

pub use paths::Path;

use crate::property::{Operator, Property};
use crate::search::{State, Store};
use fixedbitset::FixedBitSet;
use std::cell::OnceCell;

#[derive(Clone)]
pub struct Truth {
    pub must: FixedBitSet,
    may: FixedBitSet,
}

impl Truth {
    pub fn at(&self, state: State) -> Option<bool> {
        Some(self.must.contains(state as usize)).filter(|&must| must == self.may.contains(state as usize))
    }
}

/// What is known of a property at the start.
pub struct Checked {
    pub holds: Option<bool>,
    /// In how many states it holds, if that is known.
    pub satisfying: Option<usize>,
    pub path: Option<Path>,
}

pub struct Checker<'a> {
    store: &'a Store,
    /// The sources of the transitions to each state, and where those of each start.
    sources: OnceCell<(Vec<State>, Vec<usize>)>,
}

fn complement(set: &FixedBitSet) -> FixedBitSet {
    let mut complement = set.clone();
    complement.toggle_range(..);
    complement
}

impl<'a> Checker<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self { store, sources: OnceCell::new() }
    }

    /// `atoms` are the store's for this property.
    pub fn check(&self, property: &Property, atoms: &[FixedBitSet]) -> Checked {
        if let Some((goal, is_wanted)) = property.as_reachability().filter(|_| !self.store.has_transitions())
        {
            // Breadth first, the state with the lowest number is the nearest.
            let first = self.evaluate(&property.operators[..=goal], atoms)[goal].must.minimum();
            let holds = (first.is_some() || self.store.is_complete()).then_some(first.is_some() == is_wanted);
            let path =
                first.map(|state| Path { states: self.store.path_to(state as State), loop_start: None });
            return Checked { holds, satisfying: None, path };
        }
        let truths = self.evaluate(&property.operators, atoms);
        let (truth, holds) = (&truths[property.root], truths[property.root].at(0));
        let path = holds.and_then(|_| self.explain(&property.operators, &truths, property.root, 0));
        Checked { holds, satisfying: self.store.is_complete().then(|| truth.must.count_ones(..)), path }
    }

    fn evaluate(&self, operators: &[Operator], atoms: &[FixedBitSet]) -> Vec<Truth> {
        let (unvisited, open) =
            (complement(&self.whole(&self.store.visited)), complement(&self.whole(&self.store.completed)));
        let observed = |set: &FixedBitSet| Truth { must: self.whole(set), may: set | &unvisited };
        let (nowhere, mut truths) = (self.whole(&FixedBitSet::new()), Vec::<Truth>::new());
        for operator in operators {
            truths.push(match *operator {
                Operator::True => Truth { must: complement(&nowhere), may: complement(&nowhere) },
                Operator::Atom(atom) => observed(&atoms[atom]),
                Operator::Deadlock => observed(&self.store.dead),
                Operator::Failure => observed(&self.store.failed),
                Operator::Not(a) => {
                    Truth { must: complement(&truths[a].may), may: complement(&truths[a].must) }
                }
                Operator::And(a, b) => {
                    Truth { must: &truths[a].must & &truths[b].must, may: &truths[a].may & &truths[b].may }
                }
                Operator::Next(a) => {
                    Truth { must: self.before(&truths[a].must), may: &self.before(&truths[a].may) | &open }
                }
                Operator::Until(way, goal) => Truth {
                    must: self.leading_to(truths[goal].must.clone(), &truths[way].must),
                    may: self.leading_to(&truths[goal].may | &(&truths[way].may & &open), &truths[way].may),
                },
                Operator::Always(a) => Truth {
                    must: self.staying_in(&truths[a].must, &nowhere),
                    may: self.staying_in(&truths[a].may, &open),
                },
            });
        }
        truths
    }

    /// The set with a bit for every state.
    fn whole(&self, set: &FixedBitSet) -> FixedBitSet {
        let mut whole = set.clone();
        whole.grow(self.store.len());
        whole
    }

    fn states(&self) -> std::ops::Range<State> {
        0..self.store.len() as State
    }

    fn targets(&self, state: State) -> impl Iterator<Item = State> {
        let itself = self.store.dead.contains(state as usize).then_some(state);
        self.store.leaving(state).iter().map(|(_, target)| *target).chain(itself)
    }

    fn sources(&self, state: usize) -> impl Iterator<Item = usize> {
        let (sources, starts) = self.sources.get_or_init(|| {
            let mut starts = vec![0; self.store.len() + 1];
            self.states()
                .flat_map(|state| self.targets(state))
                .for_each(|target| starts[target as usize] += 1);
            (1..starts.len()).for_each(|state| starts[state] += starts[state - 1]);
            let mut sources = vec![0; starts[self.store.len()]];
            for source in self.states() {
                for target in self.targets(source) {
                    starts[target as usize] -= 1;
                    sources[starts[target as usize]] = source;
                }
            }
            (sources, starts)
        });
        sources[starts[state]..starts[state + 1]].iter().map(|&source| source as usize)
    }

    /// The states with a transition into the set.
    fn before(&self, set: &FixedBitSet) -> FixedBitSet {
        let has_one = |&state: &State| self.targets(state).any(|target| set.contains(target as usize));
        self.whole(&self.states().filter(has_one).map(|state| state as usize).collect())
    }

    /// The goal, and the states from which a path along `way` comes to it.
    fn leading_to(&self, mut goal: FixedBitSet, way: &FixedBitSet) -> FixedBitSet {
        let mut waiting: Vec<_> = goal.ones().collect();
        while let Some(state) = waiting.pop() {
            waiting.extend(self.sources(state).filter(|&source| way.contains(source) && !goal.put(source)));
        }
        goal
    }

    /// The states from which a path stays in the set for ever, or until it comes to one that is `open`.
    fn staying_in(&self, set: &FixedBitSet, open: &FixedBitSet) -> FixedBitSet {
        let count = |state: State| {
            self.targets(state).filter(|&target| set.contains(target as usize)).count()
                + usize::from(open.contains(state as usize))
        };
        let (mut ways_on, mut staying): (Vec<_>, _) = (self.states().map(count).collect(), set.clone());
        let mut leaving: Vec<_> = set.ones().filter(|&state| ways_on[state] == 0).collect();
        while let Some(state) = leaving.pop() {
            staying.remove(state);
            for source in self.sources(state).filter(|&source| set.contains(source)) {
                ways_on[source] -= 1;
                leaving.extend((ways_on[source] == 0).then_some(source));
            }
        }
        staying
    }
}
