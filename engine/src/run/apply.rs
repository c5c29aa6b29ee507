//! Applies a rule at a match: creates, runs `do`, retypes and merges, then deletes.

use super::gluing::Gluing;
use super::parts::{Part, Parts};
use super::restructure::Restructuring;
use super::variables::fits;
use crate::expr::{Operand, Outcome};
use crate::ids::{Element, Register};
use crate::pattern::{Matcher, Plan};
use crate::rules::{Parameters, Retyping, Rewrite};
use crate::value::Value;
use fixedbitset::FixedBitSet;

pub struct Applier<'a> {
    pub matcher: Matcher,
    pub births: Births,
    /// What the last rule that has results returned. A node that is gone is [`Value::Unit`].
    pub results: Vec<Value>,
    parts: Parts<'a>,
    gluing: Gluing<'a>,
    restructuring: Restructuring<'a>,
    /// The initial values of the element that is being created.
    row: Vec<Value>,
}

/// The ids of the nodes and of the edges made during an `all`, whose old matches must not take
/// them for the elements that had those ids before.
#[derive(Default)]
pub struct Births(Option<[FixedBitSet; 2]>);

impl Births {
    pub fn watch(&mut self, on: bool) {
        self.0 = on.then(Default::default);
    }

    #[inline(always)]
    pub fn note(&mut self, element: Element) {
        match (&mut self.0, element) {
            (Some([nodes, _]), Element::Node(node)) => nodes.grow_and_insert(node.index()),
            (Some([_, edges]), Element::Edge(edge)) => edges.grow_and_insert(edge.index()),
            (None, _) => {}
        }
    }
}

impl<'a> Applier<'a> {
    pub fn new(matcher: Matcher) -> Self {
        let (births, parts, gluing, restructuring) = Default::default();
        Self { matcher, births, results: Vec::new(), parts, gluing, restructuring, row: Vec::new() }
    }

    /// Finds the match at which the rule would be applied.
    #[inline(always)]
    pub fn find(&mut self, rewrite: &'a Rewrite) -> Outcome<bool> {
        self.gluing.find(&mut self.matcher, &rewrite.plan, rewrite)
    }

    /// Whether the match in the registers, which was found before the births, still holds.
    pub fn match_survives(&mut self, plan: &Plan) -> Outcome<bool> {
        let Some([nodes, edges]) = &self.births.0 else { return Ok(true) };
        let (pattern, evaluator) = (&plan.pattern, &self.matcher.evaluator);
        let is_there = |element, born: &FixedBitSet, register: Register| {
            evaluator.model.graph.contains(element)
                && !born.contains(evaluator.registers[register.index()] as usize)
        };
        let is_whole = pattern
            .own_nodes()
            .all(|it| is_there(Element::Node(evaluator.node(it.register)), nodes, it.register))
            && pattern
                .edges
                .iter()
                .all(|it| is_there(Element::Edge(evaluator.edge(it.register)), edges, it.register));
        Ok(is_whole && self.matcher.passes_again(plan)?)
    }

    /// Whether the nodes among a rule's arguments, which were there before the births, still fit.
    pub fn arguments_survive(&self, arguments: &[Value], parameters: &Parameters) -> bool {
        let is_born = |value: &Value| matches!((value, &self.births.0), (Value::Node(node), Some([nodes, _])) if nodes.contains(node.index()));
        let graph = &self.matcher.evaluator.model.graph;
        arguments.iter().zip(parameters).all(|(value, (_, ty))| fits(value, *ty, graph) && !is_born(value))
    }

    /// Whether the rule's semantics allow the match in the registers.
    pub fn is_allowed(&mut self, rewrite: &'a Rewrite) -> Outcome<bool> {
        self.gluing.allows(&mut self.matcher, rewrite)
    }

    /// Applies the rule at the match in the registers.
    #[inline(never)]
    pub fn apply(&mut self, rewrite: &'a Rewrite) -> Outcome<()> {
        if !rewrite.is_simple {
            return self.apply_in_parts(rewrite);
        }
        self.matcher.evaluator.select_component(rewrite.component.as_ref())?;
        self.create(rewrite)?;
        self.act(rewrite)?;
        let evaluator = &mut self.matcher.evaluator;
        for &edge in &rewrite.deleted_edges {
            evaluator.model.graph.delete_edge(evaluator.edge(edge));
        }
        for &node in &rewrite.deleted_nodes {
            evaluator.model.graph.delete_node(evaluator.node(node));
        }
        Ok(())
    }

