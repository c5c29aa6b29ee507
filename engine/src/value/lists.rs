//! Records of lists whose types only the model knows. A single value of such a type travels as a
//! record with the one field `value`, and a type as such a record with its zero.

use super::{Record, Shape, Type, Value};
use graphwright_runtime::{Fault, Text, list, text};

impl Shape {
    /// The name of the one field of a record that stands for a single value.
    pub const VALUE: &str = "value";

    /// The shape that holds one value of this type.
    pub fn single(ty: Type) -> Self {
        Self::new(vec![(text::literal!("value"), ty)])
    }

    /// The type of its value, if it is such a shape.
    pub fn as_single(self) -> Option<Type> {
        match self.fields() {
            [(name, ty)] if name == Self::VALUE => Some(*ty),
            _ => None,
        }
    }
}

impl Record {
    /// What stands for a type.
    pub fn of_type(ty: Type) -> Self {
        Self::new(Shape::single(ty), vec![ty.zero()])
    }

    /// The type of the one value that it holds.
    pub fn single_type(&self) -> Result<Type, Fault> {
        let error = || {
            Fault::new(format!(
                "expected a record with the one field `value`, found {}",
                Type::Record(self.shape())
            ))
        };
        self.shape_if_any().and_then(Shape::as_single).ok_or_else(error)
    }

    /// A record with an empty list for each name, of the type at the same index.
    pub fn of_lists<'a>(
        names: impl ExactSizeIterator<Item = &'a Text>,
        types: impl ExactSizeIterator<Item = &'a Record>,
    ) -> Result<Self, Fault> {
        if names.len() != types.len() {
            return Err(Fault::new("`lists` needs as many types as names"));
        }
        let mut fields = indexmap::IndexMap::new();
        for (name, ty) in names.zip(types) {
            if !crate::text::yaml::is_name(name)
                || fields.insert(name.clone(), Type::list(ty.single_type()?)).is_some()
            {
                return Err(Fault::new(format!("`{name}` cannot name one of these lists"))
                    .with_hint("names differ, and have only letters, digits and `_`"));
            }
        }
        let values = fields.values().map(|ty| ty.zero()).collect();
        Ok(Self::new(Shape::new(fields.into_iter().collect()), values))
    }

    /// The index of the list of this name, and the type of its items.
    pub fn list_named(&self, name: &str) -> Result<(usize, Type), Fault> {
        match self.shape_if_any().and_then(|shape| shape.find(name)) {
            Some((index, Type::List(item))) => Ok((index, *item)),
            _ => Err(Fault::new(format!("there is no list `{name}` in {}", Type::Record(self.shape())))),
        }
    }

    /// Adds the value that `single` holds to the list of this name.
    pub fn add_item(&mut self, name: &str, single: &Record) -> Result<(), Fault> {
        let ((index, wanted), given) = (self.list_named(name)?, single.single_type()?);
        if wanted != given {
            return Err(Fault::new(format!(
                "`{name}` takes {}, not {}",
                wanted.describe(),
                given.describe()
            )));
        }
        list::push(Value::as_list_mut(&mut self.values_mut()[index]), single.values()[0].clone())
    }
}
