//! `graphwright run --frames`: a picture for each step.

use crate::render::status_after;
use graphwright::engine::Formalism;
use graphwright::engine::run::{Frame, Granularity};
use graphwright::engine::text::{Diagnostic, Diagnostics, Result};
use graphwright::engine::view::{Format, Picture};
use graphwright::runtime::float::show_time;
use graphwright::runtime::output::write_file;
use graphwright::runtime::report::counted;
use std::collections::BTreeSet;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::{fs, thread};

/// Lists the frames in a folder, so that a later run removes those and nothing else.
const MANIFEST: &str = ".graphwright-frames";

#[derive(clap::Args)]
#[command(next_help_heading = "Pictures")]
pub struct FrameOptions {
    /// Write a picture of each step to this folder, in place of those of an earlier run
    #[arg(long, value_name = "DIR")]
    pub frames: Option<PathBuf>,
    /// The format of the pictures: dot, svg, png or pdf
    #[arg(long, value_name = "FORMAT", default_value = "svg", value_parser = format, requires = "frames")]
    frame_format: Format,
    /// What one picture stands for [default: event if the program has checkpoints, else rule]
    #[arg(long, value_name = "STEP", requires = "frames")]
    pub frame_per: Option<Step>,
    /// Stop the run once this many steps have a picture
    #[arg(long, value_name = "N", default_value_t = 1000, requires = "frames")]
    max_frames: usize,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Step {
    Rule,
    Event,
}

fn format(name: &str) -> Result<Format, &'static str> {
    Format::named(name).ok_or("the formats are dot, svg, png and pdf")
}

impl FrameOptions {
    /// A picture of every step, in the usual format.
    pub fn into_folder(folder: &Path) -> Self {
        Self {
            frames: Some(folder.into()),
            frame_format: Format::Svg,
            frame_per: None,
            max_frames: usize::MAX,
        }
    }

    /// The history that the run must keep. What would stop the drawing shows here, before the run.
    pub fn prepare(&self, formalism: &Formalism, program: &str) -> Result<Option<(Granularity, usize)>> {
        let Some(folder) = &self.frames else { return Ok(None) };
        let has_checkpoints = formalism.rules.programs.get(program).is_some_and(|it| it.has_checkpoints);
        let granularity = match (self.frame_per, has_checkpoints) {
            (Some(Step::Rule), _) | (None, false) => Granularity::Rule,
            (_, true) => Granularity::Checkpoint,
            (Some(Step::Event), false) => {
                return Err(Diagnostic::new(format!(
                    "`{program}` has no `checkpoint` to say where an event ends"
                ))
                .with_hint("use `--frame-per rule`"));
            }
        };
        Picture::default().render(self.frame_format)?;
        earlier_frames(folder)?;
        Ok(Some((granularity, self.max_frames)))
    }

    /// Writes the frames of a run, and returns the exit status of that.
    pub fn write(
        &self,
        formalism: &Formalism,
        history: &[Frame],
        problem: Option<&Diagnostic>,
    ) -> Result<u8, Diagnostics> {
        let Some(folder) = &self.frames else { return Ok(0) };
        let digits = (history.len().saturating_sub(1)).to_string().len().max(4);
        let name = |number| format!("frame-{number:0digits$}.{}", self.frame_format.extension());
        let names: Vec<_> = (0..history.len()).map(name).collect();
        for stale in earlier_frames(folder)? {
            fs::remove_file(&stale).map_err(|error| cannot("remove", &stale, &error))?;
        }
        // First, so that it also covers the frames of a run that is cut short.
        write_file(&folder.join(MANIFEST), (names.join("\n") + "\n").as_bytes())?;
        if let Err(error) = self.draw_all(formalism, history, folder, &names) {
            return status_after(error);
        }
        let is_full = history.len() > self.max_frames && problem.is_some_and(|it| it.is_limit);
        let (count, more) = (counted(names.len() as u64, "frame"), "; `--max-frames` allows more");
        // There is nowhere left to report a failure of standard error.
        let _ =
            writeln!(std::io::stderr(), "{count} in {}{}", folder.display(), if is_full { more } else { "" });
        Ok(0)
    }

    /// Nearly all the time is Graphviz's, so each core gets one to wait for.
    fn draw_all(
        &self,
        formalism: &Formalism,
        frames: &[Frame],
        folder: &Path,
        names: &[String],
    ) -> Result<()> {
        let (cores, format) = (thread::available_parallelism().map_or(1, usize::from), self.frame_format);
        let mut warned = BTreeSet::new();
        for first in (0..frames.len()).step_by(cores) {
            let numbers = first..frames.len().min(first + cores);
            let pictures: Vec<_> =
                numbers.clone().map(|number| draw(formalism, number, &frames[number])).collect();
            let rendered: Vec<_> = thread::scope(|scope| {
                let jobs: Vec<_> =
                    pictures.iter().map(|(picture, _)| scope.spawn(move || picture.render(format))).collect();
                jobs.into_iter()
                    .map(|job| job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                    .collect()
            });
            for ((number, (_, mut warnings)), rendered) in numbers.zip(pictures).zip(rendered) {
                let rendered = rendered
                    .map_err(|error| error.with_note(format!("the frames end before {}", names[number])))?;
                write_file(&folder.join(&names[number]), &rendered.bytes)?;
                warnings.extend(rendered.warning);
                warnings.retain(|warning| warned.insert(warning.span.as_ref().map(ToString::to_string)));
                crate::print::diagnostics(&warnings);
            }
        }
        Ok(())
    }
}

pub fn draw(formalism: &Formalism, number: usize, frame: &Frame) -> (Picture, Vec<Diagnostic>) {
    let model = frame.snapshot.restore();
    let step = frame.rule.as_ref().map_or("start".into(), |rule| format!("step {number}: {rule}"));
    // The step of a replay tells its time itself.
    let time =
        model.time().map(|time| format!(" time {}", show_time(time))).filter(|time| !step.contains(time));
    let (mut picture, warnings) = formalism.draw(model);
    picture.caption = Some([step].into_iter().chain(time).collect::<Vec<_>>().join(","));
    (picture, warnings)
}

/// The frames that an earlier run left in the folder. Any other file named like one is an error:
/// it may not be replaced, and it would pass for a frame of this run.
fn earlier_frames(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.map_err(|error| cannot("write frames to", folder, &error))?,
    };
    let manifest = fs::read_to_string(folder.join(MANIFEST)).unwrap_or_default();
    let own: BTreeSet<_> = manifest.lines().collect();
    let names: BTreeSet<_> = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
    let path = |name: String| match own.contains(name.as_str()) {
        true => Ok(folder.join(name)),
        false => Err(Diagnostic::new(format!(
            "{} is named like a frame, but no run wrote it",
            folder.join(name).display()
        ))
        .with_hint("move it away, or give `--frames` another folder")),
    };
    names.into_iter().filter(|name| is_frame_name(name)).map(path).collect()
}

fn is_frame_name(name: &str) -> bool {
    name.strip_prefix("frame-").and_then(|rest| rest.split_once('.')).is_some_and(|(number, extension)| {
        number.parse::<u64>().is_ok() && Format::named(extension).is_some()
    })
}

fn cannot(what: &str, path: &Path, error: &std::io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot {what} {}: {error}", path.display()))
}
