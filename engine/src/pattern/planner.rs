//! Orders the search for a pattern.
//!
//! From bound nodes the order is greedy: tests as soon as they can run, then edges that close a
//! cycle, then the edge that promises the fewest candidates. Where to start depends on how many
//! nodes and edges of each type there are, so each possible start makes a search of its own.

use super::lookup::{Lookup, Seeking};
use super::plan::{Instruction, Op, Search, Searches, Step};
use super::{Condition, NamedValue, Order, Path, Pattern, PatternEdge};
use crate::expr::{Comparison, Expr, Formula, GraphFunction, Kind, Operand};
use crate::graph::IndexSource;
use crate::ids::{Direction, Register, TypeSet};
use crate::metamodel::Metamodel;
use std::sync::Arc;

/// Searches are made for at most this many choices of starts.
const MAX_SEARCHES: usize = 64;
/// The same from an anchor, of which a pattern has many.
const MAX_ANCHORED_SEARCHES: usize = 4;

#[derive(Clone, Copy)]
enum Start {
    Node(Register),
    Edge(PatternEdge),
}

pub(super) fn searches(pattern: &Pattern, metamodel: &Metamodel) -> Searches {
    alternatives(|| Planner::new(pattern, metamodel), MAX_SEARCHES)
}

/// As [`searches`], but none [starts at constants](starts_at_constants).
pub(super) fn unindexed(pattern: &Pattern, metamodel: &Metamodel) -> Searches {
    alternatives(|| Planner { starts_at_constants: false, ..Planner::new(pattern, metamodel) }, MAX_SEARCHES)
}

/// Whether its first candidates may come from an index of constants.
pub(super) fn starts_at_constants(search: &Search) -> bool {
    let first = search.instructions.iter().map(|it| &it.op).find(|op| op.is_choice());
    let scan = first.filter(|op| matches!(op, Op::Scan { .. } | Op::ScanEdges { .. }));
    scan.and_then(Op::lookup).is_some_and(Lookup::is_of_constants)
}

/// The searches for the matches that have a given node, of any type, or a given edge in this register.
pub(super) fn from_anchor(pattern: &Pattern, metamodel: &Metamodel, anchor: Register) -> Searches {
    let planner = || {
        let mut planner = Planner::new(pattern, metamodel);
        match pattern.edges.iter().find(|edge| edge.register == anchor) {
            Some(edge) => {
                planner.bind(edge.ends[0], metamodel.end_types(edge.ty, Direction::Out));
                planner.arrive(planner.step(edge, Direction::Out));
            }
            None => planner.bind(anchor, metamodel.any_node()),
        }
        planner
    };
    alternatives(planner, MAX_ANCHORED_SEARCHES)
}

fn alternatives<'a>(new_planner: impl Fn() -> Planner<'a>, most: usize) -> Searches {
    let mut searches = Vec::new();
    // Each script lists the first starts of a search, which takes the first choice from there on.
    let mut scripts = std::collections::VecDeque::from([Vec::new()]);
    while let Some(script) = scripts.pop_front().filter(|_| searches.len() < most) {
        let (mut planner, mut taken) = (new_planner(), Vec::new());
        while let [first, others @ ..] = &planner.advance()[..] {
            if taken.len() >= script.len() {
                scripts.extend(others.iter().take(most).map(|other| [&taken[..], &[*other]].concat()));
            }
            taken.push(*script.get(taken.len()).unwrap_or(first));
            planner.start(taken[taken.len() - 1]);
        }
        searches.push(planner.finish());
    }
    Searches::new(searches)
}

/// The tests of a match whose nodes and edges are all still there.
pub(super) fn recheck(pattern: &Pattern, metamodel: &Metamodel) -> Search {
    let mut planner = Planner::new(pattern, metamodel);
    // A node may have been retyped since.
    pattern.own_nodes().for_each(|node| planner.bind(node.register, metamodel.any_node()));
    planner.bound[..pattern.value_registers().start].fill(true);
    // A match keeps the item that it was found for.
    planner
        .values
        .extract_if(.., |value| value.is_item)
        .for_each(|item| planner.bound[item.register.index()] = true);
    planner.distinct.clear();
    planner.place_tests();
    planner.finish()
}