    /// Each phase is done for all parts before the next begins.
    #[inline(never)]
    fn apply_in_parts(&mut self, rewrite: &'a Rewrite) -> Outcome<()> {
        // An error in the values of an `each` names the component too.
        self.matcher.evaluator.select_component(rewrite.component.as_ref())?;
        self.parts.collect(&mut self.matcher, rewrite, true)?;
        self.restructuring.clear();
        if let Err(unwind) = self.create_and_act(rewrite) {
            self.restructuring.abandon(&mut self.matcher.evaluator.model.graph);
            return Err(unwind);
        }
        self.remove_parts();
        for result in self.results.iter_mut().take(rewrite.results.len()) {
            if let Value::Node(node) = *result {
                let heir = self.restructuring.heir(node);
                let is_there = self.matcher.evaluator.model.graph.contains(Element::Node(heir));
                *result = if is_there { Value::Node(heir) } else { Value::Unit };
            }
        }
        Ok(())
    }

    /// The phases that run code, and so can fail.
    fn create_and_act(&mut self, rewrite: &'a Rewrite) -> Outcome<()> {
        for index in 0..self.parts.list.len() {
            self.create_part(self.parts.list[index])?;
        }
        for index in 0..self.parts.list.len() {
            let part = self.parts.list[index];
            if part.rewrite.action.is_some() {
                self.enter(part)?;
                self.act(part.rewrite)?;
            }
        }
        let evaluator = &mut self.matcher.evaluator;
        self.restructuring.reconcile(&mut evaluator.model.graph).map_err(|error| evaluator.raise(error))?;
        if !rewrite.results.is_empty() {
            self.enter(self.parts.list[0])?;
            let results = rewrite.results.iter().map(|result| result.get(&mut self.matcher.evaluator));
            self.results = results.collect::<Outcome<_>>()?;
        }
        Ok(())
    }

    fn create_part(&mut self, part: Part<'a>) -> Outcome<()> {
        self.parts.inherit(part);
        self.enter(part)?;
        part.rewrite.creation.retypings.iter().try_for_each(|retyping| self.begin_retyping(retyping))?;
        self.create(part.rewrite)?;
        self.parts.store(part, &self.matcher.evaluator);
        Ok(())
    }

    /// A node has one stand-in, however often the step retypes it.
    fn begin_retyping(&mut self, retyping: &'a Retyping) -> Outcome<()> {
        let (evaluator, new) = (&mut self.matcher.evaluator, &retyping.new);
        let old = evaluator.node(retyping.old);
        let earlier = self.restructuring.stand_in(&evaluator.model.graph, retyping, old);
        let stand_in = match earlier.map_err(|error| evaluator.raise(error))? {
            Some(earlier) => earlier,
            None => {
                self.evaluate(&new.row)?;
                let graph = &mut self.matcher.evaluator.model.graph;
                self.restructuring.retype(graph, retyping, old, &self.row[..new.row.len()])
            }
        };
        self.matcher.evaluator.registers[new.register.index()] = stand_in.0;
        Ok(())
    }

    /// Deleting wins over retyping and merging: edges go before those, and nodes after.
    fn remove_parts(&mut self) {
        let (evaluator, restructuring) = (&mut self.matcher.evaluator, &mut self.restructuring);
        for &part in
            self.parts.list.iter().filter(|it| it.rewrite.deleted_edges.len() + it.rewrite.merges.len() > 0)
        {
            self.parts.load(part, evaluator);
            part.rewrite
                .deleted_edges
                .iter()
                .for_each(|&edge| evaluator.model.graph.delete_edge(evaluator.edge(edge)));
            for group in &part.rewrite.merges {
                group[1..]
                    .iter()
                    .for_each(|&other| restructuring.merge(evaluator.node(group[0]), evaluator.node(other)));
            }
        }
        restructuring.perform(&mut evaluator.model.graph, &mut self.births);
        for &part in self.parts.list.iter().filter(|part| !part.rewrite.deleted_nodes.is_empty()) {
            self.parts.load(part, evaluator);
            for &node in &part.rewrite.deleted_nodes {
                evaluator.model.graph.delete_node(restructuring.heir(evaluator.node(node)));
            }
        }
    }

    fn enter(&mut self, part: Part<'_>) -> Outcome<()> {
        self.parts.load(part, &mut self.matcher.evaluator);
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
            self.births.note(Element::Node(node));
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
            self.births.note(Element::Edge(edge));
        }
        Ok(())
    }

    #[inline(always)]
    fn act(&mut self, rewrite: &Rewrite) -> Outcome<()> {
        rewrite.action.as_ref().map_or(Ok(()), |action| action.get(&mut self.matcher.evaluator))
    }
}
