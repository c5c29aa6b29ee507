//! The text that users write: where it comes from, its YAML structure, and errors that point at it.

mod diagnostic;
mod files;
mod snippet;
mod source;
pub mod yaml;

pub use diagnostic::{Diagnostic, Diagnostics, Result, Severity, near_miss, suggest};
pub use files::{Library, Location, Translation, has_ending};
pub use snippet::Snippet;
pub use source::{SourceFile, Span};
