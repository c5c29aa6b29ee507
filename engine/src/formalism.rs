//! A metamodel with its rules, and the loading of any file from its path.

use crate::expr::Evaluator;
use crate::metamodel::Metamodel;
use crate::model::{Interchange, Model, Syntax};
use crate::pattern::Matcher;
#[cfg(feature = "tools")]
use crate::preparation::Preparation;
use crate::rules::RuleSet;
use crate::run::{Repaired, repair};
use crate::text::yaml::{Document, Node};
use crate::text::{Diagnostic, Diagnostics, Library, Location, Result};
#[cfg(feature = "tools")]
use crate::view::Views;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Formalism {
    pub metamodel: Arc<Metamodel>,
    pub rules: RuleSet,
    #[cfg(feature = "tools")]
    pub views: Views,
    /// For a transformation, the formalism of its results.
    target: Option<Box<Formalism>>,
    /// Rule files that were given for the formalism in which its models run.
    pub(crate) lowered_rules: Vec<Location>,
    /// Those that it was read with, beside those that the metamodel names.
    extra_rules: Vec<Location>,
    #[cfg(feature = "tools")]
    pub(crate) preparation: Option<Box<Preparation>>,
}

/// What a file holds, beside the formalism that it belongs to.
pub enum Content {
    Metamodel,
    Rules,
    Model(Box<Model>),
}

impl Content {
    /// The model, which the file at `path` must be.
    pub fn into_model(self, path: &Path) -> Result<Model> {
        match self {
            Self::Model(model) => Ok(*model),
            _ => Err(Diagnostic::new(format!("{} is not a model", path.display()))
                .with_hint("a model has the keys `metamodel` and `nodes`")),
        }
    }
}

impl Formalism {
    /// Loads a model, a metamodel or a rule file, with all that it names and the `extra_rules`.
    pub fn open(
        path: &Path,
        extra_rules: &[PathBuf],
        library: &Library,
    ) -> Result<(Self, Content), Diagnostics> {
        Self::open_as(path, None, extra_rules, library)
    }

    /// As [`Formalism::open`]. A file in an [`Interchange`] format is read as a model of `metamodel`, if that
    /// is given: a bundled name or a path.
    pub fn open_as(
        path: &Path,
        metamodel: Option<&str>,
        extra_rules: &[PathBuf],
        library: &Library,
    ) -> Result<(Self, Content), Diagnostics> {
        let (location, mut extra) = (Location::Disk(path.into()), rule_files(extra_rules, library));
        if let Some(format) = Interchange::of(path, library) {
            let metamodel = match metamodel {
                Some(given) => library.metamodel(given, &Location::Disk(PathBuf::new()))?,
                None => (format.metamodel)(&location, library)?,
            };
            let formalism = Self::read(library.document(&metamodel)?, &extra, library)?;
            let model = formalism.read_model(|metamodel| Ok((format.read)(&location, metamodel)?))?;
            return Ok((formalism, Content::Model(Box::new(model))));
        }
        if metamodel.is_some() {
            let error = Diagnostic::new(format!("`--metamodel` does not apply to {}", path.display()));
            return Err(error.with_hint("it is for the models of other tools, such as XMI files").into());
        }
        if let Some(syntax) = Syntax::of(path, library) {
            let metamodel = library.document(&library.metamodel(syntax.metamodel, &location)?)?;
            let formalism = Self::read(metamodel, &extra, library)?;
            let model = formalism.read_model(|metamodel| (syntax.read)(&location, metamodel))?;
            return Ok((formalism, Content::Model(Box::new(model))));
        }
        let document = library.document(&location)?;
        let has_any = |keys: &[&str]| keys.iter().any(|key| document.root().get(key).is_some());
        if !has_any(&["metamodel", "nodes"]) && has_any(&["types", "name", "extends"]) {
            return Ok((Self::read(document, &extra, library)?, Content::Metamodel));
        }
        let is_rules = !has_any(&["nodes", "cases"])
            && has_any(&["rules", "checks", "programs", "functions", "params", "imports"]);
        if is_rules {
            extra.insert(0, document.location.clone());
        }
        let formalism = Self::read(named_metamodel(&document, library)?, &extra, library)?;
        let content = if is_rules {
            Content::Rules
        } else {
            Content::Model(Box::new(formalism.read_model(|metamodel| Model::read(&document, metamodel))?))
        };
        Ok((formalism, content))
    }

