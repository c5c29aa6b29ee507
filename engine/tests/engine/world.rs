//! A naive graph, as two lists, and random edits that are made to it and to the store alike.

use crate::programs::Rng;
use graphwright_engine::graph::{Graph, Mark};
use graphwright_engine::ids::{Direction, EdgeId, EdgeTypeId, Element, NodeId};
use graphwright_engine::metamodel::Metamodel;
use graphwright_engine::value::Value;

pub const METAMODEL: &str = "
name: m
types:
  Item:
    abstract: true
    attributes: {x: int, y: int, f: float, s: {type: string, default: '0'}}
    edges:
      link: {to: Item, attributes: {w: int}}
      tag: {to: Item, unique: true, attributes: {w: int}}
  Red:
    abstract: true
    extends: [Item]
    attributes: {r: int}
    edges:
      own: {to: Blue, attributes: {w: int}}
  Blue:
    abstract: true
    extends: [Item]
    attributes: {b: bool}
    edges:
      next: {to: Red, count: 0..1, attributes: {w: int}}
  A: {extends: [Red], edges: {peer: {to: Red, attributes: {w: int}}}}
  B: {extends: [Blue], edges: {peer: {to: Item, unique: true, attributes: {w: int}}}}
  C: {extends: [Blue, Red]}
  D: {extends: [A]}
";

/// A set of concrete types, as bits in the order of [`TYPES`].
pub type Types = u8;
pub const ANY: Types = 0b1111;
const RED: Types = 0b1101;
const BLUE: Types = 0b0110;
/// The first four are concrete.
pub const TYPES: [(&str, Types); 7] =
    [("A", 0b1001), ("B", 0b0010), ("C", 0b0100), ("D", 0b1000), ("Item", ANY), ("Red", RED), ("Blue", BLUE)];
/// In the order of the metamodel. Retyping and merging turn one `peer` into the other.
pub const EDGES: [(&str, [Types; 2]); 6] = [
    ("link", [ANY, ANY]),
    ("tag", [ANY, ANY]),
    ("own", [RED, BLUE]),
    ("next", [BLUE, RED]),
    ("peer", [0b1001, RED]),
    ("peer", [0b0010, ANY]),
];
pub const UNIQUE: [usize; 2] = [1, 5];
/// The naive graph holds them all as floats.
pub const ATTRIBUTES: [(&str, Types); 6] =
    [("x", ANY), ("y", ANY), ("f", ANY), ("r", RED), ("s", ANY), ("b", BLUE)];

#[derive(Clone)]
pub struct Node {
    pub id: usize,
    pub ty: usize,
    pub values: [f64; 6],
}

#[derive(Clone)]
pub struct Edge {
    pub id: usize,
    pub ty: usize,
    pub ends: [usize; 2],
    /// What orders it among the edges at each end.
    pub places: [usize; 2],
    pub w: f64,
}

impl Node {
    pub fn is(&self, types: Types) -> bool {
        types >> self.ty & 1 == 1
    }
}

/// Both lists are in the order of creation.
#[derive(Clone, Default)]
pub struct World {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    nodes_made: usize,
    edges_made: usize,
}

impl World {
    pub fn node(&self, id: usize) -> &Node {
        self.nodes.iter().find(|node| node.id == id).unwrap()
    }

    pub fn node_mut(&mut self, id: usize) -> &mut Node {
        self.nodes.iter_mut().find(|node| node.id == id).unwrap()
    }

    pub fn edge(&self, id: usize) -> &Edge {
        self.edges.iter().find(|edge| edge.id == id).unwrap()
    }

    pub fn position(&self, id: usize) -> usize {
        let edge = self.edge(id);
        self.edges
            .iter()
            .filter(|other| {
                other.places[0] < edge.places[0] && (other.ty, other.ends[0]) == (edge.ty, edge.ends[0])
            })
            .count()
    }

    pub fn add_node(&mut self, ty: usize) -> usize {
        self.nodes_made += 1;
        self.nodes.push(Node { id: self.nodes_made, ty, values: [0.0; 6] });
        self.nodes_made
    }

