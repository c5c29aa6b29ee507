//! Solving a loop: by one elimination if it is linear, and else by a damped Newton's method.

use crate::lu::Factors;
use crate::{Failure, Machine, Register};
use std::ops::Range;

const MAX_ITERATIONS: usize = 200;
const SMALLEST_DAMPING: f64 = 1e-14;
/// Convergence is quadratic, so what is left after a correction this small is rounding.
const SMALL_CORRECTION: f64 = 1e-9;
/// Where a guess fails, as 0 does for a square, these are added to it in turn.
const NUDGES: [f64; 4] = [0.0, 1e-3, 1.0, -1.0];

fn largest(items: &[f64]) -> f64 {
    items
        .iter()
        .fold(0.0, |largest, item| if item.is_nan() { f64::INFINITY } else { item.abs().max(largest) })
}

/// A loop, with the registers of its guesses and of the `Solve`.
struct Site {
    number: usize,
    guesses: Range<usize>,
    solve: Register,
}

impl Machine {
    /// Fills the roots after the register `solve`, with NaN if there are none.
    pub(crate) fn solve(&mut self, number: usize, solve: Register) {
        let tape = self.tape.clone();
        let found = &tape.program.loops[number];
        let (first, size) = (found.first_guess as usize, found.residuals.len());
        let site = Site { number, guesses: first..first + size, solve };
        let roots = if found.is_linear {
            let residuals = self.residuals(&site, &vec![0.0; size]);
            self.factor(&site).map(|factors| correction(factors, residuals))
        } else {
            NUDGES.into_iter().find_map(|nudge| {
                let guesses = tape.unknowns(number).enumerate();
                let nudged =
                    guesses.map(|(at, slot)| self.slots[slot] + nudge * (1.0 + at as f64 / size as f64));
                self.newton(&site, nudged.collect())
            })
        };
        match &roots {
            Some(roots) => {
                // A later sweep needs the loop's code at the solution.
                self.residuals(&site, roots);
                tape.unknowns(number).zip(roots).for_each(|(slot, &root)| self.slots[slot] = root);
            }
            None => self.failure = self.failure.or(Some(Failure::Loop(number))),
        }
        let roots = roots.unwrap_or_else(|| vec![f64::NAN; size]);
        self.registers[solve as usize + 1..][..size].copy_from_slice(&roots);
    }

    fn newton(&mut self, site: &Site, mut point: Vec<f64>) -> Option<Vec<f64>> {
        let mut residuals = self.residuals(site, &point);
        for _ in 0..MAX_ITERATIONS {
            let Some(factors) = self.factor(site) else {
                return (largest(&residuals) == 0.0).then_some(point);
            };
            let step = correction(factors, residuals);
            let (length, scale) = (largest(&step), largest(&point));
            let moved = |damping: f64| point.iter().zip(&step).map(|(at, by)| at + damping * by).collect();
            let is_small =
                |(at, by): (&f64, &f64)| by.abs() <= SMALL_CORRECTION * (at.abs() + 1e-6 * scale + 1e-20);
            if point.iter().zip(&step).all(is_small) {
                return Some(moved(1.0));
            }
            let mut damping = 1.0;
            (point, residuals) = loop {
                let trial: Vec<f64> = moved(damping);
                let residuals = self.residuals(site, &trial);
                // Progress is measured in the unknowns, so the units of the equations do not matter.
                if largest(&correction(self.factors[site.number].as_ref()?, residuals.clone())) < length {
                    break (trial, residuals);
                }
                if length <= SMALL_CORRECTION * scale + 1e-14 {
                    return Some(point);
                }
                damping /= 2.0;
                if damping < SMALLEST_DAMPING {
                    return None;
                }
            };
        }
        None
    }

    fn residuals(&mut self, site: &Site, point: &[f64]) -> Vec<f64> {
        self.registers[site.guesses.clone()].copy_from_slice(point);
        self.run(site.guesses.end as Register..site.solve);
        self.tape.program.loops[site.number].residuals.iter().map(|&residual| self.get(residual)).collect()
    }

    fn factor(&mut self, site: &Site) -> Option<&Factors<f64>> {
        let tape = self.tape.clone();
        let jacobian = &tape.loop_jacobians[site.number];
        self.factors[site.number] = Factors::new(&jacobian.pattern, &jacobian.evaluate(self)).ok();
        self.factors[site.number].as_ref()
    }
}

fn correction(factors: &Factors<f64>, mut residuals: Vec<f64>) -> Vec<f64> {
    residuals.iter_mut().for_each(|residual| *residual = -*residual);
    factors.solve(&mut residuals);
    residuals
}
