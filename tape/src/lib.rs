//! Sorted equations as a tape: what `graphwright-equations` writes and `graphwright-numerics` integrates.
//!
//! A [`Program`] is the tape as data, and as text. A [`Tape`] adds what follows from it, and a
//! [`Machine`] evaluates that at one instant.

mod jacobian;
pub mod lu;
mod machine;
mod newton;
mod operation;
mod program;
mod tape;
mod text;

pub use jacobian::Jacobian;
pub use machine::{Failure, Machine};
pub use operation::{Binary, Relation, Unary};
pub use program::{Instruction, Loop, Mode, Output, Program, Register};
pub use tape::{Inputs, Tape};
pub use text::Damaged;

/// The manifest and the `src` folder of this crate.
#[cfg(feature = "sources")]
pub static SOURCES: (&str, include_dir::Dir<'_>) =
    (include_str!("../Cargo.toml"), include_dir::include_dir!("$CARGO_MANIFEST_DIR/src"));

/// Names for a message: the first few in backquotes, and how many more there are.
pub fn enumerate<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 6;
    let mut names = names.into_iter();
    let mut shown: Vec<_> = names.by_ref().take(SHOWN).map(|name| format!("`{name}`")).collect();
    let last = match names.count() {
        0 => shown.pop().unwrap_or_default(),
        more => format!("{more} more"),
    };
    if shown.is_empty() { last } else { format!("{} and {last}", shown.join(", ")) }
}
