//! Evaluates the layers of a view for one node or edge.

use super::attributes::admit;
use super::picture::{Side, Style};
use super::read::{Layer, Setting};
use crate::expr::{Evaluator, Expr, Outcome};
use crate::ids::Element;
use crate::text::{Diagnostic, Severity};

/// What the views say of one element. What they leave open is `None` or absent.
#[derive(Default)]
pub struct Look {
    pub label: Option<String>,
    pub details: Option<String>,
    pub group: Option<String>,
    pub is_hidden: bool,
    pub is_cluster: bool,
    pub is_compartment: bool,
    pub is_inside: bool,
    pub nest: Option<bool>,
    pub port: Option<Side>,
    pub style: Style,
    pub graph: Style,
}

/// Code that fails is passed over with a warning, since a broken model needs its picture most.
pub struct Viewer {
    pub evaluator: Evaluator,
    /// One for each place in a view that has failed.
    pub warnings: Vec<Diagnostic>,
}

impl Viewer {
    pub fn look<'a>(&mut self, element: Element, layers: impl IntoIterator<Item = &'a Layer>) -> Look {
        self.evaluator.registers[0] = match element {
            Element::Node(node) => node.0,
            Element::Edge(edge) => edge.0,
        };
        let mut look = Look::default();
        for layer in layers {
            let holds = layer.when.as_ref().map_or(Ok(true), |when| self.evaluator.test(when));
            if self.keep(element, holds) == Some(true) {
                self.apply(element, layer, &mut look);
            }
        }
        look
    }

    fn apply(&mut self, element: Element, layer: &Layer, look: &mut Look) {
        for (template, text) in [
            (&layer.label, &mut look.label),
            (&layer.details, &mut look.details),
            (&layer.group, &mut look.group),
        ] {
            *text = template.as_ref().and_then(|template| self.text(element, template)).or(text.take());
        }
        look.is_hidden = layer.hidden.unwrap_or(look.is_hidden);
        look.is_cluster = layer.cluster.unwrap_or(look.is_cluster);
        look.is_compartment = layer.compartment.unwrap_or(look.is_compartment);
        look.graph.extend(layer.graph.clone());
        look.is_inside = layer.inside.unwrap_or(look.is_inside);
        look.nest = layer.nest.or(look.nest);
        look.port = layer.port.or(look.port);
        for (name, setting) in &layer.dot {
            let value = match setting {
                Setting::Fixed(value) => Some(value.clone()),
                Setting::Computed(template) => self.text(element, template).filter(|value| {
                    admit(name, value).map_err(|error| self.warn(element, error.at(&template.span))).is_ok()
                }),
            };
            look.style.extend(value.filter(|value| !value.is_empty()).map(|value| (*name, value)));
        }
    }

    fn text(&mut self, element: Element, template: &Expr) -> Option<String> {
        let text = self.evaluator.inspect(template, |text| text.as_text().to_string());
        self.keep(element, text)
    }

    fn keep<T>(&mut self, element: Element, outcome: Outcome<T>) -> Option<T> {
        let fault = match outcome {
            Ok(value) => return Some(value),
            Err(unwind) => self.evaluator.fault(unwind),
        };
        self.warn(element, fault);
        None
    }

    fn warn(&mut self, element: Element, mut fault: Diagnostic) {
        let place = |fault: &Diagnostic| fault.span.as_ref().map(ToString::to_string);
        if self.warnings.iter().any(|earlier| place(earlier) == place(&fault)) {
            return;
        }
        let graph = &self.evaluator.model.graph;
        let subject = match element {
            Element::Node(node) => graph.name(node).to_string(),
            Element::Edge(edge) => format!("an edge of {}", graph.name(graph.source(edge))),
        };
        fault.severity = Severity::Warning;
        self.warnings.push(fault.with_note(format!("so {subject} is drawn without this part of its view")));
    }
}
