//! A picture before its layout: figures, some inside others, and the arrows between them.

use super::label::Label;
use std::collections::BTreeMap;

/// Graphviz attributes.
pub type Style = BTreeMap<&'static str, String>;

pub fn style<const N: usize>(settings: [(&'static str, &str); N]) -> Style {
    settings.into_iter().map(|(name, value)| (name, value.into())).collect()
}

/// One end of a figure, in the direction in which the picture reads.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    First,
    Last,
}

#[derive(Default)]
pub struct Figure {
    /// What the DOT file calls it, if it is plain enough and not taken.
    pub name: String,
    pub label: Label,
    pub style: Style,
    /// It is a frame even with nothing in it.
    pub is_cluster: bool,
    /// It is only the label of an arrow.
    pub is_text: bool,
    /// It keeps to that end of the figure that holds it.
    pub side: Option<Side>,
    /// An earlier figure of the same frame, with which it stands level across the direction of reading.
    pub beside: Option<usize>,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
}

pub struct Arrow {
    /// The figures at its tail and at its head.
    pub ends: [usize; 2],
    pub label: Label,
    pub style: Style,
}

#[derive(Default)]
pub struct Picture {
    pub(super) name: String,
    /// A line of text under the picture.
    pub caption: Option<String>,
    pub(super) style: Style,
    /// Parts that nothing joins are laid out one by one, and set under one another in their order.
    pub(super) is_stacked: bool,
    pub(super) figures: Vec<Figure>,
    pub(super) arrows: Vec<Arrow>,
}

impl Picture {
    /// Returns the index of the figure. Its parent must have been added.
    pub(super) fn add(&mut self, figure: Figure) -> usize {
        let index = self.figures.len();
        figure.parent.inspect(|&parent| self.figures[parent].children.push(index));
        self.figures.push(figure);
        index
    }

    /// Whether a figure is a frame around others. One that holds only bare ports is a shape.
    pub(super) fn is_cluster(&self, index: usize) -> bool {
        let is_bare_port =
            |port: &Figure| port.side.is_some() && port.children.is_empty() && !port.is_cluster;
        let figure = &self.figures[index];
        figure.is_cluster || !figure.children.iter().all(|&child| is_bare_port(&self.figures[child]))
    }

    /// Whether `inner` is `outer` or lies inside it.
    pub(super) fn is_within(&self, inner: usize, outer: usize) -> bool {
        std::iter::successors(Some(inner), |&figure| self.figures[figure].parent)
            .any(|figure| figure == outer)
    }
}
