//! Changing what an element is joined to, or what it is, while its id stays.

use super::{Change, EdgeSlot, Graph, NodeSlot};
use crate::ids::{Direction, EdgeId, NodeId, NodeTypeId};
use crate::value::Value;

impl Graph {
    /// Adds a node with the name and the rank of `original`, so it uses up no fresh id. One of the
    /// two must be deleted before the step ends.
    pub(crate) fn add_stand_in(&mut self, original: NodeId, ty: NodeTypeId, values: &[Value]) -> NodeId {
        let node = self.add_node(ty, values);
        self.nodes[node.index()].serial = self.serial(original);
        self.next_serial -= 1;
        if self.open_marks > 0 {
            self.journal.push(Change::SerialShared(original));
        }
        node
    }

    /// Makes the edge leave `node` in `direction`, after the node's others. At its other end it
    /// keeps its place.
    pub fn move_end(&mut self, edge: EdgeId, direction: Direction, node: NodeId) {
        let (side, slot) = (direction as usize, self.edges[edge.index()]);
        let list = self.edge_types[slot.ty.index()].slots[side];
        if self.open_marks > 0 {
            self.journal.push(Change::EdgeMoved { edge, side, slot });
        }
        self.announce_edge(edge, slot.ty, false);
        self.unlink(edge, side, list, &slot);
        let (previous, moved) = (self.append(edge, side, list, node.0), &mut self.edges[edge.index()]);
        (moved.ends[side], moved.previous[side], moved.next[side]) = (node.0, previous, super::NONE);
        self.edge_types[slot.ty.index()].known_position.0 = super::NONE;
        self.announce_edge(edge, slot.ty, true);
    }

    /// Undoes [`Graph::move_end`]. `slot` is the edge as it was before.
    pub(super) fn move_end_back(&mut self, edge: EdgeId, side: usize, slot: EdgeSlot) {
        let list = self.edge_types[slot.ty.index()].slots[side];
        self.announce_edge(edge, slot.ty, false);
        let moved = std::mem::replace(&mut self.edges[edge.index()], slot);
        self.unlink(edge, side, list, &moved);
        self.edges[edge.index()] = slot;
        self.relink(edge, side, list, &slot);
        self.edge_types[slot.ty.index()].known_position.0 = super::NONE;
        self.announce_edge(edge, slot.ty, true);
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
        let mut all: Vec<_> = edges.iter().flatten().flatten().copied().collect();
        all.sort();
        all.dedup();
        let announce = |graph: &mut Self, comes| {
            pair.into_iter().for_each(|node| graph.announce_node(node, graph.type_of(node), comes));
            all.iter().for_each(|&edge| graph.announce_edge(edge, graph.edge_type(edge), comes));
        };
        announce(self, false);
        let slots = pair.map(|node| self.nodes[node.index()]);
        for (node, (own, taken)) in pair.iter().zip(slots.iter().zip(slots.iter().rev())) {
            // A node that keeps its type keeps its place among the others.
            let (previous, next) = match own.ty == taken.ty {
                true => (own.previous, own.next),
                false => (taken.previous, taken.next),
            };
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
        announce(self, true);
    }
}
