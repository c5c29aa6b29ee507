//! Matches equations to unknowns, and says which are at fault where that fails.

use crate::flat::Flat;
use crate::{Problem, distinct};

/// Between rows, the equations, and columns, the unknowns.
pub struct Matching {
    pub row_of: Vec<Option<usize>>,
    pub column_of: Vec<Option<usize>>,
    /// For each column, the search that last reached it, and from which row.
    reached: Vec<(usize, usize)>,
    searches: usize,
}

impl Matching {
    pub fn new(rows: usize, columns: usize) -> Self {
        Self {
            row_of: vec![None; columns],
            column_of: vec![None; rows],
            reached: vec![(0, 0); columns],
            searches: 0,
        }
    }

    /// Finds a column for `start`, moving others if need be. Fails with the rows that compete for too few.
    pub fn augment<I: Iterator<Item = usize>>(
        &mut self,
        start: usize,
        columns: impl Fn(usize) -> I,
    ) -> Result<(), Vec<usize>> {
        self.searches += 1;
        let (mut rows, mut next) = (vec![start], 0);
        while let Some(&row) = rows.get(next) {
            next += 1;
            for column in columns(row) {
                if self.reached[column].0 == self.searches {
                    continue;
                }
                self.reached[column] = (self.searches, row);
                let Some(owner) = self.row_of[column] else {
                    let mut free = Some(column);
                    while let Some(column) = free {
                        let row = self.reached[column].1;
                        self.row_of[column] = Some(row);
                        free = self.column_of[row].replace(column);
                    }
                    return Ok(());
                };
                rows.push(owner);
            }
        }
        Err(rows)
    }
}

/// Which unknowns each equation holds.
pub struct Incidence {
    pub rows: Vec<Vec<usize>>,
    /// The equation of the system that each row comes from.
    pub sources: Vec<usize>,
    /// The variable that each column comes from.
    pub variables: Vec<usize>,
}

impl Incidence {
    /// The column of each row.
    pub fn match_all(&self, flat: &Flat) -> Result<Vec<usize>, Problem> {
        let mut matching = Matching::new(self.rows.len(), self.variables.len());
        let mut order: Vec<_> = (0..self.rows.len()).collect();
        order.sort_by_key(|&row| self.rows[row].len());
        // No later path leads through the rows of a failed search, so they are searched once.
        let mut is_surplus = vec![false; self.rows.len()];
        for row in order {
            let columns =
                |row: usize| if is_surplus[row] { &[][..] } else { &self.rows[row] }.iter().copied();
            if let Err(rows) = matching.augment(row, columns) {
                rows.into_iter().for_each(|row| is_surplus[row] = true);
            }
        }
        if matching.row_of.iter().chain(&matching.column_of).all(Option::is_some) {
            return Ok(matching.column_of.into_iter().flatten().collect());
        }
        let surplus: Vec<_> = (0..self.rows.len()).filter(|&row| is_surplus[row]).collect();
        Err(self.problem(flat, &matching, &surplus))
    }

    /// The columns that some largest matching leaves free, and the rows that hold them.
    fn undetermined(&self, matching: &Matching) -> (Vec<usize>, Vec<usize>) {
        let mut rows_of = vec![Vec::new(); self.variables.len()];
        for (row, columns) in self.rows.iter().enumerate() {
            columns.iter().for_each(|&column| rows_of[column].push(row));
        }
        let mut pending: Vec<_> =
            (0..rows_of.len()).filter(|&column| matching.row_of[column].is_none()).collect();
        let (mut columns, mut is_reached) = (Vec::new(), vec![false; self.rows.len()]);
        while let Some(column) = pending.pop() {
            columns.push(column);
            for &row in &rows_of[column] {
                if !std::mem::replace(&mut is_reached[row], true) {
                    pending.extend(matching.column_of[row]);
                }
            }
        }
        (columns, (0..self.rows.len()).filter(|&row| is_reached[row]).collect())
    }

    /// From the two outer parts of the Dulmage-Mendelsohn decomposition.
    fn problem(&self, flat: &Flat, matching: &Matching, surplus: &[usize]) -> Problem {
        let (free, short) = self.undetermined(matching);
        let crowded = distinct(surplus.iter().flat_map(|&row| self.rows[row].iter().copied()));
        let names = |columns: &[usize]| flat.enumerate(columns.iter().map(|&column| self.variables[column]));
        let equations = |count: usize| match count {
            0 => "no equation".to_owned(),
            1 => "1 equation".to_owned(),
            _ => format!("{count} equations"),
        };
        let under = format!("under-determined: {} for {}", equations(short.len()), names(&free));
        let over = match crowded[..] {
            [] => format!("over-determined: {} with no unknown to solve for", equations(surplus.len())),
            _ => format!("over-determined: {} for {}", equations(surplus.len()), names(&crowded)),
        };
        let (message, hint) = match (free.len() - short.len(), surplus.len() - crowded.len()) {
            (missing, 0) => {
                (under, format!("add {}, or look for a port that is not connected", equations(missing)))
            }
            (0, extra) => (over, format!("remove {}", equations(extra))),
            _ => (format!("{under}; and {over}"), SINGULAR_HINT.to_owned()),
        };
        Problem::new(
            format!("the system is {message}"),
            &hint,
            short.iter().chain(surplus).map(|&row| self.sources[row]),
            free.iter().chain(&crowded).map(|&column| self.variables[column]),
        )
    }
}

pub const SINGULAR_HINT: &str = "an equation repeats or contradicts others, and one is missing; a circuit needs a ground, and no loop of sources";
