//! The analysis against cases worked out by hand, and against the engine on generated rules and graphs.
//!
//! Generated cases come from fixed seeds. `CASES=10` runs ten times as many.

#[path = "../../../engine/tests/engine/aggregates.rs"]
#[allow(dead_code)]
mod aggregates;
mod both_orders;
mod counting;
mod examples;
#[path = "../../../engine/tests/engine/patterns.rs"]
#[allow(dead_code)]
mod patterns;
#[path = "../../../engine/tests/engine/programs.rs"]
#[allow(dead_code)]
mod programs;
#[path = "../../../engine/tests/engine/restructuring.rs"]
#[allow(dead_code)]
mod restructuring;
#[path = "../../../engine/tests/engine/rules.rs"]
#[allow(dead_code)]
mod rules;
mod small_rules;
#[path = "../../../engine/tests/engine/support.rs"]
#[allow(dead_code)]
mod support;
#[path = "../../../engine/tests/engine/world.rs"]
#[allow(dead_code)]
mod world;
