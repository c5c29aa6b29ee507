//! Formulas on a token that moves through a graph, against their definitions as fixed points.

use crate::support::{Dice, System, each};
use graphwright_explore::{Options, Property, Strategy};

/// By place: where the token can go, and whether `p` and `q` hold.
struct Places {
    next: Vec<Vec<usize>>,
    facts: Vec<[bool; 2]>,
}

impl Places {
    fn random(dice: &mut Dice) -> Self {
        let count = 3 + dice.below(6);
        let next = (0..count).map(|_| (0..dice.below(4)).map(|_| dice.below(count)).collect()).collect();
        Self { next, facts: (0..count).map(|_| [dice.below(3) > 0, dice.below(3) == 0]).collect() }
    }

    fn system(&self) -> System {
        let types = "{P: {attributes: {number: int, token: bool, p: bool, q: bool}, edges: {next: {to: P}}}}";
        let rules = "rules:
          Move: {match: '(a:P {token: true})-[:next]->(b)', injective: false, do: 'a.token = false; b.token = true;'}
checks: {p: {match: '(:P {token: true, p: true})'}}";
        let nodes = each(self.next.len(), |i| {
            let (next, [p, q]) = (
                self.next[i].iter().map(|to| format!("s{to}")).collect::<Vec<_>>().join(", "),
                self.facts[i],
            );
            format!("s{i}: {{is: P, number: {i}, token: {}, p: {p}, q: {q}, next: [{next}]}}", i == 0)
        });
        System::new(types, rules, &nodes)
    }

    fn step(&self, is_all: bool, set: &[bool]) -> Vec<bool> {
        let holds = |(place, next): (usize, &Vec<usize>)| match is_all {
            _ if next.is_empty() => set[place],
            true => next.iter().all(|&to| set[to]),
            false => next.iter().any(|&to| set[to]),
        };
        self.next.iter().enumerate().map(holds).collect()
    }

    /// The fixed point of `goal | way & X it` that iteration finds from `start`.
    fn fixed(&self, is_all: bool, start: bool, way: &[bool], goal: &[bool]) -> Vec<bool> {
        (0..=way.len()).fold(vec![start; way.len()], |set, _| {
            self.step(is_all, &set)
                .iter()
                .enumerate()
                .map(|(at, &next)| goal[at] || (way[at] && next))
                .collect()
        })
    }

    /// A formula, and where it holds.
    fn formula(&self, dice: &mut Dice, depth: usize) -> (String, Vec<bool>) {
        let each = |holds: &dyn Fn(usize) -> bool| (0..self.next.len()).map(holds).collect::<Vec<_>>();
        if depth == 0 {
            return match dice.below(6) {
                0 => ("deadlock".into(), each(&|at| self.next[at].is_empty())),
                1 => ("Move".into(), each(&|at| !self.next[at].is_empty())),
                2 | 3 => ("p".into(), each(&|at| self.facts[at][0])),
                _ => ("{(a:P {token: true}) where a.q}".into(), each(&|at| self.facts[at][1])),
            };
        }
        let (other_depth, is_all) = (dice.below(depth), dice.below(2) == 0);
        let ((a, left), (b, right)) = (self.formula(dice, depth - 1), self.formula(dice, other_depth));
        let quantifier = if is_all { "A" } else { "E" };
        match dice.below(9) {
            0 => (format!("!{a}"), each(&|at| !left[at])),
            1 => (format!("({a} & {b})"), each(&|at| left[at] && right[at])),
            2 => (format!("({a} | {b})"), each(&|at| left[at] || right[at])),
            3 => (format!("({a} -> {b})"), each(&|at| !left[at] || right[at])),
            4 => (format!("{quantifier}X {a}"), self.step(is_all, &left)),
            5 => (format!("{quantifier}F {a}"), self.fixed(is_all, false, &each(&|_| true), &left)),
            6 => (format!("{quantifier}G {a}"), self.fixed(is_all, true, &left, &each(&|_| false))),
            _ => (format!("{quantifier}({a} U {b})"), self.fixed(is_all, false, &left, &right)),
        }
    }

    /// By place, the fewest steps from the start.
    fn distances(&self) -> Vec<Option<usize>> {
        let (mut distances, mut layer) = (vec![None; self.next.len()], vec![0]);
        for distance in 0..self.next.len() {
            layer.retain(|&place| distances[place].is_none());
            layer.iter().for_each(|&place| distances[place] = Some(distance));
            layer = layer.iter().flat_map(|&place| self.next[place].clone()).collect();
        }
        distances
    }
}

