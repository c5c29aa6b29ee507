//! Turns a parser's events into one flat array of items.

use super::{Node, json, traps};
use crate::text::{Diagnostic, Location, Result, SourceFile, Span};
use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, StructureStyle};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use std::sync::Arc;

/// How deep lists and maps may nest.
const MAX_DEPTH: usize = 200;
/// YAML stops at 1024 characters, but JSON has no such limit.
pub(super) const MAX_KEY_LENGTH: usize = 100_000;
/// How many values aliases may add to a file.
const MAX_ALIASED_VALUES: u64 = 10_000_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// Nothing was written where a value belongs.
    Missing,
    Plain,
    Quoted,
    Literal,
    Folded,
    List,
    Map,
    Alias,
}

/// It is packed, as the items of a large model take more memory than its graph.
#[derive(Clone, Copy)]
#[repr(C, packed(2))]
pub(super) struct Item {
    pub start: u32,
    pub end: u32,
    /// For a scalar, [`AS_WRITTEN`] or the number of its text in `Document::decoded`. For a list or map,
    /// the item after its last. For an alias, the item that it names.
    pub link: u32,
    pub kind: Kind,
    /// It stands inside braces or brackets.
    pub in_flow: bool,
}

/// The text of the scalar is what the file has there, without the quotes.
const AS_WRITTEN: u32 = 0;

/// One parsed file.
pub struct Document {
    pub location: Location,
    pub file: Arc<SourceFile>,
    pub(super) items: Vec<Item>,
    /// The texts of the scalars that have escapes or several lines, and the bounds between them.
    decoded: String,
    bounds: Vec<u32>,
}

/// What a value amounts to with its aliases written out.
#[derive(Clone, Copy)]
struct Extent {
    values: u64,
    depth: usize,
}

struct Open {
    item: usize,
    anchor: usize,
    is_flow: bool,
    extent: Extent,
}

impl Document {
    /// Its top-level `name`.
    pub fn declared_name(&self) -> Option<&str> {
        self.root().get("name")?.scalar()
    }

    pub fn parse(location: Location, file: Arc<SourceFile>) -> Result<Self> {
        // JSON is YAML, so that parser reads whatever the faster one refuses, and words every error.
        match json::parse(Builder::new(location.clone(), file.clone()), &file.text) {
            Some(document) => Ok(document),
            None => Self::parse_yaml(location, file),
        }
    }

    fn parse_yaml(location: Location, file: Arc<SourceFile>) -> Result<Self> {
        let mut builder = Builder::new(location, file.clone());
        let offset = |marker: &granit_parser::Marker| {
            file.text.floor_char_boundary(marker.byte_offset().unwrap_or(marker.index()))
        };
        let options = granit_parser::options! { simple_key_max_lookahead: MAX_KEY_LENGTH };
        for event in Parser::new_from_str_with_options(&file.text, options) {
            let (event, span) = event.map_err(|error| match (error.kind(), offset(error.marker())) {
                // The parser looks ahead, so it may reach its own limit first.
                (ErrorKind::RecursionLimitExceeded, at) => too_deep(&file.span(at..at)),
                (_, at) => traps::syntax(&file, at, &error.info()),
            })?;
            let start = offset(&span.start);
            if event.tag().is_some() {
                return Err(traps::tag(&file, span.tag_start.as_ref().map_or(start, offset)));
            }
            builder.add(&event, start..offset(&span.end).max(start))?;
        }
        if builder.document.items.is_empty() {
            return Err(file
                .span(0..0)
                .error("the file is empty")
                .with_hint("a model has `metamodel` and `nodes`; a metamodel has `name` and `types`"));
        }
        Ok(builder.document)
    }

    pub fn root(&self) -> Node<'_> {
        Node::new(self, 0)
    }

    /// The text of an item that is a scalar.
    #[inline]
    pub(super) fn text_of(&self, item: Item) -> &str {
        if item.link == AS_WRITTEN {
            let quote = usize::from(item.kind == Kind::Quoted);
            return &self.file.text[item.start as usize + quote..item.end as usize - quote];
        }
        let number = item.link as usize;
        &self.decoded[self.bounds[number - 1] as usize..self.bounds[number] as usize]
    }
}

pub(super) struct Builder {
    pub document: Document,
    open: Vec<Open>,
    anchors: FxHashMap<usize, (u32, Extent)>,
    aliased: u64,
}

/// An `anchor` of 0 is none.
impl Builder {
    fn new(location: Location, file: Arc<SourceFile>) -> Self {
        let document =
            Document { location, file, items: Vec::new(), decoded: String::new(), bounds: vec![0] };
        Self { document, open: Vec::new(), anchors: FxHashMap::default(), aliased: 0 }
    }

    /// Its `text` may be left out if it is as written.
    #[inline]
    pub fn scalar(
        &mut self,
        kind: Kind,
        written: Range<usize>,
        text: Option<&str>,
        anchor: usize,
    ) -> Result<()> {
        let (Document { file, decoded, bounds, items, .. }, mut link) = (&mut self.document, AS_WRITTEN);
        let (index, quote) = (items.len(), usize::from(kind == Kind::Quoted));
        let inside = || file.text.get(written.start + quote..written.end.checked_sub(quote)?);
        if let Some(text) = text.filter(|&text| inside() != Some(text)) {
            link = bounds.len() as u32;
            decoded.push_str(text);
            bounds.push(decoded.len() as u32);
        }
        self.push(kind, written, link)?;
        self.close(index, anchor, Extent { values: 1, depth: 0 });
        Ok(())
    }

