//! Which match is taken, and in which sequence all of them are.

use super::{Matcher, Order, OrderKey, Pattern, Plan};
use crate::expr::{Evaluator, Formula, Outcome};

use crate::ids::{Element, Register};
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

/// A last test of a match, which may search too.
pub type Accept<'a, 'f> = Option<&'a mut (dyn FnMut(&mut Matcher) -> Outcome<bool> + 'f)>;

impl Matches {
    pub fn len(&self) -> usize {
        self.count
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Adds the match in the registers.
    #[inline]
    pub(crate) fn push(&mut self, evaluator: &Evaluator) {
        // So few are copied sooner one by one than by a call.
        self.elements.extend(self.registers.clone().map(|at| evaluator.registers[at % 256]));
        if self.values_each > 0 {
            self.values.extend_from_slice(&evaluator.values[self.value_registers()]);
        }
        self.count += 1;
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

/// What has no order, as NaN, comes last in either direction.
pub(crate) fn compare_key(is_descending: bool, a: &Value, b: &Value) -> Ordering {
    match a.partial_cmp(b) {
        Some(order) if is_descending => order.reverse(),
        Some(order) => order,
        None => total_order(a, b),
    }
}

fn compare_keys(keys: &[OrderKey], a: &[Value], b: &[Value]) -> Ordering {
    let order = |(key, (a, b)): (&OrderKey, (&Value, &Value))| compare_key(key.descending, a, b);
    keys.iter().zip(a.iter().zip(b)).map(order).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

impl Matcher {
    /// Puts one of the matches in the registers.
    #[inline]
    pub fn load(&mut self, matches: &Matches, index: usize) {
        matches
            .registers
            .clone()
            .zip(matches.row(index))
            .for_each(|(at, &id)| self.evaluator.registers[at % 256] = id);
        if matches.values_each > 0 {
            self.evaluator.values[matches.value_registers()].clone_from_slice(matches.values(index));
        }
    }

    /// Lets a later search use the memory of these matches.
    pub fn recycle(&mut self, matches: Matches) {
        self.buffers.push(matches.elements);
    }

    /// Whether the match in the registers, whose nodes and edges are all there, passes its tests now.
    #[inline]
    pub fn passes_again(&mut self, plan: &Plan) -> Outcome<bool> {
        self.first(&plan.recheck)
    }

    /// Whether the registers hold a match, whatever has become of the elements in them.
    #[inline]
    pub fn holds_match(&mut self, plan: &Plan) -> Outcome<bool> {
        let (evaluator, graph) = (&self.evaluator, &self.evaluator.model.graph);
        let has_edges = plan.pattern.edges.iter().all(|it| {
            let edge = evaluator.edge(it.register);
            graph.contains(Element::Edge(edge))
                && (graph.edge_type(edge), graph.ends(edge))
                    == (it.ty, it.ends.map(|end| evaluator.node(end)))
        });
        let has_node = |register: Register| graph.contains(Element::Node(evaluator.node(register)));
        Ok(has_edges
            && plan.pattern.nodes.iter().all(|it| has_node(it.register))
            && self.passes_again(plan)?)
    }

    /// Finds the match that the pattern's order puts first. `component` names the random stream.
    #[inline(always)]
    pub fn find(
        &mut self,
        plan: &Plan,
        component: Option<&Formula<Value>>,
        accept: Accept<'_, '_>,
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
        accept: Accept<'_, '_>,
    ) -> Outcome<bool> {
        let matches = self.remembering(|matcher| matcher.gather(plan, true, accept))?;
        let best = match &plan.pattern.order {
            _ if matches.count < 2 => 0,
            Order::Unspecified => 0,
            Order::Keys(keys) => {
                let values = self.key_values(keys, &matches)?;
                let of = |index: usize| &values[index * keys.len()..][..keys.len()];
                (0..matches.count).min_by(|&a, &b| compare_keys(keys, of(a), of(b))).unwrap_or(0)
            }
            Order::Random => self.prepare_draw(&plan.pattern, component, &matches)?
                [self.evaluator.stream().choose(matches.count)],
        };
        let found = !matches.is_empty();
        if found {
            self.load(&matches, best);
        }
        self.recycle(matches);
        Ok(found)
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
        let matches = self.find_unordered(plan)?;
        self.sort(plan, matches)
    }

    fn sort(&mut self, plan: &Plan, mut matches: Matches) -> Outcome<Matches> {
        if let (Order::Keys(keys), 2..) = (&plan.pattern.order, matches.count) {
            let values = self.key_values(keys, &matches)?;
            let of = |index: usize| &values[index * keys.len()..][..keys.len()];
            let mut sequence: Vec<_> = (0..matches.count).collect();
            sequence.sort_by(|&a, &b| compare_keys(keys, of(a), of(b)));
            matches.rearrange(&sequence);
        }
        Ok(matches)
    }

    /// Finds every match, in the pattern's order.
    pub fn find_all(&mut self, plan: &Plan, component: Option<&Formula<Value>>) -> Outcome<Matches> {
        let matches = self.find_unordered(plan)?;
        self.arrange(plan, component, matches)
    }

    /// Puts matches in the pattern's order.
    pub(crate) fn arrange(
        &mut self,
        plan: &Plan,
        component: Option<&Formula<Value>>,
        matches: Matches,
    ) -> Outcome<Matches> {
        let mut matches = self.sort(plan, matches)?;
        if let (Order::Random, 2..) = (&plan.pattern.order, matches.count) {
            let mut sequence = self.prepare_draw(&plan.pattern, component, &matches)?;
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

    pub(crate) fn no_matches(&mut self, plan: &Plan) -> Matches {
        let mut elements = self.buffers.pop().unwrap_or_default();
        elements.clear();
        let (registers, values_each) = (plan.pattern.registers.clone(), plan.pattern.values.len());
        Matches { registers, count: 0, elements, values_each, values: Vec::new() }
    }

    /// Collects the match in the registers and those after it. With `only_best`, it passes over
    /// those that cannot come first.
    fn gather(&mut self, plan: &Plan, only_best: bool, mut accept: Accept<'_, '_>) -> Outcome<Matches> {
        let (search, mut matches) = (plan.search(&self.evaluator.model.graph), self.no_matches(plan));
        let sorted = search.sorted.filter(|_| only_best).map(|at| &search.instructions[usize::from(at)]);
        loop {
            let mut choice = search.last_choice;
            if accept.as_mut().map_or(Ok(true), |accept| accept(self))? {
                matches.push(&self.evaluator);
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

    /// The matches [by their ids](Matcher::by_ids). The first selects the stream to draw from.
    fn prepare_draw(
        &mut self,
        pattern: &Pattern,
        component: Option<&Formula<Value>>,
        matches: &Matches,
    ) -> Outcome<Vec<usize>> {
        let sequence = self.by_ids(pattern, matches);
        self.load(matches, sequence[0]);
        self.evaluator.select_component(component).map(|()| sequence)
    }

    /// The matches by the aliases of their nodes and the positions of their edges, which depend neither
    /// on the plan nor on whether the state was saved.
    pub(crate) fn by_ids(&mut self, pattern: &Pattern, matches: &Matches) -> Vec<usize> {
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
        sequence
    }
}
