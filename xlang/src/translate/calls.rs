//! Calls of functions, and the making of records.

use super::expressions::Translated;
use super::functions::ports_of;
use super::{Translator, marks, quoted};
use crate::node::Node;
use crate::role::role;
use crate::syntax::{Argument, Expression, Form};
use crate::types::{Type, fields};
use graphwright_engine::text::{Result, Span};
use graphwright_runtime::report::counted;

/// What `arguments` give each of `declared`, by position and then by name.
pub fn arguments_of<'e>(
    class: Node<'_>,
    declared: &[Node<'_>],
    arguments: &'e [Argument],
) -> Result<Vec<Option<&'e Expression>>> {
    let mut given = vec![None; declared.len()];
    for (position, Argument { name, value }) in arguments.iter().enumerate() {
        let names = || declared.iter().map(|it| it.name());
        let position = match name {
            Some(name) => names().position(|other| other == name).ok_or_else(|| {
                value.span.error(format!("{} takes no `{name}`", class.name())).suggesting(name, names())
            })?,
            None => position,
        };
        let Some(slot @ None) = given.get_mut(position) else {
            let error = value.span.error(format!(
                "{} takes {}, each once",
                class.name(),
                counted(declared.len() as u64, "argument")
            ));
            return Err(error.with_hint(format!("they are: {}", names().collect::<Vec<_>>().join(", "))));
        };
        *slot = Some(value);
    }
    Ok(given)
}

impl<'a> Translator<'a> {
    pub(super) fn call(&mut self, callee: &Expression, arguments: &[Argument]) -> Result<Translated<'a>> {
        let span = &callee.span;
        if let Some(class) = self.class_at(callee) {
            return match role(class) {
                "record" => self.construct(class, arguments, span),
                _ => {
                    let (code, outputs) = self.invoke(class, arguments, span)?;
                    let first = if outputs.len() > 1 { ".r0" } else { "" };
                    Ok(Translated { code: format!("{code}{first}"), ty: outputs.into_iter().next() })
                }
            };
        }
        // `queue.push(job)` is `push(queue, job)`.
        let (name, object) = match &callee.form {
            Form::Name(name) => (name, None),
            Form::Field(object, name) => (name, Some(&**object)),
            _ => return Err(span.error("this is not a function")),
        };
        if let Some(named) = arguments.iter().find(|argument| argument.name.is_some()) {
            return Err(named
                .value
                .span
                .error(format!("`{name}` is no function or record of the model"))
                .with_hint("only those take arguments by name"));
        }
        let arguments: Vec<_> =
            object.into_iter().chain(arguments.iter().map(|argument| &argument.value)).collect();
        self.builtin(name, &arguments, span)
    }

    /// The call, and the types of the outputs. Several outputs come as a record.
    pub(super) fn invoke(
        &mut self,
        function: Node<'a>,
        arguments: &[Argument],
        span: &Span,
    ) -> Result<(String, Vec<Type<'a>>)> {
        if role(function) != "function" {
            return Err(span.error(format!("{} is neither a function nor a record", function.name())));
        }
        let (inputs, mut codes) = (ports_of(function, "input"), Vec::new());
        for (input, given) in inputs.iter().zip(arguments_of(function, &inputs, arguments)?) {
            codes.push(match given {
                Some(value) => self.fitted(value, &Type::of(*input)?)?,
                None if input.source("value").is_some() => {
                    Self::new(function, super::Storage::Nowhere).first_value(*input)?
                }
                None => {
                    return Err(span.error(format!(
                        "{} needs the argument `{}`",
                        function.name(),
                        input.name()
                    )));
                }
            });
        }
        let outputs = ports_of(function, "output").into_iter().map(Type::of).collect::<Result<_>>()?;
        Ok((format!("{}{}({})", self.mark(span), marks::function(function), codes.join(", ")), outputs))
    }

    fn construct(&mut self, record: Node<'a>, arguments: &[Argument], span: &Span) -> Result<Translated<'a>> {
        let (fields, mark) = (fields(record), self.mark(span));
        let mut code = format!("({{ let __r = {mark}{}(); ", marks::function(record));
        for (field, given) in fields.iter().zip(arguments_of(record, &fields, arguments)?) {
            if let Some(value) = given {
                code += &format!(
                    "__r[{}] = {}; ",
                    quoted(field.name()),
                    self.code_for(value, Some(&Type::of(*field)?))?
                );
            }
        }
        Ok(Translated { code: format!("{code}{mark}__r }})"), ty: Some(Type::Record(record)) })
    }
}
