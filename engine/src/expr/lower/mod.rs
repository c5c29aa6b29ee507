//! Gives code its types, and reports what does not fit.
//!
//! Types flow upwards from the leaves. Where a later use shows a type, as `push` does for an empty
//! list and a function's body does for its recursive calls, that is noted and the code is lowered
//! again.

mod access;
mod calls;
mod change;
mod control;
mod convert;
mod graph;
mod operators;

pub use change::read_only_message;

use super::syntax::{Ast, Definition, Form, Functions};
use super::{Expr, Function, Kind, Routine};
use crate::ids::Register;
use crate::metamodel::Metamodel;
use crate::text::{Result, Span};
use crate::value::{Access, Shape, Type, Value};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// How often one piece of code is lowered before its types count as unsettled.
const MAX_ROUNDS: usize = 40;

/// What a name stands for.
#[derive(Clone, Copy)]
pub enum Binding {
    Element(Register, Type),
    Value(Register, Type),
    Parameter(u16, Type),
    /// A record in the scope of held code. Its fields are variables too.
    Record {
        index: u8,
        shape: Shape,
        access: Access,
    },
}

/// What code may do beside giving a value.
#[derive(Clone, Copy, PartialEq)]
pub struct Effects {
    draw: bool,
    change: bool,
    is_run: bool,
}

impl Effects {
    pub const NONE: Self = Self { draw: false, change: false, is_run: true };
    pub const DRAW: Self = Self { draw: true, ..Self::NONE };
    /// Draw, change attributes and write trace rows.
    pub const ALL: Self = Self { change: true, ..Self::DRAW };
    /// For a call whose held code is only compiled, and so needs no place to keep what it writes.
    pub const UNRUN: Self = Self { is_run: false, ..Self::ALL };
}

/// The names that code can use.
#[derive(Clone)]
pub struct Scope<'a> {
    /// Held code has none, and so cannot reach the graph.
    metamodel: Option<&'a Metamodel>,
    functions: Functions,
    names: Vec<(String, Binding)>,
}

impl<'a> Scope<'a> {
    pub fn new(metamodel: Option<&'a Metamodel>, functions: Functions) -> Self {
        Self { metamodel, functions, names: Vec::new() }
    }

    /// Hides any earlier meaning of the name.
    pub fn bind(&mut self, name: &str, binding: Binding) {
        self.names.push((name.into(), binding));
    }

    /// Lowers the code of a rule, to the `wanted` type if there is one.
    pub fn lower(&self, ast: &Ast, wanted: Option<Type>, effects: Effects) -> Result<Expr> {
        let routine = self.settle(ast, &[], wanted, effects)?;
        let mut needs_frame =
            |expr: &Expr| matches!(expr.kind, Kind::Return(_) | Kind::While(_) | Kind::Call(..));
        if routine.locals.is_empty() && !routine.body.any(&mut needs_frame) {
            return Ok(routine.body);
        }
        let ty = routine.body.ty;
        Ok(Expr::new(Kind::Routine(Box::new(routine)), ty, &ast.span))
    }

    /// A parameter without a name is the record to fill in.
    pub(super) fn lower_routine(
        &self,
        ast: &Ast,
        parameters: &[(String, Type)],
        result: Type,
        effects: Effects,
    ) -> Result<Routine> {
        self.settle(ast, parameters, Some(result), effects)
    }

    fn settle(
        &self,
        ast: &Ast,
        parameters: &[(String, Type)],
        result: Option<Type>,
        effects: Effects,
    ) -> Result<Routine> {
        let (mut learnt, mut unused) = (FxHashMap::default(), Vec::new());
        for _ in 0..MAX_ROUNDS {
            let mut lowerer = Lowerer {
                scope: self,
                effects,
                learnt: &mut learnt,
                unused: &unused,
                has_learnt: false,
                unknown: None,
                instances: FxHashMap::default(),
                frame: Frame::default(),
                depth: 0,
            };
            let routine = lowerer.routine(ast, parameters, result, None);
            let functions = lowerer.instances.values().filter_map(|(function, _)| function.routine.get());
            let open: Vec<_> = routine.iter().chain(functions).flat_map(open_literals).collect();
            match (lowerer.has_learnt, lowerer.unknown) {
                (true, _) => {}
                (false, Some(span)) if routine.is_ok() => {
                    return Err(span.error("nothing shows the type of this").with_hint(
                        "put an item in the list or map, or give the function a case without recursion",
                    ));
                }
                (false, _) if routine.is_ok() && !open.is_empty() => {
                    unused.extend(open);
                    learnt.values_mut().for_each(|ty| *ty = convert::closed(*ty));
                }
                (false, _) => {
                    return routine
                        .and_then(|routine| refuse_idle_statements(&routine.body).map(|()| routine));
                }
            }
        }
        Err(ast
            .span
            .error("the types in this code keep changing")
            .with_hint("a list cannot hold lists like itself"))
    }
}

