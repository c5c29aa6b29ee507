//! The `expect` of a case. It is read in full before the run, so that no error in it stays hidden.

use super::findings::ExpectedFindings;
use super::graph::ExpectedGraph;
use super::trace::{ExpectedTrace, Found};
use super::values::{self, Tolerance};
use super::{key_span, mismatch};
use crate::Formalism;
use crate::ids::NodeTypeId;
use crate::model::Model;
use crate::run::Run;
use crate::text::yaml::{Fields, Node};
use crate::text::{Diagnostic, Diagnostics, Library, Result, Span};
use graphwright_runtime::Data;
use graphwright_runtime::report::{Stop, counted};
use indexmap::IndexMap;

const CLAIMS: [&str; 12] = [
    "stop",
    "error",
    "model",
    "nodes",
    "count",
    "edges",
    "findings",
    "trace",
    "steps",
    "time",
    "events",
    "variables",
];

/// Keys that say how to compare, each with the claims that it can apply to.
const OPTIONS: [(&str, &[&str]); 4] = [
    ("ignore", &["nodes", "model"]),
    ("ordered", &["nodes", "model"]),
    ("kinds", &["trace"]),
    ("within", &["time", "variables", "trace"]),
];

pub fn keys() -> impl Iterator<Item = &'static str> {
    CLAIMS.into_iter().chain(OPTIONS.map(|(key, _)| key))
}

pub(super) fn fields(expect: Node<'_>) -> Result<Fields<'_>, Diagnostics> {
    let fields = expect.fields("`expect`", &keys().collect::<Vec<_>>())?;
    for (option, claims) in OPTIONS {
        if fields.get(option).is_some() && claims.iter().all(|claim| fields.get(claim).is_none()) {
            let message = format!("`{option}` has no effect without `{}`", claims.join("` or `"));
            return Err(key_span(fields, option).error(message).into());
        }
    }
    // An empty value is more likely unfinished than meant.
    if let Some((key, _)) = expect.pairs().find(|(_, value)| value.is_null()) {
        let hint = "give it one; `nodes: {}`, `findings: []` and `trace: []` expect that there are none";
        return Err(key.error("this key has no value").with_hint(hint).into());
    }
    Ok(fields)
}

pub(super) fn says_something(expect: Fields<'_>) -> bool {
    let is_vacuous = |key, value: Node<'_>| {
        matches!(key, "count" | "variables") && value.is_map() && value.pairs().next().is_none()
    };
    CLAIMS.into_iter().any(|key| expect.get(key).is_some_and(|value| !is_vacuous(key, value)))
}

