//! The derivatives of the states on one stretch, as a function of the states and of the time since its start.

use crate::affine::Affine;
use crate::model::Model;
use graphwright_tape::{Failure, Machine};
use std::rc::Rc;

/// Stands for a derivative that is undefined. The solver rejects a step with it, and would accept NaN.
const REJECTED: f64 = 1e150;
/// The relative change in the states from which differences are taken.
const PROBE: f64 = 1e-8;

pub struct Rates {
    pub model: Rc<Model>,
    pub machine: Machine,
    pub start: f64,
    /// Why derivatives were last undefined.
    pub failure: Option<Failure>,
    /// The sizes on the diagonal of the last Jacobian.
    damping: Vec<f64>,
    affine: Option<Affine>,
}

impl Rates {
    pub fn new(model: Rc<Model>, start: f64, values: &[f64]) -> Self {
        let mut machine = Machine::new(model.tape.clone(), start, values.to_vec());
        machine.run_all();
        Self {
            damping: vec![0.0; model.tape.program.states.len()],
            model,
            machine,
            start,
            failure: None,
            affine: None,
        }
    }

    pub fn load(&mut self, elapsed: f64, states: &[f64]) {
        (self.machine.time, self.machine.failure) = (self.start + elapsed, None);
        for (state, &value) in self.model.tape.program.states.iter().zip(states) {
            self.machine.slots[state.slot] = value;
        }
    }

    /// Hands `read` a machine that has computed the derivatives.
    fn with<T>(&mut self, elapsed: f64, states: &[f64], read: impl FnOnce(&mut Machine) -> T) -> Option<T> {
        self.load(elapsed, states);
        self.machine.run(self.model.rates.iter().copied());
        let Err(failure) = self.machine.check_rates() else { return Some(read(&mut self.machine)) };
        // A step must be able to cross an event beyond which the held branch is undefined.
        let mut beyond = Machine::new(self.model.tape.clone(), self.machine.time, self.machine.slots.clone());
        if !self.model.watched.is_empty() && beyond.update_modes().and_then(|()| beyond.check_rates()).is_ok()
        {
            return Some(read(&mut beyond));
        }
        self.failure = Some(failure);
        None
    }

    /// Makes evaluation faster, at the cost of about ten.
    pub fn specialise(&mut self) {
        if self.affine.is_none() {
            let mut machine = Machine::new(self.model.tape.clone(), self.start, self.machine.slots.clone());
            self.model.tape.program.states.iter().for_each(|state| machine.slots[state.slot] = 0.0);
            machine.run_all();
            self.affine = Some(Affine::new(&mut machine, &self.model.rates));
        }
    }

    /// Says whether it could.
    fn evaluate_quickly(&mut self, elapsed: f64, states: &[f64], rates: &mut [f64]) -> bool {
        if self.affine.as_ref().is_some_and(|affine| !affine.others.is_empty()) {
            self.load(elapsed, states);
        }
        let Some(affine) = &self.affine else { return false };
        self.machine.run(affine.code.iter().copied());
        affine.others.iter().for_each(|&(state, register)| rates[state] = self.machine.get(register));
        affine.evaluate(states, rates) && affine.others.iter().all(|other| rates[other.0].is_finite())
    }

    pub fn evaluate(&mut self, elapsed: f64, states: &[f64], rates: &mut [f64]) {
        if self.evaluate_quickly(elapsed, states, rates) {
            return;
        }
        let read = |machine: &mut Machine| {
            let states = &machine.tape.program.states;
            rates.iter_mut().zip(states).for_each(|(rate, state)| *rate = machine.get(state.register));
        };
        if self.with(elapsed, states, read).is_none() {
            rates.fill(REJECTED);
        }
    }

    /// In the order of the model's pattern. It only guides Newton's method, so 0 can stand for infinity.
    pub fn jacobian(&mut self, elapsed: f64, states: &[f64], entries: &mut [f64]) {
        let model = self.model.clone();
        let found =
            self.with(elapsed, states, |machine| model.jacobian().evaluate(machine)).unwrap_or_default();
        for (at, (row, column)) in model.jacobian().pattern.entries().enumerate() {
            entries[at] = found.get(at).copied().filter(|entry| entry.is_finite()).unwrap_or(0.0);
            if row == column {
                self.damping[row] = entries[at].abs();
            }
        }
    }

    /// How the derivatives differ from `rates` when each state is shifted. It is 0 where they are undefined.
    fn response(
        &mut self,
        elapsed: f64,
        states: &[f64],
        rates: &[f64],
        shift: impl Fn(usize) -> f64,
    ) -> Vec<f64> {
        let shifted: Vec<_> = states.iter().enumerate().map(|(at, state)| state + shift(at)).collect();
        let mut response = vec![0.0; states.len()];
        self.evaluate(elapsed, &shifted, &mut response);
        response.iter().zip(rates).map(|(&new, old)| if new == REJECTED { 0.0 } else { new - old }).collect()
    }

    /// About the size of the Jacobian's largest eigenvalue, by power iteration.
    pub fn fastest_rate(&mut self, elapsed: f64, states: &[f64], rates: &[f64]) -> f64 {
        let largest = |items: &[f64]| items.iter().fold(0.0, |largest: f64, item| largest.max(item.abs()));
        let reach = PROBE * largest(states).max(1e-20);
        let mut direction: Vec<_> = (0..states.len()).map(|at| scatter(at, 0)).collect();
        let mut gains = [0.0; 2];
        for _ in 0..6 {
            let length = largest(&direction);
            if length == 0.0 {
                return 0.0;
            }
            direction = self.response(elapsed, states, rates, |at| direction[at] / length * reach);
            gains = [gains[1], largest(&direction) / reach];
        }
        // An oscillator swaps its two states, whose units differ.
        (gains[0] * gains[1]).sqrt()
    }

    /// About how much rounding alone changes each state in a step. Each `attempt` probes another way.
    pub fn rounding(
        &mut self,
        elapsed: f64,
        states: &[f64],
        rates: &[f64],
        step: f64,
        attempt: usize,
    ) -> Vec<f64> {
        let response = self.response(elapsed, states, rates, |at| PROBE * scatter(at, attempt) * states[at]);
        let spans = self.damping.iter().map(|damping| step.min(1.0 / damping));
        response
            .iter()
            .zip(spans)
            .map(|(change, span)| change.abs() * (f64::EPSILON / PROBE) * span)
            .collect()
    }
}

/// Numbers from -1 to 1 with no pattern that a model would have.
fn scatter(at: usize, attempt: usize) -> f64 {
    2.0 * (((at + 1) * (attempt + 1)) as f64 * 0.618_033_988_749_895).fract() - 1.0
}
