//! Retyping and merging in the naive graph.

use crate::world::{ATTRIBUTES, EDGES, Node, UNIQUE, World};

/// Until the end of a step, what a node becomes has the node's id plus this.
const NEW: usize = 1 << 20;

/// A step that the language refuses: it gives a node two types, or changes one value by two names.
pub struct Conflict;

pub struct Restructuring {
    /// Each retyped node as it was.
    retyped: Vec<Node>,
    /// The nodes that become one, in the order of their edges. The first stays.
    groups: Vec<Vec<usize>>,
}

impl Restructuring {
    pub fn new(world: &World) -> Self {
        Self { retyped: Vec::new(), groups: world.nodes.iter().map(|node| vec![node.id]).collect() }
    }

    /// The group of a node, and its place in that.
    fn find(&mut self, id: usize) -> (usize, usize) {
        let place = |(group, ids): (usize, &Vec<_>)| Some((group, ids.iter().position(|&it| it == id)?));
        self.groups.iter().enumerate().find_map(place).unwrap_or_else(|| {
            self.groups.push(vec![id]);
            (self.groups.len() - 1, 0)
        })
    }

    pub fn heir(&mut self, id: usize) -> usize {
        let (group, _) = self.find(id);
        self.groups[group][0]
    }

    /// Returns the id of what the node becomes.
    pub fn retype(
        &mut self,
        world: &mut World,
        id: usize,
        ty: usize,
        x: Option<f64>,
    ) -> Result<usize, Conflict> {
        if self.retyped.iter().any(|node| node.id == id) {
            return if world.node(id + NEW).ty == ty { Ok(id + NEW) } else { Err(Conflict) };
        }
        let old = world.node(id).clone();
        let mut new = Node { id: id + NEW, ty, values: [0.0; 6] };
        for (at, (_, types)) in ATTRIBUTES.into_iter().enumerate() {
            new.values[at] = if old.is(types) && new.is(types) { old.values[at] } else { 0.0 };
        }
        new.values[0] = x.unwrap_or(new.values[0]);
        world.nodes.push(new);
        self.retyped.push(old);
        self.merge(id, id + NEW);
        Ok(id + NEW)
    }

    pub fn merge(&mut self, kept: usize, other: usize) {
        let [kept, other] = [kept, other].map(|id| self.find(id).0);
        if kept != other {
            let moved = std::mem::take(&mut self.groups[other]);
            self.groups[kept].extend(moved);
        }
    }

    pub fn finish(&mut self, world: &mut World) -> Result<(), Conflict> {
        // Rules change only `y`.
        for Node { id, values: [_, was, ..], .. } in self.retyped.clone() {
            let (mut new, now) = (world.node(id + NEW).clone(), world.node(id).values[1]);
            match (now != was, new.values[1] != was) {
                (true, true) => return Err(Conflict),
                (true, false) => new.values[1] = now,
                _ => {}
            }
            *world.node_mut(id) = Node { id, ..new };
        }
        let mut edges: Vec<_> = std::mem::take(&mut world.edges);
        for side in 0..2 {
            edges.sort_by_cached_key(|edge| (self.find(edge.ends[side]).1, edge.places[side]));
            edges.iter_mut().enumerate().for_each(|(place, edge)| edge.places[side] = place);
        }
        edges.sort_by_cached_key(|edge| (edge.ends.map(|end| self.find(end).1), edge.places[0]));
        for mut edge in edges {
            edge.ends = edge.ends.map(|end| self.heir(end));
            let fits = |&ty: &usize| {
                EDGES[ty].0 == EDGES[edge.ty].0
                    && (0..2).all(|side| world.node(edge.ends[side]).is(EDGES[ty].1[side]))
            };
            let Some(ty) = (0..EDGES.len()).find(fits) else { continue };
            edge.ty = ty;
            if !UNIQUE.contains(&ty) || !world.edges.iter().any(|it| (it.ty, it.ends) == (ty, edge.ends)) {
                world.edges.push(edge);
            }
        }
        world.nodes.retain(|node| self.heir(node.id) == node.id);
        Ok(())
    }
}
