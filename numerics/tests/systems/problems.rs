//! What is said of systems that cannot be compiled or run.

use crate::build::{Builder, number, slot};
use crate::run::{Run, above, assert_near, exp, flow, pendulum, signal};
use graphwright_equations::{Role, System, Term, Unary};
use graphwright_numerics::settle;

#[track_caller]
fn refused(system: &System, message: &str, equations: &[usize], variables: &[usize]) {
    let problem = system.compile().unwrap_err();
    assert_eq!(
        (&*problem.message, &*problem.equations, &*problem.variables),
        (message, equations, variables)
    );
}

/// The message, and how far the run got.
fn failure(system: System) -> (String, f64) {
    match Run::try_new(system) {
        Ok(mut run) => (run.until(10.0, |_, _| {}).unwrap_err().message().into(), run.time),
        Err(fault) => (fault.message().into(), 0.0),
    }
}

#[test]
fn only_the_part_at_fault_is_named() {
    let mut model = Builder::default();
    let [a, b, c] = ["a", "b", "c"].map(|name| model.unknown(name));
    model.equate(a.clone(), Term::time());
    model.equate(b.clone() * c.clone(), a.clone());
    refused(&model.system, "the system is under-determined: 1 equation for `b` and `c`", &[1], &[1, 2]);
    model.equate(b + c, number(3.0));
    model.equate(a, number(1.0));
    refused(&model.system, "the system is over-determined: 2 equations for `a`", &[0, 3], &[0]);
}

#[test]
fn a_circuit_needs_a_ground() {
    let mut circuit = Builder::default();
    circuit.source(number(1.0));
    circuit.resistor("r", [1, 2], 1.0);
    circuit.capacitor("c", [2, 0], 1.0);
    let problem = circuit.connect().compile().unwrap_err();
    assert!(problem.message.contains("`source.p.v`") && problem.hint.contains("ground"), "{problem:?}");
}

#[test]
fn tied_states_must_agree_at_the_start() {
    for factor in [1.0, 2.0] {
        let tied = |start, role| {
            let mut model = Builder::default();
            let (a, b) = (model.declare("a", Some(3.0), role), model.declare("b", start, role));
            model.equate(a.derivative() + b.derivative(), number(1.0 + factor));
            model.equate(b, number(factor) * a);
            model.system
        };
        for start in [None, Some(3.0 * factor)] {
            Run::new(tied(start, Role::Unknown)).expect("b", 1.0, 4.0 * factor);
        }
        let problem = tied(Some(1.0), Role::Unknown).compile().unwrap_err();
        assert!(problem.message.starts_with("the start values contradict each other"), "{problem:?}");
        assert_eq!((problem.equations, problem.variables), (vec![1], vec![0, 1]));
        let problem = tied(None, Role::Assigned).compile().unwrap_err();
        assert!(
            problem.message.ends_with("is assigned at events, but the equations determine it"),
            "{problem:?}"
        );
    }
}

#[test]
fn an_assigned_state_is_kept() {
    let mut circuit = Builder::default();
    circuit.capacitor("a", [1, 0], 1.0);
    circuit.capacitor("b", [1, 0], 1.0);
    let mut system = circuit.ground();
    let kept = slot(&system, "b.u");
    system.variables[kept].role = Role::Assigned;
    assert_eq!(system.compile().unwrap().states, [kept]);
}

#[test]
fn a_pendulum_that_leaves_its_states_says_so() {
    for angle in [1.2, 1.5, 3.0] {
        let (message, _) = failure(pendulum(angle));
        assert!(
            message.contains("the states that were chosen at the start no longer determine"),
            "{message}"
        );
    }
}

#[test]
fn failures_name_their_variables() {
    let root = Term::unary(Unary::Sqrt, number(1.0) - Term::time());
    let mut unsolvable = Builder::default();
    let x = unsolvable.unknown("x");
    unsolvable.equate(exp(x), number(-1.0));
    let cases = [
        (signal(root.clone()), "`x` is not a finite number"),
        (flow(0.0, |_| root), "the derivative of `x` is not a finite number"),
        (flow(1.0, |x| x.clone() * x), "the step size that `x` needs is too small"),
        (flow(1.0, |x| number(100.0) * x), "`x` grows without bound"),
        (unsolvable.system, "Newton's method finds no solution for `x`"),
        (signal(Term::unary(Unary::Not, above(Term::variable(0), 0.5))), "a condition on `x` contradicts"),
    ];
    for (system, expected) in cases {
        let (message, _) = failure(system);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_failure_waits_for_its_time() {
    let mut model = Builder::default();
    let (x, is_low) = (model.starting("x", 1.0), model.unknown("is_low"));
    model.equate(x.derivative(), x.clone() * x.clone());
    model.equate(is_low, above(x, -1.0));
    assert_near(&[failure(model.system.clone()).1], &[1.0], 1e-6);
    Run::new(model.system).expect("x", 0.99, 100.0);
}

#[test]
fn a_damaged_program_never_panics() {
    let compiled = pendulum(0.5).compile().unwrap();
    let (words, values): (Vec<_>, _) = (compiled.program.split(' ').collect(), compiled.values.into());
    for at in 0..words.len() {
        assert!(settle(&words[..at].join(" ").into(), 0.0, &values).is_err());
        for other in ["0", "7", "40", "4294967295", "solve", "r", "g", "NaN"] {
            let program = [&words[..at], &[other], &words[at + 1..]].concat().join(" ").into();
            if let Ok(values) = settle(&program, 0.0, &values) {
                _ = graphwright_numerics::next_event(&program, 0.0, &values, 0.0, 1e-3);
            }
        }
    }
    assert!(
        settle(&compiled.program.into(), 0.0, &[1.0].into()).unwrap_err().message().contains("1 were given")
    );
}

#[test]
fn names_survive_the_text() {
    let mut system = signal(number(1.0) / Term::time());
    system.variables[0].name = "水箱[\"a b\"]%;\n".into();
    assert_eq!(failure(system).0, "at time 0, `水箱[\"a b\"]%;\n` is not a finite number");
}
