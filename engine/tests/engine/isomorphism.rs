//! Isomorphism against brute force and petgraph, and on the graphs that make it slow.

use crate::support::{for_seeds, formalism, model};
use graphwright_engine::compare::{Aspects, Labelled, canonical_order, difference, isomorphism};
use graphwright_runtime::Stream;
use petgraph::graph::DiGraph;
use std::time::{Duration, Instant};

struct Dice(Stream);

impl Dice {
    fn below(&mut self, bound: u32) -> u32 {
        self.0.choose(bound as usize) as u32
    }

    fn permutation(&mut self, size: u32) -> Vec<u32> {
        let mut order: Vec<_> = (0..size).collect();
        (1..size).for_each(|last| order.swap(last as usize, self.below(last + 1) as usize));
        order
    }
}

fn dice(seed: u64) -> Dice {
    Dice(Stream::new(seed, "graphs"))
}

#[derive(Clone, Debug, PartialEq)]
struct Plain {
    colours: Vec<u32>,
    /// Sorted.
    edges: Vec<[u32; 3]>,
}

impl Plain {
    fn new(colours: Vec<u32>, mut edges: Vec<[u32; 3]>) -> Self {
        edges.sort_unstable();
        Self { colours, edges }
    }

    fn directed(size: u32, pairs: impl IntoIterator<Item = (u32, u32)>) -> Self {
        Self::new(vec![0; size as usize], pairs.into_iter().map(|(a, b)| [a, b, 0]).collect())
    }

    fn undirected(size: u32, pairs: impl IntoIterator<Item = (u32, u32)>) -> Self {
        Self::directed(size, pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]))
    }

    fn size(&self) -> u32 {
        self.colours.len() as u32
    }

    fn renumbered(&self, numbers: &[u32]) -> Self {
        let mut colours = vec![u32::MAX; self.colours.len()];
        numbers.iter().zip(&self.colours).for_each(|(&number, &colour)| colours[number as usize] = colour);
        let edges = self.edges.iter().map(|&[a, b, label]| [numbers[a as usize], numbers[b as usize], label]);
        Self::new(colours, edges.collect())
    }

    fn shuffled(&self, dice: &mut Dice) -> Self {
        self.renumbered(&dice.permutation(self.size()))
    }

    fn beside(parts: impl IntoIterator<Item = Self>) -> Self {
        let (mut colours, mut edges) = (Vec::new(), Vec::new());
        for part in parts {
            let offset = colours.len() as u32;
            edges.extend(part.edges.iter().map(|&[a, b, label]| [a + offset, b + offset, label]));
            colours.extend(part.colours);
        }
        Self::new(colours, edges)
    }

    /// With one more node, which has an edge to every other.
    fn with_hub(&self) -> Self {
        let spokes = (0..self.size()).map(|node| [self.size(), node, 0]);
        Self::new([&self.colours[..], &[0]].concat(), self.edges.iter().copied().chain(spokes).collect())
    }

    /// The answer under test. A mapping that it gives must be an isomorphism, and the canonical forms
    /// of small graphs must agree.
    fn is_like(&self, other: &Self) -> bool {
        let mapping = isomorphism(&self.labelled(), &other.labelled());
        let is_like = mapping.inspect(|mapping| assert!(self.renumbered(mapping) == *other)).is_some();
        assert!(self.size() > 400 || (self.canonical() == other.canonical()) == is_like);
        is_like
    }

    fn labelled(&self) -> Labelled {
        Labelled::new(self.colours.clone(), self.edges.clone())
    }

    fn canonical(&self) -> Self {
        let mut numbers = vec![0; self.colours.len()];
        (0..).zip(canonical_order(&self.labelled())).for_each(|(place, node)| numbers[node as usize] = place);
        self.renumbered(&numbers)
    }
}

fn by_brute_force(ours: &Plain, theirs: &Plain, numbers: &mut Vec<u32>) -> bool {
    if numbers.len() == ours.colours.len() {
        return ours.renumbered(numbers) == *theirs;
    }
    (0..ours.size()).any(|next| {
        !numbers.contains(&next) && {
            numbers.push(next);
            let found = by_brute_force(ours, theirs, numbers);
            numbers.pop();
            found
        }
    })
}

