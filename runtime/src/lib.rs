//! What the Graphwright interpreter and its exported simulators share.
//!
//! Every operation that model code can perform is a function here, so both back ends compute,
//! fail and print alike. The rest is what any simulator needs around its model: flags, a trace,
//! an event queue, a report and saved states.

pub mod agenda;
pub mod budget;
pub mod calendar;
pub mod data;
pub mod document;
pub mod fault;
pub mod float;
mod footprint;
pub mod int;
pub mod list;
pub mod map;
pub mod options;
pub mod output;
pub mod progress;
pub mod queue;
pub mod random;
mod record;
pub mod report;
pub mod saved;
pub mod simulator;
pub mod slots;
pub mod text;
pub mod trace;

pub use budget::Budget;
pub use data::{Data, FromData, ToData};
pub use fault::{Fault, Locate, Place};
pub use footprint::Footprint;
pub use list::List;
pub use map::Map;
pub use random::{Stream, Streams};
pub use record::Record;
pub use slab::Slab;
pub use text::Text;

/// The manifest and the `src` folder of this crate.
#[cfg(feature = "sources")]
pub static SOURCES: (&str, include_dir::Dir<'_>) =
    (include_str!("../Cargo.toml"), include_dir::include_dir!("$CARGO_MANIFEST_DIR/src"));
