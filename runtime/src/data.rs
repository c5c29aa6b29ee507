//! Values on their way to or from text: traces, reports and saved states.

use crate::{List, Map, Text, float};
use serde_json::Value as Json;
use std::fmt;

/// A tree of plain values. Maps keep the order of their entries.
#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Text),
    List(Vec<Data>),
    Map(Vec<(Text, Data)>),
}

impl Data {
    pub fn map<K: Into<Text>>(entries: impl IntoIterator<Item = (K, Data)>) -> Self {
        Self::Map(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }

    pub fn text(text: impl Into<Text>) -> Self {
        Self::Text(text.into())
    }

    /// The entries of a map; none for anything else.
    pub fn entries(&self) -> &[(Text, Data)] {
        if let Self::Map(entries) = self { entries } else { &[] }
    }

    /// The items of a list; none for anything else.
    pub fn items(&self) -> &[Data] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Data> {
        self.entries().iter().find(|(other, _)| other == key).map(|(_, value)| value)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Data> {
        let Self::Map(entries) = self else { return None };
        entries.iter_mut().find(|(other, _)| other == key).map(|(_, value)| value)
    }

    /// Sets the entry of a map, in its old place if it has one.
    pub fn set(&mut self, key: &str, value: Data) {
        if let Some(old) = self.get_mut(key) {
            *old = value;
        } else if let Self::Map(entries) = self {
            entries.push((key.into(), value));
        }
    }

    /// Floats that JSON lacks become `"inf"`, `"-inf"` and `"NaN"`.
    pub fn to_json(&self) -> Json {
        match self {
            Self::Bool(value) => Json::from(*value),
            Self::Int(value) => Json::from(*value),
            Self::Float(value) if value.is_finite() => Json::from(*value),
            Self::Float(value) => Json::from(float::show(*value)),
            Self::Text(text) => Json::from(text.as_str()),
            Self::List(items) => items.iter().map(Self::to_json).collect(),
            Self::Map(entries) => {
                entries.iter().map(|(key, value)| (key.as_str(), value.to_json())).collect()
            }
        }
    }

    pub fn from_json(json: Json) -> Self {
        match json {
            Json::Null => Self::List(Vec::new()),
            Json::Bool(value) => Self::Bool(value),
            Json::Number(number) => {
                number.as_i64().map_or_else(|| Self::Float(number.as_f64().unwrap_or(f64::NAN)), Self::Int)
            }
            Json::String(text) => Self::text(text),
            Json::Array(items) => Self::List(items.into_iter().map(Self::from_json).collect()),
            Json::Object(entries) => {
                Self::map(entries.into_iter().map(|(key, value)| (key, Self::from_json(value))))
            }
        }
    }

    fn write_nested(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => write!(f, "{text:?}"),
            other => write!(f, "{other}"),
        }
    }
}

/// Prints as Rhai's `to_string` does.
impl fmt::Display for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = |index: usize| if index == 0 { "" } else { ", " };
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Float(value) => f.write_str(&float::show(*value)),
            Self::Text(text) => f.write_str(text),
            Self::List(items) => {
                f.write_str("[")?;
                for (index, item) in items.iter().enumerate() {
                    f.write_str(separator(index))?;
                    item.write_nested(f)?;
                }
                f.write_str("]")
            }
            Self::Map(entries) => {
                f.write_str("#{")?;
                for (index, (key, value)) in entries.iter().enumerate() {
                    write!(f, "{}{key:?}: ", separator(index))?;
                    value.write_nested(f)?;
                }
                f.write_str("}")
            }
        }
    }
}

pub trait ToData {
    fn to_data(&self) -> Data;

    /// The text that `${value}` gives.
    fn show(&self) -> Text {
        match self.to_data() {
            Data::Text(text) => text,
            other => other.to_string().into(),
        }
    }
}

pub trait FromData: Sized {
    /// `None` if the data has another type.
    fn from_data(data: &Data) -> Option<Self>;
}

macro_rules! scalar {
    ($type:ty, $variant:ident $(, $other:pat => $converted:expr)*) => {
        impl ToData for $type {
            fn to_data(&self) -> Data {
                Data::$variant(self.clone())
            }
        }

        impl FromData for $type {
            fn from_data(data: &Data) -> Option<Self> {
                match data {
                    Data::$variant(value) => Some(value.clone()),
                    $($other => $converted,)*
                    _ => None,
                }
            }
        }
    };
}

scalar!(bool, Bool);
scalar!(i64, Int);
scalar!(Text, Text);
scalar!(f64, Float, Data::Int(value) => Some(*value as f64), Data::Text(text) => text.parse().ok());

impl<T: ToData> ToData for List<T> {
    fn to_data(&self) -> Data {
        Data::List(self.iter().map(T::to_data).collect())
    }
}

impl<T: FromData> FromData for List<T> {
    fn from_data(data: &Data) -> Option<Self> {
        let Data::List(items) = data else { return None };
        items.iter().map(T::from_data).collect()
    }
}

impl<T: ToData> ToData for Map<T> {
    fn to_data(&self) -> Data {
        Data::map(self.iter().map(|(key, value)| (key, value.to_data())))
    }
}

impl<T: FromData> FromData for Map<T> {
    fn from_data(data: &Data) -> Option<Self> {
        let Data::Map(entries) = data else { return None };
        entries.iter().map(|(key, value)| Some((key.clone(), T::from_data(value)?))).collect()
    }
}
