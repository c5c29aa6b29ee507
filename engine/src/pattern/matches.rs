//! Which match is taken, and in which sequence all of them are.

use super::plan::Op;
use super::{Matcher, Order, OrderKey, Pattern, Plan};
use crate::expr::{Evaluator, Formula, Outcome};
use crate::graph::Graph;
use crate::ids::{Element, NodeId, NodeTypeId, Register};
use crate::value::Value;
use graphwright_runtime::list::total_order;
use std::cmp::Ordering;
use std::ops::Range;

/// The matches of one pattern, each as the contents of its own registers.
pub struct Matches {
    registers: Range<usize>,
    count: usize,
    elements: Vec<u32>,
    /// How many of the registers, from the last, hold values, and those values.
    values_each: usize,
    values: Vec<Value>,
}

/// Where each scan of a search stood at its last match: among the nodes of which type, at which
/// node and, should that go or be retyped, at the next.
#[derive(Default)]
pub struct Bookmark(Vec<(Register, NodeTypeId, [Option<NodeId>; 2])>);

impl Bookmark {
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

/// A last test of a match, which may search too.
pub type Accept<'a> = Option<&'a mut dyn FnMut(&mut Matcher) -> Outcome<bool>>;

impl Matches {
    pub fn len(&self) -> usize {
        self.count
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    fn row(&self, index: usize) -> &[u32] {
        &self.elements[index * self.registers.len()..][..self.registers.len()]
    }

    fn values(&self, index: usize) -> &[Value] {
        &self.values[index * self.values_each..][..self.values_each]
    }

    fn value_registers(&self) -> Range<usize> {
        self.registers.end - self.values_each..self.registers.end
    }

    fn rearrange(&mut self, sequence: &[usize]) {
        self.values = sequence.iter().flat_map(|&index| self.values(index)).cloned().collect();
        self.elements = sequence.iter().flat_map(|&index| self.row(index)).copied().collect();
    }
}

fn compare(keys: &[OrderKey], a: &[Value], b: &[Value]) -> Ordering {
    let order = |(key, (a, b)): (&OrderKey, (&Value, &Value))| match a.partial_cmp(b) {
        Some(order) if key.descending => order.reverse(),
        _ => total_order(a, b),
    };
    keys.iter().zip(a.iter().zip(b)).map(order).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

impl Matcher {
    /// Puts one of the matches in the registers.
    #[inline]
    pub fn load(&mut self, matches: &Matches, index: usize) {
        self.evaluator.registers[matches.registers.clone()].copy_from_slice(matches.row(index));
        if matches.values_each > 0 {
            self.evaluator.values[matches.value_registers()].clone_from_slice(matches.values(index));
        }
    }

    /// Lets a later search use the memory of these matches.
    pub fn recycle(&mut self, matches: Matches) {
        self.buffers.push(matches.elements);
    }

    /// Whether the match in the registers, whose nodes and edges are all there, passes its tests now.
    pub fn passes_again(&mut self, plan: &Plan) -> Outcome<bool> {
        self.first(&plan.recheck)
    }

    /// Finds the match that the pattern's order puts first. `component` names the random stream.
    #[inline(always)]
    pub fn find(
        &mut self,
        plan: &Plan,
        component: Option<&Formula<Value>>,
        accept: Accept<'_>,
    ) -> Outcome<bool> {
        let search = plan.search(&self.evaluator.model.graph);
        if !self.first(search)? {
            return Ok(false);
        }
        if let (Order::Unspecified, None) = (&plan.pattern.order, &accept) {
            return Ok(true);
        }
        self.find_best(plan, component, accept)
    }

    #[inline(never)]
    fn find_best(
        &mut self,
        plan: &Plan,
        component: Option<&Formula<Value>>,
        accept: Accept<'_>,
    ) -> Outcome<bool> {
        let matches = self.remembering(|matcher| matcher.gather(plan, true, accept))?;
        let best = match &plan.pattern.order {
            _ if matches.count < 2 => 0,
            Order::Unspecified => 0,
            Order::Keys(keys) => {
                let values = self.key_values(keys, &matches)?;
                let of = |index: usize| &values[index * keys.len()..][..keys.len()];
                (0..matches.count).min_by(|&a, &b| compare(keys, of(a), of(b))).unwrap_or(0)
            }
            Order::Random => self.by_ids(&plan.pattern, component, &matches)?
                [self.evaluator.stream().choose(matches.count)],
        };
        let found = !matches.is_empty();
        if found {
            self.load(&matches, best);
        }
        self.recycle(matches);
        Ok(found)
    }

    /// As [`Matcher::find`] without an order, but it begins where the last call found a match, so
    /// that a loop does not pass the same failures again and again.
    pub fn find_onwards(&mut self, plan: &Plan, bookmark: &mut Bookmark) -> Outcome<bool> {
        let search = plan.search(&self.evaluator.model.graph);
        let start = |graph: &Graph, scanned| {
            let (_, ty, nodes) = bookmark.0.iter().find(|(register, ..)| *register == scanned)?;
            let is_there = |&node: &NodeId| graph.contains(Element::Node(node)) && graph.type_of(node) == *ty;
            nodes.iter().flatten().copied().find(is_there)
        };
        if !self.first_from(search, start)? && (bookmark.0.is_empty() || !self.first(search)?) {
            return Ok(false);
        }
        bookmark.0.clear();
        for instruction in &search.instructions {
            if let Op::Scan { node: register, lookup: None, .. } = instruction.op {
                let (node, graph) = (self.evaluator.node(register), &self.evaluator.model.graph);
                bookmark.0.push((register, graph.type_of(node), [Some(node), graph.next_node(node)]));
            }
        }
        Ok(true)
    }

    /// Finds every match, in no particular order and so without a draw.
    #[inline]
    pub fn find_unordered(&mut self, plan: &Plan) -> Outcome<Matches> {
        if !self.first(plan.search(&self.evaluator.model.graph))? {
            return Ok(self.no_matches(plan));
        }
        self.remembering(|matcher| matcher.gather(plan, false, None))
    }

    /// Finds every match, in the pattern's order unless that is random.
    pub fn find_sorted(&mut self, plan: &Plan) -> Outcome<Matches> {
        let mut matches = self.find_unordered(plan)?;
        if let (Order::Keys(keys), 2..) = (&plan.pattern.order, matches.count) {
            let values = self.key_values(keys, &matches)?;
            let of = |index: usize| &values[index * keys.len()..][..keys.len()];
            let mut sequence: Vec<_> = (0..matches.count).collect();
            sequence.sort_by(|&a, &b| compare(keys, of(a), of(b)));
            matches.rearrange(&sequence);
        }
        Ok(matches)
    }

    /// Finds every match, in the pattern's order.
    pub fn find_all(&mut self, plan: &Plan, component: Option<&Formula<Value>>) -> Outcome<Matches> {
        let mut matches = self.find_sorted(plan)?;
        if let (Order::Random, 2..) = (&plan.pattern.order, matches.count) {
            let mut sequence = self.by_ids(&plan.pattern, component, &matches)?;
            for index in 0..matches.count {
                sequence.swap(index, index + self.evaluator.stream().choose(matches.count - index));
            }
            matches.rearrange(&sequence);
        }
        Ok(matches)
    }

    /// Calls `visit` at every match, in the pattern's order. It must not change the graph.
    pub fn visit(
        &mut self,
        plan: &Plan,
        mut visit: impl FnMut(&mut Evaluator) -> Outcome<()>,
    ) -> Outcome<()> {
        if let Order::Unspecified = plan.pattern.order {
            let search = plan.search(&self.evaluator.model.graph);
            let mut found = self.first(search)?;
            while found {
                visit(&mut self.evaluator)?;
                found = self.next(search, search.last_choice)?;
            }
            return Ok(());
        }
        let matches = self.find_all(plan, None)?;
        for index in 0..matches.len() {
            self.load(&matches, index);
            visit(&mut self.evaluator)?;
        }
        self.recycle(matches);
        Ok(())
    }

    fn no_matches(&mut self, plan: &Plan) -> Matches {
        let mut elements = self.buffers.pop().unwrap_or_default();
        elements.clear();
        let (registers, values_each) = (plan.pattern.registers.clone(), plan.pattern.values.len());
        Matches { registers, count: 0, elements, values_each, values: Vec::new() }
    }

    /// Collects the match in the registers and those after it. With `only_best`, it passes over
    /// those that cannot come first.
    fn gather(&mut self, plan: &Plan, only_best: bool, mut accept: Accept<'_>) -> Outcome<Matches> {
        let (search, mut matches) = (plan.search(&self.evaluator.model.graph), self.no_matches(plan));
        let sorted = search.sorted.filter(|_| only_best).map(|at| &search.instructions[usize::from(at)]);
        loop {
            let mut choice = search.last_choice;
            if accept.as_mut().map_or(Ok(true), |accept| accept(self))? {
                matches.elements.extend_from_slice(&self.evaluator.registers[matches.registers.clone()]);
                if matches.values_each > 0 {
                    matches.values.extend_from_slice(&self.evaluator.values[matches.value_registers()]);
                }
                matches.count += 1;
                match sorted {
                    Some(sorted) if self.is_in_order(&sorted.op) => choice = sorted.back,
                    _ if only_best && matches!(plan.pattern.order, Order::Unspecified) => choice = None,
                    _ => {}
                }
            }
            if !self.next(search, choice)? {
                return Ok(matches);
            }
        }
    }

    /// The value of each key for each match.
    fn key_values(&mut self, keys: &[OrderKey], matches: &Matches) -> Outcome<Vec<Value>> {
        let mut values = Vec::with_capacity(keys.len() * matches.count);
        for index in 0..matches.count {
            self.load(matches, index);
            for key in keys {
                values.push(key.value.get(&mut self.evaluator)?);
            }
        }
        Ok(values)
    }

    /// The matches by the aliases of their nodes and the positions of their edges, which depend neither
    /// on the plan nor on whether the state was saved. It also selects the stream to draw from.
    fn by_ids(
        &mut self,
        pattern: &Pattern,
        component: Option<&Formula<Value>>,
        matches: &Matches,
    ) -> Outcome<Vec<usize>> {
        let varies = |register: usize| {
            let at = register - matches.registers.start;
            (1..matches.count).any(|index| matches.row(index)[at] != matches.row(0)[at])
        };
        let nodes: Vec<_> =
            pattern.own_nodes().map(|node| node.register).filter(|node| varies(node.index())).collect();
        let edges: Vec<_> =
            pattern.edges.iter().map(|edge| edge.register).filter(|edge| varies(edge.index())).collect();
        let mut keys = Vec::with_capacity((nodes.len() + edges.len()) * matches.count);
        for index in 0..matches.count {
            self.load(matches, index);
            let evaluator = &mut self.evaluator;
            keys.extend(
                nodes.iter().map(|&node| Value::Str(evaluator.model.graph.alias(evaluator.node(node)))),
            );
            for &edge in &edges {
                keys.push(Value::Int(evaluator.model.graph.position(evaluator.edge(edge)).into()));
            }
        }
        let width = nodes.len() + edges.len();
        let mut sequence: Vec<_> = (0..matches.count).collect();
        sequence.sort_by(|&a, &b| total_order(&&keys[a * width..][..width], &&keys[b * width..][..width]));
        self.load(matches, sequence[0]);
        self.evaluator.select_component(component)?;
        Ok(sequence)
    }
}
