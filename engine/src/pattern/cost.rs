//! Estimates what a search costs from the counts of a graph.

use super::lookup::{FEW, Lookup};
use super::plan::{Op, Search, Step};
use crate::graph::Graph;
use crate::ids::TypeSet;

/// The work of one look into an index, where a step along a list is 1.
const SEEK: f64 = 8.0;
/// The share of candidates that a test is taken to let through.
const PASSING: f64 = 0.7;

impl Search {
    /// The work of finding every match.
    pub(super) fn cost(&self, graph: &Graph) -> f64 {
        let (mut partial_matches, mut cost) = (1.0, 0.0);
        for instruction in &self.instructions {
            let (work, offered) = estimate(&instruction.op, graph);
            cost += partial_matches * work;
            partial_matches *= offered;
        }
        cost
    }
}

fn population(graph: &Graph, types: TypeSet) -> f64 {
    types.iter().map(|ty| f64::from(graph.node_estimate(ty))).sum::<f64>().max(1.0)
}

/// The mean length of the list that a step walks, where there is one. The mean over all nodes
/// would hide that a few nodes may hold all the edges, so it is never taken to be less than 1.
fn fan_out(graph: &Graph, step: &Step) -> f64 {
    let metamodel = graph.metamodel();
    if metamodel[step.ty].counts[step.direction as usize].is_at_most_one() {
        return 1.0;
    }
    (f64::from(graph.edge_estimate(step.ty))
        / population(graph, metamodel.end_types(step.ty, step.direction)))
    .max(1.0)
}

fn narrowed(candidates: f64, lookup: Option<&Lookup>) -> (f64, f64) {
    match lookup.filter(|_| candidates > f64::from(FEW)) {
        Some(lookup) => {
            let offered = if lookup.is_in_order { 1.0 } else { candidates.sqrt() };
            (SEEK * offered, offered)
        }
        None => (candidates, candidates),
    }
}

/// The work of an instruction for one partial match, and how many it passes on.
fn estimate(op: &Op, graph: &Graph) -> (f64, f64) {
    match op {
        Op::Scan { types, lookup, .. } => narrowed(population(graph, *types), lookup.as_deref()),
        Op::ScanEdges { step, .. } => {
            let edges = f64::from(graph.edge_estimate(step.ty)).max(1.0);
            // The index must also be built and kept up, which a few more seeks stand for.
            (SEEK * (edges + 4.0), edges)
        }
        Op::Follow { step, lookup } => narrowed(fan_out(graph, step), lookup.as_deref()),
        Op::FollowAt { .. } => (1.0, 1.0),
        Op::Connect { .. } => (1.0, PASSING),
        Op::Reach { path, .. } | Op::IsPath(path) => {
            let edges: f64 = path.edges.iter().map(|&ty| f64::from(graph.edge_estimate(ty))).sum();
            let reached = if path.may_repeat { edges.sqrt() + 2.0 } else { 2.0 };
            (SEEK * reached, if matches!(op, Op::IsPath(_)) { PASSING } else { reached })
        }
        Op::IsType(..) | Op::Distinct(_) => (0.2, 1.0),
        Op::Test(_) => (1.0, PASSING),
        Op::Condition(condition) => (condition.plan.search(graph).cost(graph) + 1.0, PASSING),
    }
}
