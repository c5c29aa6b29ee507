//! The end of a step that retypes or merges: nodes hand their edges over to those that stay.

use crate::graph::Graph;
use crate::ids::{AttributeId, Direction, EdgeId, EdgeTypeId, Element, NodeId};
use crate::rules::Births;
use crate::value::Value;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// Each node that gives up its edges, with its heir, in the order in which the heirs get them.
type Givers = IndexMap<NodeId, NodeId, FxBuildHasher>;
/// Each edge that stays, with its new type and ends.
type Kept = FxHashMap<EdgeId, (EdgeTypeId, [NodeId; 2])>;

/// Moves the edges, and deletes the givers that are not their own heirs.
pub fn hand_over(graph: &mut Graph, givers: &Givers, births: &mut Births) {
    let at_givers = |way| givers.keys().flat_map(|&node| graph.all_edges(node, way)).collect::<Vec<_>>();
    let edges = Direction::BOTH.map(at_givers);
    let (kept, mut dropped) = sort_out(graph, givers, &edges);
    // One end at a time, so that an edge between two givers takes its turn in the lists of both.
    for (way, edges) in Direction::BOTH.into_iter().zip(edges) {
        for edge in edges {
            let Some(&(ty, ends)) = kept.get(&edge) else { continue };
            if ty == graph.edge_type(edge) {
                graph.move_end(edge, way, ends[way as usize]);
            } else if way == Direction::Out {
                let values = shared_values(graph, edge, ty);
                births.note(Element::Edge(graph.create_edge(ty, ends, values)));
                dropped.push(edge);
            }
        }
    }
    dropped.into_iter().for_each(|edge| graph.delete_edge(edge));
    givers.iter().filter(|(node, heir)| node != heir).for_each(|(&node, _)| graph.delete_node(node));
}

/// The edges that stay, and the rest. Of `unique` edges that would be equal, the one stays whose
/// source, and then whose target, comes first at its heir.
fn sort_out(graph: &Graph, givers: &Givers, [outgoing, incoming]: &[Vec<EdgeId>; 2]) -> (Kept, Vec<EdgeId>) {
    let (metamodel, old_ends) = (graph.metamodel(), |edge| [graph.source(edge), graph.target(edge)]);
    let from_others = incoming.iter().filter(|&&edge| !givers.contains_key(&graph.source(edge)));
    let mut edges: Vec<_> = outgoing.iter().chain(from_others).copied().collect();
    edges.sort_by_cached_key(|&edge| old_ends(edge).map(|end| givers.get_index_of(&end)));
    let (mut kept, mut dropped, mut taken) = (FxHashMap::default(), Vec::new(), FxHashSet::default());
    for edge in edges {
        let ends = old_ends(edge).map(|end| givers.get(&end).copied().unwrap_or(end));
        let has_unmoved_twin = |ty| {
            !ends.iter().any(|end| givers.contains_key(end)) && graph.edge_between(ty, ends, None).is_some()
        };
        let fitting = metamodel.edge_in_place_of(graph.edge_type(edge), ends.map(|end| graph.type_of(end)));
        match fitting
            .filter(|&ty| !metamodel[ty].unique || (taken.insert((ty, ends)) && !has_unmoved_twin(ty)))
        {
            Some(ty) => _ = kept.insert(edge, (ty, ends)),
            None => dropped.push(edge),
        }
    }
    (kept, dropped)
}

/// By slot, the values of an edge for the attributes that edges of type `ty` have too.
fn shared_values(graph: &Graph, edge: EdgeId, ty: EdgeTypeId) -> Vec<(u16, Value)> {
    let metamodel = graph.metamodel();
    let shared = |(name, &to): (_, &AttributeId)| {
        let from = *metamodel[graph.edge_type(edge)].attributes.get(name)?;
        let value = graph.get(Element::Edge(edge), from);
        (metamodel[from].ty == metamodel[to].ty).then(|| (metamodel[to].slot, value.clone()))
    };
    metamodel[ty].attributes.iter().filter_map(shared).collect()
}
