//! The variables of the programs that are running.

use crate::expr::{Evaluator, Outcome};
use crate::graph::Graph;
use crate::ids::{Element, Register};
use crate::rules::Arguments;
use crate::value::{Type, Value};

/// A value and, for a node, its serial number, since its id may go to another.
#[derive(Clone, Default)]
struct Held(Value, u64);

impl Held {
    fn new(value: Value, graph: &Graph) -> Self {
        let serial = if let Value::Node(node) = value { graph.serial(node) } else { 0 };
        Self(value, serial)
    }
}

/// Where the variables of one call of a program are.
#[derive(Clone, Copy, Default)]
pub struct Window {
    start: usize,
    end: usize,
}

#[derive(Default)]
pub struct Variables {
    slots: Vec<Held>,
    pub window: Window,
    /// The values that were replaced while a failure could still take that back.
    pub replaced: Vec<Replaced>,
    /// The values of the arguments that were evaluated last.
    pub arguments: Vec<Value>,
}

pub struct Replaced(usize, Held);

impl Variables {
    /// Starts a program with this many variables, of which the first are the arguments.
    #[inline]
    pub fn enter(&mut self, width: usize, graph: &Graph) {
        self.window = Window { start: self.window.end, end: self.window.end + width };
        if width > 0 {
            self.slots.resize(self.slots.len().max(self.window.end), Held::default());
            for (slot, value) in self.slots[self.window.start..].iter_mut().zip(self.arguments.drain(..)) {
                *slot = Held::new(value, graph);
            }
        }
    }

    pub fn assign(&mut self, variable: Register, value: Value, graph: &Graph, may_be_undone: bool) {
        let index = self.window.start + variable.index();
        let old = std::mem::replace(&mut self.slots[index], Held::new(value, graph));
        self.replaced.extend(may_be_undone.then_some(Replaced(index, old)));
    }

    /// Takes back all but the first `kept` replacements.
    pub fn undo(&mut self, kept: usize) {
        self.replaced.drain(kept..).rev().for_each(|Replaced(index, old)| self.slots[index] = old);
    }

    /// Fills `arguments`. False if a node that they need is gone, or has a type that does not fit.
    pub fn evaluate(&mut self, arguments: &Arguments, evaluator: &mut Evaluator) -> Outcome<bool> {
        self.arguments.clear();
        for &(variable, ty) in &arguments.reads {
            let (Held(value, serial), graph) =
                (&self.slots[self.window.start + variable.index()], &evaluator.model.graph);
            if !fits(value, ty, graph) || matches!(*value, Value::Node(node) if graph.serial(node) != *serial)
            {
                return Ok(false);
            }
            evaluator.bind(variable, value.clone(), ty);
        }
        for (argument, ty) in &arguments.values {
            let value = argument.get(evaluator)?;
            if !fits(&value, *ty, &evaluator.model.graph) {
                return Ok(false);
            }
            self.arguments.push(value);
        }
        Ok(true)
    }
}

/// Whether a value that has passed the type check fits now: a node may have gone, or been retyped.
pub fn fits(value: &Value, ty: Type, graph: &Graph) -> bool {
    match (ty, value) {
        (Type::Node(types), &Value::Node(node)) => {
            graph.contains(Element::Node(node)) && types.contains(graph.type_of(node))
        }
        (ty, _) => !matches!(ty, Type::Node(_)),
    }
}
