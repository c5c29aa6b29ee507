//! Takes a pattern apart into clauses, and makes patterns of some of them.

use crate::ids::Register;
use crate::pattern::{Order, Pattern};

/// One thing that a match must satisfy, by its index in the pattern.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Clause {
    /// There is such a node or, for an outer one, it has the type that is asked for.
    Node(usize),
    /// With the nodes at its ends.
    Edge(usize),
    Path(usize),
    Distinct(usize),
    Filter(usize),
    Value(usize),
    Condition(usize),
}

impl Clause {
    /// The registers that it binds or tests.
    pub fn registers(self, pattern: &Pattern) -> Vec<Register> {
        match self {
            Self::Node(at) => vec![pattern.nodes[at].register],
            Self::Edge(at) => [&pattern.edges[at].ends[..], &[pattern.edges[at].register]].concat(),
            Self::Path(at) => pattern.paths[at].ends.into(),
            Self::Distinct(at) => pattern.distinct[at].into(),
            Self::Filter(at) => pattern.filters[at].registers(),
            Self::Value(at) => [pattern.values[at].inputs(), vec![pattern.values[at].register]].concat(),
            Self::Condition(at) => pattern.conditions[at].plan.pattern.outer_registers(),
        }
    }

    /// Whether it can be added once these registers are bound.
    pub fn is_ready(self, pattern: &Pattern, bound: &[bool]) -> bool {
        let is_bound = |register: &Register| bound[register.index()];
        // An outer node that is not bound has the wrong type.
        let can_lead = |ends: &[Register; 2]| {
            ends.iter().any(is_bound)
                && ends.iter().all(|end| is_bound(end) || end.index() >= pattern.registers.start)
        };
        match self {
            Self::Node(_) => true,
            Self::Edge(at) => can_lead(&pattern.edges[at].ends),
            Self::Path(at) => can_lead(&pattern.paths[at].ends),
            Self::Value(at) => pattern.values[at].inputs().iter().all(is_bound),
            _ => self.registers(pattern).iter().all(is_bound),
        }
    }

    /// Itself, after the values that it needs.
    fn add_to(self, pattern: &Pattern, list: &mut Vec<Self>) {
        if list.contains(&self) {
            return;
        }
        let registers = self.registers(pattern);
        for (at, value) in pattern.values.iter().enumerate() {
            if registers.contains(&value.register) && self != Self::Value(at) {
                Self::Value(at).add_to(pattern, list);
            }
        }
        list.push(self);
    }

    /// Whether neither it nor a value that it needs could fail.
    fn is_safe(self, pattern: &Pattern) -> bool {
        let mut needed = Vec::new();
        self.add_to(pattern, &mut needed);
        !needed.into_iter().any(|clause| match clause {
            Self::Filter(at) => pattern.filters[at].needs_guards(),
            Self::Value(at) => pattern.values[at].needs_guards(),
            Self::Condition(at) => pattern.conditions[at].plan.pattern.needs_guards(),
            _ => false,
        })
    }
}

/// All the clauses. Taking the first that is ready, again and again, gives the structure as it is
/// written but connected, then injectivity, then the tests with what could fail after its guards.
pub(super) fn in_order(pattern: &Pattern) -> Vec<Clause> {
    let all = |count: usize, clause: fn(usize) -> Clause| (0..count).map(clause);
    let is_outer = |at: &usize| pattern.nodes[*at].known.is_some();
    let mut list: Vec<_> = (0..pattern.nodes.len()).filter(is_outer).map(Clause::Node).collect();
    let inline = (0..pattern.filters.len()).filter(|&at| pattern.is_inline(&pattern.filters[at]));
    list.extend(inline.map(Clause::Filter).filter(|filter| filter.is_safe(pattern)));
    let edges = pattern.edges.iter().map(|edge| &pattern.variables[edge.register.index()].span);
    let paths = pattern.paths.iter().map(|path| &path.span);
    let mut links: Vec<_> =
        (edges.zip((0..).map(Clause::Edge))).chain(paths.zip((0..).map(Clause::Path))).collect();
    links.sort_by_key(|(span, _)| span.range().start);
    let links: Vec<_> = links.into_iter().map(|(_, link)| link).collect();
    let mut entered = list.iter().filter(|it| matches!(it, Clause::Node(_))).copied().collect::<Vec<_>>();
    list.extend(&links);
    for node in all(pattern.nodes.len(), Clause::Node) {
        let part = connected(pattern, &links, node.registers(pattern));
        if !entered.iter().any(|entry| part.contains(&entry.registers(pattern)[0])) {
            entered.push(node);
            list.push(node);
        }
    }
    list.extend(all(pattern.distinct.len(), Clause::Distinct));
    let tests =
        all(pattern.filters.len(), Clause::Filter).chain(all(pattern.conditions.len(), Clause::Condition));
    let (safe, guarded): (Vec<_>, Vec<_>) = tests.partition(|test| test.is_safe(pattern));
    for clause in safe.into_iter().chain(guarded).chain(all(pattern.values.len(), Clause::Value)) {
        clause.add_to(pattern, &mut list);
    }
    list
}

/// The registers that these clauses join with those of `part`.
fn connected(pattern: &Pattern, clauses: &[Clause], mut part: Vec<Register>) -> Vec<Register> {
    let mut rest: Vec<_> = clauses.iter().map(|clause| clause.registers(pattern)).collect();
    while let Some(at) = rest.iter().position(|registers| registers.iter().any(|it| part.contains(it))) {
        part.extend(rest.swap_remove(at));
    }
    part
}

/// Those of the clauses that bear on the last one through more than injectivity.
pub(super) fn around_last(pattern: &Pattern, clauses: &[Clause]) -> Vec<Clause> {
    let joining: Vec<_> = clauses.iter().copied().filter(|it| !matches!(it, Clause::Distinct(_))).collect();
    let part =
        connected(pattern, &joining, clauses.last().map(|last| last.registers(pattern)).unwrap_or_default());
    let is_inside = |clause: &Clause| clause.registers(pattern).iter().all(|it| part.contains(it));
    clauses.iter().copied().filter(is_inside).collect()
}

/// The pattern that has only these clauses, with the same registers.
pub(super) fn restricted(pattern: &Pattern, clauses: &[Clause]) -> Pattern {
    fn kept<T: Clone>(all: &[T], clauses: &[Clause], clause: fn(usize) -> Clause) -> Vec<T> {
        all.iter()
            .enumerate()
            .filter(|(at, _)| clauses.contains(&clause(*at)))
            .map(|(_, it)| it.clone())
            .collect()
    }
    let used: Vec<_> = clauses.iter().flat_map(|clause| clause.registers(pattern)).collect();
    Pattern {
        span: pattern.span.clone(),
        registers: pattern.registers.clone(),
        variables: pattern.variables.clone(),
        nodes: pattern.nodes.iter().copied().filter(|node| used.contains(&node.register)).collect(),
        edges: kept(&pattern.edges, clauses, Clause::Edge),
        paths: kept(&pattern.paths, clauses, Clause::Path),
        distinct: kept(&pattern.distinct, clauses, Clause::Distinct),
        values: kept(&pattern.values, clauses, Clause::Value),
        filters: kept(&pattern.filters, clauses, Clause::Filter),
        conditions: kept(&pattern.conditions, clauses, Clause::Condition),
        order: Order::Unspecified,
    }
}
