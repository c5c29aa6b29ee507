//! Where an export's Rust meets the rules that it was printed from.
//!
//! An exported program loads and plans the same rule files as the printer did, so both see the same
//! [`Parts`]. It then puts its functions in their places, and from there on the runner calls those.

mod held;
mod parts;

pub use held::{HeldCode, held_code};
pub use parts::{Listed, Part, Parts};

use crate::expr::{PrintedCode, PrintedFormula};
use crate::metamodel::Metamodel;
use crate::model::Model;
use crate::pattern::PrintedSearch;
use crate::rules::{PrintedChange, RuleSet};
use crate::run::PrintedPrograms;
use crate::text::{Diagnostic, Result};
use crate::value::Value;

/// All that printed code names.
pub mod prelude {
    pub use super::{Function, Printout};
    pub use crate::expr::{Evaluator, Field, Foreseen, Lent, Native, OrRaise, Outcome, PrintedCode, Sites};
    pub use crate::ids::{
        AttributeId,
        Direction::{In, Out},
        EdgeId, EdgeTypeId, NodeId, NodeTypeId, Register,
    };
    pub use crate::pattern::{Matcher, Search, Step};
    pub use crate::rules::{Births, Flow};
    pub use crate::run::{Performed, Runner};
    pub use crate::value::{Type, Value};

    pub use graphwright_runtime::{Fault, List, Map, Text, ToData, float, int, list, map, random, text};
    pub use std::ops::{BitAnd, BitOr, BitXor};
    pub use std::sync::Arc;
}

/// What was printed for one [`Part`].
pub enum Function {
    Search(PrintedSearch),
    Value(PrintedFormula<Value>),
    Action(PrintedFormula<()>),
    Change(PrintedChange),
}

/// A rule set as Rust, with the code of a model.
pub struct Printout {
    /// In the order of the [`Parts`].
    pub functions: &'static [Function],
    pub programs: PrintedPrograms,
    pub held: &'static [PrintedCode],
}

impl Printout {
    /// Makes the rules call its functions. They must be those that it was printed from.
    pub fn attach(&self, rules: &RuleSet, metamodel: &Metamodel) -> Result<()> {
        let other_rules =
            || Diagnostic::new("this program was printed from other rules").with_hint("export it again");
        let parts = Parts::of(rules, metamodel);
        let sites = parts.numbering.sites();
        if parts.list.len() != self.functions.len() {
            return Err(other_rules());
        }
        for (listed, function) in parts.list.iter().zip(self.functions) {
            match (&listed.part, function) {
                (Part::Search(_, search), Function::Search(function)) => {
                    search.printed.set(*function, &sites)
                }
                (Part::Value(formula), Function::Value(function)) => formula.printed.set(*function, &sites),
                (Part::Action(formula), Function::Action(function)) => formula.printed.set(*function, &sites),
                (Part::Creation(creation), Function::Change(function)) => {
                    creation.printed.set(*function, &sites)
                }
                (Part::Application(rewrite), Function::Change(function)) => {
                    rewrite.printed.set(*function, &sites)
                }
                _ => return Err(other_rules()),
            }
        }
        Ok(())
    }

    /// Refuses a model that holds code which it was not printed with.
    pub fn admit(&self, model: &Model) -> Result<()> {
        let mut codes = held::distinct_code(model).into_iter().filter(|(code, _)| !code.is_blank());
        match codes.find(|(code, signature)| !self.held.iter().any(|printed| printed.is_for(code, signature))) {
            Some((code, _)) => Err(code.0.span.error("this program has not compiled this code").with_hint(
                "make a new export from this model; another model may differ in its graph and its values, but not in its code",
            )),
            None => Ok(()),
        }
    }
}
