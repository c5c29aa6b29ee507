//! The line in other simulators. Each returns its seconds, without building the model, and the
//! time at which the last piece left.

pub mod nexosim;
pub mod xdevs;

use crate::harness::{Result, field, output};
use crate::models::Line;
use std::path::Path;
use std::process::Command;

pub fn simpy_line(python: &Path, line: Line) -> Result<(f64, f64)> {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/peers/simpy_line.py");
    let size = [line.machines, line.pieces].map(|number| number.to_string());
    let report = output(Command::new(python).arg(script).args(size), &[0])?;
    Ok((field(&report, "seconds")?, field(&report, "end")?))
}