/// The search so far, and the parts of the pattern that are not in it yet.
struct Planner<'a> {
    pattern: &'a Pattern,
    metamodel: &'a Metamodel,
    search: Search,
    starts_at_constants: bool,
    bound: Vec<bool>,
    edges: Vec<PatternEdge>,
    paths: Vec<&'a Path>,
    distinct: Vec<[Register; 2]>,
    values: Vec<&'a Arc<NamedValue>>,
    filters: Vec<&'a Expr>,
    conditions: Vec<&'a Condition>,
}

impl<'a> Planner<'a> {
    fn new(pattern: &'a Pattern, metamodel: &'a Metamodel) -> Self {
        let mut planner = Self {
            pattern,
            metamodel,
            search: Search::default(),
            starts_at_constants: true,
            bound: (0..pattern.registers.end).map(|register| register < pattern.registers.start).collect(),
            edges: pattern.edges.clone(),
            paths: pattern.paths.iter().collect(),
            distinct: pattern.distinct.clone(),
            values: pattern.values.iter().collect(),
            filters: pattern.filters.iter().filter(|filter| !filter.needs_guards()).collect(),
            conditions: pattern
                .conditions
                .iter()
                .filter(|condition| !condition.plan.pattern.needs_guards())
                .collect(),
        };
        for node in &pattern.nodes {
            node.known.into_iter().for_each(|known| planner.bind(node.register, known));
        }
        planner
    }

    fn types(&self, node: Register) -> TypeSet {
        let found = self.pattern.nodes.iter().find(|other| other.register == node);
        found.map_or_else(|| self.metamodel.any_node(), |node| node.types)
    }

    fn are_bound(&self, registers: &[Register]) -> bool {
        registers.iter().all(|register| self.bound[register.index()])
    }

    /// Notes that a node is bound to one of the types `offered`, and tests for those it needs.
    fn bind(&mut self, node: Register, offered: TypeSet) {
        self.bound[node.index()] = true;
        if !offered.is_subset(self.types(node)) {
            self.search.push(Op::IsType(node, self.types(node)));
        }
    }

    /// Plans all that can be reached from bound nodes, and returns the ways to go on.
    fn advance(&mut self) -> Vec<Start> {
        loop {
            self.place_tests();
            if let Some(index) = self.edges.iter().position(|edge| self.are_bound(&edge.ends)) {
                let PatternEdge { register, ty, ends } = self.edges.remove(index);
                self.bound[register.index()] = true;
                self.search.push(Op::Connect { edge: register, ty, ends });
            } else if let Some(step) = self
                .steps()
                .min_by_key(|step| self.rank(step))
                .filter(|step| self.rank(step) < 2 || self.narrow_path().is_none())
            {
                self.follow(step);
            } else if let Some(index) = self.narrow_path().or_else(|| {
                self.paths.iter().position(|path| path.ends.iter().any(|end| self.bound[end.index()]))
            }) {
                let path = self.paths.remove(index);
                let direction = if self.bound[path.ends[0].index()] { Direction::Out } else { Direction::In };
                self.search.push(Op::Reach { path: Box::new(path.clone()), direction });
                self.bind(path.ends[direction.reverse() as usize], self.metamodel.any_node());
            } else {
                let nodes = self
                    .pattern
                    .nodes
                    .iter()
                    .map(|node| node.register)
                    .filter(|node| !self.bound[node.index()]);
                let mut nodes: Vec<_> = nodes.collect();
                if self.search.last_choice.is_none() {
                    return nodes
                        .into_iter()
                        .map(Start::Node)
                        .chain(self.edges.iter().copied().map(Start::Edge))
                        .collect();
                }
                // The order of the later parts matters less than where each is entered.
                let part = nodes.first().map(|&first| self.part_of(first)).unwrap_or_default();
                nodes.retain(|node| part.contains(node));
                return nodes.into_iter().map(Start::Node).collect();
            }
        }
    }

    /// A path that does not branch from its bound end, which is cheaper to follow than a list of edges.
    fn narrow_path(&self) -> Option<usize> {
        self.paths
            .iter()
            .position(|path| path.narrow.is_some_and(|way| self.bound[path.ends[way as usize].index()]))
    }

    /// The nodes that edges and paths connect with this one.
    fn part_of(&self, node: Register) -> Vec<Register> {
        let links = || self.edges.iter().map(|edge| edge.ends).chain(self.paths.iter().map(|path| path.ends));
        let mut part = vec![node];
        while let Some(ends) = links().find(|[a, b]| part.contains(a) != part.contains(b)) {
            part.extend(ends);
        }
        part
    }

