//! Records as a model file declares them, and as structs in exported code.

use crate::{Data, Fault, FromData, ToData};

impl Data {
    /// A record's field as a model file holds it: the bare value if that shows its type, and
    /// otherwise a declaration.
    pub fn into_field(self, type_name: &str) -> Self {
        let shown = match &self {
            Self::List(items) => {
                let item = items.first().filter(|_| items.iter().all(|item| item.shown_type().is_some()));
                item.and_then(Self::shown_type).map(|item| format!("list<{item}>"))
            }
            other => other.shown_type().map(String::from),
        };
        if shown.as_deref() == Some(type_name) {
            return self;
        }
        Self::map([("type", Self::text(type_name)), ("default", self)])
    }

    /// The value of a field that [`Data::into_field`] made.
    pub fn field_value(&self) -> &Self {
        self.get("default").unwrap_or(self)
    }

    fn shown_type(&self) -> Option<&'static str> {
        match self {
            Self::Bool(_) => Some("bool"),
            Self::Int(_) => Some("int"),
            // JSON has only strings for the other floats.
            Self::Float(value) if value.is_finite() => Some("float"),
            Self::Text(_) => Some("string"),
            _ => None,
        }
    }
}

/// A struct that stands for a record in exported code.
pub trait Record: ToData {
    /// The record as a model file holds it, with the types of its fields.
    fn to_declaration(&self) -> Data;

    /// This record with the values that a declaration has for its fields, as `fill` gives in a rule.
    fn filled(&self, values: &Data) -> Result<Self, Fault>
    where
        Self: FromData,
    {
        let mut filled = self.to_declaration();
        for (name, value) in values.entries() {
            if filled.get(name).is_some() {
                filled.set(name, value.clone());
            }
        }
        Self::from_declaration(&filled).ok_or_else(|| {
            Fault::new(format!("the values {values} do not have the types of {}", self.to_data()))
        })
    }

    /// Reads what [`Record::to_declaration`] wrote.
    fn from_declaration(declaration: &Data) -> Option<Self>
    where
        Self: FromData,
    {
        let fields = declaration.entries().iter();
        Self::from_data(&Data::map(fields.map(|(name, field)| (name, field.field_value().clone()))))
    }
}

/// Defines the struct for a record. Each field has its name and its type as the model spells them.
#[macro_export]
macro_rules! record {
    ($(#[$doc:meta])* $record:ident { $($field:ident: $type:ty = ($name:literal, $type_name:literal),)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $record {
            $(pub $field: $type,)*
        }

        impl $crate::ToData for $record {
            fn to_data(&self) -> $crate::Data {
                $crate::Data::Map(vec![$(($crate::text::literal!($name), self.$field.to_data()),)*])
            }
        }

        impl $crate::FromData for $record {
            fn from_data(_data: &$crate::Data) -> Option<Self> {
                Some(Self { $($field: $crate::FromData::from_data(_data.get($name)?)?,)* })
            }
        }

        impl $crate::Footprint for $record {
            #[inline(always)]
            fn touch(&self, _is_deep: bool) -> u64 {
                0 $(^ $crate::Footprint::touch(&self.$field, _is_deep))*
            }

            #[inline(always)]
            fn trim(&mut self) {
                $($crate::Footprint::trim(&mut self.$field);)*
            }
        }

        impl $crate::Record for $record {
            fn to_declaration(&self) -> $crate::Data {
                $crate::Data::Map(vec![$(($name.into(), self.$field.to_data().into_field($type_name)),)*])
            }
        }
    };
}
