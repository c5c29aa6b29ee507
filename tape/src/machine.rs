//! Evaluating a tape at one instant.

use crate::lu::Factors;
use crate::{Inputs, Instruction, Mode, Register, Relation, Tape, Unary};
use std::collections::HashSet;
use std::rc::Rc;

/// As a share of the time.
const RECENT: f64 = 1e-6;
const ROUNDING: f64 = 16.0 * f64::EPSILON;

/// Why there are no values. All but `Loop` hold a slot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    /// The loop of this number is singular, or Newton's method did not converge on it.
    Loop(usize),
    NotFinite(usize),
    RateNotFinite(usize),
    /// No value of this mode agrees with what follows from it.
    Unsettled(usize),
    Guard(usize),
}

pub struct Machine {
    pub tape: Rc<Tape>,
    pub time: f64,
    pub slots: Vec<f64>,
    /// The first loop that failed since this was cleared.
    pub failure: Option<Failure>,
    pub(crate) registers: Vec<f64>,
    /// All zero between sweeps.
    pub(crate) adjoints: Vec<f64>,
    pub(crate) factors: Vec<Option<Factors<f64>>>,
}

impl Machine {
    /// `slots` has one value for each of the program's names.
    pub fn new(tape: Rc<Tape>, time: f64, slots: Vec<f64>) -> Self {
        let registers = vec![0.0; tape.program.code.len()];
        let factors = tape.program.loops.iter().map(|_| None).collect();
        Self { tape, time, slots, failure: None, registers, adjoints: Vec::new(), factors }
    }

    #[inline]
    pub fn get(&self, register: Register) -> f64 {
        self.registers[register as usize]
    }

    /// Computes these registers, with the modes as they are held.
    pub fn run(&mut self, registers: impl IntoIterator<Item = Register>) {
        let tape = self.tape.clone();
        for register in registers {
            self.registers[register as usize] = match tape.instruction(register) {
                Instruction::Constant(value) => value,
                Instruction::Time => self.time,
                Instruction::Slot(slot) | Instruction::Guess(slot) => self.slots[slot as usize],
                Instruction::Unary(Unary::Negate, a) => -self.get(a),
                Instruction::Unary(operation, a) => operation.apply(self.get(a)),
                Instruction::Binary(operation, a, b) => operation.apply(self.get(a), self.get(b)),
                Instruction::Choose(condition, a, b) => {
                    self.get(if self.get(condition) != 0.0 { a } else { b })
                }
                Instruction::Solve(number) => {
                    self.solve(number as usize, register);
                    continue;
                }
                Instruction::Root(_) => continue,
            };
        }
    }

    pub fn run_all(&mut self) {
        self.failure = None;
        self.run(0..self.registers.len() as Register);
    }

    /// The value that a mode should have, if it holds another. A relation of time alone has the value of
    /// the moment after, so that `time > 1` becomes true at 1 and not at the next float.
    pub fn change(&mut self, mode: &Mode) -> Option<f64> {
        let [a, b] = mode.sides.map(|side| self.get(side));
        let mut value = mode.relation.apply(a, b);
        let is_tie = if mode.relation == Relation::Floor { value == a - b } else { a == b };
        if is_tie && self.tape.mode_inputs(mode) == Inputs::TIME {
            let slope = self.motion(mode).0;
            match mode.relation {
                Relation::Less | Relation::AtMost if slope.abs() > 0.0 => value = f64::from(slope < 0.0),
                Relation::Floor if slope < 0.0 => value -= 1.0,
                _ => {}
            }
        }
        let held = self.slots[mode.slot];
        (value != held && !(value.is_nan() && held.is_nan()) && !self.is_flicker(mode)).then_some(value)
    }

