//! The ids that a reference may mean, where nodes are held in place.

use super::ById;
use rustc_hash::FxHashSet;

/// What `id` is called outside the node `scope`. It may be put together in `room`.
#[inline]
pub(super) fn full_id<'t>(
    declared: &ById<'_>,
    scope: Option<usize>,
    id: &'t str,
    room: &'t mut String,
) -> &'t str {
    let Some((holder, _)) = scope.and_then(|scope| declared.get_index(scope)) else { return id };
    room.clear();
    room.extend([holder, ".", id]);
    room
}

/// Where a node's references are looked up, from the inside out. The last is the top level.
#[inline]
pub(super) fn scopes(declared: &ById<'_>, node: usize) -> impl Iterator<Item = Option<usize>> {
    outwards(declared, innermost(declared, node))
}

#[inline]
fn innermost(declared: &ById<'_>, node: usize) -> Option<usize> {
    // Only a node that holds others is a scope, and those come right after it.
    let holds_others = declared.get_index(node + 1).is_some_and(|(_, next)| next.parent == Some(node));
    if holds_others { Some(node) } else { declared[node].parent }
}

#[inline]
fn outwards(declared: &ById<'_>, from: Option<usize>) -> impl Iterator<Item = Option<usize>> {
    std::iter::successors(Some(from), |scope| scope.map(|scope| declared[scope].parent))
}

/// The parts that stand between two dots in any id. Only a path that starts with one can be relative,
/// so the others need not be tried at every level of a deep model.
#[derive(Default)]
pub(super) struct Middles(FxHashSet<Box<str>>);

impl Middles {
    pub fn of(declared: &ById<'_>) -> Self {
        let mut middles = FxHashSet::default();
        // Without a held node there is no scope but the top level.
        if declared.values().all(|node| node.parent.is_none()) {
            return Self(middles);
        }
        for (id, node) in declared {
            let known = node.parent.and_then(|holder| declared.get_index(holder)?.0.rfind('.'));
            let path = id[known.unwrap_or(0)..].rsplit_once('.').map_or("", |(path, _)| path);
            for part in path.split('.').skip(1) {
                if !middles.contains(part) {
                    middles.insert(part.into());
                }
            }
        }
        Self(middles)
    }

    /// Those of the [`scopes`] of a node in which `id` may be found.
    #[inline]
    pub fn scopes_for<'t>(
        &self,
        id: &str,
        declared: &'t ById<'t>,
        node: usize,
    ) -> impl Iterator<Item = Option<usize>> + use<'t> {
        let is_absolute = || id.split_once('.').is_some_and(|(first, _)| !self.0.contains(first));
        outwards(declared, innermost(declared, node).filter(|_| !is_absolute()))
    }
}
