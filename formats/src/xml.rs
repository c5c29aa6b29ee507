//! XML whose elements know their places, and a writer of it.

use graphwright_engine::text::{Diagnostic, Result, SourceFile, Span};
use roxmltree::{Document, Error, Node, ParsingOptions};
use std::sync::Arc;

/// How deep elements may nest.
pub const MAX_DEPTH: usize = 1000;

pub struct Xml<'a> {
    file: &'a Arc<SourceFile>,
    document: Document<'a>,
}

#[derive(Clone, Copy)]
pub struct Tag<'a> {
    pub file: &'a Arc<SourceFile>,
    pub node: Node<'a, 'a>,
}

impl<'a> Xml<'a> {
    /// A document type may be named, but is never fetched, and declares no entities.
    pub fn parse(file: &'a Arc<SourceFile>) -> Result<Self> {
        let text = &file.text;
        let parsed = match Document::parse(text) {
            Err(Error::DtdDetected) => {
                if let Some(at) = text.find("<!ENTITY") {
                    let error = file.span(at..at + "<!ENTITY".len()).error("entities are not expanded");
                    return Err(error.with_hint("write their text in the places where they are used"));
                }
                Document::parse_with_options(text, ParsingOptions { allow_dtd: true, ..Default::default() })
            }
            other => other,
        };
        let document = parsed.map_err(|error| malformed(file, &error))?;
        let mut open = Vec::new();
        for node in document.descendants().filter(Node::is_element) {
            while open.last().is_some_and(|&last| Some(last) != node.parent()) {
                open.pop();
            }
            open.push(node);
            if open.len() > MAX_DEPTH {
                return Err(too_deep().at(&Tag { file, node }.span()));
            }
        }
        Ok(Self { file, document })
    }

    pub fn root(&self) -> Tag<'_> {
        Tag { file: self.file, node: self.document.root_element() }
    }

    /// The root, which must have this name.
    pub fn root_named(&self, name: &str) -> Result<Tag<'_>> {
        let root = self.root();
        if root.name() == name {
            return Ok(root);
        }
        Err(root
            .error(format!("expected `<{name}>`, found `<{}>`", root.name()))
            .with_hint("the ending of a file's name says its format"))
    }
}

pub fn too_deep() -> Diagnostic {
    Diagnostic::new(format!("XML elements nest at most {MAX_DEPTH} deep"))
}

fn malformed(file: &Arc<SourceFile>, error: &Error) -> Diagnostic {
    let (text, position) = (&file.text, error.pos());
    let line: usize = text.split_inclusive('\n').take(position.row as usize - 1).map(str::len).sum();
    let at = match error {
        Error::NodesLimitReached => return too_deep().at(&file.span(0..0)),
        Error::UnclosedRootNode | Error::UnexpectedEndOfStream => text.trim_end().len(),
        _ => {
            text[line..].char_indices().nth(position.col as usize - 1).map_or(text.len(), |(at, _)| line + at)
        }
    };
    file.span(at..at).error(format!(
        "this is not well-formed XML: {}",
        error.to_string().replace(&format!(" at {position}"), "")
    ))
}

