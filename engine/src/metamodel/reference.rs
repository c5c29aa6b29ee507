//! Whether a file that names a metamodel can be used with this one.

use super::Metamodel;
use crate::text::yaml::{Document, Node};
use crate::text::{Diagnostic, Result};

impl Metamodel {
    /// It must name a metamodel with the name of this one, or of one that this one extends. `content`
    /// says what the file holds.
    pub(crate) fn confirm(&self, reference: Node<'_>, content: &str) -> Result<()> {
        let name_in =
            |document: &Document| document.root().get("name").and_then(Node::scalar).map(String::from);
        let written = reference.text("a metamodel")?;
        let has_name = |name: &str| self.documents.iter().any(|own| name_in(own).as_deref() == Some(name));
        if has_name(written) {
            return Ok(());
        }
        let here = |error: Diagnostic| error.at(&reference.span());
        let location = self.library.metamodel(written, &reference.document.location).map_err(here)?;
        if self.documents.iter().any(|own| own.location == location) {
            return Ok(());
        }
        match name_in(&*self.library.document(&location).map_err(here)?) {
            Some(name) if has_name(&name) => Ok(()),
            _ => Err(reference
                .error(format!(
                    "these {content} are for `{written}`, but the model's metamodel is `{}`",
                    self.name
                ))
                .with_hint("name the same metamodel in both files")),
        }
    }
}
