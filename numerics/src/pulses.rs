//! Keeps steps short enough to see what functions of time do. Error control alone sees only the points
//! that it tries.

use crate::interval::{Bounds, Interval};
use graphwright_tape::{Inputs, Instruction, Machine, Register, Tape, Unary};

/// How far the angle of a sine may turn in one step.
const MAX_TURN: f64 = 1.5;
/// How often a step is halved in search of a pulse.
const MAX_DEPTH: usize = 48;

/// The functions of time alone that drive states or loops, or that modes watch.
pub struct Signals {
    code: Vec<Register>,
    angles: Vec<Register>,
    /// Those that states or loops read, each with its own code.
    drivers: Vec<(Register, Vec<Register>)>,
}

impl Signals {
    pub fn new(tape: &Tape, watched: impl Iterator<Item = Register>) -> Self {
        let rates = tape.program.states.iter().map(|state| state.register);
        let mut is_signal = vec![false; tape.program.code.len()];
        let (mut code, mut angles, mut drivers) = (Vec::new(), Vec::new(), rates.clone().collect::<Vec<_>>());
        for register in tape.cone(rates.chain(watched), Inputs::TIME) {
            let instruction = tape.instruction(register);
            let operands = || tape.program.operands(instruction);
            if !matches!(instruction, Instruction::Solve(_))
                && operands().all(|it| is_signal[it as usize] || tape.inputs(it) == Inputs::NONE)
            {
                is_signal[register as usize] = true;
                code.push(register);
                if let Instruction::Unary(Unary::Sin | Unary::Cos | Unary::Tan, angle) = instruction {
                    angles.push(angle);
                }
            } else {
                drivers.extend(operands());
            }
        }
        drivers.retain(|&it| is_signal[it as usize] && tape.instruction(it) != Instruction::Time);
        drivers.sort_unstable();
        drivers.dedup();
        Self {
            code,
            angles,
            drivers: drivers.into_iter().map(|it| (it, tape.cone([it], Inputs::TIME))).collect(),
        }
    }

    /// The longest step from `time`, up to `step`, that skips nothing.
    pub fn limit(&self, machine: &mut Machine, time: f64, mut step: f64) -> f64 {
        if !self.angles.is_empty() {
            for _ in 0..MAX_DEPTH {
                let bounds = bounds(machine, &self.code, time, time + step);
                let turns = self.angles.iter().map(|&angle| bounds.of(angle).width());
                let turn = turns.filter(|turn| turn.is_finite()).fold(0.0, f64::max);
                if turn <= MAX_TURN {
                    break;
                }
                step *= (0.9 * MAX_TURN / turn).max(0.1);
            }
        }
        for (driver, code) in &self.drivers {
            if let Some(pulse) = find_pulse(machine, *driver, code, time, time + step) {
                step = pulse - time;
            }
        }
        step
    }
}

fn bounds<'a>(machine: &'a Machine, code: &'a [Register], low: f64, high: f64) -> Bounds<'a> {
    Bounds::new(machine, code, Interval { low, high }, || unreachable!("a signal reads no state and no loop"))
}

/// A time at which a signal lies far outside its values at the ends. Bounds say where to look, and only
/// a value counts, because bounds can be much too wide.
fn find_pulse(
    machine: &mut Machine,
    signal: Register,
    code: &[Register],
    mut low: f64,
    mut high: f64,
) -> Option<f64> {
    let value_at = |machine: &mut Machine, time| {
        machine.time = time;
        machine.run(code.iter().copied());
        machine.get(signal)
    };
    let ends = Interval::around([low, high].map(|time| value_at(machine, time)));
    let excess = |found: Interval| (found.high - ends.high).max(ends.low - found.low);
    let excess_in = |machine: &Machine, low, high| excess(bounds(machine, code, low, high).of(signal));
    let possible = excess_in(machine, low, high);
    let rounding =
        1e-9 * ends.low.abs().max(ends.high.abs()) + if possible.is_finite() { 1e-6 * possible } else { 0.0 };
    let notable = ends.width() + rounding;
    let mut best = possible;
    for _ in 0..MAX_DEPTH {
        let middle = low.midpoint(high);
        if !(best > notable && low < middle && middle < high) {
            break;
        }
        if excess(Interval::around([value_at(machine, middle)])) > notable {
            return Some(middle);
        }
        let (left, right) = (excess_in(machine, low, middle), excess_in(machine, middle, high));
        (low, high, best) = if right > left { (middle, high, right) } else { (low, middle, left) };
    }
    None
}
