//! Chooses the states by the method of dummy derivatives: each differentiated equation takes one away.

use crate::Binary::{Add, And, Divide, Less, Multiply, Subtract};
use crate::flat::Flat;
use crate::graph::{Id, Quantity, ZERO};
use crate::index::Reduction;
use crate::matching::SINGULAR_HINT;
use crate::point::Point;
use crate::{Problem, Role, Unary};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

/// The choice no longer holds when a pivot has shrunk to this share, by itself and within its row.
const FAILING_SHARE: f64 = 0.01;
/// A pivot that varies is not chosen if it starts below this share of its row.
const NEGLIGIBLE_SHARE: f64 = 1e-8;

pub struct Selection {
    /// For each variable, how many of it and its derivatives are states.
    pub kept: Vec<usize>,
    /// Each term is true when the states no longer determine the variable.
    pub guards: Vec<(usize, Id)>,
}

impl Selection {
    pub fn states(&self) -> impl Iterator<Item = Quantity> {
        let orders =
            |(variable, &kept): (usize, &usize)| (0..kept).map(move |order| Quantity { variable, order });
        self.kept.iter().enumerate().flat_map(orders)
    }
}

/// The derivatives of one equation by the variables that it could determine.
type Row = BTreeMap<usize, Id>;

pub fn select(flat: &mut Flat, reduction: &Reduction) -> Result<Selection, Problem> {
    let kept = (0..flat.variables.len()).map(|it| if flat.is_unknown(it) { reduction.orders[it] } else { 0 });
    let mut selection = Selection { kept: kept.collect(), guards: Vec::new() };
    for level in 1..=reduction.counts.iter().copied().max().unwrap_or(0) {
        let equations: Vec<_> =
            (0..flat.equations.len()).filter(|&it| reduction.counts[it] >= level).collect();
        let rows: Vec<Row> = (equations.iter())
            .map(|&equation| {
                let is_candidate = |Quantity { variable, order }| {
                    let (highest, kept) = (reduction.orders[variable], selection.kept[variable]);
                    order + reduction.counts[equation] == highest && kept > 0 && kept + level - 1 == highest
                };
                row(flat, flat.equations[equation].residual, is_candidate)
            })
            .collect();
        // The start values may be a special point, as the guess 0 often is.
        let pivots = eliminate(flat, &selection.kept, rows.clone(), &mut Point::new(0.0))
            .or_else(|_| eliminate(flat, &selection.kept, rows.clone(), &mut Point::new(0.1)));
        let fault = |flat: &Flat, message, hint, row| {
            let (near, variables) = neighbourhood(&rows, row);
            Problem::new(
                message,
                hint,
                near.into_iter().map(|row| flat.equations[equations[row]].source),
                variables,
            )
        };
        let pivots = pivots.map_err(|row| {
            let names = flat.enumerate(neighbourhood(&rows, row).1);
            fault(flat, format!("the constraints on {names} are singular"), SINGULAR_HINT, row)
        })?;
        for (row, (variable, guard)) in pivots.into_iter().enumerate() {
            selection.kept[variable] -= 1;
            selection.guards.extend(guard.map(|guard| (variable, guard)));
            if selection.kept[variable] == 0 && flat.system.variables[variable].role == Role::Assigned {
                let name = flat.enumerate([variable]);
                let message = format!("{name} is assigned at events, but the equations determine it");
                return Err(fault(
                    flat,
                    message,
                    "assign only one of the variables that are tied together",
                    row,
                ));
            }
        }
    }
    Ok(selection)
}

fn row(flat: &mut Flat, residual: Id, is_candidate: impl Fn(Quantity) -> bool) -> Row {
    let graph = &mut flat.graph;
    match graph.coefficients(residual, &is_candidate) {
        Some(numbers) => {
            numbers.into_iter().map(|(it, number)| (it.variable, graph.constant(number))).collect()
        }
        None => {
            let candidates = graph.quantities(residual).into_iter().filter(|&it| is_candidate(it));
            candidates.map(|it| (it.variable, graph.partial(residual, it))).collect()
        }
    }
}

/// The rows that share variables with `start`, directly or not, and those variables.
fn neighbourhood(rows: &[Row], start: usize) -> (Vec<usize>, Vec<usize>) {
    let groups: Vec<Vec<_>> = rows.iter().map(|row| row.keys().copied().collect()).collect();
    let (mut near, variables) = connected(&groups, groups[start].clone());
    near.push(start);
    (near, variables)
}

