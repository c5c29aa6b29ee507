//! Pantelides' algorithm: how often each equation must be differentiated.

use crate::Problem;
use crate::flat::Flat;
use crate::graph::Quantity;
use crate::matching::{Incidence, Matching};

pub struct Reduction {
    /// For each equation, how often it is differentiated.
    pub counts: Vec<usize>,
    /// For each variable, its highest derivative after that.
    pub orders: Vec<usize>,
}

pub fn reduce(flat: &mut Flat) -> Result<Reduction, Problem> {
    let highest: Vec<Vec<Quantity>> = (flat.equations.iter())
        .map(|equation| {
            let mut quantities = flat.graph.quantities(equation.residual);
            quantities.retain(|quantity| flat.is_unknown(quantity.variable));
            quantities.sort_unstable_by_key(|quantity| (quantity.variable, usize::MAX - quantity.order));
            quantities.dedup_by_key(|quantity| quantity.variable);
            quantities
        })
        .collect();
    // The algorithm ends only if each equation can have a variable of its own, at any order.
    let variables: Vec<_> = (0..flat.variables.len()).filter(|&variable| flat.is_unknown(variable)).collect();
    let column = |quantity: &Quantity| variables.partition_point(|&variable| variable < quantity.variable);
    let rows = highest.iter().map(|quantities| quantities.iter().map(column).collect()).collect();
    let sources = flat.equations.iter().map(|equation| equation.source).collect();
    Incidence { rows, sources, variables }.match_all(flat)?;

    let mut counts = vec![0; highest.len()];
    let mut orders: Vec<_> = flat.variables.iter().map(|facts| facts.order).collect();
    let mut matching = Matching::new(counts.len(), orders.len());
    for equation in 0..counts.len() {
        loop {
            let (known_counts, known_orders) = (&counts, &orders);
            let leading = |row: usize| {
                let is_leading =
                    move |it: &&Quantity| it.order + known_counts[row] == known_orders[it.variable];
                highest[row].iter().filter(is_leading).map(|quantity| quantity.variable)
            };
            let Err(constraints) = matching.augment(equation, leading) else { break };
            for row in constraints {
                counts[row] += 1;
                if let Some(variable) = matching.column_of[row] {
                    orders[variable] += 1;
                }
            }
        }
    }
    Ok(Reduction { counts, orders })
}
