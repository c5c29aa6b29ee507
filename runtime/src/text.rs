//! Strings. Lengths and positions count characters.

use crate::budget::allow_length;
use crate::{Fault, List};
pub use arcstr::literal;

/// An immutable string that is cheap to copy.
pub type Text = arcstr::ArcStr;

pub fn concat(parts: &[Text]) -> Result<Text, Fault> {
    allow_length(parts.iter().map(|part| part.len()).sum())?;
    Ok(parts.concat().into())
}

pub fn len(text: &Text) -> i64 {
    text.chars().count() as i64
}

pub fn is_empty(text: &Text) -> bool {
    text.is_empty()
}

pub fn contains(text: &Text, part: &Text) -> bool {
    text.contains(part.as_str())
}

pub fn starts_with(text: &Text, part: &Text) -> bool {
    text.starts_with(part.as_str())
}

pub fn ends_with(text: &Text, part: &Text) -> bool {
    text.ends_with(part.as_str())
}

/// Where `part` first occurs, or -1.
pub fn index_of(text: &Text, part: &Text) -> i64 {
    let found = text.find(part.as_str()).filter(|_| !text.is_empty());
    found.map_or(-1, |at| text[..at].chars().count() as i64)
}

/// Up to `length` characters from `start`, which counts from the end if it is negative.
pub fn sub_string(text: &Text, start: i64, length: i64) -> Text {
    let start = if start < 0 { (len(text) + start).max(0) } else { start };
    text.chars().skip(start as usize).take(length.max(0) as usize).collect::<String>().into()
}

pub fn to_upper(text: &Text) -> Text {
    text.to_uppercase().into()
}

pub fn to_lower(text: &Text) -> Text {
    text.to_lowercase().into()
}

pub fn split(text: &Text, separator: &Text) -> List<Text> {
    if text.is_empty() {
        return List::from([text.clone()]);
    }
    text.split(separator.as_str()).map(Text::from).collect()
}

pub fn join(parts: &List<Text>, separator: &Text) -> Result<Text, Fault> {
    allow_length(parts.iter().map(|part| part.len() + separator.len()).sum())?;
    Ok(parts.iter().map(Text::as_str).collect::<Vec<_>>().join(separator).into())
}

pub fn parse_int(text: &Text) -> Result<i64, Fault> {
    text.trim().parse().map_err(|_| Fault::new(format!("{text:?} is not an int")))
}

pub fn parse_float(text: &Text) -> Result<f64, Fault> {
    text.trim().parse().map_err(|_| Fault::new(format!("{text:?} is not a float")))
}

/// Lets a string through if it is one of an enum's values.
pub fn one_of(text: Text, values: &[impl AsRef<str>]) -> Result<Text, Fault> {
    let values = || values.iter().map(AsRef::as_ref);
    if values().any(|value| text == value) {
        return Ok(text);
    }
    Err(Fault::new(format!("{text:?} is not one of {}", values().collect::<Vec<_>>().join(", "))))
}

/// Rhai's `throw`.
pub fn throw(message: &Text) -> Result<std::convert::Infallible, Fault> {
    Err(Fault::new(message.as_str()))
}
