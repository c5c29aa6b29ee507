//! The product as its users meet it: the command line, the bundled formalism and exported programs.

mod analyze;
mod cases;
mod changes;
mod checks;
mod commands;
mod corpora;
mod devs_checks;
mod devs_generated;
mod devs_models;
mod devs_native;
mod devs_semantics;
mod devs_traces;
mod devs_views;
mod docs;
mod endings;
mod event_graphs;
mod examples;
mod explain;
mod explore;
mod export;
mod faults;
mod folder;
mod formats;
mod from_rules;
mod generated;
mod groove;
mod hierarchies;
mod naive_devs;
mod naive_machine;
mod new;
mod numerics;
mod petri;
mod render;
mod repairs;
mod scaling;
mod schema;
mod semantics;
mod state_machines;
mod transformations;
mod wrapper_checks;
mod wrappers;
mod x_agents;
mod x_continuous;
mod x_discrete;
mod x_errors;
mod x_text;
mod x_views;

/// The generators of the engine's tests.
#[allow(dead_code)]
#[path = "../../engine/tests/engine"]
mod generators {
    pub mod aggregates;
    pub mod disturbing;
    pub mod patterns;
    pub mod programs;
    pub mod restructuring;
    pub mod rules;
    pub mod world;
}
use generators::{aggregates, disturbing, patterns, programs, restructuring, rules, world};
