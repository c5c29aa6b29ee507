//! `check --fix`.

use crate::folder::{Folder, finish};
use serde_json::json;

const MODEL: &str = "# Mine.\nmetamodel: m.yaml\nnodes:\n  a: {is: Tank, level: 7, into: b}\n  b: {is: Tank, into: c}\n  c: {is: Tank}\n";
const FIX: [&str; 5] = ["check", "model.yaml", "--fix", "-o", "out.yaml"];
const SPILL: &str = "
  Spill:
    match: (t:Tank)
    let: {extra: t.level - cap}
    where: extra > 0
    repair: {match: '(t)-[:into]->(next)', do: t.level = cap; next.level += extra}";

fn with_checks(checks: &str) -> Folder {
    let metamodel =
        "name: m\nrules: [rules.yaml]\ntypes: {Tank: {attributes: {level: int}, edges: {into: {to: Tank}}}}";
    let rules = format!("metamodel: m.yaml\nparams: {{cap: 2}}\nchecks:{checks}");
    Folder::with(&[("m.yaml", metamodel), ("rules.yaml", &rules), ("model.yaml", MODEL)])
}

#[test]
fn findings_that_repairs_cause_are_repaired_and_the_rest_point_into_the_output() {
    let folder = with_checks(SPILL);
    let report = folder.json(1, &FIX);
    assert_eq!((&report["repairs"], &report["errors"]), (&json!({"Spill": 2}), &json!(1)));
    let (finding, written) = (&report["findings"][0], folder.read("out.yaml"));
    let line = written.lines().nth(finding["line"].as_u64().unwrap() as usize - 1);
    assert_eq!((&finding["file"], line), (&json!("out.yaml"), Some("  c: {is: Tank, level: 3}")));
    assert_eq!(folder.read("model.yaml"), MODEL);
}

#[test]
fn parameters_apply_to_the_repairs_and_to_the_last_check() {
    let (out, _) = finish(0, with_checks(SPILL).command(&FIX).args(["--set", "cap=4"]));
    assert_eq!(
        out,
        "repaired 1 finding: Spill\nout.yaml: 0 errors, 0 warnings (conformance and 1 check ran)\n"
    );
}

#[test]
fn a_finding_that_an_earlier_repair_has_ended_is_not_repaired() {
    let folder = with_checks(
        "\n  Twins: {match: '(t:Tank), (u:Tank)', repair: {merge: [t, u], do: t.level += u.level}}",
    );
    assert_eq!(folder.json(0, &FIX)["repairs"], json!({"Twins": 2}));
    let written = folder.read("out.yaml");
    assert!(written.matches("is: Tank").count() == 1 && written.contains("level: 7"), "{written}");
}

#[test]
fn repairs_that_do_not_settle_write_nothing() {
    let seesaw = "
  Full: {match: (t:Tank), where: t.level > 0, repair: {do: t.level = 0}}
  Empty: {match: (t:Tank), where: t.level == 0, repair: {do: t.level = 1}}";
    for (checks, names) in
        [(seesaw, "`Full` and `Empty`"), ("\n  Few: {match: (:Tank), repair: {create: (:Tank)}}", "`Few`")]
    {
        let folder = with_checks(checks);
        folder.write("out.yaml", "earlier");
        let error = folder.run(3, &FIX);
        assert!(
            error.contains(&format!("do not settle: {names} would go on")) && error.contains("rules.yaml:"),
            "{error}"
        );
        assert_eq!(folder.read("out.yaml"), "earlier");
    }
}

#[test]
fn a_fault_in_a_repair_names_its_check_and_writes_nothing() {
    let folder =
        with_checks("\n  Empty: {match: (t:Tank), where: t.level == 0, repair: {do: t.level = 1 / t.level}}");
    let error = folder.run(2, &FIX);
    assert!(
        error.contains("rules.yaml:4:") && error.contains("while repairing what `Empty` found"),
        "{error}"
    );
    let report = folder.json(2, &FIX);
    assert_eq!((&report["errors"], &report["repairs"]), (&json!(1), &json!({})));
    assert_eq!(folder.list("."), ["m.yaml", "model.yaml", "rules.yaml"]);
}

#[test]
fn no_input_is_overwritten() {
    let folder = with_checks(SPILL);
    for input in ["model.yaml", "./model.yaml", "rules.yaml", "m.yaml"] {
        let before = folder.read(input);
        assert!(
            folder.run(2, &["check", "model.yaml", "--fix", "-o", input]).contains("would be overwritten")
        );
        assert_eq!(folder.read(input), before);
    }
}

#[test]
fn it_takes_one_model_and_an_output() {
    let folder = with_checks(SPILL);
    assert!(folder.run(2, &["check", "model.yaml", "--fix"]).contains("--output"));
    assert!(folder.run(2, &["check", "rules.yaml", "--fix", "-o", "out.yaml"]).contains("is not a model"));
    assert!(folder.run(2, &[&FIX[..], &["model.yaml"]].concat()).contains("writes one model"));
}
