//! Programs, against the meaning that the manual gives to their steps.

use crate::support::{Dice, System, each, following};
use graphwright_explore::{Limit, Options, Property, Replay};
use std::collections::BTreeSet;

/// Each rule takes a cell from one value to a higher one, if some other cell has the third.
const RULES: [(&str, u8, u8, Option<u8>); 4] =
    [("A", 0, 1, None), ("B", 1, 2, None), ("C", 0, 2, Some(1)), ("D", 1, 3, Some(1))];

#[derive(Clone)]
enum Step {
    Rule(usize),
    All(usize),
    Sequence(Vec<Step>),
    First(Vec<Step>),
    Any(Vec<Step>),
    Try(Box<Step>),
    Repeat(Box<Step>),
    Twice(Box<Step>),
    If(Box<[Step; 3]>),
}

/// The cells, and the rules that have been kept.
type State = ([u8; 3], String);

fn applied(rule: usize, mut cells: [u8; 3], at: usize) -> Option<[u8; 3]> {
    let (_, from, to, other) = RULES[rule];
    let holds =
        cells[at] == from && other.is_none_or(|other| (0..3).any(|it| it != at && cells[it] == other));
    cells[at] = to;
    holds.then_some(cells)
}

impl Step {
    fn random(dice: &mut Dice, depth: usize) -> Self {
        let (kind, rule) = (if depth == 0 { 0 } else { dice.below(11) }, dice.below(RULES.len()));
        let mut inner = || Self::random(dice, depth - 1);
        match kind {
            0 | 1 => Self::Rule(rule),
            2 => Self::All(rule),
            3 | 4 => Self::Sequence(vec![inner(), inner()]),
            5 => Self::First(vec![inner(), inner()]),
            6 => Self::Any(vec![inner(), inner(), Self::Rule(rule)]),
            7 => Self::Try(inner().into()),
            8 => Self::Repeat(Self::Sequence(vec![Self::Rule(rule), inner()]).into()),
            9 => Self::Twice(inner().into()),
            _ => Self::If([inner(), inner(), inner()].into()),
        }
    }

    fn text(&self) -> String {
        let list =
            |steps: &[Self]| format!("[{}]", steps.iter().map(Self::text).collect::<Vec<_>>().join(", "));
        match self {
            Self::Rule(rule) => RULES[*rule].0.into(),
            Self::All(rule) => format!("{{all: {}}}", RULES[*rule].0),
            Self::Sequence(steps) => list(steps),
            Self::First(steps) => format!("{{first: {}}}", list(steps)),
            Self::Any(steps) => format!("{{any: {}}}", list(steps)),
            Self::Try(step) => format!("{{try: {}}}", step.text()),
            Self::Repeat(step) => format!("{{repeat: {}}}", step.text()),
            Self::Twice(step) => format!("{{times: 2, do: {}}}", step.text()),
            Self::If(parts) => {
                format!("{{if: {}, then: {}, else: {}}}", parts[0].text(), parts[1].text(), parts[2].text())
            }
        }
    }

    /// Each way in which it can end: whether it succeeds, and in which state.
    fn ends(&self, state: &State) -> BTreeSet<(bool, State)> {
        let (unchanged, cells) = (|succeeds| BTreeSet::from([(succeeds, state.clone())]), state.0);
        let after = |rule: usize, cells| (true, (cells, format!("{}{}", state.1, RULES[rule].0)));
        let then =
            |first: &Self, success: &dyn Fn(State) -> BTreeSet<_>, failure: &dyn Fn(State) -> BTreeSet<_>| {
                first
                    .ends(state)
                    .into_iter()
                    .flat_map(|(succeeds, end)| if succeeds { success(end) } else { failure(end) })
                    .collect()
            };
        let kept = |end| BTreeSet::from([(true, end)]);
        match self {
            Self::Rule(rule) => {
                let ends: BTreeSet<_> =
                    (0..3).filter_map(|at| Some(after(*rule, applied(*rule, cells, at)?))).collect();
                if ends.is_empty() { unchanged(false) } else { ends }
            }
            Self::All(rule) => {
                let apply = |now, at| applied(*rule, cells, at).and(applied(*rule, now, at)).unwrap_or(now);
                let sequences = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
                let ends = sequences.map(|sequence| sequence.into_iter().fold(cells, apply));
                if ends[0] == cells { unchanged(true) } else { ends.map(|end| after(*rule, end)).into() }
            }
            Self::Sequence(steps) => {
                then(&steps[0], &|end| steps[1].ends(&end), &|end| [(false, end)].into())
            }
            Self::First(steps) if steps.is_empty() => unchanged(false),
            Self::First(steps) => then(&steps[0], &kept, &|_| Self::First(steps[1..].into()).ends(state)),
            Self::Any(steps) => {
                let ends: Vec<_> = steps.iter().map(|step| step.ends(state)).collect();
                let may_fail = ends.iter().all(|ends| ends.iter().any(|(succeeds, _)| !succeeds));
                ends.into_iter()
                    .flatten()
                    .filter(|(succeeds, _)| *succeeds)
                    .chain(may_fail.then(|| (false, state.clone())))
                    .collect()
            }
            Self::Try(step) => then(step, &kept, &|_| unchanged(true)),
            Self::Repeat(step) => then(step, &|end| self.ends(&end), &|_| unchanged(true)),
            Self::Twice(step) => Self::Sequence(vec![(**step).clone(); 2]).ends(state),
            Self::If(parts) => then(&parts[0], &|_| parts[1].ends(state), &|_| parts[2].ends(state)),
        }
    }
}

