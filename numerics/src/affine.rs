//! The derivatives that are short linear functions of the states, as rows of a matrix. On a stretch their
//! coefficients are constant, and a row is several times faster than its code.

use graphwright_tape::{Binary, Inputs, Instruction, Machine, Register, Unary};

/// Rows with more operations stay code, since many may share them.
const MAX_OPERATIONS: u32 = 64;

struct Row {
    state: usize,
    offset: f64,
    /// How many of the terms are its own.
    length: usize,
}

pub struct Affine {
    rows: Vec<Row>,
    /// A state and its coefficient.
    terms: Vec<(usize, f64)>,
    /// The other states, with the registers of their derivatives.
    pub others: Vec<(usize, Register)>,
    /// What those need.
    pub code: Vec<Register>,
}

impl Affine {
    /// The machine has run `code`, that of all derivatives, with all states 0.
    pub fn new(machine: &mut Machine, code: &[Register]) -> Self {
        let tape = machine.tape.clone();
        let is_fixed = |register| tape.inputs(register) == Inputs::NONE;
        // It passes the limit for what is not linear.
        let mut operations = vec![0_u32; tape.program.code.len()];
        for &register in code {
            let instruction = tape.instruction(register);
            let is_linear = match instruction {
                Instruction::Slot(_) | Instruction::Choose(..) | Instruction::Unary(Unary::Negate, _) => true,
                Instruction::Binary(Binary::Add | Binary::Subtract, ..) => true,
                Instruction::Binary(Binary::Multiply, a, b) => is_fixed(a) || is_fixed(b),
                Instruction::Binary(Binary::Divide, _, b) => is_fixed(b),
                _ => false,
            };
            let own = if is_linear { 1 } else { u32::MAX };
            let operands = tape.program.operands(instruction).map(|operand| operations[operand as usize]);
            operations[register as usize] = operands.fold(own, u32::saturating_add);
        }
        let (mut rows, mut terms, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for (state, register) in tape.program.states.iter().map(|state| state.register).enumerate() {
            if operations[register as usize] > MAX_OPERATIONS {
                others.push((state, register));
                continue;
            }
            let (first, gradient) = (terms.len(), machine.gradient(&[(register, 1.0)], Inputs::STATES));
            terms
                .extend(gradient.into_iter().filter_map(|(it, slope)| Some((tape.state_number(it)?, slope))));
            rows.push(Row { state, offset: machine.get(register), length: terms.len() - first });
        }
        let code = tape.cone(others.iter().map(|other| other.1), Inputs::TIME_OR_STATES);
        Self { rows, terms, others, code }
    }

    /// Fills in the derivatives that it has rows for, and says whether all are finite.
    pub fn evaluate(&self, states: &[f64], rates: &mut [f64]) -> bool {
        let (mut terms, mut is_finite) = (&self.terms[..], true);
        for &Row { state, offset, length } in &self.rows {
            let own;
            (own, terms) = terms.split_at(length);
            let rate =
                own.iter().fold(offset, |sum, &(other, coefficient)| sum + coefficient * states[other]);
            is_finite &= rate.is_finite();
            rates[state] = rate;
        }
        is_finite
    }
}
