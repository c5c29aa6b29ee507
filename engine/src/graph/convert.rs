//! The graph in petgraph's terms, for its algorithms.

use super::Graph;
use crate::ids::{Direction, EdgeId, NodeId};
use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;

impl Graph {
    /// A copy of its structure, with the nodes in the order of the file and then of their creation.
    /// Each weight is the element's id here, which leads to its type and its attributes.
    pub fn to_petgraph(&self) -> DiGraph<NodeId, EdgeId> {
        let (mut copy, nodes) = (DiGraph::new(), self.nodes_in_order(self.metamodel.any_node()));
        let indexes: FxHashMap<_, _> = nodes.iter().map(|&node| (node, copy.add_node(node))).collect();
        for edge in nodes.iter().flat_map(|&node| self.all_edges(node, Direction::Out)) {
            copy.add_edge(indexes[&self.source(edge)], indexes[&self.target(edge)], edge);
        }
        copy
    }
}
