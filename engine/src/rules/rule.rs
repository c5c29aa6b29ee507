//! A rule: a rewrite with a name and parameters.

use super::{Address, Rewrite, rewrite_keys};
use crate::ids::Register;
use crate::pattern::{Context, Role};
use crate::text::yaml::{Fields, Node};
use crate::text::{Diagnostics, Result, Span};
use crate::value::{Type, read_type};

/// The keys of a rule.
pub fn rule_keys() -> Vec<&'static str> {
    [&rewrite_keys()[..], &["params", "returns", "semantics"]].concat()
}

pub struct Rule {
    pub span: Span,
    /// They are its first variables.
    pub parameters: Parameters,
    pub rewrite: Rewrite,
    /// The metamodel counts its applications as events.
    pub is_event: bool,
    /// Where the program starts that applies it once.
    pub(super) entry: Address,
}

/// The names and types of what a rule or a program is called with.
pub type Parameters = Vec<(String, Type)>;

impl Rule {
    pub(super) fn read(
        name: Node<'_>,
        node: Node<'_>,
        mut context: Context<'_>,
    ) -> Result<Self, Diagnostics> {
        let fields = node.fields("a rule", &rule_keys())?;
        let parameters = context.read_parameters(fields)?;
        Ok(Self {
            span: name.span(),
            parameters,
            rewrite: Rewrite::read(fields, context)?,
            is_event: false,
            entry: 0,
        })
    }
}

impl Context<'_> {
    /// Reads `params`, and declares them.
    pub(super) fn read_parameters(&mut self, fields: Fields<'_>) -> Result<Parameters> {
        let (metamodel, mut parameters) = (self.metamodel, Vec::new());
        for (key, written) in fields.entries("params")? {
            let ty = match (metamodel.read_node_type(written), read_type(written, &metamodel.named_types)) {
                (Ok(ty), _) if !metamodel[ty].concrete.is_empty() => Type::Node(metamodel[ty].concrete),
                (_, Ok(ty)) => ty,
                (Err(error), _)
                    if written.scalar().is_some_and(|name| name.starts_with(char::is_uppercase)) =>
                {
                    return Err(error);
                }
                (_, Err(error)) => {
                    return Err(error.with_note(
                        "a parameter has a type, such as `int` or that of a node; each call gives its value",
                    ));
                }
            };
            let name = self.new_name(key)?;
            self.declare_given(name, ty, &key.span())?;
            parameters.push((name.into(), ty));
        }
        Ok(parameters)
    }

    /// Declares a variable that gets its value from a call.
    pub(super) fn declare_given(&mut self, name: &str, ty: Type, span: &Span) -> Result<Register> {
        self.declare(Some(name), ty, span, if ty.is_element() { Role::Matched } else { Role::Value })
    }
}
