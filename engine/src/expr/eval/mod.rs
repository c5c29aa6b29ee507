//! Runs typed code on a model.
//!
//! Code is compiled to closures, each specialised on the type and the kind of its operands, so
//! that numbers stay in registers and a stored value is read without a call or a copy.

mod graph;
mod held;
mod operand;
mod printed;
mod routines;
mod scalars;
mod statements;
mod values;
mod versions;

pub use held::{Foreseen, Lent};
pub use operand::{Native, Operand, Thunk};
pub use printed::{Field, OrRaise};
pub(super) use routines::Body;
pub use versions::{PrintedCode, Version};

use super::{AttributeOf, Expr, Formula, Holder, Kind};
use crate::graph::Cell;
use crate::ids::{EdgeId, Element, NodeId, Register};
use crate::model::Model;
use crate::text::{Diagnostic, Span};
use crate::value::{Shape, Type, Value};
use graphwright_runtime::trace::Row;
use graphwright_runtime::{Budget, Fault, Stream, Text, text};
use rustc_hash::FxHashMap;

/// Evaluation was cut short. The evaluator holds the reason, so that results stay small.
#[derive(Debug)]
pub struct Unwind;

pub type Outcome<T> = Result<T, Unwind>;

#[derive(Default)]
enum Jump {
    #[default]
    Break,
    Continue,
    Return(Value),
    Fault(Diagnostic),
}

/// Whose stream is drawn from. It owns nothing, since every application of a rule sets it.
#[derive(Clone, Copy)]
enum Component {
    None,
    Node(NodeId),
    /// By `Evaluator::component_name`.
    Named,
}

/// Where a record in the scope of held code is kept.
#[derive(Clone, Copy)]
enum Location {
    Graph(Cell),
    Stack(usize),
}

pub struct Evaluator {
    pub model: Model,
    /// The values of the rule set's `params`.
    pub parameters: Vec<Value>,
    /// The nodes and edges of the current match.
    pub registers: [u32; 256],
    /// By register: its named values and parameters.
    pub values: Box<[Value; 256]>,
    component: Component,
    component_name: Text,
    /// The rows that `trace` has added, if they are wanted.
    pub rows: Option<Vec<Row>>,
    /// Each stream as it was before a draw, while draws may have to be undone.
    pub draws: Option<Vec<(Text, Stream)>>,
    stack: Vec<Value>,
    /// Where the locals of the innermost routine start in `stack`.
    base: usize,
    scope: [Location; 8],
    pub budget: Budget,
    jump: Jump,
    compiled: versions::Cache,
    /// [`Shape::single`] of each type so far, as making a shape takes a lock.
    single_shapes: FxHashMap<Type, Shape>,
}

impl Evaluator {
    pub fn new(model: Model, parameters: Vec<Value>) -> Self {
        Self {
            model,
            parameters,
            registers: [0; 256],
            values: Box::new([const { Value::Unit }; 256]),
            component: Component::None,
            component_name: Text::new(),
            rows: None,
            draws: None,
            stack: Vec::new(),
            base: 0,
            scope: [Location::Stack(0); 8],
            budget: Budget::default(),
            jump: Jump::default(),
            compiled: versions::Cache::default(),
            single_shapes: FxHashMap::default(),
        }
    }

    /// Why evaluation was cut short. The evaluator is ready for more afterwards.
    pub fn fault(&mut self, _: Unwind) -> Diagnostic {
        self.stack.clear();
        self.base = 0;
        match std::mem::take(&mut self.jump) {
            Jump::Fault(diagnostic) => diagnostic,
            _ => Diagnostic::new("`break` or `continue` stands outside the body of a loop"),
        }
    }

    #[cold]
    pub fn raise(&mut self, diagnostic: Diagnostic) -> Unwind {
        self.jump = Jump::Fault(diagnostic);
        Unwind
    }

    #[inline(always)]
    fn located<T>(&mut self, result: Result<T, Fault>, span: &Span) -> Outcome<T> {
        #[cold]
        #[inline(never)]
        fn raise(evaluator: &mut Evaluator, fault: Fault, span: &Span) -> Unwind {
            evaluator.raise(Diagnostic::from(fault).at(span))
        }
        result.map_err(|fault| raise(self, fault, span))
    }

