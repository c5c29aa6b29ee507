//! Persistent snapshots. Each shares with the one before it all that a step did not touch.

use super::Model;
use crate::graph::{Graph, Mark};
use crate::ids::{Direction, EdgeTypeId, NodeId, NodeTypeId};
use crate::metamodel::Metamodel;
use crate::value::Value;
use graphwright_runtime::{Stream, Streams, Text};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The state of a model at one moment. Copying it takes constant time.
#[derive(Clone)]
pub struct Snapshot {
    metamodel: Arc<Metamodel>,
    /// By serial number.
    nodes: imbl::OrdMap<u64, Arc<NodeState>>,
    fresh: u64,
    start: Arc<Streams>,
    /// The streams that have been drawn from since `start`.
    drawn: imbl::OrdMap<Text, Stream>,
}

struct NodeState {
    name: Text,
    ty: NodeTypeId,
    values: Vec<(u16, Value)>,
    edges: Vec<EdgeState>,
}

struct EdgeState {
    ty: EdgeTypeId,
    /// A serial number.
    target: u64,
    values: Vec<(u16, Value)>,
}

impl NodeState {
    fn of(graph: &Graph, node: NodeId) -> Arc<Self> {
        let (metamodel, ty) = (graph.metamodel(), graph.type_of(node));
        let slots = |defaults: &[Value]| 0..defaults.len() as u16;
        let edges = graph.all_edges(node, Direction::Out).map(|edge| {
            let ty = graph.edge_type(edge);
            let values =
                slots(&metamodel[ty].defaults).map(|slot| (slot, graph.edge_value(edge, slot).clone()));
            EdgeState { ty, target: graph.serial(graph.target(edge)), values: values.collect() }
        });
        let values = slots(&metamodel[ty].defaults).map(|slot| (slot, graph.node_value(node, slot).clone()));
        Arc::new(Self { name: graph.name(node), ty, values: values.collect(), edges: edges.collect() })
    }
}

impl Snapshot {
    pub fn of(model: &Model) -> Self {
        let (graph, metamodel) = (&model.graph, model.metamodel().clone());
        let nodes =
            graph.nodes_of(metamodel.any_node()).map(|node| (graph.serial(node), NodeState::of(graph, node)));
        let start = Arc::new(model.streams.clone());
        Self { nodes: nodes.collect(), metamodel, fresh: graph.fresh(), start, drawn: imbl::OrdMap::new() }
    }

    /// The state now, if this was the state at `mark` and only the streams `drawn` have moved.
    pub(crate) fn advanced(&self, model: &mut Model, mark: &Mark, drawn: impl Iterator<Item = Text>) -> Self {
        let (mut next, graph) = (self.clone(), &model.graph);
        let (mut changed, deleted) = graph.changes_since(mark);
        changed.sort_unstable();
        changed.dedup();
        deleted.iter().for_each(|serial| _ = next.nodes.remove(serial));
        next.nodes.extend(changed.into_iter().map(|node| (graph.serial(node), NodeState::of(graph, node))));
        next.fresh = graph.fresh();
        next.drawn.extend(drawn.map(|name| (name.clone(), model.streams.get(&name).clone())));
        next
    }

    /// A model in this state, with the same ids, from which a run can continue.
    pub fn restore(&self) -> Model {
        let mut graph = Graph::new(self.metamodel.clone());
        let create = |(&serial, state): (&u64, &Arc<NodeState>)| {
            (serial, graph.create_node(state.ty, state.values.clone()))
        };
        let by_serial: FxHashMap<_, _> = self.nodes.iter().map(create).collect();
        for (serial, state) in &self.nodes {
            for edge in &state.edges {
                graph.create_edge(edge.ty, [by_serial[serial], by_serial[&edge.target]], edge.values.clone());
            }
        }
        graph.name_nodes(self.nodes.values().map(|state| state.name.clone()).collect(), self.fresh);
        let mut model = Model::new(graph);
        model.streams = Streams::clone(&self.start);
        self.drawn.iter().for_each(|(name, stream)| model.streams.set(name.clone(), stream.clone()));
        model
    }
}
