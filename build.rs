//! Rebuilds when a bundled file is added or removed; the compiler itself notices only edits.

fn main() {
    for folder in ["metamodels", "rules", "templates"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
