//! Expressions, against Rhai's own evaluator.

use crate::programs::Program;
use crate::support::{for_seeds, formalism, model};
use graphwright_engine::expr::{Effects, Evaluator, Expr, Kind, Scope, parse_script};
use graphwright_engine::text::{Result, Snippet, SourceFile};
use graphwright_engine::value::{Type, Value};
use graphwright_runtime::ToData;
use rhai::Dynamic;
use std::cell::Cell;

pub fn lower(source: &str) -> Result<Expr> {
    let (ast, functions) =
        parse_script(&Snippet::new(source, SourceFile::new("code", source).span(0..source.len())))?;
    Scope::new(None, functions).lower(&ast, None, Effects::DRAW)
}

fn execute(expr: &Expr) -> Result<Value> {
    let mut evaluator = Evaluator::new(model(&formalism("name: m", ""), "{}"), Vec::new());
    evaluator.value(expr).map_err(|unwind| evaluator.fault(unwind))
}

pub fn evaluate(source: &str) -> Result<Value> {
    execute(&lower(source)?)
}

/// The text of the value, or the message of the error.
pub fn outcome(source: &str) -> String {
    evaluate(source).map_or_else(|error| error.message.clone(), |value| value.show().to_string())
}

fn oracle() -> rhai::Engine {
    let mut engine = rhai::Engine::new();
    engine.set_max_expr_depths(0, 0).set_max_call_levels(50).set_max_operations(1_000_000);
    engine
}

fn is_same(ours: &Value, theirs: &Dynamic) -> bool {
    let has_entries = |entries: Vec<(&str, &Value)>| {
        theirs.as_map_ref().is_ok_and(|map| {
            map.len() == entries.len()
                && entries.iter().all(|(key, value)| map.get(*key).is_some_and(|other| is_same(value, other)))
        })
    };
    match ours {
        Value::Bool(value) => theirs.as_bool() == Ok(*value),
        Value::Int(value) => theirs.as_int() == Ok(*value),
        Value::Float(value) => {
            theirs.as_float().is_ok_and(|it| it == *value || it.is_nan() && value.is_nan())
        }
        Value::Str(text) => theirs.is_string() && theirs.to_string() == **text,
        Value::List(items) => theirs.as_array_ref().is_ok_and(|others| {
            others.len() == items.len() && items.iter().zip(others.iter()).all(|(a, b)| is_same(a, b))
        }),
        Value::Map(map) => has_entries(map.iter().map(|(key, value)| (key.as_str(), value)).collect()),
        Value::Record(record) => {
            has_entries(record.fields().map(|(key, _, value)| (key.as_str(), value)).collect())
        }
        _ => theirs.is_unit(),
    }
}

/// The code generator prints types as they stand, so each must be known and agree with its parts.
fn assert_exactly_typed(expr: &Expr, locals: &[(String, Type)], calls: &mut Vec<usize>) {
    let local = |index: &u16| locals[usize::from(*index)].1;
    let gives = |part: &Expr, ty: Type| part.ty == ty || part.ty == Type::Never;
    let agrees = match (&expr.kind, expr.ty) {
        (Kind::Routine(routine), _) => return assert_exactly_typed(&routine.body, &routine.locals, calls),
        (Kind::Call(function, arguments), ty) => {
            let routine = function.routine();
            if !calls.contains(&std::ptr::from_ref(routine).addr()) {
                calls.push(std::ptr::from_ref(routine).addr());
                assert_exactly_typed(&routine.body, &routine.locals, calls);
            }
            gives(&routine.body, ty)
                && arguments.iter().zip(&routine.locals).all(|(given, (_, ty))| given.ty == *ty)
        }
        (Kind::Local(index), ty) => local(index) == ty,
        (Kind::Let(index, value), _) => local(index) == value.ty,
        (Kind::If(parts), ty) => parts[0].ty == Type::Bool && gives(&parts[1], ty) && gives(&parts[2], ty),
        (Kind::Block(parts), ty) => ty == Type::Unit || parts.last().is_some_and(|last| gives(last, ty)),
        (Kind::List(items), Type::List(ty)) => items.iter().all(|item| item.ty == *ty),
        (Kind::Map(entries), Type::Map(ty)) => entries.iter().all(|(_, item)| item.ty == *ty),
        (Kind::Record(fields), Type::Record(shape)) => {
            fields.iter().all(|(index, field)| shape.fields()[usize::from(*index)].1 == field.ty)
        }
        (Kind::List(_) | Kind::Map(_) | Kind::Record(_), _) => false,
        (Kind::Item(parts), ty) => [Type::list(ty), Type::map(ty)].contains(&parts[0].ty),
        (Kind::Arithmetic(_, pair), ty) => pair.iter().all(|operand| operand.ty == ty),
        (Kind::Compare(_, pair), _) => pair[0].ty == pair[1].ty,
        _ => true,
    };
    assert!(
        agrees && !expr.ty.mentions(&|ty| ty == Type::Unknown),
        "{}",
        expr.span.error(expr.ty.to_string())
    );
    expr.children().into_iter().for_each(|child| assert_exactly_typed(child, locals, calls));
}

