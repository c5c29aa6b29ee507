//! Reads a model file: first every node with its attributes, then the edges between them.

use super::members::{Values, entries, members};
use super::{Model, Origin, Place, files, functions};
use crate::graph::Graph;
use crate::ids::{EdgeTypeId, NodeId, NodeTypeId, TypeSet};
use crate::metamodel::Metamodel;
use crate::text::yaml::{Document, Fields, Node};
use crate::text::{Diagnostics, Result};
use crate::value::{NamedTypes, Value, intern};
use graphwright_runtime::{Stream, Streams, Text};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::sync::Arc;

pub const STATE_KEYS: [&str; 3] = ["seed", "fresh", "streams"];

struct Declared<'a> {
    /// `None` if it has an error, which references to it do not report again.
    node: Option<NodeId>,
    /// The node that holds it in place, as an index into `Reader::declared`.
    parent: Option<usize>,
    body: Node<'a>,
}

struct Reader<'a> {
    metamodel: &'a Metamodel,
    named: &'a NamedTypes,
    documents: Vec<&'a Document>,
    /// The ids of the nodes of anonymous types that stand at the top level, as a run writes them.
    listed: FxHashSet<&'a str>,
    graph: Graph,
    declared: IndexMap<Text, Declared<'a>, FxBuildHasher>,
    node_places: Vec<Place>,
    edge_places: Vec<([NodeId; 2], Place)>,
    errors: Diagnostics,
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
            node_places: Vec::new(),
            edge_places: Vec::new(),
            errors: Diagnostics::default(),
        };
        reader.declare_files(&all)?;
        for index in 0..reader.declared.len() {
            reader.connect(index);
        }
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
    Held(Text, Node<'a>, Node<'a>),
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

    /// What an edge's value lists. A `contains` edge may hold its nodes in place: as a map by id or,
    /// if they are anonymous, as a list.
    fn entries_of(&self, ty: EdgeTypeId, value: Node<'a>) -> Vec<Entry<'a>> {
        let (edge, target) = (&self.metamodel[ty], &self.metamodel[self.metamodel[ty].ends[1]].notation);
        let is_bare = target.short.is_some() && edge.attributes.is_empty();
        if edge.contains && target.is_anonymous {
            let entry = |(index, item): (usize, Node<'a>)| match item
                .scalar()
                .or(item.get("to").and_then(Node::scalar))
            {
                Some(id) if self.listed.contains(id) => Entry::Reference(item),
                _ => Entry::Held(format!("{}.{index}", edge.name).into(), item, item),
            };
            value.items().enumerate().map(entry).collect()
        } else if edge.contains && value.is_map() && (is_bare || value.get("to").is_none_or(Node::is_map)) {
            value
                .pairs()
                .map(|(key, body)| Entry::Held(key.scalar().unwrap_or("").into(), key, body))
                .collect()
        } else {
            value.items().map(Entry::Reference).collect()
        }
    }

    fn full_id(&self, scope: Option<usize>, id: &str) -> Text {
        match scope.and_then(|scope| self.declared.get_index(scope)) {
            Some((parent, _)) => format!("{parent}.{id}").into(),
            None => id.into(),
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
        let id = self.full_id(parent, id);
        if let Some(earlier) = self.declared.get(&id) {
            let hint = match std::ptr::eq(earlier.body.document, key.document) {
                true => format!("the other is on line {}", earlier.body.span().line()),
                false => format!("the other is at {}", earlier.body.span()),
            };
            return Err(key.error(format!("two nodes have the id `{id}`")).with_hint(hint));
        }
        let index = self.declared.insert_full(id.clone(), Declared { node: None, parent, body }).0;
        let (metamodel, ty) = (self.metamodel, self.node_type(key, body, parent.map(|_| fitting))?);
        let (own, spellings) = (&metamodel[ty], &metamodel[ty].notation.spellings);
        let mut values = Values {
            metamodel,
            named: self.named,
            attributes: &own.attributes,
            spellings: Some(spellings),
            by_slot: Vec::new(),
        };
        let unknown = |name: &str, key: Node<'_>| {
            let known = spellings.keys().chain(own.attributes.keys()).chain(own.edges.keys());
            (name != "is" && !own.edges.contains_key(name)).then(|| {
                key.unknown_key(
                    &format!("a node of type {}", own.name),
                    known.map(Text::as_str).chain(["is"]),
                )
            })
        };
        values.read(key, members(metamodel, ty, body), unknown, &mut self.errors);
        for attribute in own.attributes.values().map(|&id| &metamodel[id]) {
            if attribute.from_id && !values.has(attribute) {
                values.by_slot.push((attribute.slot, Value::Str(intern(super::write::last_part(&id)))));
            }
        }
        self.declared[index].node = Some(self.graph.create_node(ty, values.by_slot));
        self.node_places.push(self.place(key));
        for (edge, value) in edges_in(metamodel, ty, body).filter(|(edge, _)| metamodel[*edge].contains) {
            for entry in self.entries_of(edge, value) {
                if let (Entry::Held(id, key, body), false) = (entry, self.errors.has_plenty()) {
                    let declared = self.declare(
                        &id,
                        key,
                        body,
                        Some(index),
                        metamodel[metamodel[edge].ends[1]].concrete,
                    );
                    self.errors.keep(declared);
                }
            }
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

    fn connect(&mut self, index: usize) {
        let Declared { node: Some(source), body, .. } = self.declared[index] else { return };
        for (edge, value) in edges_in(self.metamodel, self.graph.type_of(source), body) {
            for entry in self.entries_of(edge, value) {
                if !self.errors.has_plenty() {
                    let added = self.add_edge(index, source, edge, entry);
                    self.errors.keep(added);
                }
            }
        }
    }

    fn add_edge(&mut self, scope: usize, source: NodeId, ty: EdgeTypeId, entry: Entry<'_>) -> Result<()> {
        let (metamodel, edge) = (self.metamodel, &self.metamodel[ty]);
        let (entry, held) = match entry {
            Entry::Held(id, key, _) => (key, Some(id)),
            Entry::Reference(entry) => (entry, None),
        };
        if held.is_none() && entry.is_map() && entry.get("to").is_none() {
            return Err(entry.error("this edge needs `to`").with_hint("write an id, or `{to: id, ...}`"));
        }
        let mut values = Values {
            metamodel,
            named: self.named,
            attributes: &edge.attributes,
            spellings: None,
            by_slot: Vec::new(),
        };
        let unknown = |name: &str, key: Node<'_>| {
            let known = edge.attributes.keys().map(Text::as_str).chain(["to"]);
            (name != "to").then(|| key.unknown_key(&format!("the edge `{}`", edge.name), known))
        };
        values.read(entry, entries(entry).filter(|_| held.is_none()), unknown, &mut self.errors);
        let (values, reference) =
            (values.by_slot, entry.get("to").filter(|_| held.is_none()).unwrap_or(entry));
        let id = held.as_deref().map_or_else(|| reference.text("the id of a node"), Ok)?;
        let Some(target) = self.resolve(scope, id, reference, ty)? else { return Ok(()) };
        let ends = [source, target];
        if !edge.unique || self.graph.edge_between(ty, ends, None).is_none() {
            self.graph.create_edge(ty, ends, values);
            self.edge_places.push((ends, self.place(entry)));
        } else if !values.is_empty() {
            let message = format!("`{}` is unique, and already leads to this node", metamodel[ty].name);
            return Err(entry.error(message).with_hint("keep one of the two entries"));
        }
        Ok(())
    }

    /// The nearest node with this id that the edge can lead to, looking from `scope` outwards.
    fn resolve(
        &self,
        scope: usize,
        id: &str,
        reference: Node<'_>,
        edge: EdgeTypeId,
    ) -> Result<Option<NodeId>> {
        let wanted = &self.metamodel[self.metamodel[edge].ends[1]];
        let fits = |node| wanted.concrete.contains(self.graph.type_of(node));
        // Only a node that holds others is a scope, and those come right after it.
        let holds_others =
            self.declared.get_index(scope + 1).is_some_and(|(_, next)| next.parent == Some(scope));
        let innermost = if holds_others { Some(scope) } else { self.declared[scope].parent };
        let scopes = std::iter::successors(innermost, |&scope| self.declared[scope].parent);
        let nested = scopes.clone().filter_map(|scope| self.declared.get(&self.full_id(Some(scope), id)));
        let mut found = nested.chain(self.declared.get(id)).map(|declared| declared.node).peekable();
        let nearest = found.peek().copied().flatten();
        if let Some(node) = found.find(|node| node.is_none_or(fits)) {
            return Ok(node);
        }
        let problem = nearest.map_or(format!("there is no node `{id}`"), |node| {
            let (name, found) = (&self.metamodel[edge].name, &self.metamodel[self.graph.type_of(node)].name);
            format!("`{name}` leads to a node of type {}, but `{id}` has type {found}", wanted.name)
        });
        let prefixes: Vec<_> = scopes.map(|scope| self.full_id(Some(scope), "")).collect();
        let fitting = self.declared.iter().filter(|(_, declared)| declared.node.is_some_and(fits));
        let spelt = fitting
            .map(|(id, _)| prefixes.iter().find_map(|prefix| id.strip_prefix(&**prefix)).unwrap_or(id));
        Err(reference.error(problem).suggesting(id, spelt.take(10_000)))
    }
}

fn edges_in<'a>(
    metamodel: &'a Metamodel,
    ty: NodeTypeId,
    body: Node<'a>,
) -> impl Iterator<Item = (EdgeTypeId, Node<'a>)> {
    members(metamodel, ty, body)
        .filter_map(move |(name, _, value)| Some((*metamodel[ty].edges.get(name)?, value)))
}
