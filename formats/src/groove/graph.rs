//! A GXL file as GROOVE writes it, in which all meaning is in the labels of edges and loops.

use super::refused;
use crate::xml::{Tag, Xml};
use graphwright_engine::text::{Library, Location, Result, Span};
use indexmap::{IndexMap, IndexSet};
use std::path::Path;

#[derive(Clone)]
pub struct Graph {
    pub span: Span,
    pub properties: IndexMap<String, String>,
    pub nodes: Vec<Span>,
    pub labels: Vec<Label>,
}

#[derive(Clone)]
pub struct Label {
    pub from: usize,
    pub to: usize,
    pub text: String,
    pub span: Span,
}

impl Label {
    pub fn refused(&self, feature: &str) -> graphwright_engine::text::Diagnostic {
        refused(&format!("{feature} (`{}`)", self.text)).at(&self.span)
    }
}

/// The prefix of a label such as `new:a`, and the rest.
pub fn prefix(text: &str) -> Option<(&str, &str)> {
    let is_word = |word: &str| word.chars().all(|c| c.is_alphanumeric() || "=_.*".contains(c));
    text.split_once(':').filter(|(word, _)| is_word(word))
}

fn attributes(tag: Tag<'_>) -> impl Iterator<Item = (&str, Tag<'_>)> {
    tag.all("attr").filter_map(|it| Some((it.get("name")?, it.children().next()?)))
}

impl Graph {
    /// Without remarks and colours.
    pub fn read(path: &Path, library: &Library) -> Result<Self> {
        let file = library.read(&Location::Disk(path.into()))?;
        let xml = Xml::parse(&file)?;
        let graph = xml.root_named("gxl")?.only("graph")?;
        graph.allow(&["attr", "node", "edge"])?;
        let mut edges = Vec::new();
        for edge in graph.all("edge") {
            let label = attributes(edge).find(|(name, _)| *name == "label");
            let (_, label) = label.ok_or_else(|| edge.error("this edge has no label"))?;
            edges.push((edge.require("from")?, edge.require("to")?, label.text(), label.span()));
        }
        let remarks: IndexSet<_> =
            edges.iter().filter(|it| it.0 == it.1 && it.2 == "rem:").map(|it| it.0).collect();
        let (mut nodes, mut labels) = (IndexMap::new(), Vec::new());
        for node in graph.all("node") {
            let id = node.require("id")?;
            if !remarks.contains(id) && nodes.insert(id, node.span()).is_some() {
                return Err(node.error(format!("two nodes have the id `{id}`")));
            }
            if attributes(node).any(|(name, _)| matches!(name, "type" | "flag" | "label")) {
                return Err(refused("a label inside a node").at(&node.span()));
            }
        }
        for (from, to, text, span) in edges {
            let is_ornament = text.trim().is_empty() || matches!(prefix(&text), Some(("rem" | "color", _)));
            if !is_ornament && !remarks.contains(from) && !remarks.contains(to) {
                let index =
                    |id| nodes.get_index_of(id).ok_or_else(|| span.error(format!("there is no node `{id}`")));
                labels.push(Label { from: index(from)?, to: index(to)?, text: text.trim().into(), span });
            }
        }
        let properties = attributes(graph).map(|(name, value)| (name.into(), value.text())).collect();
        Ok(Self { span: graph.span(), properties, nodes: nodes.into_values().collect(), labels })
    }

    pub fn property(&self, name: &str) -> Option<&str> {
        self.properties.get(name).map(|it| it.trim()).filter(|it| !it.is_empty())
    }
}