#[test]
fn small_multigraphs_agree_with_brute_force() {
    for_seeds(3000, |seed| {
        let dice = &mut dice(seed);
        let (size, kinds) = (1 + dice.below(6), 1 + dice.below(2));
        let colours = (0..size).map(|_| dice.below(kinds)).collect();
        let edges = (0..dice.below(12)).map(|_| [dice.below(size), dice.below(size), dice.below(kinds)]);
        let ours = Plain::new(colours, edges.collect());
        assert!(ours.is_like(&ours.shuffled(dice)), "{ours:?}");
        // Two edges trade their targets, which keeps the degrees.
        let mut edges = ours.edges.clone();
        if let count @ 1.. = edges.len() as u32 {
            let [a, b] = [0; 2].map(|_| dice.below(count) as usize);
            (edges[a][1], edges[b][1]) = (edges[b][1], edges[a][1]);
        }
        let theirs = Plain::new(ours.colours.clone(), edges).shuffled(dice);
        assert_eq!(
            ours.is_like(&theirs),
            by_brute_force(&ours, &theirs, &mut Vec::new()),
            "{ours:?} {theirs:?}"
        );
    });
}

/// Colour refinement alone tells no two of these apart.
fn regular(size: u32, degree: u32, dice: &mut Dice) -> Plain {
    loop {
        let graph = Plain::directed(size, (0..degree).flat_map(|_| (0..).zip(dice.permutation(size))));
        if graph.edges.is_sorted_by(|a, b| a < b) && graph.edges.iter().all(|[a, b, _]| a != b) {
            return graph;
        }
    }
}

fn circulant(size: u32, dice: &mut Dice) -> Plain {
    let steps = dice.permutation(size - 1);
    Plain::directed(
        size,
        steps[..2].iter().flat_map(|step| (0..size).map(move |a| (a, (a + step + 1) % size))),
    )
}

#[test]
fn regular_graphs_agree_with_petgraph() {
    let answers = std::cell::Cell::new([0, 0]);
    for_seeds(2000, |seed| {
        let dice = &mut dice(seed);
        let (parts, degree, is_circulant) = (1 + dice.below(3), 1 + dice.below(2), dice.below(2) == 0);
        let size = 4 + dice.below(9 / parts - 1);
        let [ours, theirs] = [0; 2].map(|_| {
            let part = |_| if is_circulant { circulant(size, dice) } else { regular(size, degree, dice) };
            Plain::beside((0..parts).map(part)).shuffled(dice)
        });
        let [a, b] = [&ours, &theirs]
            .map(|graph| DiGraph::<(), ()>::from_edges(graph.edges.iter().map(|&[a, b, _]| (a, b))));
        let expected = petgraph::algo::is_isomorphic(&a, &b);
        assert_eq!(ours.is_like(&theirs), expected, "{ours:?} {theirs:?}");
        assert_eq!(ours.with_hub().is_like(&theirs.with_hub()), expected, "{ours:?} {theirs:?}");
        assert!(ours.is_like(&ours.shuffled(dice)), "{ours:?}");
        answers.update(|mut counts| {
            counts[usize::from(expected)] += 1;
            counts
        });
    });
    assert!(answers.get().iter().all(|&count| count > 200), "{answers:?}");
}

fn ring(size: u32) -> Plain {
    Plain::undirected(size, (0..size).map(|node| (node, (node + 1) % size)))
}

/// A grid whose rows and columns close into rings, the columns after a shift by `twist`.
fn torus(side: u32, twist: u32) -> Plain {
    let across = |node: u32| node / side * side + (node + 1) % side;
    let down = |node: u32| if node / side + 1 < side { node + side } else { (node + twist) % side };
    Plain::undirected(
        side * side,
        (0..side * side).flat_map(|node| [(node, across(node)), (node, down(node))]),
    )
}

/// Two strongly regular graphs with the same parameters: the 4 by 4 rook's graph and Shrikhande's.
fn strongly_regular(is_rook: bool) -> Plain {
    let steps: &[_] = match is_rook {
        true => &[(0, 1), (0, 2), (0, 3), (1, 0), (2, 0), (3, 0)],
        false => &[(0, 1), (0, 3), (1, 0), (3, 0), (1, 1), (3, 3)],
    };
    let from = |node: u32| steps.iter().map(move |(x, y)| (node, (node / 4 + x) % 4 * 4 + (node + y) % 4));
    Plain::directed(16, (0..16).flat_map(from))
}

