//! The picture of a model: what its views say, and defaults for what they leave open.

use super::label::Label;
use super::look::{Look, Viewer};
use super::nesting::place;
use super::picture::{Arrow, Figure, Picture, Style, style};
use super::read::Views;
use crate::expr::Evaluator;
use crate::graph::Graph;
use crate::ids::{AttributeId, Direction, EdgeId, Element, NodeId};
use crate::model::Model;
use crate::text::Diagnostic;
use crate::value::Value;
use graphwright_runtime::{Text, ToData};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

/// The fills of types that have no view.
const PALETTE: [&str; 8] =
    ["#dce9f7", "#fdf0d0", "#dff0dc", "#f8dfdc", "#e8e0f3", "#d8f0ee", "#f6e3ef", "#e9e9e2"];
/// Past these sizes, routing curves and undoing crossings takes Graphviz minutes.
const MOST_RINGS_WITH_CURVES: usize = 80;
const MOST_FIGURES_WITH_CURVES: usize = 60;

/// The picture, and a warning for each part of a view that failed on this model.
/// `parameters` are the values of the `params` of the rules that the views were read with.
pub fn draw_model(views: &Views, model: Model, parameters: Vec<Value>) -> (Picture, Vec<Diagnostic>) {
    let (metamodel, graph) = (model.metamodel().clone(), &model.graph);
    let nodes = graph.nodes_in_order(metamodel.any_node());
    let edges: Vec<_> = nodes.iter().flat_map(|&node| graph.all_edges(node, Direction::Out)).collect();
    let mut viewer = Viewer { evaluator: Evaluator::new(model, parameters), warnings: Vec::new() };
    let node_look = |node| {
        let lineage = &metamodel[viewer.evaluator.model.graph.type_of(node)].lineage;
        (node, viewer.look(Element::Node(node), lineage.iter().flat_map(|ty| &views.node_layers[ty.index()])))
    };
    let nodes = nodes.into_iter().map(node_look).collect();
    let edge_look = |edge| {
        let ty = viewer.evaluator.model.graph.edge_type(edge);
        (edge, viewer.look(Element::Edge(edge), &views.edge_layers[ty.index()]))
    };
    let edges = edges.into_iter().map(edge_look).collect();
    let painter = Painter {
        views,
        graph: &viewer.evaluator.model.graph,
        picture: Picture { name: metamodel.name.clone(), ..Picture::default() },
        groups: IndexMap::new(),
        layout: views.graph.clone(),
    };
    (painter.paint(nodes, edges), viewer.warnings)
}

struct Painter<'a> {
    views: &'a Views,
    graph: &'a Graph,
    picture: Picture,
    /// The frame of each group, by the figure around it and its name.
    groups: IndexMap<(Option<usize>, String), usize>,
    /// What the views set for the whole picture.
    layout: Style,
}

