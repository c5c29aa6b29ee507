//! Attribute indexes. The planner describes them, and each is built when a search first needs it.
//!
//! One structure serves equalities, ranges and `order`: a sorted set of keys that hold a hash of
//! the values that must be equal, then the values to sort by, then the element. Two groups may
//! share a hash, so a search still tests every condition on what an index offers.

use super::observers::INDEXES;
use super::sorted::{Sorted, is_before};
use super::{Cell, Graph};
use crate::ids::{AttributeId, Direction, EdgeId, EdgeTypeId, Element, NodeId, TypeSet};

use crate::value::Value;
use graphwright_runtime::float;
use internment::Intern;

pub const MAX_SORT_KEYS: usize = 3;

/// The group, the sort keys, and the node or edge.
pub type IndexKey = [u64; MAX_SORT_KEYS + 2];

/// The entries of an index, and the node whose attributes make the key of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IndexSource {
    /// Nodes, by their own attributes.
    Nodes,
    /// All edges of a type, by their targets.
    Edges(EdgeTypeId),
    /// The edges that leave each node, by their far ends.
    Neighbours(EdgeTypeId, Direction),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SortKey {
    pub slot: u16,
    pub descending: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IndexSpec {
    pub source: IndexSource,
    /// The types of the node that makes the key.
    pub types: TypeSet,
    /// Only nodes whose values in these slots have these digests are entered.
    pub fixed: Vec<(u16, u64)>,
    /// The slots whose values make the group.
    pub equal: Vec<u16>,
    pub sorted: Vec<SortKey>,
    /// The attributes in all those slots.
    pub attributes: Vec<AttributeId>,
}

impl SortKey {
    /// A number that sorts as a bool, an int or a float does in this direction, with NaN last.
    #[inline(always)]
    pub fn encode(self, value: &Value) -> u64 {
        let ascending = match value {
            Value::Float(value) => return float::sort_key(if self.descending { -value } else { *value }),
            Value::Int(value) => *value as u64 ^ 1 << 63,
            other => u64::from(other.as_bool()),
        };
        if self.descending { !ascending } else { ascending }
    }
}

/// Adds the digest of one more value to the hash of a group, which starts as 0 or as the node that
/// the edges leave.
#[inline(always)]
pub fn group_of(group: u64, digest: u64) -> u64 {
    group.wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29) ^ digest
}

#[derive(Clone)]
pub(super) struct Index {
    spec: Intern<IndexSpec>,
    keys: Sorted,
    /// How many changes it has followed since it was last searched.
    idle: usize,
}

impl Graph {
    /// The first key of an index from `low` to `high`.
    #[inline]
    pub fn seek(&mut self, spec: Intern<IndexSpec>, low: &IndexKey, high: &IndexKey) -> Option<IndexKey> {
        let found = self.indexes.iter().position(|index| index.spec == spec);
        let at = found.unwrap_or_else(|| self.build_index(spec));
        let index = &mut self.indexes[at];
        index.idle = 0;
        index.keys.first_from(low).filter(|key| !is_before(high, key)).copied()
    }

    #[cold]
    fn build_index(&mut self, spec: Intern<IndexSpec>) -> usize {
        let keys = match spec.source {
            IndexSource::Nodes => {
                self.nodes_of(spec.types).filter_map(|node| self.key(&spec, node.0)).collect()
            }
            IndexSource::Edges(ty) | IndexSource::Neighbours(ty, _) => {
                self.edges_of(ty).filter_map(|edge| self.key(&spec, edge.0)).collect()
            }
        };
        self.indexes.push(Index { spec, keys: Sorted::new(keys), idle: 0 });
        self.observe_indexed();
        self.indexes.len() - 1
    }

