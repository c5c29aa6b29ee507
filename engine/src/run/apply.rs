//! Applies a rule at a match: creates, runs `do`, then deletes.

use crate::expr::{Operand, Outcome};
use crate::ids::{Direction, EdgeId, Element, NodeId};
use crate::pattern::Matcher;
use crate::rules::Rewrite;
use crate::value::Value;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

pub struct Applier<'a> {
    pub matcher: Matcher,
    parts: Parts<'a>,
    /// The initial values of the element that is being created.
    row: Vec<Value>,
    /// The ids of the nodes and of the edges made during an `all`, whose old matches must not
    /// take them for the elements that had those ids before.
    births: Option<[FixedBitSet; 2]>,
}

/// A match of a rule and the matches of its `each` rules, each before those inside it.
#[derive(Default)]
struct Parts<'a> {
    list: Vec<Part<'a>>,
    registers: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Part<'a> {
    rewrite: &'a Rewrite,
    /// Where its registers are kept in `Parts::registers`.
    start: usize,
    /// Where those of the part around it are.
    outer_start: usize,
}

impl<'a> Parts<'a> {
    fn collect(&mut self, matcher: &mut Matcher, rewrite: &'a Rewrite, in_order: bool) -> Outcome<()> {
        self.list.clear();
        self.registers.clear();
        self.add(matcher, rewrite, 0, in_order)
    }

    fn add(
        &mut self,
        matcher: &mut Matcher,
        rewrite: &'a Rewrite,
        outer_start: usize,
        in_order: bool,
    ) -> Outcome<()> {
        let start = self.registers.len();
        self.registers.extend_from_slice(&matcher.evaluator.registers[..rewrite.width]);
        self.list.push(Part { rewrite, start, outer_start });
        for inner in &rewrite.each {
            let matches = if in_order {
                matcher.find_all(&inner.plan, inner.component.as_ref())?
            } else {
                matcher.find_unordered(&inner.plan)?
            };
            for index in 0..matches.len() {
                matcher.load(&matches, index);
                self.add(matcher, inner, start, in_order)?;
            }
            matcher.recycle(matches);
        }
        Ok(())
    }

    fn of(&self, part: Part<'_>) -> &[u32] {
        &self.registers[part.start..][..part.rewrite.width]
    }

    /// The gluing condition of the double-pushout approach, for the match in the registers.
    fn glue(&mut self, matcher: &mut Matcher, rewrite: &'a Rewrite) -> Outcome<bool> {
        self.collect(matcher, rewrite, false)?;
        // For each element, how many variables stand for it, and whether one of them is deleted.
        let mut uses: FxHashMap<Element, (u32, bool)> = FxHashMap::default();
        for &part in &self.list {
            let (pattern, registers) = (&part.rewrite.plan.pattern, self.of(part));
            let node = |register: crate::ids::Register| Element::Node(NodeId(registers[register.index()]));
            let edge = |register: crate::ids::Register| Element::Edge(EdgeId(registers[register.index()]));
            let matched = pattern
                .own_nodes()
                .map(|own| node(own.register))
                .chain(pattern.edges.iter().map(|own| edge(own.register)));
            matched.for_each(|element| uses.entry(element).or_default().0 += 1);
            let deleted = part
                .rewrite
                .deleted_nodes
                .iter()
                .map(|&at| node(at))
                .chain(part.rewrite.deleted_edges.iter().map(|&at| edge(at)));
            deleted.for_each(|element| uses.entry(element).or_default().1 = true);
        }
        let graph = &matcher.evaluator.model.graph;
        let goes_too = |edge| uses.get(&Element::Edge(edge)).is_some_and(|(_, is_deleted)| *is_deleted);
        Ok(uses.iter().filter(|(_, (_, is_deleted))| *is_deleted).all(
            |(element, (count, _))| match element {
                Element::Node(node) => {
                    *count == 1
                        && Direction::BOTH.iter().all(|&way| graph.all_edges(*node, way).all(goes_too))
                }
                Element::Edge(_) => *count == 1,
            },
        ))
    }
}

impl<'a> Applier<'a> {
    pub fn new(matcher: Matcher) -> Self {
        Self { matcher, parts: Parts::default(), row: Vec::new(), births: None }
    }

    /// Finds the match at which the rule would be applied.
    #[inline(always)]
    pub fn find(&mut self, rewrite: &'a Rewrite) -> Outcome<bool> {
        if rewrite.is_dpo {
            self.find_glued(rewrite)
        } else {
            self.matcher.find(&rewrite.plan, rewrite.component.as_ref(), None)
        }
    }

    #[inline(never)]
    fn find_glued(&mut self, rewrite: &'a Rewrite) -> Outcome<bool> {
        self.matcher.find(
            &rewrite.plan,
            rewrite.component.as_ref(),
            Some(&mut |matcher| self.parts.glue(matcher, rewrite)),
        )
    }

    pub fn watch_births(&mut self, on: bool) {
        self.births = on.then(Default::default);
    }

