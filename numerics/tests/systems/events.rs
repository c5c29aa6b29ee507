//! When relations change.

use crate::build::{Builder, number};
use crate::run::{Run, above, assert_near, exp, flow, signal, sin};
use graphwright_equations::{Binary, Role, System, Term, Unary};
use std::f64::consts::PI;

fn events(system: System, end: f64) -> Vec<f64> {
    let mut run = Run::new(system);
    run.until(end, |_, _| {}).unwrap();
    run.events
}

#[test]
fn a_ball_bounces_until_its_impacts_accumulate() {
    for (floor, bounce) in [(0.0, 0.8), (0.0, 0.99), (0.0, 0.01), (1.0, 0.5), (-300.0, 0.1)] {
        let mut model = Builder::default();
        let (h, v) = (model.starting("h", floor + 1.0), model.declare("v", Some(0.0), Role::Assigned));
        let hit = model.unknown("hit");
        model.equate(h.derivative(), v.clone());
        model.equate(v.derivative(), number(-9.81));
        model.equate(hit, Term::binary(Binary::Less, h, number(floor)));
        let (mut run, mut impacts) = (Run::new(model.system), Vec::new());
        let handle = |time, values: &mut graphwright_runtime::List<f64>| {
            assert!(values[0] > floor - 1e-12);
            if values[2] == 1.0 {
                impacts.push(time);
                values[1] *= -bounce;
            }
        };
        let fault = run.until(1000.0, handle).expect_err("the ball fell through the floor");
        assert!(
            fault.is_limit() && fault.message().contains("events accumulate: a condition on `h`"),
            "{fault}"
        );
        let impact = |count: i32| {
            (2.0 / 9.81_f64).sqrt() * (1.0 + 2.0 * bounce * (1.0 - bounce.powi(count)) / (1.0 - bounce))
        };
        assert_near(&impacts[..4], &[0, 1, 2, 3].map(impact), 1e-9);
        assert_near(&[run.time], &[impact(i32::MAX)], 1e-4);
    }
}

#[test]
fn a_sliding_mode_stops() {
    for (start, level) in [(0.0, 0.0), (0.0, 1.0), (299.999, 300.0)] {
        let system = flow(start, |x| Term::choose(above(x, level), number(-1e-3), number(1e-3)));
        assert!(Run::new(system).until(1e4, |_, _| {}).unwrap_err().is_limit());
    }
}

#[test]
fn time_events_are_exact() {
    let time = Term::time;
    assert_eq!(events(signal(above(time(), 0.3)), 1.0), [0.3]);
    assert_eq!(events(signal(Term::binary(Binary::AtMost, time() - number(1.0), number(2.0))), 9.0), [3.0]);
    assert_eq!(
        events(signal(Term::binary(Binary::Equal, time(), number(0.7))), 1.0),
        [0.7, 0.7_f64.next_up()]
    );
    assert_eq!(events(signal(Term::unary(Unary::Ceiling, time())), 3.5), [1.0, 2.0, 3.0]);
    assert_eq!(events(signal(Term::binary(Binary::Remainder, time(), number(2.0))), 5.0), [2.0, 4.0]);
    let pulse =
        Term::binary(Binary::And, above(time(), 1e6), Term::unary(Unary::Not, above(time(), 1e6 + 1e-6)));
    assert_eq!(events(flow(0.0, |_| pulse), 1e9), [1e6, 1e6 + 1e-6]);
}

#[test]
fn event_code_sets_the_next_time() {
    let mut model = Builder::default();
    let (next, due) = (model.declare("next", Some(0.25), Role::Assigned), model.unknown("due"));
    model.equate(due, Term::binary(Binary::AtLeast, Term::time(), next));
    let mut run = Run::new(model.system);
    run.until(f64::MAX, |time, values| values[0] = if time < 1.0 { 2.0 * time } else { f64::INFINITY })
        .unwrap();
    assert_eq!(run.events, [0.25, 0.5, 1.0]);
}

