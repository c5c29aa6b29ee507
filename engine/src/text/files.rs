//! Finds and reads the files that other files name.

use super::yaml::Document;
use super::{Diagnostic, Result, SourceFile};
use std::any::Any;
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

/// The largest file that is read.
const MAX_FILE_BYTES: u64 = 1 << 30;

type Files = Vec<(Location, Arc<SourceFile>)>;

/// Where a file is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    Disk(PathBuf),
    /// A path in the [`Library`].
    Bundled(PathBuf),
}

impl Location {
    pub fn path(&self) -> &Path {
        let (Self::Disk(path) | Self::Bundled(path)) = self;
        path
    }

    /// The file that this one names by a relative path.
    pub fn sibling(&self, relative: &str) -> Self {
        let joined = self.path().parent().unwrap_or(Path::new("")).join(relative);
        let mut tidy = PathBuf::new();
        for part in joined.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir if tidy.file_name().is_some() && !self.is_link(&tidy) => {
                    tidy.pop();
                }
                other => tidy.push(other),
            }
        }
        match self {
            Self::Disk(_) => Self::Disk(tidy),
            Self::Bundled(_) => Self::Bundled(tidy),
        }
    }

    fn is_link(&self, path: &Path) -> bool {
        matches!(self, Self::Disk(_)) && path.is_symlink()
    }

    /// The same for every way to name one file.
    pub fn canonical(&self) -> Self {
        match self {
            Self::Disk(path) => Self::Disk(path.canonicalize().unwrap_or_else(|_| path.clone())),
            bundled => bundled.clone(),
        }
    }

    fn name(&self) -> String {
        match self {
            Self::Disk(path) => path.display().to_string(),
            Self::Bundled(path) => format!("<bundled>/{}", path.display()),
        }
    }
}

/// Lets files of another format stand wherever a metamodel is named. A program adds one to its library
/// with [`Library::with`].
pub struct Translation {
    /// The endings of its files, without the dot.
    pub extensions: &'static [&'static str],
    /// The metamodel, as YAML.
    pub translate: fn(&Location, &Library) -> Result<String>,
}

/// Whether the name of the file has one of these endings, in any case.
pub fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

/// The files that can be named without a path: `metamodels/NAME.yaml`,
/// `templates/NAME/export.yaml`, and whatever those name.
#[derive(Clone, Debug, Default)]
pub struct Library {
    files: Arc<BTreeMap<PathBuf, String>>,
    additions: Vec<&'static (dyn Any + Send + Sync)>,
    /// They are read in place of the files at their locations.
    copies: Arc<Files>,
    /// The files that it and its clones have read, if it keeps those.
    recorded: Option<Arc<Mutex<Files>>>,
}

impl<P: Into<PathBuf>, T: Into<String>> FromIterator<(P, T)> for Library {
    fn from_iter<I: IntoIterator<Item = (P, T)>>(files: I) -> Self {
        let files = files.into_iter().map(|(path, text)| (path.into(), text.into()));
        Self { files: Arc::new(files.collect()), ..Self::default() }
    }
}

impl Library {
    /// Adds a `Syntax`, an `Interchange`, a [`Translation`] or a `HostFunction`.
    #[must_use]
    pub fn with(mut self, addition: &'static (impl Any + Send + Sync)) -> Self {
        self.additions.push(addition);
        self
    }

