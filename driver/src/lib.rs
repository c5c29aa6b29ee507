//! A run from the command line: its parameters, its files, its progress and its messages.
//!
//! `graphwright run` and a program that was exported from rules are both this.

mod allocator;
mod export;
mod messages;
mod outputs;
mod parameters;
mod run;

pub use allocator::Allocator;
pub use export::{Export, File, Origin, fingerprint};
pub use graphwright_engine as engine;
pub use messages::print_diagnostics;
pub use outputs::{protect, protect_outputs, protect_sources};
pub use parameters::set_parameters;
pub use run::{Finished, run_to_files};

/// The manifest and the `src` folder of this crate.
#[cfg(feature = "sources")]
pub static SOURCES: (&str, include_dir::Dir<'_>) =
    (include_str!("../Cargo.toml"), include_dir::include_dir!("$CARGO_MANIFEST_DIR/src"));
