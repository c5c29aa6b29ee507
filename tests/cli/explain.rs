//! `explain`, its plans, and `run --profile`.

use crate::folder::{Folder, MACHINES, finish};
use serde_json::json;

const BANK: &str = "name: bank
rules: [rules.yaml]
types:
  Client:
    attributes: {name: string, tags: list<string>, home: {type: {floor: int}}}
    edges: {owns: {to: Account, attributes: {share: int}}, knows: {to: Client}}
  Account:
    attributes: {balance: int}
  Savings: {extends: [Account]}
  Vault:
";

const TOWN: &str = "metamodel: bank.yaml
nodes:
  ann: {is: Client, name: Ann, owns: [a1, {to: a2, share: 2}], knows: bob}
  bob: {is: Client, name: Bob, owns: b1, tags: [new]}
  cy: {is: Client, name: Cy}
  a1: {is: Account, balance: 700}
  a2: {is: Account, balance: 0}
  b1: {is: Account, balance: -20}
";

const RULES: &str = r#"metamodel: bank.yaml
params: {cap: 1000}
functions: fn twice(x) { 2 * x }
rules:
  Richest:
    match: (c:Client)-[o:owns]->(a)
    let: {rest: cap - a.balance}
    where: rest > o.share && c.name != ""
    order: {max: a.balance}
  Node: {match: "(:Client), (:Vault)"}
  Edge:
    match: |
      (c:Client {name: "Cy"})-[:owns]->(_a)
  Subtype: {match: "(:Client)-[:owns]->(:Savings)"}
  Cycle: {match: "(c:Client)-[:knows]->(d)-[:knows]->(c)"}
  Path: {match: "(c:Client)-[:knows+]->(c)"}
  Inline:
    match: |
      (:Account {balance: 5})
  Where:
    match: (c:Client)-[o:owns]->(a)
    where: (twice(a.balance) + o.share) * 1 > cap * 2 + c.home.floor && c.tags.len() > 0
  Guarded:
    match: (a:Account)
    where: a.balance == 5 && 700 / a.balance == 3
  Same:
    match: (c:Client)-[:owns]->(a), (d:Client)-[:owns]->(b)
    where: c.name == "Bob" && d.name == "Bob" && a.balance > b.balance
  Twice:
    match: (c:Client)-[:knows]->(d), (e:Client)-[:owns]->(), (f:Client)
    injective: [[c, d]]
    where: c != d && e != f
  Unless:
    match: (c:Client)-[:knows]->()
    unless:
      match: (c)-[o:owns]->(a)
      where: a.balance < o.share
  Require:
    match: (c:Client)-[:knows]->()
    require:
      match: (c)-[:owns]->(a)
      require: (a:Savings)
  Least:
    match: (c:Client)
    let:
      least: {min: a.balance, match: "(c)-[:owns]->(a)", where: a.balance > cap}
    where: least > 0
  Dangling: {match: (a:Account), delete: [a], semantics: dpo}
  Identified:
    match: (c:Client), (d:Client)
    where: c == d && c.name == "Cy"
    injective: false
    delete: [c]
    semantics: dpo
  Pay:
    params: {from: Account, to: Account, amount: int}
    where: amount <= from.balance
    do: from.balance -= amount; to.balance += amount;
  Fault: {match: (a:Account), where: 1 / a.balance > 5}
  Bonus:
    match: (c:Client)
    let: {accounts: {count: "(c)-[:owns]->()"}}
    where: accounts > 0
    unless: (:Vault)
    each:
      match: (c)-[:owns]->(a)
      where: a.balance == 0
      do: a.balance = 1
checks:
  Overdrawn: {match: (a:Account), where: a.balance < 0}
"#;

fn town() -> Folder {
    Folder::with(&[("bank.yaml", BANK), ("town.yaml", TOWN), ("rules.yaml", RULES)])
}

/// Each command, what it prints, and then what it says of errors.
fn session(folder: &Folder, status: i32, commands: &[&str]) -> String {
    let run = |line: &&str| {
        let words: Vec<_> = ["explain", "town.yaml"].into_iter().chain(line.split(' ')).collect();
        let (out, errors) = finish(status, &mut folder.command(&words));
        format!("$ {line}\n{out}{}\n", errors.find("error").map_or("", |at| &errors[at..]))
    };
    commands.iter().map(run).collect()
}

