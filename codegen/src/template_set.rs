//! A formalism's `export.yaml`, with those that it extends.

use crate::fingerprint;
use crate::folder::stays_inside;
use graphwright_engine::Formalism;
use graphwright_engine::text::yaml::{Document, Fields, Node};
use graphwright_engine::text::{Diagnostic, Diagnostics, Library, Location, Result, Span};
use indexmap::IndexMap;
use std::sync::Arc;

pub struct TemplateSet {
    pub own: Arc<Document>,
    /// Each after those that it extends itself.
    pub extended: Vec<Arc<Document>>,
    /// A later one replaces an earlier one of the same path.
    pub files: Vec<File>,
}

#[derive(Clone)]
pub struct File {
    /// Its path in the crate, and with `.tera` for a template.
    pub path: String,
    pub location: Location,
    pub listed_at: Span,
}

pub fn fields_of(export: &Document) -> Result<Fields<'_>, Diagnostics> {
    export.root().fields("an export", &["doc", "extends", "implements", "prepare", "files", "tables"])
}

impl TemplateSet {
    /// Refuses a set that does not implement the rules of the formalism.
    pub fn read(formalism: &Formalism, library: &Library) -> Result<Self, Diagnostics> {
        let own = export_of(formalism, library)?;
        let fields = fields_of(&own)?;
        let (mut bases, mut extended, mut their_files) = (Vec::new(), Vec::new(), IndexMap::new());
        for name in fields.items("extends") {
            let base = Formalism::read(extended_metamodel(formalism, name)?, &[], library)?;
            let set = Self::read(&base, library).map_err(|errors| at(errors, name))?;
            extended.extend(set.extended.into_iter().chain([set.own]));
            their_files.insert(base.metamodel.name.clone(), set.files);
            bases.push(base);
        }
        fingerprint::confirm(formalism, &bases, fields.require("implements")?)?;
        let mut files = Vec::new();
        for listed in fields.items("files") {
            if listed.scalar().is_some() {
                let path = inner_path(listed)?;
                files.push(File {
                    path: path.into(),
                    location: own.location.sibling(path),
                    listed_at: listed.span(),
                });
            } else {
                files.extend(borrowed_files(listed, &their_files)?);
            }
        }
        Ok(Self { own, extended, files })
    }
}

fn export_of(formalism: &Formalism, library: &Library) -> Result<Arc<Document>> {
    let reference = formalism.metamodel.setting("export").ok_or_else(|| {
        Diagnostic::new(format!("the formalism `{}` has no export templates", formalism.metamodel.name))
            .with_hint("export it from its rules; a metamodel names its templates in `export`")
    })?;
    let location =
        library.templates(reference.text("a bundled name or a path")?, &reference.document.location);
    location.and_then(|location| library.document(&location)).map_err(|error| error.at(&reference.span()))
}

/// Gives a place to the errors that have none.
fn at(errors: Diagnostics, node: Node<'_>) -> Diagnostics {
    Diagnostics(errors.0.into_iter().map(|error| error.at(&node.span())).collect())
}

fn extended_metamodel(formalism: &Formalism, name: Node<'_>) -> Result<Arc<Document>> {
    let wanted = name.text("the name of a metamodel")?;
    let extended = || formalism.metamodel.documents.iter().rev().skip(1);
    extended().find(|document| document.declared_name() == Some(wanted)).cloned().ok_or_else(|| {
        name.error(format!("`{}` extends no metamodel named `{wanted}`", formalism.metamodel.name))
            .suggesting(wanted, extended().filter_map(|document| document.declared_name()))
    })
}

fn inner_path(node: Node<'_>) -> Result<&str> {
    let path = node.text("a path")?;
    if !stays_inside(path) {
        return Err(node.error("this path leaves the folder of the templates"));
    }
    Ok(path)
}

/// What an entry with `of` takes from an extended set.
fn borrowed_files(entry: Node<'_>, sets: &IndexMap<String, Vec<File>>) -> Result<Vec<File>, Diagnostics> {
    let fields = entry.fields("files of other templates", &["of", "only", "into"])?;
    let of = fields.require("of")?;
    let name = of.text("the name of a metamodel")?;
    let all = sets
        .get(name)
        .ok_or_else(|| of.error(format!("`{name}` is not in `extends`")).suggesting(name, sets.keys()))?;
    let mut files = if fields.get("only").is_some() { Vec::new() } else { all.clone() };
    for listed in fields.items("only") {
        let path = listed.text("the path of a file")?;
        let file = all.iter().rfind(|file| file.path == path).ok_or_else(|| {
            let error = listed.error(format!("the templates of `{name}` have no file `{path}`"));
            error.suggesting(path, all.iter().map(|file| &file.path))
        })?;
        files.push(file.clone());
    }
    if let Some(folder) = fields.get("into").map(inner_path).transpose()? {
        for file in &mut files {
            file.path = format!("{folder}/{}", file.path.rsplit('/').next().unwrap_or_default());
        }
    }
    Ok(files)
}
