//! The formats of other tools, which hold models and states of any metamodel that they can express.

use super::Model;
use crate::metamodel::Metamodel;
use crate::text::{Library, Location, Result, has_ending};
use std::path::Path;
use std::sync::Arc;

/// A program adds one to its library with [`Library::with`].
pub struct Interchange {
    /// The endings of its files, without the dot.
    pub extensions: &'static [&'static str],
    /// Where the metamodel of a file is, if the user does not say.
    pub metamodel: fn(&Location, &Library) -> Result<Location>,
    pub read: fn(&Location, &Arc<Metamodel>) -> Result<Model>,
    /// The text of a file in this folder. Without one, the paths in it are absolute.
    pub write: fn(&Model, Option<&Path>) -> Result<String>,
}

impl Interchange {
    /// That of the file, by its ending.
    pub fn of(path: &Path, library: &Library) -> Option<&'static Self> {
        library.additions::<Self>().find(|format| has_ending(path, format.extensions))
    }
}
