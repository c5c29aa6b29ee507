//! Integrates compiled equations and finds their events. So far this is only the interface.

use graphwright_runtime::{Fault, List, Text};

pub fn settle(_program: &Text, _time: f64, _values: &List<f64>) -> Result<List<f64>, Fault> {
    Err(unwritten())
}

pub fn next_event(
    _program: &Text,
    _start: f64,
    _values: &List<f64>,
    _time: f64,
    _horizon: f64,
) -> Result<f64, Fault> {
    Err(unwritten())
}

pub fn values_at(_program: &Text, _start: f64, _values: &List<f64>, _time: f64) -> Result<List<f64>, Fault> {
    Err(unwritten())
}

fn unwritten() -> Fault {
    Fault::new("equations cannot be integrated yet")
}
