//! Why a rule or a check matches, or why it does not.
//!
//! It has no test of its own for what matches. `clauses` takes a pattern apart, `nearest` has the
//! ordinary matcher search for ever more of it, and `blocker` says what the rest failed on.
//! `inner` searches the patterns inside a match.

mod blocker;
mod clauses;
mod inner;
mod nearest;
mod probe;
mod shown;

pub use blocker::Blocker;
pub use inner::EachCount;
pub use shown::Shown;

use crate::expr::{Evaluator, Unwind};
use crate::graph::Graph;
use crate::model::Model;
use crate::pattern::{Matcher, Outline, Plan};
use crate::rules::{Check, Parameters, Rewrite, Rule, RuleSet};
use crate::run::{Gluing, bind_arguments, check_arguments};
use crate::text::{Diagnostic, Result};
use crate::value::Value;
use probe::{Answer, Probe};

/// How many matches are listed.
const MOST_LISTED: usize = 5;
/// Where counting matches stops.
const MOST_COUNTED: u64 = 1_000_000;
/// How many allowances the search for the rule's own match gets when nothing else decides.
const PATIENCE: u64 = 50;

#[derive(Default)]
pub struct Explanation {
    /// The first few. A rule would be applied at the first.
    pub matches: Vec<Vec<Shown>>,
    pub total: u64,
    /// There may be more matches than `total`.
    pub is_partial: bool,
    /// Without a match, the clause that stopped the nearest one, and then the others that it fails.
    pub blockers: Vec<Blocker>,
    /// At the first match.
    pub each: Vec<EachCount>,
    pub notes: Vec<String>,
}

/// A rule or a check to be explained.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    rules: &'a RuleSet,
    name: &'a str,
    definition: Definition<'a>,
}

