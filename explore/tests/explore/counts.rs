//! Numbers of states that are known from elsewhere.

use crate::support::{System, each, following};
use graphwright_explore::{Limit, Options, Strategy};
use std::sync::atomic::{AtomicBool, Ordering};

fn philosophers(count: usize, programs: &str) -> System {
    let after = |text: &'static str, key: &str| text.split_once(key).unwrap().1;
    let types = after(include_str!("../../../models/philosophers/metamodel.yaml"), "types:");
    let rules = after(include_str!("../../../models/philosophers/rules.yaml"), "\n");
    let seat =
        |i| format!("f{i}: {{is: Fork}}, p{i}: {{is: Philosopher, left: f{i}, right: f{}}}", (i + 1) % count);
    System::new(types, &format!("{rules}{programs}"), &each(count, seat))
}

fn states(system: &System) -> usize {
    system.counts(&Options::default()).0
}

#[test]
fn philosophers_have_the_counts_of_other_tools() {
    for (count, states, transitions) in [(4, 86, 284), (6, 982, 4884), (8, 13_006, 86_272)] {
        assert_eq!(philosophers(count, "").counts(&Options::default()), (states, transitions, 1));
    }
    assert_eq!(philosophers(8, "").counts(&Options { symmetry: false, ..Options::default() }).0, 103_681);
}

#[test]
fn strategies_threads_and_an_equal_program_give_the_same() {
    let system = philosophers(
        6,
        "programs: {main: {repeat: {any: [GoHungry, TakeLeft, TakeRight, DropLeft, DropRight]}}}",
    );
    let transitions = |strategy, threads| -> Vec<_> {
        let options = Options { strategy, threads, keep_transitions: true, ..Options::default() };
        system.explore(&options).labelled_transitions().collect()
    };
    for strategy in [Strategy::BreadthFirst, Strategy::DepthFirst] {
        assert_eq!(transitions(strategy, 1).len(), 4884);
        assert!(transitions(strategy, 1) == transitions(strategy, 3));
        assert_eq!(system.counts(&Options { strategy, ..following("main") }), (982, 4884, 1));
    }
}

/// Henshin's benchmark, in which philosophers are told apart and may take either fork first.
#[test]
fn henshins_philosophers() {
    let types = "{Fork: {}, Table: {edges: {forks: {to: Fork}}}, Plate: {edges: {left: {to: Fork}, right: {to: Fork}}},
        Philosopher: {attributes: {number: int}, edges: {plate: {to: Plate}, in_left: {to: Fork}, in_right: {to: Fork}}}}";
    let take = |side| {
        format!(
            "  take_{side}: {{match: '(p:Philosopher)-[:plate]->()-[:{side}]->(f)<-[lies:forks]-()', delete: [lies], \
             create: '(p)-[:in_{side}]->(f)'}}\n"
        )
    };
    let release = "  release: {match: '(a)<-[l:in_left]-(:Philosopher)-[r:in_right]->(b), (t:Table)', delete: [l, r], \
                   create: '(a)<-[:forks]-(t)-[:forks]->(b)'}";
    for (count, states, transitions) in [(3, 27, 63), (4, 81, 252), (5, 243, 945), (8, 6561, 40_824)] {
        let forks: Vec<_> = (0..count).map(|i| format!("f{i}")).collect();
        let nodes = each(count + 1, |i| match i == count {
            true => format!("table: {{is: Table, forks: [{}]}}", forks.join(", ")),
            false => format!(
                "f{i}: {{is: Fork}}, d{i}: {{is: Plate, left: f{i}, right: f{}}}, p{i}: {{is: Philosopher, number: {i}, plate: d{i}}}",
                (i + 1) % count
            ),
        });
        let system =
            System::new(types, &format!("rules:\n{}{}{release}", take("left"), take("right")), &nodes);
        assert_eq!(system.counts(&Options::default()), (states, transitions, 2));
    }
}

const NODES: &str = "{N: {attributes: {on: bool}, edges: {to: {to: N}}}}";

fn isolated(count: usize) -> String {
    each(count, |i| format!("n{i}: {{is: N}}"))
}

