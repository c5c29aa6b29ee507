//! Canonical orders: numbered by them, isomorphic graphs are equal.

use super::isomorphism::{Piece, Pinned, pieces};
use super::labelled::Labelled;
use super::partition::Partition;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashSet;
use std::cmp::Ordering;

/// All nodes, in an order that depends on their numbers only as far as a symmetry of the graph hides it.
pub fn canonical_order(graph: &Labelled) -> Vec<u32> {
    if graph.size() == 1 {
        return vec![0];
    }
    let mut partition = Partition::new(graph);
    partition.refine();
    stacker::maybe_grow(64 << 10, 1 << 20, || match &pieces(&partition)[..] {
        [_] => search(&mut partition),
        several => joined(several),
    })
}

/// The graph written out in this order of its nodes.
fn certificate(graph: &Labelled, order: &[u32]) -> Vec<(u64, u32)> {
    let (mut places, mut written) = (vec![0; order.len()], Vec::new());
    (0..).zip(order).for_each(|(place, &node)| places[node as usize] = place);
    for &node in order {
        written.push((graph.links(node).len() as u64, graph.colours[node as usize]));
        let start = written.len();
        written.extend(graph.links(node).iter().map(|link| (link.label, places[link.neighbour as usize])));
        written[start..].sort_unstable();
    }
    written
}

/// Pieces with equal certificates can change places, so it does not matter which comes first.
fn joined(pieces: &[Piece]) -> Vec<u32> {
    let ordered = pieces.iter().map(|piece| {
        let order = canonical_order(&piece.graph);
        (certificate(&piece.graph, &order), order, &piece.nodes)
    });
    let mut ordered: Vec<_> = ordered.collect();
    ordered.sort_by(|a, b| a.0.cmp(&b.0));
    ordered.iter().flat_map(|(_, order, nodes)| order.iter().map(|&node| nodes[node as usize])).collect()
}

/// Pins each node of the smallest cell, and takes the least result. Of nodes that a symmetry maps to
/// one another only one is followed, and finding a symmetry is much cheaper than following a node.
fn search(partition: &mut Partition<'_>) -> Vec<u32> {
    let graph = partition.graph;
    let cells = (0..graph.size() as u32).map(|node| partition.cell_of(node));
    let cell = cells.min_by_key(|&cell| (partition.members(cell).len(), cell)).unwrap_or(0);
    let (mut orbits, mut tried) = (UnionFind::<u32>::new(graph.size()), FxHashSet::default());
    let mut least: Vec<Pinned> = Vec::new();
    for candidate in partition.members(cell).to_vec() {
        if !tried.insert(orbits.find_mut(candidate)) {
            continue;
        }
        let compare = |best: &Pinned| partition.with_pinned(candidate, |it| it.refine_against(&best.trace));
        match least.first().map(compare) {
            Some(Ordering::Greater) => {}
            Some(Ordering::Equal) => {
                match least.iter().find_map(|pinned| pinned.onto(partition, candidate)) {
                    Some(symmetry) => {
                        (0..).zip(symmetry).for_each(|(node, image)| _ = orbits.union(node, image));
                        tried = tried.into_iter().map(|node| orbits.find_mut(node)).collect();
                    }
                    None => least.push(Pinned::at(partition, candidate)),
                }
            }
            _ => least = vec![Pinned::at(partition, candidate)],
        }
    }
    let orders = least.iter().map(|pinned| joined(&pinned.pieces));
    orders.min_by_key(|order| certificate(graph, order)).unwrap_or_default()
}
