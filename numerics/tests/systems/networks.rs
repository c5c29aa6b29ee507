//! Resistor networks against nodal analysis.

use crate::build::{Builder, number};
use crate::run::{Run, assert_near};
use graphwright_equations::Term;
use rand::{RngExt, SeedableRng};

/// The potentials, with node 0 at 0 and node 1 at 1, by dense elimination.
fn potentials(nodes: usize, resistors: &[([usize; 2], f64)]) -> Vec<f64> {
    let mut rows = vec![vec![0.0; nodes + 1]; nodes];
    for &([a, b], ohms) in resistors {
        for (here, there) in [(a, b), (b, a)].into_iter().filter(|ends| ends.0 > 1) {
            rows[here][here] += 1.0 / ohms;
            rows[here][there] -= 1.0 / ohms;
        }
    }
    (rows[0][0], rows[1][1], rows[1][nodes]) = (1.0, 1.0, 1.0);
    for at in 0..nodes {
        let pivot: Vec<_> = rows[at].iter().map(|entry| entry / rows[at][at]).collect();
        for row in &mut rows {
            let factor = row[at];
            row.iter_mut().zip(&pivot).for_each(|(entry, above)| *entry -= factor * above);
        }
        rows[at] = pivot;
    }
    rows.iter().map(|row| row[nodes]).collect()
}

#[test]
fn random_networks() {
    for seed in 0..200 {
        let mut random = rand_pcg::Pcg64::seed_from_u64(seed);
        let nodes = random.random_range(3..25);
        // A tree keeps it connected.
        let resistors: Vec<_> = (1..random.random_range(nodes..3 * nodes))
            .map(|at| {
                let from = if at < nodes { at } else { random.random_range(1..nodes) };
                ([from, random.random_range(0..from)], 10.0_f64.powf(random.random_range(-1.0..4.0)))
            })
            .collect();
        let circuit = |scale: Term| {
            let mut circuit = Builder::default();
            circuit.source(number(1.0));
            for (at, &(ends, ohms)) in resistors.iter().enumerate() {
                circuit.part(&format!("r{at}"), ends, |u, i| [u, number(ohms) * scale.clone() * i]);
            }
            circuit
        };
        // Constant coefficients are eliminated by the compiler, and others in the run.
        for scale in [number(1.0), number(1.0) + Term::time()] {
            let mut run = Run::new(circuit(scale).ground());
            let found: Vec<_> =
                (1..nodes).map(|node| run.value(&format!("r{}.p.v", node - 1), 1.0)).collect();
            assert_near(&found, &potentials(nodes, &resistors)[1..], 1e-9);
        }
        assert!(circuit(number(1.0)).connect().compile().is_err(), "seed {seed} needs no ground");
    }
}

#[test]
fn a_long_ladder_of_resistors() {
    // Each stage of an R-2R ladder halves the voltage.
    let mut circuit = Builder::default();
    circuit.source(number(1.0) + Term::time());
    for stage in 1..=1000 {
        circuit.resistor(&format!("series{stage}"), [stage, stage + 1], 1e3);
        circuit.resistor(&format!("shunt{stage}"), [stage + 1, 0], if stage < 1000 { 2e3 } else { 1e3 });
    }
    let mut run = Run::new(circuit.ground());
    assert!(run.compiled.program.len() < 2_000_000);
    for stage in [1, 10, 20] {
        run.expect(&format!("shunt{stage}.u"), 1.0, 2.0 * 0.5_f64.powi(stage));
    }
}
