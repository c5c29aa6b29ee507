//! Which meetings of one kind are told as one finding.

use crate::effects::Action;
use crate::meeting::Meeting;
use crate::uses::{Edges, Reason, Subject};
use graphwright_engine::ids::{AttributeId, EdgeTypeId, Register};
use graphwright_engine::pattern::Pattern;

#[derive(PartialEq, Eq, Hash)]
pub enum Topic {
    RivalMatch,
    /// What the effect and the use are about, each in its pattern.
    Meeting([(*const Pattern, Thing); 2]),
}

#[derive(PartialEq, Eq, Hash)]
pub enum Thing {
    Element(Register),
    Attribute(Option<Register>, AttributeId),
    Edges(EdgeTypeId, [Option<Register>; 2], Reason),
    Other,
}

impl Topic {
    pub fn of(Meeting { effect, used, .. }: &Meeting<'_>) -> Self {
        let action = match effect.action {
            _ if used.place.is_of_rival => return Self::RivalMatch,
            Action::DeleteNode(register, _)
            | Action::DeleteEdge(register, _)
            | Action::Restructure { node: register, .. } => Thing::Element(register),
            Action::CreateNode(new) => Thing::Element(new.register),
            Action::CreateEdge(new) => Thing::Element(new.register),
            Action::Write(ref write) => Thing::Attribute(write.holder, write.attribute),
            Action::Draw => Thing::Other,
        };
        let subject = match used.subject {
            Subject::Node(register, _) | Subject::Edge(register, _) => Thing::Element(register),
            Subject::Attribute(holder, attribute, _) => Thing::Attribute(holder, attribute),
            Subject::Edges(Edges { ty, ends, reason, .. }) => Thing::Edges(ty, ends, reason),
            _ => Thing::Other,
        };
        Self::Meeting([(effect.part.pattern(), action), (used.place.pattern(), subject)])
    }
}
