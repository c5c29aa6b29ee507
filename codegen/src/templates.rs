//! A formalism's templates, ready to be rendered.

use crate::Package;
use crate::tables::Table;
use crate::template_set::{File, TemplateSet, fields_of};
use graphwright_engine::Formalism;
use graphwright_engine::model::Model;
use graphwright_engine::run::{Settings, run};
use graphwright_engine::text::{Diagnostic, Diagnostics, Library, Result};
use std::error::Error;

pub struct Templates {
    /// The program that makes the state from which the exported simulator starts.
    prepare: Option<String>,
    files: Vec<File>,
    pub tables: Vec<Table>,
}

impl Templates {
    pub fn read(formalism: &Formalism, library: &Library) -> Result<Self, Diagnostics> {
        let TemplateSet { own, extended, files } = TemplateSet::read(formalism, library)?;
        let fields = fields_of(&own)?;
        let prepare = fields.get("prepare").map(|name| name.text("the name of a program")).transpose()?;
        let (mut tables, context) = (Vec::new(), formalism.rules.context(&formalism.metamodel));
        for document in extended.iter().chain([&own]) {
            tables.extend(Table::read_all(fields_of(document)?, &context)?);
        }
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
