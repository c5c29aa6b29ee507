//! Leads the arrows that Graphviz would draw badly by way of points of their own.

use super::arrange::{closing_cycles, unseen_point};
use super::label::Label;
use super::picture::{Arrow, Figure, Picture, Side, Style, style};
use rustc_hash::FxHashMap;

/// More lanes than this would be no easier to follow than curves.
const MOST_LANES: usize = 16;

impl Picture {
    /// Adds an arrow. Graphviz cannot join a frame to itself or to what it holds, so such an arrow
    /// turns outside the frame, at its label.
    pub(super) fn join(&mut self, arrow: Arrow) {
        let [tail, head] = arrow.ends;
        let outer = [(tail, head), (head, tail)].into_iter().find(|&(end, other)| self.is_within(other, end));
        let Some((frame, _)) = outer.filter(|&(frame, _)| self.is_cluster(frame)) else {
            return self.arrows.push(arrow);
        };
        let mut look = match arrow.label.is_empty() {
            true => corner(),
            false => {
                style([("style", "solid"), ("shape", "plaintext"), ("margin", "0.03"), ("fontsize", "10")])
            }
        };
        look.extend(arrow.style.clone().into_iter().filter(|(name, _)| name.starts_with("font")));
        let (label, parent) = (arrow.label.clone(), self.figures[frame].parent);
        let turn = self.add(Figure { label, style: look, parent, is_text: true, ..Figure::default() });
        let first = arrow.piece([tail, turn]);
        // Before the frame, both halves have room to reach it side by side.
        self.arrows.push(if tail == frame { first.reversed() } else { first });
        self.arrows.push(arrow.piece([turn, head]));
    }

    /// Gives each arrow that leads from an output port back to an input port a lane around the figures
    /// in between, as in a block diagram. All its pieces run with the picture or across it.
    pub(super) fn lay_lanes(&mut self) {
        let holders = |arrow: &Arrow| {
            let [tail, head] = arrow.ends.map(|end| &self.figures[end]);
            let ends = [tail.parent?, head.parent?];
            let are_siblings = self.figures[ends[0]].parent == self.figures[ends[1]].parent;
            (are_siblings && (tail.side, head.side) == (Some(Side::Last), Some(Side::First))).then_some(ends)
        };
        let (numbers, pairs): (Vec<_>, Vec<_>) = self
            .arrows
            .iter()
            .enumerate()
            .filter_map(|(number, arrow)| Some((number, holders(arrow)?)))
            .unzip();
        let closes = closing_cycles(&pairs);
        let returning: Vec<_> =
            (0..pairs.len()).filter(|&at| closes[at]).map(|at| (numbers[at], pairs[at])).collect();
        if returning.len() > MOST_LANES {
            return;
        }
        let mut lanes = Lanes::default();
        let count = self.arrows.len();
        returning.iter().for_each(|&(number, holders)| self.lay_lane(number, holders, &mut lanes));
        // Graphviz would bend the side of a lane around any figure or label that stands level with it.
        for arrow in self.arrows[..count].iter_mut() {
            let turns = |end: usize| lanes.turns.get(&(self.figures[arrow.ends[end]].parent?, end)).copied();
            let ports = [Side::Last, Side::First].map(Some);
            let [after, before] = [0, 1].map(|end| {
                turns(end).filter(|_| self.figures[arrow.ends[end]].side == ports[end]).unwrap_or(0)
            });
            let clear = if arrow.label.is_empty() { after + before } else { 2 * after.max(before) };
            if clear > 0 {
                arrow.style.entry("minlen").or_insert((clear + 1).to_string());
            }
        }
    }

