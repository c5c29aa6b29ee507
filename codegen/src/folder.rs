//! Writes a package to a folder without harming what a user has put there.

use crate::Package;
use crate::fingerprint::digest;
use graphwright_engine::text::{Diagnostic, Result};
use graphwright_runtime::output::write_file;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path};
use walkdir::WalkDir;

/// Lists the files of the last export, each after its hash.
const RECEIPT: &str = ".graphwright-export";

/// Whether a path leads to something within the folder that it is joined to.
pub(crate) fn stays_inside(path: &str) -> bool {
    Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
}

impl Package {
    /// Replaces an earlier export, whose other files go unless they were edited. If that would lose a
    /// file that was added or edited since, nothing is written.
    pub fn write_to(&self, folder: &Path) -> Result<()> {
        let receipt = fs::read_to_string(folder.join(RECEIPT)).unwrap_or_default();
        let earlier: BTreeMap<_, _> = receipt
            .lines()
            .filter_map(|line| line.split_once(' '))
            .map(|(hash, path)| (path, hash))
            .collect();
        let mut edited = Vec::new();
        for (path, text) in self.files.iter().filter(|(path, _)| folder.join(path).exists()) {
            let present = fs::read_to_string(folder.join(path)).ok();
            if present.is_none_or(|present| {
                present != *text && earlier.get(path.as_str()) != Some(&&*digest(&present))
            }) {
                edited.push(path.as_str());
            }
        }
        if !edited.is_empty() {
            let message = format!(
                "{} has files that an export did not write, or that were edited since: {}",
                folder.display(),
                edited.join(", ")
            );
            return Err(
                Diagnostic::new(message).with_hint("export to another folder, or move these files away")
            );
        }
        self.overwrite(folder)?;
        for (path, hash) in earlier.iter().filter(|(path, _)| !self.files.contains_key(**path)) {
            if stays_inside(path)
                && fs::read_to_string(folder.join(path)).is_ok_and(|present| digest(&present) == *hash)
            {
                fs::remove_file(folder.join(path))?;
            }
        }
        let receipt: String =
            self.files.iter().map(|(path, text)| format!("{} {path}\n", digest(text))).collect();
        Ok(write_file(&folder.join(RECEIPT), receipt.as_bytes())?)
    }

    /// For a folder that only builds use. What an earlier package left in this one's own folders goes, as
    /// it may not compile. Other folders stay, so that a later package that has them is not built anew.
    pub(crate) fn take_over(&self, folder: &Path) -> std::io::Result<()> {
        let own: BTreeSet<_> = self.files.keys().map(|path| folder.join(path)).collect();
        let tops: BTreeSet<_> = self.files.keys().filter_map(|path| Some(path.split_once('/')?.0)).collect();
        for entry in tops.into_iter().flat_map(|top| WalkDir::new(folder.join(top))).flatten() {
            if entry.file_type().is_file() && !own.contains(entry.path()) {
                fs::remove_file(entry.path())?;
            }
        }
        self.overwrite(folder)
    }

    /// A file that would not change is left alone, so that cargo does not build it again.
    fn overwrite(&self, folder: &Path) -> std::io::Result<()> {
        let files = self.files.iter().map(|(path, text)| (folder.join(path), text.as_bytes()));
        let mut changed = files.filter(|(path, text)| fs::read(path).ok().as_deref() != Some(text));
        changed.try_for_each(|(path, text)| write_file(&path, text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_build_folder_keeps_nothing_of_an_earlier_version_of_a_crate() {
        let folder = tempfile::tempdir().unwrap();
        for paths in [&["a/src/old.rs", "b/src/lib.rs"][..], &["a/src/old/mod.rs"]] {
            let files = paths.iter().map(|path| (path.to_string(), String::new())).collect();
            Package { name: "p".into(), files }.take_over(folder.path()).unwrap();
        }
        let exists = ["a/src/old.rs", "a/src/old/mod.rs", "b/src/lib.rs"]
            .map(|path| folder.path().join(path).exists());
        assert_eq!(exists, [false, true, true]);
    }
}
