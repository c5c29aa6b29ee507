//! Expressions. The engine checks their types; those of variables are followed here, since an index means
//! another thing for a list than for a map.

use super::marks::{self, EFFECT};
use super::{Translator, quoted};
use crate::syntax::{Expression, Form};
use crate::types::{Type, fields};
use graphwright_engine::text::{Result, Span};

pub struct Translated<'a> {
    pub code: String,
    pub ty: Option<Type<'a>>,
}

/// The engine sees an enum as a string and a record as its fields, so it cannot tell their classes apart.
fn same_class(wanted: Option<&Type<'_>>, found: Option<&Type<'_>>, span: &Span) -> Result<()> {
    match (wanted, found) {
        (Some(Type::List(wanted)), Some(Type::List(found))) => same_class(Some(wanted), Some(found), span),
        (Some(wanted), Some(found))
            if [wanted, found].iter().any(|ty| matches!(ty, Type::Enum(_) | Type::Record(_)))
                && wanted.text() != found.text() =>
        {
            let error = span.error(format!(
                "expected a value of type {}, found one of type {}",
                wanted.text(),
                found.text()
            ));
            Err(error.with_hint(
                "the value of an enum is written `Enum.value`, and a record `Record(field = ...)`",
            ))
        }
        _ => Ok(()),
    }
}

impl<'a> Translator<'a> {
    pub(super) fn mark(&self, span: &Span) -> String {
        marks::place(self.class.model, span)
    }

    pub fn code(&mut self, expression: &Expression) -> Result<String> {
        self.expression(expression).map(|translated| translated.code)
    }

    /// As [`Self::code`], for a value that goes where `wanted` is needed.
    pub(super) fn code_for(&mut self, expression: &Expression, wanted: Option<&Type<'a>>) -> Result<String> {
        match (expression.as_call(), wanted) {
            (Some(("fill", [item, count])), Some(Type::List(ty)))
                if self.at.class_named("fill").is_none() =>
            {
                Ok(format!("__filled({}, {})", self.fitted(&item.value, ty)?, self.size(&count.value)?))
            }
            _ => {
                let Translated { code, ty } = self.expression(expression)?;
                same_class(wanted, ty.as_ref(), &expression.span).map(|()| code)
            }
        }
    }

    /// The value, which must have the type `wanted` or convert to it.
    pub(super) fn fitted(&mut self, expression: &Expression, wanted: &Type<'a>) -> Result<String> {
        let (blank, code) = (self.blank(wanted)?, self.code_for(expression, Some(wanted))?);
        Ok(format!("{{ let __v = {blank}; __v = {code}; __v }}"))
    }

    pub(super) fn size(&mut self, size: &Expression) -> Result<String> {
        let (code, mark) = (self.code(size)?, self.mark(&size.span));
        Ok(format!(
            "{{ let __n = 0; __n = {code}; if __n < 0 {{ {mark}throw `the size is ${{__n}}`; }} __n }}"
        ))
    }

