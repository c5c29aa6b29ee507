//! What a formula asks of a single state.

use crate::state::Effects;
use crate::step::{Machine, stands_alone};
use graphwright_engine::metamodel::Metamodel;
use graphwright_engine::pattern::{CONDITION_KEYS, Plan};
use graphwright_engine::rules::RuleSet;
use graphwright_engine::text::yaml::Document;
use graphwright_engine::text::{Diagnostic, Diagnostics, Location, Result, SourceFile, Span};
use std::sync::Arc;

#[derive(Clone)]
pub enum Atom {
    /// Of a check or else of a rule, and where it is written.
    Name(String, Option<Span>),
    /// The keys of a condition.
    Pattern(Arc<Document>),
}

/// An atom for one rule set.
pub enum Test {
    Check(usize),
    Rule(usize),
    Pattern(Box<Plan>),
}

impl Atom {
    pub fn pattern(pattern: &str, condition: Option<&str>, source: &str) -> Result<Self> {
        let block =
            |(key, text): (&str, &str)| format!("{key}: |\n  {}\n", text.trim().replace('\n', "\n  "));
        let parts = [("match", pattern), ("where", condition.unwrap_or(""))];
        let text: String = parts.into_iter().filter(|(_, text)| !text.trim().is_empty()).map(block).collect();
        Ok(Self::Pattern(Arc::new(Document::parse(
            Location::Bundled(source.into()),
            SourceFile::new(source, text),
        )?)))
    }

    pub fn compile(&self, rules: &RuleSet, metamodel: &Metamodel) -> Result<Test, Diagnostics> {
        let (name, span) = match self {
            Self::Name(name, span) => (name.as_str(), span),
            Self::Pattern(document) => {
                let pattern = rules
                    .context(metamodel)
                    .read_pattern(document.root().fields("a pattern", &CONDITION_KEYS)?)?;
                return Ok(Test::Pattern(Box::new(Plan::new(pattern, metamodel))));
            }
        };
        let mut error = match (rules.checks.get_index_of(name), rules.rules.get_full(name)) {
            (Some(check), _) => return Ok(Test::Check(check)),
            (_, Some((index, _, rule))) if stands_alone(rule) => return Ok(Test::Rule(index)),
            (_, Some(_)) => Diagnostic::new(format!("`{name}` takes data, so it has no matches of its own"))
                .with_hint("write its pattern in braces"),
            _ => Diagnostic::new(format!("there is no check or rule `{name}`"))
                .suggesting(name, rules.checks.keys().chain(rules.rules.keys())),
        };
        error.span.clone_from(span);
        Err(error.into())
    }
}

impl Test {
    /// What it can see of a graph must be part of the states.
    pub fn add_to(&self, effects: &mut Effects, rules: &RuleSet) {
        match self {
            Self::Check(check) => effects.add_pattern(&rules.checks[*check].plan.pattern),
            Self::Rule(rule) => {
                rules.rules[*rule].rewrite.all().iter().for_each(|it| effects.add_pattern(&it.plan.pattern))
            }
            Self::Pattern(plan) => effects.add_pattern(&plan.pattern),
        }
    }

    pub fn holds(&self, machine: &mut Machine<'_>) -> Result<bool> {
        let plan = match self {
            Self::Rule(rule) => return machine.at_matches(*rule, |_| Ok(true)),
            Self::Check(check) if machine.rules.checks[*check].is_about_code() => {
                return Ok(!self.findings(machine)?.is_empty());
            }
            Self::Check(check) => &machine.rules.checks[*check].plan,
            Self::Pattern(plan) => plan,
        };
        // A check may have a random order, and its draw must leave no mark.
        let undo = machine.begin();
        let found = machine
            .applier
            .matcher
            .find(plan, None, None)
            .map_err(|unwind| machine.evaluator().fault(unwind));
        machine.undo(undo);
        found
    }

    /// Those of a check.
    pub fn findings(&self, machine: &mut Machine<'_>) -> Result<Vec<Diagnostic>> {
        let (Self::Check(index), mut findings) = (self, Vec::new()) else { return Ok(Vec::new()) };
        let (Some((name, check)), undo) = (machine.rules.checks.get_index(*index), machine.begin()) else {
            return Ok(findings);
        };
        let outcome = check.run(name, &mut machine.applier.matcher, &mut findings);
        let outcome = outcome.map_err(|unwind| machine.evaluator().fault(unwind));
        machine.undo(undo);
        outcome.map(|()| findings)
    }
}