/// The empty lists and maps whose items have no type yet.
fn open_literals(routine: &Routine) -> Vec<Span> {
    let mut spans = Vec::new();
    routine.body.any(&mut |expr| {
        let is_open = matches!(expr.ty, Type::List(item) | Type::Map(item) if *item == Type::Unknown);
        spans.extend(
            (is_open && matches!(expr.kind, Kind::List(_) | Kind::Map(_))).then(|| expr.span.clone()),
        );
        false
    });
    spans
}

/// A `let`, a parameter or a body, by its address, within the instance of a function for these argument types.
type Site = (*const Ast, Vec<Type>);

struct Lowerer<'a> {
    scope: &'a Scope<'a>,
    effects: Effects,
    /// The types that earlier rounds found for variables and results.
    learnt: &'a mut FxHashMap<Site, Type>,
    /// The empty lists and maps that nothing is ever put in. They are taken to hold ints.
    unused: &'a [Span],
    has_learnt: bool,
    /// The first place where a value of unknown type was passed over.
    unknown: Option<Span>,
    instances: FxHashMap<Site, (Arc<Function>, Option<Type>)>,
    frame: Frame,
    /// How many function bodies are being lowered.
    depth: usize,
}

/// The routine that is being lowered.
#[derive(Default)]
struct Frame {
    locals: Vec<Local>,
    /// The locals whose blocks are open, innermost last.
    visible: Vec<u16>,
    argument_types: Vec<Type>,
    /// What it must return, if that is known.
    result: Option<Type>,
    /// The common type of what `return` has given so far.
    returned: Option<Type>,
    /// A function sees only its arguments and the rule set's parameters.
    is_function: bool,
}

struct Local {
    name: String,
    ty: Type,
    is_constant: bool,
    /// Its `let` or its parameter, if its type may still be learnt.
    site: Option<*const Ast>,
}