impl<'a> Tag<'a> {
    /// Without its prefix.
    pub fn name(self) -> &'a str {
        self.node.tag_name().name()
    }

    pub fn namespace(self) -> &'a str {
        self.node.tag_name().namespace().unwrap_or("")
    }

    /// Where its name is.
    pub fn span(self) -> Span {
        let start = self.node.range().start + 1;
        let length = self.file.text[start..].find(|c: char| c.is_whitespace() || c == '>' || c == '/');
        self.file.span(start..start + length.unwrap_or(0))
    }

    /// Where this attribute is or, without one, its own name.
    pub fn span_of(self, name: &str) -> Span {
        self.node.attribute_node(name).map_or_else(|| self.span(), |it| self.file.span(it.range()))
    }

    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        self.span().error(message)
    }

    /// The error for an element that has no counterpart in a model.
    pub fn refused(self) -> Diagnostic {
        let parent = self.node.parent_element().map_or("", |parent| parent.tag_name().name());
        self.error(format!("`<{}>` in `<{parent}>` cannot be translated", self.name()))
            .with_hint("remove it, if the model means the same without it")
    }

    /// An attribute that has no prefix.
    pub fn get(self, name: &str) -> Option<&'a str> {
        self.node.attributes().find(|it| it.name() == name && it.namespace().is_none()).map(|it| it.value())
    }

    /// An attribute that has a prefix.
    pub fn prefixed(self, name: &str) -> Option<&'a str> {
        self.node.attributes().find(|it| it.name() == name && it.namespace().is_some()).map(|it| it.value())
    }

    pub fn require(self, name: &str) -> Result<&'a str> {
        self.get(name).ok_or_else(|| self.error(format!("`<{}>` needs `{name}`", self.name())))
    }

    pub fn children(self) -> impl Iterator<Item = Tag<'a>> {
        self.node.children().filter(Node::is_element).map(move |node| Tag { node, ..self })
    }

    pub fn descendants(self) -> impl Iterator<Item = Tag<'a>> {
        self.node.descendants().filter(Node::is_element).map(move |node| Tag { node, ..self })
    }

    pub fn all(self, name: &str) -> impl Iterator<Item = Tag<'a>> {
        self.children().filter(move |child| child.name() == name)
    }

    pub fn child(self, name: &str) -> Option<Tag<'a>> {
        self.all(name).next()
    }

    /// Its one child of this name.
    pub fn only(self, name: &str) -> Result<Tag<'a>> {
        if let Some(second) = self.all(name).nth(1) {
            let error = second.error(format!("a second `<{name}>` cannot be translated"));
            return Err(error.with_hint("a model is one of them: give each a file of its own"));
        }
        self.child(name).ok_or_else(|| self.error(format!("`<{}>` holds no `<{name}>`", self.name())))
    }

    /// Refuses any child with another name.
    pub fn allow(self, names: &[&str]) -> Result<()> {
        self.children()
            .find(|child| !names.contains(&child.name()))
            .map_or(Ok(()), |child| Err(child.refused()))
    }

    /// The text that stands directly in it.
    pub fn text(self) -> String {
        self.node.children().filter(Node::is_text).filter_map(|node| node.text()).collect()
    }
}

/// Writes indented XML.
pub struct Writer {
    text: String,
    open: Vec<String>,
    /// The last start tag lacks its `>`.
    is_in_tag: bool,
    has_text: bool,
    /// The first text with a character that XML cannot hold.
    unwritable: Option<String>,
}

impl Writer {
    pub fn new() -> Self {
        let text = r#"<?xml version="1.0" encoding="UTF-8"?>"#.into();
        Self { text, open: Vec::new(), is_in_tag: false, has_text: false, unwritable: None }
    }

    pub fn start(&mut self, name: &str) -> &mut Self {
        self.close_tag();
        self.new_line();
        self.text.extend(["<", name]);
        self.open.push(name.into());
        self.is_in_tag = true;
        self
    }

    pub fn set(&mut self, name: &str, value: &str) -> &mut Self {
        self.text.extend([" ", name, "=\""]);
        self.escape(value);
        self.text.push('"');
        self
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.close_tag();
        self.escape(text);
        self.has_text = true;
        self
    }

    pub fn end(&mut self) -> &mut Self {
        let name = self.open.pop().expect("an element is open");
        if std::mem::take(&mut self.is_in_tag) {
            self.text.push_str("/>");
            return self;
        }
        if !std::mem::take(&mut self.has_text) {
            self.new_line();
        }
        self.text.extend(["</", &name, ">"]);
        self
    }

    /// Ends the elements that are open.
    pub fn finish(mut self) -> Result<String> {
        while !self.open.is_empty() {
            self.end();
        }
        match self.unwritable {
            Some(text) => Err(Diagnostic::new(format!("XML cannot hold the control character in {text:?}"))),
            None => Ok(self.text + "\n"),
        }
    }

    fn close_tag(&mut self) {
        if std::mem::take(&mut self.is_in_tag) {
            self.text.push('>');
        }
    }

    fn new_line(&mut self) {
        self.text.push('\n');
        self.text.extend(std::iter::repeat_n("  ", self.open.len()));
    }

    fn escape(&mut self, text: &str) {
        for c in text.chars() {
            match c {
                '&' => self.text.push_str("&amp;"),
                '<' => self.text.push_str("&lt;"),
                '>' => self.text.push_str("&gt;"),
                '"' => self.text.push_str("&quot;"),
                '\t' | '\n' | '\r' => self.text.push_str(&format!("&#{};", c as u32)),
                '\0'..' ' | '\u{fffe}' | '\u{ffff}' => _ = self.unwritable.get_or_insert_with(|| text.into()),
                _ => self.text.push(c),
            }
        }
    }
}
