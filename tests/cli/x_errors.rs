//! What users are told about faulty X files. A case in `fixtures/x_errors.txt` starts at `=== title`.

use crate::folder::Folder;

#[test]
fn each_fault_is_reported_at_its_line() {
    let case = |case: &str| {
        let (title, text) = case.split_once('\n').unwrap();
        let folder = Folder::with(&[("model.x", text)]);
        let verb: &[_] = if title.starts_with("in a run") { &["run", "--until", "10"] } else { &["check"] };
        let output = folder.command(verb).arg("model.x").output().unwrap();
        assert!(!output.status.success(), "nothing is wrong with: {title}");
        format!("=== {title}\n{}\n", String::from_utf8(output.stderr).unwrap().trim_end())
    };
    insta::assert_snapshot!(
        include_str!("fixtures/x_errors.txt").split("=== ").skip(1).map(case).collect::<String>()
    );
}
