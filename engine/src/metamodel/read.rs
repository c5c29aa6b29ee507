//! Reads a metamodel file and those that it extends.

use super::{Metamodel, Multiplicity, NodeType, Notation, Time, layout, read_members, read_named};
use crate::ids::{AttributeId, NodeTypeId};
use crate::text::yaml::{Document, Fields, Node};
use crate::text::{Diagnostics, Library, Location, Result};
use crate::value::{Type, intern};
use indexmap::{IndexMap, IndexSet};
use petgraph::graph::{DiGraph, NodeIndex};
use std::sync::Arc;

pub const TIME_KEYS: [&str; 6] = ["clock", "end", "sample", "events", "variables", "readings"];
pub const EXPLORE_KEYS: [&str; 4] = ["rules", "program", "choices", "ignore"];
pub const METAMODEL_KEYS: [&str; 14] = [
    "name", "doc", "extends", "rules", "types", "enums", "records", "code", "time", "strict", "view",
    "export", "runs_as", "explore",
];
pub const TYPE_KEYS: [&str; 10] =
    ["doc", "abstract", "extends", "count", "attributes", "edges", "view", "anonymous", "short", "spellings"];
const MAX_TYPES: usize = 10_000;

impl Metamodel {
    pub fn read(document: Arc<Document>, library: &Library) -> Result<Self, Diagnostics> {
        let mut documents = Vec::new();
        gather(document, library, &mut Vec::new(), &mut documents)?;
        let mut metamodel = Self {
            name: String::new(),
            documents: documents.clone(),
            library: library.clone(),
            node_types: IndexMap::new(),
            edge_types: Vec::new(),
            attributes: Vec::new(),
            named_types: IndexMap::new(),
            time: None,
            strict: false,
            target: None,
        };
        let (mut errors, mut written) = (Diagnostics::default(), Vec::new());
        for document in &documents {
            let file = document.root().fields("a metamodel", &METAMODEL_KEYS)?;
            metamodel.name = file.require("name")?.text("a name")?.into();
            read_named::read(file, &mut metamodel.named_types, &mut errors)?;
            for (name, definition) in file.entries("types")? {
                written.extend(errors.keep(metamodel.declare(name, definition)));
            }
        }
        errors.finish()?;
        let order = metamodel.link_hierarchy(&written)?;
        for ty in order {
            read_members::read(&mut metamodel, ty, written[ty.index()], &mut errors);
            if errors.0.is_empty() {
                let notation = errors.keep(Notation::read(&metamodel, ty, written[ty.index()]));
                metamodel.node_types[ty.index()].notation = notation.unwrap_or_default();
            }
        }
        errors.finish()?;
        layout::assign_slots(&mut metamodel);
        metamodel.strict = metamodel.setting("strict").map_or(Ok(false), Node::boolean)?;
        metamodel.time = metamodel.setting("time").map(|time| metamodel.read_time(time)).transpose()?;
        Ok(metamodel)
    }

    fn declare<'a>(&mut self, key: Node<'a>, definition: Node<'a>) -> Result<Fields<'a>, Diagnostics> {
        let (name, fields) = (intern(key.name()?), definition.fields("a type", &TYPE_KEYS)?);
        if let Some(earlier) = self.node_types.get(&name) {
            let error = key.error(format!("the type `{name}` is already declared at {}", earlier.span));
            return Err(error.with_hint("a type gets its attributes and edges in one place: add them there, or to a subtype with another name").into());
        }
        if self.node_types.len() >= MAX_TYPES {
            return Err(key.error(format!("a metamodel has at most {MAX_TYPES} types")).into());
        }
        let ty = NodeType {
            name: name.clone(),
            span: key.span(),
            is_abstract: fields.flag("abstract")?,
            parents: Vec::new(),
            lineage: Vec::new(),
            concrete: std::iter::empty().collect(),
            count: Multiplicity::read(fields.get("count"))?,
            attributes: IndexMap::new(),
            edges: IndexMap::new(),
            defaults: Vec::new(),
            lists: Vec::new(),
            notation: Notation::default(),
        };
        self.node_types.insert(name, ty);
        Ok(fields)
    }

