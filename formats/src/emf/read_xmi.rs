//! Reads an XMI file, and those that it refers to: first every object, then the references.

use super::mapping::{Attribute, Feature, Mapping, Reference, item_type};
use super::read_ecore::literal;
use super::{XSI, is_xmi, locate, references, roots, split};
use crate::xml::{Tag, Xml};
use crate::{is_ecore, values};
use graphwright_engine::ids::{Direction, EdgeTypeId, NodeId, NodeTypeId};
use graphwright_engine::metamodel::Metamodel;
use graphwright_engine::model::{Builder, Model};
use graphwright_engine::text::{Library, Location, Result, SourceFile, Span};
use graphwright_engine::value::{Type, Value};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// The first Ecore file in `xsi:schemaLocation`.
pub fn metamodel(location: &Location, library: &Library) -> Result<Location> {
    let file = library.read_original(location)?;
    let xml = Xml::parse(&file)?;
    let schemas = xml.root().prefixed("schemaLocation").unwrap_or("").split_whitespace().skip(1).step_by(2);
    let mut named = schemas.filter_map(|uri| locate(uri.split('#').next()?, location));
    named.find(|it| is_ecore(it.path()) && library.has(it)).ok_or_else(|| {
        xml.root()
            .error("this file does not lead to its metamodel")
            .with_hint("give it with `--metamodel FILE.ecore`")
    })
}

struct Object {
    ty: NodeTypeId,
    id: Option<String>,
    values: Vec<(u16, Value)>,
    span: Span,
}

enum Target {
    Held(usize),
    /// With its type, if the file gives that.
    Uri(String, Option<NodeTypeId>),
}

struct Link {
    file: usize,
    source: usize,
    reference: Reference,
    target: Target,
    span: Span,
}

struct File {
    location: Location,
    source: Arc<SourceFile>,
    roots: Vec<usize>,
    /// By `xmi:id`, and by the attributes that are ids.
    ids: FxHashMap<String, usize>,
}

struct Reader<'a> {
    metamodel: &'a Metamodel,
    mapping: &'a Mapping,
    /// By the namespace and the name of their classes.
    types: FxHashMap<(&'a str, &'a str), NodeTypeId>,
    files: Vec<File>,
    /// The file that another names by a URI, unless only its own tool can find it.
    named: FxHashMap<(usize, String), Option<usize>>,
    objects: Vec<Object>,
    /// What an object contains, by position. What another file holds has a position too.
    contents: FxHashMap<(usize, EdgeTypeId), Vec<Option<usize>>>,
    links: Vec<Link>,
    /// The objects that stand for those in files which cannot be found, by URI.
    proxies: FxHashMap<String, usize>,
}

pub fn read(location: &Location, metamodel: &Arc<Metamodel>) -> Result<Model> {
    let mapping = Mapping::of(metamodel)?;
    let keys =
        mapping.classes.iter().map(|class| Some((&*mapping.packages[class.package?].uri, &*class.name)));
    let mut reader = Reader {
        metamodel,
        mapping: &mapping,
        types: keys.zip(metamodel.node_type_ids()).filter_map(|(key, ty)| Some((key?, ty))).collect(),
        files: Vec::new(),
        named: FxHashMap::default(),
        objects: Vec::new(),
        contents: FxHashMap::default(),
        links: Vec::new(),
        proxies: FxHashMap::default(),
    };
    reader.load(location)?;
    let mut edges = Vec::new();
    while !reader.links.is_empty() {
        for link in std::mem::take(&mut reader.links) {
            edges.push((link.reference, reader.ends(&link)?, link.span));
        }
    }
    let mut files: Vec<_> = reader.files.into_iter().map(|it| (it.location, it.source)).collect();
    files.reverse();
    let mut builder = Builder::new(metamodel, files);
    let ids = ids(&reader.objects, metamodel);
    let create = |(it, id): (Object, String)| builder.create_node(&id, it.ty, &it.span, it.values);
    let nodes: Vec<NodeId> = reader.objects.into_iter().zip(ids).map(create).collect();
    // The side that the edge runs along gives the order.
    edges.sort_by_key(|(reference, ..)| reference.direction == Direction::In);
    for (reference, ends, span) in edges {
        builder.create_edge(reference.edge, ends.map(|end| nodes[end]), &span, Vec::new());
    }
    builder.complete()
}