/// Whether it gives a value, in both.
fn assert_as_in_rhai(rhai: &rhai::Engine, source: &str) -> bool {
    let expr = lower(source).unwrap_or_else(|error| panic!("{source}\n{error}"));
    assert_exactly_typed(&expr, &[], &mut Vec::new());
    match (execute(&expr), rhai.eval::<Dynamic>(source)) {
        (Ok(ours), Ok(theirs)) if is_same(&ours, &theirs) => true,
        (Err(_), Err(_)) => false,
        (ours, theirs) => panic!("{source}\nours: {:?}\nRhai: {theirs:?}", ours.map(|value| value.show())),
    }
}

#[test]
fn generated_programs_give_what_rhai_gives() {
    let (rhai, counts) = (oracle(), [Cell::new(0), Cell::new(0)]);
    for_seeds(1500, |seed| {
        counts[usize::from(assert_as_in_rhai(&rhai, &Program::generate(seed).source()))]
            .update(|count| count + 1);
    });
    let [failed, finished] = counts.map(Cell::into_inner);
    assert!(finished > failed && failed > finished / 20, "{finished} finished and {failed} failed");
}

fn assert_all_as_in_rhai(sources: &[&str]) {
    let rhai = oracle();
    for source in sources {
        assert!(assert_as_in_rhai(&rhai, source), "{source} fails");
    }
}

#[test]
fn later_uses_show_types() {
    assert_all_as_in_rhai(&[
        "let a = []; for i in 0..3 { if a.len() > 0 { a.push(a[-1] * 2); } else { a.push(1); } } a",
        "let a = [[]]; a[0].push(\"x\"); a",
        "let a = []; let b = a; b.push(1); a.push(2); [a, b]",
        "let r = #{items: []}; r.items.push(0.5); r",
        "let m = #{}; for w in \"a b a\".split(\" \") { m[w] = (m[w] ?? 0) + 1; } m",
        "let m = #{}; m.x = 1; m.y = 2; m",
        "let m = #{}; m[\"k\"] = []; m[\"k\"].push(1); m",
        "fn even(n) { if n == 0 { true } else { odd(n - 1) } } fn odd(n) { n != 0 && even(n - 1) } even(9)",
        "fn fib(n) { if n > 1 { fib(n - 1) + fib(n - 2) } else { n } } fib(12)",
        "fn twice(x) { x + x } #{a: twice(2), b: twice(0.25), c: twice(\"ab\")}",
        "fn up(n) { if n == 0 { return []; } let a = up(n - 1); a.push(n); a } up(3)",
        "fn root(n) { let i = 0; loop { if i * i >= n { return i; } i += 1; } } root(50)",
        "let x = 1; let x = `${x}`; { let x = 2.5; } x",
    ]);
}

#[test]
fn a_list_or_map_that_stays_empty_has_a_type() {
    assert_all_as_in_rhai(&[
        "let a = []; a.len()",
        "[]",
        "`${[[]]}`",
        "[] == []",
        "let m = #{}; m.keys()",
        "fn size(a) { a.len() } size([]) + size([\"x\"])",
        "fn none() { [] } none().is_empty()",
        "let n = 0; for x in [] { n += 1; } n",
    ]);
}

#[test]
fn operands_are_evaluated_once_and_in_rhais_order() {
    assert_all_as_in_rhai(&[
        "let a = [0, 1, 2]; let b = [5, 6, 7]; b[a.pop()] += 1; [a, b]",
        "let a = [1, 2, 3]; let x = a.pop() - a.pop(); [x] + a",
        "let a = [#{p: 1}, #{q: 2}]; let x = a.pop()[\"q\"] ?? 0; [x, a.len()]",
        "let a = [9, 5]; let x = 1 in a.pop()..a.pop(); a.len()",
        "let m = #{p: 1}; m[\"a\"] ?? m[\"b\"] ?? m[\"p\"] ?? 0",
        "let x = 1; x += { x = 10; 2 }; x",
        "let a = [1, 2]; for x in a { a.push(x); } a",
        "let a = [[1]]; let b = a; b[0][0] = 2; [a, b]",
    ]);
}

