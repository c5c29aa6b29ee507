//! `graphwright render`.

use crate::inputs::{ExtraRules, protect};
use graphwright::engine::text::{Diagnostic, Diagnostics, Location, Result};
use graphwright::engine::view::{Format, draw_metamodel, draw_rules};
use graphwright::engine::{Content, Formalism};
use graphwright::runtime::output::write_file;
use graphwright::runtime::report::Stop;
use std::path::PathBuf;

/// Draw a model, a metamodel as a class diagram, or rules as NAC | LHS | RHS
#[derive(clap::Args)]
#[command(after_help = "Example:\n  graphwright render models/deg/machines.yaml -o machines.svg")]
pub struct Arguments {
    #[arg(value_name = "FILE")]
    input: PathBuf,
    /// The picture to write: .dot, or with Graphviz installed .svg, .png or .pdf
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    rules: ExtraRules,
    /// Draw only this rule or check of the file's formalism
    #[arg(long, value_name = "NAME")]
    rule: Option<String>,
}

pub fn main(arguments: &Arguments) -> Result<u8, Diagnostics> {
    let Arguments { input, output, rules, rule } = arguments;
    let (formalism, content) = Formalism::open(input, &rules.files, &graphwright::bundled())?;
    protect(output, formalism.files().chain([&**input]))?;
    let format = Format::of(output)?;
    let picture = match content {
        _ if rule.is_some() => draw_rules(&formalism.rules, None, rule.as_deref())?,
        Content::Metamodel => draw_metamodel(&formalism.metamodel),
        Content::Rules => {
            let own = Location::Disk(input.clone()).canonical();
            let file = formalism.rules.documents.iter().find(|file| file.location.canonical() == own);
            draw_rules(&formalism.rules, file.map(|file| &**file), None)?
        }
        Content::Model(model) => {
            let (picture, warnings) = formalism.draw(*model);
            crate::print::diagnostics(&warnings);
            picture
        }
    };
    match picture.render(format) {
        Ok(rendered) => {
            crate::print::diagnostics(rendered.warning.as_slice());
            write_file(output, &rendered.bytes)?;
            Ok(0)
        }
        Err(error) => status_after(error),
    }
}

/// A picture that is too large is a limit that was reached, not unusable input.
pub fn status_after(error: Diagnostic) -> Result<u8, Diagnostics> {
    if !error.is_limit {
        return Err(error.into());
    }
    crate::print::diagnostics(&[error]);
    Ok(Stop::Limit.exit_status())
}
