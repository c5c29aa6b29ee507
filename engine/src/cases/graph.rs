//! The graph that a case expects, and what of it counts.

use super::{key_span, mismatch, models};
use crate::compare::{Aspects, difference};
use crate::metamodel::Metamodel;
use crate::model::Model;
use crate::text::yaml::{Fields, Node};
use crate::text::{Diagnostic, Diagnostics, Library, Result, Span};
use crate::value::{Type, Value};
use std::sync::Arc;

pub(super) struct ExpectedGraph {
    span: Span,
    model: Model,
    aspects: Aspects,
}

impl ExpectedGraph {
    pub fn read(
        expect: Fields<'_>,
        metamodel: &Arc<Metamodel>,
        library: &Library,
    ) -> Result<Option<Self>, Diagnostics> {
        let Some(model) = models::read(expect, metamodel, library)? else { return Ok(None) };
        let mut aspects = Aspects::default();
        for part in expect.items("ignore") {
            ignore(part, metamodel, &mut aspects).map_err(|error| error.at(&part.span()))?;
        }
        for edge in expect.items("ordered") {
            order(edge, metamodel, &mut aspects).map_err(|error| error.at(&edge.span()))?;
        }
        let place = |value| model.place_of(&value).map(|place| place.range());
        // A clock that nobody wrote has no place of its own, and expects nothing.
        if let Some((time, clock)) = metamodel.time.as_ref().zip(model.clock())
            && place(Value::Node(clock)) == place(Value::Unit)
        {
            let attributes = metamodel[time.holder].attributes.values();
            aspects.ignored_attributes.extend(attributes.map(|&attribute| (time.holder, attribute)));
        }
        let span = key_span(expect, if expect.get("model").is_some() { "model" } else { "nodes" });
        Ok(Some(Self { span, model, aspects }))
    }

    pub fn judge(&self, found: &Model) -> Option<Diagnostic> {
        let lines = difference(&self.model, found, &self.aspects);
        (!lines.is_empty()).then(|| mismatch(&self.span, "the graph is not the expected one", lines))
    }
}

fn ignore(part: Node<'_>, metamodel: &Metamodel, aspects: &mut Aspects) -> Result<()> {
    const FORMS: &str = "`Type`, `Type.attribute`, `Type.edge` or `Type.edge.attribute`";
    let names: Vec<_> = part.text(FORMS)?.split('.').collect();
    let ty = &metamodel
        [metamodel.node_type(names[0]).map_err(|error| error.with_note(format!("write {FORMS}")))?];
    let types = ty.concrete.iter();
    match (&names[1..], names.get(1).and_then(|name| ty.edges.get(*name))) {
        ([], _) => aspects.ignored_nodes.extend(types),
        ([_], Some(&edge)) => aspects.ignored_edges.extend(types.map(|ty| (ty, edge))),
        ([name], None) => {
            let attribute = ty.attributes.get(*name).ok_or_else(|| {
                Diagnostic::new(format!("{} has no attribute or edge `{name}`", ty.name))
                    .suggesting(name, ty.attributes.keys().chain(ty.edges.keys()))
            })?;
            aspects.ignored_attributes.extend(types.map(|ty| (ty, *attribute)));
        }
        ([_, name], Some(&edge)) => {
            let attribute = metamodel.attribute(Type::Edge(edge), name)?;
            aspects.ignored_attributes.extend(types.map(|ty| (ty, attribute)));
        }
        _ => return Err(part.expected(FORMS)),
    }
    Ok(())
}

fn order(edge: Node<'_>, metamodel: &Metamodel, aspects: &mut Aspects) -> Result<()> {
    const FORM: &str = "an edge, as in `Type.edge`";
    let (ty, name) = edge.text(FORM)?.split_once('.').ok_or_else(|| edge.expected(FORM))?;
    let ty = &metamodel[metamodel.node_type(ty)?];
    let unknown =
        || Diagnostic::new(format!("{} has no edge `{name}`", ty.name)).suggesting(name, ty.edges.keys());
    let edge = *ty.edges.get(name).ok_or_else(unknown)?;
    aspects.ordered.extend(ty.concrete.iter().map(|ty| (ty, edge)));
    Ok(())
}
