//! Rewriting by hand: the caller lists a rule's matches and picks one to apply.

use super::apply::Applier;
use super::variables::fits;
use super::{bind_arguments, check_arguments};
use crate::expr::{Evaluator, Outcome};
use crate::graph::Graph;
use crate::ids::{EdgeId, Element, Register};
use crate::model::Model;
use crate::pattern::{Matcher, Role};
use crate::rules::{Rule, RuleSet};
use crate::text::{Diagnostic, Result};
use crate::value::{Type, Value};
use graphwright_runtime::Text;
use rustc_hash::FxHashMap;

/// One match of a rule.
#[derive(Clone, Debug)]
pub struct Match {
    pub rule: Text,
    /// By register. Unnamed elements have names that start with `#`.
    bindings: Vec<(String, Value)>,
    /// What tells each element from a later one with its id.
    identities: Vec<Option<[u64; 2]>>,
    /// How many steps its rewriter had made, if one found it.
    found_after: Option<u64>,
}

fn identity(value: &Value, graph: &Graph) -> Option<[u64; 2]> {
    match value.as_element().filter(|&element| graph.contains(element))? {
        Element::Node(node) => Some([graph.serial(node); 2]),
        Element::Edge(edge) => Some([graph.source(edge), graph.target(edge)].map(|end| graph.serial(end))),
    }
}

impl Match {
    /// The match of this rule that is in the registers.
    pub fn capture(name: &Text, rule: &Rule, evaluator: &Evaluator) -> Self {
        let variables = (0..=u8::MAX).map(Register).zip(&rule.rewrite.plan.pattern.variables);
        let bindings: Vec<_> = variables
            .map(|(register, variable)| {
                let value = match (variable.role, variable.ty) {
                    (Role::Value, _) => evaluator.values[register.index()].clone(),
                    (_, Type::Node(_)) => Value::Node(evaluator.node(register)),
                    _ => Value::Edge(evaluator.edge(register)),
                };
                (variable.name.clone(), value)
            })
            .collect();
        let identities = bindings.iter().map(|(_, value)| identity(value, &evaluator.model.graph)).collect();
        Self { rule: name.clone(), bindings, identities, found_after: None }
    }

    /// The node, edge or value that a variable of the rule stands for.
    pub fn get(&self, variable: &str) -> Option<&Value> {
        self.bindings().find(|(name, _)| *name == variable).map(|(_, value)| value)
    }

    /// The named variables, in the order of their declaration.
    pub fn bindings(&self) -> impl Iterator<Item = (&str, &Value)> {
        let named = self.bindings.iter().filter(|(name, _)| !name.starts_with('#'));
        named.map(|(name, value)| (name.as_str(), value))
    }
}

/// Holds a model while rules are applied to it one match at a time.
pub struct Rewriter<'a> {
    rules: &'a RuleSet,
    applier: Applier<'a>,
    steps: u64,
    /// The step that last gave each id to a new edge, which may have the ends of the old one.
    edge_births: FxHashMap<EdgeId, u64>,
}

impl<'a> Rewriter<'a> {
    pub fn new(rules: &'a RuleSet, model: Model) -> Self {
        let applier = Applier::new(Matcher::new(Evaluator::new(model, rules.parameter_values())));
        Self { rules, applier, steps: 0, edge_births: FxHashMap::default() }
    }

    pub fn model(&self) -> &Model {
        &self.applier.matcher.evaluator.model
    }

    pub fn into_model(self) -> Model {
        self.applier.matcher.evaluator.model
    }

    /// Every match at which the rule applies, in its order. Nothing is drawn: a random order is none.
    pub fn matches(&mut self, name: &str, arguments: &[Value]) -> Result<Vec<Match>> {
        let (name, rule) = self.rules.rule(name)?;
        check_arguments(name, &rule.parameters, arguments, &self.model().graph)
            .map_err(|it| it.at(&rule.span))?;
        bind_arguments(&mut self.applier.matcher.evaluator, &rule.parameters, arguments);
        let mut found = Vec::new();
        let mut collect = |applier: &mut Applier<'a>| {
            let matches = applier.matcher.find_sorted(&rule.rewrite.plan)?;
            for index in 0..matches.len() {
                applier.matcher.load(&matches, index);
                if applier.is_allowed(&rule.rewrite)? {
                    found.push(Match::capture(name, rule, &applier.matcher.evaluator));
                }
            }
            Ok(())
        };
        let outcome = collect(&mut self.applier);
        found.iter_mut().for_each(|found| found.found_after = Some(self.steps));
        self.reported(outcome, name).map(|()| found)
    }

    /// Applies a rule at one of its matches, and gives what it returns. `None`, and no change, if the
    /// match no longer holds.
    pub fn apply(&mut self, found: &Match) -> Result<Option<Vec<Value>>> {
        let ((name, rule), evaluator) = (self.rules.rule(&found.rule)?, &mut self.applier.matcher.evaluator);
        let variables = &rule.rewrite.plan.pattern.variables;
        for (index, (variable, (_, value))) in variables.iter().zip(&found.bindings).enumerate() {
            let (graph, is_given) = (&evaluator.model.graph, index < rule.parameters.len());
            let is_same = identity(value, graph) == found.identities[index]
                && (!is_given || fits(value, rule.parameters[index].1, graph));
            let born = if let Value::Edge(edge) = value { self.edge_births.get(edge) } else { None };
            let is_newer = born.zip(found.found_after).is_some_and(|(&born, found)| born > found);
            if variable.role == Role::Matched && (!is_same || is_newer) {
                return Ok(None);
            }
            evaluator.bind(
                Register(index as u8),
                value.clone(),
                if variable.role == Role::Value { Type::Unit } else { variable.ty },
            );
        }
        let apply = |applier: &mut Applier<'a>| {
            if !applier.matcher.passes_again(&rule.rewrite.plan)? || !applier.is_allowed(&rule.rewrite)? {
                return Ok(None);
            }
            applier.results.clear();
            applier.apply(&rule.rewrite).map(|()| Some(applier.results.clone()))
        };
        let mark = evaluator.model.graph.mark();
        let outcome = apply(&mut self.applier);
        let graph = &mut self.applier.matcher.evaluator.model.graph;
        self.steps += 1;
        self.edge_births.extend(graph.edges_created_since(&mark).map(|edge| (edge, self.steps)));
        graph.commit(mark);
        self.reported(outcome, name)
    }

    fn reported<T>(&mut self, outcome: Outcome<T>, rule: &str) -> Result<T, Diagnostic> {
        outcome.map_err(|unwind| {
            self.applier.matcher.evaluator.fault(unwind).with_note(format!("in the rule `{rule}`"))
        })
    }
}