    fn lay_lane(&mut self, number: usize, holders: [usize; 2], lanes: &mut Lanes) {
        let (parent, ends) = (self.figures[holders[0]].parent, self.arrows[number].ends);
        // Weight makes a line straight, but among frames it would also change their order.
        let has_frames =
            parent.is_none_or(|it| self.figures[it].children.iter().any(|&child| self.is_cluster(child)));
        let (weight, mut pieces) = (if has_frames { "2" } else { "100" }, Vec::new());
        let corners = [0, 1].map(|end| {
            let point = |beside| Figure { style: corner(), parent, beside, ..Figure::default() };
            // Lanes to one port share a side. Any other turns further out than those before it.
            let shared = lanes.corners.get(&ends[end]).copied().filter(|_| end == 1);
            let start = shared.unwrap_or_else(|| {
                let distance = lanes.turns.entry((holders[end], end)).and_modify(|n| *n += 1).or_insert(1);
                let start = self.add(point(None));
                let mut stub = self.arrows[number].piece([[ends[0], start], [start, ends[1]]][end]);
                stub.style.extend([("weight", weight.into()), ("minlen", distance.to_string())]);
                pieces.push(stub);
                start
            });
            let corner = self.add(point(Some(start)));
            lanes.corners.insert(ends[end], corner);
            pieces.push(self.arrows[number].piece([start, corner]));
            corner
        });
        let arrow = &mut self.arrows[number];
        *arrow = Arrow { label: arrow.label.clone(), ..arrow.piece([corners[1], corners[0]]) };
        arrow.style.insert("weight", weight.into());
        for piece in pieces.iter_mut().chain([arrow]) {
            let is_port = piece.ends.map(|end| ends.contains(&end));
            piece.style.extend(
                [0, 1].into_iter().filter(|&end| !is_port[end]).map(|end| (CLIPS[end], "false".into())),
            );
        }
        self.arrows.extend(pieces);
        // A lane keeps its distance from the ports through which arrows leave its frame.
        let siblings = parent.into_iter().flat_map(|frame| &self.figures[frame].children);
        let exit = siblings.copied().find(|&figure| self.figures[figure].side == Some(Side::Last));
        let style = style([("style", "invis"), ("weight", "0"), ("minlen", "4")]);
        self.arrows.extend(exit.map(|port| Arrow {
            ends: [corners[0], port],
            label: Label::default(),
            style,
        }));
    }
}

#[derive(Default)]
struct Lanes {
    /// How many turn after a figure, at 0, and before it, at 1.
    turns: FxHashMap<(usize, usize), usize>,
    /// By port, the corner of its last lane.
    corners: FxHashMap<usize, usize>,
}

impl Arrow {
    /// A part of its line, which has its marks only at the ends that the two share.
    fn piece(&self, ends: [usize; 2]) -> Arrow {
        let mut style = self.style.clone();
        for (end, [mark, label]) in MARKS.into_iter().enumerate() {
            if ends[end] != self.ends[end] {
                style.insert(mark, "none".into());
                style.remove(label);
            }
        }
        style.remove("xlabel");
        Arrow { ends, label: Label::default(), style }
    }

    /// It looks the same, but Graphviz puts its head before its tail.
    fn reversed(mut self) -> Arrow {
        for (at_tail, at_head) in MARKS[0].into_iter().zip(MARKS[1]) {
            let swapped = [(at_head, self.style.remove(at_tail)), (at_tail, self.style.remove(at_head))];
            self.style.extend(swapped.into_iter().filter_map(|(name, value)| Some((name, value?))));
        }
        let direction = match self.style.get("dir").map_or("forward", String::as_str) {
            "forward" => "back",
            "back" => "forward",
            other => other,
        };
        self.style.insert("dir", direction.into());
        self.ends.reverse();
        self
    }
}

/// The attributes of an arrow's tail, and those of its head.
const MARKS: [[&str; 2]; 2] = [["arrowtail", "taillabel"], ["arrowhead", "headlabel"]];
/// With these off, lines that end at one point meet without a gap.
const CLIPS: [&str; 2] = ["tailclip", "headclip"];

/// A point at which a line turns.
fn corner() -> Style {
    unseen_point().into_iter().chain(style([("width", "0"), ("height", "0"), ("penwidth", "0")])).collect()
}
