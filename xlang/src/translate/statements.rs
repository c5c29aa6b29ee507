//! Statements that run from start to end without waiting.

use super::{Translator, local_name};
use crate::node::Node;
use crate::syntax::{Expression, Form};
use crate::types::Type;
use graphwright_engine::text::Result;

impl<'a> Translator<'a> {
    pub fn statements(&mut self, items: &[Node<'a>]) -> Result<String> {
        self.each(items, &mut Self::statement)
    }

    /// Translates blocks itself, and leaves every other item to `simple`.
    pub(super) fn each(
        &mut self,
        items: &[Node<'a>],
        simple: &mut dyn FnMut(&mut Self, Node<'a>) -> Result<String>,
    ) -> Result<String> {
        self.scoped(|it| items.iter().map(|item| it.item(*item, simple)).collect())
    }

    pub(super) fn item(
        &mut self,
        item: Node<'a>,
        simple: &mut dyn FnMut(&mut Self, Node<'a>) -> Result<String>,
    ) -> Result<String> {
        self.at = item;
        let mark = self.mark(&item.span());
        let code = match item.kind() {
            "If" => {
                let mut branches = Vec::new();
                for branch in item.all("body") {
                    self.at = branch;
                    let test = branch.optional("condition")?.map(|test| self.code(&test)).transpose()?;
                    let body = self.each(&branch.all("body"), simple)?;
                    branches.push(format!("if {} {{\n{body}}}", test.unwrap_or_else(|| "true".into())));
                }
                branches.join(" else ")
            }
            "While" => {
                format!("while {} {}", self.code(&item.expression("condition")?)?, self.looped(item, simple)?)
            }
            "For" => self.scoped(|it| {
                let (sequence, ty) = it.sequence(&item.expression("range")?)?;
                it.bind(item.text("variable"), local_name(item), ty);
                Ok(format!("for {} in {sequence} {}", local_name(item), it.looped(item, simple)?))
            })?,
            _ => simple(self, item)?,
        };
        // The `;` keeps a block from being read as the start of an expression.
        Ok(format!("{mark}{code};\n"))
    }

    fn looped(
        &mut self,
        item: Node<'a>,
        simple: &mut dyn FnMut(&mut Self, Node<'a>) -> Result<String>,
    ) -> Result<String> {
        self.exits.push("break".into());
        let body = self.each(&item.all("body"), simple)?;
        self.exits.pop();
        Ok(format!("{{\n{body}}}"))
    }

    /// What a `for` goes through, and the type of its items.
    pub(super) fn sequence(&mut self, range: &Expression) -> Result<(String, Option<Type<'a>>)> {
        let Form::Range(parts) = &range.form else {
            let list = self.expression(range)?;
            return Ok((list.code, if let Some(Type::List(item)) = list.ty { Some(*item) } else { None }));
        };
        let code = match &parts.iter().map(|part| self.code(part)).collect::<Result<Vec<_>>>()?[..] {
            [start, step, end] => {
                format!("{}range({start}, {end} + sign({step}), {step})", self.mark(&range.span))
            }
            bounds => bounds.join("..="),
        };
        Ok((code, Some(Type::Int)))
    }

    pub(super) fn statement(&mut self, item: Node<'a>) -> Result<String> {
        match item.kind() {
            "Local" => {
                let value = self.first_value(item)?;
                self.introduce(item, local_name(item))?;
                Ok(format!("let {} = {value}", local_name(item)))
            }
            "Assignment" => self.assignment(&item.expression("target")?, &item.expression("value")?),
            "Call" => {
                let call = item.expression("value")?;
                match (self.event_statement(&call)?, &call.form) {
                    (Some(code), _) => Ok(code),
                    (None, Form::Call(..)) => self.code(&call),
                    _ => {
                        Err(item.error("this calculates a value and does not use it").with_hint("assign it"))
                    }
                }
            }
            "Break" => self.exits.last().cloned().ok_or_else(|| item.error("`break` stands only in a loop")),
            "Return" => self
                .leaving
                .clone()
                .ok_or_else(|| item.error("`return` stands only in a function, a plan or a goal")),
            _ => Err(item.misplaced()),
        }
    }

    fn assignment(&mut self, target: &Expression, value: &Expression) -> Result<String> {
        let Form::Tuple(targets) = &target.form else {
            let (is_array, mark, target) =
                (self.is_array(target), self.mark(&value.span), self.target(target)?);
            let assignment = format!("{} = {}", target.code, self.code_for(value, target.ty.as_ref())?);
            if !is_array {
                return Ok(assignment);
            }
            let (size, refusal) =
                (format!("{}.len()", target.code), "`this array has the size ${__n}, and is given another`");
            return Ok(format!(
                "{{ let __n = {size}; {assignment}; if {size} != __n {{ {mark}throw {refusal}; }} }}"
            ));
        };
        let refusal = || {
            value.span.error(format!("this is no call of a function with at least {} outputs", targets.len()))
        };
        let Form::Call(callee, arguments) = &value.form else { return Err(refusal()) };
        let (call, outputs) =
            self.invoke(self.class_at(callee).ok_or_else(refusal)?, arguments, &callee.span)?;
        if outputs.len() < targets.len() {
            return Err(refusal());
        }
        let assign = |(at, target)| Ok(format!("{} = __o.r{at};", self.target(target)?.code));
        Ok(format!(
            "{{ let __o = {call}; {} }}",
            targets.iter().enumerate().map(assign).collect::<Result<String>>()?
        ))
    }
}
