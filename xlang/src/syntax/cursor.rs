//! The parser's place among the tokens. It hands out each comment once, and finds its way after an error.

use super::Item;
use super::tokens::{Kind, Token, split};
use graphwright_engine::text::{Diagnostic, Diagnostics, Result, Snippet, Span};
use std::collections::VecDeque;
use std::ops::Range;

/// How deep blocks, brackets and types may nest.
const MAX_NESTING: usize = 40;

const RESERVED: [&str; 16] = [
    "end", "if", "then", "elseif", "else", "while", "for", "loop", "when", "and", "or", "not", "true",
    "false", "break", "return",
];

pub struct Cursor<'a> {
    source: &'a Snippet,
    tokens: Vec<Token>,
    pub at: usize,
    comments: VecDeque<Range<usize>>,
    depth: usize,
    pub errors: Diagnostics,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a Snippet) -> Self {
        let mut errors = Diagnostics::default();
        let (comments, tokens): (Vec<_>, _) =
            split(source, &mut errors).into_iter().partition(|token| token.kind == Kind::Comment);
        let comments = comments.into_iter().map(|comment| comment.range).collect();
        Self { source, tokens, at: 0, comments, depth: 0, errors }
    }

    /// What `parse` makes of all of `source`.
    pub fn whole<T>(source: &'a Snippet, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut cursor = Self::new(source);
        if let Some(error) = cursor.errors.0.pop() {
            return Err(error);
        }
        let parsed = parse(&mut cursor)?;
        if cursor.kind(0) == Kind::End { Ok(parsed) } else { Err(cursor.expected("nothing more")) }
    }

    fn token(&self, ahead: usize) -> &Token {
        &self.tokens[(self.at + ahead).min(self.tokens.len() - 1)]
    }

    pub fn kind(&self, ahead: usize) -> Kind {
        self.token(ahead).kind
    }

    pub fn peek(&self, ahead: usize) -> &'a str {
        &self.source.text[self.token(ahead).range.clone()]
    }

    pub fn is_name(&self, ahead: usize) -> bool {
        self.kind(ahead) == Kind::Name && !RESERVED.contains(&self.peek(ahead))
    }

    pub fn is_over(&self) -> bool {
        self.kind(0) == Kind::End || self.errors.has_plenty()
    }

    pub fn span(&self) -> Span {
        self.source.span_of(self.token(0).range.clone())
    }

    pub fn advance(&mut self) -> &'a str {
        let text = self.peek(0);
        self.at += usize::from(self.kind(0) != Kind::End);
        text
    }

    pub fn accept(&mut self, word: &str) -> bool {
        let is_next = self.peek(0) == word;
        if is_next {
            self.advance();
        }
        is_next
    }

    pub fn accept_any(&mut self, words: &[&'static str]) -> Option<&'static str> {
        words.iter().copied().find(|word| self.accept(word))
    }

    pub fn expect(&mut self, word: &str) -> Result<()> {
        if self.accept(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    pub fn expected(&self, wanted: &str) -> Diagnostic {
        let found = match self.kind(0) {
            Kind::End => "the end of the text".into(),
            _ => format!("`{}`", self.peek(0)),
        };
        self.span().error(format!("expected {wanted}, found {found}"))
    }

    pub fn name(&mut self, wanted: &str) -> Result<&'a str> {
        match self.kind(0) {
            _ if self.is_name(0) => Ok(self.advance()),
            Kind::Name => Err(self.expected(wanted).with_hint("a keyword cannot be a name")),
            _ => Err(self.expected(wanted)),
        }
    }

    /// Names with dots between them.
    pub fn path(&mut self, wanted: &str) -> Result<String> {
        let mut path = self.name(wanted)?.to_string();
        while self.peek(0) == "." && self.is_name(1) {
            path.extend([self.advance(), self.advance()]);
        }
        Ok(path)
    }

    /// What `parse` reads for as long as commas follow, up to `closer`.
    pub fn list<T>(&mut self, closer: &str, mut parse: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.accept(closer) {
            if !items.is_empty() && !self.accept(",") {
                return Err(self.expected(&format!("`,` or `{closer}`")));
            }
            items.push(parse(self)?);
        }
        Ok(items)
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_NESTING {
            let error = self.span().error(format!("this nests deeper than the limit of {MAX_NESTING}"));
            return Err(error.with_hint("move some of it into a function"));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn last_end(&self) -> usize {
        self.at.checked_sub(1).map_or(0, |last| self.tokens[last].range.end)
    }

    /// From the token at `start` to the last one read.
    pub fn span_from(&self, start: usize) -> Span {
        let from = self.tokens[start].range.start;
        self.source.span_of(from..self.last_end().max(from))
    }

    /// The text that `parse` reads, which keeps the comments inside it.
    pub fn source<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<Span> {
        let start = self.at;
        parse(self)?;
        let first = self.comments.partition_point(|comment| comment.start < self.tokens[start].range.start);
        let end = self.comments.partition_point(|comment| comment.start < self.last_end());
        self.comments.drain(first..end.max(first));
        Ok(self.span_from(start))
    }

    /// Gives `item` the comments that no item has yet, up to the offset `end`.
    fn give_comments(&mut self, item: &mut Item, field: &'static str, end: usize) {
        let count = self.comments.partition_point(|comment| comment.start < end);
        let lines: Vec<_> =
            self.comments.drain(..count).map(|range| self.source.text[range].trim_end()).collect();
        if !lines.is_empty() {
            item.set(field, &*lines.join("\n").replace("\r\n", "\n").replace('\r', "\n"));
        }
    }

    /// Gives `item` the comments before the next token.
    pub fn comments_into(&mut self, item: &mut Item, field: &'static str) {
        self.give_comments(item, field, self.token(0).range.start + usize::from(self.kind(0) == Kind::End));
    }

    /// An item that starts at the next token.
    pub fn start(&mut self, kind: &'static str) -> Item {
        let mut item = Item::new(kind, self.span());
        self.comments_into(&mut item, "comment");
        item
    }

    /// Gives `item` the comments inside its first line and at the end of it.
    pub fn remark(&mut self, item: &mut Item) {
        let (last, next) = (self.last_end(), self.token(0));
        let gap = &self.source.text[last..next.range.start.max(last)];
        let is_last = next.kind == Kind::End;
        let end =
            gap.find(['\n', '\r']).or(is_last.then_some(gap.len())).map_or(last, |length| last + length);
        self.give_comments(item, "remark", end);
    }

    /// Ends an item with `;`. One that is missing at the end of a line hides no further error.
    pub fn finish(&mut self, mut item: Item) -> Result<Item> {
        self.semicolon()?;
        self.remark(&mut item);
        Ok(item)
    }

    pub fn semicolon(&mut self) -> Result<()> {
        if !self.accept(";") {
            let gap = &self.source.text[self.last_end()..self.token(0).range.start.max(self.last_end())];
            if !gap.contains(['\n', '\r']) && self.kind(0) != Kind::End {
                return Err(self.expected("`;`"));
            }
            self.errors.push(self.span_from(self.at - 1).error("expected `;` after this"));
        }
        Ok(())
    }

    /// Reads the rest of a block's first line, up to `word`. After an error there, the block is still read.
    pub fn head(
        &mut self,
        item: &mut Item,
        word: &str,
        parse: impl FnOnce(&mut Self, &mut Item) -> Result<()>,
    ) {
        let line = self.span().line();
        if let Err(error) = parse(self, item).and_then(|()| self.expect(word)) {
            self.errors.push(error);
            while self.kind(0) != Kind::End && self.span().line() == line && self.advance() != word {}
        }
        self.remark(item);
    }

    /// Reads `end;`, which may name what it ends.
    pub fn end(&mut self, item: &mut Item, what: &str) {
        self.comments_into(item, "closing");
        if !self.accept("end") {
            let mut hint = format!("close the `{what}` of line {} with `end;`", item.span.line());
            if self.source.text[item.span.range().start.min(self.last_end())..self.last_end()]
                .contains("else if")
            {
                hint += "; `else if` needs an `end` of its own, and `elseif` does not";
            }
            return self.errors.push(self.expected("`end`").with_hint(hint));
        }
        if self.peek(1) == ";" && [what, item.text("name")].contains(&self.peek(0)) {
            self.advance();
        }
        let ended = self.semicolon();
        self.errors.keep(ended);
    }

    /// Notes an error in the item that began at the token `start`, and goes on after that item.
    pub fn recover(&mut self, error: Diagnostic, start: usize) {
        self.errors.push(error);
        if self.at == start && self.advance() == ";" {
            return;
        }
        while self.kind(0) != Kind::End && !["end", "when"].contains(&self.peek(0)) && self.advance() != ";" {
        }
    }
}
