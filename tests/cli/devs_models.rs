//! The models in `models/devs/` give the answers of formulas and of direct computations.

use crate::folder::{Folder, edited, in_repository, repository_file};
use crate::programs::Rng;
use serde_json::{Value as Json, json};

fn bundled(name: &str, from: &str, to: &str) -> Folder {
    Folder::with(&[("model.yaml", &edited(&repository_file(&format!("models/devs/{name}.yaml")), from, to))])
}

#[test]
fn the_line_ends_when_its_slowest_machine_allows() {
    let (machines, pieces) = (10, 50);
    for staggered in [true, false] {
        let service = |i| if staggered { 1.0 + f64::from(7919 * i % 4608) / 512.0 } else { 10.0 };
        let outcome = bundled("line", "staggered: true}}", &format!("staggered: {staggered}}}}}"));
        let report = outcome.devs(0, &["model.yaml"]).report;
        // No machine is slower than the source, so the last piece never waits.
        assert_eq!(report["time"], 10.0 * f64::from(pieces - 1) + (0..machines).map(service).sum::<f64>());
        assert_eq!(report["events"], pieces * (1 + 2 * machines));
    }
}

#[test]
fn phold_moves_each_token_as_its_generator_says() {
    let (n, end) = (64, 20e9);
    // Tokens never meet, so each can be followed alone.
    let mut arrivals = vec![0; n];
    for start in 0..n {
        let (mut rng, mut at, mut time) = (Rng(start as u64), start, 0.0);
        loop {
            let bits = rng.bits();
            time += 1.0 + (-(((bits >> 11) + 1) as f64 / 2f64.powi(53)).ln() * 1e9).floor();
            if time > end {
                break;
            }
            at = (at + [1, 31, n / 3, n - 7][bits as usize & 3]) % n;
            arrivals[at] += 1;
        }
    }
    let outcome = Folder::with(&[]).devs(0, &[&in_repository("models/devs/phold.yaml"), "--until", "20e9"]);
    let found: Json = (0..n).map(|at| outcome.variable(&format!("p[{at}].arrivals")).clone()).collect();
    assert_eq!(found, json!(arrivals));
}

#[test]
fn the_mm1_queue_of_library_parts_agrees_with_theory() {
    let (folder, model) = (Folder::with(&[]), in_repository("models/devs/mm1.yaml"));
    folder.devs(0, &[&model, "--until", "300", "--seed", "3"]);
    let report = folder.json(0, &["run", &model, "--native", "--until", "2000000"]);
    let variable = |name: &str| report["variables"][name].as_f64().unwrap();
    // The stay is exponential with the mean 1, and on average half a job waits.
    let theory = [
        (variable("stay.mean"), 1.0),
        (variable("stay.variance"), 1.0),
        (variable("server.worked") / 2e6, 0.5),
        (variable("queue.waited") / 2e6, 0.5),
    ];
    for (found, expected) in theory {
        assert!((found / expected - 1.0).abs() < 0.03, "{found} is not {expected}");
    }
}

#[test]
fn the_library_loses_routes_and_counts_jobs() {
    let model = "
metamodel: devs
imports: [devs/library]
nodes:
  Shop:
    is: Coupled
    components:
      source: {of: Generator, parameters: {most: 12}}
      router: {of: Router, parameters: {share: 0.75}}
      queue: {of: Queue, parameters: {servers: 2, capacity: 3}}
      pair: {of: Server, parameters: {service: 100, servers: 2}}
      single: {of: Server, parameters: {service: 5}}
      sink: Sink
      ids: Statistics
    couplings:
      - source.out -> router.jobs
      - router.a -> queue.jobs
      - router.b -> single.jobs
      - queue.out -> pair.jobs
      - pair.out -> queue.done
      - pair.out -> sink.jobs
      - single.out -> sink.jobs
      - {link: source.out -> ids.values, translate: value.id}
  run: {is: Root, top: Shop}
";
    let outcome = Folder::with(&[("model.yaml", model)]).devs(0, &["model.yaml"]);
    // Of nine jobs two are served at once and three wait. The jobs 3, 7 and 11 go to the single server.
    let expected =
        [("queue.lost", 4), ("pair.lost", 0), ("single.lost", 1), ("sink.count", 7), ("ids.count", 12)];
    for (name, value) in expected {
        assert_eq!(outcome.variable(name), value, "{name}");
    }
    // The numbers below n have the sample variance n (n + 1) / 12.
    for (name, value) in [("mean", 5.5), ("variance", 13.0), ("least", 0.0), ("greatest", 11.0)] {
        assert!((outcome.variable(&format!("ids.{name}")).as_f64().unwrap() - value).abs() < 1e-12, "{name}");
    }
    assert_eq!(outcome.report["time"], 300.0);
}

#[test]
fn a_server_releases_all_due_jobs_before_it_takes_those_of_a_tie() {
    let model = "
metamodel: devs
imports: [devs/library]
nodes:
  Shop:
    is: Coupled
    components:
      source: {of: Generator, count: 2, parameters: {most: 2}}
      pair: {of: Server, parameters: {servers: 2}}
      sink: Sink
    couplings: [source.out -> pair.jobs, pair.out -> sink.jobs]
    select: [ORDER, sink]
  run: {is: Root, top: Shop, algorithm: ALGORITHM}
";
    for (algorithm, order, lost) in
        [("parallel", "source, pair", 0), ("classic", "pair, source", 0), ("classic", "source, pair", 2)]
    {
        let model = edited(&edited(model, "ALGORITHM", algorithm), "ORDER", order);
        let outcome = Folder::with(&[("model.yaml", &model)]).simulate(0, &["model.yaml"]);
        assert_eq!([outcome.variable("pair.lost"), outcome.variable("sink.count")], [lost, 4 - lost]);
    }
}
