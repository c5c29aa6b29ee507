//! What is asked, and in which order, changes no bit of an answer.

use crate::build::robertson;
use crate::run::{Run, above, pendulum};
use graphwright_equations::{Role, Term, Variable};
use graphwright_numerics::{next_event, values_at};

#[test]
fn answers_depend_on_the_arguments_alone() {
    let mut watched = robertson();
    watched.variables.push(Variable {
        name: "is_half".into(),
        start: 0.0,
        has_start: false,
        role: Role::Unknown,
    });
    watched.equations.push([Term::variable(3), above(Term::variable(2), 0.5)]);
    for system in [watched, pendulum(0.5)] {
        let Run { program, values, .. } = Run::new(system);
        let ask = |time: f64| {
            let next = next_event(&program, 0.0, &values, time, f64::INFINITY).unwrap();
            (
                next,
                values_at(&program, 0.0, &values, time).unwrap(),
                values_at(&program, 0.0, &values, next).unwrap(),
            )
        };
        for sample in (1..300).map(|at| f64::from(at) / 100.0) {
            next_event(&program, 0.0, &values, sample - 0.01, sample).unwrap();
            values_at(&program, 0.0, &values, sample).unwrap();
        }
        for time in [3.0, 0.001, 20.0, 1.0] {
            // Another thread has another cache.
            assert_eq!(ask(time), std::thread::scope(|scope| scope.spawn(|| ask(time)).join().unwrap()));
        }
    }
}

#[test]
fn a_long_quiet_run_has_few_stops() {
    let Run { program, values, .. } = Run::new(pendulum(0.5));
    let next = |&time: &f64| (time < 100.0).then(|| next_event(&program, 0.0, &values, time, 100.0).unwrap());
    assert!((3..16).contains(&std::iter::successors(Some(0.0), next).count()));
}
