//! Explorations against known counts and naive oracles.

mod counts;
mod logic;
mod programs;
mod sequences;
mod states;
mod support;
