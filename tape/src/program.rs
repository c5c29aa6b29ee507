//! The tape as data.

use crate::{Binary, Relation, Unary};

/// Instruction `n` computes register `n`, from earlier registers only.
pub type Register = u32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Instruction {
    Constant(f64),
    Time,
    /// Reads a state, a discrete input or a mode.
    Slot(u32),
    /// An unknown of a loop while it is being solved. The slot keeps the last solution.
    Guess(u32),
    Unary(Unary, Register),
    Binary(Binary, Register, Register),
    Choose(Register, Register, Register),
    /// Solves the loop of this number. One `Root` for each unknown follows.
    Solve(u32),
    /// An unknown as the `Solve` in this register found it.
    Root(Register),
}

/// Equations that are solved together at run time. Residual `n` is matched to guess `n`.
#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    /// The guesses are consecutive. The code from them to the `Solve` computes the residuals.
    pub first_guess: Register,
    pub residuals: Vec<Register>,
    pub is_linear: bool,
}

/// A relation whose value is held in a slot between events, so that the solver sees smooth equations.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mode {
    pub relation: Relation,
    /// The two slots after it hold the times of its last change and of the one before.
    pub slot: usize,
    pub sides: [Register; 2],
}

impl Mode {
    /// What the slots of a mode hold at first: false, and two changes long ago.
    pub const START: [f64; 3] = [0.0, -1e300, -1e300];
}

/// A register that says something of a slot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Output {
    pub slot: usize,
    pub register: Register,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Program {
    /// The relative error allowed in one step, unless it is the default.
    pub tolerance: Option<f64>,
    /// One for each slot. A mode has the name of a variable in it.
    pub names: Vec<String>,
    pub code: Vec<Instruction>,
    pub loops: Vec<Loop>,
    /// The value of each dependent variable, in solving order.
    pub outputs: Vec<Output>,
    /// The derivative of each state.
    pub states: Vec<Output>,
    /// Each is true when the states no longer determine its variable.
    pub guards: Vec<Output>,
    pub modes: Vec<Mode>,
    pub event_slot: usize,
}

impl Program {
    /// The registers that an instruction reads.
    pub fn operands(&self, instruction: Instruction) -> impl Iterator<Item = Register> {
        let (direct, count, residuals): ([Register; 3], usize, &[Register]) = match instruction {
            Instruction::Unary(_, a) | Instruction::Root(a) => ([a, 0, 0], 1, &[]),
            Instruction::Binary(_, a, b) => ([a, b, 0], 2, &[]),
            Instruction::Choose(condition, a, b) => ([condition, a, b], 3, &[]),
            Instruction::Solve(number) => ([0; 3], 0, &self.loops[number as usize].residuals),
            _ => ([0; 3], 0, &[]),
        };
        direct.into_iter().take(count).chain(residuals.iter().copied())
    }

    /// Whether every number in it refers to something of the right kind, so that it is safe to run.
    pub(crate) fn is_sound(&self) -> bool {
        let has_slot = |slot: usize| slot < self.names.len();
        let has_register = |register: Register| (register as usize) < self.code.len();
        let mut solves = 0;
        let is_code_sound = self.code.iter().enumerate().all(|(at, &instruction)| {
            let is_in_place = match instruction {
                Instruction::Slot(slot) | Instruction::Guess(slot) => has_slot(slot as usize),
                Instruction::Solve(number) => {
                    solves += 1;
                    number as usize == solves - 1
                        && self.loops.get(solves - 1).is_some_and(|found| self.is_loop_sound(found, at))
                }
                Instruction::Root(solve) => self.loops.get(solves.wrapping_sub(1)).is_some_and(|last| {
                    self.code.get(solve as usize) == Some(&Instruction::Solve(solves as u32 - 1))
                        && at <= solve as usize + last.residuals.len()
                }),
                _ => true,
            };
            is_in_place && self.operands(instruction).all(|operand| (operand as usize) < at)
        });
        is_code_sound
            && solves == self.loops.len()
            && has_slot(self.event_slot)
            && self.tolerance.is_none_or(|tolerance| Self::TOLERANCES.contains(&tolerance))
            && [&self.outputs, &self.states, &self.guards]
                .into_iter()
                .flatten()
                .all(|output| has_slot(output.slot) && has_register(output.register))
            && self
                .modes
                .iter()
                .all(|mode| has_slot(mode.slot + 2) && mode.sides.into_iter().all(has_register))
    }

    /// The tolerances that a program may ask for.
    pub const TOLERANCES: std::ops::RangeInclusive<f64> = 1e-13..=0.1;

    fn is_loop_sound(&self, found: &Loop, solve: usize) -> bool {
        let (first, size) = (found.first_guess as usize, found.residuals.len());
        let all = |range: std::ops::Range<usize>, test: &dyn Fn(&Instruction) -> bool| {
            self.code.get(range).is_some_and(|code| code.iter().all(test))
        };
        size > 0
            && all(first..first + size, &|it| matches!(it, Instruction::Guess(_)))
            && all(first + size..solve, &|it| !matches!(it, Instruction::Guess(_) | Instruction::Solve(_)))
            && all(solve + 1..solve + 1 + size, &|it| *it == Instruction::Root(solve as Register))
    }
}
