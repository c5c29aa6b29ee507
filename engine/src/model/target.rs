//! Puts a model into the graph of a transformation, and takes the result out.

use super::Model;
use crate::graph::Graph;
use crate::ids::{AttributeId, Direction, Element};
use crate::metamodel::{Metamodel, Target};
use crate::value::Value;
use graphwright_runtime::Text;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use std::sync::Arc;

impl Model {
    /// This model as one of `joint`, the metamodel of a transformation that starts from it.
    pub fn lift(&self, joint: &Arc<Metamodel>) -> Model {
        let (own, mut graph) = (&self.graph, Graph::new(joint.clone()));
        let values = |owner, attributes: &IndexMap<Text, AttributeId>| {
            attributes.values().map(|&id| (joint[id].slot, own.get(owner, id).clone())).collect::<Vec<_>>()
        };
        let (nodes, mut copies) = (own.nodes_in_order(self.metamodel().any_node()), FxHashMap::default());
        for &node in &nodes {
            let ty = own.type_of(node);
            copies.insert(node, graph.create_node(ty, values(Element::Node(node), &joint[ty].attributes)));
        }
        for edge in nodes.iter().flat_map(|&node| own.all_edges(node, Direction::Out)) {
            let (ty, ends) = (own.edge_type(edge), [own.source(edge), own.target(edge)]);
            let values = values(Element::Edge(edge), &joint[ty].attributes);
            graph.create_edge(ty, ends.map(|end| copies[&end]), values);
        }
        graph.name_nodes(nodes.iter().map(|&node| own.name(node)).collect(), own.fresh());
        Model { streams: self.streams.clone(), ..Model::new(graph) }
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
