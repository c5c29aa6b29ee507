//! The Graphwright engine: metamodels, typed graphs, rewriting rules and their interpreter.
//!
//! Each module uses only those listed before it:
//!
//! | module | job |
//! | --- | --- |
//! | [`text`] | files, YAML and diagnostics |
//! | [`ids`], [`value`] | typed indexes; values and their types |
//! | [`metamodel`] | node types, edge types and attributes |
//! | [`graph`] | the store, its indexes and its undo log |
//! | [`model`] | a graph as a file, and its snapshots |
//! | [`compare`] | isomorphism, and the difference between two models |
//! | [`expr`] | Rhai lowered to a typed form, and its evaluator |
//! | [`pattern`] | patterns, their plans and their matches |
//! | [`rules`] | rules, checks and programs |
//! | [`run`] | the interpreter |
//! | [`native`] | where an export's Rust meets the rules |
//! | [`explain`] | why a rule matches, or why it does not |
//! | [`view`] | pictures of models, metamodels and rules |
//!
//! [`Formalism`] joins them: it loads a file with all that it names, and checks and draws models.
//! A [`Lowering`] turns its models into those of another, in which they run.
//! [`cases`] runs users' tests on one, and [`starter`] begins a new one. [`schema`] describes its files
//! to editors.

// Some of what the tools need has no other user.
#![cfg_attr(not(feature = "tools"), allow(dead_code, unused_imports, unused_macros))]

#[cfg(feature = "tools")]
pub mod cases;
mod checking;
#[cfg(feature = "tools")]
pub mod compare;
#[cfg(feature = "tools")]
pub mod explain;
pub mod expr;
mod formalism;
pub mod graph;
pub mod ids;
mod lowering;
pub mod metamodel;
pub mod model;
pub mod native;
pub mod pattern;
#[cfg(feature = "tools")]
mod preparation;
mod review;
pub mod rules;
pub mod run;
#[cfg(feature = "tools")]
pub mod schema;
#[cfg(feature = "tools")]
pub mod starter;
pub mod text;
pub mod value;
#[cfg(feature = "tools")]
pub mod view;

pub use formalism::{Content, Formalism, named_metamodel};
pub use lowering::Lowering;
pub use petgraph;

/// The manifest and the `src` folder of this crate.
#[cfg(feature = "sources")]
pub static SOURCES: (&str, include_dir::Dir<'_>) =
    (include_str!("../Cargo.toml"), include_dir::include_dir!("$CARGO_MANIFEST_DIR/src"));
