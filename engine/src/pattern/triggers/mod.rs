//! Which changes of the graph can make a match of a pattern or end one, and where that match is.

mod code;
mod routes;

pub use routes::{Goal, Hop, Route};

use super::{Order, Pattern};
use crate::expr::Function;
use crate::graph::Topic;
use crate::ids::{Direction, Register};
use crate::metamodel::Metamodel;
use crate::value::Type;
use routes::{ANYWHERE, extended, nearer};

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

/// The patterns that are applied together with the outermost, where it matters what they delete.
pub struct Deleting<'a> {
    pub pattern: &'a Pattern,
    pub nodes: &'a [Register],
    pub each: Vec<Deleting<'a>>,
}

impl Triggers {
    /// With `gluing`, a match also depends on whether its deleted nodes leave edges dangling.
    pub fn new(pattern: &Pattern, gluing: Option<&Deleting<'_>>, metamodel: &Metamodel) -> Self {
        let mut reader = Reader { metamodel, triggers: Self::default(), calls: Vec::new() };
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
    /// The functions that it has read, each with the routes of its arguments.
    calls: Vec<(*const Function, Vec<Route>, Bearing)>,
}

impl Reader<'_> {
    fn add(&mut self, topic: Topic, route: &Route, enables: bool) {
        let guard =
            route.guard.clone().filter(|guard| matches!(topic, Topic::Value(id) if id != guard.attribute));
        let route = &Route { guard, ..route.clone() };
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
}
