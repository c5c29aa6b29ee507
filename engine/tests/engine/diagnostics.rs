//! What users are told about bad files.
//!
//! A fixture holds several cases, each after a line `=== title`. A case is the file `case.yaml`,
//! beside `net.yaml`; a line `--- name` in it starts another file.

use crate::programs::Rng;
use crate::support::for_seeds;
use graphwright_engine::model::Model;
use graphwright_engine::run::{Settings, run};
use graphwright_engine::text::{Diagnostic, Library};
use graphwright_engine::{Content, Formalism};

const NET: &str = include_str!("fixtures/net.yaml");
const NET_RULES: &str = include_str!("fixtures/net_rules.yaml");
const NET_MODEL: &str = include_str!("fixtures/net_model.yaml");

/// Loads the first file and, if it is a model, checks it, repairs it and runs `main`. Returns what went wrong.
pub fn problems(files: &[(&str, &str)]) -> Vec<Diagnostic> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("net.yaml", NET)].iter().chain(files) {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    match Formalism::open(&folder.path().join(files[0].0), &[], &Library::default()) {
        Ok((formalism, Content::Model(model))) => {
            let mut findings = formalism.check(&model);
            findings.extend(formalism.repair(Model::clone(&model)).err());
            let settings = Settings { max_steps: Some(200_000), ..Settings::default() };
            findings.extend(run(&formalism.rules, *model, "main", settings).ok().and_then(|run| run.problem));
            findings
        }
        Ok((formalism, _)) => formalism.rules.warnings,
        Err(errors) => errors.0,
    }
}

/// Without the name of the temporary folder.
fn rendered(problems: &[Diagnostic]) -> String {
    let text = problems.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n");
    let mut parts =
        text.split(std::env::temp_dir().join(".tmp").to_str().unwrap()).map(String::from).collect::<Vec<_>>();
    parts[1..].iter_mut().for_each(|part| *part = part.split_once('/').unwrap().1.into());
    parts.concat()
}

fn report(fixture: &str) -> String {
    let case = |case: &str| {
        let (title, text) = case.split_once('\n').unwrap();
        let text = format!("case.yaml\n{text}");
        let files: Vec<_> = text.split("--- ").map(|file| file.split_once('\n').unwrap()).collect();
        let problems = problems(&files);
        assert!(!problems.is_empty(), "nothing is wrong with: {title}");
        format!("=== {title}\n{}\n\n", rendered(&problems))
    };
    fixture.split("=== ").skip(1).map(case).collect()
}

macro_rules! fixtures {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            insta::assert_snapshot!(stringify!($name), report(include_str!(concat!("fixtures/", stringify!($name), ".txt"))), "");
        }
    )*};
}

fixtures!(
    metamodels,
    models,
    rules,
    patterns,
    code,
    yaml,
    runs,
    values,
    restructuring,
    calls,
    transformations,
    warnings,
    notations,
    imports
);

fn net_problems(texts: &[String; 3]) -> Vec<Diagnostic> {
    problems(&[("model.yaml", &texts[0]), ("net.yaml", &texts[1]), ("rules.yaml", &texts[2])])
}

fn sound_net() -> [String; 3] {
    [NET_MODEL.into(), format!("{NET}rules: [rules.yaml]\n"), NET_RULES.into()]
}

#[test]
fn marks_line_ends_and_blank_lines_change_only_the_line() {
    type Dress = fn(&str) -> String;
    let styles: [(Dress, usize); 5] = [
        (|text| text.replace('\n', "\r"), 1),
        (|text| text.into(), 1),
        (|text| format!("\u{feff}{text}"), 1),
        (|text| text.replace('\n', "\r\n"), 1),
        (|text| format!("\n{}", text.replace('\n', "\n\n")), 2),
    ];
    let (line, text) = NET_RULES.lines().enumerate().find(|(_, line)| line.contains("p.größe +=")).unwrap();
    let column = text.chars().count() - "a.weight;".len() + 3;
    for (dress, spacing) in styles {
        let mut texts = sound_net().map(|text| dress(&text));
        assert_eq!(rendered(&net_problems(&texts)), "");
        texts[2] = texts[2].replace("p.größe += a.weight", "p.größe += a.wieght");
        let span = net_problems(&texts)[0].span.clone().unwrap();
        assert_eq!((span.line(), span.column(), span.text()), ((line + 1) * spacing, column, "wieght"));
    }
}

#[test]
fn a_comment_on_the_next_line_cuts_no_code() {
    for end in ["\n", "\r\n", "\r"] {
        let rules = ["metamodel: net.yaml", "rules:", "  A:", "    where: 1 < 2", "#comment", ""].join(end);
        assert_eq!(rendered(&problems(&[("case.yaml", &rules)])), "");
    }
}

#[test]
fn only_true_and_false_are_booleans() {
    let metamodel = "name: m\ntypes: {on: {attributes: {y: string, n: record}}}";
    let formalism = crate::support::formalism(metamodel, "");
    let model = crate::support::model(&formalism, "{no: {is: on, y: yes, n: {off: off}}}");
    let saved = crate::support::written(&model, graphwright_runtime::document::Format::Json);
    assert!(saved.contains(r#""no": {"is":"on","y":"yes","n":{"off":"off"}}"#), "{saved}");
}

#[test]
fn no_damaged_file_panics() {
    let scraps = [
        "",
        "",
        ":",
        ": ",
        ",",
        "{",
        "}",
        "[",
        "]",
        "(",
        ")",
        "\"",
        "'",
        "`",
        "#",
        " #",
        "!",
        "&a ",
        "*a",
        "|",
        "-",
        "\n",
        "\t",
        "\r",
        "é",
        "😀",
        "\\",
        "${",
        "~",
        ".",
        "..",
        "?",
        "\0",
        "9223372036854775808",
        "[]",
        "{}",
        "#{}",
        "()",
        ";",
    ];
    for_seeds(4000, |seed| {
        let (mut rng, mut texts) = (Rng(seed), sound_net());
        let text = &mut texts[rng.pick(&[0, 1, 2, 2, 2])];
        for _ in 0..=rng.below(2) {
            // Words change places too, since most other damage ends in the YAML parser.
            let words: Vec<_> =
                text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
            let (word, other) = (rng.pick(&words), rng.pick(&words).to_string());
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            let anywhere = text.floor_char_boundary(rng.below(text.len()));
            match rng.below(4) {
                0 | 1 => text.replace_range(start..start + word.len(), &other),
                2 => text.replace_range(start..start + word.len(), rng.pick(&scraps)),
                _ => text.replace_range(
                    anywhere..text.ceil_char_boundary(anywhere + rng.below(9)),
                    rng.pick(&scraps),
                ),
            }
        }
        for problem in net_problems(&texts) {
            assert!(
                problem.span.is_some() && problem.to_string().contains(".yaml:"),
                "{problem} has no place"
            );
        }
    });
}