#[derive(Clone, Copy)]
enum Definition<'a> {
    Rule(&'a Rule),
    Check(&'a Check),
}

impl<'a> Subject<'a> {
    pub fn named(rules: &'a RuleSet, name: &'a str) -> Result<Self> {
        let definition = match (rules.rules.get(name), rules.checks.get(name)) {
            (Some(rule), _) => Definition::Rule(rule),
            (_, Some(check)) => Definition::Check(check),
            _ if rules.programs.contains_key(name) => {
                return Err(Diagnostic::new(format!("`{name}` is a program, and has no pattern")));
            }
            _ => {
                let error = Diagnostic::new(format!("there is no rule or check `{name}`"));
                return Err(error.suggesting(name, rules.rules.keys().chain(rules.checks.keys())));
            }
        };
        Ok(Self { rules, name, definition })
    }

    pub fn is_rule(self) -> bool {
        self.rewrite().is_some()
    }

    pub fn parameters(self) -> &'a Parameters {
        static NONE: Parameters = Vec::new();
        if let Definition::Rule(rule) = self.definition { &rule.parameters } else { &NONE }
    }

    fn rewrite(self) -> Option<&'a Rewrite> {
        if let Definition::Rule(rule) = self.definition { Some(&rule.rewrite) } else { None }
    }

    fn dpo_rewrite(self) -> Option<&'a Rewrite> {
        self.rewrite().filter(|rewrite| rewrite.is_dpo)
    }

    fn plan(self) -> &'a Plan {
        match self.definition {
            Definition::Rule(rule) => &rule.rewrite.plan,
            Definition::Check(check) => &check.plan,
        }
    }

    /// The searches that are chosen for this graph. None of them is run.
    pub fn outline(self, graph: &Graph) -> Outline {
        fn with_each(rewrite: &Rewrite, heading: &str, graph: &Graph) -> Outline {
            let mut outline = rewrite.plan.outline(heading.into(), graph);
            if rewrite.is_dpo {
                outline.steps.push(String::from("test the dangling and identification conditions").into());
            }
            outline.steps.extend(rewrite.each.iter().map(|inner| with_each(inner, "each", graph)));
            outline
        }
        match self.rewrite() {
            Some(rewrite) => with_each(rewrite, self.name, graph),
            None => self.plan().outline(self.name.into(), graph),
        }
    }

    /// `arguments` has a value for each of its parameters.
    pub fn explain(self, model: Model, arguments: &[Value]) -> Result<Explanation> {
        check_arguments(self.name, self.parameters(), arguments, &model.graph)?;
        let mut explanation = self.search(model, arguments)?;
        let hidden = self.rules.checks.get(self.name).filter(|_| self.is_rule());
        explanation.notes.extend(hidden.and_then(|check| check.plan.pattern.span.as_ref()).map(|place| {
            format!(
                "this is the rule `{}`; to explain the check of that name at {place}, rename it",
                self.name
            )
        }));
        Ok(explanation)
    }

    fn search(self, model: Model, arguments: &[Value]) -> Result<Explanation> {
        let metamodel = model.metamodel().clone();
        let mut probe = Probe::new(Evaluator::new(model, self.rules.parameter_values()), &metamodel);
        bind_arguments(&mut probe.matcher.evaluator, self.parameters(), arguments);
        let plan = Plan::metered(self.plan().pattern.clone(), &metamodel);
        let mut answer = self.find(&mut probe, &plan, 1);
        if let Answer::No | Answer::TooLong = answer {
            let blockers = probe.blockers(&plan.pattern, self.dpo_rewrite());
            if matches!(answer, Answer::TooLong) && !blockers.first().is_some_and(Blocker::is_proof) {
                answer = self.find(&mut probe, &plan, PATIENCE);
            } else {
                answer = Answer::No;
            }
            if let Answer::No = answer {
                return Ok(Explanation { blockers, ..Explanation::default() });
            }
        }
        match answer {
            Answer::Fault(fault) => Err(fault.with_note(format!("while matching `{}`", self.name))),
            Answer::TooLong => {
                let (name, tried) = (self.name, probe.allowance * PATIENCE);
                let mut limit =
                    Diagnostic::new(format!("the search for `{name}` tries more than {tried} candidates"));
                limit.is_limit = true;
                Err(limit)
            }
            _ => Ok(self.list(&mut probe, &plan)),
        }
    }

    /// Looks for the match that a run would take.
    fn find(self, probe: &mut Probe<'_>, plan: &Plan, allowances: u64) -> Answer {
        probe.ask(allowances, |matcher| match self.rewrite() {
            Some(rewrite) => Gluing::default().find(matcher, plan, rewrite),
            None => matcher.find(plan, None, None),
        })
    }

    /// The match in the registers, those that follow it, and how many there are.
    fn list(self, probe: &mut Probe<'_>, plan: &Plan) -> Explanation {
        let (pattern, mut gluing) = (&plan.pattern, Gluing::default());
        let nested = self.rewrite().map_or(&[][..], |rewrite| &rewrite.each);
        let (each, mut notes) = (probe.count_each(nested), probe.left_out(pattern, nested, |_, _| true));
        // The register of a value from a list holds its index.
        let items = pattern.values.iter().filter(|value| value.is_item).map(|value| value.register.index());
        let chosen: Vec<_> =
            (pattern.registers.start..pattern.value_registers().start).chain(items).collect();
        let elements =
            |matcher: &Matcher| Vec::from_iter(chosen.iter().map(|&at| matcher.evaluator.registers[at]));
        let mut applies = |matcher: &mut Matcher| {
            self.rewrite().map_or(Ok(true), |rewrite| gluing.allows(matcher, rewrite))
        };
        let (taken, mut total) = (elements(&probe.matcher), 0);
        let mut matches = vec![probe.bindings(pattern, |_| true)];
        let mut count = |matcher: &mut Matcher| {
            total += u64::from(applies(matcher)?);
            if total > MOST_COUNTED { Err(Unwind) } else { Ok(false) }
        };
        let mut answer = probe.ask(1, |matcher| matcher.find(plan, None, Some(&mut count)));
        if let Answer::No = answer {
            // The count has shown that this ends in time.
            probe.matcher.allowance = u64::MAX;
            let mut list = || {
                let all = probe.matcher.find_sorted(plan)?;
                for index in 0..all.len() {
                    probe.matcher.load(&all, index);
                    if matches.len() < MOST_LISTED
                        && elements(&probe.matcher) != taken
                        && applies(&mut probe.matcher)?
                    {
                        matches.push(probe.bindings(pattern, |_| true));
                    }
                }
                Ok(false)
            };
            let outcome = list();
            answer = probe.answer(outcome);
        }
        if let (Answer::Fault(fault), ..=MOST_COUNTED) = (&answer, total) {
            let place = fault.span.as_ref().map(|span| format!(" at {span}")).unwrap_or_default();
            notes.push(format!("the search for more matches fails{place}: {}", fault.message));
        }
        if matches!(self.definition, Definition::Check(check) if check.is_about_code()) {
            notes.push("a match of this check is a finding only if its code does not compile".into());
        }
        let is_partial = !matches!(answer, Answer::No);
        Explanation {
            matches,
            total: total.clamp(1, MOST_COUNTED),
            is_partial,
            blockers: Vec::new(),
            each,
            notes,
        }
    }
}
