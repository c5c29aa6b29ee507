//! What the rules and the properties need of a state, and where an exploration cannot give them that.

use crate::Semantics;
use crate::property::Test;
use crate::state::{Effects, Sequences};
use crate::step::{Doubts, reachable, stands_alone};
use graphwright_engine::ids::AttributeId;
use graphwright_engine::model::Model;
use graphwright_engine::rules::{Op, RuleSet};
use graphwright_engine::text::{Diagnostic, Result};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Survey {
    pub effects: Effects,
    pub ignored: Vec<AttributeId>,
    /// What limits the question.
    pub warnings: Vec<Diagnostic>,
    /// Why some runs may be missing from the answer.
    pub gaps: Vec<Diagnostic>,
    has_any: bool,
}

impl Survey {
    pub fn of(rules: &RuleSet, semantics: &Semantics, model: &Model, tests: &[Vec<Test>]) -> Result<Self> {
        let (mut survey, metamodel) = (Self::default(), model.metamodel());
        tests.iter().flatten().for_each(|test| test.add_to(&mut survey.effects, rules));
        // One ignored attribute may be computed from another, so a property that reads one needs them all.
        if !semantics.ignored.iter().any(|attribute| survey.effects.read.contains(attribute.index())) {
            survey.ignored.clone_from(&semantics.ignored);
        }
        let applied = survey.find_applied(rules, semantics)?;
        let Self { effects, gaps, .. } = &mut survey;
        applied.iter().for_each(|&rule| effects.add_rule(&rules.rules[rule].rewrite));
        effects.finish();
        for ordered in &mut effects.ordered {
            ordered.difference_with(&semantics.unordered.iter().map(|edge| edge.index()).collect());
        }
        let sequences = Sequences { graph: &model.graph, effects };
        for &rule in applied.iter().filter(|rule| !semantics.settled.contains(rule)) {
            gaps.extend(sequences.in_rule(&rules.rules[rule].rewrite));
        }
        let is_open =
            |test: &&Test| !matches!(test, Test::Check(check) if semantics.settled_checks.contains(check));
        gaps.extend(tests.iter().flatten().filter(is_open).flat_map(|test| test.gaps(&sequences, rules)));
        gaps.extend(effects.use_of_fresh_id(metamodel).map(|span| {
            span.error(
                "a state does not keep the ids of nodes that rules have made, so this may differ in a run",
            )
            .with_hint("give such nodes an attribute that names them")
        }));
        if effects.merges && !effects.ordered[0].is_disjoint(&effects.ordered[1]) {
            gaps.push(Diagnostic::new(
                "code reads the order of edges at both ends, and after a merge a state may keep only one",
            ));
        }
        Ok(survey)
    }

    /// The rules that may be applied.
    fn find_applied(&mut self, rules: &RuleSet, semantics: &Semantics) -> Result<BTreeSet<usize>> {
        let mut applied = BTreeSet::new();
        if let Some(program) = &semantics.program {
            for address in reachable(rules, rules.entry(program)?.0) {
                let op = &rules.flow.instructions[address as usize].op;
                applied.extend(op.rule());
                self.has_any |= matches!(op, Op::StartChoosing(_));
                op.arguments().into_iter().for_each(|arguments| self.effects.add_arguments(arguments));
            }
        } else {
            applied.extend((0..rules.rules.len()).filter(|&rule| stands_alone(&rules.rules[rule])));
            for (name, rule) in rules.rules.iter().filter(|(_, rule)| !stands_alone(rule)) {
                let warning = rule
                    .span
                    .error(format!("`{name}` is left out, since only a program can give it its data"));
                self.warnings.push(warning.with_hint("follow a program that calls it"));
            }
        }
        Ok(applied)
    }

    /// Adds what only the search could show.
    pub fn add_doubts(&mut self, doubts: Doubts, seed: u64) {
        self.gaps.extend(doubts.gaps);
        if !doubts.has_drawn {
            return;
        }
        if doubts.has_skipped_draw || (self.has_any && self.effects.draws_without_component) {
            let gap = Diagnostic::new(format!(
                "code draws random numbers, and a run with the seed {seed} may draw others"
            ));
            self.gaps.push(gap.with_note(
                "a run also draws for `order: random` and `any`, and here all their choices are followed",
            ));
        } else {
            let warning = Diagnostic::new(format!(
                "code draws random numbers, so all this holds for the seed {seed} only"
            ));
            self.warnings.push(warning.with_note("the random streams are part of each state"));
        }
    }
}
