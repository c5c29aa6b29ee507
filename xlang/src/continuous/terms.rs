//! Expressions as terms. What is known before the run is worked out on the way.

use super::Datum;
use crate::node::Node;
use crate::syntax::{Argument, Expression, Form};
use graphwright_engine::text::{Result, Span};
use graphwright_equations::{Binary, Term, Unary};
use std::cell::Cell;
use std::rc::Rc;

/// How many items the loops and the functions of one instance may come to.
const MAX_STEPS: usize = 5_000_000;

const OPERATORS: [(&str, Binary); 17] = [
    ("+", Binary::Add),
    ("-", Binary::Subtract),
    ("*", Binary::Multiply),
    ("/", Binary::Divide),
    ("%", Binary::Remainder),
    ("^", Binary::Power),
    ("and", Binary::And),
    ("or", Binary::Or),
    ("<", Binary::Less),
    ("<=", Binary::AtMost),
    (">", Binary::Greater),
    (">=", Binary::AtLeast),
    ("==", Binary::Equal),
    ("!=", Binary::NotEqual),
    ("min", Binary::Min),
    ("max", Binary::Max),
    ("atan2", Binary::Atan2),
];

const FUNCTIONS: [(&str, Unary); 17] = [
    ("abs", Unary::Abs),
    ("sign", Unary::Sign),
    ("sqrt", Unary::Sqrt),
    ("exp", Unary::Exp),
    ("log", Unary::Ln),
    ("sin", Unary::Sin),
    ("cos", Unary::Cos),
    ("tan", Unary::Tan),
    ("asin", Unary::Asin),
    ("acos", Unary::Acos),
    ("atan", Unary::Atan),
    ("sinh", Unary::Sinh),
    ("cosh", Unary::Cosh),
    ("tanh", Unary::Tanh),
    ("floor", Unary::Floor),
    ("integer", Unary::Floor),
    ("ceil", Unary::Ceiling),
];

fn lookup<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|(other, _)| *other == name).map(|(_, meaning)| *meaning)
}

/// What the names in an expression mean.
pub struct Scope<'a, 's> {
    /// The variables of the instance; none in a function.
    pub instance: Option<Datum<'a>>,
    pub locals: Vec<(&'a str, Datum<'a>)>,
    /// The item in whose class the names of classes are looked up.
    pub at: Node<'a>,
    pub steps: &'s Cell<usize>,
    /// How many calls are open.
    pub depth: usize,
}

