//! A model file, and the files that it imports.

use crate::metamodel::{Metamodel, read_named_types};
use crate::text::yaml::{Document, Fields, Node};
use crate::text::{Diagnostic, Diagnostics, Location, Result};
use crate::value::NamedTypes;
use std::sync::Arc;

pub const MODEL_KEYS: [&str; 7] = ["metamodel", "doc", "imports", "enums", "records", "state", "nodes"];

pub(super) fn fields_of(document: &Document) -> Result<Fields<'_>, Diagnostics> {
    if document.root().get("cases").is_some() {
        let error = Diagnostic::new(format!("{} is a test file, not a model", document.file.name));
        return Err(error.with_hint("`graphwright test` runs its cases").into());
    }
    document.root().fields("a model", &MODEL_KEYS)
}

/// The files that `file` imports, directly or not, each once and after those that it imports itself.
pub(super) fn imported(file: Fields<'_>, metamodel: &Metamodel) -> Result<Vec<Arc<Document>>, Diagnostics> {
    fn gather(
        from: Node<'_>,
        metamodel: &Metamodel,
        seen: &mut Vec<Location>,
        all: &mut Vec<Arc<Document>>,
    ) -> Result<()> {
        for path in from.get("imports").into_iter().flat_map(Node::items) {
            let location =
                metamodel.library.model(path.text("the path of a model")?, &from.document.location);
            if !seen.contains(&location.canonical()) {
                seen.push(location.canonical());
                let document =
                    metamodel.library.document(&location).map_err(|error| error.at(&path.span()))?;
                document
                    .root()
                    .get("metamodel")
                    .map(|named| metamodel.confirm(named, "nodes"))
                    .transpose()?;
                stacker::maybe_grow(1 << 17, 1 << 22, || gather(document.root(), metamodel, seen, all))?;
                all.push(document);
            }
        }
        Ok(())
    }
    let mut all = Vec::new();
    gather(file.node, metamodel, &mut vec![file.node.document.location.canonical()], &mut all)?;
    Ok(all)
}

/// The types that the metamodel names, and the enums and records of these files.
pub(super) fn named_types(files: &[Fields<'_>], metamodel: &Metamodel) -> Result<NamedTypes, Diagnostics> {
    let (mut named, mut errors) = (metamodel.named_types.clone(), Diagnostics::default());
    files.iter().try_for_each(|&file| read_named_types(file, &mut named, &mut errors))?;
    errors.finish().map(|()| named)
}
