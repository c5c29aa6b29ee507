//! Exports a model as a standalone Rust crate, through the templates that its formalism brings.
//!
//! ```text
//! model ─prepare─▶ start state ─┬─ model.json
//!                               └─ tables ─┬─ templates ─▶ the simulator
//!                                          └─ held code ─▶ src/code.rs
//! ```

mod fingerprint;
mod folder;
mod native;
mod package;
mod rust;
mod tables;
mod template_set;
mod templates;

pub use fingerprint::fingerprints;
pub use native::build;
pub use package::Package;

use graphwright_engine::Formalism;
use graphwright_engine::model::{Detail, Model};
use graphwright_engine::text::{Diagnostics, Library};
use graphwright_runtime::document::Format;
use templates::Templates;

/// The crate that simulates `model`, which its formalism must have admitted.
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
