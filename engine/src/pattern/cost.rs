//! Estimates what a search costs from the counts of a graph.

use super::lookup::{FEW, Lookup};
use super::plan::{Op, Search, Step};
use crate::graph::Graph;
use crate::ids::TypeSet;

/// The work of one look into an index, where a step along a list is 1.
const SEEK: f64 = 8.0;
/// What it is taken to cost, for each use of an index, to build it and keep it up.
const UPKEEP: f64 = 32.0;
/// The share of candidates that a test is taken to let through.
const PASSING: f64 = 0.7;

impl Search {
    /// The work of finding every match or, where an index gives the order, the best.
    pub(super) fn cost(&self, graph: &Graph) -> f64 {
        let mut rest = Rest { work: 0.0, matches: 1.0 };
        for instruction in self.instructions.iter().rev() {
            let (work, offered) = estimate(&instruction.op, graph, rest);
            let matches = match &instruction.op {
                Op::Follow { step, .. } => mean_degree(graph, step).min(offered),
                // A part of the pattern that is entered later may have no match at all.
                Op::Scan { .. } => 0.0,
                _ => offered,
            };
            rest = Rest { work: work + offered * rest.work, matches: matches * rest.matches };
        }
        rest.work
    }
}

/// What the instructions after one cost for each of its candidates, and how many matches they find.
#[derive(Clone, Copy)]
struct Rest {
    work: f64,
    matches: f64,
}

fn population(graph: &Graph, types: TypeSet) -> f64 {
    types.iter().map(|ty| f64::from(graph.node_estimate(ty))).sum::<f64>().max(1.0)
}

fn mean_degree(graph: &Graph, step: &Step) -> f64 {
    let near = graph.metamodel().end_types(step.ty, step.direction);
    f64::from(graph.edge_estimate(step.ty)).max(1.0) / population(graph, near)
}

/// The length of the list that a step walks. A pattern tends to lead to the nodes that do have
/// such edges, however few those are, so it is never taken to be less than 1.
fn fan_out(graph: &Graph, step: &Step) -> f64 {
    let is_single = graph.metamodel()[step.ty].counts[step.direction as usize].is_at_most_one();
    if is_single { 1.0 } else { mean_degree(graph, step).max(1.0) }
}

fn narrowed(candidates: f64, lookup: Option<&Lookup>, rest: Rest) -> (f64, f64) {
    let Some(lookup) = lookup.filter(|_| candidates > f64::from(FEW)) else {
        return (candidates, candidates);
    };
    let in_range = if lookup.narrows() { candidates.sqrt() } else { candidates };
    // In order, the first candidate that leads to a match is the last that is tried.
    let offered = if lookup.is_in_order { rest.matches.recip().clamp(1.0, in_range) } else { in_range };
    (SEEK * offered + UPKEEP, offered)
}

/// The work of an instruction for one partial match, and how many it passes on.
fn estimate(op: &Op, graph: &Graph, rest: Rest) -> (f64, f64) {
    match op {
        Op::Scan { types, lookup, .. } => narrowed(population(graph, *types), lookup.as_deref(), rest),
        Op::ScanEdges { step, .. } => {
            let edges = f64::from(graph.edge_estimate(step.ty)).max(1.0);
            (SEEK * edges + UPKEEP, edges)
        }
        Op::Follow { step, lookup } => narrowed(fan_out(graph, step), lookup.as_deref(), rest),
        Op::FollowAt { .. } => (1.0, 1.0),
        Op::Connect { .. } => (1.0, PASSING),
        Op::Reach { path, .. } | Op::IsPath(path) => {
            let edges: f64 = path.edges.iter().map(|&ty| f64::from(graph.edge_estimate(ty))).sum();
            let reached = if path.may_repeat { edges.sqrt() + 2.0 } else { 2.0 };
            (SEEK * reached, if matches!(op, Op::IsPath(_)) { PASSING } else { reached })
        }
        Op::IsType(..) | Op::Distinct(_) => (0.2, 1.0),
        Op::Meter => (0.0, 1.0),
        Op::Test(..) | Op::Exists { .. } => (1.0, PASSING),
        Op::Compute(value) => {
            (value.aggregate.as_ref().map_or(0.0, |it| it.plan.search(graph).cost(graph)) + 1.0, 1.0)
        }
        Op::Condition(condition) => (condition.plan.search(graph).cost(graph) + 1.0, PASSING),
    }
}
