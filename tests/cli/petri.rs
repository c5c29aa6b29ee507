//! The formalism `petri` against a naive token game, and its checks against broken nets.

use crate::checks::{assert_checks_are_covered, assert_faults_are_found};
use crate::folder::{Folder, Outcome, in_repository};
use crate::programs::Rng;
use serde_json::{Map, Value as Json, json};

const BUFFER: &str = "models/petri/buffer.yaml";

/// A place and a weight.
type Arc = (usize, i64);

struct Transition {
    takes: Vec<Arc>,
    gives: Vec<Arc>,
    inhibited_by: Vec<Arc>,
}

#[derive(Default)]
struct Net {
    tokens: Vec<i64>,
    capacities: Vec<Option<i64>>,
    transitions: Vec<Transition>,
}

impl Net {
    /// Adds a part that shares no place with the rest. Few places make loops and parallel arcs common.
    fn grow(&mut self, rng: &mut Rng, places: usize, transitions: usize) {
        let first = self.tokens.len();
        for _ in 0..places {
            let tokens = rng.below(6) as i64;
            self.tokens.push(tokens);
            self.capacities.push(rng.one_in(2).then(|| tokens + rng.below(4) as i64));
        }
        for _ in 0..transitions {
            let [takes, gives, inhibited_by] = [(4, 2), (4, 2), (2, 7)].map(|(arcs, weights)| {
                (0..rng.below(arcs))
                    .map(|_| (first + rng.below(places), 1 + rng.below(weights) as i64))
                    .collect()
            });
            self.transitions.push(Transition { takes, gives, inhibited_by });
        }
    }

    /// The marking after a transition, if it is enabled.
    fn after(&self, transition: usize) -> Option<Vec<i64>> {
        let (arcs, mut tokens) = (&self.transitions[transition], self.tokens.clone());
        let is_inhibited = arcs.inhibited_by.iter().any(|&(place, weight)| tokens[place] >= weight);
        arcs.takes.iter().for_each(|&(place, weight)| tokens[place] -= weight);
        let is_short = tokens.iter().any(|&held| held < 0);
        arcs.gives.iter().for_each(|&(place, weight)| tokens[place] += weight);
        let is_over =
            tokens.iter().zip(&self.capacities).any(|(&held, most)| most.is_some_and(|most| held > most));
        (!is_inhibited && !is_short && !is_over).then_some(tokens)
    }

    fn enabled(&self) -> Vec<usize> {
        (0..self.transitions.len()).filter(|&transition| self.after(transition).is_some()).collect()
    }

    fn model(&self) -> String {
        let mut nodes = Map::new();
        for (place, (tokens, capacity)) in self.tokens.iter().zip(&self.capacities).enumerate() {
            let capacity = capacity.map_or(json!("inf"), Json::from);
            nodes.insert(format!("p{place}"), json!({"is": "Place", "tokens": tokens, "capacity": capacity}));
        }
        for (index, transition) in self.transitions.iter().enumerate() {
            let [takes, gives, inhibited_by] =
                [&transition.takes, &transition.gives, &transition.inhibited_by].map(|arcs| {
                    Json::from_iter(
                        arcs.iter().map(|(to, weight)| json!({"to": format!("p{to}"), "weight": weight})),
                    )
                });
            let node =
                json!({"is": "Transition", "takes": takes, "gives": gives, "inhibited_by": inhibited_by});
            nodes.insert(format!("t{index}"), node);
        }
        json!({"metamodel": "petri", "nodes": nodes}).to_string()
    }

    /// Plays the firings of a run, each of which must be enabled, and compares the last marking.
    fn replay(&mut self, folder: &Folder, firings: &[usize]) {
        for &transition in firings {
            self.tokens =
                self.after(transition).unwrap_or_else(|| panic!("t{transition} in {}", self.model()));
        }
        let end: Json = serde_json::from_str(&folder.read("end.json")).unwrap();
        let tokens = |place| end["nodes"][format!("p{place}")]["tokens"].as_i64().unwrap_or(0);
        assert_eq!((0..self.tokens.len()).map(tokens).collect::<Vec<_>>(), self.tokens);
    }
}

fn firings(outcome: &Outcome) -> Vec<usize> {
    outcome.rows.iter().map(|row| row[3].strip_prefix('t').unwrap().parse().unwrap()).collect()
}

