//! Finds the edge between two nodes that both have many, without a walk along their lists.

use super::Graph;
use super::observers::PAIRS;
use crate::ids::{EdgeId, EdgeTypeId, NodeId};
use rustc_hash::FxHashMap;

/// A list of up to this many edges is simply walked.
const SHORT: u32 = 8;

/// The edges of one type by their ends. The table is made once walks have cost more than that would,
/// and dropped once keeping it up has.
#[derive(Clone, Default)]
pub(super) struct Pairs {
    /// How many edges there are, and the exclusive or of their ids, which is the id of a single one.
    table: Option<FxHashMap<u64, (u32, u32)>>,
    /// Without a table, the edges that walks have passed. With one, the changes since its last use.
    effort: u64,
}

fn key([source, target]: [NodeId; 2]) -> u64 {
    u64::from(source.0) << 32 | u64::from(target.0)
}

impl Graph {
    /// The first edge from `ends[0]` to `ends[1]`, as [`Graph::edge_between`] gives it.
    #[inline(always)]
    pub fn find_edge(&mut self, ty: EdgeTypeId, ends: [NodeId; 2]) -> Option<EdgeId> {
        let (first, length, direction) = self.shorter_list(ty, ends);
        match length > SHORT {
            true => self.find_among_many(ty, ends, length),
            false => self.walk_to(first?, direction, ends),
        }
    }

    #[inline(never)]
    fn find_among_many(&mut self, ty: EdgeTypeId, ends: [NodeId; 2], length: u32) -> Option<EdgeId> {
        const STEPS_PER_ENTRY: u64 = 8;
        let (price, pairs) = (STEPS_PER_ENTRY * u64::from(self.edge_count(ty)), &mut self.pairs[ty.index()]);
        match &pairs.table {
            Some(table) => {
                pairs.effort = 0;
                if let &(1, only) = table.get(&key(ends))? {
                    return Some(EdgeId(only));
                }
            }
            None if pairs.effort > price => self.tabulate(ty),
            None => pairs.effort += u64::from(length),
        }
        self.edge_between(ty, ends, None)
    }

    #[cold]
    fn tabulate(&mut self, ty: EdgeTypeId) {
        self.pairs[ty.index()] = Pairs { table: Some(FxHashMap::default()), effort: 0 };
        self.edge_types[ty.index()].observers |= PAIRS;
        for edge in self.edges_of(ty).collect::<Vec<_>>() {
            self.note_pair(edge, ty, self.ends(edge), true);
        }
        self.pairs[ty.index()].effort = 0;
    }

    pub(super) fn note_pair(&mut self, edge: EdgeId, ty: EdgeTypeId, ends: [NodeId; 2], comes: bool) {
        let (population, pairs) = (&mut self.edge_types[ty.index()], &mut self.pairs[ty.index()]);
        let Some(table) = &mut pairs.table else { return };
        let (count, ids) = table.entry(key(ends)).or_default();
        (*count, *ids) = (if comes { *count + 1 } else { *count - 1 }, *ids ^ edge.0);
        if *count == 0 {
            table.remove(&key(ends));
        }
        pairs.effort += 1;
        if pairs.effort > 1000 + 2 * u64::from(population.len) {
            *pairs = Pairs::default();
            population.observers &= !PAIRS;
        }
    }
}
