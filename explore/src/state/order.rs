//! The canonical order of the free nodes of a state.
//!
//! Hashes of ever wider surroundings tell the nodes of most states apart. A hash only ever chooses an order,
//! and equal hashes are never taken for equal nodes: the engine's exact search orders what they leave tied.

use super::words::mix;
use graphwright_engine::compare::{Labelled, canonical_order};
use std::ops::Range;

/// After so many rounds of hashing the exact search is quicker, as it is on a long chain.
const MOST_ROUNDS: usize = 12;

/// Sorted, the edges of one source and type stand in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    pub source: u32,
    pub ty: u32,
    pub position: u32,
    pub target: u32,
    /// Of its type, position and values.
    pub hash: u64,
    /// The number of the list of its values.
    pub values: u32,
}

/// All that an edge is, apart from its ends.
type Kind = (u64, u32, u32, u32);

impl Edge {
    fn kind(&self) -> Kind {
        (self.hash, self.ty, self.position, self.values)
    }
}

/// The vertices below `fixed` have their place already.
#[derive(Default)]
pub struct Shape {
    pub fixed: u32,
    /// For each further vertex, the hash of its label and where that is in `words`.
    pub labels: Vec<(u64, Range<usize>)>,
    pub words: Vec<u64>,
    pub edges: Vec<Edge>,
}

impl Shape {
    pub fn label(&self, free: u32) -> &[u64] {
        &self.words[self.labels[free as usize].1.clone()]
    }
}

/// Keeps its memory from one state to the next.
#[derive(Default)]
pub struct Sorter {
    /// The result: each free vertex, counted from 0, after its colour.
    pub order: Vec<(u64, u32)>,
    colours: Vec<u64>,
    earlier: Vec<u64>,
    links: Vec<(usize, usize, u64)>,
    /// Each end of an edge: its vertex, its side, the other vertex and the kind of the edge.
    ends: Vec<(u32, (u8, u32, Kind))>,
}

impl Sorter {
    pub fn sort(&mut self, shape: &Shape) {
        self.colours.clear();
        self.colours.extend(shape.labels.iter().map(|(hash, _)| *hash));
        if self.colours.len() > 1 {
            self.add_fixed_neighbours(shape);
        }
        let mut classes = 0;
        for _ in 0..MOST_ROUNDS / 2 {
            self.refine();
            self.refine();
            self.order.clear();
            self.order.extend(self.colours.iter().copied().zip(0..));
            self.order.sort_unstable_by_key(|(colour, _)| *colour);
            let ties = self.order.windows(2).filter(|pair| pair[0].0 == pair[1].0).count();
            if ties == 0 {
                return self.links.clear();
            } else if std::mem::replace(&mut classes, self.order.len() - ties) == classes
                || self.links.is_empty()
            {
                break;
            }
        }
        self.links.clear();
        if !self.ties_are_twins(shape) {
            self.search(shape);
        }
    }

    fn add_fixed_neighbours(&mut self, shape: &Shape) {
        let free = |vertex: u32| vertex.checked_sub(shape.fixed).map(|vertex| vertex as usize);
        for edge in &shape.edges {
            let (vertex, seen) = match (free(edge.source), free(edge.target)) {
                (Some(source), Some(target)) if source != target => {
                    self.links.push((source, target, edge.hash));
                    continue;
                }
                (Some(vertex), Some(_)) => (vertex, u64::MAX),
                (Some(source), None) => (source, u64::from(edge.target) << 1),
                (None, Some(target)) => (target, u64::from(edge.source) << 1 | 1),
                (None, None) => continue,
            };
            self.colours[vertex] = self.colours[vertex].wrapping_add(mix(edge.hash, seen));
        }
    }

    /// Adds to each colour those of the neighbours.
    fn refine(&mut self) {
        self.earlier.clone_from(&self.colours);
        for &(source, target, hash) in &self.links {
            self.colours[source] = self.colours[source].wrapping_add(mix(hash, self.earlier[target]));
            self.colours[target] = self.colours[target].wrapping_add(mix(!hash, self.earlier[source]));
        }
    }

    /// Whether vertices with one colour have the same label and the same edges to the same vertices, so that
    /// their order is of no account.
    fn ties_are_twins(&mut self, shape: &Shape) -> bool {
        self.ends.clear();
        for edge in &shape.edges {
            if edge.source == edge.target {
                self.ends.push((edge.source, (2, 0, edge.kind())));
            } else {
                self.ends.push((edge.source, (0, edge.target, edge.kind())));
                self.ends.push((edge.target, (1, edge.source, edge.kind())));
            }
        }
        self.ends.retain(|(vertex, _)| *vertex >= shape.fixed);
        self.ends.sort_unstable();
        let ends = |free: u32| {
            let start = self.ends.partition_point(|(vertex, _)| *vertex < shape.fixed + free);
            self.ends[start..]
                .iter()
                .take_while(move |(vertex, _)| *vertex == shape.fixed + free)
                .map(|(_, end)| end)
        };
        let mut ties =
            self.order.windows(2).filter(|pair| pair[0].0 == pair[1].0).map(|pair| (pair[0].1, pair[1].1));
        ties.all(|(a, b)| shape.label(a) == shape.label(b) && ends(a).eq(ends(b)))
    }

    /// The free vertices are the first of the graph that is searched, and the fixed ones that they touch follow.
    fn search(&mut self, shape: &Shape) {
        let count = shape.labels.len() as u32;
        let edges = shape.edges.iter().filter(|edge| edge.source.max(edge.target) >= shape.fixed);
        let fixed =
            ranks(edges.clone().map(|edge| edge.source.min(edge.target)).filter(|&it| it < shape.fixed));
        let kinds = ranks(edges.clone().map(Edge::kind));
        let label = |free: u32| (self.colours[free as usize], shape.label(free));
        let labels = ranks((0..count).map(label));
        let colours =
            (0..count).map(|free| rank(&labels, &label(free))).chain(count..count + fixed.len() as u32);
        let vertex =
            |vertex: u32| vertex.checked_sub(shape.fixed).unwrap_or_else(|| count + rank(&fixed, &vertex));
        let edges = edges.map(|edge| [vertex(edge.source), vertex(edge.target), rank(&kinds, &edge.kind())]);
        let order = canonical_order(&Labelled::new(colours.collect(), edges));
        self.order.clear();
        self.order.extend(order.into_iter().filter(|&vertex| vertex < count).map(|free| (0, free)));
    }
}

fn ranks<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort_unstable();
    items.dedup();
    items
}

fn rank<T: Ord>(ranks: &[T], item: &T) -> u32 {
    ranks.partition_point(|other| other < item) as u32
}