pub(super) struct Expectation<'a> {
    fields: Fields<'a>,
    pub stop: Stop,
    /// Part of the message with which the run stops.
    error: Option<&'a str>,
    graph: Option<ExpectedGraph>,
    counts: Vec<(Node<'a>, NodeTypeId, u64)>,
    edges: Option<u64>,
    findings: Option<ExpectedFindings<'a>>,
    pub trace: Option<ExpectedTrace>,
    steps: Option<u64>,
    events: Option<u64>,
    time: Option<f64>,
    variables: Vec<(Node<'a>, Data)>,
    tolerance: Tolerance,
}

impl<'a> Expectation<'a> {
    /// `outcome` is the formalism of the model at the end, which a transformation changes.
    pub fn read(
        fields: Fields<'a>,
        formalism: &Formalism,
        outcome: &Formalism,
        library: &Library,
    ) -> Result<Self, Diagnostics> {
        let metamodel = &outcome.metamodel;
        for key in ["time", "events", "variables"] {
            values::require_clock(fields, key, &formalism.metamodel)?;
        }
        let stops = [Stop::Done, Stop::Failed, Stop::Limit].map(|stop| (stop.name(), stop));
        let error = fields.get("error").map(|text| text.text("part of a message")).transpose()?;
        let usual = if error.is_some() { Stop::Failed } else { Stop::Done };
        let count = |key| fields.get(key).map(values::count).transpose();
        let counts = fields.entries("count")?.into_iter();
        let variables = fields.entries("variables")?.into_iter();
        Ok(Self {
            fields,
            stop: fields.get("stop").map_or(Ok(usual), |word| word.choice(&stops))?,
            error,
            graph: ExpectedGraph::read(fields, metamodel, library)?,
            counts: counts
                .map(|(ty, count)| Ok((ty, metamodel.read_node_type(ty)?, values::count(count)?)))
                .collect::<Result<_>>()?,
            edges: count("edges")?,
            findings: ExpectedFindings::read(fields, outcome)?,
            trace: ExpectedTrace::read(fields, library)?,
            steps: count("steps")?,
            events: count("events")?,
            time: fields.get("time").map(values::float).transpose()?,
            variables: variables.map(|(name, value)| (name, values::as_written(value))).collect(),
            tolerance: Tolerance(fields.get("within").map_or(Ok(0.0), values::at_least_zero)?),
        })
    }

    /// What is wrong with the way in which the run stopped.
    pub fn judge_stop(&self, run: &Run, case: &Span) -> Option<Diagnostic> {
        if run.stop != self.stop {
            let (expected, found) = (self.stop.name(), run.stop.name());
            let place = self.fields.get("stop").or(self.fields.get("error")).map_or(case.clone(), Node::span);
            return Some(
                place.error(format!("expected the run to stop as `{expected}`, but it stopped as `{found}`")),
            );
        }
        let message = run.problem.as_ref().map_or("", |problem| &problem.message);
        let absent = self.error.filter(|text| !message.contains(text.trim()))?;
        Some(key_span(self.fields, "error").error(format!("the run did not stop with the error `{absent}`")))
    }

    pub fn judge_run(&self, run: &Run, rows: &Found) -> Vec<Diagnostic> {
        let (report, mut problems) = (run.report(), Vec::new());
        let steps = report.rewriting.map_or(0, |rewriting| rewriting.steps());
        problems.extend(self.judge_count("steps", "step", self.steps, steps));
        problems.extend(self.trace.as_ref().and_then(|trace| trace.judge(rows, self.tolerance)));
        problems.extend(self.trace.as_ref().and_then(|trace| trace.remark(rows, self.fields)));
        let Some(timed) = report.timed else { return problems };
        problems.extend(self.judge_count("events", "event", self.events, timed.events));
        if let Some(time) = self.time.filter(|&time| !self.tolerance.is_near(time, timed.time)) {
            let message = format!("expected the time {time}, found {}", timed.time);
            problems.push(key_span(self.fields, "time").error(message));
        }
        let found: IndexMap<_, _> = timed.flat_variables().collect();
        for (key, expected) in &self.variables {
            let name = key.scalar().unwrap_or("");
            problems.extend(match found.get(name) {
                None => {
                    Some(key.error(format!("there is no variable `{name}`")).suggesting(name, found.keys()))
                }
                Some(value) if self.tolerance.agrees(expected, value) => None,
                Some(value) => {
                    let detail = format!("expected {}, found {value}", values::show(expected));
                    Some(mismatch(&key.span(), format!("`{name}` has another value"), vec![detail]))
                }
            });
        }
        problems
    }

    pub fn judge_model(&self, formalism: &Formalism, model: &Model) -> Vec<Diagnostic> {
        let (graph, metamodel, mut problems) = (&model.graph, model.metamodel(), Vec::new());
        problems.extend(self.graph.as_ref().and_then(|expected| expected.judge(model)));
        for &(key, ty, expected) in &self.counts {
            let found: u64 = metamodel[ty].concrete.iter().map(|ty| u64::from(graph.node_count(ty))).sum();
            if found != expected {
                let (expected, name) = (counted(expected, "node"), &metamodel[ty].name);
                problems.push(key.error(format!("expected {expected} of type {name}, found {found}")));
            }
        }
        let edges = metamodel.edge_type_ids().map(|ty| u64::from(graph.edge_count(ty))).sum();
        problems.extend(self.judge_count("edges", "edge", self.edges, edges));
        problems.extend(
            self.findings.as_ref().and_then(|expected| expected.judge(&formalism.check(model), model)),
        );
        problems
    }

    fn judge_count(&self, key: &str, noun: &str, expected: Option<u64>, found: u64) -> Option<Diagnostic> {
        let expected = counted(expected.filter(|&expected| expected != found)?, noun);
        Some(key_span(self.fields, key).error(format!("expected {expected}, found {found}")))
    }
}
