//! The examples in the README and in `docs/` work.
//!
//! A `yaml` block that starts with `# NAME` is that file, as is an `x` block with `// NAME`, and
//! an `xml` block with `<!-- NAME -->`.
//! In an `sh` block each `graphwright`
//! command must succeed. In a `console` block it must print what follows it.

use crate::folder::{Folder, finish, in_repository, repository_file};

/// How many commands it ran.
fn try_page(page: &str) -> usize {
    let (folder, text, mut commands) = (Folder::with(&[]), repository_file(page), 0);
    folder.copy(&["metamodels", "rules", "models"]);
    let command = |line: &str| {
        let words = line.strip_prefix("graphwright ")?.split(" #").next()?.split_whitespace();
        Some(folder.command(&words.collect::<Vec<_>>()))
    };
    for (language, body) in text.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
    {
        let named =
            body.strip_prefix("# ").or(body.strip_prefix("// ")).and_then(|rest| rest.split_once('\n'));
        match (language, named) {
            ("yaml" | "x", Some((name, _))) => folder.write(name, &format!("{body}\n")),
            ("xml", _) => {
                let name = body.split_whitespace().nth(1).expect("a comment names the file");
                folder.write(name, body)
            }
            ("sh", _) => {
                commands +=
                    body.lines().filter_map(command).map(|mut command| finish(0, &mut command)).count()
            }
            ("console", _) => {
                for (line, expected) in
                    format!("\n{body}").split("\n$ ").filter_map(|step| step.split_once('\n'))
                {
                    let output = command(line).unwrap().output().unwrap();
                    let printed = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
                    assert_eq!(printed.trim_end(), expected.trim_end(), "{page}: {line}");
                    commands += 1;
                }
            }
            _ => {}
        }
    }
    commands
}

#[test]
fn every_example_in_the_manual_works() {
    let pages = std::fs::read_dir(in_repository("docs"))
        .unwrap()
        .map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    let commands: usize = pages
        .filter(|page| page.ends_with(".md"))
        .chain(["README.md".into()])
        .map(|page| try_page(&page))
        .sum();
    assert!(commands > 10, "only {commands} commands were found");
}
