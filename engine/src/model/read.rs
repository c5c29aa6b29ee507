//! Reads a model file: first every node with its attributes, then the edges between them.

use super::{Model, Origin};
use crate::graph::Graph;
use crate::ids::{AttributeId, EdgeTypeId, NodeId, NodeTypeId, TypeSet};
use crate::metamodel::Metamodel;
use crate::text::yaml::{Document, Fields, Node};
use crate::text::{Diagnostic, Diagnostics, Result};
use crate::value::{Value, intern, read_value};
use graphwright_runtime::{Stream, Streams, Text};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::ops::Range;
use std::sync::Arc;

/// The id that the clock gets if the model has no node for it.
pub(super) const CLOCK_ID: &str = "clock";

struct Declared<'a> {
    /// `None` if it has an error, which references to it do not report again.
    node: Option<NodeId>,
    /// The node that holds it in place, as an index into `Reader::declared`.
    parent: Option<usize>,
    body: Node<'a>,
}

struct Reader<'a> {
    metamodel: &'a Metamodel,
    graph: Graph,
    declared: IndexMap<Text, Declared<'a>, FxBuildHasher>,
    node_places: Vec<Range<u32>>,
    edge_places: Vec<([NodeId; 2], Range<u32>)>,
    errors: Diagnostics,
}

impl Model {
    pub fn read(document: &Document, metamodel: &Arc<Metamodel>) -> Result<Self, Diagnostics> {
        if document.root().get("cases").is_some() {
            let error = Diagnostic::new(format!("{} is a test file, not a model", document.file.name));
            return Err(error.with_hint("`graphwright test` runs its cases").into());
        }
        let file = document.root().fields("a model", &["metamodel", "doc", "state", "nodes"])?;
        Self::read_nodes(file, metamodel)
    }

    /// Reads the model that a map holds in `nodes`, wherever in a file that map is.
    pub fn read_nodes(file: Fields<'_>, metamodel: &Arc<Metamodel>) -> Result<Self, Diagnostics> {
        let (fresh, streams) = file.get("state").map_or(Ok((0, Streams::default())), read_state)?;
        let mut reader = Reader {
            metamodel,
            graph: Graph::new(metamodel.clone()),
            declared: IndexMap::default(),
            node_places: Vec::new(),
            edge_places: Vec::new(),
            errors: Diagnostics::default(),
        };
        let nodes =
            file.require("nodes").map_err(|error| error.with_hint("the empty model has `nodes: {}`"))?;
        reader.declare_all(nodes, None, metamodel.any_node())?;
        for index in 0..reader.declared.len() {
            reader.connect(index);
        }
        reader.errors.finish()?;
        let Reader { mut graph, declared, node_places, edge_places, .. } = reader;
        let clock_is_named = !declared.contains_key(CLOCK_ID);
        let mut names: Vec<_> = declared.into_keys().collect();
        let missing_clock =
            metamodel.time.as_ref().map(|time| time.holder).filter(|&ty| graph.node_count(ty) == 0);
        if let Some(ty) = missing_clock {
            if !clock_is_named {
                let message = format!(
                    "the id `{CLOCK_ID}` is taken, so the model needs a {} of its own",
                    metamodel[ty].name
                );
                return Err(nodes.error(message).into());
            }
            graph.create_node(ty, []);
            names.push(intern(CLOCK_ID));
        }
        graph.name_nodes(names, fresh);
        let key =
            file.node.pairs().find(|(key, _)| key.scalar() == Some("nodes")).map_or(nodes, |(key, _)| key);
        let origin = Origin {
            file: nodes.document.file.clone(),
            whole: key.written(),
            nodes: node_places,
            edges: edge_places,
            is_saved_state: file.get("state").is_some(),
        };
        Ok(Self { graph, streams, origin: Some(Arc::new(origin)) })
    }
}

