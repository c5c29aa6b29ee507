//! The Graphviz attributes that a view may set, and their values.
//!
//! Only what is listed gets through, so drawing a stranger's model reads no file and links nowhere.

use crate::text::{Diagnostic, Result};

/// What a set of attributes is for.
#[derive(Clone, Copy)]
pub enum Target {
    Graph,
    /// A node, whether it is drawn as a shape or as a cluster.
    Node,
    Edge,
}

const COMMON: &str = "fontcolor fontname fontsize";
const GRAPH: &str = "bgcolor concentrate dpi layout nodesep ordering overlap pad rankdir ranksep ratio sep \
                     size splines";
const NODE: &str = "color fillcolor fixedsize height labeljust labelloc margin orientation penwidth \
                    peripheries shape sides style tooltip width xlabel";
const EDGE: &str = "arrowhead arrowsize arrowtail color constraint dir headlabel labelangle labeldistance \
                    len minlen penwidth style taillabel tooltip weight xlabel";

/// Without `record`, which gives `|` in a label a meaning, and `custom` and `epsf`, which load files.
const SHAPES: &str = "box ellipse circle doublecircle point diamond plain plaintext none note oval egg \
                      square rect rectangle polygon triangle invtriangle trapezium invtrapezium \
                      parallelogram house invhouse pentagon hexagon septagon octagon doubleoctagon \
                      tripleoctagon star underline cylinder tab folder box3d component cds rarrow larrow \
                      Mdiamond Msquare Mcircle";
const LAYOUTS: &str = "dot neato fdp circo twopi";
const DIRECTIONS: &str = "TB LR BT RL";
const LONGEST_VALUE: usize = 200;

impl Target {
    /// Its attributes, and what a message calls it.
    pub fn attributes(self) -> (impl Iterator<Item = &'static str> + Clone, &'static str) {
        let (own, what) = match self {
            Self::Graph => (GRAPH, "the graph"),
            Self::Node => (NODE, "a node"),
            Self::Edge => (EDGE, "an edge"),
        };
        (own.split(' ').chain(COMMON.split(' ')), what)
    }

    /// The attribute of this name.
    pub fn attribute(self, name: &str) -> Result<&'static str> {
        let (known, what) = self.attributes();
        known.clone().find(|other| *other == name).ok_or_else(|| {
            let error = Diagnostic::new(format!("a view cannot set the attribute `{name}` of {what}"));
            match name {
                "image" | "imagepath" | "shapefile" | "fontpath" | "stylesheet" | "href" | "URL" => {
                    error.with_hint("a picture never reads or links to another file")
                }
                "label" if !matches!(self, Self::Graph) => error.with_hint("write `label` beside `dot`"),
                _ => error.suggesting(name, known),
            }
        })
    }
}

/// Whether the attribute holds text to be shown, and not a setting.
pub fn is_text(name: &str) -> bool {
    matches!(name, "xlabel" | "headlabel" | "taillabel" | "tooltip")
}

/// The values of an attribute that has only a few, with spaces between them.
pub fn choices(name: &str) -> Option<&'static str> {
    match name {
        "shape" => Some(SHAPES),
        "layout" => Some(LAYOUTS),
        "rankdir" => Some(DIRECTIONS),
        _ => None,
    }
}

/// Refuses a value that Graphviz could take for a path, or would copy into SVG as it is.
pub fn admit(name: &str, value: &str) -> Result<()> {
    let refusal = || Diagnostic::new(format!("`{value}` is not a value of `{name}`"));
    let one_of = |choices: &str| match choices.split(' ').any(|choice| choice == value) {
        true => Ok(()),
        false => Err(refusal().suggesting(value, choices.split(' '))),
    };
    let made_of = |signs: &str| {
        let is_fit = value.chars().all(|c| c.is_alphanumeric() || c == ' ' || signs.contains(c));
        let hint = || format!("write up to {LONGEST_VALUE} letters, digits, spaces and signs of `{signs}`");
        if is_fit && value.len() <= LONGEST_VALUE { Ok(()) } else { Err(refusal().with_hint(hint())) }
    };
    match name {
        _ if value.is_empty() || is_text(name) => Ok(()),
        _ if let Some(choices) = choices(name) => one_of(choices),
        "fontname" => made_of("-,"),
        _ => made_of("#.,:;+-!"),
    }
}
