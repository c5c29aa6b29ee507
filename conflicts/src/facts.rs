//! What the tests in an overlap say about attributes before the first step.

use crate::effects::Effects;
use crate::overlap::{Origin, Overlap, Slot};
use crate::values::{Change, Test, passing};
use graphwright_engine::ids::{AttributeId, Register};
use graphwright_engine::pattern::constant;
use graphwright_engine::value::Value;
use indexmap::IndexMap;

/// The tests of each attribute of each element.
pub type Tests = IndexMap<(Slot, AttributeId), Vec<Test>>;

impl Overlap<'_> {
    pub fn tests(&self, is_after: bool) -> Tests {
        let mut tests = Tests::new();
        for fact in self.facts.iter().filter(|fact| fact.is_after == is_after) {
            tests.entry((self.element(fact.slot), fact.test.attribute)).or_default().push(fact.test.clone());
        }
        tests
    }

    /// The last assignment to an attribute, if it is the one at issue.
    pub fn change_of(&self, element: Slot, attribute: AttributeId) -> Option<&Change> {
        let (slot, changed, change) = self.changed.as_ref()?;
        (self.element(*slot) == element && *changed == attribute).then_some(change)
    }

    /// The tests that attributes pass before a step with these effects. `None` if no values can.
    pub fn tests_before(&self, effects: &Effects<'_>) -> Option<Tests> {
        let mut before = self.tests(false);
        for ((element, attribute), tests) in self.tests(true).into_iter().filter(|_| !effects.restructures) {
            let passes = |value: &Value| tests.iter().all(|test| test.passes(value));
            let may_pass =
                |change: &Change| if let Change::Set(value) = change { passes(value) } else { true };
            let is_this = |&(slot, other): &(Slot, _)| self.element(slot) == element && other == attribute;
            if let Some(change) = self.change_of(element, attribute) {
                may_pass(change).then_some(())?;
            } else if !effects.changes_of(attribute).any(may_pass) {
                // No assignment leaves a value that passes, so the attribute has kept the one that it had.
                (!self.overwritten.iter().any(is_this)).then_some(())?;
                match self.item(element).origin {
                    Origin::Old => before.entry((element, attribute)).or_default().extend(tests),
                    Origin::New(register) => {
                        self.initial_value(register, attribute).is_none_or(|it| passes(&it)).then_some(())?;
                    }
                    Origin::Other | Origin::Undecided => {}
                }
            }
        }
        let can_pass = |((_, id), tests): (&(_, AttributeId), &Vec<_>)| {
            passing(&self.metamodel[*id], tests).next().is_some()
        };
        before.iter().all(can_pass).then_some(before)
    }

    /// The value with which an element is created, if that is a constant.
    fn initial_value(&self, register: Register, attribute: AttributeId) -> Option<Value> {
        let metamodel = self.metamodel;
        let nodes = self.creations.iter().flat_map(|creation| &creation.nodes);
        let edges = self.creations.iter().flat_map(|creation| &creation.edges);
        let (_, given, defaults) = (nodes
            .map(|new| (new.register, &new.values, &metamodel[new.ty].defaults)))
        .chain(edges.map(|new| (new.register, &new.values, &metamodel[new.ty].defaults)))
        .find(|(created, ..)| *created == register)?;
        let slot = metamodel[attribute].slot;
        match given.iter().find(|(given, _)| *given == slot) {
            Some((_, value)) => constant(value),
            None => defaults.get(usize::from(slot)).cloned(),
        }
    }
}
