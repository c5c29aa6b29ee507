//! The nodes and edges of a rule's patterns as they are written, joined by their variables.

use crate::pattern::syntax::{self, Written};
use crate::text::Result;
use crate::text::yaml::Node;
use crate::value::Type;
use indexmap::{IndexMap, IndexSet};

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

    /// Those of a rule's parameters that are nodes.
    pub fn of_parameters(rule: Node<'_>, parameters: &[(String, Type)]) -> Self {
        let part = |(name, _): &(String, Type)| {
            let kind = rule.get("params")?.get(name)?.scalar()?.into();
            Some(Part { variable: Some(name.clone()), kind, ..Part::default() })
        };
        Self { parts: parameters.iter().filter(|(_, ty)| ty.is_element()).filter_map(part).collect() }
    }

    /// Turns the parts into what they are after the rule. Those before `first_created` lose the values
    /// that they matched with. Returns the nodes that are retyped or merged, and whether each stays.
    pub fn restructure(&mut self, rule: Node<'_>, first_created: usize) -> Result<IndexMap<usize, bool>> {
        self.parts[..first_created].iter_mut().for_each(|part| part.values.clear());
        let mut changed: IndexMap<_, _> =
            self.add(rule.get("retype"))?.into_iter().map(|part| (part, true)).collect();
        let Some(merge) = rule.get("merge") else { return Ok(changed) };
        let groups = if merge.items().any(Node::is_list) { merge.items().collect() } else { vec![merge] };
        for group in groups {
            let names: Vec<_> = group.items().filter_map(Node::scalar).collect();
            let members: Vec<_> = names.iter().filter_map(|name| self.find(name)).collect();
            let Some((&kept, others)) = members.split_first() else { continue };
            let ends = self.parts.iter_mut().flat_map(|part| &mut part.ends).flatten();
            ends.filter(|end| others.contains(end)).for_each(|end| *end = kept);
            self.parts[kept].values.push(format!("merged with {}", names[1..].join(", ")));
            changed.extend(members.iter().map(|&part| (part, part == kept)));
        }
        Ok(changed)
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
