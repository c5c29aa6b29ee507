//! Programs, against an interpreter that copies the whole state wherever a failure may be caught.

use crate::programs::Rng;
use crate::support::{for_seeds, formalism, model, read_model, run_main, written};
use graphwright_engine::Formalism;
use graphwright_engine::ids::{Direction, Element};
use graphwright_engine::model::Model;
use graphwright_engine::run::{Granularity, Run, Settings, run};
use graphwright_runtime::document::Format;
use graphwright_runtime::random::random_int;
use graphwright_runtime::report::Stop;
use graphwright_runtime::trace::Row;
use graphwright_runtime::{Data, Streams};

pub const METAMODEL: &str = "
name: m
types:
  Queue: {attributes: {fuel: int}, edges: {has: {to: Job}}}
  Job: {attributes: {size: int}}
";
/// Each takes fuel, so that every program ends.
pub const RULES: &str = r#"
rules:
  Add:
    match: (q:Queue)
    where: q.fuel > 0 && q.has.len() < 4
    component: q
    create: |
      (q)-[:has]->(j:Job {size: random_int(0, 9)})
    do: q.fuel -= 1; trace(j, "rule", "Add");
  Drop:
    match: (q:Queue)-[:has]->(j:Job)
    where: q.fuel > 0 && j.size % 2 == 0
    order: {min: rank(j)}
    delete: [j]
    do: q.fuel -= 1; trace(j, "rule", "Drop");
  Turn:
    match: (q:Queue)-[e:has]->(j:Job)
    where: q.fuel > 0 && position(e) == 0
    delete: [e]
    create: (q)-[:has]->(j)
    do: q.fuel -= 1; j.size += random_int(0, 1); trace(j, "rule", "Turn");
  Never:
    where: false
"#;
const NAMES: [&str; 4] = ["Add", "Drop", "Turn", "Never"];
pub const FUEL: i64 = 9;

pub enum Step {
    Rule(usize),
    /// The program `inner`, which may call itself.
    Call,
    Sequence(Vec<Step>),
    First(Vec<Step>),
    Any(Vec<Step>),
    Repeat(Box<Step>),
    Try(Box<Step>),
    Times(usize, Box<Step>),
    AllDrop,
    Checkpoint,
    If(Box<[Step; 3]>),
}

impl Step {
    fn generate(rng: &mut Rng, depth: usize) -> Self {
        let inner = |rng: &mut Rng| Self::generate(rng, depth - 1);
        let several = |rng: &mut Rng| (0..rng.pick(&[1, 2, 2, 2, 3, 3])).map(|_| inner(rng)).collect();
        match rng.below(if depth == 0 { 7 } else { 24 }) {
            0..=3 => Self::Rule(rng.pick(&[0, 0, 0, 1, 2, 2, 3])),
            4 => Self::Call,
            5 => Self::AllDrop,
            6 if rng.one_in(2) => Self::Checkpoint,
            6 => Self::Sequence(Vec::new()),
            7..=11 => Self::Sequence(several(rng)),
            12 | 13 => Self::First(several(rng)),
            14..=16 => Self::Any(several(rng)),
            17 => Self::Repeat(Box::new(Self::Rule(rng.below(4)))),
            18 => Self::Repeat(Box::new(Self::fuelled(rng, depth - 1))),
            19 | 20 => Self::Try(Box::new(inner(rng))),
            21 => Self::Times(rng.below(3), Box::new(inner(rng))),
            _ => Self::If(Box::new([(); 3].map(|()| inner(rng)))),
        }
    }

    fn fuelled(rng: &mut Rng, depth: usize) -> Self {
        Self::Sequence(vec![Self::Rule(rng.below(3)), Self::generate(rng, depth)])
    }

    fn yaml(&self) -> String {
        let list =
            |steps: &[Self]| format!("[{}]", steps.iter().map(Self::yaml).collect::<Vec<_>>().join(", "));
        match self {
            Self::Rule(rule) => NAMES[*rule].into(),
            Self::Call => "inner".into(),
            Self::Sequence(steps) => list(steps),
            Self::First(steps) => format!("{{first: {}}}", list(steps)),
            Self::Any(steps) => format!("{{any: {}}}", list(steps)),
            Self::Repeat(step) => format!("{{repeat: {}}}", step.yaml()),
            Self::Try(step) => format!("{{try: {}}}", step.yaml()),
            Self::Times(count, step) => format!("{{times: {count}, do: {}}}", step.yaml()),
            Self::Checkpoint => "checkpoint".into(),
            Self::AllDrop => "{all: Drop}".into(),
            Self::If(parts) => {
                format!("{{if: {}, then: {}, else: {}}}", parts[0].yaml(), parts[1].yaml(), parts[2].yaml())
            }
        }
    }
}

