//! Whether two models are the same but for their ids and, if not, where they differ.

mod correspondence;
mod difference;
mod isomorphism;
mod labelled;
mod outline;
mod partition;

pub use isomorphism::isomorphism;
pub use labelled::Labelled;
pub use outline::Aspects;
pub use partition::{Partition, Trace};

use crate::model::Model;
use outline::{Labels, Outline};

/// Nothing if the models are isomorphic, and otherwise a line for each thing that differs.
/// They must share their metamodel.
pub fn difference(expected: &Model, found: &Model, aspects: &Aspects) -> Vec<String> {
    let mut labels = Labels::default();
    let outlines = [expected, found].map(|model| Outline::of(model, aspects, &mut labels));
    if isomorphism(&outlines[0].labelled(), &outlines[1].labelled()).is_some() {
        return Vec::new();
    }
    // Equal ids are usually meant as the same node, but they need not be.
    let [by_ids, by_shape] = [true, false].map(|trust_ids| {
        difference::lines(&outlines, &labels, &correspondence::guess(&outlines, &labels, trust_ids))
    });
    if by_ids.len() <= by_shape.len() { by_ids } else { by_shape }
}
