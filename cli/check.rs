//! `graphwright check`.

use crate::inputs::{ExtraRules, GivenMetamodel, Parameters, Top, lowering, protect_sources, set_parameters};
use graphwright::engine::model::{Interchange, Model};
use graphwright::engine::text::{Diagnostic, Diagnostics, Severity};
use graphwright::engine::{Content, Formalism};
use graphwright::runtime::Text;
use graphwright::runtime::output::print;
use graphwright::runtime::progress::during;
use graphwright::runtime::report::{Stop, UNUSABLE, counted};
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
    metamodel: GivenMetamodel,
    #[command(flatten)]
    parameters: Parameters,
    #[command(flatten)]
    top: Top,
    /// Apply the repairs that checks carry, and report the findings that are left
    #[arg(long, requires = "output")]
    fix: bool,
    /// Where to write the repaired model
    #[arg(short, long, value_name = "FILE", requires = "fix")]
    output: Option<PathBuf>,
    /// Print the findings as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn main(arguments: &Arguments) -> Result<u8, Diagnostics> {
    if arguments.fix && arguments.inputs.len() > 1 {
        return Err(Diagnostic::new("`--fix` writes one model")
            .with_hint("give it one file at a time")
            .into());
    }
    let (mut all, mut checks_run, mut status, mut repairs) = (Vec::new(), 0, 0, Vec::new());
    for path in &arguments.inputs {
        let (mut subject, mut aside) = (path, String::new());
        let (findings, summary) = match check_file(path, arguments, &mut repairs) {
            Ok((findings, Some(Formalism { rules, .. }))) => {
                checks_run += rules.checks.len();
                subject = arguments.output.as_ref().unwrap_or(path);
                if !rules.warnings.is_empty() {
                    aside =
                        format!(", and {} about the rules", counted(rules.warnings.len() as u64, "warning"));
                }
                (findings, format!("conformance and {} ran", counted(rules.checks.len() as u64, "check")))
            }
            Ok((findings, None)) => (findings, "it loads; checks run on models".into()),
            Err(errors) if errors.0.iter().any(|error| error.is_limit) => {
                status = Stop::Limit.exit_status();
                (errors.0, "nothing was written".into())
            }
            Err(errors) => {
                status = UNUSABLE;
                (errors.0, if arguments.fix { "nothing was written" } else { "it does not load" }.into())
            }
        };
        let [errors, warnings] = counts(&findings);
        status = status.max(u8::from(errors > 0));
        if !arguments.json {
            for (check, count) in &repairs {
                print(&format!("repaired {}: {check}", counted(*count, "finding")))?;
            }
            crate::print::diagnostics(&findings);
            print(&format!(
                "{}: {}, {}{aside} ({summary})",
                subject.display(),
                counted(errors, "error"),
                counted(warnings, "warning")
            ))?;
        }
        all.extend(findings);
    }
    if arguments.json {
        let ([errors, warnings], findings) = (counts(&all), all.iter().map(to_json).collect::<Vec<_>>());
        let mut result =
            json!({"checks": checks_run, "errors": errors, "warnings": warnings, "findings": findings});
        if arguments.fix {
            result["repairs"] = repairs.iter().map(|(check, count)| (check.as_str(), *count)).collect();
        }
        print(&result.to_string())?;
    }
    Ok(status)
}

/// The findings and, for a model, the formalism that checked it. With `--fix`, they are those of the file written.
fn check_file(
    path: &Path,
    arguments: &Arguments,
    repairs: &mut Vec<(Text, u64)>,
) -> Result<(Vec<Diagnostic>, Option<Formalism>), Diagnostics> {
    let (mut formalism, content) = arguments.metamodel.open(path, &arguments.rules.files)?;
    let mut settings = arguments.parameters.set.clone();
    let lowering = lowering(&formalism, &arguments.top, &mut settings)?;
    set_parameters(&mut formalism, &settings)?;
    let mut model = match content {
        Content::Model(model) => *model,
        _ if arguments.fix => {
            let error = Diagnostic::new(format!("{} is not a model", path.display()));
            return Err(error.with_hint("`--fix` repairs models").into());
        }
        Content::Metamodel | Content::Rules => return Ok((formalism.rules.warnings, None)),
    };
    crate::print::diagnostics(&formalism.rules.warnings);
    if let Some(output) = &arguments.output {
        protect_sources(output, &formalism, &model, path)?;
        crate::inputs::refuse_state_of_grammar(path, Some(output))?;
        let repaired = during("repairing", || formalism.repair(model))?;
        during("writing", || repaired.model.save(output))?;
        repairs.extend(repaired.applied);
        model = match output.is_file() {
            true => reopened(output, arguments)?,
            false => repaired.model,
        };
    }
    let mut findings = during("checking", || formalism.check_in_place(&mut model, None));
    if let (Some(lowering), [0, _]) = (lowering, counts(&findings)) {
        findings.extend(during("checking", || lowering.check(&model)).0);
    }
    Ok((findings, Some(formalism)))
}

/// The model that `--fix` has written. Only a file of another tool may need to be told its metamodel.
fn reopened(output: &Path, arguments: &Arguments) -> Result<Model, Diagnostics> {
    let (rules, library) = (&arguments.rules.files, graphwright::bundled());
    Ok(match Interchange::of(output, &library) {
        Some(_) => arguments.metamodel.open_model(output, rules)?.1,
        None => Formalism::open_model(output, rules, &library)?.1,
    })
}

fn counts(findings: &[Diagnostic]) -> [u64; 2] {
    [Severity::Error, Severity::Warning]
        .map(|severity| findings.iter().filter(|finding| finding.severity == severity).count() as u64)
}

fn to_json(finding: &Diagnostic) -> serde_json::Value {
    let check = finding.check.as_deref().unwrap_or("load");
    crate::print::with_diagnostic(json!({"check": check, "severity": finding.severity.name()}), finding)
}
