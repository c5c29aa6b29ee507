//! Which changes of the graph can make a match of a pattern or end one, and where that match is.
//!
//! A change that matters concerns a node or an edge of the pattern itself, or of a pattern inside it.
//! The inner ones hang on the outer nodes as trees, and the way back leads up such a tree. Where
//! several of its edges have gone, the way from the one that was nearest to the root is still there.

use super::{Order, Pattern};
use crate::expr::{Expr, Function, GraphFunction, Holder, Kind};
use crate::graph::Topic;
use crate::ids::{Direction, EdgeTypeId, Register};
use crate::metamodel::Metamodel;
use crate::value::Type;
use rustc_hash::FxHashSet;
use std::sync::Arc;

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
}

#[derive(Clone, PartialEq)]
pub struct Trigger {
    pub route: Route,
    /// Otherwise the change can only end a match, or move it in the order.
    pub enables: bool,
}

/// All that the matches of one pattern depend on.
#[derive(Default)]
pub struct Triggers {
    pub topics: Vec<Topic>,
    /// By the index of the topic.
    by_topic: Vec<Vec<Trigger>>,
    /// It calls a function of the host, which may read anything.
    pub is_opaque: bool,
}

/// How a match of an inner pattern bears on the outermost one.
#[derive(Clone, Copy, PartialEq)]
enum Bearing {
    For,
    Against,
    Either,
    OnOrder,
}

const ANYWHERE: Route = Route { end: None, hops: Vec::new(), goal: Goal::Anywhere };

impl Route {
    fn after(&self, edges: &[EdgeTypeId], direction: Direction, repeats: bool) -> Self {
        let hop = Hop { edges: edges.to_vec(), direction, repeats };
        let hops = [hop].into_iter().chain(self.hops.clone()).filter(|_| self.goal != Goal::Anywhere);
        Self { hops: hops.collect(), ..*self }
    }

    fn via_end(&self, end: usize) -> Self {
        Self { end: Some(end), ..self.clone() }
    }

    /// Lower for one that should lead to less work.
    fn rank(&self) -> (bool, bool, usize) {
        (self.goal == Goal::Anywhere, matches!(self.goal, Goal::Parameter(_)), self.hops.len())
    }
}

/// The patterns that are applied together with the outermost, where it matters what they delete.
pub struct Deleting<'a> {
    pub pattern: &'a Pattern,
    pub nodes: &'a [Register],
    pub each: Vec<Deleting<'a>>,
}

impl Triggers {
    /// With `gluing`, a match also depends on whether its deleted nodes leave edges dangling.
    pub fn new(pattern: &Pattern, gluing: Option<&Deleting<'_>>, metamodel: &Metamodel) -> Self {
        let mut reader = Reader { metamodel, triggers: Self::default(), functions: FxHashSet::default() };
        let goal = |register: Register| match register.index() < pattern.registers.start {
            true => Goal::Parameter(register),
            false => Goal::Anchor(register),
        };
        let registers = (0..=u8::MAX).map(Register).take(pattern.registers.end);
        let routes: Vec<_> = registers.map(|at| Route { goal: goal(at), ..ANYWHERE }).collect();
        // A node that is given may be retyped, or another with its id.
        for (variable, route) in pattern.variables.iter().zip(&routes).take(pattern.registers.start) {
            if let Type::Node(types) = variable.ty {
                types.iter().for_each(|ty| reader.add(Topic::Node(ty, true), route, true));
            }
        }
        reader.pattern(pattern, &routes, Bearing::For, true);
        if let Order::Random = pattern.order {
            for (node, ty) in pattern.own_nodes().flat_map(|it| it.types.iter().map(move |ty| (it, ty))) {
                for &id in metamodel[ty].attributes.values().filter(|&&id| metamodel[id].alias) {
                    reader.add(Topic::Value(id), &routes[node.register.index()], false);
                }
            }
        }
        gluing.inspect(|gluing| reader.gluing(gluing, &routes));
        reader.triggers
    }

    #[inline]
    pub fn of(&self, topic: Topic) -> &[Trigger] {
        self.by_topic.get(topic.index()).map_or(&[], Vec::as_slice)
    }

    /// Whether a search must be able to start from this register.
    pub fn anchors_at(&self, register: Register) -> bool {
        self.by_topic.iter().flatten().any(|it| it.route.goal == Goal::Anchor(register))
    }

    /// Whether every change that can make a match says where.
    pub fn are_local(&self) -> bool {
        let is_local = |it: &Trigger| !it.enables || matches!(it.route.goal, Goal::Anchor(_));
        !self.is_opaque && self.by_topic.iter().flatten().all(is_local)
    }
}

struct Reader<'a> {
    metamodel: &'a Metamodel,
    triggers: Triggers,
    functions: FxHashSet<(*const Function, bool)>,
}

