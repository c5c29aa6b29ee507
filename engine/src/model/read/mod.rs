//! Reads a model file: first every node with its attributes, then the edges between them.

mod edges;
mod scopes;

use super::members::{Values, members, named};
use super::{Model, Origin, Place, files, functions};
use crate::graph::Graph;
use crate::ids::{EdgeTypeId, NodeId, NodeTypeId, TypeSet};
use crate::metamodel::Metamodel;
use crate::text::yaml::{Document, Fields, Node};
use crate::text::{Diagnostics, Result};
use crate::value::{NamedTypes, Value, intern_value};
use graphwright_runtime::{Stream, Streams, Text};
use indexmap::IndexMap;
use indexmap::map::Entry::{Occupied, Vacant};
use rustc_hash::{FxBuildHasher, FxHashSet};
use scopes::{Middles, full_id};
use std::borrow::Cow;
use std::sync::Arc;

pub const STATE_KEYS: [&str; 3] = ["seed", "fresh", "streams"];

struct Declared<'a> {
    /// `None` if it has an error, which references to it do not report again.
    node: Option<NodeId>,
    /// The node that holds it in place, as an index into `Reader::declared`.
    parent: Option<usize>,
    body: Node<'a>,
}

type ById<'a> = IndexMap<Text, Declared<'a>, FxBuildHasher>;

struct Reader<'a> {
    metamodel: &'a Metamodel,
    named: &'a NamedTypes,
    documents: Vec<&'a Document>,
    /// The ids of the nodes of anonymous types that stand at the top level, as a run writes them.
    listed: FxHashSet<&'a str>,
    graph: Graph,
    declared: ById<'a>,
    middles: Middles,
    node_places: Vec<Place>,
    edge_places: Vec<([NodeId; 2], Place)>,
    errors: Diagnostics,
    /// Room for the values of one element and for one full id, which every element uses in turn.
    values: Vec<(u16, Value)>,
    id: String,
}

impl Model {
    pub fn read(document: &Document, metamodel: &Arc<Metamodel>) -> Result<Self, Diagnostics> {
        Self::read_nodes(files::fields_of(document)?, metamodel)
    }

    /// Reads the model that a map holds in `nodes`, wherever in a file that map is.
    pub fn read_nodes(file: Fields<'_>, metamodel: &Arc<Metamodel>) -> Result<Self, Diagnostics> {
        let (fresh, streams) = file.get("state").map_or(Ok((0, Streams::default())), read_state)?;
        let nodes =
            file.require("nodes").map_err(|error| error.with_hint("the empty model has `nodes: {}`"))?;
        let imported = files::imported(file, metamodel)?;
        let mut all =
            imported.iter().map(|document| files::fields_of(document)).collect::<Result<Vec<_>, _>>()?;
        all.push(file);
        let mut reader = Reader {
            metamodel,
            named: &files::named_types(&all, metamodel)?,
            documents: all.iter().map(|file| file.get("nodes").unwrap_or(file.node).document).collect(),
            listed: FxHashSet::default(),
            graph: Graph::new(metamodel.clone()),
            declared: IndexMap::default(),
            middles: Middles::default(),
            node_places: Vec::new(),
            edge_places: Vec::new(),
            errors: Diagnostics::default(),
            values: Vec::new(),
            id: String::new(),
        };
        reader.declare_files(&all)?;
        reader.connect();
        reader.errors.finish()?;
        let key =
            file.node.pairs().find(|(key, _)| key.scalar() == Some("nodes")).map_or(nodes, |(key, _)| key);
        let whole = reader.place(key);
        let Reader { mut graph, declared, node_places, edge_places, documents, .. } = reader;
        let missing: Vec<_> = metamodel.clocks().filter(|&(ty, _)| graph.node_count(ty) == 0).collect();
        if let Some((ty, id)) = missing.iter().find(|(_, id)| declared.contains_key(id)) {
            let message =
                format!("the id `{id}` is taken, so the model needs a {} of its own", metamodel[*ty].name);
            return Err(nodes.error(message).into());
        }
        let mut names: Vec<_> = declared.into_keys().collect();
        for (ty, id) in missing {
            graph.create_node(ty, []);
            names.push(id);
        }
        graph.name_nodes(names, fresh);
        functions::share(&mut graph);
        let origin = Origin {
            files: documents
                .iter()
                .map(|document| (document.location.clone(), document.file.clone()))
                .collect(),
            whole,
            nodes: node_places,
            edges: edge_places,
            is_saved_state: file.get("state").is_some(),
        };
        Ok(Self { graph, streams, origin: Some(Arc::new(origin)) })
    }
}

