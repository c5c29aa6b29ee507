//! The nodes and edges of a rule's patterns as they are written, joined by their variables.

use crate::pattern::syntax::{self, Written};
use crate::text::Result;
use crate::text::yaml::Node;
use indexmap::IndexSet;

#[derive(Clone, Default)]
pub struct Sketch {
    pub parts: Vec<Part>,
}

/// A node, an edge or a path.
#[derive(Clone, Default)]
pub struct Part {
    variable: Option<String>,
    kind: String,
    /// `attribute = expression`
    pub values: Vec<String>,
    /// The parts that an edge or a path joins.
    pub ends: Option<[usize; 2]>,
    pub is_path: bool,
}

impl Part {
    pub fn title(&self) -> String {
        let kind = &self.kind;
        match (&self.variable, self.ends) {
            (Some(name), None) if kind.is_empty() => name.clone(),
            (Some(name), None) => format!("{name} : {kind}"),
            (None, None) if kind.is_empty() => "any".into(),
            (None, None) => format!(": {kind}"),
            // The space keeps the text off the line.
            (Some(name), Some(_)) => format!(" {name} : {kind}"),
            (None, Some(_)) => format!(" {kind}"),
        }
    }
}

impl Sketch {
    pub fn find(&self, variable: &str) -> Option<usize> {
        self.parts.iter().position(|part| part.variable.as_deref() == Some(variable))
    }

    /// Adds what is new in a pattern, and returns all the parts that it mentions.
    pub fn add(&mut self, pattern: Option<Node<'_>>) -> Result<IndexSet<usize>> {
        let Some(pattern) = pattern else { return Ok(IndexSet::new()) };
        let written = syntax::parse(&pattern.snippet("a pattern")?)?;
        let nodes: Vec<_> = written.nodes.iter().map(|node| self.mention(node, None)).collect();
        let edges =
            written.edges.iter().map(|(edge, ends)| self.mention(edge, Some(ends.map(|end| nodes[end]))));
        Ok(nodes.iter().copied().chain(edges).collect())
    }

    fn mention(&mut self, written: &Written, ends: Option<[usize; 2]>) -> usize {
        let variable = written.variable.as_ref().map(|word| word.text.clone());
        let index = variable.as_ref().and_then(|name| self.find(name)).unwrap_or_else(|| {
            let is_path = ends.is_some() && written.is_path();
            self.parts.push(Part { variable, ends, is_path, ..Part::default() });
            self.parts.len() - 1
        });
        let part = &mut self.parts[index];
        if !written.labels.is_empty() {
            part.kind = written.labels.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join("|");
        }
        part.kind.extend(written.repetition);
        part.values.extend(
            written.values.iter().map(|(name, code)| format!("{} = {}", name.text, code.text.trim())),
        );
        index
    }
}
