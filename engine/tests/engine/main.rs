//! The engine's tests, as one binary so that it is linked once.
//!
//! Generated cases come from fixed seeds. `CASES=10` runs ten times as many.

mod aggregates;
mod calls;
mod diagnostics;
mod disturbing;
mod explaining;
mod expressions;
mod held;
mod isomorphism;
mod json;
mod large;
mod limits;
mod matching;
mod numerics;
mod patterns;
mod programs;
mod restructuring;
mod rewriting;
mod rules;
mod saving;
mod scaling;
mod stepping;
mod steps;
mod store;
mod support;
mod traps;
mod warnings;
mod watching;
mod world;
