//! Steers the layout, mostly with arrows that are not seen.

use super::label::Label;
use super::picture::{Arrow, Figure, Picture, Side, Style, style};
use petgraph::graph::DiGraph;
use petgraph::unionfind::UnionFind;
use petgraph::visit::DfsPostOrder;

/// How many members of a group that no arrow joins stand in one line.
const LONGEST_LINE: usize = 8;

impl Picture {
    /// How many arrows close a ring of three or more figures, whichever way they point.
    pub(super) fn rings(&self) -> usize {
        let mut pairs: Vec<_> =
            self.arrows.iter().map(|Arrow { ends: [a, b], .. }| (*a.min(b), *a.max(b))).collect();
        pairs.sort_unstable();
        pairs.dedup();
        let mut joined = UnionFind::new(self.figures.len());
        pairs.into_iter().filter(|&(a, b)| a != b && !joined.union(a, b)).count()
    }

    /// By arrow: whether it closes a cycle, and so has to run against the direction of reading.
    /// `shapes` has, by figure, the one that it is drawn as a part of.
    pub(super) fn returning_arrows(&self, shapes: &[usize]) -> Vec<bool> {
        let ends = |arrow: &Arrow| arrow.ends.map(|end| shapes[end]);
        closing_cycles(&self.arrows.iter().map(ends).collect::<Vec<_>>())
    }

    pub(super) fn arrange(&mut self, groups: impl Iterator<Item = usize>) {
        // By figure: whether an arrow leaves it, and whether one enters it, at a port or not.
        let mut is_end = vec![[false; 2]; self.figures.len()];
        for Arrow { ends, .. } in self.arrows.iter().filter(|arrow| arrow.ends[0] != arrow.ends[1]) {
            for (which, &end) in ends.iter().enumerate() {
                let holder = self.figures[end].side.and(self.figures[end].parent);
                holder.into_iter().chain([end]).for_each(|figure| is_end[figure][which] = true);
            }
        }
        let mut guides: Vec<_> = groups.flat_map(|group| self.lines_of(group, &is_end)).collect();
        for frame in (0..self.figures.len()).filter(|&figure| self.is_cluster(figure)) {
            guides.extend(self.ways_through(frame, &is_end));
        }
        self.arrows.extend(guides.into_iter().map(unseen));
    }

    /// Lines up the members that no arrow joins, ahead of the others. Graphviz would put them all
    /// in one rank, across the direction of reading.
    fn lines_of(&self, group: usize, is_end: &[[bool; 2]]) -> Vec<[usize; 2]> {
        let shapes = self.figures[group].children.iter().copied().filter(|&member| !self.is_cluster(member));
        let loose = shapes.clone().filter(|&member| is_end[member] == [false, false]);
        let members: Vec<_> =
            loose.chain(shapes.filter(|&member| is_end[member] == [true, false]).take(1)).collect();
        members.chunks(LONGEST_LINE).flat_map(|line| line.windows(2)).map(|pair| [pair[0], pair[1]]).collect()
    }

    /// Keeps the ports of a frame clear of the frames inside it, which their `rank` does not.
    fn ways_through(&self, frame: usize, is_end: &[[bool; 2]]) -> Vec<[usize; 2]> {
        let children = self.figures[frame].children.iter().copied();
        let (mut pending, shapes): (Vec<_>, Vec<_>) = children.partition(|&child| self.is_cluster(child));
        let [entry, exit] = [Side::First, Side::Last]
            .map(|side| shapes.iter().copied().find(|&shape| self.figures[shape].side == Some(side)));
        let mut guides = Vec::new();
        while let Some(figure) = pending.pop() {
            if self.is_cluster(figure) && !self.figures[figure].children.is_empty() {
                pending.extend(&self.figures[figure].children);
            } else {
                let [is_left, is_entered] = is_end[figure];
                guides.extend(entry.filter(|_| !is_entered).map(|port| [port, figure]));
                guides.extend(exit.filter(|_| !is_left).map(|port| [figure, port]));
            }
        }
        guides
    }

    /// Holds the frames inside `row` side by side in their order. Graphviz keeps no order among
    /// clusters, but it keeps one along a line of points, and it avoids crossing the arrows from those.
    pub(super) fn keep_in_order(&mut self, row: usize) {
        let mut previous = None;
        for frame in self.figures[row].children.clone() {
            let [above, inside] = [row, frame].map(|parent| {
                let style = unseen_point();
                self.add(Figure { style, side: Some(Side::First), parent: Some(parent), ..Figure::default() })
            });
            self.arrows.push(unseen([above, inside]));
            self.arrows.extend(previous.replace(above).map(|previous| unseen([previous, above])));
        }
    }
}

/// By pair: whether a depth-first search from the lowest numbers finds that it leads back.
pub(super) fn closing_cycles(pairs: &[[usize; 2]]) -> Vec<bool> {
    let graph = DiGraph::<(), ()>::from_edges(pairs.iter().map(|&[tail, head]| (tail as u32, head as u32)));
    let (mut search, mut finished, mut clock) = (DfsPostOrder::empty(&graph), vec![0; graph.node_count()], 0);
    for start in graph.node_indices() {
        search.move_to(start);
        while let Some(shape) = search.next(&graph) {
            clock += 1;
            finished[shape.index()] = clock;
        }
    }
    pairs.iter().map(|&[tail, head]| finished[tail] <= finished[head]).collect()
}

pub(super) fn unseen_point() -> Style {
    style([("shape", "point"), ("style", "invis"), ("width", "0.01"), ("height", "0.01")])
}

fn unseen(ends: [usize; 2]) -> Arrow {
    Arrow { ends, label: Label::default(), style: style([("style", "invis")]) }
}
