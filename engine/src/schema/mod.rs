//! JSON Schemas of the files that users write, for their editors.
//!
//! The keys of each map come from the table that its reader uses. Here they get a form and a description.

mod cases;
mod forms;
mod metamodel;
mod model;
mod rules;

pub use model::models_of;

use crate::formalism::named_metamodel;
use crate::metamodel::Metamodel;
use crate::text::{Diagnostics, Library, Location};
use serde_json::Value as Json;

/// The schema of a kind of file, or of the models of a metamodel. That is given by its bundled name,
/// by its path, or by the path of a file that names it.
pub fn named(name: &str, library: &Library) -> Result<Json, Diagnostics> {
    Ok(match name {
        "metamodel" => metamodel::file(),
        "rules" => rules::file(),
        "model" => model::file(),
        "test" => cases::file(),
        _ => {
            let location = library.metamodel(name, &Location::Disk("".into())).map_err(|error| {
                error.with_note("the kinds of file are `metamodel`, `rules`, `model` and `test`")
            })?;
            let mut document = library.document(&location)?;
            if document.root().get("metamodel").is_some() {
                document = named_metamodel(&document, library)?;
            }
            models_of(&Metamodel::read(document, library)?)
        }
    })
}

/// Whether this is the text of a JSON Schema.
pub fn is_schema(text: &str) -> bool {
    text.parse::<Json>()
        .is_ok_and(|json| json["$schema"].as_str().is_some_and(|it| it.contains("json-schema.org")))
}
