//! The values of attributes and expressions, and their types.

mod lists;
mod read;
mod record;
mod type_syntax;
mod types;

pub use read::{infer_value, read_record, read_value};
pub use record::Record;
pub use type_syntax::{NamedTypes, data_type, is_built_in, read_type};
pub use types::{Access, EnumType, Shape, Signature, Type};

use crate::ids::{EdgeId, Element, NodeId};
use crate::text::Snippet;
use graphwright_runtime::{Data, List, Map, Text, ToData, float};
use rustc_hash::{FxHashSet, FxHasher};
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

/// The tag is a whole word, so that a value is always moved as two aligned words.
#[derive(Clone, Debug, Default, PartialEq)]
#[repr(u64)]
pub enum Value {
    #[default]
    Unit,
    Bool(bool),
    Int(i64),
    Float(f64),
    Node(NodeId),
    Edge(EdgeId),
    /// A string, or the value of an enum.
    Str(Text),
    List(Arc<List<Value>>),
    Map(Arc<Map<Value>>),
    Record(Record),
    Code(Code),
}

/// Rhai source held in a model.
#[derive(Clone, Debug)]
pub struct Code(pub Arc<Snippet>);

impl PartialEq for Code {
    fn eq(&self, other: &Self) -> bool {
        self.0.text == other.0.text
    }
}

impl Code {
    pub fn is_blank(&self) -> bool {
        self.0.text.trim().is_empty()
    }
}

/// The one copy of a short string from a file. It is never freed, so copying it counts no
/// references, and two equal ones compare by address.
pub fn intern(text: &str) -> Text {
    pooled(text, usize::MAX)
}

/// As [`intern`], until there are many: a large model's labels mostly occur once, and would stay for ever.
pub(crate) fn intern_value(text: &str) -> Text {
    pooled(text, 1 << 14)
}

fn pooled(text: &str, capacity: usize) -> Text {
    const LONGEST: usize = 64;
    static POOL: LazyLock<Mutex<FxHashSet<Text>>> = LazyLock::new(Mutex::default);
    if text.len() > LONGEST {
        return text.into();
    }
    let mut pool = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    pool.get(text).cloned().unwrap_or_else(|| {
        let text = Text::from(text);
        if pool.len() < capacity {
            text.leak();
            pool.insert(text.clone());
        }
        text
    })
}

/// Defines a method that unwraps one variant, which type checking has made certain.
macro_rules! accessor {
    ($name:ident($($receiver:tt)+) -> $type:ty, $pattern:pat => $value:expr) => {
        #[doc = concat!("# Panics\n\nUnless the value is a `", stringify!($pattern), "`.")]
        #[inline(always)]
        pub fn $name($($receiver)+ self) -> $type {
            match self {
                $pattern => $value,
                _ => mistyped(),
            }
        }
    };
}

#[cold]
fn mistyped() -> ! {
    panic!("a value does not have the type that was checked")
}

impl Value {
    accessor!(as_bool(&) -> bool, Self::Bool(value) => *value);
    accessor!(as_int(&) -> i64, Self::Int(value) => *value);
    accessor!(as_float(&) -> f64, Self::Float(value) => *value);
    accessor!(as_node(&) -> NodeId, Self::Node(node) => *node);
    accessor!(as_edge(&) -> EdgeId, Self::Edge(edge) => *edge);
    accessor!(as_text(&) -> &Text, Self::Str(text) => text);
    accessor!(as_list(&) -> &List<Value>, Self::List(list) => list);
    accessor!(as_map(&) -> &Map<Value>, Self::Map(map) => map);
    accessor!(as_record(&) -> &Record, Self::Record(record) => record);
    accessor!(as_code(&) -> &Code, Self::Code(code) => code);
    accessor!(as_list_mut(&mut) -> &mut List<Value>, Self::List(list) => Arc::make_mut(list));
    accessor!(as_map_mut(&mut) -> &mut Map<Value>, Self::Map(map) => Arc::make_mut(map));
    accessor!(as_record_mut(&mut) -> &mut Record, Self::Record(record) => record);

