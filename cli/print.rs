//! Diagnostics on standard error, and in JSON.

use graphwright::engine::text::{Diagnostic, Span};
use serde_json::Value as Json;
use std::io::Write;

/// More than this would scroll the first, which matter most, out of sight.
const MOST_SHOWN: usize = 50;

pub fn diagnostics(diagnostics: &[Diagnostic]) {
    let mut text: String =
        diagnostics.iter().take(MOST_SHOWN).map(|diagnostic| diagnostic.render(true) + "\n\n").collect();
    if diagnostics.len() > MOST_SHOWN {
        text += &format!("... and {} more; `check --json` lists them all\n", diagnostics.len() - MOST_SHOWN);
    }
    // There is nowhere left to report a failure of standard error.
    let _ = anstream::stderr().write_all(text.as_bytes());
}

/// The `object`, with the message, the hint and the place of a diagnostic.
pub fn with_diagnostic(mut object: Json, diagnostic: &Diagnostic) -> Json {
    object["message"] = diagnostic.message.as_str().into();
    object["hint"] = diagnostic.hint.as_deref().into();
    with_place(object, diagnostic.span.as_ref())
}

pub fn with_place(mut object: Json, span: Option<&Span>) -> Json {
    object["file"] = span.map(|span| span.file.name.as_str()).into();
    object["line"] = span.map(Span::line).into();
    object["column"] = span.map(Span::column).into();
    object
}
