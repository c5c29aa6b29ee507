//! Systems of equations, compiled and run. Expected values are formulas and published values.

mod accuracy;
mod build;
mod events;
mod networks;
mod problems;
mod purity;
mod run;
