//! What printed code calls. Each is what the interpreter's closures do for the same expression.

use super::operand::Native;
use super::{Evaluator, Outcome};
use crate::expr::builtins::Implementation;
use crate::expr::sites::{Operation, Site};
use crate::graph::Cell;
use crate::ids::{AttributeId, Element};
use crate::value::{Record, Type, Value};
use graphwright_runtime::Fault;

/// An attribute, and its slot.
#[derive(Clone, Copy)]
pub struct Field(pub AttributeId, pub u16);

/// Turns a fault into the end of the evaluation, at the place of an expression.
pub trait OrRaise<T> {
    fn or_raise(self, evaluator: &mut Evaluator, site: &Site) -> Outcome<T>;
}

impl<T> OrRaise<T> for Result<T, Fault> {
    #[inline(always)]
    fn or_raise(self, evaluator: &mut Evaluator, site: &Site) -> Outcome<T> {
        evaluator.located(self, &site.span)
    }
}

impl Site {
    /// The record that it writes out, from each field with its index.
    pub fn record<const N: usize>(&self, mut fields: [(u16, Value); N]) -> Value {
        let Type::Record(shape) = self.ty else { unreachable!("it was printed from a record") };
        fields.sort_by_key(|(index, _)| *index);
        Value::Record(Record::new(shape, fields.into_iter().map(|(_, value)| value).collect()))
    }
}

impl Evaluator {
    #[inline(always)]
    pub fn cell_of(&self, owner: impl Into<Element>, Field(id, slot): Field) -> Cell {
        self.model.graph.cell(owner.into(), id, slot)
    }

    #[inline(always)]
    pub fn get(&self, owner: impl Into<Element>, field: Field) -> &Value {
        self.model.graph.read(self.cell_of(owner, field))
    }

    #[inline(always)]
    pub fn set(&mut self, owner: impl Into<Element>, field: Field, value: impl Native) {
        self.change(owner, field, |old| value.store(old));
    }

    #[inline(always)]
    pub fn change<T>(
        &mut self,
        owner: impl Into<Element>,
        field: Field,
        change: impl FnOnce(&mut Value) -> T,
    ) -> T {
        self.model.graph.update(self.cell_of(owner, field), change)
    }

    /// One of the records in the scope of held code.
    #[inline(always)]
    pub fn in_scope(&self, record: u8) -> &Value {
        self.at(self.scope[usize::from(record)])
    }

    #[inline(always)]
    pub fn change_in_scope<T>(&mut self, record: u8, change: impl FnOnce(&mut Value) -> T) -> T {
        self.update(self.scope[usize::from(record)], change)
    }

    /// An argument of the held code that is running.
    #[inline(always)]
    pub fn argument(&self, index: u16) -> &Value {
        self.local(index)
    }

    /// Runs a whole piece of code, with a budget of its own.
    #[inline(always)]
    pub fn with_budget<T>(&mut self, code: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let outer = std::mem::take(&mut self.budget);
        let result = code(self);
        self.budget = outer;
        result
    }

    /// Calls a built-in function whose lists have to be converted.
    pub fn builtin(&mut self, site: &Site, arguments: &[Value]) -> Outcome<Value> {
        let Operation::Builtin(builtin) = site.operation else { unreachable!("it was printed from a call") };
        let result = match builtin.implementation {
            Implementation::Pure(function) => function(arguments),
            Implementation::Draw(function) => function(self.stream(), arguments),
        };
        self.located(result, &site.span)
    }

    /// Calls one of the functions that only rules have.
    #[inline]
    pub fn graph_function<const N: usize>(&mut self, site: &Site, arguments: [Value; N]) -> Outcome<Value> {
        let Operation::Graph(function) = site.operation else { unreachable!("it was printed from a call") };
        let start = self.stack.len();
        self.stack.extend(arguments);
        self.call_on_stack(function, start, &site.span)
    }
}
