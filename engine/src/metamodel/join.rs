//! The metamodel of a transformation: its source and its target side by side, and links between them.

use super::{Attribute, EdgeType, Metamodel, Multiplicity, NodeType, Owner, Time, layout};
use crate::ids::{AttributeId, EdgeTypeId, NodeTypeId};
use crate::text::yaml::{Document, Node};
use crate::text::{Diagnostics, Location, Result};
use crate::value::intern;
use indexmap::IndexMap;
use std::sync::Arc;

/// What the name of each type of the target starts with.
pub(super) const QUALIFIER: &str = "target.";
pub const LINK_KEYS: [&str; 3] = ["doc", "from", "to"];

/// The types, edges and attributes of the target follow those of the source, in their own order.
pub struct Target {
    pub metamodel: Arc<Metamodel>,
    /// The rule file of the transformation.
    pub named_in: Location,
    pub first_type: usize,
    pub first_edge: usize,
    pub first_attribute: usize,
}

impl Target {
    pub fn node_type(&self, own: NodeTypeId) -> NodeTypeId {
        NodeTypeId(own.0 + self.first_type as u16)
    }

    pub fn edge_type(&self, own: EdgeTypeId) -> EdgeTypeId {
        EdgeTypeId(own.0 + self.first_edge as u16)
    }

    pub fn attribute(&self, own: AttributeId) -> AttributeId {
        AttributeId(own.0 + self.first_attribute as u16)
    }

    fn node_types(&self) -> impl Iterator<Item = NodeType> {
        let shifted = |types: &[NodeTypeId]| types.iter().map(|&ty| self.node_type(ty)).collect();
        self.metamodel.node_types.values().map(move |ty| NodeType {
            name: intern(&format!("{QUALIFIER}{}", ty.name)),
            parents: shifted(&ty.parents),
            lineage: shifted(&ty.lineage),
            concrete: ty.concrete.iter().map(|ty| self.node_type(ty)).collect(),
            attributes: ty.attributes.iter().map(|(name, &id)| (name.clone(), self.attribute(id))).collect(),
            edges: ty.edges.iter().map(|(name, &id)| (name.clone(), self.edge_type(id))).collect(),
            ..ty.clone()
        })
    }

    fn edge_types(&self) -> impl Iterator<Item = EdgeType> {
        self.metamodel.edge_types.iter().map(|edge| EdgeType {
            ends: edge.ends.map(|end| self.node_type(end)),
            attributes: edge
                .attributes
                .iter()
                .map(|(name, &id)| (name.clone(), self.attribute(id)))
                .collect(),
            ..edge.clone()
        })
    }

    fn attributes(&self) -> impl Iterator<Item = Attribute> {
        self.metamodel.attributes.iter().map(|attribute| Attribute {
            owner: match attribute.owner {
                Owner::Node(ty) => Owner::Node(self.node_type(ty)),
                Owner::Edge(edge) => Owner::Edge(self.edge_type(edge)),
            },
            ..attribute.clone()
        })
    }
}

impl Metamodel {
    /// This metamodel beside `target`, with the `links` of the rule file `transformation`.
    pub fn joined(&self, target: Arc<Metamodel>, transformation: &Document) -> Result<Self, Diagnostics> {
        let target = Target {
            metamodel: target,
            named_in: transformation.location.canonical(),
            first_type: self.node_types.len(),
            first_edge: self.edge_types.len(),
            first_attribute: self.attributes.len(),
        };
        let node_types = self.node_types.values().cloned().chain(target.node_types());
        let mut joint = Self {
            name: format!("{} to {}", self.name, target.metamodel.name),
            documents: self.documents.clone(),
            library: self.library.clone(),
            node_types: node_types.map(|ty| (ty.name.clone(), ty)).collect(),
            edge_types: self.edge_types.iter().cloned().chain(target.edge_types()).collect(),
            attributes: self.attributes.iter().cloned().chain(target.attributes()).collect(),
            named_types: target
                .metamodel
                .named_types
                .clone()
                .into_iter()
                .chain(self.named_types.clone())
                .collect(),
            time: self.time.clone().map(|time| Time { events: Vec::new(), ..time }),
            strict: true,
            target: Some(target),
        };
        let mut errors = Diagnostics::default();
        if let Some(links) = transformation.root().get("links") {
            for (name, definition) in links.entries("a map of links by name")? {
                errors.keep(joint.add_link(name, definition));
            }
        }
        errors.finish()?;
        layout::assign_slots(&mut joint);
        Ok(joint)
    }

    fn add_link(&mut self, key: Node<'_>, definition: Node<'_>) -> Result<(), Diagnostics> {
        let (name, fields) = (intern(key.name()?), definition.fields("a link", &LINK_KEYS)?);
        let [from, to] = ["from", "to"].map(|end| self.read_node_type(fields.require(end)?));
        let ends = [from?, to?];
        let id = u16::try_from(self.edge_types.len())
            .map_err(|_| key.error("there are too many kinds of edge"))?;
        for ty in self.node_types.values_mut().filter(|ty| ty.lineage.contains(&ends[0])) {
            if ty.attributes.contains_key(&name) || ty.edges.insert(name.clone(), EdgeTypeId(id)).is_some() {
                let error = key.error(format!("{} already has `{name}`", ty.name));
                return Err(error.with_hint("give the link another name").into());
            }
        }
        self.edge_types.push(EdgeType {
            name,
            span: key.span(),
            ends,
            counts: [Multiplicity::default(); 2],
            slots: [0; 2],
            contains: false,
            unique: false,
            attributes: IndexMap::new(),
            defaults: Vec::new(),
        });
        Ok(())
    }
}
