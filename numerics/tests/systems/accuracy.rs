//! Six digits with no option set.

use crate::build::{Builder, ROBERTSON, ladder, ladder_voltage, number, robertson, slot};
use crate::run::{Run, exp, flow, pendulum, signal, sin};
use graphwright_equations::{Binary, Term, Unary};
use std::f64::consts::PI;

/// A source of 5 volts, and a resistor of 1,000 ohms from it to node 2.
fn supply() -> Builder {
    let mut circuit = Builder::default();
    circuit.source(number(5.0));
    circuit.resistor("r", [1, 2], 1e3);
    circuit
}

#[test]
fn rc_at_any_time_scale() {
    for farads in [1e-12, 1e-6, 10.0] {
        let mut circuit = supply();
        circuit.capacitor("c", [2, 0], farads);
        let mut run = Run::new(circuit.ground());
        for constants in [1e-3, 0.5, 3.0, 1e6] {
            run.expect("c.u", constants * 1e3 * farads, -5.0 * (-constants).exp_m1());
        }
    }
}

#[test]
fn rlc_rings() {
    let mut circuit = supply();
    circuit.part("l", [2, 3], |u, i| [u, number(10.0) * i.derivative()]);
    circuit.capacitor("c", [3, 0], 1e-8);
    let (mut run, damping) = (Run::new(circuit.ground()), 50.0_f64);
    let frequency = (1e7 - damping * damping).sqrt();
    for time in [1e-4, 0.0013, 0.0204, 0.0502] {
        run.expect("l.i", time, 0.5 / frequency * (-damping * time).exp() * (frequency * time).sin());
    }
}

#[test]
fn bridge_is_one_linear_block() {
    let mut circuit = Builder::default();
    circuit.source(number(10.0));
    let arms = [("a", [1, 2], 100.0), ("b", [2, 0], 200.0), ("c", [1, 3], 300.0), ("d", [3, 0], 150.0)];
    arms.into_iter().for_each(|(name, nodes, ohms)| circuit.resistor(name, nodes, ohms));
    circuit.resistor("meter", [2, 3], 50.0);
    let mut run = Run::new(circuit.ground());
    let loops: Vec<_> = run.compiled.blocks.iter().filter(|block| block.unknowns.len() > 1).collect();
    assert!(matches!(loops[..], [block] if block.is_linear));
    // By Thevenin's theorem.
    run.expect("meter.i", 0.0, (20.0 / 3.0 - 10.0 / 3.0) / (200.0 / 3.0 + 100.0 + 50.0));
}

#[test]
fn diode_by_newton() {
    let mut circuit = Builder::default();
    circuit.source(number(50.0) * sin(Term::time()));
    circuit.resistor("r", [1, 2], 1e3);
    circuit.part("d", [2, 0], |u, i| [i, number(1e-12) * (exp(u / number(0.025)) - number(1.0))]);
    let mut run = Run::new(circuit.ground());
    assert!(run.compiled.blocks.iter().any(|block| !block.is_linear));
    // The source's voltage is explicit in the diode's.
    for (turns, volts) in [(0.0, 0.3), (0.0, 0.6), (1.0, -20.0), (2.0, 0.55)] {
        let amperes = 1e-12 * (volts / 0.025_f64).exp_m1();
        let time = ((volts + 1e3 * amperes) / 50.0).asin() + 2.0 * PI * turns;
        run.expect("d.u", time, volts);
    }
}

#[test]
fn diode_discharges_a_capacitor() {
    // With a resistor in the loop, the time is explicit in the diode's voltage.
    let current = |volts: f64| 1e-9 * (volts / 0.025).exp();
    let mut circuit = Builder::default();
    circuit.capacitor("c", [1, 0], 1e-6);
    circuit.resistor("r", [1, 2], 10.0);
    circuit.part("d", [2, 0], |u, i| [i, number(1e-9) * exp(u / number(0.025))]);
    let mut system = circuit.ground();
    let state = slot(&system, "c.u");
    system.variables[state].start = 0.5 + 10.0 * current(0.5);
    let mut run = Run::new(system);
    for volts in [0.45, 0.3, 0.1] {
        let time = 1e-6 * 0.025 * (1.0 / current(volts) - 1.0 / current(0.5)) + 1e-5 * (0.5 - volts) / 0.025;
        run.expect("d.u", time, volts);
    }
}

#[test]
fn robertson_as_published() {
    let mut run = Run::new(robertson());
    for (name, expected) in ["y1", "y2", "y3"].into_iter().zip(ROBERTSON) {
        run.expect(name, 1e11, expected);
    }
}

#[test]
fn stiff_loop_follows_its_input() {
    // `der(x) = 1e8 * (sin(time) - x)`, through a linear loop whose coefficients vary.
    let mut model = Builder::default();
    let (x, a, b) = (model.starting("x", 0.0), model.unknown("a"), model.unknown("b"));
    let weight = number(2.0) + sin(x.clone());
    model.equate(a.clone() + b.clone(), (sin(Term::time()) - x.clone()) * (number(1.0) + weight.clone()));
    model.equate(b, weight * a.clone());
    model.equate(x.derivative(), number(1e8) * a);
    Run::new(model.system).expect("x", 20.0, 20.0_f64.sin() - 1e-8 * 20.0_f64.cos());
}

