//! `graphwright analyze`.

use crate::inputs::{ExtraRules, GivenMetamodel, protect};
use graphwright::conflicts::{Analyzer, Finding, Report, draw_findings};
use graphwright::engine::Content;
use graphwright::engine::text::{Diagnostic, Diagnostics};
use graphwright::engine::view::Format;
use graphwright::runtime::output::{print, write_file};
use std::path::{Path, PathBuf};

/// More than this would scroll the matrices out of sight.
const MOST_LISTED: usize = 20;

/// Find the conflicts and dependencies between rules, each with a smallest graph that shows it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  graphwright analyze models/mutex/rules.yaml -o witnesses.svg")]
pub struct Arguments {
    /// A model, a metamodel or a rule file; the rules are those of its formalism
    #[arg(value_name = "FILE")]
    input: PathBuf,
    #[command(flatten)]
    rules: ExtraRules,
    /// Analyse only these rules; `Take*` is all whose names start so
    #[arg(long = "rule", value_name = "NAME,...", value_delimiter = ',')]
    chosen: Vec<String>,
    /// Assume that no graph exceeds the upper bound of a multiplicity
    #[arg(long)]
    within_bounds: bool,
    /// Also count all overlaps of two rules in which one deletes what the other matches
    #[arg(long)]
    count: bool,
    /// Draw the witnesses: .dot, or with Graphviz installed .svg, .png or .pdf
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn main(arguments: &Arguments) -> Result<u8, Diagnostics> {
    let Arguments { input, output, .. } = arguments;
    let (formalism, content) = GivenMetamodel::default().open(input, &arguments.rules.files)?;
    if let Some(output) = output {
        let imports =
            if let Content::Model(model) = &content { model.imports().collect() } else { Vec::new() };
        protect(output, formalism.files().chain(imports).chain([&**input]))?;
        Format::of(output)?;
    }
    crate::print::diagnostics(&formalism.rules.warnings);
    let mut analyzer = Analyzer::new(&formalism);
    analyzer.within_bounds = arguments.within_bounds;
    let rules = analyzer.choose(&arguments.chosen)?;
    let report = Report::of(&analyzer, &rules, arguments.count);
    // Whoever names the rules wants to read about them.
    let is_listed = report.findings.len() <= MOST_LISTED || !arguments.chosen.is_empty();
    print(&if arguments.json { report.to_json().to_string() } else { report.to_text(is_listed) })?;
    output.as_ref().map_or(Ok(0), |output| draw(&report.findings, output))
}

fn draw(findings: &[Finding], output: &Path) -> Result<u8, Diagnostics> {
    let mut picture = draw_findings(findings);
    picture.caption = findings.is_empty().then(|| "no conflicts and no dependencies".into());
    match picture.render(Format::of(output)?) {
        Ok(rendered) => {
            crate::print::diagnostics(rendered.warning.as_slice());
            write_file(output, &rendered.bytes)?;
            Ok(0)
        }
        Err(error) => crate::render::status_after(with_hint_for_limit(error)),
    }
}

fn with_hint_for_limit(error: Diagnostic) -> Diagnostic {
    if error.is_limit { error.with_hint("choose fewer rules with `--rule`, or write DOT") } else { error }
}
