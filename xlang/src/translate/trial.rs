//! Code that is never run: compiling it checks the names and the types in one item of a class.

use super::{Storage, Translator, marks, ports_of};
use crate::node::Node;
use crate::role::role;
use crate::syntax::{Expression, Form};
use crate::types::Type;
use graphwright_engine::text::Result;

/// `item` is a member of `class`, or for a function the class itself.
pub fn trial<'a>(item: Node<'a>, class: Node<'a>) -> Result<String> {
    let mut translator = Translator::new(class, Storage::Trial);
    translator.leaving = (role(class) == "agent").then(|| "{}".into());
    let code = match role(class) {
        "function" => {
            let inputs =
                ports_of(class, "input").into_iter().map(|input| translator.blank(&Type::of(input)?));
            format!("{}({});", marks::function(class), inputs.collect::<Result<Vec<_>>>()?.join(", "))
        }
        // The statements of a goal share their locals, so the first stands for all.
        _ if item.section() == "action" => match class.members_in("action") {
            goal if goal.first() == Some(&item) => translator.statements(&goal)?,
            _ => String::new(),
        },
        _ => translator.each(&[item], &mut Translator::member_trial)?,
    };
    let mut declarations = translator.mark(&item.span());
    declarations += "let time = 0.0; let links = [#{connection: 0, from: 0, to: 0}];\n";
    for (local, used) in &translator.used {
        declarations += &format!("let {local} = {};\n", translator.blank(&Type::of(used.member)?)?);
    }
    Ok([declarations, code].concat())
}

impl<'a> Translator<'a> {
    fn member_trial(&mut self, item: Node<'a>) -> Result<String> {
        Ok(match item.kind() {
            "Import" | "Class" | "Literal" => "{}".into(),
            "Parameter" | "Value" | "Port" => format!("let __t = {}", self.first_value(item)?),
            "Part" | "Extends" => self.scoped(|it| it.modifiers_trial(item))?,
            "Connection" => self.connection(item)?,
            "Equation" => {
                let (left, right) = (item.expression("left")?, item.expression("right")?);
                let left = self.expression(&left)?;
                let right = match &left.ty {
                    Some(whole @ Type::Int) if !matches!(item.expression("left")?.form, Form::Int(_)) => {
                        self.fitted(&right, whole)?
                    }
                    _ => self.code(&right)?,
                };
                format!("let __t = {} {}== {right}", left.code, self.mark(&item.span()))
            }
            "State" => format!("{{ {} }}", self.each(&item.all("body"), &mut Self::member_trial)?),
            "Plan" | "Handler" => {
                item.optional("condition")?.map(|test| self.refuse_equality(&test)).transpose()?;
                let test = item.optional("condition")?.map_or(Ok("true".into()), |test| self.code(&test))?;
                format!(
                    "if {test} {{ {{ {} }} {} }}",
                    self.statements(&item.all("body"))?,
                    self.statements(&item.all("out"))?
                )
            }
            _ => return Err(item.misplaced()),
        })
    }

    /// A real that changes continuously passes a value without ever being found equal to it.
    fn refuse_equality(&self, condition: &Expression) -> Result<()> {
        let is_assigned = |name: &str| {
            let assigns =
                |item: Node<'_>| item.source("target").is_some_and(|target| target.text.trim() == name);
            let derives = |item: Node<'_>| {
                item.source("left").is_some_and(|left| left.text.contains(&format!("der({name})")))
            };
            self.members.iter().any(|member| member.any(&assigns))
                && !self.members.iter().any(|member| member.any(&derives))
        };
        let is_continuous = |side: &Expression| {
            let declared = side.path().and_then(|name| self.member(&["Value", "Port"], &name));
            declared.is_some_and(|it| {
                Type::of(it).is_ok_and(|ty| ty == Type::Real)
                    && it.text("carries") != "event"
                    && !is_assigned(it.name())
            })
        };
        let mut found = None;
        condition.walk(&mut |part| {
            if matches!(&part.form, Form::Binary("==", sides) if sides.iter().any(is_continuous)) {
                found = Some(part.span.error("a continuous real is never found equal to a value"));
            }
        });
        found.map_or(Ok(()), |error| Err(error.with_hint("ask when it crosses the value, with `>=` or `<=`")))
    }

    fn modifiers_trial(&mut self, item: Node<'a>) -> Result<String> {
        let mut values = item.dimensions()?.iter().map(|size| self.size(size)).collect::<Result<Vec<_>>>()?;
        self.bind("index", "0".into(), Some(Type::Int));
        let declarations = item.one("of").map(Node::members).unwrap_or_default();
        for modifier in item.all("modifiers") {
            let is_it =
                |it: &&Node<'a>| matches!(it.kind(), "Parameter" | "Value") && it.name() == modifier.name();
            if let Some(declaration) = declarations.iter().find(is_it) {
                values.push(self.fitted(&modifier.expression("value")?, &Type::of(*declaration)?)?);
            }
        }
        Ok(self.acting(&values.iter().map(String::as_str).collect::<Vec<_>>(), String::new()))
    }
}
