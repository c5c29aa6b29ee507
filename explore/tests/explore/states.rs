//! What makes two graphs one state, against petgraph's isomorphism test.

use crate::support::{Dice, System, each, following};
use graphwright_engine::ids::{Direction, Element};
use graphwright_engine::model::Model;
use graphwright_engine::petgraph::algo::is_isomorphic_matching;
use graphwright_engine::petgraph::graph::DiGraph;
use graphwright_engine::run::Rewriter;
use graphwright_explore::{Options, Property};
use std::collections::HashMap;

const TYPES: &str = "{Any: {abstract: true, attributes: {v: int}, edges: {e: {to: Any, attributes: {w: bool}}}},
    A: {extends: [Any], edges: {fixed: {to: A}}}, B: {extends: [Any], attributes: {s: string}}, C: {extends: [Any]}}";

const RULES: [&str; 12] = [
    "{match: (a:Any), where: a.v < 1, do: a.v += 1}",
    "{match: '(a:A)-[:fixed]->(b)', where: a.v > b.v, do: 'a.v -= 1; b.v += 1;'}",
    "{match: (b:B), do: 'b.s = if b.s == \"\" { \"x\" } else { \"\" }'}",
    "{match: '(a)-[x:e]->(b)', delete: [x], create: '(b)-[:e {w: x.w}]->(a)'}",
    "{match: '()-[x:e {w: false}]->()', injective: false, do: x.w = true}",
    "{match: '(a:B), (b:A)', unless: {match: '(a)-[:e]->()', injective: false}, create: '(a)-[:e]->(b)'}",
    "{match: '(a:Any {v: 0})', unless: {match: (:C), injective: false}, do: a.v = 1, create: '(:C)-[:e]->(a)'}",
    "{match: (b:B), delete: [b]}",
    "{match: (c:C), delete: [c], semantics: dpo}",
    "{match: '(a:B), (b:B)', merge: [a, b]}",
    "{match: '(b:B {v: 1})', retype: (b:C)}",
    "{match: (a:A), each: {match: '(a)-[x:e]->()', delete: [x]}}",
];

/// Petgraph takes no parallel edges, so one stands for all between two nodes, and loops go into the label.
fn labelled(model: &Model, has_names: bool) -> DiGraph<String, Vec<String>> {
    let (graph, mut labelled) = (&model.graph, DiGraph::new());
    let values = |owner: Element| ["v", "s", "w"].map(|name| graph.attribute(owner, name).cloned());
    let between = |source, target| {
        let edges = graph.all_edges(source, Direction::Out).filter(|&edge| graph.target(edge) == target);
        let mut labels: Vec<_> =
            edges.map(|it| format!("{:?} {:?}", graph.edge_type(it), values(Element::Edge(it)))).collect();
        labels.sort();
        labels
    };
    let add = |node| {
        let name = Some(graph.name(node)).filter(|name| has_names && !name.starts_with('_'));
        let label =
            format!("{:?}", (name, graph.type_of(node), values(Element::Node(node)), between(node, node)));
        (node, labelled.add_node(label))
    };
    let nodes: Vec<_> = graph.nodes_of(model.metamodel().any_node()).map(add).collect();
    for (source, target) in nodes.iter().flat_map(|source| nodes.iter().map(move |target| (source, target))) {
        if source != target && !between(source.0, target.0).is_empty() {
            labelled.add_edge(source.1, target.1, between(source.0, target.0));
        }
    }
    labelled
}

/// Nothing if there are many states.
fn naive_counts(system: &System, has_names: bool) -> Option<(usize, u64, usize)> {
    let (rules, mut known) = (&system.formalism.rules, HashMap::<_, Vec<DiGraph<_, _>>>::new());
    let mut is_new = |model: &Model| {
        let graph = labelled(model, has_names);
        let mut palette: Vec<_> = graph.node_weights().cloned().collect();
        palette.sort();
        let alike = known.entry(palette).or_default();
        let is_new =
            !alike.iter().any(|other| is_isomorphic_matching(other, &graph, |a, b| a == b, |a, b| a == b));
        alike.extend(is_new.then_some(graph));
        is_new
    };
    let (mut waiting, mut counts) = (vec![system.model.clone()], (0, 0, 0));
    is_new(&system.model);
    while let Some(model) = waiting.pop() {
        let mut finder = Rewriter::new(rules, model.clone());
        let matches: Vec<_> =
            rules.rules.keys().flat_map(|rule| finder.matches(rule, &[]).unwrap()).collect();
        counts = (counts.0 + 1, counts.1 + matches.len() as u64, counts.2 + usize::from(matches.is_empty()));
        for found in matches {
            let mut rewriter = Rewriter::new(rules, model.clone());
            rewriter.apply(&found).unwrap().unwrap();
            waiting.extend(Some(rewriter.into_model()).filter(&mut is_new));
        }
        if counts.0 + waiting.len() > 120 || model.graph.size() > 25 {
            return None;
        }
    }
    Some(counts)
}

