//! GraphML 1.0.

use super::outgoing::Outgoing;
use super::{Edge, KIND, METAMODEL, Node, Property, PropertyGraph};
use crate::values;
use crate::xml::{Tag, Writer, Xml};
use graphwright_engine::ids::Element;
use graphwright_engine::metamodel::Owner;
use graphwright_engine::model::Model;
use graphwright_engine::text::{Result, SourceFile};
use graphwright_engine::value::Type;
use indexmap::{IndexMap, IndexSet};
use std::path::Path;
use std::sync::Arc;

struct Key<'a> {
    name: &'a str,
    domain: &'a str,
    ty: Type,
    default: Option<Tag<'a>>,
    /// It holds a drawing of yEd.
    is_drawing: bool,
}

struct Keys<'a>(IndexMap<&'a str, Key<'a>>);

pub(super) fn read(graph: &mut PropertyGraph, file: &Arc<SourceFile>) -> Result<()> {
    let xml = Xml::parse(file)?;
    let root = xml.root_named("graphml")?;
    root.allow(&["desc", "key", "data", "graph"])?;
    let mut keys = Keys(IndexMap::new());
    for key in root.all("key") {
        let id = key.require("id")?;
        let ty = match key.get("attr.type").unwrap_or("string") {
            "boolean" => Type::Bool,
            "int" | "long" | "integer" => Type::Int,
            "float" | "double" => Type::Float,
            "string" => Type::Str,
            other => return Err(key.span_of("attr.type").error(format!("GraphML has no type `{other}`"))),
        };
        let (name, domain) = (key.get("attr.name").unwrap_or(id), key.get("for").unwrap_or("all"));
        let is_drawing = key.get("yfiles.type").is_some();
        if keys.0.insert(id, Key { name, domain, ty, default: key.child("default"), is_drawing }).is_some() {
            return Err(key.span_of("id").error(format!("two keys have the id `{id}`")));
        }
    }
    keys.read_graph(graph, root.only("graph")?, None, keys.properties(root)?)
}

impl Keys<'_> {
    fn read_graph(
        &self,
        graph: &mut PropertyGraph,
        tag: Tag<'_>,
        holder: Option<&str>,
        mut own: Vec<Property>,
    ) -> Result<()> {
        let is_directed = match tag.get("edgedefault").unwrap_or("directed") {
            "directed" => true,
            "undirected" => false,
            other => {
                return Err(tag
                    .span_of("edgedefault")
                    .error(format!("expected `directed` or `undirected`, found `{other}`")));
            }
        };
        for child in tag.children() {
            match child.name() {
                "node" => {
                    child.allow(&["desc", "data", "graph"])?;
                    let id = child.require("id")?;
                    graph.add_node(Node::new(id, self.properties(child)?, child.span()), holder);
                    if child.child("graph").is_some() {
                        self.read_graph(graph, child.only("graph")?, Some(id), Vec::new())?;
                    }
                }
                "edge" => graph.edges.push(self.edge(child, is_directed)?),
                "desc" | "data" => {}
                _ => return Err(child.refused()),
            }
        }
        own.extend(self.properties(tag)?);
        graph.describe(own, holder, tag.span());
        Ok(())
    }

    fn edge(&self, tag: Tag<'_>, is_directed: bool) -> Result<Edge> {
        tag.allow(&["desc", "data"])?;
        if let Some(port) = ["sourceport", "targetport"].into_iter().find(|port| tag.get(port).is_some()) {
            return Err(tag
                .span_of(port)
                .error("ports cannot be translated")
                .with_hint("make each port a node"));
        }
        let own = tag
            .get("directed")
            .map(|it| values::scalar(it, Type::Bool, &tag.span_of("directed")))
            .transpose()?;
        let ends = [tag.require("source")?, tag.require("target")?];
        Ok(Edge::new(ends, own.map_or(is_directed, |it| it.as_bool()), self.properties(tag)?, tag.span()))
    }

    fn properties(&self, owner: Tag<'_>) -> Result<Vec<Property>> {
        let mut given = Vec::new();
        for data in owner.all("data") {
            let id = data.require("key")?;
            let unknown =
                || data.span_of("key").error(format!("there is no key `{id}`")).suggesting(id, self.0.keys());
            given.push((self.0.get(id).ok_or_else(unknown)?, data));
        }
        for key in
            self.0.values().filter(|key| key.default.is_some() && [owner.name(), "all"].contains(&key.domain))
        {
            if given.iter().all(|(other, _)| other.name != key.name) {
                given.extend(key.default.map(|default| (key, default)));
            }
        }
        let mut properties = Vec::with_capacity(given.len());
        let has_label = given.iter().any(|(key, _)| key.name == "label");
        for (key, data) in given {
            let (name, text) = if key.is_drawing {
                let labels = data.descendants().filter(|it| ["NodeLabel", "EdgeLabel"].contains(&it.name()));
                let lines: IndexSet<_> =
                    labels.map(|it| it.text().trim().to_string()).filter(|it| !it.is_empty()).collect();
                (if has_label { "drawn_label" } else { "label" }, Vec::from_iter(lines).join("\n"))
            } else {
                data.allow(&[])?;
                (key.name, data.text())
            };
            let is_blank =
                text.trim().is_empty() && (key.ty != Type::Str || key.is_drawing || owner.name() == "graph");
            properties.extend((!is_blank).then(|| Property::new(name, text, key.ty, data.span())));
        }
        properties
            .extend(owner.child("desc").map(|it| Property::new("desc", it.text(), Type::Str, it.span())));
        Ok(properties)
    }
}

