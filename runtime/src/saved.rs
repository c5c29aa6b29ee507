//! The model that an exported simulator starts from and writes back.

use crate::document::{Format, Header, write_model};
use crate::{Data, Fault, FromData, Record, Stream, Streams, Text};
use std::collections::HashMap;
use std::io::{self, Write};

/// A model in the flat form that `export` writes: every node at the top level under its full id,
/// with every attribute, and every edge name with a list.
pub struct SavedModel {
    pub metamodel: Text,
    pub fresh: u64,
    pub streams: Streams,
    pub nodes: Vec<(Text, Data)>,
    by_id: HashMap<Text, usize>,
}

/// One node of a [`SavedModel`].
#[derive(Clone, Copy)]
pub struct Node<'a> {
    model: &'a SavedModel,
    /// Its place in [`SavedModel::nodes`].
    pub index: usize,
}

/// The fault for a model that is not what the generated code was made for.
pub fn damaged(what: &str) -> Fault {
    Fault::new(format!("the exported model is damaged at `{what}`"))
        .with_hint("edit the original model and export it again")
}

fn field<T: FromData>(map: &Data, key: &str) -> Result<T, Fault> {
    map.get(key).and_then(T::from_data).ok_or_else(|| damaged(key))
}

impl SavedModel {
    pub fn parse(json: &str) -> Result<Self, Fault> {
        let json = serde_json::from_str(json).map_err(|error| damaged(&error.to_string()))?;
        let mut document = Data::from_json(json);
        let state = document.get("state").ok_or_else(|| damaged("state"))?;
        let seed = state.get("seed").and_then(|seed| seed.to_string().parse().ok());
        let mut streams = Streams::default();
        streams.reseed(seed.ok_or_else(|| damaged("seed"))?);
        for (name, saved) in state.get("streams").map_or(&[][..], Data::entries) {
            let stream = Stream::restore(&saved.to_string()).ok_or_else(|| damaged(name))?;
            streams.set(name.clone(), stream);
        }
        let (metamodel, fresh) = (field(&document, "metamodel")?, field::<i64>(state, "fresh")?);
        let Data::Map(entries) = &mut document else { return Err(damaged("nodes")) };
        let Some((_, Data::Map(nodes))) = entries.pop() else { return Err(damaged("nodes")) };
        let by_id = nodes.iter().enumerate().map(|(index, (id, _))| (id.clone(), index)).collect();
        Ok(Self { metamodel, fresh: fresh as u64, streams, nodes, by_id })
    }

    pub fn node(&self, id: &str) -> Result<Node<'_>, Fault> {
        let index = *self.by_id.get(id).ok_or_else(|| damaged(id))?;
        Ok(self.at(index))
    }

    pub fn at(&self, index: usize) -> Node<'_> {
        Node { model: self, index }
    }

    /// The nodes of exactly this type, in the order of the model.
    pub fn all<'a>(&'a self, type_name: &'a str) -> impl Iterator<Item = Node<'a>> {
        let nodes = (0..self.nodes.len()).map(|index| self.at(index));
        nodes.filter(move |node| node.is(type_name))
    }

    /// The first node of this type.
    pub fn the<'a>(&'a self, type_name: &'a str) -> Result<Node<'a>, Fault> {
        self.all(type_name).next().ok_or_else(|| damaged(type_name))
    }

    /// An id that no node has.
    pub fn fresh_id(&mut self) -> Text {
        self.fresh += 1;
        format!("_{}", self.fresh - 1).into()
    }

    pub fn write(self, out: &mut dyn Write, format: Format) -> io::Result<()> {
        let header = Header { metamodel: &self.metamodel, fresh: self.fresh, streams: &self.streams };
        write_model(out, format, &header, self.nodes.into_iter())
    }
}

impl<'a> Node<'a> {
    pub fn id(self) -> &'a Text {
        &self.model.nodes[self.index].0
    }

    pub fn data(self, key: &str) -> Result<&'a Data, Fault> {
        self.model.nodes[self.index].1.get(key).ok_or_else(|| damaged(key))
    }

    pub fn is(self, type_name: &str) -> bool {
        matches!(self.data("is"), Ok(Data::Text(name)) if name == type_name)
    }

    pub fn get<T: FromData>(self, attribute: &str) -> Result<T, Fault> {
        field(&self.model.nodes[self.index].1, attribute)
    }

    pub fn record<T: Record + FromData>(self, attribute: &str) -> Result<T, Fault> {
        T::from_declaration(self.data(attribute)?).ok_or_else(|| damaged(attribute))
    }

    /// The targets of the edges of one name, in their order.
    pub fn targets(self, edge: &str) -> Result<Vec<Node<'a>>, Fault> {
        let target = |entry: &Data| match entry.get("to").unwrap_or(entry) {
            Data::Text(id) => self.model.node(id),
            _ => Err(damaged(edge)),
        };
        self.data(edge)?.items().iter().map(target).collect()
    }

    /// The target of the first edge of one name.
    pub fn target(self, edge: &str) -> Result<Node<'a>, Fault> {
        self.targets(edge)?.first().copied().ok_or_else(|| damaged(edge))
    }
}
