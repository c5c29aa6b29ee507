//! The findings that a case expects: all of them, in any order.

use super::{key_span, mismatch};
use crate::Formalism;
use crate::ids::{Direction, Element};
use crate::model::Model;
use crate::text::yaml::{Fields, Node};
use crate::text::{Diagnostic, Diagnostics, Result, Severity, Span};
use crate::value::Value;
use graphwright_runtime::Text;
use petgraph::graph::{NodeIndex, UnGraph};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

pub const FINDING_KEYS: [&str; 4] = ["check", "severity", "message", "at"];

/// What the metamodel itself checks.
const BUILT_IN: [&str; 2] = ["multiplicity", "containment"];

pub(super) struct ExpectedFindings<'a> {
    span: Span,
    entries: Vec<Entry<'a>>,
}

#[derive(Clone, Copy, Default)]
struct Entry<'a> {
    check: &'a str,
    severity: Option<Severity>,
    /// Part of it.
    message: Option<&'a str>,
    /// The id of a node.
    at: Option<&'a str>,
}

impl<'a> ExpectedFindings<'a> {
    pub fn read(expect: Fields<'a>, formalism: &Formalism) -> Result<Option<Self>, Diagnostics> {
        let entries = expect.items("findings").map(|entry| Entry::read(entry, formalism));
        let findings =
            Self { span: key_span(expect, "findings"), entries: entries.collect::<Result<_, _>>()? };
        Ok(expect.get("findings").map(|_| findings))
    }

    pub fn judge(&self, findings: &[Diagnostic], model: &Model) -> Option<Diagnostic> {
        let owners = Owners::of(model);
        let found: Vec<_> = findings.iter().map(|finding| Entry::of(finding, &owners)).collect();
        let (is_met, is_expected) = pair(&self.entries, &found);
        let left = |word: &str, entries: &[Entry<'_>], is_paired: Vec<bool>| -> Vec<_> {
            let alone = entries.iter().zip(is_paired).filter(|(_, is_paired)| !is_paired);
            alone.map(|(entry, _)| format!("{word} {}", entry.show())).collect()
        };
        let lines =
            [left("missing", &self.entries, is_met), left("unexpected", &found, is_expected)].concat();
        (!lines.is_empty()).then(|| mismatch(&self.span, "the findings are not the expected ones", lines))
    }
}

/// Which entries and which findings get a partner. One finding may fit several entries, so the
/// first that fits will not do.
fn pair(entries: &[Entry<'_>], found: &[Entry<'_>]) -> (Vec<bool>, Vec<bool>) {
    let mut candidates = FxHashMap::<_, Vec<usize>>::default();
    for (index, finding) in found.iter().enumerate() {
        candidates.entry((finding.check, None)).or_default().push(index);
        if finding.at.is_some() {
            candidates.entry((finding.check, finding.at)).or_default().push(index);
        }
    }
    let mut fits = UnGraph::<(), ()>::default();
    (0..entries.len() + found.len()).for_each(|_| _ = fits.add_node(()));
    let node_of_finding = |index: usize| NodeIndex::new(entries.len() + index);
    for (own, entry) in entries.iter().enumerate().filter(|(_, entry)| !entry.is_bare()) {
        let near = candidates.get(&(entry.check, entry.at)).into_iter().flatten();
        for &index in near.filter(|&&index| entry.fits(&found[index])) {
            fits.add_edge(NodeIndex::new(own), node_of_finding(index), ());
        }
    }
    let matching = petgraph::algo::maximum_matching(&fits);
    let mut is_met: Vec<_> = fits.node_indices().map(|node| matching.contains_node(node)).collect();
    let mut is_expected = is_met.split_off(entries.len());
    for (own, entry) in entries.iter().enumerate().filter(|(_, entry)| entry.is_bare()) {
        let left = candidates.entry((entry.check, None)).or_default();
        if let Some(index) = std::iter::from_fn(|| left.pop()).find(|&index| !is_expected[index]) {
            (is_met[own], is_expected[index]) = (true, true);
        }
    }
    (is_met, is_expected)
}