pub fn write(model: &Model, folder: Option<&Path>) -> Result<String> {
    let (metamodel, graph, outgoing) = (model.metamodel(), &model.graph, Outgoing::of(model, folder)?);
    let mut keys = IndexSet::from([("node", KIND, "string"), ("edge", KIND, "string")]);
    let key_of: Vec<_> = (metamodel.attributes.iter())
        .map(|attribute| {
            let domain = if let Owner::Node(_) = attribute.owner { "node" } else { "edge" };
            let ty = match attribute.ty {
                Type::Bool => "boolean",
                Type::Int => "long",
                Type::Float => "double",
                _ => "string",
            };
            format!("d{}", keys.insert_full((domain, attribute.name.as_str(), ty)).0)
        })
        .collect();
    keys.extend(outgoing.metamodel.as_ref().map(|_| ("graph", METAMODEL, "string")));
    let mut out = Writer::new();
    out.start("graphml").set("xmlns", "http://graphml.graphdrawing.org/xmlns");
    for (index, (domain, name, ty)) in keys.iter().enumerate() {
        out.start("key")
            .set("id", &format!("d{index}"))
            .set("for", domain)
            .set("attr.name", name)
            .set("attr.type", ty)
            .end();
    }
    let is_undirected = outgoing.is_undirected();
    out.start("graph").set("edgedefault", if is_undirected { "undirected" } else { "directed" });
    if let Some(reference) = &outgoing.metamodel {
        out.start("data").set("key", &format!("d{}", keys.len() - 1)).text(reference).end();
    }
    let finish = |out: &mut Writer, element, kind_key| {
        out.start("data").set("key", kind_key).text(outgoing.kind(element)).end();
        for (attribute, value) in outgoing.values(element) {
            out.start("data").set("key", &key_of[attribute.index()]).text(&values::text(&value)).end();
        }
        out.end();
    };
    for &node in &outgoing.nodes {
        finish(out.start("node").set("id", &graph.name(node)), Element::Node(node), "d0");
    }
    for &edge in &outgoing.edges {
        out.start("edge")
            .set("source", &graph.name(graph.source(edge)))
            .set("target", &graph.name(graph.target(edge)));
        if !is_undirected && !outgoing.is_directed(edge) {
            out.set("directed", "false");
        }
        finish(&mut out, Element::Edge(edge), "d1");
    }
    out.finish()
}
