//! Writing: `let`, assignments, and the functions that change a list or a map.

use super::convert::{join, storable};
use super::{Binding, Lowerer, after};
use crate::expr::builtins::MUTATORS;
use crate::expr::syntax::Ast;
use crate::expr::{Expr, GraphFunction, Kind, Place, Root, Step};
use crate::text::{Diagnostic, Result, Span};
use crate::value::{Access, Type};

impl Lowerer<'_> {
    pub(super) fn define(&mut self, ast: &Ast, name: &str, value: &Ast, is_constant: bool) -> Result<Expr> {
        let (site, mut value) = (std::ptr::from_ref(ast), self.expr(value)?);
        storable(&value)?;
        if let Some(&learnt) = self.learnt.get(&(site, self.frame.argument_types.clone())) {
            let ty = join(learnt, value.ty).unwrap_or(learnt);
            value = self.convert(value, ty)?;
        }
        let index = self.declare(name, value.ty, is_constant);
        self.frame.locals[usize::from(index)].site = Some(site);
        Ok(Expr::new(Kind::Let(index, Box::new(value)), Type::Unit, &ast.span))
    }

    pub(super) fn assign(
        &mut self,
        target: &Ast,
        operator: Option<&str>,
        value: &Ast,
        span: &Span,
    ) -> Result<Expr> {
        let (mut value, mut target, mut setup) = (self.expr(value)?, self.expr(target)?, Vec::new());
        refuse_edges(&target)?;
        let is_given =
            matches!(target.kind, Kind::Variable(_) | Kind::Parameter(_) | Kind::Node(_) | Kind::Edge(_));
        if is_given && operator.is_none() && !self.effects.change {
            let error = target.span.error(format!("`{}` cannot be changed", target.span.text()));
            return Err(error.with_hint("to compare, write `==`"));
        }
        if let (Some("+"), Type::List(item)) = (operator, target.ty) {
            let is_list = matches!(value.ty, Type::List(_))
                && (*item == Type::Unknown || join(target.ty, value.ty).is_some());
            return self.mutate(if is_list { "append" } else { "push" }, vec![target, value], span);
        }
        storable(&value)?;
        // What the value shows about the target's type comes first, as the target may have none yet.
        if let Some(ty) =
            join(target.ty, value.ty).filter(|_| operator.is_none() || target.ty == Type::Unknown)
            && self.learn(&target, ty)
        {
            target.ty = ty;
        }
        if target.ty == Type::Unknown {
            return Ok(self.postponed(span)).map(|postponed| Expr { ty: Type::Unit, ..postponed });
        }
        if operator.is_none() {
            value = self.convert(value, target.ty)?;
        }
        let has_operands = target.any(&mut |part| matches!(part.kind, Kind::Item(_) | Kind::Block(_)));
        if has_operands || (operator.is_some() && value.changes_anything()) {
            value = self.keep(value, &mut setup);
        }
        let (mut place, current) = self.place(target, &mut setup)?;
        if let Some(operator) = operator {
            let combined = self.apply(operator, vec![current.clone(), value], span)?;
            value = self.convert(combined, current.ty)?;
        }
        let kind = match (&current.kind, MUTATORS.iter().find(|mutator| mutator.name == "set")) {
            // Assigning to a key that a map lacks adds it.
            (Kind::Item(operands), Some(set)) if matches!(operands[0].ty, Type::Map(_)) => {
                place.path.pop();
                Kind::Mutate(set, Box::new(place), vec![operands[1].clone(), value])
            }
            _ => Kind::Assign(Box::new(place), Box::new(value)),
        };
        Ok(after(setup, Expr::new(kind, Type::Unit, span)))
    }

    /// A call of a function that changes its first argument.
    pub(super) fn mutate(&mut self, name: &str, arguments: Vec<Expr>, span: &Span) -> Result<Expr> {
        let candidates = MUTATORS.iter().filter(|mutator| mutator.name == name);
        let signatures = candidates.map(|mutator| (mutator, mutator.parameters, mutator.result));
        let Some((mutator, mut arguments, ty)) = self.overload(name, signatures, arguments, span)? else {
            return Ok(self.postponed(span));
        };
        let (target, mut setup) = (arguments.remove(0), Vec::new());
        if name == "sort" && !target.ty.is_ordered() && target.ty != Type::list(Type::Unknown) {
            return Err(span
                .error(format!("{} has no order", target.ty.describe()))
                .with_hint("sort numbers or strings"));
        }
        let is_stored = |expr: &Expr| {
            matches!(
                expr.kind,
                Kind::Local(_)
                    | Kind::Attribute(_)
                    | Kind::ScopeField(..)
                    | Kind::Field(..)
                    | Kind::Item(_)
                    | Kind::Parameter(_)
                    | Kind::Variable(_)
                    | Kind::Block(_)
            )
        };
        let place = if is_stored(&target) {
            self.place(target, &mut setup)?.0
        } else {
            // As in `text.split(",").pop()`: the change is lost, and only the result counts.
            let index = self.declare("(kept)", target.ty, false);
            setup.push(Expr::new(Kind::Let(index, Box::new(target)), Type::Unit, span));
            Place { root: Root::Local(index), path: Vec::new() }
        };
        Ok(after(setup, Expr::new(Kind::Mutate(mutator, Box::new(place), arguments), ty, span)))
    }

    /// The place that `target` reads, and an expression that reads it again without evaluating
    /// anything twice: indexes go to `setup`.
    pub(super) fn place(&mut self, target: Expr, setup: &mut Vec<Expr>) -> Result<(Place, Expr)> {
        let Expr { kind, ty, span } = target;
        let (root, path) = match kind {
            Kind::Field(record, index) => {
                let (mut place, record) = self.place(*record, setup)?;
                place.path.push(Step::Field(index));
                return Ok((place, Expr { kind: Kind::Field(Box::new(record), index), ty, span }));
            }
            Kind::Item(operands) => {
                let [whole, index] = *operands;
                let (mut place, whole) = self.place(whole, setup)?;
                let index = self.keep(index, setup);
                place.path.push(Step::Item(index.clone()));
                return Ok((place, Expr { kind: Kind::Item(Box::new([whole, index])), ty, span }));
            }
            // The attribute of a node that had to be found first.
            Kind::Block(mut statements)
                if matches!(statements.last().map(|last| &last.kind), Some(Kind::Attribute(_))) =>
            {
                let last = statements.remove(statements.len() - 1);
                setup.extend(statements);
                return self.place(last, setup);
            }
            Kind::Local(index) if !self.frame.locals[usize::from(index)].is_constant => {
                (Root::Local(index), vec![])
            }
            Kind::Scope(record) => (self.writable(record, &span)?, vec![]),
            Kind::ScopeField(record, field) => (self.writable(record, &span)?, vec![Step::Field(field)]),
            Kind::Attribute(attribute) if self.effects.change => (Root::Attribute(attribute), vec![]),
            Kind::Attribute(_) => return Err(only_in_do(&span, "an attribute cannot be changed")),
            _ => {
                return Err(span
                    .error(format!("`{}` cannot be changed", span.text()))
                    .with_hint("copy it in the code, as in `let copy = value;`, and change that"));
            }
        };
        Ok((Place { root, path }, Expr { kind, ty, span }))
    }

    fn writable(&self, record: u8, span: &Span) -> Result<Root> {
        let read_only = self.scope.names.iter().find(|(_, binding)| {
            matches!(*binding, Binding::Record { index, access: Access::Read, .. } if index == record)
        });
        match read_only {
            Some((name, _)) => Err(span
                .error(read_only_message(name))
                .with_hint("make the change in code that may, or copy the value with `let`")),
            None => Ok(Root::Scope(record)),
        }
    }
}

/// What code is told that changes a record which it may only read.
pub fn read_only_message(record: &str) -> String {
    format!("this code may read `{record}`, but not change them")
}

fn refuse_edges(target: &Expr) -> Result<()> {
    match target.kind {
        Kind::Graph(GraphFunction::Neighbour(_) | GraphFunction::Neighbours(..), _) => Err(target
            .span
            .error("code cannot change edges")
            .with_hint("name the old edge in `match` and `delete` it, and `create` the new one; to compare, write `==`")),
        _ => Ok(()),
    }
}

pub fn only_in_do(span: &Span, problem: &str) -> Diagnostic {
    span.error(format!("{problem} here"))
        .with_hint("move it to `do`, as matching must change nothing; to compare, write `==`")
}