    /// Resolves `extends`, and returns the types with each after its parents.
    fn link_hierarchy(&mut self, written: &[Fields<'_>]) -> Result<Vec<NodeTypeId>, Diagnostics> {
        let mut errors = Diagnostics::default();
        let mut hierarchy = DiGraph::<(), (), u16>::default();
        written.iter().for_each(|_| _ = hierarchy.add_node(()));
        for (ty, fields) in self.node_type_ids().zip(written) {
            for parent in fields.items("extends") {
                let Some(parent) = errors.keep(self.read_node_type(parent)) else { continue };
                self.node_types[ty.index()].parents.push(parent);
                hierarchy.add_edge(NodeIndex::from(ty.0), NodeIndex::from(parent.0), ());
            }
        }
        errors.finish()?;
        let mut order = Vec::new();
        for component in petgraph::algo::kosaraju_scc(&hierarchy) {
            let ty = NodeTypeId(component[0].index() as u16);
            if component.len() > 1 || self[ty].parents.contains(&ty) {
                let error = self[ty].span.error(format!("`{}` inherits from itself", self[ty].name));
                return Err(error.with_hint("remove one `extends` of the cycle").into());
            }
            order.push(ty);
        }
        let mut concrete = vec![Vec::new(); order.len()];
        for &ty in &order {
            let ancestors = self[ty].parents.iter().flat_map(|&parent| &self[parent].lineage);
            let lineage: IndexSet<_> = ancestors.copied().chain([ty]).collect();
            if !self[ty].is_abstract {
                lineage.iter().for_each(|ancestor| concrete[ancestor.index()].push(ty));
            }
            self.node_types[ty.index()].lineage = lineage.into_iter().collect();
        }
        for (ty, members) in self.node_types.values_mut().zip(concrete) {
            ty.concrete = members.into_iter().collect();
        }
        // The order of the file, as far as inheritance allows.
        let by_file: IndexSet<_> = self.node_types.values().flat_map(|ty| ty.lineage.clone()).collect();
        Ok(by_file.into_iter().collect())
    }

    fn read_time(&self, node: Node<'_>) -> Result<Time, Diagnostics> {
        let fields = node.fields("`time`", &TIME_KEYS)?;
        let (holder, clock) = self.attribute_path(fields.require("clock")?)?;
        let (end_holder, end) = self.attribute_path(fields.require("end")?)?;
        let are_floats = self[clock].ty == Type::Float && self[end].ty == Type::Float;
        if holder != end_holder || self[holder].is_abstract || !are_floats {
            return Err(node.error("`clock` and `end` must be float attributes of one concrete type").into());
        }
        let rule = |name: Node<'_>| Ok((name.name()?.into(), name.span()));
        let counted =
            fields.get("events").filter(|events| events.scalar().is_some_and(|it| it.contains('.')));
        let counter = match counted.map(|path| (path, self.attribute_path(path))) {
            Some((_, Ok((ty, counter)))) if ty == holder && self[counter].ty == Type::Int => Some(counter),
            Some((path, found)) => {
                found?;
                return Err(path
                    .error("events are counted in an int of the clock's type")
                    .with_hint("or list the rules that are events")
                    .into());
            }
            None => None,
        };
        let events = fields.items("events").filter(|_| counter.is_none()).map(rule).collect::<Result<_>>()?;
        let variables = fields.items("variables").map(|path| self.attribute_path(path));
        let variables = variables.collect::<Result<_>>()?;
        let typed = |path: Node<'_>, ty: Type| match self.attribute_path(path)? {
            (owner, attribute) if self[attribute].ty == ty => Ok((owner, attribute)),
            _ => Err(path.error(format!("this attribute must have the type {ty}"))),
        };
        let sample = match fields
            .get("sample")
            .map(|path| typed(path, Type::Float).map(|it| (path, it)))
            .transpose()?
        {
            Some((path, (owner, _))) if owner != holder => {
                return Err(path.error("`sample` is an attribute of the clock's type").into());
            }
            found => found.map(|(_, (_, attribute))| attribute),
        };
        let readings = match fields.items("readings").collect::<Vec<_>>()[..] {
            [] => None,
            [labels, values] => {
                match (typed(labels, Type::list(Type::Str))?, typed(values, Type::list(Type::Float))?) {
                    ((owner, labels), (other, values)) if owner == other => Some((owner, [labels, values])),
                    _ => {
                        return Err(values
                            .error("the labels and the values are attributes of one type")
                            .into());
                    }
                }
            }
            [first, ..] => {
                return Err(first.error("`readings` is two attributes: the labels and the values").into());
            }
        };
        let clocks = self.documents.iter().filter_map(|document| document.root().get("time")?.get("clock"));
        let holders: IndexSet<_> =
            clocks.filter_map(|path| Some(self.attribute_path(path).ok()?.0)).collect();
        let is_inner = |&ty: &NodeTypeId| ty != holder && self[ty].count.min > 0 && !self[ty].is_abstract;
        let inner_holders = holders.into_iter().filter(is_inner).collect();
        Ok(Time { holder, inner_holders, clock, end, sample, events, counter, variables, readings })
    }

    fn attribute_path(&self, node: Node<'_>) -> Result<(NodeTypeId, AttributeId)> {
        let path = node.scalar().and_then(|path| path.split_once('.'));
        let (ty, name) = path.ok_or_else(|| node.expected("`Type.attribute`"))?;
        let find = |ty: NodeTypeId| Ok((ty, self.attribute(Type::Node(self[ty].concrete), name)?));
        self.node_type(ty).and_then(find).map_err(|error| error.at(&node.span()))
    }
}

/// Adds the files that `document` extends, each once, and then `document`.
fn gather(
    document: Arc<Document>,
    library: &Library,
    open: &mut Vec<Location>,
    done: &mut Vec<Arc<Document>>,
) -> Result<()> {
    open.push(document.location.canonical());
    for reference in document.root().get("extends").into_iter().flat_map(Node::items) {
        let here = |error: crate::text::Diagnostic| error.at(&reference.span());
        let location = library.metamodel(reference.text("a metamodel")?, &document.location).map_err(here)?;
        if open.contains(&location.canonical()) {
            return Err(reference
                .error("this metamodel extends itself")
                .with_hint("remove one `extends` of the cycle"));
        }
        if done.iter().all(|other| other.location.canonical() != location.canonical()) {
            gather(library.document(&location).map_err(here)?, library, open, done)?;
        }
    }
    open.pop();
    done.push(document);
    Ok(())
}
