//! The end of a step that retypes or merges: nodes hand their edges over to those that stay.

use super::apply::Births;
use crate::graph::Graph;
use crate::ids::{AttributeId, Direction, EdgeId, EdgeTypeId, Element, NodeId};
use crate::rules::Retyping;
use crate::value::Value;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

#[derive(Default)]
pub struct Restructuring {
    /// Each node that is retyped, and its stand-in.
    retyped: Vec<[NodeId; 2]>,
    /// The values that were copied to a stand-in, with the attribute on either side.
    carried: Vec<([NodeId; 2], [AttributeId; 2], Value)>,
    /// Each node that goes, with the one that takes its place.
    heirs: IndexMap<NodeId, NodeId, FxBuildHasher>,
}

impl Restructuring {
    /// Gives a new stand-in the values of the node that it stands in for.
    pub fn begin_retyping(&mut self, graph: &mut Graph, retyping: &Retyping, pair @ [old, new]: [NodeId; 2]) {
        let old_type = graph.type_of(old);
        for &(_, attributes @ [from, to]) in retyping.carried.iter().filter(|(ty, _)| *ty == old_type) {
            let value = graph.get(Element::Node(old), from).clone();
            graph.set(Element::Node(new), to, value.clone());
            self.carried.push((pair, attributes, value));
        }
        self.retyped.push(pair);
        self.heirs.insert(new, old);
    }

    pub fn merge(&mut self, kept: NodeId, other: NodeId) {
        let (kept, other) = (self.heir(kept), self.heir(other));
        if kept != other {
            self.heirs.insert(other, kept);
        }
    }

    /// The node that this one will have become.
    pub fn heir(&mut self, mut node: NodeId) -> NodeId {
        let last =
            std::iter::successors(Some(node), |node| self.heirs.get(node).copied()).last().unwrap_or(node);
        // The way is shortened, so that a long chain of merges is walked once.
        while let Some(next) = self.heirs.get_mut(&node) {
            node = std::mem::replace(next, last);
        }
        last
    }

    pub fn perform(&mut self, graph: &mut Graph, births: &mut Births) {
        if self.heirs.is_empty() {
            return;
        }
        // Another variable may have stood for a retyped node, and `do` may have changed it through that.
        for ([old, new], [from, to], copied) in self.carried.drain(..) {
            let value = graph.get(Element::Node(old), from).clone();
            // NaN differs from itself, but its digest does not.
            if value != copied && value.digest() != copied.digest() {
                graph.set(Element::Node(new), to, value);
            }
        }
        self.retyped.iter().for_each(|&pair| graph.exchange(pair));
        // The old edges of a retyped node are now at the id of its stand-in, and go before the new ones.
        for index in 0..self.retyped.len() {
            let [node, shell] = self.retyped[index];
            let created = Direction::BOTH.map(|way| graph.all_edges(node, way).collect::<Vec<_>>());
            self.hand_over(graph, shell, true, births);
            for (way, edges) in Direction::BOTH.into_iter().zip(created) {
                for edge in edges {
                    if graph.contains(Element::Edge(edge)) && graph.far_end(edge, way.reverse()) == node {
                        graph.move_end(edge, way, node);
                    }
                }
            }
        }
        for node in self.heirs.keys().copied().collect::<Vec<_>>() {
            self.hand_over(graph, node, false, births);
        }
    }

    pub fn clear(&mut self) {
        self.retyped.clear();
        self.carried.clear();
        self.heirs.clear();
    }

    /// Moves a node's edges to its heir, and deletes it with those that the heir cannot have. Of two
    /// `unique` edges that would be equal, the moved one stays only if it `has_precedence`.
    fn hand_over(&mut self, graph: &mut Graph, node: NodeId, has_precedence: bool, births: &mut Births) {
        if !graph.contains(Element::Node(node)) {
            return;
        }
        for way in Direction::BOTH {
            for edge in graph.all_edges(node, way).collect::<Vec<_>>() {
                let ends = [graph.source(edge), graph.target(edge)].map(|end| self.heir(end));
                let metamodel = graph.metamodel();
                let fitting =
                    metamodel.edge_in_place_of(graph.edge_type(edge), ends.map(|end| graph.type_of(end)));
                let Some(ty) = fitting else { continue };
                match metamodel[ty].unique.then(|| graph.edge_between(ty, ends, None)).flatten() {
                    Some(twin) if has_precedence => graph.delete_edge(twin),
                    Some(_) => continue,
                    None => {}
                }
                if ty == graph.edge_type(edge) {
                    let moving =
                        |(way, end): &(Direction, NodeId)| graph.far_end(edge, way.reverse()) != *end;
                    for (way, end) in Direction::BOTH.into_iter().zip(ends).filter(moving).collect::<Vec<_>>()
                    {
                        graph.move_end(edge, way, end);
                    }
                } else {
                    let values = shared_values(graph, edge, ty);
                    births.note(Element::Edge(graph.create_edge(ty, ends, values)));
                    graph.delete_edge(edge);
                }
            }
        }
        graph.delete_node(node);
    }
}

/// By slot, the values of an edge for the attributes that edges of type `ty` have too.
fn shared_values(graph: &Graph, edge: EdgeId, ty: EdgeTypeId) -> Vec<(u16, Value)> {
    let metamodel = graph.metamodel();
    let shared = |(name, &to): (_, &AttributeId)| {
        let from = *metamodel[graph.edge_type(edge)].attributes.get(name)?;
        let value = graph.get(Element::Edge(edge), from);
        (metamodel[from].ty == metamodel[to].ty).then(|| (metamodel[to].slot, value.clone()))
    };
    metamodel[ty].attributes.iter().filter_map(shared).collect()
}