/// An object keeps its `xmi:id`. Without one, it is named after its type.
fn ids(objects: &[Object], metamodel: &Metamodel) -> Vec<String> {
    let mut taken = FxHashSet::default();
    let kept: Vec<_> = objects.iter().map(|it| it.id.as_deref().filter(|&id| taken.insert(id))).collect();
    let mut counts = vec![0; metamodel.node_types.len()];
    let mut fresh = |ty: NodeTypeId| loop {
        counts[ty.index()] += 1;
        let id = format!("{}_{}", metamodel[ty].name, counts[ty.index()]);
        if !taken.contains(&*id) {
            return id;
        }
    };
    objects.iter().zip(kept).map(|(object, id)| id.map_or_else(|| fresh(object.ty), String::from)).collect()
}

impl<'a> Reader<'a> {
    fn load(&mut self, location: &Location) -> Result<usize> {
        let canonical = location.canonical();
        if let Some(known) = self.files.iter().position(|it| it.location.canonical() == canonical) {
            return Ok(known);
        }
        let (source, file) = (self.metamodel.library.read_original(location)?, self.files.len());
        self.files.push(File {
            location: location.clone(),
            source: source.clone(),
            roots: Vec::new(),
            ids: FxHashMap::default(),
        });
        let xml = Xml::parse(&source)?;
        for root in roots(xml.root()) {
            let ty = match self.given_type(root)? {
                Some(ty) => ty,
                None if is_xmi(root.namespace()) => return Err(root.refused()),
                None => self.class(root.namespace(), root.name(), &root.span())?,
            };
            let object = self.object(file, root, ty)?;
            self.files[file].roots.push(object);
        }
        Ok(file)
    }

    /// A type from YAML has no namespace of its own, so any will do.
    fn class(&self, namespace: &str, name: &str, span: &Span) -> Result<NodeTypeId> {
        let Mapping { packages, classes } = self.mapping;
        let found =
            [namespace, &packages[0].uri].into_iter().find_map(|uri| self.types.get(&(uri, name)).copied());
        found.ok_or_else(|| {
            let error = span.error(format!(
                "the metamodel `{}` has no class `{name}` in `{namespace}`",
                self.metamodel.name
            ));
            match classes.iter().find(|it| it.name == name).and_then(|it| it.package) {
                Some(package) => error.with_hint(format!("its `{name}` is in `{}`", packages[package].uri)),
                None => error.suggesting(name, classes.iter().map(|it| &it.name)),
            }
        })
    }

    fn qualified(&self, tag: Tag<'_>, written: &str, span: &Span) -> Result<NodeTypeId> {
        let (prefix, name) =
            written.split_once(':').map_or((None, written), |(prefix, name)| (Some(prefix), name));
        self.class(tag.node.lookup_namespace_uri(prefix).unwrap_or(""), name, span)
    }

    fn given_type(&self, tag: Tag<'_>) -> Result<Option<NodeTypeId>> {
        tag.prefixed("type").map(|written| self.qualified(tag, written, &tag.span_of("type"))).transpose()
    }

