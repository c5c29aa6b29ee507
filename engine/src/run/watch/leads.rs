//! The nodes and edges at which a rule's matches may have changed since they were last looked at.

use super::CHEAP;
use crate::expr::Evaluator;
use crate::graph::{Graph, Topic};
use crate::ids::{EdgeId, Element, NodeId, Register};
use crate::pattern::{Anchored, Goal, Hop, Route, Search};
use crate::rules::Rewrite;
use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

pub(super) struct Leads<'a> {
    pub rewrite: &'a Rewrite,
    anchored: &'a Anchored,
    /// It also follows the changes that can only end a match.
    is_exact: bool,
    /// How much of the graph's log it has read.
    pub read: usize,
    /// Each is an element with the register in which a match would have it. The latest is last.
    stack: Vec<(Register, u32)>,
    /// The same for those that wait until the others are done, as a search from their register is dear.
    deferred: Vec<(Register, u32)>,
    /// By register.
    is_dear: Vec<bool>,
    /// By register: the elements in either.
    stacked: Vec<FixedBitSet>,
    /// What it costs to find all matches afresh.
    worth: u64,
    /// What it has cost beyond the allowance of each call.
    spent: u64,
    calls: u64,
}

impl<'a> Leads<'a> {
    pub fn new(rewrite: &'a Rewrite, graph: &Graph, worth: u64, is_exact: bool) -> Self {
        let (anchored, stacked) =
            (rewrite.anchored(graph.metamodel()), vec![FixedBitSet::new(); rewrite.width]);
        Self {
            rewrite,
            anchored,
            is_exact,
            read: graph.log().len(),
            stack: Vec::new(),
            deferred: Vec::new(),
            is_dear: vec![false; rewrite.width],
            stacked,
            worth,
            spent: 0,
            calls: 0,
        }
    }

    pub fn topics(&self) -> impl Iterator<Item = Topic> {
        let triggers = &self.anchored.triggers;
        triggers
            .topics
            .iter()
            .copied()
            .filter(|&topic| self.is_exact || triggers.of(topic).iter().any(|it| it.enables))
    }

    pub fn spend(&mut self, candidates: u64) {
        self.spent += candidates;
    }

    /// Whether following them has cost less so far than a few fresh searches.
    #[inline(always)]
    pub fn pay(&self) -> bool {
        self.spent <= 4 * self.worth
    }

    /// Whether a fresh search costs less than to read a log of this length.
    pub fn lags(&self, length: usize) -> bool {
        (length - self.read) as u64 > self.worth / 4
    }

    /// What it costs to find all matches afresh, and whether following them has spared that a few times.
    pub fn balance(&self) -> (u64, bool) {
        (self.worth, self.calls >= 8)
    }

    /// Reads the log. False if a new match may be anywhere, or it is too dear to say where.
    #[inline(always)]
    pub fn catch_up(&mut self, evaluator: &Evaluator) -> bool {
        let (log, anchored) = (evaluator.model.graph.log(), self.anchored);
        (self.calls, self.spent) = (self.calls + 1, self.spent.saturating_sub(4 * CHEAP));
        for touch in &log[std::mem::replace(&mut self.read, log.len())..] {
            for trigger in anchored.triggers.of(touch.topic) {
                let route = &trigger.route;
                let start = route.end.map_or(touch.element, |end| touch.ends[end % 2].0);
                let is_local = match route.hops.is_empty() {
                    _ if !trigger.enables && !self.is_exact => true,
                    _ if route
                        .guard
                        .as_ref()
                        .is_some_and(|it| it.stops(NodeId(start), &evaluator.model.graph)) =>
                    {
                        true
                    }
                    true => self.arrive(route.goal, start, evaluator),
                    false => self.travel(route, NodeId(start), evaluator),
                };
                if !is_local {
                    return false;
                }
            }
        }
        true
    }

