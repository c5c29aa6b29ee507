//! Dense typed indexes.

use fixedbitset::FixedBitSet;
use internment::Intern;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident($int:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub $int);

        impl $name {
            #[inline(always)]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

id!(
    /// A node of a graph. The id of a deleted node is used again.
    NodeId(u32)
);
id!(
    /// An edge of a graph. The id of a deleted edge is used again.
    EdgeId(u32)
);
id!(NodeTypeId(u16));
id!(EdgeTypeId(u16));
id!(AttributeId(u16));
id!(
    /// Where a rule keeps one node or edge of its match.
    Register(u8)
);

/// A node or an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Element {
    Node(NodeId),
    Edge(EdgeId),
}

impl From<NodeId> for Element {
    #[inline(always)]
    fn from(node: NodeId) -> Self {
        Self::Node(node)
    }
}

impl From<EdgeId> for Element {
    #[inline(always)]
    fn from(edge: EdgeId) -> Self {
        Self::Edge(edge)
    }
}

/// Which way an edge is followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// From its source to its target.
    Out = 0,
    In = 1,
}

impl Direction {
    pub const BOTH: [Self; 2] = [Self::Out, Self::In];

    #[inline(always)]
    pub fn reverse(self) -> Self {
        if self == Self::Out { Self::In } else { Self::Out }
    }
}

/// The concrete types that a node may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeSet(Intern<Members>);

#[derive(Debug, PartialEq, Eq, Hash)]
struct Members {
    list: Vec<NodeTypeId>,
    bits: FixedBitSet,
}

impl FromIterator<NodeTypeId> for TypeSet {
    fn from_iter<I: IntoIterator<Item = NodeTypeId>>(types: I) -> Self {
        let mut list: Vec<_> = types.into_iter().collect();
        list.sort();
        list.dedup();
        let bits = list.iter().map(|ty| ty.index()).collect();
        Self(Intern::new(Members { list, bits }))
    }
}

impl TypeSet {
    #[inline(always)]
    pub fn contains(self, ty: NodeTypeId) -> bool {
        self.0.bits.contains(ty.index())
    }

    /// In ascending order.
    #[inline]
    pub fn members(self) -> &'static [NodeTypeId] {
        &self.0.as_ref().list
    }

    pub fn iter(self) -> impl Iterator<Item = NodeTypeId> + Clone {
        self.members().iter().copied()
    }

    pub fn is_empty(self) -> bool {
        self.members().is_empty()
    }

    pub fn intersection(self, other: Self) -> Self {
        self.iter().filter(|&ty| other.contains(ty)).collect()
    }

    pub fn overlaps(self, other: Self) -> bool {
        !self.0.bits.is_disjoint(&other.0.bits)
    }

    pub fn is_subset(self, other: Self) -> bool {
        self.0.bits.is_subset(&other.0.bits)
    }
}
