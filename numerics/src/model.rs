//! A tape, with the parts of it that each job runs. All its stretches share this.

use crate::pulses::Signals;
use graphwright_runtime::{Fault, List};
use graphwright_tape::{Inputs, Jacobian, Mode, Program, Register, Tape};
use std::cell::OnceCell;
use std::rc::Rc;

const DEFAULT_TOLERANCE: f64 = 1e-9;

pub struct Model {
    pub tape: Rc<Tape>,
    pub tolerance: f64,
    /// The code that the derivatives of the states need between events.
    pub rates: Vec<Register>,
    /// The modes that can change between events, each with its own code once that is needed.
    pub watched: Vec<(Mode, OnceCell<Vec<Register>>)>,
    /// The code that all of those need.
    pub watch: Vec<Register>,
    /// The slots from which Newton's method starts.
    pub guesses: Vec<usize>,
    pub signals: Signals,
    jacobian: OnceCell<Jacobian>,
}

impl Model {
    pub fn new(program: Program) -> Self {
        let tape = Rc::new(Tape::new(program));
        let program = &tape.program;
        let watched =
            program.modes.iter().filter(|mode| tape.mode_inputs(mode).meets(Inputs::TIME_OR_STATES));
        let sides = watched.clone().flat_map(|mode| mode.sides);
        let nonlinear = (0..program.loops.len()).filter(|&number| !program.loops[number].is_linear);
        Self {
            tolerance: program.tolerance.unwrap_or(DEFAULT_TOLERANCE),
            rates: tape.cone(program.states.iter().map(|state| state.register), Inputs::TIME_OR_STATES),
            watched: watched.map(|&mode| (mode, OnceCell::new())).collect(),
            watch: tape.cone(sides.clone(), Inputs::TIME_OR_STATES),
            guesses: nonlinear.flat_map(|number| tape.unknowns(number)).collect(),
            signals: Signals::new(&tape, sides),
            jacobian: OnceCell::new(),
            tape,
        }
    }

    /// Of the derivatives of the states, by the states. Only a stiff problem needs it.
    pub fn jacobian(&self) -> &Jacobian {
        self.jacobian.get_or_init(|| {
            let rates: Vec<_> = self.tape.program.states.iter().map(|state| state.register).collect();
            Jacobian::new(&self.tape, &rates, Inputs::STATES, |register| self.tape.state_number(register))
        })
    }

    /// Refuses a time or values that the program cannot start from.
    pub fn admit(&self, time: f64, values: &List<f64>) -> Result<(), Fault> {
        let (given, needed) = (values.len(), self.tape.program.names.len());
        if given != needed {
            return Err(Fault::new(format!("the equations have {needed} values, but {given} were given"))
                .with_hint("start from the values that were compiled with them"));
        }
        if time.is_finite() {
            Ok(())
        } else {
            Err(Fault::new(format!("equations cannot start at time {time}")))
        }
    }

    /// About how much memory one stretch takes.
    pub fn stretch_bytes(&self) -> usize {
        let program = &self.tape.program;
        4096 + 32 * (program.code.len() + program.names.len()) + 512 * program.states.len()
    }
}