    /// Drops it, and spares the call that does so if it owns nothing.
    #[inline(always)]
    pub fn discard(self) {
        match &self {
            Self::Unit | Self::Bool(_) | Self::Int(_) | Self::Float(_) | Self::Node(_) | Self::Edge(_) => {
                std::mem::forget(self)
            }
            _ => drop(self),
        }
    }

    #[inline(always)]
    pub fn set(&mut self, value: Self) {
        std::mem::replace(self, value).discard();
    }

    /// Becomes a copy of `other`. That costs least when it is much like `other` already, as the
    /// values in a row that is used again are.
    #[inline(always)]
    pub fn set_from(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::Int(old), Self::Int(new)) => *old = *new,
            (Self::Float(old), Self::Float(new)) => *old = *new,
            (Self::Bool(old), Self::Bool(new)) => *old = *new,
            (Self::Str(old), Self::Str(new)) if Text::ptr_eq(old, new) => {}
            (Self::Str(old), Self::Str(new)) => *old = new.clone(),
            (Self::Record(old), Self::Record(new)) => old.clone_from(new),
            _ => *self = other.clone(),
        }
    }

    pub fn list(items: impl IntoIterator<Item = Value>) -> Self {
        Self::List(Arc::new(items.into_iter().collect()))
    }

    pub fn as_element(&self) -> Option<Element> {
        match self {
            Self::Node(node) => Some(Element::Node(*node)),
            Self::Edge(edge) => Some(Element::Edge(*edge)),
            _ => None,
        }
    }

    /// A number that equal values share.
    #[inline]
    pub fn digest(&self) -> u64 {
        match self {
            Self::Bool(value) => u64::from(*value),
            Self::Int(value) => *value as u64,
            Self::Float(value) => float::sort_key(*value),
            _ => {
                let mut hasher = FxHasher::default();
                self.hash_contents(&mut hasher);
                hasher.finish()
            }
        }
    }

    fn hash_contents(&self, hasher: &mut FxHasher) {
        match self {
            Self::Str(text) => text.hash(hasher),
            Self::Code(code) => code.0.text.hash(hasher),
            Self::List(items) => items.iter().for_each(|item| item.digest().hash(hasher)),
            Self::Map(map) => map.iter().for_each(|(key, item)| (key, item.digest()).hash(hasher)),
            Self::Record(record) => record.values().iter().for_each(|item| item.digest().hash(hasher)),
            other => other.as_element().hash(hasher),
        }
    }
}

impl PartialOrd for Value {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => a.partial_cmp(b),
            (Self::Int(a), Self::Int(b)) => a.partial_cmp(b),
            (Self::Float(a), Self::Float(b)) => a.partial_cmp(b),
            (Self::Str(a), Self::Str(b)) => a.partial_cmp(b),
            (Self::List(a), Self::List(b)) => a.partial_cmp(b),
            _ => (self == other).then_some(Ordering::Equal),
        }
    }
}

impl From<Element> for Value {
    fn from(element: Element) -> Self {
        match element {
            Element::Node(node) => Self::Node(node),
            Element::Edge(edge) => Self::Edge(edge),
        }
    }
}

impl ToData for Value {
    /// Nodes and edges have no text of their own, and type checking keeps them from coming here.
    fn to_data(&self) -> Data {
        match self {
            Self::Unit | Self::Node(_) | Self::Edge(_) => Data::text(""),
            Self::Bool(value) => Data::Bool(*value),
            Self::Int(value) => Data::Int(*value),
            Self::Float(value) => Data::Float(*value),
            Self::Str(text) => Data::Text(text.clone()),
            Self::List(items) => items.to_data(),
            Self::Map(map) => map.to_data(),
            Self::Record(record) => {
                Data::map(record.fields().map(|(name, _, value)| (name, value.to_data())))
            }
            Self::Code(code) => Data::text(code.0.text.as_str()),
        }
    }
}
