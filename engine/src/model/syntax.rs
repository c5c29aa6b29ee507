//! Textual syntaxes: front ends that read and write the models of one metamodel in a language of its own.

use super::{Model, Origin, Place};
use crate::graph::Graph;
use crate::ids::{AttributeId, EdgeTypeId, NodeId, NodeTypeId};
use crate::metamodel::Metamodel;
use crate::text::{Diagnostic, Diagnostics, Library, Location, SourceFile, Span, has_ending};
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
        library.additions::<Self>().find(|syntax| has_ending(path, syntax.extensions))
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
        self.create_node(id, NodeTypeId(index as u16), span, by_slot(&metamodel, &ty.attributes, values))
    }

    /// As [`Builder::add_node`], with a concrete type, and with values by slot.
    pub fn create_node(
        &mut self,
        id: &str,
        ty: NodeTypeId,
        span: &Span,
        mut values: Vec<(u16, Value)>,
    ) -> NodeId {
        let metamodel = self.graph.metamodel();
        for attribute in metamodel[ty].attributes.values().map(|&id| &metamodel[id]) {
            if attribute.from_id && values.iter().all(|(slot, _)| *slot != attribute.slot) {
                values.push((attribute.slot, Value::Str(super::write::last_part(id).into())));
            }
        }
        self.origin.nodes.push(self.place(span));
        self.ids.push(id.into());
        self.graph.create_node(ty, values)
    }

    /// Adds an edge that knows its place, between nodes that it can join. A `unique` one that exists is not
    /// added again, and gives false.
    pub fn create_edge(
        &mut self,
        ty: EdgeTypeId,
        ends: [NodeId; 2],
        span: &Span,
        values: Vec<(u16, Value)>,
    ) -> bool {
        let is_new = !self.graph.metamodel()[ty].unique || self.graph.find_edge(ty, ends).is_none();
        if is_new {
            self.origin.edges.push((ends, self.place(span)));
            self.graph.create_edge(ty, ends, values);
        }
        is_new
    }

    fn place(&self, span: &Span) -> Place {
        let file = self.origin.files.iter().rposition(|(_, file)| Arc::ptr_eq(file, &span.file));
        let written = span.range().start as u32..span.range().end as u32;
        (file.expect("the span is in one of the files") as u32, written)
    }

    /// As [`Builder::finish`], with what a YAML file may leave out too: clocks, and the functions of code.
    pub fn complete(mut self) -> Result<Model, Diagnostic> {
        let metamodel = self.graph.metamodel().clone();
        for (ty, id) in metamodel.clocks() {
            if self.graph.node_count(ty) == 0 {
                if self.ids.contains(&id) {
                    return Err(Diagnostic::new(format!(
                        "the id `{id}` is taken, so the model needs a {} of its own",
                        metamodel[ty].name
                    )));
                }
                self.graph.create_node(ty, []);
                self.ids.push(id);
            }
        }
        let mut model = self.finish();
        super::functions::share(&mut model.graph);
        Ok(model)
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
