//! Loads the formalism and the models that a test file names or holds.

use super::key_span;
use crate::formalism::{Formalism, referenced_metamodel, rule_file};
use crate::metamodel::Metamodel;
use crate::model::{Detail, Interchange, Model, Syntax};
use crate::text::yaml::{Document, Fields, Node};
use crate::text::{Diagnostics, Library, Location, Result, SourceFile};
use graphwright_runtime::document::Format;
use std::path::PathBuf;
use std::sync::Arc;

/// The formalism of a test file, with the rule files that it adds, those of one case, and `extra_rules`.
pub(super) fn formalism(
    file: Fields<'_>,
    case_rules: Option<Node<'_>>,
    extra_rules: &[PathBuf],
    library: &Library,
) -> Result<Formalism, Diagnostics> {
    let metamodel = referenced_metamodel(file.require("metamodel")?, library)?;
    let paths: Vec<_> = file.items("rules").chain(case_rules.into_iter().flat_map(Node::items)).collect();
    let extra = paths.iter().map(|&path| {
        let location = library.rules(path.text("a path")?, &path.document.location);
        library.read(&location).map(|_| location).map_err(|error| error.at(&path.span()))
    });
    let extra = extra.chain(extra_rules.iter().map(|path| Ok(rule_file(path, library))));
    Formalism::read(metamodel, &extra.collect::<Result<Vec<_>>>()?, library)
}

pub(super) fn location(path: Node<'_>) -> Result<Location> {
    Ok(path.document.location.sibling(path.text("a path")?))
}

/// The model that `fields` names in `model` or holds in `nodes`, if it does either.
pub(super) fn read(
    fields: Fields<'_>,
    metamodel: &Arc<Metamodel>,
    library: &Library,
) -> Result<Option<Model>, Diagnostics> {
    let path = match (fields.get("model"), fields.get("nodes")) {
        (None, None) => return Ok(None),
        (None, Some(_)) => return Model::read_nodes(fields, metamodel).map(Some),
        (Some(path), None) if path.is_map() => {
            return Err(path
                .expected("a path")
                .with_hint("a model that is written here goes under `nodes`")
                .into());
        }
        (Some(path), None) => path,
        (Some(_), Some(_)) => {
            let error = key_span(fields, "nodes").error("`model` and `nodes` each give a whole model");
            return Err(error.with_hint("keep one of them").into());
        }
    };
    if let Some(format) = Interchange::of(path.text("a path")?.as_ref(), library) {
        return Ok(Some((format.read)(&location(path)?, metamodel).map_err(|error| error.at(&path.span()))?));
    }
    if let Some(syntax) = Syntax::of(path.text("a path")?.as_ref(), library) {
        if metamodel.own_document().declared_name() != Some(syntax.metamodel) {
            return Err(path
                .error(format!("this is a model of `{}`, not of `{}`", syntax.metamodel, metamodel.name))
                .into());
        }
        library.read(&location(path)?).map_err(|error| error.at(&path.span()))?;
        return (syntax.read)(&location(path)?, metamodel).map(Some);
    }
    let document = library.document(&location(path)?).map_err(|error| error.at(&path.span()))?;
    if let Some(reference) = document.root().get("metamodel") {
        let named = referenced_metamodel(reference, library)?;
        if !named.declared_name().is_some_and(|name| metamodel.is_or_extends(name)) {
            let (found, wanted) = (named.declared_name().unwrap_or_default(), &metamodel.name);
            return Err(path.error(format!("this is a model of `{found}`, not of `{wanted}`")).into());
        }
    }
    Model::read(&document, metamodel).map(Some)
}

/// The model as `check` would read it after a run wrote it, so that findings have places in it.
pub(super) fn written_and_read(model: &Model) -> Result<Model, Diagnostics> {
    let mut text = Vec::new();
    model.write(&mut text, Format::Yaml, Detail::Brief, None)?;
    let file = SourceFile::new("<result>", String::from_utf8_lossy(&text));
    Model::read(&Document::parse(Location::Disk(PathBuf::new()), file)?, model.metamodel())
}
