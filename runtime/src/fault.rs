//! Why running code stopped.

use std::fmt;

/// Where a piece of exported code stands in the model file.
#[derive(Debug)]
pub struct Place {
    /// `file:line:column`.
    pub location: &'static str,
    /// The text of that line.
    pub line: &'static str,
}

/// An error in running code. It is one pointer wide, so that results stay in registers.
#[derive(Debug)]
pub struct Fault(Box<Details>);

#[derive(Debug)]
struct Details {
    message: String,
    hint: Option<String>,
    is_limit: bool,
    place: Option<&'static Place>,
}

impl Fault {
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), hint: None, is_limit: false, place: None }))
    }

    /// A fault of code that is not wrong in itself, but went past a limit.
    #[cold]
    pub fn limit(message: impl Into<String>) -> Self {
        let mut fault = Self::new(message);
        fault.0.is_limit = true;
        fault
    }

    #[cold]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    /// Records the place, unless a more precise one is known already.
    #[cold]
    pub fn at(mut self, place: &'static Place) -> Self {
        self.0.place.get_or_insert(place);
        self
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    pub fn is_limit(&self) -> bool {
        self.0.is_limit
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())?;
        if let Some(Place { location, line }) = self.0.place {
            write!(f, "\n  --> {location}\n   | {line}")?;
        }
        self.hint().map_or(Ok(()), |hint| write!(f, "\n   = help: {hint}"))
    }
}

impl std::error::Error for Fault {}

/// Adds a [`Place`] to the fault in a result.
pub trait Locate {
    fn at(self, place: &'static Place) -> Self;
}

impl<T> Locate for Result<T, Fault> {
    #[inline]
    fn at(self, place: &'static Place) -> Self {
        self.map_err(|fault| fault.at(place))
    }
}
