//! Metamodels: the node types, edge types and attributes that models may use.

mod join;
mod layout;
mod multiplicity;
mod read;
mod read_members;
mod read_named;
mod reference;
mod spelling;

pub use join::{LINK_KEYS, Target};
pub use multiplicity::Multiplicity;
pub use read::{EXPLORE_KEYS, METAMODEL_KEYS, TIME_KEYS, TYPE_KEYS};
pub use read_members::{ATTRIBUTE_KEYS, EDGE_KEYS};
pub use read_named::SIGNATURE_KEYS;
pub(crate) use read_named::read as read_named_types;
pub use spelling::{Notation, SPELLING_KEYS, Spelling};

use crate::ids::{AttributeId, Direction, EdgeTypeId, NodeTypeId, TypeSet};
use crate::text::yaml::{Document, Node};
use crate::text::{Diagnostic, Library, Result, Span};
use crate::value::{NamedTypes, Record, Type, Value, data_type, read_type, read_value};
use graphwright_runtime::Text;
use indexmap::IndexMap;
use std::ops::Index;
use std::sync::Arc;

pub struct Metamodel {
    pub name: String,
    /// The files of the metamodels that it extends, and last its own.
    pub documents: Vec<Arc<Document>>,
    /// Where it and its models find the files that they name without a path.
    pub library: Library,
    pub node_types: IndexMap<Text, NodeType>,
    pub edge_types: Vec<EdgeType>,
    pub attributes: Vec<Attribute>,
    pub named_types: NamedTypes,
    pub time: Option<Time>,
    /// A model must pass its checks before it is run or exported.
    pub strict: bool,
    /// In the metamodel of a transformation, the part that its results conform to.
    pub target: Option<Target>,
}

#[derive(Clone)]
pub struct NodeType {
    pub name: Text,
    pub span: Span,
    pub is_abstract: bool,
    /// The types that it extends directly.
    pub parents: Vec<NodeTypeId>,
    /// Every type that it inherits from, each after its own ancestors, and last itself.
    pub lineage: Vec<NodeTypeId>,
    /// The concrete types that a pattern with this type matches.
    pub concrete: TypeSet,
    /// How many nodes of it a model may have.
    pub count: Multiplicity,
    /// Its own and its inherited attributes.
    pub attributes: IndexMap<Text, AttributeId>,
    /// Its own and its inherited edges.
    pub edges: IndexMap<Text, EdgeTypeId>,
    /// The attribute values of a new node, by slot.
    pub defaults: Vec<Value>,
    /// The lists of edges that a node of this type has.
    pub lists: Vec<(EdgeTypeId, Direction)>,
    pub notation: Notation,
}

#[derive(Clone)]
pub struct EdgeType {
    pub name: Text,
    pub span: Span,
    /// The source and the target, indexed by the [`Direction`] that leaves them.
    pub ends: [NodeTypeId; 2],
    /// Targets per source and sources per target, indexed by [`Direction`].
    pub counts: [Multiplicity; 2],
    /// Where a node keeps its list of these edges, indexed by [`Direction`].
    pub slots: [u16; 2],
    pub contains: bool,
    pub unique: bool,
    pub attributes: IndexMap<Text, AttributeId>,
    /// The attribute values of a new edge, by slot.
    pub defaults: Vec<Value>,
}

impl EdgeType {
    /// Whether at most one should leave a node in this direction.
    pub fn is_single(&self, direction: Direction) -> bool {
        self.counts[direction as usize].is_at_most_one() || (self.contains && direction == Direction::In)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Node(NodeTypeId),
    Edge(EdgeTypeId),
}

#[derive(Clone)]
pub struct Attribute {
    pub name: Text,
    pub span: Span,
    pub owner: Owner,
    pub ty: Type,
    pub default: Value,
    pub required: bool,
    /// A node in a file that leaves it out gets the last part of its id.
    pub from_id: bool,
    /// Unless it is empty, a run calls the node by this and not by its id.
    pub alias: bool,
    /// A file gives it a type. Rules see a record with one value of that type.
    pub holds_type: bool,
    /// It defines functions for the code of its node, and of all that the node contains.
    pub holds_functions: bool,
    /// Its place among an element's values: the same in every type that inherits it.
    pub slot: u16,
}

impl Attribute {
    pub fn read(&self, written: Node<'_>, named: &NamedTypes) -> Result<Value> {
        if !self.holds_type {
            return read_value(written, self.ty, named);
        }
        let ty = data_type(read_type(written, named)?).map_err(|error| error.at(&written.span()))?;
        Ok(Value::Record(Record::of_type(ty)))
    }
}

/// What makes a formalism a timed one.
#[derive(Clone)]
pub struct Time {
    /// The type of the one node that holds the clock and the end time.
    pub holder: NodeTypeId,
    /// The same in extended metamodels whose `time` this replaces, where a model must have one.
    pub inner_holders: Vec<NodeTypeId>,
    pub clock: AttributeId,
    pub end: AttributeId,
    /// The time between samples, which the rules act on.
    pub sample: Option<AttributeId>,
    /// The names of the rules whose applications count as events.
    pub events: Vec<(String, Span)>,
    /// The attribute of the clock's node in which the rules count events themselves.
    pub counter: Option<AttributeId>,
    /// The attributes that a run reports, each on the nodes of one type.
    pub variables: Vec<(NodeTypeId, AttributeId)>,
    /// A type whose nodes report further numbers: the lists of their labels and of their values.
    pub readings: Option<(NodeTypeId, [AttributeId; 2])>,
}

impl Metamodel {
    /// The types of the clocks that a model gets if it has none, each with the id that it then has.
    pub(crate) fn clocks(&self) -> impl Iterator<Item = (NodeTypeId, Text)> {
        self.time.iter().flat_map(|time| {
            let inner = time.inner_holders.iter().map(|&ty| (ty, self[ty].name.clone()));
            [(time.holder, Text::from("clock"))].into_iter().chain(inner)
        })
    }

