//! An exported crate in memory, with the parts that every export has.

use crate::rust::words;
use graphwright_runtime::SOURCES;
use std::collections::BTreeMap;

/// Its library is called `simulator`, whatever the package is.
pub struct Package {
    pub name: String,
    /// By path, with `/` between folders.
    pub files: BTreeMap<String, String>,
}

impl Package {
    /// The manifest, a `main` that runs `simulator::Simulation`, and the runtime.
    pub(crate) fn new(name: &str) -> Self {
        let name = words(&format!("{name} simulator")).join("-");
        let mut package = Self { files: BTreeMap::new(), name };
        package.add("Cargo.toml", include_str!("../crate/Cargo.toml.in").replace("PACKAGE", &package.name));
        package.add("src/main.rs", include_str!("../crate/main.rs"));
        package.add(".gitignore", "target/\n");
        package.add("runtime/Cargo.toml", SOURCES.0);
        for file in SOURCES.1.files() {
            package.add(
                &format!("runtime/src/{}", file.path().display()),
                String::from_utf8_lossy(file.contents()),
            );
        }
        package
    }

    pub(crate) fn add(&mut self, path: &str, text: impl Into<String>) {
        self.files.insert(path.into(), text.into());
    }
}
