//! What printed code knows of the expressions that it was printed from.
//!
//! The printer and the exported program lower the same text, and number its expressions alike. So
//! printed code names a place, a shape or a constant by a number, in whichever file the text stands.

use super::{Builtin, Expr, GraphFunction, Kind};
use crate::text::Span;
use crate::value::{Signature, Type, Value};
use internment::Intern;
use rustc_hash::FxHashMap;

pub type Sites = [Site];

/// One expression, without those inside it.
pub struct Site {
    pub span: Span,
    pub ty: Type,
    pub(super) operation: Operation,
}

pub(super) enum Operation {
    Constant(Value),
    Builtin(&'static Builtin),
    Graph(GraphFunction),
    Run(Intern<Signature>),
    Other,
}

impl Site {
    fn of(expr: &Expr) -> Self {
        let (operation, span) = match &expr.kind {
            Kind::Constant(value) => (Operation::Constant(value.clone()), &expr.span),
            Kind::Builtin(builtin, _) => (Operation::Builtin(builtin), &expr.span),
            Kind::Graph(function, _) => (Operation::Graph(*function), &expr.span),
            Kind::Run(call) => (Operation::Run(call.signature), &call.code.span),
            _ => (Operation::Other, &expr.span),
        };
        Self { span: span.clone(), ty: expr.ty, operation }
    }

    /// The value of a constant.
    #[inline]
    pub fn value(&self) -> &Value {
        if let Operation::Constant(value) = &self.operation { value } else { &Value::Unit }
    }
}

/// Numbers for some expressions, for all inside them, and for the functions that they call.
#[derive(Default)]
pub struct Numbering<'a> {
    exprs: Vec<&'a Expr>,
    by_address: FxHashMap<*const Expr, usize>,
}

impl<'a> Numbering<'a> {
    pub fn new(roots: impl IntoIterator<Item = &'a Expr>) -> Self {
        let (mut numbering, mut open) = (Self::default(), Vec::from_iter(roots));
        while let Some(expr) = open.pop() {
            let next = numbering.exprs.len();
            if *numbering.by_address.entry(expr).or_insert(next) == next {
                numbering.exprs.push(expr);
                open.extend(expr.children());
                if let Kind::Call(function, _) = &expr.kind {
                    open.push(&function.routine().body);
                }
            }
        }
        numbering
    }

    /// # Panics
    ///
    /// If the expression is not one of its own.
    pub fn number(&self, expr: &Expr) -> usize {
        self.by_address[&std::ptr::from_ref(expr)]
    }

    pub fn exprs(&self) -> &[&'a Expr] {
        &self.exprs
    }

    pub(crate) fn sites(&self) -> std::sync::Arc<Sites> {
        self.exprs.iter().map(|expr| Site::of(expr)).collect()
    }
}
