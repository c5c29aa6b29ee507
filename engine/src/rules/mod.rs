//! Rule sets: rules, checks and programs, typed and planned.

mod check;
mod flow;
mod program;
mod read;
mod rewrite;

pub use check::Check;
pub use flow::{Address, Flow, Instruction, Op};
pub use program::Program;
pub use rewrite::{Creation, NewEdge, NewNode, Rewrite};

use crate::expr::{Binding, Functions, Scope};
use crate::metamodel::Metamodel;
use crate::pattern::Context;
use crate::text::yaml::Document;
use crate::text::{Diagnostic, Location, Result, SourceFile, Span};
use crate::value::{Type, Value, intern, read_value};
use graphwright_runtime::Text;
use indexmap::IndexMap;
use std::sync::Arc;

/// All the rule files of a formalism together.
#[derive(Default)]
pub struct RuleSet {
    /// In the order read. A later definition replaces an earlier one of the same name.
    pub documents: Vec<Arc<Document>>,
    pub parameters: IndexMap<String, (Type, Value)>,
    pub functions: Functions,
    pub rules: IndexMap<Text, Rule>,
    pub checks: IndexMap<Text, Check>,
    pub programs: IndexMap<Text, Program>,
    pub flow: Flow,
}

pub struct Rule {
    pub span: Span,
    pub rewrite: Rewrite,
    /// The metamodel counts its applications as events.
    pub is_event: bool,
}

impl RuleSet {
    /// Where a rule starts: no variables, but the parameters and functions of this set.
    pub fn context<'a>(&self, metamodel: &'a Metamodel) -> Context<'a> {
        let mut scope = Scope::new(Some(metamodel), self.functions.clone());
        for (index, (name, (ty, _))) in (0..).zip(&self.parameters) {
            scope.bind(name, Binding::Parameter(index, *ty));
        }
        Context::new(metamodel, scope)
    }

    /// The values of the parameters, in the order that an evaluator expects.
    pub fn parameter_values(&self) -> Vec<Value> {
        self.parameters.values().map(|(_, value)| value.clone()).collect()
    }

    /// Gives a parameter the value that `text` spells in YAML. A string needs no quotes.
    pub fn set_parameter(&mut self, name: &str, text: &str, metamodel: &Metamodel) -> Result<()> {
        let Some((ty, value)) = self.parameters.get_mut(name) else {
            let error = Diagnostic::new(format!("the rules have no parameter `{name}`")).with_note(
                "`--set` is for the `params` of rule files; a model's values are set in its own file",
            );
            return Err(error.suggesting(name, self.parameters.keys()));
        };
        *value = match ty {
            Type::Str => Value::Str(intern(text)),
            _ => {
                let file = SourceFile::new(format!("--set {name}"), if text.is_empty() { "~" } else { text });
                read_value(
                    Document::parse(Location::Disk("".into()), file)?.root(),
                    *ty,
                    &metamodel.named_types,
                )?
            }
        };
        Ok(())
    }
}
