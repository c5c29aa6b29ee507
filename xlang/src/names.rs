//! Works out which classes the types and the expressions of a class name.

use crate::files::{ClassAt, Files};
use crate::syntax::{Expression, Field, Form, Item, TypeName};
use crate::types::BUILT_IN;
use graphwright_engine::text::{Diagnostic, Diagnostics, Snippet, Span};
use indexmap::IndexMap;

/// A class at the top of a file, and the names of the inner classes on the way down from it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ClassPath(pub ClassAt, pub Vec<String>);

impl ClassPath {
    pub fn inner(&self, name: &str) -> Self {
        Self(self.0, [&self.1[..], &[name.into()]].concat())
    }
}

/// Classes by the names under which one class knows them.
pub type Known = IndexMap<String, ClassPath>;

/// What each class names, for the classes of the model's own file and all that those lead to.
pub fn resolve(files: &mut Files<'_>) -> Result<IndexMap<ClassPath, Known>, Diagnostics> {
    let mut resolver = Resolver { files, resolved: IndexMap::new(), errors: Diagnostics::default() };
    let mut wanted: Vec<_> =
        (0..resolver.files.all[0].parsed.classes.len()).map(|index| (0, index)).collect();
    let mut next = 0;
    while let Some(&at) = wanted.get(next) {
        let (path, file, first) =
            (ClassPath(at, Vec::new()), resolver.files.all[at.0].clone(), resolver.resolved.len());
        if !resolver.resolved.contains_key(&path) {
            resolver.class(&file.parsed.classes[at.1], path, Known::new())?;
            wanted.extend(resolver.resolved[first..].values().flat_map(Known::values).map(|used| used.0));
        }
        next += 1;
    }
    resolver.errors.finish().map(|()| resolver.resolved)
}

struct Resolver<'a, 'l> {
    files: &'a mut Files<'l>,
    resolved: IndexMap<ClassPath, Known>,
    errors: Diagnostics,
}

impl Resolver<'_, '_> {
    /// Only a file that cannot be read ends the search. `visible` is what the classes around it offer.
    fn class(&mut self, class: &Item, path: ClassPath, mut visible: Known) -> Result<(), Diagnostics> {
        let file = path.0.0;
        let mut is_complete = true;
        for import in class.body("Import") {
            is_complete &= self.import(import, file, &mut visible)?;
        }
        let inner = |class: &Item| path.inner(class.text("name"));
        visible.extend(class.body("Class").map(|class| (class.text("name").into(), inner(class))));
        let (mut mentions, mut known) = (Vec::new(), Known::new());
        gather_mentions(class, &mut mentions);
        for Mention { name, span, is_type } in mentions {
            let (package, last) = name.rsplit_once('.').unwrap_or(("", &name));
            let near = known.get(&name).or(visible.get(&name)).cloned();
            let found = match near.or_else(|| Some(ClassPath(self.files.in_file(file, &name)?, Vec::new()))) {
                // Only a type is looked for on the disk, since `a.b` in an expression is mostly a field.
                None if is_type => match self.files.find_elsewhere(file, package, last)? {
                    None => self.files.in_file(file, last),
                    found => found,
                }
                .map(|at| ClassPath(at, Vec::new())),
                near => near,
            };
            match found {
                Some(found) => _ = known.insert(name, found),
                None if is_type && is_complete && !self.errors.has_plenty() => {
                    self.errors.push(self.unknown(&name, &span, file, &visible));
                }
                None => {}
            }
        }
        self.resolved.insert(path.clone(), known);
        class.body("Class").try_for_each(|class| self.class(class, inner(class), visible.clone()))
    }

    /// False if it names nothing.
    fn import(&mut self, import: &Item, file: usize, visible: &mut Known) -> Result<bool, Diagnostics> {
        let path = import.text("path");
        let found = match path.strip_suffix(".*") {
            Some(package) => self.files.package(file, package)?,
            None => self.files.find(file, path)?.map(|class| vec![class]),
        };
        let Some(classes) = found else {
            let folders = path.replace('.', "/");
            let package = folders.rsplit_once('/').map(|(package, _)| format!(", or in `{package}.x`"));
            let hint =
                format!("it is looked for in this file, in `{folders}.x`{}", package.unwrap_or_default());
            self.errors
                .push(import.span.error(format!("there is nothing to import as `{path}`")).with_hint(hint));
            return Ok(false);
        };
        for class in classes {
            let name = Some(import.text("alias")).filter(|alias| !alias.is_empty());
            let name = name.unwrap_or_else(|| self.files.class(class).text("name"));
            // A class of the same file goes before one that only `*` brings in.
            if !path.ends_with('*') || self.files.in_file(file, name).is_none() && !visible.contains_key(name)
            {
                visible.insert(name.into(), ClassPath(class, Vec::new()));
            }
        }
        Ok(true)
    }

    fn unknown(&self, name: &str, span: &Span, file: usize, visible: &Known) -> Diagnostic {
        let own = self.files.all[file].parsed.classes.iter().map(|class| class.text("name"));
        let known = visible.keys().map(String::as_str).chain(own).chain(BUILT_IN);
        span.error(format!("there is no class or type `{name}`"))
            .with_note("a class of another file needs an `import`")
            .suggesting(name, known)
    }
}

struct Mention {
    name: String,
    span: Span,
    /// A type must be a class. A name in an expression may be one.
    is_type: bool,
}

fn gather_mentions(item: &Item, mentions: &mut Vec<Mention>) {
    for (name, field) in &item.fields {
        let Field::Source(span) = field else { continue };
        let source = Snippet::new(span.text(), span.clone());
        if *name == "type" {
            let mut open = Vec::from_iter(TypeName::parse(&source).ok());
            while let Some(TypeName { path, arguments, span }) = open.pop() {
                open.extend(arguments);
                if !BUILT_IN.contains(&&*path) {
                    mentions.push(Mention { name: path, span, is_type: true });
                }
            }
            continue;
        }
        let all =
            Expression::parse(&source).map(|only| vec![only]).or_else(|_| Expression::parse_list(&source));
        for expression in all.unwrap_or_default() {
            expression.walk(&mut |part| {
                let (Form::Call(named, _) | Form::Field(named, _)) = &part.form else { return };
                mentions.extend(named.path().map(|name| Mention {
                    name,
                    span: span.clone(),
                    is_type: false,
                }));
            });
        }
    }
    for (_, child) in item.children.iter().filter(|(_, child)| child.kind != "Class") {
        gather_mentions(child, mentions);
    }
}
