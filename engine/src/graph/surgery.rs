//! Changing what an element is joined to, or what it is, while its id stays.

use super::{Change, EdgeSlot, Graph, NodeSlot};
use crate::ids::{Direction, EdgeId, NodeId};

impl Graph {
    /// Makes the edge leave `node` in `direction`, after the node's others. At its other end it
    /// keeps its place.
    pub fn move_end(&mut self, edge: EdgeId, direction: Direction, node: NodeId) {
        let (side, slot) = (direction as usize, self.edges[edge.index()]);
        let list = self.edge_types[slot.ty.index()].slots[side];
        if self.open_marks > 0 {
            self.journal.push(Change::EdgeMoved { edge, side, slot });
        }
        self.unlink(edge, side, list, &slot);
        let moved = &mut self.edges[edge.index()];
        (moved.ends[side], moved.next[side]) = (node.0, super::NONE);
        self.append(edge, side, list, node.0);
        self.known_positions[slot.ty.index()].0 = super::NONE;
        self.reindex_edge(edge, true);
    }

    /// Undoes [`Graph::move_end`]. `slot` is the edge as it was before.
    pub(super) fn move_end_back(&mut self, edge: EdgeId, side: usize, slot: EdgeSlot) {
        let list = self.edge_types[slot.ty.index()].slots[side];
        let moved = std::mem::replace(&mut self.edges[edge.index()], slot);
        self.unlink(edge, side, list, &moved);
        self.edges[edge.index()] = slot;
        self.relink(edge, side, list, &slot);
        self.known_positions[slot.ty.index()].0 = super::NONE;
        self.reindex_edge(edge, true);
    }

    /// Gives each of two nodes the type, the values and the edges of the other. They keep their
    /// ids and names. Doing it twice changes nothing.
    pub fn exchange(&mut self, pair: [NodeId; 2]) {
        if self.open_marks > 0 {
            self.journal.push(Change::Exchanged(pair));
        }
        let ends_at =
            |node| Direction::BOTH.map(|direction| self.all_edges(node, direction).collect::<Vec<_>>());
        let (edges, [a, b]) = (pair.map(ends_at), pair.map(|node| node.0));
        let other = |node| {
            if node == a {
                b
            } else if node == b {
                a
            } else {
                node
            }
        };
        let slots = pair.map(|node| self.nodes[node.index()]);
        for (node, (own, taken)) in pair.iter().zip(slots.iter().zip(slots.iter().rev())) {
            let (previous, next) = (other(taken.previous), other(taken.next));
            self.nodes[node.index()] = NodeSlot { serial: own.serial, previous, next, ..*taken };
        }
        self.lists.exchange(a, b);
        for (node, edges) in pair.iter().zip(edges.iter().rev()) {
            let NodeSlot { ty, previous, next, .. } = self.nodes[node.index()];
            self.join_chain(ty, previous, node.0);
            self.join_chain(ty, node.0, next);
            for (side, edges) in edges.iter().enumerate() {
                edges.iter().for_each(|edge| self.edges[edge.index()].ends[side] = node.0);
            }
        }
        pair.into_iter().for_each(|node| self.reindex_node(node, true));
        edges.iter().flatten().flatten().for_each(|&edge| self.reindex_edge(edge, true));
    }
}
