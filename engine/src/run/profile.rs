//! Where a run spends its time.

use graphwright_runtime::Text;
use std::time::Duration;

/// What one rule has cost.
#[derive(Clone, Debug, Default)]
pub struct RuleProfile {
    pub rule: Text,
    /// How often a step asked for it. A whole `repeat` of it, or an `all`, counts once.
    pub calls: u64,
    /// Those that a failure took back are among them.
    pub applications: u64,
    /// The nodes and edges that its searches tried.
    pub candidates: u64,
    /// For searching and applying.
    pub time: Duration,
}
