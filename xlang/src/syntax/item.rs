//! One node of the model, as the parser finds it.

use graphwright_engine::text::Span;

pub struct Item {
    /// Its type in the metamodel.
    pub kind: &'static str,
    pub span: Span,
    pub fields: Vec<(&'static str, Field)>,
    /// Each with the edge that holds it.
    pub children: Vec<(&'static str, Item)>,
}

#[derive(Clone)]
pub enum Field {
    Flag,
    Text(String),
    Texts(Vec<String>),
    Source(Span),
}

impl Item {
    pub fn new(kind: &'static str, span: Span) -> Self {
        Self { kind, span, fields: Vec::new(), children: Vec::new() }
    }

    pub fn set(&mut self, name: &'static str, field: impl Into<Field>) {
        self.fields.push((name, field.into()));
    }

    pub fn flag(&mut self, name: &'static str, is_set: bool) {
        self.fields.extend(is_set.then_some((name, Field::Flag)));
    }

    pub fn hold(&mut self, edge: &'static str, children: Vec<Item>) {
        self.children.extend(children.into_iter().map(|child| (edge, child)));
    }

    pub fn get(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|(other, _)| *other == name).map(|(_, field)| field)
    }

    /// Empty if it has no such field.
    pub fn text(&self, name: &str) -> &str {
        if let Some(Field::Text(text)) = self.get(name) { text } else { "" }
    }

    pub fn body(&self, kind: &str) -> impl Iterator<Item = &Item> {
        self.children.iter().map(|(_, child)| child).filter(move |child| child.kind == kind)
    }
}

impl From<&str> for Field {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<Span> for Field {
    fn from(span: Span) -> Self {
        Self::Source(span)
    }
}
