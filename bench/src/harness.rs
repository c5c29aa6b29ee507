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

    pub fn yardstick(&self, program: &str, arguments: &[&str]) -> Result<f64> {
        median(|| field(&output(Command::new(self.scratch.join(program)).args(arguments), &[0])?, "seconds"))
    }

    /// The seconds that the whole command takes, and its report.
    pub fn graphwright(&self, arguments: &[&str]) -> Result<(f64, Json)> {
        let mut command = Command::new(self.root.join("target/release/graphwright"));
        let start = Instant::now();
        let report = output(command.args(arguments).current_dir(&self.root), &[0, 3])?;
        Ok((start.elapsed().as_secs_f64(), serde_json::from_str(&report)?))
    }

    /// The seconds that a run takes beyond one that stops after `set_up_steps`, and its report.
    pub fn run(&self, model: &str, mode: Mode, flags: &[&str], set_up_steps: &str) -> Result<(f64, Json)> {
        let command =
            [&["run", model, "--json"][..], if mode == Mode::Native { &["--native"] } else { &[] }].concat();
        let set_up = [&command[..], &["--max-steps", set_up_steps]].concat();
        // This also builds a native program.
        let mut report = self.graphwright(&set_up)?.1;
        let seconds = median(|| {
            let (whole, loading) =
                (self.graphwright(&[&command[..], flags].concat())?, self.graphwright(&set_up)?.0);
            report = whole.1;
            Ok(whole.0 - loading)
        })?;
        Ok((seconds, report))
    }

    /// A Python in an environment of its own.
    pub fn python_with_simpy(&self) -> Result<PathBuf> {
        let environment = self.scratch.join("venv");
        output(Command::new("python3").args(["-m", "venv"]).arg(&environment), &[0])?;
        output(Command::new(environment.join("bin/pip")).args(["install", "simpy==4.1.*"]), &[0])?;
        Ok(environment.join("bin/python"))
    }
}
