//! Rules that are printed as Rust do what the interpreter does, byte for byte.

use crate::disturbing::{DISTURBANCES, FUNCTIONS, PROGRAMS, generate};
use crate::folder::{CACHE, Folder, MACHINES, edited, finish, in_repository, repository_file};
use crate::programs::{Program, Rng};
use crate::world::{METAMODEL, Twin};
use graphwright::codegen::{Start, export_from_rules};
use graphwright::engine::Formalism;
use std::collections::BTreeSet;
use std::process::Command;

/// The exit status, the report, the messages, the trace and the final state.
fn everything(folder: &Folder, mut command: Command, arguments: &[&str]) -> (i32, [String; 4]) {
    let output = command
        .args(["--json", "--trace", "trace.csv", "-o", "state.yaml"])
        .args(arguments)
        .output()
        .unwrap();
    let [report, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_ne!(output.status.code(), Some(2), "{arguments:?}\n{errors}");
    let errors = errors.replace("building the native simulator\n", "");
    (output.status.code().unwrap(), [report, errors, folder.read("trace.csv"), folder.read("state.yaml")])
}

/// Cargo for the crate in `out`. It shares what `run --native` has built.
fn cargo(folder: &Folder, verb: &str) -> Command {
    let mut command = Command::new("cargo");
    command.args([verb, "--release", "--quiet", "--offline", "--manifest-path", "out/Cargo.toml"]);
    command
        .current_dir(&folder.0)
        .env("NO_COLOR", "1")
        .env("CARGO_TARGET_DIR", format!("{CACHE}/build/target"));
    Folder::unoptimised(&mut command);
    command
}

#[track_caller]
fn assert_same(folder: &Folder, arguments: &[&str]) -> (i32, [String; 4]) {
    assert_same_by(folder.command(&["run", "--native", "--from-rules"]), "", folder, arguments)
}

/// Returns what both the `native` command and the interpreter gave. The export has printed the `warnings`.
#[track_caller]
fn assert_same_by(
    native: Command,
    warnings: &str,
    folder: &Folder,
    arguments: &[&str],
) -> (i32, [String; 4]) {
    let mut printed = everything(folder, native, arguments);
    printed.1[1].insert_str(0, warnings);
    let interpreted = everything(folder, folder.command(&["run"]), arguments);
    for (printed, interpreted) in printed.1.iter().zip(&interpreted.1) {
        assert_eq!(printed, interpreted, "{arguments:?}");
    }
    assert_eq!(printed.0, interpreted.0, "{arguments:?}");
    printed
}

const SCRIPTS: &str = "
  Script:
    extends: [Item]
    attributes:
      mood: {enum: [glad, sad]}
      table: map<list<int>>
      state: record
      kind: type
      step: step
      other: step
      make: make
  Snippet: {extends: [Item], attributes: {number: int, code: snippet}}
code:
  step: {scope: {own: write, fixed: read}, arguments: {by: int}, result: int}
  make: {scope: {own: read}, result: record}
  snippet: {result: string}
rules: [rules.yaml, corners.yaml, generated.yaml]
";
const SCRIPT: &str = r##"
  script:
    is: Script
    state: {count: 1, name: first, log: [0.5]}
    kind: int
    step: own.count += by + fixed.count; own.log.push(random()); own.count
    make: "#{count: count % 5}"
"##;

fn indented(text: &str, by: usize) -> String {
    text.lines().map(|line| format!("{:by$}{line}\n", "")).collect()
}

/// A random step over the rules that `pick` gives.
fn step(rng: &mut Rng, rule: &str, depth: usize) -> String {
    if depth == 0 {
        return rng.pick(&[rule, rule, rule, "change", "Never"]).into();
    }
    let [a, b, c] = [(); 3].map(|()| step(rng, rule, depth - 1));
    match rng.below(8) {
        0 => format!("[{a}, {b}]"),
        1 => format!("{{first: [{a}, {b}]}}"),
        2 => format!("{{any: [{a}, {b}, {c}]}}"),
        3 => format!("{{if: {a}, then: {b}, else: {c}}}"),
        4 => format!("{{times: 2, do: {a}}}"),
        5 => format!("{{all: {rule}}}"),
        6 => format!("{{repeat: {rule}}}"),
        _ => format!("{{try: {a}}}"),
    }
}

/// One formalism has them all, so that it is built once.
#[test]
fn generated_rules_programs_and_code_agree() {
    let factor: u64 = std::env::var("CASES").map_or(1, |factor| factor.parse().unwrap());
    let (rule_count, code_count, rng) = (24 * factor, 24 * factor, &mut Rng(factor));
    let (mut rules, mut programs, mut functions, mut nodes) =
        (String::new(), String::new(), String::new(), SCRIPT.to_string());
    for index in 0..rule_count {
        let order = rng.pick(&["", "", "\n    order: random", "\n    order: {min: v0.x - v0.y}"]);
        rules += &format!("  R{index}:\n    {}{order}\n", generate(rng, 1));
        let round = format!("[try: R{index}, try: {}, try: change]", step(rng, &format!("R{index}"), 2));
        programs += &format!("  p{index}: {{times: 30, do: {round}}}\n");
    }
    for index in 0..code_count {
        let Program { functions: own, statements, result } = Program::generate(1000 * factor + index);
        let renamed = |code: &str| {
            (0..3).fold(code.to_string(), |code, at| {
                code.replace(&format!("f{at}("), &format!("f{at}_{index}("))
            })
        };
        functions += &indented(&renamed(&own), 2);
        let action = renamed(&format!("{statements}trace(\"\", \"code\", \"\", to_string({result}));"));
        rules += &format!("  Own{index}:\n    do: |\n{}", indented(&action, 6));
        nodes += &format!(
            "  s{index}:\n    is: Snippet\n    number: {index}\n    code: |\n{}",
            indented(&format!("{own}{statements}to_string({result})"), 6)
        );
    }
    let held = "  Held: {match: '(s:Snippet {number: chosen})', do: 'let result = run(s.code); trace(s, \"code\", result);'}\n";
    let folder = Folder::with(&[
        ("m.yaml", &format!("{}{SCRIPTS}", METAMODEL.trim_end())),
        (
            "rules.yaml",
            &format!(
                "metamodel: m.yaml\nfunctions: |{FUNCTIONS}  fn twice(node) {{ 2 * node.x }}\nprograms:{PROGRAMS}rules:{DISTURBANCES}"
            ),
        ),
        (
            "corners.yaml",
            &format!("metamodel: m.yaml\n{}", repository_file("tests/cli/fixtures/corners.yaml")),
        ),
        (
            "generated.yaml",
            &format!(
                "metamodel: m.yaml\nparams: {{chosen: 0}}\nfunctions: |\n{functions}programs:\n{programs}  main: {{all: Held}}\nrules:\n{rules}{held}"
            ),
        ),
        ("items.yaml", "metamodel: m.yaml\nnodes: {}"),
        ("all.yaml", &format!("metamodel: m.yaml\nimports: [items.yaml]\nnodes:{nodes}")),
    ]);
    let path = folder.0.path().join("items.yaml");
    let (_, mut items) = Formalism::open_model(&path, &[], &graphwright::bundled()).unwrap();
    Twin::grow(rng, &mut items.graph, 40, 90);
    items.save(&path).unwrap();

    let warnings = folder.run(0, &["export", "all.yaml", "-o", "out"]);
    finish(0, &mut cargo(&folder, "build"));
    let assert_same = |folder: &Folder, arguments: &[&str]| {
        let mut program = Command::new(format!("{CACHE}/build/target/release/all-simulator"));
        program.current_dir(&folder.0).env("NO_COLOR", "1");
        assert_same_by(program, &warnings, folder, arguments)
    };

    let (mut applied, mut statuses) = (0, BTreeSet::new());
    for index in 0..rule_count {
        let (program, seed) = (format!("p{index}"), index.to_string());
        let (_, [report, ..]) =
            assert_same(&folder, &["all.yaml", "--program", &program, "--seed", &seed, "--max-steps", "300"]);
        applied += u64::from(!report.contains(&format!("\"R{index}\":0")));
    }
    assert!(applied > rule_count / 3, "only {applied} rules were applied");
    for index in 0..code_count {
        statuses.insert(assert_same(&folder, &["all.yaml", "--program", &format!("Own{index}")]).0);
        assert_same(&folder, &["all.yaml", "--set", &format!("chosen={index}")]);
    }
    assert_eq!(statuses, [0, 1].into());
    for (program, status) in [("corners", 0), ("Refuse", 1), ("Overflow", 1), ("idle", 3)] {
        let (found, [_, errors, ..]) = assert_same(&folder, &["all.yaml", "--program", program]);
        assert_eq!(found, status, "{program}: {errors}");
    }
}

#[test]
fn the_event_graph_rules_agree_when_printed() {
    let folder = Folder::with(&[("model.yaml", &crate::generated::event_graph(3, true))]);
    assert!(assert_same(&folder, &["model.yaml"]).1[2].lines().count() > 1000);
    assert_eq!(assert_same(&folder, &["model.yaml", "--seed", "2", "--max-steps", "77"]).0, 3);
}

#[test]
fn the_devs_rules_agree_when_printed() {
    let folder = Folder::with(&[]);
    assert!(assert_same(&folder, &[&in_repository("models/devs/workers.yaml")]).1[2].lines().count() > 50);
    // It imports a bundled model, and runs both rule sets.
    assert!(
        assert_same(&folder, &[&in_repository("models/devs-deg/machines.yaml")]).1[2].lines().count() > 50
    );
}

#[test]
fn an_edited_simulator_rule_is_exported_from_the_rules() {
    let folder = Folder::with(&[("rule.yaml", "metamodel: deg\nrules: {DiscardEvent: {}}")]);
    let warning = folder.run(0, &["export", MACHINES, "--rules", "rule.yaml", "-o", "out"]);
    assert!(warning.contains("`DiscardEvent` has been edited"), "{warning}");
    assert!(folder.read("out/src/rules.rs").contains("fn discard_event_apply("));
}

const COUNTERS: [(&str, &str); 3] = [
    (
        "own/metamodel.yaml",
        "name: counters\nrules: [../rules.yaml]\ncode: {step: {arguments: {n: int}, result: int}}\ntypes: {Counter: {attributes: {n: int, next: step}}}",
    ),
    (
        "rules.yaml",
        "metamodel: own/metamodel.yaml\nparams: {most: 5, note: ''}\nprograms: {main: {repeat: Count}}\n\
         rules: {Count: {match: (c:Counter), where: c.n + 1000 < most + 1000, do: 'c.n = run(c.next, c.n);'}}",
    ),
    ("one.yaml", "metamodel: own/metamodel.yaml\nnodes: {a: {is: Counter, next: n + 1}}"),
];

#[test]
fn an_exported_crate_stands_alone_and_reads_other_models_without_new_code() {
    let folder = Folder::with(&COUNTERS);
    folder.run(0, &["export", "one.yaml", "--set", "most=12", "--set", "note=a \"b\"", "-o", "out"]);
    let two = edited(COUNTERS[2].1, "nodes: {", "nodes: {b: {is: Counter, n: 10, next: n + 1}, ");
    folder.write("two.yaml", &two);
    folder.write("three.yaml", &edited(&two, "n + 1", "n + 2"));
    folder.write("net.yaml", "metamodel: petri\nnodes: {}");
    for gone in ["rules.yaml", "own/metamodel.yaml", "one.yaml"] {
        std::fs::remove_file(folder.0.path().join(gone)).unwrap();
    }
    let run = |status, arguments: &[&str]| finish(status, cargo(&folder, "run").arg("--").args(arguments));
    assert_eq!(run(0, &[]), ("done after 12 steps: 1 node, 0 edges\n  Count: 12\n".into(), String::new()));
    assert!(run(0, &["two.yaml"]).0.starts_with("done after 14 steps"));
    assert!(run(0, &["two.yaml", "--set", "most=3"]).0.starts_with("done after 3 steps"));
    let (_, refusal) = run(2, &["three.yaml"]);
    assert!(refusal.contains("has not compiled this code") && refusal.contains("three.yaml:2:"), "{refusal}");
    assert!(run(2, &["net.yaml"]).1.contains("`petri`"));
    assert!(run(2, &["two.yaml", "-o", "two.yaml"]).1.contains("would be overwritten"));

    // A copy of the formalism elsewhere is what messages and states name. It is kept safe, and must be the same.
    COUNTERS.iter().for_each(|(name, text)| folder.write(&format!("moved/{name}"), text));
    assert!(run(2, &["moved/one.yaml", "-o", "moved/rules.yaml"]).1.contains("would be overwritten"));
    run(3, &["moved/one.yaml", "--max-steps", "2", "-o", "moved/state.yaml"]);
    assert_eq!(folder.json(0, &["run", "moved/state.yaml"])["steps"], 3);
    folder.edit("moved/rules.yaml", "most: 5", "most: 6");
    assert!(run(2, &["moved/one.yaml"]).1.contains("make a new export"));
    run(3, &["--max-steps", "2", "-o", "state.yaml"]);
    assert!(run(0, &["state.yaml"]).0.starts_with("done after 10 steps"));

    // It is the printed code that runs: the count now goes to 24, in steps of 3.
    folder.edit("out/src/rules.rs", "1000i64", "988i64");
    folder.edit("out/src/held.rs", "1i64", "3i64");
    assert!(run(0, &[]).0.starts_with("done after 8 steps"));
    folder.edit("out/formalism/2-rules.yaml", "most: 5", "most: 6");
    assert!(run(2, &[]).1.contains("not those that this program was printed from"));
}

#[test]
fn the_solver_is_built_only_for_code_that_calls_it() {
    let folder = Folder::with(&COUNTERS);
    for (code, is_built) in [("n + 1 /* ode_x */", false), ("'ode_settle(\"\", 0.0, [1.0]).len()'", true)] {
        folder.write("one.yaml", &edited(COUNTERS[2].1, "n + 1", code));
        let path = folder.0.path().join("one.yaml");
        let (formalism, _) = Formalism::open_model(&path, &[], &graphwright::bundled()).unwrap();
        let package = export_from_rules(&formalism, Start::CodeOf(&path), "one").unwrap();
        assert_eq!(package.files["Cargo.toml"].contains("numerics"), is_built);
    }
}
