//! The workloads in `bench/rewriting`, and how often each applies its rule. The tests read this too.

pub struct Shape {
    pub name: &'static str,
    pub rule: &'static str,
    /// For the parameter `n`.
    pub steps: fn(u64) -> u64,
}

/// The nodes of the full binary tree that is nearest in size.
fn tree(n: u64) -> u64 {
    (1 << (n as f64 + 1.0).log2().round() as u32) - 1
}

fn square(n: u64) -> u64 {
    n.isqrt().pow(2)
}

const fn shape(name: &'static str, rule: &'static str, steps: fn(u64) -> u64) -> Shape {
    Shape { name, rule, steps }
}

/// Their work should grow as their steps do.
pub const LINEAR: [Shape; 19] = [
    shape("leaves", "Prune", |n| n - 1),
    shape("leaves-reversed", "Prune", |n| n - 1),
    shape("leaves-tree", "Prune", |n| tree(n) - 1),
    shape("grid", "Colour", |n| square(n) - 1),
    shape("hub", "Visit", |n| n),
    shape("dangling", "Prune", |n| n - 1),
    shape("degree", "Prune", |n| n),
    shape("schedule", "Finish", square),
    shape("join", "Pair", |n| n),
    shape("cheapest", "Take", |n| n),
    shape("lottery", "Draw", |n| n),
    shape("contract", "Contract", |n| n - 1),
    shape("infect", "Infect", |n| n - 1),
    shape("token", "PassOdd", |n| n),
    shape("fold", "Sum", tree),
    shape("wave", "Spread", |n| n - 1),
    shape("attempts", "Prune", |n| n - 1),
    shape("counted", "Prune", |n| n - 1),
    shape("function", "Finish", |n| n),
];

pub const CLOSURE: Shape = shape("closure", "Shortcut", |n| (n - 1) * (n - 2) / 2);

/// A ring of places and transitions, with a token on every tenth place. It never stops, and one
/// more place counts all firings.
pub fn ring_net(transitions: u64) -> String {
    let pair = |at| {
        let (tokens, next) = (u64::from(at % 10 == 0), (at + 1) % transitions);
        format!(
            r#""p{at}": {{"is": "Place", "tokens": {tokens}}}, "t{at}": {{"is": "Transition", "takes": "p{at}", "gives": ["p{next}", "total"]}}"#
        )
    };
    format!(
        "{{\"metamodel\": \"petri\", \"nodes\": {{\"total\": {{\"is\": \"Place\"}},\n{}\n}}}}",
        (0..transitions).map(pair).collect::<Vec<_>>().join(",\n")
    )
}
