//! `schema`, judged by a JSON Schema validator and by the readers.

use crate::folder::{Folder, MACHINES, finish, in_repository, repository_file};
use graphwright::engine::text::yaml::{Document, Node};
use graphwright::engine::text::{Location, SourceFile};
use serde_json::{Value as Json, json};
use std::path::{Path, PathBuf};

const KINDS: [&str; 4] = ["metamodel", "rules", "model", "test"];

/// As an editor sees it, which resolves plain scalars by the core schema of YAML 1.2.
fn to_json(node: Node<'_>) -> Json {
    match node.plain() {
        _ if node.is_null() => Json::Null,
        _ if node.is_list() => node.items().map(to_json).collect(),
        _ if node.is_map() => {
            node.pairs().map(|(key, value)| (key.scalar().unwrap(), to_json(value))).collect()
        }
        Some(".inf" | "-.inf" | ".nan") => f64::MAX.into(),
        Some(text) => text.parse().unwrap_or_else(|_| text.into()),
        None => node.scalar().into(),
    }
}

fn parse(text: &str) -> Json {
    to_json(Document::parse(Location::Disk("".into()), SourceFile::new("file", text)).unwrap().root())
}

fn schema(folder: &Folder, subject: &str) -> Json {
    finish(0, &mut folder.command(&["schema", subject])).0.parse().unwrap()
}

/// Compiling also checks the schema against that of its draft.
fn validator(folder: &Folder, subject: &str) -> impl Fn(&Json) -> Result<(), String> + use<> {
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("urn:schema", schema(folder, subject)).unwrap();
    let index = compiler.compile("urn:schema", &mut schemas).unwrap();
    move |file| schemas.validate(file, index).map_err(|error| format!("{error:#}"))
}

/// The index in `KINDS`.
fn kind_of(file: &Json) -> Option<usize> {
    let marks = [("cases", 3), ("nodes", 2), ("metamodel", 1), ("name", 0)];
    marks.into_iter().find(|(key, _)| file.get(key).is_some()).map(|(_, kind)| kind)
}

fn yaml_files(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let all = paths.flat_map(|path| if path.is_dir() { yaml_files(&path) } else { vec![path] });
    all.filter(|path| path.extension().is_some_and(|ending| ending == "yaml")).collect()
}

#[test]
fn every_bundled_file_example_and_saved_state_validates() {
    let folder = Folder::with(&[]);
    folder.run(3, &["run", MACHINES, "--max-steps", "9", "-o", "state.yaml"]);
    let (validators, mut seen) = (KINDS.map(|kind| validator(&folder, kind)), [0; 4]);
    let folders = ["metamodels", "rules", "models", "starter", "bench/models"].map(in_repository);
    for path in folders.iter().map(Path::new).chain([folder.0.path()]).flat_map(yaml_files) {
        let (name, file) = (path.to_str().unwrap(), parse(&std::fs::read_to_string(&path).unwrap()));
        let kind = kind_of(&file).unwrap();
        seen[kind] += 1;
        assert_eq!(validators[kind](&file), Ok(()), "{name}");
        if KINDS[kind] == "model" {
            assert_eq!(validator(&folder, name)(&file), Ok(()), "{name}");
        }
    }
    assert!(seen.iter().all(|&count| count >= 3), "{seen:?}");
}

#[test]
fn every_whole_file_in_the_manual_validates() {
    let (folder, mut seen) = (Folder::with(&[]), 0);
    folder.copy(&["metamodels", "rules", "models"]);
    let validators = KINDS.map(|kind| validator(&folder, kind));
    let pages = std::fs::read_dir(in_repository("docs")).unwrap().map(|entry| entry.unwrap().file_name());
    for page in pages.map(|name| format!("docs/{}", name.display())).filter(|page| page.ends_with(".md")) {
        let text = repository_file(&page);
        for block in text.split("\n```yaml\n").skip(1).map(|rest| rest.split("\n```").next().unwrap()) {
            let file = parse(block);
            let name = block.lines().next().unwrap().strip_prefix("# ").filter(|name| !name.contains(' '));
            folder.write(name.unwrap_or("block.yaml"), block);
            let Some(kind) = kind_of(&file) else { continue };
            seen += 1;
            assert_eq!(validators[kind](&file), Ok(()), "{page}:\n{block}");
            if KINDS[kind] == "model" {
                assert_eq!(
                    validator(&folder, name.unwrap_or("block.yaml"))(&file),
                    Ok(()),
                    "{page}:\n{block}"
                );
            }
        }
    }
    assert!(seen > 20, "only {seen} files were found");
}