#[test]
fn rounding_in_a_state_does_not_stall_the_solver() {
    let mut model = Builder::default();
    let [a, b, c] = ["a", "b", "c"].map(|name| model.unknown(name));
    model.equate(a.derivative(), number(3e3) - a.clone());
    model.equate(b.derivative(), number(1e3) - b.clone());
    model.equate(c.derivative(), number(1e6) * (a - number(3.0) * b));
    let mut run = Run::new(model.system);
    run.expect("b", 5.0, -1e3 * (-5.0_f64).exp_m1());
    assert!(run.value("c", 5.0).abs() < 1e-3);
}

#[test]
fn ladder_of_a_thousand_stages() {
    let mut run = Run::new(ladder(1000));
    assert_eq!(run.compiled.states.len(), 1000);
    for (stage, time) in [(1, 1.0), (20, 100.0), (1000, 1e6)] {
        run.expect(&format!("c{stage}.u"), time, ladder_voltage(1000, stage, time));
    }
}

#[test]
fn capacitors_in_parallel_share_one_state() {
    let mut circuit = supply();
    circuit.capacitor("a", [2, 0], 1e-3);
    circuit.capacitor("b", [0, 2], 3e-3);
    let mut run = Run::new(circuit.ground());
    assert_eq!(run.compiled.states.len(), 1);
    run.expect("b.i", 2.0, -0.75 * 5e-3 * (-0.5_f64).exp());
}

#[test]
fn inductors_in_series_share_one_state() {
    let mut circuit = supply();
    circuit.part("a", [2, 3], |u, i| [u, number(1.0) * i.derivative()]);
    circuit.part("b", [3, 0], |u, i| [u, number(3.0) * i.derivative()]);
    Run::new(circuit.ground()).expect("b.u", 0.004, 0.75 * 5.0 * (-1.0_f64).exp());
}

#[test]
fn capacitor_across_a_source_has_no_state() {
    let mut circuit = Builder::default();
    circuit.source(sin(number(3.0) * Term::time()));
    circuit.capacitor("c", [1, 0], 2.0);
    let mut run = Run::new(circuit.ground());
    assert!(run.compiled.states.is_empty());
    run.expect("c.i", 1.0, 6.0 * 3.0_f64.cos());
}

#[test]
fn pendulum_has_the_period_of_the_elliptic_integral() {
    let angle = 0.6_f64;
    let (mean, _) =
        (0..8).fold((1.0, (angle / 2.0).cos()), |(a, b): (f64, f64), _| ((a + b) / 2.0, (a * b).sqrt()));
    let period = 2.0 * PI / 9.81_f64.sqrt() / mean;
    let mut run = Run::new(pendulum(angle));
    assert_eq!(run.compiled.states.len(), 2);
    run.expect("vx", 1.25 * period, -(2.0 * 9.81 * (1.0 - angle.cos())).sqrt());
    run.expect("x", 3.5 * period, -angle.sin());
}

#[test]
fn every_function_has_its_derivative() {
    use {Binary::*, Unary::*};
    let unary = [Negate, Abs, Sqrt, Exp, Ln, Sin, Cos, Tan, Asin, Acos, Atan, Sinh, Cosh, Tanh];
    let binary = [Add, Subtract, Multiply, Divide, Remainder, Power, Min, Max, Atan2];
    let check = |function: &dyn Fn(Term) -> Term| {
        let at = |time| function(number(time)).as_constant().unwrap();
        let slope = function(Term::time() + number(0.3)).derivative();
        Run::new(signal(slope)).expect("x", 0.1, (at(0.40001) - at(0.39999)) / 2e-5);
        // Newton's method inverts it only with a slope of the right sign and size.
        let mut model = Builder::default();
        let x = model.starting("x", 0.41);
        model.equate(function(x), number(at(0.4)));
        Run::new(model.system).expect("x", 0.0, 0.4);
    };
    unary.into_iter().for_each(|it| check(&|x| Term::unary(it, x)));
    binary.into_iter().for_each(|it| check(&|x| Term::binary(it, x.clone() + number(0.3), x.clone() * x)));
}

#[test]
fn second_derivatives_get_hidden_states() {
    let mut model = Builder::default();
    let x = model.starting("x", 1.0);
    model.equate(x.derivative().derivative() + x, number(0.0));
    Run::new(model.system).expect("x", 100.0, 100.0_f64.cos());
}

#[test]
fn narrow_pulses_are_not_stepped_over() {
    let offset = (Term::time() - number(700.0)) / number(0.01);
    let bell = exp(number(0.0) - offset.clone() * offset.clone());
    Run::new(flow(0.0, |_| bell)).expect("x", 1000.0, 0.01 * PI.sqrt());
    let tent = Term::binary(Binary::Max, number(0.0), number(1.0) - Term::unary(Unary::Abs, offset));
    Run::new(flow(0.0, |_| tent)).expect("x", 1000.0, 0.01);
}

#[test]
fn deep_and_shared_terms_compile() {
    let sum = (1..=100_000).fold(number(0.0), |sum, at| sum + number(f64::from(at)) * Term::time());
    Run::new(signal(sum.derivative())).expect("x", 1.0, 50_000.0 * 100_001.0);
    let doubled = (0..200).fold(Term::time(), |term, _| term.clone() + term);
    Run::new(signal(doubled.derivative())).expect("x", 1.0, 2.0_f64.powi(200));
}
