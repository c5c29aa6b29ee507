//! Place/transition nets in PNML (ISO/IEC 15909-2), as models of `petri`.

use crate::graphs::{Edge, Node, Property, PropertyGraph};
use crate::values::{self, unwritable};
use crate::xml::{Tag, Writer, Xml};
use graphwright_engine::ids::{AttributeId, Direction, Element, NodeId};
use graphwright_engine::metamodel::Metamodel;
use graphwright_engine::model::{Detail, Model};
use graphwright_engine::text::{Diagnostic, Library, Location, Result};
use graphwright_engine::value::Type;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::Path;
use std::sync::Arc;

const STANDARD: &str = "http://www.pnml.org/version-2009";
/// The last parts of the types of nets whose tokens are all alike, in lower case.
const NET_TYPES: [&str; 7] =
    ["ptnet", "ptnetb", "pnmlcoremodel", "inhibitorptnet", "resetptnet", "resetinhibitorptnet", "t net"];
/// What any object may have, and does not change how the net behaves.
const DECORATIONS: [&str; 3] = ["name", "graphics", "toolspecific"];

pub fn metamodel(location: &Location, library: &Library) -> Result<Location> {
    library.metamodel("petri", location)
}

pub fn read(location: &Location, metamodel: &Arc<Metamodel>) -> Result<Model> {
    let file = metamodel.library.read_original(location)?;
    let xml = Xml::parse(&file)?;
    let net = xml.root_named("pnml")?.only("net")?;
    let ty = net.get("type").unwrap_or("ptnet");
    let last = ty.rsplit('/').next().unwrap_or(ty).to_lowercase();
    if !NET_TYPES.contains(&last.trim_end_matches(".pntd")) {
        let error = net.span_of("type").error(format!("a net of type `{ty}` cannot be translated"));
        return Err(error.with_hint("only place/transition nets can; unfold a coloured net first"));
    }
    let mut objects = Objects::default();
    objects.gather(net)?;
    objects.follow_references()?;
    let mut graph = PropertyGraph::new(location, &file);
    for (&id, &tag) in objects.nodes.iter().filter(|(id, tag)| tag.get("id") == Some(id)) {
        graph.nodes.push(node(id, tag)?);
    }
    graph.edges = objects.arcs.iter().map(|&arc| objects.edge(arc)).collect::<Result<_>>()?;
    graph.into_model(metamodel)
}

/// What the pages of a net hold.
#[derive(Default)]
struct Objects<'a> {
    nodes: IndexMap<&'a str, Tag<'a>>,
    arcs: Vec<Tag<'a>>,
}

impl<'a> Objects<'a> {
    fn gather(&mut self, page: Tag<'a>) -> Result<()> {
        for child in page.children() {
            match child.name() {
                "page" => self.gather(child)?,
                "arc" => self.arcs.push(child),
                "place" | "transition" | "referencePlace" | "referenceTransition" => {
                    let id = child.require("id")?;
                    if let Some(other) = self.nodes.insert(id, child) {
                        let error = child.span_of("id").error(format!("two nodes have the id `{id}`"));
                        return Err(error.with_hint(format!("the other is on line {}", other.span().line())));
                    }
                }
                name if DECORATIONS.contains(&name) => {}
                _ => return Err(child.refused()),
            }
        }
        Ok(())
    }

    /// Makes the id of each reference node stand for the place or the transition that it leads to.
    fn follow_references(&mut self) -> Result<()> {
        for start in 0..self.nodes.len() {
            let (mut chain, mut at) = (Vec::new(), start);
            while self.nodes[at].name().starts_with("reference") {
                let reference = self.nodes[at];
                allow(reference, &[])?;
                if chain.len() > self.nodes.len() {
                    return Err(reference.span_of("ref").error("these references go in a circle"));
                }
                chain.push(at);
                at = self.named_by(reference, "ref")?;
            }
            for link in chain {
                let (reference, original) = (self.nodes[link], self.nodes[at]);
                if !reference.name().to_lowercase().ends_with(original.name()) {
                    return Err(reference.error(format!("this leads to a {}", original.name())));
                }
                self.nodes[link] = original;
            }
        }
        Ok(())
    }

