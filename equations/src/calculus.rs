//! Derivatives of terms, and whether terms are linear.

use crate::Binary::{self, Add, Divide, Multiply, Subtract};
use crate::Unary;
use crate::graph::{Graph, Id, Node, ONE, Quantity, ZERO};
use rustc_hash::FxHashMap;

impl Graph {
    /// The derivative of `root`, given those of time and of the quantities. `done` remembers results.
    pub fn derive(
        &mut self,
        root: Id,
        done: &mut FxHashMap<Id, Id>,
        leaf: impl Fn(&mut Self, Node) -> Id,
    ) -> Id {
        for id in self.cone(root, |id| self.is_steady(id) || done.contains_key(&id)) {
            let of = |operand| *done.get(&operand).unwrap_or(&ZERO);
            let derivative = match self.nodes[id] {
                node @ (Node::Time | Node::Quantity(_)) => leaf(self, node),
                node if node.operands().all(|operand| of(operand) == ZERO) => ZERO,
                Node::Unary(operation, a) => {
                    let slope = self.slope(operation, a, id);
                    self.binary(Multiply, slope, of(a))
                }
                Node::Binary(operation, a, b) => self.chain(operation, [a, b], [of(a), of(b)], id),
                Node::Choose(condition, a, b) => self.choose(condition, of(a), of(b)),
                _ => ZERO,
            };
            done.insert(id, derivative);
        }
        *done.get(&root).unwrap_or(&ZERO)
    }

    pub fn partial(&mut self, root: Id, by: Quantity) -> Id {
        self.derive(
            root,
            &mut FxHashMap::default(),
            |_, leaf| if leaf == Node::Quantity(by) { ONE } else { ZERO },
        )
    }

    /// `1 + a * a` or `1 - a * a`.
    fn one_and_square(&mut self, operation: Binary, a: Id) -> Id {
        let square = self.binary(Multiply, a, a);
        self.binary(operation, ONE, square)
    }

    fn slope(&mut self, operation: Unary, a: Id, result: Id) -> Id {
        let (above, below) = match operation {
            Unary::Negate => (self.constant(-1.0), ONE),
            Unary::Not | Unary::Sign | Unary::Floor | Unary::Ceiling => (ZERO, ONE),
            Unary::Abs => {
                let (is_negative, minus_one) = (self.binary(Binary::Less, a, ZERO), self.constant(-1.0));
                (self.choose(is_negative, minus_one, ONE), ONE)
            }
            Unary::Sqrt => (self.constant(0.5), result),
            Unary::Exp => (result, ONE),
            Unary::Ln => (ONE, a),
            Unary::Sin => (self.unary(Unary::Cos, a), ONE),
            Unary::Cos => (self.unary(Unary::Sin, a), self.constant(-1.0)),
            Unary::Tan => (self.one_and_square(Add, result), ONE),
            Unary::Asin | Unary::Acos => {
                let rest = self.one_and_square(Subtract, a);
                (
                    self.constant(if operation == Unary::Asin { 1.0 } else { -1.0 }),
                    self.unary(Unary::Sqrt, rest),
                )
            }
            Unary::Atan => (ONE, self.one_and_square(Add, a)),
            Unary::Sinh => (self.unary(Unary::Cosh, a), ONE),
            Unary::Cosh => (self.unary(Unary::Sinh, a), ONE),
            Unary::Tanh => (self.one_and_square(Subtract, result), ONE),
        };
        self.binary(Divide, above, below)
    }

    /// `a * b + c * d` or `a * b - c * d`.
    fn products(&mut self, operation: Binary, [a, b, c, d]: [Id; 4]) -> Id {
        let (first, second) = (self.binary(Multiply, a, b), self.binary(Multiply, c, d));
        self.binary(operation, first, second)
    }

