//! Writes systems as the front end of a language would, with two variables for each pin.

use graphwright_equations::{Role, System, Term, Variable};
use std::collections::BTreeMap;

pub fn number(value: f64) -> Term {
    Term::constant(value)
}

#[derive(Default)]
pub struct Builder {
    pub system: System,
    /// The potential and the current of each pin, by the number of its node.
    nodes: BTreeMap<usize, Vec<[Term; 2]>>,
}

impl Builder {
    pub fn declare(&mut self, name: &str, start: Option<f64>, role: Role) -> Term {
        let variable =
            Variable { name: name.into(), start: start.unwrap_or(0.0), has_start: start.is_some(), role };
        self.system.variables.push(variable);
        Term::variable(self.system.variables.len() - 1)
    }

    pub fn unknown(&mut self, name: &str) -> Term {
        self.declare(name, None, Role::Unknown)
    }

    pub fn starting(&mut self, name: &str, start: f64) -> Term {
        self.declare(name, Some(start), Role::Unknown)
    }

    pub fn equate(&mut self, left: Term, right: Term) {
        self.system.equations.push([left, right]);
    }

    fn pin(&mut self, name: &str, node: usize) -> [Term; 2] {
        let pin = ["v", "i"].map(|field| self.unknown(&format!("{name}.{field}")));
        self.nodes.entry(node).or_default().push(pin.clone());
        pin
    }

    /// A part between two nodes. `law` gives the sides of its equation from its voltage and its current.
    pub fn part(&mut self, name: &str, [from, to]: [usize; 2], law: impl FnOnce(Term, Term) -> [Term; 2]) {
        let ([high, inward], [low, outward]) =
            (self.pin(&format!("{name}.p"), from), self.pin(&format!("{name}.n"), to));
        let [u, i] = ["u", "i"].map(|field| self.unknown(&format!("{name}.{field}")));
        self.equate(u.clone(), high - low);
        self.equate(number(0.0), inward.clone() + outward);
        self.equate(i.clone(), inward);
        self.system.equations.push(law(u, i));
    }

    pub fn resistor(&mut self, name: &str, nodes: [usize; 2], ohms: f64) {
        self.part(name, nodes, |u, i| [u, number(ohms) * i]);
    }

    pub fn capacitor(&mut self, name: &str, nodes: [usize; 2], farads: f64) {
        self.part(name, nodes, |u, i| [number(farads) * u.derivative(), i]);
    }

    /// From node 1 to node 0.
    pub fn source(&mut self, volts: Term) {
        self.part("source", [1, 0], |u, _| [u, volts]);
    }

    /// Connects the pins of each node.
    pub fn connect(mut self) -> System {
        for pins in std::mem::take(&mut self.nodes).into_values() {
            pins.windows(2).for_each(|pair| self.equate(pair[0][0].clone(), pair[1][0].clone()));
            self.equate(pins.into_iter().fold(number(0.0), |sum, [_, current]| sum + current), number(0.0));
        }
        self.system
    }

    /// Grounds node 0, and connects the pins.
    pub fn ground(mut self) -> System {
        let [potential, _] = self.pin("ground", 0);
        self.equate(potential, number(0.0));
        self.connect()
    }
}

pub fn slot(system: &System, name: &str) -> usize {
    system.variables.iter().position(|variable| variable.name == name).expect(name)
}

/// Stages of 1 ohm and 1 farad, behind a source of 1 volt.
pub fn ladder(stages: usize) -> System {
    let mut circuit = Builder::default();
    circuit.source(number(1.0));
    for stage in 1..=stages {
        circuit.resistor(&format!("r{stage}"), [stage, stage + 1], 1.0);
        circuit.capacitor(&format!("c{stage}"), [stage + 1, 0], 1.0);
    }
    circuit.ground()
}

/// The voltage of a stage of [`ladder`], as the sum of its modes.
pub fn ladder_voltage(stages: usize, stage: usize, time: f64) -> f64 {
    let span = 2.0 * stages as f64 + 1.0;
    let mode = |mode: usize| {
        let angle = (2 * mode + 1) as f64 * std::f64::consts::PI / span;
        let decay = (-4.0 * (angle / 2.0).sin().powi(2) * time).exp();
        2.0 / span / (angle / 2.0).tan() * (stage as f64 * angle).sin() * decay
    };
    1.0 - (0..stages).map(mode).sum::<f64>()
}

pub fn robertson() -> System {
    let mut model = Builder::default();
    let [a, b, c] = [("y1", 1.0), ("y2", 0.0), ("y3", 0.0)].map(|(name, start)| model.starting(name, start));
    let net = number(0.04) * a.clone() - number(1e4) * b.clone() * c.clone();
    let fast = number(3e7) * b.clone() * b.clone();
    model.equate(a.derivative(), number(0.0) - net.clone());
    model.equate(b.derivative(), net - fast.clone());
    model.equate(c.derivative(), fast);
    model.system
}

/// At time 1e11, from the Test Set for IVP Solvers of the University of Bari.
pub const ROBERTSON: [f64; 3] = [0.2083340149701255e-7, 0.8333360770334713e-13, 0.999999979166505];
