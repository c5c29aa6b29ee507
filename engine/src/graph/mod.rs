//! The store: a typed, attributed multigraph in flat arrays.
//!
//! Each type has a chain of its nodes, and each node a list of its edges for every edge type and
//! direction. Both are doubly linked and keep insertion order, so adding, removing and undoing
//! take constant time, and an element is its own cursor.

mod convert;
mod edges;
mod index;
mod journal;
mod lists;
mod nodes;
mod observers;
mod pairs;
mod sorted;
mod surgery;

pub use index::{IndexKey, IndexSource, IndexSpec, MAX_SORT_KEYS, SortKey, group_of};
pub use journal::Mark;
pub use observers::{Topic, Touch};

use crate::ids::{AttributeId, EdgeId, EdgeTypeId, Element, NodeId, NodeTypeId};
use crate::metamodel::Metamodel;
use crate::value::Value;
use graphwright_runtime::Text;
use index::Index;
use journal::Change;
use lists::{EdgeList, Lists};
use observers::Observers;
use pairs::Pairs;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// The end of a list.
const NONE: u32 = u32::MAX;
/// The most nodes, edges or attribute values that rules may grow a graph to.
pub const MAX_ELEMENTS: usize = 100_000_000;

#[derive(Clone, Copy)]
struct NodeSlot {
    ty: NodeTypeId,
    alive: bool,
    /// Where its attribute values start in `Graph::cells`.
    row: u32,
    /// Where those of its edge lists start that its id does not lead to.
    lists: u32,
    previous: u32,
    /// The next node of its type; for a deleted node, the next free slot.
    next: u32,
    serial: u64,
}

/// The arrays are indexed by the direction in which the edge is followed.
#[derive(Clone, Copy)]
struct EdgeSlot {
    ty: EdgeTypeId,
    alive: bool,
    row: u32,
    ends: [u32; 2],
    /// The first edge's `previous` is the last.
    previous: [u32; 2],
    next: [u32; 2],
}

/// The elements of one type. A free slot is reused within its type, with its row and lists.
#[derive(Clone, Copy)]
struct Population {
    first: u32,
    last: u32,
    free: u32,
    len: u32,
    /// What `len` was when it last left the range from `low` to `high`.
    estimate: u32,
    low: u32,
    high: u32,
    /// For an edge type, `EdgeType::slots`. For a node type, the first is its number of lists.
    slots: [u16; 2],
    /// How many values each has.
    width: u16,
    observers: Observers,
    /// For an edge type: an edge and its position, which make a walk along a list by position linear.
    known_position: (u32, u32),
}

impl Population {
    fn new(slots: [u16; 2], defaults: &[Value]) -> Self {
        Self {
            first: NONE,
            last: NONE,
            free: NONE,
            len: 0,
            estimate: 0,
            low: 0,
            high: 1,
            slots,
            width: defaults.len() as u16,
            observers: 0,
            known_position: (NONE, 0),
        }
    }

    #[inline(always)]
    fn resize(&mut self, by: i32, epoch: &mut u64) {
        self.len = self.len.wrapping_add_signed(by);
        if if by > 0 { self.len > self.high } else { self.len < self.low } {
            self.reestimate(epoch);
        }
    }

    #[cold]
    fn reestimate(&mut self, epoch: &mut u64) {
        static EPOCHS: AtomicU64 = AtomicU64::new(1);
        self.estimate = self.len;
        (self.low, self.high) = ((self.len / 4).saturating_sub(8), self.len.saturating_mul(2) + 1);
        *epoch = EPOCHS.fetch_add(1, Ordering::Relaxed);
    }
}

/// Where one attribute value of one element is kept.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    owner: Element,
    attribute: AttributeId,
    index: u32,
}

#[derive(Clone)]
pub struct Graph {
    metamodel: Arc<Metamodel>,
    nodes: Vec<NodeSlot>,
    edges: Vec<EdgeSlot>,
    lists: Lists,
    cells: Vec<Value>,
    node_types: Vec<Population>,
    edge_types: Vec<Population>,
    /// The ids of the nodes that came from a file, by serial number.
    names: Arc<Vec<Text>>,
    next_serial: u64,
    /// The number in the id of the first node that has no name.
    first_fresh: u64,
    epoch: u64,
    /// Those that have been built.
    indexes: Vec<Index>,
    /// By edge type.
    pairs: Vec<Pairs>,
    attribute_observers: Vec<Observers>,
    log: Vec<Touch>,
    journal: Vec<Change>,
    open_marks: u32,
}

