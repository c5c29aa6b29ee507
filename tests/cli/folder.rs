//! A temporary folder in which commands run.

use serde_json::Value as Json;
use std::fs;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

pub const MACHINES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/models/deg/machines.yaml");
/// Shared by all tests, so that the runtime of exports is compiled once.
pub const CACHE: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/native");

pub fn in_repository(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

pub fn repository_file(path: &str) -> String {
    fs::read_to_string(in_repository(path)).unwrap()
}

/// `text` with the first `from` replaced, which must be there.
#[track_caller]
pub fn edited(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "no {from:?} to replace");
    text.replacen(from, to, 1)
}

/// Time, component, kind, name and value.
pub type Row = [String; 5];

/// What a run came to.
pub struct Outcome {
    pub report: Json,
    pub errors: String,
    pub rows: Vec<Row>,
}

impl Outcome {
    /// `time component name` for each row of this kind.
    pub fn of_kind(&self, kind: &str) -> Vec<String> {
        self.rows
            .iter()
            .filter(|row| row[2] == kind)
            .map(|row| format!("{} {} {}", row[0], row[1], row[3]))
            .collect()
    }

    pub fn variable(&self, name: &str) -> &Json {
        &self.report["variables"][name]
    }
}

pub struct Folder(pub TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    /// Copies folders of the repository.
    pub fn copy(&self, folders: &[&str]) {
        for folder in folders {
            for entry in fs::read_dir(in_repository(folder)).unwrap().map(Result::unwrap) {
                let path = format!("{folder}/{}", entry.file_name().display());
                if entry.path().is_dir() {
                    self.copy(&[&path])
                } else {
                    self.write(&path, &repository_file(&path))
                }
            }
        }
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.0.path().join(name)).unwrap()).into()
    }

    #[track_caller]
    pub fn edit(&self, name: &str, from: &str, to: &str) {
        self.write(name, &edited(&self.read(name), from, to));
    }

    pub fn list(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.0.path().join(name)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.retain(|name| !name.starts_with('.'));
        names.sort();
        names
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_graphwright"));
        command.current_dir(&self.0).args(arguments).env("NO_COLOR", "1").env("GRAPHWRIGHT_CACHE", CACHE);
        Self::unoptimised(&mut command);
        command
    }

    /// Tests build scores of programs, and run each only briefly.
    pub fn unoptimised(command: &mut Command) -> &mut Command {
        command.env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0").env("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "4")
    }

    /// Runs a command that must end with `status`, and returns its standard error.
    #[track_caller]
    pub fn run(&self, status: i32, arguments: &[&str]) -> String {
        self.run_with(status, arguments, None)
    }

    #[track_caller]
    pub fn run_with(&self, status: i32, arguments: &[&str], path: Option<&Path>) -> String {
        finish(status, self.command(arguments).envs(path.map(|path| ("PATH", path)))).1
    }

    #[track_caller]
    pub fn json(&self, status: i32, arguments: &[&str]) -> Json {
        serde_json::from_str(&finish(status, self.command(arguments).arg("--json")).0).unwrap()
    }

    #[track_caller]
    pub fn simulate(&self, status: i32, arguments: &[&str]) -> Outcome {
        let (report, errors) = finish(
            status,
            &mut self.command(&[&["run", "--json", "--trace", "trace.csv"], arguments].concat()),
        );
        let rows = csv::Reader::from_path(self.0.path().join("trace.csv")).unwrap().into_deserialize();
        Outcome {
            report: serde_json::from_str(&report).unwrap(),
            errors,
            rows: rows.map(Result::unwrap).collect(),
        }
    }

    /// Runs a model by rules and natively, which must agree byte for byte.
    #[track_caller]
    pub fn both(&self, status: i32, arguments: &[&str]) -> [Outcome; 2] {
        let (native, native_trace) =
            (self.simulate(status, &[arguments, &["--native"]].concat()), self.read("trace.csv"));
        let by_rules = self.simulate(status, arguments);
        by_rules.rows.iter().zip(&native.rows).for_each(|(by_rules, native)| assert_eq!(by_rules, native));
        assert!(self.read("trace.csv") == native_trace, "one trace is longer");
        for field in ["stop", "time", "variables"] {
            assert_eq!(by_rules.report[field], native.report[field], "{field}");
        }
        assert_eq!(by_rules.report["events"], native.report["events"]);
        [by_rules, native]
    }

    /// Runs a DEVS model by rules, natively and flattened, which must all agree.
    #[track_caller]
    pub fn devs(&self, status: i32, arguments: &[&str]) -> Outcome {
        let [by_rules, _] = self.both(status, arguments);
        let flattened = self.simulate(status, &[arguments, &["--rules", "devs/flatten"]].concat());
        by_rules.rows.iter().zip(&flattened.rows).for_each(|(row, flattened)| assert_eq!(row, flattened));
        assert_eq!(by_rules.rows.len(), flattened.rows.len());
        by_rules
    }
}

/// The standard output and error of a command that must end with `status`.
#[track_caller]
pub fn finish(status: i32, command: &mut Command) -> (String, String) {
    let output = command.output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{command:?}\n{out}{errors}");
    (out, errors)
}
