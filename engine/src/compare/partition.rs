//! Colour refinement: splits cells of nodes until the nodes of each have like neighbours.
//!
//! A cell is a stretch of one list of all nodes, and is named by where it starts. No choice here
//! depends on how the nodes are numbered, so isomorphic graphs get the same cells and traces.

use super::labelled::Labelled;
use std::cmp::Ordering;
use std::collections::VecDeque;

/// What one step of a refinement saw: `nodes` nodes of `cell` have `links` links with `label`
/// from the cell `splitter`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Observation {
    splitter: u32,
    label: u64,
    cell: u32,
    links: u32,
    nodes: u32,
}

/// If two refinements start from like cells and have equal traces, they end in like cells.
pub type Trace = Vec<Observation>;

#[derive(Clone)]
pub struct Partition<'a> {
    pub(super) graph: &'a Labelled,
    order: Vec<u32>,
    /// By node: its place in `order`, and its cell.
    places: Vec<u32>,
    cells: Vec<u32>,
    /// By cell: where it ends, and whether it is in `waiting`.
    ends: Vec<u32>,
    is_waiting: Vec<bool>,
    /// The cells by which others have yet to be split.
    waiting: VecDeque<u32>,
    /// Each cell that has been split off, after the one that it was part of.
    splits: Vec<[u32; 2]>,
}

impl<'a> Partition<'a> {
    /// A cell for each colour.
    pub fn new(graph: &'a Labelled) -> Self {
        let (size, colour) = (graph.size(), |node: &u32| graph.colours[*node as usize]);
        let mut order: Vec<_> = (0..size as u32).collect();
        order.sort_by_key(colour);
        let mut partition = Self {
            graph,
            order: order.clone(),
            places: vec![0; size],
            cells: vec![0; size],
            ends: vec![0; size],
            is_waiting: vec![false; size],
            waiting: VecDeque::new(),
            splits: Vec::new(),
        };
        let mut start = 0;
        for members in order.chunk_by(|a, b| colour(a) == colour(b)) {
            for (place, &node) in (start..).zip(members) {
                (partition.places[node as usize], partition.cells[node as usize]) = (place, start);
            }
            partition.ends[start as usize] = start + members.len() as u32;
            partition.enqueue(start);
            start += members.len() as u32;
        }
        partition
    }

    pub fn cell_of(&self, node: u32) -> u32 {
        self.cells[node as usize]
    }

    pub fn members(&self, cell: u32) -> &[u32] {
        &self.order[cell as usize..self.ends[cell as usize] as usize]
    }

    /// Refines until nothing more splits.
    pub fn refine(&mut self) -> Trace {
        let mut trace = Vec::new();
        self.refine_while(|seen| {
            trace.push(seen);
            true
        });
        trace
    }

    /// Whether refining gives this trace. It stops at the first difference.
    pub fn refine_like(&mut self, trace: &Trace) -> bool {
        self.refine_against(trace).is_eq()
    }

    /// How the trace of refining compares with this one. It stops at the first difference.
    pub fn refine_against(&mut self, trace: &Trace) -> Ordering {
        let (mut rest, mut order) = (trace.iter(), Ordering::Equal);
        self.refine_while(|seen| {
            order = Some(&seen).cmp(&rest.next());
            order.is_eq()
        });
        order.then(0.cmp(&rest.len()))
    }

    /// Gives a node that shares its cell one of its own, for as long as `visit` runs. The
    /// partition must be refined already.
    pub fn with_pinned<T>(&mut self, node: u32, visit: impl FnOnce(&mut Self) -> T) -> T {
        let earlier = self.splits.len();
        let own = self.split_off(self.cell_of(node), [node].into_iter());
        self.enqueue(own);
        let result = visit(self);
        while self.dequeue().is_some() {}
        for [whole, part] in self.splits.drain(earlier..).rev() {
            let end = self.ends[part as usize];
            self.order[part as usize..end as usize]
                .iter()
                .for_each(|&node| self.cells[node as usize] = whole);
            self.ends[whole as usize] = end;
        }
        result
    }

    fn refine_while(&mut self, mut accept: impl FnMut(Observation) -> bool) -> bool {
        let (mut links, mut reached) = (Vec::new(), Vec::new());
        while let Some(splitter) = self.dequeue() {
            links.clear();
            links.extend(self.members(splitter).iter().flat_map(|&node| self.graph.links(node)).copied());
            links.sort_unstable();
            for alike in links.chunk_by(|a, b| a.label == b.label) {
                reached.clear();
                reached.extend(alike.chunk_by(|a, b| a == b).map(|same| Reached {
                    cell: self.cell_of(same[0].neighbour),
                    links: same.len() as u32,
                    node: same[0].neighbour,
                }));
                reached.sort_unstable();
                for group in reached.chunk_by(|a, b| (a.cell, a.links) == (b.cell, b.links)) {
                    let (Reached { cell, links, .. }, nodes) = (group[0], group.len() as u32);
                    if !accept(Observation { splitter, label: alike[0].label, cell, links, nodes }) {
                        return false;
                    }
                }
                reached.chunk_by(|a, b| a.cell == b.cell).for_each(|in_cell| self.split(in_cell));
            }
        }
        true
    }

    /// Splits one cell by the number of links, in time that does not depend on the nodes with none.
    fn split(&mut self, reached: &[Reached]) {
        let (cell, earlier) = (reached[0].cell, self.splits.len());
        for group in reached.chunk_by(|a, b| a.links == b.links) {
            if group.len() < self.members(cell).len() {
                self.split_off(cell, group.iter().map(|reached| reached.node));
            }
        }
        if self.splits.len() == earlier {
            return;
        }
        let parts: Vec<_> = self.splits[earlier..].iter().map(|[_, part]| *part).chain([cell]).collect();
        // What the whole cell and the other parts do not split, the largest part does not either.
        let largest = parts.iter().copied().max_by_key(|&part| self.members(part).len());
        let spared = largest.filter(|_| !self.is_waiting[cell as usize]);
        parts.into_iter().filter(|&part| Some(part) != spared).for_each(|part| self.enqueue(part));
    }

    /// Moves some of a cell's nodes to its end, as a new cell.
    fn split_off(&mut self, cell: u32, nodes: impl ExactSizeIterator<Item = u32>) -> u32 {
        let end = self.ends[cell as usize];
        let part = end - nodes.len() as u32;
        for (place, node) in (part..).zip(nodes) {
            let displaced = self.order[place as usize];
            self.order.swap(place as usize, self.places[node as usize] as usize);
            self.places.swap(node as usize, displaced as usize);
            self.cells[node as usize] = part;
        }
        (self.ends[cell as usize], self.ends[part as usize]) = (part, end);
        self.splits.push([cell, part]);
        part
    }

    fn enqueue(&mut self, cell: u32) {
        if !std::mem::replace(&mut self.is_waiting[cell as usize], true) {
            self.waiting.push_back(cell);
        }
    }

    fn dequeue(&mut self) -> Option<u32> {
        self.waiting.pop_front().inspect(|&cell| self.is_waiting[cell as usize] = false)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Reached {
    cell: u32,
    links: u32,
    node: u32,
}
