//! Finds the class that a name means, and reads the files that imports lead to.

use crate::EXTENSIONS;
use crate::syntax::{Item, ParsedFile, parse_file};
use graphwright_engine::text::{Diagnostics, Library, Location, SourceFile};
use std::rc::Rc;
use std::sync::Arc;

/// Where the bundled packages are.
const BUNDLED: &str = "models/x/lib/";

pub struct File {
    pub location: Location,
    pub source: Arc<SourceFile>,
    pub parsed: ParsedFile,
}

/// A file, and a class at its top level.
pub type ClassAt = (usize, usize);

pub struct Files<'a> {
    library: &'a Library,
    /// The model's own comes first.
    pub all: Vec<Rc<File>>,
}

impl<'a> Files<'a> {
    pub fn open(location: &Location, library: &'a Library) -> Result<Self, Diagnostics> {
        let mut files = Self { library, all: Vec::new() };
        files.load(location).map(|_| files)
    }

    fn load(&mut self, location: &Location) -> Result<usize, Diagnostics> {
        let canonical = location.canonical();
        if let Some(known) = self.all.iter().position(|file| file.location.canonical() == canonical) {
            return Ok(known);
        }
        let source = self.library.read(location)?;
        self.all.push(Rc::new(File { location: location.clone(), parsed: parse_file(&source)?, source }));
        Ok(self.all.len() - 1)
    }

    pub fn class(&self, (file, index): ClassAt) -> &Item {
        &self.all[file].parsed.classes[index]
    }

    pub fn in_file(&self, file: usize, name: &str) -> Option<ClassAt> {
        self.all[file].parsed.classes.iter().position(|class| class.text("name") == name).map(|at| (file, at))
    }

    fn classes_of(&self, file: usize) -> impl Iterator<Item = ClassAt> + use<> {
        (0..self.all[file].parsed.classes.len()).map(move |index| (file, index))
    }

    /// Where `from` looks for a relative path: beside itself, at the root of its package, and in the bundle.
    fn places(&self, from: usize, path: &str) -> [Location; 3] {
        let File { location, parsed, .. } = &*self.all[from];
        let up = "../".repeat(parsed.within.split_terminator('.').count());
        let bundled = Location::Bundled(format!("{BUNDLED}{path}").into());
        [location.sibling(path), location.sibling(&format!("{up}{path}")), bundled]
    }

    /// The file of that name, with its dots as folders.
    fn file_named(&mut self, from: usize, name: &str) -> Result<Option<usize>, Diagnostics> {
        let path = name.replace('.', "/");
        let [short, long] = EXTENSIONS.map(|ending| self.places(from, &format!("{path}.{ending}")));
        let found = short.iter().zip(&long).flat_map(<[_; 2]>::from).find(|place| self.library.has(place));
        found.map(|location| self.load(location)).transpose()
    }

    /// `a.b.C` is a class `C` of the same file, or is in `a/b/C.x`, or in `a/b.x`.
    pub fn find(&mut self, from: usize, path: &str) -> Result<Option<ClassAt>, Diagnostics> {
        let (package, name) = path.rsplit_once('.').unwrap_or(("", path));
        match self.in_file(from, name) {
            None => self.find_elsewhere(from, package, name),
            own => Ok(own),
        }
    }

    pub fn find_elsewhere(
        &mut self,
        from: usize,
        package: &str,
        name: &str,
    ) -> Result<Option<ClassAt>, Diagnostics> {
        let path = if package.is_empty() { name.into() } else { format!("{package}.{name}") };
        for file in [&*path, package].into_iter().filter(|file| !file.is_empty()) {
            if let Some(class) = self.file_named(from, file)?.and_then(|file| self.in_file(file, name)) {
                return Ok(Some(class));
            }
        }
        Ok(None)
    }

    /// The classes of `a.b.*`: those in `a/b.x`, or in every file of the folder `a/b`.
    pub fn package(&mut self, from: usize, name: &str) -> Result<Option<Vec<ClassAt>>, Diagnostics> {
        if let Some(file) = self.file_named(from, name)? {
            return Ok(Some(self.classes_of(file).collect()));
        }
        let listing = |place| if let Location::Disk(folder) = place { folder.read_dir().ok() } else { None };
        let Some(entries) = self.places(from, &name.replace('.', "/")).into_iter().find_map(listing) else {
            return Ok(None);
        };
        let mut paths: Vec<_> = entries.filter_map(|entry| Some(entry.ok()?.path())).collect();
        paths.retain(|path| {
            path.extension().is_some_and(|ending| EXTENSIONS.iter().any(|own| ending == *own))
        });
        paths.sort();
        let files =
            paths.into_iter().map(|path| self.load(&Location::Disk(path))).collect::<Result<Vec<_>, _>>()?;
        Ok(Some(files.into_iter().flat_map(|file| self.classes_of(file)).collect()))
    }
}
