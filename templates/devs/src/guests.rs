//! What the kernel asks of a formalism that adds a kind of atomic class.
//!
//! The components of such a class have ports and bags like any other, but their guests behave for
//! them. A guest is known by the number of its simulator.

use crate::extension::Extension;
use crate::population::Origin;
use crate::values::Value;
use graphwright_runtime::saved::SavedModel;
use graphwright_runtime::trace::Row;
use graphwright_runtime::{Data, Fault, Streams, Text};
use std::any::Any;
use std::collections::HashSet;

/// What a guest knows in the program `before_transitions`.
pub struct Turn<'a> {
    pub time: f64,
    /// The bags of its class, if something has arrived.
    pub inputs: Option<&'a dyn Any>,
    pub instant_limit: i64,
    pub trace: Option<&'a mut Vec<Row>>,
}

/// The defaults are those of plain DEVS, which has no guests.
#[allow(unused_variables)]
pub trait Guests: Default {
    /// The places in `ATOMIC` of the classes whose components have guests.
    const CLASSES: &[u16] = &[];

    fn load(model: &SavedModel) -> Result<Self, Fault> {
        Ok(Self::default())
    }

    /// `class` is an index in `model.json`.
    fn add(
        &mut self,
        number: u32,
        class: usize,
        origin: Origin<'_>,
        path: Text,
        time: f64,
        streams: &mut Streams,
    ) -> Result<(), Fault> {
        Ok(())
    }

    fn remove(&mut self, number: u32, streams: &mut Streams) {}

    /// Takes the first value of the first port that has one for this time.
    fn take_output(&mut self, number: u32, time: f64) -> Option<(usize, Value)> {
        None
    }

    fn take_turn(&mut self, number: u32, turn: Turn<'_>) -> Result<(), Fault> {
        Ok(())
    }

    /// The time of its next event.
    fn next(&mut self, number: u32) -> f64 {
        f64::INFINITY
    }

    /// The state of the simulator, if that has a guest.
    fn state(&self, number: u32) -> Option<Data> {
        None
    }

    /// What a report shows after the states and the phases.
    fn variables(&self) -> impl Iterator<Item = (Text, Data)> {
        std::iter::empty()
    }

    /// `place` gives the index in the model of a simulator's node. It returns the ids of the nodes
    /// that are out of date.
    fn save(&self, model: &mut SavedModel, place: impl Fn(u32) -> usize) -> Result<HashSet<Text>, Fault> {
        Ok(HashSet::new())
    }
}

pub const HAS_GUESTS: bool = !Extension::CLASSES.is_empty();

pub const fn has_guests(class: u16) -> bool {
    let mut at = 0;
    while at < Extension::CLASSES.len() && Extension::CLASSES[at] != class {
        at += 1;
    }
    at < Extension::CLASSES.len()
}
