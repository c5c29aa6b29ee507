//! Writes a graph as a state, and makes a graph that state again.
//!
//! A state is these words, packed: its streams, the words of the program, the cells of the anchors, the labels
//! of the anchors that may go, the number of free nodes and their labels, and the edges. Vertex 0 stands for
//! the program, whose edges lead to the nodes in its variables. The anchors follow, and then the free nodes.

use super::layout::{Field, Layout};
use super::order::{Edge, Shape, Sorter};
use super::words::{mix, pack, unpack};
use super::{Table, Values};
use graphwright_engine::expr::Evaluator;
use graphwright_engine::graph::{Graph, Mark};
use graphwright_engine::ids::{Direction, EdgeId, EdgeTypeId, Element, NodeId, NodeTypeId};
use graphwright_engine::model::Model;
use graphwright_engine::value::Value;
use graphwright_runtime::{Data, Stream};
use std::sync::Arc;

/// What a state holds beside its graph.
#[derive(Default)]
pub struct Extra {
    pub words: Vec<u64>,
    pub nodes: Vec<NodeId>,
}

pub struct Codec<'a> {
    layout: &'a Layout,
    pub values: Values<'a>,
    /// By node id.
    vertices: Vec<u32>,
    /// By vertex, while a state is loaded.
    nodes: Vec<NodeId>,
    shape: Shape,
    sorter: Sorter,
    /// By free vertex, its place in the canonical order.
    places: Vec<u32>,
    words: Vec<u64>,
    row: Vec<Value>,
    /// The base, once a state has been loaded over it.
    base: Option<Mark>,
    /// The word for the streams of that state. Those of the base have 0.
    streams: u64,
}

fn chain(graph: &Graph, ty: NodeTypeId) -> impl Iterator<Item = NodeId> {
    std::iter::successors(graph.first_node(ty), |&node| graph.next_node(node))
}

impl<'a> Codec<'a> {
    pub fn new(layout: &'a Layout, table: &'a Table) -> Self {
        let (vertices, nodes, shape, sorter, places, words, row) = Default::default();
        let values = Values::new(table);
        let mut codec = Self {
            layout,
            values,
            vertices,
            nodes,
            shape,
            sorter,
            places,
            words,
            row,
            base: None,
            streams: 0,
        };
        codec.nodes.push(NodeId(0));
        for (vertex, anchor) in (1..).zip(&layout.anchors) {
            codec.number(anchor.node, vertex);
            codec.nodes.push(anchor.node);
        }
        codec
    }

    #[inline(always)]
    fn number(&mut self, node: NodeId, vertex: u32) {
        if self.vertices.len() <= node.index() {
            self.vertices.resize(2 * node.index() + 1, 0);
        }
        self.vertices[node.index()] = vertex;
    }

    /// Adds the state of the evaluator to `out`.
    pub fn encode(&mut self, evaluator: &Evaluator, extra: &Extra, out: &mut Vec<u8>) {
        let (graph, layout, mut words) =
            (&evaluator.model.graph, self.layout, std::mem::take(&mut self.words));
        let has_drawn = evaluator.draws.as_ref().is_some_and(|draws| !draws.is_empty());
        words.clear();
        words.push(if has_drawn { self.streams_word(&evaluator.model) } else { self.streams });
        words.push(extra.words.len() as u64);
        words.extend(&extra.words);
        let cell = |(node, field): &(NodeId, Field)| {
            self.values.word(graph.node_value(*node, field.slot)).0 ^ field.usual
        };
        words.extend(layout.cells.iter().map(cell));
        for &index in &layout.unstable {
            let node = layout.anchors[index].node;
            if graph.contains(Element::Node(node)) && layout.is_anchor(graph, node) {
                self.number(node, index as u32 + 1);
                self.label(graph, node, &mut words);
            } else {
                words.push(0);
            }
        }
        self.add_free_nodes(graph, &mut words);
        self.collect_edges(graph, extra);
        if !self.shape.labels.is_empty() {
            self.add_in_order(&mut words);
        }
        self.shape.edges.sort_unstable();
        let mut source = 0;
        for edge in &self.shape.edges {
            words.extend(
                [edge.source - std::mem::replace(&mut source, edge.source), edge.ty, edge.target]
                    .map(u64::from),
            );
            words.extend(self.has_values(edge.ty).then_some(u64::from(edge.values)));
        }
        pack(&words, out);
        self.words = words;
    }

