//! The states that have been found, and what is known of each.

use crate::step::Label;
use fixedbitset::FixedBitSet;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::ops::Range;

/// States are numbered as they are found, from 0 for the start.
pub type State = u32;

#[derive(Default)]
pub struct Store {
    /// All states, one after another, and where each ends.
    bytes: Vec<u8>,
    ends: Vec<usize>,
    numbers: HashTable<State>,
    /// By state: the one from which it was found, and how many steps that makes from the start.
    parents: Vec<(State, u32)>,
    kept: Option<Transitions>,
    pub transitions: u64,
    /// The states whose atoms are known, and whether they are dead.
    pub visited: FixedBitSet,
    /// Those of which every transition is known too, and their number.
    pub completed: FixedBitSet,
    completed_count: usize,
    pub dead: FixedBitSet,
    /// Dead, because the program fails there.
    pub failed: FixedBitSet,
    /// By atom, of one property after another: where it holds.
    pub atoms: Vec<FixedBitSet>,
}

#[derive(Default)]
struct Transitions {
    all: Vec<(Label, State)>,
    /// By source.
    ranges: Vec<Range<usize>>,
}

fn slice<'a>(bytes: &'a [u8], ends: &[usize], state: State) -> &'a [u8] {
    &bytes[state.checked_sub(1).map_or(0, |before| ends[before as usize])..ends[state as usize]]
}

impl Store {
    pub fn new(start: &[u8], atoms: usize, keeps_transitions: bool) -> Self {
        let kept = keeps_transitions.then(Transitions::default);
        let mut store = Self { kept, atoms: vec![FixedBitSet::new(); atoms], ..Self::default() };
        store.insert(Self::hash(start), start, 0);
        store
    }

    pub fn hash(state: &[u8]) -> u64 {
        FxBuildHasher.hash_one(state)
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_complete(&self) -> bool {
        self.completed_count == self.len()
    }

    pub fn get(&self, state: State) -> &[u8] {
        slice(&self.bytes, &self.ends, state)
    }

    /// States are compared whole. The hash only says where to look.
    #[inline]
    pub fn find(&self, hash: u64, state: &[u8]) -> Option<State> {
        self.numbers.find(hash, |&known| self.get(known) == state).copied()
    }

    pub fn insert(&mut self, hash: u64, state: &[u8], parent: State) -> State {
        let number = self.len() as State;
        self.bytes.extend_from_slice(state);
        self.ends.push(self.bytes.len());
        self.numbers.insert_unique(hash, number, |&known| Self::hash(slice(&self.bytes, &self.ends, known)));
        self.parents.push((parent, if number == 0 { 0 } else { self.depth(parent) + 1 }));
        self.kept.iter_mut().for_each(|kept| kept.ranges.push(0..0));
        number
    }

    pub fn depth(&self, state: State) -> u32 {
        self.parents[state as usize].1
    }

    pub fn set_parent(&mut self, state: State, parent: State) {
        self.parents[state as usize] = (parent, self.depth(parent) + 1);
    }

    /// The way on which a state was found, from the start.
    pub fn path_to(&self, state: State) -> Vec<State> {
        let parent = |&state: &State| (state != 0).then(|| self.parents[state as usize].0);
        let mut path: Vec<_> = std::iter::successors(Some(state), parent).collect();
        path.reverse();
        path
    }

    /// Its transitions follow, in place of any that it had.
    pub fn visit(&mut self, state: State, atoms: &[usize], is_dead: bool, fails: bool) {
        let index = state as usize;
        let facts = [(&mut self.visited, true), (&mut self.dead, is_dead), (&mut self.failed, fails)];
        facts.into_iter().filter(|(_, holds)| *holds).for_each(|(set, _)| set.grow_and_insert(index));
        atoms.iter().for_each(|&atom| self.atoms[atom].grow_and_insert(index));
        if self.completed.contains(index) {
            self.completed.remove(index);
            self.completed_count -= 1;
        }
        if let Some(Transitions { all, ranges }) = &mut self.kept {
            self.transitions -= std::mem::replace(&mut ranges[index], all.len()..all.len()).len() as u64;
        }
    }

    #[inline]
    pub fn add_transition(&mut self, source: State, label: Label, target: State) {
        self.transitions += 1;
        if let Some(kept) = &mut self.kept {
            kept.all.push((label, target));
            kept.ranges[source as usize].end += 1;
        }
    }

    pub fn complete(&mut self, state: State) {
        self.completed.grow_and_insert(state as usize);
        self.completed_count += 1;
    }

    pub fn has_transitions(&self) -> bool {
        self.kept.is_some()
    }

    /// None, unless transitions are kept.
    pub fn leaving(&self, state: State) -> &[(Label, State)] {
        self.kept.as_ref().map_or(&[], |kept| &kept.all[kept.ranges[state as usize].clone()])
    }

    /// With the room that the table needs to grow, and that checking needs to go backwards and find loops.
    pub fn bytes(&self) -> usize {
        let per_state =
            size_of::<usize>() + size_of::<(State, u32)>() + 5 * size_of::<State>() + self.atoms.len() / 8;
        let kept = self
            .kept
            .as_ref()
            .map_or(0, |kept| size_of_val(&kept.all[..]) * 3 / 2 + size_of_val(&kept.ranges[..]) * 3);
        self.bytes.len() + per_state * self.len() + kept
    }
}
