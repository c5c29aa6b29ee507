//! What code reads and changes, to tell whether its turns at several things commute.

use graphwright_engine::expr::{Arithmetic, Expr, Function, GraphFunction, Holder, Kind, Root};
use graphwright_engine::ids::AttributeId;
use graphwright_engine::value::{Access, Type};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    Attribute(AttributeId),
    Local(u16),
}

/// A read or a change.
pub struct Touch<'a> {
    pub slot: Slot,
    pub holder: Option<Holder>,
    pub code: &'a Expr,
}

#[derive(Default)]
pub struct Turn<'a> {
    /// Without those by which a sum reads its own total.
    pub reads: Vec<Touch<'a>>,
    pub changes: Vec<Touch<'a>>,
    pub draw: Option<&'a Expr>,
    declared: Vec<u16>,
    may_stop_early: bool,
    functions: Vec<*const Function>,
}

/// What a change adds to an int or takes from it, if it does no more. Sums of floats round by their sequence.
fn summand(change: &Expr) -> Option<&Expr> {
    let Kind::Assign(place, value) = &change.kind else { return None };
    let Kind::Arithmetic(Arithmetic::Add | Arithmetic::Subtract, terms) = &value.kind else { return None };
    let is_total = match (place.root, &terms[0].kind) {
        (Root::Attribute(total), Kind::Attribute(read)) => total == *read,
        (Root::Local(total), Kind::Local(read)) => total == *read,
        _ => false,
    };
    (is_total && value.ty == Type::Int).then(|| &terms[1])
}

impl Touch<'_> {
    pub fn is_sum(&self) -> bool {
        summand(self.code).is_some()
    }
}

impl<'a> Turn<'a> {
    pub fn of(code: impl IntoIterator<Item = &'a Expr>) -> Self {
        let mut turn = Self::default();
        code.into_iter().for_each(|code| turn.add(code));
        turn
    }

    fn add(&mut self, code: &'a Expr) {
        let touch = |root: Root| match root {
            Root::Attribute(it) => {
                Some(Touch { slot: Slot::Attribute(it.id), holder: Some(it.holder), code })
            }
            Root::Local(local) => Some(Touch { slot: Slot::Local(local), holder: None, code }),
            Root::Scope(_) => None,
        };
        let root = |read: &Expr| match read.kind {
            Kind::Attribute(attribute) => Some(Root::Attribute(attribute)),
            Kind::Local(local) => Some(Root::Local(local)),
            _ => None,
        };
        match &code.kind {
            Kind::Graph(GraphFunction::Trace | GraphFunction::Fail { .. }, _) => return,
            Kind::Attribute(_) | Kind::Local(_) => self.reads.extend(root(code).and_then(touch)),
            Kind::Assign(place, _) | Kind::Mutate(_, place, _) => self.changes.extend(touch(place.root)),
            Kind::Let(local, _) | Kind::For(local, ..) => self.declared.push(*local),
            Kind::Break | Kind::Return(_) => self.may_stop_early = true,
            Kind::Builtin(builtin, _) if builtin.draws() => self.draw = Some(code),
            Kind::Run(call) => {
                self.draw = self.draw.or(call.signature.draws.then_some(code));
                let records = call.records.iter().zip(&call.signature.scope);
                let written = records.filter(|(_, (_, access))| matches!(access, Access::Write));
                self.changes.extend(written.filter_map(|(record, _)| touch(root(record)?)));
            }
            Kind::Call(function, _) if !self.functions.contains(&Arc::as_ptr(function)) => {
                let mut called = Self { functions: std::mem::take(&mut self.functions), ..Self::default() };
                called.functions.push(Arc::as_ptr(function));
                called.add(&function.routine().body);
                self.reads.extend(called.reads.into_iter().filter(|it| it.holder.is_some()));
                self.changes.extend(called.changes.into_iter().filter(|it| it.holder.is_some()));
                (self.draw, self.functions) = (self.draw.or(called.draw), called.functions);
            }
            _ => {}
        }
        summand(code).map_or_else(|| code.children(), |it| vec![it]).into_iter().for_each(|it| self.add(it));
    }

    /// Whether it only adds to the slot, or only sets it to one constant, and never looks at it.
    pub fn only_gathers_in(&self, slot: Slot) -> bool {
        let constant = |change: &Touch<'a>| match &change.code.kind {
            Kind::Assign(place, value) if place.path.is_empty() => {
                if let Kind::Constant(value) = &value.kind { Some(value) } else { None }
            }
            _ => None,
        };
        let changes = || self.changes.iter().filter(|it| it.slot == slot);
        let first = changes().next().and_then(constant);
        self.reads.iter().all(|it| it.slot != slot)
            && (changes().all(Touch::is_sum)
                || (first.is_some() && changes().all(|it| constant(it) == first)))
    }

    /// Whether a loop with this body does the same in every sequence.
    pub fn commutes(&self) -> bool {
        let is_own = |slot: Slot| matches!(slot, Slot::Local(local) if self.declared.contains(&local));
        !self.may_stop_early
            && self.draw.is_none()
            && self.changes.iter().all(|it| is_own(it.slot) || self.only_gathers_in(it.slot))
    }
}
