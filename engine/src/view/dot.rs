//! A picture as DOT.

use super::arrange::unseen_point;
use super::label::{BARE, INK, Label, Title, painted, quoted};
use super::picture::{Arrow, Picture, Side, Style, style};
use graphviz_rust::dot_structures::{
    Attribute, Edge, EdgeTy, Graph, GraphAttributes, Id, Node, NodeId, Port, Stmt, Subgraph, Vertex,
};
use graphviz_rust::printer::{DotPrinter, PrinterContext};
use rustc_hash::FxHashSet;

const FONT: &str = "Helvetica,Arial,sans-serif";
const NODE_FONT_SIZE: f64 = 11.0;
const EDGE_FONT_SIZE: f64 = 10.0;

impl Picture {
    pub fn to_dot(&self) -> String {
        let writer = Writer::new(self);
        let mut stmts = writer.defaults();
        let roots = (0..self.figures.len()).filter(|&figure| self.figures[figure].parent.is_none());
        let mut roots: Vec<_> = roots.map(|figure| writer.figure(figure)).collect();
        if self.is_stacked && writer.is_sideways() {
            // The turn puts the first part at the bottom.
            roots.reverse();
        }
        stmts.extend(roots);
        let arrows = self.arrows.iter().zip(self.returning_arrows(&writer.shapes));
        stmts.extend(arrows.map(|(arrow, returns)| writer.arrow(arrow, returns)));
        let graph = Graph::DiGraph { id: text(&self.name), strict: false, stmts };
        graph.print(PrinterContext::default().with_inline_size(0)) + "\n"
    }
}

struct Writer<'a> {
    picture: &'a Picture,
    /// These four are by figure.
    names: Vec<String>,
    is_cluster: Vec<bool>,
    has_arrows: Vec<bool>,
    /// The figure itself or, for a port that is a cell in a table, the one that holds it.
    shapes: Vec<usize>,
    /// The points of the compass at the first and the last side of a figure.
    compass: [&'static str; 2],
}

impl<'a> Writer<'a> {
    fn new(picture: &'a Picture) -> Self {
        let (mut taken, mut ports) = (FxHashSet::default(), FxHashSet::default());
        let names = picture.figures.iter().enumerate().map(|(index, figure)| {
            let is_plain = (1..100).contains(&figure.name.len())
                && figure.name.chars().all(|c| c.is_alphanumeric() || "_. ".contains(c));
            // Graphviz compares the names of ports without regard to case.
            let is_free = taken.insert(&figure.name)
                && (figure.side.is_none() || ports.insert((figure.parent, figure.name.to_lowercase())));
            if is_plain && is_free { figure.name.clone() } else { format!("#{index}") }
        });
        let mut has_arrows = vec![false; picture.figures.len()];
        picture.arrows.iter().flat_map(|arrow| arrow.ends).for_each(|end| has_arrows[end] = true);
        let compass = match picture.style.get("rankdir").map(String::as_str) {
            Some("LR") => ["w", "e"],
            Some("RL") => ["e", "w"],
            Some("BT") => ["s", "n"],
            _ => ["n", "s"],
        };
        let is_cluster: Vec<_> =
            (0..picture.figures.len()).map(|figure| picture.is_cluster(figure)).collect();
        let shapes = picture
            .figures
            .iter()
            .enumerate()
            .map(|(index, figure)| figure.parent.filter(|&parent| !is_cluster[parent]).unwrap_or(index));
        Self { picture, names: names.collect(), shapes: shapes.collect(), is_cluster, has_arrows, compass }
    }

    fn is_sideways(&self) -> bool {
        self.compass.contains(&"w")
    }

    fn defaults(&self) -> Vec<Stmt> {
        let (node_size, edge_size) = (NODE_FONT_SIZE.to_string(), EDGE_FONT_SIZE.to_string());
        let mut graph =
            style([("fontname", FONT), ("fontsize", &node_size), ("compound", "true"), ("pad", "0.15")]);
        if self.picture.is_stacked {
            // Parts are packed before the picture is turned, so a column is asked for as a row.
            let mode = if self.is_sideways() { "array_cti1" } else { "array_i1" };
            graph.extend(style([("pack", "12"), ("packmode", mode)]));
        }
        graph.extend(self.picture.style.clone());
        graph.extend(self.picture.caption.clone().map(|caption| ("label", caption)));
        let node = style([
            ("fontname", FONT),
            ("fontsize", &node_size),
            ("shape", "box"),
            ("style", "filled"),
            ("color", INK),
            ("fillcolor", "white"),
            ("margin", "0.08,0.04"),
            ("width", "0.3"),
            ("height", "0.25"),
        ]);
        let edge =
            style([("fontname", FONT), ("fontsize", &edge_size), ("color", INK), ("arrowsize", "0.7")]);
        let [graph, node, edge] = [graph, node, edge].map(|style| attributes(&style));
        [GraphAttributes::Graph(graph), GraphAttributes::Node(node), GraphAttributes::Edge(edge)]
            .map(Stmt::from)
            .into()
    }

