//! Large model files: the time and memory of loading and saving them, and `check` on all cores.

use crate::harness::{Harness, Result, expect, median, output};
use crate::{Unit, row};
use serde_json::Value as Json;
use std::ops::Range;
use std::process::Command;
use std::time::Instant;

const PROGRAM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../target/release/graphwright");
const TOWNS: u64 = 1_000_000;
/// The towns of one region, in a nested model.
const REGION: u64 = 1000;

const METAMODEL: &str = "
name: roads
types:
  Region: {edges: {towns: {to: Town, contains: true}}}
  Town:
    attributes: {label: string, people: int, height: float}
    edges: {road: {to: Town, attributes: {length: {type: int, default: 1}}}}
";
/// One step, if the last town and its second road have been read as they are written.
const PROBE: &str = "
metamodel: roads.yaml
rules:
  Probe:
    match: (t:Town)-[r:road]->(far:Town)
    where: t.people == 999999 && t.label == \"Town number 999999\" && t.height == 124999.875 && r.length == 28
programs: {main: Probe}
";
const CHECKS: &str = "
metamodel: roads.yaml
checks:
  Twins: {match: '(a:Town), (b:Town)', where: a.label == b.label}
  Lowland: {match: '(t:Town)', where: t.height < 10.0, severity: warning}
  Triangle: {match: '(a:Town)-[:road]->(:Town)-[:road]->(:Town)-[:road]->(a)', severity: warning}
  Square: {match: '(a:Town)-[:road]->(:Town)-[:road]->(:Town)-[:road]->(:Town)-[:road]->(a)', severity: warning}
  Diamond: {match: '(a:Town)-[:road]->(:Town)-[:road]->(:Town)<-[:road]-(:Town)<-[:road]-(a)', severity: warning}
  Detour: {match: '(a:Town)-[:road]->(:Town)-[:road]->(:Town)-[:road]->(:Town)<-[:road]-(a)', severity: warning}
";

#[derive(Clone, Copy)]
struct Country {
    is_json: bool,
    is_nested: bool,
}

/// Roads lead anywhere, so that no reader gains from the order of the file.
fn scattered(number: u64, below: u64) -> u64 {
    let mixed = number.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((mixed ^ mixed >> 31).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 32) % below
}

impl Country {
    fn town(self, at: u64) -> String {
        let far = scattered(2 * at + 1, TOWNS);
        let (id, near, far) = match self.is_nested {
            true => (
                at % REGION,
                scattered(2 * at, REGION),
                format!("region_{}.town_{}", far / REGION, far % REGION),
            ),
            false => (at, scattered(2 * at, TOWNS), format!("town_{far}")),
        };
        let (height, length) = (at as f64 / 8.0, 2 + at % 97);
        format!(
            r#""town_{id}": {{"is": "Town", "label": "Town number {at}", "people": {at}, "height": {height:?}, "road": ["town_{near}", {{"to": "{far}", "length": {length}}}]}}"#
        )
    }

    fn text(self) -> String {
        let map = |entries: Vec<String>, indent: &str| match self.is_json {
            true => format!("{{\n{}}}", entries.join(",\n")),
            false => format!("\n{indent}{}", entries.join(&format!("\n{indent}"))),
        };
        let towns = |range: Range<u64>, indent| map(range.map(|at| self.town(at)).collect(), indent);
        let region = |at: u64| {
            let towns = format!(r#""towns": {}"#, towns(at * REGION..(at + 1) * REGION, "      "));
            format!(r#""region_{at}": {}"#, map(vec![r#""is": "Region""#.into(), towns], "    "))
        };
        let nodes = match self.is_nested {
            true => map((0..TOWNS / REGION).map(region).collect(), "  "),
            false => towns(0..TOWNS, "  "),
        };
        let text = map(vec![r#""metamodel": "roads.yaml""#.into(), format!(r#""nodes": {nodes}"#)], "");
        if self.is_json { text } else { text.replace('"', "") }
    }
}

/// The seconds and the peak megabytes of a command, by GNU time, and what it prints.
fn measure(harness: &Harness, command: &[&str]) -> Result<(f64, f64, String)> {
    let (figure, mut peak, mut printed) = (harness.write("peak", "")?, 0.0_f64, String::new());
    let seconds = median(|| {
        let start = Instant::now();
        printed = output(Command::new("time").args(["-f", "%M", "-o", &figure]).args(command), &[0])?;
        let seconds = start.elapsed().as_secs_f64();
        peak = peak.max(harness.read(&figure)?.trim().parse::<f64>()? * 1024.0 / 1e6);
        Ok(seconds)
    })?;
    Ok((seconds, peak, printed))
}

fn memory_row(name: &str, megabytes: f64, (unit, whole): Unit, target: &str) {
    println!(
        "| {name}, peak memory | rules | | {:.2} | {unit}: {megabytes:.0} of {whole:.0} MB | {target} |",
        megabytes / whole
    );
}

pub fn load_and_save(harness: &Harness) -> Result<()> {
    harness.write("roads.yaml", METAMODEL)?;
    let probe = harness.write("roads-probe.yaml", PROBE)?;
    for (is_json, is_nested) in [(true, false), (true, true), (false, false), (false, true)] {
        let (format, ending, limit) = if is_json { ("JSON", "json", 3.0) } else { ("YAML", "yaml", 15.0) };
        let name = format!("a million {} nodes, {format}", if is_nested { "nested" } else { "flat" });
        let model = harness.write(&format!("country.{ending}"), &Country { is_json, is_nested }.text())?;
        let saved = harness.write(&format!("country-saved.{ending}"), "")?;
        let (loading, _, _) = measure(harness, &[PROGRAM, "check", &model])?;
        let (both, peak, _) = measure(harness, &[PROGRAM, "convert", &model, "-o", &saved])?;
        for file in [&model, &saved] {
            let report = harness.graphwright(&["run", file, "--rules", &probe])?.1;
            let found = [&report["steps"], &report["nodes"]["Town"], &report["edges"]].map(Json::as_u64);
            expect(file, found, [1, TOWNS, (2 + u64::from(is_nested)) * TOWNS].map(Some))?;
            std::fs::remove_file(file)?;
        }
        row(&format!("load {name}"), "rules", loading, ("the limit", limit), "1");
        row("save them", "rules", both - loading, ("the limit", limit), "1");
        memory_row("load and save them", peak, ("the limit", 1000.0), "1");
    }
    Ok(())
}

pub fn check_on_all_cores(harness: &Harness) -> Result<()> {
    harness.write("roads.yaml", METAMODEL)?;
    let model = harness.write("country.json", &Country { is_json: true, is_nested: false }.text())?;
    let checks = harness.write("roads-checks.yaml", CHECKS)?;
    let checking = |launcher: &[&str]| -> Result<_> {
        let command = [launcher, &[PROGRAM, "check", &model, "--json"]].concat();
        let (seconds, peak, report) = measure(harness, &[&command[..], &["--rules", &checks]].concat())?;
        Ok((seconds - measure(harness, &command)?.0, peak, serde_json::from_str::<Json>(&report)?))
    };
    let ((one, peak_alone, alone), (all, peak, report)) =
        (checking(&["taskset", "-c", "0"])?, checking(&[])?);
    expect("the findings on one core", &alone, &report)?;
    let findings = report["findings"].as_array().into_iter().flatten();
    expect("the towns lower than 10", findings.filter(|it| it["check"] == "Lowland").count(), 80)?;
    row("six checks on a million nodes, all cores", "rules", all, ("one core", one), "below 1");
    memory_row("the same", peak, ("one core", peak_alone), "");
    Ok(std::fs::remove_file(model)?)
}
