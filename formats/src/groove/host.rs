//! A host graph as the nodes of a model.

use super::expression::{Sort, constant};
use super::graph::{Graph, prefix};
use super::vocabulary::{Kind, TOP, Vocabulary};
use graphwright_engine::text::Result;
use serde_json::{Value as Json, json};

const MAX_COPIES: usize = 1000;

pub fn nodes(graph: &Graph, parallel_edges: bool, vocabulary: &mut Vocabulary) -> Result<Json> {
    let mut values = vec![None; graph.nodes.len()];
    let is_value = |text| prefix(text).is_some_and(|(sort, _)| Sort::of(sort).is_some());
    for label in graph.labels.iter().filter(|it| is_value(&it.text)) {
        values[label.from] =
            Some(constant(&label.text).ok_or_else(|| label.refused("a value that is no constant"))?);
    }
    let mut nodes = vec![json!({"is": TOP}); graph.nodes.len()];
    for label in graph.labels.iter().filter(|it| !is_value(&it.text) && !it.text.starts_with("id:")) {
        let counted = prefix(&label.text)
            .and_then(|(word, rest)| Some((word.strip_prefix("mult=")?.parse().ok()?, rest)));
        let (copies, text) =
            counted.filter(|it| parallel_edges && it.0 <= MAX_COPIES).unwrap_or((1, &label.text));
        let attribute = match text.strip_prefix("let:") {
            Some(assignment) => {
                let parts = assignment
                    .split_once('=')
                    .and_then(|(name, value)| Some((name.trim(), constant(value)?)));
                Some(parts.ok_or_else(|| label.refused("a value that is no constant"))?)
            }
            None => values[label.to].clone().map(|value| (text, value)),
        };
        if values[label.from].is_some() {
            return Err(label.refused("an edge from a value"));
        }
        let (name, item) = match attribute {
            Some((name, (sort, value))) => (vocabulary.name(Kind::Attribute(sort), name), value),
            None => match vocabulary.plain(text, label)? {
                (Kind::Type, name) if nodes[label.from]["is"] == TOP => {
                    nodes[label.from]["is"] = name.into();
                    continue;
                }
                (Kind::Type, _) => return Err(label.refused("a second type of one node")),
                (_, name) => (name, json!(format!("n{}", label.to))),
            },
        };
        let list = &mut nodes[label.from][&name];
        match list {
            Json::Array(items) => items.extend(vec![item; copies]),
            _ => *list = vec![item; copies].into(),
        }
    }
    // Rules keep values sorted, so that equal sets are equal lists.
    for list in nodes.iter_mut().filter_map(Json::as_object_mut).flat_map(|it| it.values_mut()) {
        let Json::Array(items) = list else { continue };
        let number = |it: &Json| it.as_f64().or(it.as_bool().map(f64::from)).unwrap_or_default();
        items.sort_by(|a, b| number(a).total_cmp(&number(b)).then(a.as_str().cmp(&b.as_str())));
        if !parallel_edges {
            items.dedup();
        }
    }
    let nodes = nodes.into_iter().enumerate().filter(|(index, _)| values[*index].is_none());
    Ok(Json::Object(nodes.map(|(index, node)| (format!("n{index}"), node)).collect()))
}