/// The keys come from the readers, so a new one fails here until it has a form and a description.
#[test]
fn every_key_has_a_description() {
    fn count_keys(schema: &Json, path: &str) -> usize {
        let own = schema.get("properties").and_then(Json::as_object).into_iter().flatten();
        let own = own.inspect(|(key, form)| assert!(form["description"].is_string(), "{path}: `{key}`"));
        let inner: Vec<_> = match schema {
            Json::Array(items) => items.iter().map(|item| ("", item)).collect(),
            Json::Object(map) => map.iter().map(|(key, value)| (key.as_str(), value)).collect(),
            _ => Vec::new(),
        };
        own.count()
            + inner.into_iter().map(|(key, part)| count_keys(part, &format!("{path}/{key}"))).sum::<usize>()
    }
    let folder = Folder::with(&[]);
    for kind in KINDS {
        assert!(count_keys(&schema(&folder, kind), kind) >= 8);
    }
}

const SHOP: &str = "name: shop
doc: A shop.
enums: {Size: [small, large]}
code: {Price: {result: record}}
types:
  Thing: {abstract: true, attributes: {label: string}}
  Box:
    doc: Holds things.
    extends: [Thing]
    attributes:
      weight: {type: float, default: 1.5, doc: In kilograms.}
      items: int
      open: bool
      size: Size
      grade: enum(1, 2)
      tags: list<int>
      grid: list<list<int>>
      stock: map<int>
      place: {type: {x: int}}
      extra: record
      price: Price
      kind: type
    edges:
      holds: {to: Thing, contains: true}
      lids: {to: Lid, contains: true}
      notes: {to: Note, contains: true}
      near: {to: Box, count: 0..1, attributes: {gap: int}}
      tied: {to: Box, attributes: {knot: {type: string, required: true}}}
  Größe: {extends: [Thing], attributes: {n: {type: int, required: true}}}
  Note:
    anonymous: true
    short: says
    attributes: {by: {type: string, required: true}}
    spellings: {says: {pattern: '(?<by>.+)!', example: ann!}}
  Lid: {attributes: {tight: bool}}
";

/// The reader is the oracle: a file must validate exactly if it loads.
fn assert_agreement(subject: &str, verb: &str, wrap: impl Fn(&str) -> String, good: &[&str], bad: &[&str]) {
    let folder = Folder::with(&[("shop.yaml", SHOP)]);
    let validate = validator(&folder, subject);
    for (part, is_good) in good.iter().map(|it| (it, true)).chain(bad.iter().map(|it| (it, false))) {
        let text = wrap(part);
        folder.write("file.yaml", &text);
        let status = folder.command(&[verb, "file.yaml"]).output().unwrap().status.code();
        assert_eq!(status != Some(2), is_good, "the reader, on {text}");
        assert_eq!(validate(&parse(&text)).is_ok(), is_good, "the schema, on {text}");
    }
}

#[test]
fn a_model_validates_if_it_loads() {
    let good = [
        "label: 7, weight: 2, items: 1_000, open: true, size: large, grade: 1",
        "weight: INF, items: 0xff, tags: 3, grid: [[1], 2], stock: {a: 1}, place: {x: 1}",
        "weight: .inf, tags: [1, 2], extra: {a: [1], b: {type: int}}, price: {a: 1 + 1}",
        "kind: list<int>, notes: [ann!, {by: bob}, {says: cy!}]",
        "near: b",
        "near: {to: b, gap: 1}",
        "near: [b, {to: b}], tied: {to: b, knot: reef}",
        "holds: {c: {is: Box, holds: {d: {is: Größe, n: 1}}}}, lids: {top: {tight: true}, other: null}",
        "holds: [], lids: {}, near: ~",
    ];
    let bad = [
        "lable: x",
        "kind: [int]",
        "notes: [{sais: x}]",
        "label: [x]",
        "weight: heavy",
        "items: 1.5",
        "open: yes",
        "size: huge",
        "grade: 3",
        "tags: [a]",
        "grid: [[a]]",
        "stock: {a: b}",
        "place: {y: 1}",
        "extra: 1",
        "near: {gap: 1}",
        "near: [{to: b, gpa: 1}]",
        "near: {c: {is: Box}}",
        "tied: b",
        "tied: {to: b}",
        "holds: {c: {}}",
        "holds: {c: {is: Thing}}",
        "holds: {c: {is: Lid}}",
        "holds: {c: {is: Größe}}",
        "lids: {top: {tight: 1}}",
    ];
    let wrap = |part: &str| format!("metamodel: shop.yaml\nnodes: {{b: {{is: Box, {part}}}}}");
    assert_agreement("shop.yaml", "check", wrap, &good, &bad);
    let (good, bad) = (
        ["nodes: {}"],
        ["", "nodes: {a: {}}", "nodes: []", "nodes: {}\nstate: {seed: x}", "nodes: {}\nx: 1"],
    );
    for subject in ["model", "shop.yaml"] {
        assert_agreement(subject, "check", |part| format!("metamodel: shop.yaml\n{part}"), &good, &bad);
    }
}

