//! A program that was exported from rules: what it carries, and its command line.

use crate::{print_diagnostics, protect_outputs, run_to_files, set_parameters};
use clap::Parser;
use graphwright_engine::model::Model;
use graphwright_engine::native::Printout;
use graphwright_engine::rules::Given;
use graphwright_engine::run::Settings;
use graphwright_engine::text::yaml::Document;
use graphwright_engine::text::{Diagnostic, Diagnostics, Library, Location, SourceFile};
use graphwright_engine::{Formalism, named_metamodel};
use graphwright_runtime::options::RunOptions;
use graphwright_runtime::output::print;
use graphwright_runtime::progress::during;
use graphwright_runtime::report::UNUSABLE;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

/// Where a file was at the export.
#[derive(Clone, Copy)]
pub enum Origin {
    Disk(&'static str),
    Bundled(&'static str),
}

/// Where it was, what messages call it, and its text.
pub struct File(pub Origin, pub &'static str, pub &'static str);

pub struct Export {
    pub metamodel: Origin,
    /// Rule files beside those that the metamodel names.
    pub rules: &'static [Origin],
    pub files: &'static [File],
    /// Of those files.
    pub fingerprint: u64,
    /// The values that the export gave to parameters of the rules, as JSON.
    pub parameters: &'static str,
    /// The model that it runs unless it is given another, and the files of that.
    pub model: Option<(Origin, &'static [File])>,
    pub printout: &'static Printout,
}

/// Changes with any edit to the texts, and is the same in every build.
pub fn fingerprint<'a>(texts: impl Iterator<Item = &'a str>) -> u64 {
    let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3);
    texts.flat_map(str::bytes).fold(0xCBF2_9CE4_8422_2325, mix)
}

impl From<Origin> for Location {
    fn from(origin: Origin) -> Self {
        match origin {
            Origin::Disk(path) => Self::Disk(path.into()),
            Origin::Bundled(path) => Self::Bundled(path.into()),
        }
    }
}

/// A simulator exported by Graphwright.
#[derive(Parser)]
struct Arguments {
    /// A model of the same metamodel [default: the exported one]
    model: Option<PathBuf>,
    #[command(flatten)]
    options: RunOptions,
}

impl Export {
    /// The formalism, whose rules call the printed code, and the model at `path` or else the exported
    /// one. `parameters` gives values to those of the rules.
    pub fn open(
        &self,
        path: Option<&Path>,
        parameters: &[(String, String)],
    ) -> Result<(Formalism, Model), Diagnostics> {
        if fingerprint(self.files.iter().map(|file| file.2)) != self.fingerprint {
            let error =
                Diagnostic::new("the files in `formalism/` are not those that this program was printed from");
            return Err(error.with_hint("edit the originals, and export again").into());
        }
        let (location, model_files) = match (path, self.model) {
            (Some(path), _) => (Location::Disk(path.into()), &[][..]),
            (None, Some((origin, files))) => (origin.into(), files),
            (None, None) => {
                return Err(Diagnostic::new("this program carries no model").with_hint("name one").into());
            }
        };
        let carried = self.library(self.files.iter().chain(model_files));
        let mut formalism = self.formalism(carried.document(&self.metamodel.into())?, &carried)?;
        let document = carried.document(&location)?;
        if path.is_some() {
            formalism = self.as_named_by(&document, formalism)?;
        }
        self.printout.attach(&formalism.rules, &formalism.metamodel)?;
        let exported =
            Document::parse(Location::Disk("".into()), SourceFile::new("<parameters>", self.parameters))?;
        for (name, value) in exported.root().pairs() {
            formalism.rules.set_parameter(
                name.text("a name")?,
                Given::Written(value),
                &formalism.metamodel,
            )?;
        }
        set_parameters(&mut formalism, parameters)?;
        let model = formalism.read_own_model(&document)?;
        self.printout.admit(&model)?;
        Ok((formalism, model))
    }

    fn library<'a>(&self, files: impl Iterator<Item = &'a File>) -> Library {
        Library::default()
            .with_copies(files.map(|&File(origin, name, text)| (origin.into(), SourceFile::new(name, text))))
    }

    fn formalism(&self, metamodel: Arc<Document>, library: &Library) -> Result<Formalism, Diagnostics> {
        Formalism::read(metamodel, &self.rules.iter().map(|&it| it.into()).collect::<Vec<_>>(), library)
    }

    /// The formalism from the files that a model names, if they are there, so that messages and saved states
    /// name those, and no output replaces them. They must be what was `carried`.
    fn as_named_by(&self, model: &Document, carried: Formalism) -> Result<Formalism, Diagnostics> {
        let library = self.library(
            self.files
                .iter()
                .filter(|file| !matches!(file.0, Origin::Disk(path) if Path::new(path).is_file())),
        );
        let named = named_metamodel(model, &library)
            .ok()
            .filter(|it| it.declared_name() == Some(&carried.metamodel.name));
        let Some(named) = named else { return Ok(carried) };
        match self.formalism(named, &library) {
            Ok(formalism) if formalism.reads_like(&carried) => Ok(formalism),
            _ => {
                let place = model.root().get("metamodel").unwrap_or(model.root());
                let error = place
                    .error("the files of this formalism are not those that this program was exported from");
                Err(error.with_hint("make a new export, so that the changes count").into())
            }
        }
    }

    /// For a run that calls the printed programs and the printed code of the model.
    pub fn settings<'a>(&self) -> Settings<'a> {
        Settings { printed: Some((self.printout.programs, self.printout.held)), ..Settings::default() }
    }

    /// The whole of the program.
    pub fn main(&self) -> ExitCode {
        let Arguments { model, options } = Arguments::parse();
        let status = self.run(model.as_deref(), &options).unwrap_or_else(|errors| {
            print_diagnostics(&errors.0);
            UNUSABLE
        });
        status.into()
    }

    fn run(&self, path: Option<&Path>, options: &RunOptions) -> Result<u8, Diagnostics> {
        let (formalism, model) = during("reading", || self.open(path, &options.set))?;
        let exported =
            self.model.and_then(
                |(origin, _)| if let Origin::Disk(path) = origin { Some(Path::new(path)) } else { None },
            );
        protect_outputs(options, &formalism, &model, path.or(exported).unwrap_or(Path::new("")))?;
        print_diagnostics(&during("checking", || formalism.admit(&model))?);
        let finished = run_to_files(&formalism, model, options, self.settings())?;
        print(&finished.report)?;
        Ok(finished.status)
    }
}
