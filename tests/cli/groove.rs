//! GROOVE grammars: small ones written here, and GROOVE's own with its answers.

use crate::corpora::{corpus, expected, table};
use crate::folder::{Folder, finish};
use graphwright::engine::compare::{Aspects, difference};
use graphwright::engine::run::Rewriter;
use graphwright::formats::Grammar;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

/// GXL for edges such as `a new:next b`, separated by commas.
fn gxl(edges: &str, priority: u8) -> String {
    let edges: Vec<Vec<_>> = edges.split(", ").map(|it| it.split(' ').collect()).collect();
    let nodes: std::collections::BTreeSet<_> = edges.iter().flat_map(|it| [it[0], it[2]]).collect();
    let nodes: String = nodes.iter().map(|id| format!("<node id='{id}'/>\n")).collect();
    let attr = |name, value: &str| format!("<attr name='{name}'><string>{value}</string></attr>");
    let edge =
        |it: &Vec<&str>| format!("<edge from='{}' to='{}'>{}</edge>\n", it[0], it[2], attr("label", it[1]));
    let edges: String = edges.iter().map(edge).collect();
    format!("<gxl><graph>{}\n{nodes}{edges}</graph></gxl>", attr("priority", &priority.to_string()))
}

fn grammar(start: &str, rule: &str) -> Folder {
    Folder::with(&[("g.gps/start.gst", &gxl(start, 0)), ("g.gps/step.gpr", &gxl(rule, 0))])
}

#[test]
fn small_grammars_have_the_states_and_deadlocks_that_follow_from_their_rules() {
    let walk = "x del:flag:here x, x next y, y new:flag:here y";
    for (start, rule, states, deadlocks) in [
        ("a flag:here a, a next b, b next c", walk, 3, 1),
        // What is erased and created at once stays.
        ("a flag:here a, a next a", walk, 1, 0),
        ("a let:n=0 a", "x let:n=n+1 x, x test:n&lt;4 x", 5, 1),
        ("a let:n=2147483647 a", "x let:n=n+1 x, x test:n>0 x", 2, 1),
        ("a p b, b q c, c p d, d q e", "x {(p.q)+} y, x cnew:far y", 8, 1),
        ("a p b, b q c", "x {-(p.q)} y, y p z, x cnew:far y", 2, 1),
        ("a type:A a, b type:A b, c type:A c", "x type:A x, y type:A y, x != y, x new:= y", 3, 1),
        ("a type:A a, b type:A b", "q forallx: q, x type:A x, x del: x, x @ q", 2, 1),
        ("a let:n=0 a, a let:n=1 a", "q forallx: q, x @ q, x let:n=n+1 x, x test:n&lt;2 x", 3, 1),
        ("a p b, a q b", "x del:?v y, y new:?v x", 2, 0),
        // Only `a` has a successor for each of its successors.
        (
            "a type:A a, d type:A d, a p b, b p c, d p c",
            "x type:A x, x del: x, q forall: q, r exists: r, r in q, y @ q, z @ r, x p y, y p z",
            2,
            1,
        ),
    ] {
        let space = grammar(start, rule).json(0, &["explore", "g.gps"]);
        assert_eq!([&space["states"], &space["deadlocks"]], [states, deadlocks], "{rule}");
    }
}

#[test]
fn a_converted_grammar_keeps_its_priorities_and_replaces_no_file() {
    let folder = grammar("a type:A a", "x type:A x, x cnew:flag:low x");
    folder.write("g.gps/urgent.gpr", &gxl("x type:A x, x cnew:flag:high x", 1));
    folder.write("g.gps/other.gst", &gxl("a type:B a", 0));
    folder.run(0, &["convert", "g.gps", "-o", "out"]);
    assert_eq!(folder.list("out"), ["metamodel.yaml", "rules.yaml", "start.yaml"]);
    assert_eq!(folder.json(0, &["explore", "out/start.yaml"])["states"], 3);
    assert_eq!(folder.json(0, &["explore", "g.gps", "--start", "other"])["states"], 1);
    assert!(finish(0, &mut folder.command(&["run", "g.gps"])).0.contains("after 2 steps"));
    assert!(finish(0, &mut folder.command(&["check", "g.gps"])).0.contains("0 errors, 0 warnings"));
    assert!(folder.run(2, &["run", "g.gps", "--start", "othr"]).contains("`other`"));
    assert!(folder.run(2, &["run", "g.gps", "-o", "state.yaml"]).contains("`convert` the grammar"));
    folder.write("out/rules.yaml", "mine");
    assert!(folder.run(2, &["convert", "g.gps", "-o", "out"]).contains("would be lost"));
    assert_eq!(folder.read("out/rules.yaml"), "mine");
}

