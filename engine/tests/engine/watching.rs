//! Rules that a run follows through changes, against searching afresh at each step.

use crate::patterns::Pattern;
use crate::programs::Rng;
use crate::rules::Rule;
use crate::support::{Tally, for_seeds, formalism, model, run_main};
use crate::world::{METAMODEL, Twin, describe};
use graphwright_engine::Formalism;
use graphwright_engine::model::Model;
use graphwright_engine::run::{Match, Rewriter, Settings, run};
use graphwright_runtime::report::Stop;

/// Small random changes of every kind. Deleting a node takes its edges, which may lift an `unless`.
const DISTURBANCES: &str = r#"
  AddNode: {create: "(:C {x: random_int(-1, 2)})"}
  Pick: {match: (a), order: random, returns: a}
  AddEdge: {params: {a: Item}, match: (b), injective: false, order: random, create: "(a)-[:link {w: random_int(0, 2)}]->(b)"}
  AddTag: {params: {a: Item}, match: (b), order: random, create: "(b)-[:tag]->(a)"}
  DeleteNode: {params: {a: Item}, delete: [a]}
  DeleteEdge: {params: {a: Item}, match: "(a)-[e:link]->()", order: random, delete: [e]}
  DeleteTag: {params: {a: Item}, match: "(a)<-[e:tag]-()", order: random, delete: [e]}
  SetX: {params: {a: Item}, do: "a.x = random_int(-1, 2);"}
  SetY: {params: {a: Item}, do: "a.y = random_int(-1, 2); a.f = to_float(a.x);"}
  SetWeight: {params: {a: Item}, match: "(a)-[e:link]->()", order: random, do: "e.w = random_int(0, 2);"}
  Retype: {params: {a: Item}, retype: "(a:B)"}
  Merge: {params: {a: Item}, match: (b), order: random, merge: [a, b]}
  Never: {where: false}
  NoMatch: {}
"#;
const PROGRAMS: &str = "
  change:
    - a = Pick
    - any: [AddNode, AddEdge(a), AddEdge(a), AddTag(a), DeleteNode(a), DeleteEdge(a), DeleteTag(a), SetX(a), SetY(a), SetWeight(a), Retype(a), Merge(a)]
  disturb: {try: {any: [change, change, change, [change, if: R, Never]]}}
";
const ROUNDS: usize = 40;

/// What generated patterns lack: code that looks at edges, and the gluing condition.
const WRITTEN: [&str; 8] = [
    "match: (v0)\n    where: outgoing(v0, \"link\").len() == 3 && v0.x > 0",
    "match: (v0)\n    where: incoming(v0, \"link\").is_empty() && !outgoing(v0, \"link\").is_empty() && v0.link[0].x == 2",
    "match: (v0)-[v1:link]->(v2)\n    where: position(v1) == v2.x + 2 && v0.y == 1",
    "match: (v0)\n    semantics: dpo\n    delete: [v0]",
    "match: (v0)<-[v1:link]-(v2)\n    semantics: dpo\n    delete: [v0, v1]",
    "match: (v0)\n    semantics: dpo\n    delete: [v0]\n    each: {match: '(v0)-[v1:link]->(v2)', where: v2.x > 0, delete: [v1]}",
    "match: (v0:Blue)\n    unless: {match: '(v0)-[:link+]->(v1)', where: v1.x != 1, injective: false}\n    do: v0.x = 0;",
    "match: (v0)\n    where: v0.x == 2\n    unless: {match: '(v0)<-[:link]-(v1)', unless: '(v1)-[:link]->()-[:tag]->()'}\n    delete: [v0]",
];

/// The keys of a rule. Its order is left out.
fn generate(rng: &mut Rng) -> String {
    let keys = match rng.below(4) {
        0 => return rng.pick(&WRITTEN).into(),
        1 => {
            let restructures = rng.one_in(3);
            Rule::generate(rng, 0, restructures).pattern.yaml
        }
        _ => {
            let (nodes, depth) = rng.pick(&[(1, 1), (1, 2), (1, 2), (2, 0), (2, 1)]);
            let mut pattern = Pattern::generate(rng, &[], nodes, depth);
            pattern.yaml.push(rng.pick(&["do: v0.x -= 1;", "delete: [v0]", "doc: It stays."]).into());
            pattern.yaml
        }
    };
    keys.into_iter().filter(|key| !key.starts_with("order")).collect::<Vec<_>>().join("\n    ")
}

fn start(rng: &mut Rng, rule: &str, round: &str) -> (Formalism, Model) {
    let programs =
        format!("programs:\n  main: {{times: {ROUNDS}, do: round}}\n  round: [{round}, disturb]{PROGRAMS}");
    let formalism = formalism(METAMODEL, &format!("{programs}rules:\n  R:\n    {rule}{DISTURBANCES}"));
    let (mut model, edges) = (model(&formalism, "{}"), rng.pick(&[30, 60, 120]));
    Twin::grow(rng, &mut model.graph, 45, edges);
    (formalism, model)
}

#[test]
fn a_followed_rule_applies_exactly_where_a_fresh_search_finds_a_match() {
    let tally = Tally::default();
    for_seeds(500, |seed| {
        let mut rng = Rng(seed);
        let rule = generate(&mut rng);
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
    for_seeds(400, |seed| {
        let mut rng = Rng(seed);
        // Where the key decides nothing, the rule only shows which key it was given.
        let rule = match (generate(&mut rng), rng.one_in(3)) {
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
