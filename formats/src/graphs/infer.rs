//! The least metamodel that a graph conforms to.

use super::{Property, PropertyGraph};
use crate::values::name;
use graphwright_engine::value::Type;
use graphwright_runtime::document::scalar;
use indexmap::IndexMap;

/// The types of the nodes and edges that give none.
pub const PLAIN_NODE: &str = "Node";
pub const PLAIN_EDGE: &str = "edge";

type Kinds = IndexMap<String, IndexMap<String, Type>>;

/// The name of the attribute for a property of an edge, on which `to` has a meaning of its own.
pub fn edge_attribute(property: &str) -> String {
    if property == "to" { "to_".into() } else { name(property) }
}

impl PropertyGraph {
    pub(super) fn implied_metamodel(&self) -> String {
        let nodes = kinds(self.nodes.iter().map(|it| (&it.kind, &it.properties)), PLAIN_NODE, name);
        let edges = kinds(self.edges.iter().map(|it| (&it.kind, &it.properties)), PLAIN_EDGE, edge_attribute);
        let attributes = |types: &IndexMap<String, Type>| {
            let known = |ty: Type| ty.to_string().replace('?', "string");
            types
                .iter()
                .map(|(name, &ty)| format!("{}: {}", scalar(name), known(ty)))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let mut text = "name: graph\ntypes:\n  AnyNode:\n    abstract: true\n    edges:\n".to_string();
        for (kind, types) in &edges {
            text +=
                &format!("      {}: {{to: AnyNode, attributes: {{{}}}}}\n", scalar(kind), attributes(types));
        }
        for (kind, types) in &nodes {
            text += &format!(
                "  {}:\n    extends: [AnyNode]\n    attributes: {{{}}}\n",
                scalar(kind),
                attributes(types)
            );
        }
        text
    }
}

fn kinds<'a>(
    elements: impl Iterator<Item = (&'a Option<String>, &'a Vec<Property>)>,
    plain: &str,
    attribute: fn(&str) -> String,
) -> Kinds {
    let mut kinds = Kinds::new();
    for (kind, properties) in elements {
        let types = kinds.entry(name(kind.as_deref().unwrap_or(plain))).or_default();
        for property in properties {
            let ty = types.entry(attribute(&property.name)).or_insert(property.ty);
            *ty = common(*ty, property.ty);
        }
    }
    if kinds.is_empty() {
        kinds.entry(plain.into()).or_default();
    }
    kinds
}

/// The type that can hold the text of both.
pub fn common(a: Type, b: Type) -> Type {
    match (a, b) {
        (Type::Unknown, other) | (other, Type::Unknown) => other,
        (Type::List(a), Type::List(b)) => Type::list(common(*a, *b)),
        _ if a == b => a,
        _ if a.is_number() && b.is_number() => Type::Float,
        _ => Type::Str,
    }
}