    #[inline(always)]
    fn arrive(&mut self, goal: Goal, element: u32, evaluator: &Evaluator) -> bool {
        match goal {
            Goal::Anchor(register) => {
                let stacked = &mut self.stacked[register.index()];
                if stacked.len() <= element as usize {
                    stacked.grow(2 * element as usize + 64);
                }
                if !stacked.put(element as usize) {
                    if self.is_dear[register.index()] { &mut self.deferred } else { &mut self.stack }
                        .push((register, element));
                    self.spent += 1;
                }
                true
            }
            Goal::Parameter(register) => evaluator.registers[register.index()] != element,
            Goal::Anywhere => false,
        }
    }

    #[inline(never)]
    fn travel(&mut self, route: &Route, start: NodeId, evaluator: &Evaluator) -> bool {
        let graph = &evaluator.model.graph;
        // The usual route needs no set.
        if let [hop @ Hop { repeats: false, .. }] = &route.hops[..] {
            return all_after(graph, start, hop, |node| {
                self.spent += 1;
                self.arrive(route.goal, node.0, evaluator)
            }) && self.pay();
        }
        let mut nodes = IndexSet::<_, FxBuildHasher>::from_iter([start]);
        for hop in &route.hops {
            // A hop that repeats also leaves the nodes that it has reached.
            let from = if hop.repeats { None } else { Some(std::mem::take(&mut nodes)) };
            for at in 0.. {
                let Some(&node) = from.as_ref().unwrap_or(&nodes).get_index(at) else { break };
                all_after(graph, node, hop, |next| {
                    nodes.insert(next);
                    true
                });
            }
            self.spent += nodes.len() as u64;
        }
        nodes.iter().all(|node| self.arrive(route.goal, node.0, evaluator)) && self.pay()
    }

    pub fn all(&self) -> impl Iterator<Item = (Register, u32)> {
        self.stack.iter().chain(&self.deferred).copied()
    }

    #[inline(always)]
    pub fn last(&self) -> Option<(Register, u32)> {
        self.stack.last().or(self.deferred.last()).copied()
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        if let Some((register, element)) = self.stack.pop().or_else(|| self.deferred.pop()) {
            self.stacked[register.index()].remove(element as usize);
        }
    }

    /// Notes what a search from the last lead has cost.
    #[inline(always)]
    pub fn rate(&mut self, anchor: Register, is_dear: bool) {
        self.is_dear[anchor.index()] = is_dear;
    }

    /// Lets the last lead, which may lead to more, wait until the cheap ones are done.
    pub fn defer(&mut self) {
        self.deferred.extend(self.stack.pop());
    }

    /// Puts the element in its register, and gives the search that goes on from there. `None` if it is
    /// gone, or its ends do not fit.
    #[inline(always)]
    pub fn bind(&self, anchor: Register, element: u32, evaluator: &mut Evaluator) -> Option<&'a Search> {
        let (graph, registers, pattern) =
            (&evaluator.model.graph, &mut evaluator.registers, &self.rewrite.plan.pattern);
        if let Some(wanted) = pattern.edges.iter().find(|edge| edge.register == anchor) {
            let edge = EdgeId(element);
            (graph.contains(Element::Edge(edge)) && graph.edge_type(edge) == wanted.ty).then_some(())?;
            let ends = || wanted.ends.into_iter().map(Register::index).zip(graph.ends(edge));
            ends()
                .filter(|(at, _)| *at >= pattern.registers.start)
                .for_each(|(at, node)| registers[at] = node.0);
            ends().all(|(at, node)| registers[at] == node.0).then_some(())?;
        } else {
            graph.contains(Element::Node(NodeId(element))).then_some(())?;
        }
        registers[anchor.index()] = element;
        Some(self.anchored.searches_from(anchor, pattern, graph.metamodel()).cheapest(graph))
    }
}

/// Whether `test` holds for each node that a hop leads to. None does from a node that is gone.
#[inline(always)]
fn all_after(graph: &Graph, node: NodeId, hop: &Hop, test: impl FnMut(NodeId) -> bool) -> bool {
    !graph.contains(Element::Node(node)) || graph.all_neighbours(node, &hop.edges, hop.direction, test)
}
