//! X text as a tree of items, each named after its type in the metamodel.

mod classes;
mod cursor;
mod expression;
mod item;
mod statements;
mod tokens;

pub use classes::{ParsedFile, parse_file};
pub use expression::{Argument, Expression, Form, TypeName};
pub use item::{Field, Item};
