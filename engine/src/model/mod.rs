//! Models: a graph, its random streams, and where its parts stand in their file.

mod conformance;
mod history;
mod read;
mod target;
mod write;

pub use history::Snapshot;
pub use write::Detail;

use crate::graph::Graph;
use crate::ids::{Element, NodeId};
use crate::metamodel::Metamodel;
use crate::text::{SourceFile, Span};
use crate::value::Value;
use graphwright_runtime::{Data, Streams, Text, ToData};
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone)]
pub struct Model {
    pub graph: Graph,
    pub streams: Streams,
    origin: Option<Arc<Origin>>,
}

/// Where a model's elements are written.
struct Origin {
    file: Arc<SourceFile>,
    /// The `nodes` key, which stands for the model as a whole.
    whole: Range<u32>,
    /// By serial number.
    nodes: Vec<Range<u32>>,
    /// By id, with the ends, since a rule may give the id to another edge.
    edges: Vec<([NodeId; 2], Range<u32>)>,
    is_saved_state: bool,
}

impl Model {
    pub fn new(graph: Graph) -> Self {
        Self { graph, streams: Streams::default(), origin: None }
    }

    pub fn metamodel(&self) -> &Arc<Metamodel> {
        self.graph.metamodel()
    }

    /// Whether a run wrote its file, which therefore holds no comments or layout to lose.
    pub fn is_saved_state(&self) -> bool {
        self.origin.as_ref().is_some_and(|origin| origin.is_saved_state)
    }

    /// The node with this id.
    pub fn find(&self, id: &str) -> Option<NodeId> {
        self.graph.nodes_of(self.metamodel().any_node()).find(|&node| self.graph.name(node) == id)
    }

    /// Where a node, an edge or a piece of code is written; for anything else, the whole model.
    pub fn place_of(&self, value: &Value) -> Option<Span> {
        let origin = self.origin.as_ref()?;
        let written = match value {
            Value::Code(code) if Arc::ptr_eq(&code.0.span.file, &origin.file) => {
                return Some(code.0.span.clone());
            }
            Value::Node(node) => origin.nodes.get(self.graph.serial(*node) as usize),
            Value::Edge(edge) => {
                let ends = [self.graph.source(*edge), self.graph.target(*edge)];
                match origin.edges.get(edge.index()).filter(|(written_ends, _)| *written_ends == ends) {
                    Some((_, written)) => Some(written),
                    None => return self.place_of(&Value::Node(ends[0])),
                }
            }
            _ => None,
        };
        let written = written.unwrap_or(&origin.whole);
        Some(origin.file.span(written.start as usize..written.end as usize))
    }

    /// The node that holds the clock, in a timed formalism.
    #[inline]
    pub fn clock(&self) -> Option<NodeId> {
        self.graph.first_node(self.metamodel().time.as_ref()?.holder)
    }

    /// The simulated time, in a timed formalism.
    pub fn time(&self) -> Option<f64> {
        let attribute = self.metamodel().time.as_ref()?.clock;
        Some(self.graph.get(Element::Node(self.clock()?), attribute).as_float())
    }

    /// False if the formalism has no clock.
    pub fn set_end_time(&mut self, end: f64) -> bool {
        let place = self.clock().zip(self.metamodel().time.as_ref().map(|time| time.end));
        place
            .map(|(clock, attribute)| self.graph.set(Element::Node(clock), attribute, Value::Float(end)))
            .is_some()
    }

    /// Each component with its record of reported variables.
    pub fn variables(&self) -> Vec<(Text, Data)> {
        let metamodel = self.metamodel();
        let mut variables = Vec::new();
        for &(ty, attribute) in metamodel.time.iter().flat_map(|time| &time.variables) {
            for node in self.graph.nodes_in_order(metamodel[ty].concrete) {
                let record = match self.graph.get(Element::Node(node), attribute) {
                    record @ Value::Record(_) => record.to_data(),
                    single => Data::map([(&metamodel[attribute].name, single.to_data())]),
                };
                variables.push((self.graph.name(node), record));
            }
        }
        variables
    }
}
