//! Exact sparse derivatives, by a backward sweep over the part of the tape that each row needs.

use crate::lu::Pattern;
use crate::{Inputs, Instruction, Machine, Register, Tape};

/// The plan of a square Jacobian. Its pattern always holds the diagonal.
pub struct Jacobian {
    pub pattern: Pattern,
    inputs: Inputs,
    rows: Vec<Row>,
}

struct Row {
    output: Register,
    cone: Vec<Register>,
    /// For each input in the cone, last first, its place among the entries.
    places: Vec<Option<usize>>,
}

impl Jacobian {
    /// Of `outputs` by the registers that read `inputs`, which `column` numbers.
    pub fn new(
        tape: &Tape,
        outputs: &[Register],
        inputs: Inputs,
        column: impl Fn(Register) -> Option<usize>,
    ) -> Self {
        let cones: Vec<_> = outputs.iter().map(|&output| tape.cone([output], inputs)).collect();
        let columns_of = |cone: &[Register]| -> Vec<_> {
            let leaves = cone.iter().rev().filter(|&&register| is_input(tape.instruction(register)));
            leaves.map(|&register| column(register).filter(|&column| column < outputs.len())).collect()
        };
        let columns: Vec<_> = cones.iter().map(|cone| columns_of(cone)).collect();
        let entries = (columns.iter().enumerate())
            .flat_map(|(row, columns)| columns.iter().flatten().map(move |&column| (row, column)));
        let pattern = Pattern::new(outputs.len(), entries);
        let rows = (cones.into_iter().zip(columns).enumerate())
            .map(|(row, (cone, columns))| Row {
                output: outputs[row],
                cone,
                places: columns.into_iter().map(|column| pattern.place(row, column?)).collect(),
            })
            .collect();
        Self { pattern, inputs, rows }
    }

    /// The entries, where `machine` last ran.
    pub fn evaluate(&self, machine: &mut Machine) -> Vec<f64> {
        let mut entries = vec![0.0; self.pattern.rows.len()];
        for Row { output, cone, places } in &self.rows {
            let mut places = places.iter();
            machine.sweep(&[(*output, 1.0)], cone, self.inputs, |_, slope| {
                if let Some(&Some(place)) = places.next() {
                    entries[place] += slope;
                }
            });
        }
        entries
    }
}

fn is_input(instruction: Instruction) -> bool {
    matches!(instruction, Instruction::Time | Instruction::Slot(_) | Instruction::Guess(_))
}

impl Machine {
    /// The derivatives of a weighted sum of registers by each register that reads `inputs`.
    pub fn gradient(&mut self, sum: &[(Register, f64)], inputs: Inputs) -> Vec<(Register, f64)> {
        let cone = self.tape.cone(sum.iter().map(|term| term.0), inputs);
        let mut gradient = Vec::new();
        self.sweep(sum, &cone, inputs, |register, slope| gradient.push((register, slope)));
        gradient
    }

    /// Hands `found` the derivative of a weighted sum of registers by each input in their cone, last first.
    fn sweep(
        &mut self,
        seeds: &[(Register, f64)],
        cone: &[Register],
        inputs: Inputs,
        mut found: impl FnMut(Register, f64),
    ) {
        let Self { tape, registers, adjoints, factors, .. } = self;
        adjoints.resize(registers.len(), 0.0);
        let add = |adjoints: &mut [f64], register: Register, amount: f64| {
            if tape.inputs(register).meets(inputs) {
                adjoints[register as usize] += amount;
            }
        };
        let value = |register: Register| registers[register as usize];
        for &(register, weight) in seeds {
            add(adjoints, register, weight);
        }
        for &register in cone.iter().rev() {
            let (instruction, weight) = (tape.instruction(register), adjoints[register as usize]);
            match instruction {
                _ if is_input(instruction) => found(register, weight),
                // By the implicit function theorem. The roots have kept their weights for this.
                Instruction::Solve(number) => {
                    let residuals = &tape.program.loops[number as usize].residuals;
                    let roots = &mut adjoints[register as usize + 1..][..residuals.len()];
                    let mut weights: Vec<_> = roots.iter_mut().map(std::mem::take).collect();
                    if let Some(factors) = &factors[number as usize] {
                        factors.solve_transposed(&mut weights);
                        residuals.iter().zip(weights).for_each(|(&it, weight)| add(adjoints, it, -weight));
                    }
                }
                // A branch that was not chosen has no weight, and its NaNs must not spread.
                _ if weight == 0.0 => {}
                Instruction::Unary(operation, a) => {
                    add(adjoints, a, weight * operation.slope(value(a), value(register)));
                }
                Instruction::Binary(operation, a, b) => {
                    let [by_a, by_b] = operation.slopes(value(a), value(b), value(register));
                    add(adjoints, a, weight * by_a);
                    add(adjoints, b, weight * by_b);
                }
                Instruction::Choose(condition, a, b) => {
                    add(adjoints, if value(condition) != 0.0 { a } else { b }, weight);
                }
                _ => {}
            }
            if !matches!(instruction, Instruction::Root(_)) {
                adjoints[register as usize] = 0.0;
            }
        }
    }
}
