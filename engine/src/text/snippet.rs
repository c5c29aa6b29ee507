//! A pattern or a piece of code, as YAML delivers it, that still knows its place in the file.

use super::{Diagnostic, SourceFile, Span};
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Snippet {
    pub text: String,
    /// The whole of it as written, with quotes and indentation.
    pub span: Span,
    /// For code, the definitions of functions that it may call.
    pub preludes: Vec<Arc<Snippet>>,
    /// Offsets in `text` and in the file from which the two run alike.
    anchors: Vec<(usize, usize)>,
    /// For generated text, what each stretch stands for, by the offset at which it starts.
    sources: Vec<(usize, Span)>,
    /// Puts an error in generated code in the words of its source.
    pub reword: fn(Diagnostic) -> Diagnostic,
    /// How YAML may have cut it short, which would explain a syntax error.
    pub(super) cut: Option<&'static str>,
}

impl Snippet {
    /// Lines `text` up with what is written at `span`, which may add quotes, escapes and indentation.
    pub fn new(text: impl Into<String>, span: Span) -> Self {
        let (text, written, base) = (text.into(), span.text(), span.range().start);
        let mut anchors = vec![(0, base)];
        let (mut at, mut shift) = (0, 0);
        // A character that an escape stands for is not in the file, so the search for one is short.
        const REACH: usize = 200;
        for (offset, wanted) in text.char_indices().filter(|(_, c)| !c.is_whitespace()) {
            let mut ahead = written[at..].char_indices().take(REACH);
            let Some((skipped, _)) = ahead.find(|&(_, c)| c == wanted) else { continue };
            at += skipped;
            if at.wrapping_sub(offset) != shift {
                shift = at.wrapping_sub(offset);
                anchors.push((offset, base + at));
            }
            at += wanted.len_utf8();
        }
        Self {
            text,
            span,
            preludes: Vec::new(),
            anchors,
            sources: Vec::new(),
            reword: |error| error,
            cut: None,
        }
    }

    /// Text that a front end has made of what is written at `sources`, which are in order of offset.
    pub fn generated(
        text: String,
        sources: Vec<(usize, Span)>,
        reword: fn(Diagnostic) -> Diagnostic,
    ) -> Self {
        let nowhere = || SourceFile::new("", "").span(0..0);
        let span = sources.first().map_or_else(nowhere, |(_, span)| span.clone());
        Self { text, sources, reword, ..Self::new("", span) }
    }

    /// As [`Snippet::new`], with text around it that is not in the file.
    pub fn wrapped(before: &str, text: &str, after: &str, span: Span) -> Self {
        let mut snippet = Self::new(text, span);
        snippet.anchors.iter_mut().skip(1).for_each(|(offset, _)| *offset += before.len());
        snippet.anchors.insert(1, (before.len(), snippet.anchors[0].1));
        snippet.text = [before, text, after].concat();
        snippet
    }

    fn file_offset(&self, offset: usize) -> usize {
        let (from, to) = self.anchors[self.anchors.partition_point(|&(from, _)| from <= offset) - 1];
        self.span.file.text.floor_char_boundary((to + offset - from).min(self.span.range().end))
    }

    /// Where a range of the text stands in the file.
    pub fn span_of(&self, range: Range<usize>) -> Span {
        if !self.sources.is_empty() {
            let after = self.sources.partition_point(|(offset, _)| *offset <= range.start);
            return self.sources[after.saturating_sub(1)].1.clone();
        }
        let start = self.file_offset(range.start);
        let last = self.text[range.clone()].char_indices().next_back();
        let end = last.map_or(start, |(at, c)| self.file_offset(range.start + at) + c.len_utf8());
        self.span.file.span(start..self.span.file.text.floor_char_boundary(end.max(start)))
    }

    /// The word, the simple string or the one character at `offset`; past the end, the last character.
    pub fn token_at(&self, offset: usize) -> Span {
        let text = self.text.trim_end();
        let start = text.floor_char_boundary(offset.min(text.len().saturating_sub(1)));
        let rest = &text[start..];
        let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        let string = rest
            .strip_prefix('"')
            .and_then(|inside| inside.find(['"', '\\', '\n']).filter(|&end| inside[end..].starts_with('"')));
        self.span_of(start..start + string.map_or(word, |length| length + 2).max(rest.ceil_char_boundary(1)))
    }

    pub fn slice(&self, range: Range<usize>) -> Self {
        Self::new(&self.text[range.clone()], self.span_of(range))
    }

    /// An error in the text's grammar, which YAML itself may have caused.
    pub fn syntax_error(&self, offset: usize, message: String, hint: &str) -> Diagnostic {
        let hint = self.cut.map_or(hint.into(), |cut| format!("{cut}: {}", super::yaml::USE_BLOCK));
        self.token_at(offset).error(message).with_hint(hint)
    }
}
