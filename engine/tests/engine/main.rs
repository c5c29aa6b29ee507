//! The engine's tests, as one binary so that it is linked once.
//!
//! Generated cases come from fixed seeds. `CASES=10` runs ten times as many.

mod diagnostics;
mod explaining;
mod expressions;
mod held;
mod isomorphism;
mod limits;
mod matching;
mod numerics;
mod patterns;
mod programs;
mod rewriting;
mod saving;
mod steps;
mod store;
mod support;
mod traps;
mod world;
