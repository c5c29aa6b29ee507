//! State spaces of graph rewriting systems, up to isomorphism, and their temporal properties.
//!
//! Each module uses only those listed before it:
//!
//! | module | job |
//! | --- | --- |
//! | `semantics` | what counts as a transition, and `explore` in a metamodel |
//! | `state` | a graph as a canonical string of bytes |
//! | `step` | the transitions that leave one state, by the engine's matcher and applier |
//! | `property` | formulas of CTL, and their atoms |
//! | `survey` | what a state must hold for them, and where that is not exact |
//! | `search` | all states, on all cores |
//! | `checking` | where a formula holds, and a path that shows it |
//! | `replay` | such a path on the model itself, and as a file |
//! | `exploration`, `outcomes`, `export`, `report` | [`explore`], and what it gives |

mod checking;
mod exploration;
mod export;
mod outcomes;
mod property;
mod replay;
mod report;
mod search;
mod semantics;
mod state;
mod step;
mod survey;

pub use exploration::{Exploration, Verdict, explore};
pub use export::Export;
pub use outcomes::Outcomes;
pub use property::Property;
pub use replay::{Replay, ReplayFile, Source, Step, Witness};
pub use search::{Limit, Options, Progress, Strategy};
pub use semantics::Semantics;
