//! Attribute indexes. The planner describes them, and each is built when a search first needs it.
//!
//! One structure serves equalities, ranges and `order`: a sorted set of keys that hold a hash of
//! the values that must be equal, then the values to sort by, then the element. Two groups may
//! share a hash, so a search still tests every condition on what an index offers.

use super::{Cell, Graph};
use crate::ids::{AttributeId, Direction, EdgeId, EdgeTypeId, Element, NodeId, TypeSet};
use crate::metamodel::Metamodel;
use crate::value::Value;
use graphwright_runtime::float;
use internment::Intern;
use std::cmp::Ordering;
use std::collections::BTreeSet;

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

/// Compares word by word, which is several times as fast as the way arrays compare.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Entry(IndexKey);

impl Ord for Entry {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        let words = |Self([a, b, c, d, e]): &Self| (*a, *b, *c, *d, *e);
        words(self).cmp(&words(other))
    }
}

impl PartialOrd for Entry {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The indexes that exist, and for each attribute and type those that depend on it.
#[derive(Clone)]
pub(super) struct Indexes {
    built: Vec<(Intern<IndexSpec>, BTreeSet<Entry>)>,
    by_attribute: Vec<Vec<usize>>,
    by_node_type: Vec<Vec<usize>>,
    by_edge_type: Vec<Vec<usize>>,
}

impl Indexes {
    pub fn new(metamodel: &Metamodel) -> Self {
        Self {
            built: Vec::new(),
            by_attribute: vec![Vec::new(); metamodel.attributes.len()],
            by_node_type: vec![Vec::new(); metamodel.node_types.len()],
            by_edge_type: vec![Vec::new(); metamodel.edge_types.len()],
        }
    }

    #[inline(always)]
    pub fn watch_attribute(&self, attribute: AttributeId) -> bool {
        !self.by_attribute[attribute.index()].is_empty()
    }
}

impl Graph {
    /// The first key of an index from `low` to `high`.
    #[inline]
    pub fn seek(&mut self, spec: Intern<IndexSpec>, low: &IndexKey, high: &IndexKey) -> Option<IndexKey> {
        let found = self.indexes.built.iter().position(|(other, _)| *other == spec);
        let index = found.unwrap_or_else(|| self.build_index(spec));
        self.indexes.built[index]
            .1
            .range(Entry(*low)..)
            .next()
            .filter(|key| **key <= Entry(*high))
            .map(|key| key.0)
    }

    #[cold]
    fn build_index(&mut self, spec: Intern<IndexSpec>) -> usize {
        let index = self.indexes.built.len();
        spec.attributes.iter().for_each(|attribute| self.indexes.by_attribute[attribute.index()].push(index));
        let keys = match spec.source {
            IndexSource::Nodes => {
                for ty in spec.types.iter() {
                    self.indexes.by_node_type[ty.index()].push(index);
                    self.node_types[ty.index()].is_indexed = true;
                }
                self.nodes_of(spec.types).filter_map(|node| self.key(&spec, node.0)).collect()
            }
            IndexSource::Edges(ty) | IndexSource::Neighbours(ty, _) => {
                self.indexes.by_edge_type[ty.index()].push(index);
                self.edge_types[ty.index()].is_indexed = true;
                self.edges_of(ty).filter_map(|edge| self.key(&spec, edge.0)).collect()
            }
        };
        self.indexes.built.push((spec, keys));
        index
    }

    /// The key of a node or an edge, if the index has one for it.
    #[inline]
    fn key(&self, spec: &IndexSpec, element: u32) -> Option<Entry> {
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
        Some(Entry(key))
    }

    #[inline]
    fn enter(&mut self, index: usize, element: u32, present: bool) {
        let Some(key) = self.key(&self.indexes.built[index].0, element) else { return };
        let keys = &mut self.indexes.built[index].1;
        if present {
            keys.insert(key);
        } else {
            keys.remove(&key);
        }
    }

    pub(super) fn reindex_node(&mut self, node: NodeId, present: bool) {
        let ty = self.type_of(node).index();
        for at in 0..self.indexes.by_node_type[ty].len() {
            self.enter(self.indexes.by_node_type[ty][at], node.0, present);
        }
    }

    pub(super) fn reindex_edge(&mut self, edge: EdgeId, present: bool) {
        let ty = self.edge_type(edge).index();
        for at in 0..self.indexes.by_edge_type[ty].len() {
            self.enter(self.indexes.by_edge_type[ty][at], edge.0, present);
        }
    }

    #[inline(never)]
    pub(super) fn reindex_attribute(&mut self, cell: Cell, present: bool) {
        let Element::Node(node) = cell.owner else { return };
        for at in 0..self.indexes.by_attribute[cell.attribute.index()].len() {
            let index = self.indexes.by_attribute[cell.attribute.index()][at];
            let spec = self.indexes.built[index].0;
            let (ty, back) = match spec.source {
                IndexSource::Nodes => {
                    self.enter(index, node.0, present);
                    continue;
                }
                _ if !spec.types.contains(self.type_of(node)) => continue,
                IndexSource::Edges(ty) => (ty, Direction::In),
                IndexSource::Neighbours(ty, direction) => (ty, direction.reverse()),
            };
            let mut cursor = self.edges(node, ty, back).next();
            while let Some(edge) = cursor {
                self.enter(index, edge.0, present);
                cursor = self.next_edge(edge, back);
            }
        }
    }
}
