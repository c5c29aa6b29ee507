//! Exports a model as a standalone Rust crate, [from its rules](export_from_rules) or through the
//! templates that its formalism brings:
//!
//! ```text
//! model ─prepare─▶ start state ─┬─ model.json
//!                               └─ tables ─┬─ templates ─▶ the simulator
//!                                          └─ held code ─▶ src/code.rs
//! ```

mod fingerprint;
mod folder;
mod from_rules;
mod native;
mod package;
mod rust;
mod tables;
mod template_set;
mod templates;

pub use fingerprint::fingerprints;
pub use from_rules::{Start, export_from_rules};
pub use native::build;
pub use package::Package;

use graphwright_engine::Formalism;
use graphwright_engine::model::{Detail, Model};
use graphwright_engine::text::{Diagnostic, Diagnostics, Library, Severity};
use graphwright_runtime::document::Format;
use templates::Templates;

/// Whether a formalism can be exported through templates.
pub enum Fit {
    Fits,
    HasNone,
    /// They implement other rules. The warning says which differ.
    Outdated(Diagnostic),
}

pub fn fit_of_templates(formalism: &Formalism, library: &Library) -> Result<Fit, Diagnostics> {
    if formalism.target().is_some() || formalism.metamodel.setting("export").is_none() {
        return Ok(Fit::HasNone);
    }
    match template_set::TemplateSet::read(formalism, library) {
        Ok(_) => Ok(Fit::Fits),
        Err(mut errors) if errors.0.len() == 1 && errors.0[0].severity == Severity::Warning => {
            Ok(Fit::Outdated(errors.0.remove(0)))
        }
        Err(errors) => Err(errors),
    }
}

/// The crate that its templates make to simulate `model`, which its formalism must have admitted.
pub fn export(
    formalism: &Formalism,
    model: Model,
    name: &str,
    library: &Library,
) -> Result<Package, Diagnostics> {
    let templates = Templates::read(formalism, library)?;
    let start = templates.prepare(formalism, model)?;

    let mut state = Vec::new();
    start.write(&mut state, Format::Json, Detail::Complete, None)?;
    let mut package = Package::new(name);
    package.add("model.json", String::from_utf8_lossy(&state));

    let mut code = rust::Module::default();
    let tables = tables::evaluate(&templates.tables, formalism.matcher(start), &mut code)?;
    package.add("src/code.rs", code.finish()?);
    templates.render(&tables, library, &mut package)?;
    package.add_numerics_if_called();
    Ok(package)
}
