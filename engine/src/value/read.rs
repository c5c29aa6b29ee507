//! Reads values from YAML, by a declared type or by their looks.

use super::type_syntax::data_type;
use super::{Code, NamedTypes, Record, Shape, Type, Value, intern, intern_value, read_type};
use crate::text::yaml::Node;
use crate::text::{Result, Snippet};
use std::borrow::Cow;
use std::sync::Arc;

pub fn read_value(node: Node<'_>, ty: Type, named: &NamedTypes) -> Result<Value> {
    let wrong = || node.expected(&ty.describe());
    match ty {
        Type::Bool => node.boolean().map(Value::Bool),
        Type::Int => int(node)?.map(Value::Int).ok_or_else(wrong),
        Type::Float => {
            // JSON has only strings for these.
            let word = node.scalar().filter(|text| matches!(*text, "inf" | "-inf" | "NaN"));
            let value = word.and_then(|word| word.parse().ok()).or_else(|| float(node));
            value.map(Value::Float).ok_or_else(|| wrong().with_hint("write it as in 2, 0.5, 1e-3 or .inf"))
        }
        Type::Str => Ok(Value::Str(intern_value(node.text("a string")?))),
        Type::Enum(choices) => {
            if let Some(value) = choices.values.iter().find(|value| node.scalar() == Some(value)) {
                return Ok(Value::Str(value.clone()));
            }
            let choices: Vec<_> = choices.values.iter().map(|value| (value.as_str(), value)).collect();
            Ok(Value::Str(node.choice(&choices)?.clone()))
        }
        Type::List(item) => {
            let items = node.items().map(|node| read_value(node, *item, named));
            Ok(Value::List(Arc::new(items.collect::<Result<_>>()?)))
        }
        Type::Map(item) => {
            let entry = |(key, value): (Node<'_>, _)| {
                Ok((intern_value(key.text("a key")?), read_value(value, *item, named)?))
            };
            Ok(Value::Map(Arc::new(node.entries("a map")?.map(entry).collect::<Result<_>>()?)))
        }
        Type::Record(shape) => {
            let mut record = ty.zero();
            for (key, value) in node.entries("a record")? {
                let field = shape.find(key.text("a name")?);
                let (index, ty) = field.ok_or_else(|| key.unknown_key("this record", shape.names()))?;
                record.as_record_mut().values_mut()[index] = read_value(value, ty, named)?;
            }
            Ok(record)
        }
        Type::AnyRecord => read_record(node, named).map(Value::Record),
        Type::Code(signature) => {
            let as_fields = signature.result == Type::AnyRecord && node.is_map();
            let snippet = if as_fields { record_code(node)? } else { node.snippet("code")? };
            Ok(Value::Code(Code(Arc::new(snippet))))
        }
        Type::Unit | Type::Never | Type::Unknown | Type::Node(_) | Type::Edge(_) => Err(wrong()),
    }
}

/// Code that gives a record may be a YAML map of expressions, since YAML reads `#{` as a comment.
fn record_code(node: Node<'_>) -> Result<Snippet> {
    let field = |(key, value): (Node<'_>, Node<'_>)| {
        let code = expression(value)?;
        let end = if code.contains("//") { "\n" } else { "" };
        Ok(format!("{}: {}{end}", key.name()?, code.trim()))
    };
    let fields = node.pairs().map(field).collect::<Result<Vec<_>>>()?;
    Ok(Snippet::wrapped("#{", &fields.join(", "), "}", node.span()))
}

/// An expression, or a YAML list of them.
fn expression(node: Node<'_>) -> Result<String> {
    if !node.is_list() {
        return Ok(node.snippet("an expression")?.text);
    }
    Ok(format!("[{}]", node.items().map(expression).collect::<Result<Vec<_>>>()?.join(", ")))
}

/// Reads a record whose fields are typed by their values, or declared as `{type, default}`.
pub fn read_record(node: Node<'_>, named: &NamedTypes) -> Result<Record> {
    let (mut fields, mut values) = (Vec::new(), Vec::new());
    for (key, value) in node.entries("a map of fields with their values")? {
        let (ty, value) = infer_value(value, named)?;
        fields.push((intern(key.name()?), ty));
        values.push(value);
    }
    Ok(Record::new(Shape::new(fields), values))
}