impl Lowerer<'_> {
    fn routine(
        &mut self,
        body: &Ast,
        parameters: &[(String, Type)],
        wanted: Option<Type>,
        definition: Option<&Definition>,
    ) -> Result<Routine> {
        let is_function = definition.is_some();
        let argument_types: Vec<_> = parameters.iter().map(|(_, ty)| *ty).collect();
        let site = (std::ptr::from_ref(body), argument_types.clone());
        let result = wanted.or_else(|| self.learnt_result(&site));
        let outer = std::mem::replace(
            &mut self.frame,
            Frame { argument_types, result, is_function, ..Frame::default() },
        );
        for (name, ty) in parameters {
            self.declare(name, *ty, !is_function);
        }
        for (local, name) in self.frame.locals.iter_mut().zip(definition.iter().flat_map(|it| &it.parameters))
        {
            local.site = Some(std::ptr::from_ref(name).cast());
        }
        let lowered = self.result(body).and_then(|lowered| match wanted {
            Some(wanted) => self.convert(lowered, wanted),
            None => self.infer_result(lowered, site),
        });
        let frame = std::mem::replace(&mut self.frame, outer);
        let locals = frame.locals.into_iter().map(|local| (local.name, local.ty)).collect();
        Ok(Routine { locals, parameters: parameters.len(), body: lowered? })
    }

    fn learnt_result(&self, site: &Site) -> Option<Type> {
        // The body may itself be a `let`, so results are kept under the types with one more.
        self.learnt.get(&(site.0, [&site.1[..], &[Type::Never]].concat())).copied()
    }

    fn infer_result(&mut self, body: Expr, site: Site) -> Result<Expr> {
        let returns = [self.frame.returned, self.frame.result].into_iter().flatten();
        let ty = returns.fold(body.ty, |ty, other| convert::join(ty, other).unwrap_or(Type::Unit));
        let is_awaited = self.frame.returned.is_some() || self.frame.is_function && self.unknown.is_some();
        if Some(ty) != self.frame.result && (is_awaited || self.frame.result.is_some()) && ty != Type::Unknown
        {
            self.learnt.insert((site.0, [&site.1[..], &[Type::Never]].concat()), ty);
            self.has_learnt = true;
        }
        self.convert(body, if ty == Type::Never { Type::Unit } else { ty })
    }

    fn declare(&mut self, name: &str, ty: Type, is_constant: bool) -> u16 {
        let index = self.frame.locals.len() as u16;
        self.frame.locals.push(Local { name: name.into(), ty, is_constant, site: None });
        self.frame.visible.push(index);
        index
    }

    /// Evaluates `value` in `setup`, and returns what reads it back.
    fn keep(&mut self, value: Expr, setup: &mut Vec<Expr>) -> Expr {
        if let Kind::Constant(_) = value.kind {
            return value;
        }
        let kept = Expr::new(Kind::Local(self.declare("(kept)", value.ty, true)), value.ty, &value.span);
        let index = self.frame.locals.len() as u16 - 1;
        setup.push(Expr::new(Kind::Let(index, Box::new(value)), Type::Unit, &kept.span));
        kept
    }

    /// Stands in for an operation on a value whose type a later round may know.
    fn postponed(&mut self, span: &Span) -> Expr {
        self.unknown.get_or_insert_with(|| span.clone());
        Expr::new(Kind::Constant(Value::Unit), Type::Unknown, span)
    }

    /// The type of the items of the empty list or map that is written here.
    fn no_items(&self, span: &Span) -> Type {
        let is_here = |other: &Span| other.range() == span.range() && Arc::ptr_eq(&other.file, &span.file);
        if self.unused.iter().any(is_here) { Type::Int } else { Type::Unknown }
    }

    fn exprs(&mut self, asts: &[Ast]) -> Result<Vec<Expr>> {
        asts.iter().map(|ast| self.expr(ast)).collect()
    }

    fn typed(&mut self, ast: &Ast, wanted: Type) -> Result<Expr> {
        let expr = self.expr(ast)?;
        self.convert(expr, wanted)
    }

    fn expr(&mut self, ast: &Ast) -> Result<Expr> {
        let span = &ast.span;
        stacker::maybe_grow(1 << 17, 1 << 22, || match &ast.form {
            Form::Literal(value) => Ok(literal(value.clone(), span)),
            Form::Interpolated(parts) => self.exprs(parts).and_then(|parts| self.concat(parts, span)),
            Form::Array(items) => self.exprs(items).and_then(|items| self.list(items, span)),
            Form::Map(entries) => self.record(entries, span),
            Form::Name(name) => self.name(name, span),
            Form::Property(object, name) => {
                self.expr(object).and_then(|object| self.member(object, name, span))
            }
            Form::Index(operands) => self.index(&operands[0], &operands[1], span),
            Form::Call { name, arguments, is_method } => self.call(name, arguments, *is_method, span),
            Form::Block(statements) => self.block(statements, Self::expr, span),
            Form::Let { name, value, is_constant } => self.define(ast, name, value, *is_constant),
            Form::Assign { target, operator, value } => self.assign(target, *operator, value, span),
            Form::If(parts) => self.branch(parts, Self::expr, span),
            Form::Switch(value, arms) => self.switch(value, arms, Self::expr, span),
            Form::While { condition, body, tests_first } => {
                self.while_loop(condition, body, *tests_first, span)
            }
            Form::For { name, counter, sequence, body } => {
                self.for_loop(name, counter.as_deref(), sequence, body, span)
            }
            Form::Break => Ok(Expr::new(Kind::Break, Type::Never, span)),
            Form::Continue => Ok(Expr::new(Kind::Continue, Type::Never, span)),
            Form::Return(value) => self.leave(value, span),
        })
    }
}

/// Refuses a comparison or a calculation whose value is thrown away: an assignment was meant.
fn refuse_idle_statements(body: &Expr) -> Result<()> {
    let mut idle = None;
    body.any(&mut |expr| {
        if let Kind::Block(statements) = &expr.kind {
            let kept = usize::from(expr.ty != Type::Unit).min(statements.len());
            let is_idle = |statement: &&Expr| {
                matches!(statement.kind, Kind::Compare(..) | Kind::Arithmetic(..))
                    && !statement.changes_anything()
            };
            idle = statements[..statements.len() - kept]
                .iter()
                .find(is_idle)
                .map(|statement| statement.span.clone());
        }
        idle.is_some()
    });
    idle.map_or(Ok(()), |span| {
        Err(span
            .error("this has no effect")
            .with_hint("`=` assigns, `+=` adds to a variable, and `push` adds to a list"))
    })
}

fn literal(value: Value, span: &Span) -> Expr {
    let ty = match value {
        Value::Bool(_) => Type::Bool,
        Value::Int(_) => Type::Int,
        Value::Float(_) => Type::Float,
        Value::Str(_) => Type::Str,
        _ => Type::Unit,
    };
    Expr::new(Kind::Constant(value), ty, span)
}

/// `last`, after the statements in `setup`.
fn after(mut setup: Vec<Expr>, last: Expr) -> Expr {
    if setup.is_empty() {
        return last;
    }
    let (ty, span) = (last.ty, last.span.clone());
    setup.push(last);
    Expr { kind: Kind::Block(setup), ty, span }
}
