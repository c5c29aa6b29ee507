//! Writes a model as one XMI file.

use super::mapping::{Attribute, Feature, Mapping, Reference};
use super::{declare_xmi, locate, uri_of};
use crate::values::{self, unwritable};
use crate::xml::{MAX_DEPTH, Writer, too_deep};
use graphwright_engine::ids::{Direction, Element, NodeId};
use graphwright_engine::model::Model;
use graphwright_engine::text::{Location, Result};
use graphwright_engine::value::Value;
use graphwright_runtime::{Text, ToData};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use std::path::Path;

struct Layout<'a> {
    model: &'a Model,
    mapping: &'a Mapping,
    /// By package.
    prefixes: Vec<String>,
    /// The container of each node that the file holds, and the segment of a path that leads on from there.
    steps: FxHashMap<NodeId, (Option<NodeId>, String)>,
}

pub fn write(model: &Model, folder: Option<&Path>) -> Result<String> {
    let (metamodel, graph) = (model.metamodel(), &model.graph);
    let mapping = Mapping::of(metamodel)?;
    let mut layout =
        Layout { model, mapping: &mapping, prefixes: prefixes(&mapping), steps: FxHashMap::default() };
    let roots = layout.arrange(&graph.nodes_in_order(metamodel.any_node()))?;
    let mut out = Writer::new();
    out.start(&if let [root] = roots[..] { layout.class_name(root) } else { "xmi:XMI".into() });
    declare_xmi(&mut out);
    let used = metamodel.node_type_ids().filter(|&ty| graph.node_count(ty) > 0);
    let used: IndexSet<_> = used.filter_map(|ty| mapping.classes[ty.index()].package).collect();
    for &package in &used {
        out.set(&format!("xmlns:{}", layout.prefixes[package]), &mapping.packages[package].uri);
    }
    let schemas = mapping.packages.iter().filter_map(|package| {
        let (location, fragment) = package.place.as_ref()?;
        let fragment = if fragment == "/" { String::new() } else { format!("#{fragment}") };
        Some(format!("{} {}{fragment}", package.uri, uri_of(location, folder)))
    });
    if let schemas @ [_, ..] = &schemas.collect::<Vec<_>>()[..] {
        out.set("xsi:schemaLocation", &schemas.join(" "));
    }
    if let [root] = roots[..] {
        layout.object(&mut out, root);
    } else {
        for root in roots {
            layout.object(out.start(&layout.class_name(root)), root);
        }
    }
    out.finish()
}

/// For each package a prefix that XML allows and no other has. Those from Ecore choose first.
fn prefixes(mapping: &Mapping) -> Vec<String> {
    let mut taken: IndexSet<_> = ["xml", "xmlns", "xmi", "xsi"].map(String::from).into();
    let mut prefixes = vec![String::new(); mapping.packages.len()];
    for index in (1..prefixes.len()).chain([0]) {
        let mut prefix =
            mapping.packages[index].prefix.split('.').map(values::name).collect::<Vec<_>>().join(".");
        while !taken.insert(prefix.clone()) {
            prefix += &format!("_{index}");
        }
        prefixes[index] = prefix;
    }
    prefixes
}

