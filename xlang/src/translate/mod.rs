//! Turns X statements and expressions into the engine's code, which checks their types.
//!
//! The result is text with marks in it, so that rules can put pieces together. [`link`] then adds the
//! functions that it calls, and turns the marks into places in the X files.

mod builtins;
mod calls;
mod classes;
mod declarations;
mod events;
mod expressions;
mod functions;
mod marks;
mod plans;
mod statements;
mod trial;
mod wiring;
mod wording;

pub use calls::arguments_of;
pub use classes::{blank_post, blank_settings, blank_state, count, initial, settings, top_settings};
pub use events::outbox;
pub use functions::ports_of;
pub use marks::{has_effects, link, place, quoted};
pub use plans::{envelope, scheduler, wakes};
pub use trial::trial;
pub use wiring::wiring;

use crate::node::Node;
use crate::role::role;
use crate::types::Type;
use graphwright_engine::text::{Diagnostic, Result, Span};
use indexmap::{IndexMap, IndexSet};

/// Where the code finds the variables of its class.
#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    /// In the records `state` and `parameters` of a DEVS class.
    Records,
    /// In locals, which the caller declares for those that are [`Translator::used`].
    Locals,
    /// As `Locals`, in code that is only compiled.
    Trial,
    /// There are only the parameters, in their record.
    Parameters,
    /// It has only the variables that it declares.
    Nowhere,
}

#[derive(Clone)]
struct Variable<'a> {
    code: String,
    /// None where only the engine knows it.
    ty: Option<Type<'a>>,
    is_writable: bool,
    is_array: bool,
}

pub struct Translator<'a> {
    class: Node<'a>,
    members: Vec<Node<'a>>,
    storage: Storage,
    /// The item in whose class the names of classes are looked up.
    at: Node<'a>,
    locals: Vec<(&'a str, Variable<'a>)>,
    /// What `break` becomes in each open loop.
    exits: Vec<String>,
    /// What `return` becomes, where it is allowed.
    leaving: Option<String>,
    /// The code is a DEVS output function, so `send` needs no outbox.
    pub is_output: bool,
    /// What the names of the DEVS ports start with.
    pub port_prefix: &'a str,
    /// The members that the code uses, by their locals. `pre(x)` has a local of its own.
    pub used: IndexMap<String, Use<'a>>,
    pub written: IndexSet<&'a str>,
}

pub struct Use<'a> {
    pub member: Node<'a>,
    pub is_previous: bool,
}

/// A name for a local that no other item has, and that Rhai accepts.
fn local_name(item: Node<'_>) -> String {
    format!("v{}_{}", item.rank(), item.name().replace(|c: char| !c.is_ascii_alphanumeric(), ""))
}

/// The field of `state` that holds a value or the last value of a port.
fn state_field(member: Node<'_>) -> String {
    if member.kind() == "Port" { format!("__port_{}", member.name()) } else { member.name().into() }
}

fn in_state(field: &str) -> String {
    format!("state[{}]", quoted(field))
}

impl<'a> Translator<'a> {
    pub fn new(class: Node<'a>, storage: Storage) -> Self {
        Self {
            class,
            members: class.members(),
            storage,
            at: class,
            locals: Vec::new(),
            exits: Vec::new(),
            leaving: None,
            is_output: false,
            port_prefix: "",
            used: IndexMap::new(),
            written: IndexSet::new(),
        }
    }

    fn member(&self, kinds: &[&str], name: &str) -> Option<Node<'a>> {
        self.members.iter().copied().find(|member| kinds.contains(&member.kind()) && member.name() == name)
    }

    fn declared(&self, name: &str) -> Option<Node<'a>> {
        self.member(&["Parameter", "Value", "Port", "Part"], name)
    }

    fn is_variable(&self, name: &str) -> bool {
        self.locals.iter().any(|(local, _)| *local == name) || self.declared(name).is_some()
    }

    /// Gives `name` the value of `code`, which cannot be assigned to.
    pub fn bind(&mut self, name: &'a str, code: String, ty: Option<Type<'a>>) {
        self.locals.push((name, Variable { code, ty, is_writable: false, is_array: false }));
    }

    fn variable(&mut self, name: &str, span: &Span) -> Result<Variable<'a>> {
        if let Some((_, local)) = self.locals.iter().rev().find(|(local, _)| *local == name) {
            return Ok(local.clone());
        }
        let Some(member) = self.declared(name) else { return self.predefined(name, span) };
        let is_parameter = member.kind() == "Parameter";
        let code = match self.storage {
            Storage::Records | Storage::Parameters if is_parameter => format!("parameters[{}]", quoted(name)),
            Storage::Records => in_state(&state_field(member)),
            Storage::Locals | Storage::Trial => self.note_use(member, false),
            Storage::Parameters | Storage::Nowhere => {
                let error = span.error(format!("`{name}` has no value yet where this is worked out"));
                return Err(
                    error.with_hint("sizes, modifiers, defaults and connections can use only parameters")
                );
            }
        };
        Ok(Variable {
            code,
            ty: Some(Type::of(member)?),
            is_writable: !is_parameter && member.kind() != "Part",
            is_array: member.source("size").is_some(),
        })
    }

    fn note_use(&mut self, member: Node<'a>, is_previous: bool) -> String {
        let local = format!("{}{}", if is_previous { "pre_" } else { "" }, local_name(member));
        self.used.insert(local.clone(), Use { member, is_previous });
        local
    }

    fn predefined(&self, name: &str, span: &Span) -> Result<Variable<'a>> {
        let runs = !matches!(self.storage, Storage::Parameters | Storage::Nowhere);
        let of_agent = |field: &str, blank: &str| match self.storage {
            Storage::Trial => blank.to_string(),
            _ => field.to_string(),
        };
        let (code, ty) = match name {
            "infinite" => ("INF".into(), Type::Real),
            "pi" => (std::f64::consts::PI.to_string(), Type::Real),
            "time" if runs => ("time".into(), Type::Real),
            "time" => {
                return Err(span
                    .error("there is no `time` here")
                    .with_hint("a function takes it as an input"));
            }
            _ if !runs || role(self.class) != "agent" => return Err(self.unknown(name, span)),
            "self" => (of_agent("parameters.__self", "\"\""), Type::Text),
            "sender" => (of_agent("state.__sender", "\"\""), Type::Text),
            "received" => (of_agent("state.__received", "false"), Type::Bool),
            _ => return Err(self.unknown(name, span)),
        };
        Ok(Variable { code, ty: Some(ty), is_writable: false, is_array: false })
    }

    fn unknown(&self, name: &str, span: &Span) -> Diagnostic {
        let members =
            self.members.iter().map(|member| member.name()).filter(|name| self.declared(name).is_some());
        let known =
            self.locals.iter().map(|(name, _)| *name).chain(members).chain(["time", "infinite", "pi"]);
        span.error(format!("`{name}` is not declared in {}", self.class.name())).suggesting(name, known)
    }

    /// What `translate` declares lasts only until it ends.
    fn scoped<T>(&mut self, translate: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = self.locals.len();
        let result = crate::deep(|| translate(self));
        self.locals.truncate(outer);
        result
    }
}
