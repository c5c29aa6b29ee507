//! Which nodes of a step are retyped or merged, and what becomes of each.

use super::handover::hand_over;
use crate::graph::Graph;
use crate::ids::{AttributeId, Element, NodeId};
use crate::rules::Births;
use crate::rules::Retyping;
use crate::text::Result;
use crate::value::Value;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

#[derive(Default)]
pub struct Restructuring<'a> {
    /// Each node that is retyped, and its stand-in.
    stand_ins: IndexMap<NodeId, NodeId, FxBuildHasher>,
    carried: Vec<Carried<'a>>,
    /// Each node that goes, with the one that takes its place.
    heirs: FxHashMap<NodeId, NodeId>,
    /// The nodes that are merged into each, in order.
    absorbed: IndexMap<NodeId, Vec<NodeId>, FxBuildHasher>,
}

/// A value that was copied from a node to its stand-in.
struct Carried<'a> {
    retyping: &'a Retyping,
    nodes: [NodeId; 2],
    attributes: [AttributeId; 2],
    value: Value,
}

impl<'a> Restructuring<'a> {
    pub fn clear(&mut self) {
        if !self.heirs.is_empty() {
            *self = Self::default();
        }
    }

    /// The stand-in that the node has from an earlier retyping in this step, which must agree.
    pub fn stand_in(&self, graph: &Graph, retyping: &Retyping, node: NodeId) -> Result<Option<NodeId>> {
        match self.stand_ins.get(&node) {
            Some(&earlier) if graph.type_of(earlier) != retyping.new.ty => {
                let [first, second] =
                    [graph.type_of(earlier), retyping.new.ty].map(|ty| &graph.metamodel()[ty].name);
                let message = format!("one step retypes {} as both {first} and {second}", graph.name(node));
                Err(retyping.span.error(message).with_hint("let only one of the two match it"))
            }
            earlier => Ok(earlier.copied()),
        }
    }

    /// Makes a stand-in with these values, but for those that it takes from the node.
    pub fn retype(
        &mut self,
        graph: &mut Graph,
        retyping: &'a Retyping,
        old: NodeId,
        row: &[Value],
    ) -> NodeId {
        let (old_type, new) = (graph.type_of(old), graph.add_stand_in(old, retyping.new.ty, row));
        for &(_, attributes @ [from, to]) in retyping.carried.iter().filter(|(ty, _)| *ty == old_type) {
            let value = graph.get(Element::Node(old), from).clone();
            graph.set(Element::Node(new), to, value.clone());
            self.carried.push(Carried { retyping, nodes: [old, new], attributes, value });
        }
        self.stand_ins.insert(old, new);
        self.heirs.insert(new, old);
        new
    }

    /// Gives each stand-in what `do` has changed through another variable for its node.
    pub fn reconcile(&mut self, graph: &mut Graph) -> Result<()> {
        for Carried { retyping, nodes: [old, new], attributes: [from, to], value } in self.carried.drain(..) {
            let changed = |node, attribute| {
                let now = graph.get(Element::Node(node), attribute);
                // NaN differs from itself, but its digest does not.
                (*now != value && now.digest() != value.digest()).then(|| now.clone())
            };
            match (changed(old, from), changed(new, to)) {
                (None, _) => {}
                (Some(value), None) => graph.set(Element::Node(new), to, value),
                (Some(_), Some(_)) => {
                    let (node, name) = (graph.name(old), &graph.metamodel()[to].name);
                    let error = retyping.span.error(format!(
                        "`{name}` of {node} is changed both through this variable and through another"
                    ));
                    return Err(error.with_hint("change it through one, or retype it in a step of its own"));
                }
            }
        }
        Ok(())
    }

    /// After an error, the nodes stay as they were.
    pub fn abandon(&mut self, graph: &mut Graph) {
        self.stand_ins.values().for_each(|&stand_in| graph.delete_node(stand_in));
    }

    pub fn merge(&mut self, kept: NodeId, other: NodeId) {
        let (kept, other) = (self.heir(kept), self.heir(other));
        if kept != other {
            self.heirs.insert(other, kept);
            self.absorbed.entry(kept).or_default().push(other);
        }
    }

    /// The node that this one will have become.
    pub fn heir(&mut self, mut node: NodeId) -> NodeId {
        let last =
            std::iter::successors(Some(node), |node| self.heirs.get(node).copied()).last().unwrap_or(node);
        // The way is shortened, so that a long chain of merges is walked once.
        while let Some(next) = self.heirs.get_mut(&node) {
            node = std::mem::replace(next, last);
        }
        last
    }

    pub fn perform(&mut self, graph: &mut Graph, births: &mut Births) {
        if self.heirs.is_empty() {
            return;
        }
        self.stand_ins.iter().for_each(|(&node, &stand_in)| graph.exchange([node, stand_in]));
        let only_retyped = self.stand_ins.keys().filter(|node| !self.absorbed.contains_key(*node));
        let staying = self.absorbed.keys().chain(only_retyped).filter(|node| !self.heirs.contains_key(node));
        let mut givers = IndexMap::default();
        for &heir in staying {
            let mut waiting = vec![heir];
            while let Some(node) = waiting.pop() {
                // A retyped node's old edges are now at the id of its stand-in, and go before its new ones.
                match self.stand_ins.get(&node) {
                    Some(&shell) => givers.extend([(shell, heir), (node, heir)]),
                    None => givers.extend((node != heir).then_some((node, heir))),
                }
                waiting.extend(self.absorbed.get(&node).into_iter().flatten().rev());
            }
        }
        hand_over(graph, &givers, births);
    }
}
