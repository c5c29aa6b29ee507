//! Reads a type: `int`, `list<float>`, `map<string>`, `enum(a, b)`, `{x: float}` or a name.

use super::{EnumType, Shape, Type, intern};
use crate::text::yaml::Node;
use crate::text::{Diagnostic, Result};
use indexmap::IndexMap;
use internment::Intern;
use rustc_hash::FxHashSet;
use winnow::Parser;
use winnow::ascii::multispace0;
use winnow::combinator::{delimited, opt, separated, separated_pair};
use winnow::error::EmptyError;
use winnow::token::take_while;

/// The enums, records and code signatures that a metamodel declares.
pub type NamedTypes = IndexMap<String, Type>;

const BUILT_IN: [(&str, Type); 5] = [
    ("bool", Type::Bool),
    ("int", Type::Int),
    ("float", Type::Float),
    ("string", Type::Str),
    ("record", Type::AnyRecord),
];

enum Written<'a> {
    Name(&'a str),
    Applied(&'a str, Vec<Written<'a>>),
    Enum(Vec<&'a str>),
    Record(Vec<(&'a str, Written<'a>)>),
}

pub fn read_type(node: Node<'_>, named: &NamedTypes) -> Result<Type> {
    if node.is_map() {
        let field = |(name, ty): (Node<'_>, _)| Ok((intern(name.name()?), data_type(read_type(ty, named)?)?));
        let fields = node.pairs().map(field).collect::<Result<_>>();
        return Ok(Type::Record(Shape::new(fields.map_err(|error| error.at(&node.span()))?)));
    }
    let text = node.text("a type")?;
    let written = (|input: &mut _| parse(input, 0)).parse(text).map_err(|_| {
        node.error(format!("`{text}` is not a type")).with_hint(
            "types look like `int`, `list<float>`, `map<bool>`, `enum(a, b)` or `{x: float}`; \
             inside braces, one with a comma needs quotes",
        )
    })?;
    resolve(&written, named).map_err(|error| error.at(&node.span()))
}

fn word<'a>(input: &mut &'a str) -> Result<&'a str, EmptyError> {
    let letters = take_while(1.., |c: char| c.is_alphanumeric() || c == '_');
    delimited(multispace0, letters, multispace0).parse_next(input)
}

fn parse<'a>(input: &mut &'a str, depth: usize) -> Result<Written<'a>, EmptyError> {
    if depth > Type::MAX_DEPTH {
        return Err(EmptyError);
    }
    let inner = |input: &mut &'a str| parse(input, depth + 1);
    let closing = |bracket: char| (bracket, multispace0);
    if opt((multispace0, '{')).parse_next(input)?.is_some() {
        let fields = separated(0.., separated_pair(word, ':', inner), ',').parse_next(input)?;
        return closing('}').parse_next(input).map(|_| Written::Record(fields));
    }
    let name = word(input)?;
    if name == "enum" {
        return delimited('(', separated(1.., word, ','), closing(')')).map(Written::Enum).parse_next(input);
    }
    let arguments = opt(delimited('<', separated(1.., inner, ','), closing('>'))).parse_next(input)?;
    Ok(arguments.map_or(Written::Name(name), |arguments| Written::Applied(name, arguments)))
}

fn resolve(written: &Written<'_>, named: &NamedTypes) -> Result<Type> {
    let inner = |written| data_type(resolve(written, named)?);
    match written {
        Written::Name(name) => {
            let declared = named.iter().map(|(name, ty)| (name.as_str(), *ty));
            let known = BUILT_IN.into_iter().chain(declared);
            known.clone().find(|(other, _)| other == name).map(|(_, ty)| ty).ok_or_else(|| {
                let names = known.map(|(name, _)| name).chain(["list<int>", "map<int>"]);
                Diagnostic::new(format!("unknown type `{name}`")).suggesting(name, names)
            })
        }
        Written::Applied(name, arguments) => match (*name, &arguments[..]) {
            ("list", [item]) => inner(item).map(Type::list),
            ("map", [item] | [Written::Name("string"), item]) => inner(item).map(Type::map),
            _ => Err(Diagnostic::new(format!("`{name}<...>` is not a type"))
                .with_hint("write `list<ITEM>`, or `map<ITEM>`, whose keys are strings")),
        },
        Written::Enum(values) => enum_of(values),
        Written::Record(fields) => {
            each_once(fields.iter().map(|(name, _)| *name))?;
            let fields = fields.iter().map(|(name, ty)| Ok((intern(name), inner(ty)?)));
            Ok(Type::Record(Shape::new(fields.collect::<Result<_>>()?)))
        }
    }
}

fn each_once<'a>(mut names: impl Iterator<Item = &'a str>) -> Result<()> {
    let mut seen = FxHashSet::default();
    let repeated = names.find(|&name| !seen.insert(name));
    repeated
        .map_or(Ok(()), |name| Err(Diagnostic::new(format!("`{name}` is given twice")).with_hint("keep one")))
}

fn enum_of(values: &[&str]) -> Result<Type> {
    each_once(values.iter().copied())?;
    Ok(Type::Enum(Intern::new(EnumType { values: values.iter().map(|value| intern(value)).collect() })))
}

/// Whether this name means a type in every metamodel.
pub fn is_built_in(name: &str) -> bool {
    name == "enum" || BUILT_IN.iter().any(|(other, _)| *other == name)
}

impl Type {
    /// Reads the list of an enum's values.
    pub fn read_enum(node: Node<'_>) -> Result<Self> {
        let values = node.items().map(Node::name).collect::<Result<Vec<_>>>()?;
        if values.is_empty() {
            Err(node.error("an enum needs at least one value").with_hint("list them, as in `[red, green]`"))
        } else {
            enum_of(&values).map_err(|error| error.at(&node.span()))
        }
    }
}

/// Refuses the types that only a whole attribute can have.
pub fn data_type(ty: Type) -> Result<Type> {
    match ty {
        Type::AnyRecord | Type::Code(_) => {
            Err(Diagnostic::new(format!("`{ty}` cannot be part of another type"))
                .with_hint("make it an attribute of a node, and point to such nodes with an edge"))
        }
        _ => ty.within_limits(),
    }
}
