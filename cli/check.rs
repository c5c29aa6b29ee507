//! `graphwright check`.

use crate::inputs::{ExtraRules, Parameters, set_parameters};
use graphwright::engine::text::{Diagnostic, Diagnostics, Severity, Span};
use graphwright::engine::{Content, Formalism};
use graphwright::runtime::output::print;
use graphwright::runtime::report::{UNUSABLE, counted};
use serde_json::json;
use std::path::{Path, PathBuf};

/// Check models against their metamodel and every check rule, or a metamodel or rule file alone
#[derive(clap::Args)]
#[command(after_help = "Example:\n  graphwright check models/deg/machines.yaml")]
pub struct Arguments {
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    rules: ExtraRules,
    #[command(flatten)]
    parameters: Parameters,
    /// Print the findings as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn main(arguments: &Arguments) -> Result<u8, Diagnostics> {
    let (mut all, mut checks_run, mut status) = (Vec::new(), 0, 0);
    for path in &arguments.inputs {
        let (findings, summary) = match check_file(path, arguments) {
            Ok((findings, Some(checks))) => {
                checks_run += checks;
                (findings, format!("conformance and {} ran", counted(checks as u64, "check")))
            }
            Ok((findings, None)) => (findings, "it loads; checks run on models".into()),
            Err(errors) => {
                status = UNUSABLE;
                (errors.0, "it does not load".into())
            }
        };
        let [errors, warnings] = counts(&findings);
        status = status.max(u8::from(errors > 0));
        if !arguments.json {
            crate::print::diagnostics(&findings);
            print(&format!(
                "{}: {}, {} ({summary})",
                path.display(),
                counted(errors, "error"),
                counted(warnings, "warning")
            ))?;
        }
        all.extend(findings);
    }
    if arguments.json {
        let ([errors, warnings], findings) = (counts(&all), all.iter().map(to_json).collect::<Vec<_>>());
        print(
            &json!({"checks": checks_run, "errors": errors, "warnings": warnings, "findings": findings})
                .to_string(),
        )?;
    }
    Ok(status)
}

/// The findings and, for a model, how many checks ran.
fn check_file(path: &Path, arguments: &Arguments) -> Result<(Vec<Diagnostic>, Option<usize>), Diagnostics> {
    let (mut formalism, content) = Formalism::open(path, &arguments.rules.files, &graphwright::bundled())?;
    set_parameters(&mut formalism, &arguments.parameters.set)?;
    Ok(match content {
        Content::Model(model) => (formalism.check(&model), Some(formalism.rules.checks.len())),
        Content::Metamodel | Content::Rules => (Vec::new(), None),
    })
}

fn counts(findings: &[Diagnostic]) -> [u64; 2] {
    [Severity::Error, Severity::Warning]
        .map(|severity| findings.iter().filter(|finding| finding.severity == severity).count() as u64)
}

fn to_json(finding: &Diagnostic) -> serde_json::Value {
    let span = finding.span.as_ref();
    json!({
        "check": finding.check.as_deref().unwrap_or("load"),
        "severity": finding.severity.name(),
        "message": finding.message,
        "hint": finding.hint,
        "file": span.map(|span| &span.file.name),
        "line": span.map(Span::line),
        "column": span.map(Span::column),
    })
}
