//! Integrates compiled equations and finds their events, for the interpreter and for exports.
//!
//! A *stretch* is the trajectory from a start time and settled values up to the first event. The three
//! functions depend on their arguments alone. Each thread keeps the solvers of recent stretches, so that
//! a call goes on from where the last one stopped.

mod affine;
mod cache;
mod events;
mod interval;
mod model;
mod pulses;
mod rates;
mod solver;
mod stepper;
mod stretch;
mod trouble;

use graphwright_runtime::{Fault, List, Text};
use graphwright_tape::Machine;
use trouble::Trouble;

/// The manifest and the `src` folder of this crate.
#[cfg(feature = "sources")]
pub static SOURCES: (&str, include_dir::Dir<'_>) =
    (include_str!("../Cargo.toml"), include_dir::include_dir!("$CARGO_MANIFEST_DIR/src"));

/// The values that follow from the states and the discrete inputs among `values`. The rest are guesses.
pub fn settle(program: &Text, time: f64, values: &List<f64>) -> Result<List<f64>, Fault> {
    let model = cache::model(program)?;
    model.admit(time, values)?;
    cache::finish_stretch(&model, time);
    let mut machine = Machine::new(model.tape.clone(), time, values.iter().copied().collect());
    machine.settle().map_err(|failure| Trouble::from(failure).at(time, &model.tape))?;
    machine.slots[model.tape.program.event_slot] = 0.0;
    Ok(machine.slots.into())
}

/// The first event after `time` on the stretch from `start` and `values`, if it is not after `horizon`.
/// Otherwise `horizon`, or an earlier time at which to ask again.
pub fn next_event(
    program: &Text,
    start: f64,
    values: &List<f64>,
    time: f64,
    horizon: f64,
) -> Result<f64, Fault> {
    cache::stretch(program, start, values)?.borrow_mut().next_event(time, horizon)
}

/// All values at `time`, which is not after the stretch's event. At the event they are those after it,
/// and the event slot holds 1.
pub fn values_at(program: &Text, start: f64, values: &List<f64>, time: f64) -> Result<List<f64>, Fault> {
    cache::stretch(program, start, values)?.borrow_mut().values_at(time).map(List::from)
}
