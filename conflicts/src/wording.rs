//! What a rule does, and what it uses, in words that follow its name.

use crate::effects::{Action, Effect};
use crate::uses::{Edges, Reason, Subject, Usage, Use};
use graphwright_engine::ids::{AttributeId, Register};
use graphwright_engine::metamodel::Metamodel;
use graphwright_engine::pattern::{Pattern, Variable};
use graphwright_engine::value::Type;

pub fn effect(effect: &Effect<'_>, metamodel: &Metamodel) -> String {
    let words = Words { pattern: effect.part.pattern(), mark: "", metamodel };
    let text = match effect.action {
        Action::DeleteNode(element, _) | Action::DeleteEdge(element, _) => {
            format!("deletes {}", words.element(element))
        }
        Action::CreateNode(new) => format!("creates (:{})", metamodel[new.ty].name),
        Action::CreateEdge(new) => format!("creates [:{}]", metamodel[new.ty].name),
        Action::Write(ref write) => format!("changes {}", words.attribute(write.holder, write.attribute)),
        Action::Restructure { node, new_type: Some(_), .. } => format!("retypes {}", words.element(node)),
        Action::Restructure { node, .. } => format!("merges {}", words.element(node)),
        Action::Draw => "draws a random number".into(),
    };
    if effect.part.0.len() > 1 { text + " in an `each`" } else { text }
}

pub fn usage(used: &Use<'_>, metamodel: &Metamodel) -> String {
    let (place, words) = (&used.place, Words { pattern: used.place.pattern(), mark: "'", metamodel });
    let verb = match place.scopes.len() {
        _ if place.is_forbidden => "forbids",
        1 => "matches",
        _ if place.only_decides => "requires",
        _ => "ranges over",
    };
    let text = match used.subject {
        Subject::Node(element, _) | Subject::Edge(element, _) => format!("{verb} {}", words.element(element)),
        Subject::Attribute(holder, id, ref usage) => {
            let verb = match usage {
                Usage::Write(_) => "changes",
                _ if place.only_decides && !place.is_of_rival => "tests",
                Usage::Test(_) => "tests",
                Usage::Read => "reads",
            };
            format!("{verb} {}", words.attribute(holder, id))
        }
        Subject::Edges(edges) => words.edges(edges),
        Subject::Numbering(_) => "reads the id or the rank of a new node".into(),
        Subject::Rank(_) => "creates a node whose rank some rule reads".into(),
        Subject::Stream => "draws a random number".into(),
        Subject::Everything => "calls a function that sees the whole model".into(),
    };
    if place.is_of_rival { format!("has an `order`, and at a rival match {text}") } else { text }
}

struct Words<'a> {
    pattern: &'a Pattern,
    /// Follows the name of a variable, as in a witness.
    mark: &'a str,
    metamodel: &'a Metamodel,
}

impl Words<'_> {
    fn element(&self, register: Register) -> String {
        match self.pattern.variables.get(register.index()) {
            Some(variable) if variable.is_named() => format!("{}{}", variable.name, self.mark),
            Some(Variable { ty: Type::Node(types), .. }) => format!("(:{})", self.metamodel.describe(*types)),
            Some(Variable { ty: Type::Edge(ty), .. }) => format!("[:{}]", self.metamodel[*ty].name),
            _ => "a new node".into(),
        }
    }

    fn attribute(&self, holder: Option<Register>, id: AttributeId) -> String {
        let name = &self.metamodel[id].name;
        holder.map_or_else(|| format!("some `{name}`"), |holder| format!("{}.{name}", self.element(holder)))
    }

    fn edges(&self, Edges { ty, ends, reason, .. }: Edges) -> String {
        let end = |word, end: Option<Register>| end.map(|end| format!(" {word} {}", self.element(end)));
        let ends: String = [end("from", ends[0]), end("to", ends[1])].into_iter().flatten().collect();
        let name = &self.metamodel[ty].name;
        match reason {
            Reason::Followed => format!("looks at the [:{name}] edges{ends}"),
            Reason::LongPath => format!("looks for a path of [:{name}]{ends}"),
            Reason::Dangling => format!("is `dpo`, and leaves no [:{name}]{ends} dangling"),
            Reason::Moved => format!("moves the [:{name}] edges{ends}"),
            Reason::Unique => format!("creates the unique [:{name}]{ends}"),
            Reason::Appended(_) => format!("creates [:{name}]{ends}, whose sequence some rule reads"),
        }
    }
}
