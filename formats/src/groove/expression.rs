//! GROOVE's data, and its operators as code.

use serde_json::Value as Json;

/// The longest expression, which bounds how deep one nests.
pub const MAX_LENGTH: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sort {
    Int,
    Real,
    Bool,
    String,
}

impl Sort {
    pub const ALL: [Self; 4] = [Self::Int, Self::Real, Self::Bool, Self::String];

    pub fn of(prefix: &str) -> Option<Self> {
        ["int", "real", "bool", "string"].iter().position(|it| *it == prefix).map(|index| Self::ALL[index])
    }

    /// In a metamodel.
    pub fn name(self) -> &'static str {
        ["int", "float", "bool", "string"][self as usize]
    }
}

/// Such as `3`, `int:3` or `"text"`.
pub fn constant(text: &str) -> Option<(Sort, Json)> {
    let declared = text.trim().split_once(':').and_then(|(sort, rest)| Some((Sort::of(sort)?, rest)));
    let text = declared.map_or(text, |it| it.1).trim();
    // GROOVE's escapes are fewer than those of JSON.
    let value: Json = serde_json::from_str(text).ok().filter(|_| !text.replace("\\\"", "").contains('\\'))?;
    let sort = match &value {
        Json::Bool(_) => Sort::Bool,
        Json::String(_) => Sort::String,
        Json::Number(number) if number.is_f64() => Sort::Real,
        Json::Number(number) if i32::try_from(number.as_i64()?).is_ok() => Sort::Int,
        _ => return None,
    };
    declared.is_none_or(|it| it.0 == sort).then_some((sort, value))
}

/// Code, and the value nodes that it reads.
#[derive(Clone)]
pub struct Term {
    pub sort: Sort,
    pub code: String,
    pub reads: Vec<usize>,
}

/// What names mean. Errors name the feature that is refused.
pub type Lookup<'a> = dyn FnMut(&str) -> Result<Term, String> + 'a;

/// The infix operators, from the loosest to the tightest.
const INFIX: [&[(&str, &str)]; 6] = [
    &[("|", "or")],
    &[("&", "and")],
    &[("==", "eq"), ("!=", "neq")],
    &[("<=", "le"), (">=", "ge"), ("<", "lt"), (">", "gt")],
    &[("+", "add"), ("-", "sub")],
    &[("*", "mul"), ("/", "div"), ("%", "mod")],
];

pub fn operation(name: &str, arguments: &[Term]) -> Result<Term, String> {
    let symbol = INFIX.iter().copied().flatten().find(|it| it.1 == name).map_or("", |it| it.0);
    let first =
        arguments.first().map(|it| it.sort).filter(|&sort| arguments.iter().all(|it| it.sort == sort));
    let codes: Vec<_> = arguments.iter().map(|it| &*it.code).collect();
    let (sort, code) = match (first, name, &codes[..]) {
        (Some(Sort::Real), ..) => return Err("a calculation with reals".into()),
        (Some(Sort::Int), "div" | "mod", [_, b]) if !b.parse::<i32>().is_ok_and(|it| it != 0) => {
            return Err("a division that may be by zero".into());
        }
        (Some(Sort::Int), "add" | "sub" | "mul" | "div" | "mod", [a, b]) => {
            (Sort::Int, format!("int32({a} {symbol} {b})"))
        }
        (Some(Sort::Int), "neg", [a]) => (Sort::Int, format!("int32(0 - {a})")),
        (Some(Sort::Int), "min" | "max", [a, b]) => (Sort::Int, format!("{name}({a}, {b})")),
        (Some(Sort::Int), "lt" | "le" | "gt" | "ge", [a, b]) | (Some(_), "eq" | "neq", [a, b]) => {
            (Sort::Bool, format!("({a} {symbol} {b})"))
        }
        (Some(Sort::Bool), "and" | "or", [a, b]) => (Sort::Bool, format!("({a} {symbol}{symbol} {b})")),
        (Some(Sort::Bool), "not", [a]) => (Sort::Bool, format!("(!{a})")),
        (Some(Sort::String), "add" | "concat", [a, b]) => (Sort::String, format!("({a} + {b})")),
        _ => return Err(format!("the operation `{name}` on these arguments")),
    };
    Ok(Term { sort, code, reads: arguments.iter().flat_map(|it| it.reads.clone()).collect() })
}

pub fn parse(mut text: &str, lookup: &mut Lookup<'_>) -> Result<Term, String> {
    if text.len() > MAX_LENGTH {
        return Err("so long an expression".into());
    }
    let term = infix(&mut text, 0, lookup)?;
    if text.trim().is_empty() { Ok(term) } else { Err("this expression".into()) }
}

/// Moves past `symbol` if it comes next.
pub fn take(text: &mut &str, symbol: &str) -> bool {
    text.trim_start().strip_prefix(symbol).map(|rest| *text = rest).is_some()
}

fn infix(text: &mut &str, level: usize, lookup: &mut Lookup<'_>) -> Result<Term, String> {
    let Some(operators) = INFIX.get(level) else { return operand(text, lookup) };
    let mut left = infix(text, level + 1, lookup)?;
    while let Some((_, name)) = operators.iter().find(|it| take(text, it.0)) {
        left = operation(name, &[left, infix(text, level + 1, lookup)?])?;
    }
    Ok(left)
}

fn operand(text: &mut &str, lookup: &mut Lookup<'_>) -> Result<Term, String> {
    if let Some((_, name)) = [("!", "not"), ("-", "neg")].iter().find(|it| take(text, it.0)) {
        return operation(name, &[operand(text, lookup)?]);
    }
    if take(text, "(") {
        let inner = infix(text, 0, lookup)?;
        return if take(text, ")") { Ok(inner) } else { Err("this expression".into()) };
    }
    _ = ["int:", "real:", "bool:", "string:"].iter().any(|sort| take(text, sort));
    let rest = text.trim_start();
    let length = match rest.strip_prefix('"') {
        Some(inside) => inside.find('"').map(|at| at + 2),
        None => rest.find(|c: char| !c.is_alphanumeric() && !"_.$".contains(c)),
    };
    let (word, after) = rest.split_at(length.unwrap_or(rest.len()));
    *text = after;
    match constant(word) {
        Some((sort, value)) => Ok(Term { sort, code: value.to_string(), reads: Vec::new() }),
        None if word.is_empty() || after.starts_with('(') => Err("this expression".into()),
        None => lookup(word),
    }
}
