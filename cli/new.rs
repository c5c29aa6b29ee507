//! `graphwright new`.

use graphwright::engine::starter::create;
use graphwright::engine::text::{Diagnostic, Diagnostics, Location, Severity};
use graphwright::runtime::output::print;
use std::path::{Path, PathBuf};

const NEXT: [&str; 4] = [
    "graphwright check model.yaml",
    "graphwright run model.yaml -o state.yaml",
    "graphwright render state.yaml -o state.svg",
    "graphwright test",
];

/// Create a folder with a small working formalism, to change into your own
#[derive(clap::Args)]
#[command(after_help = "Example:\n  graphwright new traffic")]
pub struct Arguments {
    /// The folder to create; the formalism is named after it
    #[arg(value_name = "NAME")]
    folder: PathBuf,
}

pub fn main(Arguments { folder }: &Arguments) -> Result<u8, Diagnostics> {
    let files = graphwright::starter();
    let name = create(folder, &files)?;
    if let Ok(Location::Bundled(_)) = graphwright::bundled().metamodel(name, &Location::Disk(folder.clone()))
    {
        let mut warning = Diagnostic::new(format!("`metamodel: {name}` still means the bundled formalism"))
            .with_hint("name yours by the path of its `metamodel.yaml`, as its own files do");
        warning.severity = Severity::Warning;
        crate::print::diagnostics(&[warning]);
    }
    let names: Vec<_> = files.iter().map(|(path, _)| path.display().to_string()).collect();
    // `cd` would take a leading dash for a flag.
    let path = Path::new(if folder.to_string_lossy().starts_with('-') { "." } else { "" }).join(folder);
    let path = path.to_string_lossy();
    print(&format!(
        "created the formalism `{name}`: {}\n\nNext, try:\n  cd {}\n  {}",
        names.join(", "),
        shlex::try_quote(&path).unwrap_or_default(),
        NEXT.join("\n  ")
    ))?;
    Ok(0)
}
