//! The system that the stages work on: residuals in one graph, and what is known of each variable.

use crate::graph::{Graph, Id, Node, ONE, Quantity, ZERO};
use crate::term::Head;
use crate::{Binary, Problem, Role, System, Term, distinct};
use graphwright_tape::Program;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub struct Equation {
    /// Its number in the system.
    pub source: usize,
    /// The term that is 0.
    pub residual: Id,
}

#[derive(Clone, Copy)]
pub struct Facts {
    pub start: f64,
    pub has_start: bool,
    /// Its highest derivative in the model.
    pub order: usize,
    pub is_discrete: bool,
    pub is_alias: bool,
}

pub struct Flat<'a> {
    pub system: &'a System,
    pub graph: Graph,
    pub equations: Vec<Equation>,
    pub variables: Vec<Facts>,
    derivatives: FxHashMap<Id, Id>,
}

impl<'a> Flat<'a> {
    pub fn new(system: &'a System) -> Result<Self, Problem> {
        let variables = system.variables.iter().map(|variable| Facts {
            start: variable.start,
            has_start: variable.has_start,
            order: 0,
            is_discrete: false,
            is_alias: false,
        });
        let (graph, variables, derivatives) = (Graph::new(), variables.collect(), FxHashMap::default());
        let mut flat = Self { system, graph, equations: Vec::new(), variables, derivatives };
        if let Some(tolerance) = system.tolerance.filter(|it| !Program::TOLERANCES.contains(it)) {
            let hint =
                format!("give one from {:?} to {:?}", Program::TOLERANCES.start(), Program::TOLERANCES.end());
            return Err(Problem::new(format!("the tolerance {tolerance:?} is out of range"), &hint, [], []));
        }
        let mut done = FxHashMap::default();
        for (source, [left, right]) in system.equations.iter().enumerate() {
            let (Some(left), Some(right)) = (flat.import(left, &mut done), flat.import(right, &mut done))
            else {
                let message = "an equation uses a variable that the system does not have".into();
                return Err(Problem::new(message, "declare the variable", [source], []));
            };
            let residual = flat.graph.binary(Binary::Subtract, left, right);
            flat.equations.push(Equation { source, residual });
        }
        for node in &flat.graph.nodes {
            if let &Node::Quantity(Quantity { variable, order }) = node {
                flat.variables[variable].order = flat.variables[variable].order.max(order);
            }
        }
        for (facts, variable) in flat.variables.iter_mut().zip(&system.variables) {
            facts.is_discrete = variable.role == Role::Assigned && facts.order == 0;
        }
        Ok(flat)
    }

    /// `done` holds the terms that are in the graph already, by address.
    fn import(&mut self, root: &Term, done: &mut FxHashMap<usize, Id>) -> Option<Id> {
        let mut pending = vec![root];
        while let Some(&term) = pending.last() {
            if let Some(operand) =
                term.operands().iter().find(|operand| !done.contains_key(&operand.address()))
            {
                pending.push(operand);
                continue;
            }
            let operand = |at: usize| done[&term.operands()[at].address()];
            let id = match term.head() {
                Head::Constant(value) => self.graph.constant(value),
                Head::Time => self.graph.insert(Node::Time),
                Head::Variable(variable) if variable >= self.variables.len() => return None,
                Head::Variable(variable) => self.graph.quantity(Quantity::of(variable)),
                Head::Derivative => self.derivative(operand(0)),
                Head::Unary(operation) => self.graph.unary(operation, operand(0)),
                Head::Binary(operation) => self.graph.binary(operation, operand(0), operand(1)),
                Head::Choose => self.graph.choose(operand(0), operand(1), operand(2)),
            };
            done.insert(term.address(), id);
            pending.pop();
        }
        Some(done[&root.address()])
    }

    /// By time.
    pub fn derivative(&mut self, id: Id) -> Id {
        self.graph.derive(id, &mut self.derivatives, |graph, leaf| match leaf {
            Node::Quantity(quantity) if self.variables[quantity.variable].is_discrete => ZERO,
            Node::Quantity(quantity) => graph.quantity(quantity.derivative()),
            _ => ONE,
        })
    }

    /// Whether the equations must determine it.
    pub fn is_unknown(&self, variable: usize) -> bool {
        !self.variables[variable].is_discrete && !self.variables[variable].is_alias
    }

    pub fn name(&self, Quantity { variable, order }: Quantity) -> String {
        format!("{}{}{}", "der(".repeat(order), self.system.variables[variable].name, ")".repeat(order))
    }

    pub fn enumerate(&self, variables: impl IntoIterator<Item = usize>) -> String {
        let variables = distinct(variables).into_iter();
        graphwright_tape::enumerate(variables.map(|variable| self.system.variables[variable].name.as_str()))
    }
}

impl Problem {
    pub(crate) fn new(
        message: String,
        hint: &str,
        equations: impl IntoIterator<Item = usize>,
        variables: impl IntoIterator<Item = usize>,
    ) -> Self {
        Self { message, hint: hint.into(), equations: distinct(equations), variables: distinct(variables) }
    }
}
