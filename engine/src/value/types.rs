//! Static types.

use super::{Code, Record, Value, intern};
use crate::ids::{EdgeTypeId, TypeSet};
use crate::text::{Diagnostic, Result, Snippet, SourceFile};
use graphwright_runtime::Text;
use internment::Intern;
use std::fmt;
use std::mem::discriminant;
use std::sync::Arc;

/// Every part is interned, so a type is copied and compared in constant time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// Of a statement.
    Unit,
    /// Of code that jumps away, such as `return`.
    Never,
    /// Of the items of an empty list or map, until their use shows it.
    Unknown,
    Bool,
    Int,
    Float,
    Str,
    Enum(Intern<EnumType>),
    List(Intern<Type>),
    Map(Intern<Type>),
    Record(Shape),
    /// A record whose fields the model gives it.
    AnyRecord,
    Code(Intern<Signature>),
    Node(TypeSet),
    Edge(EdgeTypeId),
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct EnumType {
    pub values: Vec<Text>,
}

/// The names and types of a record's fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape(Intern<Vec<(Text, Type)>>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Read,
    Write,
}

/// What code held in a model can see, and what it must give.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub name: String,
    /// The records whose fields are the code's variables.
    pub scope: Vec<(String, Access)>,
    pub arguments: Vec<(String, Type)>,
    /// For [`Type::AnyRecord`] the caller gives a last argument: the record to fill in.
    pub result: Type,
    pub draws: bool,
}

impl Shape {
    pub fn new(fields: Vec<(Text, Type)>) -> Self {
        Self(Intern::new(fields))
    }

    pub fn fields(self) -> &'static [(Text, Type)] {
        self.0.as_ref()
    }

    pub fn find(self, name: &str) -> Option<(usize, Type)> {
        let index = self.fields().iter().position(|(other, _)| other == name)?;
        Some((index, self.fields()[index].1))
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        self.fields().iter().map(|(name, _)| name.as_str())
    }
}

impl Type {
    pub(super) const MAX_DEPTH: usize = 32;
    const MAX_PARTS: usize = 10_000;

    pub fn list(item: Type) -> Self {
        Self::List(Intern::new(item))
    }

    pub fn map(item: Type) -> Self {
        Self::Map(Intern::new(item))
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Int | Self::Float)
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Str | Self::Enum(_))
    }

    pub fn is_element(self) -> bool {
        matches!(self, Self::Node(_) | Self::Edge(_))
    }

    /// Whether `<` compares its values.
    pub fn is_ordered(self) -> bool {
        match self {
            Self::List(item) => item.is_ordered(),
            other => other.is_number() || other.is_text() || other == Self::Bool,
        }
    }

    /// Whether it or any type inside it passes `test`.
    pub fn mentions(self, test: &impl Fn(Type) -> bool) -> bool {
        test(self)
            || match self {
                Self::List(item) | Self::Map(item) => item.mentions(test),
                Self::Record(shape) => shape.fields().iter().any(|(_, ty)| ty.mentions(test)),
                _ => false,
            }
    }

    /// Refuses a type that would take too long to go through, as one that doubles soon does.
    pub fn within_limits(self) -> Result<Self> {
        fn fits(ty: Type, depth: usize, parts: &mut usize) -> bool {
            *parts += 1;
            depth <= Type::MAX_DEPTH
                && *parts <= Type::MAX_PARTS
                && match ty {
                    Type::List(item) | Type::Map(item) => fits(*item, depth + 1, parts),
                    Type::Record(shape) => shape.fields().iter().all(|(_, ty)| fits(*ty, depth + 1, parts)),
                    _ => true,
                }
        }
        fits(self, 0, &mut 0).then_some(self).ok_or_else(|| {
            let limits = format!(
                "a type nests at most {} deep, and has at most {} parts",
                Self::MAX_DEPTH,
                Self::MAX_PARTS
            );
            Diagnostic::new("the type of this is too large").with_hint(limits)
        })
    }

    /// Whether a value has this type. Any node passes for a node, and any edge for an edge.
    pub fn admits(self, value: &Value) -> bool {
        match (self, value) {
            (Self::Enum(choices), Value::Str(text)) => choices.values.contains(text),
            (Self::List(item), Value::List(items)) => items.iter().all(|value| item.admits(value)),
            (Self::Map(item), Value::Map(entries)) => entries.iter().all(|(_, value)| item.admits(value)),
            (Self::Record(shape), Value::Record(record)) => record.shape() == shape,
            (Self::Node(_), Value::Node(_)) | (Self::Edge(_), Value::Edge(_)) => true,
            _ => {
                !self.is_element()
                    && !matches!(self, Self::Enum(_))
                    && discriminant(&self.zero()) == discriminant(value)
            }
        }
    }

    /// The value of an attribute that has no `default`.
    pub fn zero(self) -> Value {
        match self {
            Self::Bool => Value::Bool(false),
            Self::Int => Value::Int(0),
            Self::Float => Value::Float(0.0),
            Self::Str => Value::Str(intern("")),
            Self::Enum(choices) => Value::Str(choices.values[0].clone()),
            Self::List(_) => Value::List(Arc::default()),
            Self::Map(_) => Value::Map(Arc::default()),
            Self::Record(shape) => {
                let values = shape.fields().iter().map(|(_, ty)| ty.zero());
                Value::Record(Record::new(shape, values.collect()))
            }
            Self::AnyRecord => Value::Record(Record::default()),
            Self::Code(_) => {
                Value::Code(Code(Arc::new(Snippet::new("", SourceFile::new("", "").span(0..0)))))
            }
            Self::Unit | Self::Never | Self::Unknown | Self::Node(_) | Self::Edge(_) => Value::Unit,
        }
    }

    /// With its article, for messages.
    pub fn describe(self) -> String {
        match self {
            Self::Unit | Self::Never => "no value".into(),
            Self::Int | Self::Edge(_) | Self::Enum(_) => format!("an {self}"),
            Self::Record(_) => format!("a record {self}"),
            Self::Code(_) => format!("{self} code"),
            _ => format!("a {self}"),
        }
    }
}

/// Prints the types of data as a file spells them.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unit | Self::Never => f.write_str("()"),
            Self::Unknown => f.write_str("?"),
            Self::Bool => f.write_str("bool"),
            Self::Int => f.write_str("int"),
            Self::Float => f.write_str("float"),
            Self::Str => f.write_str("string"),
            Self::Enum(choices) => write!(f, "enum({})", choices.values.join(", ")),
            Self::List(item) => write!(f, "list<{item}>"),
            Self::Map(item) => write!(f, "map<{item}>"),
            Self::Record(shape) => {
                let fields = shape.fields().iter().map(|(name, ty)| format!("{name}: {ty}"));
                write!(f, "{{{}}}", fields.collect::<Vec<_>>().join(", "))
            }
            Self::AnyRecord => f.write_str("record"),
            Self::Code(signature) => f.write_str(&signature.name),
            Self::Node(_) => f.write_str("node"),
            Self::Edge(_) => f.write_str("edge"),
        }
    }
}
