//! Recognises where YAML has cut, split or reinterpreted embedded code.

use super::document::Kind;
use super::{Node, USE_BLOCK};
use crate::text::{Diagnostic, Result, SourceFile};
use std::sync::Arc;

pub fn syntax(file: &Arc<SourceFile>, offset: usize, cause: &str) -> Diagnostic {
    let span = file.span(offset..file.text.ceil_char_boundary(offset + 1));
    let line = span.excerpt().0;
    let value = line.split_once(": ").map_or("", |(_, value)| value);
    let hint = if line[..line.len() - line.trim_start().len()].contains('\t') {
        "indent with spaces, not tabs".into()
    } else if line.starts_with("```") {
        "remove the Markdown fences around the file".into()
    } else if let Some(at) = file.text.find(":\u{a0}") {
        format!(
            "line {} has a no-break space after a colon; replace it with a plain one",
            file.span(at..at).line()
        )
    } else if value.contains(['(', '!', '`', '"', '=', '$', '<', '>', '&', '*']) || value.contains(": ") {
        format!("if this is a pattern, code or a message, {USE_BLOCK}")
    } else {
        "check the indentation and the brackets here and on the lines above".into()
    };
    span.error(format!("this is not valid YAML: {cause}")).with_hint(hint)
}

pub fn tag(file: &Arc<SourceFile>, offset: usize) -> Diagnostic {
    file.span(offset..file.text.ceil_char_boundary(offset + 1))
        .error("YAML reads a value that starts with `!` as a tag, and tags are not used")
        .with_hint(format!("if this is code, {USE_BLOCK}"))
}

pub fn complex_key(key: Node<'_>) -> Diagnostic {
    key.error("a key must be a name").with_hint(format!("if this is a pattern or code, {USE_BLOCK}"))
}

/// A key without a colon, inside braces, is the rest of the value before it.
pub fn split_at_comma(key: Node<'_>) -> Result<()> {
    if key.rest_of_line().trim_start().starts_with(':') {
        return Ok(());
    }
    Err(key
        .error("YAML split the value at the comma before this, because it is inside braces")
        .with_hint(format!("put the value in quotes, or leave out the braces and {USE_BLOCK}")))
}

/// The hint for a map where text belongs, if the map is text that YAML split at `: `.
pub fn split_at_colon(key: &str) -> Option<String> {
    key.contains(['(', '{', '"', '`', '=', ';']).then(|| format!("YAML split this at `: `: {USE_BLOCK}"))
}

/// Refuses a scalar that YAML has visibly changed, and names a cut that it may have made.
pub fn inspect_code(node: Node<'_>) -> Result<Option<&'static str>> {
    let rest = node.rest_of_line().trim_start();
    let comment = rest.strip_prefix('#').filter(|_| matches!(node.kind(), Kind::Plain | Kind::Missing));
    if comment.is_some_and(|text| text.starts_with(|c: char| !c.is_whitespace()) || text.contains("${")) {
        return Err(node
            .error("YAML cut this at ` #`, and reads the rest of the line as a comment")
            .with_hint(format!("{USE_BLOCK}; a real comment starts with `# `")));
    }
    let span = node.span();
    let mut inner_lines = span.text().trim_end().split(['\r', '\n']).rev().skip(1);
    if node.kind() != Kind::Literal && inner_lines.any(|line| line.contains("//")) {
        return Err(node
            .error("YAML joins these lines into one, so the `//` comment would hide the code after it")
            .with_hint(USE_BLOCK));
    }
    Ok(match node.kind() {
        Kind::Plain if comment.is_some() => Some("YAML cut this at ` #`"),
        Kind::Plain if node.in_flow() && rest.starts_with(',') && is_left_open(span.text()) => {
            Some("YAML cut this at the comma")
        }
        _ => None,
    })
}

/// Whether a bracket or a string is still open at the end.
fn is_left_open(code: &str) -> bool {
    code.matches('(').count() > code.matches(')').count() || code.matches(['"', '`']).count() % 2 == 1
}
