//! Works out which edge a name means, and which types each node can have, from one another.

use super::syntax::{Word, Written};
use crate::ids::{Direction, EdgeTypeId, TypeSet};
use crate::metamodel::Metamodel;
use crate::text::{Diagnostic, Result};

/// An edge or a path between two of the nodes.
pub struct Link<'a> {
    pub written: &'a Written,
    pub ends: [usize; 2],
    pub candidates: Vec<EdgeTypeId>,
}

impl<'a> Link<'a> {
    pub fn new(metamodel: &Metamodel, written: &'a Written, ends: [usize; 2]) -> Result<Self> {
        let named = |label: &Word, edge: EdgeTypeId| metamodel[edge].name == label.text;
        let variable = written.variable.as_ref().filter(|_| written.labels.is_empty());
        if let Some(Word { text, span }) =
            variable.filter(|it| metamodel.edge_type_ids().any(|edge| named(it, edge)))
        {
            let error = span.error(format!("`{text}` is a kind of edge, but here it names a variable"));
            return Err(error.with_hint(format!("did you mean `[:{text}]`?")));
        }
        if let Some(unknown) =
            written.labels.iter().find(|label| !metamodel.edge_type_ids().any(|edge| named(label, edge)))
        {
            let error = unknown.span.error(format!("the metamodel has no edge `{}`", unknown.text));
            let names: indexmap::IndexSet<_> = metamodel.edge_types.iter().map(|edge| &edge.name).collect();
            return Err(error.suggesting(&unknown.text, names));
        }
        let fits = |&edge: &EdgeTypeId| {
            written.labels.is_empty() || written.labels.iter().any(|label| named(label, edge))
        };
        Ok(Self { written, ends, candidates: metamodel.edge_type_ids().filter(fits).collect() })
    }

    fn impossible(&self, metamodel: &Metamodel, types: [TypeSet; 2]) -> Diagnostic {
        let describe = |&edge: &EdgeTypeId| {
            let [source, target] = metamodel[edge].ends.map(|end| &metamodel[end].name);
            format!("`{}` leads from {source} to {target}", metamodel[edge].name)
        };
        let [source, target] = types.map(|types| metamodel.describe(types));
        let declared: Vec<_> = self.candidates.iter().take(4).map(describe).collect();
        self.written
            .span
            .error(format!("this edge cannot lead from {source} to {target}"))
            .with_hint(declared.join("; "))
    }

    /// The one edge type that it can mean.
    pub fn edge_type(&self, metamodel: &Metamodel) -> Result<EdgeTypeId> {
        let [only] = self.candidates[..] else {
            let sources: Vec<_> = self
                .candidates
                .iter()
                .map(|&edge| metamodel[metamodel[edge].ends[0]].name.as_str())
                .collect();
            let error =
                self.written.span.error(format!("{} each have an edge of this name", sources.join(" and ")));
            return Err(error.with_hint("give the node that it leaves a type"));
        };
        Ok(only)
    }
}

/// Narrows the nodes' types and the links' candidates until they agree.
pub fn narrow(metamodel: &Metamodel, nodes: &mut [TypeSet], links: &mut [Link<'_>]) -> Result<()> {
    loop {
        let before = nodes.to_vec();
        for link in links.iter_mut().filter(|link| link.written.repetition != Some('*')) {
            let types = link.ends.map(|end| nodes[end]);
            let touches = |edge, direction: Direction| {
                metamodel.end_types(edge, direction).overlaps(types[direction as usize])
            };
            // The middle of a longer path may use edges that touch neither end.
            let fits = |&edge: &EdgeTypeId| {
                link.written.repetition.is_some() || Direction::BOTH.iter().all(|&end| touches(edge, end))
            };
            let fitting: Vec<_> = link.candidates.iter().copied().filter(fits).collect();
            for direction in Direction::BOTH {
                let possible: TypeSet =
                    fitting.iter().flat_map(|&edge| metamodel.end_types(edge, direction).iter()).collect();
                let end = &mut nodes[link.ends[direction as usize]];
                *end = end.intersection(possible);
                if end.is_empty() {
                    return Err(link.impossible(metamodel, types));
                }
            }
            link.candidates = fitting;
        }
        if nodes == before {
            return Ok(());
        }
    }
}
