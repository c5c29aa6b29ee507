//! `graphwright export`, and the running of an export for `run --native`.

use crate::inputs::{ExtraRules, GivenMetamodel, Parameters, Top, runnable};
use graphwright::codegen::{Fit, Start, build, export, export_from_rules, fit_of_templates};
use graphwright::engine::Formalism;
use graphwright::engine::model::{Interchange, Model, Syntax};
use graphwright::engine::text::Diagnostics;
use graphwright::runtime::options::RunOptions;
use graphwright::runtime::output::print;

use std::path::{Path, PathBuf};
use std::process::Command;

/// Write a standalone Rust crate that simulates a model, and takes the flags of `run`
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  graphwright export models/deg/machines.yaml -o machines\n  cd machines && cargo run --release -- --trace trace.csv"
)]
pub struct Arguments {
    model: PathBuf,
    /// The folder of the crate
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    rules: ExtraRules,
    #[command(flatten)]
    metamodel: GivenMetamodel,
    #[command(flatten)]
    parameters: Parameters,
    #[command(flatten)]
    top: Top,
    /// Print the rules as Rust even if the formalism has templates
    #[arg(long)]
    from_rules: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

/// What is exported.
pub struct Source<'a> {
    pub formalism: &'a Formalism,
    pub model: Model,
    /// The file that the user has named.
    pub path: &'a Path,
    pub from_rules: bool,
}

impl Source<'_> {
    fn has_templates(&self) -> Result<bool, Diagnostics> {
        Ok(!self.from_rules
            && match fit_of_templates(self.formalism, &self.formalism.metamodel.library)? {
                Fit::Fits => true,
                Fit::HasNone => false,
                Fit::Outdated(warning) => {
                    crate::print::diagnostics(&[warning]);
                    false
                }
            })
    }

    /// Whether the model is that of the file, and an exported program can read it there.
    fn is_as_written(&self) -> bool {
        self.model.sources().next().is_some()
            && self.path.is_file()
            && Syntax::of(self.path, &self.formalism.metamodel.library).is_none()
            && Interchange::of(self.path, &self.formalism.metamodel.library).is_none()
    }
}

pub fn main(arguments: &Arguments) -> Result<u8, Diagnostics> {
    let library = graphwright::bundled();
    let (formalism, model) = arguments.metamodel.open_model(&arguments.model, &arguments.rules.files)?;
    let (formalism, model) = runnable(formalism, model, &arguments.top, &arguments.parameters.set)?;
    let name = arguments.model.file_stem().unwrap_or_default().to_string_lossy();
    let source =
        Source { formalism: &formalism, model, path: &arguments.model, from_rules: arguments.from_rules };
    let package = match (source.has_templates()?, source.is_as_written()) {
        (true, _) => export(&formalism, source.model, &name, &library)?,
        (false, true) => export_from_rules(&formalism, Start::File(source.path), &name)?,
        (false, false) => export_from_rules(&formalism, Start::State(&source.model), &name)?,
    };
    let folder = arguments.output.display().to_string();
    package.write_to(&arguments.output)?;
    print(&if arguments.json {
        serde_json::json!({"package": package.name, "folder": folder, "files": package.files.keys().collect::<Vec<_>>()}).to_string()
    } else {
        format!("wrote the crate {} to {folder}; `cargo run --release` there runs it", package.name)
    })?;
    Ok(0)
}

pub fn run_natively(source: Source<'_>, options: &RunOptions) -> Result<u8, Diagnostics> {
    let (formalism, path) = (source.formalism, source.path);
    formalism.rules.entry(&options.program).map_err(|it| it.with_note("`--program` chooses what to run"))?;
    if options.output.as_ref().is_some_and(|it| Interchange::of(it, &formalism.metamodel.library).is_some()) {
        let error =
            graphwright::engine::text::Diagnostic::new("a native run writes its state as YAML or JSON");
        return Err(error.with_hint("write `state.yaml`, and `convert` that").into());
    }
    // Templates implement only `main`.
    let has_templates = options.program == "main" && source.has_templates()?;
    // Such a program serves all models with the same code, and all values of the parameters.
    let is_given_the_model = !has_templates && source.is_as_written();
    let package = match has_templates {
        true => export(formalism, source.model, "model", &formalism.metamodel.library)?,
        false if is_given_the_model => export_from_rules(formalism, Start::CodeOf(path), "model")?,
        false => export_from_rules(formalism, Start::State(&source.model), "model")?,
    };
    let mut command = Command::new(build(&package, || eprintln!("building the native simulator"))?);
    if is_given_the_model {
        command.args(options.to_arguments()).arg("--").arg(path);
    } else {
        // The parameters are in the export already.
        command.args(RunOptions { set: Vec::new(), ..options.clone() }.to_arguments());
    }
    Ok(hand_over(command)?)
}

/// Becomes the program, so that signals reach it and its memory is all that is used.
#[cfg(unix)]
fn hand_over(mut command: Command) -> std::io::Result<u8> {
    Err(std::os::unix::process::CommandExt::exec(&mut command))
}

#[cfg(not(unix))]
fn hand_over(mut command: Command) -> std::io::Result<u8> {
    // Ctrl-C reaches both processes, and this one must outlive the other.
    graphwright::runtime::options::interruption();
    Ok(command.status()?.code().map_or(1, |code| code as u8))
}
