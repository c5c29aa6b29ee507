//! Reading: names, attributes, fields and items.

use super::convert::field_type;
use super::{Binding, Lowerer, after, literal};
use crate::expr::syntax::Ast;
use crate::expr::{AttributeOf, Expr, Holder, Kind};
use crate::text::{Diagnostic, Result, Span};
use crate::value::{Type, Value, intern};

const CONSTANTS: [(&str, f64); 3] =
    [("INF", f64::INFINITY), ("PI", std::f64::consts::PI), ("E", std::f64::consts::E)];

pub fn constant(name: &str, span: &Span) -> Option<Expr> {
    CONSTANTS.iter().find(|(other, _)| *other == name).map(|(_, value)| literal(Value::Float(*value), span))
}

impl Lowerer<'_> {
    fn outer_names(&self) -> impl DoubleEndedIterator<Item = &(String, Binding)> {
        let names = self.scope.names.iter();
        names.filter(|(_, binding)| !self.frame.is_function || matches!(binding, Binding::Parameter(..)))
    }

    pub(super) fn name(&mut self, name: &str, span: &Span) -> Result<Expr> {
        let mut locals =
            self.frame.visible.iter().rev().map(|&index| (index, &self.frame.locals[usize::from(index)]));
        let local = locals.find(|(_, local)| local.name == name);
        let local = local.map(|(index, local)| (index, Expr::new(Kind::Local(index), local.ty, span)));
        let is_argument =
            |index: u16| usize::from(index) < self.frame.argument_types.len() && !self.frame.is_function;
        if let Some((_, local)) = local.as_ref().filter(|(index, _)| !is_argument(*index)) {
            return Ok(local.clone());
        }
        if let Some(field) = self.scope_field(name, span)? {
            let clash = || {
                span.error(format!(
                    "`{name}` is declared in the model, but this code is also given a `{name}`"
                ))
            };
            return if local.is_some() {
                Err(clash().with_hint("rename the one in the model"))
            } else {
                Ok(field)
            };
        }
        let bound =
            self.outer_names().rev().find(|(other, _)| other == name).map(|(_, binding)| match *binding {
                Binding::Element(register, ty @ Type::Node(_)) => Expr::new(Kind::Node(register), ty, span),
                Binding::Element(register, ty) => Expr::new(Kind::Edge(register), ty, span),
                Binding::Value(register, ty) => Expr::new(Kind::Variable(register), ty, span),
                Binding::Parameter(index, ty) => Expr::new(Kind::Parameter(index), ty, span),
                Binding::Record { index, shape, .. } => {
                    Expr::new(Kind::Scope(index), Type::Record(shape), span)
                }
            });
        let found = local.map(|(_, local)| local).or(bound).or_else(|| constant(name, span));
        found.ok_or_else(|| self.unknown_name(name, span))
    }

    fn scope_field(&self, name: &str, span: &Span) -> Result<Option<Expr>> {
        let mut fields = self.outer_names().filter_map(|(record, binding)| match binding {
            Binding::Record { index, shape, .. } => Some((record, *index, shape.find(name)?)),
            _ => None,
        });
        let Some((first, record, (field, ty))) = fields.next() else { return Ok(None) };
        match fields.next() {
            Some((second, ..)) => Err(span
                .error(format!("`{name}` is in both `{first}` and `{second}`"))
                .with_hint(format!("write `{first}.{name}` or `{second}.{name}`, or rename one"))),
            None => Ok(Some(Expr::new(Kind::ScopeField(record, field as u16), ty, span))),
        }
    }

    fn unknown_name(&self, name: &str, span: &Span) -> Diagnostic {
        let locals =
            self.frame.visible.iter().map(|&index| self.frame.locals[usize::from(index)].name.as_str());
        let outer = self.outer_names().flat_map(|(name, binding)| match binding {
            Binding::Record { shape, .. } => shape.names().collect(),
            _ => vec![name.as_str()],
        });
        let known =
            locals.chain(outer).filter(|name| name.starts_with(|c: char| c.is_alphabetic() || c == '_'));
        let error = span.error(format!("unknown variable `{name}`")).suggesting(name, known);
        let (text, range) = (&span.file.text, span.range());
        if name.eq_ignore_ascii_case("true") || name.eq_ignore_ascii_case("false") {
            error.with_hint(format!("write `{}`", name.to_lowercase()))
        } else if text[..range.start].ends_with('"') && text[range.end..].starts_with('"') {
            error
                .with_note(format!("YAML has removed these quotes; a string in code is written '\"{name}\"'"))
        } else if self.is_enum_value(name) {
            error.with_hint(format!("the value of an enum is written in quotes: `\"{name}\"`"))
        } else if self.frame.is_function {
            error.with_note("a function sees only its arguments, so pass it what it needs")
        } else if error.hint.is_none() {
            error.with_hint("declare it first")
        } else {
            error
        }
    }

    /// Whether an attribute, a parameter or a field in scope can have this value.
    fn is_enum_value(&self, name: &str) -> bool {
        let attributes = self.scope.metamodel.iter().flat_map(|it| &it.attributes).map(|it| it.ty);
        let bound = self.scope.names.iter().map(|(_, binding)| match *binding {
            Binding::Record { shape, .. } => Type::Record(shape),
            Binding::Element(_, ty) | Binding::Value(_, ty) | Binding::Parameter(_, ty) => ty,
        });
        let has_it = |ty| matches!(ty, Type::Enum(choices) if choices.values.iter().any(|it| it == name));
        attributes.chain(bound).any(|ty| ty.mentions(&has_it))
    }

    /// `object.name`, or `object["name"]`.
    pub(super) fn member(&mut self, object: Expr, name: &str, span: &Span) -> Result<Expr> {
        match object.ty {
            Type::Unknown => Ok(self.postponed(span)),
            Type::Node(_) | Type::Edge(_) => self.attribute(object, name, span),
            Type::Record(shape) => match (shape.find(name), &object.kind) {
                (Some((index, ty)), Kind::Scope(record)) => {
                    Ok(Expr::new(Kind::ScopeField(*record, index as u16), ty, span))
                }
                (Some((index, ty)), _) => {
                    Ok(Expr::new(Kind::Field(Box::new(object), index as u16), ty, span))
                }
                (None, _) if shape.fields().is_empty() && self.learn(&object, Type::map(Type::Unknown)) => {
                    self.member(Expr { ty: Type::map(Type::Unknown), ..object }, name, span)
                }
                (None, _) => Err(span
                    .error(format!("there is no field `{name}` in {}", object.ty))
                    .suggesting(name, shape.names())),
            },
            Type::Map(_) => self.item(object, literal(Value::Str(intern(name)), span), span),
            Type::AnyRecord => Err(span
                .error("only the model knows the fields of this record")
                .with_hint("a rule can copy it, `fill` it, trace it, or `run` code on it")),
            _ if matches!(name, "len" | "is_empty") => self.apply(name, vec![object], span),
            other => Err(span
                .error(format!("{} has no field `{name}`", other.describe()))
                .with_hint(format!("a function is called as `.{name}()`"))),
        }
    }

    fn attribute(&mut self, object: Expr, name: &str, span: &Span) -> Result<Expr> {
        let metamodel = self.metamodel(span)?;
        let id = match metamodel.attribute(object.ty, name) {
            Ok(id) => id,
            Err(error) => return self.follow(object, name, span).ok_or_else(|| error.at(span)),
        };
        let mut setup = Vec::new();
        let holder = match object.kind {
            Kind::Node(register) => Holder::Node(register),
            Kind::Edge(register) => Holder::Edge(register),
            Kind::Local(index) => Holder::Local(index),
            _ => {
                self.keep(object, &mut setup);
                Holder::Local(self.frame.locals.len() as u16 - 1)
            }
        };
        let attribute = AttributeOf { holder, id, slot: metamodel[id].slot };
        Ok(after(setup, Expr::new(Kind::Attribute(attribute), metamodel[id].ty, span)))
    }

    pub(super) fn index(&mut self, object: &Ast, index: &Ast, span: &Span) -> Result<Expr> {
        let (object, index) = (self.expr(object)?, self.expr(index)?);
        match (object.ty, &index.kind) {
            (Type::Node(_) | Type::Edge(_) | Type::AnyRecord, Kind::Constant(Value::Str(name))) => {
                self.member(object, name, span)
            }
            (Type::Record(shape), Kind::Constant(Value::Str(name))) if shape.find(name).is_some() => {
                self.member(object, name, span)
            }
            _ => self.item(object, index, span),
        }
    }

    /// A record that is used as a map becomes one, if it is written out or held by a local.
    pub(super) fn as_map(&mut self, expr: Expr) -> Result<Expr> {
        let Type::Record(shape) = expr.ty else { return Ok(expr) };
        let (span, ty) = (expr.span.clone(), expr.ty);
        let item = if shape.fields().is_empty() { Some(self.no_items(&span)) } else { field_type(shape) };
        item.and_then(|item| self.convert(expr, Type::map(item)).ok()).ok_or_else(|| {
            span.error(format!("this is a record {ty}, with fixed fields"))
                .with_hint("for keys that vary, declare a map, as in `{type: map<int>}`")
        })
    }

    pub(super) fn item(&mut self, object: Expr, index: Expr, span: &Span) -> Result<Expr> {
        let object = self.as_map(object)?;
        let (index, ty) = match object.ty {
            Type::Unknown => return Ok(self.postponed(span)),
            Type::List(item) => (self.convert(index, Type::Int)?, *item),
            Type::Map(item) => (self.convert(index, Type::Str)?, *item),
            other => {
                let hint =
                    "lists and maps have items; `sub_string(text, start, length)` takes a string apart";
                return Err(span
                    .error(format!("{} cannot be indexed like this", other.describe()))
                    .with_hint(hint));
            }
        };
        Ok(Expr::new(Kind::Item(Box::new([object, index])), ty, span))
    }
}