/// The programs `inner` and `main`, and their YAML.
pub fn generate_programs(rng: &mut Rng) -> (String, [Step; 2]) {
    let inner = Step::fuelled(rng, 1);
    let main = Step::Sequence(vec![
        Step::Rule(0),
        Step::Try(Box::new(Step::generate(rng, 3))),
        Step::generate(rng, 3),
    ]);
    (format!("programs:\n  inner: {}\n  main: {}\n", inner.yaml(), main.yaml()), [inner, main])
}

/// The next fresh id, the jobs in the queue's order with their sizes, and the streams.
type Summary = (u64, Vec<(String, i64)>, Data);

#[derive(Clone, Default)]
struct State {
    made: u64,
    jobs: Vec<(u64, i64)>,
    streams: Streams,
    /// Each rule that was applied, its job, and the state after it.
    log: Vec<(usize, u64, Summary)>,
}

impl State {
    fn summary(&self) -> Summary {
        (
            self.made + 1,
            self.jobs.iter().map(|(id, size)| (format!("_{id}"), *size)).collect(),
            self.streams.to_data(),
        )
    }

    fn apply(&mut self, rule: usize) -> bool {
        let even = self.jobs.iter().filter(|(_, size)| size % 2 == 0).min().copied();
        let job = match (NAMES[rule], even) {
            _ if self.log.len() as i64 == FUEL => return false,
            ("Add", _) if self.jobs.len() < 4 => {
                self.made += 1;
                self.jobs.push((self.made, random_int(self.streams.get(&"q".into()), 0, 9).unwrap()));
                self.made
            }
            ("Drop", Some(even)) => {
                self.jobs.retain(|&job| job != even);
                even.0
            }
            ("Turn", _) if !self.jobs.is_empty() => {
                let (id, size) = self.jobs.remove(0);
                self.jobs.push((id, size + random_int(self.streams.get(&"".into()), 0, 1).unwrap()));
                id
            }
            _ => return false,
        };
        self.log.push((rule, job, self.summary()));
        true
    }

    fn attempt(&mut self, perform: impl FnOnce(&mut Self) -> bool) -> bool {
        let mut copy = self.clone();
        perform(&mut copy).then(|| *self = copy).is_some()
    }

    fn perform(&mut self, step: &Step, inner: &Step) -> bool {
        let attempt = |state: &mut Self, step| state.attempt(|state| state.perform(step, inner));
        match step {
            Step::Rule(rule) => return self.apply(*rule),
            Step::Call => return self.perform(inner, inner),
            Step::Sequence(steps) => return steps.iter().all(|step| self.perform(step, inner)),
            Step::First(steps) => return steps.iter().any(|step| attempt(self, step)),
            // How a draw picks a choice is the engine's to say, so that much is copied from it.
            Step::Any(steps) => {
                let mut untried: Vec<_> = steps.iter().collect();
                return self.attempt(|state| {
                    (1..=steps.len()).rev().any(|count| {
                        let chosen = state.streams.get(&"".into()).choose(count);
                        attempt(state, untried.swap_remove(chosen))
                    })
                });
            }
            Step::Times(count, step) => return (0..*count).all(|_| self.perform(step, inner)),
            Step::If(parts) => {
                let holds = self.clone().perform(&parts[0], inner);
                return self.perform(&parts[if holds { 1 } else { 2 }], inner);
            }
            Step::Repeat(step) => while attempt(self, step) {},
            Step::Try(step) => _ = attempt(self, step),
            Step::Checkpoint => {}
            Step::AllDrop => while self.apply(1) {},
        }
        true
    }
}

fn summary(model: &Model) -> Summary {
    let (graph, metamodel) = (&model.graph, model.metamodel());
    let (has, size) =
        (metamodel.node_types["Queue"].edges["has"], metamodel.node_types["Job"].attributes["size"]);
    let jobs = graph.neighbours(model.find("q").unwrap(), has, Direction::Out);
    let jobs = jobs.map(|job| (graph.name(job).to_string(), graph.get(Element::Node(job), size).as_int()));
    (graph.fresh(), jobs.collect(), model.streams.to_data())
}

