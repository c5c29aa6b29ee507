//! Turns the parser's events into one flat array of items.

use super::{Node, traps};
use crate::text::{Diagnostic, Location, Result, SourceFile, Span};
use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, StructureStyle};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use std::sync::Arc;

/// How deep lists and maps may nest.
const MAX_DEPTH: usize = 200;
/// YAML stops at 1024 characters, but JSON has no such limit.
const MAX_KEY_LENGTH: usize = 100_000;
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

pub(super) struct Item {
    pub kind: Kind,
    /// It stands inside braces or brackets.
    pub in_flow: bool,
    pub written: Range<u32>,
    /// For a scalar, its text in `Document::scalars`. For a list or map, its items. For an alias,
    /// the item that it names.
    pub content: Range<u32>,
}

/// One parsed file.
pub struct Document {
    pub location: Location,
    pub file: Arc<SourceFile>,
    pub(super) items: Vec<Item>,
    pub(super) scalars: String,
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
        let document = Self { location, file: file.clone(), items: Vec::new(), scalars: String::new() };
        let mut builder = Builder { document, open: Vec::new(), anchors: FxHashMap::default(), aliased: 0 };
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
}

struct Builder {
    document: Document,
    open: Vec<Open>,
    anchors: FxHashMap<usize, (u32, Extent)>,
    aliased: u64,
}

impl Builder {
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
                let start = self.document.scalars.len() as u32;
                self.document.scalars.push_str(if kind == Kind::Missing { "" } else { value });
                self.push(kind, written, start..self.document.scalars.len() as u32)?;
                self.close(index, anchor, Extent { values: 1, depth: 0 });
            }
            Event::SequenceStart { style, .. } | Event::MappingStart { style, .. } => {
                let kind = if matches!(event, Event::MappingStart { .. }) { Kind::Map } else { Kind::List };
                self.allow_depth(1, &written)?;
                self.push(kind, written, index as u32 + 1..0)?;
                let is_flow = *style == StructureStyle::Flow;
                self.open.push(Open { item: index, anchor, is_flow, extent: Extent { values: 1, depth: 1 } });
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some(open) = self.open.pop() else { return Ok(()) };
                let item = &mut self.document.items[open.item];
                item.content.end = index as u32;
                item.written.end = item.written.end.max(written.end as u32);
                if item.kind == Kind::Map {
                    check_keys(Node::new(&self.document, open.item as u32), open.is_flow)?;
                }
                self.close(open.item, open.anchor, open.extent);
            }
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
                self.push(Kind::Alias, written, target..target)?;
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

    fn push(&mut self, kind: Kind, written: Range<usize>, content: Range<u32>) -> Result<()> {
        if self.open.is_empty() && !self.document.items.is_empty() && kind != Kind::Missing {
            return Err(self
                .span(&written)
                .error("a second YAML document starts here")
                .with_hint("keep one document in a file: remove the `---` above, or split the file"));
        }
        let in_flow = self.open.last().is_some_and(|open| open.is_flow);
        let written = written.start as u32..written.end as u32;
        self.document.items.push(Item { kind, in_flow, written, content });
        Ok(())
    }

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
