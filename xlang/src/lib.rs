//! The front end of the X language.
//!
//! | module | job |
//! | --- | --- |
//! | `syntax` | text as a tree of items |
//! | `files`, `names`, `read` | that tree, with the classes that it imports, as a model of `x` |
//! | `node`, `role`, `types` | what such a model says |
//! | `print` | a model as text |
//! | `outline` | what pictures show of its code |
//! | `translate` | statements and expressions as the engine's code |
//! | `continuous` | equations as a program for the solver |
//! | `host` | the last three, as functions that rules call |
//!
//! Checks, instantiation and the lowering to DEVS are the rules in `rules/x/`.

mod continuous;
mod files;
mod host;
mod names;
mod node;
mod outline;
mod print;
mod read;
mod role;
mod syntax;
mod translate;
mod types;

use graphwright_engine::model::Syntax;
use graphwright_engine::text::Library;

const EXTENSIONS: [&str; 2] = ["x", "xl"];

static SYNTAX: Syntax =
    Syntax { metamodel: "x", extensions: &EXTENSIONS, read: read::read, write: print::print };

/// `library` with the syntax of X, and with the functions that its rules call.
pub fn added_to(library: Library) -> Library {
    host::FUNCTIONS.iter().fold(library.with(&SYNTAX), Library::with)
}

/// Runs one level of a recursion whose depth the input decides.
fn deep<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(1 << 17, 1 << 22, level)
}
