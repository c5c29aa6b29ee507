//! A run that is moved on step by step ends as one that is left alone.

use crate::programs::Rng;
use crate::support::{Tally, for_seeds, formalism, model, written};
use crate::{calls, steps};
use graphwright_engine::Formalism;
use graphwright_engine::model::Model;
use graphwright_engine::run::{Granularity, Match, Runner, Settings};
use graphwright_runtime::document::Format;
use graphwright_runtime::trace::Row;
use std::cell::RefCell;

const TIME: &str = "  Clock: {attributes: {now: float, end: float}}
time: {clock: Clock.now, end: Clock.end, events: [Add, Drop]}
";

/// All that a caller sees of a run which `drive` moves on first. `drive` is given what is observed.
fn seen(
    formalism: &Formalism,
    start: &Model,
    settings: (Option<u64>, Option<(Granularity, usize)>),
    drive: impl FnOnce(&mut Runner<'_, '_>, &RefCell<Vec<String>>),
) -> Vec<String> {
    let (observed, mut lines) = (RefCell::new(Vec::new()), Vec::new());
    let mut sink = |rows: &[Row]| {
        lines.extend(rows.iter().map(|row| format!("{} {}", row.name, row.component)));
        Ok(())
    };
    let mut observer = |found: &Match, _: &Model| {
        observed.borrow_mut().push(format!("{} {:?}", found.rule, found.bindings().collect::<Vec<_>>()));
    };
    let (max_steps, history) = settings;
    let settings = Settings {
        max_steps,
        history,
        trace: Some(&mut sink),
        observer: Some(&mut observer),
        ..Settings::default()
    };
    let mut runner = Runner::new(&formalism.rules, start.clone(), "main", settings).unwrap();
    drive(&mut runner, &observed);
    let run = runner.finish().unwrap();
    lines.extend(observed.into_inner());
    lines.extend([run.report().render(true), written(&run.model, Format::Yaml)]);
    lines.extend(run.problem.map(|problem| problem.to_string()));
    lines.extend(run.history.iter().map(|frame| written(&frame.snapshot.restore(), Format::Yaml)));
    lines
}

#[test]
fn any_rhythm_of_steps_ends_as_the_whole_run_does() {
    let tally = Tally::default();
    for_seeds(1500, |seed| {
        let mut rng = Rng(seed);
        let (metamodel, text, start) = if rng.one_in(3) {
            let text = format!("{}{}", calls::generate_programs(&mut rng), calls::RULES);
            (calls::METAMODEL, text, calls::START.into())
        } else {
            let order = rng.pick(&["order: {min: rank(j)}", "order: random", ""]);
            let rules = steps::RULES.replace("order: {min: rank(j)}", order);
            let jobs = "a: {is: Job}, b: {is: Job, size: 2}, c: {is: Job}";
            let start = format!("{{q: {{is: Queue, fuel: {}, has: [a, b, c]}}, {jobs}}}", steps::FUEL);
            let programs =
                steps::generate_programs(&mut rng).0.replace("main: [", "main: [checkpoint, Turn, ");
            (steps::METAMODEL, format!("{programs}{rules}"), start)
        };
        let formalism = formalism(&format!("{metamodel}{}", rng.pick(&[TIME, ""])), &text);
        let mut start = model(&formalism, &start);
        start.streams.reseed(seed);
        let granularity = rng.pick(&[None, None, Some(Granularity::Rule), Some(Granularity::Checkpoint)]);
        let settings = (rng.one_in(4).then(|| rng.below(8) as u64), granularity.map(|it| (it, 12)));
        let stepped = seen(&formalism, &start, settings, |runner, observed| {
            for _ in 0..rng.pick(&[2, 5, 60]) {
                let before = observed.borrow().len();
                if rng.one_in(3) {
                    runner.step_event();
                } else if runner.step() {
                    assert_eq!(observed.borrow().len(), before + 1, "{text}");
                }
            }
            tally.note(observed.borrow().len() > 3);
        });
        assert_eq!(stepped, seen(&formalism, &start, settings, |_, _| {}), "{text}");
    });
    tally.assert_one_in(3, "runs made more than three steps");
}
