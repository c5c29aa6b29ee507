//! The parts of a model that a comparison counts.

use super::Labelled;
use crate::ids::{AttributeId, Direction, EdgeTypeId, Element, NodeTypeId};
use crate::model::Model;
use graphwright_runtime::{Data, Text, ToData};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// What a comparison leaves out, and where it minds the order. By default all counts but order.
#[derive(Clone, Default)]
pub struct Aspects {
    /// Concrete types whose nodes are left out, with their edges.
    pub ignored_nodes: FxHashSet<NodeTypeId>,
    /// Edges, each with a concrete type of its source.
    pub ignored_edges: FxHashSet<(NodeTypeId, EdgeTypeId)>,
    /// Attributes, each with a concrete type of the node that has it or whose edge has it.
    pub ignored_attributes: FxHashSet<(NodeTypeId, AttributeId)>,
    /// Edges whose position among their source's counts.
    pub ordered: FxHashSet<(NodeTypeId, EdgeTypeId)>,
}

/// All that a node or an edge is, apart from its id and its ends.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Label {
    /// The name of its type.
    pub kind: Text,
    pub values: Vec<Property>,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Property {
    pub name: Text,
    /// The same for equal values, and only for those.
    pub text: String,
    pub is_default: bool,
    pub is_from_id: bool,
}

/// Numbers the labels of both models alike.
pub(super) type Labels = IndexSet<Label, FxBuildHasher>;

pub(super) struct Digest {
    pub ids: Vec<Text>,
    /// The label of each node.
    pub nodes: Vec<u32>,
    /// The source, the target and the label of each edge.
    pub edges: Vec<[u32; 3]>,
}

impl Digest {
    pub fn of(model: &Model, aspects: &Aspects, labels: &mut Labels) -> Self {
        let (graph, metamodel) = (&model.graph, model.metamodel());
        let mut nodes = graph.nodes_in_order(metamodel.any_node());
        nodes.retain(|&node| !aspects.ignored_nodes.contains(&graph.type_of(node)));
        let numbers: FxHashMap<_, u32> = nodes.iter().copied().zip(0..).collect();
        let mut digest = Self { ids: Vec::new(), nodes: Vec::new(), edges: Vec::new() };
        for (source, node) in (0..).zip(nodes) {
            let ty = graph.type_of(node);
            let properties = |owner, attributes: &IndexMap<Text, AttributeId>| -> Vec<_> {
                let counted =
                    attributes.values().filter(|&&id| !aspects.ignored_attributes.contains(&(ty, id)));
                counted.map(|&id| Property::of(model, owner, id)).collect()
            };
            let mut number =
                |kind: &Text, values| labels.insert_full(Label { kind: kind.clone(), values }).0 as u32;
            digest.ids.push(graph.name(node));
            let values = properties(Element::Node(node), &metamodel[ty].attributes);
            digest.nodes.push(number(&metamodel[ty].name, values));
            for (name, &kind) in &metamodel[ty].edges {
                if aspects.ignored_edges.contains(&(ty, kind)) {
                    continue;
                }
                let edges = graph.edges(node, kind, Direction::Out);
                let kept = edges.filter_map(|edge| Some((edge, *numbers.get(&graph.target(edge))?)));
                for (position, (edge, target)) in kept.enumerate() {
                    let mut values = properties(Element::Edge(edge), &metamodel[kind].attributes);
                    values
                        .extend(aspects.ordered.contains(&(ty, kind)).then(|| Property::position(position)));
                    digest.edges.push([source, target, number(name, values)]);
                }
            }
        }
        digest
    }

    pub fn labelled(&self) -> Labelled {
        Labelled::new(self.nodes.clone(), self.edges.iter().copied())
    }
}

impl Property {
    fn of(model: &Model, owner: Element, id: AttributeId) -> Self {
        let (attribute, value) = (&model.metamodel()[id], model.graph.get(owner, id));
        let data = match value {
            // A `|` block ends in a line break, which is no part of the code.
            crate::value::Value::Code(code) => Data::text(code.0.text.trim()),
            other => other.to_data(),
        };
        let text = spell(&data);
        let is_default = text == spell(&attribute.default.to_data());
        Self { name: attribute.name.clone(), text, is_default, is_from_id: attribute.from_id }
    }

    fn position(position: usize) -> Self {
        Self { name: "position".into(), text: position.to_string(), is_default: false, is_from_id: false }
    }
}

/// Strings are quoted, and fields are sorted by name.
fn spell(data: &Data) -> String {
    match data {
        Data::Text(text) => format!("{text:?}"),
        Data::List(items) => format!("[{}]", items.iter().map(spell).collect::<Vec<_>>().join(", ")),
        Data::Map(entries) => {
            let entry = |(key, value): &(Text, Data)| match crate::text::yaml::is_name(key) {
                true => format!("{key}: {}", spell(value)),
                false => format!("{key:?}: {}", spell(value)),
            };
            let mut entries: Vec<_> = entries.iter().map(entry).collect();
            entries.sort();
            format!("{{{}}}", entries.join(", "))
        }
        scalar => scalar.to_string(),
    }
}