#[test]
fn matches_are_listed_with_the_one_that_is_taken() {
    let commands = [
        "Richest",
        "Richest --set cap=1",
        "Overdrawn",
        "Pay --with from=a1 --with to=b1 --with amount=5",
        "Richest --after Bonus",
    ];
    insta::assert_snapshot!(session(&town(), 0, &commands));
}

#[test]
fn each_kind_of_clause_can_stop_a_match() {
    let commands = [
        "Node",
        "Edge",
        "Subtype",
        "Cycle",
        "Path",
        "Inline",
        "Where",
        "Guarded",
        "Same",
        "Twice",
        "Unless",
        "Require",
        "Least",
        "Dangling",
        "Identified",
        "Pay --with from=a2 --with to=b1 --with amount=5",
        "Pay --with from=a1 --with to=a1 --with amount=5",
    ];
    insta::assert_snapshot!(session(&town(), 0, &commands));
}

#[test]
fn bad_questions_are_refused() {
    let commands = [
        "Richst",
        "Pay",
        "Pay --with form=a1",
        "Pay --with from=a3",
        "Pay --with from=ann",
        "Pay --with from=a1 --with to=a2 --with amount=lots",
        "Fault",
        "Richest --steps 1",
    ];
    insta::assert_snapshot!(session(&town(), 2, &commands));
}

#[test]
fn plans_name_their_variables_and_indexes() {
    let folder = town();
    let more: String = (0..40).map(|n| format!("  x{n}: {{is: Account, balance: {n}}}\n")).collect();
    folder.write("town.yaml", &format!("{TOWN}{more}"));
    let rules = ["Richest", "Inline", "Cycle", "Path", "Require", "Least", "Dangling", "Bonus", "Pay"];
    let commands = rules.map(|rule| format!("{rule} --plan"));
    insta::assert_snapshot!(session(&folder, 0, &commands.each_ref().map(String::as_str)));
}

#[test]
fn json_has_the_matches_or_the_blockers() {
    let folder = town();
    let found = folder.json(0, &["explain", "town.yaml", "Richest"]);
    assert_eq!((&found["total"], &found["exact"], &found["blockers"]), (&json!(3), &json!(true), &json!([])));
    assert_eq!(found["matches"][0], json!({"c": "ann", "a": "a1", "o": "ann -owns-> a1", "rest": 300}));
    let blocker = &folder.json(0, &["explain", "town.yaml", "Unless"])["blockers"][0];
    assert_eq!((&blocker["kind"], &blocker["line"]), (&json!("unless"), &json!(36)));
    assert_eq!((&blocker["nearest"]["c"], &blocker["forbidden"]["a"]), (&json!("ann"), &json!("a2")));
    assert_eq!(blocker["values"], json!({"a.balance": 0, "o.share": 2}));
}

#[test]
fn a_rule_of_the_simulator_matches_just_before_it_is_applied() {
    let folder = Folder::with(&[]);
    let explain =
        |steps: u64| folder.json(0, &["explain", MACHINES, "ConsumeEvent", "--steps", &steps.to_string()]);
    assert_eq!(explain(0)["total"], 0);
    assert!((1..30).any(|steps| explain(steps)["total"] == 1));
}

