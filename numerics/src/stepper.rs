//! Takes the steps of a stretch. They follow from its start alone, whatever is asked of it.

use crate::model::Model;
use crate::rates::Rates;
use crate::solver::{Settings, Solver};
use crate::trouble::Trouble;
use graphwright_tape::Machine;
use std::cell::RefCell;
use std::rc::Rc;

/// States down to this size are computed to the relative tolerance.
const SMALL_STATE: f64 = 1e-9;
const LARGEST_STATE: f64 = 1e100;
/// After a failure the absolute tolerances are loosened by this factor, so many times on a stretch.
const LOOSENING: (f64, usize) = (1e4, 2);
/// How many steps pass between looks at stiffness and rounding.
const REVIEW: usize = 24;
/// So many steps must add this share to the time since the start.
const LEAST_PROGRESS: (usize, f64) = (100_000, 1e-4);
/// The first step where there are no states, and the growth of the next ones.
const FREE_STEP: (f64, f64) = (1e-6, 4.0);

pub struct Stepper {
    model: Rc<Model>,
    rates: Rc<RefCell<Rates>>,
    settings: Settings,
    /// None before the first step, and where there are no states.
    solver: Option<Solver>,
    start: f64,
    /// The ends of the last step, in time since the start.
    span: [f64; 2],
    /// The states at its end.
    states: Vec<f64>,
    /// The solutions of the nonlinear loops at its ends.
    guesses: [Vec<f64>; 2],
    pub steps: usize,
    loosenings: usize,
    milestone: f64,
}

impl Stepper {
    pub fn new(model: &Rc<Model>, start: f64, values: &[f64]) -> Self {
        let states: Vec<_> = model.tape.program.states.iter().map(|state| values[state.slot]).collect();
        let guesses: Vec<_> = model.guesses.iter().map(|&slot| values[slot]).collect();
        let absolute = vec![model.tolerance * SMALL_STATE; states.len()];
        Self {
            model: model.clone(),
            rates: Rc::new(RefCell::new(Rates::new(model.clone(), start, values))),
            settings: Settings { is_stiff: false, relative: model.tolerance, absolute },
            solver: None,
            start,
            span: [0.0; 2],
            states,
            guesses: [guesses.clone(), guesses],
            steps: 0,
            loosenings: 0,
            milestone: 0.0,
        }
    }

    /// The times at which the last step began and ended.
    pub fn span(&self) -> [f64; 2] {
        self.span.map(|elapsed| self.start + elapsed)
    }

    /// Puts `time`, which is within the last step, and the states and guesses for it into a machine.
    pub fn load(&mut self, time: f64, machine: &mut Machine) {
        machine.time = time;
        if let Some(solver) = &mut self.solver {
            let states = solver.interpolate((time - self.start).clamp(self.span[0], self.span[1]));
            self.model
                .tape
                .program
                .states
                .iter()
                .zip(states)
                .for_each(|(state, &it)| machine.slots[state.slot] = it);
        }
        self.model
            .guesses
            .iter()
            .zip(&self.guesses[0])
            .for_each(|(&slot, &guess)| machine.slots[slot] = guess);
    }

    /// After a failure it can only tell its span.
    pub fn step(&mut self) -> Result<(), Trouble> {
        let end = if self.states.is_empty() {
            let step = ((self.span[1] - self.span[0]) * FREE_STEP.1).max(FREE_STEP.0);
            self.span[1] + self.limit(step).max(4.0 * f64::EPSILON * self.span[1])
        } else {
            self.integrate()?
        };
        (self.span, self.steps) = ([self.span[1], end], self.steps + 1);
        if !self.model.guesses.is_empty() {
            let mut rates = self.rates.borrow_mut();
            rates.load(end, &self.states);
            rates.machine.run_all();
            self.guesses.swap(0, 1);
            self.guesses[1] = self.model.guesses.iter().map(|&slot| rates.machine.slots[slot]).collect();
        }
        Ok(())
    }

    fn limit(&self, step: f64) -> f64 {
        self.model.signals.limit(&mut self.rates.borrow_mut().machine, self.start + self.span[1], step)
    }

    /// Moves the states on, and gives their new time.
    fn integrate(&mut self) -> Result<f64, Trouble> {
        let elapsed = self.span[1];
        if self.steps > 0 && self.steps.is_multiple_of(REVIEW) {
            self.review();
        }
        if self.steps % LEAST_PROGRESS.0 == LEAST_PROGRESS.0 - 1 {
            if elapsed - self.milestone < LEAST_PROGRESS.1 * elapsed {
                return Err(Trouble::Crawling(self.fastest_state()));
            }
            self.milestone = elapsed;
        }
        loop {
            self.rates.borrow_mut().failure = None;
            let solver = self.solver.take();
            if let Some(mut solver) =
                solver.or_else(|| Solver::new(self.rates.clone(), &self.settings, elapsed, &self.states))
                && solver.step(self.limit(solver.step_size()))
                && solver.elapsed() - elapsed > 4.0 * f64::EPSILON * elapsed
            {
                if let Some(at) =
                    solver.states().iter().position(|it| it.is_nan() || it.abs() > LARGEST_STATE)
                {
                    return Err(Trouble::Unbounded(self.model.tape.program.states[at].slot));
                }
                self.states.copy_from_slice(solver.states());
                return Ok(self.solver.insert(solver).elapsed());
            }
            if self.loosenings == LOOSENING.1 {
                let failure = self.rates.borrow().failure;
                return Err(
                    failure.map_or_else(|| Trouble::StepTooSmall(self.fastest_state()), Trouble::from)
                );
            }
            self.loosenings += 1;
            self.settings.absolute.iter_mut().for_each(|absolute| *absolute *= LOOSENING.0);
        }
    }

    fn current_rates(&self) -> Vec<f64> {
        let mut rates = vec![0.0; self.states.len()];
        self.rates.borrow_mut().evaluate(self.span[1], &self.states, &mut rates);
        rates
    }

    fn allowed_error(&self, at: usize) -> f64 {
        self.settings.absolute[at] + self.settings.relative * self.states[at].abs()
    }

    /// The slot of the state that changes fastest for its size.
    fn fastest_state(&self) -> usize {
        let rates = self.current_rates();
        let speed = |at: usize| rates[at].abs() / self.allowed_error(at);
        let fastest = (0..rates.len()).max_by(|&a, &b| speed(a).total_cmp(&speed(b)));
        self.model.tape.program.states[fastest.unwrap_or(0)].slot
    }

    /// Drops the solver if other settings would take longer steps.
    fn review(&mut self) {
        self.rates.borrow_mut().specialise();
        let ([begin, end], now) = (self.span, self.current_rates());
        let mut rates = self.rates.borrow_mut();
        // Accuracy alone would keep the steps of an explicit method well below this.
        let longest = (10.0 * libm::pow(self.settings.relative, 0.15)).min(2.5);
        if !self.settings.is_stiff && rates.fastest_rate(end, &self.states, &now) * (end - begin) > longest {
            (self.settings.is_stiff, self.solver) = (true, None);
        }
        // A state that is the small difference of large ones cannot be more precise than they are.
        let rounding = rates.rounding(end, &self.states, &now, end - begin, self.steps / REVIEW);
        if rounding.iter().enumerate().any(|(at, rounding)| 10.0 * rounding > self.allowed_error(at)) {
            self.settings
                .absolute
                .iter_mut()
                .zip(rounding)
                .for_each(|(it, rounding)| *it = it.max(1e3 * rounding));
            self.solver = None;
        }
    }
}
