//! Writes out a function that an equation calls, so that the solver can differentiate it.
//!
//! Every statement is taken under the condition on which it is reached, and an assignment chooses by that
//! condition between the new value and the old.

use super::Datum;
use super::terms::Scope;
use crate::node::Node;
use crate::role::role;
use crate::syntax::{Argument, Expression, Form};
use crate::translate::{Storage, Translator, arguments_of, ports_of};
use crate::types::{Type, fields};
use graphwright_engine::text::{Result, Span};
use graphwright_equations::{Binary, Term, Unary};
use indexmap::IndexMap;
use std::rc::Rc;

const MAX_CALL_DEPTH: usize = 100;

fn both(a: &Term, b: Term) -> Term {
    match (a.as_constant(), b.as_constant()) {
        (Some(0.0), _) | (_, Some(0.0)) => Term::constant(0.0),
        (Some(_), _) => b,
        (_, Some(_)) => a.clone(),
        _ => Term::binary(Binary::And, a.clone(), b),
    }
}

fn not(a: &Term) -> Term {
    Term::unary(Unary::Not, a.clone())
}

impl<'a, 's> Scope<'a, 's> {
    /// The outputs of a function, or the one record that is made.
    pub(super) fn inline(
        &self,
        class: Node<'a>,
        arguments: &[Argument],
        span: &Span,
    ) -> Result<Vec<Datum<'a>>> {
        if self.depth == MAX_CALL_DEPTH {
            let hint = "among equations, the depth of a recursion must follow from parameters";
            return Err(span.error(format!("calls nest more than {MAX_CALL_DEPTH} deep")).with_hint(hint));
        }
        let is_function = role(class) == "function";
        let (own, inputs) =
            (fields(class), if is_function { ports_of(class, "input") } else { fields(class) });
        let mut inner =
            Scope { instance: None, locals: Vec::new(), at: class, steps: self.steps, depth: self.depth + 1 };
        for (input, given) in inputs.iter().zip(arguments_of(class, &inputs, arguments)?) {
            match given {
                Some(value) => inner.locals.push((input.name(), self.value(value)?)),
                None => inner.declare(*input)?,
            }
        }
        let own: Vec<_> = own.into_iter().filter(|member| !inputs.contains(member)).collect();
        let ordered = Translator::new(class, Storage::Nowhere).in_order(&own, &IndexMap::new())?;
        ordered.into_iter().try_for_each(|member| inner.declare(member))?;
        if !is_function {
            return Ok(vec![Datum::Record(Rc::new(inner.locals.into_iter().collect()))]);
        }
        let mut call = Call { scope: inner, returned: Term::constant(0.0), broken: Term::constant(0.0) };
        call.block(class.members_in("action"), &Term::constant(1.0))?;
        let value = |output: Node<'a>| {
            call.scope.locals.iter().find(|(name, _)| *name == output.name()).map(|it| it.1.clone())
        };
        Ok(ports_of(class, "output").into_iter().filter_map(value).collect())
    }

    fn declare(&mut self, declaration: Node<'a>) -> Result<()> {
        self.at = declaration;
        let mut datum = match (declaration.optional("value")?, Type::of_items(declaration)?) {
            (Some(value), _) => {
                let datum = self.value(&value)?;
                self.locals.push((declaration.name(), datum));
                return Ok(());
            }
            (_, Type::Record(class)) => self.inline(class, &[], &declaration.span())?.remove(0),
            (_, Type::Enum(class)) => Datum::Text(class.one("body").map_or("", Node::name)),
            (_, Type::Text) => Datum::Text(""),
            (_, Type::List(_)) => Datum::List(Rc::default()),
            _ => Datum::number(0.0),
        };
        for size in declaration.dimensions()?.iter().rev() {
            let count = self.value(size)?.fixed(&size.span)?.max(0) as usize;
            self.spend(count, &size.span)?;
            datum = Datum::List(Rc::new(vec![datum; count]));
        }
        self.locals.push((declaration.name(), datum));
        Ok(())
    }

    /// The local, or the part of one, that `target` names.
    fn place(&mut self, target: &Expression) -> Result<&mut Datum<'a>> {
        let found = match &target.form {
            Form::Name(name) => {
                self.locals.iter_mut().rev().find(|(local, _)| local == name).map(|(_, datum)| datum)
            }
            Form::Field(object, name) => match self.place(object)? {
                Datum::Record(fields) => Rc::make_mut(fields).get_mut(name.as_str()),
                _ => None,
            },
            Form::Index(pair) => {
                let length = self.value(&pair[0])?.items(&pair[0].span)?.len();
                match (self.position(&pair[1], length)?, self.place(&pair[0])?) {
                    (position, Datum::List(items)) => Rc::make_mut(items).get_mut(position),
                    _ => None,
                }
            }
            _ => None,
        };
        found.ok_or_else(|| target.span.error("a function that equations call cannot assign to this"))
    }
}