#[test]
fn oscillations_and_pulses_are_seen_without_states() {
    let crossings: Vec<_> =
        (0..100).flat_map(|turn| [1.0, 5.0].map(|it| (12.0 * f64::from(turn) + it) * PI / 6.0)).collect();
    assert_near(&events(signal(above(sin(Term::time()), 0.5)), 200.0 * PI), &crossings, 1e-12);
    let offset = (Term::time() - number(500.0)) * number(1e4);
    let half = 1e-4 * 2.0_f64.ln().sqrt();
    let bell = exp(number(0.0) - offset.clone() * offset);
    assert_near(&events(signal(above(bell, 0.5)), 1e3), &[500.0 - half, 500.0 + half], 1e-12);
}

#[test]
fn a_state_that_barely_crosses_is_seen() {
    let mut model = Builder::default();
    let (x, is_high) = (model.starting("x", 0.0), model.unknown("is_high"));
    model.equate(x.derivative(), number(200.0) - number(2.0) * Term::time());
    model.equate(is_high, above(x, 1e4 - 1e-4));
    assert_near(&events(model.system, 1e3), &[99.99, 100.01], 1e-7);
}

#[test]
fn a_relation_on_a_loop_changes_once_for_each_crossing() {
    let mut model = Builder::default();
    let (x, is_high) = (model.unknown("x"), model.unknown("is_high"));
    model.equate(exp(x.clone()) + x.clone(), number(3.0) * sin(Term::time()));
    model.equate(is_high, above(x, 0.3));
    let first = ((0.3_f64.exp() + 0.3) / 3.0).asin();
    let expected: Vec<_> =
        (0..50).flat_map(|turn| [first, PI - first].map(|it| it + 2.0 * PI * f64::from(turn))).collect();
    assert_near(&events(model.system, 100.0 * PI), &expected, 1e-11);
}

#[test]
fn the_branch_not_chosen_may_be_undefined() {
    let drain =
        |x: Term| Term::choose(above(x.clone(), 0.0), number(0.0) - Term::unary(Unary::Sqrt, x), number(0.0));
    let mut tank = Run::new(flow(1.0, drain));
    tank.expect("x", 1.0, 0.25);
    assert_near(&[tank.value("x", 5.0)], &[0.0], 1e-12);
    let rest = number(1.0) - Term::time();
    Run::new(flow(0.0, |_| drain(rest))).expect("x", 5.0, -2.0 / 3.0);
}

#[test]
fn ideal_diodes_rectify() {
    let mut circuit = Builder::default();
    circuit.source(number(10.0) * sin(Term::time()));
    for (name, nodes) in [("a", [1, 2]), ("b", [0, 2]), ("c", [3, 1]), ("d", [3, 0])] {
        let along = circuit.unknown(&format!("{name}.s"));
        let weights = [(1e-6, 1.0), (1.0, 1e-9)];
        let [volts, amperes] = weights.map(|(on, off)| {
            along.clone() * Term::choose(above(along.clone(), 0.0), number(on), number(off))
        });
        let mut current = number(0.0);
        circuit.part(name, nodes, |u, i| {
            current = i;
            [u, volts]
        });
        circuit.equate(current, amperes);
    }
    circuit.resistor("load", [2, 3], 100.0);
    let mut run = Run::new(circuit.ground());
    for time in [1.0, 4.0, 8.0, 30.0] {
        run.expect("load.u", time, 10.0 * time.sin().abs());
    }
}

#[test]
fn an_input_comes_in_the_middle_of_a_step() {
    let mut model = Builder::default();
    let (x, input) = (model.starting("x", 1.0), model.declare("input", None, Role::Assigned));
    model.equate(x.derivative(), input - x);
    let mut run = Run::new(model.system);
    run.until(0.123, |_, _| {}).unwrap();
    let mut values = run.now().unwrap();
    values[1] = 2.0;
    run.restart(values).unwrap();
    run.expect("x", 1.123, 2.0 + ((-0.123_f64).exp() - 2.0) * (-1.0_f64).exp());
}