impl Painter<'_> {
    fn paint(mut self, mut nodes: Vec<(NodeId, Look)>, mut edges: Vec<(EdgeId, Look)>) -> Picture {
        let (graph, metamodel) = (self.graph, self.graph.metamodel());
        let index: FxHashMap<_, _> =
            nodes.iter().enumerate().map(|(index, (node, _))| (*node, index)).collect();
        let ends = |edge| [graph.source(edge), graph.target(edge)].map(|node| index[&node]);
        let mut claims = vec![Vec::new(); nodes.len()];
        for (number, (edge, look)) in edges.iter().enumerate() {
            if look.nest.unwrap_or(metamodel[graph.edge_type(*edge)].contains) {
                let [source, target] = ends(*edge);
                claims[source].push((target, number));
            }
        }
        let placements = place(&claims);
        self.add_outer_groups(placements.iter().filter(|it| it.holder.is_none()).map(|it| &nodes[it.node]));
        let mut figures = vec![None; nodes.len()];
        for placement in placements {
            let (node, look) = (nodes[placement.node].0, std::mem::take(&mut nodes[placement.node].1));
            let parent = placement.holder.map(|(holder, edge)| {
                edges[edge].1.is_hidden = true;
                figures[holder]
            });
            if !look.is_hidden && parent != Some(None) {
                figures[placement.node] = Some(self.add_node(node, look, parent.flatten()));
            }
        }
        for (edge, look) in edges.into_iter().filter(|(_, look)| !look.is_hidden) {
            if let [Some(tail), Some(head)] = ends(edge).map(|end| figures[end]) {
                self.add_edge(edge, look, [tail, head]);
            }
        }
        self.arrange();
        self.picture
    }

    /// Groups come in the order of the types in the metamodel, so all its models are drawn alike.
    fn add_outer_groups<'n>(&mut self, roots: impl Iterator<Item = &'n (NodeId, Look)>) {
        let shown = roots.filter(|(_, look)| !look.is_hidden);
        let mut names: Vec<_> =
            shown.filter_map(|(node, look)| Some((self.graph.type_of(*node), look.group.clone()?))).collect();
        names.sort_by_key(|(ty, _)| *ty);
        names.into_iter().for_each(|(_, name)| _ = self.group(None, Some(name)));
    }

    /// The figure that holds the members of a group.
    fn group(&mut self, parent: Option<usize>, name: Option<String>) -> Option<usize> {
        let Some(name) = name.filter(|name| !name.is_empty()) else { return parent };
        Some(*self.groups.entry((parent, name.clone())).or_insert_with(|| {
            let style =
                style([("color", "#c5ccd3"), ("fontcolor", "#5b6670"), ("fontsize", "12"), ("margin", "10")]);
            let label = Label::new(&name, "");
            self.picture.add(Figure { name, label, style, is_cluster: true, parent, ..Figure::default() })
        }))
    }

    fn add_node(&mut self, node: NodeId, look: Look, parent: Option<usize>) -> usize {
        let (name, ty) = (self.graph.name(node), self.graph.type_of(node));
        let definition = &self.graph.metamodel()[ty];
        let within = |parent: usize| name.strip_prefix(&self.picture.figures[parent].name)?.strip_prefix('.');
        let short = parent.and_then(within).unwrap_or(&name);
        let label = match look.label {
            Some(title) => Label::new(title, look.details.unwrap_or_default()),
            None if look.port.is_some() => Label::new(short, look.details.unwrap_or_default()),
            None => Label::new(
                format!("{short} : {}", definition.name),
                look.details
                    .unwrap_or_else(|| self.attribute_lines(Element::Node(node), &definition.attributes)),
            ),
        };
        self.layout.extend(look.graph);
        if let Some(holder) = parent.filter(|_| look.is_compartment) {
            self.picture.figures[holder].label.compartments.push(label);
            return holder;
        }
        let mut settings = Style::new();
        if definition.lineage.iter().all(|ty| self.views.node_layers[ty.index()].is_empty()) {
            settings =
                style([("fillcolor", PALETTE[ty.index() % PALETTE.len()]), ("style", "rounded,filled")]);
        }
        settings.extend(self.views.node.clone().into_iter().chain(look.style));
        keep_filled(&mut settings);
        let parent = self.group(parent, look.group);
        let (name, is_cluster, side) = (name.to_string(), look.is_cluster, look.port);
        self.picture.add(Figure {
            name,
            label,
            style: settings,
            is_cluster,
            side,
            parent,
            ..Figure::default()
        })
    }

    fn add_edge(&mut self, edge: EdgeId, look: Look, ends: [usize; 2]) {
        let metamodel = self.graph.metamodel();
        let definition = &metamodel[self.graph.edge_type(edge)];
        let label = match look.label {
            Some(title) => Label::new(title, look.details.unwrap_or_default()),
            None => Label::new(
                // The name of the only kind of edge would tell nothing.
                if metamodel.edge_types.len() > 1 { &definition.name } else { "" },
                look.details
                    .unwrap_or_else(|| self.attribute_lines(Element::Edge(edge), &definition.attributes)),
            ),
        };
        let style = self.views.edge.clone().into_iter().chain(look.style).collect();
        match look.is_inside {
            true => self.picture.arrows.push(Arrow { ends, label, style }),
            false => self.picture.join(Arrow { ends, label, style }),
        }
    }

    /// `name = value` for each attribute that is not empty.
    fn attribute_lines(&self, element: Element, attributes: &IndexMap<Text, AttributeId>) -> String {
        let values = attributes.iter().map(|(name, &id)| (name, self.graph.get(element, id)));
        let filled = values.filter(|(_, value)| match value {
            Value::Str(text) => !text.is_empty(),
            Value::Code(code) => !code.is_blank(),
            Value::Record(record) => !record.values().is_empty(),
            _ => true,
        });
        filled.map(|(name, value)| format!("{name} = {}\n", value.show())).collect()
    }

    fn arrange(&mut self) {
        let (picture, rings) = (&self.picture, self.picture.rings());
        let is_flat = picture.figures.iter().all(|figure| figure.parent.is_none());
        let chosen = self.layout.get("layout").map(String::as_str);
        // Ranks suit chains and trees, but pull rings and meshes out of shape.
        let layout =
            chosen.unwrap_or(if self.views.is_empty() && is_flat && rings > 0 { "neato" } else { "dot" });
        self.picture.style = match layout {
            "dot" if rings <= MOST_RINGS_WITH_CURVES => {
                style([("rankdir", "LR"), ("nodesep", "0.25"), ("ranksep", "0.35")])
            }
            "dot" => style([("rankdir", "LR"), ("splines", "line"), ("nslimit", "1"), ("mclimit", "0.1")]),
            _ => {
                let splines = if picture.figures.len() <= MOST_FIGURES_WITH_CURVES { "true" } else { "line" };
                style([
                    ("layout", layout),
                    ("start", "regular"),
                    ("overlap", "scale"),
                    ("sep", "+20"),
                    ("splines", splines),
                ])
            }
        };
        self.picture.style.extend(self.layout.clone());
        let has_outer_groups = self.groups.keys().any(|(parent, _)| parent.is_none());
        self.picture.is_stacked = layout == "dot" && (self.views.is_stacked || has_outer_groups);
        if layout == "dot" && self.views.has_lanes {
            self.picture.lay_lanes();
        }
        self.picture.arrange(self.groups.values().copied());
    }
}

/// In Graphviz a `style` such as `dashed` would also switch `fillcolor` off.
fn keep_filled(settings: &mut Style) {
    if let Some(style) = settings.get_mut("style").filter(|style| !style.contains("filled")) {
        *style += ",filled";
    }
}
