//! The types of X, and the engine's types that stand for them.

use crate::node::Node;
use crate::syntax::TypeName;
use graphwright_engine::text::Result;
use graphwright_engine::value::{self, Shape, intern};

pub const BUILT_IN: [&str; 6] = ["real", "int", "bool", "string", "list", "map"];
/// How deep types may nest, which also ends a record that holds itself.
const MAX_DEPTH: usize = 16;

#[derive(Clone, PartialEq)]
pub enum Type<'a> {
    Real,
    Int,
    Bool,
    Text,
    Enum(Node<'a>),
    /// An array too.
    List(Box<Type<'a>>),
    /// The keys and the values.
    Map(Box<[Type<'a>; 2]>),
    /// Any class, as the record of its [`fields`].
    Record(Node<'a>),
}

impl<'a> Type<'a> {
    pub fn of(declaration: Node<'a>) -> Result<Self> {
        let (item, dimensions) = (Self::of_items(declaration)?, declaration.dimensions()?.len());
        if dimensions > MAX_DEPTH {
            return Err(declaration.error(format!("an array has at most {MAX_DEPTH} dimensions")));
        }
        Ok((0..dimensions).fold(item, |inner, _| Self::List(Box::new(inner))))
    }

    /// The type without the dimensions.
    pub fn of_items(declaration: Node<'a>) -> Result<Self> {
        match declaration.one("of") {
            Some(class) => Ok(Self::of_class(class)),
            None => Self::named(&TypeName::parse(declaration.required("type")?)?, declaration),
        }
    }

    fn of_class(class: Node<'a>) -> Self {
        if class.text("kind") == "enum" { Self::Enum(class) } else { Self::Record(class) }
    }

    fn named(name: &TypeName, user: Node<'a>) -> Result<Self> {
        let arguments =
            name.arguments.iter().map(|inner| Self::named(inner, user)).collect::<Result<Vec<_>>>()?;
        Ok(match (&*name.path, &arguments[..]) {
            ("real", _) => Self::Real,
            ("int", _) => Self::Int,
            ("bool", _) => Self::Bool,
            ("string", _) => Self::Text,
            ("list", [item]) => Self::List(Box::new(item.clone())),
            ("map", [key @ (Self::Int | Self::Text | Self::Enum(_)), item]) => {
                Self::Map(Box::new([key.clone(), item.clone()]))
            }
            ("list" | "map", _) => {
                let hint = "write `list<T>`, or `map<K, V>` with an int, a string or an enum as K";
                return Err(name.span.error(format!("this is no {}", name.path)).with_hint(hint));
            }
            (path, _) => Self::of_class(
                user.class_named(path)
                    .ok_or_else(|| name.span.error(format!("there is no class or type `{path}`")))?,
            ),
        })
    }

    /// `user` is blamed for a type that nests without end.
    pub fn in_engine(&self, user: Node<'a>) -> Result<value::Type> {
        self.engine_type(user, 0, &mut 0)
    }

    fn engine_type(&self, user: Node<'a>, depth: usize, parts: &mut usize) -> Result<value::Type> {
        *parts += 1;
        if depth > MAX_DEPTH || *parts > 5000 {
            let error = user
                .error(format!("the type of this nests more than {MAX_DEPTH} deep, or has over 5,000 parts"));
            return Err(error.with_hint("a record cannot hold itself, even in a list"));
        }
        let mut inner = |ty: &Self| ty.engine_type(user, depth + 1, parts);
        Ok(match self {
            Self::Real => value::Type::Float,
            Self::Int => value::Type::Int,
            Self::Bool => value::Type::Bool,
            Self::Text | Self::Enum(_) => value::Type::Str,
            Self::List(item) => value::Type::list(inner(item)?),
            Self::Map(pair) => value::Type::map(inner(&pair[1])?),
            Self::Record(class) => {
                let field = |field: Node<'a>| Ok((intern(field.name()), inner(&Self::of(field)?)?));
                value::Type::Record(Shape::new(fields(*class).into_iter().map(field).collect::<Result<_>>()?))
            }
        })
    }

    /// As X spells it.
    pub fn text(&self) -> String {
        match self {
            Self::Real => "real".into(),
            Self::Int => "int".into(),
            Self::Bool => "bool".into(),
            Self::Text => "string".into(),
            Self::List(item) => format!("list<{}>", item.text()),
            Self::Map(pair) => format!("map<{}, {}>", pair[0].text(), pair[1].text()),
            Self::Enum(class) | Self::Record(class) => class.model.graph.name(class.id).to_string(),
        }
    }
}

/// What an expression can reach in a record, a connector or a part.
pub fn fields(class: Node<'_>) -> Vec<Node<'_>> {
    let is_field = |member: &Node<'_>| {
        matches!(member.kind(), "Parameter" | "Value") || member.text("carries") == "plain"
    };
    class.members().into_iter().filter(is_field).collect()
}
