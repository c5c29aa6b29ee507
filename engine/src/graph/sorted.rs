//! Elements sorted by a key, in short runs that a `BTreeMap` keeps in order.
//!
//! An element knows its run, so it leaves without a search and without its old key. The map is
//! searched only for a key outside the run that was used last, and changes only with the runs.

use super::{IndexKey, NONE};
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};

const RUN: usize = 16;

/// Compares word by word, which is several times as fast as the way arrays compare.
#[inline(always)]
fn compare(a: &IndexKey, b: &IndexKey) -> Ordering {
    let words = |[a, b, c, d, e]: &IndexKey| (*a, *b, *c, *d, *e);
    words(a).cmp(&words(b))
}

#[inline(always)]
pub fn is_before(a: &IndexKey, b: &IndexKey) -> bool {
    compare(a, b).is_lt()
}

fn element(key: &IndexKey) -> usize {
    key[key.len() - 1] as usize
}

/// No key of a run is before its floor, and every key of an earlier run is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Floor(IndexKey);

impl Ord for Floor {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        compare(&self.0, &other.0)
    }
}

impl PartialOrd for Floor {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[derive(Clone, Default)]
struct Run {
    floor: Floor,
    len: usize,
    slots: [IndexKey; RUN],
}

impl Run {
    #[inline(always)]
    fn keys(&self) -> &[IndexKey] {
        &self.slots[..self.len]
    }

    /// How many of its keys are before this one. A scan lets the processor fetch them all at once.
    #[inline(always)]
    fn rank(&self, key: &IndexKey) -> usize {
        self.keys().iter().rposition(|other| is_before(other, key)).map_or(0, |at| at + 1)
    }
}

#[derive(Clone)]
pub struct Sorted {
    /// The first has the lowest floor, and is the only one in use that may be empty.
    runs: Vec<Run>,
    by_floor: BTreeMap<Floor, u32>,
    free: Vec<u32>,
    /// By element: its run.
    places: Vec<u32>,
    last_used: u32,
}

impl Sorted {
    pub fn new(mut keys: Vec<IndexKey>) -> Self {
        let by_floor = BTreeMap::from([(Floor::default(), 0)]);
        let mut sorted =
            Self { runs: vec![Run::default()], by_floor, free: Vec::new(), places: Vec::new(), last_used: 0 };
        keys.sort_unstable_by(compare);
        keys.into_iter().for_each(|key| sorted.insert(key));
        sorted
    }

    /// The run in which a key belongs.
    #[inline(always)]
    fn run_for(&mut self, key: &IndexKey) -> usize {
        let run = &self.runs[self.last_used as usize];
        if is_before(key, &run.floor.0) || run.keys().last().is_none_or(|last| is_before(last, key)) {
            self.last_used = self.by_floor.range(..=Floor(*key)).next_back().map_or(0, |(_, run)| *run);
        }
        self.last_used as usize
    }

    /// The first key that is not before `low`.
    #[inline]
    pub fn first_from(&mut self, low: &IndexKey) -> Option<&IndexKey> {
        let run = self.run_for(low);
        let run = &self.runs[run];
        run.keys().get(run.rank(low)).or_else(|| {
            let (_, next) = self.by_floor.range((Excluded(run.floor), Unbounded)).next()?;
            self.runs[*next as usize].keys().first()
        })
    }

    /// Adds an element that is not here.
    #[inline]
    pub fn insert(&mut self, key: IndexKey) {
        let mut at = self.run_for(&key);
        if self.runs[at].len == RUN {
            self.split(at);
            at = self.run_for(&key);
        }
        let run = &mut self.runs[at];
        let rank = run.rank(&key);
        run.slots.copy_within(rank..run.len, rank + 1);
        (run.slots[rank], run.len) = (key, run.len + 1);
        if self.places.len() <= element(&key) {
            self.places.resize(element(&key) + 1, NONE);
        }
        self.places[element(&key)] = at as u32;
    }

    /// Moves the later half of a full run to a new one.
    #[inline(never)]
    fn split(&mut self, at: usize) {
        let mut later = Run { floor: Floor(self.runs[at].slots[RUN / 2]), len: RUN / 2, ..Run::default() };
        later.slots[..RUN / 2].copy_from_slice(&self.runs[at].slots[RUN / 2..]);
        self.runs[at].len = RUN / 2;
        let new = self.free.pop().unwrap_or(self.runs.len() as u32);
        later.keys().iter().for_each(|key| self.places[element(key)] = new);
        self.by_floor.insert(later.floor, new);
        match self.runs.get_mut(new as usize) {
            Some(unused) => *unused = later,
            None => self.runs.push(later),
        }
    }

    /// Nothing happens if the element is not here.
    #[inline]
    pub fn remove(&mut self, leaving: u32) {
        let Some(place) = self.places.get_mut(leaving as usize).filter(|place| **place != NONE) else {
            return;
        };
        self.last_used = std::mem::replace(place, NONE);
        let run = &mut self.runs[self.last_used as usize];
        if let Some(rank) = run.keys().iter().rposition(|key| element(key) == leaving as usize) {
            run.slots.copy_within(rank + 1..run.len, rank);
            run.len -= 1;
        }
        if run.len == 0 && self.last_used != 0 {
            self.by_floor.remove(&run.floor);
            self.free.push(std::mem::take(&mut self.last_used));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use graphwright_runtime::Stream;
    use std::collections::BTreeSet;

    #[test]
    fn it_agrees_with_a_sorted_set_as_it_grows_and_shrinks() {
        let (mut sorted, mut naive) = (Sorted::new(Vec::new()), BTreeSet::<IndexKey>::new());
        let mut stream = Stream::new(1, "");
        for round in 0..20_000 {
            let [group, first, second, chosen] = [2, 40, 3, 500].map(|count| stream.choose(count) as u64);
            let key = [group, first, second, 0, chosen];
            assert_eq!(sorted.first_from(&key), naive.range(key..).next());
            sorted.remove(chosen as u32);
            naive.retain(|other| element(other) != element(&key));
            if round / 2500 % 2 == 0 {
                sorted.insert(key);
                naive.insert(key);
            }
        }
    }
}
