//! Puts a model into the graph of a transformation, and takes the result out of it.

use super::Model;
use crate::graph::Graph;
use crate::ids::{AttributeId, Direction, Element, NodeId};
use crate::metamodel::{Metamodel, Target};
use crate::value::Value;
use graphwright_runtime::Text;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use std::sync::Arc;

impl Model {
    /// This model in the `joint` metamodel of a transformation from its own.
    pub fn lift(&self, joint: &Arc<Metamodel>) -> Model {
        let (own, old, mut graph) = (self.metamodel(), &self.graph, Graph::new(joint.clone()));
        let values = |owner, attributes: &IndexMap<Text, AttributeId>| {
            attributes.values().map(|&id| (joint[id].slot, old.get(owner, id).clone())).collect::<Vec<_>>()
        };
        let nodes = old.nodes_in_order(own.any_node());
        let copy = |&node: &NodeId| {
            let ty = old.type_of(node);
            (node, graph.create_node(ty, values(Element::Node(node), &own[ty].attributes)))
        };
        let copies: FxHashMap<_, _> = nodes.iter().map(copy).collect();
        let mut edges: Vec<_> = nodes.iter().flat_map(|&node| old.all_edges(node, Direction::Out)).collect();
        // Places are kept by the ids of edges, which reading gave out in order.
        edges.sort();
        for edge in edges {
            let (ty, ends) = (old.edge_type(edge), [old.source(edge), old.target(edge)]);
            graph.create_edge(
                ty,
                ends.map(|end| copies[&end]),
                values(Element::Edge(edge), &own[ty].attributes),
            );
        }
        graph.name_nodes(nodes.iter().map(|&node| old.name(node)).collect(), old.fresh());
        Model { graph, streams: self.streams.clone(), origin: self.origin.clone() }
    }

    /// The nodes and edges of the target, as a model of it. A node whose type has a `from_id`
    /// attribute takes its id from that or, if that is empty, the other way round.
    pub fn extract(&self, target: &Target) -> Model {
        let (metamodel, joint) = (&target.metamodel, &self.graph);
        let values = |owner, attributes: &IndexMap<Text, AttributeId>| {
            let value =
                |&id: &AttributeId| (metamodel[id].slot, joint.get(owner, target.attribute(id)).clone());
            attributes.values().map(value).collect::<Vec<_>>()
        };
        let own_types: FxHashMap<_, _> =
            metamodel.any_node().iter().map(|ty| (target.node_type(ty), ty)).collect();
        let nodes = joint.nodes_in_order(own_types.keys().copied().collect());
        let (mut graph, mut copies, mut names) =
            (Graph::new(metamodel.clone()), FxHashMap::default(), Names::default());
        for &node in &nodes {
            let ty = own_types[&joint.type_of(node)];
            let attributes = &metamodel[ty].attributes;
            let copy = graph.create_node(ty, values(Element::Node(node), attributes));
            copies.insert(node, copy);
            let mut name = joint.name(node);
            if let Some(&label) = attributes.values().find(|&&id| metamodel[id].from_id) {
                match graph.get(Element::Node(copy), label).as_text().clone() {
                    given if !given.is_empty() => name = given,
                    _ => {
                        let last_part = name.rsplit('.').next().unwrap_or_default();
                        graph.set(Element::Node(copy), label, Value::Str(last_part.into()));
                    }
                }
            }
            names.add(name);
        }
        for &node in &nodes {
            for &ty in metamodel[own_types[&joint.type_of(node)]].edges.values() {
                for edge in joint.edges(node, target.edge_type(ty), Direction::Out) {
                    let ends = [copies[&node], copies[&joint.target(edge)]];
                    graph.create_edge(ty, ends, values(Element::Edge(edge), &metamodel[ty].attributes));
                }
            }
        }
        for (ty, id) in metamodel.clocks() {
            if graph.node_count(ty) == 0 {
                graph.create_node(ty, []);
                names.add(id);
            }
        }
        graph.name_nodes(names.taken.into_iter().collect(), 0);
        Model::new(graph)
    }
}

#[derive(Default)]
struct Names {
    taken: IndexSet<Text>,
    /// The last number that was put after each name.
    numbers: FxHashMap<Text, u64>,
}

impl Names {
    /// Adds the name, with a number after it if it is taken.
    fn add(&mut self, wanted: Text) {
        let mut name = wanted.clone();
        while !self.taken.insert(name) {
            let number = self.numbers.entry(wanted.clone()).or_insert(1);
            *number += 1;
            name = format!("{wanted}_{number}").into();
        }
    }
}
