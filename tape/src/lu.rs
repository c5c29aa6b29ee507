//! Sparse LU factors by the method of Gilbert and Peierls.
//!
//! They work on any kind of number, so that the compiler can use them to solve for terms, and they
//! depend on the matrix alone, never on the processor or on an earlier matrix.

use std::collections::BTreeSet;
use std::ops::Range;

/// The diagonal entry is the pivot unless it is smaller than this share of the best one.
const DIAGONAL_SHARE: f64 = 0.25;
const UNUSED: usize = usize::MAX;

pub trait Number: Copy {
    const ZERO: Self;
    /// 0 if it cannot be a pivot.
    fn size(self) -> f64;
    fn inverse(self) -> Self;
    fn times(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
}

impl Number for f64 {
    const ZERO: Self = 0.0;

    fn size(self) -> f64 {
        if self.is_finite() { self.abs() } else { 0.0 }
    }

    fn inverse(self) -> Self {
        1.0 / self
    }

    fn times(self, other: Self) -> Self {
        self * other
    }

    fn minus(self, other: Self) -> Self {
        self - other
    }
}

/// Where a square matrix has entries, column by column. The diagonal is always among them.
pub struct Pattern {
    pub starts: Vec<usize>,
    pub rows: Vec<usize>,
    /// The columns, in an order that keeps the factors sparse.
    order: Vec<usize>,
}

impl Pattern {
    /// From pairs of a row and a column.
    pub fn new(size: usize, entries: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let diagonal = (0..size).map(|at| (at, at));
        let mut entries: Vec<_> =
            entries.into_iter().chain(diagonal).map(|(row, column)| (column, row)).collect();
        entries.sort_unstable();
        entries.dedup();
        Self {
            starts: (0..=size).map(|column| entries.partition_point(|entry| entry.0 < column)).collect(),
            rows: entries.iter().map(|entry| entry.1).collect(),
            order: by_least_degree(size, &entries),
        }
    }

    pub fn size(&self) -> usize {
        self.order.len()
    }

    /// The places of a column's entries.
    pub fn column(&self, column: usize) -> Range<usize> {
        self.starts[column]..self.starts[column + 1]
    }

    pub fn place(&self, row: usize, column: usize) -> Option<usize> {
        Some(self.starts[column] + self.rows[self.column(column)].binary_search(&row).ok()?)
    }

    /// The row and the column of each entry.
    pub fn entries(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.size())
            .flat_map(move |column| self.rows[self.column(column)].iter().map(move |&row| (row, column)))
    }
}

fn by_least_degree(size: usize, entries: &[(usize, usize)]) -> Vec<usize> {
    let mut neighbours = vec![BTreeSet::new(); size];
    for &(a, b) in entries.iter().filter(|(a, b)| a != b) {
        neighbours[a].insert(b);
        neighbours[b].insert(a);
    }
    // Ties go to the column that has waited longest. Neighbouring steps of a solve are then independent,
    // so that the processor can overlap them.
    let mut keys: Vec<_> = (0..size).map(|at| (neighbours[at].len(), 0, at)).collect();
    let mut queue: BTreeSet<_> = keys.iter().copied().collect();
    let mut order = Vec::with_capacity(size);
    while let Some((degree, _, next)) = queue.pop_first() {
        order.push(next);
        // What is left is about dense, so any order will do.
        if 2 * degree > queue.len() {
            order.extend(queue.iter().map(|key| key.2));
            break;
        }
        let clique = std::mem::take(&mut neighbours[next]);
        for &member in &clique {
            queue.remove(&keys[member]);
            neighbours[member].remove(&next);
            neighbours[member].extend(clique.iter().filter(|&&other| other != member));
            keys[member] = (neighbours[member].len(), order.len(), member);
            queue.insert(keys[member]);
        }
    }
    order
}

/// An entry of a factor: solving subtracts `factor` times item `from` from item `to`.
#[derive(Clone, Copy)]
struct Update<T> {
    to: u32,
    from: u32,
    factor: T,
}

/// Both factors have ones on the diagonal, and are indexed by the rows of the matrix.
pub struct Factors<T> {
    lower: Vec<Update<T>>,
    upper: Vec<Update<T>>,
    /// For each column, the row of its pivot, and the inverse of that.
    pivots: Vec<usize>,
    inverses: Vec<T>,
    is_on_diagonal: bool,
}

