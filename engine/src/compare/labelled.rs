//! A graph reduced to what isomorphism sees: a number on each node and on each edge.

use std::ops::Range;

/// An edge as one of its ends sees it. The label stands for the edge's own label, its direction
/// and how many such edges are parallel, so no node has the same link twice.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Link {
    pub label: u64,
    pub neighbour: u32,
}

#[derive(Default)]
pub struct Labelled {
    pub(super) colours: Vec<u32>,
    ranges: Vec<Range<u32>>,
    links: Vec<Link>,
}

impl Labelled {
    /// Nodes are numbered from 0, and an edge is its source, its target and its label.
    pub fn new(colours: Vec<u32>, edges: impl IntoIterator<Item = [u32; 3]>) -> Self {
        let mut edges: Vec<_> = edges.into_iter().collect();
        edges.sort_unstable();
        let mut links = vec![Vec::new(); colours.len()];
        for parallel in edges.chunk_by(|a, b| a == b) {
            let [source, target, label] = parallel[0];
            let label = u64::from(label) << 32 | (parallel.len() as u64) << 2;
            if source == target {
                links[source as usize].push(Link { label, neighbour: source });
            } else {
                links[source as usize].push(Link { label: label | 1, neighbour: target });
                links[target as usize].push(Link { label: label | 2, neighbour: source });
            }
        }
        let mut graph = Self::default();
        colours.into_iter().zip(links).for_each(|(colour, links)| graph.push(colour, links));
        graph
    }

    pub(super) fn push(&mut self, colour: u32, links: impl IntoIterator<Item = Link>) {
        let start = self.links.len() as u32;
        self.links.extend(links);
        self.ranges.push(start..self.links.len() as u32);
        self.colours.push(colour);
    }

    pub(super) fn size(&self) -> usize {
        self.colours.len()
    }

    pub(super) fn links(&self, node: u32) -> &[Link] {
        let range = &self.ranges[node as usize];
        &self.links[range.start as usize..range.end as usize]
    }
}