#[test]
fn generated_systems_agree_with_a_naive_search() {
    let mut reduced = 0;
    for mut dice in Dice::several(150) {
        let rules = each(2 + dice.below(2), |i| format!("R{i}: {}", RULES[dice.below(RULES.len())]));
        let (ring, count) = (1 + dice.below(3), 4 + dice.below(2));
        let nodes = each(count, |i| {
            let edges: Vec<_> =
                (0..dice.below(5).saturating_sub(2)).map(|_| format!("n{}", dice.below(count))).collect();
            let kind = if i < ring { format!("A, fixed: n{}", (i + 1) % ring) } else { "B".into() };
            format!("n{i}: {{is: {kind}, v: {}, e: [{}]}}", dice.below(6) / 5, edges.join(", "))
        });
        let system = System::new(TYPES, &format!("rules: {rules}"), &nodes);
        let expected = [true, false].map(|symmetry| {
            let expected = naive_counts(&system, !symmetry)?;
            let properties = vec![Property::deadlock_free()];
            let explored = system.explore(&Options { symmetry, properties, ..Options::default() });
            assert_eq!(
                (explored.states, explored.transitions, explored.deadlocks),
                expected,
                "{rules}\n{nodes}"
            );
            assert_eq!(explored.verdicts[0].witness.is_some(), expected.2 > 0, "{rules}\n{nodes}");
            Some(expected.0)
        });
        reduced += usize::from(matches!(expected, [Some(fewer), Some(more)] if fewer < more));
    }
    assert!(reduced > 15, "symmetry mattered in only {reduced} systems");
}

#[test]
fn what_rules_can_see_is_part_of_a_state() {
    let types = "{N: {attributes: {v: int, x: float, items: list<float>}, edges: {to: {to: N}}}}";
    let three = "{a: {is: N, to: [b, c]}, b: {is: N, v: 1}, c: {is: N, v: 2}}";
    let two = "{a: {is: N}, b: {is: N}}";
    let cases = [
        // Moving an edge to the end changes nothing, unless code asks for positions.
        ("{match: '(a)-[e:to]->(b)', delete: [e], create: '(a)-[:to]->(b)'}", three, 1),
        (
            "{match: '(a)-[e:to]->(b)', where: position(e) == 0, delete: [e], create: '(a)-[:to]->(b)'}",
            three,
            2,
        ),
        ("{match: '(a:N {v: 0})', do: 'a.v = 1; trace(a, \"set\", id(a));'}", two, 3),
        ("{match: '(a:N {v: 0})', where: id(a) != \"z\", do: a.v = 1}", two, 4),
        ("{match: '(a:N {v: 0})', order: {min: rank(a)}, do: a.v = 1}", two, 3),
        // Only ties are followed.
        ("{match: (a:N), where: a.v < 2, order: {min: a.v}, do: a.v += 1}", two, 5),
        ("{params: {a: N}, where: a.v < 2, do: a.v += 1}", two, 6),
        (
            "{match: '(a:N {v: 0})', let: {n: {in: '[-1, 9223372036854775807, -9223372036854775807]'}}, do: a.v = n}",
            "{a: {is: N}}",
            4,
        ),
        ("{match: (a:N), do: 'a.x = INF - INF; a.items = [a.x];'}", "{a: {is: N}}", 2),
    ];
    for (rule, nodes, states) in cases {
        assert_eq!(
            System::new(types, &format!("rules: {{R: {rule}}}"), nodes).counts(&Options::default()).0,
            states,
            "{rule}"
        );
    }
    // A queue of new nodes in two colours: every word of up to 3 letters, though the graphs are only bags.
    let queue = "rules:
      Add: {let: {n: {count: (:N)}, v: {in: '[0, 1]'}}, where: n < 3, create: '(:N {v: v})'}
      Take: {match: (a:N), order: {min: rank(a)}, delete: [a]}";
    assert_eq!(System::new(types, queue, "{}").counts(&Options::default()).0, 15);
}

#[test]
fn draws_are_those_of_the_seed_and_it_says_so() {
    let rules = "rules: {R: {match: (a:N), where: a.n < 3, do: 'a.n += 1; a.x += uniform(0.0, 1.0);'}}\nprograms: {main: {repeat: R}}";
    let system = System::new("{N: {attributes: {n: int, x: float}}}", rules, "{a: {is: N}}");
    let run = graphwright_engine::run::run(
        &system.formalism.rules,
        system.model.clone(),
        "main",
        Default::default(),
    );
    let model = run.unwrap().model;
    let sum = model.graph.attribute(Element::Node(model.find("a").unwrap()), "x").unwrap().as_float();
    let properties = vec![Property::reachable(&format!("{{(a:N) where a.x == {sum:?}}}"), "test").unwrap()];
    let explored = system.explore(&Options { properties, ..following("main") });
    assert_eq!((explored.states, explored.verdicts[0].witness.as_ref().unwrap().steps.len()), (4, 3));
    assert!(explored.warnings[0].message.contains("the seed 0 only"));
}
