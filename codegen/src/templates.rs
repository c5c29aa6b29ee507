//! A formalism's `export.yaml`, and the Tera templates that it lists.

use crate::tables::Table;
use crate::{Package, fingerprint};
use graphwright_engine::Formalism;
use graphwright_engine::model::Model;
use graphwright_engine::run::{Settings, run};
use graphwright_engine::text::{Diagnostic, Diagnostics, Library, Location, Result, Span};
use std::error::Error;
use std::path::{Component, Path};

pub struct Templates {
    /// The program that makes the state from which the exported simulator starts.
    prepare: Option<String>,
    files: Vec<File>,
    pub tables: Vec<Table>,
}

struct File {
    /// Its path in the crate, and with `.tera` for a template.
    path: String,
    location: Location,
    listed_at: Span,
}

impl Templates {
    pub fn read(formalism: &Formalism, library: &Library) -> Result<Self, Diagnostics> {
        let reference = formalism.metamodel.setting("export").ok_or_else(|| {
            Diagnostic::new(format!("the formalism `{}` has no export templates", formalism.metamodel.name))
                .with_hint(
                    "`run` without `--native` applies its rules; a metamodel names its templates in `export`",
                )
        })?;
        let location =
            library.templates(reference.text("a bundled name or a path")?, &reference.document.location);
        let document = location
            .and_then(|location| library.document(&location))
            .map_err(|error| error.at(&reference.span()))?;
        let fields =
            document.root().fields("an export", &["doc", "implements", "prepare", "files", "tables"])?;
        fingerprint::confirm(formalism, fields.require("implements")?)?;
        let mut files = Vec::new();
        for listed in fields.items("files") {
            let path = listed.text("the path of a file")?;
            if !Path::new(path).components().all(|part| matches!(part, Component::Normal(_))) {
                return Err(listed.error("this path leaves the folder of the templates").into());
            }
            files.push(File {
                path: path.into(),
                location: document.location.sibling(path),
                listed_at: listed.span(),
            });
        }
        let prepare = fields.get("prepare").map(|name| name.text("the name of a program")).transpose()?;
        let tables = Table::read_all(fields, &formalism.rules.context(&formalism.metamodel))?;
        Ok(Self { prepare: prepare.map(Into::into), files, tables })
    }

    pub fn prepare(&self, formalism: &Formalism, model: Model) -> Result<Model> {
        let Some(program) = &self.prepare else { return Ok(model) };
        let prepared = run(&formalism.rules, model, program, Settings::default())?;
        prepared.problem.map_or(Ok(prepared.model), Err)
    }

    /// Adds each listed file to the package. The templates see the tables, and `package`.
    pub fn render(&self, tables: &serde_json::Value, library: &Library, package: &mut Package) -> Result<()> {
        let mut context = tera::Context::from_serialize(tables).map_err(|error| describe(&error))?;
        context.insert("package", &package.name);
        let mut tera = tera::Tera::new();
        // In Rust a model's text can then end neither a string nor a line comment.
        tera.set_escape_fn(|text, out| write!(out, "{}", text.escape_debug()));
        for File { path, location, listed_at } in &self.files {
            let source = library.read(location).map_err(|error| error.at(listed_at))?;
            match path.strip_suffix(".tera") {
                Some(path) => {
                    let text = tera.render_str(&source.text, &context, path.ends_with(".rs"));
                    package.add(path, text.map_err(|error| describe(&error).at(listed_at))?);
                }
                None => package.add(path, &source.text),
            }
        }
        Ok(())
    }
}

fn describe(error: &tera::Error) -> Diagnostic {
    let causes = std::iter::successors(Some(error as &dyn Error), |&error| error.source());
    causes.fold(Diagnostic::new("this template cannot be rendered"), |report, cause| {
        report.with_note(cause.to_string())
    })
}
