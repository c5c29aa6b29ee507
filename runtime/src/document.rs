//! Writes a model file as YAML or JSON, one node at a time.

use crate::{Data, Streams, Text};
use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::Path;

/// A value is written on one line if it is no longer than this.
const LINE_WIDTH: usize = 100;
/// Outside braces, YAML needs `?` before a longer key.
const LONGEST_BARE_KEY: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Yaml,
    Json,
}

impl Format {
    pub fn of(path: &Path) -> Self {
        let is_json = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"));
        if is_json { Self::Json } else { Self::Yaml }
    }
}

/// What a model file holds beside its nodes.
pub struct Header<'a> {
    pub metamodel: &'a str,
    /// The number in the id of the next node that a rule creates.
    pub fresh: u64,
    pub streams: &'a Streams,
}

impl Header<'_> {
    fn entries(&self) -> [(&'static str, Data); 2] {
        let seed = self.streams.seed();
        let state = [
            ("seed", i64::try_from(seed).map_or_else(|_| Data::text(seed.to_string()), Data::Int)),
            ("fresh", Data::Int(self.fresh as i64)),
            ("streams", self.streams.to_data()),
        ];
        [("metamodel", Data::text(self.metamodel)), ("state", Data::map(state))]
    }
}

pub fn write_model(
    out: &mut dyn Write,
    format: Format,
    header: &Header<'_>,
    nodes: impl Iterator<Item = (Text, Data)>,
) -> io::Result<()> {
    let (mut nodes, mut text) = (nodes.peekable(), String::new());
    match format {
        Format::Yaml => {
            header.entries().iter().for_each(|(key, value)| push_entry(&mut text, 0, key, value));
            text.push_str(if nodes.peek().is_none() { "nodes: {}\n" } else { "nodes:\n" });
        }
        Format::Json => {
            text.push_str("{\n");
            header.entries().iter().for_each(|(key, value)| push_member(&mut text, "  ", key, value, ",\n"));
            text.push_str("  \"nodes\": {\n");
        }
    }
    while let Some((id, node)) = nodes.next() {
        match format {
            Format::Yaml => push_entry(&mut text, 2, &id, &node),
            Format::Json => {
                push_member(&mut text, "    ", &id, &node, if nodes.peek().is_some() { ",\n" } else { "\n" })
            }
        }
        out.write_all(text.as_bytes())?;
        text.clear();
    }
    text.push_str(if format == Format::Json { "  }\n}\n" } else { "" });
    out.write_all(text.as_bytes())
}

/// One line of JSON.
fn push_member(text: &mut String, indent: &str, key: &str, value: &Data, end: &str) {
    text.push_str(indent);
    push_quoted(text, key);
    text.push_str(": ");
    push_flow(text, value, Format::Json);
    text.push_str(end);
}

/// One entry of a YAML block.
fn push_entry(text: &mut String, indent: usize, key: &str, value: &Data) {
    let push_indent = |text: &mut String| text.extend(std::iter::repeat_n(' ', indent));
    let line_start = text.len();
    push_indent(text);
    push_scalar(text, key);
    if text.len() - line_start - indent > LONGEST_BARE_KEY {
        text.insert_str(line_start + indent, "? ");
        text.push('\n');
        push_indent(text);
    }
    let key_end = text.len();
    text.push_str(": ");
    push_flow(text, value, Format::Yaml);
    if text.len() - line_start - ": ".len() <= LINE_WIDTH
        || (value.entries().is_empty() && value.items().is_empty())
    {
        return text.push('\n');
    }
    text.truncate(key_end);
    text.push_str(":\n");
    value.entries().iter().for_each(|(key, value)| push_entry(text, indent + 2, key, value));
    for item in value.items() {
        push_indent(text);
        text.push_str("  - ");
        push_flow(text, item, Format::Yaml);
        text.push('\n');
    }
}

/// A value on one line.
fn push_flow(text: &mut String, value: &Data, format: Format) {
    let (comma, colon, push_string): (_, _, fn(&mut String, &str)) = match format {
        Format::Yaml => (", ", ": ", push_scalar),
        Format::Json => (",", ":", push_quoted),
    };
    match value {
        Data::Text(string) => push_string(text, string),
        Data::List(items) => {
            text.push('[');
            for (index, item) in items.iter().enumerate() {
                text.push_str(if index == 0 { "" } else { comma });
                push_flow(text, item, format);
            }
            text.push(']');
        }
        Data::Map(entries) => {
            text.push('{');
            for (index, (key, value)) in entries.iter().enumerate() {
                text.push_str(if index == 0 { "" } else { comma });
                push_string(text, key);
                text.push_str(colon);
                push_flow(text, value, format);
            }
            text.push('}');
        }
        Data::Float(_) if format == Format::Json => _ = write!(text, "{}", value.to_json()),
        Data::Float(value) if value.is_nan() => text.push_str(".nan"),
        Data::Float(value) if value.is_infinite() => {
            text.push_str(if *value > 0.0 { ".inf" } else { "-.inf" })
        }
        Data::Float(value) => _ = write!(text, "{value:?}"),
        Data::Int(value) => _ = write!(text, "{value}"),
        Data::Bool(value) => _ = write!(text, "{value}"),
    }
}

/// Leaves a string bare only if no YAML reader could take it for anything else.
pub fn scalar(string: &str) -> String {
    let mut text = String::new();
    push_scalar(&mut text, string);
    text
}

fn push_scalar(text: &mut String, string: &str) {
    const WORDS: [&str; 10] = ["inf", "true", "false", "null", "yes", "no", "on", "off", "y", "n"];
    let is_name = string.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && string.chars().all(|c| matches!(c, '_' | '.' | '/' | '-') || c.is_alphanumeric())
        && !WORDS.iter().any(|word| word.eq_ignore_ascii_case(string));
    if is_name { text.push_str(string) } else { push_quoted(text, string) }
}

/// JSON that is also YAML, which has more characters that it cannot hold raw.
fn push_quoted(text: &mut String, string: &str) {
    if string.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\') {
        text.push('"');
        text.push_str(string);
        return text.push('"');
    }
    for c in serde_json::Value::from(string).to_string().chars() {
        if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}') {
            _ = write!(text, "\\u{:04x}", c as u32);
        } else {
            text.push(c);
        }
    }
}
