//! What a formula asks of a single state.

use crate::state::{Effects, Sequences};
use crate::step::{Machine, stands_alone};
use graphwright_engine::metamodel::Metamodel;
use graphwright_engine::pattern::{CONDITION_KEYS, Pattern, Plan};
use graphwright_engine::rules::RuleSet;
use graphwright_engine::text::yaml::Document;
use graphwright_engine::text::{Diagnostic, Diagnostics, Location, Result, SourceFile, Span};
use std::sync::Arc;

const INDENT: &str = "  ";

#[derive(Clone)]
pub enum Atom {
    /// Of a check or else of a rule, and where it is written.
    Name(String, Option<Span>),
    /// The keys of a condition. With each value's place in that document, and in the formula.
    Pattern(Arc<Document>, Vec<(usize, Span)>),
    /// The graph breaks its metamodel.
    Breach,
}

/// An atom for one rule set.
pub enum Test {
    Check(usize),
    Rule(usize),
    Pattern(Box<Plan>),
    Breach,
}

impl Atom {
    pub fn pattern(pattern: Span, condition: Option<Span>) -> Result<Self> {
        let (source, mut text, mut places) = (pattern.file.name.clone(), String::new(), Vec::new());
        for (key, part) in [("match", pattern)].into_iter().chain(condition.map(|it| ("where", it))) {
            let (written, end) = (part.text().trim_start(), part.range().end);
            if !written.is_empty() {
                text += &format!("{key}: |\n{INDENT}");
                places.push((text.len(), part.file.span(end - written.len()..end)));
                text += &format!("{}\n", written.trim_end().replace('\n', &format!("\n{INDENT}")));
            }
        }
        let document =
            Document::parse(Location::Bundled(source.as_str().into()), SourceFile::new(source, text))?;
        Ok(Self::Pattern(Arc::new(document), places))
    }

    /// Makes what points into its document point into the formula.
    pub fn relocate(&self, diagnostic: &mut Diagnostic) {
        let (Self::Pattern(document, places), Some(span)) = (self, &diagnostic.span) else { return };
        let (range, file) = (span.range(), document.root().span().file);
        let place = places.iter().rfind(|(start, _)| *start <= range.start).or(places.first());
        let Some((start, part)) = place.filter(|_| Arc::ptr_eq(&file, &span.file)) else { return };
        let moved = |at: usize| {
            let before = file.text[*start..at.max(*start)].replace(&format!("\n{INDENT}"), "\n");
            part.range().start + part.text().floor_char_boundary(before.len())
        };
        diagnostic.span = Some(part.file.span(moved(range.start)..moved(range.end)));
    }

    pub fn compile(&self, rules: &RuleSet, metamodel: &Metamodel) -> Result<Test, Diagnostics> {
        let (name, span) = match self {
            Self::Name(name, span) => (name.as_str(), span),
            Self::Breach => return Ok(Test::Breach),
            Self::Pattern(document, _) => {
                let fields = document.root().fields("a pattern", &CONDITION_KEYS)?;
                let pattern = rules.context(metamodel).read_pattern(fields).map_err(|mut errors| {
                    errors.0.iter_mut().for_each(|error| self.relocate(error));
                    errors
                })?;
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
    fn patterns<'a>(&'a self, rules: &'a RuleSet) -> Vec<&'a Pattern> {
        match self {
            Self::Check(check) => vec![&rules.checks[*check].plan.pattern],
            Self::Rule(rule) => rules.rules[*rule].rewrite.all().iter().map(|it| &it.plan.pattern).collect(),
            Self::Pattern(plan) => vec![&plan.pattern],
            Self::Breach => Vec::new(),
        }
    }

    /// What it can see of a graph must be part of the states.
    pub fn add_to(&self, effects: &mut Effects, rules: &RuleSet) {
        self.patterns(rules).into_iter().for_each(|pattern| effects.add_pattern(pattern));
    }

    /// Why it may not give the same on all graphs of one state.
    pub fn gaps(&self, sequences: &Sequences<'_>, rules: &RuleSet) -> Vec<Diagnostic> {
        self.patterns(rules).into_iter().flat_map(|pattern| sequences.in_pattern(pattern)).collect()
    }

    pub fn holds(&self, machine: &mut Machine<'_>) -> Result<bool> {
        let plan = match self {
            Self::Rule(rule) => return machine.at_matches(*rule, |_| Ok(true)),
            Self::Breach => return Ok(!self.findings(machine)?.is_empty()),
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
        if let Self::Breach = self {
            return Ok(machine.evaluator().model.nonconformities());
        }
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
