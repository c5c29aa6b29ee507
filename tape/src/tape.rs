//! A program, with what follows from it.

use crate::{Instruction, Jacobian, Mode, Program, Register};
use std::collections::BinaryHeap;
use std::ops::BitOr;

/// What a register varies with between events.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inputs(u8);

impl Inputs {
    pub const NONE: Self = Self(0);
    pub const TIME: Self = Self(1);
    pub const STATES: Self = Self(2);
    pub const TIME_OR_STATES: Self = Self(3);
    /// The unknowns of the loop in whose code it stands.
    pub const GUESSES: Self = Self(4);

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Inputs {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

pub struct Tape {
    pub program: Program,
    inputs: Vec<Inputs>,
    /// For each slot, its place among the states.
    state_numbers: Vec<Option<usize>>,
    /// Of each loop's residuals by its guesses.
    pub(crate) loop_jacobians: Vec<Jacobian>,
}

impl Tape {
    pub fn new(program: Program) -> Self {
        let mut state_numbers = vec![None; program.names.len()];
        for (number, state) in program.states.iter().enumerate() {
            state_numbers[state.slot] = Some(number);
        }
        let mut inputs: Vec<Inputs> = Vec::with_capacity(program.code.len());
        for &instruction in &program.code {
            let inherited =
                program.operands(instruction).fold(Inputs::NONE, |all, it| all | inputs[it as usize]);
            inputs.push(match instruction {
                Instruction::Time => Inputs::TIME,
                Instruction::Slot(slot) if state_numbers[slot as usize].is_some() => Inputs::STATES,
                Instruction::Guess(_) => Inputs::GUESSES,
                Instruction::Solve(_) => Inputs(inherited.0 & Inputs::TIME_OR_STATES.0),
                _ => inherited,
            });
        }
        let mut tape = Self { program, inputs, state_numbers, loop_jacobians: Vec::new() };
        tape.loop_jacobians = (tape.program.loops.iter())
            .map(|found| {
                let column =
                    |register: Register| register.checked_sub(found.first_guess).map(|it| it as usize);
                Jacobian::new(&tape, &found.residuals, Inputs::GUESSES, column)
            })
            .collect();
        tape
    }

    pub fn instruction(&self, register: Register) -> Instruction {
        self.program.code[register as usize]
    }

    pub fn inputs(&self, register: Register) -> Inputs {
        self.inputs[register as usize]
    }

    pub fn mode_inputs(&self, mode: &Mode) -> Inputs {
        self.inputs(mode.sides[0]) | self.inputs(mode.sides[1])
    }

    /// The place among the states of the one that `register` reads.
    pub fn state_number(&self, register: Register) -> Option<usize> {
        match self.instruction(register) {
            Instruction::Slot(slot) => self.state_numbers[slot as usize],
            _ => None,
        }
    }

    /// The registers that `roots` need and that vary with `inputs`, in the order of the code.
    pub fn cone(&self, roots: impl IntoIterator<Item = Register>, inputs: Inputs) -> Vec<Register> {
        let varies = |register: &Register| self.inputs(*register).meets(inputs);
        let mut pending: BinaryHeap<_> = roots.into_iter().filter(varies).collect();
        let mut cone = Vec::new();
        while let Some(register) = pending.pop() {
            if cone.last() != Some(&register) {
                cone.push(register);
                pending.extend(self.program.operands(self.instruction(register)).filter(varies));
            }
        }
        cone.reverse();
        cone
    }

    /// The slots of a loop's unknowns.
    pub fn unknowns(&self, number: usize) -> impl Iterator<Item = usize> {
        let found = &self.program.loops[number];
        let guesses = &self.program.code[found.first_guess as usize..][..found.residuals.len()];
        guesses.iter().filter_map(|guess| match guess {
            Instruction::Guess(slot) => Some(*slot as usize),
            _ => None,
        })
    }

    pub fn enumerate(&self, slots: impl IntoIterator<Item = usize>) -> String {
        crate::enumerate(slots.into_iter().map(|slot| self.program.names[slot].as_str()))
    }
}
