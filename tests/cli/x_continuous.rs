//! Continuous X models give the values of formulas, to six digits.

use crate::folder::{Folder, Outcome, in_repository};

fn example(name: &str) -> String {
    in_repository(&format!("models/x/{name}.x"))
}

#[track_caller]
fn assert_near(found: f64, expected: f64, scale: f64) {
    assert!((found - expected).abs() <= 1e-6 * scale.abs(), "{found} is not {expected}");
}

#[track_caller]
fn assert_value(outcome: &Outcome, name: &str, expected: f64) {
    assert_near(outcome.variable(name).as_f64().unwrap(), expected, expected);
}

/// The time and the value of each row of this kind and name.
fn series(outcome: &Outcome, kind: &str, name: &str) -> Vec<(f64, f64)> {
    let rows = outcome.rows.iter().filter(|row| row[2] == kind && row[3] == name);
    rows.map(|row| (row[0].parse().unwrap(), row[4].parse().unwrap_or(f64::NAN))).collect()
}

fn run(model: &str, until: &str) -> Outcome {
    Folder::with(&[("model.x", model)]).simulate(0, &["model.x", "--until", until])
}

#[test]
fn a_capacitor_charges_and_sampling_does_not_change_that() {
    let folder = Folder::with(&[]);
    let [sampled, _] = folder.both(0, &[&example("rc"), "--until", "0.5", "--sample", "0.1"]);
    let samples = series(&sampled, "sample", "c.u");
    assert_eq!(samples.iter().map(|sample| sample.0).collect::<Vec<_>>(), [0.0, 0.1, 0.2, 0.3, 0.4, 0.5]);
    samples.iter().for_each(|&(time, u)| assert_near(u, 5.0 * (1.0 - (-time / 0.1).exp()), u));
    let plain = folder.simulate(0, &[&example("rc"), "--until", "0.5"]);
    assert_eq!(
        (&plain.report["variables"], series(&plain, "sample", "c.u")),
        (&sampled.report["variables"], vec![])
    );
}

#[test]
fn a_series_circuit_rings() {
    let outcome = Folder::with(&[]).simulate(0, &[&example("rlc"), "--until", "3", "--sample", "0.25"]);
    let (damping, frequency) = (1.0, 99f64.sqrt());
    for (time, u) in series(&outcome, "sample", "c.u") {
        let (envelope, angle) = (10.0 * (-damping * time).exp(), frequency * time);
        assert_near(u, envelope * (angle.cos() + damping / frequency * angle.sin()), envelope);
    }
}

#[test]
fn the_bridge_agrees_with_thevenin() {
    let outcome = Folder::with(&[]).simulate(0, &[&example("bridge"), "--until", "1"]);
    let (open, inner) =
        (10.0 * (200.0 / 300.0 - 400.0 / 700.0), 100.0 * 200.0 / 300.0 + 300.0 * 400.0 / 700.0);
    assert_value(&outcome, "meter.i", open / (inner + 50.0));
}

#[test]
fn a_ball_bounces_at_its_times_and_stops_the_run_where_they_accumulate() {
    let [outcome, _] = Folder::with(&[]).both(3, &[&example("ball"), "--until", "10"]);
    let fall = (2.0 / 9.81f64).sqrt();
    for (bounce, (time, speed)) in series(&outcome, "output", "impact")[..20].iter().enumerate() {
        let kept = 0.8f64.powi(bounce as i32);
        assert_near(*time, fall * (1.0 + 2.0 * 0.8 * (1.0 - kept) / 0.2), *time);
        assert_near(*speed, 9.81 * fall * kept, *speed);
    }
    assert_near(outcome.report["time"].as_f64().unwrap(), 9.0 * fall, 1.0);
    assert!(outcome.errors.contains("accumulate"), "{}", outcome.errors);
}

#[test]
fn robertson_has_its_published_values() {
    // E. Hairer and G. Wanner, Solving Ordinary Differential Equations II.
    let outcome = Folder::with(&[]).simulate(0, &[&example("robertson"), "--until", "40"]);
    for (name, value) in [("a", 0.715827068719), ("b", 9.18553476456e-6), ("c", 0.284163745746)] {
        assert_value(&outcome, name, value);
    }
}

#[test]
fn the_thermostat_switches_when_the_exponentials_say() {
    let [outcome, _] = Folder::with(&[]).both(0, &[&example("thermostat"), "--until", "50"]);
    let (mut time, mut temperature, switches) = (0.0, 20.0f64, series(&outcome, "output", "heat"));
    for (&(found, _), (goal, bound)) in switches.iter().zip([(10.0, 18.0), (30.0, 22.0)].into_iter().cycle())
    {
        time += 10.0 * ((temperature - goal) / (bound - goal)).ln() + 0.5;
        temperature = goal + (bound - goal) * (-0.05f64).exp();
        assert_near(found, time, time);
    }
    assert!(switches.len() >= 9);
}

