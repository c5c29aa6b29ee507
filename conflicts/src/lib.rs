//! Critical pairs: how a step of one rule can conflict with a step of another, or enable it.
//!
//! ```text
//! first rule ──▶ effects ─┐
//!                         ├─ meeting ─▶ overlap ─ refine ─▶ cases ─ instance, trial ─▶ finding
//! second rule ─▶ uses ────┘                         │
//!                                                   └─▶ ruled out
//! ```
//!
//! The two verdicts that matter have separate grounds. Rules are independent only if every meeting is ruled
//! out, by reasoning that holds in every graph. A finding is confirmed only if the engine has applied the
//! rules to its witness. All between is possible.

mod analyzer;
mod code;
mod count;
mod effects;
mod facts;
mod finding;
mod forbidden;
mod instance;
mod meeting;
mod overlap;
mod parts;
mod profile;
mod refine;
mod report;
mod support;
mod topic;
mod trial;
mod uses;
mod values;
mod witness;
mod wording;

pub use analyzer::{Analyzer, RuleId};
pub use finding::{Finding, Kind, Outcome, Relation, Side, Verdict, draw_findings};
use profile::Profile;
pub use report::Report;
pub use witness::Witness;
