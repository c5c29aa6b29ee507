//! Pictures of models, metamodels and rules.
//!
//! ```text
//! model + views ─┐
//! metamodel ─────┼─▶ Picture ─▶ DOT ─▶ Graphviz ─▶ SVG, PNG, PDF
//! rules ─────────┘
//! ```

mod arrange;
pub(crate) mod attributes;
mod classes;
mod detours;
mod dot;
mod graphviz;
mod label;
mod look;
mod model;
mod nesting;
mod picture;
mod read;
mod rules;
mod scenes;
mod sketch;
mod states;

pub use classes::draw_metamodel;
pub use graphviz::{Format, Rendered};
pub use model::draw_model;
pub use picture::Picture;
pub use read::{EDGE_VIEW_KEYS, NODE_VIEW_KEYS, VIEW_KEYS, Views};
pub use rules::draw_rules;
pub use scenes::{Fate, Piece, Scene, draw_scenes};
pub use states::{DrawnState, draw_in_turn, draw_states};
