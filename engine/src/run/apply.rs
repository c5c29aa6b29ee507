//! Applies a rule at a match: creates, runs `do`, retypes and merges, then deletes.

use super::gluing::Gluing;
use super::parts::{Part, Parts};
use super::restructure::Restructuring;
use super::variables::fits;
use crate::expr::{Operand, Outcome};
use crate::graph::Graph;
use crate::ids::Element;
use crate::pattern::{Matcher, Plan, Search};
use crate::rules::{Births, Parameters, Retyping, Rewrite};
use crate::value::Value;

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

impl<'a> Applier<'a> {
    pub fn new(matcher: Matcher) -> Self {
        let (births, parts, gluing, restructuring) = Default::default();
        Self { matcher, births, results: Vec::new(), parts, gluing, restructuring, row: Vec::new() }
    }

    #[inline(always)]
    pub fn graph(&self) -> &Graph {
        &self.matcher.evaluator.model.graph
    }

    /// Finds the match at which the rule would be applied.
    #[inline(always)]
    pub fn find(&mut self, rewrite: &'a Rewrite) -> Outcome<bool> {
        self.gluing.find(&mut self.matcher, &rewrite.plan, rewrite)
    }

    /// Whether the match in the registers, which was found before the births, still holds.
    pub fn match_survives(&mut self, plan: &Plan) -> Outcome<bool> {
        if !self.births.are_watched() {
            return Ok(true);
        }
        let (pattern, evaluator) = (&plan.pattern, &self.matcher.evaluator);
        let is_there = |element| evaluator.model.graph.contains(element) && !self.births.include(element);
        let is_whole = pattern.own_nodes().all(|it| is_there(Element::Node(evaluator.node(it.register))))
            && pattern.edges.iter().all(|it| is_there(Element::Edge(evaluator.edge(it.register))));
        Ok(is_whole && self.matcher.passes_again(plan)?)
    }

    /// Whether the nodes among a rule's arguments, which were there before the births, still fit.
    pub fn arguments_survive(&self, arguments: &[Value], parameters: &Parameters) -> bool {
        let is_born = |value: &Value| value.as_element().is_some_and(|node| self.births.include(node));
        let graph = &self.matcher.evaluator.model.graph;
        arguments.iter().zip(parameters).all(|(value, (_, ty))| fits(value, *ty, graph) && !is_born(value))
    }

    /// Whether the rule's semantics allow the match in the registers.
    #[inline(always)]
    pub fn is_allowed(&mut self, rewrite: &'a Rewrite) -> Outcome<bool> {
        self.gluing.allows(&mut self.matcher, rewrite)
    }

    /// Goes from the match in the registers on to the first that the semantics allow, if there is one.
    #[inline(always)]
    pub fn skip_forbidden(&mut self, rewrite: &'a Rewrite, search: &Search) -> Outcome<bool> {
        Ok(self.is_allowed(rewrite)? || self.next_allowed(rewrite, search)?)
    }

    pub fn next_allowed(&mut self, rewrite: &'a Rewrite, search: &Search) -> Outcome<bool> {
        while self.matcher.next(search, search.last_choice)? {
            if self.is_allowed(rewrite)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Applies the rule at the match in the registers.
    #[inline(always)]
    pub fn apply(&mut self, rewrite: &'a Rewrite) -> Outcome<()> {
        // An error in the values of an `each` names the component too.
        self.matcher.evaluator.select_component(rewrite.component.as_ref())?;
        match rewrite.printed.get() {
            Some((function, sites)) => function(&mut self.matcher.evaluator, &mut self.births, sites),
            None if rewrite.is_simple => self.apply_simple(rewrite),
            None => self.apply_in_parts(rewrite),
        }
    }

    #[inline(never)]
    fn apply_simple(&mut self, rewrite: &'a Rewrite) -> Outcome<()> {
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
            self.results.clear();
            for result in &rewrite.results {
                self.results.push(result.get(&mut self.matcher.evaluator)?);
            }
        }
        Ok(())
    }

    fn create_part(&mut self, part: Part<'a>) -> Outcome<()> {
        self.parts.inherit(part);
        self.enter(part)?;
        part.rewrite.creation.retypings.iter().try_for_each(|retyping| self.begin_retyping(retyping))?;
        match part.rewrite.creation.printed.get() {
            Some((function, sites)) => function(&mut self.matcher.evaluator, &mut self.births, sites)?,
            None => self.create(part.rewrite)?,
        }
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
                let mut row = evaluator.model.metamodel()[new.ty].defaults.clone();
                for (slot, value) in &retyping.given {
                    row[usize::from(*slot)] = value.get(evaluator)?;
                }
                self.restructuring.retype(&mut evaluator.model.graph, retyping, old, &row)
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
            self.births.add_node(
                &mut self.matcher.evaluator,
                new.register,
                new.ty,
                &self.row[..new.row.len()],
            );
        }
        for new in &rewrite.creation.edges {
            if !new.is_unique
                || !Births::has_edge(&mut self.matcher.evaluator, new.register, new.ty, new.ends)
            {
                self.evaluate(&new.row)?;
                self.births.add_edge(
                    &mut self.matcher.evaluator,
                    new.register,
                    new.ty,
                    new.ends,
                    &self.row[..new.row.len()],
                );
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn act(&mut self, rewrite: &Rewrite) -> Outcome<()> {
        rewrite.action.as_ref().map_or(Ok(()), |action| action.get(&mut self.matcher.evaluator))
    }
}
