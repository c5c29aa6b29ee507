//! Files in memory, and ranges of them.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// The most bytes that are counted to find a column, as compact JSON has one long line.
const BLOCK: usize = 4096;

#[derive(Debug)]
pub struct SourceFile {
    pub name: String,
    pub text: String,
    line_starts: OnceLock<Vec<u32>>,
    /// The number of characters before each block of [`BLOCK`] bytes.
    block_starts: OnceLock<Vec<usize>>,
}

impl SourceFile {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            text: text.into(),
            line_starts: OnceLock::new(),
            block_starts: OnceLock::new(),
        })
    }

    pub fn span(self: &Arc<Self>, range: Range<usize>) -> Span {
        Span { file: self.clone(), start: range.start as u32, end: range.end as u32 }
    }

    /// The number, from 1, and the start of the line that holds `offset`.
    fn line_at(&self, offset: usize) -> (usize, usize) {
        let starts = self.line_starts.get_or_init(|| {
            let ends = self.text.match_indices(['\n', '\r']).map(|(at, _)| at + 1);
            let breaks = ends.filter(|&end| !self.text[end - 1..].starts_with("\r\n"));
            std::iter::once(0).chain(breaks).map(|start| start as u32).collect()
        });
        let number = starts.partition_point(|&start| start as usize <= offset);
        (number, starts[number - 1] as usize)
    }

    fn characters_before(&self, offset: usize) -> usize {
        let start = |block: usize| self.text.floor_char_boundary(block * BLOCK);
        let counts = self.block_starts.get_or_init(|| {
            let mut counts = vec![0];
            for block in 0..self.text.len() / BLOCK {
                counts.push(counts[block] + self.text[start(block)..start(block + 1)].chars().count());
            }
            counts
        });
        counts[offset / BLOCK] + self.text[start(offset / BLOCK)..offset].chars().count()
    }
}

/// A range of bytes in a file.
#[derive(Clone)]
pub struct Span {
    pub file: Arc<SourceFile>,
    start: u32,
    end: u32,
}

impl Span {
    /// How much of a long line, such as compact JSON, is shown on each side of a span.
    const CONTEXT: usize = 200;

    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn text(&self) -> &str {
        &self.file.text[self.range()]
    }

    /// Counted from 1.
    pub fn line(&self) -> usize {
        self.file.line_at(self.start as usize).0
    }

    /// Counted in characters, from 1.
    pub fn column(&self) -> usize {
        let line_start = self.file.line_at(self.start as usize).1;
        self.file.characters_before(self.start as usize) - self.file.characters_before(line_start) + 1
    }

    /// The span's first line, and the part of that which the span covers.
    pub fn excerpt(&self) -> (&str, Range<usize>) {
        let (text, start) = (&self.file.text, self.start as usize);
        let from =
            text.floor_char_boundary(self.file.line_at(start).1.max(start.saturating_sub(Self::CONTEXT)));
        let limit = text.floor_char_boundary(start + Self::CONTEXT);
        let to = text[start..limit].find(['\r', '\n']).map_or(limit, |length| start + length);
        (&text[from..to], start - from..(self.end as usize).clamp(start, to) - from)
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file.name, self.line(), self.column())
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
