//! Who is told of a change: the indexes, the table of pairs, and the log that incremental matching reads.
//!
//! Undoing a change is a change too. A type that nobody observes costs one test of a byte.

use super::{Cell, Graph};
use crate::ids::{AttributeId, EdgeId, EdgeTypeId, Element, NodeId, NodeTypeId};

/// A set of observers, as bits.
pub(super) type Observers = u8;
pub(super) const INDEXES: Observers = 1;
pub(super) const PAIRS: Observers = 2;
const LOG: Observers = 4;

/// What kind of change a [`Touch`] is. For a node or an edge, `true` is that it comes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Topic {
    Node(NodeTypeId, bool),
    Edge(EdgeTypeId, bool),
    Value(AttributeId),
}

impl Topic {
    /// A small number that no other topic has.
    #[inline]
    pub fn index(self) -> usize {
        match self {
            Self::Node(ty, comes) => 5 * ty.index() + usize::from(comes),
            Self::Edge(ty, comes) => 5 * ty.index() + 2 + usize::from(comes),
            Self::Value(attribute) => 5 * attribute.index() + 4,
        }
    }
}

/// One entry of the log.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub topic: Topic,
    /// The node or the edge. It may be gone by the time that this is read, and its id another's.
    pub element: u32,
    /// Those of an edge, at that time.
    pub ends: [NodeId; 2],
}

impl Graph {
    /// From now on the log gets the changes of these topics, and perhaps some more.
    pub fn log_only(&mut self, topics: impl Iterator<Item = Topic>) {
        self.forget_observer(LOG);
        for topic in topics {
            *match topic {
                Topic::Node(ty, _) => &mut self.node_types[ty.index()].observers,
                Topic::Edge(ty, _) => &mut self.edge_types[ty.index()].observers,
                Topic::Value(attribute) => &mut self.attribute_observers[attribute.index()],
            } |= LOG;
        }
    }

    #[inline(always)]
    pub fn log(&self) -> &[Touch] {
        &self.log
    }

    /// Drops the oldest entries of the log.
    pub fn shorten_log(&mut self, by: usize) {
        self.log.drain(..by);
    }

    /// Leaves it with an empty log, to which nothing is added.
    pub fn end_log(&mut self) {
        self.forget_observer(LOG);
        self.log = Vec::new();
    }

    pub(super) fn forget_observer(&mut self, observer: Observers) {
        let types = self.node_types.iter_mut().chain(&mut self.edge_types).map(|it| &mut it.observers);
        types.chain(&mut self.attribute_observers).for_each(|observers| *observers &= !observer);
    }

    /// To be called after a node has come, and before it goes.
    #[inline(always)]
    pub(super) fn announce_node(&mut self, node: NodeId, ty: NodeTypeId, comes: bool) {
        let observers = self.node_types[ty.index()].observers;
        if observers != 0 {
            self.tell_of_node(node, ty, comes, observers);
        }
    }

    /// To be called after an edge has come, and before it goes.
    #[inline(always)]
    pub(super) fn announce_edge(&mut self, edge: EdgeId, ty: EdgeTypeId, comes: bool) {
        let observers = self.edge_types[ty.index()].observers;
        if observers != 0 {
            self.tell_of_edge(edge, ty, comes, observers);
        }
    }

    #[inline(always)]
    pub(super) fn announce_value(&mut self, cell: Cell) {
        let observers = self.attribute_observers[cell.attribute.index()];
        if observers != 0 {
            self.tell_of_value(cell, observers);
        }
    }

    #[inline(never)]
    fn tell_of_node(&mut self, node: NodeId, ty: NodeTypeId, comes: bool, observers: Observers) {
        if observers & INDEXES != 0 {
            self.reindex_node(node, comes);
        }
        if observers & LOG != 0 {
            self.log.push(Touch { topic: Topic::Node(ty, comes), element: node.0, ends: [node; 2] });
        }
    }

    #[inline(never)]
    fn tell_of_edge(&mut self, edge: EdgeId, ty: EdgeTypeId, comes: bool, observers: Observers) {
        let ends = self.ends(edge);
        if observers & INDEXES != 0 {
            self.reindex_edge(edge, comes);
        }
        if observers & PAIRS != 0 {
            self.note_pair(edge, ty, ends, comes);
        }
        if observers & LOG != 0 {
            self.log.push(Touch { topic: Topic::Edge(ty, comes), element: edge.0, ends });
        }
    }

    #[inline(never)]
    fn tell_of_value(&mut self, cell: Cell, observers: Observers) {
        if observers & INDEXES != 0 {
            self.reindex_attribute(cell);
        }
        if observers & LOG != 0 {
            let (element, ends) = match cell.owner {
                Element::Node(node) => (node.0, [node; 2]),
                Element::Edge(edge) => (edge.0, self.ends(edge)),
            };
            self.log.push(Touch { topic: Topic::Value(cell.attribute), element, ends });
        }
    }
}
