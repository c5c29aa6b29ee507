//! `graphwright convert`.

use crate::inputs::{GivenMetamodel, protect};
use graphwright::engine::Content;
use graphwright::engine::model::{Interchange, Syntax};
use graphwright::engine::text::{Diagnostic, Diagnostics, has_ending};
use graphwright::formats::{is_ecore, is_grammar, save_metamodel};
use graphwright::runtime::output::write_file;
use graphwright::runtime::progress::during;
use std::path::{Path, PathBuf};

/// Write a model or a metamodel in another format
#[derive(clap::Args)]
#[command(after_help = "Example:\n  graphwright convert models/x/shop.x -o shop.yaml")]
pub struct Arguments {
    #[arg(value_name = "FILE")]
    input: PathBuf,
    /// The file to write, whose ending gives the format: .yaml, .json, .x, .xl, .pnml, .xmi, .ecore, .graphml or .gxl. For a GROOVE grammar, a folder
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    metamodel: GivenMetamodel,
    /// Write the metamodel of the model in its place
    #[arg(long)]
    types: bool,
    /// Translate only these rules of a GROOVE grammar
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    rule: Vec<String>,
}

pub fn main(Arguments { input, output, metamodel, types, rule }: &Arguments) -> Result<u8, Diagnostics> {
    if is_grammar(input) {
        let grammar = metamodel.grammar(input, rule)?;
        grammar.open(&[], graphwright::bundled())?;
        return save_files(&grammar.files[..if *types { 2 } else { grammar.files.len() }], output);
    }
    if !rule.is_empty() {
        return Err(Diagnostic::new(format!("`--rule` does not apply to {}", input.display())).into());
    }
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

/// The user did not name these files, so none that differs is replaced.
fn save_files(files: &[(String, String)], folder: &Path) -> Result<u8, Diagnostics> {
    for (name, text) in files {
        let path = folder.join(name);
        if path.exists() && !std::fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
            let error = Diagnostic::new(format!("{} exists, and would be lost", path.display()));
            return Err(error.with_hint("remove it, or name another folder").into());
        }
    }
    std::fs::create_dir_all(folder)
        .map_err(|error| Diagnostic::new(format!("cannot make the folder {}: {error}", folder.display())))?;
    for (name, text) in files {
        write_file(&folder.join(name), text.as_bytes()).map_err(Diagnostic::from)?;
    }
    Ok(0)
}