#[test]
fn verdicts_are_right_or_unknown_whatever_the_bounds() {
    let (mut decided, mut unknown) = (0, 0);
    for mut dice in Dice::several(80) {
        let places = Places::random(&mut dice);
        let (system, distances) = (places.system(), places.distances());
        let formulas: Vec<_> = (0..12).map(|depth| places.formula(&mut dice, 1 + depth % 3)).collect();
        let properties: Vec<_> =
            formulas.iter().map(|(text, _)| Property::ctl(text, "test").unwrap()).collect();
        let asked =
            || Options { properties: properties.clone(), keep_transitions: true, ..Options::default() };
        for (verdict, (text, truth)) in system.explore(&asked()).verdicts.iter().zip(&formulas) {
            let satisfying =
                truth.iter().zip(&distances).filter(|(holds, distance)| **holds && distance.is_some());
            assert_eq!(
                (verdict.holds, verdict.satisfying),
                (Some(truth[0]), Some(satisfying.count())),
                "{text}"
            );
        }
        for bounded in [
            Options { max_states: 1 + dice.below(4), ..asked() },
            Options { max_depth: Some(dice.below(3) as u32), ..asked() },
        ] {
            let explored = system.explore(&bounded);
            assert!(explored.warnings.is_empty());
            for (verdict, (text, truth)) in
                explored.verdicts.iter().zip(&formulas).filter(|_| explored.limit.is_some())
            {
                assert_ne!(verdict.holds, Some(!truth[0]), "{text}");
                *if verdict.holds.is_some() { &mut decided } else { &mut unknown } += 1;
            }
        }
    }
    assert!(decided > 100 && unknown > 100, "{decided} decided, {unknown} unknown");
}

#[test]
fn counterexamples_are_real_and_shortest() {
    for mut dice in Dice::several(80) {
        let places = Places::random(&mut dice);
        let (system, distances) = (places.system(), places.distances());
        let nearest =
            (0..distances.len()).filter(|&at| !places.facts[at][0]).filter_map(|at| distances[at]).min();
        let visited = |witness: &graphwright_explore::Witness| -> Vec<usize> {
            let target = |text: &str| text.split_once("b = s").unwrap().1[..1].parse().unwrap();
            [0].into_iter().chain(witness.steps.iter().map(|step| target(&step.text))).collect()
        };
        for (strategy, formula) in [
            (Strategy::BreadthFirst, "AG p"),
            (Strategy::DepthFirst, "AG p"),
            (Strategy::BreadthFirst, "AF !p"),
        ] {
            let properties = vec![Property::ctl(formula, "test").unwrap()];
            let explored = system.explore(&Options { strategy, properties, ..Options::default() });
            let (verdict, path) = (&explored.verdicts[0], explored.verdicts[0].witness.as_ref().map(visited));
            assert_eq!(path.is_some(), verdict.holds == Some(false));
            assert!(
                path.iter()
                    .flat_map(|path| path.windows(2))
                    .all(|step| places.next[step[0]].contains(&step[1]))
            );
            if formula == "AG p" {
                assert_eq!(path.as_ref().map(|path| path.len() - 1), nearest);
                assert!(path.is_none_or(|path| !places.facts[path[path.len() - 1]][0]));
            } else if let Some((path, witness)) = path.zip(verdict.witness.as_ref()) {
                let last = path[path.len() - 1];
                assert!(path.iter().all(|&place| places.facts[place][0]));
                assert!(
                    witness.loop_start.map_or(places.next[last].is_empty(), |start| start + 1 < path.len()
                        && path[start] == last)
                );
            }
        }
    }
}

#[test]
fn a_formula_that_cannot_be_read_says_where() {
    let deep = "(".repeat(5000);
    let faults = [
        ("AG", 3),
        ("p q", 3),
        ("E(p q)", 5),
        ("(p", 3),
        ("{(a:P)", 2),
        ("{}", 2),
        ("{(a:P) where }", 14),
        ("é → p", 3),
        (&deep, 101),
    ];
    for (formula, column) in faults {
        assert_eq!(
            Property::ctl(formula, "test").err().unwrap().span.as_ref().unwrap().column(),
            column,
            "{formula}"
        );
    }
}
