//! The heads of each node's lists of edges.

use super::{NONE, NodeSlot};

/// At most this many heads of a node are found from its id alone.
const MOST_NEAR: u16 = 8;

#[derive(Clone, Copy)]
pub struct EdgeList {
    pub first: u32,
    pub len: u32,
}

const EMPTY: EdgeList = EdgeList { first: NONE, len: 0 };

/// Every node has room for the same few heads, so that following an edge need not wait for the
/// node's slot to be read. A type with more has the rest at `NodeSlot::lists`.
#[derive(Clone)]
pub struct Lists {
    stride: u16,
    near: Vec<EdgeList>,
    far: Vec<EdgeList>,
}

impl Lists {
    /// `most` is the most lists that a type has.
    pub fn new(most: u16) -> Self {
        Self { stride: most.min(MOST_NEAR), near: Vec::new(), far: Vec::new() }
    }

    /// Makes room for one more node with `count` lists, and returns its `NodeSlot::lists`.
    #[inline]
    pub fn push(&mut self, count: u16) -> u32 {
        let start = self.far.len();
        self.near.extend(std::iter::repeat_n(EMPTY, self.stride.into()));
        if count > self.stride {
            self.far.resize(start + usize::from(count - self.stride), EMPTY);
        }
        start as u32
    }

    /// Undoes [`Lists::push`].
    pub(super) fn pop(&mut self, node: &NodeSlot) {
        self.near.truncate(self.near.len() - usize::from(self.stride));
        self.far.truncate(node.lists as usize);
    }

    /// Swaps the heads that are found from the ids of two nodes.
    pub(super) fn exchange(&mut self, a: u32, b: u32) {
        let stride = usize::from(self.stride);
        (0..stride).for_each(|slot| self.near.swap(a as usize * stride + slot, b as usize * stride + slot));
    }

    #[inline(always)]
    pub(super) fn get(&self, nodes: &[NodeSlot], node: u32, slot: u16) -> &EdgeList {
        match slot.checked_sub(self.stride) {
            None => &self.near[node as usize * usize::from(self.stride) + usize::from(slot)],
            Some(offset) => &self.far[nodes[node as usize].lists as usize + usize::from(offset)],
        }
    }

    #[inline(always)]
    pub(super) fn get_mut(&mut self, nodes: &[NodeSlot], node: u32, slot: u16) -> &mut EdgeList {
        match slot.checked_sub(self.stride) {
            None => &mut self.near[node as usize * usize::from(self.stride) + usize::from(slot)],
            Some(offset) => &mut self.far[nodes[node as usize].lists as usize + usize::from(offset)],
        }
    }
}