    /// False if it is unique and exists.
    pub fn add_edge(&mut self, ty: usize, ends: [usize; 2], w: f64) -> bool {
        let is_new =
            !UNIQUE.contains(&ty) || !self.edges.iter().any(|edge| (edge.ty, edge.ends) == (ty, ends));
        self.edges_made += 1;
        self.edges.extend(is_new.then_some(Edge {
            id: self.edges_made,
            ty,
            ends,
            places: [self.edges_made; 2],
            w,
        }));
        is_new
    }

    pub fn remove_node(&mut self, id: usize) {
        self.nodes.retain(|node| node.id != id);
        self.edges.retain(|edge| !edge.ends.contains(&id));
    }

    /// A line for each node and each end of an edge, and one for the next fresh id.
    pub fn describe(&self) -> Vec<String> {
        let mut lines = vec![format!("fresh {}", self.nodes_made + 1)];
        for node in &self.nodes {
            let values = (0..6).filter(|&at| node.is(ATTRIBUTES[at].1)).map(|at| value(at, node.values[at]));
            lines.push(format!("_{} {} {:?}", node.id, TYPES[node.ty].0, values.collect::<Vec<_>>()));
            for (ty, side) in lists() {
                let mut edges: Vec<_> =
                    self.edges.iter().filter(|edge| edge.ty == ty && edge.ends[side] == node.id).collect();
                edges.sort_by_key(|edge| edge.places[side]);
                for edge in edges {
                    lines.push(format!(
                        "  {} {side} _{} {}",
                        EDGES[ty].0,
                        edge.ends[1 - side],
                        edge.w as i64
                    ));
                }
            }
        }
        lines
    }
}

/// Each type of edge with each side, but for the targets of `peer`, where a changed edge has no set place.
fn lists() -> impl Iterator<Item = (usize, usize)> {
    (0..6).flat_map(|ty| [(ty, 0), (ty, 1)]).filter(|&(ty, side)| side == 0 || EDGES[ty].0 != "peer")
}

fn value(attribute: usize, number: f64) -> Value {
    match ATTRIBUTES[attribute].0 {
        "f" => Value::Float(number),
        "s" => Value::Str(number.to_string().into()),
        "b" => Value::Bool(number != 0.0),
        _ => Value::Int(number as i64),
    }
}

fn edge_type(metamodel: &Metamodel, ty: usize) -> EdgeTypeId {
    metamodel.edge_type_ids().nth(ty).filter(|&id| metamodel[id].name == EDGES[ty].0).unwrap()
}

/// As [`World::describe`].
pub fn describe(graph: &Graph) -> Vec<String> {
    let (metamodel, mut lines) = (graph.metamodel(), vec![format!("fresh {}", graph.fresh())]);
    for node in graph.nodes_in_order(metamodel.any_node()) {
        let ty = &metamodel[graph.type_of(node)];
        let attributes = ATTRIBUTES.iter().filter_map(|(name, _)| ty.attributes.get(*name));
        let values: Vec<_> = attributes.map(|&id| graph.get(Element::Node(node), id)).collect();
        lines.push(format!("{} {} {values:?}", graph.name(node), ty.name));
        for (edge, way) in lists().map(|(edge, side)| (edge_type(metamodel, edge), Direction::BOTH[side])) {
            for id in
                ty.lists.contains(&(edge, way)).then(|| graph.edges(node, edge, way)).into_iter().flatten()
            {
                let (far, w) = (graph.name(graph.far_end(id, way)), graph.edge_value(id, 0).as_int());
                lines.push(format!("  {} {} {far} {w}", metamodel[edge].name, way as usize));
            }
        }
    }
    lines
}

/// The naive graph beside a store, with a copy of it for each open mark.
#[derive(Default)]
pub struct Twin {
    pub world: World,
    marks: Vec<(Mark, World)>,
}

impl Twin {
    /// Fills an empty store. Many of the edges leave or reach its first node.
    pub fn grow(rng: &mut Rng, graph: &mut Graph, nodes: usize, edges: usize) -> Self {
        let mut twin = Self::default();
        (0..nodes).for_each(|_| twin.add_node(rng, graph));
        (0..edges).for_each(|_| twin.add_edge(rng, graph));
        twin
    }

