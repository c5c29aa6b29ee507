//! DEVS models give the traces that PythonPDEVS gave, by rules, flattened and natively.

use crate::folder::{Folder, Row, edited, repository_file};

/// The rows in the form of `models/devs/expected/`, up to the time `end`.
fn normal_form(rows: &[Row], end: f64) -> Vec<String> {
    let mut lines = vec![String::from("time,step,component,kind,value")];
    let before_end = |step: &&[Row]| step[0][0].parse::<f64>().unwrap() < end;
    for step in rows.chunk_by(|_, next| next[2] != "step").filter(before_end) {
        let mut entries = Vec::new();
        for entry in step[1..].chunk_by(|_, next| next[2] == "state") {
            let [_, path, kind, phase, value] = &entry[0];
            let fields = entry[1..].iter().filter(|row| row[3] != "sigma");
            let fields = fields.map(|row| format!("{}={} ", row[3], row[4])).collect::<String>();
            let state = format!("{phase} {fields}sigma={}", value.trim_end_matches(".0")).trim().to_string();
            let component = path.rsplit('.').next().unwrap().replace(['[', ']'], "");
            entries.push(match kind.as_str() {
                "output" => (0, component, "out", value.clone()),
                "internal" | "external" | "confluent" => (1, component, &kind[..3], state),
                "initial" => (2, component, "add", state),
                "remove" => (2, component, "remove", String::new()),
                _ => continue,
            });
        }
        entries.sort();
        let (time, number) = (&step[0][0], &step[0][4]);
        lines.extend(
            entries.iter().map(|(_, name, kind, value)| format!("{time},{number},{name},{kind},{value}")),
        );
    }
    lines
}

#[track_caller]
fn reproduce(trace: &str, model: &str, end: f64) {
    let folder = Folder::with(&[("model.yaml", model), ("parts.yaml", &bundled("parts"))]);
    let outcome = folder.devs(0, &["model.yaml", "--until", &end.to_string()]);
    let expected = repository_file(&format!("models/devs/expected/{trace}.csv"));
    assert_eq!(normal_form(&outcome.rows, end), expected.lines().collect::<Vec<_>>());
}

fn bundled(name: &str) -> String {
    repository_file(&format!("models/devs/{name}.yaml"))
}

const LOSS: &str = "
metamodel: devs
imports: [parts.yaml]
nodes:
  Loss:
    is: Coupled
    components:
      gen: {of: Generator, parameters: {period: 2}}
      proc: {of: Processor, parameters: {service: 2}}
    couplings:
      - gen.out -> proc.jobs
    select: [gen, proc]
  run: {is: Root, top: Loss, algorithm: classic}
";

#[test]
fn the_traffic_light_in_parallel_devs() {
    reproduce("traffic_parallel", &bundled("traffic"), 800.0);
}

#[test]
fn the_traffic_light_in_classic_devs() {
    let classic = edited(&bundled("traffic"), "is: Root,", "is: Root, algorithm: classic,");
    reproduce("traffic_classic_police_first", &classic, 800.0);
}

#[test]
fn the_processor_in_its_frame() {
    reproduce("efp_parallel", &bundled("efp"), 100.0);
}

#[test]
fn workers_that_come_and_go() {
    reproduce("dynamic_workers", &bundled("workers"), 23.0);
}

#[test]
fn select_decides_whether_jobs_are_lost() {
    reproduce("select_classic_loss_gen_first", LOSS, 13.0);
    reproduce("select_classic_loss_proc_first", &edited(LOSS, "[gen, proc]", "[proc, gen]"), 13.0);
}

#[test]
fn a_confluent_transition_is_the_internal_one_first() {
    let second = "      gen2: {of: Generator, parameters: {first: 6, period: 6, start: 100}}
    couplings:
      - gen2.out -> proc.jobs";
    let model = edited(&edited(LOSS, "    couplings:", second), "classic", "parallel");
    reproduce("confluent_int_first", &edited(&model, "    select: [gen, proc]\n", ""), 13.0);
}
