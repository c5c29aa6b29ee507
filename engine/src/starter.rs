//! Copies the files of a formalism to a new folder, under a new name.

use crate::text::{Diagnostic, Result};
use graphwright_runtime::document::scalar;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

/// The line of the metamodel that gets the new name.
const NAME_LINE: &str = "\nname: starter";

/// Creates `folder` with all the `files` or not at all. The formalism is named after the last part
/// of that path, which is returned.
pub fn create<'a>(folder: &'a Path, files: &[(PathBuf, String)]) -> Result<&'a str> {
    let missing = folder.ancestors().take_while(|path| *path != "" && path.symlink_metadata().is_err());
    // With a slash at its end, the name of a file or a broken link would seem to be free.
    let is_taken = folder.components().as_path().symlink_metadata().is_ok();
    let Some(outermost) = missing.last().filter(|_| !is_taken) else {
        return Err(Diagnostic::new(format!("`{}` exists already", folder.display()))
            .with_hint("choose another name; `new` creates the folder itself, and never overwrites"));
    };
    let parent = outermost.parent().unwrap_or(outermost);
    let inner = folder.strip_prefix(parent).unwrap_or(folder);
    let is_plain = inner.components().all(|part| matches!(part, Component::Normal(_)));
    let name = folder.file_name().and_then(|name| name.to_str()).filter(|name| is_plain && is_readable(name));
    let name = name.ok_or_else(|| {
        Diagnostic::new(format!("{folder:?} cannot be the name of a new folder"))
            .with_hint("give a name such as `traffic`, or a path that ends in one")
    })?;
    let write = || -> io::Result<()> {
        let draft = tempfile::tempdir_in(Path::new(".").join(parent))?;
        fs::create_dir_all(draft.path().join(inner))?;
        for (path, text) in files {
            let text = text.replacen(NAME_LINE, &format!("\nname: {}", scalar(name)), 1);
            fs::write(draft.path().join(inner).join(path), text)?;
        }
        fs::rename(draft.path().join(outermost.file_name().unwrap_or_default()), outermost)
    };
    // The error's own text would name the draft, which means nothing to the user.
    write()
        .map_err(|error| Diagnostic::new(format!("cannot create {}: {}", folder.display(), error.kind())))?;
    Ok(name)
}

fn is_readable(name: &str) -> bool {
    !name.trim().is_empty() && !name.contains(char::is_control)
}
