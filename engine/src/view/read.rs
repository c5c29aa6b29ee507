//! Reads the `view` keys of a metamodel.

use super::attributes::{Target, admit};
use super::picture::{Side, Style};
use crate::expr::Expr;
use crate::metamodel::Metamodel;
use crate::pattern::{Context, Role};
use crate::rules::RuleSet;
use crate::text::yaml::{Fields, Node};
use crate::text::{Diagnostics, Result};
use crate::value::Type;

pub const VIEW_KEYS: [&str; 8] = ["graph", "node", "edge", "stacked", "lanes", "prepare", "named", "rules"];
pub const NODE_VIEW_KEYS: [&str; 10] =
    ["when", "label", "details", "hidden", "dot", "cluster", "port", "group", "compartment", "graph"];
pub const EDGE_VIEW_KEYS: [&str; 7] = ["when", "label", "details", "hidden", "dot", "nest", "inside"];

/// How the models of a metamodel are drawn.
#[derive(Default)]
pub struct Views {
    pub(super) graph: Style,
    /// What every node and every edge starts from.
    pub(super) node: Style,
    pub(super) edge: Style,
    pub(super) is_stacked: bool,
    pub(super) has_lanes: bool,
    /// By type, without those that it inherits.
    pub(super) node_layers: Vec<Vec<Layer>>,
    pub(super) edge_layers: Vec<Vec<Layer>>,
}

/// One entry of a view. What it sets replaces what earlier ones have set.
/// Its code has `self` in the first register.
pub(super) struct Layer {
    pub when: Option<Expr>,
    pub label: Option<Expr>,
    pub details: Option<Expr>,
    pub group: Option<Expr>,
    pub hidden: Option<bool>,
    pub cluster: Option<bool>,
    pub compartment: Option<bool>,
    pub inside: Option<bool>,
    pub nest: Option<bool>,
    pub port: Option<Side>,
    pub dot: Vec<(&'static str, Setting)>,
    pub graph: Style,
}

pub(super) enum Setting {
    Fixed(String),
    Computed(Expr),
}

impl Views {
    pub fn read(metamodel: &Metamodel, rules: &RuleSet) -> Result<Self, Diagnostics> {
        let (mut views, mut errors, globals) =
            (Self::default(), Diagnostics::default(), rules.context(metamodel));
        for view in metamodel.documents.iter().filter_map(|document| document.root().get("view")) {
            errors.keep(views.read_defaults(view));
        }
        let mut layers = |written: Option<Node<'_>>, owner: Type| {
            let entries = written.and_then(|ty| ty.get("view")).into_iter().flat_map(Node::items);
            entries.filter_map(|entry| errors.keep(Layer::read(entry, owner, globals.clone()))?).collect()
        };
        for ty in metamodel.node_type_ids() {
            views
                .node_layers
                .push(layers(metamodel.written_node_type(ty), Type::Node(metamodel[ty].concrete)));
        }
        for ty in metamodel.edge_type_ids() {
            views.edge_layers.push(layers(metamodel.written_edge_type(ty), Type::Edge(ty)));
        }
        errors.finish().map(|()| views)
    }

    /// No views: every type is drawn in the plain way.
    pub fn plain(metamodel: &Metamodel) -> Self {
        Self {
            node_layers: metamodel.node_type_ids().map(|_| Vec::new()).collect(),
            edge_layers: metamodel.edge_type_ids().map(|_| Vec::new()).collect(),
            ..Self::default()
        }
    }

    fn read_defaults(&mut self, view: Node<'_>) -> Result<(), Diagnostics> {
        let fields = view.fields("the view of a metamodel", &VIEW_KEYS)?;
        let mut errors = Diagnostics::default();
        for (key, flag) in [("stacked", &mut self.is_stacked), ("lanes", &mut self.has_lanes)] {
            *flag = fields.get(key).and_then(|word| errors.keep(word.boolean())).unwrap_or(*flag);
        }
        for (key, target, style) in [
            ("graph", Target::Graph, &mut self.graph),
            ("node", Target::Node, &mut self.node),
            ("edge", Target::Edge, &mut self.edge),
        ] {
            style.extend(read_style(fields, key, target, &mut errors));
        }
        errors.finish()
    }

