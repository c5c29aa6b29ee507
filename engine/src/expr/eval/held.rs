//! Runs code that the model holds, compiling it once for each shape of its scope.

use super::operand::{Native, Operand, Thunk, thunk};
use super::routines::Body;
use super::{Evaluator, Location, Outcome};
use crate::expr::{AttributeOf, Expr, HeldCall, Holder, Kind, Routine, compile_held};
use crate::ids::{Element, Register};
use crate::text::Span;
use crate::value::{Code, Shape, Signature, Type, Value};
use internment::Intern;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::Arc;

/// Compiled code, by the address of its text.
#[derive(Default)]
pub(super) struct Cache(FxHashMap<usize, Entry>);

struct Entry {
    /// Keeps the address from being used again.
    _code: Code,
    /// Its value, if it is a constant in every scope.
    constant: Option<Value>,
    versions: Vec<Rc<Version>>,
}

/// The code for one shape of its scope.
struct Version {
    /// Of the records in scope, and of the record to fill in.
    shapes: Vec<Option<Shape>>,
    routine: Rc<Routine>,
    body: Body,
}

/// Where a call finds a record.
enum Source {
    OfNode(Register, AttributeOf),
    Attribute(AttributeOf),
    Local(u16),
    Computed(Operand<Value>),
}

/// A compiled [`HeldCall`].
struct Call {
    signature: Intern<Signature>,
    code: Operand<Value>,
    records: Vec<Source>,
    arguments: Vec<Operand<Value>>,
    fills_in: bool,
    span: Span,
}

fn address(code: &Code) -> usize {
    Arc::as_ptr(&code.0).addr()
}

pub fn compile<T: Native>(call: &HeldCall) -> Thunk<T> {
    let call = Call::new(call);
    thunk(move |evaluator| {
        let Some(code) = call.code.peek(evaluator).map(Value::as_code) else {
            let code = call.code.get(evaluator)?;
            return call.run(evaluator, address(code.as_code()), Some(&code));
        };
        match (code.0.text.is_empty(), call.signature.result, call.arguments.last()) {
            (true, Type::Unit, _) => Ok(T::of(&Value::Unit)),
            (true, Type::AnyRecord, Some(template)) => template.get(evaluator).map(T::from_value),
            _ => match evaluator.compiled.0.get(&address(code)) {
                Some(Entry { constant: Some(value), .. }) => Ok(T::of(value)),
                _ => call.run(evaluator, address(code), None),
            },
        }
    })
}

impl Evaluator {
    /// The code of a call, typed for the records that it is given now, and their shapes.
    pub fn compile(&mut self, call: &HeldCall) -> Outcome<(Rc<Routine>, Vec<Shape>)> {
        let (start, call) = (self.stack.len(), Call::new(call));
        let code = call.code.get(self)?;
        let version =
            call.prepare(self).and_then(|_| call.version(self, address(code.as_code()), Some(&code)));
        self.pop_to(start);
        version.map(|version| (version.routine.clone(), whole(&version.shapes)))
    }
}

fn whole(shapes: &[Option<Shape>]) -> Vec<Shape> {
    shapes.iter().map(|shape| shape.unwrap_or_else(|| Shape::new(Vec::new()))).collect()
}

impl Call {
    fn new(call: &HeldCall) -> Self {
        let source = |record: &Expr| match record.kind {
            Kind::Attribute(attribute @ AttributeOf { holder: Holder::Node(node), .. }) => {
                Source::OfNode(node, attribute)
            }
            Kind::Attribute(attribute) => Source::Attribute(attribute),
            Kind::Local(index) => Source::Local(index),
            _ => Source::Computed(Operand::new(record)),
        };
        Self {
            signature: call.signature,
            code: Operand::new(&call.code),
            records: call.records.iter().map(source).collect(),
            arguments: Operand::all(&call.arguments),
            fills_in: call.signature.result == Type::AnyRecord,
            span: call.code.span.clone(),
        }
    }

