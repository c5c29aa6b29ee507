//! A run by rules, from its flags to its files.

use crate::print_diagnostics;
use graphwright_engine::Formalism;
use graphwright_engine::model::Model;
use graphwright_engine::run::{Frame, Limit, Progress, RuleProfile, Run, Settings, run};
use graphwright_engine::text::{Diagnostic, Diagnostics, Severity};
use graphwright_runtime::options::{RunOptions, interruption};
use graphwright_runtime::output::OutputFile;
use graphwright_runtime::progress::{Bar, during};
use graphwright_runtime::report::Stop;
use graphwright_runtime::trace::{Row, TraceFile};

/// A larger final state is tested for conformance only if it is written, as the test would show in the time.
const LARGEST_REVIEWED: u64 = 100_000;

/// A run whose files are written, and whose diagnostics are printed.
pub struct Finished {
    pub status: u8,
    /// As the flags ask for it.
    pub report: String,
    pub problem: Option<Diagnostic>,
    pub history: Vec<Frame>,
    pub profile: Vec<RuleProfile>,
}

/// `settings` gives what the flags do not. The model must have been admitted.
pub fn run_to_files(
    formalism: &Formalism,
    model: Model,
    options: &RunOptions,
    settings: Settings<'_>,
) -> Result<Finished, Diagnostics> {
    formalism.rules.entry(&options.program).map_err(|it| it.with_note("`--program` chooses what to run"))?;
    let conformed =
        formalism.target().is_none() && (formalism.metamodel.strict || model.nonconformities().is_empty());
    // A file that cannot be written should show before a long run, not after it.
    options.output.as_deref().map(OutputFile::create).transpose()?;
    let mut trace = options.trace.as_deref().map(TraceFile::create).transpose()?;
    let mut sink = trace.as_mut().map(|file| |rows: &[Row]| file.write(rows));
    let bar = Bar::new("running");
    let show = |Progress { steps, time, share }| bar.show(steps, "step", time, share);
    let settings = Settings {
        seed: options.seed,
        until: options.until,
        sample: options.sample,
        max_steps: options.max_steps,
        interrupt: Some(interruption()),
        trace: sink.as_mut().map(|sink| sink as _),
        progress: Some(&show),
        observer: settings.observer.map(|observer| observer as _),
        ..settings
    };
    let mut result = run(&formalism.rules, model, &options.program, settings)?;
    drop(bar);
    if result.limit == Some(Limit::OfProgram) {
        result.problem = result.problem.map(|it| it.with_hint("`--max-steps N` sets another limit"));
    }
    print_diagnostics(result.problem.as_slice());
    trace.map(TraceFile::finish).transpose()?;
    let report = result.report().render(options.json);
    let Run { model, stop, problem, history, profile, .. } = result;
    let model = formalism.output(model);
    options.output.as_deref().map(|path| during("writing", || model.save(path))).transpose()?;
    let findings = match stop {
        Stop::Done if conformed && (options.output.is_some() || model.graph.size() <= LARGEST_REVIEWED) => {
            formalism.review_state(&model)
        }
        Stop::Done => formalism.review_result(&model),
        _ => Vec::new(),
    };
    print_diagnostics(&findings);
    let status = stop.exit_status().max(findings.iter().any(|it| it.severity == Severity::Error).into());
    Ok(Finished { status, report, problem, history, profile })
}