    /// The type of an edge in a state is 0 for the program's, and otherwise one more than its own.
    #[inline(always)]
    fn has_values(&self, ty: u32) -> bool {
        ty > 0
            && (!self.layout.edge_fields[ty as usize - 1].is_empty()
                || self.layout.has_arrivals[ty as usize - 1])
    }

    /// Adds the type and the values of a node, and gives their hash.
    #[inline(always)]
    fn label(&mut self, graph: &Graph, node: NodeId, words: &mut Vec<u64>) -> u64 {
        let ty = graph.type_of(node);
        words.push(u64::from(ty.0) + 1);
        self.layout.node_fields[ty.index()].iter().fold(mix(0, ty.0.into()), |hash, field| {
            let (word, digest) = self.values.word(graph.node_value(node, field.slot));
            words.push(word ^ field.usual);
            mix(hash, digest)
        })
    }

    /// Those whose age counts come first, by age. The others wait in the shape for their order.
    fn add_free_nodes(&mut self, graph: &Graph, words: &mut Vec<u64>) {
        let layout = self.layout;
        let free = |is_ranked: bool| {
            let types = layout.free_types.iter().filter(move |ty| ty.1 == is_ranked);
            types.flat_map(|ty| chain(graph, ty.0)).filter(|&node| !layout.is_anchor(graph, node))
        };
        let (mut ranked, count_at): (Vec<_>, _) = (free(true).collect(), words.len());
        ranked.sort_unstable_by_key(|&node| graph.serial(node));
        words.push(0);
        let mut vertex = layout.anchors.len() as u32 + 1;
        for node in ranked {
            self.label(graph, node, words);
            self.number(node, vertex);
            vertex += 1;
        }
        let mut labels = std::mem::take(&mut self.shape.words);
        labels.clear();
        self.shape.labels.clear();
        self.shape.fixed = vertex;
        free(false).for_each(|node| {
            let (start, hash) = (labels.len(), self.label(graph, node, &mut labels));
            self.shape.labels.push((hash, start..labels.len()));
            self.number(node, vertex);
            vertex += 1;
        });
        self.shape.words = labels;
        words[count_at] = u64::from(vertex) - layout.anchors.len() as u64 - 1;
    }

    fn collect_edges(&mut self, graph: &Graph, extra: &Extra) {
        self.shape.edges.clear();
        for (position, node) in (0..).zip(&extra.nodes) {
            let (target, hash) = (self.vertices[node.index()], mix(0, position.into()));
            self.shape.edges.push(Edge { source: 0, ty: 0, position, target, hash, values: 0 });
        }
        let last_anchor = self.layout.anchors.len() as u32;
        for links in self.layout.links.iter().filter(|links| graph.edge_count(links.ty) > 0) {
            let ty = u32::from(links.ty.0) + 1;
            let (plain, has_values) = (mix(0, u64::from(ty) << 32), self.has_values(ty));
            links.sources.iter().flat_map(|&ty| chain(graph, ty)).for_each(|node| {
                let source = self.vertices[node.index()];
                for (position, edge) in (0..).zip(graph.edges(node, links.ty, Direction::Out)) {
                    let target = self.vertices[graph.target(edge).index()];
                    if links.is_lasting && source.max(target) <= last_anchor {
                        continue;
                    }
                    let position = if links.is_ordered { position } else { 0 };
                    let (values, digest) = if has_values { self.edge_values(graph, edge) } else { (0, 0) };
                    let hash = plain.wrapping_add(digest).wrapping_add(u64::from(position) << 16);
                    self.shape.edges.push(Edge { source, ty, position, target, hash, values: values as u32 });
                }
            });
        }
    }