    fn named_by(&self, tag: Tag<'a>, attribute: &str) -> Result<usize> {
        let id = tag.require(attribute)?;
        self.nodes.get_index_of(id).ok_or_else(|| {
            let error = tag.span_of(attribute).error(format!("there is no place or transition `{id}`"));
            error.suggesting(id, self.nodes.keys().take(10_000))
        })
    }

    fn edge(&self, arc: Tag<'a>) -> Result<Edge> {
        allow(arc, &["inscription", "arctype", "type"])?;
        let (source, target) =
            (self.nodes[self.named_by(arc, "source")?], self.nodes[self.named_by(arc, "target")?]);
        if source.name() == target.name() {
            return Err(arc
                .error(format!("this arc joins two {}s", source.name()))
                .with_hint("an arc joins a place and a transition"));
        }
        let is_input = source.name() == "place";
        let label = arc.child("arctype").or(arc.child("type"));
        let kind = label.map(label_text).or(arc.get("type").map(String::from));
        let kind = match (kind.as_deref().map_or("normal", str::trim), is_input) {
            ("normal", true) => "takes",
            ("normal", false) => "gives",
            ("inhibitor", true) => "inhibited_by",
            (other, _) => {
                let error = label.unwrap_or(arc).error(format!("this `{other}` arc cannot be translated"));
                return Err(error.with_hint("`petri` has normal arcs, and inhibitor arcs from a place"));
            }
        };
        let [transition, place] = if is_input { [target, source] } else { [source, target] };
        let weight = arc.child("inscription").map_or(Ok(1), |label| number(label, 1))?;
        Ok(Edge {
            ends: [transition.require("id")?.into(), place.require("id")?.into()],
            kind: Some(kind.into()),
            properties: vec![Property::new("weight", weight.to_string(), Type::Int, arc.span())],
            span: arc.span(),
        })
    }
}

/// Refuses the labels that are not among these, and any that is given twice.
fn allow(tag: Tag<'_>, labels: &[&str]) -> Result<()> {
    tag.allow(&[labels, &DECORATIONS].concat())?;
    let repeated = labels.iter().find_map(|label| tag.all(label).nth(1));
    repeated.map_or(Ok(()), |label| Err(label.error(format!("`<{}>` is given twice", label.name()))))
}

/// Before the standard, `<value>` stood for `<text>`.
fn label_text(label: Tag<'_>) -> String {
    let inner = label.child("text").or(label.child("value"));
    label.get("value").map_or_else(|| inner.unwrap_or(label).text(), String::from)
}

fn number(label: Tag<'_>, least: i64) -> Result<i64> {
    let text = label_text(label);
    text.trim().parse().ok().filter(|number| *number >= least).ok_or_else(|| {
        label.error(format!("expected a whole number of at least {least}, found `{}`", text.trim()))
    })
}

fn node(id: &str, tag: Tag<'_>) -> Result<Node> {
    let is_place = tag.name() == "place";
    allow(tag, if is_place { &["initialMarking", "capacity"] } else { &[] })?;
    let name = tag.child("name").map_or(id.into(), |name| label_text(name).trim().into());
    let mut properties = vec![Property::new("label", name, Type::Str, tag.span())];
    for (label, attribute) in [("initialMarking", "tokens"), ("capacity", "capacity")] {
        let Some(label) = tag.child(label) else { continue };
        // Tools write a capacity of 0 for none.
        let count = Some(number(label, 0)?).filter(|count| *count > 0);
        properties.extend(count.map(|it| Property::new(attribute, it.to_string(), Type::Int, label.span())));
    }
    let kind = if is_place { "Place" } else { "Transition" };
    Ok(Node { id: id.into(), kind: Some(kind.into()), properties, span: tag.span() })
}

