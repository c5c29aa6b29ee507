//! Each check of `devs` finds the fault in a small broken model, and points at its line.

use crate::checks::assert_checks_are_covered;
use crate::folder::{Folder, edited, in_repository};
use serde_json::Value as Json;
use std::fs;

/// It has no finding. The class `Top` is used by nothing but the root.
const SOUND: &str = "metamodel: devs
nodes:
  Cell:
    is: Atomic
    parameters: {period: 1.0}
    state: {sum: 0}
    inputs:
      terms: int
    outputs:
      out: int
    time_advance: period
    output: out.push(sum)
    internal: sum += 1;
    external: sum += terms.len();
  Lamp:
    is: Atomic
    state: {lit: 0}
    inputs: {button: int}
    outputs: {word: string}
    phases:
      dark:
        on: [{port: button, when: value > 0, action: lit += value;, to: bright}]
      bright:
        time_advance: 2
        output: word.push(\"off\")
        timeout: dark
  Top:
    is: Coupled
    parameters: {n: 3}
    inputs: {start: int}
    outputs: {said: string}
    components:
      one: Cell
      row: {of: Cell, count: n, parameters: {period: i + 1}}
      lamp: Lamp
    couplings:
      - start -> one.terms
      - one.out -> row[0].terms
      - {name: chain, link: \"row[i].out -> row[i + 1].terms\", count: n - 1}
      - row.out -> lamp.button
      - lamp.word -> said
    select: [one, row, lamp]
  run: {is: Root, top: Top, parameters: {n: 2}, final_time: 5}
";
const LINK: &str = "one.out -> row[0].terms";
const PART: &str = "one: Cell";
const LAST: &str = "lamp.word -> said";
const RUN: &str = "  run: {";

/// The check, an edit of [`SOUND`] that marks the line of the finding with `§`, and words of the finding.
/// Without a mark, the finding is at the class `Cell`.
#[rustfmt::skip]
const ERRORS: &[[&str; 4]] = &[
    ["NameIsPlain", "terms: int", "terms: int\n      §x: {name: a-b, type: int}", "`a-b` cannot be"],
    ["NameIsPlain", PART, "one: Cell\n      §x: {name: a.b, of: Cell}", "`a.b` cannot be"],
    ["ComponentNamesDiffer", PART, "one: Cell\n      §two: {name: one, of: Cell}", "two components named one"],
    ["PortNamesDiffer", "out: int", "out: int\n      §x: {name: out, type: int}", "two ports named out"],
    ["PortNamesDiffer", "out: int", "out: int\n      §x: {name: terms, type: int}", "two ports named terms"],
    ["PhaseNamesDiffer", "      bright:", "      §bright:\n        name: dark", "two phases named dark"],
    ["CouplingNamesDiffer", LAST, "§{name: chain, link: lamp.word -> said}", "two couplings named chain"],
    ["VariableNamesDiffer", "{period: 1.0}", "{period: 1.0, sum: 2}", "a parameter named sum"],
    ["PortIsNoVariable", "terms: int", "terms: int\n      §period: int", "a parameter named period"],
    ["PortIsNoVariable", "{word: string}", "§{word: string, lit: int}", "a state variable named lit"],
    ["ClassDoesNotContainItself", PART, "one: Cell\n      §inner: Top", "Top contains itself"],
    ["ClassDoesNotContainItself", RUN, "  §A: {is: Coupled, components: {b: B}}\n  §B: {is: Coupled, components: {a: A}}\n  run: {", "contains itself"],
    ["SelectNamesOwnComponents", RUN, "  §A: {is: Coupled, components: {c: Cell}, select: [c, Top.one]}\n  run: {", "its components are: c"],
    ["SelectNamesEveryComponent", "[one, row, lamp]", "§[row]", "omits one, lamp"],
    ["CouplingHasOneGoal", LINK, "§{from: one.out}", "either to a port"],
    ["CouplingHasOneGoal", LINK, "§{link: one.out -> add row, target: lamp, target_port: button}", "either to a port"],
    ["CouplingStaysOnItsLevel", LINK, "§one.b.out -> lamp.button", "the class of one an output port"],
    ["CouplingStaysOnItsLevel", LINK, "§one.out -> row[0].b[1].terms", "the class of row an input port"],
    ["ComponentExists", LINK, "§once.out -> lamp.button", "its components are: one, row, lamp"],
    ["ComponentExists", LINK, "§one.out -> Cell.terms", "no component named Cell"],
    ["PortExists", LINK, "§one.result -> lamp.button", "the outputs of Cell are: out"],
    ["PortExists", LINK, "§one.out -> lamp", "the outputs of Top are: said"],
    ["PortHasDirection", LINK, "§one.terms -> lamp.button", "start at terms, which is an input of one (Cell)"],
    ["PortHasDirection", LINK, "§one.out -> row.out", "end at out, which is an output of row"],
    ["PortHasDirection", LINK, "§one.out -> start", "end at start, which is an input of Top"],
    ["PortHasDirection", LINK, "§said -> one.terms", "start at said, which is an output of Top"],
    ["OnlyArraysHaveIndexes", LINK, "§one[0].out -> lamp.button", "one is not an array"],
    ["OnlyArraysHaveIndexes", LAST, "§{link: lamp.word -> said, target_index: 0}", "said is not an array"],
    ["NumberedCouplingHasCount", LINK, "§one.out -> row[i].terms", "has no `count`"],
    ["NumberedCouplingHasCount", LINK, "§{link: one.out -> row.terms, when: receiver==i}", "has no `count`"],
    ["NumberedCouplingHasCount", LAST, "§{link: lamp.word -> said, translate: '`${i}`'}", "has no `count`"],
    ["PhaseIsNoVariable", "  Lamp:\n    is: Atomic\n    state: {", "  §Lamp:\n    is: Atomic\n    state: {phase: 0, ", "named phase"],
    ["NoSelfCoupling", LINK, "§one.out -> one.terms", "couples one to itself"],
    ["NoSelfCoupling", LINK, "§row[1].out -> row[1].terms", "a member of row"],
    ["NoSelfCoupling", LINK, "§row.out -> row[1].terms", "a member of row"],
    ["NoFeedthrough", LINK, "§{link: start -> said, translate: to_string(value)}", "straight to"],
    ["PortTypesAgree", LINK, "§lamp.word -> one.terms", "Lamp.word sends string, but Cell.terms takes int"],
    ["PortTypesAgree", LAST, "§one.out -> said", "Top.said takes string"],
    ["RequestCarriesIndex", LINK, "§lamp.word -> remove row", "`remove` takes an int"],
    ["OnlyArraysChange", LINK, "§one.out -> add lamp", "its arrays are: row"],
    ["OnlyArraysChange", LINK, "§one.out -> remove rows", "no array named rows"],
    ["ChangedCouplingExists", LINK, "§one.out -> disconnect row", "its named couplings are: chain"],
    ["TableOrFunctions", "  Lamp:", "  §Lamp:\n    internal: lit = 0;", "cannot have `internal`"],
    ["TableOrFunctions", "  Lamp:", "  §Lamp:\n    time_advance: 1", "cannot have `time_advance`"],
    ["RowTakesOwnInput", "port: button", "§port: Cell.terms", "its inputs are: button"],
    ["RowStaysInTable", RUN, "  §A: {is: Atomic, phases: {p: {timeout: Lamp.dark}}}\n  run: {", "not a phase of A"],
    ["OutputKeepsState", "out.push(sum)", "§sum += 1; out.push(sum)", "of Cell changes the state"],
    ["OutputKeepsState", "word.push(\"off\")", "§lit = 0;", "of Lamp.bright changes the state"],
    ["OutputCompiles", "out.push(sum)", "§out.push(period)", "expected an int"],
    ["OutputCompiles", "out.push(sum)", "§period = 2;", "may read `parameters`"],
    ["OutputCompiles", "word.push(\"off\")", "§words.push(\"off\")", "did you mean `word`"],
    ["OutputCompiles", "out.push(sum)", "§out = 1", "`push`"],
    ["OutputCompiles", "out.push(sum)", "§sum * 2", "`push`"],
    ["ExternalCompiles", "terms.len();", "§in.len();", "`RECORD[\\\"in\\\"]`"],
    ["GuardCompiles", "value > 0", "§bernoulli(0.5)", "keep the result in a variable"],
    ["TimeAdvanceKeepsState", "advance: period", "§advance: sum = 0; period", "changes the state"],
    ["TimeAdvanceCompiles", "advance: 2", "§advance: lit > 0", "expected a float"],
    ["InternalCompiles", "sum += 1;", "§sum += elapsed;", "`elapsed`"],
    ["InternalCompiles", RUN, "  §Unused: {is: Atomic, initial: x = 1;}\n  run: {", "`x`"],
    ["ExternalCompiles", "terms.len();", "§terms;", "list"],
    ["ExternalCompiles", "terms.len();", "1;\n    §confluent: out.clear();", "`out`"],
    ["GuardCompiles", "value > 0", "§value", "expected a bool"],
    ["GuardCompiles", "timeout: dark", "§timeout: [{to: dark, when: value > 0}]", "`value`"],
    ["RowActionCompiles", "lit += value;", "§lit = \"yes\";", "expected an int"],
    ["ComponentCountCompiles", "count: n,", "§count: n / 2.0,", "expected an int"],
    ["SettingsCompile", "{period: i + 1}", "§{periot: 1}", "did you mean `period`"],
    ["SettingsCompile", "{period: i + 1}", "§{period: i > 1}", "expected a float"],
    ["NextTimeCompiles", "time_advance: period", "§next_time: time > period", "expected a float"],
    ["OneWayToSchedule", "advance: period", "advance: period\n    next_time: time + 1", "Cell has both"],
    ["ReadingsCompile", "sum += 1;", "sum += 1;\n    §readings: period", "expected a list<float>"],
    ["AddressCompiles", RUN, "  §A: {is: Atomic, outputs: {o: {type: int, address: value}}}\n  run: {", "expected a string"],
    ["GivenValuesFit", PART, "§one: {of: Cell, given: {periot: 2.0}}", "periot"],
    ["GivenValuesFit", PART, "§one: {of: Cell, given: {period: true}}", "does not fit the parameters of Cell"],
    ["LabelsHaveReadings", PART, "§one: {of: Cell, labels: [sum]}", "one cannot have `labels`"],
    ["OnlyAtomicsAddress", "{said: string}", "§{said: {type: string, address: value}}", "has no `address`"],
    ["AddressesAgree", LAST, "§{link: lamp.word -> said, address: home}", "its port word"],
    ["CouplingCountCompiles", "count: n - 1", "§count: i", "`i`"],
    ["IndexCompiles", "row[0]", "§row[m]", "`m`"],
    ["IndexCompiles", "row[i].out", "§row[0.5].out", "expected an int"],
    ["FilterCompiles", LAST, "§{link: lamp.word -> said, when: value.id == 1}", "no field `id`"],
    ["TranslationCompiles", LAST, "§{link: lamp.word -> said, translate: value.len()}", "expected a string"],
    ["RequestCompiles", LINK, "§{link: lamp.word -> add row, translate: value}", "expected an int"],
    ["ChoiceCompiles", "select: [one, row, lamp]", "§choose: imminent.len()", "expected a string"],
    ["TopSettingsCompile", "{n: 2}", "§{m: 2}", "`m`"],
    ["RootClockIsSet", "final_time: 5", "§final_time: .nan", "cannot run"],
    ["NoStepInProgress", RUN, "  s: {is: Seed, of: Cell}\n  §run: {", "middle of a step"],
];

#[rustfmt::skip]
const WARNINGS: &[[&str; 4]] = &[
    ["InputIsCoupled", RUN, "  §A: {is: Coupled, components: {c: Cell}}\n  run: {", "input c.terms in A"],
    ["OutputIsCoupled", RUN, "  §A: {is: Coupled, components: {c: Cell}}\n  run: {", "output c.out in A"],
    ["OwnInputIsCoupled", "{start: int}", "§{start: int, halt: int}", "input halt of Top"],
    ["OwnOutputIsCoupled", "{said: string}", "§{said: string, more: int}", "output more"],
    ["PhaseCanBeReached", "timeout: dark", "timeout: dark\n      §broken: {timeout: spare}\n      §spare: {timeout: broken}", "to spare"],
    ["CountedCouplingsDiffer", LINK, "§{link: one.out -> row.terms, count: n}", "never uses `i`"],
    ["CouplingIsWrittenOnce", LAST, "lamp.word -> said\n      - §lamp.word->said", "Top has this coupling already"],
    ["InputHasRow", "{button: int}", "§{button: int, knob: int}", "reads its input knob"],
    ["TimeoutCanHappen", "      bright:\n        time_advance: 2", "      §bright:", "Lamp.bright has a `timeout`"],
    ["RunStartsAtZero", "final_time: 5", "§time: 5", "`final_time`"],
    ["OutputCanHappen", "time_advance: period\n    output", "§output", "never up"],
];

fn findings(status: i32, model: &str) -> Vec<Json> {
    let report = Folder::with(&[("model.yaml", model)]).json(status, &["check", "model.yaml"]);
    report["findings"].as_array().unwrap().clone()
}

/// The fault is found by its check, and no other check reports an error.
fn assert_found(status: i32, [check, from, to, words]: &[&str; 4]) {
    let marked = edited(SOUND, from, to);
    let lines: Vec<_> = marked.lines().collect();
    let is_expected = |line: &str| if to.contains('§') { line.contains('§') } else { line == "  Cell:" };
    let all = findings(status, &marked.replace('§', ""));
    let own: Vec<_> = all.iter().filter(|finding| finding["check"] == *check).collect();
    for finding in &own {
        assert!(is_expected(lines[finding["line"].as_u64().unwrap() as usize - 1]), "{finding:#}");
    }
    let text = |finding: &Json| format!("{} {}", finding["message"], finding["hint"]);
    assert!(own.iter().any(|finding| text(finding).contains(words)), "{check}, {to}: {all:#?}");
    // A name that is taken twice also spoils the code and the lists that use it.
    let is_about_names = ["Name", "PortIsNoVariable", "ContainItself"].iter().any(|it| check.contains(it));
    let is_other_error = |finding: &&Json| finding["severity"] == "error" && finding["check"] != *check;
    for other in all.iter().filter(is_other_error) {
        assert!(is_about_names && other["file"] == "model.yaml", "{check}, {to}: {other:#}");
    }
}

#[test]
fn each_fault_is_found_at_its_line() {
    assert_eq!(findings(0, SOUND), [] as [Json; 0]);
    ERRORS.iter().for_each(|fault| assert_found(1, fault));
    WARNINGS.iter().for_each(|fault| assert_found(0, fault));
}

#[test]
fn every_check_has_a_fault() {
    assert_checks_are_covered("models/devs/efp.yaml", &[ERRORS, WARNINGS].concat());
}

#[test]
fn what_only_looks_like_a_fault_passes_and_runs() {
    let recursion =
        "one: Cell\n      inner: {of: Top, count: \"if n > 1 { 1 } else { 0 }\", parameters: {n: n - 1}}";
    for edits in [
        &[(PART, recursion), ("[one, row, lamp]", "[]")][..],
        &[(LINK, "{link: \"row.out -> row[1].terms\", when: sender != receiver}")],
        &[(LINK, "{link: lamp.word -> one.terms, translate: value.len()}")],
        &[(LINK, "one.out -> row[[0][0]].terms")],
        &[(LINK, "{name: once, link: one.out -> disconnect once}")],
        &[(LINK, "{name: any, link: \"one.out -> row[i].terms\"}")],
        &[(LINK, "{link: one.out -> row.terms, translate: 'let s = 0; for i in 0..3 { s += i; } s'}")],
        &[(LAST, "{link: lamp.word -> said, translate: '\" i \" + ` i ${#{i: 1}.i}` // i'}")],
        &[("{sum: 0}", "{sum: 0, phase: 0}")],
        &[("terms: int", "terms: int\n      in: int"), ("terms.len()", "inputs[\"in\"].len()")],
        &[("{lit: 0}", "{lit: 0, button: 0}")],
    ] {
        let model = edits.iter().fold(SOUND.into(), |model: String, (from, to)| edited(&model, from, to));
        let report = Folder::with(&[("model.yaml", &model)]).json(0, &["run", "model.yaml"]);
        assert_eq!(report["time"], 5.0, "{edits:?}");
    }
}

#[test]
fn the_bundled_models_and_their_saved_states_have_no_finding() {
    let folder = Folder::with(&[]);
    let paths = fs::read_dir(in_repository("models/devs")).unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().is_some_and(|it| it == "yaml")) {
        let report = folder.json(0, &["check", path.to_str().unwrap()]);
        let found: Vec<_> = report["findings"].as_array().unwrap().iter().map(|it| &it["check"]).collect();
        // DEVStone is defined with outputs that lead nowhere.
        let loose = if path.ends_with("devstone.yaml") { 3 } else { 0 };
        assert_eq!(found, vec!["OutputIsCoupled"; loose], "{}", path.display());
    }
    for name in ["efp", "traffic", "workers"] {
        folder.run(
            0,
            &["run", &in_repository(&format!("models/devs/{name}.yaml")), "--until", "9", "-o", "s.yaml"],
        );
        assert_eq!(folder.json(0, &["check", "s.yaml"])["findings"], serde_json::json!([]), "{name}");
    }
}

#[test]
fn the_state_of_a_failed_step_is_not_continued() {
    let folder = Folder::with(&[("model.yaml", &edited(SOUND, "sum += 1;", "sum /= 0;"))]);
    folder.run(1, &["run", "model.yaml", "-o", "failed.yaml"]);
    assert!(folder.run(2, &["run", "failed.yaml"]).contains("error[NoStepInProgress]"));
}

#[test]
fn changes_needs_code_that_only_reads_that_record() {
    for (keys, complaint) in [
        ("changes: state", "name that code in `compiles`"),
        (
            "changes: state, compiles: \"run(c.internal, c.state, c.parameters, 0)\"",
            "the choices are `parameters`",
        ),
    ] {
        let rules = format!("metamodel: devs\nchecks:\n  Own: {{match: (c:Atomic), {keys}}}");
        let errors = Folder::with(&[("own.yaml", &rules)]).run(2, &["check", "own.yaml"]);
        assert!(errors.contains(complaint), "{errors}");
    }
}
