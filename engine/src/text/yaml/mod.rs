//! YAML and JSON as a tree that keeps its places, and refuses what YAML would silently misread.

mod document;
mod json;
mod node;
mod traps;

pub use document::Document;
pub use node::{Fields, Node, is_name};

/// The cure for every way in which YAML misreads code.
pub(super) const USE_BLOCK: &str =
    "write it as a `|` block, with `|` after the key and the text indented on the next line";