    pub fn node(&self, graph: &Graph, id: usize) -> NodeId {
        let name = format!("_{id}");
        graph.nodes_of(graph.metamodel().any_node()).find(|&node| graph.name(node) == name).unwrap()
    }

    pub fn edge(&self, graph: &Graph, id: usize) -> EdgeId {
        let edge = self.world.edge(id);
        let (source, ty) = (self.node(graph, edge.ends[0]), edge_type(graph.metamodel(), edge.ty));
        graph.edges(source, ty, Direction::Out).nth(self.world.position(id)).unwrap()
    }

    fn add_node(&mut self, rng: &mut Rng, graph: &mut Graph) {
        let ty = rng.pick(&[0, 1, 2, 2, 2, 3]);
        graph.create_node(graph.metamodel().node_type(TYPES[ty].0).unwrap(), []);
        let id = self.world.add_node(ty);
        for attribute in 0..6 {
            if !rng.one_in(5) {
                self.set(rng, graph, id, attribute);
            }
        }
    }

    fn set(&mut self, rng: &mut Rng, graph: &mut Graph, id: usize, attribute: usize) {
        let (node, (name, types)) = (self.node(graph, id), ATTRIBUTES[attribute]);
        let number = match name {
            "f" => rng.pick(&[-1.5, -0.0, 0.0, 0.5, 1.0, 1.0, 2.0, f64::INFINITY, f64::NAN]),
            "s" | "b" => rng.below(2) as f64,
            _ => rng.below(4) as f64 - 1.0,
        };
        if self.world.node(id).is(types) {
            self.world.node_mut(id).values[attribute] = number;
            let declared = graph.metamodel()[graph.type_of(node)].attributes[name];
            graph.set(Element::Node(node), declared, value(attribute, number));
        }
    }

    fn add_edge(&mut self, rng: &mut Rng, graph: &mut Graph) {
        let (ty, w, mut ends) = (rng.pick(&[0, 0, 0, 0, 0, 1, 1, 2, 2, 3, 4, 5]), rng.below(3), [0; 2]);
        for (end, types) in ends.iter_mut().zip(EDGES[ty].1) {
            let fitting: Vec<_> =
                self.world.nodes.iter().filter(|node| node.is(types)).map(|node| node.id).collect();
            let Some(&hub) = fitting.first() else { return };
            *end = if rng.below(5) < 2 { hub } else { rng.pick(&fitting) };
        }
        if self.world.add_edge(ty, ends, w as f64) {
            let ends = ends.map(|end| self.node(graph, end));
            graph.create_edge(edge_type(graph.metamodel(), ty), ends, [(0, Value::Int(w as i64))]);
        }
    }

    /// Makes one change, or begins or ends a mark.
    pub fn edit(&mut self, rng: &mut Rng, graph: &mut Graph) {
        let node = (!self.world.nodes.is_empty()).then(|| rng.pick(&self.world.nodes).id);
        let edge = (!self.world.edges.is_empty()).then(|| rng.below(self.world.edges.len()));
        match (rng.below(20), node, edge) {
            (0 | 1, ..) => self.add_node(rng, graph),
            (2 | 3, Some(id), _) => {
                graph.delete_node(self.node(graph, id));
                self.world.remove_node(id);
            }
            (4 | 5, _, Some(at)) => {
                graph.delete_edge(self.edge(graph, self.world.edges[at].id));
                self.world.edges.remove(at);
            }
            (6, _, Some(at)) => {
                let edge = self.edge(graph, self.world.edges[at].id);
                self.world.edges[at].w += 1.0;
                let attribute = graph.metamodel()[graph.edge_type(edge)].attributes["w"];
                graph.set(Element::Edge(edge), attribute, Value::Int(self.world.edges[at].w as i64));
            }
            (7..=10, Some(id), _) => {
                let attribute = rng.below(6);
                self.set(rng, graph, id, attribute);
            }
            (11 | 12, ..) => self.marks.push((graph.mark(), self.world.clone())),
            (13, ..) if let Some((mark, _)) = self.marks.pop() => graph.commit(mark),
            (14 | 15, ..) if let Some((mark, before)) = self.marks.pop() => {
                graph.roll_back(mark);
                self.world = before;
            }
            _ => self.add_edge(rng, graph),
        }
    }
}
