//! The schema of models: of any metamodel, and of a given one.

use super::forms::*;
use crate::ids::{AttributeId, EdgeTypeId, NodeTypeId, TypeSet};
use crate::metamodel::{Metamodel, Owner};
use crate::model::{MODEL_KEYS, STATE_KEYS};
use crate::text::yaml::Node;
use crate::value::Type;
use graphwright_runtime::{Text, ToData};
use indexmap::{IndexMap, IndexSet};
use serde_json::{Value as Json, json};

const IS: &str = "The type of this node.";

pub fn file() -> Json {
    document("Graphwright model", root(defined("nodes")), [("nodes", nodes()), ("type", value_type())])
}

/// Nodes of types that are not known.
pub fn nodes() -> Json {
    map_of(json!({"type": "object", "required": ["is"], "properties": {"is": described(text(), IS)}}))
}

fn root(nodes: Json) -> Json {
    let state = [
        ("seed", count(), "The seed of the random streams."),
        ("fresh", count(), "Where the numbers of fresh ids go on."),
        ("streams", map_of(text()), "Where each random stream stands."),
    ];
    let keys = [
        metamodel_key(),
        ("imports", items(text()), "Models whose nodes, enums and records become part of this one."),
        enums_key(),
        records_key(),
        (
            "state",
            fields(&STATE_KEYS, &[], &state),
            "What a run needs to go on from here; `run -o` writes it.",
        ),
        ("nodes", nodes, "Nodes by id."),
    ];
    fields(&MODEL_KEYS, &["metamodel", "nodes"], &keys)
}

/// The schema of the models that load. Ids and multiplicities are left to `check`.
pub fn models_of(metamodel: &Metamodel) -> Json {
    let types = Types(metamodel);
    let edges = metamodel.edge_types.iter().filter(|edge| edge.contains);
    let held: IndexSet<_> = edges.map(|edge| edge.ends[1]).collect();
    let nodes = metamodel.any_node().iter().map(|ty| (types.key("node", ty), types.node(ty)));
    let held = held.into_iter().map(|ty| (types.key("held", ty), types.held(ty)));
    let title = format!("Graphwright model of {}", metamodel.name);
    let mut schema = document(
        &title,
        root(map_of(types.one_of(metamodel.any_node()))),
        nodes.chain(held).chain([("type".into(), value_type())]),
    );
    doc(metamodel.documents.last().map(|own| own.root()))
        .inspect(|doc| schema["description"] = doc.trim().into());
    schema
}

fn doc(written: Option<Node<'_>>) -> Option<&str> {
    written?.get("doc")?.scalar()
}

/// What the metamodel says of something, and then what follows from its declaration.
fn description(written: Option<Node<'_>>, declared: &str) -> String {
    doc(written).map_or_else(|| declared.into(), |doc| format!("{}\n\n{declared}", doc.trim()))
}

#[derive(Clone, Copy)]
struct Types<'a>(&'a Metamodel);