    /// The model that `read` gives. That of a transformation must be admitted by its own formalism.
    pub(crate) fn read_model(
        &self,
        read: impl FnOnce(&Arc<Metamodel>) -> Result<Model, Diagnostics>,
    ) -> Result<Model, Diagnostics> {
        if self.target.is_none() {
            return read(&self.metamodel);
        }
        let source = Self::read(self.metamodel.own_document().clone(), &[], &self.metamodel.library)?;
        let model = read(&source.metamodel)?;
        source.admit(&model)?;
        Ok(model.lift(&self.metamodel))
    }

    /// As [`Formalism::open`], for a file that must be a model.
    pub fn open_model(
        path: &Path,
        extra_rules: &[PathBuf],
        library: &Library,
    ) -> Result<(Self, Model), Diagnostics> {
        let (formalism, content) = Self::open(path, extra_rules, library)?;
        Ok((formalism, content.into_model(path)?))
    }

    /// Loads a metamodel with the rules that it names, and `extra_rules`. If one of those has a
    /// `target`, the formalism is that transformation.
    pub fn read(
        metamodel: Arc<Document>,
        extra_rules: &[Location],
        library: &Library,
    ) -> Result<Self, Diagnostics> {
        Self::read_unprepared(metamodel, extra_rules, &[], library)?.prepared()
    }

    fn prepared(self) -> Result<Self, Diagnostics> {
        #[cfg(feature = "tools")]
        if self.target.is_none() {
            return Ok(Self { preparation: Preparation::read(&self.metamodel)?.map(Box::new), ..self });
        }
        Ok(self)
    }

    /// As [`Formalism::read`], but its models are drawn as they are, whatever `prepare` says. The target
    /// of a transformation gets the `target_rules`.
    pub(crate) fn read_unprepared(
        metamodel: Arc<Document>,
        extra_rules: &[Location],
        target_rules: &[Location],
        library: &Library,
    ) -> Result<Self, Diagnostics> {
        let (mut metamodel, mut target) = (Metamodel::read(metamodel, library)?, None);
        for location in extra_rules {
            let document = library.document(location)?;
            if let Some(reference) = document.root().get("target").filter(|_| target.is_none()) {
                let formalism = Self::read_unprepared(
                    referenced_metamodel(reference, library)?,
                    target_rules,
                    &[],
                    library,
                )?;
                metamodel = metamodel.joined(formalism.metamodel.clone(), &document)?;
                target = Some(Box::new(formalism));
            }
        }
        let is_lowered = target.is_none() && metamodel.setting("runs_as").is_some();
        let is_foreign = |location: &Location| {
            let named = |file: Arc<Document>| {
                Some(metamodel.confirm(file.root().get("metamodel")?, "rules").is_err())
            };
            is_lowered && library.document(location).ok().and_then(named) == Some(true)
        };
        let (lowered_rules, own_rules): (Vec<_>, Vec<_>) = extra_rules.iter().cloned().partition(is_foreign);
        let rules = RuleSet::read(&metamodel, &own_rules, library)?;
        Ok(Self {
            #[cfg(feature = "tools")]
            views: if target.is_some() { Views::plain(&metamodel) } else { Views::read(&metamodel, &rules)? },
            metamodel: Arc::new(metamodel),
            rules,
            target,
            lowered_rules,
            extra_rules: own_rules,
            #[cfg(feature = "tools")]
            preparation: None,
        })
    }