    fn chain(&mut self, operation: Binary, [a, b]: [Id; 2], [da, db]: [Id; 2], result: Id) -> Id {
        match operation {
            Add | Subtract => self.binary(operation, da, db),
            Multiply => self.products(Add, [da, b, a, db]),
            Divide => {
                let above = self.products(Subtract, [da, ONE, result, db]);
                self.binary(Divide, above, b)
            }
            Binary::Power => {
                let lower = self.binary(Subtract, b, ONE);
                let (power, log) = (self.binary(Binary::Power, a, lower), self.unary(Unary::Ln, a));
                let (by_a, by_b) = (self.binary(Multiply, b, power), self.binary(Multiply, result, log));
                let [first, second] = [(by_a, da), (by_b, db)]
                    .map(|(by, d)| if d == ZERO { ZERO } else { self.binary(Multiply, by, d) });
                self.binary(Add, first, second)
            }
            Binary::Min | Binary::Max => {
                let is_less = self.binary(Binary::Less, a, b);
                if operation == Binary::Min {
                    self.choose(is_less, da, db)
                } else {
                    self.choose(is_less, db, da)
                }
            }
            Binary::Atan2 => {
                let (above, below) =
                    (self.products(Subtract, [da, b, a, db]), self.products(Add, [a, a, b, b]));
                self.binary(Divide, above, below)
            }
            // The graph has made the rest steady.
            _ => ZERO,
        }
    }

    /// The degree of each term of a cone in the unknowns, with 2 for all that are not linear.
    fn degrees(&self, cone: &[Id], is_unknown: &impl Fn(Quantity) -> bool) -> FxHashMap<Id, u8> {
        let mut degrees = FxHashMap::default();
        for &id in cone {
            let of = |operand| *degrees.get(&operand).unwrap_or(&0);
            let degree = match self.nodes[id] {
                Node::Quantity(quantity) => u8::from(is_unknown(quantity)),
                Node::Unary(Unary::Negate, a) => of(a),
                Node::Binary(Add | Subtract, a, b) | Node::Choose(_, a, b) => of(a).max(of(b)),
                Node::Binary(Multiply, a, b) => of(a) + of(b),
                Node::Binary(Divide, a, b) => of(a) + 2 * of(b),
                node => 2 * node.operands().map(of).sum::<u8>(),
            };
            if degree > 0 {
                degrees.insert(id, degree.min(2));
            }
        }
        degrees
    }

    pub fn is_linear(&self, root: Id, is_unknown: impl Fn(Quantity) -> bool) -> bool {
        self.degrees(&self.moving(root), &is_unknown).get(&root) != Some(&2)
    }

    /// The coefficients of the unknowns, if `root` is linear in them and all are numbers.
    pub fn coefficients(
        &self,
        root: Id,
        is_unknown: impl Fn(Quantity) -> bool,
    ) -> Option<Vec<(Quantity, f64)>> {
        let cone = self.moving(root);
        let degrees = self.degrees(&cone, &is_unknown);
        let (mut weights, mut coefficients) = (FxHashMap::from_iter([(root, 1.0)]), Vec::new());
        for id in cone.into_iter().rev().filter(|id| degrees.contains_key(id)) {
            let weight: f64 = *weights.get(&id)?;
            let mut add = |operand, amount| *weights.entry(operand).or_default() += amount;
            match self.nodes[id] {
                Node::Quantity(quantity) => coefficients.push((quantity, weight)),
                Node::Unary(Unary::Negate, a) => add(a, -weight),
                Node::Binary(operation @ (Add | Subtract), a, b) => {
                    add(a, weight);
                    add(b, operation.apply(0.0, weight));
                }
                Node::Binary(Multiply, a, b) if let Some(a) = self.as_constant(a) => add(b, weight * a),
                Node::Binary(operation @ (Multiply | Divide), a, b) => {
                    add(a, operation.apply(weight, self.as_constant(b)?));
                }
                _ => return None,
            }
        }
        coefficients.iter().all(|(_, coefficient)| coefficient.is_finite()).then_some(coefficients)
    }
}
