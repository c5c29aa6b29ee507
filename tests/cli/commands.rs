//! Flags, output, exit statuses and the care for users' files.

use crate::folder::{Folder, MACHINES, edited, finish, in_repository, repository_file};
use serde_json::json;

#[test]
fn check_takes_every_kind_of_file_and_says_how_many_checks_ran() {
    let folder = Folder::with(&[]);
    folder.copy(&["metamodels", "rules", "models"]);
    let files =
        ["metamodels/deg.yaml", "rules/deg/checks.yaml", "models/mutex/model.yaml", "models/deg/cells.yaml"];
    let (out, _) = finish(0, &mut folder.command(&[&["check"][..], &files].concat()));
    let is_name = |line: &&str| {
        line.strip_prefix("  ")
            .and_then(|name| name.strip_suffix(':'))
            .is_some_and(|name| name.chars().all(char::is_alphabetic))
    };
    let checks = repository_file("rules/deg/checks.yaml").lines().filter(is_name).count();
    assert_eq!(
        out.lines().last().unwrap(),
        format!("{}: 0 errors, 0 warnings (conformance and {checks} checks ran)", files[3])
    );
    assert_eq!(out.lines().count(), files.len());
}

#[test]
fn warnings_pass_errors_fail_and_a_file_that_does_not_load_is_unusable() {
    let rules = "metamodel: deg\nparams: {most: 2}\nchecks:\n  Crowded:\n    match: (c:ProcessClass)\n    \
                 where: incoming(c, \"instance_of\").len() >= most\n    severity: warning\n    message: ${c.name} is busy";
    let folder =
        Folder::with(&[("extra.yaml", rules), ("bad.yaml", "metamodel: deg\nnodes: {a: {is: Proces}}")]);
    let report = folder.json(0, &["check", MACHINES, "--rules", "extra.yaml"]);
    let line =
        repository_file("models/deg/machines.yaml").lines().position(|line| line == "  Machine:").unwrap()
            + 1;
    let finding = json!({"check": "Crowded", "severity": "warning", "message": "Machine is busy", "hint": null, "file": MACHINES, "line": line, "column": 3});
    assert_eq!(
        (&report["errors"], &report["warnings"], &report["findings"]),
        (&json!(0), &json!(1), &json!([finding]))
    );
    assert_eq!(
        folder.json(0, &["check", MACHINES, "--rules", "extra.yaml", "--set", "most=3"])["warnings"],
        0
    );
    folder.edit("extra.yaml", "warning", "error");
    assert_eq!(folder.json(1, &["check", MACHINES, "--rules", "extra.yaml"])["errors"], 1);
    assert_eq!(folder.json(2, &["check", "bad.yaml"])["findings"][0]["hint"], "did you mean `Process`?");
}

#[test]
fn bad_flags_are_refused_with_their_cause() {
    let (folder, mutex) = (Folder::with(&[]), in_repository("models/mutex/model.yaml"));
    for (flags, cause) in [
        (["--set", "m=3"], "no parameter `m`"),
        (["--set", "n=2.5"], "expected an int"),
        (["--program", "mian"], "did you mean `main`?"),
        (["--until", "5"], "needs a clock"),
        (["--until", "-5"], "at least 0"),
        (["--rules", "absent.yaml"], "cannot read absent.yaml"),
        (["-o", "."], "cannot write"),
        (["-o", "state.png"], "the name of a picture"),
    ] {
        let errors = folder.run(2, &[&["run", &mutex][..], &flags].concat());
        assert!(errors.contains(cause), "{errors}");
    }
}

#[test]
fn a_failed_program_and_a_limit_have_their_own_statuses() {
    let (folder, mutex) = (Folder::with(&[]), in_repository("models/mutex/model.yaml"));
    assert_eq!(folder.json(1, &["run", &mutex, "--program", "Take"])["stop"], "failed");
    let report = folder.json(3, &["run", &mutex, "--max-steps", "7", "-o", "sub/state.yaml"]);
    assert_eq!((&report["stop"], &report["steps"]), (&json!("limit"), &json!(7)));
    folder.run(0, &["check", "sub/state.yaml"]);
}

#[test]
fn a_run_writes_over_a_saved_state_but_not_over_a_written_model() {
    let model = repository_file("models/deg/machines.yaml");
    let folder = Folder::with(&[("model.yaml", &model)]);
    for flags in [&["-o", "./model.yaml"][..], &["--trace", "model.yaml"], &["-o", "same", "--trace", "same"]]
    {
        assert!(folder.run(2, &[&["run", "model.yaml"], flags].concat()).contains("would be overwritten"));
    }
    assert_eq!(folder.read("model.yaml"), model);
    folder.run(0, &["run", "model.yaml", "--until", "20", "-o", "state.yaml"]);
    assert_eq!(
        folder.json(0, &["run", "state.yaml", "--until", "100", "-o", "state.yaml"])["events"],
        68 - 12
    );
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_trace() {
    let model = repository_file("models/deg/cells.yaml");
    let folder = Folder::with(&[
        ("clean.yaml", &model),
        ("模型 1.yaml", &format!("\u{feff}\r\n{}\r\n", model.replace('\n', "\r\n"))),
    ]);
    assert_eq!(folder.simulate(0, &["模型 1.yaml"]).rows, folder.simulate(0, &["clean.yaml"]).rows);
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_between_events_and_still_saves() {
    let endless = edited(&repository_file("models/deg/machines.yaml"), "final_time: 100", "final_time: .inf");
    let folder = Folder::with(&[("model.yaml", &endless)]);
    for flags in [&[][..], &["--native"]] {
        let mut command = folder
            .command(&[&["run", "model.yaml", "--trace", "/dev/stdout", "-o", "state.yaml"], flags].concat());
        let mut child = command.stdout(std::process::Stdio::piped()).spawn().unwrap();
        // Rows show that the run is under way.
        std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0; 100]).unwrap();
        finish(0, std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]));
        assert_eq!(child.wait_with_output().unwrap().status.code(), Some(3));
        assert_eq!(folder.json(3, &["run", "state.yaml", "--max-steps", "5"])["events"], 5);
    }
}

#[test]
fn an_error_far_into_a_line_gives_its_column_and_the_text_there() {
    let nodes: String = (0..40).map(|index| format!(r#""t{index}": {{"is": "EventType"}}, "#)).collect();
    let model = format!(r#"{{"metamodel": "deg", "nodes": {{{nodes}"z": {{"is": "Nope"}}}}}}"#);
    let errors = Folder::with(&[("m.json", &model)]).run(2, &["check", "m.json"]);
    let place = format!("m.json:1:{}", model.find(r#""Nope""#).unwrap() + 1);
    assert!(errors.contains(&place) && errors.contains(r#"starts with: "Nope"}}}"#), "{errors}");
}
