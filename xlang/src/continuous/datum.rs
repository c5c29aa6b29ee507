//! The value of an expression among equations: terms, in the shape of its type.

use graphwright_engine::text::{Result, Span};
use graphwright_engine::value::Value;
use graphwright_equations::Term;
use indexmap::IndexMap;
use std::rc::Rc;

#[derive(Clone)]
pub enum Datum<'a> {
    /// A number, or a bool as 0 or 1.
    Term(Term),
    /// The variable with this number.
    Variable(usize),
    /// A string or the value of an enum, which is always known before the run.
    Text(&'a str),
    List(Rc<Vec<Datum<'a>>>),
    Record(Rc<IndexMap<&'a str, Datum<'a>>>),
}

impl<'a> Datum<'a> {
    pub fn number(value: f64) -> Self {
        Self::Term(Term::constant(value))
    }

    /// The value of a parameter. A map has no use in equations, and is empty here.
    pub fn constant(value: &'a Value) -> Self {
        match value {
            Value::Bool(value) => Self::number(f64::from(*value)),
            Value::Int(value) => Self::number(*value as f64),
            Value::Float(value) => Self::number(*value),
            Value::Str(text) => Self::Text(text),
            Value::List(items) => Self::List(Rc::new(items.iter().map(Self::constant).collect())),
            Value::Record(record) => Self::Record(Rc::new(
                record.fields().map(|(name, _, value)| (name.as_str(), Self::constant(value))).collect(),
            )),
            _ => Self::Record(Rc::default()),
        }
    }

    pub fn term(&self, span: &Span) -> Result<Term> {
        match self {
            Self::Term(term) => Ok(term.clone()),
            Self::Variable(number) => Ok(Term::variable(*number)),
            _ => Err(span
                .error("among equations, this must be a number or a bool")
                .with_hint("go through an array with `for`")),
        }
    }

    /// A whole number that is known before the run.
    pub fn fixed(&self, span: &Span) -> Result<i64> {
        let unknown = || {
            span.error("among equations, this must be known before the run")
                .with_hint("use only parameters in it")
        };
        self.term(span)?.as_constant().map(|value| value as i64).ok_or_else(unknown)
    }

    pub fn items(&self, span: &Span) -> Result<&Rc<Vec<Self>>> {
        if let Self::List(items) = self {
            Ok(items)
        } else {
            Err(span.error("among equations, this must be an array"))
        }
    }

    pub fn field(&self, name: &str) -> Option<&Self> {
        if let Self::Record(fields) = self { fields.get(name) } else { None }
    }

    /// Its numbers, in order.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::List(items) => items.iter().flat_map(Self::leaves).collect(),
            Self::Record(fields) => fields.values().flat_map(Self::leaves).collect(),
            leaf => vec![leaf],
        }
    }

    /// Its numbers beside those of `other`, which must have as many.
    pub fn paired(&self, other: &Self, span: &Span) -> Result<Vec<[Term; 2]>> {
        let (left, right) = (self.leaves(), other.leaves());
        if left.len() != right.len() {
            return Err(span.error(format!(
                "one side has {} values, and the other {}",
                left.len(),
                right.len()
            )));
        }
        left.into_iter().zip(right).map(|(left, right)| Ok([left.term(span)?, right.term(span)?])).collect()
    }

    /// This where `condition` holds, and otherwise `other`.
    pub fn or_else(&self, condition: &Term, other: &Self, span: &Span) -> Result<Self> {
        Ok(match (condition.as_constant(), self, other) {
            (Some(0.0), ..) => other.clone(),
            (Some(_), ..) => self.clone(),
            (_, Self::List(yes), Self::List(no)) if yes.len() == no.len() => {
                let items = yes.iter().zip(no.iter()).map(|(yes, no)| yes.or_else(condition, no, span));
                Self::List(Rc::new(items.collect::<Result<_>>()?))
            }
            (_, Self::Record(yes), Self::Record(no)) => {
                let fields = yes
                    .iter()
                    .zip(no.values())
                    .map(|((name, yes), no)| Ok((*name, yes.or_else(condition, no, span)?)));
                Self::Record(Rc::new(fields.collect::<Result<_>>()?))
            }
            _ => Self::Term(Term::choose(condition.clone(), self.term(span)?, other.term(span)?)),
        })
    }
}
