//! The application of rules, against a naive rewriter.

use crate::aggregates::bits;
use crate::matching::assert_same_matches;
use crate::patterns::{Pattern, Variable};
use crate::programs::Rng;
use crate::rules::Rule;
use crate::support::{Tally, for_seeds, formalism, model};
use crate::world::{METAMODEL, Twin, describe};
use graphwright_engine::run::{Granularity, Rewriter, Settings, run};
use graphwright_engine::value::Value;
use graphwright_runtime::report::Stop;

/// A snapshot, like a file, does not keep the order of incoming edges.
fn without_incoming(mut lines: Vec<String>) -> Vec<String> {
    lines.retain(|line| !line.starts_with(' ') || line.split_whitespace().nth(1) == Some("0"));
    lines
}

/// The rule is first applied and taken back. `Probe` builds an index before that, and tests it after.
fn agrees_with_a_naive_rewriter(restructures: bool) {
    let tally = Tally::default();
    for_seeds(3000, |seed| {
        let mut rng = Rng(seed);
        let (is_all, is_dpo) = (rng.one_in(2), !restructures && rng.one_in(3));
        // An `each` that creates nodes would multiply them at every match of `all`.
        let (depth, size) =
            rng.pick(if is_all { &[(0, 5), (0, 10), (1, 2)] } else { &[(0, 10), (1, 10), (2, 4)] });
        let (rule, probe) =
            (Rule::generate(&mut rng, depth, restructures), Pattern::generate_indexed(&mut rng));
        let step = if is_all { "{all: R}" } else { "R" };
        let undone =
            rng.pick(&["[]", "{if: STEP}", "{try: [STEP, try: Probe, Never]}"]).replace("STEP", step);
        let text = format!(
            "programs: {{main: [if: Probe, {undone}, {step}]}}\nrules:\n  R:\n    semantics: {}\n    {}\n  Probe:\n    {}\n  Never: {{where: false}}",
            if is_dpo { "dpo" } else { "spo" },
            rule.pattern.yaml.join("\n    "),
            probe.yaml.join("\n    ")
        );
        let formalism = formalism(METAMODEL, &text);
        let (mut model, edges) = (model(&formalism, "{}"), size * rng.pick(&[1, 3, 5]));
        let mut twin = Twin::grow(&mut rng, &mut model.graph, size, edges);
        let history = rng.one_in(3).then_some((Granularity::Rule, 10_000));
        let run = run(&formalism.rules, model, "main", Settings { history, ..Settings::default() }).unwrap();
        let Ok(states) = rule.run(&twin.world, is_all, is_dpo) else {
            assert_eq!(run.stop, Stop::Failed, "{text}");
            let message = run.problem.unwrap().message.clone();
            return assert!(message.contains(" both "), "{text}\n{message}");
        };
        assert_eq!(run.stop, if is_all || !states.is_empty() { Stop::Done } else { Stop::Failed }, "{text}");
        assert_eq!(run.report().rewriting.unwrap().rules[0].1, states.len() as u64, "{text}");
        twin.world = states.last().unwrap_or(&twin.world).clone();
        assert_eq!(describe(&run.model.graph), twin.world.describe(), "{text}");
        assert_eq!(run.history.len(), history.map_or(0, |_| states.len() + 1), "{text}");
        for (frame, state) in run.history.iter().skip(1).zip(&states).take(5) {
            let restored = describe(&frame.snapshot.restore().graph);
            assert_eq!(without_incoming(restored), without_incoming(state.describe()), "{text}");
        }
        if twin.world.nodes.len() < 30 {
            let plan = &formalism.rules.rules["Probe"].rewrite.plan;
            assert_same_matches(&probe, plan, &twin, &mut formalism.matcher(run.model), &text);
        }
        tally.note(!states.is_empty());
    });
    tally.assert_one_in(5, "rules applied");
}

#[test]
fn rules_agree_with_a_naive_rewriter() {
    agrees_with_a_naive_rewriter(false);
}

#[test]
fn retyping_and_merging_agree_with_a_naive_rewriter() {
    agrees_with_a_naive_rewriter(true);
}

#[test]
fn a_rewriter_lists_the_naive_matches_and_refuses_the_stale_ones() {
    let tally = Tally::default();
    for_seeds(1500, |seed| {
        let mut rng = Rng(seed);
        let (depth, restructures) = (rng.below(3) / 2, rng.one_in(2));
        let rule = Rule::generate(&mut rng, depth, restructures);
        let text = format!("rules:\n  R:\n    {}", rule.pattern.yaml.join("\n    "));
        let formalism = formalism(METAMODEL, &text);
        let mut model = model(&formalism, "{}");
        let mut twin = Twin::grow(&mut rng, &mut model.graph, 5, 24);
        let (mut rewriter, mut known) = (Rewriter::new(&formalism.rules, model), Vec::new());
        for round in 0..6 {
            if round < 2 {
                let (found, naive) =
                    (rewriter.matches("R", &[]).unwrap(), rule.pattern.matches(&twin.world, &[]));
                assert_eq!(found.len(), naive.len(), "{text}");
                for (found, naive) in found.iter().zip(&naive).take(20) {
                    for (index, (variable, &id)) in rule.pattern.scope.iter().zip(naive).enumerate() {
                        let (graph, value) =
                            (&rewriter.model().graph, found.get(&format!("v{index}")).unwrap());
                        match variable {
                            Variable::Node(_) => {
                                assert_eq!(*value, Value::Node(twin.node(graph, id)), "{text}")
                            }
                            Variable::Edge { .. } => {
                                assert_eq!(*value, Value::Edge(twin.edge(graph, id)), "{text}")
                            }
                            _ => assert_eq!(bits(value), id, "{text}"),
                        }
                    }
                }
                known.extend(found.into_iter().zip(naive).take(4));
            }
            if known.is_empty() || twin.world.nodes.len() > 20 {
                return;
            }
            let (found, naive) = rng.pick(&known);
            let (renewed, outcome) = (rule.renewed(&twin.world, &naive), rewriter.apply(&found));
            let holds = renewed.is_some();
            if renewed.is_some_and(|at| rule.apply(&mut twin.world, at, false).is_err()) {
                return assert!(outcome.is_err(), "{text}");
            }
            assert_eq!(outcome.unwrap().is_some(), holds, "{text}");
            assert_eq!(describe(&rewriter.model().graph), twin.world.describe(), "{text}");
            tally.note(!holds);
        }
    });
    tally.assert_one_in(6, "matches were stale");
}
