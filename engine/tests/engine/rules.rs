//! Random rules over [`crate::world`]: their YAML, and their naive application.

use crate::patterns::{Match, Pattern, Term, Variable};
use crate::programs::Rng;
use crate::restructuring::{Conflict, Restructuring};
use crate::world::{TYPES, World};

pub struct Rule {
    pub pattern: Pattern,
    /// Its own and the outer ones. What each node becomes is a variable after the pattern's.
    retypings: Vec<Retyping>,
    /// The type and the `x` of a new node, and its variable.
    node: Option<(usize, Term, usize)>,
    /// A `link` or a `tag`, its ends and its `w`.
    edge: Option<(usize, [usize; 2], Term)>,
    /// `node.y = (node.y * 3 + term) % 100`, which shows the order of the `do` blocks.
    action: Option<(usize, Term)>,
    merges: Vec<Vec<usize>>,
    deleted: Vec<usize>,
    each: Vec<Rule>,
    width: usize,
}

#[derive(Clone)]
struct Retyping {
    old: usize,
    new: usize,
    ty: usize,
    x: Option<Term>,
}

/// What the rules around an `each` have declared.
#[derive(Clone, Default)]
struct Outer {
    scope: Vec<Variable>,
    created: Vec<usize>,
    retypings: Vec<Retyping>,
}

/// A rule or an `each` at one match, with the index of the part around it.
type Part<'a> = (&'a Rule, Match, usize);

impl Rule {
    /// `depth` is how deep its `each` rules nest.
    pub fn generate(rng: &mut Rng, depth: usize, restructures: bool) -> Self {
        Self::generate_within(rng, Outer::default(), depth, restructures)
    }

    fn generate_within(rng: &mut Rng, outer: Outer, depth: usize, restructures: bool) -> Self {
        let mut pattern = loop {
            let nodes = if outer.scope.is_empty() { 1 + rng.below(2) } else { 1 };
            let conditions = rng.below(3) / 2;
            let mut pattern = Pattern::generate(rng, &outer.scope, nodes, conditions);
            if pattern.add_total_order(rng) {
                break pattern;
            }
        };
        let Outer { mut created, mut retypings, .. } = outer;
        let (mut scope, mut retyped, mut creations) = (pattern.scope.clone(), Vec::new(), Vec::new());
        let term = |rng: &mut Rng| Term::generate(rng, &pattern.scope, false);
        for old in pattern.nodes() {
            if restructures && rng.one_in(3) && retypings.iter().all(|it| it.old != old) {
                let (ty, x) = (rng.below(4), rng.one_in(3).then(|| term(rng)));
                let given = x.as_ref().map_or(String::new(), |x| format!(" {{x: {}}}", x.code()));
                retyped.push(format!("(v{old}:{}{given})", TYPES[ty].0));
                retypings.push(Retyping { old, new: scope.len(), ty, x });
                scope.push(Variable::Created);
            }
        }
        let node = rng.one_in(2).then(|| (rng.below(4), term(rng), scope.len()));
        if let Some((ty, x, at)) = &node {
            creations.push(format!("(v{at}:{} {{x: {}}})", TYPES[*ty].0, x.code()));
            created.push(*at);
            scope.push(Variable::Created);
        }
        let nodes = [pattern.nodes(), created.clone()].concat();
        let edge = rng.one_in(2).then(|| (rng.below(2), [rng.pick(&nodes), rng.pick(&nodes)], term(rng)));
        if let Some((ty, [from, to], w)) = &edge {
            creations.push(format!("(v{from})-[:{} {{w: {}}}]->(v{to})", ["link", "tag"][*ty], w.code()));
            scope.push(Variable::Created);
        }
        let mut in_do = pattern.scope.clone();
        retypings.iter().for_each(|it| in_do[it.old] = Variable::Node(1 << it.ty));
        let action = rng.one_in(2).then(|| (rng.pick(&nodes), Term::generate(rng, &in_do, false)));
        let groups = if restructures { rng.pick(&[0, 0, 1, 1, 2]) } else { 0 };
        let group = |_| (0..rng.pick(&[2, 2, 3])).map(|_| rng.pick(&nodes)).collect();
        let merges: Vec<Vec<_>> = (0..groups).map(group).collect();
        let rarely = if restructures { 3 } else { 1 };
        let is_deleted = |&at: &usize| match pattern.scope[at] {
            Variable::Node(_) => rng.one_in(rarely * if at < pattern.first { 12 } else { 4 }),
            Variable::Edge { .. } => rng.one_in(rarely * 2),
            _ => false,
        };
        let deleted: Vec<_> = (0..pattern.scope.len()).filter(is_deleted).collect();
        let count = if depth == 0 { 0 } else { rng.pick(&[0, 0, 1, 1, 2]) };
        let (width, outer) = (scope.len(), Outer { scope, created, retypings });
        let inner = |_| Self::generate_within(rng, outer.clone(), depth - 1, restructures);
        let each: Vec<_> = (0..count).map(inner).collect();
        let names = |variables: &Vec<usize>| variables.iter().map(|at| format!("v{at}")).collect::<Vec<_>>();
        let yaml = &mut pattern.yaml;
        yaml.push(format!("retype: {:?}", retyped.join(", ")));
        yaml.push(format!("create: {:?}", creations.join(", ")));
        yaml.extend(
            action.iter().map(|(at, term)| format!("do: 'v{at}.y = (v{at}.y * 3 + {}) % 100;'", term.code())),
        );
        yaml.extend(
            (groups > 0).then(|| format!("merge: {:?}", merges.iter().map(names).collect::<Vec<_>>())),
        );
        yaml.push(format!("delete: {:?}", names(&deleted)));
        let inner: Vec<_> =
            each.iter().map(|inner| format!("{{{}}}", inner.pattern.yaml.join(", "))).collect();
        yaml.push(format!("each: [{}]", inner.join(", ")));
        Self { pattern, retypings: outer.retypings, node, edge, action, merges, deleted, each, width }
    }

