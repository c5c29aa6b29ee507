//! The files of the Eclipse Modeling Framework: metamodels in Ecore, and their models in XMI.

mod ecore;
mod mapping;
mod read_ecore;
mod read_xmi;
mod write_ecore;
mod write_xmi;

pub use read_xmi::{metamodel, read};
pub use write_ecore::write as write_ecore;
pub use write_xmi::write;

use crate::xml::{Tag, Writer};
use graphwright_engine::text::{Library, Location, Result};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use std::path::Path;

const XSI: &str = "http://www.w3.org/2001/XMLSchema-instance";
const ECORE: &str = "http://www.eclipse.org/emf/2002/Ecore";
/// The source of the annotations that hold documentation.
const GEN_MODEL: &str = "http://www.eclipse.org/emf/2002/GenModel";
/// The source of the annotations that hold the counts which Ecore has no place for.
const OWN_ANNOTATIONS: &str = "graphwright";

/// The metamodel in an Ecore file, as YAML.
pub fn translate(location: &Location, library: &Library) -> Result<String> {
    Ok(read_ecore::read(location, library)?.to_yaml())
}

/// Whether it is one of the namespaces of XMI, which differ by version.
fn is_xmi(namespace: &str) -> bool {
    namespace.contains("omg.org/") && namespace.contains("/XMI")
}

/// The objects at the top of a file.
fn roots(root: Tag<'_>) -> Vec<Tag<'_>> {
    match is_xmi(root.namespace()) {
        true => {
            root.children().filter(|it| !(is_xmi(it.namespace()) && it.name() == "Documentation")).collect()
        }
        false => vec![root],
    }
}

/// The URIs in the value of an attribute, each with the type that may stand before it.
fn references(value: &str) -> impl Iterator<Item = (Option<&str>, &str)> {
    let mut words = value.split_whitespace().peekable();
    std::iter::from_fn(move || {
        let word = words.next()?;
        let is_type = word.contains(':') && !word.contains(['#', '/']);
        Some(
            words.next_if(|next| is_type && next.contains('#')).map_or((None, word), |uri| (Some(word), uri)),
        )
    })
}

/// The file, which is empty for the same one, and the fragment.
fn split(uri: &str) -> (&str, &str) {
    uri.split_once('#').unwrap_or(("", uri))
}

/// The file that a URI names, unless it has a scheme which only its own tool can follow.
fn locate(uri: &str, from: &Location) -> Option<Location> {
    let path = uri.strip_prefix("file://").or(uri.strip_prefix("file:")).unwrap_or(uri);
    (!path.contains(':')).then(|| from.sibling(&percent_decode_str(path).decode_utf8_lossy()))
}

/// How a file in `folder` names this one.
fn uri_of(location: &Location, folder: Option<&Path>) -> String {
    const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'#').add(b'%').add(b':');
    let location = location.canonical();
    let relative = folder.and_then(|folder| pathdiff::diff_paths(location.path(), folder));
    let path = relative
        .as_deref()
        .unwrap_or(location.path())
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/");
    utf8_percent_encode(&path, ESCAPED).to_string()
}

fn declare_xmi(out: &mut Writer) {
    out.set("xmi:version", "2.0").set("xmlns:xmi", "http://www.omg.org/XMI").set("xmlns:xsi", XSI);
}
