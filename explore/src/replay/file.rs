//! A path as a file, which also says what was explored.

use super::{Step, Witness};
use crate::step::Way;
use graphwright_engine::text::yaml::Node;
use graphwright_engine::text::{Diagnostics, Library, Location, Result};
use graphwright_runtime::document::scalar;
use graphwright_runtime::float;
use graphwright_runtime::options::time;
use graphwright_runtime::output::write_file;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;

const KEYS: [&str; 9] = ["replay", "doc", "rules", "set", "top", "program", "seed", "until", "steps"];
const STEP_KEYS: [&str; 3] = ["step", "choices", "undone"];

/// A model, and all that a command line says about its meaning.
#[derive(Clone, Default)]
pub struct Source {
    pub model: PathBuf,
    /// Paths, or bundled names.
    pub rules: Vec<PathBuf>,
    pub set: Vec<(String, String)>,
    pub top: Option<String>,
    pub program: Option<String>,
    pub seed: Option<u64>,
    pub until: Option<f64>,
}

pub struct ReplayFile {
    pub source: Source,
    pub steps: Vec<Step>,
}

fn number<T: FromStr>(node: Node<'_>) -> Result<T> {
    node.text("a number")?.parse().map_err(|_| node.expected("a whole number of at least 0"))
}

fn read_time(node: Node<'_>) -> Result<f64> {
    time(node.text("a time")?).map_err(|why| node.error(why))
}

fn read_step(node: Node<'_>) -> Result<Step, Diagnostics> {
    if !node.is_map() {
        return Ok(Step { text: node.text("a step")?.into(), way: None, span: Some(node.span()) });
    }
    let fields = node.fields("a step", &STEP_KEYS)?;
    let choices = fields.items("choices").map(number).collect::<Result<_>>()?;
    let way = Way { choices, undone: fields.get("undone").map_or(Ok(0), number)? };
    Ok(Step { way: Some(way), ..read_step(fields.require("step")?)? })
}

impl ReplayFile {
    /// Whether the first key of a file is `replay`. It reads only the start.
    pub fn is_at(path: &Path) -> bool {
        let mut start = Vec::new();
        let is_read = path.is_file()
            && File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start)).is_ok();
        let start = String::from_utf8_lossy(&start);
        let mut lines = start.trim_start_matches('\u{feff}').lines().map(str::trim);
        is_read
            && lines
                .find(|line| !line.is_empty() && !line.starts_with('#'))
                .is_some_and(|line| line.starts_with("replay:"))
    }

    pub fn read(path: &Path, library: &Library) -> Result<Self, Diagnostics> {
        let document = library.document(&Location::Disk(path.into()))?;
        let fields = document.root().fields("a replay", &KEYS)?;
        let beside = |name: &str| document.location.sibling(name).path().to_owned();
        let rules = |node: Node<'_>| {
            let name = node.text("the path of a rule file")?;
            Ok(if library.bundled_rules(name).is_some() { name.into() } else { beside(name) })
        };
        let setting = |(name, value): (Node<'_>, Node<'_>)| {
            Ok((name.text("a name")?.into(), value.text("a value")?.into()))
        };
        let name = |key| fields.get(key).map(|node| node.text("a name").map(String::from)).transpose();
        let source = Source {
            model: beside(fields.require("replay")?.text("the path of a model")?),
            rules: fields.items("rules").map(rules).collect::<Result<_>>()?,
            set: fields.entries("set")?.into_iter().map(setting).collect::<Result<_>>()?,
            top: name("top")?,
            program: name("program")?,
            seed: fields.get("seed").map(number).transpose()?,
            until: fields.get("until").map(read_time).transpose()?,
        };
        Ok(Self { source, steps: fields.items("steps").map(read_step).collect::<Result<_, _>>()? })
    }

    /// `doc` says what the path shows.
    pub fn write(path: &Path, source: &Source, witness: &Witness, doc: &str) -> Result<()> {
        let folder = std::path::absolute(path)?.parent().unwrap_or(path).to_owned();
        std::fs::create_dir_all(&folder)?;
        let folder = folder.canonicalize()?;
        // What is no file is a bundled name.
        let from_here = |file: &PathBuf| {
            let relative = file.canonicalize().ok().and_then(|file| pathdiff::diff_paths(file, &folder));
            scalar(&relative.as_ref().unwrap_or(file).display().to_string())
        };
        let rules: Vec<_> = source.rules.iter().map(from_here).collect();
        let set: indexmap::IndexMap<_, _> =
            source.set.iter().map(|(name, value)| (scalar(name), scalar(value))).collect();
        let set: Vec<_> = set.iter().map(|(name, value)| format!("{name}: {value}")).collect();
        let entries = [
            ("replay", Some(from_here(&source.model))),
            ("doc", Some(scalar(doc))),
            ("rules", (!rules.is_empty()).then(|| format!("[{}]", rules.join(", ")))),
            ("set", (!set.is_empty()).then(|| format!("{{{}}}", set.join(", ")))),
            ("top", source.top.as_deref().map(scalar)),
            ("program", source.program.as_deref().map(scalar)),
            ("seed", source.seed.map(|seed| seed.to_string())),
            ("until", source.until.map(float::show)),
        ];
        let mut text: String =
            entries.into_iter().filter_map(|(key, value)| Some(format!("{key}: {}\n", value?))).collect();
        text += if witness.steps.is_empty() { "steps: []\n" } else { "steps:\n" };
        for (index, step) in witness.steps.iter().enumerate() {
            if witness.loop_start == Some(index) {
                text += "  # The steps from here on lead back to this state.\n";
            }
            text += &match step.way.as_ref().filter(|way| **way != Way::default()) {
                None => format!("  - {}\n", scalar(&step.text)),
                Some(Way { choices, undone }) => {
                    let undone = if *undone > 0 { format!(", undone: {undone}") } else { String::new() };
                    format!("  - {{step: {}, choices: {choices:?}{undone}}}\n", scalar(&step.text))
                }
            };
        }
        Ok(write_file(path, text.as_bytes())?)
    }
}
