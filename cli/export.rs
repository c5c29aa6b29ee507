//! `graphwright export`, and the running of an export for `run --native`.

use crate::inputs::{ExtraRules, Parameters, Top, runnable};
use graphwright::codegen::{build, export};
use graphwright::engine::Formalism;
use graphwright::engine::model::Model;
use graphwright::engine::text::{Diagnostics, Library};
use graphwright::runtime::options::RunOptions;
use graphwright::runtime::output::print;
use std::path::PathBuf;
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
    parameters: Parameters,
    #[command(flatten)]
    top: Top,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn main(arguments: &Arguments) -> Result<u8, Diagnostics> {
    let library = graphwright::bundled();
    let (formalism, model) = Formalism::open_model(&arguments.model, &arguments.rules.files, &library)?;
    let (formalism, model) = runnable(formalism, model, &arguments.top, &arguments.parameters.set)?;
    let name = arguments.model.file_stem().unwrap_or_default().to_string_lossy();
    let (package, folder) =
        (export(&formalism, model, &name, &library)?, arguments.output.display().to_string());
    package.write_to(&arguments.output)?;
    print(&if arguments.json {
        serde_json::json!({"package": package.name, "folder": folder, "files": package.files.keys().collect::<Vec<_>>()}).to_string()
    } else {
        format!("wrote the crate {} to {folder}; `cargo run --release` there runs it", package.name)
    })?;
    Ok(0)
}

pub fn run_natively(
    formalism: &Formalism,
    model: Model,
    options: &RunOptions,
    library: &Library,
) -> Result<u8, Diagnostics> {
    let package = export(formalism, model, "model", library)?;
    let mut command = Command::new(build(&package, || eprintln!("building the native simulator"))?);
    // The parameters are in the export already.
    command.args(RunOptions { set: Vec::new(), ..options.clone() }.to_arguments());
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
