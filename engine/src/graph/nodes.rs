//! Creating, deleting, listing and naming nodes.

use super::{Change, Graph, NONE, NodeSlot, fill_row, with_defaults};
use crate::ids::{Element, NodeId, NodeTypeId, TypeSet};
use crate::value::Value;
use graphwright_runtime::Text;
use std::sync::Arc;

#[inline(always)]
fn node_at(index: u32) -> Option<NodeId> {
    (index != NONE).then_some(NodeId(index))
}

impl Graph {
    #[inline(always)]
    pub fn type_of(&self, node: NodeId) -> NodeTypeId {
        self.nodes[node.index()].ty
    }

    /// How many nodes were made before this one. Unlike its id, it is never given to another.
    #[inline]
    pub fn serial(&self, node: NodeId) -> u64 {
        self.nodes[node.index()].serial
    }

    /// The number of nodes of exactly this type.
    #[inline]
    pub fn node_count(&self, ty: NodeTypeId) -> u32 {
        self.node_types[ty.index()].len
    }

    /// The oldest node of exactly this type.
    #[inline(always)]
    pub fn first_node(&self, ty: NodeTypeId) -> Option<NodeId> {
        node_at(self.node_types[ty.index()].first)
    }

    /// The next younger node of the same type.
    #[inline(always)]
    pub fn next_node(&self, node: NodeId) -> Option<NodeId> {
        node_at(self.nodes[node.index()].next)
    }

    /// The nodes of these types, type by type.
    pub fn nodes_of(&self, types: TypeSet) -> impl Iterator<Item = NodeId> {
        let chain = |ty| std::iter::successors(self.first_node(ty), |&node| self.next_node(node));
        types.iter().flat_map(chain)
    }

    /// The nodes of these types, in the order of the file and then of their creation.
    pub fn nodes_in_order(&self, types: TypeSet) -> Vec<NodeId> {
        let mut nodes: Vec<_> = self.nodes_of(types).collect();
        nodes.sort_by_key(|&node| self.serial(node));
        nodes
    }

    /// Its id in the file, or for a node that a rule made, `_` and a number.
    pub fn name(&self, node: NodeId) -> Text {
        let serial = self.serial(node);
        match self.names.get(serial as usize) {
            Some(name) => name.clone(),
            None => format!("_{}", self.fresh_number(serial)).into(),
        }
    }

    /// What a run calls it: its first `alias` attribute or, if that is empty, its id.
    pub fn alias(&self, node: NodeId) -> Text {
        let mut attributes = self.metamodel[self.type_of(node)].attributes.values();
        let alias = attributes.find(|&&id| self.metamodel[id].alias);
        match alias.map(|&id| self.get(Element::Node(node), id).as_text()) {
            Some(alias) if !alias.is_empty() => alias.clone(),
            _ => self.name(node),
        }
    }

    /// The number in the id of the next node to be made.
    pub fn fresh(&self) -> u64 {
        self.fresh_number(self.next_serial)
    }

    fn fresh_number(&self, serial: u64) -> u64 {
        self.first_fresh + serial - self.names.len() as u64
    }

    /// Names all nodes made so far, in order. Later ones are numbered from `fresh`, or from past
    /// any name that looks like theirs.
    pub fn name_nodes(&mut self, names: Vec<Text>, fresh: u64) {
        assert_eq!(names.len() as u64, self.next_serial, "every node needs one name");
        let taken = names.iter().filter_map(|name| name.strip_prefix('_')?.parse::<i64>().ok());
        self.first_fresh = taken.map(|number| number.max(0) as u64 + 1).fold(fresh.max(1), u64::max);
        self.names = Arc::new(names);
    }

    /// Adds a node of a concrete type, with its defaults but for `values`, which are by slot.
    pub fn create_node(&mut self, ty: NodeTypeId, values: impl IntoIterator<Item = (u16, Value)>) -> NodeId {
        self.add_node(ty, &with_defaults(&self.metamodel[ty].defaults, values))
    }

    /// Adds a node of a concrete type, with a value for each slot.
    #[inline(always)]
    pub fn add_node(&mut self, ty: NodeTypeId, values: &[Value]) -> NodeId {
        let population = &mut self.node_types[ty.index()];
        let reused = node_at(population.free).map(|node| self.nodes[node.index()]);
        let row = fill_row(&mut self.cells, reused.map(|slot| slot.row), values);
        let lists = reused.map_or_else(|| self.lists.push(population.slots[0]), |slot| slot.lists);
        let (previous, serial) = (population.last, self.next_serial);
        let slot = NodeSlot { ty, alive: true, row, lists, previous, next: NONE, serial };
        let node = if let Some(reused) = reused {
            let node = NodeId(std::mem::replace(&mut population.free, reused.next));
            self.nodes[node.index()] = slot;
            node
        } else {
            self.nodes.push(slot);
            NodeId(self.nodes.len() as u32 - 1)
        };
        self.next_serial += 1;
        self.attach_node(node);
        if self.open_marks > 0 {
            self.journal.push(Change::NodeCreated { node, appended: reused.is_none() });
        }
        node
    }

    /// Removes a node with all its edges. Nothing happens to one that is gone already.
    #[inline]
    pub fn delete_node(&mut self, node: NodeId) {
        let slot = self.nodes[node.index()];
        if !slot.alive {
            return;
        }
        for list in 0..self.node_types[slot.ty.index()].slots[0] {
            while let (Some(edge), _) = self.edge_list(node, list) {
                self.delete_edge(edge);
            }
        }
        if self.open_marks > 0 {
            // Undone last, so that the node is indexed by its own values.
            self.journal.push(Change::NodeDeleted { node, slot });
            self.record_row(slot.row, self.node_types[slot.ty.index()].width);
        }
        self.release_node(node);
    }

    /// Links a node between the neighbours that its slot names.
    #[inline(always)]
    pub(super) fn attach_node(&mut self, node: NodeId) {
        let NodeSlot { ty, previous, next, .. } = self.nodes[node.index()];
        self.join_chain(ty, previous, node.0);
        self.join_chain(ty, node.0, next);
        self.node_types[ty.index()].resize(1, &mut self.epoch);
        self.announce_node(node, ty, true);
    }

    /// Unlinks a node that has no edges, and frees its slot.
    #[inline(always)]
    pub(super) fn release_node(&mut self, node: NodeId) {
        let NodeSlot { ty, previous, next, .. } = self.nodes[node.index()];
        self.announce_node(node, ty, false);
        self.join_chain(ty, previous, next);
        let (population, slot) = (&mut self.node_types[ty.index()], &mut self.nodes[node.index()]);
        population.resize(-1, &mut self.epoch);
        slot.alive = false;
        slot.next = std::mem::replace(&mut population.free, node.0);
    }

    #[inline(always)]
    pub(super) fn join_chain(&mut self, ty: NodeTypeId, first: u32, second: u32) {
        match first {
            NONE => self.node_types[ty.index()].first = second,
            _ => self.nodes[first as usize].next = second,
        }
        match second {
            NONE => self.node_types[ty.index()].last = first,
            _ => self.nodes[second as usize].previous = first,
        }
    }
}
