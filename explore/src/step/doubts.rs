//! What makes the results of a search less than certain.

use graphwright_engine::text::Diagnostic;

#[derive(Clone, Default)]
pub struct Doubts {
    /// Why some runs may be missing.
    pub gaps: Vec<Diagnostic>,
    /// Code has drawn random numbers.
    pub has_drawn: bool,
    /// Every match was followed where a run draws one.
    pub has_skipped_draw: bool,
}

impl Doubts {
    pub fn add_gap(&mut self, gap: Diagnostic) {
        if !self.gaps.iter().any(|known| known.message == gap.message) {
            self.gaps.push(gap);
        }
    }

    pub fn add(&mut self, other: &Self) {
        other.gaps.iter().for_each(|gap| self.add_gap(gap.clone()));
        self.has_drawn |= other.has_drawn;
        self.has_skipped_draw |= other.has_skipped_draw;
    }
}
