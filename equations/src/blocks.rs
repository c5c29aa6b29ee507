//! Sorts the equations into blocks, and solves each.

use crate::emit::Emitter;
use crate::exact::Exact;
use crate::flat::Flat;
use crate::graph::{Graph, Id, Quantity, ZERO};
use crate::index::Reduction;
use crate::matching::{Incidence, SINGULAR_HINT};
use crate::states::Selection;
use crate::{Binary, Block, Problem, distinct};
use graphwright_tape::lu::{Factors, Pattern};
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

pub fn solve(
    flat: &mut Flat,
    reduction: &Reduction,
    selection: &Selection,
    emitter: &mut Emitter,
) -> Result<Vec<Block>, Problem> {
    let (mut residuals, mut sources) = (Vec::new(), Vec::new());
    for (equation, &count) in flat.equations.clone().into_iter().zip(&reduction.counts) {
        residuals.push(equation.residual);
        for _ in 0..count {
            residuals.push(flat.derivative(residuals[residuals.len() - 1]));
        }
        sources.resize(residuals.len(), equation.source);
    }
    let unknowns: Vec<_> = (0..flat.variables.len())
        .filter(|&variable| flat.is_unknown(variable))
        .flat_map(|variable| {
            (selection.kept[variable]..=reduction.orders[variable])
                .map(move |order| Quantity { variable, order })
        })
        .collect();
    let columns_in = |&residual: &Id| {
        flat.graph
            .quantities(residual)
            .iter()
            .filter_map(|quantity| unknowns.binary_search(quantity).ok())
            .collect()
    };
    let incidence = Incidence {
        rows: residuals.iter().map(columns_in).collect(),
        sources,
        variables: unknowns.iter().map(|unknown| unknown.variable).collect(),
    };
    let column_of = incidence.match_all(flat)?;

    // Unknowns that turn out to be numbers make later blocks simpler.
    let mut numbers: FxHashMap<Quantity, Id> = FxHashMap::default();
    let mut blocks = Vec::new();
    for rows in sort(&incidence, &column_of) {
        let own: Vec<_> = rows.iter().map(|&row| unknowns[column_of[row]]).collect();
        let places: FxHashMap<_, _> = own.iter().copied().zip(0..).collect();
        let residuals: Vec<_> = rows
            .iter()
            .map(|&row| flat.graph.substitute(residuals[row], |it| numbers.get(&it).copied()))
            .collect();
        let block = Block {
            equations: distinct(rows.iter().map(|&row| incidence.sources[row])),
            unknowns: distinct(own.iter().map(|unknown| unknown.variable)),
            is_linear: residuals.iter().all(|&it| flat.graph.is_linear(it, |it| places.contains_key(&it))),
        };
        match if block.is_linear {
            solve_linear(&mut flat.graph, &residuals, &own, &places)
        } else {
            Outcome::Loop
        } {
            Outcome::Loop => emitter.solve(flat, &own, &residuals, block.is_linear),
            Outcome::Terms(solutions) => {
                for (unknown, solution) in own.into_iter().zip(solutions) {
                    emitter.define(flat, unknown, solution);
                    numbers.extend(flat.graph.as_constant(solution).map(|_| (unknown, solution)));
                }
            }
            Outcome::Singular => {
                let names = flat.enumerate(block.unknowns.iter().copied());
                let message =
                    format!("the equations for {names} are singular: they have no solution, or many");
                return Err(Problem::new(message, SINGULAR_HINT, block.equations, block.unknowns));
            }
        }
        blocks.push(block);
    }
    Ok(blocks)
}

/// The rows of each block, after those of the blocks that it needs.
fn sort(incidence: &Incidence, column_of: &[usize]) -> Vec<Vec<usize>> {
    let mut needs = DiGraph::<(), (), usize>::default();
    let mut node_of = vec![NodeIndex::end(); column_of.len()];
    column_of.iter().for_each(|&column| node_of[column] = needs.add_node(()));
    for (row, columns) in incidence.rows.iter().enumerate() {
        columns.iter().for_each(|&column| _ = needs.add_edge(NodeIndex::new(row), node_of[column], ()));
    }
    // Unlike petgraph's Tarjan, this does not recurse.
    let components = petgraph::algo::kosaraju_scc(&needs);
    components.into_iter().map(|nodes| distinct(nodes.into_iter().map(NodeIndex::index))).collect()
}

enum Outcome {
    Terms(Vec<Id>),
    /// It is solved at run time.
    Loop,
    Singular,
}

fn solve_linear(
    graph: &mut Graph,
    residuals: &[Id],
    own: &[Quantity],
    places: &FxHashMap<Quantity, usize>,
) -> Outcome {
    let right_side = |graph: &mut Graph, residual| {
        let rest = graph.substitute(residual, |it| places.contains_key(&it).then_some(ZERO));
        graph.negate(rest)
    };
    if let (&[residual], &[unknown]) = (residuals, own) {
        return match (right_side(graph, residual), graph.partial(residual, unknown)) {
            (_, ZERO) => Outcome::Singular,
            (side, coefficient) => Outcome::Terms(vec![graph.binary(Binary::Divide, side, coefficient)]),
        };
    }
    let mut coefficients = Vec::new();
    for (row, &residual) in residuals.iter().enumerate() {
        // Where coefficients vary, as a switch makes them, only the run can choose the pivots.
        let Some(found) = graph.coefficients(residual, |it| places.contains_key(&it)) else {
            return Outcome::Loop;
        };
        coefficients.extend(found.into_iter().map(|(unknown, number)| ((row, places[&unknown]), number)));
    }
    let pattern = Pattern::new(own.len(), coefficients.iter().map(|entry| entry.0));
    let coefficients: FxHashMap<_, _> = coefficients.into_iter().collect();
    let entries: Vec<_> =
        pattern.entries().map(|at| Exact::new(*coefficients.get(&at).unwrap_or(&0.0))).collect();
    let Ok(factors) = Factors::new(&pattern, &entries) else { return Outcome::Singular };
    let mut terms: Vec<_> = residuals.iter().map(|&residual| right_side(graph, residual)).collect();
    factors.solve_with(&mut terms, |a, factor, b| {
        let factor = graph.constant(factor.value);
        let product = graph.binary(Binary::Multiply, factor, b);
        a.map_or(product, |a| graph.binary(Binary::Subtract, a, product))
    });
    Outcome::Terms(terms)
}
