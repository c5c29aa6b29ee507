//! Guesses which nodes are meant to be the same in two graphs that are not isomorphic.
//!
//! Nodes that stand out are paired first, and each pair brings its neighbours together. A poor
//! guess makes a difference longer, but never wrong.

use super::digest::{Digest, Labels};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};

/// How many edges away the surroundings of a node are looked at.
const RADIUS: usize = 4;

/// For each node of either graph, its partner in the other.
pub(super) type Partners = [Vec<Option<u32>>; 2];

struct Side {
    /// By node: the type and direction of each edge as one number, and its far end.
    neighbours: Vec<Vec<(u64, u32)>>,
    /// Hashes by node, from the most telling to the least: of its surroundings, of its label, of its type.
    looks: Vec<Vec<u64>>,
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

impl Side {
    fn of(digest: &Digest, labels: &Labels) -> Self {
        let kind = |label: u32| &labels[label as usize].kind;
        let mut neighbours = vec![Vec::new(); digest.nodes.len()];
        for &[source, target, label] in &digest.edges {
            neighbours[source as usize].push((hash((kind(label), 0)), target));
            neighbours[target as usize].push((hash((kind(label), 1)), source));
        }
        let mut looks: Vec<Vec<_>> = vec![
            digest.nodes.iter().map(|&label| hash(kind(label))).collect(),
            digest.nodes.iter().map(hash).collect(),
        ];
        for nearer in 1..=RADIUS {
            let wider = neighbours.iter().zip(&looks[nearer]).map(|(edges, own)| {
                let mut around: Vec<_> =
                    edges.iter().map(|&(way, far)| (way, looks[nearer][far as usize])).collect();
                around.sort_unstable();
                hash((own, around))
            });
            looks.push(wider.collect());
        }
        looks.reverse();
        Self { neighbours, looks }
    }
}

struct Pairing<'a> {
    sides: &'a [Side; 2],
    partners: Partners,
    /// Pairs whose neighbours have not been looked at.
    fresh: VecDeque<[u32; 2]>,
}

pub(super) fn guess(digests: &[Digest; 2], labels: &Labels, trust_ids: bool) -> Partners {
    let sides = &digests.each_ref().map(|digest| Side::of(digest, labels));
    let partners = digests.each_ref().map(|digest| vec![None; digest.nodes.len()]);
    let mut pairing = Pairing { sides, partners, fresh: VecDeque::new() };
    let all = |side: usize| 0..digests[side].nodes.len() as u32;
    let looks = 0..sides[0].looks.len();
    let by_look = |look: usize| {
        move |side: usize| all(side).map(move |node| (sides[side].looks[look][node as usize], node))
    };
    if trust_ids {
        for [ours, theirs] in pairing.groups(|side| digests[side].ids.iter().zip(0..)) {
            pairing.pair_up(&ours, &theirs, false);
        }
    }
    for look in looks.clone() {
        for [ours, theirs] in pairing.groups(by_look(look)) {
            if ours.len() == 1 && theirs.len() == 1 {
                pairing.pair_up(&ours, &theirs, false);
            }
        }
    }
    pairing.spread();
    for look in looks {
        for [ours, theirs] in pairing.groups(by_look(look)) {
            pairing.pair_up(&ours, &theirs, true);
        }
    }
    pairing.partners
}

impl Pairing<'_> {
    fn is_free(&self, side: usize, node: u32) -> bool {
        self.partners[side][node as usize].is_none()
    }

    /// The free nodes of both graphs that share a key.
    fn groups<K: Hash + Eq, I: Iterator<Item = (K, u32)>>(
        &self,
        keyed: impl Fn(usize) -> I,
    ) -> Vec<[Vec<u32>; 2]> {
        let (mut numbers, mut groups) = (FxHashMap::default(), Vec::<[Vec<u32>; 2]>::new());
        for side in 0..2 {
            for (key, node) in keyed(side).filter(|(_, node)| self.is_free(side, *node)) {
                let number = *numbers.entry(key).or_insert(groups.len());
                groups.resize_with(groups.len().max(number + 1), Default::default);
                groups[number][side].push(node);
            }
        }
        groups
    }

    /// Pairs those that are still free, in order.
    fn pair_up(&mut self, ours: &[u32], theirs: &[u32], spreading: bool) {
        let (mut ours, mut theirs) = (ours.iter().copied(), theirs.iter().copied());
        while let Some(our) = ours.find(|&node| self.is_free(0, node))
            && let Some(their) = theirs.find(|&node| self.is_free(1, node))
        {
            (self.partners[0][our as usize], self.partners[1][their as usize]) = (Some(their), Some(our));
            self.fresh.push_back([our, their]);
            if spreading {
                self.spread();
            }
        }
    }

    fn spread(&mut self) {
        let sides = self.sides;
        while let Some(pair) = self.fresh.pop_front() {
            for look in 0..sides[0].looks.len() {
                let around = |side: usize| {
                    let Side { neighbours, looks } = &sides[side];
                    let edges = neighbours[pair[side] as usize].iter();
                    edges.map(move |&(way, far)| ((way, looks[look][far as usize]), far))
                };
                for [ours, theirs] in self.groups(around) {
                    self.pair_up(&ours, &theirs, false);
                }
            }
        }
    }
}
