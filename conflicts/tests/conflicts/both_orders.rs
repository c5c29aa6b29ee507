//! Every claim of the analysis, against what the engine does at every pair of matches in generated graphs.

use crate::programs::Rng;
use crate::rules::Rule;
use crate::small_rules;
use crate::support::{Tally, for_seeds, formalism, model};
use crate::world::{METAMODEL, Twin};
use graphwright_conflicts::{Analyzer, Finding, Outcome, Relation, Verdict};
use graphwright_engine::Formalism;
use graphwright_engine::compare::{Aspects, difference};
use graphwright_engine::model::Model;
use graphwright_engine::run::{Match, Rewriter};

const NAMES: [&str; 2] = ["P", "Q"];

/// Whether the match held, unless the rule's code failed.
type Step = Option<Option<Model>>;

struct Engine<'a>(&'a Formalism);

impl Engine<'_> {
    fn matches(&self, model: &Model, rule: &str) -> Vec<Match> {
        Rewriter::new(&self.0.rules, model.clone()).matches(rule, &[]).unwrap()
    }

    /// One rewriter makes all the steps, so that it knows a new edge from a deleted one with its id.
    fn steps(&self, model: &Model, steps: &[&Match]) -> Step {
        let mut rewriter = Rewriter::new(&self.0.rules, model.clone());
        for step in steps {
            if rewriter.apply(step).ok()?.is_none() {
                return Some(None);
            }
        }
        Some(Some(rewriter.into_model()))
    }

    /// All that the first rule does to the second at some two matches, of the first `most` of each.
    fn outcomes(&self, model: &Model, [first, second]: [&str; 2], most: usize) -> Vec<Outcome> {
        let (mut outcomes, seconds) = (Vec::new(), self.matches(model, second));
        for one in self.matches(model, first).iter().take(most) {
            let Some(Some(after)) = self.steps(model, &[one]) else { continue };
            let before: Vec<_> = seconds.iter().map(elements).collect();
            if self.matches(&after, second).iter().any(|found| !before.contains(&elements(found))) {
                outcomes.push(Outcome::Enabled);
            }
            for other in
                seconds.iter().take(most).filter(|it| first != second || elements(it) != elements(one))
            {
                match [[one, other], [other, one]].map(|order| self.steps(model, &order)) {
                    [Some(None), _] => outcomes.push(Outcome::Disabled),
                    [_, Some(None)] => outcomes.push(Outcome::DisablesFirst),
                    [Some(Some(a)), Some(Some(b))] if !difference(&a, &b, &Aspects::default()).is_empty() => {
                        outcomes.push(Outcome::Differs);
                    }
                    _ => {}
                }
            }
        }
        outcomes
    }

    /// Whether the first match of a rule with a total `order` stays the first.
    fn keeps_choice(&self, model: &Model, [first, second]: [&str; 2]) -> bool {
        let choice = |model: &Model| self.matches(model, second).first().map(elements);
        let matches = self.matches(model, first);
        let after = matches.first().and_then(|found| self.steps(model, &[found]).flatten());
        after.is_none_or(|after| choice(model).is_none() || choice(model) == choice(&after))
    }
}

/// What tells a match from the others: its nodes and edges, named or not, without its values.
fn elements(found: &Match) -> Vec<String> {
    let text = format!("{found:?}");
    text.split(['(', ')'])
        .zip(text.split(['(', ')']).skip(1))
        .filter(|it| it.0.ends_with("Id"))
        .map(|it| it.1.into())
        .collect()
}

fn has(findings: &[Finding], relation: Relation) -> bool {
    findings.iter().any(|finding| finding.relation == relation)
}

fn claims_hold(cases: u32, generate: impl Fn(&mut Rng) -> Vec<String>) {
    let [independent, unrelated, confirmed] = [(); 3].map(|()| Tally::default());
    for_seeds(cases, |seed| {
        let mut rng = Rng(seed);
        let rules = NAMES.map(|name| format!("  {name}:\n    {}\n", generate(&mut rng).join("\n    ")));
        let text = format!("rules:\n{}", rules.concat());
        let formalism = formalism(METAMODEL, &text);
        let (analyzer, engine) = (Analyzer::new(&formalism), Engine(&formalism));
        let ids = analyzer.choose(&NAMES).unwrap();
        let graphs: Vec<_> = (0..8)
            .map(|_| {
                let (mut model, nodes) = (model(&formalism, "{}"), 2 + rng.below(4));
                let edges = rng.below(3 * nodes);
                Twin::grow(&mut rng, &mut model.graph, nodes, edges);
                model
            })
            .collect();
        let findings = [0, 1].map(|a| [0, 1].map(|b| analyzer.findings([ids[a], ids[b]])));
        // A graph that shows one conflict is a likely place for another that was missed.
        let witnesses = findings.iter().flatten().flatten().map(|finding| &finding.witness.model);
        let graphs: Vec<_> = graphs.iter().chain(witnesses.take(8)).collect();
        for [a, b] in [[0, 1], [1, 0], [0, 0]] {
            let (pair, found) = ([NAMES[a], NAMES[b]], &findings[a][b]);
            let may_conflict = has(found, Relation::Conflict);
            let may_differ = may_conflict || has(&findings[b][a], Relation::Conflict);
            let may_enable = has(found, Relation::Dependency);
            for graph in graphs.iter().filter(|_| !may_conflict || !may_enable) {
                let seen = engine.outcomes(graph, pair, 4);
                let case = || format!("{pair:?}\n{text}\n{:#?}", crate::world::describe(&graph.graph));
                assert!(may_conflict || !seen.contains(&Outcome::Disabled), "disabled: {}", case());
                assert!(may_differ || !seen.contains(&Outcome::Differs), "differs: {}", case());
                assert!(may_enable || !seen.contains(&Outcome::Enabled), "enabled: {}", case());
                if a != b && !may_conflict && rules[b].contains("\n    order") {
                    assert!(engine.keeps_choice(graph, pair), "order: {}", case());
                }
                let applies = pair.map(|rule| !engine.matches(graph, rule).is_empty());
                independent.note(!may_differ && a != b && applies == [true; 2]);
                unrelated.note(!may_enable && applies[0]);
            }
            for finding in found.iter().take(3) {
                confirmed.note(finding.verdict.is_confirmed());
                if let Verdict::Confirmed(outcome) = finding.verdict
                    && finding.kind.name() != "order"
                    && (finding.relation == Relation::Conflict || outcome == Outcome::Enabled)
                {
                    let seen = engine.outcomes(&finding.witness.model, pair, usize::MAX);
                    assert!(seen.contains(&outcome), "{}: {outcome:?}\n{text}", finding.title());
                }
            }
        }
    });
    independent.assert_one_in(300, "graphs had matches of two independent rules");
    unrelated.assert_one_in(10, "graphs had a match of a rule that enables nothing");
    confirmed.assert_one_in(6, "findings were confirmed");
}

#[test]
fn claims_about_small_rules_hold_in_both_orders() {
    claims_hold(600, small_rules::generate);
}

#[test]
fn claims_about_rules_of_every_kind_hold_in_both_orders() {
    claims_hold(200, |rng| {
        let (depth, restructures, is_ordered) = (rng.below(3) / 2, rng.one_in(4), rng.one_in(4));
        let mut keys = Rule::generate(rng, depth, restructures).pattern.yaml;
        keys.retain(|key| is_ordered || !key.starts_with("order"));
        keys.extend((!restructures && rng.one_in(4)).then(|| "semantics: dpo".into()));
        keys
    });
}
