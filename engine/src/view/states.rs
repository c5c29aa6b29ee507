//! Pictures of several states: a state space, and the steps of a run one after another.

use super::label::Label;
use super::picture::{Arrow, Figure, Picture, style};

pub struct DrawnState {
    pub details: String,
    /// No transition leaves it.
    pub is_dead: bool,
    /// Not all of its transitions are known.
    pub is_open: bool,
}

/// States are numbered from 0, which is the start. A transition is its source, its target and its label.
pub fn draw_states(
    name: &str,
    states: impl IntoIterator<Item = DrawnState>,
    transitions: impl IntoIterator<Item = ([usize; 2], String)>,
) -> Picture {
    let mut picture = Picture { name: name.into(), ..Picture::default() };
    for (number, state) in states.into_iter().enumerate() {
        let paint = style([
            ("style", if state.is_open { "rounded,filled,dashed" } else { "rounded,filled" }),
            ("fillcolor", if state.is_dead { "#f8d7d4" } else { "#dce9f7" }),
            ("penwidth", if number == 0 { "2.5" } else { "1" }),
        ]);
        let (name, label) = (number.to_string(), Label::new(number.to_string(), state.details));
        picture.add(Figure { name, label, style: paint, ..Figure::default() });
    }
    let arrow = |(ends, label)| Arrow { ends, label: Label::new(label, ""), style: style([]) };
    picture.arrows.extend(transitions.into_iter().map(arrow));
    picture
}

/// One picture that holds each of these in a frame, under its caption.
pub fn draw_in_turn(pictures: impl IntoIterator<Item = Picture>) -> Picture {
    let mut whole = Picture { is_stacked: true, ..Picture::default() };
    for picture in pictures {
        (whole.name, whole.style) = (picture.name, picture.style);
        let label = Label::new(picture.caption.unwrap_or_default(), "");
        let frame = whole.add(Figure { label, is_cluster: true, ..Figure::default() });
        let moved = |figure: usize| figure + frame + 1;
        for figure in picture.figures {
            let (parent, beside) = (figure.parent.map_or(frame, moved), figure.beside.map(moved));
            whole.add(Figure { parent: Some(parent), beside, children: Vec::new(), ..figure });
        }
        let arrows = picture.arrows.into_iter();
        whole.arrows.extend(arrows.map(|arrow| Arrow { ends: arrow.ends.map(moved), ..arrow }));
    }
    // Only the usual layout keeps frames apart.
    whole.style.remove("layout");
    whole
}
