//! `graphwright run`.

use crate::frames::FrameOptions;
use crate::inputs::{ExtraRules, Top, protect, protect_sources, runnable};
use graphwright::engine::Formalism;
use graphwright::engine::model::{Model, Syntax};
use graphwright::engine::run::{Limit, Run, Settings, run};
use graphwright::engine::text::{Diagnostic, Diagnostics, Result, Severity};
use graphwright::engine::view::Format;
use graphwright::runtime::options::{RunOptions, interruption};
use graphwright::runtime::output::{OutputFile, print};
use graphwright::runtime::report::Stop;
use graphwright::runtime::trace::{Row, TraceFile};
use std::path::PathBuf;

/// A larger final state is tested for conformance only if it is written, as the test would show in the time.
const LARGEST_REVIEWED: u64 = 100_000;

/// Run a program of the rules on a model
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  graphwright run models/deg/machines.yaml --until 50 --trace trace.csv -o state.yaml"
)]
pub struct Arguments {
    model: PathBuf,
    #[command(flatten)]
    rules: ExtraRules,
    #[command(flatten)]
    options: RunOptions,
    #[command(flatten)]
    top: Top,
    /// Export the model, build it with cargo and run that; the build is cached
    #[arg(long, conflicts_with = "frames")]
    native: bool,
    /// Report the time and the candidates of each rule
    #[arg(long, conflicts_with = "native")]
    profile: bool,
    #[command(flatten)]
    pictures: FrameOptions,
}

pub fn main(arguments: &Arguments) -> Result<u8, Diagnostics> {
    let (options, library) = (&arguments.options, graphwright::bundled());
    let (formalism, model) = Formalism::open_model(&arguments.model, &arguments.rules.files, &library)?;
    protect_inputs(arguments, &formalism, &model)?;
    let (formalism, model) = runnable(formalism, model, &arguments.top, &options.set)?;
    protect_inputs(arguments, &formalism, &model)?;
    if arguments.native {
        return crate::export::run_natively(&formalism, model, options, &library);
    }
    by_rules(arguments, &formalism, model)
}

fn protect_inputs(arguments: &Arguments, formalism: &Formalism, model: &Model) -> Result<()> {
    let RunOptions { trace, output, .. } = &arguments.options;
    if let Some(trace) = trace {
        protect(
            trace,
            formalism.files().chain(model.imports()).chain([&*arguments.model]).chain(output.as_deref()),
        )?;
    }
    if let Some(output) = output {
        if formalism.target().is_none() && Syntax::of(output, &formalism.metamodel.library).is_some() {
            let error = Diagnostic::new(format!(
                "`-o` writes a state, and {} is the name of a source file",
                output.display()
            ));
            return Err(error.with_hint("write `state.yaml`; `convert` writes source text"));
        }
        if output.extension().and_then(|ending| Format::named(ending.to_str()?)).is_some() {
            let error = Diagnostic::new(format!(
                "`-o` writes a model, and {} is the name of a picture",
                output.display()
            ));
            return Err(error.with_hint("write `state.yaml`, and draw that with `render`"));
        }
        protect_sources(output, formalism, model, &arguments.model)?;
    }
    Ok(())
}

fn by_rules(arguments: &Arguments, formalism: &Formalism, model: Model) -> Result<u8, Diagnostics> {
    let options = &arguments.options;
    formalism.rules.entry(&options.program).map_err(|it| it.with_note("`--program` chooses what to run"))?;
    let conformed =
        formalism.target().is_none() && (formalism.metamodel.strict || model.nonconformities().is_empty());
    let history = arguments.pictures.prepare(formalism, &options.program)?;
    // A file that cannot be written should show before a long run, not after it.
    options.output.as_deref().map(OutputFile::create).transpose()?;
    let mut trace = options.trace.as_deref().map(TraceFile::create).transpose()?;
    let mut sink = trace.as_mut().map(|file| |rows: &[Row]| file.write(rows));
    let settings = Settings {
        seed: options.seed,
        until: options.until,
        sample: options.sample,
        max_steps: options.max_steps,
        interrupt: Some(interruption()),
        trace: sink.as_mut().map(|sink| sink as _),
        history,
        profile: arguments.profile,
        ..Settings::default()
    };
    let mut result = run(&formalism.rules, model, &options.program, settings)?;
    if result.limit == Some(Limit::OfProgram) {
        result.problem = result.problem.map(|it| it.with_hint("`--max-steps N` sets another limit"));
    }
    crate::print::diagnostics(result.problem.as_slice());
    trace.map(TraceFile::finish).transpose()?;
    let report = result.report().render(options.json);
    let Run { model, stop, problem, history, profile, .. } = result;
    let model = formalism.output(model);
    options.output.as_deref().map(|path| model.save(path)).transpose()?;
    let findings = match stop {
        Stop::Done if conformed && (options.output.is_some() || model.graph.size() <= LARGEST_REVIEWED) => {
            formalism.review_state(&model)
        }
        Stop::Done => formalism.review_result(&model),
        _ => Vec::new(),
    };
    crate::print::diagnostics(&findings);
    let status = stop.exit_status().max(findings.iter().any(|it| it.severity == Severity::Error).into());
    print(&if arguments.profile {
        crate::profile::added_to(report, &profile, options.json)
    } else {
        report
    })?;
    Ok(status.max(arguments.pictures.write(formalism, &history, problem.as_ref())?))
}
