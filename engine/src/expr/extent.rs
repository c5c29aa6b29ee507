//! Finds all the text of an expression, whose own span is only its operator or its name.

use super::{Expr, code_length};
use crate::text::Span;

impl Expr {
    /// From its first character to its last.
    pub fn extent(&self) -> Span {
        let (file, mut range) = (&self.span.file, self.span.range());
        self.any(&mut |part| {
            let own = part.span.range();
            range = range.start.min(own.start)..range.end.max(own.end);
            false
        });
        let (text, mut start, mut end) = (&file.text, range.start, range.end);
        // No part has the span of a call's empty brackets, or of a closing one.
        end += if text[end..].starts_with("()") { 2 } else { 0 };
        let (unopened, unclosed) = unmatched(&text[start..end]);
        for _ in 0..unopened {
            start = text[..start].rfind(['(', '[', '{']).unwrap_or(start);
        }
        for _ in 0..unclosed {
            end += code_length(&text[end..], &[')', ']', '}']).map_or(0, |length| length + 1);
        }
        // Nor has any that of the variable before an attribute.
        if let Some(before) = text[..start].strip_suffix('.') {
            start = before.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len();
        }
        file.span(start..end)
    }
}

/// How many brackets close without having opened, and how many stay open.
fn unmatched(mut code: &str) -> (usize, usize) {
    let (mut unopened, mut open) = (0, 0);
    while let Some(at) = code_length(code, &['(', '[', '{', ')', ']', '}']) {
        match code[at..].starts_with(['(', '[', '{']) {
            true => open += 1,
            false if open > 0 => open -= 1,
            false => unopened += 1,
        }
        code = &code[at + 1..];
    }
    (unopened, open)
}