impl<T: Number> Factors<T> {
    /// Fails with a column that depends on the others.
    pub fn new(pattern: &Pattern, entries: &[T]) -> Result<Self, usize> {
        let size = pattern.size();
        let mut row_sizes = vec![f64::MIN_POSITIVE; size];
        pattern.rows.iter().zip(entries).for_each(|(&row, entry)| row_sizes[row] += entry.size());
        let (mut lower, mut upper) = (Vec::with_capacity(entries.len()), Vec::with_capacity(entries.len()));
        let (mut pivots, mut inverses) = (vec![0; size], vec![T::ZERO; size]);
        // For each row that has a pivot, the part of `lower` below that.
        let mut below: Vec<Option<Range<usize>>> = vec![None; size];
        let (mut work, mut seen_in) = (vec![T::ZERO; size], vec![UNUSED; size]);
        let (mut reached, mut path) = (Vec::new(), Vec::new());
        for &column in &pattern.order {
            // The rows that fill in, each after all that it changes.
            for place in pattern.column(column) {
                let mut next = Some(pattern.rows[place]);
                work[pattern.rows[place]] = entries[place];
                loop {
                    if let Some(row) = next.filter(|&row| seen_in[row] != column) {
                        seen_in[row] = column;
                        path.push((row, below[row].clone().unwrap_or_default()));
                    }
                    let Some((row, rest)) = path.last_mut() else { break };
                    next = rest.next().map(|at| &lower[at]).map(|update: &Update<T>| update.to as usize);
                    if next.is_none() {
                        reached.push(*row);
                        path.pop();
                    }
                }
            }
            let (mut best, mut best_size, mut diagonal_size) = (column, 0.0, 0.0);
            for &row in reached.iter().rev() {
                if let Some(range) = below[row].clone() {
                    for update in &lower[range] {
                        work[update.to as usize] =
                            work[update.to as usize].minus(update.factor.times(work[row]));
                    }
                    continue;
                }
                let size = work[row].size() / row_sizes[row];
                if row == column {
                    diagonal_size = size;
                }
                if size > best_size {
                    (best, best_size) = (row, size);
                }
            }
            if best_size == 0.0 {
                return Err(column);
            }
            let pivot = if diagonal_size >= DIAGONAL_SHARE * best_size { column } else { best };
            let (inverse, first) = (work[pivot].inverse(), lower.len());
            for row in reached.drain(..) {
                let factor = std::mem::replace(&mut work[row], T::ZERO).times(inverse);
                if row != pivot {
                    let half = if below[row].is_some() { &mut upper } else { &mut lower };
                    half.push(Update { to: row as u32, from: pivot as u32, factor });
                }
            }
            below[pivot] = Some(first..lower.len());
            (pivots[column], inverses[column]) = (pivot, inverse);
        }
        let is_on_diagonal = pivots.iter().copied().eq(0..size);
        Ok(Self { lower, upper, pivots, inverses, is_on_diagonal })
    }

    /// Turns the right-hand side into the solution. `combine(a, factor, b)` is `a - factor * b` if there is
    /// an `a`, and else `factor * b`.
    #[inline]
    pub fn solve_with<V: Copy>(&self, items: &mut [V], mut combine: impl FnMut(Option<V>, T, V) -> V) {
        let mut apply = |&Update { to, from, factor }: &Update<T>| {
            items[to as usize] = combine(Some(items[to as usize]), factor, items[from as usize]);
        };
        self.lower.iter().for_each(&mut apply);
        self.upper.iter().rev().for_each(&mut apply);
        if self.is_on_diagonal {
            return items
                .iter_mut()
                .zip(&self.inverses)
                .for_each(|(item, &inverse)| *item = combine(None, inverse, *item));
        }
        let moved = items.to_vec();
        for ((item, &inverse), &row) in items.iter_mut().zip(&self.inverses).zip(&self.pivots) {
            *item = combine(None, inverse, moved[row]);
        }
    }
}

impl Factors<f64> {
    pub fn solve(&self, items: &mut [f64]) {
        self.solve_with(items, |a, factor, b| a.map_or(factor * b, |a| a - factor * b));
    }

    pub fn solve_transposed(&self, items: &mut [f64]) {
        let given = items.to_vec();
        for ((given, inverse), &row) in given.iter().zip(&self.inverses).zip(&self.pivots) {
            items[row] = inverse * given;
        }
        for &Update { to, from, factor } in self.upper.iter().chain(self.lower.iter().rev()) {
            items[from as usize] -= factor * items[to as usize];
        }
    }
}
