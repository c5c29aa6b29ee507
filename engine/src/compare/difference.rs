//! Says what differs between an expected graph and a found one, given which nodes correspond.

use super::correspondence::Partners;
use super::digest::{Digest, Label, Labels};
use graphwright_runtime::Text;
use std::collections::BTreeMap;

/// What it is called if only the expected graph has something, or only the found one.
const ONLY_IN: [&str; 2] = ["missing", "unexpected"];

/// Nodes come before edges. Every line is true under `partners`, and none is left out.
pub(super) fn lines(digests: &[Digest; 2], labels: &Labels, partners: &Partners) -> Vec<String> {
    // A node that both graphs have goes by its place in the expected one.
    let place = |side: usize, node: u32| match partners[side][node as usize] {
        Some(expected) if side == 1 => (0, expected),
        _ => (side, node),
    };
    let name = |(side, node): (usize, u32)| &digests[side].ids[node as usize];
    let other_id = |(side, node): (usize, u32)| {
        Some(name((1 - side, partners[side][node as usize]?))).filter(|&found| found != name((side, node)))
    };
    let aliases = |places: [(usize, u32); 2]| {
        let alias = |place| Some(format!("{} is {}", name(place), other_id(place)?));
        let mut aliases: Vec<_> = places.into_iter().filter_map(alias).collect();
        aliases.dedup();
        if aliases.is_empty() { String::new() } else { format!(", where {}", aliases.join(" and ")) }
    };
    let label = |number: u32| &labels[number as usize];
    let mut lines = Vec::new();
    // For each two nodes and type of edge, how many more edges of each label are expected than found.
    let mut lacking = BTreeMap::<(_, _, &Text), BTreeMap<u32, i64>>::new();
    for (side, digest) in digests.iter().enumerate() {
        for (node, &own) in (0..).zip(&digest.nodes) {
            match partners[side][node as usize].map(|partner| digests[1 - side].nodes[partner as usize]) {
                None => lines.push(format!(
                    "{} node ({}:{})",
                    ONLY_IN[side],
                    name((side, node)),
                    show(label(own))
                )),
                Some(found) if side == 0 && found != own => {
                    let (id, alias) = (name((side, node)), other_id((side, node)));
                    let alias = alias.map(|found| format!(" (found as {found})")).unwrap_or_default();
                    lines.push(format!("{id}{alias}: {}", changes(label(own), label(found))))
                }
                Some(_) => {}
            }
        }
        for &[source, target, own] in &digest.edges {
            let between = lacking.entry((place(side, source), place(side, target), &label(own).kind));
            *between.or_default().entry(own).or_default() += [1, -1][side];
        }
    }
    for ((source, target, kind), counts) in lacking {
        let edge = |text: &str| format!("({})-[:{text}]->({})", name(source), name(target));
        let aliases = || aliases([source, target]);
        match &counts.into_iter().filter(|(_, count)| *count != 0).collect::<Vec<_>>()[..] {
            [(expected, 1), (found, -1)] | [(found, -1), (expected, 1)] => lines.push(format!(
                "{}{}: {}",
                edge(kind),
                aliases(),
                changes(label(*expected), label(*found))
            )),
            uneven => lines.extend(uneven.iter().map(|&(own, count)| {
                let times = if count.abs() > 1 { format!(", {} times", count.abs()) } else { String::new() };
                format!(
                    "{} edge {}{times}{}",
                    ONLY_IN[usize::from(count < 0)],
                    edge(&show(label(own))),
                    aliases()
                )
            })),
        }
    }
    lines
}

/// As in a pattern, without the values that are defaults.
fn show(label: &Label) -> String {
    let given = label.values.iter().filter(|value| !value.is_default);
    let values: Vec<_> = given.map(|value| format!("{}: {}", value.name, value.text)).collect();
    if values.is_empty() {
        label.kind.to_string()
    } else {
        format!("{} {{{}}}", label.kind, values.join(", "))
    }
}

fn changes(expected: &Label, found: &Label) -> String {
    let names = |label: &Label| label.values.iter().map(|value| value.name.clone()).collect::<Vec<_>>();
    if expected.kind != found.kind || names(expected) != names(found) {
        return format!("expected {}, found {}", show(expected), show(found));
    }
    let differing = expected.values.iter().zip(&found.values).filter(|(expected, found)| expected != found);
    let change = differing.map(|(expected, found)| {
        let origin =
            if expected.is_from_id { " (a node that does not give it takes it from its id)" } else { "" };
        format!("expected {} {}, found {}{origin}", expected.name, expected.text, found.text)
    });
    change.collect::<Vec<_>>().join("; ")
}