    fn figure(&self, index: usize) -> Stmt {
        let figure = &self.picture.figures[index];
        if self.is_cluster[index] {
            return self.cluster(index);
        }
        let mut settings = figure.style.clone();
        let label = if figure.children.is_empty() && !figure.label.compartments.is_empty() {
            // The table draws the outline, so that its lines reach it.
            settings.extend(style([("shape", "plain"), ("style", "solid")]));
            Id::Html(format!("<{}>", self.outlined(index, "cellspacing=\"0\" cellpadding=\"4\"")))
        } else if figure.children.is_empty() {
            let title = if figure.side.is_some() || figure.is_text { Title::Plain } else { Title::Bold };
            label(&figure.label, &figure.style, NODE_FONT_SIZE, title)
        } else {
            // The table draws the outline, so that the ports stand out from it.
            settings.extend(style([("shape", "plain"), ("style", "solid")]));
            Id::Html(format!("<{}>", self.table_with_ports(index)))
        };
        let node = self.node(index, labelled(&settings, label));
        let Some(other) = figure.beside else { return node };
        let stmts = vec![attribute("rank", text("same")).into(), self.node(other, Vec::new()), node];
        Subgraph { id: Id::Anonymous(String::new()), stmts }.into()
    }

    fn node(&self, index: usize, attributes: Vec<Attribute>) -> Stmt {
        Node::new(NodeId(text(&self.names[index]), None), attributes).into()
    }

    fn cluster_name(&self, index: usize) -> String {
        format!("cluster {}", self.names[index])
    }

    fn cluster(&self, index: usize) -> Stmt {
        let figure = &self.picture.figures[index];
        // A cluster would otherwise inherit these from the one around it.
        let mut settings = style([
            ("style", "rounded,filled"),
            ("color", INK),
            ("fillcolor", "white"),
            ("fontcolor", "black"),
            ("fontsize", &NODE_FONT_SIZE.to_string()),
            ("penwidth", "1"),
            ("margin", "8"),
            ("labeljust", "l"),
            ("labelloc", "t"),
        ]);
        settings.extend(figure.style.clone());
        settings.remove("shape");
        let label = label(&figure.label, &settings, NODE_FONT_SIZE, Title::FlushLeft);
        let mut stmts = vec![GraphAttributes::Graph(labelled(&settings, label)).into()];
        // Graphviz drops an empty cluster, and an arrow can only end at a node.
        if figure.children.is_empty() || self.has_arrows[index] {
            stmts.push(self.node(index, attributes(&unseen_point())));
        }
        stmts.extend(self.children_at(index, None).map(|child| self.figure(child)));
        for (side, rank) in [(Side::First, "source"), (Side::Last, "sink")] {
            let (frames, ports): (Vec<_>, Vec<_>) =
                self.children_at(index, Some(side)).partition(|&child| self.is_cluster[child]);
            stmts.extend(frames.into_iter().map(|child| self.figure(child)));
            if !ports.is_empty() {
                let mut ranked = vec![attribute("rank", text(rank)).into()];
                ranked.extend(ports.into_iter().map(|port| self.figure(port)));
                stmts.push(Subgraph { id: Id::Anonymous(String::new()), stmts: ranked }.into());
            }
        }
        // Graphviz 2.43 takes named subgraphs in the order of their addresses, and others as they come.
        let stmts = vec![Subgraph { id: text(&self.cluster_name(index)), stmts }.into()];
        Subgraph { id: Id::Anonymous(String::new()), stmts }.into()
    }

    fn children_at(&self, index: usize, side: Option<Side>) -> impl Iterator<Item = usize> {
        let figures = &self.picture.figures;
        figures[index].children.iter().copied().filter(move |&child| figures[child].side == side)
    }

    /// The label of a figure as a table in its colours.
    fn outlined(&self, index: usize, spacing: &str) -> String {
        let figure = &self.picture.figures[index];
        let rounded = figure.style.get("style").is_some_and(|style| style.contains("rounded"));
        let corners = if rounded { " style=\"rounded\"" } else { "" };
        let frame = format!("{}{corners} cellborder=\"0\" {spacing}", painted(&figure.style));
        figure.label.table(font_size(&figure.style, NODE_FONT_SIZE), Title::Bold, &frame)
    }

