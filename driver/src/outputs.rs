//! The care not to write over what was read.

use graphwright_engine::Formalism;
use graphwright_engine::model::{Model, Syntax};
use graphwright_engine::text::{Diagnostic, Result, has_ending};
use graphwright_runtime::options::RunOptions;
use std::path::Path;

const PICTURES: [&str; 4] = ["dot", "svg", "png", "pdf"];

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

/// Refuses a trace or a state that would replace what a run of the model at `path` reads, or pass for another kind of file.
pub fn protect_outputs(
    options: &RunOptions,
    formalism: &Formalism,
    model: &Model,
    path: &Path,
) -> Result<()> {
    let RunOptions { trace, output, .. } = options;
    if let Some(trace) = trace {
        protect(trace, formalism.files().chain(model.imports()).chain([path]).chain(output.as_deref()))?;
    }
    if let Some(output) = output {
        if formalism.target().is_none() && Syntax::of(output, &formalism.metamodel.library).is_some() {
            let error = Diagnostic::new(format!(
                "`-o` writes a state, and {} is the name of a source file",
                output.display()
            ));
            return Err(error.with_hint("write `state.yaml`; `convert` writes source text"));
        }
        if has_ending(output, &PICTURES) {
            let error = Diagnostic::new(format!(
                "`-o` writes a model, and {} is the name of a picture",
                output.display()
            ));
            return Err(error.with_hint("write `state.yaml`, and draw that with `render`"));
        }
        protect_sources(output, formalism, model, path)?;
    }
    Ok(())
}