    pub fn node_type_ids(&self) -> impl Iterator<Item = NodeTypeId> + use<> {
        (0..self.node_types.len() as u16).map(NodeTypeId)
    }

    pub fn edge_type_ids(&self) -> impl Iterator<Item = EdgeTypeId> + Clone + use<> {
        (0..self.edge_types.len() as u16).map(EdgeTypeId)
    }

    /// Every concrete type.
    pub fn any_node(&self) -> TypeSet {
        self.node_type_ids().filter(|&ty| !self[ty].is_abstract).collect()
    }

    pub fn node_type(&self, name: &str) -> Result<NodeTypeId> {
        let in_target = || self.node_types.get_index_of(&*format!("{}{name}", join::QUALIFIER));
        self.node_types
            .get_index_of(name)
            .or_else(in_target)
            .map(|index| NodeTypeId(index as u16))
            .ok_or_else(|| {
                Diagnostic::new(format!("the metamodel `{}` has no type `{name}`", self.name))
                    .suggesting(name, self.node_types.keys())
            })
    }

    /// The type that a YAML value names.
    pub fn read_node_type(&self, name: Node<'_>) -> Result<NodeTypeId> {
        self.node_type(name.text("the name of a type")?).map_err(|error| error.at(&name.span()))
    }

    /// The types of the node from which an edge is followed in `direction`.
    #[inline]
    pub fn end_types(&self, edge: EdgeTypeId, direction: Direction) -> TypeSet {
        self[self[edge].ends[direction as usize]].concrete
    }

    /// The name of a set of types, for messages.
    pub fn describe(&self, types: TypeSet) -> String {
        let exact = self.node_types.values().filter(|ty| ty.concrete == types);
        match exact.min_by_key(|ty| ty.is_abstract) {
            Some(ty) => ty.name.to_string(),
            None if types == self.any_node() => "node".into(),
            None => types.iter().map(|ty| self[ty].name.as_str()).collect::<Vec<_>>().join(" or "),
        }
    }

    /// As [`Type::describe`], with the name of a node's type.
    pub fn describe_type(&self, ty: Type) -> String {
        if let Type::Node(types) = ty {
            format!("a node of type {}", self.describe(types))
        } else {
            ty.describe()
        }
    }

    /// The edge type that can lead from and to nodes of these types in place of `edge`: itself, or
    /// one of the same name.
    pub fn edge_in_place_of(
        &self,
        edge: EdgeTypeId,
        [source, target]: [NodeTypeId; 2],
    ) -> Option<EdgeTypeId> {
        let same_name = self[source].edges.get(&self[edge].name).copied();
        same_name.filter(|&edge| self.end_types(edge, Direction::In).contains(target))
    }

    /// The attribute of this name that every node of these types, or edge of this type, has.
    pub fn attribute(&self, of: Type, name: &str) -> Result<AttributeId> {
        let (owner, tables): (_, Vec<_>) = match of {
            Type::Node(types) => {
                (self.describe(types), types.iter().map(|ty| &self[ty].attributes).collect())
            }
            Type::Edge(edge) => (format!("the edge `{}`", self[edge].name), vec![&self[edge].attributes]),
            other => (other.describe(), Vec::new()),
        };
        let Some(&found) = tables.iter().find_map(|table| table.get(name)) else {
            return Err(Diagnostic::new(format!("{owner} has no attribute `{name}`")).suggesting(
                name,
                tables.iter().flat_map(|table| table.keys()).collect::<indexmap::IndexSet<_>>(),
            ));
        };
        match self[found].owner {
            Owner::Node(ty) if tables.iter().any(|table| table.get(name) != Some(&found)) => {
                Err(Diagnostic::new(format!("not every {owner} has the attribute `{name}`"))
                    .with_hint(format!("give the variable a type that has it, such as `{}`", self[ty].name)))
            }
            _ => Ok(found),
        }
    }

    /// Its own file, which comes after those that it extends.
    pub fn own_document(&self) -> &Arc<Document> {
        self.documents.last().expect("a metamodel is read from a file")
    }

    /// The value of a top-level key in the last file that has it.
    pub fn setting(&self, key: &str) -> Option<Node<'_>> {
        self.documents.iter().rev().find_map(|document| document.root().get(key))
    }

    /// A type as it is written, for the keys that other modules read, such as `view`.
    pub fn written_node_type(&self, ty: NodeTypeId) -> Option<Node<'_>> {
        self.documents.iter().find_map(|document| document.root().get("types")?.get(&self[ty].name))
    }

    /// An edge type as it is written.
    pub fn written_edge_type(&self, edge: EdgeTypeId) -> Option<Node<'_>> {
        self.written_node_type(self[edge].ends[0])?.get("edges")?.get(&self[edge].name)
    }
}

macro_rules! index_by {
    ($id:ty, $field:ident, $item:ty) => {
        impl Index<$id> for Metamodel {
            type Output = $item;

            #[inline(always)]
            fn index(&self, id: $id) -> &$item {
                &self.$field[id.index()]
            }
        }
    };
}

index_by!(NodeTypeId, node_types, NodeType);
index_by!(EdgeTypeId, edge_types, EdgeType);
index_by!(AttributeId, attributes, Attribute);