    fn edge_values(&mut self, graph: &Graph, edge: EdgeId) -> (u64, u64) {
        let ty = graph.edge_type(edge);
        match &self.layout.edge_fields[ty.index()][..] {
            all if self.layout.has_arrivals[ty.index()] => {
                let earlier = graph.edges(graph.target(edge), ty, Direction::In).take_while(|&it| it != edge);
                let values = all.iter().map(|it| graph.edge_value(edge, it.slot).clone());
                self.values.listed(&Value::list(values.chain([Value::Int(earlier.count() as i64)])))
            }
            [only] => self.values.listed(graph.edge_value(edge, only.slot)),
            all => {
                self.values.listed(&Value::list(all.iter().map(|it| graph.edge_value(edge, it.slot).clone())))
            }
        }
    }

    /// Adds the labels that wait in the shape, and renumbers the edges to fit.
    fn add_in_order(&mut self, words: &mut Vec<u64>) {
        self.sorter.sort(&self.shape);
        self.places.resize(self.shape.labels.len(), 0);
        for (place, &(_, free)) in (self.shape.fixed..).zip(&self.sorter.order) {
            self.places[free as usize] = place;
            words.extend(self.shape.label(free).iter().copied());
        }
        let fixed = self.shape.fixed;
        let place = |vertex: u32| vertex.checked_sub(fixed).map_or(vertex, |free| self.places[free as usize]);
        for edge in &mut self.shape.edges {
            (edge.source, edge.target) = (place(edge.source), place(edge.target));
        }
    }

    fn streams_word(&mut self, model: &Model) -> u64 {
        let saved = |(name, state): &(_, Data)| (Clone::clone(name), Value::Str(state.to_string().into()));
        let streams = model.streams.to_data().entries().iter().map(saved).collect();
        self.values.listed(&Value::Map(Arc::new(streams))).0 + 1
    }

    /// Whether code has drawn random numbers on the way to the state that was loaded last.
    pub fn has_drawn(&self) -> bool {
        self.streams != 0
    }

    /// Makes a copy of the layout's base, which only this codec has changed, the state in `bytes`.
    pub fn decode(&mut self, bytes: &[u8], model: &mut Model, extra: &mut Extra) {
        let (layout, mut unpacked) = (self.layout, std::mem::take(&mut self.words));
        unpacked.clear();
        unpack(bytes, &mut unpacked);
        let words = &mut Reader(unpacked.iter());
        self.load_streams(words.take(), model);
        let graph = &mut model.graph;
        self.base.take().into_iter().for_each(|base| graph.roll_back(base));
        self.base = Some(graph.mark());
        extra.words.clear();
        extra.words.extend((0..words.take()).map(|_| words.take()));
        for (node, field) in &layout.cells {
            if let word @ 1.. = words.take() {
                graph.set(
                    Element::Node(*node),
                    field.attribute,
                    self.values.value(word ^ field.usual, field.ty),
                );
            }
        }
        layout.unstable.iter().for_each(|&index| self.load_anchor(index, words, graph));
        self.nodes.truncate(layout.anchors.len() + 1);
        for _ in 0..words.take() {
            let node = self.load_node(NodeTypeId(words.take() as u16 - 1), words, graph);
            self.nodes.push(node);
        }
        extra.nodes.clear();
        let (mut source, mut arrivals) = (0, Vec::new());
        while words.0.len() > 0 {
            source += words.take() as usize;
            match (words.take() as u32, self.nodes[words.take() as usize]) {
                (0, target) => extra.nodes.push(target),
                (ty, target) => {
                    let values = if self.has_values(ty) { words.take() } else { 0 };
                    let edge =
                        Stored { ty: EdgeTypeId(ty as u16 - 1), ends: [self.nodes[source], target], values };
                    if layout.has_arrivals[edge.ty.index()] {
                        arrivals.push(edge)
                    } else {
                        self.load_edge(edge, graph)
                    }
                }
            }
        }
        if !arrivals.is_empty() {
            self.load_arrivals(&arrivals, graph);
        }
        self.words = unpacked;
    }

