//! `graphwright run` and `graphwright render` on a path that `explore` wrote.

use crate::frames::FrameOptions;
use crate::inputs::{GivenMetamodel, Top, protect, runnable};
use graphwright::driver::protect_outputs;
use graphwright::engine::Formalism;
use graphwright::engine::model::{Model, Snapshot};
use graphwright::engine::run::{Frame, Settings};
use graphwright::engine::text::{Diagnostic, Diagnostics, Result};
use graphwright::explore::{Replay, ReplayFile, Semantics, Source, Step};
use graphwright::runtime::options::RunOptions;
use graphwright::runtime::output::print;
use graphwright::runtime::report::Stop;
use graphwright::runtime::trace::{Row, TraceFile};
use std::path::{Path, PathBuf};

/// A model as `explore` sees it.
pub struct Opened {
    pub formalism: Formalism,
    pub model: Model,
    pub semantics: Semantics,
    /// All that it was read from.
    pub files: Vec<PathBuf>,
}

pub fn open(source: &Source, metamodel: &GivenMetamodel) -> Result<Opened, Diagnostics> {
    if ReplayFile::is_at(&source.model) {
        let error = Diagnostic::new(format!("{} is a replay, not a model", source.model.display()));
        return Err(error.with_hint("`run FILE -o state.yaml` writes the state in which it ends").into());
    }
    let (formalism, model) = metamodel.open_model(&source.model, &source.rules)?;
    let mut files: Vec<_> =
        formalism.files().chain(model.imports()).chain([&*source.model]).map(Path::to_owned).collect();
    let (mut formalism, mut model) =
        runnable(formalism, model, &Top { top: source.top.clone() }, &source.set)?;
    let mut semantics = Semantics::adopt(&mut formalism)?;
    files.extend(formalism.files().map(Path::to_owned));
    semantics.program = source.program.clone().or(semantics.program);
    Settings { seed: source.seed, until: source.until, ..Settings::default() }.prepare(&mut model)?;
    Ok(Opened { formalism, model, semantics, files })
}

/// The steps of the file at `path`, and what they start from. No output may replace what was read.
pub fn read<'a>(
    path: &Path,
    outputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<(Opened, Vec<Step>), Diagnostics> {
    let file = ReplayFile::read(path, &graphwright::bundled())?;
    let mut opened = open(&file.source, &GivenMetamodel::default())?;
    opened.files.push(path.into());
    for output in outputs {
        protect(output, opened.files.iter().map(PathBuf::as_path))?;
        opened.files.push(output.clone());
    }
    Ok((opened, file.steps))
}

/// Makes the steps. It gives the start and the state after each as frames, if they are wanted.
pub fn follow<'a>(
    opened: &'a Opened,
    steps: &[Step],
    wants_frames: bool,
    mut trace: impl FnMut(&[Row]) -> std::io::Result<()>,
) -> Result<(Replay<'a>, Vec<Frame>)> {
    let mut replay = Replay::new(&opened.formalism.rules, opened.model.clone(), &opened.semantics)?;
    let frame = |replay: &Replay<'_>, step: Option<&Step>| {
        wants_frames.then(|| Frame {
            rule: step.map(|step| step.text.as_str().into()),
            snapshot: Snapshot::of(replay.model()),
        })
    };
    let mut frames = Vec::from_iter(frame(&replay, None));
    for step in steps {
        trace(&replay.take(step)?)?;
        frames.extend(frame(&replay, Some(step)));
    }
    Ok((replay, frames))
}

/// `has_other_flags` says that the command has flags which `options` does not hold, and a replay does not take.
pub fn run(
    path: &Path,
    options: &RunOptions,
    pictures: &FrameOptions,
    has_other_flags: bool,
) -> Result<u8, Diagnostics> {
    let has_settings =
        options.seed.is_some() || options.until.or(options.sample).is_some() || !options.set.is_empty();
    if has_other_flags || has_settings || options.program != "main" || pictures.frame_per.is_some() {
        let error =
            Diagnostic::new(format!("{} is a replay, which says itself what runs and how", path.display()));
        return Err(error
            .with_hint("it takes `--max-steps`, `--trace`, `-o`, `--frames` and `--json`")
            .into());
    }
    let (opened, steps) = read(path, options.trace.iter().chain(&options.output))?;
    protect_outputs(options, &opened.formalism, &opened.model, path)?;
    let most_frames = pictures.prepare(&opened.formalism, "")?.map(|(_, most)| most);
    let count = [options.max_steps.map(|most| most as usize), most_frames]
        .into_iter()
        .flatten()
        .fold(steps.len(), usize::min);
    let mut trace = options.trace.as_deref().map(TraceFile::create).transpose()?;
    let write = |rows: &[Row]| trace.as_mut().map_or(Ok(()), |file| file.write(rows));
    let (replay, frames) = follow(&opened, &steps[..count], most_frames.is_some(), write)?;
    trace.map(TraceFile::finish).transpose()?;
    options
        .output
        .as_deref()
        .map(|path| opened.formalism.output(replay.model().clone()).save(path))
        .transpose()?;
    let stop = if count < steps.len() { Stop::Limit } else { Stop::Done };
    print(&replay.report(stop).render(options.json))?;
    Ok(stop.exit_status().max(pictures.write(&opened.formalism, &frames, None)?))
}
