//! The files that an exported program carries: all that loading its formalism and its model reads.

use crate::Package;
use crate::rust::words;
use graphwright_driver::fingerprint;
use graphwright_engine::Formalism;
use graphwright_engine::model::{Detail, Model};
use graphwright_engine::text::{Diagnostic, Diagnostics, Library, Location, SourceFile};
use graphwright_engine::value::Type;
use graphwright_runtime::document::Format;
use graphwright_runtime::{Data, ToData};
use std::path::Path;
use std::sync::Arc;

/// The model that an export is made for.
#[derive(Clone, Copy)]
pub enum Start<'a> {
    /// The program carries this YAML or JSON file, and runs it unless it is given another.
    File(&'a Path),
    /// The same for a model that no such file holds.
    State(&'a Model),
    /// The program has the code of this file, but must be given a model. Its parameters are those of the rule files.
    CodeOf(&'a Path),
}

type Files = Vec<(Location, Arc<SourceFile>)>;

pub struct Carried {
    metamodel: Location,
    rules: Vec<Location>,
    files: Files,
    model: Option<(Location, Files)>,
    parameters: Data,
}

impl Carried {
    /// Loads everything again, as the program will, from paths that do not depend on where it is run.
    /// The model is left out if it holds no code.
    pub fn record(
        given: &Formalism,
        start: Start<'_>,
    ) -> Result<(Self, Formalism, Option<Model>), Diagnostics> {
        let state = Location::Disk("/exported/model.json".into());
        let mut library = given.metamodel.library.recording();
        let location = match start {
            Start::File(path) | Start::CodeOf(path) => Location::Disk(path.into()).canonical(),
            Start::State(_) if given.target().is_some() => {
                let error = Diagnostic::new("an exported transformation reads only YAML and JSON models");
                return Err(error.with_hint("`convert` the model first").into());
            }
            Start::State(model) => {
                let mut text = Vec::new();
                model.write(&mut text, Format::Json, Detail::Brief, None)?;
                library = library.with_copies([(
                    state.clone(),
                    SourceFile::new("model.json", String::from_utf8_lossy(&text)),
                )]);
                state
            }
        };
        let metamodel = given.metamodel.own_document().location.canonical();
        let rules: Vec<_> = given.extra_rules().iter().map(Location::canonical).collect();
        let mut formalism = Formalism::read(library.document(&metamodel)?, &rules, &library)?;
        if formalism.target().is_some() {
            // The model of a transformation is first checked by its own formalism.
            Formalism::read(library.document(&metamodel)?, &[], &library)?;
        }
        // Any model that the program is given may import these.
        for location in library.bundled_models() {
            let document = given.metamodel.library.document(&location)?;
            let named = document.root().get("metamodel").and_then(|name| name.scalar());
            if formalism.metamodel.documents.iter().any(|own| own.declared_name() == named) {
                library.read(&location)?;
            }
        }
        let is_carried = !matches!(start, Start::CodeOf(_));
        // A program that is given its model finds the names there, and is then the same for every current folder.
        let files =
            if is_carried { named_as(library.take_recorded(), given, None) } else { library.take_recorded() };
        let alone = Library::default().with_copies(files.clone());
        Formalism::read(alone.document(&metamodel)?, &rules, &alone).map_err(|Diagnostics(errors)| {
let note = "an exported program lacks the functions that a front end, such as that of X, adds to the rules";
Diagnostics(errors.into_iter().map(|error| error.with_note(note)).collect())
})?;
        let holds_code = formalism.metamodel.attributes.iter().any(|it| matches!(it.ty, Type::Code(_)));
        let model = (is_carried || holds_code)
            .then(|| formalism.read_own_model(&*library.document(&location)?))
            .transpose()?;
        let mut model_files = library.take_recorded();
        model_files.retain(|(own, _)| files.iter().all(|(other, _)| own != other));
        let path = if let Start::File(path) = start { Some(path) } else { None };
        let is_set =
            |(name, value): &(&String, &(_, _))| is_carried && formalism.rules.parameters[*name].1 != value.1;
        let parameters =
            Data::map(given.rules.parameters.iter().filter(is_set).map(|(name, it)| (name, it.1.to_data())));
        formalism.rules.parameters = given.rules.parameters.clone();
        let carried_model = is_carried.then(|| (location, named_as(model_files, given, path)));
        Ok((
            Self { metamodel, rules, files, model: carried_model, parameters },
            formalism,
            model.filter(|_| holds_code),
        ))
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|(_, file)| file.text.as_str())
    }

    /// Adds the files, and the library that lists them.
    pub fn add_to(&self, package: &mut Package) {
        let model = match &self.model {
            Some((location, files)) => {
                format!("Some(({}, &[{}\n    ]))", origin(location), listed(files, "model", package))
            }
            None => "None".into(),
        };
        let fields = [
            format!("metamodel: {}", origin(&self.metamodel)),
            format!("rules: &[{}]", self.rules.iter().map(origin).collect::<Vec<_>>().join(", ")),
            format!("files: &[{}\n    ]", listed(&self.files, "formalism", package)),
            format!("fingerprint: {:#x}", fingerprint(self.texts())),
            format!("parameters: {:?}", self.parameters.to_json().to_string()),
            format!("model: {model}"),
        ];
        let fields: String = fields.iter().map(|field| format!("    {field},\n")).collect();
        package
            .add("src/lib.rs", include_str!("../../crate/from_rules/lib.rs.in").replace("FIELDS\n", &fields));
    }
}

/// The files under the names that messages about the `given` formalism, and the model at `path`, have.
fn named_as(files: Files, given: &Formalism, path: Option<&Path>) -> Files {
    let rename = |(location, file): (Location, Arc<SourceFile>)| {
        let mut paths = given.files().chain(path);
        match paths.find(|path| Location::Disk(path.into()).canonical() == location) {
            Some(path) => (location, SourceFile::new(path.display().to_string(), file.text.as_str())),
            None => (location, file),
        }
    };
    files.into_iter().map(rename).collect()
}

fn origin(location: &Location) -> String {
    match location {
        Location::Disk(path) => format!("Origin::Disk({:?})", path.to_string_lossy()),
        Location::Bundled(path) => format!("Origin::Bundled({:?})", path.to_string_lossy()),
    }
}

/// Adds the files to a folder of the package, and returns their entries in the library.
fn listed(files: &Files, folder: &str, package: &mut Package) -> String {
    let entry = |(index, (location, file)): (usize, &(Location, Arc<SourceFile>))| {
        let name = Path::new(&file.name);
        let [stem, ending] = [name.file_stem(), name.extension()]
            .map(|it| words(&it.unwrap_or_default().to_string_lossy()).join("-"));
        let path = format!("{folder}/{}-{stem}.{ending}", index + 1);
        package.add(&path, file.text.as_str());
        format!("\n        File({}, {:?}, include_str!(\"../{path}\")),", origin(location), file.name)
    };
    files.iter().enumerate().map(entry).collect()
}
