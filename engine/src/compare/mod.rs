//! Whether two models are the same but for their ids and, if not, where they differ.

mod canonical;
mod correspondence;
mod difference;
mod digest;
mod isomorphism;
mod labelled;
mod partition;

pub use canonical::canonical_order;
pub use digest::Aspects;
pub use isomorphism::isomorphism;
pub use labelled::Labelled;
pub use partition::{Partition, Trace};

use crate::model::Model;
use digest::{Digest, Labels};

/// Nothing if the models are isomorphic, and otherwise a line for each thing that differs.
/// They must share their metamodel.
pub fn difference(expected: &Model, found: &Model, aspects: &Aspects) -> Vec<String> {
    let mut labels = Labels::default();
    let digests = [expected, found].map(|model| Digest::of(model, aspects, &mut labels));
    if isomorphism(&digests[0].labelled(), &digests[1].labelled()).is_some() {
        return Vec::new();
    }
    // Equal ids are usually meant as the same node, but they need not be.
    let [by_ids, by_shape] = [true, false].map(|trust_ids| {
        difference::lines(&digests, &labels, &correspondence::guess(&digests, &labels, trust_ids))
    });
    if by_ids.len() <= by_shape.len() { by_ids } else { by_shape }
}
