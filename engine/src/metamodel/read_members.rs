//! Reads the attributes and edges of one type, after those that it inherits.

use super::{Attribute, EdgeType, Metamodel, Multiplicity, Owner};
use crate::ids::{AttributeId, EdgeTypeId, NodeTypeId};
use crate::text::yaml::{Fields, Node};
use crate::text::{Diagnostics, Result, Span};
use crate::value::{Record, Signature, Type, Value, intern, read_type};
use graphwright_runtime::Text;
use indexmap::IndexMap;
use internment::Intern;

pub const ATTRIBUTE_KEYS: [&str; 7] = ["doc", "type", "enum", "default", "required", "from_id", "alias"];
pub const EDGE_KEYS: [&str; 8] =
    ["doc", "to", "count", "incoming", "contains", "unique", "attributes", "view"];
/// The most attributes in a metamodel, and the most edge types.
const MAX_MEMBERS: usize = 30_000;

#[derive(Clone, Copy, PartialEq)]
enum Member {
    Attribute(AttributeId),
    Edge(EdgeTypeId),
}

pub fn read(metamodel: &mut Metamodel, ty: NodeTypeId, written: Fields<'_>, errors: &mut Diagnostics) {
    let mut members = Vec::new();
    for &parent in &metamodel[ty].parents {
        members.extend(metamodel[parent].attributes.values().map(|&id| Member::Attribute(id)));
        members.extend(metamodel[parent].edges.values().map(|&id| Member::Edge(id)));
    }
    let inherited = members.clone();
    for (key, definition) in errors.keep(written.entries("attributes")).unwrap_or_default() {
        let attribute = attribute(metamodel, Owner::Node(ty), key, definition);
        members.extend(errors.keep(attribute).map(Member::Attribute));
    }
    for (key, definition) in errors.keep(written.entries("edges")).unwrap_or_default() {
        members.extend(errors.keep(edge(metamodel, ty, key, definition)).map(Member::Edge));
    }
    let mut by_name: IndexMap<Text, (Member, Span)> = IndexMap::new();
    for member in members {
        let (name, span) = match member {
            Member::Attribute(id) => (metamodel[id].name.clone(), metamodel[id].span.clone()),
            Member::Edge(id) => (metamodel[id].name.clone(), metamodel[id].span.clone()),
        };
        let (first, first_span) = by_name.entry(name.clone()).or_insert((member, span.clone()));
        let node_type = &mut metamodel.node_types[ty.index()];
        match member {
            _ if *first != member => errors.push(
                span.error(format!(
                    "`{}` gets `{name}` both from here and from {first_span}",
                    node_type.name
                ))
                .with_hint(match inherited.contains(first) && !inherited.contains(&member) {
                    true => "a subtype cannot change what it inherits, not even a default; give the value in its nodes",
                    false => "rename one, or declare it once in a type that both extend",
                }),
            ),
            Member::Attribute(id) => _ = node_type.attributes.insert(name, id),
            Member::Edge(id) => _ = node_type.edges.insert(name, id),
        }
    }
}

/// The name of a new member. A model file gives `reserved` a meaning of its own there.
fn member_name(metamodel: &Metamodel, key: Node<'_>, reserved: &str) -> Result<Text> {
    if metamodel.attributes.len().max(metamodel.edge_types.len()) >= MAX_MEMBERS {
        return Err(key.error(format!("a metamodel has at most {MAX_MEMBERS} attributes and as many edges")));
    }
    match key.name()? {
        name if name == reserved => Err(key
            .error(format!("`{name}` has its own meaning in a model file"))
            .with_hint("choose another name")),
        name => Ok(intern(name)),
    }
}

fn attribute(
    metamodel: &mut Metamodel,
    owner: Owner,
    key: Node<'_>,
    definition: Node<'_>,
) -> Result<AttributeId, Diagnostics> {
    let name = member_name(metamodel, key, if let Owner::Node(_) = owner { "is" } else { "to" })?;
    let named = &metamodel.named_types;
    let fields =
        definition.is_map().then(|| definition.fields("an attribute", &ATTRIBUTE_KEYS)).transpose()?;
    let written_type = fields.map_or(Some(definition), |fields| fields.get("type"));
    let [holds_type, holds_functions] = ["type", "functions"]
        .map(|word| written_type.and_then(Node::scalar) == Some(word) && !named.contains_key(word));
    let ty = match fields.map(|fields| (fields, fields.get("enum"))) {
        None | Some((_, None)) if holds_type => Type::AnyRecord,
        None | Some((_, None)) if holds_functions => Type::Code(Intern::new(Signature {
            name: "functions".into(),
            scope: Vec::new(),
            arguments: Vec::new(),
            result: Type::Unit,
            draws: false,
        })),
        None => read_type(definition, named)?,
        Some((fields, None)) => read_type(fields.require("type")?, named)?,
        Some((fields, Some(values))) if fields.get("type").is_none() => Type::read_enum(values)?,
        Some(_) => return Err(definition.error("an attribute has `type` or `enum`, not both").into()),
    };
    let flag = |key| fields.map_or(Ok(false), |fields| fields.flag(key));
    let (required, from_id, alias) = (flag("required")?, flag("from_id")?, flag("alias")?);
    let default = fields.and_then(|fields| fields.get("default"));
    if (from_id || alias) && (ty != Type::Str || matches!(owner, Owner::Edge(_))) {
        let flag = if from_id { "from_id" } else { "alias" };
        return Err(key.error(format!("only a string attribute of a node can have `{flag}`")).into());
    }
    if u8::from(required) + u8::from(from_id) + u8::from(default.is_some()) > 1 {
        return Err(key
            .error("`default`, `required` and `from_id` exclude one another")
            .with_hint("keep one")
            .into());
    }
    let zero = if holds_type { Value::Record(Record::of_type(Type::Bool)) } else { ty.zero() };
    let mut attribute = Attribute {
        name,
        span: key.span(),
        owner,
        ty,
        default: zero,
        required,
        from_id,
        alias,
        holds_type,
        holds_functions,
        slot: 0,
    };
    if let Some(default) = default {
        attribute.default = attribute.read(default, named)?;
    }
    metamodel.attributes.push(attribute);
    Ok(AttributeId(metamodel.attributes.len() as u16 - 1))
}

fn edge(
    metamodel: &mut Metamodel,
    source: NodeTypeId,
    key: Node<'_>,
    definition: Node<'_>,
) -> Result<EdgeTypeId, Diagnostics> {
    if let Some(target) = definition.scalar() {
        return Err(definition.expected("an edge").with_hint(format!("write `{{to: {target}}}`")).into());
    }
    let fields = definition.fields("an edge", &EDGE_KEYS)?;
    let id = EdgeTypeId(metamodel.edge_types.len() as u16);
    metamodel.edge_types.push(EdgeType {
        name: member_name(metamodel, key, "is")?,
        span: key.span(),
        ends: [source, metamodel.read_node_type(fields.require("to")?)?],
        counts: [Multiplicity::read(fields.get("count"))?, Multiplicity::read(fields.get("incoming"))?],
        slots: [0; 2],
        contains: fields.flag("contains")?,
        unique: fields.flag("unique")?,
        attributes: IndexMap::new(),
        defaults: Vec::new(),
    });
    for (key, definition) in fields.entries("attributes")? {
        let attribute = attribute(metamodel, Owner::Edge(id), key, definition)?;
        let name = metamodel[attribute].name.clone();
        metamodel.edge_types[id.index()].attributes.insert(name, attribute);
    }
    Ok(id)
}
