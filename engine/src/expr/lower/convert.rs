//! Which types fit which, and the conversions between them.

use super::Lowerer;
use crate::expr::syntax::{Ast, Form};
use crate::expr::{Expr, Kind, Root, Step};
use crate::text::yaml::is_name;
use crate::text::{Diagnostic, Result, Span};
use crate::value::{Shape, Type, Value};
use graphwright_runtime::Text;

/// The one type that values of both types can have.
pub fn join(a: Type, b: Type) -> Option<Type> {
    use Type::*;
    Some(match (a, b) {
        _ if a == b => a,
        (Never, other) | (other, Never) | (Unknown, other) | (other, Unknown) => other,
        (Int, Float) | (Float, Int) => Float,
        (Str | Enum(_), Str | Enum(_)) => Str,
        (List(a), List(b)) => Type::list(join(*a, *b)?),
        (Map(a), Map(b)) => Type::map(join(*a, *b)?),
        (Map(item), Record(shape)) | (Record(shape), Map(item)) => {
            Type::map(join(*item, field_type(shape)?)?)
        }
        (Record(a), Record(b)) => {
            let field = |(name, ty): &(Text, Type)| Some((name.clone(), join(*ty, b.find(name)?.1)?));
            let fields = a.fields().iter().map(field).collect::<Option<Vec<_>>>();
            match fields.filter(|fields| fields.len() == b.fields().len()) {
                Some(fields) => Record(Shape::new(fields)),
                None => Type::map(join(field_type(a)?, field_type(b)?)?),
            }
        }
        (AnyRecord, Record(_)) | (Record(_), AnyRecord) => AnyRecord,
        (Node(a), Node(b)) => Node(a.iter().chain(b.iter()).collect()),
        _ => return None,
    })
}

/// The type of the items, if a record is taken as a map.
pub fn field_type(shape: Shape) -> Option<Type> {
    shape.fields().iter().try_fold(Type::Unknown, |item, (_, ty)| join(item, *ty))
}

/// The type with ints for whatever it leaves open.
pub fn closed(ty: Type) -> Type {
    match ty {
        Type::Unknown => Type::Int,
        Type::List(item) => Type::list(closed(*item)),
        Type::Map(item) => Type::map(closed(*item)),
        Type::Record(shape) => Type::Record(Shape::new(
            shape.fields().iter().map(|(name, ty)| (name.clone(), closed(*ty))).collect(),
        )),
        other => other,
    }
}

/// `whole`, if the list or map at the end of `path` held items of this type.
fn with_items(whole: Type, path: &[Step], item: Type) -> Option<Type> {
    let inner = |part| path.get(1..).map_or(Some(item), |rest| with_items(part, rest, item));
    match (whole, path.first()) {
        (Type::List(part), _) => inner(*part).map(Type::list),
        (Type::Map(part), _) => inner(*part).map(Type::map),
        (Type::Record(shape), Some(&Step::Field(index))) => {
            let mut fields = shape.fields().to_vec();
            fields[usize::from(index)].1 = inner(fields[usize::from(index)].1)?;
            Some(Type::Record(Shape::new(fields)))
        }
        _ => None,
    }
}

/// Whether the values of one type are, as they stand, values of another.
pub fn is_kind_of(from: Type, to: Type) -> bool {
    match (from, to) {
        (Type::Enum(_), Type::Str) | (Type::Record(_), Type::AnyRecord) => true,
        (Type::Code(generated), Type::Code(_)) if generated.name.is_empty() => true,
        (Type::Node(from), Type::Node(to)) => from.is_subset(to),
        (Type::List(from), Type::List(to)) | (Type::Map(from), Type::Map(to)) => is_kind_of(*from, *to),
        _ => from == to,
    }
}

