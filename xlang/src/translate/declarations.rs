//! The first values of variables, in an order in which each can use the others.

use super::{Translator, Variable, local_name, marks, quoted};
use crate::node::Node;
use crate::syntax::{Expression, Form};
use crate::types::{Type, fields};
use graphwright_engine::text::Result;
use indexmap::IndexMap;

impl<'a> Translator<'a> {
    /// The zero of a type, without sizes and defaults.
    pub(super) fn blank(&self, ty: &Type<'a>) -> Result<String> {
        ty.in_engine(self.at)?;
        blank(ty)
    }

    /// The item whose `value` a declaration starts with: the outermost modifier of a base, or itself.
    fn giver(&self, declaration: Node<'a>) -> Node<'a> {
        let bases =
            self.members.iter().filter(|member| member.kind() == "Extends" && declaration.kind() != "Local");
        let mut modifiers = bases.flat_map(|base| base.all("modifiers"));
        modifiers.find(|modifier| modifier.name() == declaration.name()).unwrap_or(declaration)
    }

    pub(super) fn has_default(&self, declaration: Node<'a>) -> bool {
        self.giver(declaration).source("value").is_some()
    }

    pub(super) fn first_value(&mut self, declaration: Node<'a>) -> Result<String> {
        let (giver, ty) = (self.giver(declaration), Type::of(declaration)?);
        self.at = giver;
        let given = giver.optional("value")?.map(|value| self.code_for(&value, Some(&ty))).transpose()?;
        self.sized(declaration, given)
    }

    /// `given`, which must fit the type and the size of the declaration, or else what that starts with.
    pub(super) fn sized(&mut self, declaration: Node<'a>, given: Option<String>) -> Result<String> {
        self.at = declaration;
        let (mark, ty) = (self.mark(&declaration.span()), Type::of(declaration)?);
        let blank = self.blank(&ty)?;
        let sizes =
            declaration.dimensions()?.iter().map(|size| self.size(size)).collect::<Result<Vec<_>>>()?;
        let Some(given) = given else {
            let item = match Type::of_items(declaration)? {
                Type::Record(class) => format!("{}()", marks::function(class)),
                other => self.blank(&other)?,
            };
            return Ok(sizes
                .iter()
                .rfold(format!("{mark}{item}"), |item, size| format!("__filled({item}, {size})")));
        };
        let test = sizes.first().map(|size| {
            let message = "`this array has the size ${__n}, and is given ${__v.len()} values`";
            format!("let __n = {size}; if __v.len() != __n {{ {mark}throw {message}; }}")
        });
        Ok(format!("{{ let __v = {mark}{blank}; __v = {given}; {} __v }}", test.unwrap_or_default()))
    }

    /// Makes a declaration known as the variable `code`.
    pub(super) fn introduce(&mut self, declaration: Node<'a>, code: String) -> Result<()> {
        let (ty, is_writable) = (Some(Type::of(declaration)?), declaration.kind() != "Parameter");
        self.locals.push((
            declaration.name(),
            Variable { code, ty, is_writable, is_array: declaration.source("size").is_some() },
        ));
        Ok(())
    }

    /// Declares each as a local. `given` has the code of those that get their value from outside.
    pub(super) fn declare_all(
        &mut self,
        declarations: &[Node<'a>],
        given: &IndexMap<&str, String>,
    ) -> Result<String> {
        let mut code = String::new();
        for declaration in self.in_order(declarations, given)? {
            let value = match given.get(declaration.name()) {
                Some(given) => self.sized(declaration, Some(given.clone()))?,
                None => self.first_value(declaration)?,
            };
            code += &format!("let {} = {value};\n", local_name(declaration));
            self.introduce(declaration, local_name(declaration))?;
        }
        Ok(code)
    }

    /// Each after those that its size and its value name, and otherwise as written.
    pub fn in_order(
        &self,
        declarations: &[Node<'a>],
        given: &IndexMap<&str, String>,
    ) -> Result<Vec<Node<'a>>> {
        let needs = |declaration: Node<'a>| -> Result<Vec<Node<'a>>> {
            let value = self
                .giver(declaration)
                .optional("value")?
                .filter(|_| !given.contains_key(declaration.name()));
            let mut needed = Vec::new();
            let mut note = |part: &Expression| {
                let Form::Name(name) = &part.form else { return };
                needed.extend(declarations.iter().find(|other| other.name() == name));
            };
            declaration
                .dimensions()?
                .iter()
                .chain(&value)
                .for_each(|expression| expression.walk(&mut |part| note(part)));
            Ok(needed)
        };
        let (mut ordered, mut open) = (Vec::new(), Vec::new());
        for &first in declarations {
            open.push(first);
            while let Some(&last) = open.last() {
                match needs(last)?.into_iter().find(|needed| !ordered.contains(needed)) {
                    Some(needed) if open.contains(&needed) => {
                        let error = self
                            .giver(last)
                            .error(format!("the value of `{}` depends on itself", last.name()));
                        return Err(error.with_hint(format!(
                            "it needs `{}`, which is not known before it",
                            needed.name()
                        )));
                    }
                    Some(needed) => open.push(needed),
                    None => ordered.extend(open.pop().filter(|done| !ordered.contains(done))),
                }
            }
        }
        Ok(ordered)
    }
}

/// A record of the locals that [`Translator::declare_all`] has made.
pub(super) fn record_of(declarations: &[Node<'_>]) -> Vec<String> {
    declarations.iter().map(|it| format!("{}: {}", quoted(it.name()), local_name(*it))).collect()
}

fn blank(ty: &Type<'_>) -> Result<String> {
    Ok(match ty {
        Type::Real => "0.0".into(),
        Type::Int => "0".into(),
        Type::Bool => "false".into(),
        Type::Text => quoted(""),
        Type::Enum(class) => quoted(class.one("body").map_or("", Node::name)),
        Type::List(item) => format!("__filled({}, 0)", blank(item)?),
        Type::Map(pair) => format!("__no_entries({})", blank(&pair[1])?),
        Type::Record(class) => {
            let field =
                |field: Node<'_>| Ok(format!("{}: {}", quoted(field.name()), blank(&Type::of(field)?)?));
            format!("#{{{}}}", fields(*class).into_iter().map(field).collect::<Result<Vec<_>>>()?.join(", "))
        }
    })
}
