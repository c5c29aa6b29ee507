//! A search plan in words.

use super::lookup::{FEW, Lookup};
use super::plan::{Op, Step};
use super::{NamedValue, Order, Plan, Wording};
use crate::graph::Graph;
use crate::ids::{Direction, Register, TypeSet};

/// A line of a plan, and the lines of the search that it stands for, if it does.
pub struct Outline {
    pub text: String,
    /// The estimated work of that search, where trying one node or edge is 1.
    pub cost: Option<f64>,
    pub steps: Vec<Outline>,
}

impl From<String> for Outline {
    fn from(text: String) -> Self {
        Self { text, cost: None, steps: Vec::new() }
    }
}

impl Plan {
    /// The search that is chosen for this graph, under the heading `text`.
    pub fn outline(&self, text: String, graph: &Graph) -> Outline {
        let (search, words) =
            (self.search(graph), Wording { pattern: &self.pattern, metamodel: graph.metamodel() });
        let mut steps: Vec<_> = search.instructions.iter().map(|it| step(&it.op, words, graph)).collect();
        match &self.pattern.order {
            Order::Unspecified => {}
            Order::Random => steps.push(String::from("order the matches at random").into()),
            Order::Keys(keys) => {
                let key = |key: &super::OrderKey| {
                    let end = if key.descending { "greatest" } else { "least" };
                    format!("{end} `{}`", words.code(&key.value))
                };
                let keys: Vec<_> = keys.iter().map(key).collect();
                steps.push(format!("order the matches by {}", keys.join(", then ")).into());
            }
        }
        Outline { text, cost: Some(search.cost(graph)), steps }
    }
}

fn step(op: &Op, words: Wording<'_>, graph: &Graph) -> Outline {
    let Wording { pattern, metamodel } = words;
    let name = |register: &Register| words.name(*register);
    let filter = |index: &u32| words.code(&pattern.filters[*index as usize]);
    let count = |types: &TypeSet| types.iter().map(|ty| graph.node_count(ty)).sum::<u32>();
    let way = |direction| if direction == Direction::Out { "from" } else { "backwards from" };
    let follow = |Step { from, to, ty, direction, .. }: &Step| {
        format!("`{}` edge {} {} to {}", metamodel[*ty].name, way(*direction), name(from), name(to))
    };
    let by = |lookup: &Lookup| index(lookup, words);
    Outline::from(match op {
        Op::Scan { node, types, lookup } => {
            let index = lookup.as_deref().filter(|_| count(types) > FEW).map(by).unwrap_or_default();
            format!(
                "try each {} as {} ({} in the model){index}",
                metamodel.describe(*types),
                name(node),
                count(types)
            )
        }
        Op::ScanEdges { step, lookup } => {
            format!("try each {} ({} in the model){}", follow(step), graph.edge_count(step.ty), by(lookup))
        }
        Op::Follow { step, lookup } => {
            let index = lookup.as_deref().map(|it| format!("{} where there are more than {FEW}", by(it)));
            format!("follow each {}{}", follow(step), index.unwrap_or_default())
        }
        Op::FollowAt { step, filter: at, .. } => {
            format!("follow the {} for which `{}`", follow(step), filter(at))
        }
        Op::Connect { ty, ends: [from, to], .. } => {
            format!("look for a `{}` edge from {} to {}", metamodel[*ty].name, name(from), name(to))
        }
        Op::Reach { path, direction } => {
            let [near, far] = [*direction, direction.reverse()].map(|end| name(&path.ends[end as usize]));
            format!("follow `{}` {} {near} to each {far}", words.path(path), way(*direction))
        }
        Op::IsPath(path) => {
            let [from, to] = path.ends.each_ref().map(name);
            format!("test that `{}` leads from {from} to {to}", words.path(path))
        }
        Op::IsType(node, types) => {
            format!("test that {} has the type {}", name(node), metamodel.describe(*types))
        }
        Op::Distinct([a, b]) => format!("test that {} is not {}", name(a), name(b)),
        Op::Test(at, _) => format!("test `{}`", filter(at)),
        Op::Exists { types, wanted } => {
            format!(
                "test that the model has {} {}",
                if *wanted { "some" } else { "no" },
                metamodel.describe(*types)
            )
        }
        Op::Condition(condition) => {
            let heading = if condition.must_match { "require" } else { "unless" };
            return condition.plan.outline(heading.into(), graph);
        }
        Op::Compute(value) => return computation(value, words, graph),
        Op::Meter => "count the candidates".into(),
    })
}

fn computation(value: &NamedValue, words: Wording<'_>, graph: &Graph) -> Outline {
    let name = words.name(value.register);
    match &value.aggregate {
        Some(aggregate) => {
            aggregate.plan.outline(format!("compute {name} over the matches of a search"), graph)
        }
        None if value.is_item => format!("try each item of `{}` as {name}", words.code(&value.value)).into(),
        None => format!("compute {name} = `{}`", words.code(&value.value)).into(),
    }
}

fn index(lookup: &Lookup, words: Wording<'_>) -> String {
    let names: Vec<_> = lookup.spec.attributes.iter().map(|&id| &*words.metamodel[id].name).collect();
    match (names.is_empty(), lookup.is_in_order) {
        (true, _) => String::new(),
        (_, true) => format!(", in order, by an index on `{}`", names.join("`, `")),
        (_, false) => format!(", by an index on `{}`", names.join("`, `")),
    }
}