    #[inline(always)]
    pub fn node(&self, register: Register) -> NodeId {
        NodeId(self.registers[register.index()])
    }

    #[inline(always)]
    pub fn edge(&self, register: Register) -> EdgeId {
        EdgeId(self.registers[register.index()])
    }

    /// Gives a variable its value: a node or an edge if `ty` is that of one, and otherwise any value.
    pub fn bind(&mut self, variable: Register, value: Value, ty: Type) {
        match value {
            Value::Node(NodeId(element)) | Value::Edge(EdgeId(element)) if ty.is_element() => {
                self.registers[variable.index()] = element
            }
            value => self.values[variable.index()] = value,
        }
    }

    /// Makes the node or name that a rule acts for the current component.
    #[inline(always)]
    pub fn select_component(&mut self, component: Option<&Formula<Value>>) -> Outcome<()> {
        self.component = match component {
            Some(Formula { expr: Expr { kind: Kind::Node(register), .. }, .. }) => {
                Component::Node(self.node(*register))
            }
            Some(other) => self.compute_component(other)?,
            None => Component::None,
        };
        Ok(())
    }

    #[inline(never)]
    fn compute_component(&mut self, component: &Formula<Value>) -> Outcome<Component> {
        Ok(match component.get(self)? {
            Value::Node(node) => Component::Node(node),
            name => {
                self.component_name = name.as_text().clone();
                Component::Named
            }
        })
    }

    /// The name of the current component, if the rule has one.
    pub fn component_name(&self) -> Option<Text> {
        match self.component {
            Component::Node(node) => Some(self.model.graph.alias(node)),
            Component::Named => Some(self.component_name.clone()),
            Component::None => None,
        }
    }

    /// The stream of the current component, for one draw.
    pub fn stream(&mut self) -> &mut Stream {
        let name = self.component_name().unwrap_or(text::literal!(""));
        let stream = self.model.streams.get(&name);
        if let Some(draws) = &mut self.draws {
            draws.push((name, stream.clone()));
        }
        stream
    }

    /// The stream for draws that belong to no component, for one draw.
    pub fn main_stream(&mut self) -> &mut Stream {
        self.component = Component::None;
        self.stream()
    }

    #[inline(always)]
    fn cell(&self, attribute: AttributeOf) -> Cell {
        let owner = match attribute.holder {
            Holder::Node(register) => Element::Node(self.node(register)),
            Holder::Edge(register) => Element::Edge(self.edge(register)),
            Holder::Local(index) => match self.local(index) {
                Value::Edge(edge) => Element::Edge(*edge),
                node => Element::Node(node.as_node()),
            },
        };
        self.model.graph.cell(owner, attribute.id, attribute.slot)
    }

    #[inline(always)]
    fn local(&self, index: u16) -> &Value {
        &self.stack[self.base + usize::from(index)]
    }

    #[inline(always)]
    fn at(&self, location: Location) -> &Value {
        match location {
            Location::Graph(cell) => self.model.graph.read(cell),
            Location::Stack(index) => &self.stack[index],
        }
    }

    #[inline(always)]
    fn update<T>(&mut self, location: Location, change: impl FnOnce(&mut Value) -> T) -> T {
        match location {
            Location::Graph(cell) => self.model.graph.update(cell, change),
            Location::Stack(index) => change(&mut self.stack[index]),
        }
    }

    #[inline(always)]
    fn scope_field(&self, record: u8, field: u16) -> &Value {
        &self.at(self.scope[usize::from(record) % self.scope.len()]).as_record().values()[usize::from(field)]
    }

    /// Compiles an expression and runs it once. A caller that runs it often keeps an [`Operand`].
    pub fn value(&mut self, expr: &Expr) -> Outcome<Value> {
        Operand::new(expr).get(self)
    }

    /// As [`Evaluator::value`], for a condition.
    pub fn test(&mut self, expr: &Expr) -> Outcome<bool> {
        Operand::new(expr).get(self)
    }

    /// As [`Evaluator::value`], to look at the value.
    pub fn inspect<T>(&mut self, expr: &Expr, look: impl FnOnce(&Value) -> T) -> Outcome<T> {
        Operand::new(expr).inspect(self, look)
    }
}
