//! The code for a `when` among equations. Its variables are slots of the list `values`, so they are copied to
//! locals before the body, and back after it. The rules in `to_devs.yaml` supply `values`, `previous`,
//! `before`, `round` and `is_settled`.

use super::terms::Scope;
use super::{Datum, Flat};
use crate::node::Node;
use crate::translate::{Storage, Translator, Use, quoted};
use crate::types::{Type, fields};
use graphwright_engine::text::Result;
use graphwright_equations::{Role, Term};

impl<'a> Flat<'a> {
    pub(super) fn add_reaction(
        &mut self,
        handler: Node<'a>,
        instance: Node<'a>,
        class: Node<'a>,
        scope: &Scope<'a, '_>,
    ) -> Result<()> {
        let body = self.body(handler, instance, class, scope)?;
        let Some(test) = handler.optional("condition")? else {
            let arrivals: Vec<_> =
                handler.texts("ports").into_iter().map(|port| has_arrived(instance, port)).collect();
            self.receptions += &format!("if {} {{\n{body}}}\n", arrivals.join(" || "));
            return Ok(());
        };
        let slot = self.variable(format!("the condition at {}", test.span), String::new(), 0.0);
        self.equate([Term::variable(slot), scope.term(&test)?], handler.span(), instance);
        self.reactions +=
            &format!("if previous[{slot}] > before[{slot}] {{\nis_settled = false;\n{body}}}\n");
        Ok(())
    }

    /// Code by which the event inputs of an instance take their values of this round.
    pub(super) fn add_arrivals(&mut self, instance: Node<'a>, class: Node<'a>) {
        for port in class
            .members()
            .into_iter()
            .filter(|it| it.text("carries") == "event" && it.text("direction") == "input")
        {
            let (arrived, value) = (has_arrived(instance, port.name()), arrival(instance, port.name()));
            let take = match (self.scopes[&instance.id].field(port.name()).cloned(), Type::of(port)) {
                (Some(datum @ Datum::Variable(_)), Ok(ty)) => self.stored(&datum, &ty, &value),
                _ => String::new(),
            };
            self.receptions += &format!("if {arrived} {{ {take} }}\n");
        }
    }

    fn body(
        &mut self,
        handler: Node<'a>,
        instance: Node<'a>,
        class: Node<'a>,
        scope: &Scope<'a, '_>,
    ) -> Result<String> {
        let mut translator = Translator::new(class, Storage::Locals);
        translator.port_prefix = instance.text("prefix");
        for (name, value) in &scope.locals {
            translator.bind(name, format!("({})", value.fixed(&handler.span())?), Some(Type::Int));
        }
        let statements =
            [translator.statements(&handler.all("body"))?, translator.statements(&handler.all("out"))?];
        let (mut before, mut after) = (String::new(), String::new());
        for (local, Use { member, is_previous }) in &translator.used {
            let (datum, ty) = (self.scopes[&instance.id].field(member.name()).cloned(), Type::of(*member)?);
            let is_written = !is_previous && translator.written.contains(member.name());
            let datum =
                datum.filter(|datum| datum.leaves().iter().any(|leaf| matches!(leaf, Datum::Variable(_))));
            let value = match &datum {
                Some(datum) => loaded(datum, &ty, if *is_previous { "previous" } else { "values" })?,
                None if member.text("direction") == "input" && handler.texts("ports") == [member.name()] => {
                    arrival(instance, member.name())
                }
                None if member.text("direction") == "input" => {
                    let hint = format!(
                        "only `when receive({})` sees it; keep what you need in a `value`",
                        member.name()
                    );
                    return Err(handler
                        .error(format!(
                            "the port `{}` is no number, so it keeps no last value",
                            member.name()
                        ))
                        .with_hint(hint));
                }
                None => {
                    let field = format!("settings_{}", instance.text("prefix"));
                    self.settings
                        .extend(instance.get("settings").map(|settings| (field.clone(), settings.clone())));
                    format!("parameters.{field}[{}]", quoted(member.name()))
                }
            };
            before += &format!("let {local} = {value};\n");
            after.extend(datum.filter(|_| is_written).map(|datum| self.stored(&datum, &ty, local)));
        }
        Ok(format!("{before}{{ {} }};\n{{ {} }};\n{after}", statements[0], statements[1]))
    }

    /// Code that copies `value` into the variables of `datum`, which event code thus assigns.
    fn stored(&mut self, datum: &Datum<'a>, ty: &Type<'a>, value: &str) -> String {
        match (datum, ty) {
            (Datum::Variable(slot), _) => {
                self.system.variables[*slot].role = Role::Assigned;
                let number = if *ty == Type::Bool {
                    format!("if {value} {{ 1.0 }} else {{ 0.0 }}")
                } else {
                    value.into()
                };
                format!("values[{slot}] = {number};\n")
            }
            (Datum::List(items), Type::List(ty)) => items
                .iter()
                .enumerate()
                .map(|(at, item)| self.stored(item, ty, &format!("{value}[{at}]")))
                .collect(),
            (Datum::Record(data), Type::Record(class)) => {
                let field = |(field, datum): (Node<'a>, &Datum<'a>)| {
                    Some(self.stored(
                        datum,
                        &Type::of(field).ok()?,
                        &format!("{value}[{}]", quoted(field.name())),
                    ))
                };
                fields(*class).into_iter().zip(data.values()).filter_map(field).collect()
            }
            _ => String::new(),
        }
    }
}

fn bag(instance: Node<'_>, port: &str) -> String {
    format!("inputs[{}]", quoted(&[instance.text("prefix"), port].concat()))
}

fn has_arrived(instance: Node<'_>, port: &str) -> String {
    format!("round < {}.len()", bag(instance, port))
}

fn arrival(instance: Node<'_>, port: &str) -> String {
    format!("{}[round]", bag(instance, port))
}

/// Code for the value that the variables of `datum` have in `list`.
fn loaded(datum: &Datum<'_>, ty: &Type<'_>, list: &str) -> Result<String> {
    let number = match (datum, ty) {
        (Datum::List(items), Type::List(ty)) => {
            let items = items.iter().map(|item| loaded(item, ty, list)).collect::<Result<Vec<_>>>()?;
            return Ok(format!("[{}]", items.join(", ")));
        }
        (Datum::Record(data), Type::Record(class)) => {
            let field = |(field, datum): (Node<'_>, _)| {
                Ok(format!("{}: {}", quoted(field.name()), loaded(datum, &Type::of(field)?, list)?))
            };
            let fields =
                fields(*class).into_iter().zip(data.values()).map(field).collect::<Result<Vec<_>>>()?;
            return Ok(format!("#{{{}}}", fields.join(", ")));
        }
        (Datum::Text(text), _) => return Ok(quoted(text)),
        (Datum::Variable(slot), _) => format!("{list}[{slot}]"),
        (Datum::Term(constant), _) => format!("({:.17e})", constant.as_constant().unwrap_or_default()),
        _ => "0.0".into(),
    };
    Ok(match ty {
        Type::Int => format!("to_int(round({number}))"),
        Type::Bool => format!("({number} != 0.0)"),
        _ => number,
    })
}
