//! The ways back from a changed element to the matches that it concerns.
//!
//! Inner patterns hang on the outer nodes as trees, and a route leads up such a tree. Where several of
//! its edges have gone, the route from the one that was nearest to the root is still there.

use crate::expr::{AttributeOf, Comparison, Expr, Holder, Kind};
use crate::graph::Graph;
use crate::ids::{AttributeId, Direction, EdgeTypeId, Element, NodeId, Register, TypeSet};
use crate::pattern::{Pattern, PatternNode};
use crate::value::Value;

/// Where the matches that a change concerns are to be looked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// They have the element that the route arrives at in this register.
    Anchor(Register),
    /// Anywhere, if the route arrives at the node that this parameter of the rule holds.
    Parameter(Register),
    Anywhere,
}

/// One step of a route: along an edge of any of these types.
#[derive(Clone, PartialEq)]
pub struct Hop {
    pub edges: Vec<EdgeTypeId>,
    pub direction: Direction,
    /// It is taken any number of times, or not at all.
    pub repeats: bool,
}

/// The way from a changed element to the matches that it concerns.
#[derive(Clone, PartialEq)]
pub struct Route {
    /// The end of an edge at which it starts, or `None` for the element itself.
    pub end: Option<usize>,
    pub hops: Vec<Hop>,
    pub goal: Goal,
    /// Of the node at which it starts.
    pub guard: Option<Guard>,
}

/// A test of an inner node against a constant. While a node fails it, its other values concern nothing.
#[derive(Clone, PartialEq)]
pub struct Guard {
    types: TypeSet,
    pub(super) attribute: AttributeId,
    comparison: Comparison,
    constant: Value,
}

impl Guard {
    /// A node has one at most, as two could each hide the change of the other.
    fn of(node: &PatternNode, filters: &[Expr]) -> Option<Self> {
        filters.iter().find_map(|filter| {
            let Kind::Compare(comparison, pair) = &filter.kind else { return None };
            match (&pair[0].kind, &pair[1].kind) {
                (Kind::Attribute(AttributeOf { holder, id, .. }), Kind::Constant(constant))
                    if *holder == Holder::Node(node.register) =>
                {
                    Some(Self {
                        types: node.types,
                        attribute: *id,
                        comparison: *comparison,
                        constant: constant.clone(),
                    })
                }
                _ => None,
            }
        })
    }

    pub fn stops(&self, node: NodeId, graph: &Graph) -> bool {
        graph.contains(Element::Node(node))
            && self.types.contains(graph.type_of(node))
            && !self
                .comparison
                .holds(graph.get(Element::Node(node), self.attribute).partial_cmp(&self.constant))
    }
}

pub const ANYWHERE: Route = Route { end: None, hops: Vec::new(), goal: Goal::Anywhere, guard: None };

impl Route {
    pub(super) fn after(&self, edges: &[EdgeTypeId], direction: Direction, repeats: bool) -> Self {
        let hop = Hop { edges: edges.to_vec(), direction, repeats };
        let hops = [hop].into_iter().chain(self.hops.clone()).filter(|_| self.goal != Goal::Anywhere);
        Self { hops: hops.collect(), guard: None, ..*self }
    }

    pub(super) fn via_end(&self, end: usize) -> Self {
        Self { end: Some(end), guard: None, ..self.clone() }
    }

    /// Lower for one that should lead to less work.
    fn rank(&self) -> (bool, bool, usize) {
        (self.goal == Goal::Anywhere, matches!(self.goal, Goal::Parameter(_)), self.hops.len())
    }
}

/// Which of two ends has the better route.
pub fn nearer(ends: [Register; 2], routes: &[Route]) -> usize {
    usize::from(routes[ends[1].index()].rank() < routes[ends[0].index()].rank())
}

/// The routes of the outer registers, and then those of an inner pattern's own.
pub fn extended(outer: &[Route], pattern: &Pattern) -> Vec<Route> {
    let mut routes = outer.to_vec();
    routes.resize(pattern.registers.start, ANYWHERE);
    routes.resize(pattern.registers.end, ANYWHERE);
    let edges = pattern.edges.iter().map(|edge| (edge.ends, std::slice::from_ref(&edge.ty), false));
    let links = edges.chain(pattern.paths.iter().map(|path| (path.ends, &path.edges[..], path.may_repeat)));
    // The best link first, so that each edge of the tree has its parent at its nearer end.
    while let Some((child, route)) = links
        .clone()
        .filter_map(|(ends, types, repeats)| {
            let near = nearer(ends, &routes);
            let (parent, child) = (&routes[ends[near].index()], ends[1 - near].index());
            let is_new = pattern.registers.contains(&child) && routes[child].goal == Goal::Anywhere;
            (is_new && parent.goal != Goal::Anywhere)
                .then(|| (child, parent.after(types, Direction::BOTH[1 - near], repeats)))
        })
        .min_by_key(|(_, route)| route.rank())
    {
        routes[child] = route;
    }
    for edge in &pattern.edges {
        let near = nearer(edge.ends, &routes);
        routes[edge.register.index()] = routes[edge.ends[near].index()].via_end(near);
    }
    for node in pattern.own_nodes() {
        routes[node.register.index()].guard = Guard::of(node, &pattern.filters);
    }
    routes
}
