//! `graphwright convert`.

use crate::inputs::{GivenMetamodel, protect};
use graphwright::engine::Content;
use graphwright::engine::model::{Interchange, Syntax};
use graphwright::engine::text::{Diagnostic, Diagnostics, has_ending};
use graphwright::formats::{is_ecore, save_metamodel};
use graphwright::runtime::progress::during;
use std::path::PathBuf;

/// Write a model or a metamodel in another format
#[derive(clap::Args)]
#[command(after_help = "Example:\n  graphwright convert models/x/shop.x -o shop.yaml")]
pub struct Arguments {
    #[arg(value_name = "FILE")]
    input: PathBuf,
    /// The file to write, whose ending gives the format: .yaml, .json, .x, .xl, .pnml, .xmi, .ecore, .graphml or .gxl
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    metamodel: GivenMetamodel,
    /// Write the metamodel of the model in its place
    #[arg(long)]
    types: bool,
}

pub fn main(Arguments { input, output, metamodel, types }: &Arguments) -> Result<u8, Diagnostics> {
    let library = graphwright::bundled();
    let is_added = Syntax::of(output, &library).is_some() || Interchange::of(output, &library).is_some();
    if !is_added && !is_ecore(output) && !has_ending(output, &["yaml", "yml", "json"]) {
        let error =
            Diagnostic::new(format!("the name {} does not say which format to write", output.display()));
        let hint = "end it with `.x`, `.yaml`, `.json`, `.pnml`, `.xmi`, `.ecore`, `.graphml` or `.gxl`";
        return Err(error.with_hint(hint).into());
    }
    let (formalism, content) = metamodel.open(input, &[])?;
    protect(output, formalism.files().chain([&**input]))?;
    if let Content::Model(model) = &content {
        protect(output, model.imports())?;
    }
    if *types || is_ecore(output) || (is_ecore(input) && !is_added) {
        save_metamodel(&formalism.metamodel, output)?;
    } else {
        during("writing", || content.into_model(input)?.save(output))?;
    }
    Ok(0)
}
