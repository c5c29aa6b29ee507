//! The compiled forms of the code that a model holds: one for each shape of its scope.

use super::routines::Body;
use super::{Evaluator, Outcome};
use crate::expr::Kind;
use crate::expr::{Numbering, PrintedFormula, Routine, compile_held};
use crate::text::Span;
use crate::value::{Code, Shape, Signature, Type, Value};
use internment::Intern;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::Arc;

/// A piece of code that an export has seen, whichever model holds it.
pub struct PrintedCode {
    /// The name of its signature.
    pub signature: &'static str,
    /// The definitions of the functions that it may call.
    pub preludes: &'static [&'static str],
    pub text: &'static str,
    /// Each function, after the shapes that it was printed for, as types are written.
    pub versions: &'static [(&'static [&'static str], PrintedFormula<Value>)],
}

impl PrintedCode {
    /// What stands before the function for these shapes.
    pub(crate) fn key(shapes: &[Shape]) -> Vec<String> {
        shapes.iter().map(|&shape| Type::Record(shape).to_string()).collect()
    }

    pub fn is_for(&self, code: &Code, signature: &Signature) -> bool {
        let preludes = code.0.preludes.iter().map(|prelude| prelude.text.as_str());
        self.text == code.0.text
            && self.signature == signature.name
            && preludes.eq(self.preludes.iter().copied())
    }
}

/// Compiled code, by the address of its text.
#[derive(Default)]
pub(super) struct Cache {
    entries: FxHashMap<usize, Entry>,
    pub printed: &'static [PrintedCode],
}

struct Entry {
    /// Its value, if it is a constant in every scope.
    constant: Option<Value>,
    versions: Vec<Rc<Version>>,
}

/// The code for one shape of its scope.
pub struct Version {
    /// It also keeps its address from being used again.
    pub code: Code,
    pub signature: Intern<Signature>,
    /// Of the records in scope, and of the record to fill in.
    shapes: Vec<Option<Shape>>,
    pub routine: Rc<Routine>,
    pub(super) body: Body,
}

impl Version {
    pub fn shapes(&self) -> Vec<Shape> {
        whole(&self.shapes)
    }
}

fn whole(shapes: &[Option<Shape>]) -> Vec<Shape> {
    shapes.iter().map(|shape| shape.unwrap_or_else(|| Shape::new(Vec::new()))).collect()
}

#[inline(always)]
pub(super) fn address(code: &Code) -> usize {
    Arc::as_ptr(&code.0).addr()
}

/// A call whose records are in scope, and whose arguments are on the stack.
pub(super) struct Callee<'a> {
    pub signature: Intern<Signature>,
    pub span: &'a Span,
    pub address: usize,
    /// Gives the code, which is needed only to compile it.
    pub code: &'a dyn Fn(&Evaluator) -> Value,
}

impl Evaluator {
    /// Lets it run what an export has printed, where that is for the same code and shapes.
    pub fn use_printed(&mut self, printed: &'static [PrintedCode]) {
        self.compiled.printed = printed;
    }

    /// All held code that it has compiled so far, in no particular order.
    pub fn versions(&self) -> impl Iterator<Item = &Rc<Version>> {
        self.compiled.entries.values().flat_map(|entry| &entry.versions)
    }

    #[inline(always)]
    pub(super) fn constant_of(&self, code: &Code) -> Option<&Value> {
        self.compiled.entries.get(&address(code))?.constant.as_ref()
    }

    #[inline(always)]
    fn shape(&self, signature: &Signature, index: usize) -> Option<Shape> {
        let in_scope = self.scope.get(index).filter(|_| index < signature.scope.len());
        in_scope.map(|location| self.at(*location)).or_else(|| self.stack.last())?.as_record().shape_if_any()
    }

    #[inline(always)]
    pub(super) fn version(&mut self, callee: &Callee<'_>) -> Outcome<Rc<Version>> {
        for version in self.compiled.entries.get(&callee.address).map_or(&[][..], |entry| &entry.versions) {
            if version
                .shapes
                .iter()
                .enumerate()
                .all(|(index, shape)| *shape == self.shape(&callee.signature, index))
            {
                return Ok(version.clone());
            }
        }
        self.add_version(callee)
    }

    #[cold]
    fn add_version(&mut self, Callee { signature, span, code, .. }: &Callee<'_>) -> Outcome<Rc<Version>> {
        let (code, count) =
            (code(self), signature.scope.len() + usize::from(signature.result == Type::AnyRecord));
        let (code, shapes) =
            (code.as_code(), (0..count).map(|index| self.shape(signature, index)).collect::<Vec<_>>());
        let routine = compile_held(code, signature, &whole(&shapes)).map_err(|mut error| {
            if code.is_blank() {
                // Code that was left out has no place of its own.
                error.span = Some(if code.0.span.range().is_empty() { span } else { &code.0.span }.clone());
                error.message = format!("this code is blank, but must give {}", signature.result.describe());
                error.hint = Some("write an expression, or leave the key out if it has a default".into());
            }
            self.raise(error)
        })?;
        // A name such as `E` is a constant only where no variable hides it.
        let constant = match &routine.body.kind {
            Kind::Constant(value) if !code.0.text.contains(char::is_uppercase) => Some(value.clone()),
            _ => None,
        };
        let body = match self.printed_version(code, signature, &whole(&shapes)) {
            Some(function) => Body::printed(function, Numbering::new([&routine.body]).sites()),
            None => Body::new(&routine),
        };
        let version = Rc::new(Version {
            code: code.clone(),
            signature: *signature,
            shapes,
            body,
            routine: Rc::new(routine),
        });
        let entry = self.compiled.entries.entry(address(code));
        entry.or_insert_with(|| Entry { constant, versions: Vec::new() }).versions.push(version.clone());
        Ok(version)
    }

    fn printed_version(
        &self,
        code: &Code,
        signature: &Signature,
        shapes: &[Shape],
    ) -> Option<PrintedFormula<Value>> {
        let printed = self.compiled.printed.iter().find(|printed| printed.is_for(code, signature))?;
        let shapes = PrintedCode::key(shapes);
        printed.versions.iter().find(|(theirs, _)| shapes == *theirs).map(|(_, function)| *function)
    }
}