impl Types<'_> {
    /// The name of a definition, which must need no escapes in a URI.
    fn key(self, role: &str, ty: NodeTypeId) -> String {
        match &self.0[ty].name {
            name if name.is_ascii() => format!("{role}.{name}"),
            _ => format!("{role}.{}", ty.0),
        }
    }

    /// A node whose `is` says which of these types it has.
    fn one_of(self, types: TypeSet) -> Json {
        if types.is_empty() {
            return false.into();
        }
        let name = |ty: NodeTypeId| self.0[ty].name.as_str();
        let branch = |ty| {
            let is_it = json!({"required": ["is"], "properties": {"is": {"const": name(ty)}}});
            json!({"if": is_it, "then": defined(&self.key("node", ty))})
        };
        let mut is = described(json!({"enum": types.iter().map(name).collect::<Json>()}), IS);
        is["enumDescriptions"] =
            types.iter().map(|ty| doc(self.0.written_node_type(ty)).unwrap_or("").trim()).collect();
        let branches: Json = types.iter().map(branch).collect();
        json!({"type": "object", "required": ["is"], "properties": {"is": is}, "allOf": branches})
    }

    /// A node that is held in place. It needs no `is` where only one type fits, and may be one scalar
    /// where only one of those has a `short`.
    fn held(self, ty: NodeTypeId) -> Json {
        let fitting = self.0[ty].concrete;
        let long = match fitting.members() {
            [only] => defined(&self.key("node", *only)),
            _ => self.one_of(fitting),
        };
        match fitting.iter().filter(|&ty| self.0[ty].notation.short.is_some()).count() {
            1 => either([text(), long]),
            _ => long,
        }
    }

    fn node(self, ty: NodeTypeId) -> Json {
        let (own, spellings) = (&self.0[ty], &self.0[ty].notation.spellings);
        let is = ("is", described(json!({"const": own.name.as_str()}), IS));
        let edges = own.edges.iter().map(|(name, &edge)| (name.as_str(), self.edges(edge)));
        let spelt = spellings.iter().map(|(name, spelling)| {
            let declared_by = |&ty: &NodeTypeId| self.0.written_node_type(ty)?.get("spellings")?.get(name);
            let example = format!("As in `{}`.", spelling.example);
            (
                name.as_str(),
                described(text(), &description(own.lineage.iter().find_map(declared_by), &example)),
            )
        });
        let can_be_spelt = |name: &str| {
            spellings.values().any(|it| it.pattern.capture_names().any(|group| group == Some(name)))
        };
        let required: Vec<_> = self.required(&own.attributes).filter(|name| !can_be_spelt(name)).collect();
        let keys = [is].into_iter().chain(spelt).chain(self.attributes(&own.attributes)).chain(edges);
        let declared = format!("A node of type {}.", own.name);
        described(closed(keys.collect(), &required), &description(self.0.written_node_type(ty), &declared))
    }

    fn attributes(self, all: &IndexMap<Text, AttributeId>) -> impl Iterator<Item = (&str, Json)> {
        all.iter().map(move |(name, &id)| (name.as_str(), self.attribute(id)))
    }

    fn required(self, all: &IndexMap<Text, AttributeId>) -> impl Iterator<Item = &str> {
        all.iter().filter(move |(_, id)| self.0[**id].required).map(|(name, _)| name.as_str())
    }

    fn edges(self, ty: EdgeTypeId) -> Json {
        let (edge, target) = (&self.0[ty], &self.0[self.0[ty].ends[1]]);
        let to = ("to", described(text(), &format!("The id of a node of type {}.", target.name)));
        let required: Vec<_> = ["to"].into_iter().chain(self.required(&edge.attributes)).collect();
        let entry = closed([to].into_iter().chain(self.attributes(&edge.attributes)).collect(), &required);
        let held = defined(&self.key("held", edge.ends[1]));
        let form = match () {
            // Only an entry with `to` can give the edge its attributes.
            () if required.len() > 1 => items(entry),
            () if !edge.contains => items(either([text(), entry])),
            () if target.notation.is_anonymous => items(either([held, text(), entry])),
            () => either([items(either([text(), entry])), map_of(held)]),
        };
        let count = Some(edge.counts[0]).filter(|count| *count != Default::default());
        let declared =
            format!("Edges to {}{}.", target.name, count.map(|it| format!(", {it}")).unwrap_or_default());
        described(form, &description(self.0.written_edge_type(ty), &declared))
    }

    fn attribute(self, id: AttributeId) -> Json {
        let attribute = &self.0[id];
        let owner = match attribute.owner {
            Owner::Node(ty) => self.0.written_node_type(ty),
            Owner::Edge(ty) => self.0.written_edge_type(ty),
        };
        let written = owner.and_then(|owner| owner.get("attributes")?.get(&attribute.name));
        if attribute.holds_type {
            return described(defined("type"), &description(written, "A type, such as `int`."));
        }
        let mut form =
            described(value(attribute.ty), &description(written, &format!("Of type `{}`.", attribute.ty)));
        if written.is_some_and(|written| written.get("default").is_some()) {
            form["default"] = attribute.default.to_data().to_json();
        }
        form
    }
}

fn value(ty: Type) -> Json {
    match ty {
        Type::Bool => flag(),
        Type::Int => int(),
        Type::Float => float(),
        Type::Enum(choices) => words(choices.values.iter().map(Text::as_str)),
        // One item may stand alone, but writing that out at each depth would double the schema.
        Type::List(item) if item.mentions(&|inner| matches!(inner, Type::List(_))) => {
            json!({"items": value(*item)})
        }
        Type::List(item) => items(value(*item)),
        Type::Map(item) => map_of(value(*item)),
        Type::Record(shape) => {
            let field = |(name, ty): &(Text, Type)| {
                (name.to_string(), described(value(*ty), &format!("Of type `{ty}`.")))
            };
            closed(shape.fields().iter().map(field).collect(), &[])
        }
        Type::AnyRecord => map_of(anything()),
        Type::Code(signature) if signature.result == Type::AnyRecord => {
            either([text(), json!({"type": "object", "additionalProperties": text()})])
        }
        _ => text(),
    }
}
