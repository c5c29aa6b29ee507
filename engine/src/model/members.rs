//! Reads the attributes of one node or edge, in whichever notation they are written.

use crate::ids::{AttributeId, NodeTypeId};
use crate::metamodel::{Attribute, Metamodel, Spelling};
use crate::text::yaml::Node;
use crate::text::{Diagnostic, Diagnostics, Result, Snippet};
use crate::value::{Code, NamedTypes, Type, Value, intern_value};
use graphwright_runtime::Text;
use indexmap::IndexMap;
use std::sync::Arc;

/// The name, the key and the value of one entry of a node or an edge.
pub type Member<'a> = (&'a str, Node<'a>, Node<'a>);

/// As `get`. Most types have few members, and then a search beats a hash.
#[inline]
pub fn named<'a, T>(members: &'a IndexMap<Text, T>, name: &str) -> Option<&'a T> {
    if members.len() > 12 {
        return members.get(name);
    }
    members.iter().find(|(other, _)| *other == name).map(|(_, member)| member)
}

pub fn entries(body: Node<'_>) -> impl Iterator<Item = Member<'_>> {
    body.pairs().map(|(key, value)| (key.scalar().unwrap_or(""), key, value))
}

/// The entries of a node, which may be written as the value of its `short` key alone.
pub fn members<'a>(
    metamodel: &'a Metamodel,
    ty: NodeTypeId,
    body: Node<'a>,
) -> impl Iterator<Item = Member<'a>> {
    let short =
        metamodel[ty].notation.short.as_deref().filter(|_| body.scalar().is_some() && !body.is_null());
    short.map(|name| (name, body, body)).into_iter().chain(entries(body))
}

/// What one node or edge gives its attributes.
pub struct Values<'a> {
    pub metamodel: &'a Metamodel,
    pub named: &'a NamedTypes,
    pub attributes: &'a IndexMap<Text, AttributeId>,
    pub spellings: Option<&'a IndexMap<Text, Spelling>>,
    pub by_slot: &'a mut Vec<(u16, Value)>,
}

impl Values<'_> {
    /// Reads the members that are attributes or spellings. `other` is asked about the rest. One that
    /// is required and missing is reported at `owner`.
    pub fn read<'n>(
        &mut self,
        owner: Node<'_>,
        members: impl Iterator<Item = Member<'n>>,
        other: impl Fn(&str, Node<'_>) -> Option<Diagnostic>,
        errors: &mut Diagnostics,
    ) {
        let errors_before = errors.0.len();
        for (name, key, value) in members {
            let outcome = match (named(self.attributes, name), self.spellings.and_then(|all| all.get(name))) {
                (Some(&id), _) => {
                    let attribute = &self.metamodel[id];
                    attribute.read(value, self.named).and_then(|value| self.set(attribute, value, key))
                }
                (_, Some(spelling)) => {
                    value.snippet("text").and_then(|text| self.spell(spelling, &text, key))
                }
                _ if errors.has_plenty() => Ok(()),
                _ => other(name, key).map_or(Ok(()), Err),
            };
            errors.keep(outcome);
        }
        // A key with an error may have been meant to give what is missing.
        if errors.0.len() == errors_before {
            let attributes = self.attributes.values().map(|&id| &self.metamodel[id]);
            errors.0.extend(
                attributes.filter(|it| it.required && !self.has(it)).map(|it| self.missing(it, owner)),
            );
        }
    }

    pub fn has(&self, attribute: &Attribute) -> bool {
        self.by_slot.iter().any(|(slot, _)| *slot == attribute.slot)
    }

    fn missing(&self, attribute: &Attribute, owner: Node<'_>) -> Diagnostic {
        let fills = |(_, spelling): &(&Text, &Spelling)| {
            spelling.pattern.capture_names().flatten().any(|group| attribute.name == group)
        };
        let (name, hint) = match self.spellings.into_iter().flatten().find(fills) {
            Some((name, spelling)) => (name, format!("add it, as in `{name}: {}`", spelling.example)),
            None => (&attribute.name, format!("add `{}` with {}", attribute.name, attribute.ty.describe())),
        };
        owner.error(format!("`{name}` is required")).with_hint(hint)
    }

    fn set(&mut self, attribute: &Attribute, value: Value, key: Node<'_>) -> Result<()> {
        if self.spellings.is_some_and(|all| !all.is_empty()) && self.has(attribute) {
            return Err(key.error("an earlier key has already said this").with_hint("keep one of the two"));
        }
        self.by_slot.push((attribute.slot, value));
        Ok(())
    }

    fn spell(&mut self, spelling: &Spelling, text: &Snippet, key: Node<'_>) -> Result<()> {
        let Some(groups) = spelling.pattern.captures(&text.text) else {
            let error = text.span.error(format!("`{}` is not written as it must be here", text.text.trim()));
            return Err(error.with_hint(format!("write it as in `{}`", spelling.example)));
        };
        for (name, group) in
            spelling.pattern.capture_names().flatten().filter_map(|name| Some((name, groups.name(name)?)))
        {
            let part = text.slice(group.range());
            let Some(attribute) = self.attributes.get(name).map(|&id| &self.metamodel[id]) else {
                self.spellings
                    .and_then(|all| all.get(name))
                    .map(|inner| self.spell(inner, &part, key))
                    .transpose()?;
                continue;
            };
            let value = match attribute.ty {
                Type::Code(_) => Value::Code(Code(Arc::new(part))),
                Type::Enum(choices) if !choices.values.iter().any(|choice| *choice == *part.text) => {
                    return Err(part
                        .span
                        .error(format!("unknown value `{}`", part.text))
                        .suggesting(&part.text, &choices.values));
                }
                _ => Value::Str(intern_value(&part.text)),
            };
            self.set(attribute, value, key)?;
        }
        Ok(())
    }
}