#[test]
fn a_control_program_says_which_rules_apply() {
    let folder =
        grammar("a flag:here a, a next b, b next c", "x del:flag:here x, x next y, y new:flag:here y");
    folder.write("g.gps/mark-it.gpr", &gxl("x flag:here x, x cnew:flag:seen x", 0));
    folder.write("g.gps/system.properties", "controlProgram=plan\n");
    folder.write("g.gps/plan.gcp", "mark-it; // the start\nalap { step; }\ntry step; else mark-it();");
    assert!(finish(0, &mut folder.command(&["run", "g.gps"])).0.contains("after 4 steps"));
    assert_eq!(folder.json(0, &["explore", "g.gps"])["states"], 5);
    folder.write("g.gps/plan.gcp", "\nalap { step; mark-it; }");
    assert!(folder.run(2, &["run", "g.gps"]).contains("plan.gcp:2:14"));
}

#[test]
fn what_has_no_translation_is_refused_by_name_and_place() {
    for (rule, feature) in [
        ("x not:?v y", "a label variable"),
        ("q existsx: q", "an optional quantifier"),
        ("q forall: q, r forall: r, q in r, r in q", "so deep a nesting"),
        ("x let:n=1/n x", "a division that may be by zero"),
        ("v int: v, x new:n v", "a value that nothing binds"),
        ("x del:a+ y", "a change of a path"),
        ("x odd:a y", "this label"),
    ] {
        let said = grammar("a let:n=1 a", rule).run(2, &["convert", "g.gps", "-o", "out"]);
        assert!(said.contains(feature) && said.contains("step.gpr:"), "{said}");
    }
}

/// The feature that an error refuses.
#[track_caller]
fn feature(error: &str) -> String {
    let line = error
        .lines()
        .find_map(|it| it.strip_suffix(" cannot be translated"))
        .unwrap_or_else(|| panic!("{error}"));
    line.trim_start_matches("error: ").split(" (`").next().unwrap().into()
}

/// The results are compared as sets, since GROOVE takes some matches for one.
#[test]
#[ignore = "reads the corpora"]
fn rules_give_the_graphs_that_groove_gives() {
    let (library, mut refused, mut agreed, mut wrong) =
        (graphwright::bundled(), BTreeMap::<_, u32>::new(), 0, Vec::new());
    for row in expected("groove-rule-steps") {
        let path = corpus(&format!("groove-rule-steps/{}.gps", row["grammar"]));
        let graphs =
            [&*row["host"]].into_iter().chain(row["result_graphs"].split(',').filter(|it| it.len() > 1));
        let graphs: Vec<_> = graphs.map(String::from).collect();
        let mut grammar = match Grammar::read(Path::new(&path), &graphs, &[row["rule"].clone()], &library) {
            Ok(grammar) => grammar,
            Err(errors) => {
                *refused.entry(feature(&errors.to_string())).or_default() += 1;
                continue;
            }
        };
        let (formalism, _) = grammar.open(&[], library.clone()).unwrap_or_else(|it| panic!("{row:?}\n{it}"));
        let mut models = Vec::new();
        for _ in &graphs {
            models.push(grammar.open(&[], library.clone()).unwrap().1.into_model(Path::new(&path)).unwrap());
            grammar.files.remove(2);
        }
        let start = || Rewriter::new(&formalism.rules, models[0].clone());
        // A rule with label variables has become several.
        let steps =
            formalism.rules.rules.keys().flat_map(|rule| {
                (0..start().matches(rule, &[]).unwrap().len()).map(move |index| (rule, index))
            });
        let results = steps.filter_map(|(rule, index)| {
            let mut rewriter = start();
            let found = rewriter.matches(rule, &[]).unwrap();
            rewriter.apply(&found[index]).unwrap().map(|_| rewriter.model().clone())
        });
        let (results, wanted) = (results.collect::<Vec<_>>(), &models[1..]);
        let is_among =
            |one, all: &[_]| all.iter().any(|it| difference(it, one, &Aspects::default()).is_empty());
        if results.len() >= wanted.len()
            && results.iter().all(|it| is_among(it, wanted))
            && wanted.iter().all(|it| is_among(it, &results))
        {
            agreed += 1;
        } else {
            wrong.push(format!("{} {}", row["grammar"], row["host"]));
        }
    }
    println!("{agreed} agree, refused: {refused:#?}");
    assert!(wrong.is_empty() && agreed >= 73, "{agreed} agree, but not {wrong:?}");
}

