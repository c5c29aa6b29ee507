//! The equations of joined ports: signals and potentials are equal, and flows sum to zero.

use super::terms::total;
use super::{Datum, Flat};
use crate::node::Node;
use crate::types::fields;
use graphwright_engine::ids::Element;
use graphwright_engine::text::Result;
use graphwright_engine::value::Value;
use graphwright_equations::{Term, Unary};
use indexmap::IndexSet;

struct End<'a> {
    instance: Node<'a>,
    port: Node<'a>,
    variables: Datum<'a>,
    /// What flows into a couple from the outside flows out of its port on the inside.
    is_inside: bool,
}

impl<'a> Flat<'a> {
    pub(super) fn add_junctions(&mut self, members: &[(Node<'a>, Node<'a>)]) -> Result<()> {
        let sockets = members.iter().flat_map(|(instance, _)| instance.all("sockets"));
        let junctions: IndexSet<_> =
            sockets.flat_map(|socket| socket.incoming("ends")).map(|junction| junction.id).collect();
        for id in junctions {
            let ends = self.ends(Node { id, ..members[0].0 })?;
            match &ends[..] {
                [only] if only.port.text("direction") == "input" && only.port.source("value").is_some() => {
                    self.hold_default(only)?
                }
                [first, ..] if first.port.text("direction") != "none" => {
                    self.make_equal(&ends, |end| Some(&end.variables))?
                }
                [first, ..] => self.add_connectors(&ends, first.port)?,
                [] => {}
            }
        }
        Ok(())
    }

    fn ends(&self, junction: Node<'a>) -> Result<Vec<End<'a>>> {
        let graph = &junction.model.graph;
        let end = |edge| {
            let socket = Node { id: graph.target(edge), ..junction };
            let (instance, port) = (socket.incoming("sockets").pop()?, socket.one("port")?);
            let is_inside = graph.attribute(Element::Edge(edge), "inside") == Some(&Value::Bool(true));
            Some(End {
                instance,
                port,
                variables: self.scopes.get(&instance.id)?.field(port.name())?.clone(),
                is_inside,
            })
        };
        let edges = graph.all_edges(junction.id, graphwright_engine::ids::Direction::Out);
        edges.map(|edge| end(edge).ok_or_else(|| junction.misplaced())).collect()
    }

    /// An input that nothing feeds keeps its default.
    fn hold_default(&mut self, end: &End<'a>) -> Result<()> {
        for leaf in end.variables.leaves() {
            let Datum::Variable(number) = *leaf else { continue };
            let start = Term::constant(self.system.variables[number].start);
            self.equate([leaf.term(&end.port.span())?, start], end.port.span(), end.instance);
        }
        Ok(())
    }

    fn make_equal(
        &mut self,
        ends: &[End<'a>],
        part: impl for<'e> Fn(&'e End<'a>) -> Option<&'e Datum<'a>>,
    ) -> Result<()> {
        for end in &ends[1..] {
            let Some((first, other)) = part(&ends[0]).zip(part(end)) else { continue };
            for sides in first.paired(other, &end.port.span())? {
                self.equate(sides, end.port.span(), end.instance);
            }
        }
        Ok(())
    }

    fn add_connectors(&mut self, ends: &[End<'a>], port: Node<'a>) -> Result<()> {
        let span = port.span();
        if port.source("size").is_some() {
            let error = span.error("a connector port cannot be an array");
            return Err(error.with_hint("give the values inside the connector a size"));
        }
        for field in
            port.one("of").map(fields).unwrap_or_default().into_iter().filter(|field| field.kind() == "Value")
        {
            if !field.flag("flow") {
                self.make_equal(ends, |end| end.variables.field(field.name()))?;
                continue;
            }
            let mut sums: Vec<Vec<Term>> = Vec::new();
            for end in ends {
                let flows = end.variables.field(field.name()).map(Datum::leaves).unwrap_or_default();
                sums.resize(flows.len(), Vec::new());
                for (sum, flow) in sums.iter_mut().zip(flows) {
                    let flow = flow.term(&span)?;
                    sum.push(if end.is_inside { Term::unary(Unary::Negate, flow) } else { flow });
                }
            }
            for sum in sums {
                self.equate([total(sum), Term::constant(0.0)], span.clone(), ends[0].instance);
            }
        }
        Ok(())
    }
}
