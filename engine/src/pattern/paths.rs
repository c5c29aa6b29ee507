//! The instructions for paths, which hold or not, however many ways lead from one end to the other.

use super::lookup::FEW;
use super::{Matcher, Path};
use crate::ids::{Direction, EdgeTypeId, NodeId};

impl Matcher {
    pub fn is_path(&mut self, path: &Path) -> bool {
        let ends = path.ends.map(|end| self.evaluator.node(end));
        if !path.may_repeat {
            let graph = &mut self.evaluator.model.graph;
            let has_edge = |&ty: &EdgeTypeId| {
                Direction::BOTH.into_iter().all(|way| graph.can_have(ends[way as usize], ty, way))
                    && graph.find_edge(ty, ends).is_some()
            };
            return path.edges.iter().any(has_edge);
        }
        let direction = path.narrow.unwrap_or(Direction::Out);
        let goal = ends[direction.reverse() as usize];
        self.walk(path, direction, Some(goal));
        self.walked.contains(&goal)
    }

    /// Offers each node that the path leads to from its bound end, nearest first.
    #[inline]
    pub fn reach(&mut self, path: &Path, direction: Direction, again: bool) -> bool {
        let far = path.ends[direction.reverse() as usize];
        if !again {
            self.list_reached(path, direction);
        }
        let next = self.reached[far.index()].pop();
        self.offer(far, next.map(|node| node.0))
    }

    #[inline(never)]
    fn list_reached(&mut self, path: &Path, direction: Direction) {
        let (start, far) =
            (self.evaluator.node(path.ends[direction as usize]), path.ends[direction.reverse() as usize]);
        let reached = &mut self.reached[far.index()];
        reached.clear();
        // A few neighbours need no set.
        let is_listed = !path.may_repeat
            && self.evaluator.model.graph.all_neighbours(start, &path.edges, direction, |node| {
                if !reached.contains(&node) {
                    reached.push(node);
                }
                reached.len() <= FEW as usize
            });
        if is_listed {
            return reached.reverse();
        }
        self.walk(path, direction, None);
        self.reached[far.index()].clear();
        self.reached[far.index()].extend(self.walked.iter().rev());
    }

    /// Leaves in `walked` the nodes that the path leads to from its bound end, nearest first, up to `goal` if it is one.
    fn walk(&mut self, path: &Path, direction: Direction, goal: Option<NodeId>) {
        let (graph, start) =
            (&self.evaluator.model.graph, self.evaluator.node(path.ends[direction as usize]));
        let reached = &mut self.walked;
        // Clearing a set costs as much as the most that it has held.
        reached.clear();
        reached.shrink_to(64);
        reached.extend(path.may_be_empty.then_some(start));
        let (mut node, mut expanded) = (start, reached.len());
        loop {
            graph.all_neighbours(node, &path.edges, direction, |next| {
                reached.insert(next);
                true
            });
            match reached.get_index(expanded) {
                Some(&next) if path.may_repeat && goal.is_none_or(|goal| !reached.contains(&goal)) => {
                    node = next
                }
                _ => break,
            }
            expanded += 1;
        }
        self.candidates += expanded as u64;
    }
}
