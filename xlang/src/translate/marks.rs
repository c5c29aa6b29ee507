//! The marks in translated text, and the linking that removes them. They are control characters, which
//! [`quoted`] keeps out of everything else.

use super::functions::definition;
use crate::node::Node;
use graphwright_engine::ids::NodeId;
use graphwright_engine::model::Model;
use graphwright_engine::text::{Diagnostic, Result, Snippet, Span};
use indexmap::IndexSet;
use std::sync::Arc;

/// A place is `PLACE file,start,end END`, and the name of a function is `FUNCTION node END`.
const PLACE: char = '\u{1}';
const FUNCTION: char = '\u{2}';
const END: char = '\u{3}';
/// Stands before code that draws a random number or changes the state.
pub const EFFECT: &str = "\u{4}";

/// What the translations of some built-in functions call.
const HELPERS: [(&str, &str); 5] = [
    ("__filled(", "fn __filled(item, n) { let all = []; all.pad(n, item); all }"),
    (
        "__no_entries(",
        "fn __no_entries(item) { let all = #{}; let key = \"\"; all[key] = item; all.clear(); all }",
    ),
    ("__sum(", "fn __sum(all, zero) { let sum = zero; for item in all { sum += item; } sum }"),
    (
        "__int_keys(",
        "fn __int_keys(map) { let all = []; for key in map.keys() { all.push(parse_int(key)); } all.sort(); all }",
    ),
    (
        "__mod(",
        "fn __mod(a, b) { let rest = a % b; if rest != 0 && (rest < 0) != (b < 0) { rest + b } else { rest } }",
    ),
];

/// A string in code.
pub fn quoted(text: &str) -> String {
    let escaped = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_ascii_control() => format!("\\x{:02x}", c as u8),
        _ => c.into(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

/// Errors in the code that follows point at `span`.
pub fn place(model: &Model, span: &Span) -> String {
    let file = model.sources().position(|file| Arc::ptr_eq(file, &span.file));
    file.map(|file| format!("{PLACE}{file},{},{}{END}", span.range().start, span.range().end))
        .unwrap_or_default()
}

/// The name of the function for a class: an X function, or the one that makes a record.
pub fn function(class: Node<'_>) -> String {
    format!("{FUNCTION}{}{END}", class.id.0)
}

pub fn link(model: &Model, marked: &str) -> Result<Snippet> {
    Linker::run(model, marked)
        .map(|linker| Snippet::generated(linker.text, linker.sources, super::wording::reworded))
}

/// Whether it, or a function that it calls, draws a random number or changes the state.
pub fn has_effects(model: &Model, marked: &str) -> Result<bool> {
    Linker::run(model, marked).map(|linker| linker.has_effects)
}

#[derive(Default)]
struct Linker {
    text: String,
    sources: Vec<(usize, Span)>,
    called: IndexSet<NodeId>,
    has_effects: bool,
}

impl Linker {
    fn run(model: &Model, marked: &str) -> Result<Self> {
        let mut linker = Self::default();
        linker.add(model, marked)?;
        // Definitions come first in the end, so that the last statement gives the value.
        let (statements, sources) = (std::mem::take(&mut linker.text), std::mem::take(&mut linker.sources));
        linker.sources.extend(sources.first().map(|(_, span)| (0, span.clone())));
        let mut defined = 0;
        while let Some(&id) = linker.called.get_index(defined) {
            linker.add(model, &definition(Node { model, id })?)?;
            defined += 1;
        }
        for (call, helper) in HELPERS {
            if linker.text.contains(call) || statements.contains(call) {
                linker.sources.extend(sources.first().map(|(_, span)| (linker.text.len(), span.clone())));
                linker.text.extend([helper, "\n"]);
            }
        }
        linker.sources.extend(sources.into_iter().map(|(offset, span)| (offset + linker.text.len(), span)));
        linker.text += &statements;
        Ok(linker)
    }

    fn add(&mut self, model: &Model, marked: &str) -> Result<()> {
        self.has_effects |= marked.contains(EFFECT);
        let marked = marked.replace(EFFECT, "");
        let mut rest = marked.as_str();
        while let Some(start) = rest.find([PLACE, FUNCTION]) {
            self.text += &rest[..start];
            rest = self
                .take_mark(model, &rest[start..])
                .ok_or_else(|| Diagnostic::new("a mark in this code is damaged"))?;
        }
        self.text += rest;
        Ok(())
    }

    /// The text after the mark.
    fn take_mark<'t>(&mut self, model: &Model, text: &'t str) -> Option<&'t str> {
        let (content, rest) = text[1..].split_once(END)?;
        match content.split(',').map(|number| number.parse().ok()).collect::<Option<Vec<usize>>>()?[..] {
            [file, start, end] => {
                let file = model.sources().nth(file).filter(|file| file.text.get(start..end).is_some())?;
                self.sources.push((self.text.len(), file.span(start..end)));
            }
            [id] => {
                let id = NodeId(id.try_into().ok()?);
                model.graph.contains(graphwright_engine::ids::Element::Node(id)).then_some(())?;
                self.text += &super::local_name(Node { model, id });
                self.called.insert(id);
            }
            _ => return None,
        }
        Some(rest)
    }
}