pub fn write(model: &Model, _folder: Option<&Path>) -> Result<String> {
    let (metamodel, graph) = (model.metamodel(), &model.graph);
    if metamodel.documents.iter().all(|it| it.declared_name() != Some("petri")) {
        let error =
            Diagnostic::new(format!("PNML holds models of `petri`, and this is one of `{}`", metamodel.name));
        return Err(error.with_hint("GraphML holds any model"));
    }
    let nodes = graph.nodes_in_order(metamodel.any_node());
    let (ids, mut taken) = xml_ids(model, &nodes);
    let has_inhibitors =
        metamodel.edge_type_ids().any(|ty| metamodel[ty].name == "inhibited_by" && graph.edge_count(ty) > 0);
    let ty = if has_inhibitors { "extensions/inhibitorptnet" } else { "grammar/ptnet" };
    let mut out = Writer::new();
    out.start("pnml").set("xmlns", &format!("{STANDARD}/grammar/pnml"));
    out.start("net").set("id", &unused("net".into(), &mut taken)).set("type", &format!("{STANDARD}/{ty}"));
    out.start("page").set("id", &unused("page".into(), &mut taken));
    let refused = |node, what: String| {
        unwritable(model, node, &format!("has {what}, which PNML cannot express"))
            .with_hint("GraphML holds any model")
    };
    let labels = |out: &mut Writer, node, element, attributes: &IndexMap<_, AttributeId>| {
        for &attribute in attributes.values() {
            let detail = if metamodel[attribute].from_id { Detail::Complete } else { Detail::Brief };
            let Some((name, value)) = model.attribute_data(element, attribute, detail) else { continue };
            let label = match name.as_str() {
                "label" => "name",
                "tokens" => "initialMarking",
                "weight" => "inscription",
                _ => return Err(refused(node, format!("a `{name}`"))),
            };
            out.start(label).start("text").text(&values::text(&value)).end().end();
        }
        Ok(())
    };
    for &node in &nodes {
        let ty = &metamodel[graph.type_of(node)];
        if ty.name != "Place" && ty.name != "Transition" {
            return Err(refused(node, format!("the type {}", ty.name)));
        }
        out.start(&ty.name.to_lowercase()).set("id", &ids[&node]);
        labels(&mut out, node, Element::Node(node), &ty.attributes)?;
        out.end();
    }
    for (number, edge) in nodes.iter().flat_map(|&node| graph.all_edges(node, Direction::Out)).enumerate() {
        let (ty, [transition, place]) = (&metamodel[graph.edge_type(edge)], graph.ends(edge));
        let [source, target] = match ty.name.as_str() {
            "gives" => [transition, place],
            "takes" | "inhibited_by" => [place, transition],
            other => return Err(refused(transition, format!("the edge `{other}`"))),
        };
        out.start("arc").set("id", &unused(format!("arc{number}"), &mut taken));
        out.set("source", &ids[&source]).set("target", &ids[&target]);
        labels(&mut out, transition, Element::Edge(edge), &ty.attributes)?;
        if ty.name == "inhibited_by" {
            out.start("arctype").text("inhibitor").end();
        }
        out.end();
    }
    out.finish()
}

/// An id that XML allows for each node, which is its own where it can be, and all of those.
fn xml_ids(model: &Model, nodes: &[NodeId]) -> (FxHashMap<NodeId, String>, FxHashSet<String>) {
    let mut taken: FxHashSet<_> = nodes.iter().map(|&node| model.graph.name(node).to_string()).collect();
    let id = |&node: &NodeId| {
        let own = model.graph.name(node).to_string();
        let is_allowed = own.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && own.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c));
        (node, if is_allowed { own } else { unused(values::name(&own), &mut taken) })
    };
    (nodes.iter().map(id).collect(), taken)
}

fn unused(mut id: String, taken: &mut FxHashSet<String>) -> String {
    while !taken.insert(id.clone()) {
        id = format!("{id}_{}", taken.len());
    }
    id
}
