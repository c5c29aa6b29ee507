//! The application of rules, against a naive rewriter.

use crate::patterns::{Match, Pattern, Term, Variable};
use crate::programs::Rng;
use crate::support::{for_seeds, formalism, model, run_main};
use crate::world::{METAMODEL, TYPES, Twin, World, describe};
use graphwright_runtime::report::Stop;
use std::cell::Cell;

struct Rule {
    pattern: Pattern,
    /// The type and the `x` of a new node, which is the variable after the pattern's.
    node: Option<(usize, Term)>,
    /// A `link` or a `tag`, its ends and its `w`.
    edge: Option<(usize, [usize; 2], Term)>,
    /// `node.y = (node.y * 3 + term) % 100`, which shows the order of the `do` blocks.
    action: Option<(usize, Term)>,
    deleted: Vec<usize>,
    each: Vec<Rule>,
}

/// A rule or an `each` at one match, with the index of the part around it.
type Part<'a> = (&'a Rule, Match, usize);

impl Rule {
    /// `created` has the nodes that the rules around it create.
    fn generate(rng: &mut Rng, outer: &[Variable], created: &[usize], depth: usize) -> Self {
        let mut pattern = loop {
            let (nodes, conditions) = (if outer.is_empty() { 1 + rng.below(2) } else { 1 }, rng.below(3) / 2);
            let mut pattern = Pattern::generate(rng, outer, nodes, conditions);
            if pattern.add_total_order(rng) {
                break pattern;
            }
        };
        let (mut scope, mut created, mut creations) = (pattern.scope.clone(), created.to_vec(), Vec::new());
        let term = |rng: &mut Rng| Term::generate(rng, &pattern.scope, false);
        let node = rng.one_in(2).then(|| (rng.below(4), term(rng)));
        if let Some((ty, x)) = &node {
            creations.push(format!("(v{}:{} {{x: {}}})", scope.len(), TYPES[*ty].0, x.code()));
            created.push(scope.len());
            scope.push(Variable::Created);
        }
        let nodes = [pattern.nodes(), created.clone()].concat();
        let edge = rng.one_in(2).then(|| (rng.below(2), [rng.pick(&nodes), rng.pick(&nodes)], term(rng)));
        if let Some((ty, [from, to], w)) = &edge {
            creations.push(format!("(v{from})-[:{} {{w: {}}}]->(v{to})", ["link", "tag"][*ty], w.code()));
            scope.push(Variable::Created);
        }
        let action = rng.one_in(2).then(|| (rng.pick(&nodes), term(rng)));
        let is_deleted = |&at: &usize| match pattern.scope[at] {
            Variable::Node(_) => rng.one_in(if at < pattern.first { 12 } else { 4 }),
            Variable::Edge { .. } => rng.one_in(2),
            Variable::Created => false,
        };
        let deleted: Vec<_> = (0..pattern.scope.len()).filter(is_deleted).collect();
        let count = if depth == 0 { 0 } else { rng.pick(&[0, 0, 1, 1, 2]) };
        let each: Vec<_> = (0..count).map(|_| Self::generate(rng, &scope, &created, depth - 1)).collect();
        let yaml = &mut pattern.yaml;
        yaml.push(format!("create: {:?}", creations.join(", ")));
        yaml.extend(
            action.iter().map(|(at, term)| format!("do: 'v{at}.y = (v{at}.y * 3 + {}) % 100;'", term.code())),
        );
        yaml.push(format!("delete: {:?}", deleted.iter().map(|at| format!("v{at}")).collect::<Vec<_>>()));
        let inner: Vec<_> =
            each.iter().map(|inner| format!("{{{}}}", inner.pattern.yaml.join(", "))).collect();
        yaml.push(format!("each: [{}]", inner.join(", ")));
        Self { pattern, node, edge, action, deleted, each }
    }

