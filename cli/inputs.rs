//! The arguments that every verb shares, and the care not to write over what was read.

use graphwright::engine::Formalism;
use graphwright::engine::model::Model;
use graphwright::engine::text::{Diagnostic, Result};
use graphwright::runtime::options::setting;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct ExtraRules {
    /// Add a rule file to those that the metamodel names; one with a `target` is a transformation
    #[arg(long = "rules", value_name = "FILE")]
    pub files: Vec<PathBuf>,
}

#[derive(clap::Args)]
pub struct Parameters {
    /// Give a parameter of the rules another value
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    pub set: Vec<(String, String)>,
}

pub fn set_parameters(formalism: &mut Formalism, settings: &[(String, String)]) -> Result<()> {
    settings.iter().try_for_each(|(name, value)| {
        let is_known = formalism.rules.parameters.contains_key(name);
        formalism.rules.set_parameter(name, value, &formalism.metamodel).map_err(|error| match is_known {
            true => error,
            false => error.with_note(
                "`--set` is for the `params` of rule files; a model's values are set in its own file",
            ),
        })
    })
}

/// Refuses an output that would replace a file which the model at `path` was read from. Only a saved
/// state may be replaced, and only by the next state.
pub fn protect_sources(output: &Path, formalism: &Formalism, model: &Model, path: &Path) -> Result<()> {
    let is_replaceable = model.is_saved_state() && formalism.target().is_none();
    protect(output, formalism.files().chain(model.imports()).chain((!is_replaceable).then_some(path)))
}

/// Refuses an output that is one of the files to `keep`.
pub fn protect<'a>(output: &Path, keep: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let identity = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let is_device = output.metadata().is_ok_and(|metadata| !metadata.is_file());
    if !is_device && keep.into_iter().any(|kept| identity(kept) == identity(output)) {
        let error = Diagnostic::new(format!(
            "{} would be overwritten, but this command also uses it",
            output.display()
        ));
        return Err(error.with_hint("write to another file"));
    }
    Ok(())
}
