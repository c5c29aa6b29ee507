//! The formalism `statemachine` against a naive interpreter, its checks, and its translation to nets.

use crate::checks::{assert_checks_are_covered, assert_faults_are_found};
use crate::folder::{Folder, edited, repository_file};
use crate::naive_machine::{Machine, STEP_LIMIT};
use std::collections::BTreeMap;

const PLAYER: &str = "models/statemachine/player.yaml";
const TURNSTILE: &str = "models/statemachine/turnstile.yaml";
const TO_PETRI: [&str; 2] = ["--rules", "statemachine/to_petri"];

#[test]
fn generated_machines_give_the_trace_of_a_naive_interpreter() {
    let (limit, mut kinds) = (format!("step_limit={STEP_LIMIT}"), BTreeMap::new());
    for seed in 0..200 {
        let machine = Machine::nested(seed);
        let (folder, expected) = (Folder::with(&[("m.json", &machine.model())]), machine.run());
        let outcome = folder.simulate(if expected.is_endless { 3 } else { 0 }, &["m.json", "--set", &limit]);
        assert_eq!(outcome.rows, expected.rows, "seed {seed}: {}", machine.model());
        expected.rows.iter().for_each(|row| *kinds.entry(row[2].clone()).or_insert(0) += 1);
    }
    assert!(kinds.len() == 7 && kinds.values().all(|&count| count > 100), "{kinds:?}");
}

#[test]
fn a_saved_machine_goes_on_as_if_it_had_not_stopped() {
    let folder = Folder::with(&[("player.yaml", &repository_file(PLAYER))]);
    let whole = folder.simulate(0, &["player.yaml"]).rows;
    for inputs in ["0", "4", "12"] {
        let before = folder.simulate(0, &["player.yaml", "--until", inputs, "-o", "saved.yaml"]).rows;
        let after = folder.simulate(0, &["saved.yaml", "--until", "100"]).rows;
        assert_eq!([before, after].concat(), whole);
    }
}

#[test]
fn the_net_of_a_flat_machine_fires_what_the_machine_does() {
    let (mut compared, mut endless) = (0, 0);
    for seed in 0..100 {
        let machine = Machine::flat(seed);
        let (folder, run) = (Folder::with(&[("m.json", &machine.model())]), machine.run());
        let name = |id: &str| id.strip_prefix("m.").unwrap().to_owned();
        let labels = run.rows.iter().filter_map(|[time, state, kind, event, target]| {
            let on = if event.is_empty() { String::new() } else { format!(" on {event}") };
            match kind.as_str() {
                "input" => Some(format!("read {time}")),
                "discarded" => Some(format!("discard {event}?")),
                "transition" => Some(format!("{} to {}{on}", name(state), name(target))),
                "internal" => Some(format!("{0} to {0}{on}", name(state))),
                _ => None,
            }
        });
        let expected: Vec<_> = labels.collect();
        folder.run(0, &[&["run", "m.json", "-o", "net.yaml"], &TO_PETRI[..]].concat());
        let firings = expected.len().to_string();
        let flags = ["net.yaml", "--max-steps", &firings, "--seed", &seed.to_string()];
        let fired = folder.simulate(if run.is_endless { 3 } else { 0 }, &flags).rows;
        let fired: Vec<_> = fired.into_iter().map(|[_, _, _, label, _]| label).collect();
        assert_eq!(fired, expected, "seed {seed}: {}", machine.model());
        compared += expected.len();
        endless += usize::from(run.is_endless);
    }
    assert!(compared > 1000 && (1..50).contains(&endless), "{compared} firings, {endless} endless");
}

#[test]
fn the_net_of_a_saved_machine_starts_where_that_stopped() {
    let folder = Folder::with(&[("turnstile.yaml", &repository_file(TURNSTILE))]);
    folder.run(3, &["run", "turnstile.yaml", "--max-steps", "2", "-o", "saved.yaml"]);
    folder.run(0, &[&["run", "saved.yaml", "-o", "net.yaml"], &TO_PETRI[..]].concat());
    let fired: Vec<_> =
        folder.simulate(0, &["net.yaml"]).rows.into_iter().map(|row| row[3].clone()).collect();
    assert_eq!(
        fired,
        ["read 3", "Unlocked to Turning on push", "Turning to Locked", "read 4", "Locked to Closed on close"]
    );
}

