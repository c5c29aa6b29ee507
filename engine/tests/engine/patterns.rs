//! Random patterns over [`crate::world`]: their YAML, and their matches by brute force.

use crate::aggregates::NamedValue;
use crate::programs::Rng;
use crate::world::{ANY, ATTRIBUTES, EDGES, TYPES, Types, World};
use std::cmp::Ordering;

/// The variable at index `n` is named `vn`, and the engine gives it the register `n`.
#[derive(Clone, Copy, PartialEq)]
pub enum Variable {
    Node(Types),
    Edge {
        is_named: bool,
    },
    Value {
        is_list: bool,
    },
    /// Created by a rule, or a value that is named later, so no pattern can use it.
    Created,
}

/// For each variable, the id of a node or an edge, or the bits of an int.
pub type Match = Vec<usize>;

#[derive(Clone)]
pub enum Term {
    Number(i64),
    Attribute(usize, usize),
    Weight(usize),
    Position(usize),
    Rank(usize),
    Value(usize),
    /// As [`crate::aggregates::measure`].
    Measure(usize),
    Negated(Box<Term>),
    Sum(Box<[Term; 2]>),
    /// It could fail, so the planner holds it back.
    Quotient(Box<Term>),
}

impl Term {
    /// An int, or with `floats` any number.
    pub fn generate(rng: &mut Rng, scope: &[Variable], floats: bool) -> Self {
        // The latest variables are the likeliest, since they are the ones being sought.
        let variable = rng.below(scope.len()).max(rng.below(scope.len()));
        let attribute = rng.pick(&[0, 0, 1, 1, 3, if floats { 2 } else { 0 }]);
        match (rng.below(14), scope[variable]) {
            (0, _) => Self::Sum(Box::new([(); 2].map(|()| Self::generate(rng, scope, floats)))),
            (1, _) => Self::Quotient(Box::new(Self::generate(rng, scope, false))),
            (_, Variable::Value { is_list: false }) => Self::Value(variable),
            (_, Variable::Value { is_list: true }) => Self::Measure(variable),
            (2..=7, Variable::Edge { is_named: true }) => Self::Position(variable),
            (8..=10, Variable::Edge { is_named: true }) => Self::Weight(variable),
            (2..=11, Variable::Node(types)) if types & !ATTRIBUTES[attribute].1 == 0 => {
                Self::Attribute(variable, attribute)
            }
            _ => Self::Number(rng.below(4) as i64 - 1),
        }
    }

    /// Numeric attributes of one node, some negated: what an index can sort by.
    fn keys(rng: &mut Rng, node: usize) -> Vec<Self> {
        let (first, count) = (rng.below(3), rng.pick(&[1, 1, 2, 2, 3, 4]));
        let key = |at| Self::Attribute(node, (first + at) % 3).negated_if(rng.one_in(3));
        (0..count).map(key).collect()
    }

    fn negated_if(self, is_negated: bool) -> Self {
        if is_negated { Self::Negated(Box::new(self)) } else { self }
    }

    pub fn code(&self) -> String {
        match self {
            Self::Number(number) => format!("({number})"),
            Self::Attribute(node, attribute) => format!("v{node}.{}", ATTRIBUTES[*attribute].0),
            Self::Weight(edge) => format!("v{edge}.w"),
            Self::Position(edge) => format!("position(v{edge})"),
            Self::Rank(node) => format!("rank(v{node})"),
            Self::Value(value) => format!("v{value}"),
            Self::Measure(list) => format!("(v{list}.len() + 2 * v{list}.index_of(1))"),
            Self::Negated(term) => format!("-({})", term.code()),
            Self::Sum(terms) => format!("({} + {})", terms[0].code(), terms[1].code()),
            Self::Quotient(term) => format!("(7 / (2 * {} + 1))", term.code()),
        }
    }

