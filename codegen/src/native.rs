//! Builds a package into a program, and keeps the programs of recent builds.

use crate::Package;
use crate::fingerprint::digest;
use graphwright_engine::text::{Diagnostic, Result};
use graphwright_runtime::output::OutputFile;
use graphwright_runtime::progress::during;
use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// How many programs the cache keeps.
const KEPT: usize = 100;

/// The program of a package. `announce` is called before a build, which the cache may spare.
pub fn build(package: &Package, announce: impl FnOnce()) -> Result<PathBuf> {
    let chosen = std::env::var_os("GRAPHWRIGHT_CACHE").map(PathBuf::from);
    let cache = chosen.or_else(|| Some(dirs::cache_dir()?.join("graphwright"))).ok_or_else(|| {
        Diagnostic::new("there is no folder for caches")
            .with_hint("name one in the variable GRAPHWRIGHT_CACHE")
    })?;
    let (cache, hashes) = (
        std::path::absolute(cache)?,
        package.files.iter().map(|(path, text)| [digest(path), digest(text)].concat()),
    );
    let program = cache.join("programs").join(digest(&hashes.collect::<String>()) + EXE_SUFFIX);
    if program.exists() {
        return Ok(program);
    }
    announce();
    // All builds share one folder, so that the runtime and its dependencies are compiled once.
    let workshop = cache.join("build");
    OutputFile::create(&program).map_err(|error| {
        Diagnostic::from(error).with_hint("name another folder for builds in the variable GRAPHWRIGHT_CACHE")
    })?;
    let lock = File::create(cache.join("lock"))?;
    lock.lock()?;
    if !program.exists() {
        package.take_over(&workshop)?;
        during("building", || compile(&workshop))?;
        forget_oldest(&cache.join("programs"))?;
        let draft = cache.join("draft");
        fs::copy(workshop.join("target/release").join(package.name.clone() + EXE_SUFFIX), &draft)?;
        fs::rename(draft, &program)?;
    }
    Ok(program)
}

fn compile(folder: &Path) -> Result<()> {
    let cargo = |flags: &[&str]| {
        let mut command = Command::new("cargo");
        command.args(["build", "--release", "--quiet", "--target-dir", "target"]).args(flags);
        command.current_dir(folder).env_remove("CARGO_BUILD_TARGET").stdin(Stdio::null()).output()
    };
    // Building Graphwright has usually fetched every crate that is needed.
    let outcome = cargo(&["--offline"])
        .and_then(|offline| if offline.status.success() { Ok(offline) } else { cargo(&[]) });
    match outcome {
        Ok(output) if output.status.success() => Ok(()),
        Ok(output) => Err(Diagnostic::new(format!("the simulator in {} does not build", folder.display()))
            .with_note(String::from_utf8_lossy(&output.stderr).trim())
            .with_hint("without `--native` the model runs by its rules")),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            Err(Diagnostic::new("a native run needs `cargo`, which is not installed")
                .with_hint("install Rust from https://rustup.rs, or leave out `--native`"))
        }
        Err(error) => Err(error.into()),
    }
}

fn forget_oldest(folder: &Path) -> io::Result<()> {
    let dated = fs::read_dir(folder)?
        .flatten()
        .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())));
    let mut programs: Vec<_> = dated.collect();
    programs.sort();
    // One that is running may not be removable, and can go another time.
    programs.iter().rev().skip(KEPT).for_each(|(_, path)| drop(fs::remove_file(path)));
    Ok(())
}