struct Call<'a, 's> {
    scope: Scope<'a, 's>,
    /// The conditions on which `return`, and `break` in the innermost loop, have been reached.
    returned: Term,
    broken: Term,
}

impl<'a> Call<'a, '_> {
    fn reached(&self, outer: &Term) -> Term {
        both(&both(outer, not(&self.returned)), not(&self.broken))
    }

    fn block(&mut self, items: Vec<Node<'a>>, outer: &Term) -> Result<()> {
        let known = self.scope.locals.len();
        for item in items {
            let reached = self.reached(outer);
            if reached.as_constant() != Some(0.0) {
                self.scope.at = item;
                self.scope.spend(1, &item.span())?;
                crate::deep(|| self.statement(item, reached))?;
            }
        }
        self.scope.locals.truncate(known);
        Ok(())
    }

    fn statement(&mut self, item: Node<'a>, mut reached: Term) -> Result<()> {
        let either = |a: &Term, b: &Term| not(&both(&not(a), not(b)));
        match item.kind() {
            "Local" => self.scope.declare(item)?,
            "Assignment" => self.assign(&item.expression("target")?, &item.expression("value")?, &reached)?,
            "Return" => self.returned = either(&self.returned, &reached),
            "Break" => self.broken = either(&self.broken, &reached),
            "If" => {
                for branch in item.all("body").into_iter() {
                    if reached.as_constant() == Some(0.0) {
                        break;
                    }
                    let test = branch
                        .optional("condition")?
                        .map_or(Ok(Term::constant(1.0)), |test| self.scope.term(&test))?;
                    self.block(branch.all("body"), &both(&reached, test.clone()))?;
                    reached = both(&reached, not(&test));
                }
            }
            "For" | "While" => {
                let outer = std::mem::replace(&mut self.broken, Term::constant(0.0));
                self.repeat(item, &reached)?;
                self.broken = outer;
            }
            _ => return Err(item.error("a function that equations call can only assign, branch and loop")),
        }
        Ok(())
    }

    fn repeat(&mut self, item: Node<'a>, reached: &Term) -> Result<()> {
        if item.kind() == "While" {
            let test = item.expression("condition")?;
            while self.reached(reached).as_constant() != Some(0.0)
                && self.scope.value(&test)?.fixed(&test.span)? != 0
            {
                self.scope.spend(1, &test.span)?;
                self.block(item.all("body"), reached)?;
            }
            return Ok(());
        }
        let range = item.expression("range")?;
        for value in self.scope.value(&range)?.items(&range.span)?.iter() {
            self.scope.locals.push((item.text("variable"), value.clone()));
            self.block(item.all("body"), reached)?;
            self.scope.locals.pop();
        }
        Ok(())
    }

    fn assign(&mut self, target: &Expression, value: &Expression, reached: &Term) -> Result<()> {
        let (targets, values) = match (&target.form, &value.form) {
            (Form::Tuple(targets), Form::Call(callee, arguments))
                if let Some(function) = self.scope.class_at(callee) =>
            {
                (&targets[..], self.scope.inline(function, arguments, &value.span)?)
            }
            _ => (std::slice::from_ref(target), vec![self.scope.value(value)?]),
        };
        for (target, new) in targets.iter().zip(values) {
            let place = self.scope.place(target)?;
            *place = new.or_else(reached, place, &value.span)?;
        }
        Ok(())
    }
}