impl<'a> Layout<'a> {
    fn features(&self, node: NodeId) -> impl Iterator<Item = (&'a String, &'a Feature)> + use<'a> {
        self.mapping.classes[self.model.graph.type_of(node).index()].features.iter()
    }

    fn targets(&self, node: NodeId, reference: &Reference) -> Vec<NodeId> {
        let graph = &self.model.graph;
        graph
            .edges(node, reference.edge, reference.direction)
            .map(|edge| graph.far_end(edge, reference.direction))
            .collect()
    }

    fn contains(&self, reference: &Reference) -> bool {
        reference.direction == Direction::Out && self.model.metamodel()[reference.edge].contains
    }

    /// Whether it stands for an object in a file that only another tool can find. Its id is then a URI.
    fn is_proxy(&self, node: NodeId) -> bool {
        let id = self.model.graph.name(node);
        id.split_once('#').is_some_and(|(file, _)| locate(file, &Location::Disk("".into())).is_none())
    }

    /// Gives each node its place, and returns those without a container.
    fn arrange(&mut self, nodes: &[NodeId]) -> Result<Vec<NodeId>> {
        let model = self.model;
        let (proxies, nodes): (Vec<NodeId>, Vec<NodeId>) =
            nodes.iter().partition(|&&node| self.is_proxy(node));
        proxies.into_iter().try_for_each(|proxy| self.check_unchanged(proxy))?;
        for &node in &nodes {
            for (name, feature) in self.features(node) {
                let Feature::Reference(reference) = feature else { continue };
                let held = if self.contains(reference) { self.targets(node, reference) } else { continue };
                for (index, &child) in held.iter().enumerate() {
                    let step = if reference.is_many || held.len() > 1 {
                        format!("@{name}.{index}")
                    } else {
                        format!("@{name}")
                    };
                    if self.steps.insert(child, (Some(node), step)).is_some() {
                        return Err(unwritable(
                            model,
                            child,
                            "has more than one container, which XMI cannot express",
                        ));
                    }
                }
            }
        }
        let roots: Vec<_> = nodes.iter().copied().filter(|node| !self.steps.contains_key(node)).collect();
        for (index, &root) in roots.iter().enumerate() {
            self.steps.insert(root, (None, if roots.len() == 1 { String::new() } else { index.to_string() }));
        }
        // One level is left for the element around the roots, and one for values.
        match nodes.iter().find(|&&node| self.ancestry(node).nth(MAX_DEPTH - 2).is_some()) {
            Some(&node) => Err(unwritable(model, node, "is contained in a circle, or too deeply")
                .with_note(too_deep().message.clone())),
            None => Ok(roots),
        }
    }

    /// The node and its containers, from the inside out.
    fn ancestry(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |node| self.steps[node].0)
    }

    /// The file holds nothing of a proxy but the references to it.
    fn check_unchanged(&self, proxy: NodeId) -> Result<()> {
        let (metamodel, graph) = (self.model.metamodel(), &self.model.graph);
        for (name, feature) in self.features(proxy) {
            let is_told_by = |edge, node| {
                let is_back = |(_, it): (_, &Feature)| matches!(it, Feature::Reference(it) if it.edge == edge && it.direction == Direction::In && !it.is_implied);
                !self.is_proxy(node) && self.features(node).any(is_back)
            };
            let is_lost = match feature {
                Feature::Attribute(Attribute { id, .. }) => {
                    *graph.get(Element::Node(proxy), *id) != metamodel[*id].default
                }
                Feature::Reference(it) => {
                    it.direction == Direction::Out
                        && !self.targets(proxy, it).iter().all(|&node| is_told_by(it.edge, node))
                }
            };
            if is_lost {
                return Err(unwritable(
                    self.model,
                    proxy,
                    &format!("belongs to another file, so its `{name}` cannot be written"),
                ));
            }
        }
        Ok(())
    }

    fn class_name(&self, node: NodeId) -> String {
        let class = &self.mapping.classes[self.model.graph.type_of(node).index()];
        format!("{}:{}", self.prefixes[class.package.unwrap_or(0)], class.name)
    }

    /// Its id, unless that only counts the nodes of its type or those that rules have made.
    fn id(&self, node: NodeId) -> Option<Text> {
        let (id, ty) = (self.model.graph.name(node), &self.model.metamodel()[self.model.graph.type_of(node)]);
        let number = id.strip_prefix(&*ty.name).unwrap_or(&id).strip_prefix('_');
        number.is_none_or(|it| it.parse::<u32>().is_err()).then_some(id)
    }

    fn fragment(&self, node: NodeId) -> String {
        match self
            .id(node)
            .filter(|id| !id.is_empty() && id.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c)))
        {
            Some(id) => id.to_string(),
            None => self
                .ancestry(node)
                .collect::<Vec<_>>()
                .iter()
                .rev()
                .flat_map(|it| ["/", &self.steps[it].1])
                .collect(),
        }
    }

    /// Fills in and ends the element that has been started for it.
    fn object(&self, out: &mut Writer, node: NodeId) {
        let (metamodel, graph) = (self.model.metamodel(), &self.model.graph);
        if let Some(id) = self.id(node) {
            out.set("xmi:id", &id);
        }
        let mut nested = Vec::new();
        for (name, feature) in self.features(node) {
            match feature {
                Feature::Attribute(attribute) => {
                    match (graph.get(Element::Node(node), attribute.id), &metamodel[attribute.id]) {
                        (Value::List(_), _) => nested.push((name, feature)),
                        (value, own) if *value == own.default && !attribute.is_nullable && !own.from_id => {}
                        (value, _) => _ = out.set(name, &spelt(attribute, value)),
                    }
                }
                Feature::Reference(reference) if reference.is_implied => {}
                Feature::Reference(reference) => match &self.targets(node, reference)[..] {
                    [] => {}
                    targets if self.contains(reference) || targets.iter().any(|&it| self.is_proxy(it)) => {
                        nested.push((name, feature))
                    }
                    targets => {
                        _ = out.set(
                            name,
                            &targets.iter().map(|&it| self.fragment(it)).collect::<Vec<_>>().join(" "),
                        )
                    }
                },
            }
        }
        for (name, feature) in nested {
            match feature {
                Feature::Attribute(attribute) => {
                    for item in graph.get(Element::Node(node), attribute.id).as_list().iter() {
                        out.start(name).text(&spelt(attribute, item)).end();
                    }
                }
                Feature::Reference(reference) => {
                    self.targets(node, reference)
                        .into_iter()
                        .for_each(|target| self.target(out.start(name), reference, target));
                }
            }
        }
        out.end();
    }

    fn target(&self, out: &mut Writer, reference: &Reference, target: NodeId) {
        let declared = self.model.metamodel()[reference.edge].ends[reference.direction.reverse() as usize];
        if self.model.graph.type_of(target) != declared {
            out.set("xsi:type", &self.class_name(target));
        }
        if self.is_proxy(target) {
            out.set("href", &self.model.graph.name(target)).end();
        } else if self.contains(reference) {
            self.object(out, target);
        } else {
            out.set("href", &format!("#{}", self.fragment(target))).end();
        }
    }
}

fn spelt(attribute: &Attribute, value: &Value) -> String {
    let literal = attribute.literals.iter().find(|it| it.own == value.as_text().as_str());
    literal.map_or_else(|| values::text(&value.to_data()), |it| it.foreign.clone())
}
