//! Readable YAML, and the words of the code in it.

use serde_json::Value as Json;
use std::fmt::Write;

/// `code` with some words replaced, but none inside a string.
pub fn with_words(code: &str, mut replace: impl FnMut(&str) -> Option<String>) -> String {
    let (mut result, mut in_string, mut is_escaped) = (String::new(), false, false);
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    for piece in code.split_inclusive(|c| !is_letter(c)) {
        let (word, end) = piece.split_at(piece.find(|c| !is_letter(c)).unwrap_or(piece.len()));
        let replaced = if in_string || result.ends_with('.') { None } else { replace(word) };
        result += replaced.as_deref().unwrap_or(word);
        result += end;
        is_escaped &= word.is_empty();
        in_string ^= end == "\"" && !is_escaped;
        is_escaped = end == "\\" && !is_escaped;
    }
    result
}

pub fn text(document: &Json) -> String {
    let mut text = String::new();
    write(document, 0, &mut text);
    text.trim_start().into()
}

fn is_scalar(value: &Json) -> bool {
    !value.is_array() && !value.is_object()
}

fn scalar(value: &Json, in_list: bool) -> String {
    let is_plain = |text: &&str| {
        let fits = |c: char| {
            c.is_ascii_alphanumeric() || "_.".contains(c) || !in_list && " ()[]<>=!&|+-*:,".contains(c)
        };
        text.starts_with(|c: char| c.is_ascii_alphabetic() || "(_".contains(c))
            && text.chars().all(fits)
            && !text.contains(": ")
            && !text.ends_with([' ', ':'])
            && !["true", "false", "null"].contains(&&*text.to_lowercase())
    };
    value.as_str().filter(is_plain).map_or_else(|| value.to_string(), String::from)
}

/// Continues a line that ends in `:` or `-`.
fn write(value: &Json, depth: usize, text: &mut String) {
    let indent = "  ".repeat(depth);
    match value {
        Json::Object(entries) if !entries.is_empty() => {
            let is_item = text.ends_with('-');
            text.push(if is_item { ' ' } else { '\n' });
            for (index, (key, value)) in entries.iter().enumerate() {
                _ = write!(text, "{}{key}:", if is_item && index == 0 { "" } else { &indent });
                write(value, depth + 1, text);
            }
        }
        Json::Array(items) if items.iter().all(is_scalar) => {
            _ = writeln!(
                text,
                " [{}]",
                items.iter().map(|it| scalar(it, true)).collect::<Vec<_>>().join(", ")
            );
        }
        Json::Array(items) => {
            text.push('\n');
            for item in items {
                _ = write!(text, "{indent}-");
                write(item, depth + 1, text);
            }
        }
        Json::String(lines) if lines.contains('\n') => {
            text.push_str(" |\n");
            lines.lines().for_each(|line| _ = writeln!(text, "{indent}{line}"));
        }
        _ => _ = writeln!(text, " {}", scalar(value, false)),
    }
}
