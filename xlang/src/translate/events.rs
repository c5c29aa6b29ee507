//! The statements by which a class acts on time and on others.
//!
//! The rules in `to_devs.yaml` supply what this code uses: the local `next`, which is the rank of the
//! state to enter, and the fields of `state` that start with `__`.

use super::marks::EFFECT;
use super::{Storage, Translator, in_state, quoted};
use crate::node::Node;
use crate::role::role;
use crate::syntax::{Expression, Form};
use crate::types::Type;
use graphwright_engine::text::{Result, Span};

pub const STATEMENTS: [&str; 8] =
    ["send", "statehold", "transition", "wait", "run", "start", "join", "leave"];

/// The field of the state in which values wait to leave through a port.
pub fn outbox(prefix: &str, port: Node<'_>) -> String {
    let suffix = if port.text("carries") == "message" { "__posted" } else { "" };
    format!("__out_{prefix}{}{suffix}", port.name())
}

impl<'a> Translator<'a> {
    /// None if it is no such statement.
    pub(super) fn event_statement(&mut self, call: &Expression) -> Result<Option<String>> {
        let is_own = |(name, _): &(&str, _)| STATEMENTS.contains(name) && self.at.class_named(name).is_none();
        let Some((name, arguments)) = call.as_call().filter(is_own) else { return Ok(None) };
        let (arguments, span): (Vec<_>, _) =
            (arguments.iter().map(|argument| &argument.value).collect(), &call.span);
        let (allowed, usage): (&[_], _) = match name {
            "send" => (&["discrete", "continuous", "agent"], "send(port, value)"),
            "statehold" => (&["discrete"], "statehold(duration)"),
            "transition" => (&["discrete"], "transition(state)"),
            "wait" => (&["agent"], "wait(duration), wait(port) or wait(port, duration)"),
            "run" | "start" => (&["agent"], "run(plan, ...) or start(plan, ...)"),
            _ => (&["agent"], "join(group) or leave(group)"),
        };
        if !allowed.contains(&role(self.class)) {
            return Err(
                span.error(format!("`{name}` stands only in a class of the kind {}", allowed.join(" or ")))
            );
        }
        let code = match (name, &arguments[..]) {
            ("send", [port]) => self.send(port, port, None)?,
            ("send", [port, value]) => self.send(port, value, None)?,
            ("send", [port, value, receiver]) => self.send(port, value, Some(receiver))?,
            ("statehold", [duration]) => {
                let duration = self.duration(duration)?;
                self.acting(&[&duration], format!("state.__due = time + {duration}"))
            }
            ("transition", [state]) => {
                let state = self.named("State", "state", state)?;
                self.acting(&[], format!("next = {}", state.rank()))
            }
            ("join" | "leave", [group]) => self.membership(name, group)?,
            ("start", [_, ..]) => self.start_plans(&arguments)?,
            ("run", [_, ..]) | ("wait", [_] | [_, _]) if self.storage == Storage::Trial => {
                self.pause(name, &arguments, self.class)?.begin
            }
            _ => {
                return Err(span
                    .error(format!("`{name}` does not take these arguments"))
                    .with_hint(format!("write {usage}")));
            }
        };
        Ok(Some(code))
    }

    /// `code`, or in a trial only the `values` that it uses.
    pub(super) fn acting(&self, values: &[&str], code: String) -> String {
        match self.storage {
            Storage::Trial => format!(
                "{{ {} }}",
                values.iter().map(|value| format!("let __t = {value};")).collect::<String>()
            ),
            _ => format!("{EFFECT}{code}"),
        }
    }

    pub(super) fn duration(&mut self, duration: &Expression) -> Result<String> {
        let (code, mark) = (self.code(duration)?, self.mark(&duration.span));
        let test =
            format!("if !(__d >= 0.0) {{ {mark}throw `the duration is ${{__d}}, and must be at least 0`; }}");
        Ok(format!("{{ let __d = 0.0; __d = {code}; {test} __d }}"))
    }

    /// The member of this kind that `name` names.
    pub(super) fn named(&self, kind: &str, what: &str, name: &Expression) -> Result<Node<'a>> {
        let Form::Name(text) = &name.form else {
            return Err(name.span.error(format!("expected the name of a {what}")));
        };
        self.member(&[kind], text).ok_or_else(|| {
            let known =
                self.members.iter().filter(|member| member.kind() == kind).map(|member| member.name());
            name.span.error(format!("{} has no {what} `{text}`", self.class.name())).suggesting(text, known)
        })
    }

    fn send(
        &mut self,
        name: &Expression,
        value: &Expression,
        receiver: Option<&Expression>,
    ) -> Result<String> {
        let port = self.named("Port", "port", name)?;
        let refusal = |span: &Span, message: &str| Err(span.error(format!("`{}` {message}", port.name())));
        let value = self.fitted(value, &Type::of(port)?)?;
        match (port.text("carries"), port.text("direction"), receiver) {
            ("message", _, Some(receiver)) => {
                let receiver = self.fitted(receiver, &Type::Text)?;
                Ok(self.acting(&[&value, &receiver], self.post(port, "message", &receiver, &value)))
            }
            ("message", ..) => {
                refusal(&name.span, "carries messages, so name their receiver: `send(port, value, name)`")
            }
            ("event", "output", None) if self.is_output => {
                Ok(format!("outputs[{}].push({value})", quoted(port.name())))
            }
            ("event", "output", None) => Ok(self.acting(&[&value], self.put_in_outbox(port, &value))),
            ("event", "output", Some(receiver)) => {
                refusal(&receiver.span, "sends along its connections; only a `message` has a receiver")
            }
            _ => refusal(&name.span, "is not an `event output`, so nothing can be sent through it"),
        }
    }

    pub(super) fn put_in_outbox(&self, port: Node<'a>, value: &str) -> String {
        let outbox = in_state(&outbox(self.port_prefix, port));
        format!("{{ {outbox}.push({value}); state.__sending = true; }}")
    }
}