    pub fn value(&self, world: &World, at: &[usize]) -> f64 {
        match self {
            Self::Number(number) => *number as f64,
            Self::Attribute(node, attribute) => world.node(at[*node]).values[*attribute],
            Self::Weight(edge) => world.edge(at[*edge]).w,
            Self::Position(edge) => world.position(at[*edge]) as f64,
            Self::Rank(node) => at[*node] as f64,
            Self::Value(value) | Self::Measure(value) => at[*value] as i64 as f64,
            Self::Negated(term) => -term.value(world, at),
            Self::Sum(terms) => terms[0].value(world, at) + terms[1].value(world, at),
            Self::Quotient(term) => (7.0 / (2.0 * term.value(world, at) + 1.0)).trunc(),
        }
    }
}

fn list(terms: &[Term]) -> String {
    let items: Vec<_> = terms.iter().map(Term::code).collect();
    if let [only] = &items[..] { only.clone() } else { format!("[{}]", items.join(", ")) }
}

type Test = Box<dyn Fn(&World, &[usize]) -> bool>;

#[derive(Default)]
pub struct Pattern {
    /// The variables around it, and from `first` on its own.
    pub scope: Vec<Variable>,
    pub first: usize,
    /// The type and the ends of each of its own edges, which follow its own nodes in `scope`.
    edges: Vec<(usize, [usize; 2])>,
    /// They follow its edges in `scope`.
    values: Vec<NamedValue>,
    /// All that a match must pass: types, paths, injectivity, `where` and conditions. Each comes with
    /// the number of variables that there were when it was made.
    tests: Vec<(usize, Test)>,
    order: Vec<Term>,
    /// Its keys and values, for a map in braces.
    pub yaml: Vec<String>,
}

impl Pattern {
    /// `nodes` is how many of its own it has, and `depth` how deep its conditions nest.
    pub fn generate(rng: &mut Rng, outer: &[Variable], nodes: usize, depth: usize) -> Self {
        let first = outer.len();
        let mut pattern = Self { scope: outer.to_vec(), first, ..Self::default() };
        let mut parts: Vec<_> = (0..nodes).map(|_| pattern.add_node(rng)).collect();
        if first > 0 && (nodes == 0 || rng.one_in(4)) {
            parts.push(pattern.add_narrowing(rng));
        }
        for _ in 0..nodes.saturating_sub(1) + rng.pick(&[0, 0, 1, 1, 2]) {
            parts.extend(pattern.add_link(rng));
        }
        pattern.yaml.push(format!("match: {:?}", parts.join(", ")));
        pattern.add_injectivity(rng);
        pattern.add_values(rng, depth);
        let filters: Vec<_> = (0..rng.pick(&[0, 1, 1, 2])).map(|_| pattern.add_filter(rng)).collect();
        pattern.yaml.extend((!filters.is_empty()).then(|| format!("where: {:?}", filters.join(" && "))));
        for (key, must_match) in [("unless", false), ("require", true)] {
            let mut written = Vec::new();
            for _ in 0..if depth == 0 { 0 } else { rng.pick(&[0, 0, 0, 0, 1, 1, 2]) } {
                let nodes = rng.below(2);
                let inner = Self::generate(rng, &pattern.scope, nodes, depth - 1);
                written.push(format!("{{{}}}", inner.yaml.join(", ")));
                pattern.test(move |world, at| {
                    inner.search(world, &mut at.to_vec(), &mut |_| true) == must_match
                });
            }
            pattern.yaml.extend((!written.is_empty()).then(|| format!("{key}: [{}]", written.join(", "))));
        }
        pattern
    }

    /// One that an index serves: an edge, and tests of one end against constants and the other end.
    pub fn generate_indexed(rng: &mut Rng) -> Self {
        let scope = vec![Variable::Node(ANY), Variable::Node(ANY), Variable::Edge { is_named: true }];
        let ends = rng.pick(&[[0, 1], [1, 0]]);
        let text =
            format!("match: (v0), (v1), (v{})-[v2:link]->(v{})\n    injective: false", ends[0], ends[1]);
        let mut pattern = Self { scope, edges: vec![(0, ends)], yaml: vec![text], ..Self::default() };
        let filter = |_| {
            let keys = Term::keys(rng, 1);
            pattern.add_comparison(rng, keys, 1)
        };
        let filters: Vec<_> = (0..2).map(filter).collect();
        pattern.yaml.push(format!("where: {:?}", filters.join(" && ")));
        pattern
    }

