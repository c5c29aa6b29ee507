//! `graphwright new`: what it creates works, and nothing else is touched.

use crate::folder::{Folder, finish};
use graphwright::engine::Formalism;

#[test]
fn the_commands_that_it_suggests_work() {
    let folder = Folder::with(&[]);
    let (out, _) = finish(0, &mut folder.command(&["new", "traffic"]));
    let commands: Vec<_> = out.lines().filter_map(|line| line.strip_prefix("  graphwright ")).collect();
    assert!(out.contains("  cd traffic\n") && commands.len() == 4, "{out}");
    for line in commands {
        let mut command = folder.command(&line.split(' ').collect::<Vec<_>>());
        let (_, errors) = finish(0, command.current_dir(folder.0.path().join("traffic")));
        assert_eq!(errors, "", "{line}");
    }
    assert!(folder.read("traffic/state.svg").contains("days worked: 7"));
    assert_eq!(folder.json(0, &["test"])["passed"], 5);
}

#[test]
fn any_name_reads_back_as_itself() {
    let folder = Folder::with(&[]);
    let names = [
        "null",
        "123",
        "true",
        "~",
        "Größe",
        "網",
        "my net",
        "a: #b",
        "it's \"x\"",
        "-x",
        "v1.0",
        "${x}",
        "deg",
    ];
    let paths = [("in/deep/er", "er"), ("slash/", "slash"), ("./dot", "dot"), ("in/../up", "up")];
    for (path, name) in names.map(|name| (name, name)).into_iter().chain(paths) {
        let errors = folder.run(0, &["new", "--", path]);
        assert_eq!(errors.contains("bundled"), name == "deg", "{errors}");
        let model = folder.0.path().join(path).join("model.yaml");
        let (formalism, _) = Formalism::open_model(&model, &[], &graphwright::bundled()).unwrap();
        assert_eq!(formalism.metamodel.name, name);
        folder.run(0, &["test", "--", path]);
        folder.run(0, &["render", model.to_str().unwrap(), "-o", "model.svg"]);
    }
}

#[test]
fn a_refusal_leaves_everything_as_it_was() {
    let folder = Folder::with(&[("mine/model.yaml", "precious"), ("file", "precious")]);
    for taken in ["mine", "mine/", "file", "file/", ".", "mine/.."] {
        assert!(folder.run(2, &["new", taken]).contains("exists already"), "{taken}");
    }
    let too_long = format!("fresh/{}", "x".repeat(300));
    for bad in ["", " ", "two\nlines", "file/inside", "absent/..", "absent/../other", &too_long] {
        folder.run(2, &["new", bad]);
    }
    assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 2);
    assert_eq!([folder.read("mine/model.yaml"), folder.read("file")], ["precious"; 2]);
    assert_eq!(folder.list("mine"), ["model.yaml"]);
}
