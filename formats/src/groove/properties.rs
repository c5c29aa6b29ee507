//! `system.properties`.

use super::refused;
use graphwright_engine::text::{Diagnostic, Library, Location, Result};
use std::path::Path;

/// Those that concern only GROOVE's display and search, or that it no longer reads.
const WITHOUT_EFFECT: &str = "abstractionLabels attributeSupport commonLabels controlLabels enableControl \
    explorationStrategy grammarVersion grooveVersion location loopsAsLabels prolog remark storeOutParameters subtypes \
    transitionBrackets transitionParameters useStoredNodeIDs";

#[derive(Default)]
pub struct Properties {
    pub start: Vec<String>,
    pub type_graphs: Vec<String>,
    pub disabled: Vec<String>,
    pub control: Option<String>,
    pub injective: bool,
    pub check_dangling: bool,
    pub check_creator_edges: bool,
    pub rhs_is_nac: bool,
    pub parallel_edges: bool,
    pub dpo: bool,
    pub warnings: Vec<Diagnostic>,
}

impl Properties {
    pub fn read(folder: &Path, library: &Library) -> Result<Self> {
        let (mut all, location) = (Self::default(), Location::Disk(folder.join("system.properties")));
        if !library.has(&location) {
            return Ok(all);
        }
        let (file, mut end) = (library.read(&location)?, 0);
        for line in file.text.split_inclusive('\n') {
            let span = file.span(end..end + line.trim_end().len());
            end += line.len();
            let line = line.trim();
            let (key, value) = line.split_once(['=', ':']).unwrap_or((line, ""));
            let (key, value) = (key.trim(), value.trim());
            let is_set = value.eq_ignore_ascii_case("true");
            let names = || value.split_whitespace().map(String::from).collect();
            match (key, value) {
                _ if line.is_empty() || line.starts_with(['#', '!']) => {}
                _ if value.is_empty() || WITHOUT_EFFECT.split_whitespace().any(|it| it == key) => {}
                ("startGraph", _) => all.start = names(),
                ("typeGraph", _) => all.type_graphs = names(),
                ("disabledRules", _) => all.disabled = names(),
                ("matchInjective", _) => all.injective = is_set,
                ("checkDangling", _) => all.check_dangling = is_set,
                ("checkCreatorEdges", _) => all.check_creator_edges = is_set,
                ("rhsIsNAC", _) => all.rhs_is_nac = is_set,
                ("parallelEdges", "SPO" | "DPO") => (all.parallel_edges, all.dpo) = (true, value == "DPO"),
                ("parallelEdges", "false" | "none") | ("algebraFamily", "default") => {}
                ("checkIsomorphism", _) => all.warnings.extend((!is_set).then(|| {
                    span.error(
                        "`checkIsomorphism` is not kept: `explore` counts isomorphic graphs as one state",
                    )
                })),
                ("controlProgram", _) if !value.contains(' ') => all.control = Some(value.into()),
                ("controlProgram", _) => return Err(refused("a second control program").at(&span)),
                _ => return Err(refused(&format!("the property `{key}`")).at(&span)),
            }
        }
        Ok(all)
    }
}
