#![doc = include_str!("../docs/library.md")]

pub use graphwright_codegen as codegen;
pub use graphwright_conflicts as conflicts;
pub use graphwright_driver as driver;
pub use graphwright_engine as engine;
pub use graphwright_explore as explore;
pub use graphwright_formats as formats;
pub use graphwright_runtime as runtime;

use engine::text::Library;
use include_dir::{Dir, include_dir};
use std::path::{Path, PathBuf};

static FOLDERS: [(&str, Dir<'_>); 4] = [
    ("models/x/lib", include_dir!("$CARGO_MANIFEST_DIR/models/x/lib")),
    ("metamodels", include_dir!("$CARGO_MANIFEST_DIR/metamodels")),
    ("rules", include_dir!("$CARGO_MANIFEST_DIR/rules")),
    ("templates", include_dir!("$CARGO_MANIFEST_DIR/templates")),
];

/// The models that others can import.
static MODELS: [(&str, &str); 1] =
    [("models/devs/library.yaml", include_str!("../models/devs/library.yaml"))];

/// The formalisms that a file can name without a path.
pub fn bundled() -> Library {
    let models = MODELS.iter().map(|&(path, text)| (path.into(), text.into()));
    let files = FOLDERS.iter().flat_map(|(name, folder)| files(name.as_ref(), folder));
    formats::added_to(graphwright_x::added_to(files.chain(models).collect()))
}

/// The files with which a new formalism starts.
pub fn starter() -> Vec<(PathBuf, String)> {
    static STARTER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/starter");
    files("".as_ref(), &STARTER)
}

fn files(root: &Path, folder: &Dir<'static>) -> Vec<(PathBuf, String)> {
    let own =
        folder.files().map(|file| (root.join(file.path()), String::from_utf8_lossy(file.contents()).into()));
    own.chain(folder.dirs().flat_map(|inner| files(root, inner))).collect()
}
