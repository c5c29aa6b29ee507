//! Writes a model with every node at the top level, under its full id.

use super::{Interchange, Model, Syntax};
use crate::ids::{AttributeId, Direction, EdgeId, Element, NodeId};
use crate::text::{Diagnostic, Diagnostics, Location};
use crate::value::{Type, Value};
use graphwright_runtime::document::{Format, Header, write_model};
use graphwright_runtime::output::{OutputFile, write_file};
use graphwright_runtime::text::literal;
use graphwright_runtime::{Data, Text, ToData};
use std::io::{self, Write};
use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// For people: defaults and empty lists of edges are left out.
    Brief,
    /// For a reader that has no metamodel.
    Complete,
}

/// The part of an id after its last dot.
pub(super) fn last_part(id: &str) -> &str {
    id.rsplit('.').next().unwrap_or(id)
}

impl Model {
    /// Writes the file whole or not at all, as JSON if its name ends in `.json`, or in the [`Syntax`]
    /// or the [`Interchange`] format that has its ending.
    pub fn save(&self, path: &Path) -> Result<(), Diagnostics> {
        let folder = std::path::absolute(path)?.parent().and_then(|folder| folder.canonicalize().ok());
        if let Some(format) = Interchange::of(path, &self.metamodel().library) {
            return Ok(write_file(path, (format.write)(self, folder.as_deref())?.as_bytes())?);
        }
        if let Some(syntax) = Syntax::of(path, &self.metamodel().library) {
            let (wanted, own) = (syntax.metamodel, &self.metamodel().name);
            if wanted != own {
                let error = Diagnostic::new(format!(
                    "{} is the name of a model of `{wanted}`, and this is one of `{own}`",
                    path.display()
                ));
                return Err(error.with_hint("end the name with `.yaml` or `.json`").into());
            }
            Diagnostics(self.nonconformities()).finish()?;
            return Ok(write_file(path, (syntax.write)(self)?.as_bytes())?);
        }
        let mut file = OutputFile::create(path)?;
        self.write(&mut file, Format::of(path), Detail::Brief, folder.as_deref())?;
        Ok(file.finish()?)
    }

    /// The path of the metamodel is relative to `folder`, or absolute if there is none.
    pub fn write(
        &self,
        out: &mut dyn Write,
        format: Format,
        detail: Detail,
        folder: Option<&Path>,
    ) -> io::Result<()> {
        let reference = self.metamodel_reference(folder);
        let header = Header { metamodel: &reference, fresh: self.graph.fresh(), streams: &self.streams };
        let nodes = self.graph.nodes_in_order(self.metamodel().any_node());
        let entry = |node| (self.graph.name(node), self.node_data(node, detail));
        write_model(out, format, &header, nodes.into_iter().map(entry))
    }

    /// How a file in `folder` names its metamodel.
    pub fn metamodel_reference(&self, folder: Option<&Path>) -> String {
        match self.metamodel().documents.last().map(|document| document.location.canonical()) {
            // An exported program has its metamodel even where the file is not.
            Some(Location::Disk(path)) if path.exists() => {
                let relative = folder.and_then(|folder| pathdiff::diff_paths(&path, folder));
                let reference = relative.unwrap_or(path).display().to_string();
                if reference.contains(['.', '/']) { reference } else { format!("./{reference}") }
            }
            _ => self.metamodel().name.clone(),
        }
    }

    fn node_data(&self, node: NodeId, detail: Detail) -> Data {
        let ty = &self.metamodel()[self.graph.type_of(node)];
        let mut entries = Vec::with_capacity(1 + ty.attributes.len() + ty.edges.len());
        entries.push((literal!("is"), Data::Text(ty.name.clone())));
        entries.extend(
            ty.attributes.values().filter_map(|&id| self.attribute_data(Element::Node(node), id, detail)),
        );
        for (name, &edge) in &ty.edges {
            let edges = self.graph.edges(node, edge, Direction::Out);
            let mut targets: Vec<_> = edges.map(|edge| self.edge_data(edge, detail)).collect();
            match (detail, &targets[..]) {
                (Detail::Brief, []) => {}
                (Detail::Brief, [Data::Text(_)]) => entries.push((name.clone(), targets.remove(0))),
                _ => entries.push((name.clone(), Data::List(targets))),
            }
        }
        Data::Map(entries)
    }

    fn edge_data(&self, edge: EdgeId, detail: Detail) -> Data {
        let target = Data::Text(self.graph.name(self.graph.target(edge)));
        let attributes = self.metamodel()[self.graph.edge_type(edge)].attributes.values();
        let mut entries: Vec<_> =
            attributes.filter_map(|&id| self.attribute_data(Element::Edge(edge), id, detail)).collect();
        if entries.is_empty() {
            return target;
        }
        entries.insert(0, (literal!("to"), target));
        Data::Map(entries)
    }

    /// The name and the value of an attribute as a file has them, unless `detail` leaves it out.
    pub fn attribute_data(&self, owner: Element, id: AttributeId, detail: Detail) -> Option<(Text, Data)> {
        let (attribute, value) = (&self.metamodel()[id], self.graph.get(owner, id));
        let is_implied = match owner {
            Element::Node(node) if attribute.from_id => value.as_text() == last_part(&self.graph.name(node)),
            _ => !attribute.required && *value == attribute.default,
        };
        (detail == Detail::Complete || !is_implied).then(|| match (attribute.ty, value) {
            (_, Value::Record(record))
                if attribute.holds_type
                    && let Ok(ty) = record.single_type() =>
            {
                (attribute.name.clone(), Data::text(ty.to_string().as_str()))
            }
            (Type::AnyRecord, Value::Record(record)) => (attribute.name.clone(), record.to_declaration()),
            _ => (attribute.name.clone(), value.to_data()),
        })
    }
}
