//! Tables whose numbered places are used again.

/// Replaces an item, or adds one at the end.
#[inline]
pub fn put<T>(items: &mut Vec<T>, slot: u32, item: T) {
    match items.get_mut(slot as usize) {
        Some(old) => *old = item,
        None => items.push(item),
    }
}
