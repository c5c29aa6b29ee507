//! A graph as a model of a metamodel.

use super::infer::{PLAIN_EDGE, PLAIN_NODE, edge_attribute};
use super::{Edge, KIND, Node, Property, PropertyGraph};
use crate::values::{self, name};
use graphwright_engine::ids::{AttributeId, Direction, EdgeTypeId, NodeTypeId};
use graphwright_engine::metamodel::Metamodel;
use graphwright_engine::model::{Builder, Model};
use graphwright_engine::text::{Result, Span};
use graphwright_engine::value::Value;
use graphwright_runtime::Text;
use indexmap::IndexMap;
use std::sync::Arc;

impl PropertyGraph {
    pub fn into_model(self, metamodel: &Arc<Metamodel>) -> Result<Model> {
        let mut builder = Builder::new(metamodel, self.files);
        let mut nodes = IndexMap::with_capacity(self.nodes.len());
        for node @ Node { id, properties, span, .. } in &self.nodes {
            let ty = node_type(node, metamodel)?;
            let own = &metamodel[ty];
            let values = values(properties, name, (&own.name, &own.attributes), metamodel, span)?;
            if let Some((.., other)) =
                nodes.insert(id.as_str(), (builder.create_node(id, ty, span, values), ty, span))
            {
                let error = span.error(format!("two nodes have the id `{id}`"));
                return Err(error.with_hint(format!("the other is on line {}", other.line())));
            }
        }
        for edge @ Edge { ends, properties, span, .. } in &self.edges {
            let end = |id: &String| {
                nodes.get(id.as_str()).ok_or_else(|| {
                    span.error(format!("there is no node `{id}`")).suggesting(id, nodes.keys().take(10_000))
                })
            };
            let (source, target) = (end(&ends[0])?, end(&ends[1])?);
            let ty = edge_type(edge, [source.1, target.1], metamodel)?;
            let own = &metamodel[ty];
            let values = values(properties, edge_attribute, (&own.name, &own.attributes), metamodel, span)?;
            if !builder.create_edge(ty, [source.0, target.0], span, values) && !properties.is_empty() {
                return Err(span.error(format!("`{}` is unique, and already leads to this node", own.name)));
            }
        }
        builder.complete()
    }
}

fn the_only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

fn node_type(node: &Node, metamodel: &Metamodel) -> Result<NodeTypeId> {
    let ty = match &node.kind {
        Some(kind) => metamodel.node_type(&name(kind)).map_err(|error| error.at(&node.span))?,
        None => the_only(metamodel.any_node().iter())
            .or_else(|| metamodel.node_type(PLAIN_NODE).ok())
            .ok_or_else(|| {
                node.span
                    .error(format!("`{}` does not say its type", node.id))
                    .with_hint(format!("give it the property `{KIND}`"))
            })?,
    };
    match metamodel[ty].is_abstract {
        true => Err(node.span.error(format!("the type {} is abstract", metamodel[ty].name))),
        false => Ok(ty),
    }
}

fn edge_type(edge: &Edge, [source, target]: [NodeTypeId; 2], metamodel: &Metamodel) -> Result<EdgeTypeId> {
    let (own, fits) =
        (&metamodel[source], |ty: &EdgeTypeId| metamodel.end_types(*ty, Direction::In).contains(target));
    let kind = name(edge.kind.as_deref().unwrap_or(PLAIN_EDGE));
    let implied = || the_only(own.edges.values().copied().filter(fits)).filter(|_| edge.kind.is_none());
    own.edges.get(kind.as_str()).copied().filter(fits).or_else(implied).ok_or_else(|| {
        let between = format!("from {} to {}", own.name, metamodel[target].name);
        match edge.kind {
            Some(_) => edge
                .span
                .error(format!("no edge `{kind}` leads {between}"))
                .suggesting(&kind, own.edges.iter().filter(|it| fits(it.1)).map(|it| it.0)),
            None => edge
                .span
                .error(format!("this edge {between} does not say its type"))
                .with_hint(format!("give it the property `{KIND}`")),
        }
    })
}

fn values(
    properties: &[Property],
    attribute_name: fn(&str) -> String,
    (owner, attributes): (&Text, &IndexMap<Text, AttributeId>),
    metamodel: &Metamodel,
    span: &Span,
) -> Result<Vec<(u16, Value)>> {
    let mut values: Vec<(u16, Value)> = Vec::with_capacity(properties.len());
    for property in properties {
        let name = attribute_name(&property.name);
        let Some(attribute) = attributes.get(name.as_str()).map(|&id| &metamodel[id]) else {
            let error = property.span.error(format!("`{owner}` has no attribute `{name}`"));
            return Err(error.suggesting(&name, attributes.keys()));
        };
        if values.iter().any(|(slot, _)| *slot == attribute.slot) {
            return Err(property
                .span
                .error(format!("`{name}` is given twice"))
                .with_hint("rename or remove one"));
        }
        values.push((attribute.slot, values::read(&property.text, attribute, metamodel, &property.span)?));
    }
    let mut required = attributes.values().map(|&id| &metamodel[id]).filter(|it| it.required);
    match required.find(|it| values.iter().all(|(slot, _)| *slot != it.slot)) {
        Some(missing) => Err(span.error(format!("`{owner}` needs `{}`", missing.name))),
        None => Ok(values),
    }
}
