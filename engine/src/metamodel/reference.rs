//! Whether a file that names a metamodel can be used with this one.

use super::Metamodel;
use crate::text::yaml::Node;
use crate::text::{Diagnostic, Result};

impl Metamodel {
    pub(crate) fn is_or_extends(&self, name: &str) -> bool {
        self.documents.iter().any(|own| own.declared_name() == Some(name))
    }

    /// It must name a metamodel with the name of this one, or of one that this one extends. `content`
    /// says what the file holds.
    pub(crate) fn confirm(&self, reference: Node<'_>, content: &str) -> Result<()> {
        let written = reference.text("a metamodel")?;
        if self.is_or_extends(written) {
            return Ok(());
        }
        let here = |error: Diagnostic| error.at(&reference.span());
        let location = self.library.metamodel(written, &reference.document.location).map_err(here)?;
        if self.documents.iter().any(|own| own.location == location) {
            return Ok(());
        }
        match self.library.document(&location).map_err(here)?.declared_name() {
            Some(name) if self.is_or_extends(name) => Ok(()),
            _ => Err(reference
                .error(format!(
                    "these {content} are for `{written}`, but the model's metamodel is `{}`",
                    self.name
                ))
                .with_hint("name the same metamodel in both files")),
        }
    }
}
