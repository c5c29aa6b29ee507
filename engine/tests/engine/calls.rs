//! Parameters, results and variables, against an interpreter that copies them with its state.

use crate::programs::Rng;
use crate::support::{Tally, for_seeds, formalism, model, run_main};
use graphwright_engine::ids::Element;
use graphwright_runtime::report::Stop;

pub const METAMODEL: &str = "
name: m
types:
  Queue: {attributes: {fuel: int}}
  N: {attributes: {x: int}}
  Sub: {extends: [N]}
";
/// `Burn` takes fuel, so that every program ends.
pub const RULES: &str = "
rules:
  Burn: {match: (q:Queue), where: q.fuel > 0, do: q.fuel -= 1}
  Make: {params: {k: int}, create: '(n:N {x: k})', returns: n}
  Least: {match: (n:N), order: {min: '[n.x, rank(n)]'}, returns: [n, n.x]}
  Add: {params: {n: N, k: int}, do: 'n.x = (n.x * 3 + k) % 11', returns: n.x}
  Drop: {params: {n: N}, delete: [n], returns: n}
  Promote: {params: {n: N}, unless: (n:Sub), retype: (n:Sub), returns: n}
  Demote: {params: {n: Sub}, retype: (n:N), returns: n}
  Join: {params: {n: N, m: N}, do: n.x += m.x, merge: [n, m], returns: m}
  Spread: {params: {n: N, k: int}, match: (m:N), do: 'm.x = (m.x + n.x + k) % 11'}
";
pub const START: &str = "{q: {is: Queue, fuel: 8}}";

/// The variable at index `n` is named `vn`. The second is an int, and the others are nodes.
const INT: usize = 1;

enum Step {
    /// A rule or `inner`, with its nodes, its int, and the variables for its results.
    Call(&'static str, Vec<usize>, Option<Int>, Vec<usize>),
    Sequence(Vec<Step>),
    First(Vec<Step>),
    Repeat(Box<Step>),
    Try(Box<Step>),
    Times(Int, Box<Step>),
    If(Box<[Step; 3]>),
}

#[derive(Clone, Copy)]
enum Int {
    Variable,
    Attribute(usize),
}

impl Int {
    fn code(self) -> String {
        match self {
            Self::Variable => format!("v{INT} + 1"),
            Self::Attribute(node) => format!("v{node}.x"),
        }
    }
}

impl Step {
    /// `width` is the number of variables. A call may add one.
    fn generate(rng: &mut Rng, width: &mut usize, depth: usize) -> Self {
        let known = *width;
        let node = |rng: &mut Rng| Some(rng.below(known)).filter(|&at| at != INT).unwrap_or(0);
        let int = |rng: &mut Rng| if rng.one_in(3) { Int::Attribute(node(rng)) } else { Int::Variable };
        let inner = |rng: &mut Rng| Self::generate(rng, &mut known.clone(), depth - 1);
        match rng.below(if depth == 0 { 1 } else { 12 }) {
            0..=2 => {}
            3..=5 => {
                return Self::Sequence(
                    (0..4).scan(known, |width, _| Some(Self::generate(rng, width, depth - 1))).collect(),
                );
            }
            6 => return Self::First(vec![inner(rng), inner(rng)]),
            7 => return Self::Repeat(Box::new(Self::fuelled(inner(rng)))),
            8 | 9 => return Self::Try(Box::new(inner(rng))),
            10 => return Self::Times(int(rng), Box::new(inner(rng))),
            _ => return Self::If(Box::new([(); 3].map(|()| inner(rng)))),
        }
        let (name, nodes, takes_int) = rng.pick(&[
            ("Make", 0, true),
            ("Make", 0, true),
            ("Least", 0, false),
            ("Add", 1, true),
            ("Add", 1, true),
            ("Drop", 1, false),
            ("Promote", 1, false),
            ("Demote", 1, false),
            ("Join", 2, false),
            ("Spread", 1, true),
            ("inner", 1, true),
        ]);
        // A new variable that `Promote` declared could never hold a plain `N`.
        let target = if rng.one_in(3) && name != "Promote" { known } else { node(rng) };
        let results = match name {
            _ if rng.one_in(4) => vec![],
            "Spread" | "inner" => vec![],
            "Least" => vec![target, INT],
            "Add" => vec![INT],
            _ => vec![target],
        };
        *width += usize::from(results.contains(&known));
        Self::Call(name, (0..nodes).map(|_| node(rng)).collect(), takes_int.then(|| int(rng)), results)
    }

