//! Counts the critical pairs of delete-use conflicts as the textbooks do: all of them, not only the least.

use crate::Profile;
use crate::overlap::{FIRST, Overlap, SECOND, Slot};
use crate::refine::Refiner;
use crate::uses::When;
use graphwright_engine::metamodel::Metamodel;

/// How many partial gluings are looked at. Their number grows faster than exponentially with the rules.
const PATIENCE: usize = 50_000;

/// The ways to glue the two left-hand sides, each also onto itself where it is not injective, in which one
/// rule deletes an element that the other matches. `None` if there are too many to go through.
pub fn delete_use_overlaps(
    rules: [&Profile<'_>; 2],
    metamodel: &Metamodel,
    refiner: Refiner<'_>,
) -> Option<u64> {
    let mut overlap = Overlap::new(metamodel);
    let deleted = [FIRST, SECOND].map(|side| {
        let rewrite = &rules[side].rule.rewrite;
        overlap.enter(side, &rewrite.plan.pattern, When::Before)?;
        overlap.glue(side, rewrite);
        Some(overlap.deleted_by(side, rewrite))
    });
    let [Some(by_first), Some(by_second)] = deleted else { return Some(0) };
    let pairs = |deleted: &[Slot], side| {
        let used = overlap.rule_frame(side).iter().flatten();
        used.flat_map(|&used| deleted.iter().map(move |&gone| [gone, used])).collect::<Vec<_>>()
    };
    let mut clashes = [pairs(&by_first, SECOND), pairs(&by_second, FIRST)].concat();
    clashes.retain(|&[a, b]| overlap.may_fit(a, b));
    if clashes.is_empty() {
        return Some(0);
    }
    let mut slots: Vec<_> = (0..overlap.slot_count()).collect();
    slots.sort_by_key(|&slot| overlap.ends(slot).is_some());
    let (mut waiting, mut count, mut patience) = (vec![(overlap, 0)], 0, PATIENCE);
    while let Some((mut overlap, done)) = waiting.pop() {
        patience = patience.checked_sub(1)?;
        if refiner.settle(&mut overlap).is_none() {
            continue;
        }
        let Some(&slot) = slots.get(done) else {
            let has_clash = clashes.iter().any(|&[a, b]| overlap.element(a) == overlap.element(b));
            count += u64::from(has_clash && !refiner.cases(overlap).is_empty());
            continue;
        };
        let mut earlier: Vec<_> = slots[..done].iter().map(|&slot| overlap.element(slot)).collect();
        earlier.sort_unstable();
        earlier.dedup();
        if !earlier.contains(&overlap.element(slot)) {
            earlier.retain(|&other| overlap.may_fit(slot, other));
            waiting.extend(
                earlier.iter().filter_map(|&other| Some((overlap.identifying(slot, other)?, done + 1))),
            );
            overlap.apart.extend(earlier.iter().map(|&other| [slot, other]));
        }
        waiting.push((overlap, done + 1));
    }
    Some(count)
}
