//! `graphwright test`.

use graphwright::engine::cases::{Outcome, Verdict, find_files, run_file};
use graphwright::engine::text::{Diagnostic, Diagnostics};
use graphwright::runtime::output::print;
use graphwright::runtime::report::{Stop, UNUSABLE, counted};
use serde_json::json;
use std::path::PathBuf;

/// Run the cases in `*.test.yaml` files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  graphwright test models --filter ring")]
pub struct Arguments {
    /// Test files, and folders to search for them [default: the current folder]
    #[arg(value_name = "FILE|DIR")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    rules: crate::inputs::ExtraRules,
    /// Run only the cases whose names contain this text
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Print the results as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn main(arguments: &Arguments) -> Result<u8, Diagnostics> {
    let (library, filter) = (graphwright::bundled(), arguments.filter.as_deref().unwrap_or(""));
    let (mut outcomes, mut errors, mut unusable_files) = (Vec::new(), Vec::new(), 0);
    for path in find_files(&arguments.inputs)? {
        let loaded = run_file(&path, filter, &arguments.rules.files, &library, |outcome| {
            if !arguments.json {
                show(&outcome);
            }
            outcomes.push(outcome);
        });
        if let Err(Diagnostics(more)) = loaded {
            if !arguments.json {
                crate::print::diagnostics(&more);
            }
            unusable_files += 1;
            errors.extend(more);
        }
    }
    let worst = outcomes.iter().map(|outcome| outcome.verdict);
    let worst = worst.chain((unusable_files > 0).then_some(Verdict::Unusable)).max();
    let worst = worst.ok_or_else(|| Diagnostic::new(format!("no case has `{filter}` in its name")))?;
    let passed = outcomes.iter().filter(|outcome| outcome.verdict == Verdict::Passed).count();
    let failed = outcomes.len() - passed;
    print(&if arguments.json {
        let cases: Vec<_> = outcomes.iter().map(case_json).collect();
        json!({"passed": passed, "failed": failed, "cases": cases, "errors": problems_json(&errors)})
            .to_string()
    } else if unusable_files > 0 {
        format!("{passed} passed, {failed} failed; {} did not load", counted(unusable_files, "file"))
    } else {
        format!("{passed} passed, {failed} failed")
    })?;
    Ok(match worst {
        Verdict::Passed => Stop::Done.exit_status(),
        Verdict::Limit => Stop::Limit.exit_status(),
        Verdict::Failed => Stop::Failed.exit_status(),
        Verdict::Unusable => UNUSABLE,
    })
}

fn show(Outcome { name, span, verdict, problems }: &Outcome) {
    crate::print::diagnostics(problems);
    let word = if *verdict == Verdict::Passed { "ok" } else { "FAILED" };
    // If standard output is broken, the summary will say so.
    let _ = print(&format!("{word:6} {}:{}: {name}", span.file.name, span.line()));
}

fn case_json(Outcome { name, span, verdict, problems }: &Outcome) -> serde_json::Value {
    json!({
        "name": name,
        "file": span.file.name,
        "line": span.line(),
        "result": verdict.name(),
        "problems": problems_json(problems),
    })
}

fn problems_json(problems: &[Diagnostic]) -> serde_json::Value {
    problems.iter().map(|it| crate::print::with_diagnostic(json!({"details": it.notes}), it)).collect()
}
