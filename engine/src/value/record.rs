//! Records: values with named, typed fields.

use super::{Shape, Type, Value};
use crate::text::suggest;
use graphwright_runtime::{Data, Fault, Text, ToData, text};
use std::sync::Arc;

/// A record knows its shape, since a rule may carry one without knowing it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record(Option<Arc<Contents>>);

#[derive(Clone, Debug, PartialEq)]
struct Contents {
    shape: Shape,
    values: Vec<Value>,
}

impl Record {
    pub fn new(shape: Shape, values: Vec<Value>) -> Self {
        Self((!values.is_empty()).then(|| Arc::new(Contents { shape, values })))
    }

    /// `None` for the record without fields, which is so common that it takes no memory.
    #[inline(always)]
    pub fn shape_if_any(&self) -> Option<Shape> {
        self.0.as_ref().map(|contents| contents.shape)
    }

    pub fn shape(&self) -> Shape {
        self.shape_if_any().unwrap_or_else(|| Shape::new(Vec::new()))
    }

    #[inline(always)]
    pub fn values(&self) -> &[Value] {
        self.0.as_ref().map_or(&[], |contents| &contents.values)
    }

    #[inline(always)]
    pub fn values_mut(&mut self) -> &mut [Value] {
        self.0.as_mut().map_or(&mut [], |contents| &mut Arc::make_mut(contents).values)
    }

    pub fn fields(&self) -> impl Iterator<Item = (&'static Text, Type, &Value)> {
        let declared = self.shape_if_any().map_or(&[][..], Shape::fields);
        declared.iter().zip(self.values()).map(|((name, ty), value)| (name, *ty, value))
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        Some(&self.values()[self.shape_if_any()?.find(name)?.0])
    }

    /// This record with the values that `other` has for its fields. Other fields of `other` are
    /// passed over.
    #[inline]
    pub fn filled(&self, other: &Record) -> Result<Record, Fault> {
        match (self.shape_if_any(), other.shape_if_any()) {
            (Some(shape), Some(other_shape)) if shape == other_shape => Ok(other.clone()),
            (Some(shape), Some(_)) => {
                let mut filled = self.clone();
                for (name, from, value) in other.fields() {
                    if let Some((index, to)) = shape.find(name) {
                        filled.values_mut()[index] =
                            convert(value, from, to).ok_or_else(|| Fault::new(wrong_type(name, from, to)))?;
                    }
                }
                Ok(filled)
            }
            _ => Ok(self.clone()),
        }
    }

    /// Why the fields of `other` are not all fields of this record, with values that fit.
    pub fn misfit(&self, other: &Record) -> Option<String> {
        let shape = self.shape();
        other.fields().find_map(|(name, from, value)| match shape.find(name) {
            Some((_, to)) => convert(value, from, to).is_none().then(|| wrong_type(name, from, to)),
            None => {
                let hint = suggest(name, shape.names()).map(|hint| format!("; {hint}"));
                Some(format!("`{name}` is not declared{}", hint.unwrap_or_default()))
            }
        })
    }

    /// The record as a model file holds it, so that it reads back with the same shape.
    pub fn to_declaration(&self) -> Data {
        Data::map(self.fields().map(|(name, ty, value)| (name, value.to_data().into_field(&ty.to_string()))))
    }
}

fn wrong_type(name: &str, from: Type, to: Type) -> String {
    let advice =
        if (from, to) == (Type::Float, Type::Int) { "; declare it with a point, as in 1.0" } else { "" };
    format!("`{name}` is declared as {}, not {}{advice}", to.describe(), from.describe())
}

/// A value that was typed by its looks, as a value of the type that was meant.
fn convert(value: &Value, from: Type, to: Type) -> Option<Value> {
    match (from, to) {
        _ if from == to => Some(value.clone()),
        (Type::Int, Type::Float) => Some(Value::Float(value.as_int() as f64)),
        (Type::Str, Type::Enum(choices)) => {
            text::one_of(value.as_text().clone(), &choices.values).ok().map(Value::Str)
        }
        (Type::List(from), Type::List(to)) => {
            let items = value.as_list().iter().map(|item| convert(item, *from, *to));
            items.collect::<Option<Vec<_>>>().map(Value::list)
        }
        (Type::Record(_), Type::Map(to)) => {
            let fields = value.as_record().fields();
            let entries = fields.map(|(name, from, item)| Some((name.clone(), convert(item, from, *to)?)));
            entries.collect::<Option<_>>().map(|map| Value::Map(Arc::new(map)))
        }
        (Type::Record(_), Type::Record(shape))
            if shape.fields().len() == value.as_record().values().len() =>
        {
            let (zero, given) = (to.zero(), value.as_record());
            let fits = zero.as_record().misfit(given).is_none();
            zero.as_record().filled(given).ok().filter(|_| fits).map(Value::Record)
        }
        _ => None,
    }
}
