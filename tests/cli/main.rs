//! The product as its users meet it: the command line, the bundled formalism and exported programs.

mod analyze;
mod cases;
mod changes;
mod checks;
mod commands;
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
mod export;
mod faults;
mod folder;
mod generated;
mod hierarchies;
mod naive_devs;
mod naive_machine;
mod new;
mod numerics;
mod petri;
#[path = "../../engine/tests/engine/programs.rs"]
#[allow(dead_code)]
mod programs;
mod render;
mod repairs;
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
