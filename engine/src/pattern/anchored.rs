//! What it takes to follow the matches of a pattern through changes: its triggers, and a search from
//! each node or edge at which a change can lead into a match.

use super::plan::Searches;
use super::triggers::{Deleting, Triggers};
use super::{Order, Pattern, Plan, planner};
use crate::ids::Register;
use crate::metamodel::Metamodel;
use std::sync::OnceLock;

pub struct Anchored {
    pub triggers: Triggers,
    /// By register.
    from: Vec<OnceLock<Searches>>,
    /// In place of the plan's own, if those may start at an index of constants. Following the changes
    /// does the job of such an index, and costs less than keeping it up.
    pub unindexed: Option<Searches>,
}

impl Plan {
    /// Whether it may have searches that are [`Anchored::unindexed`].
    pub fn may_spare_an_index(&self) -> bool {
        matches!(self.pattern.order, Order::Unspecified)
            && self.pattern.registers.start == 0
            && self.searches.all.iter().any(planner::starts_at_constants)
    }
}

impl Anchored {
    pub fn new(plan: &Plan, gluing: Option<&Deleting<'_>>, metamodel: &Metamodel) -> Self {
        let triggers = Triggers::new(&plan.pattern, gluing, metamodel);
        let spares_index = plan.may_spare_an_index() && triggers.are_local();
        Self {
            triggers,
            from: (0..plan.pattern.registers.end).map(|_| OnceLock::new()).collect(),
            unindexed: spares_index.then(|| planner::unindexed(&plan.pattern, metamodel)),
        }
    }

    /// The registers at which a change can lead into a match.
    pub fn anchors(&self) -> impl Iterator<Item = Register> {
        (0..=u8::MAX).map(Register).take(self.from.len()).filter(|&at| self.triggers.anchors_at(at))
    }

    /// They start with the node in this register, or with the edge and its ends, bound.
    #[inline]
    pub fn searches_from(&self, anchor: Register, pattern: &Pattern, metamodel: &Metamodel) -> &Searches {
        self.from[anchor.index()].get_or_init(|| planner::from_anchor(pattern, metamodel, anchor))
    }
}
