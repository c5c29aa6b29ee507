//! Which parts of a graph a state must spell out.
//!
//! An anchor is a node of the model that every isomorphism between states must map to itself: its name
//! counts, or what no rule changes sets it apart. Anchors need no canonical order, and of them a state holds
//! only what rules can change. All other nodes are free.

use super::{Effects, Table, Values};
use graphwright_engine::compare::{Labelled, Partition};
use graphwright_engine::graph::Graph;
use graphwright_engine::ids::{AttributeId, Direction, EdgeTypeId, Element, NodeId, NodeTypeId};
use graphwright_engine::metamodel::Metamodel;
use graphwright_engine::model::Model;
use graphwright_engine::value::{Type, Value};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

/// An attribute that states hold.
#[derive(Clone, Copy)]
pub struct Field {
    pub attribute: AttributeId,
    pub slot: u16,
    pub ty: Type,
    /// The word of the value that it starts with, for which a state has a zero.
    pub usual: u64,
}

pub struct Anchor {
    pub node: NodeId,
    pub serial: u64,
    pub ty: NodeTypeId,
}

/// An edge type that states hold.
pub struct Links {
    pub ty: EdgeTypeId,
    pub sources: Vec<NodeTypeId>,
    pub is_ordered: bool,
    /// No rule changes such edges, so those between anchors stay in the base.
    pub is_lasting: bool,
}

pub struct Layout {
    /// The anchors, and the edges between them that last.
    pub base: Model,
    pub anchors: Vec<Anchor>,
    /// The attributes that may change, of the anchors that stay what they are.
    pub cells: Vec<(NodeId, Field)>,
    /// The anchors that may be deleted or retyped, by index.
    pub unstable: Vec<usize>,
    /// The types that free nodes may have, and whether the order of their creation counts.
    pub free_types: Vec<(NodeTypeId, bool)>,
    /// By node type, and by edge type.
    pub node_fields: Vec<Vec<Field>>,
    pub edge_fields: Vec<Vec<Field>>,
    pub links: Vec<Links>,
    /// By edge type: whether the order in which such edges arrive at a node counts.
    pub has_arrivals: Vec<bool>,
    /// By node id, the index of the anchor that has it at the start.
    indexes: Vec<Option<u32>>,
}

impl Layout {
    pub fn new(
        model: &Model,
        effects: &Effects,
        ignored: &[AttributeId],
        symmetry: bool,
        table: &Table,
    ) -> Self {
        let (graph, metamodel, mut values) = (&model.graph, &**model.metamodel(), Values::new(table));
        let mut fields = |attributes: Vec<AttributeId>| -> Vec<_> {
            let field = |attribute: AttributeId| {
                let declared = &metamodel[attribute];
                Field {
                    attribute,
                    slot: declared.slot,
                    ty: declared.ty,
                    usual: values.word(&declared.default).0,
                }
            };
            attributes.into_iter().filter(|attribute| !ignored.contains(attribute)).map(field).collect()
        };
        let node_fields =
            metamodel.node_types.values().map(|ty| fields(ty.attributes.values().copied().collect()));
        let node_fields = node_fields.collect();
        let edge_fields =
            metamodel.edge_types.iter().map(|ty| fields(ty.attributes.values().copied().collect()));
        let mut layout = Self {
            edge_fields: edge_fields.collect(),
            node_fields,
            base: model.clone(),
            anchors: Vec::new(),
            cells: Vec::new(),
            unstable: Vec::new(),
            free_types: Vec::new(),
            links: Vec::new(),
            has_arrivals: metamodel
                .edge_type_ids()
                .map(|ty| effects.ordered[1].contains(ty.index()))
                .collect(),
            indexes: Vec::new(),
        };
        let mut free = effects.created.clone();
        for (node, is_anchor) in layout.classify(graph, effects, symmetry, &mut values) {
            if is_anchor {
                layout.add_anchor(graph, node, effects, &mut values);
            } else {
                free.grow_and_insert(graph.type_of(node).index());
                layout.base.graph.delete_node(node);
            }
        }
        layout.free_types =
            free.ones().map(|ty| (NodeTypeId(ty as u16), effects.ranked.contains(ty))).collect();
        for ty in metamodel.edge_type_ids() {
            let (is_lasting, is_ordered) =
                (lasts(metamodel, ty, effects), effects.ordered[0].contains(ty.index()));
            if is_lasting && layout.base.graph.edge_count(ty) == graph.edge_count(ty) {
                continue;
            }
            let sources = metamodel.end_types(ty, Direction::Out).iter().collect();
            let is_lasting = is_lasting && !is_ordered && !layout.has_arrivals[ty.index()];
            layout.links.push(Links { ty, sources, is_ordered, is_lasting });
            graph.edges_of(ty).filter(|_| !is_lasting).for_each(|edge| layout.base.graph.delete_edge(edge));
        }
        layout
    }

