//! GXL 1.0, the Graph eXchange Language.

use super::infer::common;
use super::outgoing::Outgoing;
use super::{Edge, KIND, METAMODEL, Node, Property, PropertyGraph};
use crate::values;
use crate::xml::{Tag, Writer, Xml};
use graphwright_engine::ids::Element;
use graphwright_engine::model::Model;
use graphwright_engine::text::{Result, SourceFile};
use graphwright_engine::value::Type;
use graphwright_runtime::{Data, ToData};
use std::path::Path;
use std::sync::Arc;

pub(super) fn read(graph: &mut PropertyGraph, file: &Arc<SourceFile>) -> Result<()> {
    let xml = Xml::parse(file)?;
    let root = xml.root_named("gxl")?;
    root.allow(&["graph"])?;
    read_graph(graph, root.only("graph")?, None)
}

fn read_graph(graph: &mut PropertyGraph, tag: Tag<'_>, holder: Option<&str>) -> Result<()> {
    let is_directed = match tag.get("edgemode").unwrap_or("directed") {
        "directed" | "defaultdirected" => true,
        "undirected" | "defaultundirected" => false,
        other => return Err(tag.span_of("edgemode").error(format!("GXL has no edge mode `{other}`"))),
    };
    for child in tag.children() {
        match child.name() {
            "node" => {
                child.allow(&["type", "attr", "graph"])?;
                let id = child.require("id")?;
                graph.add_node(Node::new(id, properties(child)?, child.span()), holder);
                if child.child("graph").is_some() {
                    read_graph(graph, child.only("graph")?, Some(id))?;
                }
            }
            "edge" => graph.edges.push(edge(child, is_directed)?),
            "type" | "attr" => {}
            _ => return Err(child.refused()),
        }
    }
    let mut own = properties(tag)?;
    own.retain(|it| it.name != KIND);
    graph.describe(own, holder, tag.span());
    Ok(())
}

fn edge(tag: Tag<'_>, is_directed: bool) -> Result<Edge> {
    tag.allow(&["type", "attr"])?;
    let mut properties = properties(tag)?;
    for order in ["fromorder", "toorder"] {
        properties
            .extend(tag.get(order).map(|it| Property::new(order, it.into(), Type::Int, tag.span_of(order))));
    }
    let own = tag
        .get("isdirected")
        .map(|it| values::scalar(it, Type::Bool, &tag.span_of("isdirected")))
        .transpose()?;
    let ends = [tag.require("from")?, tag.require("to")?];
    Ok(Edge::new(ends, own.map_or(is_directed, |it| it.as_bool()), properties, tag.span()))
}

fn link(tag: Tag<'_>) -> Result<&str> {
    tag.prefixed("href").map_or_else(|| tag.require("href"), Ok)
}

fn properties(owner: Tag<'_>) -> Result<Vec<Property>> {
    let mut properties = Vec::new();
    if let Some(ty) = owner.child("type") {
        let name = link(ty)?.rsplit('#').next().unwrap_or_default();
        properties.push(Property::new(KIND, name.into(), Type::Str, ty.span()));
    }
    for attribute in owner.all("attr") {
        let mut inner = attribute.children().filter(|it| it.name() != "type");
        let written = inner.next().ok_or_else(|| attribute.error("`<attr>` needs a value"))?;
        if let Some(other) = inner.next() {
            return Err(attribute.child("attr").unwrap_or(other).refused());
        }
        let (data, ty) = value(written)?;
        properties.push(Property::new(attribute.require("name")?, values::text(&data), ty, written.span()));
    }
    Ok(properties)
}

fn value(tag: Tag<'_>) -> Result<(Data, Type)> {
    let ty = match tag.name() {
        "bool" => Type::Bool,
        "int" => Type::Int,
        "float" => Type::Float,
        "string" | "enum" => Type::Str,
        "locator" => return Ok((Data::text(link(tag)?), Type::Str)),
        "seq" | "set" | "bag" => {
            let items = tag.children().map(value).collect::<Result<Vec<_>>>()?;
            let ty = Type::list(items.iter().map(|it| it.1).fold(Type::Unknown, common));
            let ty = ty.within_limits().map_err(|error| error.at(&tag.span()))?;
            return Ok((Data::List(items.into_iter().map(|it| it.0).collect()), ty));
        }
        _ => return Err(tag.refused()),
    };
    tag.allow(&[])?;
    Ok((values::scalar(&tag.text(), ty, &tag.span())?.to_data(), ty))
}

pub fn write(model: &Model, folder: Option<&Path>) -> Result<String> {
    let (metamodel, graph, outgoing) = (model.metamodel(), &model.graph, Outgoing::of(model, folder)?);
    let mut out = Writer::new();
    out.start("gxl").set("xmlns:xlink", "http://www.w3.org/1999/xlink");
    out.start("graph").set("id", "_graph").set("edgemode", "defaultdirected");
    if let Some(reference) = &outgoing.metamodel {
        out.start("attr").set("name", METAMODEL).start("string").text(reference).end().end();
    }
    let finish = |out: &mut Writer, element| {
        out.start("type").set("xlink:href", &format!("#{}", outgoing.kind(element))).end();
        for (attribute, value) in outgoing.values(element) {
            write_value(out.start("attr").set("name", &metamodel[attribute].name), &value);
            out.end();
        }
        out.end();
    };
    for &node in &outgoing.nodes {
        finish(out.start("node").set("id", &graph.name(node)), Element::Node(node));
    }
    for &edge in &outgoing.edges {
        out.start("edge")
            .set("from", &graph.name(graph.source(edge)))
            .set("to", &graph.name(graph.target(edge)));
        if !outgoing.is_directed(edge) {
            out.set("isdirected", "false");
        }
        finish(&mut out, Element::Edge(edge));
    }
    out.finish()
}

fn write_value(out: &mut Writer, value: &Data) {
    fn has_map(value: &Data) -> bool {
        matches!(value, Data::Map(_)) || value.items().iter().any(has_map)
    }
    let name = match value {
        Data::Bool(_) => "bool",
        Data::Int(_) => "int",
        Data::Float(_) => "float",
        Data::List(items) if !has_map(value) => {
            out.start("seq");
            items.iter().for_each(|item| write_value(out, item));
            out.end();
            return;
        }
        _ => "string",
    };
    out.start(name).text(&values::text(value)).end();
}
