//! Reads the edges of a model whose nodes are all known.

use super::scopes::{Middles, full_id, scopes};
use super::{Declared, Entry, Reader, edges_in};
use crate::ids::{Direction, EdgeTypeId, NodeId};
use crate::model::members::{Values, entries};
use crate::text::yaml::Node;
use crate::text::{Diagnostic, Result};
use graphwright_runtime::Text;
use indexmap::map::RawEntryApiV1;
use std::hash::BuildHasher;
use std::hint::black_box;

/// So many edges are fetched together, which the processor's first caches can hold.
const BATCH: usize = 256;
/// The tables of a model with fewer nodes stay in the cache.
const FEWEST_FETCHED: usize = 10_000;

/// An edge as it is written.
struct Written<'a> {
    /// Its source, as an index into `Reader::declared`, and as a node.
    scope: usize,
    source: NodeId,
    ty: EdgeTypeId,
    entry: Entry<'a>,
}

impl<'a> Entry<'a> {
    /// Where it names its target.
    fn reference(&self) -> Node<'a> {
        match *self {
            Self::Held(_, key, _) => key,
            Self::Reference(entry) => entry.get("to").unwrap_or(entry),
        }
    }

    fn id(&self) -> Option<&str> {
        match self {
            Self::Held(id, ..) => Some(id),
            Self::Reference(_) => self.reference().scalar(),
        }
    }
}

impl Reader<'_> {
    pub(super) fn connect(&mut self) {
        self.middles = Middles::of(&self.declared);
        let mut batch = Vec::new();
        for scope in 0..self.declared.len() {
            let Declared { node: Some(source), body, .. } = self.declared[scope] else { continue };
            for (ty, value) in edges_in(self.metamodel, self.graph.type_of(source), body) {
                self.for_entries(ty, value, |reader, entry| {
                    batch.push(Written { scope, source, ty, entry });
                    if batch.len() == BATCH {
                        reader.add_edges(&batch);
                        batch.clear();
                    }
                });
            }
        }
        self.add_edges(&batch);
    }

    fn add_edges(&mut self, batch: &[Written<'_>]) {
        if self.declared.len() >= FEWEST_FETCHED {
            self.fetch_targets(batch);
        }
        for edge in batch {
            if !self.errors.has_plenty() {
                let added = self.add_edge(edge);
                self.errors.keep(added);
            }
        }
    }

    /// Brings into the cache what adding these edges will read, and changes nothing. Each edge follows a
    /// chain of pointers to anywhere in memory; taken one link at a time for all, their waits overlap.
    fn fetch_targets(&mut self, batch: &[Written<'_>]) {
        let (declared, graph, mut hashes) =
            (&self.declared, &self.graph, Vec::with_capacity(batch.len() * 2));
        for edge in batch {
            let id = edge.entry.id().unwrap_or("");
            for scope in self.middles.scopes_for(id, declared, edge.scope) {
                hashes
                    .push((declared.hasher().hash_one(full_id(declared, scope, id, &mut self.id)), edge.ty));
            }
        }
        let likely = |&(hash, ty)| Some((declared.raw_entry_v1().index_from_hash(hash, |_| true)?, ty));
        let indexes: Vec<_> = hashes.iter().filter_map(likely).collect();
        let node = |&(index, ty)| {
            let (id, Declared { node, .. }) = declared.get_index(index)?;
            black_box(id.as_bytes().last().copied());
            Some(((*node)?, ty))
        };
        let mut targets: Vec<_> = indexes.iter().filter_map(node).collect();
        targets.retain(|&(node, ty)| self.fits(ty, node));
        let first = |&(node, ty): &(_, EdgeTypeId)| {
            graph.edge_list(node, self.metamodel[ty].slots[Direction::In as usize]).0
        };
        let firsts: Vec<_> = targets.iter().map(first).collect();
        firsts.into_iter().flatten().for_each(|edge| _ = black_box(graph.edge_type(edge)));
    }

    fn add_edge(&mut self, written: &Written<'_>) -> Result<()> {
        let (metamodel, ty, edge) = (self.metamodel, written.ty, &self.metamodel[written.ty]);
        let (entry, is_held) = match written.entry {
            Entry::Held(_, key, _) => (key, true),
            Entry::Reference(entry) => (entry, false),
        };
        if !is_held && entry.is_map() && entry.get("to").is_none() {
            return Err(entry.error("this edge needs `to`").with_hint("write an id, or `{to: id, ...}`"));
        }
        self.values.clear();
        let mut values = Values {
            metamodel,
            named: self.named,
            attributes: &edge.attributes,
            spellings: None,
            by_slot: &mut self.values,
        };
        let unknown = |name: &str, key: Node<'_>| {
            let known = edge.attributes.keys().map(Text::as_str).chain(["to"]);
            (name != "to").then(|| key.unknown_key(&format!("the edge `{}`", edge.name), known))
        };
        values.read(entry, entries(entry).filter(|_| !is_held), unknown, &mut self.errors);
        let id = written.entry.id().ok_or_else(|| written.entry.reference().expected("the id of a node"))?;
        let Some(target) = self.resolve(written, id)? else { return Ok(()) };
        let ends = [written.source, target];
        if !edge.unique || self.graph.edge_between(ty, ends, None).is_none() {
            self.graph.create_edge(ty, ends, self.values.drain(..));
            self.edge_places.push((ends, self.place(entry)));
        } else if !self.values.is_empty() {
            let message = format!("`{}` is unique, and already leads to this node", edge.name);
            return Err(entry.error(message).with_hint("keep one of the two entries"));
        }
        Ok(())
    }

    /// The nearest node with this id that the edge can lead to, looking from its source outwards.
    fn resolve(&mut self, edge: &Written<'_>, id: &str) -> Result<Option<NodeId>> {
        let mut nearest = None;
        for scope in self.middles.scopes_for(id, &self.declared, edge.scope) {
            match self.declared.get(full_id(&self.declared, scope, id, &mut self.id)).map(|it| it.node) {
                Some(node) if node.is_none_or(|node| self.fits(edge.ty, node)) => return Ok(node),
                misfit => nearest = nearest.or(misfit.flatten()),
            }
        }
        Err(self.unresolved(edge, id, nearest))
    }

    fn fits(&self, ty: EdgeTypeId, target: NodeId) -> bool {
        self.metamodel.end_types(ty, Direction::In).contains(self.graph.type_of(target))
    }

    #[cold]
    fn unresolved(&self, edge: &Written<'_>, id: &str, nearest: Option<NodeId>) -> Diagnostic {
        let (metamodel, ty) = (self.metamodel, &self.metamodel[edge.ty]);
        let problem = nearest.map_or(format!("there is no node `{id}`"), |node| {
            let (wanted, found) = (&metamodel[ty.ends[1]].name, &metamodel[self.graph.type_of(node)].name);
            format!("`{}` leads to a node of type {wanted}, but `{id}` has type {found}", ty.name)
        });
        let prefix = |scope| full_id(&self.declared, scope, "", &mut String::new()).to_owned();
        let prefixes: Vec<_> = scopes(&self.declared, edge.scope).map(prefix).collect();
        let fitting =
            self.declared.iter().filter(|(_, it)| it.node.is_some_and(|node| self.fits(edge.ty, node)));
        let spelt = fitting.filter_map(|(id, _)| prefixes.iter().find_map(|prefix| id.strip_prefix(prefix)));
        edge.entry.reference().error(problem).suggesting(id, spelt.take(10_000))
    }
}
