//! The numbers in a case, and expected values whose types only the run shows.

use super::key_span;
use crate::metamodel::Metamodel;
use crate::text::Result;
use crate::text::yaml::{Fields, Node};
use crate::value::{NamedTypes, Type, read_value};
use graphwright_runtime::Data;

pub(super) fn count(node: Node<'_>) -> Result<u64> {
    let count = node.plain().and_then(|text| text.replace('_', "").parse().ok());
    count.ok_or_else(|| node.expected("a whole number of at least 0"))
}

pub(super) fn float(node: Node<'_>) -> Result<f64> {
    read_value(node, Type::Float, &NamedTypes::default()).map(|value| value.as_float())
}

pub(super) fn at_least_zero(node: Node<'_>) -> Result<f64> {
    Some(float(node)?).filter(|number| *number >= 0.0).ok_or_else(|| node.expected("a number of at least 0"))
}

/// Refuses a key that only a timed formalism can honour.
pub(super) fn require_clock(fields: Fields<'_>, key: &str, metamodel: &Metamodel) -> Result<()> {
    if fields.get(key).is_some() && metamodel.time.is_none() {
        let message = format!("`{key}` needs a clock, and the metamodel `{}` has none", metamodel.name);
        return Err(key_span(fields, key).error(message));
    }
    Ok(())
}

/// Lists and maps of text. The value that it is compared with decides what the text means.
pub(super) fn as_written(node: Node<'_>) -> Data {
    if node.is_list() {
        Data::List(node.items().map(as_written).collect())
    } else if node.is_map() {
        Data::map(node.pairs().map(|(key, value)| (key.scalar().unwrap_or(""), as_written(value))))
    } else {
        Data::text(node.scalar().unwrap_or(""))
    }
}

/// What [`as_written`] read, without the quotes that would make its numbers look like strings.
pub(super) fn show(written: &Data) -> String {
    let join = |parts: Vec<String>| parts.join(", ");
    match written {
        Data::List(items) => format!("[{}]", join(items.iter().map(show).collect())),
        Data::Map(entries) => {
            format!(
                "{{{}}}",
                join(entries.iter().map(|(key, value)| format!("{key}: {}", show(value))).collect())
            )
        }
        text => text.to_string(),
    }
}

/// A float as a model or a trace spells it.
pub(super) fn number(text: &str) -> Option<f64> {
    text.trim().to_lowercase().replace(".inf", "inf").replace(".nan", "nan").replace('_', "").parse().ok()
}

/// How far a number may be from the expected one.
#[derive(Clone, Copy)]
pub(super) struct Tolerance(pub f64);

impl Tolerance {
    pub fn is_near(self, expected: f64, found: f64) -> bool {
        expected == found || (expected - found).abs() <= self.0 || (expected.is_nan() && found.is_nan())
    }

    pub fn agrees(self, written: &Data, found: &Data) -> bool {
        match (written, found) {
            (Data::Text(text), Data::Float(found)) => {
                number(text).is_some_and(|expected| self.is_near(expected, *found))
            }
            // A float cannot tell large ints apart.
            (Data::Text(text), Data::Int(found)) => match text.trim().replace('_', "").parse::<i64>() {
                Ok(expected) => expected.abs_diff(*found) as f64 <= self.0,
                Err(_) => self.agrees(written, &Data::Float(*found as f64)),
            },
            // Spreadsheets write `TRUE`.
            (Data::Text(text), Data::Bool(found)) => text.trim().eq_ignore_ascii_case(&found.to_string()),
            (Data::Text(text), found) => **text == found.to_string(),
            (Data::List(expected), Data::List(found)) => {
                expected.len() == found.len() && expected.iter().zip(found).all(|(a, b)| self.agrees(a, b))
            }
            (Data::Map(expected), Data::Map(entries)) => {
                let by_key: std::collections::HashMap<_, _> =
                    entries.iter().map(|(key, value)| (key, value)).collect();
                expected.len() == entries.len()
                    && expected.iter().all(|(key, a)| by_key.get(key).is_some_and(|b| self.agrees(a, b)))
            }
            _ => false,
        }
    }
}