    /// Begins a list or a map.
    pub fn begin(&mut self, kind: Kind, written: Range<usize>, is_flow: bool, anchor: usize) -> Result<()> {
        let item = self.document.items.len();
        self.allow_depth(1, &written)?;
        self.push(kind, written, 0)?;
        self.open.push(Open { item, anchor, is_flow, extent: Extent { values: 1, depth: 1 } });
        Ok(())
    }

    /// Ends the innermost list or map at this offset.
    pub fn end(&mut self, offset: usize) -> Result<()> {
        let Some(open) = self.open.pop() else { return Ok(()) };
        let link = self.document.items.len() as u32;
        let item = &mut self.document.items[open.item];
        *item = Item { link, end: item.end.max(offset as u32), ..*item };
        if item.kind == Kind::Map {
            check_keys(Node::new(&self.document, open.item as u32), open.is_flow)?;
        }
        self.close(open.item, open.anchor, open.extent);
        Ok(())
    }

    fn add(&mut self, event: &Event<'_>, written: Range<usize>) -> Result<()> {
        let index = self.document.items.len();
        let anchor = event.anchor_id().unwrap_or(0);
        match event {
            Event::Scalar { value, style, .. } => {
                let kind = match style {
                    ScalarStyle::Plain { implicit: true, .. } => Kind::Missing,
                    ScalarStyle::Plain { .. } => Kind::Plain,
                    ScalarStyle::Literal { .. } => Kind::Literal,
                    ScalarStyle::Folded { .. } => Kind::Folded,
                    _ => Kind::Quoted,
                };
                self.scalar(kind, written, (kind != Kind::Missing).then_some(value), anchor)?;
            }
            Event::SequenceStart { style, .. } | Event::MappingStart { style, .. } => {
                let kind = if matches!(event, Event::MappingStart { .. }) { Kind::Map } else { Kind::List };
                self.begin(kind, written, *style == StructureStyle::Flow, anchor)?;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.end(written.end)?,
            Event::Alias { anchor_id, .. } => {
                let Some(&(target, extent)) = self.anchors.get(anchor_id) else {
                    return Err(self.span(&written).error("this alias is inside the value that it names"));
                };
                self.aliased += extent.values;
                if self.aliased > MAX_ALIASED_VALUES {
                    let message = format!("aliases add more than {MAX_ALIASED_VALUES} values to this file");
                    return Err(self.span(&written).error(message));
                }
                self.allow_depth(extent.depth, &written)?;
                self.push(Kind::Alias, written, target)?;
                self.close(index, 0, extent);
            }
            _ => {}
        }
        Ok(())
    }

    fn span(&self, written: &Range<usize>) -> Span {
        self.document.file.span(written.clone())
    }

    fn allow_depth(&self, more: usize, written: &Range<usize>) -> Result<()> {
        if self.open.len() + more > MAX_DEPTH {
            return Err(too_deep(&self.span(written)));
        }
        Ok(())
    }

    #[inline]
    fn push(&mut self, kind: Kind, written: Range<usize>, link: u32) -> Result<()> {
        if self.open.is_empty() && !self.document.items.is_empty() && kind != Kind::Missing {
            return Err(self
                .span(&written)
                .error("a second YAML document starts here")
                .with_hint("keep one document in a file: remove the `---` above, or split the file"));
        }
        let in_flow = self.open.last().is_some_and(|open| open.is_flow);
        let (start, end) = (written.start as u32, written.end as u32);
        self.document.items.push(Item { start, end, link, kind, in_flow });
        Ok(())
    }

    #[inline]
    fn close(&mut self, item: usize, anchor: usize, extent: Extent) {
        if anchor != 0 {
            self.anchors.insert(anchor, (item as u32, extent));
        }
        if let Some(parent) = self.open.last_mut() {
            parent.extent.values += extent.values;
            parent.extent.depth = parent.extent.depth.max(extent.depth + 1);
        }
    }
}

fn too_deep(span: &Span) -> Diagnostic {
    span.error(format!("lists and maps nest deeper than {MAX_DEPTH}"))
}

fn check_keys(map: Node<'_>, is_flow: bool) -> Result<()> {
    // Most maps are short, and then a search beats a set.
    const SHORT: usize = 8;
    let (mut first, mut later) = ([""; SHORT], FxHashSet::default());
    for (index, (key, value)) in map.pairs().enumerate() {
        let name = key.scalar().ok_or_else(|| traps::complex_key(key))?;
        if is_flow && value.kind() == Kind::Missing && index > 0 {
            traps::split_at_comma(key)?;
        }
        if index == SHORT {
            later.reserve(map.pairs().count());
        }
        if first[..index.min(SHORT)].contains(&name) || (index >= SHORT && !later.insert(name)) {
            let earlier = map.pairs().map(|(key, _)| key).find(|key| key.scalar() == Some(name));
            let line = earlier.unwrap_or(key).span().line();
            return Err(key
                .error(format!("`{name}` is given twice"))
                .with_hint(format!("it is also on line {line}; keep one")));
        }
        if index < SHORT {
            first[index] = name;
        }
    }
    Ok(())
}