/// The labels of each path from a state to its end.
fn words(transitions: &[(u32, String, u32)], from: u32) -> BTreeSet<String> {
    let leaving = transitions.iter().filter(|(source, ..)| *source == from);
    let on = |(_, label, target): &(u32, String, u32)| -> Vec<_> {
        words(transitions, *target).iter().map(|rest| format!("{}{rest}", label.replace("end", ""))).collect()
    };
    Some(leaving.flat_map(on).collect::<BTreeSet<_>>())
        .filter(|words| !words.is_empty())
        .unwrap_or([String::new()].into())
}

fn cells(programs: &str) -> System {
    let rules = each(RULES.len(), |rule| {
        let (name, from, to, other) = RULES[rule];
        let require = other.map(|other| format!("require: '(:Cell {{v: {other}}})',")).unwrap_or_default();
        format!("{name}: {{match: '(c:Cell {{v: {from}}})', {require} do: c.v = {to}}}")
    });
    let nodes = each(3, |i| format!("c{i}: {{is: Cell, v: {}}}", i / 2));
    System::new("{Cell: {attributes: {v: int}}}", &format!("rules: {rules}\nprograms: {programs}"), &nodes)
}

#[test]
fn generated_programs_keep_just_the_steps_that_a_run_can_keep() {
    let sorted = |mut cells: [u8; 3]| {
        cells.sort_unstable();
        cells
    };
    let possible: BTreeSet<_> = (0..64).map(|code| sorted([code & 3, code >> 2 & 3, code >> 4])).collect();
    let ending = |[a, b, c]: &[u8; 3]| {
        let formula = format!("deadlock & {{(:Cell {{v: {a}}}), (:Cell {{v: {b}}}), (:Cell {{v: {c}}})}}");
        Property::reachable(&formula, "test").unwrap()
    };
    let properties: Vec<_> = possible.iter().map(ending).collect();
    for mut dice in Dice::several(150) {
        let program = Step::random(&mut dice, 4);
        let (text, ends) = (program.text(), program.ends(&([0, 0, 1], String::new())));
        let system = cells(&format!("{{main: {text}, events: [checkpoint, main]}}"));
        for name in ["main", "events"] {
            let options =
                Options { keep_transitions: true, properties: properties.clone(), ..following(name) };
            let explored = system.explore(&options);
            assert!(explored.stop.name() == "done" && explored.warnings.is_empty(), "{text}");
            assert_eq!(explored.failures > 0, ends.iter().any(|(succeeds, _)| !succeeds), "{text}");
            for (cells, verdict) in possible.iter().zip(&explored.verdicts) {
                assert_eq!(
                    verdict.holds,
                    Some(ends.iter().any(|(_, end)| sorted(end.0) == *cells)),
                    "{name} {text} {cells:?}"
                );
                let mut replay =
                    Replay::new(&system.formalism.rules, system.model.clone(), &options.semantics).unwrap();
                verdict
                    .witness
                    .iter()
                    .flat_map(|it| &it.steps)
                    .for_each(|step| _ = replay.take(step).unwrap());
            }
            if name == "main" {
                let expected = ends.iter().map(|(_, end)| end.1.clone()).collect();
                assert_eq!(
                    words(&explored.labelled_transitions().collect::<Vec<_>>(), 0),
                    expected,
                    "{text}"
                );
            }
        }
    }
}

const COUNTERS: &str = "rules:
  Pick: {match: (c:C), where: c.n < 2, returns: c}
  Bump: {params: {c: C}, do: c.n += 1}
  Drop: {params: {c: C}, delete: [c]}
  Flip: {match: (c:C), do: c.n = 1 - c.n}
  Mark: {match: '(c:C {n: 0})', do: c.n = 1}
  Quota: {match: '(c:C {n: 0})', let: {marked: {count: '(:C {n: 1})'}}, where: marked < 2, do: c.n = 1}
  Never: {match: '(:C {n: 9})'}
programs:
  bumps:
    repeat:
      - c = Pick
      - Bump(c)
  gone:
    - c = Pick
    - Drop(c)
    - Bump(c)
  restored:
    - c = Pick
    - if: c = Pick
      then: Bump(c)
  forever: [Flip, forever]
  stuck: {try: [repeat: Flip, Never]}
  idle: [Mark, repeat: {try: Never}]
  together: {all: Mark}
  limited: {all: Quota}
  event: [checkpoint, repeat: Mark]";

#[test]
fn variables_calls_and_large_steps() {
    let system = |count| {
        System::new("{C: {attributes: {n: int}}}", COUNTERS, &each(count, |i| format!("c{i}: {{is: C}}")))
    };
    let apart = |program| Options { symmetry: false, ..following(program) };
    // 9 pairs of values, and a state after each of the 12 ways to pick.
    assert_eq!(system(2).counts(&apart("bumps")), (21, 24, 1));
    assert_eq!(system(2).counts(&following("bumps")).0, 6 + 6);
    assert_eq!(system(2).explore(&following("gone")).failures, 1);
    assert_eq!(system(2).counts(&apart("restored")), (5, 4, 2));
    assert_eq!(system(3).counts(&apart("forever")), (8, 24, 0));
    assert_eq!(system(2).explore(&following("stuck")).limit, Some(Limit::OfRules));
    // Two of seven get through, whichever they are.
    assert_eq!(system(7).counts(&apart("limited")), (22, 21, 21));
    let many = system(30);
    let together = many.explore(&apart("together"));
    assert!(together.states == 2 && together.warnings[0].message.contains("only some sequences"));
    // The 10! sequences meet again and again.
    assert_eq!(system(10).counts(&apart("event")), (2, 1, 1));
    assert_eq!(system(1).explore(&following("idle")).limit, Some(Limit::OfRules));
}