#[test]
fn unlabelled_structures_have_their_known_numbers() {
    // Rooted trees with 1 to 10 nodes, A000081.
    let grow = "rules: {Grow: {match: (a:N), let: {n: {count: (:N), injective: false}}, where: n < 10, create: '(a)-[:to]->(:N)'}}";
    let trees = System::new(NODES, grow, &isolated(1)).counts(&Options::default());
    assert_eq!((trees.0, trees.2), ([1, 1, 2, 4, 9, 20, 48, 115, 286, 719].iter().sum(), 719));
    // Tournaments, A000568.
    let turn = "rules: {Turn: {match: '(a)-[e:to]->(b)', delete: [e], create: '(b)-[:to]->(a)'}}";
    for (count, tournaments) in [(4, 4), (5, 12), (6, 56), (7, 456)] {
        let beaten = |i| (0..i).map(|j| format!("n{j}")).collect::<Vec<_>>().join(", ");
        let nodes = each(count, |i| format!("n{i}: {{is: N, to: [{}]}}", beaten(i)));
        assert_eq!(states(&System::new(NODES, turn, &nodes)), tournaments);
    }
    // Graphs on 6 nodes, A000088; directed graphs on 4, A000273; relations on 3, A000595.
    let join = |more: &str, create: &str| {
        format!(
            "rules: {{Join: {{match: '(a:N), (b:N)', unless: '(a)-[:to]->(b)', {more} create: '{create}'}}}}"
        )
    };
    assert_eq!(states(&System::new(NODES, &join("", "(a)-[:to]->(b)-[:to]->(a)"), &isolated(6))), 156);
    assert_eq!(states(&System::new(NODES, &join("", "(a)-[:to]->(b)"), &isolated(4))), 218);
    assert_eq!(states(&System::new(NODES, &join("injective: false,", "(a)-[:to]->(b)"), &isolated(3))), 104);
    // Necklaces of 12 beads in two colours, A000031, and colourings of the corners of a 4-cube, A000616.
    let paint = "rules: {Paint: {match: '(a:N {on: false})', do: a.on = true}}";
    let ring = each(12, |i| format!("n{i}: {{is: N, to: n{}}}", (i + 1) % 12));
    assert_eq!(states(&System::new(NODES, paint, &ring)), 352);
    let cube = each(16, |i| format!("n{i}: {{is: N, to: [n{}, n{}, n{}, n{}]}}", i ^ 1, i ^ 2, i ^ 4, i ^ 8));
    assert_eq!(states(&System::new(NODES, paint, &cube)), 402);
    assert_eq!(states(&System::new(NODES, paint, &isolated(100))), 101);
}

#[test]
fn every_bound_ends_a_space_without_end() {
    let rules = "rules: {Left: {match: (c:C), do: c.x += 1}, Right: {match: (c:C), do: c.y += 1}}";
    let system = System::new("{C: {attributes: {x: int, y: int}}}", rules, "{c: {is: C}}");
    let ended = |options: Options<'_>| {
        let explored = system.explore(&options);
        assert_eq!((explored.stop.name(), explored.deadlocks), ("limit", 0));
        (explored.limit.unwrap(), explored.states, explored.transitions)
    };
    for strategy in [Strategy::BreadthFirst, Strategy::DepthFirst] {
        let usual = || Options { strategy, ..Options::default() };
        assert_eq!(ended(Options { max_depth: Some(30), ..usual() }), (Limit::Depth, 31 * 32 / 2, 30 * 31));
        assert!(matches!(ended(Options { max_states: 500, ..usual() }), (Limit::States, 500, _)));
        assert!(matches!(
            ended(Options { max_memory: 1 << 20, ..usual() }),
            (Limit::Memory, 5000..50_000, _)
        ));
    }
    let interrupt = &AtomicBool::new(false);
    let press =
        |progress: graphwright_explore::Progress| interrupt.store(progress.states > 1000, Ordering::Relaxed);
    assert!(matches!(
        ended(Options { interrupt, progress: Some(&press), ..Options::default() }),
        (Limit::Interrupt, 1001..2000, _)
    ));
    let table = philosophers(6, "");
    for depth in 0..25 {
        let [breadth, depth] = [Strategy::BreadthFirst, Strategy::DepthFirst].map(|strategy| {
            let explored = table.explore(&Options { strategy, max_depth: Some(depth), ..Options::default() });
            (explored.stop, explored.states, explored.transitions, explored.deadlocks)
        });
        assert_eq!(breadth, depth);
    }
    // A bound that is just met cuts nothing off.
    let exact = Options {
        max_states: 86,
        max_depth: philosophers(4, "").explore(&Options::default()).depth,
        ..Options::default()
    };
    assert_eq!(philosophers(4, "").counts(&exact), (86, 284, 1));
}
