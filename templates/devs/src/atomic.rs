//! What the kernel asks of an atomic class.

use crate::atomic_classes::Bags;
use crate::population::BagPool;
use crate::values::Value;
use graphwright_runtime::saved::{Node, SavedModel};
use graphwright_runtime::trace::Row;
use graphwright_runtime::{Data, Fault, FromData, List, Place, Record, Stream, Text, ToData};
use std::any::Any;

/// The time, and the random stream of the component that acts.
pub struct Now<'a> {
    pub time: f64,
    pub stream: &'a mut Stream,
}

/// Why a component makes a transition.
pub enum Cause<'a, Inputs> {
    Internal,
    External { inputs: &'a Inputs, elapsed: f64 },
    Confluent { inputs: &'a Inputs, elapsed: f64 },
}

/// One component of an atomic class. Ports are numbered in the order written.
pub trait Atomic: Sized + Send + 'static {
    /// Its place in `ATOMIC`.
    const CLASS: u16;
    /// If false, its components get no streams of their own.
    const DRAWS: bool;
    const HAS_GUEST: bool = crate::guests::has_guests(Self::CLASS);
    /// Whether `readings` gives any, and whether `address` can.
    const HAS_READINGS: bool = false;
    const ADDRESSES: bool = false;
    /// A bag for each input port, and one for each output port.
    type Inputs: Record + Any + Send;
    type Outputs: Send;

    fn no_inputs() -> Self::Inputs;
    fn no_outputs() -> Self::Outputs;
    fn pool(bags: &mut Bags) -> &mut BagPool<Self>;
    fn receive(inputs: &mut Self::Inputs, port: u32, value: Value) -> Result<(), Fault>;
    fn clear(inputs: &mut Self::Inputs);
    /// Takes the first value of the first port that has one.
    fn take_output(outputs: &mut Self::Outputs) -> Option<(usize, Value)>;

    fn new(parameters: &dyn Parameters, now: Now<'_>) -> Result<Self, Fault>;
    /// At least 0.
    fn time_advance(&self, now: Now<'_>) -> Result<f64, Fault>;
    fn output(&self, outputs: &mut Self::Outputs, now: Now<'_>) -> Result<(), Fault>;
    /// False if the next event stays where it is, so that no time advance is asked for.
    fn transition(&mut self, cause: Cause<'_, Self::Inputs>, now: Now<'_>) -> Result<bool, Fault>;

    /// The time of the next event, if the model gives that in place of a time advance.
    #[inline(always)]
    fn next_time(&self, _reading_time: f64, _: Now<'_>) -> Result<Option<f64>, Fault> {
        Ok(None)
    }

    fn readings(&self) -> Result<List<f64>, Fault> {
        Ok(List::default())
    }

    /// None if the port does not address its values.
    fn address(_port: usize, _: &Value) -> Result<Option<Text>, Fault> {
        Ok(None)
    }

    /// Only a table of phases has one. Every table takes its timeout, and then every table its
    /// receptions, before any component makes its transition.
    fn phase(&self) -> Option<&'static str> {
        None
    }

    fn take_timeout(&mut self, _: Now<'_>) -> Result<(), Fault> {
        Ok(())
    }

    fn take_receptions(&mut self, _: &mut Self::Inputs, _: Now<'_>) -> Result<(), Fault> {
        Ok(())
    }

    /// These two do for its state what `Footprint` says. They matter only to speed and memory.
    fn touch(&self, _is_deep: bool) -> u64 {
        0
    }

    fn trim(&mut self) {}

    /// The record that a report shows.
    fn variables(&self) -> Data;

    /// Adds the rows that follow that of a transition.
    fn trace(&mut self, time: f64, component: Text, rows: &mut Vec<Row>) {
        Row { time, component, kind: "state".into(), name: Text::new(), value: Some(self.variables()) }
            .expand(rows);
    }

    fn load(simulator: Node<'_>) -> Result<Self, Fault>;
    /// Completes the node of its simulator.
    fn save(&self, simulator: &mut Data, model: &mut SavedModel);
}

/// The parameters of a component of any class.
pub trait Parameters: Record + Any + Send {}

impl<T: Record + Any + Send> Parameters for T {}

impl dyn Parameters {
    #[inline]
    pub fn typed<T: Any>(&self) -> &T {
        (self as &dyn Any).downcast_ref().expect("the code of a class gets the parameters of that class")
    }
}

#[inline(always)]
pub fn checked_advance(advance: f64, place: &'static Place) -> Result<f64, Fault> {
    if advance >= 0.0 { Ok(advance) } else { Err(bad_advance(advance).at(place)) }
}

#[cold]
fn bad_advance(advance: f64) -> Fault {
    Fault::new(format!("the time advance is {}", advance.show()))
        .with_hint("a time advance is a number of at least 0, or INF")
}

#[inline(always)]
pub fn checked_time(next: f64, time: f64, place: &'static Place) -> Result<Option<f64>, Fault> {
    if next >= time { Ok(Some(next)) } else { Err(bad_time(next).at(place)) }
}

#[cold]
fn bad_time(next: f64) -> Fault {
    Fault::new(format!("the next time is {}", next.show()))
        .with_hint("it is a number of at least `time`, or INF")
}

/// `defaults` with the values that a component has in `given`.
#[inline(always)]
pub fn with_given<T: Record + FromData>(defaults: T, given: &Data) -> Result<T, Fault> {
    if given.entries().is_empty() { Ok(defaults) } else { defaults.filled(given) }
}
