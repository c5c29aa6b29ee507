//! Models: a graph, its random streams, and where its parts stand in their file.

mod conformance;
mod files;
mod functions;
mod history;
mod interchange;
mod members;
mod read;
mod syntax;
mod target;
mod write;

pub use files::MODEL_KEYS;
pub use history::Snapshot;
pub use interchange::Interchange;
pub use read::STATE_KEYS;
pub use syntax::{Builder, Syntax};
pub use write::Detail;

use crate::graph::Graph;
use crate::ids::{Element, NodeId};
use crate::metamodel::Metamodel;
use crate::text::{Location, SourceFile, Span};
use crate::value::Value;
use graphwright_runtime::{Data, Streams, Text, ToData};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

#[derive(Clone)]
pub struct Model {
    pub graph: Graph,
    pub streams: Streams,
    origin: Option<Arc<Origin>>,
}

/// Where a model's elements are written.
struct Origin {
    /// Those that it imports, and last its own.
    files: Vec<(Location, Arc<SourceFile>)>,
    /// The `nodes` key, which stands for the model as a whole.
    whole: Place,
    /// By serial number.
    nodes: Vec<Place>,
    /// By id, with the ends, since a rule may give the id to another edge.
    edges: Vec<([NodeId; 2], Place)>,
    is_saved_state: bool,
}

/// One of [`Origin::files`], and a range of it.
type Place = (u32, Range<u32>);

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

    /// The files on disk that its own file imports.
    pub fn imports(&self) -> impl Iterator<Item = &Path> {
        let imported = self.origin.iter().flat_map(|origin| origin.files.iter().rev().skip(1));
        imported.filter_map(
            |(location, _)| if let Location::Disk(path) = location { Some(&**path) } else { None },
        )
    }

    /// The files that it was read from.
    pub fn sources(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.origin.iter().flat_map(|origin| &origin.files).map(|(_, file)| file)
    }

    /// The node with this id.
    pub fn find(&self, id: &str) -> Option<NodeId> {
        self.graph.nodes_of(self.metamodel().any_node()).find(|&node| self.graph.name(node) == id)
    }

    /// Where a node, an edge or a piece of code is written; for anything else, the whole model.
    pub fn place_of(&self, value: &Value) -> Option<Span> {
        let Some(origin) = &self.origin else {
            // Code that a transformation has passed on still knows where it was written.
            let Value::Code(code) = value else { return None };
            return Some(code.0.span.clone()).filter(|span| !span.range().is_empty());
        };
        let written = match value {
            Value::Code(code)
                if origin.files.iter().any(|(_, file)| Arc::ptr_eq(&code.0.span.file, file)) =>
            {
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
        let (file, written) = written.unwrap_or(&origin.whole);
        Some(origin.files[*file as usize].1.span(written.start as usize..written.end as usize))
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

    /// The events that the rules have counted themselves, in a formalism that does.
    #[inline]
    pub fn counted_events(&self) -> Option<i64> {
        let counter = self.metamodel().time.as_ref()?.counter?;
        Some(self.graph.get(Element::Node(self.clock()?), counter).as_int())
    }

    /// The time at which a run ends, in a timed formalism.
    pub fn end_time(&self) -> Option<f64> {
        Some(self.graph.get(Element::Node(self.clock()?), self.metamodel().time.as_ref()?.end).as_float())
    }

    /// False if the formalism has no clock.
    pub fn set_end_time(&mut self, end: f64) -> bool {
        let place = self.clock().zip(self.metamodel().time.as_ref().map(|time| time.end));
        place
            .map(|(clock, attribute)| self.graph.set(Element::Node(clock), attribute, Value::Float(end)))
            .is_some()
    }

    /// False if the formalism takes no samples.
    pub fn set_sample(&mut self, interval: f64) -> bool {
        let place = self.clock().zip(self.metamodel().time.as_ref().and_then(|time| time.sample));
        place
            .map(|(clock, sample)| self.graph.set(Element::Node(clock), sample, Value::Float(interval)))
            .is_some()
    }

    /// Each component with its record of reported variables. Readings follow, without a component.
    pub fn variables(&self) -> Vec<(Text, Data)> {
        let metamodel = self.metamodel();
        let mut variables = Vec::new();
        for &(ty, attribute) in metamodel.time.iter().flat_map(|time| &time.variables) {
            for node in self.graph.nodes_in_order(metamodel[ty].concrete) {
                let record = match self.graph.get(Element::Node(node), attribute) {
                    record @ Value::Record(_) => record.to_data(),
                    single => Data::map([(&metamodel[attribute].name, single.to_data())]),
                };
                variables.push((self.graph.alias(node), record));
            }
        }
        if let Some((ty, lists)) = metamodel.time.as_ref().and_then(|time| time.readings) {
            for node in self.graph.nodes_in_order(metamodel[ty].concrete) {
                let [labels, values] = lists.map(|list| self.graph.get(Element::Node(node), list).as_list());
                let readings =
                    labels.iter().zip(values.iter()).map(|(label, value)| (label.as_text(), value.to_data()));
                variables.extend((!labels.is_empty()).then(|| (Text::default(), Data::map(readings))));
            }
        }
        variables
    }
}