fn read_state(node: Node<'_>) -> Result<(u64, Streams), Diagnostics> {
    let fields = node.fields("`state`", &STATE_KEYS)?;
    let number = |key, max: u64| {
        let Some(value) = fields.get(key) else { return Ok(0) };
        let number = value.scalar().and_then(|text| text.parse().ok()).filter(|number| *number <= max);
        number.ok_or_else(|| value.expected("a whole number of at least 0"))
    };
    let mut streams = Streams::default();
    streams.reseed(number("seed", u64::MAX)?);
    for (name, saved) in fields.entries("streams")? {
        let stream = saved.scalar().and_then(Stream::restore);
        streams.set(
            name.text("a name")?.into(),
            stream.ok_or_else(|| saved.expected("the saved state of a stream"))?,
        );
    }
    Ok((number("fresh", u64::MAX / 4)?, streams))
}

/// One entry of an edge's value.
enum Entry<'a> {
    /// A node in place: its id below its holder, where that is written, and its body.
    Held(Cow<'a, str>, Node<'a>, Node<'a>),
    Reference(Node<'a>),
}

impl<'a> Reader<'a> {
    /// The last file is the model's own. The others give it all but their clocks.
    fn declare_files(&mut self, files: &[Fields<'a>]) -> Result<()> {
        let (metamodel, mut nodes) = (self.metamodel, Vec::new());
        let type_of = |body: Node<'_>| metamodel.node_types.get_full(body.get("is")?.scalar()?);
        let has_anonymous = metamodel.node_types.values().any(|ty| ty.notation.is_anonymous);
        for (index, written) in
            files.iter().enumerate().filter_map(|(index, file)| Some((index, file.get("nodes")?)))
        {
            let is_imported = index + 1 < files.len();
            let is_clock = move |body| {
                type_of(body).is_some_and(|it| metamodel.clocks().any(|(ty, _)| ty.index() == it.0))
            };
            let entries = written.entries("a map of nodes by id")?;
            nodes.push(entries.filter(move |&(_, body)| !(is_imported && is_clock(body))));
        }
        for (key, body) in nodes.iter().cloned().flatten().take_while(|_| has_anonymous) {
            self.listed
                .extend(key.scalar().filter(|_| type_of(body).is_some_and(|it| it.2.notation.is_anonymous)));
        }
        let any = metamodel.any_node();
        self.declared.reserve(nodes.iter().cloned().flatten().count());
        for (key, body) in nodes.into_iter().flatten() {
            if !self.errors.has_plenty() {
                let declared = key.text("an id").and_then(|id| self.declare(id, key, body, None, any));
                self.errors.keep(declared);
            }
        }
        Ok(())
    }

    fn place(&self, node: Node<'_>) -> Place {
        let file = self.documents.iter().rposition(|document| std::ptr::eq(*document, node.document));
        (file.unwrap_or_default() as u32, node.written())
    }

    /// Visits what an edge's value lists. A `contains` edge may hold its nodes in place: as a map by id or,
    /// if they are anonymous, as a list.
    fn for_entries(&mut self, ty: EdgeTypeId, value: Node<'a>, mut visit: impl FnMut(&mut Self, Entry<'a>)) {
        let (edge, target) = (&self.metamodel[ty], &self.metamodel[self.metamodel[ty].ends[1]].notation);
        let is_bare = target.short.is_some() && edge.attributes.is_empty();
        if edge.contains && target.is_anonymous {
            for (index, item) in value.items().enumerate() {
                let entry = match item.scalar().or(item.get("to").and_then(Node::scalar)) {
                    Some(id) if self.listed.contains(id) => Entry::Reference(item),
                    _ => Entry::Held(format!("{}.{index}", edge.name).into(), item, item),
                };
                visit(self, entry);
            }
        } else if edge.contains && value.is_map() && (is_bare || value.get("to").is_none_or(Node::is_map)) {
            for (key, body) in value.pairs() {
                visit(self, Entry::Held(key.scalar().unwrap_or("").into(), key, body));
            }
        } else {
            value.items().for_each(|item| visit(self, Entry::Reference(item)));
        }
    }

    fn declare(
        &mut self,
        id: &str,
        key: Node<'a>,
        body: Node<'a>,
        parent: Option<usize>,
        fitting: TypeSet,
    ) -> Result<()> {
        let full = Text::from(full_id(&self.declared, parent, id, &mut self.id));
        let index = match self.declared.entry(full) {
            Vacant(free) => free.insert_entry(Declared { node: None, parent, body }).index(),
            Occupied(taken) => {
                let (id, earlier) = (taken.key(), taken.get().body);
                let hint = match std::ptr::eq(earlier.document, key.document) {
                    true => format!("the other is on line {}", earlier.span().line()),
                    false => format!("the other is at {}", earlier.span()),
                };
                return Err(key.error(format!("two nodes have the id `{id}`")).with_hint(hint));
            }
        };
        let (metamodel, ty) = (self.metamodel, self.node_type(key, body, parent.map(|_| fitting))?);
        let (own, spellings) = (&metamodel[ty], &metamodel[ty].notation.spellings);
        self.values.clear();
        let mut values = Values {
            metamodel,
            named: self.named,
            attributes: &own.attributes,
            spellings: Some(spellings),
            by_slot: &mut self.values,
        };
        let unknown = |name: &str, key: Node<'_>| {
            let known = spellings.keys().chain(own.attributes.keys()).chain(own.edges.keys());
            (name != "is" && named(&own.edges, name).is_none()).then(|| {
                key.unknown_key(
                    &format!("a node of type {}", own.name),
                    known.map(Text::as_str).chain(["is"]),
                )
            })
        };
        values.read(key, members(metamodel, ty, body), unknown, &mut self.errors);
        for attribute in own.attributes.values().map(|&id| &metamodel[id]) {
            if attribute.from_id && !values.has(attribute) {
                values.by_slot.push((attribute.slot, Value::Str(intern_value(super::write::last_part(id)))));
            }
        }
        self.declared[index].node = Some(self.graph.create_node(ty, self.values.drain(..)));
        self.node_places.push(self.place(key));
        if !own.edges.values().any(|&edge| metamodel[edge].contains) {
            return Ok(());
        }
        for (edge, value) in edges_in(metamodel, ty, body).filter(|(edge, _)| metamodel[*edge].contains) {
            let fitting = metamodel[metamodel[edge].ends[1]].concrete;
            self.for_entries(edge, value, |reader, entry| {
                if let (Entry::Held(id, key, body), false) = (entry, reader.errors.has_plenty()) {
                    let declared = reader.declare(&id, key, body, Some(index), fitting);
                    reader.errors.keep(declared);
                }
            });
        }
        Ok(())
    }

    /// `held_as` has the types that fit, for a node that is held in place.
    fn node_type(&self, key: Node<'_>, body: Node<'_>, held_as: Option<TypeSet>) -> Result<NodeTypeId> {
        let names = |types: TypeSet| types.iter().map(|ty| self.metamodel[ty].name.as_str());
        let choices = |types| format!("write one of: {}", names(types).collect::<Vec<_>>().join(", "));
        let mut shortened = held_as
            .into_iter()
            .flat_map(TypeSet::iter)
            .filter(|&ty| self.metamodel[ty].notation.short.is_some());
        if let (Some(_), Some(only), None) = (body.scalar(), shortened.next(), shortened.next()) {
            return Ok(only);
        }
        let _ = body.entries("a node, as in `{is: Type}`")?;
        let Some(written) = body.get("is") else {
            let fitting = held_as.unwrap_or_else(|| self.metamodel.any_node());
            return match fitting.members() {
                [only] if held_as.is_some() => Ok(*only),
                _ => Err(key.error("this node needs `is` to give its type").with_hint(choices(fitting))),
            };
        };
        let ty = self.metamodel.read_node_type(written)?;
        if self.metamodel[ty].is_abstract {
            let error = written.error(format!("`{}` is abstract", self.metamodel[ty].name));
            return Err(error.with_hint(choices(self.metamodel[ty].concrete)));
        }
        Ok(ty)
    }
}

fn edges_in<'a>(
    metamodel: &'a Metamodel,
    ty: NodeTypeId,
    body: Node<'a>,
) -> impl Iterator<Item = (EdgeTypeId, Node<'a>)> {
    members(metamodel, ty, body)
        .filter_map(move |(name, _, value)| Some((*named(&metamodel[ty].edges, name)?, value)))
}
