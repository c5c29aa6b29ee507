//! The undo log. It is kept only while a mark is open.

use super::{Cell, EdgeSlot, Graph, NodeSlot};
use crate::ids::{EdgeId, Element, NodeId};
use crate::value::Value;

#[derive(Clone)]
pub(super) enum Change {
    /// `appended` says that the arrays grew for it, as no slot was free.
    NodeCreated {
        node: NodeId,
        appended: bool,
    },
    EdgeCreated {
        edge: EdgeId,
        source: NodeId,
        appended: bool,
    },
    NodeDeleted {
        node: NodeId,
        slot: NodeSlot,
    },
    EdgeDeleted {
        edge: EdgeId,
        slot: EdgeSlot,
    },
    /// One end of an edge went to another node. `slot` is the edge before that.
    EdgeMoved {
        edge: EdgeId,
        side: usize,
        slot: EdgeSlot,
    },
    Exchanged([NodeId; 2]),
    /// The node that was made last gave back its serial number, and took this one's.
    SerialShared(NodeId),
    Value {
        cell: Cell,
        old: Value,
    },
    /// A value of a deleted element, whose row may be used again.
    Abandoned {
        index: u32,
        old: Value,
    },
}

/// A state that the graph can return to. Marks end in the reverse of the order they began in.
#[must_use]
pub struct Mark(usize);

impl Graph {
    #[inline]
    pub fn mark(&mut self) -> Mark {
        self.open_marks += 1;
        Mark(self.journal.len())
    }

    /// Keeps the changes since the mark, unless an outer mark is rolled back.
    #[inline]
    pub fn commit(&mut self, _: Mark) {
        self.open_marks -= 1;
        if self.open_marks == 0 {
            self.journal.clear();
        }
    }

    /// Undoes the changes since the mark, down to edge order, free slots and fresh ids.
    pub fn roll_back(&mut self, mark: Mark) {
        let open_marks = std::mem::take(&mut self.open_marks);
        while self.journal.len() > mark.0 {
            if let Some(change) = self.journal.pop() {
                self.undo(change);
            }
        }
        self.open_marks = open_marks - 1;
    }

    /// The nodes whose values or outgoing edges have changed since the mark, some more than once,
    /// and the serial numbers of those that were deleted.
    pub fn changes_since(&self, mark: &Mark) -> (Vec<NodeId>, Vec<u64>) {
        let (mut changed, mut deleted) = (Vec::new(), Vec::new());
        for change in &self.journal[mark.0..] {
            match change {
                Change::NodeCreated { node, .. } | Change::EdgeCreated { source: node, .. } => {
                    changed.push(*node)
                }
                Change::EdgeDeleted { slot, .. } => changed.push(NodeId(slot.ends[0])),
                Change::EdgeMoved { edge, slot, .. } => {
                    changed.extend([NodeId(slot.ends[0]), self.source(*edge)])
                }
                Change::Exchanged(pair) => changed.extend(pair),
                Change::SerialShared(original) => changed.push(*original),
                Change::NodeDeleted { slot, .. } => deleted.push(slot.serial),
                Change::Value { cell, .. } => changed.push(match cell.owner {
                    Element::Node(node) => node,
                    Element::Edge(edge) => self.source(edge),
                }),
                Change::Abandoned { .. } => {}
            }
        }
        changed.retain(|&node| self.contains(Element::Node(node)));
        (changed, deleted)
    }

    /// The ids that have gone to new edges since the mark.
    pub fn edges_created_since(&self, mark: &Mark) -> impl Iterator<Item = EdgeId> {
        let created =
            |change: &Change| if let Change::EdgeCreated { edge, .. } = change { Some(*edge) } else { None };
        self.journal[mark.0..].iter().filter_map(created)
    }

    #[inline(never)]
    pub(super) fn record_value(&mut self, cell: Cell) {
        self.journal.push(Change::Value { cell, old: self.read(cell).clone() });
    }

    #[inline(never)]
    pub(super) fn record_row(&mut self, row: u32, width: u16) {
        for index in row..row + u32::from(width) {
            self.journal.push(Change::Abandoned { index, old: self.cells[index as usize].clone() });
        }
    }

    fn undo(&mut self, change: Change) {
        match change {
            Change::NodeCreated { node, appended } => {
                self.release_node(node);
                self.next_serial -= 1;
                if let Some(slot) = self.nodes.pop_if(|_| appended) {
                    self.node_types[slot.ty.index()].free = slot.next;
                    self.cells.truncate(slot.row as usize);
                    self.lists.pop(&slot);
                }
            }
            Change::EdgeCreated { edge, appended, .. } => {
                let was = self.edges[edge.index()];
                self.release_edge(was.ty, edge, &was);
                if let Some(slot) = self.edges.pop_if(|_| appended) {
                    self.edge_types[slot.ty.index()].free = slot.next[0];
                    self.cells.truncate(slot.row as usize);
                }
            }
            Change::NodeDeleted { node, slot } => {
                self.node_types[slot.ty.index()].free =
                    std::mem::replace(&mut self.nodes[node.index()], slot).next;
                self.attach_node(node);
            }
            Change::EdgeDeleted { edge, slot } => self.restore_edge(edge, slot),
            Change::EdgeMoved { edge, side, slot } => self.move_end_back(edge, side, slot),
            Change::Exchanged(pair) => self.exchange(pair),
            Change::SerialShared(_) => self.next_serial += 1,
            Change::Value { cell, old } => self.update(cell, |value| *value = old),
            Change::Abandoned { index, old } => self.cells[index as usize] = old,
        }
    }
}