    /// `code` is given if it was computed, and so cannot be read again.
    #[inline(never)]
    fn run<T: Native>(&self, evaluator: &mut Evaluator, address: usize, code: Option<&Value>) -> Outcome<T> {
        let start = evaluator.stack.len();
        let result = self
            .prepare(evaluator)
            .and_then(|arguments| self.version(evaluator, address, code)?.body.enter(evaluator, arguments));
        evaluator.pop_to(start);
        result.map(T::from_value)
    }

    /// Sets the scope and pushes the arguments, and returns where those start.
    #[inline(always)]
    fn prepare(&self, evaluator: &mut Evaluator) -> Outcome<usize> {
        // An operand may run other held code, so the scope is set only once all are evaluated.
        let mut computed = evaluator.stack.len();
        for source in &self.records {
            if let Source::Computed(record) = source {
                evaluator.push_all(std::slice::from_ref(record))?;
            }
        }
        let arguments = evaluator.push_all(&self.arguments)?;
        for (index, source) in (0..evaluator.scope.len()).zip(&self.records) {
            evaluator.scope[index] = match source {
                Source::OfNode(node, AttributeOf { id, slot, .. }) => Location::Graph(
                    evaluator.model.graph.cell(Element::Node(evaluator.node(*node)), *id, *slot),
                ),
                Source::Attribute(attribute) => Location::Graph(evaluator.cell(*attribute)),
                Source::Local(local) => Location::Stack(evaluator.base + usize::from(*local)),
                Source::Computed(_) => {
                    computed += 1;
                    Location::Stack(computed - 1)
                }
            };
        }
        Ok(arguments)
    }

    #[inline(always)]
    fn shape(&self, evaluator: &Evaluator, index: usize) -> Option<Shape> {
        let in_scope = evaluator.scope.get(index).filter(|_| index < self.records.len());
        in_scope
            .map(|location| evaluator.at(*location))
            .or_else(|| evaluator.stack.last())?
            .as_record()
            .shape_if_any()
    }

    #[inline(always)]
    fn version(
        &self,
        evaluator: &mut Evaluator,
        address: usize,
        code: Option<&Value>,
    ) -> Outcome<Rc<Version>> {
        for version in evaluator.compiled.0.get(&address).map_or(&[][..], |entry| &entry.versions) {
            if version.shapes.iter().enumerate().all(|(index, shape)| *shape == self.shape(evaluator, index))
            {
                return Ok(version.clone());
            }
        }
        self.compile_version(evaluator, code)
    }

    #[cold]
    fn compile_version(&self, evaluator: &mut Evaluator, code: Option<&Value>) -> Outcome<Rc<Version>> {
        let code = code.map_or_else(|| self.code.get(evaluator), |code| Ok(code.clone()))?;
        let (code, count) = (code.as_code(), self.records.len() + usize::from(self.fills_in));
        let shapes: Vec<_> = (0..count).map(|index| self.shape(evaluator, index)).collect();
        let routine = compile_held(code, &self.signature, &whole(&shapes)).map_err(|mut error| {
            if code.is_blank() {
                // Code that was left out has no place of its own.
                error.span =
                    Some(if code.0.span.range().is_empty() { &self.span } else { &code.0.span }.clone());
                error.message =
                    format!("this code is blank, but must give {}", self.signature.result.describe());
                error.hint = Some("write an expression, or leave the key out if it has a default".into());
            }
            evaluator.raise(error)
        })?;
        // A name such as `E` is a constant only where no variable hides it.
        let constant = match &routine.body.kind {
            Kind::Constant(value) if !code.0.text.contains(char::is_uppercase) => Some(value.clone()),
            _ => None,
        };
        let version = Rc::new(Version { shapes, body: Body::new(&routine), routine: Rc::new(routine) });
        let new = || Entry { _code: code.clone(), constant, versions: Vec::new() };
        evaluator.compiled.0.entry(address(code)).or_insert_with(new).versions.push(version.clone());
        Ok(version)
    }
}
