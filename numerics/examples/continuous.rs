//! Times the problems of `bench/peers/continuous.py`: `continuous robertson`, or `continuous ladder STAGES`.

#[path = "../tests/systems/build.rs"]
mod build;

use graphwright_numerics::{settle, values_at};
use graphwright_runtime::Text;
use std::time::Instant;

const LADDER_END: f64 = 1000.0;

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let (system, end, expected) = match &arguments[..] {
        [name] if name == "robertson" => (build::robertson(), 1e11, ("y2", build::ROBERTSON[1])),
        [name, stages] if let ("ladder", Ok(stages @ 10..)) = (name.as_str(), stages.parse()) => {
            (build::ladder(stages), LADDER_END, ("c10.u", build::ladder_voltage(stages, 10, LADDER_END)))
        }
        _ => return eprintln!("usage: continuous robertson | continuous ladder STAGES (10 or more)"),
    };
    let clock = Instant::now();
    let compiled = system.compile().expect("the system is sound");
    let (compiling, clock) = (clock.elapsed().as_secs_f64(), Instant::now());
    let program = Text::from(compiled.program);
    let values = settle(&program, 0.0, &compiled.values.into()).expect("the system has a start");
    let value = values_at(&program, 0.0, &values, end).expect("the system has a solution")
        [build::slot(&system, expected.0)];
    let (seconds, error) = (clock.elapsed().as_secs_f64(), (value / expected.1 - 1.0).abs());
    println!("seconds={seconds} value={value:e} error={error:.1e} compiling={compiling}");
}
