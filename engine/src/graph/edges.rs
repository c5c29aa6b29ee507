//! Creating, deleting and following edges.

use super::{Change, EdgeList, EdgeSlot, Graph, NONE, fill_row, with_defaults};
use crate::ids::{Direction, EdgeId, EdgeTypeId, NodeId};
use crate::value::Value;

#[inline(always)]
fn edge_at(index: u32) -> Option<EdgeId> {
    (index != NONE).then_some(EdgeId(index))
}

impl EdgeList {
    #[inline(always)]
    fn first_edge(self) -> Option<EdgeId> {
        edge_at(self.first)
    }
}

/// A method that takes a node and an edge type needs a node that such an edge can end at.
impl Graph {
    #[inline(always)]
    pub fn edge_type(&self, edge: EdgeId) -> EdgeTypeId {
        self.edges[edge.index()].ty
    }

    /// The node at which one arrives by following the edge in `direction`.
    #[inline(always)]
    pub fn far_end(&self, edge: EdgeId, direction: Direction) -> NodeId {
        NodeId(self.edges[edge.index()].ends[direction.reverse() as usize])
    }

    /// Its source and its target.
    #[inline(always)]
    pub fn ends(&self, edge: EdgeId) -> [NodeId; 2] {
        self.edges[edge.index()].ends.map(NodeId)
    }

    #[inline]
    pub fn source(&self, edge: EdgeId) -> NodeId {
        self.far_end(edge, Direction::In)
    }

    #[inline]
    pub fn target(&self, edge: EdgeId) -> NodeId {
        self.far_end(edge, Direction::Out)
    }

    #[inline]
    pub fn edge_count(&self, ty: EdgeTypeId) -> u32 {
        self.edge_types[ty.index()].len
    }

    /// The first edge and the length of one of a node's lists. `slot` is from `EdgeType::slots`.
    #[inline(always)]
    pub fn edge_list(&self, node: NodeId, slot: u16) -> (Option<EdgeId>, u32) {
        let list = *self.lists.get(&self.nodes, node.0, slot);
        (list.first_edge(), list.len)
    }

    #[inline(always)]
    pub fn next_edge(&self, edge: EdgeId, direction: Direction) -> Option<EdgeId> {
        edge_at(self.edges[edge.index()].next[direction as usize])
    }

    /// The edge at a position in one of a node's lists of outgoing edges.
    #[inline]
    pub fn edge_at(&mut self, node: NodeId, slot: u16, position: usize) -> Option<EdgeId> {
        const NEAR: usize = 4;
        let (first, length) = self.edge_list(node, slot);
        let first = first.filter(|_| position < length as usize)?;
        let walk = |graph: &Self, from, steps| {
            (0..steps).try_fold(from, |edge, _| graph.next_edge(edge, Direction::Out))
        };
        if position < NEAR {
            return walk(self, first, position);
        }
        let ty = self.edge_type(first).index();
        let (known, at) = self.edge_types[ty].known_position;
        let known = edge_at(known).filter(|&known| self.source(known) == node && at as usize <= position);
        let edge = known
            .map_or_else(|| walk(self, first, position), |known| walk(self, known, position - at as usize))?;
        self.edge_types[ty].known_position = (edge.0, position as u32);
        Some(edge)
    }

    #[inline]
    pub fn degree(&self, node: NodeId, ty: EdgeTypeId, direction: Direction) -> u32 {
        self.edge_list(node, self.edge_types[ty.index()].slots[direction as usize]).1
    }

    /// Whether such an edge can leave the node, which may be of any type, in this direction.
    #[inline]
    pub fn can_have(&self, node: NodeId, ty: EdgeTypeId, direction: Direction) -> bool {
        self.metamodel.end_types(ty, direction).contains(self.type_of(node))
    }

    /// Whether `test` holds for the far end of each edge of these types that leaves a node of any type.
    #[inline]
    pub fn all_neighbours(
        &self,
        node: NodeId,
        types: &[EdgeTypeId],
        direction: Direction,
        mut test: impl FnMut(NodeId) -> bool,
    ) -> bool {
        types.iter().all(|&ty| {
            !self.can_have(node, ty, direction) || self.neighbours(node, ty, direction).all(&mut test)
        })
    }

    /// As [`Graph::degree`], for a node of any type.
    #[inline]
    pub fn degree_if_any(&self, node: NodeId, ty: EdgeTypeId, direction: Direction) -> u32 {
        if self.can_have(node, ty, direction) { self.degree(node, ty, direction) } else { 0 }
    }

