//! One graph that has an overlap: a type for each old node, and a value for each attribute.

use crate::Profile;
use crate::facts::Tests;
use crate::overlap::{Origin, Overlap, Slot};
use crate::values::{passing, samples};
use graphwright_engine::graph::Graph;
use graphwright_engine::ids::{AttributeId, Direction, Element};
use graphwright_engine::metamodel::Metamodel;
use graphwright_engine::model::Model;
use graphwright_engine::value::{Type, Value};
use graphwright_runtime::Stream;
use std::sync::Arc;

pub struct Instance<'a> {
    pub overlap: &'a Overlap<'a>,
    /// Before the first step.
    pub model: Model,
    /// By the slot that stands for it.
    elements: Vec<Option<Element>>,
    /// The attributes that the rules test.
    pub tests: Tests,
}

/// Takes the plainest of the choices or, with a stream, now and then another.
pub struct Chooser(pub Option<Stream>);

impl Chooser {
    pub fn choose<T>(&mut self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        let mut choices = choices.into_iter();
        let Some(stream) = &mut self.0 else { return choices.next() };
        let mut choices: Vec<_> = choices.collect();
        let index = if choices.len() < 2 || stream.choose(3) == 0 { 0 } else { stream.choose(choices.len()) };
        (index < choices.len()).then(|| choices.swap_remove(index))
    }

    pub fn value(&mut self, ty: Type) -> Value {
        self.choose(samples(ty)).unwrap_or_default()
    }
}

impl<'a> Instance<'a> {
    pub fn new(
        overlap: &'a Overlap<'a>,
        metamodel: &Arc<Metamodel>,
        rules: [&Profile<'_>; 2],
        chooser: &mut Chooser,
    ) -> Self {
        let (model, tests) = (Model::new(Graph::new(metamodel.clone())), wishes(overlap, rules[0]));
        let mut instance = Self { overlap, model, elements: vec![None; overlap.slot_count()], tests };
        let mut old: Vec<_> = overlap.elements().filter(|(_, item)| item.origin == Origin::Old).collect();
        old.sort_by_key(|(_, item)| item.ends.is_some());
        for (slot, item) in old {
            instance.elements[slot] = instance.create(slot, item.ty, chooser);
            for id in instance.attributes(slot) {
                let tests = instance.tests.get(&(slot, id));
                let is_used = tests.is_some() || rules.iter().any(|rule| rule.attributes.contains(&id));
                let values = passing(&metamodel[id], tests.map_or(&[], Vec::as_slice));
                if let Some((element, value)) =
                    instance.elements[slot].zip(is_used.then(|| chooser.choose(values)).flatten())
                {
                    instance.model.graph.set(element, id, value);
                }
            }
        }
        instance
    }

    pub fn element(&self, slot: Slot) -> Option<Element> {
        self.elements[self.overlap.element(slot)]
    }

    pub fn attributes(&self, slot: Slot) -> Vec<AttributeId> {
        let (graph, metamodel) = (&self.model.graph, self.overlap.metamodel);
        match self.element(slot) {
            Some(Element::Node(node)) => {
                metamodel[graph.type_of(node)].attributes.values().copied().collect()
            }
            Some(Element::Edge(edge)) => {
                metamodel[graph.edge_type(edge)].attributes.values().copied().collect()
            }
            None => Vec::new(),
        }
    }

    /// An edge is left out if only the new type of a retyped node can have it.
    fn create(&mut self, slot: Slot, ty: Type, chooser: &mut Chooser) -> Option<Element> {
        let ty = match ty {
            Type::Node(types) => {
                return Some(Element::Node(self.model.graph.create_node(chooser.choose(types.iter())?, [])));
            }
            Type::Edge(ty) => ty,
            _ => return None,
        };
        let [source, target] = Direction::BOTH.map(|way| {
            let Element::Node(node) = self.element(self.overlap.ends(slot)?[way as usize])? else {
                return None;
            };
            self.overlap.metamodel.end_types(ty, way).contains(self.model.graph.type_of(node)).then_some(node)
        });
        Some(Element::Edge(self.model.graph.create_edge(ty, [source?, target?], [])))
    }
}

/// The tests that hold before the first step and, where they fit with those, the ones that hold after it.
fn wishes(overlap: &Overlap<'_>, first: &Profile<'_>) -> Tests {
    let mut tests = overlap.tests_before(&first.effects).unwrap_or_default();
    for (key @ (element, attribute), mut after) in overlap.tests(true) {
        after.extend(tests.get(&key).into_iter().flatten().cloned());
        if overlap.change_of(element, attribute).is_none()
            && passing(&overlap.metamodel[attribute], &after).next().is_some()
        {
            tests.insert(key, after);
        }
    }
    tests
}