#[test]
fn the_plant_joins_all_three_kinds_and_continues_from_a_saved_state() {
    let folder = Folder::with(&[]);
    let [outcome, _] = folder.both(0, &[&example("plant"), "--until", "20"]);
    let start = 10.0 * 2.5f64.ln() + 2.0;
    let pumped = 10.0 + (2.0 * (-0.2f64).exp() - 10.0) * (-0.5f64).exp();
    assert_value(&outcome, "tank.level", pumped * (-0.1 * (20.0 - start - 5.0)).exp());
    for flags in [&[][..], &["--native"]] {
        folder.run(0, &[&["run", &example("plant"), "--until", "13", "-o", "state.yaml"], flags].concat());
        assert_eq!(
            folder.json(0, &["run", "state.yaml", "--until", "20"])["variables"],
            outcome.report["variables"]
        );
    }
}

#[test]
fn capacitors_in_parallel_inside_a_couple_act_as_one() {
    let model = "
        couple Pair import Electrical.*; port: Pin p, n; part: Capacitor c[2](c = index);
          value: real charge; equation: charge = c[1].c * c[1].u + c[2].c * c[2].u;
          connection: connect(p, c.p); connect(c.n, n); end;
        couple Top import Electrical.*; part: Battery b; Resistor r; Pair pair; Ground g;
          connection: connect(b.p, r.p); connect(r.n, pair.p); connect(pair.n, b.n); connect(b.n, g.p); end;";
    let (outcome, left) = (run(model, "2"), (-2.0f64 / 3.0).exp());
    assert_value(&outcome, "pair.charge", 3.0 * (1.0 - left));
    assert_value(&outcome, "pair.p.i", left);
    assert_value(&outcome, "pair.c[2].i", left * 2.0 / 3.0);
}

#[test]
fn a_mass_on_a_spring_follows_a_step_of_force() {
    let model = "
        couple Top import Mechanical.*; import Signals.*;
          part: Fixed wall; Spring spring(k = 4); Mass mass; Force push; Step step(at = 1, height = 8);
            PositionSensor sensor; Sampler sampler(period = 0.5); Hold hold; Integrator area;
          connection: connect(wall.flange, spring.a); connect(spring.b, mass.flange); connect(push.flange, mass.flange);
            connect(step.y, push.f); connect(sensor.flange, mass.flange); connect(sensor.s, sampler.u);
            connect(sampler.y, hold.u); connect(hold.y, area.u); end;";
    let (outcome, position) = (run(model, "2.25"), |time: f64| 2.0 * (1.0 - (2.0 * (time - 1.0)).cos()));
    assert_value(&outcome, "mass.s", position(2.25));
    assert_value(&outcome, "area.x", 0.5 * position(1.5) + 0.25 * position(2.0));
}

#[test]
fn equations_have_loops_branches_and_functions() {
    let model = "
        function clamp01 port: input real x; output real y;
          action: if x < 0 then y = 0; elseif x > 1 then y = 1; else y = x; end; end;
        function first_above port: input list<real> all; input real bound; output int at;
          action: for k in 1:size(all) loop if all[k] > bound then at = k; return; end; end; end;
        enum Mode {plain, other}
        function doubled port: input real x; output real y; value: real a = b + 1; real b = 1; Mode mode;
          action: if mode == Mode.plain then y = a * x; end; end;
        continuous C parameter: int n = 3; value: real x[n], ramp, area, slope; int leader, passed[n];
          equation:
            for k in 1:n loop
              if k == 1 then der(x[k]) = 1; else der(x[k]) = x[k - 1]; end;
              when x[k] > 1 then passed[k] = pre(passed[k]) + k; end;
            end;
            ramp = clamp01(time - 0.25); der(area) = ramp; leader = first_above(x, 2.6);
            if time < 1 then slope = 1; else doubled(slope) = -1; end;
        end;";
    let outcome = run(model, "2.5");
    let expected = [
        ("x[3]", 2.5f64.powi(3) / 6.0),
        ("area", 1.75),
        ("leader", 2.0),
        ("slope", -0.5),
        ("passed[3]", 3.0),
    ];
    expected.into_iter().for_each(|(name, value)| assert_value(&outcome, name, value));
}

#[test]
fn a_run_without_an_end_asks_for_one() {
    assert!(Folder::with(&[]).run(1, &["run", &example("rc")]).contains("--until"));
}
