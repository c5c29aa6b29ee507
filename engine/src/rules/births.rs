//! Adds the nodes and edges that a rule creates, and remembers which ids are new.

use crate::expr::Evaluator;
use crate::ids::{EdgeTypeId, Element, NodeTypeId, Register};
use crate::value::Value;
use fixedbitset::FixedBitSet;

/// The ids of the nodes and of the edges made during an `all`, whose old matches must not take
/// them for the elements that had those ids before.
#[derive(Default)]
pub struct Births(Option<[FixedBitSet; 2]>);

impl Births {
    pub fn watch(&mut self, on: bool) {
        self.0 = on.then(Default::default);
    }

    pub fn are_watched(&self) -> bool {
        self.0.is_some()
    }

    #[inline(always)]
    pub fn note(&mut self, element: Element) {
        match (&mut self.0, element) {
            (Some([nodes, _]), Element::Node(node)) => insert(nodes, node.index()),
            (Some([_, edges]), Element::Edge(edge)) => insert(edges, edge.index()),
            (None, _) => {}
        }
    }

    #[inline(always)]
    pub fn include(&self, element: Element) -> bool {
        match (&self.0, element) {
            (Some([nodes, _]), Element::Node(node)) => nodes.contains(node.index()),
            (Some([_, edges]), Element::Edge(edge)) => edges.contains(edge.index()),
            (None, _) => false,
        }
    }

    /// `row` has a value for each slot.
    #[inline(always)]
    pub fn add_node(&mut self, evaluator: &mut Evaluator, register: Register, ty: NodeTypeId, row: &[Value]) {
        let node = evaluator.model.graph.add_node(ty, row);
        evaluator.registers[register.index()] = node.0;
        self.note(Element::Node(node));
    }

    #[inline(always)]
    pub fn add_edge(
        &mut self,
        evaluator: &mut Evaluator,
        register: Register,
        ty: EdgeTypeId,
        ends: [Register; 2],
        row: &[Value],
    ) {
        let edge =
            evaluator.model.graph.add_edge(ty, [evaluator.node(ends[0]), evaluator.node(ends[1])], row);
        evaluator.registers[register.index()] = edge.0;
        self.note(Element::Edge(edge));
    }

    /// Whether a `unique` edge is there already. It then goes in the register.
    #[inline]
    pub fn has_edge(
        evaluator: &mut Evaluator,
        register: Register,
        ty: EdgeTypeId,
        ends: [Register; 2],
    ) -> bool {
        let existing = evaluator.model.graph.find_edge(ty, ends.map(|end| evaluator.node(end)));
        existing.map(|edge| evaluator.registers[register.index()] = edge.0).is_some()
    }
}

#[inline(always)]
fn insert(set: &mut FixedBitSet, id: usize) {
    if set.len() <= id {
        set.grow(2 * id + 64);
    }
    set.insert(id);
}