/// Each of these would take 400,000,000 candidates without the limits on searches.
#[test]
fn cross_products_end_in_time() {
    let rules = "metamodel: bank.yaml
rules:
  All: {match: \"(:Client), (:Account)\"}
  Apart: {match: \"(:Account), (:Client)-[:knows]->()\"}
  Sum:
    match: (a:Account), (b:Account)
    where: a.balance + b.balance == -1 && a.balance < 0
";
    let nodes: String = (0..20_000)
        .map(|n| format!("  c{n}: {{is: Client}}\n  a{n}: {{is: Account, balance: {n}}}\n"))
        .collect();
    let folder = town();
    folder.write("rules.yaml", rules);
    folder.write("town.yaml", &format!("metamodel: bank.yaml\nnodes:\n{nodes}"));
    let explain = |rule| folder.json(0, &["explain", "town.yaml", rule]);
    let all = explain("All");
    assert_eq!((&all["total"], &all["exact"]), (&json!(1_000_000), &json!(false)));
    assert_eq!(explain("Apart")["blockers"][0]["kind"], "edge");
    let blockers = &explain("Sum")["blockers"];
    assert_eq!(
        (&blockers[0]["message"], &blockers[0]["certain"]),
        (&json!("`a.balance < 0` is false"), &json!(true))
    );
    assert_eq!(blockers[1]["certain"], false);
}

#[test]
fn a_profile_counts_calls_applications_and_candidates() {
    let folder = town();
    folder.write(
        "rules.yaml",
        "metamodel: bank.yaml
rules:
  Raise: {match: (a:Account), where: a.balance < 1, do: a.balance = 1}
  Never: {match: (c:Client), unless: (c)}
  Unused: {}
programs:
  main: [{times: 2, do: Raise}, {try: Raise}, {try: Never}]
",
    );
    let profile = &folder.json(0, &["run", "town.yaml", "--profile"])["profile"];
    let counts =
        |rule: &str| ["calls", "applications", "candidates"].map(|key| profile[rule][key].as_u64().unwrap());
    // The scans stop at the second account and at the third, and then pass all three.
    assert_eq!(counts("Raise"), [3, 2, 2 + 3 + 3]);
    assert_eq!(counts("Never"), [1, 0, 3]);
    assert!(profile.get("Unused").is_none());
}

#[test]
fn each_item_of_a_list_is_a_match() {
    let folder = town();
    folder.write(
        "rules.yaml",
        "metamodel: bank.yaml
rules:
  Some: {let: {n: {in: '[4, 5, 4]'}}, where: n < 5}
  None: {match: (c:Client), let: {tag: {in: c.tags}}, where: c.name == \"Cy\" && tag != \"\"}
",
    );
    assert_eq!(folder.json(0, &["explain", "town.yaml", "Some"])["matches"], json!([{"n": 4}, {"n": 4}]));
    let blocker = &folder.json(0, &["explain", "town.yaml", "None"])["blockers"][0];
    assert_eq!(blocker["message"], "`tag` has no value, as `c.tags` is empty");
}

#[test]
fn inner_patterns_are_counted_and_say_what_injectivity_keeps_out() {
    let folder = town();
    folder.write(
        "rules.yaml",
        r#"metamodel: bank.yaml
rules:
  Each:
    match: "(c:Client)-[:owns]->(:Account {balance: 700})"
    unless: "(c)-[:owns]->({balance: 700})"
    each:
      - match: (c)-[:owns]->(_other)
      - match: (friend:Client)
        each: {match: "(friend)-[:owns]->()"}
  Count:
    match: "(c:Client)-[:owns]->(:Account {balance: 700})"
    let: {n: {count: "(c)-[:owns]->()"}}
    where: n == 2
  Nested:
    match: (c:Client)-[:knows]->()
    unless:
      match: (c)-[:owns]->(a)
      unless: (a:Savings)
  Both: {}
checks:
  Both: {match: (c:Client)}
"#,
    );
    // Ann has one other account. There are two other clients, who own one account between them.
    let each = &folder.json(0, &["explain", "town.yaml", "Each"])["each"];
    assert_eq!([0, 1, 2].map(|at| each[at]["matches"].as_u64().unwrap()), [1, 2, 1]);
    insta::assert_snapshot!(session(&folder, 0, &["Each", "Count", "Nested", "Both"]));
}

#[test]
fn the_run_before_takes_a_seed_and_an_end_and_cannot_hang() {
    let folder = town();
    let rules = "metamodel: bank.yaml
rules:
  Draw: {match: (a:Account), do: 'a.balance = random_int(0, 1000000)'}
  Show: {match: (a:Account), let: {n: a.balance}}
programs: {endless: {repeat: Show}}";
    folder.write("rules.yaml", rules);
    let shown = |arguments: &[&str]| folder.json(0, &[&["explain"], arguments].concat())["matches"].clone();
    folder.run(0, &["run", "town.yaml", "--program", "Draw", "--seed", "7", "-o", "drawn.yaml"]);
    let drawn = |seed| shown(&["town.yaml", "Show", "--after", "Draw", "--seed", seed]);
    assert!(drawn("7") == shown(&["drawn.yaml", "Show"]) && drawn("7") != drawn("8"));
    let steps = |words: &[&str]| folder.json(0, &[words, &["--until", "15"]].concat())["steps"].clone();
    assert_eq!(steps(&["explain", MACHINES, "ConsumeEvent"]), steps(&["run", MACHINES]));
    let errors = folder.run(3, &["explain", "town.yaml", "Show", "--after", "endless"]);
    assert!(errors.contains("has not ended after 1000000 rule applications"), "{errors}");
    assert!(folder.run(2, &["explain", "Show", "town.yaml"]).contains("`explain town.yaml Show`"));
}
