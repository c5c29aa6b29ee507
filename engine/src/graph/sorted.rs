//! Elements sorted by a key: a treap whose nodes can be reached from their elements.
//!
//! An element leaves without a search and without its old key. A queue, which removes an element
//! for each that it adds, therefore runs about three times as fast as on a `BTreeSet`.

use super::{IndexKey, NONE};

#[derive(Clone)]
struct Entry {
    /// Its last word is the element.
    key: IndexKey,
    /// The smaller and the larger keys.
    children: [u32; 2],
    parent: u32,
    /// Random, and never above the parent's, which keeps the tree shallow.
    weight: u32,
}

#[derive(Clone)]
pub struct Sorted {
    entries: Vec<Entry>,
    free: Vec<u32>,
    /// By element.
    places: Vec<u32>,
    root: u32,
    random: u64,
    /// Where the last search ended, if nothing has changed since. A rule that has looked for the
    /// neighbour of a key usually inserts that key next.
    gap: Option<Gap>,
}

/// A place for a new leaf.
#[derive(Clone, Copy)]
struct Gap {
    /// The entries before and after it.
    neighbours: [u32; 2],
    /// Which child of its parent it is.
    side: usize,
}

/// Compares word by word, which is several times as fast as the way arrays compare.
#[inline(always)]
pub fn is_before(a: &IndexKey, b: &IndexKey) -> bool {
    let words = |[a, b, c, d, e]: &IndexKey| (*a, *b, *c, *d, *e);
    words(a) < words(b)
}

impl Sorted {
    pub fn new(mut keys: Vec<IndexKey>) -> Self {
        let mut sorted = Self {
            entries: Vec::new(),
            free: Vec::new(),
            places: Vec::new(),
            root: NONE,
            random: 1,
            gap: None,
        };
        // In order, each insertion walks the same path as the last.
        keys.sort_unstable();
        keys.into_iter().for_each(|key| sorted.insert(key));
        sorted
    }

    #[inline(always)]
    fn gap_at(&self, key: &IndexKey) -> Gap {
        let (mut at, mut gap) = (self.root, Gap { neighbours: [NONE; 2], side: 0 });
        while let Some(entry) = self.entries.get(at as usize) {
            gap.side = usize::from(is_before(&entry.key, key));
            gap.neighbours = if gap.side == 1 { [at, gap.neighbours[1]] } else { [gap.neighbours[0], at] };
            at = entry.children[gap.side];
        }
        gap
    }

    /// The first key that is not before `low`.
    #[inline]
    pub fn first_from(&mut self, low: &IndexKey) -> Option<&IndexKey> {
        let after = self.gap.insert(self.gap_at(low)).neighbours[1];
        self.entries.get(after as usize).map(|entry| &entry.key)
    }

    /// Adds an element that is not here.
    #[inline]
    pub fn insert(&mut self, key: IndexKey) {
        self.random = self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let (weight, element) = ((self.random >> 32) as u32, key[key.len() - 1] as usize);
        let known = self.gap.take().filter(|gap| {
            let [before, after] = gap.neighbours.map(|at| self.entries.get(at as usize));
            before.is_none_or(|entry| is_before(&entry.key, &key))
                && after.is_none_or(|entry| is_before(&key, &entry.key))
        });
        let Gap { neighbours, side } = known.unwrap_or_else(|| self.gap_at(&key));
        let mut parent = neighbours[1 - side];
        let entry = Entry { key, children: [NONE; 2], parent, weight };
        let new = self.free.pop().unwrap_or(self.entries.len() as u32);
        match self.entries.get_mut(new as usize) {
            Some(slot) => *slot = entry,
            None => self.entries.push(entry),
        }
        if self.places.len() <= element {
            self.places.resize(element + 1, NONE);
        }
        self.places[element] = new;
        self.link(parent, side, new);
        while self.entries.get(parent as usize).is_some_and(|parent| parent.weight < weight) {
            parent = self.raise(new);
        }
    }

    /// Nothing happens if the element is not here.
    #[inline]
    pub fn remove(&mut self, element: u32) {
        let Some(place) = self.places.get_mut(element as usize).filter(|place| **place != NONE) else {
            return;
        };
        let old = std::mem::replace(place, NONE);
        self.gap = None;
        let heir = loop {
            match self.entries[old as usize].children {
                [NONE, only] | [only, NONE] => break only,
                both => {
                    let [left, right] = both.map(|child| self.entries[child as usize].weight);
                    self.raise(both[usize::from(left < right)]);
                }
            }
        };
        let (parent, side) = self.position(old);
        self.link(parent, side, heir);
        self.free.push(old);
    }

    /// The parent of an entry, and which of its children the entry is.
    #[inline(always)]
    fn position(&self, at: u32) -> (u32, usize) {
        let parent = self.entries[at as usize].parent;
        (
            parent,
            usize::from(self.entries.get(parent as usize).is_some_and(|parent| parent.children[1] == at)),
        )
    }

    #[inline(always)]
    fn link(&mut self, parent: u32, side: usize, child: u32) {
        match self.entries.get_mut(parent as usize) {
            Some(parent) => parent.children[side] = child,
            None => self.root = child,
        }
        if let Some(child) = self.entries.get_mut(child as usize) {
            child.parent = parent;
        }
    }

    /// Rotates an entry above its parent, and returns its new parent.
    #[inline(always)]
    fn raise(&mut self, at: u32) -> u32 {
        let (parent, side) = self.position(at);
        let (grandparent, parent_side) = self.position(parent);
        self.link(parent, side, self.entries[at as usize].children[1 - side]);
        self.link(at, 1 - side, parent);
        self.link(grandparent, parent_side, at);
        grandparent
    }
}