    /// Whether a node that exists is an anchor.
    #[inline(always)]
    pub fn is_anchor(&self, graph: &Graph, node: NodeId) -> bool {
        let index = self.indexes.get(node.index()).copied().flatten();
        index.is_some_and(|index| self.anchors[index as usize].serial == graph.serial(node))
    }

    /// Whether a node that exists is an anchor that every state has.
    pub fn lasts(&self, graph: &Graph, node: NodeId) -> bool {
        let index = self.indexes.get(node.index()).copied().flatten();
        self.is_anchor(graph, node)
            && index.is_some_and(|index| self.unstable.binary_search(&(index as usize)).is_err())
    }

    fn add_anchor(&mut self, graph: &Graph, node: NodeId, effects: &Effects, values: &mut Values<'_>) {
        let (ty, index) = (graph.type_of(node), self.anchors.len());
        self.anchors.push(Anchor { node, serial: graph.serial(node), ty });
        self.indexes.resize(self.indexes.len().max(node.index() + 1), None);
        self.indexes[node.index()] = Some(index as u32);
        if effects.unstable.contains(ty.index()) {
            return self.unstable.push(index);
        }
        for field in &self.node_fields[ty.index()] {
            if effects.written.contains(field.attribute.index()) {
                self.cells.push((
                    node,
                    Field { usual: values.word(graph.node_value(node, field.slot)).0, ..*field },
                ));
            }
        }
    }

    /// Each node, and whether it is an anchor. An isomorphism between states is a symmetry of the part that no
    /// rule changes, so it fixes every node that refining that part leaves alone in its cell.
    fn classify(
        &self,
        graph: &Graph,
        effects: &Effects,
        symmetry: bool,
        values: &mut Values<'_>,
    ) -> Vec<(NodeId, bool)> {
        let metamodel = graph.metamodel();
        let nodes = graph.nodes_in_order(metamodel.any_node());
        let numbers: FxHashMap<_, u32> = nodes.iter().copied().zip(0..).collect();
        let is_named = |ty: usize| !symmetry || effects.named.contains(ty) || effects.ranked.contains(ty);
        let is_lasting = |ty: usize| !effects.created.contains(ty) && !effects.unstable.contains(ty);
        let mut labels = IndexSet::<Vec<u64>>::new();
        let mut label = |head: [u64; 2], owner: Element, fields: &[Field]| {
            let fixed = fields.iter().filter(|field| !effects.written.contains(field.attribute.index()));
            let words = fixed
                .map(|field| graph.get(owner, field.attribute))
                .map(|value: &Value| values.word(value).0);
            labels.insert_full(head.into_iter().chain(words).collect()).0 as u32
        };
        let (mut colours, mut edges) = (Vec::new(), Vec::new());
        for (source, &node) in (0..).zip(&nodes) {
            let ty = graph.type_of(node).index();
            let name = if is_named(ty) { u64::from(source) + 1 } else { 0 };
            colours.push(label([ty as u64, name], Element::Node(node), &self.node_fields[ty]));
            for &kind in
                metamodel[graph.type_of(node)].edges.values().filter(|&&it| lasts(metamodel, it, effects))
            {
                for (position, edge) in (0..).zip(graph.edges(node, kind, Direction::Out)) {
                    let position = if effects.ordered[0].contains(kind.index()) { position } else { 0 };
                    let kind = label(
                        [kind.0.into(), position],
                        Element::Edge(edge),
                        &self.edge_fields[kind.index()],
                    );
                    edges.push([source, numbers[&graph.target(edge)], kind]);
                }
            }
        }
        let skeleton = Labelled::new(colours, edges);
        let mut partition = Partition::new(&skeleton);
        partition.refine();
        let is_anchor = |number: u32, ty: usize| {
            is_named(ty) || (is_lasting(ty) && partition.members(partition.cell_of(number)).len() == 1)
        };
        (0..)
            .zip(nodes)
            .map(|(number, node)| (node, is_anchor(number, graph.type_of(node).index())))
            .collect()
    }
}

/// Whether every state has just the edges of this type that the model has.
fn lasts(metamodel: &Metamodel, ty: EdgeTypeId, effects: &Effects) -> bool {
    let mut ends =
        Direction::BOTH.into_iter().flat_map(|direction| metamodel.end_types(ty, direction).iter());
    !effects.rewired.contains(ty.index())
        && !ends.any(|end| effects.unstable.contains(end.index()))
        && !metamodel[ty].attributes.values().any(|attribute| effects.written.contains(attribute.index()))
}