/// Code that is to fill in a record with the one field `value` may give that value alone. If it
/// does, this is the field's type.
fn stands_for_field(given: Type, wanted: Type) -> Option<Type> {
    let Type::Record(wanted) = wanted else { return None };
    wanted.as_single().filter(|&field| match (given, field) {
        (Type::Record(given), Type::Record(own)) => {
            given.as_single().is_none()
                || own.as_single().is_some_and(|_| !matches!(given.as_single(), Some(Type::Record(_))))
        }
        (Type::Record(given), Type::Map(_)) => given.as_single().is_none(),
        (Type::Record(_) | Type::Unit | Type::Never | Type::Unknown, _) => false,
        _ => true,
    })
}

fn mismatch(span: &Span, from: Type, to: Type) -> Diagnostic {
    let error = span.error(format!("expected {}, found {}", to.describe(), from.describe()));
    match (from, to) {
        (Type::Float, Type::Int) => error.with_hint(
            "to make a variable a float, start it as one, such as `0.0`; to drop the fraction, use `to_int`",
        ),
        (Type::Unit, _) => error
            .with_hint("end with an expression; an `if` needs an `else` of the same type, and `==` compares"),
        (Type::Int | Type::Float, Type::Bool) => {
            error.with_hint("compare it, as in `x != 0`, or write `true` or `false`")
        }
        (_, Type::Str) => error.with_hint("`to_string(x)` gives the text of a value"),
        (_, Type::List(_)) if !matches!(from, Type::List(_)) => error
            .with_hint("`push` adds one item to a list, as in `list.push(x)`, and `[x]` is a list of one"),
        _ => error.with_hint("a variable or an attribute keeps one type"),
    }
}