const WARNINGS: [&str; 2] = ["TransitionIsNotShadowed", "StateIsEntered"];
const FLAT: &str = "Flat: {final: true}";
const NODES: &str = "nodes:\n";

/// The check, an edit that breaks `player.yaml`, and text on the line of the finding.
const FAULTS: &[[&str; 4]] = &[
    ["MachineHasStates", NODES, "nodes:\n  empty: {is: Machine}\n", "empty:"],
    ["InitialIsGiven", "initial: Playing", "", "Busy:"],
    ["InitialIsGiven", "initial: Off", "", "player:"],
    ["InitialIsInside", "initial: Stopped", "initial: Off", "        initial: Off"],
    ["InitialIsInside", "initial: Stopped", "initial: On", "initial: On"],
    ["InitialIsInside", "initial: Stopped", "initial: Busy.Paused", "initial: Busy"],
    ["FinalHoldsNoStates", FLAT, "Flat: {final: true, initial: A, states: {A: {}}}", "Flat:"],
    ["FinalIsNotLeft", FLAT, "Flat: {final: true, transitions: Off}", "Flat:"],
    ["FinalIsNotLeft", FLAT, "Flat: {final: true, transitions: Flat}", "Flat:"],
    ["InternalStays", "event: pause", "event: pause, internal: true", "internal"],
    ["TransitionIsNotShadowed", ", guard: starts < 2", "", "to: Flat"],
    ["StateIsEntered", "to: Paused", "to: Playing", "Paused:"],
    ["StateIsEntered", "to: Busy", "to: Stopped", "Busy:"],
    ["GuardCompiles", "starts < 2", "starts + 2", "starts + 2"],
    ["ActionCompiles", "track += 1", "trak += 1", "trak"],
    ["EntryCompiles", "starts += 1", "starts = true", "entry:"],
    ["ExitCompiles", "track = 0;", "stop();", "exit:"],
    ["InputsHaveNames", "[play,", "['',", "player:"],
    ["ClockCountsInputs", NODES, "nodes:\n  clock: {is: Clock, time: -1}\n", "clock:"],
    ["ClockCountsInputs", NODES, "nodes:\n  clock: {is: Clock, time: 0.5}\n", "clock:"],
    ["CurrentIsInnermost", "initial: Off", "initial: Off\n    current: On", "current:"],
    ["StepIsOver", NODES, "nodes:\n  step: {is: Step}\n", "step:"],
];

/// The same for `turnstile.yaml` and the checks of the translation.
const UNTRANSLATABLE: &[[&str; 4]] = &[
    ["MachineIsFlat", "Turning:\n", "Turning:\n        initial: A\n        states: {A: {}}\n", "Turning:"],
    ["TransitionHasNoGuard", "event: coin", "event: coin, guard: 1 < 2", "guard"],
    ["EventHasOneTransition", "event: close", "event: coin", "to: Closed"],
    ["TransitionHasNoAction", "event: coin", "event: coin, action: let paid = 1;", "action"],
    ["StateHasNoAction", "final: true", "final: true, entry: let shut = 1;", "Closed:"],
];

#[test]
fn each_check_finds_its_fault() {
    assert_faults_are_found(PLAYER, FAULTS, &WARNINGS, &[]);
    assert_checks_are_covered(PLAYER, FAULTS);
}

#[test]
fn what_a_net_cannot_express_is_refused() {
    assert_faults_are_found(TURNSTILE, UNTRANSLATABLE, &[], &TO_PETRI);
    for [check, from, to, _] in UNTRANSLATABLE {
        let folder = Folder::with(&[("m.yaml", &edited(&repository_file(TURNSTILE), from, to))]);
        let command = [&["run", "m.yaml", "-o", "net.yaml"], &TO_PETRI[..]].concat();
        assert!(folder.run(2, &command).contains(check), "{check}");
        assert_eq!(folder.list(""), ["m.yaml"]);
    }
}
