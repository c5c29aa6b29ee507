//! What the writers of graph files need of a model.

use super::{KIND, UNDIRECTED};
use crate::GRAPHS;
use graphwright_engine::ids::{AttributeId, Direction, EdgeId, Element, NodeId};
use graphwright_engine::model::{Detail, Model};
use graphwright_engine::text::{Result, has_ending};
use graphwright_engine::value::{Type, Value};
use graphwright_runtime::Data;
use std::path::Path;

pub struct Outgoing<'a> {
    model: &'a Model,
    pub nodes: Vec<NodeId>,
    pub edges: Vec<EdgeId>,
    /// How the file names its metamodel, unless a graph file only implied that.
    pub metamodel: Option<String>,
}

impl<'a> Outgoing<'a> {
    pub fn of(model: &'a Model, folder: Option<&Path>) -> Result<Self> {
        let metamodel = model.metamodel();
        if let Some(&taken) = metamodel.edge_types.iter().find_map(|ty| ty.attributes.get(KIND)) {
            let error =
                metamodel[taken].span.error(format!("in a graph file `{KIND}` gives the type of an edge"));
            return Err(error.with_hint("rename this attribute"));
        }
        let nodes = model.graph.nodes_in_order(metamodel.any_node());
        let edges = nodes.iter().flat_map(|&node| model.graph.all_edges(node, Direction::Out)).collect();
        let is_implied = has_ending(metamodel.own_document().location.path(), GRAPHS);
        Ok(Self { model, nodes, edges, metamodel: (!is_implied).then(|| model.metamodel_reference(folder)) })
    }

    pub fn is_directed(&self, edge: EdgeId) -> bool {
        self.model.graph.attribute(Element::Edge(edge), UNDIRECTED) != Some(&Value::Bool(true))
    }

    pub fn is_undirected(&self) -> bool {
        !self.edges.is_empty() && self.edges.iter().all(|&edge| !self.is_directed(edge))
    }

    pub fn kind(&self, element: Element) -> &'a str {
        let (metamodel, graph) = (self.model.metamodel(), &self.model.graph);
        match element {
            Element::Node(node) => &metamodel[graph.type_of(node)].name,
            Element::Edge(edge) => &metamodel[graph.edge_type(edge)].name,
        }
    }

    /// With defaults too, since other tools do not know the metamodel.
    pub fn values(&self, element: Element) -> impl Iterator<Item = (AttributeId, Data)> {
        let (metamodel, graph) = (self.model.metamodel(), &self.model.graph);
        let (attributes, is_edge) = match element {
            Element::Node(node) => (&metamodel[graph.type_of(node)].attributes, false),
            Element::Edge(edge) => (&metamodel[graph.edge_type(edge)].attributes, true),
        };
        let is_direction = move |id: AttributeId| {
            let own = &metamodel[id];
            is_edge
                && own.name == UNDIRECTED
                && own.ty == Type::Bool
                && !own.required
                && own.default == Value::Bool(false)
        };
        attributes
            .values()
            .filter(move |&&id| !is_direction(id))
            .filter_map(move |&id| Some((id, self.model.attribute_data(element, id, Detail::Complete)?.1)))
    }
}
