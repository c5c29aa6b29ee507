//! Reads values out of a document, with an error at the right place for each that does not fit.

use super::document::{Document, Item, Kind};
use super::{USE_BLOCK, traps};
use crate::text::{Diagnostic, Diagnostics, Result, Snippet, Span};
use std::ops::Range;

/// Whether patterns and code can spell it.
pub fn is_name(text: &str) -> bool {
    text.chars().all(|c| c.is_alphanumeric() || c == '_') && text.starts_with(|c: char| !c.is_numeric())
}

/// One value in a [`Document`].
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub document: &'a Document,
    index: u32,
}

impl<'a> Node<'a> {
    #[inline]
    pub(super) fn new(document: &'a Document, index: u32) -> Self {
        let item = &document.items[index as usize];
        Self { document, index: if item.kind == Kind::Alias { item.link } else { index } }
    }

    #[inline]
    fn item(self) -> Item {
        self.document.items[self.index as usize]
    }

    #[inline]
    pub(super) fn kind(self) -> Kind {
        self.item().kind
    }

    pub(super) fn in_flow(self) -> bool {
        self.item().in_flow
    }

    /// What follows on the same line, as far as it can matter.
    pub(super) fn rest_of_line(self) -> &'a str {
        let rest = &self.document.file.text[self.item().end as usize..];
        let rest = &rest[..rest.floor_char_boundary(200)];
        let line = rest.split(['\r', '\n']).next().unwrap_or("");
        if self.kind() == Kind::Missing { line.strip_prefix(':').unwrap_or(line) } else { line }
    }

    pub fn written(self) -> Range<u32> {
        self.item().start..self.item().end
    }

    pub fn span(self) -> Span {
        let written = self.written();
        self.document.file.span(written.start as usize..written.end as usize)
    }

    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        self.span().error(message)
    }

    /// The error for a value that is not `wanted`.
    pub fn expected(self, wanted: &str) -> Diagnostic {
        let found = match self.kind() {
            Kind::List => "a list".into(),
            Kind::Map => "a map".into(),
            Kind::Missing => "nothing".into(),
            Kind::Plain => format!("`{}`", self.scalar().unwrap_or("")),
            _ => "a string".into(),
        };
        let mut error = self.error(format!("expected {wanted}, found {found}"));
        error.hint = self.pairs().next().and_then(|(key, _)| traps::split_at_colon(key.scalar()?));
        error
    }

    pub fn is_map(self) -> bool {
        self.kind() == Kind::Map
    }

    pub fn is_list(self) -> bool {
        self.kind() == Kind::List
    }

    /// Nothing, `~` or `null`.
    pub fn is_null(self) -> bool {
        self.kind() == Kind::Missing || matches!(self.plain(), Some("~" | "null"))
    }

    /// The text of a scalar of any style.
    #[inline]
    pub fn scalar(self) -> Option<&'a str> {
        let item = self.item();
        (!matches!(item.kind, Kind::List | Kind::Map | Kind::Missing)).then(|| self.document.text_of(item))
    }

    /// The text of a scalar without quotes: the only kind that can be a number or a boolean.
    pub fn plain(self) -> Option<&'a str> {
        self.scalar().filter(|_| self.kind() == Kind::Plain)
    }

    pub fn text(self, wanted: &str) -> Result<&'a str> {
        self.scalar().ok_or_else(|| self.expected(wanted))
    }

    /// A name that patterns and code can spell.
    pub fn name(self) -> Result<&'a str> {
        let name = self.text("a name")?;
        if is_name(name) {
            return Ok(name);
        }
        Err(self
            .error(format!("`{name}` cannot be a name"))
            .with_hint("a name has letters, digits and `_`, and does not start with a digit"))
    }

    pub fn boolean(self) -> Result<bool> {
        let value = self.plain().and_then(|text| text.parse().ok());
        value.ok_or_else(|| self.expected("a bool").with_hint("write `true` or `false`"))
    }

    /// The meaning of one of a few words.
    pub fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T> {
        let word = self.text("a word")?;
        let found = choices.iter().find(|(name, _)| *name == word).map(|(_, meaning)| *meaning);
        found.ok_or_else(|| {
            let names = choices.iter().map(|(name, _)| name);
            self.error(format!("unknown value `{word}`")).suggesting(word, names)
        })
    }

    /// A pattern, code or a message.
    pub fn snippet(self, wanted: &str) -> Result<Snippet> {
        let cut = traps::inspect_code(self)?;
        let text = self.scalar().ok_or_else(|| match self.kind() {
            Kind::Missing => self.expected(wanted).with_hint("give it one, or leave the key out"),
            _ => self.expected(wanted).with_hint(format!("YAML reads this as data: {USE_BLOCK}")),
        })?;
        let mut snippet = Snippet::new(text, self.span());
        snippet.cut = cut;
        Ok(snippet)
    }

    /// What it holds, if it is of this kind.
    #[inline]
    fn children(self, kind: Kind) -> impl Iterator<Item = Node<'a>> + Clone {
        let mut rest = if self.kind() == kind { self.index + 1..self.item().link } else { 0..0 };
        std::iter::from_fn(move || {
            let index = rest.next()?;
            let item = &self.document.items[index as usize];
            if matches!(item.kind, Kind::List | Kind::Map) {
                rest.start = item.link;
            }
            Some(Node::new(self.document, index))
        })
    }

    /// The items of a list. Any other value stands for a list of itself, and null for none.
    pub fn items(self) -> impl Iterator<Item = Node<'a>> + Clone {
        let single = (!self.is_list() && !self.is_null()).then_some(self);
        single.into_iter().chain(self.children(Kind::List))
    }

    /// The keys and values of a map; none for any other value.
    #[inline]
    pub fn pairs(self) -> impl Iterator<Item = (Node<'a>, Node<'a>)> + Clone {
        let mut children = self.children(Kind::Map);
        std::iter::from_fn(move || Some((children.next()?, children.next()?)))
    }

    /// As [`Node::pairs`], for a value that must be a map or null.
    pub fn entries(
        self,
        wanted: &str,
    ) -> Result<impl Iterator<Item = (Node<'a>, Node<'a>)> + Clone + use<'a>> {
        if self.kind() == Kind::Missing {
            traps::inspect_code(self)?;
        }
        if self.is_map() || self.is_null() { Ok(self.pairs()) } else { Err(self.expected(wanted)) }
    }

    #[inline]
    pub fn get(self, key: &str) -> Option<Node<'a>> {
        self.pairs().find(|(other, _)| other.scalar() == Some(key)).map(|(_, value)| value)
    }

    /// Reads a map that describes `what` and may have only the `known` keys.
    pub fn fields(self, what: &'static str, known: &[&str]) -> Result<Fields<'a>, Diagnostics> {
        let mut errors = Diagnostics::default();
        for (key, _) in self.entries(what)? {
            if !known.contains(&key.scalar().unwrap_or("")) && !errors.has_plenty() {
                errors.push(key.unknown_key(what, known));
            }
        }
        errors.finish()?;
        Ok(Fields { node: self, what })
    }

    /// The error for this key, which is none of the `known` keys of `what`.
    pub fn unknown_key(self, what: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Diagnostic {
        let name = self.scalar().unwrap_or("");
        let error = self.error(format!("unknown key `{name}` in {what}"));
        match traps::split_at_colon(name) {
            Some(hint) => error.with_hint(hint),
            None => error.suggesting(name, known),
        }
    }
}

/// A map whose keys are all known.
#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub node: Node<'a>,
    what: &'static str,
}

impl<'a> Fields<'a> {
    pub fn get(self, key: &str) -> Option<Node<'a>> {
        self.node.get(key)
    }

    pub fn require(self, key: &str) -> Result<Node<'a>> {
        let error = || self.node.error(format!("{} needs `{key}`", self.what));
        self.get(key).ok_or_else(|| error().with_hint(format!("add `{key}: ...`")))
    }

    /// False if it is left out.
    pub fn flag(self, key: &str) -> Result<bool> {
        self.get(key).map_or(Ok(false), Node::boolean)
    }

    /// None if it is left out.
    pub fn items(self, key: &str) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.get(key).into_iter().flat_map(Node::items)
    }

    /// The entries of a map from names to definitions; none if it is left out.
    pub fn entries(self, key: &str) -> Result<Vec<(Node<'a>, Node<'a>)>> {
        let Some(map) = self.get(key) else { return Ok(Vec::new()) };
        Ok(map.entries(&format!("a map of {key} by name"))?.collect())
    }
}
