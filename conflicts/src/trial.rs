//! Applies two rules to an instance of their overlap, to see whether one really affects the other.

use crate::instance::{Chooser, Instance};
use crate::overlap::{FIRST, Origin, SECOND};
use crate::uses::{Edges, Reason, Subject, Use};
use crate::{Outcome, Profile, Relation};
use graphwright_engine::compare::{Aspects, difference};
use graphwright_engine::expr::Evaluator;
use graphwright_engine::graph::Graph;
use graphwright_engine::ids::{Element, Register};
use graphwright_engine::model::Model;
use graphwright_engine::pattern::{Pattern, Role, Variable};
use graphwright_engine::rules::RuleSet;
use graphwright_engine::run::{Match, Rewriter};
use graphwright_engine::text::Result;
use graphwright_engine::value::{Type, Value};

/// How many ways are tried to find the new elements of a match.
const MOST_BINDINGS: usize = 16;

/// By register, what a rule's variables stand for. `None` is an element that the first step makes.
type Binding = Vec<Option<Value>>;

pub struct Trial<'a> {
    pub set: &'a RuleSet,
    pub rules: [&'a Profile<'a>; 2],
    pub instance: &'a Instance<'a>,
    pub used: &'a Use<'a>,
}

impl Trial<'_> {
    /// `None` if the instance shows nothing. An error is one in the rules' code.
    pub fn run(&self, chooser: &mut Chooser) -> Result<Option<Outcome>> {
        let [first, second] = [FIRST, SECOND].map(|side| self.binding(side, chooser));
        let (start, only_decides) = (&self.instance.model, self.used.place.only_decides);
        let Some(after_first) = self.step(FIRST, &first, start)? else { return Ok(None) };
        let after_second = self.step(SECOND, &second, start)?;
        let is_conflict = self.used.place.relation == Relation::Conflict;
        let Some(after_second) = after_second else {
            for found in self.completions(second, &after_first.graph).iter().filter(|_| !is_conflict) {
                if self.step(SECOND, found, &after_first)?.is_some()
                    && self.step(SECOND, found, start)?.is_none()
                {
                    return Ok(Some(Outcome::Enabled));
                }
            }
            return Ok(None);
        };
        let Some(in_order) = self.step(SECOND, &second, &after_first)? else {
            return Ok(is_conflict.then_some(Outcome::Disabled));
        };
        if only_decides {
            return Ok(None);
        }
        Ok(match self.step(FIRST, &first, &after_second)? {
            None => is_conflict.then_some(Outcome::DisablesFirst),
            Some(reversed) => {
                (!difference(&in_order, &reversed, &self.aspects()).is_empty()).then_some(Outcome::Differs)
            }
        })
    }

    fn aspects(&self) -> Aspects {
        let mut aspects = Aspects::default();
        if let Subject::Edges(Edges { ty, reason: Reason::Appended(_), .. }) = self.used.subject {
            aspects
                .ordered
                .extend(self.instance.overlap.metamodel.node_type_ids().map(|source| (source, ty)));
        }
        aspects
    }

    fn pattern(&self, side: usize) -> &Pattern {
        &self.rules[side].rule.rewrite.plan.pattern
    }

    fn binding(&self, side: usize, chooser: &mut Chooser) -> Binding {
        let (overlap, pattern) = (self.instance.overlap, self.pattern(side));
        let slots = overlap.rule_frame(side).iter().zip(&pattern.variables);
        let value = |(slot, variable): (&Option<_>, &Variable)| match *slot {
            Some(slot) if overlap.item(slot).origin == Origin::Old => {
                self.instance.element(slot).map(Value::from)
            }
            Some(_) => None,
            None => Some(chooser.value(variable.ty)),
        };
        slots.map(value).collect()
    }

    /// A few ways to bind what the second rule's match lacks.
    fn completions(&self, binding: Binding, graph: &Graph) -> Vec<Binding> {
        let (pattern, start) = (self.pattern(SECOND), &self.instance.model.graph);
        let mut bindings = vec![binding];
        // The nodes come before the edges.
        for (index, variable) in pattern.variables.iter().enumerate() {
            let extend = |binding: Binding| {
                let candidates: Vec<Value> = match (&binding[index], variable.ty) {
                    (Some(known), _) => vec![known.clone()],
                    (None, Type::Node(types)) => {
                        let nodes =
                            graph.nodes_of(types).filter(|&node| !start.contains(Element::Node(node)));
                        nodes.map(Value::Node).collect()
                    }
                    (None, Type::Edge(ty)) => graph.edges_of(ty).map(Value::Edge).collect(),
                    _ => Vec::new(),
                };
                candidates.into_iter().map(move |value| {
                    let mut longer = binding.clone();
                    longer[index] = Some(value);
                    longer
                })
            };
            let fitting =
                bindings.into_iter().flat_map(extend).filter(|binding| fits(pattern, binding, graph));
            bindings = fitting.take(MOST_BINDINGS).collect();
        }
        bindings
    }

    /// The model after a step at this match, if the rule applies there.
    fn step(&self, side: usize, binding: &Binding, model: &Model) -> Result<Option<Model>> {
        let (Profile { name, rule, .. }, pattern) = (self.rules[side], self.pattern(side));
        if binding.contains(&None) || !fits(pattern, binding, &model.graph) {
            return Ok(None);
        }
        let mut evaluator = Evaluator::new(model.clone(), Vec::new());
        for ((register, value), variable) in
            (0..=u8::MAX).map(Register).zip(binding.iter().flatten()).zip(&pattern.variables)
        {
            evaluator.bind(register, value.clone(), variable.ty);
        }
        let found = Match::capture(name, rule, &evaluator);
        let mut rewriter = Rewriter::new(self.set, evaluator.model);
        Ok(rewriter.apply(&found)?.map(|_| rewriter.into_model()))
    }
}

/// Whether the elements that are bound exist, and have the shape of the pattern.
fn fits(pattern: &Pattern, binding: &Binding, graph: &Graph) -> bool {
    let at = |register: Register| binding[register.index()].as_ref().and_then(Value::as_element);
    let variables = (0..=u8::MAX).map(Register).zip(&pattern.variables);
    let have_types =
        variables.filter(|(_, variable)| variable.role == Role::Matched).all(|(register, variable)| {
            at(register).is_none_or(|element| {
                graph.contains(element)
                    && match (element, variable.ty) {
                        (Element::Node(node), Type::Node(types)) => types.contains(graph.type_of(node)),
                        (Element::Edge(edge), ty) => ty == Type::Edge(graph.edge_type(edge)),
                        _ => false,
                    }
            })
        });
    have_types
        && pattern.distinct.iter().all(|&[a, b]| at(a).is_none() || at(a) != at(b))
        && pattern.edges.iter().all(|edge| match at(edge.register) {
            Some(Element::Edge(found)) => {
                edge.ends.map(at)
                    == [graph.source(found), graph.target(found)].map(|end| Some(Element::Node(end)))
            }
            _ => true,
        })
}
