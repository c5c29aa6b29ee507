//! The `ode_` functions, in held code and in exports.

use crate::folder::{Folder, MACHINES};

/// The tape says `der(x) = -x`, and watches `x < 0.5`.
const DECAY: &str = r#"
metamodel: deg
nodes:
  Decay:
    is: ProcessClass
    variables: {half_life: 0.0, left: 0.0}
    behaviours:
      Solving:
        events:
          Solve:
            initial: true
            action: |
              let tape = "tape1 0.0 1 5 $x $ $x $ $ 3 s 0 ~ 0 c 0.5 0 0 1 0 1 0 1 < 2 0 2 end";
              let values = ode_settle(tape, 0, [1, 0, 0, -1, -1]);
              while ode_values_at(tape, 0, values, half_life)[1] == 0 {
                half_life = ode_next_event(tape, 0, values, half_life, INF);
              }
              left = ode_values_at(tape, 0, values, 0.25)[0];
  decay: {is: Process, instance_of: Decay}
"#;

#[test]
fn rules_and_exports_integrate_alike() {
    let [outcome, _] = Folder::with(&[("decay.yaml", DECAY)]).both(0, &["decay.yaml"]);
    for (name, expected) in [("decay.half_life", 2.0_f64.ln()), ("decay.left", (-0.25_f64).exp())] {
        assert!((outcome.variable(name).as_f64().unwrap() - expected).abs() < 1e-8, "{name}");
    }
}

#[test]
fn an_export_that_calls_none_has_no_solver() {
    let folder = Folder::with(&[]);
    folder.run(0, &["export", MACHINES, "-o", "out"]);
    assert!(!folder.read("out/Cargo.toml").contains("numerics"));
    assert!(!folder.0.path().join("out/numerics").exists());
}
