//! What code reads of the graph, with the route from each such element where that can be told.

use super::routes::{ANYWHERE, Route};
use super::{Bearing, Reader};
use crate::expr::{Expr, GraphFunction as F, Holder, Kind, Routine, Sequence};
use crate::graph::Topic;
use crate::ids::{AttributeId, Direction};
use crate::value::Type;
use std::sync::Arc;

/// Code that goes further from the match, as a recursion may, is taken to go anywhere.
const MAX_HOPS: usize = 6;
/// The same for the arguments of further calls, so that functions which call many are read in time.
const MAX_CALLS: usize = 200;

/// The routes of the elements that code can name. That of a list is that of its items.
struct Names<'a> {
    registers: &'a [Route],
    routine: Option<&'a Routine>,
    locals: Vec<Route>,
}

impl<'a> Names<'a> {
    fn within(routine: &'a Routine, registers: &'a [Route], arguments: Vec<Route>) -> Self {
        let mut names =
            Self { registers, routine: Some(routine), locals: vec![ANYWHERE; routine.locals.len()] };
        (0..).zip(arguments).for_each(|(local, route)| names.bind(local, route));
        names
    }

    /// A variable that is changed may hold anything.
    fn bind(&mut self, local: u16, route: Route) {
        if route != ANYWHERE && self.routine.is_some_and(|routine| !routine.changes(local)) {
            self.locals[usize::from(local)] = route;
        }
    }

    fn route(&self, expr: &Expr) -> Route {
        let after = |node: &Expr, ty, way: Direction| {
            Some(self.route(node).after(&[ty], way.reverse(), false))
                .filter(|it| it.hops.len() <= MAX_HOPS)
                .unwrap_or(ANYWHERE)
        };
        match &expr.kind {
            Kind::Node(register) | Kind::Edge(register) => self.registers[register.index()].clone(),
            Kind::Local(local) => self.locals[usize::from(*local)].clone(),
            Kind::Graph(F::Neighbour(ty), node) => after(&node[0], *ty, Direction::Out),
            Kind::Graph(F::Neighbours(ty, way), node) => after(&node[0], *ty, *way),
            Kind::Item(operands) => self.route(&operands[0]),
            Kind::Block(all) => all.last().map_or(ANYWHERE, |last| self.route(last)),
            _ => ANYWHERE,
        }
    }
}

impl Reader<'_> {
    pub(super) fn code(&mut self, expr: &Expr, registers: &[Route], bearing: Bearing) {
        self.read(expr, &mut Names { registers, routine: None, locals: Vec::new() }, bearing);
    }

    fn read(&mut self, expr: &Expr, names: &mut Names<'_>, bearing: Bearing) {
        if let Kind::Routine(routine) = &expr.kind {
            return self.read(
                &routine.body,
                &mut Names::within(routine, names.registers, Vec::new()),
                bearing,
            );
        }
        for child in expr.children() {
            stacker::maybe_grow(1 << 17, 1 << 22, || self.read(child, names, bearing));
            // The list of a loop comes before its body.
            if let Kind::For(local, sequence, _) = &expr.kind
                && let Sequence::List(list) = &**sequence
            {
                names.bind(*local, names.route(list));
            }
        }
        match &expr.kind {
            Kind::Let(local, value) => names.bind(*local, names.route(value)),
            Kind::Attribute(attribute) => {
                let route = match attribute.holder {
                    Holder::Node(at) | Holder::Edge(at) => &names.registers[at.index()],
                    Holder::Local(local) => &names.locals[usize::from(local)],
                };
                self.add(Topic::Value(attribute.id), route, bearing != Bearing::OnOrder);
            }
            Kind::Call(function, arguments) => {
                let known = arguments.iter().filter(|_| self.calls.len() < MAX_CALLS);
                let call =
                    (Arc::as_ptr(function), known.map(|it| names.route(it)).collect::<Vec<_>>(), bearing);
                if !self.calls.contains(&call) {
                    self.calls.push(call.clone());
                    self.read(
                        &function.routine().body,
                        &mut Names::within(function.routine(), &[], call.1),
                        bearing,
                    );
                }
            }
            Kind::Graph(function, arguments) => {
                self.graph_function(*function, &arguments[0], &names.route(&arguments[0]), bearing)
            }
            _ => {}
        }
    }

    fn graph_function(&mut self, function: F, first: &Expr, route: &Route, bearing: Bearing) {
        let (ty, route) = match (function, first.ty) {
            (F::Degree(ty, way) | F::Neighbours(ty, way), _) => (ty, route.via_end(way as usize)),
            (F::Neighbour(ty), _) => (ty, route.via_end(0)),
            // The position of an edge changes with its siblings, which no route knows.
            (F::Position, Type::Edge(ty)) => (ty, ANYWHERE),
            (F::Alias, _) => {
                let metamodel = self.metamodel;
                let ids =
                    (0..).map(AttributeId).take(metamodel.attributes.len()).filter(|&id| metamodel[id].alias);
                return ids.for_each(|id| self.add(Topic::Value(id), route, bearing != Bearing::OnOrder));
            }
            _ => return self.triggers.is_opaque |= matches!(function, F::Host(_)),
        };
        self.add_both(|comes| Topic::Edge(ty, comes), &route, bearing);
    }
}
