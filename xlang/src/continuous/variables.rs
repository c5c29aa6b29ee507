//! Gives each number in the values and the ports of an instance a variable of the system.

use super::{Datum, Flat};
use crate::node::Node;
use crate::types::{Type, fields};
use graphwright_engine::text::Result;
use graphwright_engine::value::Value;
use graphwright_equations::{Role, Variable};
use indexmap::IndexMap;
use std::rc::Rc;

/// How many variables one system may have.
const MAX_VARIABLES: usize = 2_000_000;

impl<'a> Flat<'a> {
    pub(super) fn declare(&mut self, instance: Node<'a>, class: Node<'a>) -> Result<()> {
        let settings = instance.get("settings").ok_or_else(|| instance.misplaced())?.as_record();
        let (members, mut scope) = (class.members(), IndexMap::new());
        let part = instance.one("recipe").and_then(|recipe| recipe.one("part"));
        let modified: Vec<_> =
            members.iter().chain(&part).flat_map(|user| user.all("modifiers")).map(Node::name).collect();
        for member in
            members.into_iter().filter(|member| matches!(member.kind(), "Parameter" | "Value" | "Port"))
        {
            let start = settings.get(member.name()).ok_or_else(|| member.misplaced())?;
            let is_event = member.text("carries") == "event";
            if is_event && member.text("direction") == "output" {
                let outbox = graphwright_engine::value::Type::list(Type::of(member)?.in_engine(member)?);
                self.outboxes.push((crate::translate::outbox(instance.text("prefix"), member), outbox));
            }
            let is_number = matches!(start, Value::Float(_) | Value::Int(_) | Value::Bool(_));
            if member.kind() == "Parameter" || is_event && !is_number {
                scope.insert(member.name(), Datum::constant(start));
                continue;
            }
            let (first, path) = (self.labels.len(), instance.text("path"));
            let name =
                if path.is_empty() { member.name().into() } else { format!("{path}.{}", member.name()) };
            scope.insert(member.name(), self.variables(name, &Type::of(member)?, start, member)?);
            for (variable, label) in self.system.variables[first..].iter_mut().zip(&mut self.labels[first..])
            {
                variable.has_start = member.source("value").is_some() || modified.contains(&member.name());
                // An event port keeps its last value.
                if is_event {
                    (variable.role, *label) = (Role::Assigned, String::new());
                }
            }
        }
        self.scopes.insert(instance.id, Datum::Record(Rc::new(scope)));
        Ok(())
    }

    pub(super) fn variable(&mut self, name: String, label: String, start: f64) -> usize {
        self.system.variables.push(Variable { name, start, has_start: false, role: Role::Unknown });
        self.labels.push(label);
        self.labels.len() - 1
    }

    fn variables(
        &mut self,
        name: String,
        ty: &Type<'a>,
        start: &'a Value,
        member: Node<'a>,
    ) -> Result<Datum<'a>> {
        if self.labels.len() > MAX_VARIABLES {
            return Err(member.error(format!("a system of equations has at most {MAX_VARIABLES} variables")));
        }
        Ok(match (ty, start) {
            (Type::Real | Type::Int | Type::Bool, _) => {
                let start = Datum::constant(start).term(&member.span())?.as_constant().unwrap_or_default();
                Datum::Variable(self.variable(name.clone(), name, start))
            }
            (Type::List(item), Value::List(starts)) if member.source("size").is_some() => {
                let items = starts
                    .iter()
                    .enumerate()
                    .map(|(at, start)| self.variables(format!("{name}[{}]", at + 1), item, start, member));
                Datum::List(Rc::new(items.collect::<Result<_>>()?))
            }
            (Type::Record(class), Value::Record(starts)) => {
                let field = |(field, start): (Node<'a>, &'a Value)| {
                    let datum = match field.kind() {
                        "Parameter" => Datum::constant(start),
                        _ => self.variables(
                            format!("{name}.{}", field.name()),
                            &Type::of(field)?,
                            start,
                            field,
                        )?,
                    };
                    Ok((field.name(), datum))
                };
                Datum::Record(Rc::new(
                    fields(*class).into_iter().zip(starts.values()).map(field).collect::<Result<_>>()?,
                ))
            }
            _ => {
                let error =
                    member.error(format!("a continuous class cannot have a variable of type {}", ty.text()));
                return Err(error
                    .with_hint("its variables are reals, ints and bools, and arrays and records of those"));
            }
        })
    }

    /// Lets the equations of a couple name its parts, which must have their own parts already.
    pub(super) fn add_parts(&mut self, instance: Node<'a>, class: Node<'a>) {
        let mut members: IndexMap<_, Vec<_>> =
            class.members_of("Part").iter().map(|part| (part.name(), Vec::new())).collect();
        for child in instance.all("children") {
            members.entry(child.name()).or_default().extend(self.scopes.get(&child.id).cloned());
        }
        let Some(Datum::Record(scope)) = self.scopes.get_mut(&instance.id) else { return };
        for (part, mut members) in class.members_of("Part").into_iter().zip(members.into_values()) {
            let datum = if part.source("size").is_some() {
                Some(Datum::List(Rc::new(members)))
            } else {
                members.pop()
            };
            Rc::make_mut(scope).extend(datum.map(|datum| (part.name(), datum)));
        }
    }
}
