//! `graphwright schema`.

use graphwright::engine::schema;
use graphwright::engine::text::{Diagnostic, Diagnostics};
use graphwright::runtime::output::{print, write_file};
use std::path::PathBuf;

/// Print a JSON Schema, with which editors complete and validate files
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  graphwright schema rules -o rules.schema.json\n  graphwright schema deg -o deg.schema.json"
)]
pub struct Arguments {
    /// `metamodel`, `rules`, `model` or `test`; or a metamodel, by bundled name or path, for its models
    #[arg(value_name = "KIND|FILE")]
    subject: String,
    /// Write it to this file, which must be new or a schema
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn main(arguments: &Arguments) -> Result<u8, Diagnostics> {
    let text = format!("{:#}", schema::named(&arguments.subject, &graphwright::bundled())?);
    let Some(path) = &arguments.output else { return Ok(print(&text).map(|()| 0)?) };
    let holds_something = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    if holds_something && !std::fs::read_to_string(path).is_ok_and(|old| schema::is_schema(&old)) {
        let error = Diagnostic::new(format!("{} would be overwritten, and is not a schema", path.display()));
        return Err(error.with_hint("write to another file").into());
    }
    write_file(path, format!("{text}\n").as_bytes())?;
    Ok(0)
}
