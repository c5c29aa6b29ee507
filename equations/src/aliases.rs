//! Removes the equations `a = b` and `a = -b`, and one variable with each.

use crate::Role;
use crate::flat::Flat;
use crate::graph::{Id, Quantity, ZERO};
use petgraph::unionfind::UnionFind;

pub struct Aliases {
    /// For each variable, the one that stands for it, and the sign between them.
    pub targets: Vec<(usize, f64)>,
    /// Each equation that was removed, with one of its variables.
    pub equations: Vec<(usize, usize)>,
    /// The variables under a derivative whose start values the model gives.
    pub fixed: Vec<usize>,
}

pub fn remove(flat: &mut Flat) -> Aliases {
    let count = flat.variables.len();
    let is_assigned = |variable: usize| flat.system.variables[variable].role == Role::Assigned;
    let is_fixed = |variable: usize| flat.variables[variable].has_start && flat.variables[variable].order > 0;
    let fixed = (0..count).filter(|&variable| is_fixed(variable)).collect();
    // The best of each class stands for it, and the best start value is its start value.
    let mut by_merit: Vec<_> = (0..count).collect();
    by_merit.sort_by_key(|&it| (!is_assigned(it), !is_fixed(it), flat.variables[it].order == 0));
    let mut by_start: Vec<_> = (0..count).filter(|&variable| flat.variables[variable].has_start).collect();
    by_start.sort_by_key(|&it| (!is_assigned(it), !is_fixed(it)));

    let mut has_assigned: Vec<_> = (0..count).map(is_assigned).collect();
    let (mut classes, mut neighbours, mut equations) =
        (UnionFind::new(count), vec![Vec::new(); count], Vec::new());
    for equation in std::mem::take(&mut flat.equations) {
        if let Some((a, b, sign)) = as_alias(flat, equation.residual) {
            let assigned = [a, b].map(|it| has_assigned[classes.find_mut(it)]);
            if assigned != [true, true] && classes.union(a, b) {
                has_assigned[classes.find_mut(a)] = assigned != [false, false];
                neighbours[a].push((b, sign));
                neighbours[b].push((a, sign));
                equations.push((equation.source, a));
                continue;
            }
        }
        flat.equations.push(equation);
    }

    let mut targets = vec![None; count];
    for target in by_merit {
        let mut pending = vec![(target, 1.0)];
        while let Some((variable, sign)) = pending.pop() {
            if targets[variable].is_none() {
                targets[variable] = Some((target, sign));
                flat.variables[variable].is_alias = variable != target;
                flat.variables[target].order =
                    flat.variables[target].order.max(flat.variables[variable].order);
                pending
                    .extend(neighbours[variable].iter().map(|&(other, relative)| (other, sign * relative)));
            }
        }
    }
    let targets: Vec<(usize, f64)> = targets.into_iter().flatten().collect();
    for variable in by_start.into_iter().rev() {
        let (target, sign) = targets[variable];
        flat.variables[target].start = sign * flat.system.variables[variable].start + 0.0;
        flat.variables[target].has_start = true;
    }
    replace(flat, &targets);
    Aliases { targets, equations, fixed }
}

fn as_alias(flat: &mut Flat, residual: Id) -> Option<(usize, usize, f64)> {
    let [(a, of_a), (b, of_b)] = flat.graph.coefficients(residual, |_| true)?[..] else { return None };
    let is_alias = of_a != 0.0
        && of_a.abs() == of_b.abs()
        && [a, b].iter().all(|it| it.order == 0 && flat.is_unknown(it.variable))
        && flat.graph.substitute(residual, |_| Some(ZERO)) == ZERO;
    is_alias.then_some((a.variable, b.variable, -of_a / of_b))
}

/// Everywhere, in held relations too.
fn replace(flat: &mut Flat, targets: &[(usize, f64)]) {
    let graph = &mut flat.graph;
    let mut new: Vec<Id> = Vec::with_capacity(graph.nodes.len());
    for id in 0..graph.nodes.len() {
        new.push(match graph.as_quantity(id) {
            Some(Quantity { variable, order }) => {
                let (variable, sign) = targets[variable];
                let target = graph.quantity(Quantity { variable, order });
                if sign < 0.0 { graph.negate(target) } else { target }
            }
            None => graph.rebuild(id, |operand| new[operand]),
        });
    }
    flat.equations.iter_mut().for_each(|equation| equation.residual = new[equation.residual]);
}