impl<'a> Scope<'a, '_> {
    pub fn spend(&self, steps: usize, span: &Span) -> Result<()> {
        self.steps.set(self.steps.get().saturating_add(steps));
        if self.steps.get() <= MAX_STEPS {
            return Ok(());
        }
        Err(span.error(format!("written out, these equations take more than {MAX_STEPS} steps")))
    }

    pub fn term(&self, expression: &Expression) -> Result<Term> {
        self.value(expression)?.term(&expression.span)
    }

    fn variable(&self, name: &str) -> Option<&Datum<'a>> {
        let local = self.locals.iter().rev().find(|(local, _)| *local == name).map(|(_, datum)| datum);
        local.or_else(|| self.instance.as_ref()?.field(name))
    }

    pub fn class_at(&self, expression: &Expression) -> Option<Node<'a>> {
        let path = expression
            .path()
            .filter(|path| self.variable(path.split('.').next().unwrap_or_default()).is_none())?;
        self.at.class_named(&path)
    }

    pub fn value(&self, expression: &Expression) -> Result<Datum<'a>> {
        crate::deep(|| self.evaluate(expression))
    }

    fn evaluate(&self, expression: &Expression) -> Result<Datum<'a>> {
        let span = &expression.span;
        let missing = |name: &str| {
            span.error(format!("equations cannot use `{name}`"))
                .with_hint("only continuous parts have variables for them")
        };
        Ok(match &expression.form {
            Form::Int(value) => Datum::number(*value as f64),
            Form::Real(value) => Datum::number(*value),
            Form::Bool(value) => Datum::number(f64::from(*value)),
            Form::Name(name) => match (self.variable(name), name.as_str()) {
                (Some(datum), _) => datum.clone(),
                (_, "time") => Datum::Term(Term::time()),
                (_, "infinite") => Datum::number(f64::INFINITY),
                (_, "pi") => Datum::number(std::f64::consts::PI),
                _ => return Err(missing(name)),
            },
            Form::Field(object, name) => match self.class_at(object) {
                Some(class) => Datum::Text(
                    class.all("body").iter().map(|it| it.name()).find(|it| it == name).unwrap_or_default(),
                ),
                None => self.value(object)?.field(name).ok_or_else(|| missing(name))?.clone(),
            },
            Form::Index(pair) => {
                let whole = self.value(&pair[0])?;
                let items = whole.items(&pair[0].span)?;
                items[self.position(&pair[1], items.len())?].clone()
            }
            Form::Call(callee, arguments) => match self.class_at(callee) {
                Some(class) => self
                    .inline(class, arguments, span)?
                    .into_iter()
                    .next()
                    .ok_or_else(|| span.error("this gives no value"))?,
                None => self.builtin(&callee.path().unwrap_or_default(), arguments, span)?,
            },
            Form::Unary(operator, operand) => Datum::Term(Term::unary(
                if *operator == "not" { Unary::Not } else { Unary::Negate },
                self.term(operand)?,
            )),
            Form::Binary(operator, pair) => self.operation(operator, pair, span)?,
            Form::If(parts) => match self.term(&parts[0])? {
                // The other branch may have an index that does not exist.
                test if let Some(truth) = test.as_constant() => {
                    self.value(&parts[if truth == 0.0 { 2 } else { 1 }])?
                }
                test => self.value(&parts[1])?.or_else(&test, &self.value(&parts[2])?, span)?,
            },
            Form::Array(items) => {
                Datum::List(Rc::new(items.iter().map(|item| self.value(item)).collect::<Result<_>>()?))
            }
            Form::Range(parts) => {
                let bounds = parts
                    .iter()
                    .map(|part| self.value(part)?.fixed(&part.span))
                    .collect::<Result<Vec<_>>>()?;
                let (start, step, end) =
                    (bounds[0], if bounds.len() == 3 { bounds[1] } else { 1 }, bounds[bounds.len() - 1]);
                let count = (end as f64 - start as f64) / step as f64 + 1.0;
                self.spend(count as usize, span)?;
                Datum::List(Rc::new(
                    (0..count as i64).map(|at| Datum::number((start + at * step) as f64)).collect(),
                ))
            }
            Form::Text(_) | Form::Tuple(_) => return Err(span.error("this cannot stand in an equation")),
        })
    }

    /// From 0, for an index that counts from 1.
    pub fn position(&self, index: &Expression, length: usize) -> Result<usize> {
        let position = self.value(index)?.fixed(&index.span)?;
        let outside = || index.span.error(format!("the index {position} is not in 1:{length}"));
        usize::try_from(position)
            .ok()
            .filter(|at| (1..=length).contains(at))
            .map(|at| at - 1)
            .ok_or_else(outside)
    }

    fn operation(&self, operator: &str, [left, right]: &[Expression; 2], span: &Span) -> Result<Datum<'a>> {
        let text = |side: &Expression| match &side.form {
            Form::Text(text) => Ok(Err(text.clone())),
            _ => self
                .value(side)
                .map(|datum| if let Datum::Text(text) = datum { Err(text.into()) } else { Ok(datum) }),
        };
        let first = text(left)?;
        let known = first
            .as_ref()
            .ok()
            .and_then(|datum| datum.term(span).ok()?.as_constant())
            .map(|value| value != 0.0);
        if let (Some(truth @ false), "and") | (Some(truth @ true), "or") = (known, operator) {
            return Ok(Datum::number(f64::from(truth)));
        }
        match (first, text(right)?, lookup(&OPERATORS, operator)) {
            (Err(a), Err(b), Some(Binary::Equal | Binary::NotEqual)) => {
                Ok(Datum::number(f64::from((a == b) == (operator == "=="))))
            }
            (Ok(a), Ok(b), Some(operation)) => {
                Ok(Datum::Term(Term::binary(operation, a.term(&left.span)?, b.term(&right.span)?)))
            }
            _ => Err(span.error("among equations, strings can only be compared for equality")),
        }
    }

    fn builtin(&self, name: &str, arguments: &[Argument], span: &Span) -> Result<Datum<'a>> {
        let values =
            arguments.iter().map(|argument| self.value(&argument.value)).collect::<Result<Vec<_>>>()?;
        let (number, binary, unary) = (Term::constant, Term::binary, Term::unary);
        let filled = |item: Datum<'a>, count: &Datum<'a>| {
            let count = count.fixed(span)?.max(0) as usize;
            self.spend(count, span).map(|()| Datum::List(Rc::new(vec![item; count])))
        };
        Ok(Datum::Term(match (name, &values[..]) {
            (_, [a]) if let Some(operation) = lookup(&FUNCTIONS, name) => unary(operation, a.term(span)?),
            (_, [a, b]) if let Some(operation) = lookup(&OPERATORS, name) => {
                binary(operation, a.term(span)?, b.term(span)?)
            }
            ("der", [a]) => a.term(span)?.derivative(),
            ("log10", [a]) => {
                binary(Binary::Divide, unary(Unary::Ln, a.term(span)?), number(std::f64::consts::LN_10))
            }
            ("round", [a]) => {
                let size =
                    unary(Unary::Floor, binary(Binary::Add, unary(Unary::Abs, a.term(span)?), number(0.5)));
                binary(Binary::Multiply, unary(Unary::Sign, a.term(span)?), size)
            }
            ("mod", [a, b]) => {
                let (a, b) = (a.term(span)?, b.term(span)?);
                let whole = unary(Unary::Floor, binary(Binary::Divide, a.clone(), b.clone()));
                binary(Binary::Subtract, a, binary(Binary::Multiply, whole, b))
            }
            ("div", [a, b]) => {
                let (a, b) = (a.term(span)?, b.term(span)?);
                binary(
                    Binary::Divide,
                    binary(Binary::Subtract, a.clone(), binary(Binary::Remainder, a, b.clone())),
                    b,
                )
            }
            ("size", [all]) => number(all.items(span)?.len() as f64),
            ("sum", [all]) => {
                total(all.items(span)?.iter().map(|item| item.term(span)).collect::<Result<_>>()?)
            }
            ("zeros", [count]) => return filled(Datum::number(0.0), count),
            ("fill", [item, count]) => return filled(item.clone(), count),
            _ => {
                let hint = "equations hold at every instant; draw and change things in the body of a `when`";
                return Err(span.error(format!("`{name}` cannot be used among equations")).with_hint(hint));
            }
        }))
    }
}

pub fn total(terms: Vec<Term>) -> Term {
    terms
        .into_iter()
        .reduce(|sum, term| Term::binary(Binary::Add, sum, term))
        .unwrap_or_else(|| Term::constant(0.0))
}