    fn parts<'a>(&'a self, world: &World, mut at: Match, outer: usize, parts: &mut Vec<Part<'a>>) {
        at.resize(at.len() + usize::from(self.node.is_some()) + usize::from(self.edge.is_some()), 0);
        let index = parts.len();
        parts.push((self, at.clone(), outer));
        for inner in &self.each {
            for found in inner.pattern.matches(world, &at) {
                inner.parts(world, found, index, parts);
            }
        }
    }

    fn is_node(&self, variable: usize) -> bool {
        matches!(self.pattern.scope[variable], Variable::Node(_))
    }

    /// False if the double-pushout approach forbids it.
    fn apply(&self, world: &mut World, at: Match, is_dpo: bool) -> bool {
        let (mut parts, mut matched, mut deleted) = (Vec::new(), Vec::new(), Vec::new());
        self.parts(world, at, 0, &mut parts);
        for (rule, at, _) in &parts {
            let element = |variable| (rule.is_node(variable), at[variable]);
            matched.extend((rule.pattern.first..rule.pattern.scope.len()).map(element));
            deleted.extend(rule.deleted.iter().copied().map(element));
        }
        let is_identified = |element| matched.iter().filter(|&other| other == element).count() > 1;
        let kept = world.edges.iter().filter(|edge| !deleted.contains(&(false, edge.id)));
        let dangles = kept.flat_map(|edge| edge.ends).any(|end| deleted.contains(&(true, end)));
        if is_dpo && (dangles || deleted.iter().any(is_identified)) {
            return false;
        }
        for index in 0..parts.len() {
            let (rule, mut at, outer) = parts[index].clone();
            at[..rule.pattern.first].copy_from_slice(&parts[outer].1[..rule.pattern.first]);
            if let Some((ty, x)) = &rule.node {
                let (x, id) = (x.value(world, &at), world.add_node(*ty));
                (world.node_mut(id).values[0], at[rule.pattern.scope.len()]) = (x, id);
            }
            if let Some((ty, ends, w)) = &rule.edge {
                world.add_edge(*ty, ends.map(|end| at[end]), w.value(world, &at));
            }
            parts[index].1 = at;
        }
        for (rule, at, _) in &parts {
            if let Some((node, term)) = &rule.action {
                let y = (world.node(at[*node]).values[1] * 3.0 + term.value(world, at)) % 100.0;
                world.node_mut(at[*node]).values[1] = y;
            }
        }
        for (is_node, id) in deleted {
            if is_node { world.remove_node(id) } else { world.edges.retain(|edge| edge.id != id) }
        }
        true
    }

    fn still_matches(&self, world: &World, at: &Match) -> bool {
        let exists = |(variable, id): (usize, &usize)| match self.is_node(variable) {
            true => world.nodes.iter().any(|node| node.id == *id),
            false => world.edges.iter().any(|edge| edge.id == *id),
        };
        at.iter().enumerate().all(exists) && self.pattern.holds(world, at)
    }
}

#[test]
fn rules_agree_with_a_naive_rewriter() {
    let counts = [Cell::new(0), Cell::new(0)];
    for_seeds(4000, |seed| {
        let mut rng = Rng(seed);
        let (is_all, is_dpo) = (rng.one_in(2), rng.one_in(3));
        // An `each` that creates nodes would multiply them at every match of `all`.
        let (depth, size) =
            rng.pick(if is_all { &[(0, 5), (0, 10), (1, 2)] } else { &[(0, 10), (1, 10), (2, 4)] });
        let rule = Rule::generate(&mut rng, &[], &[], depth);
        let text = format!(
            "programs: {{main: {}}}\nrules:\n  R:\n    semantics: {}\n    {}",
            if is_all { "{all: R}" } else { "R" },
            if is_dpo { "dpo" } else { "spo" },
            rule.pattern.yaml.join("\n    ")
        );
        let formalism = formalism(METAMODEL, &text);
        let (mut model, edges) = (model(&formalism, "{}"), size * rng.pick(&[1, 3]));
        let (mut world, mut applied) = (Twin::grow(&mut rng, &mut model.graph, size, edges).world, 0);
        for at in rule.pattern.matches(&world, &[]) {
            if (is_all || applied == 0) && rule.still_matches(&world, &at) {
                applied += u64::from(rule.apply(&mut world, at, is_dpo));
            }
        }
        let run = run_main(&formalism, model);
        assert_eq!(run.stop, if is_all || applied > 0 { Stop::Done } else { Stop::Failed }, "{text}");
        assert_eq!(run.report().rewriting.unwrap().rules[0].1, applied, "{text}");
        assert_eq!(describe(&run.model.graph), world.describe(), "{text}");
        counts[usize::from(applied > 0)].update(|count| count + 1);
    });
    let [without, with] = counts.map(Cell::into_inner);
    assert!(with > without / 4, "only {with} rules applied, and {without} did not");
}