    pub fn additions<T: Any>(&self) -> impl Iterator<Item = &'static T> {
        self.additions.iter().filter_map(|addition| addition.downcast_ref())
    }

    /// Makes it read these texts in place of the files at their locations.
    #[must_use]
    pub fn with_copies(mut self, copies: impl IntoIterator<Item = (Location, Arc<SourceFile>)>) -> Self {
        Arc::make_mut(&mut self.copies).extend(copies);
        self
    }

    fn copy(&self, location: &Location) -> Option<&Arc<SourceFile>> {
        let absolute = if let Location::Disk(path) = location {
            std::path::absolute(path).ok().map(Location::Disk)
        } else {
            None
        };
        self.copies
            .iter()
            .find(|(own, _)| own == location || Some(own) == absolute.as_ref())
            .map(|(_, file)| file)
    }

    /// The same library, which keeps each file that it reads.
    pub fn recording(&self) -> Self {
        Self { recorded: Some(Arc::default()), ..self.clone() }
    }

    /// The files that it has read since the last call, each once.
    pub fn take_recorded(&self) -> Files {
        self.recorded
            .iter()
            .flat_map(|files| std::mem::take(&mut *files.lock().unwrap_or_else(PoisonError::into_inner)))
            .collect()
    }

    pub fn has(&self, location: &Location) -> bool {
        self.copy(location).is_some()
            || match location {
                Location::Disk(path) => path.is_file(),
                Location::Bundled(path) => self.files.contains_key(path),
            }
    }

    /// The metamodel that the file at `from` names.
    pub fn metamodel(&self, reference: &str, from: &Location) -> Result<Location> {
        self.find(reference, from, "metamodel", ("metamodels/", ".yaml"))
    }

    /// The export description that the file at `from` names.
    pub fn templates(&self, reference: &str, from: &Location) -> Result<Location> {
        self.find(reference, from, "set of templates", ("templates/", "/export.yaml"))
    }

    /// The rule file that the file at `from` names: by its path, or a bundled one as in `petri/checks`.
    pub fn rules(&self, reference: &str, from: &Location) -> Location {
        self.bundled_rules(reference).unwrap_or_else(|| from.sibling(reference))
    }

    /// The bundled rule file with a name such as `petri/checks`, if there is one.
    pub fn bundled_rules(&self, name: &str) -> Option<Location> {
        self.bundled(format!("rules/{name}.yaml").into())
    }

    /// The model that the file at `from` imports: by its path, or a bundled one as in `devs/library`.
    pub fn model(&self, reference: &str, from: &Location) -> Location {
        self.bundled(format!("models/{reference}.yaml").into()).unwrap_or_else(|| from.sibling(reference))
    }

    /// All that a model can import by name.
    pub fn bundled_models(&self) -> impl Iterator<Item = Location> {
        let is_model = |path: &&PathBuf| {
            path.starts_with("models") && path.extension().is_some_and(|ending| ending == "yaml")
        };
        self.files.keys().filter(is_model).cloned().map(Location::Bundled)
    }

    fn bundled(&self, path: PathBuf) -> Option<Location> {
        Some(Location::Bundled(path)).filter(|location| self.has(location))
    }

    fn find(&self, name: &str, from: &Location, what: &str, around: (&str, &str)) -> Result<Location> {
        if name.contains(['.', '/', '\\']) {
            return Ok(from.sibling(name));
        }
        let path = PathBuf::from([around.0, name, around.1].concat());
        if let Some(location) = self.bundled(path) {
            return Ok(location);
        }
        let names = self
            .files
            .keys()
            .filter_map(|path| path.to_str()?.strip_prefix(around.0)?.strip_suffix(around.1));
        Err(Diagnostic::new(format!("there is no bundled {what} `{name}`"))
            .with_note(format!("a file of your own is named by its path, such as `{name}.yaml`"))
            .suggesting(name, names))
    }

    pub fn read(&self, location: &Location) -> Result<Arc<SourceFile>> {
        self.read_by(location, || self.read_original(location))
    }

    fn read_by(
        &self,
        location: &Location,
        read: impl FnOnce() -> Result<Arc<SourceFile>>,
    ) -> Result<Arc<SourceFile>> {
        let file = self.copy(location).map_or_else(read, |copy| Ok(copy.clone()))?;
        if let Some(files) = &self.recorded {
            let mut files = files.lock().unwrap_or_else(PoisonError::into_inner);
            if files.iter().all(|(other, _)| other != location) {
                files.push((location.clone(), file.clone()));
            }
        }
        Ok(file)
    }

    /// The file itself, never a copy. It is not recorded.
    pub fn read_original(&self, location: &Location) -> Result<Arc<SourceFile>> {
        let text = match location {
            Location::Disk(path) => read_limited(path),
            Location::Bundled(path) => self.files.get(path).cloned().ok_or(io::ErrorKind::NotFound.into()),
        };
        let mut text = text.map_err(|error| {
            let diagnostic = Diagnostic::new(format!("cannot read {}: {error}", location.name()));
            match error.kind() {
                io::ErrorKind::InvalidData => diagnostic.with_hint("save the file as UTF-8"),
                io::ErrorKind::NotFound => diagnostic.with_hint(
                    "a path is relative to the file that names it or, in a command, to the current folder",
                ),
                _ => diagnostic,
            }
        })?;
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        Ok(SourceFile::new(location.name(), text))
    }

    pub fn document(&self, location: &Location) -> Result<Arc<Document>> {
        let translation =
            self.additions::<Translation>().find(|it| has_ending(location.path(), it.extensions));
        let file = self.read_by(location, || match translation {
            Some(it) => {
                Ok(SourceFile::new(format!("{} (as YAML)", location.name()), (it.translate)(location, self)?))
            }
            None => self.read_original(location),
        })?;
        Document::parse(location.clone(), file).map(Arc::new)
    }
}

fn read_limited(path: &Path) -> io::Result<String> {
    let too_large = || io::Error::other("it is larger than the limit of 1 GiB");
    let file = std::fs::File::open(path)?;
    let size = file.metadata()?.len();
    if size > MAX_FILE_BYTES {
        return Err(too_large());
    }
    let mut text = String::with_capacity(size as usize);
    let read = file.take(MAX_FILE_BYTES + 1).read_to_string(&mut text)?;
    if read as u64 > MAX_FILE_BYTES { Err(too_large()) } else { Ok(text) }
}
