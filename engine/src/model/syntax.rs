//! Textual syntaxes: front ends that read and write the models of one metamodel in a language of its own.

use super::{Model, Origin};
use crate::graph::Graph;
use crate::ids::{AttributeId, NodeId};
use crate::metamodel::Metamodel;
use crate::text::{Diagnostics, Library, Location, SourceFile, Span};
use crate::value::Value;
use graphwright_runtime::{Streams, Text};
use indexmap::IndexMap;
use std::path::Path;
use std::sync::Arc;

/// A program adds one to its library with [`Library::with`].
pub struct Syntax {
    /// The bundled name of the metamodel.
    pub metamodel: &'static str,
    /// The endings of its files, without the dot.
    pub extensions: &'static [&'static str],
    /// Reads a file. The metamodel has at least the types of the bundled one.
    pub read: fn(&Location, &Arc<Metamodel>) -> Result<Model, Diagnostics>,
    /// The text of a model that conforms.
    pub write: fn(&Model) -> Result<String, Diagnostics>,
}

impl Syntax {
    /// That of the file, by its ending. YAML and JSON have none.
    pub fn of(path: &Path, library: &Library) -> Option<&'static Self> {
        let ending = path.extension()?.to_str()?.to_lowercase();
        library.additions::<Self>().find(|syntax| syntax.extensions.contains(&&*ending))
    }
}

/// Makes a model whose nodes know their places in its files. It panics at a name that the metamodel lacks.
pub struct Builder {
    graph: Graph,
    ids: Vec<Text>,
    origin: Origin,
}

impl Builder {
    /// The model's own file comes last.
    pub fn new(metamodel: &Arc<Metamodel>, files: Vec<(Location, Arc<SourceFile>)>) -> Self {
        let whole = (files.len() as u32 - 1, 0..0);
        let origin = Origin { files, whole, nodes: Vec::new(), edges: Vec::new(), is_saved_state: false };
        Self { graph: Graph::new(metamodel.clone()), ids: Vec::new(), origin }
    }

    /// No two nodes may have one `id`.
    pub fn add_node(&mut self, id: &str, ty: &str, span: &Span, values: Vec<(&str, Value)>) -> NodeId {
        let metamodel = self.graph.metamodel().clone();
        let (index, _, ty) = metamodel.node_types.get_full(ty).expect("the type is declared");
        let file = self.origin.files.iter().rposition(|(_, file)| Arc::ptr_eq(file, &span.file));
        let written = span.range().start as u32..span.range().end as u32;
        self.origin.nodes.push((file.expect("the span is in one of the files") as u32, written));
        self.ids.push(id.into());
        self.graph
            .create_node(crate::ids::NodeTypeId(index as u16), by_slot(&metamodel, &ty.attributes, values))
    }

    pub fn add_edge(&mut self, ends: [NodeId; 2], name: &str, values: Vec<(&str, Value)>) {
        let metamodel = self.graph.metamodel().clone();
        let ty = metamodel[self.graph.type_of(ends[0])].edges[name];
        self.graph.create_edge(ty, ends, by_slot(&metamodel, &metamodel[ty].attributes, values));
    }

    pub fn finish(mut self) -> Model {
        self.graph.name_nodes(self.ids, 0);
        Model { graph: self.graph, streams: Streams::default(), origin: Some(Arc::new(self.origin)) }
    }
}

fn by_slot(
    metamodel: &Metamodel,
    attributes: &IndexMap<Text, AttributeId>,
    values: Vec<(&str, Value)>,
) -> Vec<(u16, Value)> {
    values.into_iter().map(|(name, value)| (metamodel[attributes[name]].slot, value)).collect()
}
