//! Functions that a program which embeds the engine offers to rules.

use crate::metamodel::Metamodel;
use crate::model::Model;
use crate::text::{Library, Result};
use crate::value::{Signature, Type, Value};
use internment::Intern;
use std::fmt;

/// A program adds one to its library with [`Library::with`]. It reads the model and changes nothing.
pub struct HostFunction {
    pub name: &'static str,
    /// Each is `node`, `string` or `bool`.
    pub parameters: &'static [&'static str],
    pub result: fn(&Metamodel) -> Type,
    pub call: fn(&Model, &[Value]) -> Result<Value>,
}

impl HostFunction {
    pub(super) fn named(name: &str, library: &Library) -> Option<&'static Self> {
        library.additions::<Self>().find(|function| function.name == name)
    }

    pub(super) fn accepts(&self, types: &[Type]) -> bool {
        let fits = |(wanted, ty): (&&str, &Type)| match ty {
            Type::Node(_) => *wanted == "node",
            Type::Enum(_) => *wanted == "string",
            other => *wanted == other.to_string(),
        };
        self.parameters.len() == types.len() && self.parameters.iter().zip(types).all(fits)
    }

    /// The type of generated code, which goes into a code attribute of any signature.
    pub fn any_code() -> Type {
        let (name, scope, arguments) = Default::default();
        Type::Code(Intern::new(Signature { name, scope, arguments, result: Type::Unit, draws: true }))
    }
}

impl PartialEq for HostFunction {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for HostFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
