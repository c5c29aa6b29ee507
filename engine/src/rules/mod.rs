//! Rule sets: rules, checks and programs, typed and planned.

mod births;
mod call;
mod check;
mod creation;
mod flow;
mod given;
mod lint;
mod program;
mod read;
mod rewrite;
mod rule;
mod steps;

pub use births::Births;
pub use call::{Arguments, Call};
pub use check::{Check, check_keys};
pub use creation::{Creation, NewEdge, NewNode, PrintedChange, Retyping};
pub use flow::{Address, Flow, Instruction, Op};
pub use given::{Given, read_arguments};
pub use program::{PROGRAM_KEYS, Program};
pub use read::RULE_FILE_KEYS;
pub use rewrite::{Rewrite, rewrite_keys};
pub use rule::{Parameters, Rule, rule_keys};
pub use steps::{STEP_KEYS, STEP_KINDS};

use crate::expr::{Binding, Functions, Scope};
use crate::metamodel::Metamodel;
use crate::pattern::Context;
use crate::text::yaml::Document;
use crate::text::{Diagnostic, Result};
use crate::value::{Type, Value};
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
    /// What loads, but is probably a mistake.
    pub warnings: Vec<Diagnostic>,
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

    pub fn rule(&self, name: &str) -> Result<(&Text, &Rule)> {
        let unknown =
            || Diagnostic::new(format!("there is no rule `{name}`")).suggesting(name, self.rules.keys());
        self.rules.get_key_value(name).ok_or_else(unknown)
    }

    /// Where a run of this program, or of this rule once, starts, and what it must be given.
    pub fn entry(&self, name: &str) -> Result<(Address, &Parameters)> {
        let program = self.programs.get(name).map(|program| (program.entry, &program.parameters));
        program.or(self.rules.get(name).map(|rule| (rule.entry, &rule.parameters))).ok_or_else(|| {
            let error = Diagnostic::new(format!("the rules have no program or rule `{name}`"));
            match self.documents.is_empty() {
                true => error.with_hint("a metamodel names its rule files in `rules`"),
                false => error.suggesting(name, self.programs.keys().chain(self.rules.keys())),
            }
        })
    }

    /// The values of the parameters, in the order that an evaluator expects.
    pub fn parameter_values(&self) -> Vec<Value> {
        self.parameters.values().map(|(_, value)| value.clone()).collect()
    }

    /// Gives one of the `params` of the rule files another value.
    pub fn set_parameter<'a>(
        &mut self,
        name: &str,
        given: impl Into<Given<'a>>,
        metamodel: &Metamodel,
    ) -> Result<()> {
        let given = given.into();
        let Some((ty, value)) = self.parameters.get_mut(name) else {
            let error = given.error(format!("the rules have no parameter `{name}`"));
            return Err(error.suggesting(name, self.parameters.keys()));
        };
        *value = given.read(name, *ty, metamodel)?;
        Ok(())
    }
}
