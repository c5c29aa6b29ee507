//! An exported crate in memory, with the parts that every export has.

use crate::rust::words;
use include_dir::Dir;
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
        package.add_crate("runtime", &graphwright_runtime::SOURCES);
        package
    }

    /// The solver takes minutes to build, so only an export whose code calls it gets it.
    pub(crate) fn add_numerics_if_called(&mut self) {
        const TABLE: &str = "[dependencies]\n";
        if self
            .files
            .iter()
            .any(|(path, text)| path.ends_with(".rs") && text.contains("graphwright_numerics"))
        {
            let table = format!("{TABLE}graphwright-numerics = {{ path = \"numerics\" }}\n");
            self.add("Cargo.toml", self.files["Cargo.toml"].replacen(TABLE, &table, 1));
            self.add_crate("numerics", &graphwright_numerics::SOURCES);
            self.add_crate("tape", &graphwright_tape::SOURCES);
        }
    }

    fn add_crate(&mut self, folder: &str, (manifest, sources): &(&str, Dir)) {
        let manifest = manifest.split_once("\n[dev-dependencies]").map_or(*manifest, |(kept, _)| kept);
        self.add(&format!("{folder}/Cargo.toml"), manifest);
        for file in sources.files() {
            self.add(
                &format!("{folder}/src/{}", file.path().display()),
                String::from_utf8_lossy(file.contents()),
            );
        }
    }

    pub(crate) fn add(&mut self, path: &str, text: impl Into<String>) {
        self.files.insert(path.into(), text.into());
    }
}