    fn parts<'a>(&'a self, world: &World, mut at: Match, outer: usize, parts: &mut Vec<Part<'a>>) {
        at.resize(self.width, 0);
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

    /// The match as `do` and the ends of new edges see it.
    fn retyped(&self, at: &Match) -> Match {
        let mut retyped = at.clone();
        self.retypings.iter().for_each(|it| retyped[it.old] = at[it.new]);
        retyped
    }

    /// False if the double-pushout approach forbids it.
    pub fn apply(&self, world: &mut World, at: Match, is_dpo: bool) -> Result<bool, Conflict> {
        let (mut parts, mut matched, mut deleted) = (Vec::new(), Vec::new(), Vec::new());
        self.parts(world, at, 0, &mut parts);
        for (rule, at, _) in &parts {
            let element = |variable| (rule.is_node(variable), at[variable]);
            matched.extend((rule.pattern.first..rule.pattern.first_value()).map(element));
            deleted.extend(rule.deleted.iter().copied().map(element));
        }
        let is_identified = |element| matched.iter().filter(|&other| other == element).count() > 1;
        let kept = world.edges.iter().filter(|edge| !deleted.contains(&(false, edge.id)));
        let dangles = kept.flat_map(|edge| edge.ends).any(|end| deleted.contains(&(true, end)));
        if is_dpo && (dangles || deleted.iter().any(is_identified)) {
            return Ok(false);
        }
        let mut restructuring = Restructuring::new(world);
        for index in 0..parts.len() {
            let (rule, mut at, outer) = parts[index].clone();
            at[..rule.pattern.first].copy_from_slice(&parts[outer].1[..rule.pattern.first]);
            for Retyping { old, new, ty, x } in
                rule.retypings.iter().filter(|it| it.new >= rule.pattern.first)
            {
                let x = x.as_ref().map(|x| x.value(world, &at));
                at[*new] = restructuring.retype(world, at[*old], *ty, x)?;
            }
            if let Some((ty, x, variable)) = &rule.node {
                let (x, id) = (x.value(world, &at), world.add_node(*ty));
                (world.node_mut(id).values[0], at[*variable]) = (x, id);
            }
            if let Some((ty, ends, w)) = &rule.edge {
                world.add_edge(*ty, ends.map(|end| rule.retyped(&at)[end]), w.value(world, &at));
            }
            parts[index].1 = at;
        }
        for (rule, at, _) in &parts {
            if let (Some((node, term)), at) = (&rule.action, rule.retyped(at)) {
                let y = (world.node(at[*node]).values[1] * 3.0 + term.value(world, &at)) % 100.0;
                world.node_mut(at[*node]).values[1] = y;
            }
            for group in &rule.merges {
                group.iter().for_each(|&other| restructuring.merge(at[group[0]], at[other]));
            }
        }
        world.edges.retain(|edge| !deleted.contains(&(false, edge.id)));
        restructuring.finish(world)?;
        deleted.iter().filter(|it| it.0).for_each(|&(_, id)| world.remove_node(restructuring.heir(id)));
        Ok(true)
    }

    /// An earlier match with the values that it has now, if it still holds.
    pub fn renewed(&self, world: &World, at: &Match) -> Option<Match> {
        let exists = |(variable, id): (usize, &usize)| match self.is_node(variable) {
            true => world.nodes.iter().any(|node| node.id == *id),
            false => world.edges.iter().any(|edge| edge.id == *id),
        };
        at[..self.pattern.first_value()]
            .iter()
            .enumerate()
            .all(exists)
            .then(|| self.pattern.completed(world, at))?
    }

    /// The state after each application, of one or of all.
    pub fn run(&self, world: &World, is_all: bool, is_dpo: bool) -> Result<Vec<World>, Conflict> {
        let (mut now, mut states) = (world.clone(), Vec::new());
        for at in self.pattern.matches(world, &[]) {
            if let Some(at) = self.renewed(&now, &at).filter(|_| is_all || states.is_empty())
                && self.apply(&mut now, at, is_dpo)?
            {
                states.push(now.clone());
            }
        }
        Ok(states)
    }
}
