//! Diagnostics on standard error, and in JSON.

pub use graphwright::driver::print_diagnostics as diagnostics;
use graphwright::engine::text::{Diagnostic, Span};
use serde_json::Value as Json;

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