    /// One node, and tests of one of its attributes against constants, which often contradict.
    pub fn generate_bounded(rng: &mut Rng) -> Self {
        let mut pattern = Self { scope: vec![Variable::Node(ANY)], ..Self::default() };
        let attribute = rng.pick(&[0, 2]);
        let filter = |_| {
            let bound = Term::Number(rng.below(3) as i64).negated_if(rng.one_in(4));
            pattern.compare_terms(rng, [vec![Term::Attribute(0, attribute)], vec![bound]])
        };
        let filters: Vec<_> = (0..2).map(filter).collect();
        pattern.yaml = vec!["match: (v0)".into(), format!("where: {:?}", filters.join(" && "))];
        pattern
    }

    fn add_values(&mut self, rng: &mut Rng, depth: usize) {
        let (first, mut written) = (self.scope.len(), Vec::new());
        let count = rng.pick(if depth == 0 { &[0, 0, 0, 0, 0, 1] } else { &[0, 0, 0, 1, 1, 2] });
        self.scope.resize(first + count, Variable::Created);
        for at in first..first + count {
            let (value, yaml) = NamedValue::generate(rng, &self.scope, depth);
            self.scope[at] = Variable::Value { is_list: value.is_list() };
            self.values.push(value);
            written.push(format!("v{at}: {yaml}"));
        }
        self.yaml.extend((count > 0).then(|| format!("let: {{{}}}", written.join(", "))));
    }

    fn test(&mut self, test: impl Fn(&World, &[usize]) -> bool + 'static) {
        self.tests.push((self.scope.len(), Box::new(test)));
    }

    pub fn nodes(&self) -> Vec<usize> {
        (0..self.scope.len()).filter(|&at| matches!(self.scope[at], Variable::Node(_))).collect()
    }

    fn some_node(&self, rng: &mut Rng) -> usize {
        rng.pick(&self.nodes()).max(rng.pick(&self.nodes()))
    }

    /// False if no node could have the types.
    fn narrow(scope: &mut [Variable], node: usize, wanted: Types) -> bool {
        let Variable::Node(types) = &mut scope[node] else { unreachable!() };
        *types &= wanted;
        *types != 0
    }

    fn add_node(&mut self, rng: &mut Rng) -> String {
        let (node, (name, types)) =
            (self.scope.len(), TYPES[rng.pick(&[0, 1, 2, 3, 4, 4, 4, 4, 5, 5, 6, 6])]);
        self.scope.push(Variable::Node(types));
        self.test(move |world, at| world.node(at[node]).is(types));
        let (attribute, text, number) = match rng.below(12) {
            0 => (0, "1", 1.0),
            1 => (4, "\"1\"", 1.0),
            2 if name == "Blue" => (5, "false", 0.0),
            3 => (2, "0", 0.0),
            _ if types == ANY && rng.one_in(2) => return format!("(v{node})"),
            _ => return format!("(v{node}:{name})"),
        };
        self.test(move |world, at| world.node(at[node]).values[attribute] == number);
        format!("(v{node}:{name} {{{}: {text}}})", ATTRIBUTES[attribute].0)
    }

    fn add_narrowing(&mut self, rng: &mut Rng) -> String {
        let node = rng.pick(&self.nodes());
        let fitting =
            TYPES.into_iter().filter(|(_, types)| Self::narrow(&mut self.scope.clone(), node, *types));
        let (name, types) = rng.pick(&fitting.collect::<Vec<_>>());
        Self::narrow(&mut self.scope, node, types);
        self.test(move |world, at| world.node(at[node]).is(types));
        format!("(v{node}:{name})")
    }

