//! Terms as numbers, before anything is solved.

use crate::flat::Flat;
use crate::graph::{Id, Node, Quantity};

/// The values of all terms at the start values, each shifted by a different share of `shift`.
pub struct Point {
    shift: f64,
    values: Vec<f64>,
}

impl Point {
    pub fn new(shift: f64) -> Self {
        Self { shift, values: Vec::new() }
    }

    pub fn value(&mut self, flat: &Flat, root: Id) -> f64 {
        for id in self.values.len()..=root {
            let (values, shift) = (&self.values, self.shift * (1.0 + (id as f64 * 0.618_033_988_75).fract()));
            self.values.push(match flat.graph.nodes[id] {
                Node::Constant(bits) => f64::from_bits(bits),
                Node::Quantity(Quantity { variable, order: 0 }) => flat.variables[variable].start + shift,
                Node::Time | Node::Quantity(_) | Node::Guess(_) => shift,
                Node::Held(relation, a, b) => relation.apply(values[a], values[b]),
                Node::Unary(operation, a) => operation.apply(values[a]),
                Node::Binary(operation, a, b) => operation.apply(values[a], values[b]),
                Node::Choose(condition, a, b) => values[if values[condition] != 0.0 { a } else { b }],
            });
        }
        self.values[root]
    }
}