#[test]
#[ignore = "reads the corpora"]
fn grammars_have_the_states_that_groove_finds() {
    let (folder, mut agreed, mut wrong) = (Folder::with(&[]), 0, Vec::new());
    let rows = expected("groove-exploration").into_iter();
    for row in rows.filter(|it| matches!(&*it["strategy"], "default" | "next=newest")) {
        let (name, path) = (&row["grammar"], corpus(&format!("groove-exploration/{}.gps", row["grammar"])));
        let mut arguments = vec!["explore", &path, "--start", &row["start"], "-o", "space.aut", "--json"];
        arguments.extend((row["strategy"] != "default").then_some("--depth-first"));
        // Under priorities a condition is no transition here. In GROOVE it is a loop wherever it holds.
        if name == "leader-election" {
            arguments.extend(["--ctl", "Leader", "--ctl", "multiple_leaders"]);
        }
        let output = folder.command(&arguments).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        if output.status.code() == Some(2) {
            println!("{name}: refused {}", feature(&said));
        } else if !said.contains("`checkIsomorphism` is not kept") {
            let space: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
            let loops: u64 = space["properties"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it["satisfying"].as_u64().unwrap())
                .sum();
            // GROOVE merges some of the matches that lead to one state.
            let fewest = folder.read("space.aut").lines().skip(1).collect::<HashSet<_>>().len() as u64;
            let range = fewest..=space["transitions"].as_u64().unwrap() + loops;
            println!("{name}: {} states, {range:?} transitions for {}", space["states"], row["transitions"]);
            if space["states"].as_u64() == row["states"].parse().ok()
                && range.contains(&row["transitions"].parse().unwrap())
            {
                agreed += 1;
            } else {
                wrong.push(name.clone());
            }
        }
    }
    assert!(wrong.is_empty() && agreed >= 19, "{agreed} agree, but not {wrong:?}");
}

#[test]
#[ignore = "reads the corpora"]
fn formulas_hold_in_as_many_states_as_in_groove() {
    let folder = Folder::with(&[]);
    for row in table("groove-exploration/expected-temporal.tsv").iter().filter(|it| it["logic"] == "CTL") {
        let path = corpus(&format!("groove-exploration/{}.gps", row["grammar"]));
        let formula = row["formula"].replace("EG", " EG");
        let output = folder
            .command(&["explore", &path, "--ctl", &formula, "-o", "space.aut", "--json"])
            .output()
            .unwrap();
        let space: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(space["properties"][0]["satisfying"].to_string(), row["expected"], "{formula}");
    }
}

#[test]
#[ignore = "reads the corpora"]
fn rules_overlap_in_as_many_ways_as_in_groove() {
    let (folder, rows) = (Folder::with(&[]), expected("groove-critical-pairs"));
    for name in ["basic", "flags"] {
        let report =
            folder.json(0, &["analyze", &corpus(&format!("groove-critical-pairs/{name}.gps")), "--count"]);
        let index =
            |rule: &String| report["rules"].as_array().unwrap().iter().position(|it| it == rule).unwrap();
        for row in rows.iter().filter(|it| it["grammar"] == name) {
            assert_eq!(
                report["overlaps"][index(&row["rule1"])][index(&row["rule2"])].to_string(),
                row["expected"],
                "{row:?}"
            );
        }
    }
}