    pub(super) fn expression(&mut self, expression: &Expression) -> Result<Translated<'a>> {
        crate::deep(|| self.translate(expression))
    }

    fn translate(&mut self, expression: &Expression) -> Result<Translated<'a>> {
        let (span, mark) = (&expression.span, self.mark(&expression.span));
        let (code, ty) = match &expression.form {
            Form::Int(value) => (format!("{mark}{value}"), Some(Type::Int)),
            Form::Real(value) => (format!("{mark}{value:.17e}"), Some(Type::Real)),
            Form::Bool(value) => (format!("{mark}{value}"), Some(Type::Bool)),
            Form::Text(text) => (format!("{mark}{}", quoted(text)), Some(Type::Text)),
            Form::Name(name) => self.variable(name, span).map(|it| (format!("{mark}{}", it.code), it.ty))?,
            Form::Field(object, name) => return self.field(object, name, span),
            Form::Index(pair) => return self.index(&pair[0], &pair[1]),
            Form::Call(callee, arguments) => return self.call(callee, arguments),
            Form::Unary(operator, operand) => (
                format!("({mark}{}({}))", if *operator == "not" { "!" } else { "-" }, self.code(operand)?),
                None,
            ),
            Form::Binary(..) => (format!("({})", self.operation(expression)?), None),
            Form::If(parts) => {
                let (test, yes, no) =
                    (self.code(&parts[0])?, self.expression(&parts[1])?, self.code(&parts[2])?);
                (format!("({mark}if {test} {{ {} }} else {{ {no} }})", yes.code), yes.ty)
            }
            Form::Array(items) => {
                let items = items.iter().map(|item| self.expression(item)).collect::<Result<Vec<_>>>()?;
                let ty = items.first().and_then(|item| item.ty.clone()).map(|ty| Type::List(Box::new(ty)));
                let codes: Vec<_> = items.into_iter().map(|item| item.code).collect();
                (format!("{mark}[{}]", codes.join(", ")), ty)
            }
            Form::Tuple(_) => {
                let error = span.error("a list in round brackets stands only before the `=` of a call");
                return Err(error.with_hint("an array is written `{1, 2}`"));
            }
            Form::Range(_) => return Err(span.error("a range stands only in `for`")),
        };
        Ok(Translated { code, ty })
    }

    /// Without brackets around it, so that a long sum does not nest.
    fn operation(&mut self, expression: &Expression) -> Result<String> {
        let Form::Binary(operator, pair) = &expression.form else { return self.code(expression) };
        if let "==" | "!=" = *operator {
            let (left, mark) = (self.expression(&pair[0])?, self.mark(&expression.span));
            return Ok(format!(
                "{} {mark}{operator} {}",
                left.code,
                self.code_for(&pair[1], left.ty.as_ref())?
            ));
        }
        let level =
            |operator: &str| ["+-", "*/%", "and", "or"].iter().position(|level| level.contains(operator));
        let left = match &pair[0].form {
            Form::Binary(inner, _) if level(inner).is_some() && level(inner) == level(operator) => {
                crate::deep(|| self.operation(&pair[0]))?
            }
            _ => self.code(&pair[0])?,
        };
        let (mark, right) = (self.mark(&expression.span), self.code(&pair[1])?);
        Ok(match *operator {
            "/" => format!("{left} {mark}/ to_float({right})"),
            "^" => format!("{mark}to_float({left}) {mark}** {right}"),
            "and" => format!("{left} {mark}&& {right}"),
            "or" => format!("{left} {mark}|| {right}"),
            same => format!("{left} {mark}{same} {right}"),
        })
    }

    /// The class that `expression` names, unless a variable has its first name.
    pub(super) fn class_at(&self, expression: &Expression) -> Option<crate::node::Node<'a>> {
        let path = expression.path()?;
        self.at.class_named(&path).filter(|_| !self.is_variable(path.split('.').next().unwrap_or_default()))
    }

    fn field(&mut self, object: &Expression, name: &str, span: &Span) -> Result<Translated<'a>> {
        if let Some(class) = self.class_at(object) {
            let literals: Vec<_> = class.members_of("Literal").iter().map(|literal| literal.name()).collect();
            if !literals.contains(&name) {
                let error = span.error(format!("`{name}` is not a value of an enum {}", class.name()));
                return Err(error.suggesting(name, literals));
            }
            return Ok(Translated {
                code: format!("{}{}", self.mark(span), quoted(name)),
                ty: Some(Type::Enum(class)),
            });
        }
        let object = self.expression(object)?;
        let ty = match &object.ty {
            Some(Type::Record(class)) => {
                let fields = fields(*class);
                let unknown = || {
                    let error = span.error(format!("{} has no field `{name}`", class.name()));
                    error.suggesting(name, fields.iter().map(|field| field.name()))
                };
                Type::of(*fields.iter().find(|field| field.name() == name).ok_or_else(unknown)?)?
            }
            other => {
                let found = other
                    .as_ref()
                    .map_or_else(|| "this".into(), |ty| format!("a value of type {}", ty.text()));
                return Err(span.error(format!("{found} has no fields")).with_hint("only a record has"));
            }
        };
        Ok(Translated { code: format!("{}{}[{}]", object.code, self.mark(span), quoted(name)), ty: Some(ty) })
    }

    fn index(&mut self, object: &Expression, index: &Expression) -> Result<Translated<'a>> {
        let whole = self.expression(object)?;
        let (position, ty) = match &whole.ty {
            Some(Type::Map(pair)) => (self.key(index, &pair[0])?, Some(pair[1].clone())),
            Some(Type::List(item)) => (self.position(object, &whole.code, index, 0)?, Some((**item).clone())),
            None => (self.position(object, &whole.code, index, 0)?, None),
            Some(other) => {
                return Err(index.span.error(format!("a value of type {} has no items", other.text())));
            }
        };
        Ok(Translated { code: format!("{}{}[{position}]", whole.code, self.mark(&index.span)), ty })
    }

    /// The engine's maps have strings as keys.
    pub(super) fn key(&mut self, key: &Expression, ty: &Type<'a>) -> Result<String> {
        if *ty == Type::Int { Ok(format!("to_string({})", self.fitted(key, ty)?)) } else { self.code(key) }
    }

    /// X counts from 1 and the engine from 0. The last position is `slack` past the last item.
    pub(super) fn position(
        &mut self,
        list: &Expression,
        list_code: &str,
        index: &Expression,
        slack: u8,
    ) -> Result<String> {
        const LONGEST_REPEATED: usize = 2000;
        let mut has_call = false;
        list.walk(&mut |part| has_call |= matches!(part.form, Form::Call(..)));
        let (mark, index) = (self.mark(&index.span), self.code(index)?);
        // Where the list cannot be evaluated twice, the engine finds an index that is too large.
        let test = match has_call || list_code.len() > LONGEST_REPEATED {
            true => format!("if __i < 1 {{ {mark}throw `the index is ${{__i}}, and the first is 1`; }}"),
            false => format!(
                "let __n = {list_code}.len() + {slack}; \
                 if __i < 1 || __i > __n {{ {mark}throw `the index ${{__i}} is not in 1:${{__n}}`; }}"
            ),
        };
        Ok(format!("{{ let __i = 0; __i = {index}; {test} __i - 1 }}"))
    }

    /// Whether it names an array, whose size is fixed.
    pub(super) fn is_array(&mut self, target: &Expression) -> bool {
        matches!(&target.form, Form::Name(name) if self.variable(name, &target.span).is_ok_and(|it| it.is_array))
    }

    /// A variable, or a part of one, that is about to change.
    pub(super) fn target(&mut self, target: &Expression) -> Result<Translated<'a>> {
        let mut root = target;
        loop {
            root = match &root.form {
                Form::Field(object, _) => object,
                Form::Index(pair) => &pair[0],
                _ => break,
            };
        }
        let Form::Name(name) = &root.form else {
            return Err(target.span.error("only a variable can be changed"));
        };
        if !self.variable(name, &root.span)?.is_writable {
            let hint = "parameters, parts and the variable of a loop are fixed; declare a `value`";
            return Err(root.span.error(format!("`{name}` cannot be changed")).with_hint(hint));
        }
        let member = self.declared(name).filter(|_| self.locals.iter().all(|(local, _)| local != name));
        self.written.extend(member.map(|member| member.name()));
        let Translated { code, ty } = self.expression(target)?;
        Ok(Translated { code: format!("{}{code}", if member.is_some() { EFFECT } else { "" }), ty })
    }
}
