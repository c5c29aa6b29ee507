//! The values that a user gives to parameters, as text or in a file.

use super::Parameters;
use crate::metamodel::Metamodel;
use crate::model::Model;
use crate::text::yaml::{Document, Node};
use crate::text::{Diagnostic, Location, Result, SourceFile};
use crate::value::{Type, Value, intern, read_value};

/// A value that is read once the type of its parameter is known. A node is its id.
#[derive(Clone, Copy)]
pub enum Given<'a> {
    /// YAML, in which a string needs no quotes.
    Text(&'a str),
    Written(Node<'a>),
}

impl<'a> From<&'a str> for Given<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl<'a> From<&'a String> for Given<'a> {
    fn from(text: &'a String) -> Self {
        Self::Text(text)
    }
}

impl Given<'_> {
    pub(super) fn error(self, message: String) -> Diagnostic {
        if let Self::Written(node) = self { node.error(message) } else { Diagnostic::new(message) }
    }

    pub(super) fn read(self, name: &str, ty: Type, metamodel: &Metamodel) -> Result<Value> {
        match self {
            Self::Written(node) => read_value(node, ty, &metamodel.named_types),
            Self::Text(text) if ty == Type::Str => Ok(Value::Str(intern(text))),
            Self::Text(text) => {
                let file = SourceFile::new(format!("<{name}>"), if text.is_empty() { "~" } else { text });
                Given::Written(Document::parse(Location::Disk("".into()), file)?.root())
                    .read(name, ty, metamodel)
            }
        }
    }

    fn read_in(self, name: &str, ty: Type, model: &Model) -> Result<Value> {
        let (graph, metamodel) = (&model.graph, model.metamodel());
        let (types, id) = match (ty, self) {
            (Type::Node(types), Self::Text(id)) => (types, id),
            (Type::Node(types), Self::Written(node)) => (types, node.text("the id of a node")?),
            _ => return self.read(name, ty, metamodel),
        };
        let problem = match model.find(id) {
            Some(node) if types.contains(graph.type_of(node)) => return Ok(Value::Node(node)),
            Some(node) => {
                let (wanted, found) = (metamodel.describe_type(ty), &metamodel[graph.type_of(node)].name);
                format!("`{name}` must be {wanted}, and `{id}` has the type {found}")
            }
            None => format!("there is no node `{id}`"),
        };
        Err(self.error(problem).suggesting(id, graph.nodes_of(types).map(|node| graph.name(node))))
    }
}

/// The arguments of the rule or program `callee`, from values by name, of which the last counts.
pub fn read_arguments(
    callee: &str,
    parameters: &Parameters,
    given: &[(&str, Given<'_>)],
    model: &Model,
) -> Result<Vec<Value>> {
    if let Some((unknown, value)) = given.iter().find(|(name, _)| parameters.iter().all(|it| it.0 != *name)) {
        let error = value.error(format!("`{callee}` has no parameter `{unknown}`"));
        return Err(error.suggesting(unknown, parameters.iter().map(|(name, _)| name)));
    }
    let read = |(name, ty): &(String, Type)| match given.iter().rfind(|(other, _)| other == name) {
        Some((_, value)) => value.read_in(name, *ty, model),
        None => Err(Diagnostic::new(format!(
            "`{callee}` needs `{name}`, {}",
            model.metamodel().describe_type(*ty)
        ))),
    };
    parameters.iter().map(read).collect()
}