    fn step(&self, edge: &PatternEdge, direction: Direction) -> Step {
        let (near, far) = (direction as usize, direction.reverse() as usize);
        let slot = self.metamodel[edge.ty].slots[near];
        Step { from: edge.ends[near], edge: edge.register, to: edge.ends[far], ty: edge.ty, direction, slot }
    }

    fn steps(&self) -> impl Iterator<Item = Step> {
        let steps =
            self.edges.iter().flat_map(|edge| Direction::BOTH.map(|direction| self.step(edge, direction)));
        steps.filter(|step| self.bound[step.from.index()])
    }

    /// Lower for a step that should offer fewer candidates.
    fn rank(&self, step: &Step) -> u8 {
        let (is_single, is_out) =
            (self.metamodel[step.ty].is_single(step.direction), step.direction == Direction::Out);
        let source = IndexSource::Neighbours(step.ty, step.direction);
        match () {
            () if is_single || self.position_filter(step).is_some() => 0,
            () if self.lookup(step.to, source).is_some() => 1,
            () if is_out => 2,
            () => 3,
        }
    }

    /// The index in `filters` of `position(edge) == value`, and the value.
    fn position_filter(&self, step: &Step) -> Option<(usize, &'a Expr)> {
        let value = |filter: &'a Expr| {
            let Kind::Compare(Comparison::Equal, pair) = &filter.kind else { return None };
            let side = pair.iter().position(|side| is_position(side, step))?;
            Some(&pair[1 - side]).filter(|value| self.are_bound(&value.registers()))
        };
        self.filters.iter().enumerate().find_map(|(index, filter)| Some((index, value(filter)?)))
    }

    fn lookup(&self, node: Register, source: IndexSource) -> Option<Box<Lookup>> {
        let is_known = |value: &Expr| self.are_bound(&value.registers());
        let (types, filters, order) = (self.types(node), &self.filters[..], &self.pattern.order);
        Seeking { node, types, filters, order, is_known: &is_known }.lookup(source)
    }

    fn lookup_to_start(&self, node: Register, source: IndexSource) -> Option<Box<Lookup>> {
        let is_allowed = self.starts_at_constants || self.search.last_choice.is_some();
        self.lookup(node, source).filter(|lookup| is_allowed || !lookup.is_of_constants())
    }

    fn note_order(&mut self, is_in_order: bool) {
        if is_in_order {
            self.search.sorted = Some(self.search.instructions.len() as u16);
        }
    }

    fn follow(&mut self, step: Step) {
        if let Some((index, position)) = self.position_filter(&step) {
            let filter = index_of(self.pattern, self.filters.remove(index));
            self.search.push(Op::FollowAt {
                step,
                filter,
                position: Box::new(Formula::new(position.clone())),
            });
        } else {
            let by_position = matches!(&self.pattern.order, Order::Keys(keys) if keys.first().is_some_and(|key| !key.descending && is_position(&key.value, &step)) && keys.len() == 1);
            let is_single = self.metamodel[step.ty].counts[step.direction as usize].is_at_most_one();
            let lookup = self
                .lookup(step.to, IndexSource::Neighbours(step.ty, step.direction))
                .filter(|_| !is_single && !by_position);
            self.note_order(by_position || lookup.as_ref().is_some_and(|lookup| lookup.is_in_order));
            self.search.push(Op::Follow { step, lookup });
        }
        self.arrive(step);
    }

    fn arrive(&mut self, step: Step) {
        self.edges.retain(|edge| edge.register != step.edge);
        self.bound[step.edge.index()] = true;
        self.bind(step.to, self.metamodel.end_types(step.ty, step.direction.reverse()));
    }

    fn start(&mut self, start: Start) {
        let edge = match start {
            Start::Edge(edge) if edge.ends[0] != edge.ends[1] => {
                self.lookup_to_start(edge.ends[1], IndexSource::Edges(edge.ty)).map(|lookup| (edge, lookup))
            }
            _ => None,
        };
        if let Some((edge, lookup)) = edge {
            let step = self.step(&edge, Direction::Out);
            self.note_order(lookup.is_in_order);
            self.search.push(Op::ScanEdges { step, lookup });
            self.bind(step.from, self.metamodel.end_types(edge.ty, Direction::Out));
            return self.arrive(step);
        }
        let (Start::Node(node) | Start::Edge(PatternEdge { ends: [node, _], .. })) = start;
        let (types, lookup) = (self.types(node), self.lookup_to_start(node, IndexSource::Nodes));
        self.note_order(lookup.as_ref().is_some_and(|lookup| lookup.is_in_order));
        self.search.push(Op::Scan { node, types, lookup });
        self.bind(node, types);
    }

    /// Adds every test whose registers are bound, the cheaper kinds first.
    fn place_tests(&mut self) {
        let bound = |registers: &[Register]| registers.iter().all(|register| self.bound[register.index()]);
        let mut tests: Vec<_> = self.distinct.extract_if(.., |pair| bound(pair)).map(Op::Distinct).collect();
        let filters = self.filters.extract_if(.., |filter| bound(&filter.registers()));
        tests.extend(filters.map(|filter| test_op(self.pattern, filter)));
        let conditions =
            self.conditions.extract_if(.., |condition| bound(&condition.plan.pattern.outer_registers()));
        tests.extend(conditions.map(condition_op));
        tests.extend(
            self.paths
                .extract_if(.., |path| bound(&path.ends))
                .map(|path| Op::IsPath(Box::new(path.clone()))),
        );
        tests.into_iter().for_each(|test| self.search.push(test));
        let is_due = |value: &&&Arc<NamedValue>| {
            !value.needs_guards() && self.are_bound(&value.inputs()) && self.is_awaited(value.register)
        };
        if let Some(value) = self.values.iter().find(is_due) {
            self.compute(vec![value.register]);
            self.place_tests();
        }
    }

    /// Whether a test that can be placed early needs this value.
    fn is_awaited(&self, value: Register) -> bool {
        let conditions = self.conditions.iter().flat_map(|it| it.plan.pattern.outer_registers());
        let mut needed: Vec<_> =
            self.filters.iter().flat_map(|it| it.registers()).chain(conditions).collect();
        // A value uses only earlier ones.
        for later in self.values.iter().rev() {
            if needed.contains(&later.register) {
                needed.extend(later.inputs());
            }
        }
        needed.contains(&value)
    }

    /// Computes those of these registers that are values and not known yet, after all that they need.
    fn compute(&mut self, registers: Vec<Register>) {
        for register in registers {
            if let Some(index) = self.values.iter().position(|value| value.register == register) {
                let value = self.values.remove(index);
                self.compute(value.inputs());
                self.search.push(Op::Compute(value.clone()));
                self.bound[register.index()] = true;
            }
        }
    }

    /// What could fail comes last and in the order written, so that all else guards it. So does what
    /// waits for such a value.
    fn finish(mut self) -> Search {
        let pattern = self.pattern;
        for filter in &pattern.filters {
            if filter.needs_guards() || self.filters.iter().any(|waiting| std::ptr::eq(*waiting, filter)) {
                self.compute(filter.registers());
                self.search.push(test_op(pattern, filter));
            }
        }
        for condition in &pattern.conditions {
            let inner = &condition.plan.pattern;
            if inner.needs_guards() || self.conditions.iter().any(|waiting| std::ptr::eq(*waiting, condition))
            {
                self.compute(inner.outer_registers());
                self.search.push(Op::Condition(condition.clone()));
            }
        }
        self.compute(pattern.values.iter().map(|value| value.register).collect());
        self.search
    }
}

fn index_of(pattern: &Pattern, filter: &Expr) -> u32 {
    pattern.filters.iter().take_while(|other| !std::ptr::eq(*other, filter)).count() as u32
}

fn test_op(pattern: &Pattern, filter: &Expr) -> Op {
    Op::Test(index_of(pattern, filter), Operand::new(filter).into_thunk())
}

fn condition_op(condition: &Condition) -> Op {
    match &condition.plan.searches.all[0].instructions[..] {
        [Instruction { op: Op::Scan { types, .. }, .. }] => {
            Op::Exists { types: *types, wanted: condition.must_match }
        }
        _ => Op::Condition(condition.clone()),
    }
}

/// Whether this is `position(edge)` for an edge that is followed from its source.
fn is_position(expr: &Expr, step: &Step) -> bool {
    matches!(&expr.kind, Kind::Graph(GraphFunction::Position, edge) if matches!(edge[0].kind, Kind::Edge(edge) if edge == step.edge))
        && step.direction == Direction::Out
}
