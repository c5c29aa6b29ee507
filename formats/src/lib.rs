//! The files of other tools.
//!
//! | module | job |
//! | --- | --- |
//! | `xml` | XML with places, in and out |
//! | `values` | names and values as text |
//! | `graphs` | graphs with named properties: GraphML, GXL and CSV |
//! | `pnml` | Petri nets, which are read as such a graph |
//! | `emf` | Ecore and XMI |
//! | `groove` | GROOVE grammars |

mod emf;
mod graphs;
mod groove;
mod pnml;
mod values;
mod xml;

pub use groove::{Grammar, is_grammar};

use graphwright_engine::metamodel::Metamodel;
use graphwright_engine::model::Interchange;
use graphwright_engine::text::{Diagnostic, Library, Result, Translation, has_ending};
use graphwright_runtime::output::write_file;
use std::path::Path;

const ECORE: &[&str] = &["ecore"];
const GRAPHS: &[&str] = &["graphml", "gxl", "csv"];

static FORMATS: [Interchange; 5] = [
    Interchange { extensions: &["pnml"], metamodel: pnml::metamodel, read: pnml::read, write: pnml::write },
    Interchange { extensions: &["xmi"], metamodel: emf::metamodel, read: emf::read, write: emf::write },
    Interchange {
        extensions: &["graphml"],
        metamodel: graphs::metamodel,
        read: graphs::read,
        write: graphs::graphml::write,
    },
    Interchange {
        extensions: &["gxl"],
        metamodel: graphs::metamodel,
        read: graphs::read,
        write: graphs::gxl::write,
    },
    Interchange {
        extensions: &["csv"],
        metamodel: graphs::metamodel,
        read: graphs::read,
        write: graphs::tables::write,
    },
];

static TRANSLATIONS: [Translation; 2] = [
    Translation { extensions: ECORE, translate: emf::translate },
    Translation { extensions: GRAPHS, translate: graphs::infer },
];

/// `library` with all the formats.
pub fn added_to(library: Library) -> Library {
    TRANSLATIONS.iter().fold(FORMATS.iter().fold(library, Library::with), Library::with)
}

pub fn is_ecore(path: &Path) -> bool {
    has_ending(path, ECORE)
}

/// Writes a metamodel as Ecore or, if it comes from the file of another tool, as YAML.
pub fn save_metamodel(metamodel: &Metamodel, path: &Path) -> Result<()> {
    let own = metamodel.own_document();
    let source = own.location.path();
    let text = if is_ecore(path) {
        let folder = std::path::absolute(path)?.parent().and_then(|folder| folder.canonicalize().ok());
        emf::write_ecore(metamodel, folder.as_deref())?
    } else if has_ending(path, &["yaml", "yml"]) && (is_ecore(source) || has_ending(source, GRAPHS)) {
        own.file.text.clone()
    } else {
        return Err(Diagnostic::new(format!(
            "the metamodel `{}` cannot be written to {}",
            metamodel.name,
            path.display()
        ))
        .with_hint("a YAML metamodel converts to `.ecore`, and that of another tool to `.yaml`"));
    };
    Ok(write_file(path, text.as_bytes())?)
}
