//! `graphwright run`.

use crate::export::{Source, run_natively};
use crate::frames::FrameOptions;
use crate::inputs::{ExtraRules, GivenMetamodel, Top, runnable};
use graphwright::driver::{Finished, protect_outputs, run_to_files};
use graphwright::engine::Formalism;
use graphwright::engine::model::Model;
use graphwright::engine::run::Settings;
use graphwright::engine::text::Diagnostics;
use graphwright::runtime::options::RunOptions;
use graphwright::runtime::output::print;

use std::path::PathBuf;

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
    metamodel: GivenMetamodel,
    #[command(flatten)]
    options: RunOptions,
    #[command(flatten)]
    top: Top,
    /// Export the model, build it with cargo and run that; the build is cached
    #[arg(long, conflicts_with = "frames")]
    native: bool,
    /// With `--native`, print the rules as Rust even if the formalism has templates
    #[arg(long, requires = "native")]
    from_rules: bool,
    /// Report the time and the candidates of each rule
    #[arg(long, conflicts_with = "native")]
    profile: bool,
    #[command(flatten)]
    pictures: FrameOptions,
}

pub fn main(arguments: &Arguments) -> Result<u8, Diagnostics> {
    let options = &arguments.options;
    if graphwright::explore::ReplayFile::is_at(&arguments.model) {
        let Arguments { rules, top, native, profile, .. } = arguments;
        let has_other_flags = *native || *profile || top.top.is_some() || !rules.files.is_empty();
        let has_other_flags = has_other_flags
            || arguments.metamodel.metamodel.is_some()
            || !arguments.metamodel.start.is_empty();
        return crate::replay::run(&arguments.model, options, &arguments.pictures, has_other_flags);
    }
    crate::inputs::refuse_state_of_grammar(&arguments.model, options.output.as_deref())?;
    let (formalism, model) = arguments.metamodel.open_model(&arguments.model, &arguments.rules.files)?;
    protect_outputs(options, &formalism, &model, &arguments.model)?;
    let (formalism, model) = runnable(formalism, model, &arguments.top, &options.set)?;
    protect_outputs(options, &formalism, &model, &arguments.model)?;
    if arguments.native {
        return run_natively(
            Source { formalism: &formalism, model, path: &arguments.model, from_rules: arguments.from_rules },
            options,
        );
    }
    by_rules(arguments, &formalism, model)
}

fn by_rules(arguments: &Arguments, formalism: &Formalism, model: Model) -> Result<u8, Diagnostics> {
    let options = &arguments.options;
    let history = arguments.pictures.prepare(formalism, &options.program)?;
    let settings = Settings { history, profile: arguments.profile, ..Settings::default() };
    let Finished { status, report, problem, history, profile } =
        run_to_files(formalism, model, options, settings)?;
    print(&if arguments.profile {
        crate::profile::added_to(report, &profile, options.json)
    } else {
        report
    })?;
    Ok(status.max(arguments.pictures.write(formalism, &history, problem.as_ref())?))
}