    /// Whether a mode has only just changed, and its sides are still within rounding of one another.
    fn is_flicker(&mut self, mode: &Mode) -> bool {
        let is_computed = |side| {
            self.tape.inputs(side) != Inputs::NONE
                && !matches!(self.tape.instruction(side), Instruction::Slot(_) | Instruction::Time)
        };
        let age = self.time - self.slots[mode.slot + 1];
        if age > RECENT * self.time.abs() || !mode.sides.into_iter().any(is_computed) {
            return false;
        }
        let gap = self.get(mode.sides[0]) - self.get(mode.sides[1]);
        let gap = if mode.relation == Relation::Floor { gap - gap.round() } else { gap };
        let (rate, size) = self.motion(mode);
        size.is_finite() && gap.abs() < ROUNDING * size && rate.abs() * age < 100.0 * ROUNDING * size
    }

    /// How fast the gap between a mode's sides changes, and the size of the numbers that it comes from.
    pub fn motion(&mut self, mode: &Mode) -> (f64, f64) {
        let (mut rate, mut size) = (0.0, self.get(mode.sides[0]).abs() + self.get(mode.sides[1]).abs());
        for (input, slope) in
            self.gradient(&[(mode.sides[0], 1.0), (mode.sides[1], -1.0)], Inputs::TIME_OR_STATES)
        {
            let state = self.tape.state_number(input).map(|number| self.tape.program.states[number]);
            rate += slope * state.map_or(1.0, |state| self.get(state.register));
            size += (slope * self.get(input)).abs();
        }
        (rate, size)
    }

    /// Runs everything until the modes agree with their relations.
    pub fn update_modes(&mut self) -> Result<(), Failure> {
        let tape = self.tape.clone();
        let modes = &tape.program.modes;
        let (mut seen, mut at_once) = (HashSet::new(), usize::MAX);
        let mut rounds = 0..100 + 10 * modes.len();
        loop {
            self.run_all();
            let changes = modes.iter().filter_map(|mode| Some((mode.slot, self.change(mode)?)));
            let changes: Vec<_> = changes.take(at_once).collect();
            let Some(&(first, _)) = changes.first() else { return Ok(()) };
            changes.into_iter().for_each(|(slot, value)| self.slots[slot] = value);
            let is_new =
                seen.insert(modes.iter().map(|mode| self.slots[mode.slot].to_bits()).collect::<Vec<_>>());
            if rounds.next().is_none() || (!is_new && at_once == 1) {
                return Err(self.failure.unwrap_or(Failure::Unsettled(first)));
            }
            // Ideal diodes can go round in circles when all switch at once, but not one by one.
            if !is_new {
                at_once = 1;
                seen.clear();
            }
        }
    }

    /// Copies the dependent variables to their slots, after everything has run.
    pub fn store(&mut self) -> Result<(), Failure> {
        let tape = self.tape.clone();
        let program = &tape.program;
        for output in &program.outputs {
            // Adding 0 turns -0 into 0.
            self.slots[output.slot] = self.get(output.register) + 0.0;
        }
        if let Some(guard) = program.guards.iter().find(|guard| self.get(guard.register) != 0.0) {
            return Err(Failure::Guard(guard.slot));
        }
        if let Some(state) = program.states.iter().find(|state| !self.slots[state.slot].is_finite()) {
            return Err(Failure::NotFinite(state.slot));
        }
        self.failure.map_or(Ok(()), Err)?;
        // A discrete input may be infinite, as the time of an event that never comes is.
        let is_input = |register| matches!(tape.instruction(register), Instruction::Slot(_));
        match program.outputs.iter().find(|it| !self.get(it.register).is_finite() && !is_input(it.register)) {
            Some(output) => Err(Failure::NotFinite(output.slot)),
            None => self.check_rates(),
        }
    }

    pub fn check_rates(&self) -> Result<(), Failure> {
        match self.tape.program.states.iter().find(|state| !self.get(state.register).is_finite()) {
            Some(state) => Err(self.failure.unwrap_or(Failure::RateNotFinite(state.slot))),
            None => Ok(()),
        }
    }

    /// Makes every slot agree with the states and the discrete inputs.
    pub fn settle(&mut self) -> Result<(), Failure> {
        self.update_modes()?;
        self.store()
    }
}
