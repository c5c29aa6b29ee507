//! Finds test files.

use crate::text::{Diagnostic, Result};
use indexmap::IndexMap;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

const ENDINGS: [&str; 3] = [".test.yaml", ".test.yml", ".test.json"];

/// The files among `paths`, and the test files under the folders, each once. No paths stand for
/// the current folder.
pub fn find_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let (here, mut files) = ([PathBuf::from(".")], IndexMap::new());
    for path in if paths.is_empty() { &here } else { paths } {
        let found = if path.is_dir() { under(path)? } else { vec![path.clone()] };
        for file in found {
            files.entry(file.canonicalize().unwrap_or_else(|_| file.clone())).or_insert(file);
        }
    }
    Ok(files.into_values().collect())
}

fn under(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_skipped = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() > 0 && (name.starts_with('.') || name == "target")
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| !is_skipped(entry))
    {
        let entry = entry.map_err(|error| Diagnostic::new(format!("cannot look for tests: {error}")))?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if !entry.file_type().is_dir() && ENDINGS.iter().any(|ending| name.ends_with(ending)) {
            files.push(entry.path().strip_prefix(".").unwrap_or(entry.path()).into());
        }
    }
    if files.is_empty() {
        let place = if folder == "." { "the current folder".into() } else { folder.display().to_string() };
        return Err(Diagnostic::new(format!("there are no tests under {place}"))
            .with_hint("tests are in files named `*.test.yaml`"));
    }
    Ok(files)
}