    fn load_streams(&mut self, word: u64, model: &mut Model) {
        if std::mem::replace(&mut self.streams, word) == word {
            return;
        }
        model.streams = self.layout.base.streams.clone();
        if let Some(number) = word.checked_sub(1) {
            for (name, saved) in self.values.look_up(number).as_map() {
                model.streams.set(name.clone(), Stream::restore(saved.as_text()).unwrap_or_default());
            }
        }
    }

    fn load_anchor(&mut self, index: usize, words: &mut Reader<'_>, graph: &mut Graph) {
        let anchor = &self.layout.anchors[index];
        match words.take().checked_sub(1).map(|ty| NodeTypeId(ty as u16)) {
            None => graph.delete_node(anchor.node),
            Some(ty) if ty == anchor.ty => {
                for field in &self.layout.node_fields[ty.index()] {
                    let value = self.values.value(words.take() ^ field.usual, field.ty);
                    graph.set(Element::Node(anchor.node), field.attribute, value);
                }
            }
            Some(ty) => {
                let stand_in = self.load_node(ty, words, graph);
                graph.exchange([anchor.node, stand_in]);
                graph.delete_node(stand_in);
            }
        }
    }

    fn load_node(&mut self, ty: NodeTypeId, words: &mut Reader<'_>, graph: &mut Graph) -> NodeId {
        self.row.clone_from(&graph.metamodel()[ty].defaults);
        for field in &self.layout.node_fields[ty.index()] {
            if let word @ 1.. = words.take() {
                self.row[usize::from(field.slot)] = self.values.value(word ^ field.usual, field.ty);
            }
        }
        graph.add_node(ty, &self.row)
    }

    /// Adds edges so that each gets its place at its target, and also at its source where that counts.
    fn load_arrivals(&mut self, edges: &[Stored], graph: &mut Graph) {
        let mut waiting = Vec::new();
        for leaving in edges.chunk_by(|a, b| (a.ty, a.ends[0]) == (b.ty, b.ends[0])) {
            let is_ordered = self.layout.links.iter().any(|it| it.ty == leaving[0].ty && it.is_ordered);
            for (position, &edge) in (0..).zip(leaving) {
                let arrival = self.values.look_up(edge.values).as_list().back().map_or(0, Value::as_int);
                waiting.push((arrival as u32, is_ordered.then_some(position), edge));
            }
        }
        waiting.sort_by_key(|&(arrival, position, _)| (arrival, position));
        while !waiting.is_empty() {
            let count = waiting.len();
            waiting.retain(|&(arrival, position, edge)| {
                let is_due = graph.degree(edge.ends[1], edge.ty, Direction::In) >= arrival
                    && position.is_none_or(|it| graph.degree(edge.ends[0], edge.ty, Direction::Out) >= it);
                if is_due {
                    self.load_edge(edge, graph);
                }
                !is_due
            });
            // Only a merge can set the two orders against each other.
            if waiting.len() == count {
                self.load_edge(waiting.remove(0).2, graph);
            }
        }
    }

    #[inline(always)]
    fn load_edge(&mut self, Stored { ty, ends, values }: Stored, graph: &mut Graph) {
        self.row.clone_from(&graph.metamodel()[ty].defaults);
        match &self.layout.edge_fields[ty.index()][..] {
            [] => {}
            [only] if !self.layout.has_arrivals[ty.index()] => {
                self.row[usize::from(only.slot)] = self.values.look_up(values)
            }
            all => {
                for (field, value) in all.iter().zip(self.values.look_up(values).as_list()) {
                    self.row[usize::from(field.slot)] = value.clone();
                }
            }
        }
        graph.add_edge(ty, ends, &self.row);
    }
}

/// An edge as a state has it.
#[derive(Clone, Copy)]
struct Stored {
    ty: EdgeTypeId,
    ends: [NodeId; 2],
    values: u64,
}

struct Reader<'w>(std::slice::Iter<'w, u64>);

impl Reader<'_> {
    #[inline(always)]
    fn take(&mut self) -> u64 {
        self.0.next().copied().unwrap_or(0)
    }
}
