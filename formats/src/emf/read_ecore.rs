//! Reads an Ecore file, and those that it refers to.

use super::ecore::{ANY_OBJECT, Attribute, Class, Ecore, Enum, Feature, Kind, Name, Package, Reference};
use super::{ECORE, GEN_MODEL, OWN_ANNOTATIONS, locate, references, roots, split};
use crate::values::{self, name};
use crate::xml::{Tag, Xml};
use graphwright_engine::text::{Diagnostic, Library, Location, Result, SourceFile, Span};
use graphwright_engine::value::{Type, Value, is_built_in};
use roxmltree::NodeId;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// An element, with the number of its file.
type Key = (usize, NodeId);

#[derive(Clone, Copy)]
enum Target<'a> {
    Class(usize),
    Enum(usize),
    Feature(usize, usize),
    /// A data type, by its Java class or its name.
    Data(&'a str),
    /// A classifier of Ecore itself, or of XML Schema.
    BuiltIn(&'a str),
}

struct Reader<'a> {
    library: &'a Library,
    locations: &'a [Location],
    tops: Vec<Tag<'a>>,
    /// Where each segment of a fragment leads from an element. Ids lead on from the top.
    steps: FxHashMap<(Key, String), NodeId>,
    targets: FxHashMap<Key, Target<'a>>,
    /// For each class, its file and its element.
    written: Vec<(usize, Tag<'a>)>,
    /// For each enum, its element.
    enums: Vec<Tag<'a>>,
    /// For each package, its element.
    packages: Vec<Key>,
    ecore: Ecore,
}

pub fn read(location: &Location, library: &Library) -> Result<Ecore> {
    let (locations, files) = gather(location, library)?;
    let parsed = files.iter().map(Xml::parse).collect::<Result<Vec<_>>>()?;
    let mut reader = Reader {
        library,
        locations: &locations,
        tops: parsed.iter().map(Xml::root).collect(),
        steps: FxHashMap::default(),
        targets: FxHashMap::default(),
        written: Vec::new(),
        enums: Vec::new(),
        packages: Vec::new(),
        ecore: Ecore::default(),
    };
    for (file, xml) in parsed.iter().enumerate() {
        reader.index(file);
        let roots = roots(xml.root());
        if roots.is_empty() {
            return Err(xml.root().error("this file holds no package"));
        }
        for (index, &root) in roots.iter().enumerate() {
            if (root.namespace(), root.name()) != (ECORE, "EPackage") {
                return Err(root.error(format!("expected `<ecore:EPackage>`, found `<{}>`", root.name())));
            }
            reader.package(file, root, if roots.len() == 1 { "/".into() } else { format!("/{index}") })?;
        }
    }
    reader.qualify_names();
    for class in 0..reader.written.len() {
        reader.members(class)?;
    }
    reader.check_opposites()?;
    Ok(reader.ecore)
}

/// The file at `location`, and all on disk that it leads to.
fn gather(location: &Location, library: &Library) -> Result<(Vec<Location>, Vec<Arc<SourceFile>>)> {
    let (mut locations, mut files) = (vec![location.canonical()], vec![library.read_original(location)?]);
    let (mut named, mut next) = (vec![location.clone()], 0);
    while let Some(file) = files.get(next).cloned() {
        let xml = Xml::parse(&file)?;
        for tag in xml.root().descendants() {
            for key in ["eType", "eSuperTypes", "eOpposite", "eClassifier", "href"] {
                for (_, uri) in references(tag.get(key).unwrap_or("")) {
                    let found = other_file(split(uri).0, &named[next], library);
                    if let Some(found) = found.filter(|it| !locations.contains(&it.canonical())) {
                        files.push(library.read_original(&found)?);
                        locations.push(found.canonical());
                        named.push(found);
                    }
                }
            }
        }
        next += 1;
    }
    Ok((named, files))
}

fn is_standard(uri: &str) -> bool {
    [ECORE, "/Ecore.ecore", "/emf/2003/XMLType", "/XMLType.ecore"].iter().any(|it| uri.ends_with(it))
}

/// A file in a workspace of Eclipse is looked for beside the one that names it.
fn other_file(uri: &str, from: &Location, library: &Library) -> Option<Location> {
    let uri = if uri.starts_with("platform:") { uri.rsplit('/').next()? } else { uri };
    Some(uri)
        .filter(|uri| !uri.is_empty() && !is_standard(uri) && *uri != "Ecore.ecore")
        .and_then(|uri| locate(uri, from))
        .filter(|it| library.has(it))
}

fn kind(tag: Tag<'_>) -> &str {
    tag.prefixed("type").and_then(|it| it.rsplit(':').next()).unwrap_or("")
}

fn flag(tag: Tag<'_>, name: &str, default: bool) -> Result<bool> {
    tag.get(name).map_or(Ok(default), |it| Ok(values::scalar(it, Type::Bool, &tag.span_of(name))?.as_bool()))
}

fn annotation(tag: Tag<'_>, source: &str, key: &str) -> Option<String> {
    let mut details = tag
        .all("eAnnotations")
        .filter(|it| it.get("source") == Some(source))
        .flat_map(|it| it.all("details"));
    details.find(|it| it.get("key") == Some(key))?.get("value").map(String::from)
}

fn doc(tag: Tag<'_>) -> Vec<String> {
    Vec::from_iter(annotation(tag, GEN_MODEL, "documentation"))
}

fn named(tag: Tag<'_>, is_reserved: fn(&str) -> bool) -> Result<Name> {
    let foreign = tag.require("name")?;
    let own = name(foreign);
    Ok(Name { foreign: foreign.into(), own: if is_reserved(&own) { own + "_" } else { own } })
}

/// The type for a data type, and whether it can be null. What has no counterpart keeps its text.
fn data_type(name: &str) -> (Type, bool) {
    let last = name.rsplit('.').next().unwrap_or(name);
    let plain = last.strip_prefix('E').unwrap_or(last).trim_end_matches("Object").to_lowercase();
    let ty = match &*plain {
        "boolean" => Type::Bool,
        "int" | "integer" | "long" | "short" | "byte" | "biginteger" => Type::Int,
        "float" | "double" => Type::Float,
        _ => return (Type::Str, false),
    };
    (ty, name.contains('.') || name.ends_with("Object") || plain.ends_with("integer"))
}

impl<'a> Reader<'a> {
    fn index(&mut self, file: usize) {
        let top = self.tops[file];
        for tag in top.descendants() {
            if let Some(id) = tag.prefixed("id") {
                self.steps.insert(((file, top.node.id()), format!("#{id}")), tag.node.id());
            }
            let mut counts = FxHashMap::default();
            for child in tag.children() {
                let position = counts.entry(child.name()).and_modify(|count| *count += 1).or_insert(0);
                let name = child.get("name").filter(|_| child.name() != "eOperations").map(String::from);
                for step in name.into_iter().chain([format!("@{}.{position}", child.name())]) {
                    self.steps.entry(((file, tag.node.id()), step)).or_insert(child.node.id());
                }
            }
        }
    }

    fn package(&mut self, file: usize, tag: Tag<'a>, fragment: String) -> Result<()> {
        tag.allow(&["eAnnotations", "eClassifiers", "eSubpackages"])?;
        let (own, package) = (tag.require("name")?, self.ecore.packages.len());
        let given = |key| tag.get(key).filter(|it| !it.is_empty()).unwrap_or(own).to_string();
        let place = Some((self.locations[file].clone(), fragment.clone()));
        self.ecore.packages.push(Package {
            name: own.into(),
            uri: given("nsURI"),
            prefix: given("nsPrefix"),
            place,
        });
        self.packages.push((file, tag.node.id()));
        for classifier in tag.all("eClassifiers") {
            let target = match kind(classifier) {
                "EClass" => self.class(file, package, classifier)?,
                "EEnum" if classifier.child("eLiterals").is_some() => self.enumeration(classifier)?,
                "EEnum" | "EDataType" => {
                    Target::Data(classifier.get("instanceClassName").unwrap_or(classifier.require("name")?))
                }
                _ => {
                    return Err(
                        classifier.error("a classifier needs the `xsi:type` EClass, EEnum or EDataType")
                    );
                }
            };
            self.targets.insert((file, classifier.node.id()), target);
        }
        tag.all("eSubpackages")
            .try_for_each(|inner| self.package(file, inner, format!("{fragment}/{}", inner.require("name")?)))
    }

    fn class(&mut self, file: usize, package: usize, tag: Tag<'a>) -> Result<Target<'a>> {
        tag.allow(&[
            "eAnnotations",
            "eStructuralFeatures",
            "eOperations",
            "eTypeParameters",
            "eSuperTypes",
            "eGenericSuperTypes",
        ])?;
        let (index, mut doc) = (self.written.len(), doc(tag));
        let operations: Vec<_> = tag.all("eOperations").filter_map(|it| it.get("name")).collect();
        doc.extend((!operations.is_empty()).then(|| format!("Operations: {}.", operations.join(", "))));
        for (place, feature) in tag.all("eStructuralFeatures").enumerate() {
            self.targets.insert((file, feature.node.id()), Target::Feature(index, place));
        }
        self.written.push((file, tag));
        self.ecore.classes.push(Class {
            name: named(tag, |name| name == ANY_OBJECT)?,
            package,
            doc,
            is_abstract: flag(tag, "abstract", false)? || flag(tag, "interface", false)?,
            count: annotation(tag, OWN_ANNOTATIONS, "count"),
            parents: Vec::new(),
            features: Vec::new(),
        });
        Ok(Target::Class(index))
    }

    fn enumeration(&mut self, tag: Tag<'a>) -> Result<Target<'a>> {
        let literal = |tag: Tag<'_>| {
            let Name { foreign, own } = named(tag, |_| false)?;
            Ok(Name { foreign: tag.get("literal").map_or(foreign, String::from), own })
        };
        let literals = tag.all("eLiterals").map(literal).collect::<Result<_>>()?;
        let name = named(tag, |name| is_built_in(name) || ["type", "functions"].contains(&name))?.own;
        self.ecore.enums.push(Enum { name, literals });
        self.enums.push(tag);
        Ok(Target::Enum(self.enums.len() - 1))
    }

    /// Puts the name of its package before that of each classifier which another has too.
    fn qualify_names(&mut self) {
        fn qualify<'a>(names: Vec<&mut String>, tags: impl Iterator<Item = Tag<'a>>) {
            let mut seen = FxHashSet::default();
            let shared: FxHashSet<_> =
                names.iter().map(|it| it.to_string()).filter(|it| !seen.insert(it.clone())).collect();
            for (own, tag) in names.into_iter().zip(tags).filter(|(own, _)| shared.contains(&**own)) {
                let package = tag.node.parent().and_then(|it| it.attribute("name")).unwrap_or("");
                *own = name(&format!("{package}_{own}"));
            }
        }
        let Ecore { classes, enums, .. } = &mut self.ecore;
        qualify(classes.iter_mut().map(|it| &mut it.name.own).collect(), self.written.iter().map(|it| it.1));
        qualify(enums.iter_mut().map(|it| &mut it.name).collect(), self.enums.iter().copied());
    }

    /// What `tag` refers to under `key`, which is an attribute or the name of elements with `href`.
    fn follow(&self, file: usize, tag: Tag<'a>, key: &str) -> Result<Vec<(Target<'a>, Span)>> {
        let inline = references(tag.get(key).unwrap_or("")).map(|(_, uri)| Ok((uri, tag.span_of(key))));
        let uris = inline.chain(tag.all(key).map(|it| Ok((it.require("href")?, it.span()))));
        uris.map(|it: Result<_>| {
            it.and_then(|(uri, span)| Ok((self.resolve(file, uri).map_err(|error| error.at(&span))?, span)))
        })
        .collect()
    }

    fn resolve(&self, own: usize, uri: &'a str) -> Result<Target<'a>> {
        let (base, fragment) = split(uri);
        if is_standard(base) {
            return Ok(Target::BuiltIn(fragment.trim_start_matches('/')));
        }
        let by_path = || {
            let wanted = other_file(base, &self.locations[own], self.library)?.canonical();
            self.locations.iter().position(|it| it.canonical() == wanted)
        };
        let by_namespace =
            || Some(self.packages[self.ecore.packages.iter().position(|it| it.uri == base)?].0);
        let file = Some(own).filter(|_| base.is_empty()).or_else(by_path).or_else(by_namespace).ok_or_else(
            || {
                Diagnostic::new(format!("cannot find `{base}`"))
                    .with_hint("name its Ecore file by a relative path; nothing is fetched")
            },
        )?;
        let step = |at: NodeId, step: &str| self.steps.get(&((file, at), step.into())).copied();
        let found = match fragment.strip_prefix('/').map(|path| path.split('/')) {
            None => step(self.tops[file].node.id(), &format!("#{fragment}")),
            Some(mut path) => {
                let index = path.next().filter(|it| !it.is_empty()).map_or(Some(0), |it| it.parse().ok());
                let root = index.and_then(|index: usize| Some(roots(self.tops[file]).get(index)?.node.id()));
                root.and_then(|root| path.try_fold(root, step))
            }
        };
        found
            .and_then(|node| self.targets.get(&(file, node)).copied())
            .ok_or_else(|| Diagnostic::new(format!("there is nothing at `{uri}`")))
    }

    fn members(&mut self, class: usize) -> Result<()> {
        let (file, tag) = self.written[class];
        let mut parents = self.follow(file, tag, "eSuperTypes")?;
        for generic in tag.all("eGenericSuperTypes") {
            parents.extend(self.follow(file, generic, "eClassifier")?);
        }
        for (parent, span) in parents {
            let parent = class_of(parent, &span)?;
            self.ecore.classes[class].parents.extend(parent);
        }
        let features =
            tag.all("eStructuralFeatures").map(|it| self.feature(file, it)).collect::<Result<_>>()?;
        self.ecore.classes[class].features = features;
        Ok(())
    }

    fn feature(&self, file: usize, tag: Tag<'a>) -> Result<Feature> {
        let bound = |key, default| {
            tag.get(key).map_or(Ok(default), |it| {
                values::scalar(it, Type::Int, &tag.span_of(key)).map(|it| it.as_int())
            })
        };
        let bounds = (
            u32::try_from(bound("lowerBound", 0)?).unwrap_or(0),
            u32::try_from(bound("upperBound", 1)?).ok(),
        );
        if bounds.1.is_some_and(|max| max < bounds.0) {
            return Err(tag.span_of("lowerBound").error("the lower bound is above the upper one"));
        }
        // A type parameter stands for any object, or any value.
        let (ty, span) = match tag.child("eGenericType") {
            Some(generic) => self
                .follow(file, generic, "eClassifier")?
                .pop()
                .unwrap_or((Target::BuiltIn(ANY_OBJECT), generic.span())),
            None => self
                .follow(file, tag, "eType")?
                .pop()
                .ok_or_else(|| tag.error("this feature needs `eType`"))?,
        };
        let kind = match kind(tag) {
            "EAttribute" => Kind::Attribute(self.attribute(tag, ty, bounds.1 == Some(1), &span)?),
            "EReference" => Kind::Reference(Reference {
                target: class_of(ty, &span)?,
                contains: flag(tag, "containment", false)?,
                is_unique: flag(tag, "unique", true)?,
                incoming: annotation(tag, OWN_ANNOTATIONS, "incoming"),
                opposite: match self.follow(file, tag, "eOpposite")?.pop() {
                    Some((Target::Feature(class, place), _)) => Some((class, place)),
                    Some((_, span)) => return Err(span.error("an opposite is a reference")),
                    None => None,
                },
            }),
            _ => return Err(tag.error("a feature needs the `xsi:type` EAttribute or EReference")),
        };
        Ok(Feature {
            name: named(tag, |name| name == "is")?,
            doc: doc(tag),
            bounds,
            is_transient: flag(tag, "transient", false)?,
            kind,
        })
    }

    fn attribute(&self, tag: Tag<'a>, ty: Target<'_>, is_single: bool, span: &Span) -> Result<Attribute> {
        let ((ty, is_nullable), choices) = match ty {
            Target::BuiltIn("EFeatureMapEntry") => {
                return Err(span
                    .error("a feature map cannot be translated")
                    .with_hint("give each of its parts a feature"));
            }
            Target::Data(name) | Target::BuiltIn(name) => (data_type(name), None),
            Target::Enum(index) => ((Type::Str, false), Some(index)),
            _ => return Err(span.error("the type of an attribute is a data type or an enum")),
        };
        let (written, span) = (tag.get("defaultValueLiteral"), tag.span_of("defaultValueLiteral"));
        let default = match (written.filter(|it| is_single && !it.is_empty()), choices) {
            (Some(text), Some(index)) => Some(literal(&self.ecore.enums[index].literals, text, &span)?),
            (Some(text), None) => Some(values::scalar(text, ty, &span)?),
            (None, _) => None,
        };
        Ok(Attribute {
            ty,
            choices,
            is_nullable: is_nullable && default.is_none(),
            default,
            is_id: flag(tag, "iD", false)?,
        })
    }

    fn check_opposites(&self) -> Result<()> {
        let opposite = |place| match &self.ecore.feature(place).kind {
            Kind::Reference(reference) => reference.opposite,
            Kind::Attribute(_) => None,
        };
        for (class, (_, tag)) in self.written.iter().enumerate() {
            for (place, feature) in tag.all("eStructuralFeatures").enumerate() {
                if opposite((class, place)).is_some_and(|other| opposite(other) != Some((class, place))) {
                    let error = feature
                        .span_of("eOpposite")
                        .error("the opposite of this reference does not name it in return");
                    return Err(error.with_hint("give `eOpposite` to both, or to neither"));
                }
            }
        }
        Ok(())
    }
}

/// `None` for any object.
fn class_of(target: Target<'_>, span: &Span) -> Result<Option<usize>> {
    match target {
        Target::Class(class) => Ok(Some(class)),
        Target::BuiltIn(ANY_OBJECT) => Ok(None),
        Target::BuiltIn(name) => Err(span
            .error(format!("Ecore's own `{name}` cannot be translated as a class"))
            .with_hint("declare a class in its place")),
        _ => Err(span.error("expected a class")),
    }
}

/// The value of an enum, by its literal or its name.
pub fn literal(literals: &[Name], text: &str, span: &Span) -> Result<Value> {
    let found =
        literals.iter().find(|it| it.foreign == text).or_else(|| literals.iter().find(|it| it.own == text));
    found.map(|it| Value::Str(graphwright_engine::value::intern(&it.own))).ok_or_else(|| {
        span.error(format!("the enum has no literal `{text}`"))
            .suggesting(text, literals.iter().map(|it| &it.foreign))
    })
}