    /// Whether the rule applies at the match in the registers, which was found before the births.
    pub fn still_applies(&mut self, rewrite: &'a Rewrite) -> Outcome<bool> {
        let (pattern, evaluator) = (&rewrite.plan.pattern, &self.matcher.evaluator);
        if let Some([nodes, edges]) = &self.births {
            let graph = &evaluator.model.graph;
            let has_node =
                |node: NodeId| graph.contains(Element::Node(node)) && !nodes.contains(node.index());
            let has_edge =
                |edge: EdgeId| graph.contains(Element::Edge(edge)) && !edges.contains(edge.index());
            let is_whole = pattern.nodes.iter().all(|node| has_node(evaluator.node(node.register)))
                && pattern.edges.iter().all(|edge| has_edge(evaluator.edge(edge.register)));
            if !is_whole || !self.matcher.still_holds(&rewrite.plan)? {
                return Ok(false);
            }
        }
        Ok(!rewrite.is_dpo || self.parts.glue(&mut self.matcher, rewrite)?)
    }

    /// Applies the rule at the match in the registers.
    #[inline(never)]
    pub fn apply(&mut self, rewrite: &'a Rewrite) -> Outcome<()> {
        if !rewrite.each.is_empty() {
            return self.apply_nested(rewrite);
        }
        self.matcher.evaluator.select_component(rewrite.component.as_ref())?;
        self.create(rewrite)?;
        self.act(rewrite)?;
        self.delete(rewrite);
        Ok(())
    }

    /// Each phase is done for all parts before the next begins.
    #[inline(never)]
    fn apply_nested(&mut self, rewrite: &'a Rewrite) -> Outcome<()> {
        self.parts.collect(&mut self.matcher, rewrite, true)?;
        for index in 0..self.parts.list.len() {
            let part = self.parts.list[index];
            let outer = part.outer_start..part.outer_start + part.rewrite.plan.pattern.registers.start;
            self.parts.registers.copy_within(outer, part.start);
            self.enter(part)?;
            self.create(part.rewrite)?;
            let registers = &self.matcher.evaluator.registers[..part.rewrite.width];
            self.parts.registers[part.start..][..registers.len()].copy_from_slice(registers);
        }
        for index in 0..self.parts.list.len() {
            let part = self.parts.list[index];
            if part.rewrite.action.is_some() {
                self.enter(part)?;
                self.act(part.rewrite)?;
            }
        }
        for index in 0..self.parts.list.len() {
            let part = self.parts.list[index];
            if !part.rewrite.deleted_edges.is_empty() || !part.rewrite.deleted_nodes.is_empty() {
                self.load(part);
                self.delete(part.rewrite);
            }
        }
        Ok(())
    }

    fn load(&mut self, part: Part<'_>) {
        self.matcher.evaluator.registers[..part.rewrite.width].copy_from_slice(self.parts.of(part));
    }

    fn enter(&mut self, part: Part<'_>) -> Outcome<()> {
        self.load(part);
        self.matcher.evaluator.select_component(part.rewrite.component.as_ref())
    }

    #[inline(always)]
    fn evaluate(&mut self, row: &[Operand<Value>]) -> Outcome<()> {
        if row.is_empty() {
            return Ok(());
        }
        if self.row.len() < row.len() {
            self.row.resize(row.len(), Value::Unit);
        }
        for (value, operand) in self.row.iter_mut().zip(row) {
            operand.copy_to(&mut self.matcher.evaluator, value)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn create(&mut self, rewrite: &Rewrite) -> Outcome<()> {
        for new in &rewrite.creation.nodes {
            self.evaluate(&new.row)?;
            let evaluator = &mut self.matcher.evaluator;
            let node = evaluator.model.graph.add_node(new.ty, &self.row[..new.row.len()]);
            evaluator.registers[new.register.index()] = node.0;
            if let Some([nodes, _]) = &mut self.births {
                nodes.grow_and_insert(node.index());
            }
        }
        for new in &rewrite.creation.edges {
            let evaluator = &mut self.matcher.evaluator;
            let ends = new.ends.map(|end| evaluator.node(end));
            if let Some(existing) =
                new.is_unique.then(|| evaluator.model.graph.edge_between(new.ty, ends, None)).flatten()
            {
                evaluator.registers[new.register.index()] = existing.0;
                continue;
            }
            self.evaluate(&new.row)?;
            let evaluator = &mut self.matcher.evaluator;
            let edge = evaluator.model.graph.add_edge(new.ty, ends, &self.row[..new.row.len()]);
            evaluator.registers[new.register.index()] = edge.0;
            if let Some([_, edges]) = &mut self.births {
                edges.grow_and_insert(edge.index());
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn act(&mut self, rewrite: &Rewrite) -> Outcome<()> {
        rewrite.action.as_ref().map_or(Ok(()), |action| action(&mut self.matcher.evaluator))
    }

    #[inline(always)]
    fn delete(&mut self, rewrite: &Rewrite) {
        let evaluator = &mut self.matcher.evaluator;
        for &edge in &rewrite.deleted_edges {
            evaluator.model.graph.delete_edge(evaluator.edge(edge));
        }
        for &node in &rewrite.deleted_nodes {
            evaluator.model.graph.delete_node(evaluator.node(node));
        }
    }
}