fn read_state(node: Node<'_>) -> Result<(u64, Streams), Diagnostics> {
    let fields = node.fields("`state`", &["seed", "fresh", "streams"])?;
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

/// Whether an edge's value is a map of nodes, and not one `{to: id}` entry.
fn holds_in_place(metamodel: &Metamodel, edge: EdgeTypeId, value: Node<'_>) -> bool {
    metamodel[edge].contains && value.is_map() && value.get("to").is_none_or(Node::is_map)
}

impl<'a> Reader<'a> {
    fn declare_all(&mut self, nodes: Node<'a>, parent: Option<usize>, fitting: TypeSet) -> Result<()> {
        for (key, body) in nodes.entries("a map of nodes by id")? {
            if !self.errors.has_plenty() {
                let declared = self.declare(key, body, parent, fitting);
                self.errors.keep(declared);
            }
        }
        Ok(())
    }

    fn full_id(&self, scope: Option<usize>, id: &str) -> Text {
        match scope.and_then(|scope| self.declared.get_index(scope)) {
            Some((parent, _)) => format!("{parent}.{id}").into(),
            None => id.into(),
        }
    }

    fn declare(
        &mut self,
        key: Node<'a>,
        body: Node<'a>,
        parent: Option<usize>,
        fitting: TypeSet,
    ) -> Result<()> {
        let id = self.full_id(parent, key.text("an id")?);
        if let Some(earlier) = self.declared.get(&id) {
            let hint = format!("the other is on line {}", earlier.body.span().line());
            return Err(key.error(format!("two nodes have the id `{id}`")).with_hint(hint));
        }
        let index = self.declared.insert_full(id.clone(), Declared { node: None, parent, body }).0;
        let (metamodel, ty) = (self.metamodel, self.node_type(key, body, parent.map(|_| fitting))?);
        let is_other_key = |name: &str| name == "is" || metamodel[ty].edges.contains_key(name);
        let mut values = self.read_values(key, body, &metamodel[ty].attributes, &is_other_key, &|key| {
            let known = metamodel[ty].attributes.keys().chain(metamodel[ty].edges.keys());
            key.unknown_key(
                &format!("a node of type {}", metamodel[ty].name),
                known.map(Text::as_str).chain(["is"]),
            )
        });
        for attribute in metamodel[ty].attributes.values().map(|&id| &metamodel[id]) {
            if attribute.from_id && body.get(&attribute.name).is_none() {
                values.push((attribute.slot, Value::Str(intern(super::write::last_part(&id)))));
            }
        }
        self.declared[index].node = Some(self.graph.create_node(ty, values));
        self.node_places.push(key.written());
        for (edge, value) in edges_in(metamodel, ty, body) {
            if holds_in_place(metamodel, edge, value) {
                self.declare_all(value, Some(index), metamodel[metamodel[edge].ends[1]].concrete)?;
            }
        }
        Ok(())
    }

    /// `held_as` has the types that fit, for a node that is held in place.
    fn node_type(&self, key: Node<'_>, body: Node<'_>, held_as: Option<TypeSet>) -> Result<NodeTypeId> {
        let names = |types: TypeSet| types.iter().map(|ty| self.metamodel[ty].name.as_str());
        let choices = |types| format!("write one of: {}", names(types).collect::<Vec<_>>().join(", "));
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

    /// The values that the map `body` gives, by slot. One that is missing is reported at `owner`.
    fn read_values(
        &mut self,
        owner: Node<'_>,
        body: Node<'_>,
        attributes: &IndexMap<Text, AttributeId>,
        is_other_key: &dyn Fn(&str) -> bool,
        unknown: &dyn Fn(Node<'_>) -> Diagnostic,
    ) -> Vec<(u16, Value)> {
        let (metamodel, mut values) = (self.metamodel, Vec::new());
        for (key, value) in body.pairs() {
            let name = key.scalar().unwrap_or("");
            match attributes.get(name).map(|&id| &metamodel[id]) {
                Some(attribute) => {
                    let value = self.errors.keep(read_value(value, attribute.ty, &metamodel.named_types));
                    values.extend(value.map(|value| (attribute.slot, value)));
                }
                None if is_other_key(name) || self.errors.has_plenty() => {}
                None => self.errors.push(unknown(key)),
            }
        }
        for (name, &id) in attributes {
            if metamodel[id].required && body.get(name).is_none() {
                let hint = format!("add `{name}` with {}", metamodel[id].ty.describe());
                self.errors.push(owner.error(format!("`{name}` is required")).with_hint(hint));
            }
        }
        values
    }

    fn connect(&mut self, index: usize) {
        let Declared { node: Some(source), body, .. } = self.declared[index] else { return };
        for (edge, value) in edges_in(self.metamodel, self.graph.type_of(source), body) {
            let in_place = holds_in_place(self.metamodel, edge, value);
            let held = value.pairs().map(|(key, _)| key).take_while(|_| in_place);
            for entry in held.chain(value.items().take_while(|_| !in_place)) {
                if !self.errors.has_plenty() {
                    let added = self.add_edge(index, source, edge, entry);
                    self.errors.keep(added);
                }
            }
        }
    }

    fn add_edge(&mut self, scope: usize, source: NodeId, ty: EdgeTypeId, entry: Node<'_>) -> Result<()> {
        let (metamodel, edge) = (self.metamodel, &self.metamodel[ty]);
        let reference = match entry.get("to") {
            None if entry.is_map() => {
                return Err(entry.error("this edge needs `to`").with_hint("write an id, or `{to: id, ...}`"));
            }
            to => to.unwrap_or(entry),
        };
        let values = self.read_values(entry, entry, &edge.attributes, &|name| name == "to", &|key| {
            key.unknown_key(
                &format!("the edge `{}`", edge.name),
                edge.attributes.keys().map(Text::as_str).chain(["to"]),
            )
        });
        let Some(target) = self.resolve(scope, reference, ty)? else { return Ok(()) };
        let ends = [source, target];
        if !edge.unique || self.graph.edge_between(ty, ends, None).is_none() {
            self.graph.create_edge(ty, ends, values);
            self.edge_places.push((ends, entry.written()));
        } else if !values.is_empty() {
            let message = format!("`{}` is unique, and already leads to this node", metamodel[ty].name);
            return Err(entry.error(message).with_hint("keep one of the two entries"));
        }
        Ok(())
    }

    /// The nearest node with this id that the edge can lead to, looking from `scope` outwards.
    fn resolve(&self, scope: usize, reference: Node<'_>, edge: EdgeTypeId) -> Result<Option<NodeId>> {
        let (id, wanted) =
            (reference.text("the id of a node")?, &self.metamodel[self.metamodel[edge].ends[1]]);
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
    body.pairs().filter_map(move |(key, value)| Some((*metamodel[ty].edges.get(key.scalar()?)?, value)))
}
