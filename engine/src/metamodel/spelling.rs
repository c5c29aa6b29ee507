//! Shorter ways to write the nodes of a type in a model file.

use super::Metamodel;
use crate::ids::NodeTypeId;
use crate::text::yaml::{Fields, Node};
use crate::text::{Diagnostics, Result};
use crate::value::{Type, intern};
use graphwright_runtime::Text;
use indexmap::IndexMap;
use regex_lite::Regex;

pub const SPELLING_KEYS: [&str; 3] = ["doc", "pattern", "example"];

#[derive(Clone, Default)]
pub struct Notation {
    /// Its nodes are held in place as a list, and get their ids from their positions.
    pub is_anonymous: bool,
    /// The key whose value a node is, if it is written as one scalar.
    pub short: Option<Text>,
    pub spellings: IndexMap<Text, Spelling>,
}

/// A key whose text gives several attributes at once.
#[derive(Clone)]
pub struct Spelling {
    /// It matches the whole text. Each named group is an attribute or an earlier spelling.
    pub pattern: Regex,
    pub example: String,
}

impl Notation {
    /// That of a type whose members are known, beside what it inherits.
    pub(super) fn read(
        metamodel: &Metamodel,
        ty: NodeTypeId,
        written: Fields<'_>,
    ) -> Result<Self, Diagnostics> {
        let (mut notation, own) =
            (Self { is_anonymous: written.flag("anonymous")?, ..Self::default() }, &metamodel[ty]);
        for inherited in own.parents.iter().map(|&parent| metamodel[parent].notation.clone()) {
            notation.is_anonymous |= inherited.is_anonymous;
            notation.short = inherited.short.or(notation.short);
            notation.spellings.extend(inherited.spellings);
        }
        let is_member = |name: &str| own.attributes.contains_key(name) || own.edges.contains_key(name);
        for (key, definition) in written.entries("spellings")? {
            let (name, fields) = (key.name()?, definition.fields("a spelling", &SPELLING_KEYS)?);
            if is_member(name) || name == "is" {
                return Err(key
                    .error(format!("{} already has `{name}`", own.name))
                    .with_hint("choose another name")
                    .into());
            }
            let is_text = |name: &str| {
                let ty = own.attributes.get(name).map(|&id| metamodel[id].ty);
                ty.is_some_and(|ty| ty.is_text() || matches!(ty, Type::Code(_)))
            };
            let is_earlier = |group: &str| group != name && notation.spellings.contains_key(group);
            let pattern =
                read_pattern(fields.require("pattern")?, |group| is_text(group) || is_earlier(group))?;
            let example = fields.require("example")?.text("an example")?.into();
            if notation.spellings.insert(intern(name), Spelling { pattern, example }).is_some() {
                return Err(key
                    .error(format!("{} inherits the spelling `{name}`", own.name))
                    .with_hint("choose another name")
                    .into());
            }
        }
        if let Some(short) = written.get("short") {
            let name = short.text("a key")?;
            if !is_member(name) && !notation.spellings.contains_key(name) {
                let known = own.attributes.keys().chain(own.edges.keys()).chain(notation.spellings.keys());
                return Err(short
                    .error(format!("{} has no key `{name}`", own.name))
                    .suggesting(name, known)
                    .into());
            }
            notation.short = Some(intern(name));
        }
        Ok(notation)
    }
}

fn read_pattern(node: Node<'_>, can_fill: impl Fn(&str) -> bool) -> Result<Regex> {
    let text = node.text("a regular expression")?;
    // Checked alone first, so that it cannot close the group around it.
    let pattern =
        Regex::new(&format!("(?x){text}")).and_then(|_| Regex::new(&format!("(?xs)^\\s*(?:{text}\n)\\s*$")));
    let pattern = pattern.map_err(|error| {
        node.error(format!("this is not a regular expression: {error}"))
            .with_hint("white space in it is ignored; write `\\s`")
    })?;
    match pattern.capture_names().flatten().find(|group| !can_fill(group)) {
        Some(group) => Err(node
            .error(format!("the group `{group}` has nothing to fill in"))
            .with_hint("name it after a string, enum or code attribute, or an earlier spelling")),
        None => Ok(pattern.clone()),
    }
}
