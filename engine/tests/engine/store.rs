//! The store, against a naive one.

use crate::programs::Rng;
use crate::support::{for_seeds, formalism, model};
use crate::world::{METAMODEL, TYPES, Twin, describe};
use graphwright_engine::ids::Direction;

#[test]
fn edits_marks_and_rollbacks_agree_with_a_naive_store() {
    let formalism = formalism(METAMODEL, "");
    let metamodel = &formalism.metamodel;
    for_seeds(150, |seed| {
        let (mut rng, mut graph) = (Rng(seed), model(&formalism, "{}").graph);
        let mut twin = Twin::grow(&mut rng, &mut graph, seed as usize % 7, 10);
        for _ in 0..120 {
            twin.edit(&mut rng, &mut graph);
            let world = &twin.world;
            assert_eq!(describe(&graph), world.describe());
            for (index, (name, _)) in TYPES[..4].iter().enumerate() {
                let ty = metamodel.node_type(name).unwrap();
                let nodes = world.nodes.iter().filter(|node| node.ty == index);
                let nodes: Vec<_> = nodes.map(|node| twin.node(&graph, node.id)).collect();
                assert_eq!(graph.nodes_of([ty].into_iter().collect()).collect::<Vec<_>>(), nodes);
                assert_eq!(graph.node_count(ty) as usize, nodes.len());
            }
            let edges: u32 = metamodel.edge_type_ids().map(|ty| graph.edge_count(ty)).sum();
            assert_eq!(edges as usize, world.edges.len());
            // In a random order, since `position` starts from its last answer.
            for _ in 0..world.edges.len().min(4) {
                let naive = rng.pick(&world.edges);
                let edge = twin.edge(&graph, naive.id);
                assert_eq!(graph.position(edge) as usize, world.position(naive.id));
                let (ty, ends) = (graph.edge_type(edge), naive.ends.map(|end| twin.node(&graph, end)));
                let alike =
                    world.edges.iter().filter(|other| other.ty == naive.ty && other.ends[1] == naive.ends[1]);
                assert_eq!(graph.degree(ends[1], ty, Direction::In) as usize, alike.clone().count());
                let between = |after| graph.edge_between(ty, ends, after);
                let parallel =
                    alike.filter(|other| other.ends == naive.ends).map(|other| twin.edge(&graph, other.id));
                assert!(std::iter::successors(between(None), |&edge| between(Some(edge))).eq(parallel));
            }
        }
    });
}

/// The heads of the first few lists of a node are kept in another place than the rest.
#[test]
fn a_type_with_many_kinds_of_edge_keeps_them_apart() {
    let edges: Vec<_> = (0..12).map(|kind| format!("e{kind}: {{to: Hub}}")).collect();
    let formalism =
        formalism(&format!("name: m\ntypes: {{Lone: {{}}, Hub: {{edges: {{{}}}}}}}", edges.join(", ")), "");
    let (metamodel, mut graph) = (&formalism.metamodel, model(&formalism, "{}").graph);
    let [lone, hub] = ["Lone", "Hub"].map(|name| metamodel.node_type(name).unwrap());
    let [a, _, b] = [hub, lone, hub].map(|ty| graph.create_node(ty, []));
    for ty in metamodel.edge_type_ids() {
        (0..ty.0).for_each(|_| _ = graph.create_edge(ty, [a, b], []));
    }
    let mark = graph.mark();
    let c = graph.create_node(hub, []);
    metamodel.edge_type_ids().for_each(|ty| _ = graph.create_edge(ty, [c, b], []));
    graph.delete_node(a);
    assert!(metamodel.edge_type_ids().all(|ty| graph.neighbours(b, ty, Direction::In).eq([c])));
    graph.roll_back(mark);
    let c = graph.create_node(hub, []);
    for ty in metamodel.edge_type_ids() {
        let degrees = [a, b, c].map(|node| Direction::BOTH.map(|way| graph.degree(node, ty, way)));
        assert_eq!(degrees, [[ty.0.into(), 0], [0, ty.0.into()], [0, 0]]);
    }
}
