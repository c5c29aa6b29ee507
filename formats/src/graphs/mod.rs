//! Graphs whose nodes and edges have named properties, and the files that hold them.

mod build;
pub mod graphml;
pub mod gxl;
mod infer;
mod outgoing;
pub mod tables;

use graphwright_engine::metamodel::Metamodel;
use graphwright_engine::model::Model;
use graphwright_engine::text::{Diagnostic, Library, Location, Result, SourceFile, Span, has_ending};
use graphwright_engine::value::Type;
use std::sync::Arc;

/// The property that gives the type of a node or an edge.
const KIND: &str = "is";
/// The property of a graph that names its metamodel.
const METAMODEL: &str = "graphwright.metamodel";
/// The attribute that marks an edge whose direction means nothing.
const UNDIRECTED: &str = "undirected";
/// The edge from a node to each node of a graph inside it.
const HOLDS: &str = "holds";

pub struct PropertyGraph {
    /// The one that the user named comes last.
    files: Vec<(Location, Arc<SourceFile>)>,
    metamodel: Option<Property>,
    /// The first value whose type only a metamodel can tell.
    ambiguity: Option<Diagnostic>,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

pub struct Node {
    pub id: String,
    pub kind: Option<String>,
    pub properties: Vec<Property>,
    pub span: Span,
}

pub struct Edge {
    pub ends: [String; 2],
    pub kind: Option<String>,
    pub properties: Vec<Property>,
    pub span: Span,
}

#[derive(Clone)]
pub struct Property {
    name: String,
    text: String,
    /// As the file declares it, or as it looks. A metamodel overrides that.
    ty: Type,
    span: Span,
}

impl Property {
    pub fn new(name: &str, text: String, ty: Type, span: Span) -> Self {
        Self { name: name.into(), text, ty, span }
    }
}

fn take(properties: &mut Vec<Property>, name: &str) -> Option<Property> {
    properties.iter().position(|it| it.name == name).map(|index| properties.remove(index))
}

impl Node {
    fn new(id: &str, mut properties: Vec<Property>, span: Span) -> Self {
        let kind = take(&mut properties, KIND).map(|it| it.text);
        Self { id: id.into(), kind, properties, span }
    }
}

impl Edge {
    fn new(ends: [&str; 2], is_directed: bool, mut properties: Vec<Property>, span: Span) -> Self {
        let kind = take(&mut properties, KIND).map(|it| it.text);
        properties.extend(
            (!is_directed).then(|| Property::new(UNDIRECTED, "true".into(), Type::Bool, span.clone())),
        );
        Self { ends: ends.map(String::from), kind, properties, span }
    }
}

impl PropertyGraph {
    pub fn new(location: &Location, file: &Arc<SourceFile>) -> Self {
        Self {
            files: vec![(location.clone(), file.clone())],
            metamodel: None,
            ambiguity: None,
            nodes: Vec::new(),
            edges: Vec::new(),
        }
    }

    fn read(location: &Location, library: &Library) -> Result<Self> {
        let (file, path) = (library.read_original(location)?, location.path());
        let mut graph = Self::new(location, &file);
        if has_ending(path, &["csv"]) {
            tables::read(&mut graph, library)?;
        } else if has_ending(path, &["gxl"]) {
            gxl::read(&mut graph, &file)?;
        } else {
            graphml::read(&mut graph, &file)?;
        }
        Ok(graph)
    }

    /// Adds a node of the graph that is inside `holder`, or of the outermost.
    fn add_node(&mut self, node: Node, holder: Option<&str>) {
        if let Some(holder) = holder {
            let edge = Edge::new([holder, &node.id], true, Vec::new(), node.span.clone());
            self.edges.push(Edge { kind: Some(HOLDS.into()), ..edge });
        }
        self.nodes.push(node);
    }

    /// A model has no attributes of its own, so those of a graph get a node.
    fn describe(&mut self, mut properties: Vec<Property>, holder: Option<&str>, span: Span) {
        self.metamodel = take(&mut properties, METAMODEL).or(self.metamodel.take());
        if !properties.is_empty() {
            let id = format!("{}(graph)", holder.unwrap_or(""));
            self.add_node(Node { id, kind: Some("Graph".into()), properties, span }, holder);
        }
    }
}

/// The metamodel that the file names, or else the file itself.
pub fn metamodel(location: &Location, library: &Library) -> Result<Location> {
    if library.read_original(location)?.text.contains(METAMODEL)
        && let Some(named) = PropertyGraph::read(location, library)?.metamodel
    {
        return library.metamodel(named.text.trim(), location).map_err(|error| error.at(&named.span));
    }
    Ok(location.clone())
}

pub fn read(location: &Location, metamodel: &Arc<Metamodel>) -> Result<Model> {
    PropertyGraph::read(location, &metamodel.library)?.into_model(metamodel)
}

/// The metamodel that the file implies, as YAML.
pub fn infer(location: &Location, library: &Library) -> Result<String> {
    let mut graph = PropertyGraph::read(location, library)?;
    graph.ambiguity.take().map_or_else(|| Ok(graph.implied_metamodel()), Err)
}