    /// In the order of their creation.
    #[inline]
    pub fn edges(&self, node: NodeId, ty: EdgeTypeId, direction: Direction) -> impl Iterator<Item = EdgeId> {
        let first = self.edge_list(node, self.edge_types[ty.index()].slots[direction as usize]).0;
        std::iter::successors(first, move |&edge| self.next_edge(edge, direction))
    }

    #[inline]
    pub fn neighbours(
        &self,
        node: NodeId,
        ty: EdgeTypeId,
        direction: Direction,
    ) -> impl Iterator<Item = NodeId> {
        self.edges(node, ty, direction).map(move |edge| self.far_end(edge, direction))
    }

    /// All edges of a type, source by source.
    pub fn edges_of(&self, ty: EdgeTypeId) -> impl Iterator<Item = EdgeId> {
        let sources = self.nodes_of(self.metamodel.end_types(ty, Direction::Out));
        sources.flat_map(move |source| self.edges(source, ty, Direction::Out))
    }

    /// The edges of every type that leave the node in `direction`.
    pub fn all_edges(&self, node: NodeId, direction: Direction) -> impl Iterator<Item = EdgeId> {
        let lists = self.metamodel[self.type_of(node)].lists.iter().filter(move |list| list.1 == direction);
        lists.flat_map(move |&(ty, _)| self.edges(node, ty, direction))
    }

    /// The first edge from `ends[0]` to `ends[1]`, or the next one `after` another. It is looked
    /// for at the end that has fewer.
    #[inline]
    pub fn edge_between(&self, ty: EdgeTypeId, ends: [NodeId; 2], after: Option<EdgeId>) -> Option<EdgeId> {
        let (first, _, direction) = self.shorter_list(ty, ends);
        self.walk_to(after.map_or(first, |edge| self.next_edge(edge, direction))?, direction, ends)
    }

    /// The first edge, the length and the direction of that list at one of the two ends which has fewer.
    #[inline(always)]
    pub(super) fn shorter_list(&self, ty: EdgeTypeId, ends: [NodeId; 2]) -> (Option<EdgeId>, u32, Direction) {
        let slots = self.edge_types[ty.index()].slots;
        let (out, back) = (self.edge_list(ends[0], slots[0]), self.edge_list(ends[1], slots[1]));
        if out.1 <= back.1 { (out.0, out.1, Direction::Out) } else { (back.0, back.1, Direction::In) }
    }

    /// This edge, or the next in its list, that has these ends.
    #[inline(always)]
    pub(super) fn walk_to(
        &self,
        mut edge: EdgeId,
        direction: Direction,
        ends: [NodeId; 2],
    ) -> Option<EdgeId> {
        while self.far_end(edge, direction) != ends[direction.reverse() as usize] {
            edge = self.next_edge(edge, direction)?;
        }
        Some(edge)
    }

    /// The edge's place among its source's edges of that type, from 0.
    pub fn position(&mut self, edge: EdgeId) -> u32 {
        let slot = self.edges[edge.index()];
        let first =
            self.lists.get(&self.nodes, slot.ends[0], self.edge_types[slot.ty.index()].slots[0]).first;
        let (mut at, mut position, known) = (edge.0, 0, &mut self.edge_types[slot.ty.index()].known_position);
        while at != first && at != known.0 {
            (at, position) = (self.edges[at as usize].previous[0], position + 1);
        }
        position += if at == first { 0 } else { known.1 };
        *known = (edge.0, position);
        position
    }

    /// Adds an edge after its source's others, with its defaults but for `values`, which are by slot.
    pub fn create_edge(
        &mut self,
        ty: EdgeTypeId,
        ends: [NodeId; 2],
        values: impl IntoIterator<Item = (u16, Value)>,
    ) -> EdgeId {
        self.add_edge(ty, ends, &with_defaults(&self.metamodel[ty].defaults, values))
    }

    /// Adds an edge after its source's others, with a value for each slot.
    #[inline(always)]
    pub fn add_edge(&mut self, ty: EdgeTypeId, ends: [NodeId; 2], values: &[Value]) -> EdgeId {
        let population = &mut self.edge_types[ty.index()];
        let reused = edge_at(population.free);
        let row = fill_row(&mut self.cells, reused.map(|edge| self.edges[edge.index()].row), values);
        let (edge, ends, slots) =
            (reused.unwrap_or(EdgeId(self.edges.len() as u32)), [ends[0].0, ends[1].0], population.slots);
        population.resize(1, &mut self.epoch);
        let previous = [self.append(edge, 0, slots[0], ends[0]), self.append(edge, 1, slots[1], ends[1])];
        let slot = EdgeSlot { ty, alive: true, row, ends, previous, next: [NONE; 2] };
        match self.edges.get_mut(edge.index()) {
            Some(unused) => self.edge_types[ty.index()].free = std::mem::replace(unused, slot).next[0],
            None => self.edges.push(slot),
        }
        self.announce_edge(edge, ty, true);
        if self.open_marks > 0 {
            self.journal.push(Change::EdgeCreated {
                edge,
                source: NodeId(ends[0]),
                appended: reused.is_none(),
            });
        }
        edge
    }