#[test]
fn a_metamodel_validates_if_it_loads() {
    let good = [
        "types: {A: null, B: {extends: A, count: 1..*}}",
        "types: {A: {attributes: {a: {enum: [x]}}, view: {dot: {shape: box}}}}",
        "view: {graph: {rankdir: LR}}",
    ];
    let bad = [
        "typs: {}",
        "strict: 1",
        "types: [A]",
        "types: {A: {count: many}}",
        "types: {A: {edges: {e: A}}}",
        "types: {A: {edges: {e: {count: 1}}}}",
        "types: {A: {attributes: {a: {default: 1}}}}",
        "types: {A: {attributes: {a: {type: int, enum: [x]}}}}",
        "types: {A: {view: {nest: true}}}",
        "types: {A: {view: [{dot: {shape: blob}}]}}",
        "view: {graph: {image: x}}",
        "time: {clock: A.x}",
        "code: {C: {scope: {s: change}}}",
    ];
    assert_agreement("metamodel", "check", |part| format!("name: m\n{part}"), &good, &bad);
}

#[test]
fn a_rule_file_validates_if_it_loads() {
    let good = [
        "R: {match: (b:Box), order: {min: b.items}, delete: b, unless: [(:Lid), {match: (:Box)}]}",
        "R: {let: {n: {in: '[1]'}}, where: n > 0}",
        "R: {let: {n: {count: (:Box)}, m: 2}, where: n > m, each: {match: (:Lid)}}",
        "R: {}}\nprograms: {a: [R, {times: 2, do: R}, {if: R, else: []}], b: {params: {n: int}, do: R}",
    ];
    let bad = [
        "R: {mach: (b:Box)}",
        "R: {match: [(b:Box)]}",
        "R: {order: first}",
        "R: {order: {min: 1, max: 1}}",
        "R: {semantics: sqpo}",
        "R: {unless: {order: random}}",
        "R: {each: {returns: 1}}",
        "R: {injective: [a]}",
        "R: {let: {n: {match: (:Box)}}}",
        "R: {}}\nchecks: {C: {severity: fatal}",
        "R: {}}\nprograms: {a: {times: 2}",
        "R: {}}\nprograms: {a: {repeat: R, try: R}",
        "R: {}}\nprograms: {a: [{try: R, then: R}]",
    ];
    assert_agreement(
        "rules",
        "check",
        |part| format!("metamodel: shop.yaml\nrules: {{{part}}}"),
        &good,
        &bad,
    );
}

#[test]
fn a_test_file_validates_if_it_loads() {
    let good = ["nodes: {}, expect: {findings: []}", "nodes: {}, expect: {findings: {check: multiplicity}}"];
    let bad = [
        "nodes: {}",
        "expect: {findings: []}",
        "nodes: {}, expect: {finding: []}",
        "nodes: {}, findings: []",
        "nodes: {}, expect: {findings: [{at: a}]}",
        "nodes: {a: {}}, expect: {findings: []}",
    ];
    assert_agreement(
        "test",
        "test",
        |part| format!("metamodel: shop.yaml\ncases: {{c: {{{part}}}}}"),
        &good,
        &bad,
    );
}

#[test]
fn docs_and_defaults_reach_the_editor() {
    let schema = schema(&Folder::with(&[("shop.yaml", SHOP)]), "shop.yaml");
    let (node, keys) = (&schema["definitions"]["node.Box"], &schema["definitions"]["node.Box"]["properties"]);
    assert_eq!(schema["description"], "A shop.");
    assert_eq!(node["description"], "Holds things.\n\nA node of type Box.");
    assert_eq!(keys["weight"]["description"], "In kilograms.\n\nOf type `float`.");
    assert_eq!(keys["weight"]["default"], json!(1.5));
    assert_eq!(keys["near"]["description"], "Edges to Box, at most 1.");
}

#[test]
fn only_a_schema_is_overwritten() {
    let folder = Folder::with(&[("shop.yaml", SHOP)]);
    folder.run(0, &["schema", "rules", "-o", "out.json"]);
    folder.run(0, &["schema", "shop.yaml", "-o", "out.json"]);
    assert_eq!(folder.read("out.json").parse::<Json>().unwrap(), schema(&folder, "shop.yaml"));
    assert!(folder.run(2, &["schema", "rules", "-o", "shop.yaml"]).contains("is not a schema"));
    assert_eq!(folder.read("shop.yaml"), SHOP);
    assert!(folder.run(2, &["schema", "rule"]).contains("the kinds of file are"));
}
