//! What a model can get wrong and still load: multiplicities and containment.

use super::Model;
use crate::ids::{Direction, EdgeTypeId, NodeId};
use crate::metamodel::Multiplicity;
use crate::text::Diagnostic;
use crate::value::Value;
use graphwright_runtime::report::counted;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::unionfind::UnionFind;

impl Model {
    /// Every way in which the model breaks its metamodel.
    pub fn nonconformities(&self) -> Vec<Diagnostic> {
        let (metamodel, mut findings) = (self.metamodel(), Vec::new());
        // A transformation starts with nothing of its target.
        let (types, edges) =
            metamodel.target.as_ref().map_or((usize::MAX, usize::MAX), |it| (it.first_type, it.first_edge));
        for ty in metamodel.node_types.values().take(types) {
            let count = ty.concrete.iter().map(|ty| self.graph.node_count(ty)).sum();
            if !ty.count.allows(count) {
                let surplus = ty
                    .count
                    .max
                    .and_then(|max| self.graph.nodes_in_order(ty.concrete).get(max as usize).copied());
                let found = counted(count.into(), "node");
                let message = format!("the model has {found} of type {}, and may have {}", ty.name, ty.count);
                findings.push(self.finding("multiplicity", surplus, message));
            }
        }
        for edge in metamodel.edge_type_ids().take(edges) {
            for direction in Direction::BOTH {
                self.check_degrees(edge, direction, &mut findings);
            }
        }
        self.check_containment(&mut findings);
        findings
    }

    fn finding(&self, check: &str, node: Option<NodeId>, message: String) -> Diagnostic {
        let mut finding = Diagnostic::new(message);
        finding.check = Some(check.into());
        finding.span = self.place_of(&node.map_or(Value::Unit, Value::Node));
        finding
    }

    fn check_degrees(&self, edge: EdgeTypeId, direction: Direction, findings: &mut Vec<Diagnostic>) {
        let (metamodel, ty) = (self.metamodel(), &self.metamodel()[edge]);
        let allowed = ty.counts[direction as usize];
        if allowed == Multiplicity::default() {
            return;
        }
        let far = &metamodel[ty.ends[direction.reverse() as usize]].name;
        let way = if direction == Direction::Out { "to" } else { "from" };
        for node in self.graph.nodes_of(metamodel.end_types(edge, direction)) {
            let degree = self.graph.degree(node, edge, direction);
            if !allowed.allows(degree) {
                let (id, found) =
                    (self.graph.name(node), counted(degree.into(), &format!("`{}` edge", ty.name)));
                let verb = if degree < allowed.min { "needs" } else { "may have" };
                let message = format!("{id} has {found} {way} {far}, and {verb} {allowed}");
                findings.push(self.finding("multiplicity", Some(node), message));
            }
        }
    }

    fn check_containment(&self, findings: &mut Vec<Diagnostic>) {
        let containing = self.metamodel().edge_type_ids().filter(|&edge| self.metamodel()[edge].contains);
        let edges = containing.flat_map(|edge| self.graph.edges_of(edge));
        let ends: Vec<_> = edges.map(|edge| (self.graph.source(edge).0, self.graph.target(edge).0)).collect();
        if is_forest(&ends) {
            return;
        }
        let holds = DiGraph::<(), ()>::from_edges(ends);
        let node = |index: NodeIndex| NodeId(index.index() as u32);
        let names = |nodes: &mut dyn Iterator<Item = NodeIndex>| {
            nodes.take(8).map(|index| self.graph.name(node(index))).collect::<Vec<_>>().join(", ")
        };
        for held in holds.node_indices() {
            let mut holders = holds.neighbors_directed(held, petgraph::Incoming);
            if holders.clone().nth(1).is_some() {
                let message = format!(
                    "{} has more than one container: {}",
                    self.graph.name(node(held)),
                    names(&mut holders)
                );
                findings.push(self.finding("containment", Some(node(held)), message));
            }
        }
        for mut cycle in petgraph::algo::kosaraju_scc(&holds) {
            if cycle.len() > 1 || holds.contains_edge(cycle[0], cycle[0]) {
                cycle.sort();
                let message = format!("containment goes in a circle: {}", names(&mut cycle.iter().copied()));
                findings.push(self.finding("containment", Some(node(cycle[0])), message));
            }
        }
    }
}

/// Whether no node is held twice and no circle closes, which is much quicker to tell than where they are.
fn is_forest(ends: &[(u32, u32)]) -> bool {
    let count = ends.iter().map(|&(holder, held)| holder.max(held) as usize + 1).max().unwrap_or(0);
    let (mut is_held, mut trees) = (vec![false; count], UnionFind::new(count));
    ends.iter().all(|&(holder, held)| {
        !std::mem::replace(&mut is_held[held as usize], true) && trees.union(holder, held)
    })
}
