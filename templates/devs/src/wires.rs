//! The wires of one coordinator.

use crate::classes::Coupling;
use std::collections::BTreeMap;

/// In place of an index: every member.
pub const ALL: i64 = -1;

/// One coupling for one `i`, with the indexes of the members at its ends.
#[derive(Clone, Copy)]
pub struct Wire {
    pub i: i64,
    pub source: i64,
    pub target: i64,
}

/// Wires in which all three numbers go up by one, as along a chain, are kept as one run.
#[derive(Default)]
pub struct Wires {
    /// From the coupling, the source and the `i` of its first wire to the target and its length.
    runs: BTreeMap<(u32, i64, i64), (i64, i64)>,
    /// For the couplings that are switched: from the coupling and `i` to the source.
    switched: BTreeMap<(u32, i64), i64>,
}

/// The first source that a run with this source can have. That bounds a search. A coupling that is
/// not fixed is searched for every value, so it has no runs.
fn earliest(coupling: &Coupling, source: i64) -> i64 {
    if coupling.is_fixed { source & !63 } else { source }
}

impl Wires {
    pub fn add(&mut self, number: u32, coupling: &Coupling, Wire { i, source, target }: Wire) {
        if coupling.is_switched {
            self.switched.insert((number, i), source);
        }
        let before = (number, earliest(coupling, source), i64::MIN)..(number, source, i64::MIN);
        match self.runs.range_mut(before).next_back() {
            Some((&(_, first_source, first_i), (first_target, length)))
                if [first_source, first_i, *first_target] == [source, i, target].map(|end| end - *length) =>
            {
                *length += 1
            }
            _ => drop(self.runs.insert((number, source, i), (target, 1))),
        }
    }

    pub fn is_connected(&self, number: u32, i: i64) -> bool {
        self.switched.contains_key(&(number, i))
    }

    /// False if there was no such wire.
    pub fn disconnect(&mut self, number: u32, i: i64) -> bool {
        self.switched.remove(&(number, i)).and_then(|source| self.runs.remove(&(number, source, i))).is_some()
    }

    /// The wires of a coupling that the member with this index feeds.
    pub fn leaving(
        &self,
        number: u32,
        coupling: &Coupling,
        sender: i64,
    ) -> impl Iterator<Item = Wire> + use<'_> {
        let source = if coupling.code.source_index.is_some() { sender } else { ALL };
        let runs =
            self.runs.range((number, earliest(coupling, source), i64::MIN)..=(number, source, i64::MAX));
        runs.filter_map(move |(&(_, first_source, i), &(target, length))| {
            let along = source - first_source;
            (along < length).then(|| Wire { i: i + along, source, target: target + along })
        })
    }

    /// Each with the number of its coupling.
    pub fn all(&self) -> impl Iterator<Item = (u32, Wire)> {
        self.runs.iter().flat_map(|(&(number, source, i), &(target, length))| {
            (0..length).map(move |along| {
                (number, Wire { i: i + along, source: source + along, target: target + along })
            })
        })
    }
}
