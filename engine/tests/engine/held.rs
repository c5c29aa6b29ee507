//! Code that a model holds: its scope, what it may write, and what it gives.

use crate::support::{formalism, model, read_model, run_main, written};
use graphwright_engine::ids::Element;
use graphwright_runtime::ToData;
use graphwright_runtime::document::Format;

const METAMODEL: &str = "
name: m
code:
  Action: {scope: {own: write, fixed: read}, arguments: {time: float}}
  Test: {scope: {own: read}, result: bool, draws: false}
  Amount: {scope: {own: read}, result: float}
  Message: {scope: {own: read}, result: record}
types:
  Cell:
    attributes:
      own: record
      fixed: record
      out: record
      total: float
      action: Action
      test: {type: Test, default: 'true'}
      amount: {type: Amount, default: '0'}
      message: Message
";
const RULES: &str = "
programs: {main: {all: Act}}
rules:
  Act:
    match: (c:Cell)
    where: run(c.test, c.own)
    do: |
      run(c.action, c.own, c.fixed, 2.5);
      c.total = run(c.amount, c.own);
      c.out = run(c.message, c.own, c.out);
";

/// The text of an attribute of every cell after the run, or the message that ended it.
fn after(rules: &str, cells: &[&str], attribute: &str) -> String {
    let formalism = formalism(METAMODEL, rules);
    let nodes: Vec<_> =
        cells.iter().enumerate().map(|(id, cell)| format!("c{id}: {{is: Cell, {cell}}}")).collect();
    let run = run_main(&formalism, model(&formalism, &format!("{{{}}}", nodes.join(", "))));
    read_model(&formalism, &written(&run.model, Format::Yaml)).unwrap();
    let (graph, ty) = (&run.model.graph, &formalism.metamodel.node_types["Cell"]);
    let values = graph
        .nodes_of(ty.concrete)
        .map(|cell| graph.get(Element::Node(cell), ty.attributes[attribute]).show());
    run.problem.map_or_else(
        || values.collect::<Vec<_>>().join(" ").replace('"', ""),
        |problem| problem.message.clone(),
    )
}

#[test]
fn code_sees_its_records_and_arguments() {
    let cell = "own: {n: 1, log: {type: list<float>}}, fixed: {step: 3}, action: 'n += step; own.log.push(time + n);'";
    assert_eq!(after(RULES, &[cell], "own"), "#{n: 4, log: [6.5]}");
    assert_eq!(after(RULES, &["own: {n: 1}, action: 'n += 1; let n = 7; n += 1;'"], "own"), "#{n: 2}");
    assert_eq!(
        after(RULES, &["own: {time: 1}, action: 'time += 1;'"], "own"),
        "`time` is declared in the model, but this code is also given a `time`"
    );
    assert_eq!(after(RULES, &["own: {n: 1}, fixed: {n: 5}, action: 'own.n += fixed.n'"], "own"), "#{n: 6}");
    assert_eq!(
        after(RULES, &["own: {n: 1}, fixed: {n: 5}, action: 'n = 2'"], "own"),
        "`n` is in both `own` and `fixed`"
    );
}

#[test]
fn code_writes_only_what_its_signature_allows() {
    for (cell, message) in [
        ("fixed: {k: [1]}, action: 'k.push(2)'", "this code may read `fixed`, but not change them"),
        ("own: {n: 1}, test: 'n = 2; true'", "this code may read `own`, but not change them"),
        ("action: 'time = 1.0'", "`time` cannot be changed"),
        ("action: 'c.total = 1.0'", "unknown variable `c`"),
        ("action: 'trace(\"a\", \"b\", \"c\")'", "unknown function `trace`"),
        ("test: 'random() < 1'", "`random` draws a random number, which this code may not"),
        ("own: {n: 1}, action: 'fn f() { n } f()'", "unknown variable `n`"),
    ] {
        assert_eq!(after(RULES, &[cell], "own"), message);
    }
}

#[test]
fn one_piece_of_code_is_compiled_for_each_shape() {
    let rules = "programs: {main: R}
rules: {R: {match: (a:Cell), order: {min: rank(a)}, each: {match: (c:Cell), do: 'c.total = run(a.amount, c.own)'}}}";
    let cells = ["amount: E / 2", "own: {E: 3}", "own: {s: a, E: 3.0}", "own: {E: 5}"];
    assert_eq!(after(rules, &cells, "total"), "0.0 1.0 1.5 2.0");
    assert_eq!(after(rules, &["amount: E", "own: {}", "own: {E: 3}"], "total"), "0.0 2.718281828459045 3.0");
}

#[test]
fn results_are_converted_and_tested() {
    let cells = [
        "own: {n: 1}, amount: n",
        "own: {n: 2}, amount: 'if n > 1 { return 7; } 0.5'",
        "test: 'false', amount: 9",
    ];
    assert_eq!(after(RULES, &cells, "total"), "1.0 7.0 0.0");
    assert_eq!(after(RULES, &["amount: 'true'"], "total"), "expected a float, found a bool");
    assert_eq!(after(RULES, &["amount: ''"], "total"), "this code is blank, but must give a float");
}

#[test]
fn a_record_result_fills_in_the_record_that_it_is_given() {
    for (message, expected) in [
        ("''", "#{a: 1.5, b: x}"),
        ("{a: n + 1}", "#{a: 3.0, b: x}"),
        ("'if n > 5 { #{a: 0} } else { #{b: `${n}`} }'", "#{a: 1.5, b: 2}"),
        ("'if n > 5 { #{a: 0} } else if n > 3 { #{b: \"z\"} } else { #{a: 4} }'", "#{a: 4.0, b: x}"),
        ("'switch n { 1 => #{a: 0}, 2 => #{b: \"z\"}, _ => #{} }'", "#{a: 1.5, b: z}"),
        ("'if n == 2 { return #{b: \"r\"}; } #{a: 0}'", "#{a: 1.5, b: r}"),
        ("'if n == 2 { #{b: \"r\"} }'", "#{a: 1.5, b: r}"),
        ("'let r = if n == 2 { #{k: 1} } else { #{k: 0.5} }; #{a: r.k}'", "#{a: 1.0, b: x}"),
        ("{c: 1}", "there is no field `c` in {a: float, b: string}"),
    ] {
        let cell = format!("own: {{n: 2}}, out: {{a: 1.5, b: x}}, message: {message}");
        assert_eq!(after(RULES, &[&cell], "out"), expected, "{message}");
    }
}

#[test]
fn a_rule_can_give_a_record_attribute_a_record_that_is_written_out() {
    let rules =
        |code: &str| format!("programs: {{main: R}}\nrules: {{R: {{match: (c:Cell), do: '{code}'}}}}");
    assert_eq!(after(&rules("c.own = #{n: 1, none: []}"), &["total: 0"], "own"), "#{n: 1, none: []}");
    assert_eq!(
        after(&rules("c.own = if c.total > 0 { c.out } else { #{n: 2} }"), &["total: 0"], "own"),
        "#{n: 2}"
    );
    assert_eq!(after(&rules("c.own = fill(c.own, #{n: 2, m: 3})"), &["own: {n: 0.5}"], "own"), "#{n: 2.0}");
}

#[test]
fn what_code_wrote_is_rolled_back() {
    let rules = RULES.replace("{all: Act}", "[Act, try: [Act, Act, Act]]");
    let cell = "own: {n: [0]}, test: 'n.len() < 4', action: 'n[0] += 1; n.push(5);'";
    assert_eq!(after(&rules, &[cell], "own"), "#{n: [1, 5]}");
}
