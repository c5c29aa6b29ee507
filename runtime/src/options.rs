//! The flags of a run, in `graphwright run` and in an exported program alike.

use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Clone, Debug, clap::Args)]
pub struct RunOptions {
    /// The program to run
    #[arg(long, value_name = "NAME", default_value = "main")]
    pub program: String,
    /// Give a parameter of the rules another value
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    pub set: Vec<(String, String)>,
    /// The seed of the random streams [default: the model's, or 0]
    #[arg(long)]
    pub seed: Option<u64>,
    /// The simulated time at which to end; events at that time still run
    #[arg(long, value_name = "TIME", value_parser = time, allow_negative_numbers = true)]
    pub until: Option<f64>,
    /// Put continuous variables in the trace, at the multiples of this time
    #[arg(long, value_name = "DT", value_parser = interval, allow_negative_numbers = true)]
    pub sample: Option<f64>,
    /// Stop after this many steps: events in a timed model, rule applications in any other
    #[arg(long, value_name = "N")]
    pub max_steps: Option<u64>,
    /// Write the trace as CSV
    #[arg(long, value_name = "FILE.csv")]
    pub trace: Option<PathBuf>,
    /// Write the final state as a model, from which a run can continue
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
}

impl RunOptions {
    /// The command line that gives these options.
    pub fn to_arguments(&self) -> Vec<std::ffi::OsString> {
        let mut arguments = vec![format!("--program={}", self.program)];
        arguments.extend(self.set.iter().map(|(name, value)| format!("--set={name}={value}")));
        arguments.extend(self.seed.map(|seed| format!("--seed={seed}")));
        arguments.extend(self.until.map(|time| format!("--until={time}")));
        arguments.extend(self.sample.map(|time| format!("--sample={time}")));
        arguments.extend(self.max_steps.map(|steps| format!("--max-steps={steps}")));
        arguments.extend(self.json.then(|| "--json".into()));
        let mut arguments: Vec<_> = arguments.into_iter().map(Into::into).collect();
        for (flag, path) in [("--trace=", &self.trace), ("--output=", &self.output)] {
            arguments.extend(path.iter().map(|path| [flag.as_ref(), path.as_os_str()].join("".as_ref())));
        }
        arguments
    }
}

/// Reads `NAME=VALUE`.
pub fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.into(), value.into()))
}

/// Reads a simulated time.
pub fn time(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|time| *time >= 0.0).ok_or("a time is a number of at least 0, or inf")
}

fn interval(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|time: &f64| time.is_normal() && *time > 0.0)
        .ok_or("the time between samples is a number above 0")
}

/// Makes the first Ctrl-C raise the returned flag, and the second end the process.
pub fn interruption() -> &'static AtomicBool {
    static INTERRUPTED: AtomicBool = AtomicBool::new(false);
    // Without a handler Ctrl-C still ends the process, so a failure to set one loses little.
    let _ = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
        let notice =
            "stopping at the next step or checkpoint; a second Ctrl-C ends at once, and saves nothing";
        let _ = writeln!(std::io::stderr(), "{notice}");
    });
    &INTERRUPTED
}
