//! Makes a model of a file and of the classes that it needs from others.

use crate::files::Files;
use crate::names::{ClassPath, Known, resolve};
use crate::syntax::{Field, Item, TypeName};
use graphwright_engine::ids::NodeId;
use graphwright_engine::metamodel::Metamodel;
use graphwright_engine::model::{Builder, Model};
use graphwright_engine::text::{Diagnostics, Location, Snippet};
use graphwright_engine::value::{Code, Value, intern};
use indexmap::IndexMap;
use std::collections::HashMap;
use std::sync::Arc;

pub fn read(location: &Location, metamodel: &Arc<Metamodel>) -> Result<Model, Diagnostics> {
    let mut files = Files::open(location, &metamodel.library)?;
    let resolved = resolve(&mut files)?;
    let sources = files.all.iter().rev().map(|file| (file.location.clone(), file.source.clone())).collect();
    let mut reader = Reader {
        builder: Builder::new(metamodel, sources),
        resolved: &resolved,
        ids: HashMap::new(),
        classes: HashMap::new(),
        references: Vec::new(),
    };
    for path in resolved.keys().filter(|path| path.1.is_empty()) {
        let (class, within) = (files.class(path.0), &files.all[path.0.0].parsed.within);
        let origin = vec![("within", Value::Str(intern(within))), ("imported", Value::Bool(path.0.0 > 0))];
        reader.item(class, class.text("name"), path, origin);
    }
    let Reader { mut builder, classes, references, .. } = reader;
    for (source, edge, target) in references {
        builder.add_edge([source, classes[target]], edge, Vec::new());
    }
    for (user, known) in &resolved {
        for (name, used) in known {
            builder.add_edge([classes[user], classes[used]], "uses", vec![("as", Value::Str(intern(name)))]);
        }
    }
    Ok(builder.finish())
}

struct Reader<'a> {
    builder: Builder,
    resolved: &'a IndexMap<ClassPath, Known>,
    /// How often each id has been asked for.
    ids: HashMap<String, usize>,
    classes: HashMap<ClassPath, NodeId>,
    /// Edges to classes, which may not have been made yet.
    references: Vec<(NodeId, &'static str, &'a ClassPath)>,
}

impl Reader<'_> {
    /// `class` is the innermost class that holds the item, or is the item.
    fn item(&mut self, item: &Item, id: &str, class: &ClassPath, mut values: Vec<(&str, Value)>) -> NodeId {
        values.extend(item.fields.iter().map(|(name, field)| (*name, value_of(field))));
        let count = *self.ids.entry(id.into()).and_modify(|count| *count += 1).or_insert(1);
        let id = if count == 1 { id.into() } else { format!("{id}-{count}") };
        let node = self.builder.add_node(&id, item.kind, &item.span, values);
        if item.kind == "Class" {
            self.classes.insert(class.clone(), node);
        }
        if let Some(Field::Source(span)) = item.get("type")
            && let Ok(ty) = TypeName::parse(&Snippet::new(span.text(), span.clone()))
            && let Some(named) = self.resolved[class].get(&ty.path)
        {
            self.references.push((node, "of", named));
            self.references.extend((item.kind == "Extends").then(|| (self.classes[class], "bases", named)));
        }
        for (position, (edge, child)) in item.children.iter().enumerate() {
            let name = Some(child.text("name").to_string()).filter(|name| !name.is_empty());
            let name = name.unwrap_or_else(|| (position + 1).to_string());
            let inner = (child.kind == "Class").then(|| class.inner(&name));
            let held = self.item(child, &format!("{id}.{name}"), inner.as_ref().unwrap_or(class), Vec::new());
            self.builder.add_edge([node, held], edge, Vec::new());
        }
        node
    }
}

fn value_of(field: &Field) -> Value {
    match field {
        Field::Flag => Value::Bool(true),
        Field::Text(text) => Value::Str(intern(text)),
        Field::Texts(texts) => Value::list(texts.iter().map(|text| Value::Str(intern(text)))),
        Field::Source(span) => {
            let text = span.text().replace("\r\n", "\n").replace('\r', "\n");
            Value::Code(Code(Arc::new(Snippet::new(text, span.clone()))))
        }
    }
}
