//! Runs code that the model holds, compiling it once for each shape of its scope.

use super::{Evaluator, Location, Outcome};
use crate::expr::{Expr, HeldCall, Kind, Routine, compile_held};
use crate::value::{Code, Shape, Type, Value};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::Arc;

/// The shapes of the records in scope and of the record to fill in.
type Shapes = [Option<Shape>; 9];

/// Compiled code, by the address of its text.
#[derive(Default)]
pub(super) struct Cache(FxHashMap<usize, Entry>);

struct Entry {
    /// Keeps the address from being used again.
    _code: Code,
    /// Its value, if it is a constant in every scope.
    constant: Option<Value>,
    routines: Vec<(Shapes, Rc<Routine>)>,
}

fn address(code: &Value) -> usize {
    Arc::as_ptr(&code.as_code().0).addr()
}

impl Evaluator {
    #[inline(never)]
    pub(super) fn run_held(&mut self, call: &HeldCall) -> Outcome<Value> {
        let start = self.stack.len();
        let result = match self.peek(&call.code).map(|code| (code.as_code().0.text.is_empty(), address(code)))
        {
            Some((true, _)) if call.signature.result == Type::Unit => return Ok(Value::Unit),
            Some((true, _)) if call.signature.result == Type::AnyRecord => {
                return call.arguments.last().map_or(Ok(Value::Unit), |template| self.value(template));
            }
            Some((_, address))
                if let Some(Entry { constant: Some(value), .. }) = self.compiled.0.get(&address) =>
            {
                return Ok(value.clone());
            }
            _ => self.prepare(call).and_then(|(routine, arguments)| self.enter(&routine, arguments)),
        };
        self.stack.truncate(start);
        result
    }

    /// The code of a call, compiled for the records that it is given now, without running it.
    pub fn compile(&mut self, call: &HeldCall) -> Outcome<(Rc<Routine>, Vec<Shape>)> {
        let start = self.stack.len();
        let prepared = self.prepare(call).map(|(routine, _)| (routine, self.shape_list(call)));
        self.stack.truncate(start);
        prepared
    }

    /// Sets the scope and pushes the arguments. Returns the routine, and where those start.
    #[inline(always)]
    fn prepare(&mut self, call: &HeldCall) -> Outcome<(Rc<Routine>, usize)> {
        let code = self.locate(&call.code)?;
        // An argument may run other held code, so the scope is set only once all are evaluated.
        let mut scope = self.scope;
        for (location, record) in scope.iter_mut().zip(&call.records) {
            *location = self.locate(record)?;
        }
        let arguments = self.push_all(&call.arguments)?;
        self.scope = scope;
        let shapes = self.shapes(call);
        let known = self.compiled.0.get(&address(self.at(code)));
        match known.and_then(|entry| entry.routines.iter().find(|(other, _)| *other == shapes)) {
            Some((_, routine)) => Ok((routine.clone(), arguments)),
            None => Ok((self.compile_anew(call, self.at(code).clone())?, arguments)),
        }
    }

    #[inline(always)]
    fn locate(&mut self, expr: &Expr) -> Outcome<Location> {
        Ok(match expr.kind {
            Kind::Attribute(attribute) => Location::Graph(self.cell(attribute)),
            Kind::Local(index) => Location::Stack(self.base + usize::from(index)),
            _ => Location::Stack(self.push_all(std::slice::from_ref(expr))?),
        })
    }

    #[inline(always)]
    fn shapes(&self, call: &HeldCall) -> Shapes {
        let mut shapes = Shapes::default();
        for (shape, location) in shapes.iter_mut().zip(&self.scope[..call.records.len()]) {
            *shape = self.at(*location).as_record().shape_if_any();
        }
        if let (Type::AnyRecord, Some(template)) = (call.signature.result, self.stack.last()) {
            shapes[call.records.len()] = template.as_record().shape_if_any();
        }
        shapes
    }

    fn shape_list(&self, call: &HeldCall) -> Vec<Shape> {
        let count = call.records.len() + usize::from(call.signature.result == Type::AnyRecord);
        self.shapes(call)[..count]
            .iter()
            .map(|shape| shape.unwrap_or_else(|| Shape::new(Vec::new())))
            .collect()
    }

    #[cold]
    fn compile_anew(&mut self, call: &HeldCall, code: Value) -> Outcome<Rc<Routine>> {
        let routine =
            compile_held(code.as_code(), &call.signature, &self.shape_list(call)).map_err(|mut error| {
                if code.as_code().is_blank() {
                    error.span = Some(call.code.span.clone());
                    error.message =
                        format!("this code is blank, but must give {}", call.signature.result.describe());
                    error.hint = Some("give the attribute a `default` in the metamodel".into());
                }
                self.raise(error)
            })?;
        // A name such as `E` is a constant only where no variable hides it.
        let is_literal = !code.as_code().0.text.contains(char::is_uppercase);
        let constant = match &routine.body.kind {
            Kind::Constant(value) if is_literal => Some(value.clone()),
            _ => None,
        };
        let (routine, shapes) = (Rc::new(routine), self.shapes(call));
        let new = || Entry { _code: code.as_code().clone(), constant, routines: Vec::new() };
        self.compiled.0.entry(address(&code)).or_insert_with(new).routines.push((shapes, routine.clone()));
        Ok(routine)
    }
}
