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
    fn with_runtime(name: &str, manifest: &str, main: &str) -> Self {
        let name = words(&format!("{name} simulator")).join("-");
        let mut package = Self { files: BTreeMap::new(), name };
        package.add("Cargo.toml", manifest.replace("PACKAGE", &package.name));
        package.add("src/main.rs", main);
        package.add(".gitignore", "target/\n");
        package.add_crate("runtime", &graphwright_runtime::SOURCES);
        package
    }

    /// The manifest, a `main` that runs `simulator::Simulation`, and the runtime.
    pub(crate) fn new(name: &str) -> Self {
        Self::with_runtime(name, include_str!("../crate/Cargo.toml.in"), include_str!("../crate/main.rs"))
    }

    /// The same for printed rules, with the engine that they call. Its tools are left out.
    pub(crate) fn with_engine(name: &str) -> Self {
        const TOOLS: [&str; 7] = ["cases", "compare", "explain", "preparation", "schema", "starter", "view"];
        let (manifest, main) =
            (include_str!("../crate/from_rules/Cargo.toml.in"), include_str!("../crate/from_rules/main.rs"));
        let mut package = Self::with_runtime(name, manifest, main);
        package.add("README.md", include_str!("../crate/from_rules/README.md"));
        package.add_crate("driver", &graphwright_driver::SOURCES);
        package.add_crate("engine", &graphwright_engine::SOURCES);
        package.add_numerics();
        package
            .files
            .retain(|path, _| !TOOLS.iter().any(|tool| path.starts_with(&format!("engine/src/{tool}"))));
        package
    }

    /// Has the solver built, which such a package only carries otherwise.
    pub(crate) fn add_numerics_to_engine(&mut self) {
        let manifest =
            self.files["Cargo.toml"].replacen(r#""driver""#, r#""driver", features = ["numerics"]"#, 1);
        self.add("Cargo.toml", manifest);
    }

    fn add_numerics(&mut self) {
        self.add_crate("numerics", &graphwright_numerics::SOURCES);
        self.add_crate("tape", &graphwright_tape::SOURCES);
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
            self.add_numerics();
        }
    }

    fn add_crate(&mut self, folder: &str, (manifest, sources): &(&str, Dir)) {
        let manifest = manifest.split_once("\n[dev-dependencies]").map_or(*manifest, |(kept, _)| kept);
        self.add(&format!("{folder}/Cargo.toml"), manifest);
        self.add_sources(folder, sources);
    }

    fn add_sources(&mut self, folder: &str, sources: &Dir) {
        sources.dirs().for_each(|inner| self.add_sources(folder, inner));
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
