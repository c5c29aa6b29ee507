//! The variables of a match and the values in its code, for people and for JSON.

use super::probe::Probe;
use crate::expr::{AttributeOf, Evaluator, Expr, Holder, Kind};
use crate::graph::Graph;
use crate::ids::{Element, Register};
use crate::pattern::{Pattern, Role, Wording};
use crate::value::{Type, Value};
use graphwright_runtime::{Data, ToData};

/// Where the text of a value is cut.
const LONGEST: usize = 100;

/// A variable or a piece of code, with its value.
#[derive(Clone, Debug)]
pub struct Shown {
    pub name: String,
    /// A node is its id, and an edge is `source -kind-> target`.
    pub value: Data,
    /// The value on one line.
    pub text: String,
}

fn data(value: &Value, graph: &Graph) -> Data {
    match value {
        Value::Node(node) => Data::Text(graph.name(*node)),
        Value::Edge(edge) => {
            let [source, target] = [graph.source(*edge), graph.target(*edge)].map(|end| graph.name(end));
            Data::text(format!("{source} -{}-> {target}", graph.metamodel()[graph.edge_type(*edge)].name))
        }
        Value::List(items) => Data::List(items.iter().map(|item| data(item, graph)).collect()),
        other => other.to_data(),
    }
}

pub(super) fn variable(evaluator: &Evaluator, pattern: &Pattern, register: Register) -> Value {
    let variable = &pattern.variables[register.index()];
    match (variable.role, variable.ty) {
        (Role::Value, _) => evaluator.values[register.index()].clone(),
        (_, Type::Node(_)) => Value::Node(evaluator.node(register)),
        _ => Value::Edge(evaluator.edge(register)),
    }
}

impl Probe<'_> {
    pub(super) fn text(&self, element: Element) -> String {
        data(&element.into(), &self.matcher.evaluator.model.graph).to_string()
    }

    fn show(&self, name: String, value: &Value) -> Shown {
        let data = data(value, &self.matcher.evaluator.model.graph);
        let mut text = match value {
            Value::Str(_) | Value::Code(_) => format!("{:?}", data.to_string()),
            _ => data.to_string(),
        };
        if let Some((cut, _)) = text.char_indices().nth(LONGEST) {
            text.replace_range(cut.., "…");
        }
        Shown { name, value: data, text }
    }

    /// What the register holds.
    pub(super) fn variable(&self, pattern: &Pattern, register: Register) -> Value {
        variable(&self.matcher.evaluator, pattern, register)
    }

    /// The wanted variables. Edges without a name are among them only if nothing else is.
    pub(super) fn bindings(&self, pattern: &Pattern, is_wanted: impl Fn(usize) -> bool) -> Vec<Shown> {
        let words = Wording { pattern, metamodel: self.metamodel };
        let (telling, plain): (Vec<_>, Vec<_>) =
            (0..pattern.registers.end).filter(|&at| is_wanted(at)).partition(|&at| {
                pattern.variables[at].is_named() || !matches!(pattern.variables[at].ty, Type::Edge(_))
            });
        let registers =
            if telling.is_empty() { plain } else { telling }.into_iter().map(|at| Register(at as u8));
        registers.map(|at| self.show(words.name(at), &self.variable(pattern, at))).collect()
    }

    /// Adds the attributes, variables and calls in this code that have a value at the match.
    pub(super) fn add_values(&mut self, words: Wording<'_>, expr: &Expr, values: &mut Vec<Shown>) {
        let is_call =
            matches!(expr.kind, Kind::Call(..) | Kind::Builtin(..) | Kind::Graph(..) | Kind::Run(_));
        let is_stored = matches!(
            expr.kind,
            Kind::Attribute(_) | Kind::Variable(_) | Kind::Parameter(_) | Kind::Field(..) | Kind::Item(_)
        );
        let needs_routine = |part: &Expr| {
            matches!(
                part.kind,
                Kind::Local(_)
                    | Kind::Attribute(AttributeOf { holder: Holder::Local(_), .. })
                    | Kind::Let(..)
                    | Kind::Assign(..)
                    | Kind::Mutate(..)
                    | Kind::For(..)
                    | Kind::While(_)
            )
        };
        if (is_call || is_stored) && !expr.any(&mut { needs_routine }) {
            let name = words.code(expr);
            match self.matcher.evaluator.value(expr) {
                Ok(_) if values.iter().any(|shown| shown.name == name) => {}
                Ok(value) => values.push(self.show(name, &value)),
                // It stands in a branch that the code does not take.
                Err(unwind) => _ = self.matcher.evaluator.fault(unwind),
            }
            if let Kind::Field(..) = expr.kind {
                return;
            }
        }
        expr.children().into_iter().for_each(|child| self.add_values(words, child, values));
    }
}
