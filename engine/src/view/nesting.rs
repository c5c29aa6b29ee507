//! Decides which node is drawn inside which, whatever a broken model's edges claim.

/// Frames nested deeper than this could not be read, and Graphviz recurses over them.
const DEEPEST: usize = 24;

/// One node, by its index, and the node and the edge that hold it.
pub struct Placement {
    pub node: usize,
    pub holder: Option<(usize, usize)>,
}

/// Places each node once, and after its holder. `claims` has, by node, the nodes that it would hold
/// and the edge to each. A second claim to a node, or one that closes a cycle, is not granted.
pub fn place(claims: &[Vec<(usize, usize)>]) -> Vec<Placement> {
    let (mut is_claimed, mut is_placed) = (vec![false; claims.len()], vec![false; claims.len()]);
    claims.iter().flatten().for_each(|&(node, _)| is_claimed[node] = true);
    let mut placements = Vec::with_capacity(claims.len());
    for root in (0..claims.len()).filter(|&node| !is_claimed[node]).chain(0..claims.len()) {
        let mut pending = vec![(Placement { node: root, holder: None }, 0)];
        while let Some((placement, depth)) = pending.pop() {
            let holder = placement.node;
            if std::mem::replace(&mut is_placed[holder], true) {
                continue;
            }
            placements.push(placement);
            let held = claims[holder].iter().rev().filter(|_| depth < DEEPEST);
            pending.extend(
                held.map(|&(node, edge)| (Placement { node, holder: Some((holder, edge)) }, depth + 1)),
            );
        }
    }
    placements
}
