//! The limits that turn endless code into an error.

use crate::Fault;

/// Loop rounds and function calls that one piece of code may make each time it runs.
pub const MAX_ROUNDS: u32 = 10_000_000;
/// How deep function calls may nest.
pub const MAX_CALL_DEPTH: u32 = 200;
/// The most items in a list or map, and bytes in a string.
pub const MAX_LENGTH: usize = 10_000_000;

/// What one run of a piece of code has used so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    rounds: u32,
    depth: u32,
}

impl Budget {
    /// Pays for one round of a loop.
    #[inline]
    pub fn round(&mut self) -> Result<(), Fault> {
        self.rounds += 1;
        if self.rounds > MAX_ROUNDS { Err(endless()) } else { Ok(()) }
    }

    /// Pays for a function call, which [`Budget::leave`] ends.
    #[inline]
    pub fn enter(&mut self) -> Result<(), Fault> {
        self.depth += 1;
        if self.depth > MAX_CALL_DEPTH { Err(too_deep()) } else { self.round() }
    }

    /// Ends a function call and hands on its result.
    #[inline]
    pub fn leave<T>(&mut self, result: T) -> T {
        self.depth -= 1;
        result
    }
}

#[cold]
fn too_deep() -> Fault {
    Fault::limit(format!("function calls nest deeper than {MAX_CALL_DEPTH}"))
        .with_hint("give the recursion a case that ends it, or write a loop")
}

#[cold]
fn endless() -> Fault {
    Fault::limit(format!("endless loop: this code did not finish in {MAX_ROUNDS} rounds"))
        .with_hint("make sure that the loop changes what its condition tests")
}

/// Refuses a string, list or map that would grow past [`MAX_LENGTH`].
#[inline]
pub fn allow_length(length: usize) -> Result<(), Fault> {
    if length > MAX_LENGTH { Err(too_long()) } else { Ok(()) }
}

#[cold]
fn too_long() -> Fault {
    Fault::limit(format!("a string, list or map grew longer than {MAX_LENGTH}"))
}
