//! Builds the programs, runs them and times them.

use serde_json::Value as Json;
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

pub type Error = Box<dyn std::error::Error>;
pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Rules,
    Native,
}

impl Mode {
    pub fn name(self) -> &'static str {
        if self == Self::Native { "native" } else { "rules" }
    }
}

pub struct Harness {
    root: PathBuf,
    scratch: PathBuf,
}

/// The middle of three measurements.
pub fn median(mut measure: impl FnMut() -> Result<f64>) -> Result<f64> {
    let mut seconds = [measure()?, measure()?, measure()?];
    seconds.sort_by(f64::total_cmp);
    Ok(seconds[1])
}

/// A time counts only if the answer is right.
pub fn expect<T: PartialEq + Debug>(what: &str, found: T, wanted: T) -> Result<()> {
    if found == wanted { Ok(()) } else { Err(format!("{what}: found {found:?}, wanted {wanted:?}").into()) }
}

/// The standard output of a command that ends with one of the `allowed` statuses.
pub fn output(command: &mut Command, allowed: &[i32]) -> Result<String> {
    let output = command.output().map_err(|error| format!("{command:?}: {error}"))?;
    if !output.status.code().is_some_and(|status| allowed.contains(&status)) {
        return Err(format!("{command:?} failed: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// The number after `name=` in a line of such fields.
pub fn field(line: &str, name: &str) -> Result<f64> {
    let value = line.split_whitespace().find_map(|field| field.strip_prefix(name)?.strip_prefix('='));
    Ok(value.ok_or_else(|| format!("no {name} in {line:?}"))?.parse()?)
}

fn beyond_set_up(
    run: impl Fn(&[&str]) -> Result<(f64, Json)>,
    flags: &[&str],
    set_up_steps: &str,
) -> Result<(f64, Json)> {
    // An end time stays, since a model with equations does not start without one.
    let end = flags.windows(2).find(|pair| pair[0] == "--until").unwrap_or_default();
    beyond(run, flags, &[end, &["--max-steps", set_up_steps]].concat())
}

fn beyond(
    run: impl Fn(&[&str]) -> Result<(f64, Json)>,
    flags: &[&str],
    set_up: &[&str],
) -> Result<(f64, Json)> {
    // This also builds a native program.
    let mut report = run(set_up)?.1;
    let seconds = median(|| {
        let (whole, loading) = (run(flags)?, run(set_up)?.0);
        report = whole.1;
        Ok(whole.0 - loading)
    })?;
    Ok((seconds, report))
}

impl Harness {
    pub fn build() -> Result<Self> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").canonicalize()?;
        let scratch = root.join("target/bench");
        std::fs::create_dir_all(&scratch)?;
        eprintln!("building graphwright and the yardsticks");
        output(
            Command::new("cargo").args(["build", "--release", "--target-dir", "target"]).current_dir(&root),
            &[0],
        )?;
        for name in ["simulate", "rewrite"] {
            let source = root.join(format!("bench/yardsticks/{name}.rs"));
            output(
                Command::new("rustc")
                    .args(["-O", "--edition", "2021", "--out-dir"])
                    .args([&scratch, &source]),
                &[0],
            )?;
        }
        Ok(Self { root, scratch })
    }

    /// Writes a scratch file, and returns its path.
    pub fn write(&self, name: &str, text: &str) -> Result<String> {
        std::fs::write(self.scratch.join(name), text)?;
        Ok(self.scratch.join(name).display().to_string())
    }

    pub fn read(&self, path: &str) -> Result<String> {
        Ok(std::fs::read_to_string(self.root.join(path))?)
    }

    /// Removes a scratch folder.
    pub fn forget(&self, name: &str) -> Result<()> {
        std::fs::create_dir_all(self.scratch.join(name))?;
        Ok(std::fs::remove_dir_all(self.scratch.join(name))?)
    }

    /// What a yardstick prints.
    pub fn ask_yardstick(&self, program: &str, arguments: &[&str]) -> Result<String> {
        output(Command::new(self.scratch.join(program)).args(arguments), &[0])
    }

    pub fn yardstick(&self, program: &str, arguments: &[&str]) -> Result<f64> {
        median(|| field(&self.ask_yardstick(program, arguments)?, "seconds"))
    }

    /// The seconds that the whole command takes, and its report.
    pub fn report_of(&self, program: &Path, arguments: &[&str]) -> Result<(f64, Json)> {
        let start = Instant::now();
        let report =
            output(Command::new(program).args(arguments).arg("--json").current_dir(&self.root), &[0, 3])?;
        Ok((start.elapsed().as_secs_f64(), serde_json::from_str(&report)?))
    }

    pub fn graphwright(&self, arguments: &[&str]) -> Result<(f64, Json)> {
        self.report_of(&self.root.join("target/release/graphwright"), arguments)
    }

    /// The seconds that a run takes beyond one that stops after `set_up_steps`, and its report.
    pub fn run(&self, model: &str, mode: Mode, flags: &[&str], set_up_steps: &str) -> Result<(f64, Json)> {
        let command = [&["run", model][..], if mode == Mode::Native { &["--native"] } else { &[] }].concat();
        beyond_set_up(|flags| self.graphwright(&[&command, flags].concat()), flags, set_up_steps)
    }

    /// The seconds that `main` takes beyond the program `build`, and its report.
    pub fn run_beyond_build(&self, model: &str, mode: Mode, flags: &[&str]) -> Result<(f64, Json)> {
        let command =
            [&["run", model][..], flags, if mode == Mode::Native { &["--native"] } else { &[] }].concat();
        beyond(|flags| self.graphwright(&[&command, flags].concat()), &[], &["--program", "build"])
    }

    /// Exports a model, builds it in the scratch folder `builds`, and returns the program.
    pub fn export(&self, model: &str, builds: &str) -> Result<PathBuf> {
        self.export_with(model, &[], builds)
    }

    pub fn export_with(&self, model: &str, flags: &[&str], builds: &str) -> Result<PathBuf> {
        let folder = self.scratch.join(builds);
        let (_, export) =
            self.graphwright(&[&["export", model, "-o", &folder.display().to_string()], flags].concat())?;
        output(
            Command::new("cargo").args(["build", "--release", "--target-dir", "target"]).current_dir(&folder),
            &[0],
        )?;
        Ok(folder.join("target/release").join(export["package"].as_str().ok_or("the export has no name")?))
    }

    /// As `run`, for a program whose runs are so short that exporting it again would blur them.
    pub fn run_exported(&self, program: &Path, flags: &[&str]) -> Result<(f64, Json)> {
        beyond_set_up(|flags| self.report_of(program, flags), flags, "0")
    }

    /// The most memory that a run with a full report takes, by GNU time.
    pub fn peak_megabytes(&self, program: &Path) -> Result<f64> {
        let figure = self.scratch.join("peak");
        output(Command::new("time").args(["-f", "%M", "-o"]).args([&figure, program]).arg("--json"), &[0])?;
        Ok(std::fs::read_to_string(figure)?.trim().parse::<f64>()? / 1024.0)
    }

    /// A Python in an environment of its own, if one can be made.
    pub fn python_with_peers(&self) -> Option<PathBuf> {
        let environment = self.scratch.join("venv");
        output(Command::new("python3").args(["-m", "venv"]).arg(&environment), &[0])
            .and_then(|_| {
                output(
                    Command::new(environment.join("bin/pip")).args(["install", "simpy==4.1.*", "scipy"]),
                    &[0],
                )
            })
            .inspect_err(|error| eprintln!("SimPy and SciPy are left out: {error}"))
            .ok()?;
        Some(environment.join("bin/python"))
    }
}
