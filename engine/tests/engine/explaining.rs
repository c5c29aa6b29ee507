//! `explain`, against brute force and against rules from which the named clauses are dropped.

use crate::patterns::Pattern;
use crate::programs::Rng;
use crate::support::{for_seeds, formalism, model};
use crate::world::{METAMODEL, Twin};
use graphwright_engine::explain::{Blocker, Subject};
use graphwright_engine::run::Rewriter;
use std::cell::RefCell;
use std::collections::BTreeSet;

#[test]
fn the_total_is_that_of_brute_force_and_no_match_has_a_blocker() {
    let kinds = RefCell::new(BTreeSet::new());
    for_seeds(1500, |seed| {
        let mut rng = Rng(seed);
        let (nodes, depth) = rng.pick(&[(1, 2), (2, 0), (2, 1), (2, 2), (3, 0), (3, 1)]);
        let mut pattern = Pattern::generate(&mut rng, &[], nodes, depth);
        if rng.one_in(2) {
            pattern.add_order(&mut rng);
        }
        let rule = format!("rules:\n  R:\n    {}", pattern.yaml.join("\n    "));
        let formalism = formalism(METAMODEL, &rule);
        let mut model = model(&formalism, "{}");
        let (size, edges) = rng.pick(&[(1, 2), (3, 12), (6, 30), (12, 10), (12, 60)]);
        let twin = Twin::grow(&mut rng, &mut model.graph, size, edges);
        let subject = Subject::named(&formalism.rules, "R").unwrap();
        assert!(!subject.outline(&model.graph).steps.is_empty());
        let (explanation, expected) =
            (subject.explain(model, &[]).unwrap(), pattern.matches(&twin.world, &[]).len());
        assert_eq!((explanation.total, explanation.is_partial), (expected as u64, false), "{rule}");
        assert_eq!(explanation.matches.len(), expected.min(5), "{rule}");
        assert_eq!(explanation.blockers.is_empty(), expected > 0, "{rule}");
        for blocker in std::iter::successors(explanation.blockers.first(), |it| it.cause.as_deref()) {
            assert!(blocker.is_certain && blocker.remark.span.is_some(), "{rule}");
            let has_cause = blocker.cause.is_some();
            assert!(
                has_cause == matches!(blocker.kind, "require" | "let") || blocker.kind == "unless",
                "{rule}"
            );
            kinds.borrow_mut().insert(blocker.kind);
        }
    });
    let expected = ["edge", "injective", "let", "node", "path", "require", "type", "unless", "where"];
    assert_eq!(kinds.into_inner(), expected.into());
}

const PLAIN: &str = "{name: m, types: {N: {attributes: {x: int}, edges: {a: {to: N}, b: {to: N}}}}}";

/// A clause, which takes one line of its rule.
struct Line {
    key: &'static str,
    text: String,
    nodes: [usize; 2],
}

fn line(rng: &mut Rng, nodes: usize) -> Line {
    let ([u, v], kind, number) = ([(); 2].map(|()| rng.below(nodes)), rng.pick(&["a", "b"]), rng.below(3));
    let (key, text) = match rng.below(8) {
        0..=2 => ("match", format!("(v{u})-[:{kind}]->(v{v})")),
        3 => ("match", format!("(v{u})-[:{kind}+]->(v{v})")),
        4 | 5 => ("where", format!("&& v{u}.x + {number} {} v{v}.x", rng.pick(&["==", ">", "<"]))),
        _ => (
            rng.pick(&["unless", "require"]),
            format!("- {{match: \"(v{u})-[:{kind}]->(w)\", where: w.x >= v{v}.x, injective: false}}"),
        ),
    };
    Line { key, text, nodes: [u, v] }
}

/// A rule file in which every node is declared, and each clause ends in its index.
fn rule_file<'a>(nodes: &[usize], lines: impl Iterator<Item = (usize, &'a Line)> + Clone) -> String {
    let declared: String = nodes.iter().map(|node| format!("(v{node}:N) ")).collect();
    let mut text = String::from("rules:\n  R:\n    injective: false\n");
    for (key, head, comment) in [
        ("match", format!("|\n      {declared}"), "//"),
        ("where", "|\n      true".into(), "//"),
        ("unless", String::new(), "#"),
        ("require", String::new(), "#"),
    ] {
        let own = lines.clone().filter(|(_, line)| line.key == key);
        let body: String = own.map(|(at, line)| format!("      {} {comment} {at}\n", line.text)).collect();
        text = format!("{text}    {key}: {head}\n{body}");
    }
    text
}

fn named_line(blocker: &Blocker) -> usize {
    blocker.remark.span.as_ref().unwrap().excerpt().0.rsplit(' ').next().unwrap().parse().unwrap()
}

#[test]
fn the_nearest_match_is_a_match_without_the_named_clauses_and_with_any_of_them_there_is_none() {
    let blocked = RefCell::new(0);
    for_seeds(600, |seed| {
        let mut rng = Rng(seed);
        let count = 1 + rng.below(3);
        let lines: Vec<_> = (0..1 + rng.below(5)).map(|_| line(&mut rng, count)).collect();
        let node = |id| {
            let [a, b] = [(); 2]
                .map(|()| (0..rng.below(3)).map(|_| format!("n{},", rng.below(4))).collect::<String>());
            format!("\n  n{id}: {{is: N, x: {}, a: [{a}], b: [{b}]}}", rng.below(3))
        };
        let graph: String = (0..4).map(node).collect();
        let matches = |rules: &str| {
            let formalism = formalism(PLAIN, rules);
            let mut rewriter = Rewriter::new(&formalism.rules, model(&formalism, &graph));
            let found = rewriter.matches("R", &[]).unwrap();
            let ids = |found: &graphwright_engine::run::Match| {
                found
                    .bindings()
                    .map(|(_, node)| rewriter.model().graph.name(node.as_node()).to_string())
                    .collect()
            };
            found.iter().map(ids).collect::<Vec<Vec<_>>>()
        };
        let whole = rule_file(&Vec::from_iter(0..count), lines.iter().enumerate());
        let formalism = formalism(PLAIN, &whole);
        let subject = Subject::named(&formalism.rules, "R").unwrap();
        let explanation = subject.explain(model(&formalism, &graph), &[]).unwrap();
        assert_eq!(explanation.total, matches(&whole).len() as u64, "{whole}{graph}");
        let Some(first) = explanation.blockers.first() else { return };
        *blocked.borrow_mut() += 1;
        let nodes: Vec<usize> = first.nearest.iter().map(|it| it.name[1..].parse().unwrap()).collect();
        let named: Vec<_> = explanation.blockers.iter().map(named_line).collect();
        let kept = lines.iter().enumerate();
        let kept =
            kept.filter(|(at, line)| !named.contains(at) && line.nodes.iter().all(|it| nodes.contains(it)));
        let nearest = first.nearest.iter().map(|it| it.text.clone()).collect();
        assert!(matches(&rule_file(&nodes, kept.clone())).contains(&nearest), "{whole}{graph}");
        for &at in &named {
            let nodes: BTreeSet<_> = nodes.iter().copied().chain(lines[at].nodes).collect();
            let with_it = rule_file(&Vec::from_iter(nodes), kept.clone().chain([(at, &lines[at])]));
            assert!(matches(&with_it).is_empty(), "{with_it}{graph}");
        }
    });
    assert!(blocked.into_inner() > 150);
}