impl Lowerer<'_> {
    /// Makes `expr` a value of type `to`. Any value can be dropped, which makes it [`Type::Unit`].
    pub(super) fn convert(&mut self, expr: Expr, to: Type) -> Result<Expr> {
        let Expr { kind, ty: from, span } = expr;
        if from == Type::Unknown || to == Type::Unknown {
            let postponed = self.postponed(&span);
            return Ok(Expr { ty: to, ..postponed });
        }
        let kind = match (kind, to) {
            // The block keeps the shape, which the record is built by.
            (kind, Type::AnyRecord) if matches!(from, Type::Record(_)) => {
                savable(from, &span)?;
                Kind::Block(vec![Expr::new(kind, from, &span)])
            }
            (kind, _) if is_kind_of(from, to) => kind,
            (kind, Type::Unit) => Kind::Block(vec![Expr::new(kind, from, &span)]),
            (Kind::If(parts), _) if from != Type::Unit => {
                let [condition, yes, no] = *parts;
                Kind::If(Box::new([condition, self.convert(yes, to)?, self.convert(no, to)?]))
            }
            (Kind::Block(mut statements), _) if from != Type::Unit && from != Type::Never => {
                let last = statements.pop().map(|last| self.convert(last, to)).transpose()?;
                Kind::Block(statements.into_iter().chain(last).collect())
            }
            // It never gives a value, so the block never needs one.
            (kind, _) if from == Type::Never => Kind::Block(vec![Expr::new(kind, from, &span)]),
            (Kind::Constant(Value::Int(value)), Type::Float) => Kind::Constant(Value::Float(value as f64)),
            (kind, Type::Float) if from == Type::Int => Kind::ToFloat(Box::new(Expr::new(kind, from, &span))),
            (Kind::Constant(Value::Str(text)), Type::Enum(choices)) => {
                if !choices.values.contains(&text) {
                    return Err(span
                        .error(format!("{text:?} is not a value of {to}"))
                        .suggesting(&text, &choices.values));
                }
                Kind::Constant(Value::Str(text))
            }
            (kind, Type::Enum(_)) if from.is_text() => Kind::ToEnum(Box::new(Expr::new(kind, from, &span))),
            (Kind::List(items), Type::List(item)) => {
                Kind::List(items.into_iter().map(|each| self.convert(each, *item)).collect::<Result<_>>()?)
            }
            (Kind::Map(entries), Type::Map(item)) => {
                let entries = entries.into_iter().map(|(key, each)| Ok((key, self.convert(each, *item)?)));
                Kind::Map(entries.collect::<Result<_>>()?)
            }
            (Kind::Record(fields), Type::Map(_) | Type::Record(_)) => {
                self.reshape(fields, from, to, None, &span)?
            }
            (kind, _) => {
                let expr = Expr::new(kind, from, &span);
                return if self.learn(&expr, to) {
                    Ok(Expr { ty: to, ..expr })
                } else {
                    Err(mismatch(&span, from, to))
                };
            }
        };
        Ok(Expr { kind, ty: to, span })
    }

    /// Lowers what a routine gives. A record that is written out there may leave fields as they are
    /// in the record to fill in, and a branch without a value leaves them all.
    pub(super) fn result(&mut self, ast: &Ast) -> Result<Expr> {
        let Some(index) = self.frame.locals.iter().position(|local| local.name.is_empty()) else {
            return self.expr(ast);
        };
        let (to, span) = (self.frame.locals[index].ty, &ast.span);
        let template = Expr::new(Kind::Local(index as u16), to, span);
        match &ast.form {
            Form::Block(statements) if statements.is_empty() => Ok(template),
            Form::Literal(Value::Unit) => Ok(template),
            Form::Block(statements) => self.block(statements, Self::result, span),
            Form::If(parts) => self.branch(parts, Self::result, span),
            Form::Switch(value, arms) => self.switch(value, arms, Self::result, span),
            _ => match self.expr(ast)? {
                value if let Some(ty) = stands_for_field(value.ty, to) => {
                    Ok(Expr::new(Kind::Record(vec![(0, self.convert(value, ty)?)]), to, span))
                }
                Expr { kind: Kind::Record(fields), ty, .. } => {
                    Ok(Expr::new(self.reshape(fields, ty, to, Some(&template), span)?, to, span))
                }
                other => self.convert(other, to),
            },
        }
    }

    /// Makes a record that is written out a map, or a record of another shape.
    fn reshape(
        &mut self,
        fields: Vec<(u16, Expr)>,
        from: Type,
        to: Type,
        template: Option<&Expr>,
        span: &Span,
    ) -> Result<Kind> {
        let Type::Record(written) = from else { return Err(mismatch(span, from, to)) };
        let named = fields.into_iter().map(|(index, value)| (&written.fields()[usize::from(index)].0, value));
        let shape = match to {
            Type::Record(shape) => shape,
            Type::Map(item) => {
                let entries = named.map(|(key, value)| Ok((key.clone(), self.convert(value, *item)?)));
                return Ok(Kind::Map(entries.collect::<Result<_>>()?));
            }
            _ => return Err(mismatch(span, from, to)),
        };
        let mut fields = Vec::new();
        for (name, value) in named {
            let unknown = || {
                value
                    .span
                    .error(format!("there is no field `{name}` in {to}"))
                    .suggesting(name, shape.names())
            };
            let (index, ty) = shape.find(name).ok_or_else(unknown)?;
            fields.push((index as u16, self.convert(value, ty)?));
        }
        for (index, (name, ty)) in
            (0..).zip(shape.fields()).filter(|(_, (name, _))| written.find(name).is_none())
        {
            let missing = || {
                span.error(format!("the field `{name}` is missing")).with_hint(format!("the record is {to}"))
            };
            let template = template.ok_or_else(missing)?;
            fields.push((index, Expr::new(Kind::Field(Box::new(template.clone()), index), *ty, span)));
        }
        Ok(Kind::Record(fields))
    }

    /// Notes that `expr`, a local or a part of one, should have had type `ty` from its `let` on.
    /// False unless that only fills in what was open: the items of an empty list or map, or
    /// whether `#{...}` is a record or a map.
    pub(super) fn learn(&mut self, expr: &Expr, ty: Type) -> bool {
        let is_open = |ty| matches!(ty, Type::Unknown | Type::Record(_));
        if ty == expr.ty || !expr.ty.mentions(&is_open) || join(ty, expr.ty) != Some(ty) {
            return false;
        }
        match (&expr.kind, expr.children().first().map(|whole| (*whole, whole.ty))) {
            (Kind::Local(index), _) => {
                let local = &mut self.frame.locals[usize::from(*index)];
                let Some(site) = local.site else { return false };
                local.ty = ty;
                self.has_learnt |=
                    self.learnt.insert((site, self.frame.argument_types.clone()), ty) != Some(ty);
                true
            }
            // An item that is taken out of a local.
            (Kind::Mutate(_, place, _), _) => {
                let Root::Local(index) = place.root else { return false };
                let local =
                    Expr::new(Kind::Local(index), self.frame.locals[usize::from(index)].ty, &expr.span);
                with_items(local.ty, &place.path, ty).is_some_and(|whole| self.learn(&local, whole))
            }
            (Kind::Item(_), Some((whole, Type::List(_)))) => self.learn(whole, Type::list(ty)),
            (Kind::Item(_), Some((whole, Type::Map(_)))) => self.learn(whole, Type::map(ty)),
            (Kind::Field(_, index), Some((whole, Type::Record(shape)))) => {
                let mut fields = shape.fields().to_vec();
                fields[usize::from(*index)].1 = ty;
                self.learn(whole, Type::Record(Shape::new(fields)))
            }
            _ => false,
        }
    }

    pub(super) fn list(&mut self, items: Vec<Expr>, span: &Span) -> Result<Expr> {
        let mut ty = self.no_items(span);
        for item in &items {
            storable(item)?;
            let differs = || mismatch(&item.span, item.ty, ty).with_hint("the items of a list have one type");
            ty = join(ty, item.ty).ok_or_else(differs)?;
        }
        let items = items.into_iter().map(|item| self.convert(item, ty)).collect::<Result<_>>()?;
        Ok(Expr::new(Kind::List(items), Type::list(ty), span))
    }

    pub(super) fn record(&mut self, entries: &[(Text, Ast)], span: &Span) -> Result<Expr> {
        let (mut shape, mut fields) = (Vec::new(), Vec::new());
        for (index, (name, value)) in (0..).zip(entries) {
            let value = self.expr(value)?;
            shape.push((name.clone(), storable(&value)?));
            fields.push((index, value));
        }
        Ok(Expr::new(Kind::Record(fields), Type::Record(Shape::new(shape)), span))
    }

    pub(super) fn concat(&mut self, parts: Vec<Expr>, span: &Span) -> Result<Expr> {
        for part in &parts {
            printable(part)?;
        }
        Ok(Expr::new(Kind::Concat(parts), Type::Str, span))
    }
}

