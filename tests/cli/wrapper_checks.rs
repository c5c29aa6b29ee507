//! Each check that `devs-deg` adds finds the fault in a broken model, and points at its line.

use crate::checks::assert_faults_are_found;
use crate::folder::{Folder, in_repository};
use crate::wrappers::RELAYS;
use graphwright::engine::Formalism;

const WARNINGS: [&str; 4] = ["InputHasIntake", "OutputHasOutlet", "EventCanBeReached", "SomethingHappens"];
const WRAPS: &str = "wraps: Relay";
const DOZE: &str = "{port: x, schedules: Relay.Awake.Doze";
const ASLEEP: &str = "Expire: {action: seen.push(-4);}";

/// The check, an edit that breaks the relays, and text on the line of the finding.
const FAULTS: &[[&str; 4]] = &[
    ["WrapperOnlyWraps", WRAPS, "wraps: Relay\n    state: {n: 0}", "Box:"],
    ["WrapperOnlyWraps", WRAPS, "wraps: Relay\n    time_advance: 1", "Box:"],
    ["WrapperOnlyWraps", WRAPS, "wraps: Relay\n    output: out.push(1)", "Box:"],
    ["WrapperFitsClass", "parameters: {lag: 2.0}", "parameters: {lag: 2.0, speed: 1}", "Box:"],
    ["WrappedClassMakesNoChanges", "      Asleep:", "      Asleep:\n        changes: {Go: {is: End}}", WRAPS],
    ["RootEndsTheRun", "is: GlobalTime,", "is: GlobalTime, final_time: 9,", "GlobalTime"],
    ["IntakeHasOwnPort", DOZE, "{port: Log.x, schedules: Relay.Awake.Doze", "Log.x"],
    ["IntakeSchedulesOwnEvent", DOZE, "{port: x, schedules: Relay.Awake.Note", "Awake.Note"],
    ["IntakeFitsNamesakes", ASLEEP, "Pass: {parameters: {n: text}}", "value < 90"],
    ["IntakePriorityIsInRange", "priority: -1", "priority: -40000", "-40000"],
    ["IntakeConditionCompiles", "value < 90", "value + 90", "value + 90"],
    ["IntakeConditionCompiles", "value < 90", "random() < 0.5", "random() <"],
    ["IntakeArgumentsCompile", "{n: value}", "{m: value}", "{m: value}"],
    ["OutletHasOwnPort", "port: notes", "port: Script.out", "Script.out"],
    ["OutletTakesSomething", "from: Relay.spare,", "from: Relay.spare, only: Alarm,", "only: Alarm"],
    ["OutletValueCompiles", "only: Signal, ", "", "value: n}"],
    ["OutletValueCompiles", "value: n}", "value: 'if loud { 1 } else { 0 }'}", "loud {"],
    [
        "TypesFormNoCycle",
        "Signal: {is: EventType",
        "Signal: {is: EventType, extends: Alarm",
        "extends: Alarm",
    ],
    ["InputHasIntake", "port: calm", "port: x", "calm: int"],
    ["OutputHasOutlet", "port: notes", "port: out", "notes: int"],
    ["EventCanBeReached", ASLEEP, "Snore: {}", "Snore"],
    [
        "SomethingHappens",
        "  Script:",
        "  Stone: {is: ProcessClass, behaviours: {Lying: {}}}\n  Idler: {is: Wrapper, wraps: Stone}\n  Script:",
        "Idler",
    ],
];

#[test]
fn each_broken_model_triggers_its_check_at_the_right_line() {
    assert_faults_are_found(RELAYS, FAULTS, &WARNINGS, &[]);
}

#[test]
fn the_good_models_have_no_findings_and_every_check_has_a_broken_one() {
    for model in [RELAYS, "models/devs-deg/machines.yaml"] {
        let report = Folder::with(&[]).json(0, &["check", &in_repository(model)]);
        let findings = report["findings"].as_array().unwrap();
        assert!(findings.iter().all(|it| FAULTS.iter().all(|fault| it["check"] != fault[0])), "{report:#}");
    }
    let path = in_repository("rules/devs-deg/checks.yaml");
    let (formalism, _) = Formalism::open(path.as_ref(), &[], &graphwright::bundled()).unwrap();
    for (check, _) in formalism.rules.documents.last().unwrap().root().get("checks").unwrap().pairs() {
        assert!(FAULTS.iter().any(|fault| Some(fault[0]) == check.scalar()), "{:?}", check.scalar());
    }
}
