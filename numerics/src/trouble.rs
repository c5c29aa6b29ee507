//! Why a trajectory ends early, and how to say so.

use graphwright_runtime::{Fault, float::show_time};
use graphwright_tape::{Failure, Tape};

/// The numbers are slots.
#[derive(Clone, Copy, Debug)]
pub enum Trouble {
    Instant(Failure),
    StepTooSmall(usize),
    Unbounded(usize),
    Crawling(usize),
    Accumulating(usize),
}

impl From<Failure> for Trouble {
    fn from(failure: Failure) -> Self {
        Self::Instant(failure)
    }
}

impl Trouble {
    pub fn at(self, time: f64, tape: &Tape) -> Fault {
        const DOMAIN: &str = "look for a division by zero, or the root or logarithm of a negative number";
        const JUMP: &str =
            "look for a value that becomes infinite, or for a jump that is not written with `if`";
        let name = |slot| tape.enumerate([slot]);
        let (message, hint) = match self {
            Self::Instant(Failure::Loop(number)) if tape.program.loops[number].is_linear => (
                format!("the equations for {} are singular", tape.enumerate(tape.unknowns(number))),
                "look for a part that an open switch leaves without a ground, or a source that a closed one shorts",
            ),
            Self::Instant(Failure::Loop(number)) => (
                format!("Newton's method finds no solution for {}", tape.enumerate(tape.unknowns(number))),
                "make sure that there is one, and give start values near it",
            ),
            Self::Instant(Failure::NotFinite(slot)) => {
                (format!("{} is not a finite number", name(slot)), DOMAIN)
            }
            Self::Instant(Failure::RateNotFinite(slot)) => {
                (format!("the derivative of {} is not a finite number", name(slot)), DOMAIN)
            }
            Self::Instant(Failure::Unsettled(slot)) => (
                format!("a condition on {} contradicts what follows from it", name(slot)),
                "make sure that one of its branches agrees with it",
            ),
            Self::Instant(Failure::Guard(slot)) => (
                format!("the states that were chosen at the start no longer determine {}", name(slot)),
                "write the model in coordinates that need no constraint, such as an angle",
            ),
            Self::StepTooSmall(slot) => {
                (format!("the step size that {} needs is too small", name(slot)), JUMP)
            }
            Self::Unbounded(slot) => {
                (format!("{} grows without bound", name(slot)), "check the signs in its equation")
            }
            Self::Crawling(slot) => {
                (format!("the steps that {} needs are too short to get on", name(slot)), JUMP)
            }
            Self::Accumulating(slot) => (
                format!("events accumulate: a condition on {} changes ever faster", name(slot)),
                "give the model a state of rest, or the switch some hysteresis, or end the run earlier",
            ),
        };
        let message = format!("at time {}, {message}", show_time(time));
        let is_limit = matches!(self, Self::Accumulating(_) | Self::Crawling(_));
        if is_limit { Fault::limit(message) } else { Fault::new(message) }.with_hint(hint)
    }
}