/// The type of a value that is to be kept in a variable, a list or a record.
pub fn storable(expr: &Expr) -> Result<Type> {
    match expr.ty {
        Type::Unit | Type::Never => Err(expr.span.error("this gives no value").with_hint(
            "a variable starts with a value, and an `if` that gives one needs an `else` of the same type",
        )),
        ty => ty.within_limits().map_err(|error| error.at(&expr.span)),
    }
}

/// Refuses a record that a model file could not hold.
fn savable(record: Type, span: &Span) -> Result<()> {
    let is_unfit = |ty| match ty {
        Type::Record(shape) => {
            shape.fields().iter().any(|(name, ty)| !is_name(name) || *ty == Type::AnyRecord)
        }
        Type::List(item) => *item == Type::AnyRecord,
        _ => ty.is_element() || matches!(ty, Type::Code(_)),
    };
    if record.mentions(&is_unfit) {
        return Err(span.error(format!("a model cannot hold the record {record}")).with_hint(
            "its fields need plain names, and cannot hold nodes, edges, code or `record` attributes",
        ));
    }
    Ok(())
}

pub fn printable(expr: &Expr) -> Result<()> {
    if storable(expr)?.mentions(&Type::is_element) {
        return Err(expr
            .span
            .error("a node or an edge has no text")
            .with_hint("`id(node)` gives the id of a node"));
    }
    Ok(())
}