    #[cold]
    fn observe_indexed(&mut self) {
        self.forget_observer(INDEXES);
        for Index { spec, .. } in &self.indexes {
            spec.attributes
                .iter()
                .for_each(|attribute| self.attribute_observers[attribute.index()] |= INDEXES);
            match spec.source {
                IndexSource::Nodes => {
                    spec.types.iter().for_each(|ty| self.node_types[ty.index()].observers |= INDEXES)
                }
                IndexSource::Edges(ty) | IndexSource::Neighbours(ty, _) => {
                    self.edge_types[ty.index()].observers |= INDEXES
                }
            }
        }
    }

    /// The key of a node or an edge, if the index has one for it.
    #[inline(always)]
    fn key(&self, spec: &IndexSpec, element: u32) -> Option<IndexKey> {
        let (node, group) = match spec.source {
            IndexSource::Nodes => (NodeId(element), 0),
            IndexSource::Edges(_) => (self.target(EdgeId(element)), 0),
            IndexSource::Neighbours(_, direction) => {
                let near = self.far_end(EdgeId(element), direction.reverse());
                (self.far_end(EdgeId(element), direction), u64::from(near.0))
            }
        };
        let digest = |slot| self.node_value(node, slot).digest();
        if !spec.types.contains(self.type_of(node))
            || spec.fixed.iter().any(|&(slot, value)| digest(slot) != value)
        {
            return None;
        }
        let mut key = IndexKey::default();
        key[0] = spec.equal.iter().fold(group, |group, &slot| group_of(group, digest(slot)));
        for (part, sort) in key[1..].iter_mut().zip(&spec.sorted) {
            *part = sort.encode(self.node_value(node, sort.slot));
        }
        key[MAX_SORT_KEYS + 1] = u64::from(element);
        Some(key)
    }

    /// Gives an element the entry that it should have now.
    #[inline(always)]
    fn refresh(&mut self, at: usize, element: u32, is_alive: bool) {
        let key = if is_alive { self.key(&self.indexes[at].spec, element) } else { None };
        let index = &mut self.indexes[at];
        index.idle += 1;
        index.keys.remove(element);
        if let Some(key) = key {
            index.keys.insert(key);
        }
    }

    /// Calls `update` for each index. One that has cost more to keep up since its last search than
    /// it would cost to build is dropped.
    #[inline(always)]
    fn update_indexes(&mut self, mut update: impl FnMut(&mut Self, usize, &IndexSpec)) {
        for at in (0..self.indexes.len()).rev() {
            update(self, at, self.indexes[at].spec.as_ref());
            if self.indexes[at].idle > 1000 + 2 * (self.nodes.len() + self.edges.len()) {
                self.indexes.swap_remove(at);
                self.observe_indexed();
            }
        }
    }

    #[inline(never)]
    pub(super) fn reindex_node(&mut self, node: NodeId, is_alive: bool) {
        self.update_indexes(|graph, at, spec| {
            if matches!(spec.source, IndexSource::Nodes) {
                graph.refresh(at, node.0, is_alive);
            }
        });
    }

    #[inline(never)]
    pub(super) fn reindex_edge(&mut self, edge: EdgeId, is_alive: bool) {
        self.update_indexes(|graph, at, spec| {
            if matches!(spec.source, IndexSource::Edges(ty) | IndexSource::Neighbours(ty, _) if ty == graph.edge_type(edge)) {
                graph.refresh(at, edge.0, is_alive);
            }
        });
    }

    #[inline(never)]
    pub(super) fn reindex_attribute(&mut self, cell: Cell) {
        let Element::Node(node) = cell.owner else { return };
        self.update_indexes(|graph, at, spec| {
            let (ty, back) = match spec.source {
                _ if !spec.attributes.contains(&cell.attribute) => return,
                IndexSource::Nodes => return graph.refresh(at, node.0, true),
                _ if !spec.types.contains(graph.type_of(node)) => return,
                IndexSource::Edges(ty) => (ty, Direction::In),
                IndexSource::Neighbours(ty, direction) => (ty, direction.reverse()),
            };
            let mut cursor = graph.edges(node, ty, back).next();
            while let Some(edge) = cursor {
                graph.refresh(at, edge.0, true);
                cursor = graph.next_edge(edge, back);
            }
        });
    }
}