/// Reads a value that has no declared type, or that declares its own as `{type, default}`.
pub fn infer_value(node: Node<'_>, named: &NamedTypes) -> Result<(Type, Value)> {
    let is_declaration = node.pairs().all(|(key, _)| matches!(key.scalar(), Some("type" | "default")));
    if let Some(declared) = node.get("type").filter(|_| is_declaration) {
        let ty = data_type(read_type(declared, named)?).map_err(|error| error.at(&declared.span()))?;
        let value = node.get("default").map_or(Ok(ty.zero()), |value| read_value(value, ty, named))?;
        return Ok((ty, value));
    }
    if node.is_map() {
        let record = read_record(node, named)?;
        return Ok((Type::Record(record.shape()), Value::Record(record)));
    }
    let ty = if node.is_list() { Type::list(item_type(node, named)?) } else { scalar_type(node)? };
    Ok((ty, read_value(node, ty, named)?))
}

fn scalar_type(node: Node<'_>) -> Result<Type> {
    const DECLARE: &str = "give it a first value, or declare it as in `{type: int}`";
    match node.plain() {
        _ if node.is_null() => Err(node.error("this has no value to show its type").with_hint(DECLARE)),
        Some("true" | "false") => Ok(Type::Bool),
        Some(word @ ("True" | "False" | "TRUE" | "FALSE")) => Err(node
            .error(format!("`{word}` is not a bool"))
            .with_hint("write it in lower case, or in quotes for a string")),
        _ if int(node)?.is_some() => Ok(Type::Int),
        _ if float(node).is_some() => Ok(Type::Float),
        Some(text) if text.starts_with(|c: char| c.is_ascii_digit()) => Err(node
            .error(format!("`{text}` is not a number"))
            .with_hint("write a number as in 2, 0.5 or 1e-3, and put a string like this in quotes")),
        _ => Ok(Type::Str),
    }
}

fn item_type(list: Node<'_>, named: &NamedTypes) -> Result<Type> {
    let mut found = None;
    for item in list.items() {
        found = Some(match (found, infer_value(item, named)?.0) {
            (Some(Type::Float), Type::Int) | (Some(Type::Int), Type::Float) => Type::Float,
            (Some(first), other) if first != other && !item.is_map() && !item.is_list() => {
                return Err(item.expected(&first.describe()).with_hint("the items of a list have one type"));
            }
            (first, other) => first.unwrap_or(other),
        });
    }
    found.ok_or_else(|| {
        list.error("an empty list does not show the type of its items")
            .with_hint("declare it, as in `{type: list<float>}`")
    })
}

fn digits(node: Node<'_>) -> Option<Cow<'_, str>> {
    let text = node.plain()?;
    let is_grouped = text.bytes().any(|byte| byte == b'_');
    text.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '+' | '-' | '.'))
        .then(|| if is_grouped { text.replace('_', "").into() } else { text.into() })
}

fn int(node: Node<'_>) -> Result<Option<i64>> {
    use std::num::IntErrorKind::{NegOverflow, PosOverflow};
    let Some(digits) = digits(node) else { return Ok(None) };
    let parsed = digits.strip_prefix("0x").map_or_else(|| digits.parse(), |hex| i64::from_str_radix(hex, 16));
    match parsed {
        Err(error)
            if matches!(error.kind(), PosOverflow | NegOverflow) && !digits.contains(['.', 'e', 'E']) =>
        {
            Err(node
                .error("this does not fit in an int, which has 64 bits")
                .with_hint("add `.0` for a float"))
        }
        other => Ok(other.ok()),
    }
}

fn float(node: Node<'_>) -> Option<f64> {
    match node.plain()? {
        ".inf" | "+.inf" | ".Inf" | ".INF" | "INF" => Some(f64::INFINITY),
        "-.inf" | "-.Inf" | "-.INF" | "-INF" => Some(f64::NEG_INFINITY),
        ".nan" | ".NaN" | ".NAN" => Some(f64::NAN),
        _ => digits(node)?.parse().ok().filter(|value: &f64| value.is_finite()),
    }
}
