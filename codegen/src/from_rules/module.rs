//! One file of printed functions, as it grows, with the names that they share.

use crate::rust::{Names, formatted};
use graphwright_engine::expr::{Expr, Numbering};
use graphwright_engine::ids::{AttributeId, EdgeTypeId, NodeTypeId};
use graphwright_engine::metamodel::Metamodel;
use graphwright_engine::text::Result;
use indexmap::IndexMap;
use std::collections::HashMap;

/// What printed functions call their parameters.
const TAKEN: [&str; 8] = ["e", "m", "k", "births", "search", "resume", "programs", "run"];

pub struct Module<'a> {
    pub metamodel: &'a Metamodel,
    /// Of the code that is being printed.
    pub numbering: &'a Numbering<'a>,
    pub names: Names,
    pub items: Vec<String>,
    /// The function that was printed for a search, a filter or a user's function, by the address of that.
    pub printed: HashMap<*const (), String>,
    /// The name of each type and attribute that is used, by its definition.
    constants: IndexMap<String, String>,
}

pub fn fresh_names() -> Names {
    Names::without(&TAKEN)
}

impl<'a> Module<'a> {
    pub fn new(metamodel: &'a Metamodel, numbering: &'a Numbering<'a>) -> Self {
        let (items, printed, constants) = Default::default();
        Self { metamodel, numbering, names: fresh_names(), items, printed, constants }
    }

    /// What the engine knows of an expression, such as its place.
    pub fn site(&self, expr: &Expr) -> String {
        format!("k[{}]", self.numbering.number(expr))
    }

    fn constant(&mut self, label: String, definition: String) -> String {
        self.constants.entry(definition).or_insert_with(|| self.names.value(&label).to_uppercase()).clone()
    }

    pub fn node_type(&mut self, ty: NodeTypeId) -> String {
        self.constant(
            format!("type {}", self.metamodel[ty].name),
            format!("NodeTypeId = NodeTypeId({})", ty.0),
        )
    }

    pub fn edge_type(&mut self, ty: EdgeTypeId) -> String {
        self.constant(
            format!("edge {}", self.metamodel[ty].name),
            format!("EdgeTypeId = EdgeTypeId({})", ty.0),
        )
    }

    pub fn attribute(&mut self, id: AttributeId) -> String {
        let attribute = &self.metamodel[id];
        let definition = format!("Field = Field(AttributeId({}), {})", id.0, attribute.slot);
        self.constant(format!("field {}", attribute.name), definition)
    }

    pub fn finish(self, description: &str) -> Result<String> {
        let mut text = format!(
            "//! {description} Generated: export again in place of an edit.\n\
             //!\n\
             //! `e` is the evaluator and `m` the matcher. `k` has the place of each expression, by its number.\n\
             #![allow(unused, clippy::all)]\n\nuse graphwright_driver::engine::native::prelude::*;\n\n"
        );
        text.extend(self.constants.iter().map(|(definition, name)| format!("const {name}: {definition};\n")));
        for item in &self.items {
            text += &format!("\n{}", formatted(item)?);
        }
        Ok(text)
    }
}
