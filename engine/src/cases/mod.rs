//! Users' tests as data: files of cases, each a start model, a run and what it should come to.

mod case;
mod expectation;
mod files;
mod findings;
mod graph;
mod models;
mod trace;
mod values;

pub use case::CASE_KEYS;
pub use expectation::keys as expectation_keys;
pub use files::find_files;
pub use findings::FINDING_KEYS;

use crate::Formalism;
use crate::text::yaml::{Fields, Node};
use crate::text::{Diagnostic, Diagnostics, Library, Location, Span};
use case::Case;
use std::collections::HashSet;
use std::collections::hash_map::{Entry, HashMap};
use std::path::{Path, PathBuf};

pub const TEST_FILE_KEYS: [&str; 4] = ["metamodel", "doc", "rules", "cases"];

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Passed,
    /// It reached a limit that it did not expect.
    Limit,
    Failed,
    /// It has an error, or names a file that has.
    Unusable,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Limit => "limit",
            Self::Failed => "failed",
            Self::Unusable => "unusable",
        }
    }
}

/// What one case came to.
pub struct Outcome {
    pub name: String,
    /// Where its name is written.
    pub span: Span,
    pub verdict: Verdict,
    pub problems: Vec<Diagnostic>,
}

/// Runs the cases of a file whose names contain `filter`, and reports each as it ends. It fails
/// if the file as a whole cannot be used.
pub fn run_file(
    path: &Path,
    filter: &str,
    extra_rules: &[PathBuf],
    library: &Library,
    mut report: impl FnMut(Outcome),
) -> Result<(), Diagnostics> {
    let document = library.document(&Location::Disk(path.into())).map_err(|mut error| {
        if error.message == "the file is empty" {
            error.hint = Some(SHAPE.into());
        }
        error
    })?;
    let root = document.root();
    if root.get("nodes").or(root.get("types")).or(root.get("programs")).is_some()
        && root.get("cases").is_none()
    {
        return Err(Diagnostic::new(format!("{} is not a test file", path.display()))
            .with_hint(SHAPE)
            .into());
    }
    let file = root.fields("a test file", &TEST_FILE_KEYS)?;
    let cases = file.entries("cases")?;
    if cases.is_empty() {
        return Err(root.error("this file has no cases").with_hint(SHAPE).into());
    }
    let mut formalisms = Formalisms { file, extra_rules, library, loaded: HashMap::new() };
    // An error in what all cases share is reported once.
    formalisms.load(None)?;
    let mut warned = HashSet::new();
    for (key, body) in cases {
        let name = key.text("the name of a case")?;
        if name.contains(filter) {
            let mut problems = Vec::new();
            let judged = Case::read(key, body).and_then(|case| {
                let formalism = formalisms.load(body.get("rules"))?;
                // A warning about the rules goes with the first case that uses them.
                let warnings = formalism.rules.warnings.iter();
                problems.extend(warnings.filter(|warning| warned.insert(warning.to_string())).cloned());
                case.run(formalism, library)
            });
            let (verdict, more) = judged.unwrap_or_else(|errors| (Verdict::Unusable, errors.0));
            problems.extend(more);
            report(Outcome { name: name.into(), span: key.span(), verdict, problems });
        }
    }
    Ok(())
}

const SHAPE: &str = "a test file has `metamodel` and `cases`, a map of cases by name";

/// Cases that add the same rule files share one formalism.
struct Formalisms<'a> {
    file: Fields<'a>,
    extra_rules: &'a [PathBuf],
    library: &'a Library,
    loaded: HashMap<Vec<&'a str>, Formalism>,
}

impl<'a> Formalisms<'a> {
    fn load(&mut self, rules: Option<Node<'a>>) -> Result<&mut Formalism, Diagnostics> {
        let paths = rules.into_iter().flat_map(Node::items).map(|path| path.text("a path"));
        Ok(match self.loaded.entry(paths.collect::<Result<_, _>>()?) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(models::formalism(self.file, rules, self.extra_rules, self.library)?)
            }
        })
    }
}

/// An expectation that was not met, with the first few of its `details`.
fn mismatch(expected: &Span, message: impl Into<String>, details: Vec<String>) -> Diagnostic {
    const MOST_SHOWN: usize = 20;
    const LONGEST: usize = 500;
    let (mut error, left_out) = (expected.error(message), details.len().saturating_sub(MOST_SHOWN));
    let shorten = |line: String| match line.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    };
    error.notes.extend(details.into_iter().take(MOST_SHOWN).map(shorten));
    error.notes.extend((left_out > 0).then(|| format!("... and {left_out} more")));
    error
}

/// Where a key is written. That is a better place for a message than a value of many lines.
fn key_span(fields: Fields<'_>, name: &str) -> Span {
    let key = fields.node.pairs().map(|(key, _)| key).find(|key| key.scalar() == Some(name));
    key.unwrap_or(fields.node).span()
}