    fn add_link(&mut self, rng: &mut Rng) -> Option<String> {
        let (ty, mut ends) = (rng.pick(&[0, 0, 0, 0, 1, 2, 3]), [self.some_node(rng); 2]);
        let others: Vec<_> = self.nodes().into_iter().filter(|&node| node != ends[0]).collect();
        if !others.is_empty() && !rng.one_in(8) {
            ends[rng.below(2)] = rng.pick(&others);
        }
        let repetition = if rng.one_in(6) { rng.pick(&["+", "*"]) } else { "" };
        let kinds = if ty > 1 && rng.one_in(3) { vec![ty, rng.below(2)] } else { vec![ty] };
        if kinds.len() == 1 && repetition != "*" {
            let mut scope = self.scope.clone();
            (0..2)
                .all(|side| Self::narrow(&mut scope, ends[side], EDGES[ty].1[side]))
                .then(|| self.scope = scope)?;
        }
        let mut inside =
            format!(":{}{repetition}", kinds.iter().map(|&ty| EDGES[ty].0).collect::<Vec<_>>().join("|"));
        if kinds.len() > 1 || !repetition.is_empty() {
            self.test(move |world, at| has_path(world, ends.map(|end| at[end]), &kinds, repetition));
        } else {
            let is_named = !rng.one_in(4);
            inside = if is_named { format!("v{}{inside}", self.scope.len()) } else { inside };
            self.scope.push(Variable::Edge { is_named });
            self.edges.push((ty, ends));
        }
        let [from, to] = ends;
        Some(rng.pick(&[format!("(v{from})-[{inside}]->(v{to})"), format!("(v{to})<-[{inside}]-(v{from})")]))
    }

    fn add_filter(&mut self, rng: &mut Rng) -> String {
        let (node, other) = (self.some_node(rng), rng.pick(&self.nodes()));
        let left = match rng.below(10) {
            0 => {
                self.test(move |_, at| at[node] != at[other]);
                return format!("v{node} != v{other}");
            }
            1 => {
                self.test(move |world, at| world.node(at[node]).values[4] == world.node(at[other]).values[4]);
                return format!("v{node}.s == v{other}.s");
            }
            2..=6 => Term::keys(rng, node),
            _ => vec![Term::generate(rng, &self.scope, true)],
        };
        self.add_comparison(rng, left, self.scope.len())
    }

    /// Compares `left` with terms over the first few variables.
    fn add_comparison(&mut self, rng: &mut Rng, left: Vec<Term>, known: usize) -> String {
        let value = |_| Term::generate(rng, &self.scope[..known], true).negated_if(rng.one_in(6));
        let sides = [left.iter().map(value).collect(), left];
        self.compare_terms(rng, sides)
    }

    fn compare_terms(&mut self, rng: &mut Rng, mut sides: [Vec<Term>; 2]) -> String {
        sides.rotate_left(rng.below(2));
        let symbol = rng.pick(&["==", "==", "!=", "<", "<=", "<=", ">", ">=", ">="]);
        let code = format!("{} {symbol} {}", list(&sides[0]), list(&sides[1]));
        self.test(move |world, at| {
            let [a, b] = sides
                .each_ref()
                .map(|side| side.iter().map(|term| term.value(world, at)).collect::<Vec<_>>());
            match symbol {
                "==" => a == b,
                "!=" => a != b,
                "<" => a < b,
                "<=" => a <= b,
                ">" => a > b,
                _ => a >= b,
            }
        });
        code
    }

    fn add_injectivity(&mut self, rng: &mut Rng) {
        let is_named =
            |&at: &usize| matches!(self.scope[at], Variable::Node(_) | Variable::Edge { is_named: true });
        let named: Vec<_> = (0..self.scope.len()).filter(is_named).collect();
        let mut groups: Vec<Vec<usize>> = Vec::new();
        match rng.below(6) {
            0 | 1 => return self.yaml.push("injective: false".into()),
            2 => self.yaml.push("injective: true".into()),
            3 => {
                groups.resize_with(2, || named.iter().copied().filter(|_| rng.one_in(2)).collect());
                let names = |group: &Vec<_>| group.iter().map(|at| format!("v{at}")).collect::<Vec<_>>();
                self.yaml.push(format!("injective: {:?}", groups.iter().map(names).collect::<Vec<_>>()));
            }
            _ => {}
        }
        for (a, b) in (self.first..self.scope.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let are_alike = std::mem::discriminant(&self.scope[a]) == std::mem::discriminant(&self.scope[b]);
            if are_alike && !groups.iter().any(|group| group.contains(&a) && group.contains(&b)) {
                self.test(move |_, at| at[a] != at[b]);
            }
        }
    }