    /// Nothing happens to an edge that is gone already.
    pub fn delete_edge(&mut self, edge: EdgeId) {
        self.delete_edge_of(self.edge_type(edge), edge);
    }

    /// The same for a caller that knows its type.
    #[inline(always)]
    pub fn delete_edge_of(&mut self, ty: EdgeTypeId, edge: EdgeId) {
        let slot = self.edges[edge.index()];
        if !slot.alive {
            return;
        }
        if self.open_marks > 0 {
            if let width @ 1.. = self.edge_types[ty.index()].width {
                self.record_row(slot.row, width);
            }
            self.journal.push(Change::EdgeDeleted { edge, slot });
        }
        self.release_edge(ty, edge, &slot);
    }

    /// Unlinks an edge whose slot is `was`, and frees that.
    #[inline(always)]
    pub(super) fn release_edge(&mut self, ty: EdgeTypeId, edge: EdgeId, was: &EdgeSlot) {
        self.announce_edge(edge, ty, false);
        let population = &mut self.edge_types[ty.index()];
        population.resize(-1, &mut self.epoch);
        population.known_position.0 = NONE;
        let (slots, slot) = (population.slots, &mut self.edges[edge.index()]);
        slot.alive = false;
        slot.next[0] = std::mem::replace(&mut population.free, edge.0);
        self.unlink(edge, 0, slots[0], was);
        self.unlink(edge, 1, slots[1], was);
    }

    /// Puts the edge that was released last back between its neighbours.
    pub(super) fn restore_edge(&mut self, edge: EdgeId, slot: EdgeSlot) {
        let population = &mut self.edge_types[slot.ty.index()];
        population.free = std::mem::replace(&mut self.edges[edge.index()], slot).next[0];
        population.resize(1, &mut self.epoch);
        for (side, list) in population.slots.into_iter().enumerate() {
            self.relink(edge, side, list, &slot);
        }
        self.edge_types[slot.ty.index()].known_position.0 = NONE;
        self.announce_edge(edge, slot.ty, true);
    }

    /// Adds one end of an edge to the end of a node's list, and returns the `previous` that it must get there.
    #[inline(always)]
    pub(super) fn append(&mut self, edge: EdgeId, side: usize, list: u16, node: u32) -> u32 {
        let list = self.lists.get_mut(&self.nodes, node, list);
        list.len += 1;
        if list.first == NONE {
            list.first = edge.0;
            return edge.0;
        }
        let last = std::mem::replace(&mut self.edges[list.first as usize].previous[side], edge.0);
        self.edges[last as usize].next[side] = edge.0;
        last
    }

    /// Takes one end of an edge out of the list in which `slot` has it.
    #[inline(always)]
    pub(super) fn unlink(&mut self, edge: EdgeId, side: usize, list: u16, slot: &EdgeSlot) {
        let (previous, next) = (slot.previous[side], slot.next[side]);
        let list = self.lists.get_mut(&self.nodes, slot.ends[side], list);
        list.len -= 1;
        if list.len == 0 {
            return list.first = NONE;
        }
        if list.first == edge.0 {
            list.first = next;
        } else {
            self.edges[previous as usize].next[side] = next;
        }
        let follower = if next == NONE { list.first } else { next };
        self.edges[follower as usize].previous[side] = previous;
    }

    /// Undoes [`Graph::unlink`].
    pub(super) fn relink(&mut self, edge: EdgeId, side: usize, list: u16, slot: &EdgeSlot) {
        let list = self.lists.get_mut(&self.nodes, slot.ends[side], list);
        list.len += 1;
        if list.first == slot.next[side] {
            list.first = edge.0;
        } else {
            self.edges[slot.previous[side] as usize].next[side] = edge.0;
        }
        let follower = if slot.next[side] == NONE { list.first } else { slot.next[side] };
        self.edges[follower as usize].previous[side] = edge.0;
    }
}
