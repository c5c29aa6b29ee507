//! Writes a model file as YAML or JSON, one node at a time.

use crate::{Data, Streams, Text};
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
    let mut nodes = nodes.peekable();
    match format {
        Format::Yaml => {
            for (key, value) in header.entries() {
                write_entry(out, 0, key, &value)?;
            }
            writeln!(out, "nodes:{}", if nodes.peek().is_none() { " {}" } else { "" })?;
            nodes.try_for_each(|(id, node)| write_entry(out, 2, &id, &node))
        }
        Format::Json => {
            writeln!(out, "{{")?;
            for (key, value) in header.entries() {
                writeln!(out, "  \"{key}\": {},", printable(value.to_json()))?;
            }
            writeln!(out, "  \"nodes\": {{")?;
            while let Some((id, node)) = nodes.next() {
                let comma = if nodes.peek().is_some() { "," } else { "" };
                writeln!(out, "    {}: {}{comma}", quoted(&id), printable(node.to_json()))?;
            }
            writeln!(out, "  }}\n}}")
        }
    }
}

fn write_entry(out: &mut dyn Write, indent: usize, key: &str, value: &Data) -> io::Result<()> {
    let (key, line) = (scalar(key), flow(value));
    let key = if key.len() > LONGEST_BARE_KEY { format!("? {key}\n{:indent$}", "") } else { key };
    let fits = indent + key.len() + line.len() <= LINE_WIDTH;
    match value {
        Data::Map(entries) if !fits && !entries.is_empty() => {
            writeln!(out, "{:indent$}{key}:", "")?;
            entries.iter().try_for_each(|(key, value)| write_entry(out, indent + 2, key, value))
        }
        Data::List(items) if !fits && !items.is_empty() => {
            writeln!(out, "{:indent$}{key}:", "")?;
            items.iter().try_for_each(|item| writeln!(out, "{:indent$}  - {}", "", flow(item)))
        }
        _ => writeln!(out, "{:indent$}{key}: {line}", ""),
    }
}

fn flow(value: &Data) -> String {
    match value {
        Data::Float(value) if value.is_nan() => ".nan".into(),
        Data::Float(value) => format!("{value:?}").replace("inf", ".inf"),
        Data::Text(text) => scalar(text),
        Data::List(items) => format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", ")),
        Data::Map(entries) => {
            let entry = |(key, value): &(Text, Data)| format!("{}: {}", scalar(key), flow(value));
            format!("{{{}}}", entries.iter().map(entry).collect::<Vec<_>>().join(", "))
        }
        Data::Bool(_) | Data::Int(_) => value.to_string(),
    }
}

/// Leaves a string bare only if no YAML reader could take it for anything else.
pub fn scalar(text: &str) -> String {
    const WORDS: [&str; 10] = ["inf", "true", "false", "null", "yes", "no", "on", "off", "y", "n"];
    let is_name = text.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_alphanumeric() || "_./-".contains(c))
        && !WORDS.iter().any(|word| word.eq_ignore_ascii_case(text));
    if is_name { text.into() } else { quoted(text) }
}

fn quoted(text: &str) -> String {
    printable(text.into())
}

/// JSON that is also YAML, which has more characters that it cannot hold raw.
fn printable(json: serde_json::Value) -> String {
    let unprintable = |c: char| c.is_control() || "\u{2028}\u{2029}\u{feff}\u{fffe}\u{ffff}".contains(c);
    let json = json.to_string();
    if !json.contains(unprintable) {
        return json;
    }
    let escape = |c| if unprintable(c) { format!("\\u{:04x}", c as u32) } else { String::from(c) };
    json.chars().map(escape).collect()
}
