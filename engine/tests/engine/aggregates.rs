//! Random entries of `let`, and their values by brute force.

use crate::patterns::{Pattern, Term, Variable};
use crate::programs::Rng;
use crate::world::World;
use graphwright_engine::value::Value;

pub enum NamedValue {
    Plain(Term),
    Aggregate { kind: &'static str, pattern: Pattern, each: Term, otherwise: Option<Term> },
}

/// An int that stands for a list, and depends on its order.
pub fn measure(items: &[i64]) -> i64 {
    items.len() as i64 + 2 * items.iter().position(|&item| item == 1).map_or(-1, |at| at as i64)
}

/// One of the engine's values, as a naive match holds it.
pub fn bits(value: &Value) -> usize {
    match value {
        Value::List(items) => measure(&items.iter().map(Value::as_int).collect::<Vec<_>>()) as usize,
        int => int.as_int() as usize,
    }
}

impl NamedValue {
    /// With its YAML. `depth` is how deep aggregates and conditions may nest.
    pub fn generate(rng: &mut Rng, scope: &[Variable], depth: usize) -> (Self, String) {
        if depth == 0 || rng.one_in(6) {
            let term = Term::generate(rng, scope, false);
            let yaml = format!("{:?}", term.code());
            return (Self::Plain(term), yaml);
        }
        let kind = rng.pick(&["count", "sum", "min", "max", "first", "list"]);
        let pattern = loop {
            let nodes = rng.pick(&[0, 1, 1, 1]);
            let mut pattern = Pattern::generate(rng, scope, nodes, depth - 1);
            if !matches!(kind, "first" | "list") || pattern.add_total_order(rng) {
                break pattern;
            }
        };
        let each = Term::generate(rng, &pattern.scope, false);
        let has_else = matches!(kind, "min" | "max" | "first") && !rng.one_in(3);
        let otherwise = has_else.then(|| Term::generate(rng, scope, false));
        let mut yaml = pattern.yaml.clone();
        match kind {
            "count" => yaml[0] = yaml[0].replacen("match", "count", 1),
            _ => yaml.push(format!("{kind}: {:?}", each.code())),
        }
        yaml.extend(otherwise.iter().map(|term| format!("else: {:?}", term.code())));
        (Self::Aggregate { kind, pattern, each, otherwise }, format!("{{{}}}", yaml.join(", ")))
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Self::Aggregate { kind: "list", .. })
    }

    pub fn compute(&self, world: &World, at: &[usize]) -> Option<i64> {
        let value = |term: &Term, at: &[usize]| term.value(world, at) as i64;
        let (kind, items, otherwise): (_, Vec<_>, _) = match self {
            Self::Plain(term) => return Some(value(term, at)),
            Self::Aggregate { kind, pattern, each, otherwise } => {
                (*kind, pattern.matches(world, at).iter().map(|at| value(each, at)).collect(), otherwise)
            }
        };
        let result = match kind {
            "count" => Some(items.len() as i64),
            "sum" => Some(items.iter().sum()),
            "min" => items.iter().min().copied(),
            "max" => items.iter().max().copied(),
            "first" => items.first().copied(),
            _ => Some(measure(&items)),
        };
        result.or(otherwise.as_ref().map(|term| value(term, at)))
    }
}