    fn fuelled(step: Self) -> Self {
        Self::Sequence(vec![Self::Call("Burn", vec![], None, vec![]), step])
    }

    fn yaml(&self) -> String {
        let list = |steps: &[Self]| steps.iter().map(Self::yaml).collect::<Vec<_>>().join(", ");
        let names = |variables: &[usize]| variables.iter().map(|at| format!("v{at}")).collect::<Vec<_>>();
        match self {
            Self::Call(name, nodes, int, results) => {
                let arguments = [names(nodes), Vec::from_iter(int.map(Int::code))].concat().join(", ");
                match (*name, &results[..]) {
                    ("Spread", _) => format!("{{all: '{name}({arguments})'}}"),
                    (_, []) => format!("'{name}({arguments})'"),
                    _ => format!("'{} = {name}({arguments})'", names(results).join(", ")),
                }
            }
            Self::Sequence(steps) => format!("[{}]", list(steps)),
            Self::First(steps) => format!("{{first: [{}]}}", list(steps)),
            Self::Repeat(step) => format!("{{repeat: {}}}", step.yaml()),
            Self::Try(step) => format!("{{try: {}}}", step.yaml()),
            Self::Times(count, step) => format!("{{times: '({}) % 3', do: {}}}", count.code(), step.yaml()),
            Self::If(parts) => {
                format!("{{if: {}, then: {}, else: {}}}", parts[0].yaml(), parts[1].yaml(), parts[2].yaml())
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Node {
    id: i64,
    is_sub: bool,
    x: i64,
}

#[derive(Clone)]
struct State {
    burnt: i64,
    made: i64,
    nodes: Vec<Node>,
    /// Ids of nodes, which are never used again, and an int.
    variables: Vec<i64>,
}

impl State {
    fn index(&self, variable: usize) -> Option<usize> {
        self.nodes.iter().position(|node| node.id == self.variables[variable])
    }

    fn int(&self, int: Int) -> Option<i64> {
        match int {
            Int::Variable => Some(self.variables[INT] + 1),
            Int::Attribute(node) => Some(self.nodes[self.index(node)?].x),
        }
    }

    /// The results, unless it fails.
    fn call(&mut self, name: &str, given: &[usize], int: Option<Int>, inner: &Step) -> Option<Vec<i64>> {
        let at = given.iter().map(|&node| self.index(node)).collect::<Option<Vec<_>>>()?;
        let (k, nodes) = (int.map_or(Some(0), |int| self.int(int))?, &mut self.nodes);
        Some(match (name, &at[..]) {
            ("Burn", _) if self.burnt < 8 => {
                self.burnt += 1;
                vec![]
            }
            ("Make", _) => {
                self.made += 1;
                nodes.push(Node { id: self.made, is_sub: false, x: k });
                vec![self.made]
            }
            ("Least", _) => nodes.iter().min_by_key(|node| node.x).map(|node| vec![node.id, node.x])?,
            ("Add", &[n]) => {
                nodes[n].x = (nodes[n].x * 3 + k) % 11;
                vec![nodes[n].x]
            }
            ("Drop", &[n]) => vec![nodes.remove(n).id],
            ("Promote" | "Demote", &[n]) if nodes[n].is_sub == (name == "Demote") => {
                nodes[n].is_sub ^= true;
                vec![nodes[n].id]
            }
            ("Join", &[n, m]) if n != m => {
                let kept = nodes[n].id;
                nodes[n].x += nodes[m].x;
                nodes.remove(m);
                vec![kept]
            }
            ("Spread", &[n]) => {
                let Node { id, x, .. } = nodes[n];
                nodes.iter_mut().filter(|node| node.id != id).for_each(|node| node.x = (node.x + x + k) % 11);
                vec![]
            }
            ("inner", &[n]) => {
                let own = std::mem::replace(&mut self.variables, vec![nodes[n].id, k]);
                let succeeds = self.perform(inner, inner);
                self.variables = own;
                succeeds.then(Vec::new)?
            }
            _ => return None,
        })
    }

    fn attempt(&mut self, step: &Step, inner: &Step) -> bool {
        let mut copy = self.clone();
        copy.perform(step, inner).then(|| *self = copy).is_some()
    }

    fn perform(&mut self, step: &Step, inner: &Step) -> bool {
        match step {
            Step::Call(name, nodes, int, results) => {
                let Some(values) = self.call(name, nodes, *int, inner) else { return *name == "Spread" };
                for (&variable, value) in results.iter().zip(values) {
                    self.variables.resize(self.variables.len().max(variable + 1), 0);
                    self.variables[variable] = value;
                }
            }
            Step::Sequence(steps) => return steps.iter().all(|step| self.perform(step, inner)),
            Step::First(steps) => return steps.iter().any(|step| self.attempt(step, inner)),
            Step::Repeat(step) => while self.attempt(step, inner) {},
            Step::Try(step) => _ = self.attempt(step, inner),
            Step::Times(count, step) => {
                return self
                    .int(*count)
                    .is_some_and(|count| (0..count % 3).all(|_| self.perform(step, inner)));
            }
            Step::If(parts) => {
                let holds = self.clone().perform(&parts[0], inner);
                return self.perform(&parts[if holds { 1 } else { 2 }], inner);
            }
        }
        true
    }
}

/// The YAML of `inner` and `main`, and the steps of both after the three that start `main`.
fn generate(rng: &mut Rng) -> (String, [Step; 2]) {
    let inner = Step::fuelled(Step::generate(rng, &mut 2, 2));
    let tried = |_| Step::Try(Box::new(Step::generate(rng, &mut 3, 2)));
    let mut steps: Vec<_> = (0..5).map(tried).collect();
    steps.push(Step::generate(rng, &mut 3, 2));
    let main = Step::Sequence(steps);
    let yaml = format!(
        "programs:\n  inner: {{params: {{v0: N, v1: int}}, do: {}}}\n  main: ['v0 = Make(1)', 'v1 = Add(v0, 1)', 'v2 = Make(2)', {}]",
        inner.yaml(),
        main.yaml()
    );
    (yaml, [inner, main])
}

pub fn generate_programs(rng: &mut Rng) -> String {
    generate(rng).0
}

#[test]
fn calls_agree_with_an_interpreter_that_copies_its_variables() {
    let tally = Tally::default();
    for_seeds(2000, |seed| {
        let (programs, [inner, main]) = generate(&mut Rng(seed));
        let nodes = [(1, 4), (2, 2)].map(|(id, x)| Node { id, is_sub: false, x }).into();
        let mut state = State { burnt: 0, made: 2, nodes, variables: vec![1, 4, 2] };
        let succeeds = state.perform(&main, &inner);

        let formalism = formalism(METAMODEL, &format!("{programs}{RULES}"));
        let run = run_main(&formalism, model(&formalism, START));
        let (graph, types) = (&run.model.graph, &formalism.metamodel.node_types);
        let nodes = graph.nodes_in_order(types["N"].concrete).into_iter().map(|node| Node {
            id: graph.name(node)[1..].parse().unwrap(),
            is_sub: types["Sub"].concrete.contains(graph.type_of(node)),
            x: graph.get(Element::Node(node), types["N"].attributes["x"]).as_int(),
        });
        assert_eq!(run.stop, if succeeds { Stop::Done } else { Stop::Failed }, "{programs}");
        assert_eq!((nodes.collect(), graph.fresh()), (state.nodes, state.made as u64 + 1), "{programs}");
        tally.note(succeeds);
    });
    tally.assert_one_in(4, "programs succeeded");
}
