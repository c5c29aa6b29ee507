//! All that a step of a rule may change.

use crate::code::{Access, Write};
use crate::parts::{Holder, Part};
use crate::values::Change;
use graphwright_engine::ids::{AttributeId, EdgeTypeId, NodeTypeId, Register, TypeSet};
use graphwright_engine::metamodel::Metamodel;
use graphwright_engine::rules::{NewEdge, NewNode, Rewrite};
use graphwright_engine::text::Span;
use graphwright_engine::value::Type;
use std::cmp::Ordering;

pub struct Effect<'a> {
    pub part: Part<'a>,
    pub action: Action<'a>,
    pub span: Span,
}

pub enum Action<'a> {
    /// With all its edges.
    DeleteNode(Register, TypeSet),
    DeleteEdge(Register, EdgeTypeId),
    CreateNode(&'a NewNode),
    CreateEdge(&'a NewEdge),
    /// Its holder is a matched element, or unknown.
    Write(Write),
    /// Anything about the node may change, and about its edges.
    Restructure {
        node: Register,
        before: TypeSet,
        after: TypeSet,
        new_type: Option<NodeTypeId>,
    },
    Draw,
}

pub struct Effects<'a> {
    pub list: Vec<Effect<'a>>,
    /// Every assignment with its part, also those to what the step creates.
    pub writes: Vec<(&'a Rewrite, Write)>,
    pub restructures: bool,
}

impl<'a> Effects<'a> {
    /// `rule` is where an effect is said to be that has no place of its own.
    pub fn of(rewrite: &'a Rewrite, rule: &Span, metamodel: &Metamodel) -> Self {
        let restructures = rewrite.all().iter().any(|part| part.restructures());
        let mut effects = Self { list: Vec::new(), writes: Vec::new(), restructures };
        for part in Part(vec![rewrite]).all() {
            let mut actions = structural_actions(&part, rule);
            for (access, span) in part.accesses(metamodel) {
                match access {
                    Access::Draw => actions.push((Action::Draw, span)),
                    Access::Write(write) => {
                        let holder = part.holder(write.holder);
                        let action = Action::Write(Write { holder: holder.register(), ..write.clone() });
                        actions.extend((holder != Holder::Fresh).then_some((action, span)));
                        effects.writes.push((part.rewrite(), write));
                    }
                    _ => {}
                }
            }
            effects.list.extend(actions.into_iter().map(|(action, span)| Effect {
                part: part.clone(),
                action,
                span,
            }));
        }
        effects
    }

    pub fn changes_of(&self, attribute: AttributeId) -> impl Iterator<Item = &Change> {
        self.writes
            .iter()
            .filter(move |(_, write)| write.attribute == attribute)
            .map(|(_, write)| &write.change)
    }

    /// The one direction in which a step can move an int, if there is one.
    pub fn direction_of(&self, attribute: AttributeId) -> Option<Ordering> {
        let direction =
            |change: &Change| if let Change::Shift(direction) = change { *direction } else { None };
        self.changes_of(attribute).map(direction).reduce(|a, b| a.filter(|_| a == b))?
    }

    /// Whether a step may leave such an element that is neither an old one nor made by the rule itself.
    pub fn may_make_more(&self, ty: Type) -> bool {
        let makes = |effect: &Effect<'_>| match (&effect.action, ty) {
            (Action::CreateNode(new), Type::Node(types)) => types.contains(new.ty),
            (Action::CreateEdge(new), Type::Edge(ty)) => new.ty == ty,
            _ => false,
        };
        self.restructures || self.list.iter().any(|effect| effect.part.0.len() > 1 && makes(effect))
    }
}

fn structural_actions<'a>(part: &Part<'a>, rule: &Span) -> Vec<(Action<'a>, Span)> {
    let (rewrite, variables) = (part.rewrite(), &part.pattern().variables);
    let place = |register: Register| variables.get(register.index()).map_or(rule, |it| &it.span).clone();
    let mut actions = Vec::new();
    for &register in rewrite.deleted_nodes.iter().chain(&rewrite.deleted_edges) {
        let action = match variables[register.index()].ty {
            Type::Edge(ty) => Action::DeleteEdge(register, ty),
            _ => Action::DeleteNode(register, part.types(register)),
        };
        actions.push((action, place(register)));
    }
    actions.extend(rewrite.creation.nodes.iter().map(|new| (Action::CreateNode(new), rule.clone())));
    actions.extend(rewrite.creation.edges.iter().map(|new| (Action::CreateEdge(new), rule.clone())));
    for retyping in &rewrite.creation.retypings {
        let (node, ty) = (retyping.old, retyping.new.ty);
        let (before, after) = (part.types(node), [ty].into_iter().collect());
        actions
            .push((Action::Restructure { node, before, after, new_type: Some(ty) }, retyping.span.clone()));
    }
    for (index, &node) in rewrite.merges.iter().flat_map(|group| group.iter().enumerate()) {
        let (types, none) = (part.types(node), TypeSet::from_iter([]));
        let before = if part.holder(Some(node)) == Holder::Fresh { none } else { types };
        let after = if index == 0 { types } else { none };
        actions.push((Action::Restructure { node, before, after, new_type: None }, place(node)));
    }
    actions
}