    /// The body of a figure between its two lines of ports.
    fn table_with_ports(&self, index: usize) -> String {
        let body = self.outlined(index, "cellspacing=\"2\" cellpadding=\"2\"");
        let mut parts = [self.ports(index, Side::First), Some(body), self.ports(index, Side::Last)];
        if matches!(self.compass[0], "e" | "s") {
            parts.reverse();
        }
        strip(parts.into_iter().flatten().map(|part| format!("<td>{part}</td>")), self.is_sideways())
    }

    fn ports(&self, index: usize, side: Side) -> Option<String> {
        const GAP: &str = "<td width=\"4\" height=\"4\"></td>";
        let cells = self.children_at(index, Some(side)).flat_map(|child| {
            let port = &self.picture.figures[child];
            let size = font_size(&port.style, NODE_FONT_SIZE);
            let content =
                format!("<font point-size=\"{size}\">{}</font>", port.label.table(size, Title::Plain, BARE));
            let (name, paint) = (&self.names[child], painted(&port.style));
            [format!("<td port=\"{name}\" {paint} cellpadding=\"1\">{content}</td>"), GAP.into()]
        });
        let cells: Vec<_> = cells.collect();
        (!cells.is_empty()).then(|| strip([GAP.into()].into_iter().chain(cells), !self.is_sideways()))
    }

    fn arrow(&self, arrow: &Arrow, returns: bool) -> Stmt {
        let ([tail, head], mut settings) = (arrow.ends, arrow.style.clone());
        for (key, end, other) in [("ltail", tail, head), ("lhead", head, tail)] {
            if self.is_cluster[end] && !self.picture.is_within(other, end) {
                settings.insert(key, self.cluster_name(end));
            }
        }
        let figures = &self.picture.figures;
        let [from, to] = arrow.ends.map(|end| figures[self.shapes[end]].parent);
        if returns && from != to && arrow.ends.iter().all(|&end| figures[end].side.is_some()) {
            // Across frames, Graphviz would break the cycle at another arrow than this one.
            settings.entry("constraint").or_insert("false".into());
        }
        let is_across = figures[head].beside == Some(tail);
        if self.picture.is_stacked && !is_across && settings.get("style").is_none_or(|style| style != "invis")
        {
            // In the parts that it packs, Graphviz 2.43 drops a label unless a rank is free for it.
            let length = settings.get("minlen").and_then(|length| length.parse().ok()).unwrap_or(1_u8);
            settings.insert("minlen", length.saturating_mul(2).to_string());
        }
        let attributes = match arrow.label.is_empty() {
            true => attributes(&settings),
            false => labelled(&settings, label(&arrow.label, &arrow.style, EDGE_FONT_SIZE, Title::Plain)),
        };
        Edge { ty: EdgeTy::Pair(self.end(tail, returns), self.end(head, returns)), attributes }.into()
    }

    fn end(&self, index: usize, returns: bool) -> Vertex {
        let (shape, name) = (self.shapes[index], text(&self.names[index]));
        let Some(side) = self.picture.figures[index].side.filter(|_| shape != index) else {
            return Vertex::N(NodeId(name, None));
        };
        // An arrow that runs back would otherwise wind around the shapes at its ends.
        let compass = match returns && self.children_at(shape, Some(side)).next() == Some(index) {
            true if self.is_sideways() => "n",
            true => "w",
            false => self.compass[side as usize],
        };
        Vertex::N(NodeId(text(&self.names[shape]), Some(Port(Some(name), Some(compass.into())))))
    }
}

/// A table with these cells in one row, or in one column.
fn strip(cells: impl Iterator<Item = String>, is_row: bool) -> String {
    let cells = cells.collect::<Vec<_>>().join(if is_row { "" } else { "</tr><tr>" });
    format!("<table border=\"0\" cellspacing=\"0\" cellpadding=\"0\"><tr>{cells}</tr></table>")
}

fn font_size(style: &Style, default: f64) -> f64 {
    style.get("fontsize").and_then(|size| size.parse().ok()).filter(|size| *size > 2.0).unwrap_or(default)
}

fn label(label: &Label, style: &Style, default_size: f64, title: Title) -> Id {
    if label.is_empty() || title == Title::Plain && !label.has_details() {
        return text(&label.title);
    }
    Id::Html(format!("<{}>", label.table(font_size(style, default_size), title, BARE)))
}

fn text(text: &str) -> Id {
    Id::Escaped(quoted(text))
}

fn attribute(name: &str, value: Id) -> Attribute {
    Attribute(Id::Plain(name.into()), value)
}

fn attributes(style: &Style) -> Vec<Attribute> {
    style.iter().map(|(name, value)| attribute(name, text(value))).collect()
}

fn labelled(style: &Style, label: Id) -> Vec<Attribute> {
    attributes(style).into_iter().chain([attribute("label", label)]).collect()
}