#[test]
fn literals_keep_their_constant_entries_in_order() {
    assert_all_as_in_rhai(&[
        "let x = 1; #{a: 1, b: x, \"c d\": [#{e: -2}], /* }, */ f: `${#{g: 'g'}.g},`, h: #{},}",
    ]);
    assert_eq!(
        outcome("let x = 2; #{z: 1, y: x, w: #{v: [true], u: 0.5}}").replace('"', ""),
        "#{z: 1, y: 2, w: #{v: [true], u: 0.5}}"
    );
}

#[test]
fn the_body_of_a_function_shows_the_types_of_its_arguments() {
    assert_all_as_in_rhai(&[
        "fn add(a, x) { a.push(x); a } let a = []; #{a: add(a, 1), b: add([], \"s\")}",
        "fn count(m, k) { m[k] = (m[k] ?? 0) + 1; m } let m = #{}; m = count(m, \"a\"); count(m, \"a\")",
        "fn get(m, k) { m[k] ?? 0 } get(#{a: 4}, \"a\")",
    ]);
}

#[test]
fn a_break_in_the_sequence_of_a_for_leaves_the_loop_around_it() {
    assert_all_as_in_rhai(&["fn f() { loop { for i in 0..(if true { break } else { 1 }) {} } } f(); 1"]);
    assert_eq!(
        outcome(
            "fn f() { if false { return 1; } loop { for i in 0..(if true { break } else { 1 }) {} } } f() + 1"
        ),
        "this gives no value"
    );
}

#[test]
fn a_switch_takes_ranges() {
    assert_all_as_in_rhai(&[
        "let a = []; for i in 0..7 { a.push(switch i { 1 => 0, 0..2 | 5..=5 => 1, 3..3 => 2, 2..=9 if i > 3 => 3, _ => 4 }); } a",
    ]);
}

#[test]
fn items_with_other_keys_make_the_items_maps() {
    assert_all_as_in_rhai(&[
        "let a = []; a.push(#{p: 1}); a.push(#{q: 2}); a",
        "[#{p: 1}] + [#{q: 2}]",
        "let a = switch 2 { 0 => #{p: #{x: 1}}, 1 => #{q: #{y: 1}}, _ => #{z: #{y: 2}} }; a",
        "let r = #{a: [#{p: 1}]}; r.a.pop()[\"q\"] ?? 0",
    ]);
    assert_eq!(outcome("let a = [1]; a.push(0.5)"), "expected an int, found a float");
}

#[test]
fn the_empty_string_splits_into_itself() {
    assert_all_as_in_rhai(&[r#"["".split(""), "".split(","), "ab".split("")]"#]);
}

#[test]
fn a_jump_out_of_arguments_ends_the_call() {
    let source = "fn f(x) { x } let n = 0; for i in 0..500 { n += f(if i < 499 { continue } else { i }); } n";
    assert_all_as_in_rhai(&[source]);
}

#[test]
fn intended_differences_from_rhai() {
    let rhai = oracle();
    for (source, ours, theirs) in [
        ("let x = 1; x = \"a\"; x", "expected an int, found a string", "a"),
        ("[1, \"a\"]", "expected an int, found a string", "[1, \"a\"]"),
        ("1.0 / 0.0", "division by zero: 1.0 / 0.0 is infinite", "inf"),
        ("0.1 + 0.2 == 0.3", "false", "true"),
        ("1e15", "1000000000000000.0", "1e15"),
        ("(if true { 1 } else { 0.5 }) / 2", "0.5", "0"),
        ("[1, 0.5]", "[1.0, 0.5]", "[1, 0.5]"),
        ("let a = [1]; a.pop(); a.pop()", "pop on an empty list", ""),
        ("let a = [1]; a.shift(); a.shift()", "shift on an empty list", ""),
        ("let a = [1]; a.remove(1)", "index 1 is outside a list of 1", ""),
        ("let m = #{a: 1}; m[\"b\"]", "the map has no key \"b\"", ""),
        ("let m = #{a: 1}; m.remove(\"b\")", "the map has no key \"b\"", ""),
        ("#{b: 1, a: 2}", "#{\"b\": 1, \"a\": 2}", "#{\"a\": 2, \"b\": 1}"),
        ("let i = 0; do { i += 1; if i < 3 { continue; } } while false; i", "1", "3"),
        ("['a']", "[\"a\"]", "['a']"),
        ("max(sqrt(-1.0), 1.0)", "NaN", "1.0"),
    ] {
        assert_eq!(outcome(source), ours, "{source}");
        assert_eq!(rhai.eval::<Dynamic>(source).unwrap().to_string(), theirs, "{source}");
    }
}

#[test]
fn lists_that_are_written_out_compare_in_turn() {
    assert_eq!(
        outcome("[[1, 9] < [2, 0], [1, 2.5] >= [1, 3], [\"b\", 0] > [\"a\", 1]]"),
        "[true, false, true]"
    );
    assert_eq!(outcome("[1, 1 / 0] < [2, 0]"), "true");
}
