//! Runs a system as a simulator would.

use crate::build::{Builder, number, slot};
use graphwright_equations::{Binary, Compiled, System, Term, Unary};
use graphwright_numerics::{next_event, settle, values_at};
use graphwright_runtime::{Fault, List, Text};

pub struct Run {
    pub system: System,
    pub compiled: Compiled,
    pub program: Text,
    pub start: f64,
    pub values: List<f64>,
    pub time: f64,
    pub events: Vec<f64>,
}

impl Run {
    pub fn try_new(system: System) -> Result<Self, Fault> {
        let compiled = system.compile().unwrap();
        let program = Text::from(&compiled.program);
        let values = settle(&program, 0.0, &compiled.values.clone().into())?;
        Ok(Self { system, compiled, program, start: 0.0, values, time: 0.0, events: Vec::new() })
    }

    pub fn new(system: System) -> Self {
        Self::try_new(system).unwrap()
    }

    /// `handle` is the code that runs at each event.
    pub fn until(&mut self, end: f64, mut handle: impl FnMut(f64, &mut List<f64>)) -> Result<(), Fault> {
        while self.time < end {
            self.time = next_event(&self.program, self.start, &self.values, self.time, end)?;
            let mut values = self.now()?;
            if values[self.compiled.event_slot] == 1.0 {
                self.events.push(self.time);
                handle(self.time, &mut values);
                self.restart(values)?;
            }
        }
        Ok(())
    }

    pub fn restart(&mut self, values: List<f64>) -> Result<(), Fault> {
        (self.start, self.values) = (self.time, settle(&self.program, self.time, &values)?);
        Ok(())
    }

    pub fn now(&self) -> Result<List<f64>, Fault> {
        values_at(&self.program, self.start, &self.values, self.time)
    }

    #[track_caller]
    pub fn value(&mut self, name: &str, time: f64) -> f64 {
        self.until(time, |_, _| {}).unwrap();
        self.now().unwrap()[slot(&self.system, name)]
    }

    /// Checks six digits.
    #[track_caller]
    pub fn expect(&mut self, name: &str, time: f64, expected: f64) {
        let found = self.value(name, time);
        assert!(
            (found - expected).abs() <= 5e-7 * expected.abs(),
            "{name} at {time} is {found}, not {expected}"
        );
    }
}

#[track_caller]
pub fn assert_near(found: &[f64], expected: &[f64], slack: f64) {
    let is_near = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= slack);
    assert!(is_near && found.len() == expected.len(), "{found:?} is not {expected:?}");
}

pub fn sin(a: Term) -> Term {
    Term::unary(Unary::Sin, a)
}

pub fn exp(a: Term) -> Term {
    Term::unary(Unary::Exp, a)
}

pub fn above(a: Term, bound: f64) -> Term {
    Term::binary(Binary::Greater, a, number(bound))
}

/// `der(x)` as a function of `x`.
pub fn flow(start: f64, rate: impl FnOnce(Term) -> Term) -> System {
    let mut model = Builder::default();
    let x = model.starting("x", start);
    model.equate(x.derivative(), rate(x));
    model.system
}

/// The equation `x = value`.
pub fn signal(value: Term) -> System {
    let mut model = Builder::default();
    let x = model.unknown("x");
    model.equate(x, value);
    model.system
}

/// Of length 1, at rest at an angle from the vertical.
pub fn pendulum(angle: f64) -> System {
    let mut model = Builder::default();
    let (x, y, pull) =
        (model.starting("x", angle.sin()), model.starting("y", -angle.cos()), model.unknown("pull"));
    let (vx, vy) = (model.starting("vx", 0.0), model.starting("vy", 0.0));
    model.equate(x.derivative(), vx.clone());
    model.equate(y.derivative(), vy.clone());
    model.equate(vx.derivative() + pull.clone() * x.clone(), number(0.0));
    model.equate(vy.derivative() + pull * y.clone(), number(-9.81));
    model.equate(x.clone() * x + y.clone() * y, number(1.0));
    model.system
}