    fn feature(&self, ty: NodeTypeId, name: &str, span: &Span) -> Result<&'a Feature> {
        let class = &self.mapping.classes[ty.index()];
        class.features.get(name).ok_or_else(|| {
            span.error(format!("{} has no feature `{name}`", class.name))
                .suggesting(name, class.features.keys())
        })
    }

    fn add_object(&mut self, ty: NodeTypeId, id: Option<&str>, span: Span) -> Result<usize> {
        if self.metamodel[ty].is_abstract {
            let error = span.error(format!("the class {} is abstract", self.metamodel[ty].name));
            return Err(error.with_hint("name one of its subclasses in `xsi:type`"));
        }
        self.objects.push(Object { ty, id: id.map(String::from), values: Vec::new(), span });
        Ok(self.objects.len() - 1)
    }

    fn object(&mut self, file: usize, tag: Tag<'_>, ty: NodeTypeId) -> Result<usize> {
        let id = tag.prefixed("id");
        let source = self.add_object(ty, id, tag.span())?;
        if let Some(id) = id.filter(|&id| self.files[file].ids.insert(id.into(), source).is_some()) {
            return Err(tag.span_of("id").error(format!("two objects have the id `{id}`")));
        }
        let mut given = Vec::new();
        for written in tag.node.attributes() {
            let span = tag.file.span(written.range());
            match written.namespace() {
                Some(namespace) if namespace == XSI || is_xmi(namespace) => continue,
                Some(_) => return Err(span.error("an attribute of another namespace cannot be translated")),
                None => {}
            }
            match self.feature(ty, written.name(), &span)? {
                Feature::Attribute(attribute) if matches!(self.metamodel[attribute.id].ty, Type::List(_)) => {
                    given.extend(
                        written.value().split_whitespace().map(|word| (attribute, word.into(), span.clone())),
                    );
                }
                Feature::Attribute(attribute) => given.push((attribute, written.value().to_string(), span)),
                &Feature::Reference(reference) => {
                    for (ty, uri) in references(written.value()) {
                        let target =
                            Target::Uri(uri.into(), ty.map(|ty| self.qualified(tag, ty, &span)).transpose()?);
                        self.links.push(Link { file, source, reference, target, span: span.clone() });
                    }
                }
            }
        }
        for child in tag.children() {
            if is_xmi(child.namespace()) {
                return Err(child.refused());
            }
            let is_nil = child.prefixed("nil").and_then(values::boolean) == Some(true);
            match self.feature(ty, child.name(), &child.span())? {
                Feature::Attribute(it) if is_nil && matches!(self.metamodel[it.id].ty, Type::List(_)) => {
                    return Err(child.error("a null in a list cannot be translated"));
                }
                _ if is_nil => {}
                Feature::Attribute(attribute) => {
                    given.push((attribute, child.allow(&[]).map(|()| child.text())?, child.span()))
                }
                &Feature::Reference(reference) => {
                    let target = self.inner(file, source, reference, child)?;
                    self.links.push(Link { file, source, reference, target, span: child.span() });
                }
            }
        }
        self.objects[source].values = self.values(file, source, given)?;
        Ok(source)
    }

    /// What an element inside an object stands for.
    fn inner(&mut self, file: usize, source: usize, reference: Reference, tag: Tag<'_>) -> Result<Target> {
        let (edge, ty) = (&self.metamodel[reference.edge], self.given_type(tag)?);
        let contains = edge.contains && reference.direction == Direction::Out;
        let has_own_href = || {
            contains && self.mapping.classes[ty.unwrap_or(edge.ends[1]).index()].features.contains_key("href")
        };
        let (target, held) = match tag.get("href").filter(|_| !has_own_href()).or(tag.prefixed("idref")) {
            Some(uri) => (Target::Uri(uri.into(), ty), None),
            None if contains => {
                self.object(file, tag, ty.unwrap_or(edge.ends[1])).map(|it| (Target::Held(it), Some(it)))?
            }
            None => {
                return Err(
                    tag.error(format!("`{}` does not contain its targets, so this needs `href`", tag.name()))
                );
            }
        };
        if contains {
            self.contents.entry((source, reference.edge)).or_default().push(held);
        }
        Ok(target)
    }

    fn values(
        &mut self,
        file: usize,
        object: usize,
        given: Vec<(&Attribute, String, Span)>,
    ) -> Result<Vec<(u16, Value)>> {
        let mut values = IndexMap::new();
        for (attribute, text, span) in given {
            let own = &self.metamodel[attribute.id];
            let value = match attribute.literals.is_empty() {
                true => values::scalar(&text, item_type(own.ty), &span)?,
                false => literal(&attribute.literals, &text, &span)?,
            };
            if let Type::List(_) = own.ty {
                values.entry(own.slot).or_insert_with(Vec::new).push(value);
            } else if values.insert(own.slot, vec![value]).is_some() {
                return Err(span.error(format!("`{}` has one value, and is given a second", own.name)));
            } else if attribute.is_id {
                self.files[file].ids.entry(text).or_insert(object);
            }
        }
        let defaults = &self.metamodel[self.objects[object].ty].defaults;
        let whole = |(slot, mut items): (u16, Vec<Value>)| match defaults[slot as usize] {
            Value::List(_) => (slot, Value::list(items)),
            _ => (slot, items.remove(0)),
        };
        Ok(values.into_iter().map(whole).collect())
    }

    /// The source and the target of its edge.
    fn ends(&mut self, link: &Link) -> Result<[usize; 2]> {
        let Reference { edge, direction, .. } = link.reference;
        let far = match &link.target {
            Target::Held(object) => *object,
            Target::Uri(uri, ty) => self.resolve(
                link,
                uri,
                ty.unwrap_or(self.metamodel[edge].ends[direction.reverse() as usize]),
            )?,
        };
        let ends = if direction == Direction::Out { [link.source, far] } else { [far, link.source] };
        for (end, wanted) in ends.into_iter().zip(self.metamodel[edge].ends) {
            let (wanted, found) = (&self.metamodel[wanted], self.objects[end].ty);
            if !wanted.concrete.contains(found) {
                return Err(link.span.error(format!(
                    "expected an object of class {}, found one of {}",
                    wanted.name, self.metamodel[found].name
                )));
            }
        }
        Ok(ends)
    }

    fn resolve(&mut self, link: &Link, uri: &str, ty: NodeTypeId) -> Result<usize> {
        let (base, fragment) = split(uri);
        let Some(file) = self.file_named(link.file, base).map_err(|error| error.at(&link.span))? else {
            if !self.proxies.contains_key(uri) {
                let proxy = self.add_object(ty, Some(uri), link.span.clone())?;
                self.proxies.insert(uri.into(), proxy);
            }
            return Ok(self.proxies[uri]);
        };
        self.find(&self.files[file], fragment).ok_or_else(|| match fragment.contains('[') {
            true => link
                .span
                .error(format!("the reference by keys `{uri}` cannot be translated"))
                .with_hint("refer by position or by id"),
            false => link.span.error(format!("there is no object at `{uri}`")),
        })
    }

    fn file_named(&mut self, from: usize, uri: &str) -> Result<Option<usize>> {
        if uri.is_empty() {
            return Ok(Some(from));
        }
        let key = (from, uri.to_string());
        if !self.named.contains_key(&key) {
            let file = locate(uri, &self.files[from].location).map(|it| self.load(&it)).transpose()?;
            self.named.insert(key.clone(), file);
        }
        Ok(self.named[&key])
    }

    fn find(&self, file: &File, fragment: &str) -> Option<usize> {
        let Some(path) = fragment.strip_prefix('/') else { return file.ids.get(fragment).copied() };
        let position = |text: &str| if text.is_empty() { Some(0) } else { text.parse::<usize>().ok() };
        let mut steps = path.split('/');
        let root = *file.roots.get(position(steps.next()?)?)?;
        steps.try_fold(root, |at, step| {
            let step = step.strip_prefix('@')?;
            let (name, index) = step.rsplit_once('.').unwrap_or((step, ""));
            let Feature::Reference(reference) =
                self.mapping.classes[self.objects[at].ty.index()].features.get(name)?
            else {
                return None;
            };
            *self.contents.get(&(at, reference.edge))?.get(position(index)?)?
        })
    }
}
