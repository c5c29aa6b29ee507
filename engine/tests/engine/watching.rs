//! Rules that a run follows through changes, against searching afresh at each step.

use crate::disturbing::{DISTURBANCES, FUNCTIONS, PROGRAMS, generate};
use crate::programs::Rng;
use crate::support::{Tally, for_seeds, formalism, model, run_main};
use crate::world::{METAMODEL, Twin, describe};
use graphwright_engine::Formalism;
use graphwright_engine::model::Model;
use graphwright_engine::run::{Match, Rewriter, Settings, run};
use graphwright_runtime::report::Stop;

const ROUNDS: usize = 40;
/// One in four is taken back, after the rule has seen it.
const DISTURB: &str = "{try: {any: [change, change, change, [change, if: R, Never]]}}";

fn start(rng: &mut Rng, rule: &str, round: &str) -> (Formalism, Model) {
    let programs =
        format!("programs:\n  main: {{times: {ROUNDS}, do: round}}\n  round: [{round}, {DISTURB}]{PROGRAMS}");
    let formalism = formalism(
        METAMODEL,
        &format!("functions: |{FUNCTIONS}{programs}rules:\n  R:\n    {rule}{DISTURBANCES}"),
    );
    let (mut model, edges) = (model(&formalism, "{}"), rng.pick(&[30, 60, 120]));
    Twin::grow(rng, &mut model.graph, 45, edges);
    (formalism, model)
}

#[test]
fn a_followed_rule_applies_exactly_where_a_fresh_search_finds_a_match() {
    let tally = Tally::default();
    for_seeds(300, |seed| {
        let mut rng = Rng(seed);
        let rule = generate(&mut rng, 0);
        let (formalism, model) = start(&mut rng, &rule, "first: [R, NoMatch]");
        let mut is_followed = false;
        let mut observer = |taken: &Match, model: &Model| {
            is_followed |= !model.graph.log().is_empty();
            let fresh = || Rewriter::new(&formalism.rules, model.clone());
            match &*taken.rule {
                "R" => assert!(
                    fresh().apply(taken).map_or(true, |it| it.is_some()),
                    "{rule}\n{taken:?} is no match"
                ),
                "NoMatch" => assert_eq!(fresh().matches("R", &[]).unwrap().len(), 0, "{rule}"),
                _ => {}
            }
        };
        run(
            &formalism.rules,
            model,
            "main",
            Settings { observer: Some(&mut observer), ..Settings::default() },
        )
        .unwrap();
        tally.note(is_followed);
    });
    tally.assert_one_in(4, "rules were followed");
}

#[test]
fn a_ranked_rule_takes_what_a_fresh_search_would() {
    let tally = Tally::default();
    for_seeds(200, |seed| {
        let mut rng = Rng(seed);
        // Where the key decides nothing, the rule only shows which key it was given.
        let rule = match (generate(&mut rng, 0), rng.one_in(3)) {
            (rule, false) => format!("{rule}\n    order: random"),
            (rule, true) => {
                let tests = rule.lines().map(str::trim).filter(|key| {
                    ["match", "let", "where", "unless", "require", "injective"]
                        .iter()
                        .any(|it| key.starts_with(it))
                });
                let tests: Vec<_> = tests.collect();
                format!(
                    "{}\n    order: {{max: '[v0.x + v0.y, rank(v0)]'}}\n    do: v0.y -= 1;",
                    tests.join("\n    ")
                )
            }
        };
        let round = if rng.one_in(3) && !rule.contains("create") { "all: R" } else { "try: R" };
        let (formalism, mut stepped) = start(&mut rng, &rule, round);
        let mut is_ranked = false;
        let mut observer = |_: &Match, model: &Model| is_ranked |= !model.graph.log().is_empty();
        let settings = Settings { observer: Some(&mut observer), ..Settings::default() };
        let whole = run(&formalism.rules, stepped.clone(), "main", settings).unwrap();
        if whole.stop == Stop::Done {
            // One round is too short for any rule to be followed.
            for _ in 0..ROUNDS {
                stepped = run(&formalism.rules, stepped, "round", Settings::default()).unwrap().model;
            }
            assert_eq!(describe(&whole.model.graph), describe(&stepped.graph), "{round}\n{rule}");
            tally.note(is_ranked);
        }
    });
    tally.assert_one_in(4, "rules were ranked");
}

#[test]
fn a_rule_is_followed_only_for_the_arguments_that_it_was_searched_with() {
    let rules = "
programs:
  main: [Fill, {times: 2, do: [repeat: Take(1), repeat: Take(2), all: Renew]}]
rules:
  Fill: {each: {let: {i: {in: 'range(0, 3000, 1)'}}, create: '(:A {x: i % 3})'}}
  Take: {params: {wanted: int}, match: (a:A), where: a.x + a.y == wanted, do: a.y = 10;}
  Renew: {match: (a:A), do: a.y = 0;}";
    let formalism = formalism(METAMODEL, rules);
    let counts = run_main(&formalism, model(&formalism, "{}")).report().rewriting.unwrap().rules;
    assert_eq!(counts[1], ("Take".into(), 4000));
}
