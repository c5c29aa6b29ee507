//! A rule and the `each` rules inside it, each with those around it.

use crate::code::{Access, accesses};
use graphwright_engine::ids::{Register, TypeSet};
use graphwright_engine::metamodel::Metamodel;
use graphwright_engine::pattern::{Order, Pattern, Role, Variable};
use graphwright_engine::rules::{Creation, Rewrite};
use graphwright_engine::text::Span;
use graphwright_engine::value::Type;

/// From the rule down to the part itself.
#[derive(Clone)]
pub struct Part<'a>(pub Vec<&'a Rewrite>);

/// The element whose attribute or edges some code uses.
#[derive(Clone, Copy, PartialEq)]
pub enum Holder {
    Matched(Register),
    /// The step has just made it, so no other step knows it.
    Fresh,
    Unknown,
}

impl Holder {
    /// For code that runs before anything is created.
    pub fn of(register: Option<Register>) -> Self {
        register.map_or(Self::Unknown, Self::Matched)
    }

    pub fn register(self) -> Option<Register> {
        if let Self::Matched(register) = self { Some(register) } else { None }
    }
}

impl<'a> Part<'a> {
    /// Itself and every part inside it.
    pub fn all(self) -> Vec<Self> {
        let inner = self.rewrite().each.iter().flat_map(|each| Self([&self.0[..], &[each]].concat()).all());
        [self.clone()].into_iter().chain(inner).collect()
    }

    pub fn rewrite(&self) -> &'a Rewrite {
        self.0[self.0.len() - 1]
    }

    pub fn pattern(&self) -> &'a Pattern {
        &self.rewrite().plan.pattern
    }

    pub fn creations(&self) -> impl Iterator<Item = &'a Creation> {
        self.0.iter().map(|rewrite| &rewrite.creation)
    }

    /// Creating a `unique` edge that exists gives the old one.
    pub fn holder(&self, register: Option<Register>) -> Holder {
        let Some(register) = register else { return Holder::Unknown };
        let mut new_edges = self.creations().flat_map(|creation| &creation.edges);
        match self.pattern().variables.get(register.index()) {
            Some(Variable { role: Role::Matched, .. }) => Holder::Matched(register),
            _ if new_edges.any(|edge| edge.register == register && edge.is_unique) => Holder::Unknown,
            _ => Holder::Fresh,
        }
    }

    /// The types of a matched or a created node.
    pub fn types(&self, node: Register) -> TypeSet {
        let created =
            self.creations().flat_map(|creation| &creation.nodes).filter(|new| new.register == node);
        match self.pattern().variables.get(node.index()) {
            Some(Variable { ty: Type::Node(types), .. }) => *types,
            _ => created.map(|new| new.ty).collect(),
        }
    }

    /// What it reads and writes once its match is found.
    pub fn accesses(&self, metamodel: &Metamodel) -> Vec<(Access, Span)> {
        let rewrite = self.rewrite();
        let code = rewrite.changing_code().chain(rewrite.results.iter().map(|result| &result.expr));
        let mut found: Vec<_> = code.flat_map(|code| accesses(code, metamodel)).collect();
        if let (Order::Random, Some(span)) = (&self.pattern().order, &self.pattern().span) {
            found.push((Access::Draw, span.clone()));
        }
        // The component matters only as the name of a stream.
        if found.iter().any(|(access, _)| matches!(access, Access::Draw)) {
            found.extend(rewrite.component.iter().flat_map(|code| accesses(&code.expr, metamodel)));
        }
        found
    }
}

/// The nodes and edges that a pattern adds to those around it. A rule's parameters are its own.
pub fn own_elements(pattern: &Pattern, is_rule: bool) -> impl Iterator<Item = (Register, &Variable)> {
    let variables = (0..=u8::MAX).map(Register).zip(&pattern.variables);
    let own = variables.skip(if is_rule { 0 } else { pattern.registers.start });
    own.filter(|(_, variable)| variable.role == Role::Matched)
}