    /// Whether the metamodel leaves the whole layout to the engine.
    pub(super) fn is_empty(&self) -> bool {
        self.graph.is_empty() && self.node_layers.iter().chain(&self.edge_layers).all(Vec::is_empty)
    }
}

impl Layer {
    /// `None` for a type that no node can have, as its `self` has no attributes to check against.
    fn read(node: Node<'_>, owner: Type, mut context: Context<'_>) -> Result<Option<Self>, Diagnostics> {
        let (fields, target) = match owner {
            Type::Node(_) => (node.fields("the view of a type", &NODE_VIEW_KEYS)?, Target::Node),
            _ => (node.fields("the view of an edge", &EDGE_VIEW_KEYS)?, Target::Edge),
        };
        if matches!(owner, Type::Node(types) if types.is_empty()) {
            return Ok(None);
        }
        context.declare(Some("self"), owner, &node.span(), Role::Matched)?;
        let mut errors = Diagnostics::default();
        let [label, details, group] =
            ["label", "details", "group"].map(|key| errors.keep(context.read_template(fields.get(key)?)));
        let [hidden, cluster, nest, inside, compartment] =
            ["hidden", "cluster", "nest", "inside", "compartment"]
                .map(|key| errors.keep(fields.get(key)?.boolean()));
        let when =
            fields.get("when").and_then(|node| errors.keep(context.read_expression(node, Some(Type::Bool))));
        let sides = [("in", Side::First), ("out", Side::Last)];
        let port = fields.get("port").and_then(|word| errors.keep(word.choice(&sides)));
        let dot = errors.keep(read_settings(fields, target, &context)).unwrap_or_default();
        let graph = read_style(fields, "graph", Target::Graph, &mut errors);
        errors.finish().map(|()| {
            Some(Self {
                when,
                label,
                details,
                group,
                hidden,
                cluster,
                nest,
                inside,
                compartment,
                port,
                dot,
                graph,
            })
        })
    }
}

fn read_style(fields: Fields<'_>, key: &str, target: Target, errors: &mut Diagnostics) -> Style {
    let read = |(name, value)| read_name(name, target).and_then(|name| Ok((name, read_fixed(name, value)?)));
    let entries = errors.keep(fields.entries(key));
    entries.into_iter().flatten().filter_map(|entry| errors.keep(read(entry))).collect()
}

fn read_settings(
    fields: Fields<'_>,
    target: Target,
    context: &Context<'_>,
) -> Result<Vec<(&'static str, Setting)>, Diagnostics> {
    let read = |(name, value): (Node<'_>, Node<'_>)| -> Result<_> {
        let name = read_name(name, target)?;
        Ok(match value.scalar() {
            Some(text) if text.contains("${") => (name, Setting::Computed(context.read_template(value)?)),
            _ => (name, Setting::Fixed(read_fixed(name, value)?)),
        })
    };
    let mut errors = Diagnostics::default();
    let settings = fields.entries("dot")?.into_iter().filter_map(|entry| errors.keep(read(entry))).collect();
    errors.finish().map(|()| settings)
}

fn read_name(key: Node<'_>, target: Target) -> Result<&'static str> {
    target.attribute(key.text("the name of a Graphviz attribute")?).map_err(|error| error.at(&key.span()))
}

fn read_fixed(name: &str, value: Node<'_>) -> Result<String> {
    let hint = "a colour such as \"#ffcc00\" needs quotes, or YAML reads it as a comment";
    let text = value.text("a value").map_err(|error| match value.is_null() {
        true => error.with_hint(hint),
        false => error,
    })?;
    admit(name, text).map_err(|error| error.at(&value.span()))?;
    Ok(text.into())
}
