//! Rebuilds when a bundled file is added or removed; the compiler itself notices only edits.

fn main() {
    for folder in ["metamodels", "models/x/lib", "rules", "starter", "templates"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
