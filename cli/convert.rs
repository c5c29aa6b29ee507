//! `graphwright convert`.

use crate::inputs::protect;
use graphwright::engine::Formalism;
use graphwright::engine::model::Syntax;
use graphwright::engine::text::{Diagnostic, Diagnostics};
use std::path::PathBuf;

/// Write a model in another format: X text, YAML or JSON
#[derive(clap::Args)]
#[command(after_help = "Example:\n  graphwright convert models/x/shop.x -o shop.yaml")]
pub struct Arguments {
    model: PathBuf,
    /// The file to write, whose ending gives the format: .x, .xl, .yaml or .json
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

pub fn main(Arguments { model: input, output }: &Arguments) -> Result<u8, Diagnostics> {
    let library = graphwright::bundled();
    let ending = output.extension().unwrap_or_default().to_ascii_lowercase();
    if Syntax::of(output, &library).is_none() && !["yaml", "yml", "json"].iter().any(|known| ending == *known)
    {
        let error =
            Diagnostic::new(format!("the name {} does not say which format to write", output.display()));
        return Err(error.with_hint("end it with `.x`, `.yaml` or `.json`").into());
    }
    let (formalism, model) = Formalism::open_model(input, &[], &library)?;
    protect(output, formalism.files().chain(model.imports()).chain([&**input]))?;
    model.save(output).map(|()| 0)
}
