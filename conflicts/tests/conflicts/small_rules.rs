//! Random rules with constant tests and assignments, about which the analysis claims the most.

use crate::programs::Rng;

/// The keys of a rule over [`crate::world`].
pub fn generate(rng: &mut Rng) -> Vec<String> {
    let restructures = rng.one_in(8);
    let mut keys = part(rng, &[], 0, restructures);
    if !restructures && rng.one_in(4) {
        keys.push("semantics: dpo".into());
    }
    keys
}

fn edge_type(rng: &mut Rng) -> &'static str {
    rng.pick(&["link", "tag"])
}

fn node_type(rng: &mut Rng) -> &'static str {
    rng.pick(&["A", "B", "C", "C", "Item", "Item", "Red"])
}

fn test(rng: &mut Rng, nodes: &[String]) -> String {
    let (node, symbol) = (rng.pick(nodes), rng.pick(&["==", "==", "!=", "<", "<=", ">", ">="]));
    match rng.below(14) {
        0 => format!("{node}.s {symbol} \"{}\"", rng.below(2)),
        1 => format!("{node}.f {symbol} {}.0", rng.below(2)),
        2 => format!(
            "{}({node}, \"{}\").len() {symbol} 1",
            rng.pick(&["outgoing", "incoming"]),
            edge_type(rng)
        ),
        3 => format!("{node}.x {symbol} {}.y", rng.pick(nodes)),
        _ => format!("{node}.{} {symbol} {}", rng.pick(&["x", "x", "y"]), rng.below(2)),
    }
}

fn statement(rng: &mut Rng, nodes: &[String]) -> String {
    let (node, attribute, number) = (rng.pick(nodes), rng.pick(&["x", "x", "y"]), rng.below(3));
    match rng.below(14) {
        0 => format!("{node}.s = \"{}\";", rng.below(2)),
        1 => format!("{node}.f = {}.0;", rng.below(2)),
        2 => format!("if {} {{ {node}.{attribute} = {number}; }}", test(rng, nodes)),
        3 => format!("for n in outgoing({node}, \"tag\") {{ n.{attribute} = {number}; }}"),
        4 => format!("{node}.{attribute} += {}.y;", rng.pick(nodes)),
        5..=8 => format!("{node}.{attribute} {}= {number};", rng.pick(&["+", "-"])),
        _ => format!("{node}.{attribute} = {number};"),
    }
}

/// Its keys, the nodes in scope, and its own edges.
fn pattern(rng: &mut Rng, outer: &[String], depth: usize) -> (Vec<String>, Vec<String>, Vec<String>) {
    let (mut nodes, mut edges, mut paths) = (outer.to_vec(), Vec::new(), Vec::new());
    for _ in 0..usize::from(outer.is_empty()) + rng.below(2) {
        nodes.push(format!("n{}", nodes.len()));
        paths.push(format!("({}:{})", nodes[nodes.len() - 1], node_type(rng)));
    }
    for index in 0..rng.pick(&[0, 0, 1, 1, 1, 2]).max(usize::from(paths.is_empty())) {
        let (name, ty) = (format!("e{depth}_{index}"), edge_type(rng));
        let inside = if rng.one_in(10) { format!(":{ty}+") } else { format!("{name}:{ty}") };
        edges.extend(inside.starts_with('e').then_some(name));
        paths.push(format!("({})-[{inside}]->({})", rng.pick(&nodes), rng.pick(&nodes)));
    }
    let mut keys = vec![format!("match: {:?}", paths.join(", "))];
    let tests: Vec<_> = (0..rng.pick(&[0, 0, 1, 1, 2])).map(|_| test(rng, &nodes)).collect();
    keys.extend((!tests.is_empty()).then(|| format!("where: {:?}", tests.join(" && "))));
    keys.extend(rng.one_in(4).then(|| "injective: false".into()));
    if depth < 2 && rng.one_in(3) {
        let key = rng.pick(&["unless", "unless", "require"]);
        keys.push(format!("{key}: {{{}}}", pattern(rng, &nodes, depth + 1).0.join(", ")));
    }
    (keys, nodes, edges)
}

fn part(rng: &mut Rng, outer: &[String], depth: usize, restructures: bool) -> Vec<String> {
    let (mut keys, matched, edges) = pattern(rng, outer, depth);
    let (mut nodes, mut created) = (matched.clone(), Vec::new());
    if rng.one_in(4) {
        nodes.push(format!("new{depth}"));
        created.push(format!("(new{depth}:{} {{x: {}}})", rng.pick(&["A", "B", "C"]), rng.below(2)));
    }
    for _ in 0..rng.pick(&[0, 0, 0, 1, 1, 2]) {
        let (from, ty, to) = (rng.pick(&nodes), edge_type(rng), rng.pick(&nodes));
        created.push(format!("({from})-[:{ty} {{w: {}}}]->({to})", rng.below(2)));
    }
    keys.push(format!("create: {:?}", created.join(", ")));
    let mut deleted: Vec<_> = edges.into_iter().filter(|_| rng.one_in(3)).collect();
    deleted.extend(rng.one_in(6).then(|| rng.pick(&matched)));
    keys.push(format!("delete: {deleted:?}"));
    if restructures && rng.one_in(2) {
        keys.push(format!("retype: \"({}:{})\"", rng.pick(&matched), rng.pick(&["A", "B", "C"])));
    } else if restructures {
        keys.push(format!("merge: [{}, {}]", rng.pick(&nodes), rng.pick(&nodes)));
    } else {
        let statements: String = (0..rng.pick(&[0, 1, 1, 2])).map(|_| statement(rng, &nodes)).collect();
        keys.extend((!statements.is_empty()).then(|| format!("do: {statements:?}")));
    }
    if depth == 0 && rng.one_in(6) {
        let mut inner = part(rng, &matched, 1, false);
        // Without an order, the sequence of the matches would be unspecified.
        let own =
            inner[0].contains(&format!("(n{}:", matched.len())).then(|| format!("rank(n{})", matched.len()));
        let edges = ["e1_0", "e1_1"].into_iter().filter(|edge| inner[0].contains(edge));
        let edges = edges.map(|edge| format!("position({edge})"));
        let order: Vec<_> = own.into_iter().chain(edges).chain(["0".into()]).collect();
        inner.push(format!("order: {{min: {order:?}}}"));
        keys.extend((!restructures).then(|| format!("each: {{{}}}", inner.join(", "))));
    }
    keys
}
