//! Rules from one metamodel to another.

use crate::folder::Folder;

const SOURCE: &str = "
name: source
enums: {Size: [small, large]}
types: {Item: {attributes: {label: string, size: Size}, edges: {next: {to: Item, count: 0..1}}}}";
/// The same names, with other meanings.
const TARGET: &str = "
name: goal
enums: {Size: [tiny, huge]}
types:
  Item: {attributes: {size: Size, name: {type: string, from_id: true}}, edges: {next: {to: Item}}}";
const MODEL: &str = "
metamodel: source.yaml
nodes:
  a: {is: Item, label: x, size: large, next: b}
  b: {is: Item, label: x, next: c}
  c: {is: Item, label: 'p.q: r'}";
const RUN: [&str; 6] = ["run", "model.yaml", "--rules", "t.yaml", "-o", "out.yaml"];

/// Copies each item with `values`, and reverses the edges.
fn copying(target: &str, values: &str) -> Folder {
    let rules = format!(
        "metamodel: source.yaml
target: {target}
links: {{copy: {{from: Item, to: target.Item}}}}
rules:
  Copy: {{match: (i:Item), order: {{min: rank(i)}}, create: '(i)-[:copy]->(:target.Item {{{values}}})'}}
  Join: {{match: '(p)<-[:copy]-()-[:next]->()-[:copy]->(q)', create: '(q)-[:next]->(p)'}}
programs: {{main: [all: Copy, all: Join]}}
"
    );
    Folder::with(&[("source.yaml", SOURCE), ("goal.yaml", TARGET), ("model.yaml", MODEL), ("t.yaml", &rules)])
}

/// The lines of the result, which must be a sound model, from its metamodel on.
#[track_caller]
fn result(folder: &Folder) -> Vec<String> {
    folder.run(0, &RUN);
    folder.run(0, &["check", "out.yaml"]);
    let text = folder.read("out.yaml");
    text.lines()
        .filter(|line| line.starts_with("metamodel") || line.contains("{is:"))
        .map(|line| line.trim().into())
        .collect()
}

#[test]
fn clashing_names_are_kept_apart_and_ids_come_from_attributes() {
    let folder =
        copying("goal.yaml", r#"name: i.label, size: if i.size == "large" { "huge" } else { "tiny" }"#);
    let expected = [
        "metamodel: goal.yaml",
        "x: {is: Item, size: huge}",
        "x_2: {is: Item, name: x, next: x}",
        r#""p.q: r": {is: Item, name: "p.q: r", next: x_2}"#,
    ];
    assert_eq!(result(&folder), expected);
}

#[test]
fn the_target_may_be_the_source() {
    let expected = [
        "metamodel: source.yaml",
        "_1: {is: Item, size: large}",
        "_2: {is: Item, next: _1}",
        "_3: {is: Item, next: _2}",
    ];
    assert_eq!(result(&copying("source.yaml", "size: i.size")), expected);
}

#[test]
fn retyping_moves_nodes_to_the_target_with_their_ids_and_edges() {
    let folder = copying("goal.yaml", "");
    let rule = r#"{each: {match: (i:Item), retype: '(i:target.Item {size: "huge"})'}}"#;
    folder.write("t.yaml", &format!("metamodel: source.yaml\ntarget: goal.yaml\nrules: {{main: {rule}}}"));
    let expected = [
        "a: {is: Item, size: huge, next: b}",
        "b: {is: Item, size: huge, next: c}",
        "c: {is: Item, size: huge}",
    ];
    assert_eq!(result(&folder)[1..], expected);
}

#[test]
fn a_timed_target_gets_its_clock_and_runs() {
    let folder = copying("goal.yaml", "name: id(i)");
    let clock = "
  Clock: {count: 1, attributes: {now: float, end: {type: float, default: 3}}}
time: {clock: Clock.now, end: Clock.end, events: [Tick]}
rules: [tick.yaml]";
    folder.write("goal.yaml", &format!("{TARGET}{clock}"));
    let tick = "rules: {Tick: {match: (c:Clock), where: c.now < c.end, do: c.now += 1}}\nprograms: {main: {repeat: Tick}}";
    folder.write("tick.yaml", &format!("metamodel: goal.yaml\n{tick}"));
    assert_eq!(result(&folder)[4], "clock: {is: Clock}");
    assert_eq!(folder.json(0, &["run", "out.yaml"])["events"], 3);
}

#[test]
fn a_model_that_is_unfit_is_refused() {
    let check = "checks: {Large: {match: '(i:Item {size: \"large\"})', message: too large}}\n";
    let broken = copying("goal.yaml", "");
    broken.edit("model.yaml", "next: b", "next: [b, c]");
    let unwanted = copying("goal.yaml", "");
    unwanted.edit("t.yaml", "programs:", &format!("{check}programs:"));
    let strict = copying("goal.yaml", "");
    strict.write("checks.yaml", &format!("metamodel: source.yaml\n{check}"));
    strict.edit("source.yaml", "enums:", "rules: [checks.yaml]\nenums:");
    strict.run(0, &["run", "model.yaml", "--rules", "t.yaml"]);
    strict.edit("source.yaml", "enums:", "strict: true\nenums:");
    for (folder, message) in [(broken, "multiplicity"), (unwanted, "too large"), (strict, "too large")] {
        let error = folder.run(2, &RUN);
        assert!(error.contains(message) && error.contains("model.yaml:4:"), "{error}");
        assert!(!folder.list(".").contains(&"out.yaml".into()));
    }
}

#[test]
fn neither_the_model_nor_the_target_is_overwritten() {
    let folder = copying("goal.yaml", "");
    for input in ["model.yaml", "goal.yaml", "t.yaml"] {
        assert!(folder.run(2, &[&RUN[..5], &[input]].concat()).contains("would be overwritten"));
    }
}

#[test]
fn a_result_that_is_empty_or_unfit_is_reported() {
    let folder = copying("goal.yaml", "");
    assert_eq!(folder.run(0, &RUN), "");
    folder
        .write("checks.yaml", "metamodel: goal.yaml\nchecks: {Long: {match: '()-[:next]->()-[:next]->()'}}");
    folder.write("goal.yaml", &format!("{TARGET}\nrules: [checks.yaml]"));
    assert!(folder.run(0, &RUN).contains("warning[Long]"));
    folder.edit("goal.yaml", "rules:", "strict: true\nrules:");
    assert!(folder.run(1, &RUN).contains("error[Long]"));
    folder.write("t.yaml", "metamodel: source.yaml\ntarget: goal.yaml\nprograms: {main: []}");
    assert!(folder.run(0, &RUN).contains("the transformation made no node"));
}
