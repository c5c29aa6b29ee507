//! The nodes and edges of a rule's patterns as they are written, joined by their variables.

use crate::metamodel::Metamodel;
use crate::pattern::Pattern;
use crate::pattern::syntax::{self, Written};
use crate::rules::Rewrite;
use crate::text::Result;
use crate::text::yaml::Node;
use crate::value::Type;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

#[derive(Clone, Default)]
pub struct Sketch {
    pub parts: Vec<Part>,
    /// The types that edges imply, by the place where their node is first written.
    inferred: FxHashMap<String, String>,
}

/// A node, an edge or a path.
#[derive(Clone, Default)]
pub struct Part {
    variable: Option<String>,
    kind: String,
    /// Its type after the rules around this one.
    later_kind: Option<String>,
    /// `attribute = expression`
    pub values: Vec<String>,
    /// The parts that an edge or a path joins.
    pub ends: Option<[usize; 2]>,
    pub is_path: bool,
}

impl Part {
    pub fn new(
        variable: Option<String>,
        kind: String,
        values: Vec<String>,
        ends: Option<[usize; 2]>,
    ) -> Self {
        Self { variable, kind, values, ends, ..Self::default() }
    }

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
        let parts = parameters.iter().filter(|(_, ty)| ty.is_element()).filter_map(part).collect();
        Self { parts, ..Self::default() }
    }

    /// Takes the types of nodes that are written without one from the checked pattern.
    pub fn infer(&mut self, pattern: &Pattern, metamodel: &Metamodel) {
        for node in
            pattern.nodes.iter().filter(|node| node.known.is_none() && node.types != metamodel.any_node())
        {
            let place = pattern.variables[node.register.index()].span.to_string();
            self.inferred.insert(place, metamodel.describe(node.types));
        }
        pattern.conditions.iter().for_each(|condition| self.infer(&condition.plan.pattern, metamodel));
    }

    /// As [`Sketch::infer`], for a rule and those inside it.
    pub fn infer_all(&mut self, rewrite: &Rewrite, metamodel: &Metamodel) {
        self.infer(&rewrite.plan.pattern, metamodel);
        rewrite.each.iter().for_each(|inner| self.infer_all(inner, metamodel));
    }

    /// Turns the parts into what they are after the rule. Those before `first_created` lose the values
    /// that they matched with. Returns the nodes that are retyped or merged, each with the one that it becomes.
    pub fn restructure(&mut self, rule: Node<'_>, first_created: usize) -> Result<IndexMap<usize, usize>> {
        for part in &mut self.parts[..first_created] {
            part.values.clear();
            part.kind = part.later_kind.take().unwrap_or(part.kind.clone());
        }
        let mut changed: IndexMap<_, _> =
            self.add(rule.get("retype"))?.into_iter().map(|part| (part, part)).collect();
        let Some(merge) = rule.get("merge") else { return Ok(changed) };
        let groups = if merge.items().any(Node::is_list) { merge.items().collect() } else { vec![merge] };
        for group in groups {
            let members = group.items().filter_map(|name| self.find(name.scalar()?));
            let heirs: Vec<_> = members.map(|part| *changed.entry(part).or_insert(part)).collect();
            changed.values_mut().filter(|heir| heirs.contains(heir)).for_each(|heir| *heir = heirs[0]);
        }
        let ends = self.parts.iter_mut().flat_map(|part| &mut part.ends).flatten();
        ends.for_each(|end| *end = *changed.get(end).unwrap_or(end));
        for &kept in changed.keys() {
            let others = changed.iter().filter(|&(&part, &heir)| heir == kept && part != kept);
            let names: Vec<_> = others.filter_map(|(&part, _)| self.parts[part].variable.clone()).collect();
            self.parts[kept]
                .values
                .extend((!names.is_empty()).then(|| format!("merged with {}", names.join(", "))));
        }
        Ok(changed)
    }

    /// Lets the rules inside this one know the type of a node that it has changed.
    pub fn foresee(&mut self, part: usize, after: &Self) {
        self.parts[part].later_kind = Some(after.parts[part].kind.clone());
    }

    fn mention(&mut self, written: &Written, ends: Option<[usize; 2]>) -> usize {
        let variable = written.variable.as_ref().map(|word| word.text.clone());
        let index = variable.as_ref().and_then(|name| self.find(name)).unwrap_or_else(|| {
            let is_path = written.repetition.is_some();
            let kind = self.inferred.get(&written.span.to_string()).filter(|_| ends.is_none());
            self.parts.push(Part {
                variable,
                kind: kind.cloned().unwrap_or_default(),
                ends,
                is_path,
                ..Part::default()
            });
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
