//! Exact isomorphism: refine, fall apart into pieces, and where that is not enough, pin a node.
//!
//! Pieces are matched one by one, so a choice in one is never taken back because another fails.
//! Symmetries that turn up on the way spare the candidates that would fail as an earlier one did.

use super::labelled::{Labelled, Link};
use super::partition::{Partition, Trace};
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

/// For each node of `left` its node of `right`, if the graphs are isomorphic.
pub fn isomorphism(left: &Labelled, right: &Labelled) -> Option<Vec<u32>> {
    if palette(left) != palette(right) {
        return None;
    }
    let (mut ours, mut theirs) = (Partition::new(left), Partition::new(right));
    if !theirs.refine_like(&ours.refine()) {
        return None;
    }
    let own_pieces = pieces(&ours);
    stacker::maybe_grow(64 << 10, 1 << 20, || match &own_pieces[..] {
        [whole] if whole.nodes.len() > 1 => search(&mut ours, &mut theirs),
        _ => match_pieces(&own_pieces, &pieces(&theirs)),
    })
}

fn palette(graph: &Labelled) -> Vec<u32> {
    let mut colours = graph.colours.clone();
    colours.sort_unstable();
    colours
}

/// A connected part of a graph, with cells for colours.
pub(super) struct Piece {
    pub graph: Labelled,
    /// What its nodes are in the whole graph.
    pub nodes: Vec<u32>,
}

/// The pieces that remain without the links that the cells imply: self-loops, and links that go
/// from a node to all others of a cell.
pub(super) fn pieces(partition: &Partition<'_>) -> Vec<Piece> {
    let (graph, mut pieces, mut links) = (partition.graph, Vec::new(), Vec::new());
    let mut numbers = vec![None; graph.size()];
    let kind = |link: &Link| (link.label, partition.cell_of(link.neighbour));
    for first in 0..graph.size() as u32 {
        if numbers[first as usize].is_some() {
            continue;
        }
        numbers[first as usize] = Some(0);
        let mut piece = Piece { graph: Labelled::default(), nodes: vec![first] };
        while let Some(&node) = piece.nodes.get(piece.graph.size()) {
            links.clear();
            links.extend(graph.links(node).iter().filter(|link| link.neighbour != node).copied());
            links.sort_unstable_by_key(kind);
            let telling = links.chunk_by(|a, b| kind(a) == kind(b)).filter(|alike| {
                let cell = partition.cell_of(alike[0].neighbour);
                alike.len() + usize::from(cell == partition.cell_of(node)) < partition.members(cell).len()
            });
            let renumbered = telling.flatten().map(|link| {
                let neighbour = *numbers[link.neighbour as usize].get_or_insert_with(|| {
                    piece.nodes.push(link.neighbour);
                    piece.nodes.len() as u32 - 1
                });
                Link { neighbour, ..*link }
            });
            piece.graph.push(partition.cell_of(node), renumbered);
        }
        pieces.push(piece);
    }
    pieces
}

/// The free pieces that have one palette.
#[derive(Default)]
struct Stock<'a> {
    untried: Vec<&'a Piece>,
    /// Those that did not fit, in piles of isomorphic ones: one try settles a whole pile.
    piles: Vec<Vec<&'a Piece>>,
}

impl<'a> Stock<'a> {
    fn take(&mut self, wanted: &Piece) -> Option<(&'a Piece, Vec<u32>)> {
        let fit = |ours: &Piece, theirs: &Piece| match ours.nodes.len() {
            1 => Some(vec![0]),
            _ => isomorphism(&ours.graph, &theirs.graph),
        };
        for pile in &mut self.piles {
            if let Some(mapping) = pile.last().and_then(|top| fit(wanted, top)) {
                return pile.pop().zip(Some(mapping));
            }
        }
        loop {
            let piece = self.untried.pop()?;
            if let Some(mapping) = fit(wanted, piece) {
                return Some((piece, mapping));
            }
            match self.piles.iter_mut().find(|pile| pile.last().is_some_and(|top| fit(piece, top).is_some()))
            {
                Some(pile) => pile.push(piece),
                None => self.piles.push(vec![piece]),
            }
        }
    }
}

fn match_pieces(ours: &[Piece], theirs: &[Piece]) -> Option<Vec<u32>> {
    if ours.len() != theirs.len() {
        return None;
    }
    let mut stocks = FxHashMap::<_, Stock<'_>>::default();
    theirs.iter().for_each(|piece| stocks.entry(palette(&piece.graph)).or_default().untried.push(piece));
    let mut mapping = vec![0; ours.iter().map(|piece| piece.nodes.len()).sum()];
    for piece in ours {
        let (partner, inner) = stocks.get_mut(&palette(&piece.graph))?.take(piece)?;
        for (&node, image) in piece.nodes.iter().zip(inner) {
            mapping[node as usize] = partner.nodes[image as usize];
        }
    }
    Some(mapping)
}

/// What a graph comes to once one node has a cell of its own.
pub(super) struct Pinned {
    pub trace: Trace,
    pub pieces: Vec<Piece>,
}

impl Pinned {
    pub fn at(partition: &mut Partition<'_>, node: u32) -> Self {
        partition.with_pinned(node, |partition| Self { trace: partition.refine(), pieces: pieces(partition) })
    }

    /// An isomorphism that takes the pinned node to `node`.
    pub fn onto(&self, partition: &mut Partition<'_>, node: u32) -> Option<Vec<u32>> {
        let theirs =
            partition.with_pinned(node, |pinned| pinned.refine_like(&self.trace).then(|| pieces(pinned)));
        match_pieces(&self.pieces, &theirs?)
    }
}

/// Tries each candidate for one node, in graphs that are one piece.
fn search(ours: &mut Partition<'_>, theirs: &mut Partition<'_>) -> Option<Vec<u32>> {
    let size = ours.graph.size() as u32;
    // A node far from the first tends to cut a long graph in half, and not to shave off its end.
    let node =
        (size / 2..size).chain(0..size / 2).min_by_key(|&node| ours.members(ours.cell_of(node)).len())?;
    let (pinned, candidates) = (Pinned::at(ours, node), theirs.members(ours.cell_of(node)).to_vec());
    let mut orbits = UnionFind::<u32>::new(size as usize);
    let (mut failed_orbits, mut failures, mut sample) = (FxHashSet::default(), 0u32, None::<Pinned>);
    for candidate in candidates {
        if failed_orbits.contains(&orbits.find_mut(candidate)) {
            continue;
        }
        if let Some(symmetry) = sample.as_ref().and_then(|failed| failed.onto(theirs, candidate)) {
            (0..).zip(symmetry).for_each(|(node, image)| _ = orbits.union(node, image));
            failed_orbits = failed_orbits.into_iter().map(|node| orbits.find_mut(node)).collect();
            continue;
        }
        if let Some(mapping) = pinned.onto(theirs, candidate) {
            return Some(mapping);
        }
        failed_orbits.insert(orbits.find_mut(candidate));
        failures += 1;
        // A sample costs a whole refinement, which a failure seldom does.
        if failures.is_power_of_two() {
            sample = Some(Pinned::at(theirs, candidate));
        }
    }
    None
}