#[test]
fn fire_is_the_only_rule_and_has_one_match_for_each_enabled_transition() {
    let (mut net, rng) = (Net::default(), &mut Rng(1));
    (0..3000).for_each(|part| net.grow(rng, 1 + part % 3, 1));
    let once = "metamodel: petri\nprograms: {main: {all: Fire}}";
    let folder = Folder::with(&[("net.json", &net.model()), ("once.yaml", once)]);
    let outcome = folder.simulate(0, &["net.json", "--rules", "once.yaml", "-o", "end.json"]);
    let mut fired = firings(&outcome);
    fired.sort_unstable();
    assert_eq!(fired, net.enabled());
    assert!((500..2500).contains(&fired.len()), "{} is too one-sided a test", fired.len());
    assert_eq!(outcome.report["rules"], json!({"Fire": fired.len()}));
    net.replay(&folder, &fired);
}

#[test]
fn a_run_plays_the_token_game_until_a_deadlock_or_the_limit() {
    const MOST: usize = 30;
    let mut deadlocks = 0;
    for seed in 0..100 {
        let mut net = Net::default();
        net.grow(&mut Rng(seed), 4, 5);
        let folder = Folder::with(&[("net.json", &net.model())]);
        let run = ["net.json", "--max-steps", &MOST.to_string(), "-o", "end.json"];
        let status = folder.command(&[&["run"], &run[..]].concat()).output().unwrap().status.code().unwrap();
        let fired = firings(&folder.simulate(status, &run));
        net.replay(&folder, &fired);
        if net.enabled().is_empty() {
            assert_eq!(status, 0, "seed {seed}");
            deadlocks += 1;
        } else {
            assert_eq!((status, fired.len()), (3, MOST), "seed {seed}");
        }
    }
    assert!((10..90).contains(&deadlocks), "{deadlocks} is too one-sided a test");
}

#[test]
fn the_seed_chooses_fairly_however_many_arcs_a_transition_has() {
    let looping =
        |arcs| Transition { takes: vec![(0, 1); arcs], gives: vec![(0, 1); arcs], inhibited_by: vec![] };
    let net = Net { tokens: vec![4], capacities: vec![Some(4)], transitions: (1..=4).map(looping).collect() };
    let folder = Folder::with(&[("net.json", &net.model())]);
    let [first, again, other] = ["1", "1", "2"]
        .map(|seed| firings(&folder.simulate(3, &["net.json", "--seed", seed, "--max-steps", "10000"])));
    assert!(first == again && first != other);
    for transition in 0..4 {
        // Binomial with n = 10,000 and p = 1/4, whose deviation is 43.
        let count = first.iter().filter(|&&fired| fired == transition).count();
        assert!(count.abs_diff(2500) < 4 * 43, "t{transition} fired {count} times");
    }
}

#[test]
fn the_buffer_passes_on_every_item_whatever_the_seed() {
    for seed in ["0", "1", "2", "3"] {
        let outcome = Folder::with(&[]).simulate(0, &[&in_repository(BUFFER), "--seed", seed]);
        let count = |name| outcome.rows.iter().filter(|row| row[3] == name).count();
        assert_eq!(["produce", "deliver", "fetch", "consume", "leave"].map(count), [5, 5, 10, 10, 1]);
    }
}

const WARNINGS: [&str; 4] = ["InhibitorAllowsInput", "ArcsFitCapacity", "TransitionHasArcs", "PlaceHasArcs"];
const HOME: &str = "home: {is: Place}";

/// The check, an edit that breaks `buffer.yaml`, and text on the line of the finding.
const FAULTS: &[[&str; 4]] = &[
    ["TokensAreNotNegative", "tokens: 5", "tokens: -1", "orders:"],
    ["CapacityIsWhole", "capacity: 3", "capacity: 3.5", "buffer:"],
    ["CapacityIsWhole", "capacity: 3", "capacity: .nan", "buffer:"],
    ["TokensFitCapacity", "capacity: 3", "capacity: 3, tokens: 4", "buffer:"],
    ["InputWeightIsPositive", "takes: fed", "takes: [{to: fed, weight: 0}]", "consume:"],
    ["OutputWeightIsPositive", "weight: 2", "weight: -2", "deliver:"],
    ["InhibitorWeightIsPositive", "made, buffer]", "{to: made, weight: 0}]", "leave:"],
    ["InhibitorAllowsInput", "made, buffer]", "hungry]", "leave:"],
    ["ArcsFitCapacity", "weight: 2}", "weight: 2}, buffer, buffer", "deliver:"],
    ["ArcsFitCapacity", "[buffer, hungry]", "[{to: buffer, weight: 4}]", "fetch:"],
    ["TransitionHasArcs", HOME, "home: {is: Place}\n  stray: {is: Transition}", "stray:"],
    ["PlaceHasArcs", HOME, "home: {is: Place}\n  stray: {is: Place}", "stray:"],
];

#[test]
fn each_check_finds_its_fault() {
    assert_faults_are_found(BUFFER, FAULTS, &WARNINGS, &[]);
    assert_checks_are_covered(BUFFER, FAULTS);
}
