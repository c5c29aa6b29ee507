//! The findings for a set of rules as matrices, for people and as JSON.

use crate::{Analyzer, Finding, Relation, RuleId, Side};
use graphwright_engine::view::Piece;
use serde_json::{Value as Json, json};
use std::collections::HashMap;

const LEGEND: &str =
    "D delete, P produce, C change, R retype or merge, O order; small letters are only possible\n";

pub struct Report<'a> {
    names: Vec<&'a str>,
    pub findings: Vec<Finding>,
    /// By row and column, if they were asked for.
    overlaps: Option<Vec<Vec<Option<u64>>>>,
}

impl<'a> Report<'a> {
    /// Analyses every pair of these rules.
    pub fn of(analyzer: &'a Analyzer<'_>, rules: &[RuleId], counts_overlaps: bool) -> Self {
        let row = |&first: &RuleId| rules.iter().map(move |&second| [first, second]);
        let counts = |first| row(first).map(|pair| analyzer.delete_use_overlaps(pair)).collect();
        let mut findings: Vec<_> =
            rules.iter().flat_map(row).flat_map(|pair| analyzer.findings(pair)).collect();
        findings.sort_by_key(|finding| finding.relation);
        Self {
            names: rules.iter().map(|&rule| analyzer.name(rule).as_str()).collect(),
            findings,
            overlaps: counts_overlaps.then(|| rules.iter().map(counts).collect()),
        }
    }

    /// By row and column, the first letter of each kind found: a capital if it is confirmed.
    fn matrix(&self, relation: Relation) -> Vec<Vec<String>> {
        let mut cells: HashMap<[&str; 2], String> = HashMap::new();
        for finding in self.findings.iter().filter(|finding| finding.relation == relation) {
            let cell = cells.entry(finding.sides.each_ref().map(|side| side.rule.as_str())).or_default();
            let letter = &finding.kind.name()[..1];
            if !cell.to_lowercase().contains(letter) {
                *cell += letter;
            }
            if finding.verdict.is_confirmed() {
                *cell = cell.replace(letter, &letter.to_uppercase());
            }
        }
        let mut cell = |first, second| cells.remove(&[first, second]).unwrap_or_default();
        self.names.iter().map(|first| self.names.iter().map(|second| cell(first, second)).collect()).collect()
    }

    fn table(&self, title: &str, cells: &[Vec<String>]) -> String {
        let numbers: Vec<_> = (1..=self.names.len()).map(|number| number.to_string()).collect();
        let digits = numbers.len().to_string().len();
        let labels: Vec<_> =
            numbers.iter().zip(&self.names).map(|(at, name)| format!("{at:>digits$} {name}")).collect();
        let indent = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0);
        let width =
            |column: usize| cells.iter().map(|row| row[column].len()).fold(numbers[column].len(), usize::max);
        let widths: Vec<_> = (0..numbers.len()).map(width).collect();
        let line = |label: &str, row: &[String]| {
            let cell = |(text, width): (&String, &usize)| {
                format!(" {:width$}", if text.is_empty() { "." } else { text })
            };
            format!("{label:indent$} {}", row.iter().zip(&widths).map(cell).collect::<String>())
                .trim_end()
                .to_string()
                + "\n"
        };
        let rows: String = labels.iter().zip(cells).map(|(label, row)| line(label, row)).collect();
        format!("{title}\n{}{rows}\n", line("", &numbers))
    }

    /// The matrices, and with `is_listed` each finding.
    pub fn to_text(&self, is_listed: bool) -> String {
        let mut text = self
            .table("Conflicts: the row's rule can disturb the column's", &self.matrix(Relation::Conflict));
        text += &self.table(
            "Dependencies: the row's rule can enable the column's, or change what it reads",
            &self.matrix(Relation::Dependency),
        );
        if let Some(overlaps) = &self.overlaps {
            let cell = |count: &Option<u64>| count.map_or("many".into(), |count| count.to_string());
            let cells: Vec<_> = overlaps.iter().map(|row| row.iter().map(cell).collect()).collect();
            text += &self.table("Overlaps in which one rule deletes what the other matches", &cells);
        }
        text += LEGEND;
        for finding in self.findings.iter().filter(|_| is_listed) {
            text += &format!("\n{}\n", finding.title());
            text.extend(
                finding.sides.iter().map(|side| format!("  {} {} ({})\n", side.rule, side.text, side.span)),
            );
            text.extend(finding.witness.lines().iter().map(|line| format!("    {line}\n")));
            text += &format!("  {}\n", finding.conclusion());
        }
        let [conflicts, dependencies] = Relation::BOTH.map(|relation| {
            let found = self.findings.iter().filter(|finding| finding.relation == relation);
            format!(
                "{} ({} confirmed)",
                found.clone().count(),
                found.filter(|it| it.verdict.is_confirmed()).count()
            )
        });
        text += &format!("\nconflicts: {conflicts}, dependencies: {dependencies}");
        if is_listed { text } else { text + "\n`--rule A,B` lists those of some rules, and `--json` all" }
    }

    pub fn to_json(&self) -> Json {
        let mut object = json!({
            "rules": self.names,
            "conflicts": self.matrix(Relation::Conflict),
            "dependencies": self.matrix(Relation::Dependency),
            "findings": self.findings.iter().map(finding_to_json).collect::<Vec<_>>(),
        });
        if let Some(overlaps) = &self.overlaps {
            object["overlaps"] = json!(overlaps);
        }
        object
    }
}

fn finding_to_json(finding: &Finding) -> Json {
    let [first, second] = finding.sides.each_ref().map(|Side { rule, text, span, .. }| {
        json!({"rule": rule.as_str(), "text": text, "file": span.file.name, "line": span.line(), "column": span.column()})
    });
    json!({
        "relation": finding.relation.name(),
        "kind": finding.kind.name(),
        "verdict": finding.verdict.name(),
        "conclusion": finding.conclusion(),
        "first": first,
        "second": second,
        "witness": finding.witness.pieces.iter().map(piece_to_json).collect::<Vec<_>>(),
    })
}

fn piece_to_json(Piece { name, kind, values, ends, fate }: &Piece) -> Json {
    let values: Json = values.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
    json!({"name": name, "type": kind, "values": values, "ends": ends, "fate": format!("{fate:?}").to_lowercase()})
}
