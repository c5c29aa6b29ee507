//! Regular expressions over labels, as functions from nodes to the nodes that they lead to.

use super::expression::{MAX_LENGTH, take};
use super::vocabulary::{Kind, Vocabulary};

pub enum Path {
    /// An edge or a flag, by its name here.
    Step(String),
    Empty,
    Choice(Vec<Path>),
    Sequence(Vec<Path>),
    Inverse(Box<Path>),
    OneOrMore(Box<Path>),
}

/// Errors name the feature that is refused.
type Parsed = Result<Path, String>;

const UNKNOWN: &str = "this regular expression";

pub fn parse(mut text: &str, vocabulary: &mut Vocabulary) -> Parsed {
    if text.len() > MAX_LENGTH {
        return Err("so long a label".into());
    }
    let path = choice(&mut text, vocabulary)?;
    if text.trim().is_empty() { Ok(path) } else { Err(UNKNOWN.into()) }
}

fn separated(
    text: &mut &str,
    by: &str,
    join: fn(Vec<Path>) -> Path,
    mut part: impl FnMut(&mut &str) -> Parsed,
) -> Parsed {
    let mut parts = vec![part(text)?];
    while take(text, by) {
        parts.push(part(text)?);
    }
    Ok(if parts.len() == 1 { parts.remove(0) } else { join(parts) })
}

fn choice(text: &mut &str, vocabulary: &mut Vocabulary) -> Parsed {
    separated(text, "|", Path::Choice, |text| {
        separated(text, ".", Path::Sequence, |text| repeated(text, vocabulary))
    })
}

fn repeated(text: &mut &str, vocabulary: &mut Vocabulary) -> Parsed {
    let mut path = atom(text, vocabulary)?;
    while let Some(symbol) = ["+", "*"].into_iter().find(|it| take(text, it)) {
        path = Path::OneOrMore(path.into());
        if symbol == "*" {
            path = Path::Choice(vec![Path::Empty, path]);
        }
    }
    Ok(path)
}

fn word<'a>(text: &mut &'a str) -> &'a str {
    let rest = text.trim_start();
    if let Some((quoted, after)) = rest.strip_prefix('\'').and_then(|it| it.split_once('\'')) {
        *text = after;
        return quoted;
    }
    let end = rest.find(|c: char| !c.is_alphanumeric() && !"_$-".contains(c)).unwrap_or(rest.len());
    *text = &rest[end..];
    &rest[..end]
}

fn atom(text: &mut &str, vocabulary: &mut Vocabulary) -> Parsed {
    if let Some((_, close)) = [("(", ")"), ("{", "}")].into_iter().find(|it| take(text, it.0)) {
        let inner = choice(text, vocabulary)?;
        return if take(text, close) { Ok(inner) } else { Err(UNKNOWN.into()) };
    }
    if take(text, "-") {
        return Ok(Path::Inverse(atom(text, vocabulary)?.into()));
    }
    if take(text, "=") {
        return Ok(Path::Empty);
    }
    let kind = if take(text, "flag:") { Kind::Flag } else { Kind::Edge };
    if !take(text, "?") {
        let label = word(text);
        return if label.is_empty() {
            Err(UNKNOWN.into())
        } else {
            Ok(Path::Step(vocabulary.name(kind, label)))
        };
    }
    if !word(text).is_empty() {
        return Err("a label variable in a regular expression".into());
    }
    let (mut listed, mut excludes) = (Vec::new(), true);
    if take(text, "[") {
        excludes = take(text, "^");
        while listed.is_empty() || take(text, ",") {
            listed.push(word(text));
        }
        if !take(text, "]") {
            return Err(UNKNOWN.into());
        }
    }
    let fitting = vocabulary.all(kind).filter(|(label, _)| listed.contains(label) != excludes);
    Ok(Path::Choice(fitting.map(|(_, name)| Path::Step(name.into())).collect()))
}

impl Path {
    /// Code for the list of nodes that it leads to from the list `from`.
    pub fn code(&self, from: &str, backwards: bool, vocabulary: &mut Vocabulary) -> String {
        let (name, body) = match self {
            Self::Empty => return from.into(),
            Self::Inverse(path) => return path.code(from, !backwards, vocabulary),
            Self::Sequence(parts) => {
                let then = |from: String, part: &Self| part.code(&from, backwards, vocabulary);
                return match backwards {
                    true => parts.iter().rev().fold(from.into(), then),
                    false => parts.iter().fold(from.into(), then),
                };
            }
            Self::Step(edge) => {
                let way = if backwards { "incoming" } else { "outgoing" };
                let each = format!(
                    "for n in nodes {{ for m in {way}(n, \"{edge}\") {{ if !(m in found) {{ found.push(m); }} }} }}"
                );
                (Some(format!("{way}_{edge}")), format!("let found = [];\n  {each}\n  found"))
            }
            Self::Choice(parts) if parts.is_empty() => {
                (None, "let found = nodes;\n  found.clear();\n  found".into())
            }
            Self::Choice(parts) => {
                let parts: Vec<_> = parts.iter().map(|it| it.code("nodes", backwards, vocabulary)).collect();
                (None, parts.join(" + "))
            }
            Self::OneOrMore(path) => {
                let step = path.code("last", backwards, vocabulary);
                let round = format!(
                    "let ahead = {step};\n    last.clear();\n    for n in ahead {{ if !(n in found) {{ found.push(n); last.push(n); }} }}"
                );
                (
                    None,
                    format!(
                        "let found = [];\n  let last = nodes;\n  while !last.is_empty() {{\n    {round}\n  }}\n  found"
                    ),
                )
            }
        };
        let functions = &mut vocabulary.functions;
        let known = functions.iter().find(|it| *it.1 == body).map(|it| it.0.clone());
        let name = known.or(name).unwrap_or_else(|| format!("path{}", functions.len()));
        functions.insert(name.clone(), body);
        format!("{name}({from})")
    }
}