    /// An order with ties.
    pub fn add_order(&mut self, rng: &mut Rng) {
        let node = self.some_node(rng);
        let keys =
            if rng.one_in(3) { vec![Term::generate(rng, &self.scope, true)] } else { Term::keys(rng, node) };
        self.set_order(keys, rng.one_in(2));
    }

    /// An order without ties. False if an edge has no name to order it by.
    pub fn add_total_order(&mut self, rng: &mut Rng) -> bool {
        let key =
            |at| if let Variable::Node(_) = self.scope[at] { Term::Rank(at) } else { Term::Position(at) };
        let keys = (self.first..self.first_value()).map(key).chain([Term::Number(0)]).collect();
        self.set_order(keys, rng.one_in(2));
        !self.scope[self.first..].contains(&Variable::Edge { is_named: false })
    }

    fn set_order(&mut self, keys: Vec<Term>, is_max: bool) {
        self.yaml.push(format!("order: {{{}: {:?}}}", if is_max { "max" } else { "min" }, list(&keys)));
        self.order = keys.into_iter().map(|key| key.negated_if(is_max)).collect();
    }

    /// NaN comes last, under `min` and under `max`.
    pub fn compare(&self, world: &World, a: &[usize], b: &[usize]) -> Ordering {
        self.order.iter().fold(Ordering::Equal, |order, key| {
            let (a, b) = (key.value(world, a), key.value(world, b));
            order.then(a.partial_cmp(&b).unwrap_or(a.is_nan().cmp(&b.is_nan())))
        })
    }

    pub fn first_value(&self) -> usize {
        self.scope.len() - self.values.len()
    }

    /// These nodes and edges with the values that they have now, if they are a match.
    pub fn completed(&self, world: &World, at: &[usize]) -> Option<Match> {
        let (first_value, mut at) = (self.first_value(), at.to_vec());
        let passes = |at: &[usize], is_early| {
            self.tests.iter().filter(|it| (it.0 <= first_value) == is_early).all(|it| it.1(world, at))
        };
        at.resize(self.scope.len(), 0);
        passes(&at, true).then_some(())?;
        for (index, value) in self.values.iter().enumerate() {
            at[first_value + index] = value.compute(world, &at)? as usize;
        }
        passes(&at, false).then_some(at)
    }

    /// Tries every element for each variable in turn, until `found` says that it has enough.
    fn search(&self, world: &World, at: &mut Match, found: &mut dyn FnMut(&Match) -> bool) -> bool {
        let candidates: Vec<_> = match self.scope[..self.first_value()].get(at.len()) {
            None => return self.completed(world, at).is_some_and(|at| found(&at)),
            Some(Variable::Node(_)) => world.nodes.iter().map(|node| node.id).collect(),
            Some(_) => {
                let (ty, ends) = self.edges[at.len() + self.edges.len() - self.first_value()];
                let fitting =
                    world.edges.iter().filter(|edge| edge.ty == ty && edge.ends == ends.map(|end| at[end]));
                fitting.map(|edge| edge.id).collect()
            }
        };
        candidates.into_iter().any(|candidate| {
            at.push(candidate);
            let is_done = self.search(world, at, found);
            at.pop();
            is_done
        })
    }

    /// In its order.
    pub fn matches(&self, world: &World, outer: &[usize]) -> Vec<Match> {
        let mut matches = Vec::new();
        self.search(world, &mut outer.to_vec(), &mut |found| {
            matches.push(found.clone());
            false
        });
        matches.sort_by(|a, b| self.compare(world, a, b));
        matches
    }
}

fn has_path(world: &World, [from, to]: [usize; 2], kinds: &[usize], repetition: &str) -> bool {
    let mut reached = vec![from];
    for at in 0.. {
        let Some(&node) = reached.get(at).filter(|_| at == 0 || !repetition.is_empty()) else { break };
        for edge in world.edges.iter().filter(|edge| edge.ends[0] == node && kinds.contains(&edge.ty)) {
            if edge.ends[1] == to {
                return true;
            } else if !reached.contains(&edge.ends[1]) {
                reached.push(edge.ends[1]);
            }
        }
    }
    repetition == "*" && from == to
}