#[test]
fn programs_agree_with_an_interpreter_that_copies_its_state() {
    for_seeds(2500, |seed| {
        let mut rng = Rng(seed);
        let (programs, [inner, main]) = generate_programs(&mut rng);
        let formalism = formalism(METAMODEL, &format!("{programs}{RULES}"));
        let (mut model, mut state) =
            (model(&formalism, &format!("{{q: {{is: Queue, fuel: {FUEL}}}}}")), State::default());
        model.streams.reseed(seed);
        state.streams.reseed(seed);
        let stop = if state.perform(&main, &inner) { Stop::Done } else { Stop::Failed };

        let mut rows = Vec::new();
        let mut sink = |new: &[Row]| {
            rows.extend(new.iter().map(|row| format!("{} {}", row.name, row.component)));
            Ok(())
        };
        let history = rng.one_in(2).then_some((Granularity::Rule, 100));
        let settings = Settings { trace: Some(&mut sink), history, ..Settings::default() };
        let run = run(&formalism.rules, model, "main", settings).unwrap();
        assert_eq!((run.stop, summary(&run.model)), (stop, state.summary()), "{programs}");
        let expected: Vec<_> =
            state.log.iter().map(|(rule, job, _)| format!("{} _{job}", NAMES[*rule])).collect();
        assert_eq!(rows, expected, "{programs}");
        for (rule, (_, count)) in run.report().rewriting.unwrap().rules.into_iter().enumerate() {
            assert_eq!(
                count as usize,
                state.log.iter().filter(|entry| entry.0 == rule).count(),
                "{programs}"
            );
        }
        if history.is_some() {
            let frames: Vec<_> =
                run.history[1..].iter().map(|frame| summary(&frame.snapshot.restore())).collect();
            assert_eq!(frames, state.log.into_iter().map(|entry| entry.2).collect::<Vec<_>>(), "{programs}");
        }
    });
}

const WALK: &str = "
programs: {main: {repeat: Move}, paced: {repeat: [checkpoint, Move, Move]}}
rules:
  Move:
    match: (from:Queue)-[e:has]->(j:Job), (to:Queue)
    order: random
    component: j
    delete: [j]
    create: |
      (to)-[:has]->(:Job {size: j.size + random_int(0, 9)})
    do: to.fuel += 1;
";
const WALKERS: &str = "{p: {is: Queue, has: [a, b, c]}, q: {is: Queue}, r: {is: Queue}, a: {is: Job}, b: {is: Job}, c: {is: Job}}";

fn run_for(formalism: &Formalism, model: Model, steps: u64) -> Run {
    run(&formalism.rules, model, "main", Settings { max_steps: Some(steps), ..Settings::default() }).unwrap()
}

#[test]
fn snapshots_equal_the_states_of_shorter_runs() {
    let formalism = formalism(METAMODEL, WALK);
    for (program, granularity, stride) in
        [("main", Granularity::Rule, 1), ("paced", Granularity::Checkpoint, 2)]
    {
        let settings = Settings { history: Some((granularity, 12)), ..Settings::default() };
        let long = run(&formalism.rules, model(&formalism, WALKERS), program, settings).unwrap();
        assert_eq!((long.stop, long.history.len()), (Stop::Limit, 13));
        for (steps, frame) in (0..).step_by(stride).zip(&long.history) {
            let short = run_for(&formalism, model(&formalism, WALKERS), steps);
            assert_eq!(written(&frame.snapshot.restore(), Format::Yaml), written(&short.model, Format::Yaml));
        }
    }
}

#[test]
fn a_run_with_a_random_order_continues_exactly_from_a_saved_state() {
    let formalism = formalism(METAMODEL, WALK);
    let whole = run_for(&formalism, model(&formalism, WALKERS), 20).model;
    for format in [Format::Yaml, Format::Json] {
        let saved = written(&run_for(&formalism, model(&formalism, WALKERS), 7).model, format);
        let continued = run_for(&formalism, read_model(&formalism, &saved).unwrap(), 13).model;
        assert_eq!(written(&continued, format), written(&whole, format));
    }
}

#[test]
fn a_dpo_rule_that_does_not_apply_draws_nothing() {
    let rules = "
programs: {main: {try: R}}
rules: {R: {semantics: dpo, match: (q:Queue), where: 'q.has.len() > 0', delete: [q], each: {match: (j:Job), order: random}}}";
    let formalism = formalism(METAMODEL, rules);
    let start = model(&formalism, WALKERS);
    assert_eq!(
        written(&run_main(&formalism, start.clone()).model, Format::Yaml),
        written(&start, Format::Yaml)
    );
}

#[test]
fn the_draw_of_an_any_is_undone_even_if_its_choices_change_nothing() {
    let formalism =
        formalism(METAMODEL, &format!("programs: {{main: {{try: [any: [[], []], Never]}}}}{RULES}"));
    assert_eq!(run_main(&formalism, model(&formalism, "{}")).model.streams.to_data(), Data::Map(Vec::new()));
}

#[test]
fn random_choices_are_even() {
    let rules = "
programs: {main: [{times: 3000, do: Pick}, {times: 3000, do: {any: [Never, P, Q]}}]}
rules:
  Pick: {match: (j:Job), order: random, do: j.size += 1}
  Never: {where: false}
  P: {}
  Q: {}";
    let formalism = formalism(METAMODEL, rules);
    let run =
        run_main(&formalism, model(&formalism, &WALKERS.replace("p:", "q:").replace("q: {is: Queue}, ", "")));
    // Four standard deviations of each binomial.
    assert!(summary(&run.model).1.iter().all(|(_, size)| (size - 1000).abs() < 104));
    assert!(run.report().rewriting.unwrap().rules[2].1.abs_diff(1500) < 110);
}