/// Cai, Fürer and Immerman's graph over a circular ladder. One twist changes it; two do not.
fn gadgets(rungs: u32, twists: u32) -> Plain {
    let end = |vertex: u32, way: u32, bit: u32| vertex * 10 + 4 + way * 2 + bit;
    let mut pairs = Vec::new();
    for vertex in 0..2 * rungs {
        for (middle, bits) in (0..).zip([0b000, 0b011, 0b101, 0b110]) {
            pairs.extend((0..3).map(|way| (vertex * 10 + middle, end(vertex, way, bits >> way & 1))));
        }
        for bit in 0..2 {
            pairs.push((
                end(vertex, 0, bit),
                end((vertex + 2) % (2 * rungs), 1, bit ^ u32::from(vertex < twists)),
            ));
            pairs.extend((vertex % 2 == 0).then(|| (end(vertex, 2, bit), end(vertex + 1, 2, bit))));
        }
    }
    Plain::undirected(20 * rungs, pairs)
}

#[test]
fn large_and_symmetric_graphs_are_quick() {
    const N: u32 = 100_000;
    let copies = |count, part: Plain| Plain::beside(std::iter::repeat_n(part, count));
    let mixed = |rooks, others| {
        Plain::beside([copies(rooks, strongly_regular(true)), copies(others, strongly_regular(false))])
    };
    let ladder = (0..N).flat_map(|node| [(node, (node + 2) % N), (node & !1, node | 1)]);
    let moebius = (0..N).flat_map(|node| [(node, (node + 1) % N), (node % (N / 2), node % (N / 2) + N / 2)]);
    // Each graph, perhaps with one that has the same degrees and is not isomorphic to it.
    let families = [
        ("isolated nodes", Plain::directed(N, []), None),
        ("star", Plain::directed(N, []).with_hub(), None),
        ("ring", ring(N), Some(copies(2, ring(N / 2)))),
        ("wheel", ring(N).with_hub(), Some(copies(2, ring(N / 2)).with_hub())),
        ("triangles", copies(30_000, ring(3)), Some(Plain::beside([copies(29_998, ring(3)), ring(6)]))),
        ("binary tree", Plain::undirected(65_535, (1..65_535).map(|node| (node, (node - 1) / 2))), None),
        ("clique", Plain::undirected(400, (0..400).flat_map(|a| (0..a).map(move |b| (a, b)))), None),
        (
            "cube",
            Plain::directed(4096, (0..4096).flat_map(|a| (0..12).map(move |bit| (a, a ^ 1 << bit)))),
            None,
        ),
        ("ladder", Plain::undirected(N, ladder), Some(Plain::undirected(N, moebius))),
        ("torus", torus(200, 0), Some(torus(200, 7))),
        ("strongly regular", mixed(300, 300), Some(mixed(301, 299))),
        ("gadgets", gadgets(30, 0), Some(gadgets(30, 1))),
        ("small gadgets", gadgets(8, 0), Some(gadgets(8, 1))),
        ("few strongly regular", mixed(3, 3).with_hub(), Some(mixed(4, 2).with_hub())),
        ("small torus", torus(15, 0), Some(torus(15, 4))),
        ("random regular", regular(10_000, 2, &mut dice(1)), Some(regular(10_000, 2, &mut dice(2)))),
    ];
    for (name, graph, unlike) in families {
        let start = Instant::now();
        assert!(graph.is_like(&graph.shuffled(&mut dice(3))), "{name}");
        assert!(unlike.is_none_or(|unlike| !graph.is_like(&unlike.shuffled(&mut dice(4)))), "{name}");
        println!("{name}: {:?}", start.elapsed());
        assert!(start.elapsed() < Duration::from_secs(60), "{name}");
    }
    assert!(gadgets(30, 0).is_like(&gadgets(30, 2).shuffled(&mut dice(5))));
}

#[test]
fn one_change_in_a_large_ring_is_one_line_whatever_the_ids() {
    const N: u32 = 20_000;
    let formalism = formalism("name: m\ntypes: {N: {attributes: {x: int}, edges: {next: {to: N}}}}", "");
    let ring = |prefix: &str, marked: u32| {
        let node = |at| {
            format!(
                "\n  {prefix}{at}: {{is: N, x: {}, next: {prefix}{}}}",
                u8::from(at == marked),
                (at + 1) % N
            )
        };
        model(&formalism, &dice(marked.into()).permutation(N).into_iter().map(node).collect::<String>())
    };
    let lines = |expected, found| difference(&ring("a", expected), &ring("b", found), &Aspects::default());
    assert_eq!(lines(5, 77), [""; 0]);
    let lines = lines(5, N);
    assert!(
        lines.len() == 1 && lines[0].starts_with("a5 ") && lines[0].ends_with("expected x 1, found 0"),
        "{lines:?}"
    );
}
