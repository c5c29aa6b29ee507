//! Remembers costly aggregates during one search, in which many matches may share their inputs.

use super::lookup::FEW;
use super::{Matcher, NamedValue};
use crate::expr::Outcome;
use crate::value::Value;
use rustc_hash::FxHashMap;

/// The address of an aggregate, and the elements in the registers of its inputs.
type Key = (usize, Vec<u32>);

#[derive(Default)]
pub(super) struct Memory {
    is_on: bool,
    /// The values in those registers, and the result.
    known: FxHashMap<Key, (Vec<Value>, Option<Value>)>,
}

impl Matcher {
    /// The graph must not change during `search`.
    #[inline(always)]
    pub(crate) fn remembering<T>(&mut self, search: impl FnOnce(&mut Self) -> T) -> T {
        let was_on = std::mem::replace(&mut self.memory.is_on, true);
        let result = search(self);
        self.memory.is_on = was_on;
        if !was_on && !self.memory.known.is_empty() {
            self.memory.known = FxHashMap::default();
        }
        result
    }

    /// What `compute` gives, unless that is known for these inputs.
    pub(super) fn recall(
        &mut self,
        named: &NamedValue,
        compute: impl FnOnce(&mut Self) -> Outcome<Option<Value>>,
    ) -> Outcome<Option<Value>> {
        if !self.memory.known.is_empty() {
            let (key, values) = self.inputs_of(named);
            if let Some((_, result)) = self.memory.known.get(&key).filter(|(given, _)| *given == values) {
                return Ok(result.clone());
            }
        }
        let before = self.candidates;
        let result = compute(self)?;
        if self.memory.is_on && self.candidates - before > FEW.into() {
            let (key, values) = self.inputs_of(named);
            self.memory.known.insert(key, (values, result.clone()));
        }
        Ok(result)
    }

    fn inputs_of(&self, named: &NamedValue) -> (Key, Vec<Value>) {
        let registers = named.inputs.iter().map(|register| register.index());
        let (elements, values) =
            registers.map(|at| (self.evaluator.registers[at], self.evaluator.values[at].clone())).unzip();
        ((std::ptr::from_ref(named).addr(), elements), values)
    }
}
