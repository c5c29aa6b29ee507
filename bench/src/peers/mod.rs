//! The workloads in other simulators. Each returns its seconds, without building the model. The line
//! also returns the time at which the last piece left, and PHOLD the arrivals at each process.

pub mod nexosim;
pub mod xdevs;

use crate::harness::{Result, field, output};
use crate::models::{Line, Phold};
use std::path::Path;
use std::process::Command;

pub fn simpy_line(python: &Path, line: Line) -> Result<(f64, f64)> {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/peers/simpy_line.py");
    let services = line.service_times().map(|time| time.to_string());
    let report = output(Command::new(python).arg(script).arg(line.pieces.to_string()).args(services), &[0])?;
    Ok((field(&report, "seconds")?, field(&report, "end")?))
}

pub fn simpy_phold(python: &Path, phold: Phold) -> Result<(f64, Vec<u64>)> {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/peers/simpy_phold.py");
    let size = [phold.processes.to_string(), phold.last_tick().to_string()];
    let report = output(Command::new(python).arg(script).args(size), &[0])?;
    let arrivals = report.split_whitespace().skip(1).map(str::parse);
    Ok((field(&report, "seconds")?, arrivals.collect::<std::result::Result<_, _>>()?))
}