/// The groups that are linked to the `pending` members by shared members, and all their members.
pub fn connected(groups: &[Vec<usize>], mut pending: Vec<usize>) -> (Vec<usize>, Vec<usize>) {
    let mut groups_of: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    for (group, members) in groups.iter().enumerate() {
        members.iter().for_each(|&member| groups_of.entry(member).or_default().push(group));
    }
    let (mut reached, mut members) = (FxHashSet::default(), Vec::new());
    while let Some(member) = pending.pop() {
        members.push(member);
        for group in groups_of.remove(&member).into_iter().flatten().filter(|&group| reached.insert(group)) {
            pending.extend(&groups[group]);
        }
    }
    (reached.into_iter().collect(), members)
}

/// How much it matters that the highest state of a variable stays one.
fn merit(flat: &Flat, variable: usize, kept: usize) -> u8 {
    match (kept, flat.variables[variable]) {
        (_, facts) if kept > facts.order => 0,
        (1, _) if flat.system.variables[variable].role == Role::Assigned => 3,
        (1, facts) if facts.has_start => 2,
        _ => 1,
    }
}

/// Gives each row the variable of least merit that it can determine, with a guard if that may change.
/// Fails with a row that depends on the others.
fn eliminate(
    flat: &mut Flat,
    kept: &[usize],
    mut rows: Vec<Row>,
    point: &mut Point,
) -> Result<Vec<(usize, Option<Id>)>, usize> {
    let mut rows_of: FxHashMap<usize, BTreeSet<usize>> = FxHashMap::default();
    for (at, row) in rows.iter().enumerate() {
        row.keys().for_each(|&variable| _ = rows_of.entry(variable).or_default().insert(at));
    }
    let mut pivots = Vec::new();
    for at in 0..rows.len() {
        let row = std::mem::take(&mut rows[at]);
        let sizes: Vec<_> =
            row.iter().map(|(&it, &entry)| (it, entry, point.value(flat, entry).abs())).collect();
        let total: f64 = sizes.iter().map(|entry| entry.2).filter(|size| size.is_finite()).sum();
        let is_usable = |&(_, entry, size): &(usize, Id, f64)| {
            size.is_finite()
                && size > if flat.graph.as_constant(entry).is_some() { 0.0 } else { NEGLIGIBLE_SHARE * total }
        };
        let preference = |&(it, _, size): &(usize, Id, f64)| {
            (merit(flat, it, kept[it]), !size.to_bits(), rows_of[&it].len(), usize::MAX - it)
        };
        let (variable, pivot, size) = sizes.into_iter().filter(is_usable).min_by_key(preference).ok_or(at)?;
        let may_fail = row.len() > 1 && flat.graph.as_constant(pivot).is_none();
        pivots.push((variable, may_fail.then(|| guard(flat, &row, pivot, size, total))));
        for other in rows_of.remove(&variable).into_iter().flatten().filter(|&other| other > at) {
            let Some(entry) = rows[other].remove(&variable) else { continue };
            let factor = flat.graph.binary(Divide, entry, pivot);
            for (&column, &entry) in row.iter().filter(|entry| *entry.0 != variable) {
                let (old, product) =
                    (*rows[other].get(&column).unwrap_or(&ZERO), flat.graph.binary(Multiply, factor, entry));
                let new = flat.graph.binary(Subtract, old, product);
                let is_rounding = |(new, old): (f64, f64)| new.abs() <= 1e-13 * old.abs();
                if new == ZERO
                    || flat.graph.as_constant(new).zip(flat.graph.as_constant(old)).is_some_and(is_rounding)
                {
                    rows[other].remove(&column);
                } else {
                    rows[other].insert(column, new);
                    rows_of.entry(column).or_default().insert(other);
                }
            }
        }
    }
    Ok(pivots)
}

/// `size` and `total` are those of the pivot and of the row at the start.
fn guard(flat: &mut Flat, row: &Row, pivot: Id, size: f64, total: f64) -> Id {
    let graph = &mut flat.graph;
    let sum = row.values().fold(ZERO, |sum, &entry| {
        let size = graph.unary(Unary::Abs, entry);
        graph.binary(Add, sum, size)
    });
    let [least, share] = [size, size / total].map(|it| graph.constant(FAILING_SHARE * it));
    let (pivot, least_in_row) = (graph.unary(Unary::Abs, pivot), graph.binary(Multiply, share, sum));
    let [alone, in_row] = [least, least_in_row].map(|bound| graph.binary(Less, pivot, bound));
    graph.binary(And, alone, in_row)
}