impl Graph {
    pub fn new(metamodel: Arc<Metamodel>) -> Self {
        let node_type = |ty: NodeTypeId| {
            let slots =
                metamodel[ty].lists.iter().map(|&(edge, way)| metamodel[edge].slots[way as usize] + 1);
            Population::new([slots.max().unwrap_or(0), 0], &metamodel[ty].defaults)
        };
        let node_types: Vec<_> = metamodel.node_type_ids().map(node_type).collect();
        Self {
            nodes: Vec::new(),
            edges: Vec::new(),
            lists: Lists::new(node_types.iter().map(|ty| ty.slots[0]).max().unwrap_or(0)),
            cells: Vec::new(),
            node_types,
            edge_types: metamodel
                .edge_types
                .iter()
                .map(|ty| Population::new(ty.slots, &ty.defaults))
                .collect(),
            names: Arc::default(),
            next_serial: 0,
            first_fresh: 0,
            epoch: 0,
            indexes: Vec::new(),
            pairs: vec![Pairs::default(); metamodel.edge_types.len()],
            attribute_observers: vec![0; metamodel.attributes.len()],
            log: Vec::new(),
            journal: Vec::new(),
            open_marks: 0,
            metamodel,
        }
    }

    pub fn metamodel(&self) -> &Arc<Metamodel> {
        &self.metamodel
    }

    /// Roughly how many nodes of exactly this type there are.
    pub fn node_estimate(&self, ty: NodeTypeId) -> u32 {
        self.node_types[ty.index()].estimate
    }

    /// Roughly how many edges of this type there are.
    pub fn edge_estimate(&self, ty: EdgeTypeId) -> u32 {
        self.edge_types[ty.index()].estimate
    }

    /// Two graphs in the same epoch have the same estimates.
    #[inline(always)]
    pub fn epoch(&self) -> u64 {
        self.epoch
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.nodes.len().max(self.edges.len()).max(self.cells.len()) > MAX_ELEMENTS
    }

    /// The number of its nodes and edges.
    pub fn size(&self) -> u64 {
        self.node_types.iter().chain(&self.edge_types).map(|population| u64::from(population.len)).sum()
    }

    #[inline]
    pub fn contains(&self, element: Element) -> bool {
        match element {
            Element::Node(node) => self.nodes.get(node.index()).is_some_and(|slot| slot.alive),
            Element::Edge(edge) => self.edges.get(edge.index()).is_some_and(|slot| slot.alive),
        }
    }

    /// `slot` is the attribute's, which a caller on a hot path has at hand.
    #[inline(always)]
    pub fn cell(&self, owner: Element, attribute: AttributeId, slot: u16) -> Cell {
        let row = match owner {
            Element::Node(node) => self.nodes[node.index()].row,
            Element::Edge(edge) => self.edges[edge.index()].row,
        };
        Cell { owner, attribute, index: row + u32::from(slot) }
    }

    #[inline(always)]
    pub fn read(&self, cell: Cell) -> &Value {
        &self.cells[cell.index as usize]
    }

    #[inline(always)]
    pub fn node_value(&self, node: NodeId, slot: u16) -> &Value {
        &self.cells[self.nodes[node.index()].row as usize + usize::from(slot)]
    }

    #[inline(always)]
    pub fn edge_value(&self, edge: EdgeId, slot: u16) -> &Value {
        &self.cells[self.edges[edge.index()].row as usize + usize::from(slot)]
    }

    /// The value of an attribute that the element has.
    pub fn get(&self, owner: Element, attribute: AttributeId) -> &Value {
        self.read(self.cell(owner, attribute, self.metamodel[attribute].slot))
    }

    /// The value of the element's attribute of this name, if it has one.
    pub fn attribute(&self, owner: Element, name: &str) -> Option<&Value> {
        let attributes = match owner {
            Element::Node(node) => &self.metamodel[self.type_of(node)].attributes,
            Element::Edge(edge) => &self.metamodel[self.edge_type(edge)].attributes,
        };
        attributes.get(name).map(|&id| self.get(owner, id))
    }

    /// Sets an attribute that the element has to a value of its type.
    pub fn set(&mut self, owner: Element, attribute: AttributeId, value: Value) {
        self.update(self.cell(owner, attribute, self.metamodel[attribute].slot), |old| *old = value);
    }

    /// Changes a value in place, and keeps the indexes and the journal right.
    #[inline(always)]
    pub fn update<T>(&mut self, cell: Cell, change: impl FnOnce(&mut Value) -> T) -> T {
        if self.open_marks > 0 {
            self.record_value(cell);
        }
        let result = change(&mut self.cells[cell.index as usize]);
        self.announce_value(cell);
        result
    }
}

/// Copies a new element's values into its row, and returns where that starts.
#[inline(always)]
fn fill_row(cells: &mut Vec<Value>, reused: Option<u32>, values: &[Value]) -> u32 {
    match reused {
        _ if values.is_empty() => reused.unwrap_or(cells.len() as u32),
        Some(row) => {
            for (old, new) in cells[row as usize..].iter_mut().zip(values) {
                old.set_from(new);
            }
            row
        }
        None => {
            cells.extend_from_slice(values);
            (cells.len() - values.len()) as u32
        }
    }
}

fn with_defaults(defaults: &[Value], values: impl IntoIterator<Item = (u16, Value)>) -> Vec<Value> {
    let mut row = defaults.to_vec();
    values.into_iter().for_each(|(slot, value)| row[usize::from(slot)] = value);
    row
}