impl Reader<'_> {
    fn add(&mut self, topic: Topic, route: &Route, enables: bool) {
        let Triggers { topics, by_topic, .. } = &mut self.triggers;
        by_topic.resize(by_topic.len().max(topic.index() + 1), Vec::new());
        let triggers = &mut by_topic[topic.index()];
        topics.extend(triggers.is_empty().then_some(topic));
        match triggers.iter_mut().find(|it| it.route == *route) {
            Some(known) => known.enables |= enables,
            None => triggers.push(Trigger { route: route.clone(), enables }),
        }
    }

    /// For the coming and the going of something that a pattern needs.
    fn add_both(&mut self, topic: impl Fn(bool) -> Topic, route: &Route, bearing: Bearing) {
        self.add(topic(true), route, matches!(bearing, Bearing::For | Bearing::Either));
        self.add(topic(false), route, matches!(bearing, Bearing::Against | Bearing::Either));
    }

    /// `routes` has one for each register up to the pattern's last.
    fn pattern(&mut self, pattern: &Pattern, routes: &[Route], bearing: Bearing, is_outermost: bool) {
        for edge in &pattern.edges {
            self.add_both(|comes| Topic::Edge(edge.ty, comes), &routes[edge.register.index()], bearing);
        }
        // A node with an edge comes, goes and changes its type together with that edge.
        let has_edge = |node| pattern.edges.iter().any(|edge| edge.ends.contains(&node));
        for node in pattern.own_nodes().filter(|node| !has_edge(node.register)) {
            for ty in node.types.iter() {
                self.add_both(|comes| Topic::Node(ty, comes), &routes[node.register.index()], bearing);
            }
        }
        for path in &pattern.paths {
            let near = nearer(path.ends, routes);
            let mut route = routes[path.ends[near].index()].clone();
            if path.may_repeat {
                route = route.after(&path.edges, Direction::BOTH[1 - near], true);
            }
            for &ty in &path.edges {
                self.add_both(|comes| Topic::Edge(ty, comes), &route.via_end(near), bearing);
            }
        }
        let by_value = if bearing == Bearing::OnOrder { bearing } else { Bearing::Either };
        pattern.filters.iter().for_each(|filter| self.code(filter, routes, by_value));
        for key in pattern.order_keys() {
            self.code(key, routes, if is_outermost { Bearing::OnOrder } else { by_value });
        }
        for value in &pattern.values {
            let Some(aggregate) = &value.aggregate else {
                self.code(&value.value, routes, by_value);
                continue;
            };
            let inner = extended(routes, &aggregate.plan.pattern);
            self.pattern(&aggregate.plan.pattern, &inner, by_value, false);
            self.code(&value.value, &inner, by_value);
            aggregate.otherwise.iter().for_each(|otherwise| self.code(otherwise, routes, by_value));
        }
        for condition in &pattern.conditions {
            let bearing = match (bearing, condition.must_match) {
                (Bearing::For, false) => Bearing::Against,
                (Bearing::Against, false) => Bearing::For,
                _ => bearing,
            };
            self.pattern(&condition.plan.pattern, &extended(routes, &condition.plan.pattern), bearing, false);
        }
    }

    fn gluing(&mut self, deleting: &Deleting<'_>, routes: &[Route]) {
        for &node in deleting.nodes {
            let Type::Node(types) = deleting.pattern.variables[node.index()].ty else { continue };
            for &(ty, direction) in types.iter().flat_map(|ty| &self.metamodel[ty].lists) {
                let route = routes[node.index()].via_end(direction as usize);
                self.add_both(|comes| Topic::Edge(ty, comes), &route, Bearing::Against);
            }
        }
        for each in &deleting.each {
            let inner = extended(routes, each.pattern);
            self.pattern(each.pattern, &inner, Bearing::Either, false);
            self.gluing(each, &inner);
        }
    }

    /// An element that code has computed, and not matched, may be anywhere.
    fn code(&mut self, expr: &Expr, routes: &[Route], bearing: Bearing) {
        use GraphFunction as F;
        let (enables, metamodel) = (bearing != Bearing::OnOrder, self.metamodel);
        let route_of = |element: &Expr| match element.kind {
            Kind::Node(register) | Kind::Edge(register) => routes[register.index()].clone(),
            _ => ANYWHERE,
        };
        expr.any(&mut |part| {
            match &part.kind {
                Kind::Attribute(attribute) => match attribute.holder {
                    Holder::Node(at) | Holder::Edge(at) => {
                        self.add(Topic::Value(attribute.id), &routes[at.index()], enables)
                    }
                    Holder::Local(_) => self.add(Topic::Value(attribute.id), &ANYWHERE, enables),
                },
                Kind::Call(function, _) if self.functions.insert((Arc::as_ptr(function), enables)) => {
                    self.code(&function.routine().body, routes, bearing)
                }
                Kind::Graph(function, arguments) => match (*function, route_of(&arguments[0])) {
                    (F::Degree(ty, way) | F::Neighbours(ty, way), route) => {
                        self.add_both(|comes| Topic::Edge(ty, comes), &route.via_end(way as usize), bearing)
                    }
                    (F::Neighbour(ty), route) => {
                        self.add_both(|comes| Topic::Edge(ty, comes), &route.via_end(0), bearing)
                    }
                    // The position of an edge changes with its siblings, which no route knows.
                    (F::Position, _) if let Type::Edge(ty) = arguments[0].ty => {
                        self.add_both(|comes| Topic::Edge(ty, comes), &ANYWHERE, bearing)
                    }
                    (F::Alias, route) => {
                        let ids = (0..).map(crate::ids::AttributeId).take(metamodel.attributes.len());
                        ids.filter(|&id| metamodel[id].alias)
                            .for_each(|id| self.add(Topic::Value(id), &route, enables));
                    }
                    (F::Host(_), _) => self.triggers.is_opaque = true,
                    _ => {}
                },
                _ => {}
            }
            false
        });
    }
}

/// Which of two ends has the better route.
fn nearer(ends: [Register; 2], routes: &[Route]) -> usize {
    usize::from(routes[ends[1].index()].rank() < routes[ends[0].index()].rank())
}

/// The routes of the outer registers, and then those of an inner pattern's own.
fn extended(outer: &[Route], pattern: &Pattern) -> Vec<Route> {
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
    routes
}
