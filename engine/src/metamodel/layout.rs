//! Gives each attribute and each list of edges one slot that is the same in every type that has
//! it, so that multiple inheritance costs nothing when a rule runs.

use super::{Metamodel, Owner};
use crate::ids::{Direction, TypeSet};
use crate::value::Value;
use fixedbitset::FixedBitSet;

/// The slots in use in each node type.
struct Slots(Vec<FixedBitSet>);

impl Slots {
    /// Takes the lowest slot that is free in all of `types`.
    fn take(&mut self, types: TypeSet) -> u16 {
        let is_free = |&slot: &usize| types.iter().all(|ty| !self.0[ty.index()].contains(slot));
        let slot = (0..).find(is_free).unwrap_or_default();
        types.iter().for_each(|ty| self.0[ty.index()].grow_and_insert(slot));
        slot as u16
    }
}

pub fn assign_slots(metamodel: &mut Metamodel) {
    metamodel.edge_types.iter_mut().for_each(|edge| edge.defaults.clear());
    for ty in metamodel.node_types.values_mut() {
        (ty.defaults, ty.lists) = Default::default();
    }
    let unused = || Slots(vec![FixedBitSet::new(); metamodel.node_types.len()]);
    let (mut values, mut lists) = (unused(), unused());
    for attribute in &mut metamodel.attributes {
        match attribute.owner {
            Owner::Node(owner) => {
                let types = metamodel.node_types[owner.index()].concrete;
                attribute.slot = values.take(types);
                for ty in types.iter() {
                    let defaults = &mut metamodel.node_types[ty.index()].defaults;
                    defaults.resize(defaults.len().max(usize::from(attribute.slot) + 1), Value::Unit);
                    defaults[usize::from(attribute.slot)] = attribute.default.clone();
                }
            }
            Owner::Edge(owner) => {
                let defaults = &mut metamodel.edge_types[owner.index()].defaults;
                attribute.slot = defaults.len() as u16;
                defaults.push(attribute.default.clone());
            }
        }
    }
    for edge in metamodel.edge_type_ids() {
        for direction in Direction::BOTH {
            let types = metamodel.end_types(edge, direction);
            metamodel.edge_types[edge.index()].slots[direction as usize] = lists.take(types);
            types.iter().for_each(|ty| metamodel.node_types[ty.index()].lists.push((edge, direction)));
        }
    }
}
