//! Bounds on what registers hold over a span of time.

use graphwright_tape::{Binary, Instruction, Machine, Register, Unary};
use std::f64::consts::{FRAC_PI_2, PI, TAU};

/// Both ends are NaN if the value is undefined throughout.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

const EVERYTHING: Interval = Interval { low: f64::NEG_INFINITY, high: f64::INFINITY };

impl Interval {
    /// The smallest that holds the values that are defined.
    pub fn around(values: impl IntoIterator<Item = f64>) -> Self {
        let empty = Self { low: f64::NAN, high: f64::NAN };
        values
            .into_iter()
            .fold(empty, |hull, value| Self { low: hull.low.min(value), high: hull.high.max(value) })
    }

    /// An estimate for a smooth function, from its values at equal distances.
    pub fn from_samples(samples: [f64; 5]) -> Self {
        let rises: [f64; 4] = std::array::from_fn(|at| samples[at + 1] - samples[at]);
        let bend = rises.windows(2).fold(0.0, |bend: f64, pair| bend.max((pair[1] - pair[0]).abs()));
        let is_monotonic = rises.iter().all(|rise| rise.abs() >= 2.0 * bend);
        let (hull, margin) = (Self::around(samples), if is_monotonic { 0.0 } else { bend / 2.0 });
        Self { low: hull.low - margin, high: hull.high + margin }
    }

    pub fn width(self) -> f64 {
        self.high - self.low
    }

    fn holds(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }

    /// Whether it holds `phase` plus a multiple of `period`.
    fn holds_phase(self, phase: f64, period: f64) -> bool {
        ((self.low - phase) / period).ceil() * period + phase <= self.high
    }

    /// The image under a function that is monotonic between the `turns`.
    fn image(self, function: impl Fn(f64) -> f64, turns: &[f64]) -> Self {
        let turns = turns.iter().copied().filter(|&turn| self.holds(turn));
        Self::around([self.low, self.high].into_iter().chain(turns).map(function))
    }

    fn unary(self, operation: Unary) -> Self {
        let function = |value| operation.apply(value);
        match operation {
            Unary::Sin | Unary::Cos => {
                let crest = if operation == Unary::Sin { FRAC_PI_2 } else { 0.0 };
                let peaks =
                    [(crest, 1.0), (crest + PI, -1.0)].into_iter().filter(|it| self.holds_phase(it.0, TAU));
                Self::around([self.low, self.high].map(function).into_iter().chain(peaks.map(|it| it.1)))
            }
            Unary::Tan if self.holds_phase(FRAC_PI_2, PI) => EVERYTHING,
            Unary::Asin | Unary::Acos => self.image(function, &[-1.0, 1.0]),
            _ => self.image(function, &[0.0]),
        }
    }

    /// For the operations that the compiler leaves on continuous terms.
    pub fn binary(self, operation: Binary, other: Self) -> Self {
        match operation {
            Binary::Divide if other.holds(0.0) && other.width() > 0.0 => EVERYTHING,
            Binary::Power if self.holds(0.0) && other.low < 0.0 => EVERYTHING,
            Binary::Atan2 if self.holds(0.0) && other.low <= 0.0 => Self { low: -PI, high: PI },
            _ => {
                let images = [other.low, other.high].map(|b| self.image(|a| operation.apply(a, b), &[0.0]));
                Self::around(images.into_iter().flat_map(|image| [image.low, image.high]))
            }
        }
    }
}

/// The bounds of some registers. Those outside are taken to stay as a machine has them.
pub struct Bounds<'a> {
    pub machine: &'a Machine,
    code: &'a [Register],
    bounds: Vec<Interval>,
}

impl<'a> Bounds<'a> {
    /// `leaf` gives the bounds of each state and each root of a loop in `code`, in turn.
    pub fn new(
        machine: &'a Machine,
        code: &'a [Register],
        time: Interval,
        mut leaf: impl FnMut() -> Interval,
    ) -> Self {
        let mut all = Self { machine, code, bounds: Vec::with_capacity(code.len()) };
        for &register in code {
            all.bounds.push(match machine.tape.instruction(register) {
                Instruction::Time => time,
                Instruction::Unary(operation, a) => all.of(a).unary(operation),
                Instruction::Binary(Binary::Multiply, a, b) if a == b => {
                    all.of(a).image(|it| it * it, &[0.0])
                }
                Instruction::Binary(operation, a, b) => all.of(a).binary(operation, all.of(b)),
                Instruction::Choose(condition, a, b) => {
                    all.of(if machine.get(condition) != 0.0 { a } else { b })
                }
                instruction if is_leaf(instruction) => leaf(),
                _ => EVERYTHING,
            });
        }
        all
    }

    pub fn of(&self, register: Register) -> Interval {
        match self.code.binary_search(&register) {
            Ok(at) => self.bounds[at],
            Err(_) => Interval::around([self.machine.get(register)]),
        }
    }
}

pub fn is_leaf(instruction: Instruction) -> bool {
    matches!(instruction, Instruction::Slot(_) | Instruction::Root(_))
}