    /// The rule files that it has beside those that its metamodel names.
    pub fn extra_rules(&self) -> &[Location] {
        &self.extra_rules
    }

    /// Whether it was read from the same texts as another, wherever those were.
    pub fn reads_like(&self, other: &Self) -> bool {
        fn lines(it: &Formalism) -> impl Iterator<Item = &str> {
            it.metamodel.documents.iter().chain(&it.rules.documents).flat_map(|it| it.file.text.lines())
        }
        lines(self).eq(lines(other))
    }

    /// Reads a file that must be a model of this formalism's metamodel.
    pub fn read_own_model(&self, document: &Document) -> Result<Model, Diagnostics> {
        document.root().get("metamodel").map(|named| self.metamodel.confirm(named, "nodes")).transpose()?;
        self.read_model(|metamodel| Model::read(document, metamodel))
    }

    /// For a transformation, the formalism of its results.
    pub fn target(&self) -> Option<&Formalism> {
        self.target.as_deref()
    }

    /// The target, or this formalism if it is no transformation.
    pub(crate) fn into_target(mut self) -> Result<Self, Diagnostics> {
        self.target.take().map_or(self, |target| *target).prepared()
    }

    /// What a run that ends in this state gives: the state or, for a transformation, its target part.
    pub fn output(&self, state: Model) -> Model {
        match &self.metamodel.target {
            Some(target) => state.extract(target),
            None => state,
        }
    }

    /// Applies the repairs of the checks until no finding has one that applies.
    pub fn repair(&self, model: Model) -> Result<Repaired> {
        repair(&self.rules, model)
    }

    /// A matcher over the model, with the parameters of the rules.
    pub fn matcher(&self, model: Model) -> Matcher {
        Matcher::new(Evaluator::new(model, self.rules.parameter_values()))
    }

    /// Every file on disk that the formalism was read from.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let formalisms = [self].into_iter();
        #[cfg(feature = "tools")]
        let formalisms = formalisms.chain(self.preparation.as_ref().map(|it| &it.formalism));
        let formalisms = formalisms.flat_map(|it| [it].into_iter().chain(it.target()));
        formalisms.flat_map(|it| it.metamodel.documents.iter().chain(&it.rules.documents)).filter_map(
            |document| match &document.location {
                Location::Disk(path) => Some(path.as_path()),
                Location::Bundled(_) => None,
            },
        )
    }
}

/// The metamodel that a file names.
pub fn named_metamodel(document: &Document, library: &Library) -> Result<Arc<Document>> {
    let root = document.root();
    let Some(reference) = root.get("metamodel") else {
        let misspelt = root
            .pairs()
            .map(|(key, _)| key)
            .find(|key| key.scalar().is_some_and(|key| strsim::osa_distance(key, "metamodel") < 3));
        return Err(misspelt.map_or_else(
            || {
                root.error("this file does not name its metamodel")
                    .with_hint("start it with `metamodel:` and a bundled name or a path")
            },
            |key| key.unknown_key("this file", ["metamodel"]),
        ));
    };
    referenced_metamodel(reference, library)
}

/// A path or, where there is no such file, the name of a bundled one.
pub(crate) fn rule_file(path: &Path, library: &Library) -> Location {
    let bundled = path.to_str().filter(|_| !path.is_file()).and_then(|name| library.bundled_rules(name));
    bundled.unwrap_or_else(|| Location::Disk(path.into()))
}

/// The rule files that a user names, each by its path or its bundled name.
fn rule_files(paths: &[PathBuf], library: &Library) -> Vec<Location> {
    paths.iter().map(|path| rule_file(path, library)).collect()
}

pub(crate) fn referenced_metamodel(reference: Node<'_>, library: &Library) -> Result<Arc<Document>> {
    let location =
        library.metamodel(reference.text("a bundled name or a path")?, &reference.document.location);
    location.and_then(|location| library.document(&location)).map_err(|error| error.at(&reference.span()))
}