impl<'a> Entry<'a> {
    fn read(node: Node<'a>, formalism: &Formalism) -> Result<Self, Diagnostics> {
        let check = |name: Node<'a>| {
            let text = name.text("the name of a check")?;
            let known = formalism.rules.checks.keys().map(Text::as_str).chain(BUILT_IN);
            if known.clone().any(|check| check == text) {
                return Ok(text);
            }
            Err(name.error(format!("there is no check `{text}`")).suggesting(text, known))
        };
        if !node.is_map() {
            return Ok(Self { check: check(node)?, ..Self::default() });
        }
        let fields = node.fields("a finding", &FINDING_KEYS)?;
        let severities = [Severity::Error, Severity::Warning].map(|severity| (severity.name(), severity));
        let text = |key, wanted| fields.get(key).map(|value| value.text(wanted)).transpose();
        Ok(Self {
            check: check(fields.require("check")?)?,
            severity: fields.get("severity").map(|word| word.choice(&severities)).transpose()?,
            message: text("message", "part of a message")?.map(str::trim),
            at: text("at", "the id of a node")?,
        })
    }

    fn of(finding: &'a Diagnostic, owners: &'a Owners) -> Self {
        Self {
            check: finding.check.as_deref().unwrap_or(""),
            severity: Some(finding.severity),
            message: Some(&finding.message),
            at: finding.span.as_ref().and_then(|span| owners.at(span)),
        }
    }

    /// Any finding of its check will do.
    fn is_bare(&self) -> bool {
        self.severity.is_none() && self.message.is_none() && self.at.is_none()
    }

    fn fits(&self, found: &Entry<'_>) -> bool {
        self.severity.is_none_or(|severity| found.severity == Some(severity))
            && self.message.is_none_or(|part| found.message.is_some_and(|message| message.contains(part)))
    }

    fn show(&self) -> String {
        let severity = self.severity.map_or("finding", Severity::name);
        let at = self.at.map(|id| format!(" at {id}")).unwrap_or_default();
        let message = self.message.map(|message| format!(": {message}")).unwrap_or_default();
        format!("{severity} {}{at}{message}", self.check)
    }
}

/// The node that each place in a model's file belongs to: its id, its edges and their code.
struct Owners {
    whole: Option<Span>,
    /// By where a place starts: where it ends, and the id.
    places: BTreeMap<usize, (usize, Text)>,
}

impl Owners {
    fn of(model: &Model) -> Self {
        let (graph, metamodel) = (&model.graph, model.metamodel());
        let mut owners = Self { whole: model.place_of(&Value::Unit), places: BTreeMap::new() };
        let nodes = graph.nodes_in_order(metamodel.any_node());
        // A node that is held in place shares its place with the edge that holds it, and comes later.
        for &node in &nodes {
            let edges = graph.all_edges(node, Direction::Out);
            let parts = edges.map(|edge| (Element::Edge(edge), &metamodel[graph.edge_type(edge)].attributes));
            for (element, attributes) in
                parts.chain([(Element::Node(node), &metamodel[graph.type_of(node)].attributes)])
            {
                let code = attributes.values().map(|&id| graph.get(element, id).clone());
                let code = code.filter(|value| matches!(value, Value::Code(_)));
                for place in code.chain([element.into()]).filter_map(|value| model.place_of(&value)) {
                    owners.places.insert(place.range().start, (place.range().end, graph.name(node)));
                }
            }
        }
        owners.whole.iter().for_each(|whole| _ = owners.places.remove(&whole.range().start));
        owners
    }

    fn at(&self, span: &Span) -> Option<&str> {
        let is_in_model = std::sync::Arc::ptr_eq(&self.whole.as_ref()?.file, &span.file);
        let (_, (end, id)) = self.places.range(..=span.range().start).next_back()?;
        (is_in_model && span.range().start <= *end).then_some(id)
    }
}
