//! Input that is too deep, too large or endless ends in a message or a result, and soon.

use crate::diagnostics::problems;
use crate::expressions::{evaluate, outcome};

fn assert_says(message: &str, wanted: &str) {
    assert!(message.contains(wanted), "expected `{wanted}` in: {message:.300}");
}

fn first_problem(text: &str) -> String {
    problems(&[("case.yaml", text)]).first().map_or("it loads".into(), |problem| problem.message.clone())
}

#[test]
fn yaml_that_nests_or_multiplies() {
    assert_says(&first_problem(&"[".repeat(100_000)), "nest deeper than 200");
    assert_says(&first_problem(&"- ".repeat(100_000)), "nest deeper than 200");
    let levels =
        |line: fn(usize) -> String| format!("a0: &a0 [x]\n{}", (1..300).map(line).collect::<String>());
    assert_says(
        &first_problem(&levels(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1))),
        "aliases add more",
    );
    assert_says(&first_problem(&levels(|n| format!("a{n}: &a{n} [*a{}]\n", n - 1))), "nest deeper than 200");
    assert_says(&first_problem("a: &a [*a]"), "inside the value that it names");
}

#[test]
fn code_that_nests() {
    for (open, close) in [("(", ")"), ("[", "]"), ("{", "}"), ("abs(", ")"), ("`${", "}`"), ("-(", ")")] {
        assert_says(&outcome(&format!("{}1{}", open.repeat(5000), close.repeat(5000))), "nests too deep");
    }
    for link in ["+1", ".abs()"] {
        assert_says(&outcome(&format!("1{}", link.repeat(5000))), "nests too deep");
    }
    assert_says(&outcome(&"1;".repeat(40_000)), "longer than the limit");
}

#[test]
fn code_that_is_long_but_flat() {
    assert_eq!(outcome(&format!("let x = 0; {} x", "x += 1;".repeat(8000))), "8000");
    assert_eq!(outcome(&format!("let t = true; t{}", "&&t".repeat(150))), "true");
    let arms = |count| (0..count).map(|n| format!("{n}=>{},", n + 1)).collect::<String>();
    assert_eq!(outcome(&format!("switch 298 {{ {} _ => 0 }}", arms(299))), "299");
    assert_says(&outcome(&format!("switch 1 {{ {} }}", arms(4000))), "at most 300 arms");
    let cases: String = (1..9000).map(|n| format!("|{n}")).collect();
    assert_eq!(outcome(&format!("switch 8999 {{ 0{cases} => 1, _ => 0 }}")), "1");
}

#[test]
fn types_that_double() {
    assert_says(&outcome(&format!("let a = 1; {}", "let a = #{x: a, y: a};".repeat(60))), "too large");
    assert_says(&outcome(&format!("let a = 1; {}", "let a = [a];".repeat(4000))), "too large");
    assert_says(&outcome("fn f(a) { f(#{x: a, y: a}) } f(1)"), "too large");
    assert_says(&outcome("fn f(a) { f([a]) } f(1)"), "too large");
    assert_says(&outcome("let a = []; a.push(a); a"), "too large");
    let records: String = (1..60).map(|n| format!("  R{n}: {{x: R{0}, y: R{0}}}\n", n - 1)).collect();
    let metamodel =
        format!("name: m\ntypes: {{T: {{attributes: {{a: R59}}}}}}\nrecords:\n  R0: int\n{records}");
    assert_says(&first_problem(&metamodel), "too large");
}

#[test]
fn code_that_never_ends_or_never_stops_growing() {
    for (source, message) in [
        ("loop {}", "endless loop"),
        ("for i in 0..9223372036854775807 {}", "endless loop"),
        ("fn f(n) { if n < 0 { 0 } else { f(n + 1) } } f(0)", "nest deeper than 200"),
        ("let s = \"ab\"; loop { s += s; }", "grew longer"),
        ("let a = [1]; a.pad(9223372036854775807, 0);", "grew longer"),
        ("range(0, 9223372036854775807, 1)", "grew longer"),
    ] {
        let error = evaluate(source).unwrap_err();
        assert_says(&error.message, message);
        assert!(error.is_limit, "{source}");
    }
}

#[test]
fn patterns_that_are_large() {
    let rule = |nodes: usize| {
        let pattern = vec!["(:Transition)-[:takes]->(:Place)"; nodes].join(", ");
        format!("metamodel: net.yaml\nrules:\n  R:\n    match: {pattern}")
    };
    assert_eq!(first_problem(&rule(20)), "it loads");
    assert_says(&first_problem(&rule(100)), "at most 256");
}
