//! What Ecore files say, and the metamodel that this comes to.

use graphwright_engine::text::Location;
use graphwright_engine::value::{Type, Value};
use graphwright_runtime::document::scalar;

/// The supertype of all classes, which is declared only if a reference leads to it.
pub const ANY_OBJECT: &str = "EObject";

#[derive(Default)]
pub struct Ecore {
    pub packages: Vec<Package>,
    pub classes: Vec<Class>,
    pub enums: Vec<Enum>,
}

#[derive(Clone)]
pub struct Package {
    pub name: String,
    pub uri: String,
    pub prefix: String,
    /// Its file and its fragment there, unless it stands for a YAML metamodel.
    pub place: Option<(Location, String)>,
}

#[derive(Clone)]
pub struct Name {
    /// As Ecore and XMI spell it.
    pub foreign: String,
    /// As the metamodel does.
    pub own: String,
}

pub struct Class {
    pub name: Name,
    pub package: usize,
    pub doc: Vec<String>,
    pub is_abstract: bool,
    pub count: Option<String>,
    pub parents: Vec<usize>,
    pub features: Vec<Feature>,
}

pub struct Enum {
    pub name: String,
    pub literals: Vec<Name>,
}

pub struct Feature {
    pub name: Name,
    pub doc: Vec<String>,
    pub bounds: (u32, Option<u32>),
    pub is_transient: bool,
    pub kind: Kind,
}

pub enum Kind {
    Attribute(Attribute),
    Reference(Reference),
}

pub struct Attribute {
    /// Of one value. An enum counts as a string.
    pub ty: Type,
    pub choices: Option<usize>,
    pub default: Option<Value>,
    /// Left out, it is null and not zero.
    pub is_nullable: bool,
    pub is_id: bool,
}

pub struct Reference {
    /// `None` for any object.
    pub target: Option<usize>,
    pub contains: bool,
    pub is_unique: bool,
    pub incoming: Option<String>,
    /// A class and one of its features.
    pub opposite: Option<(usize, usize)>,
}

impl Feature {
    pub fn is_many(&self) -> bool {
        self.bounds.1.is_none_or(|max| max > 1)
    }

    fn count(&self) -> String {
        format!("{}..{}", self.bounds.0, self.bounds.1.map_or("*".into(), |max| max.to_string()))
    }
}

impl Ecore {
    pub fn feature(&self, (class, feature): (usize, usize)) -> &Feature {
        &self.classes[class].features[feature]
    }

    /// Two opposite references are one edge, so that no rule can set them at odds. It runs along the one
    /// that contains, or else has many targets and so an order, or else comes first. This gives that one for
    /// the other.
    pub fn reverse_of(&self, own: (usize, usize)) -> Option<(usize, usize)> {
        let Kind::Reference(reference) = &self.feature(own).kind else { return None };
        let rank = |place| {
            let feature = self.feature(place);
            (
                !matches!(feature.kind, Kind::Reference(Reference { contains: true, .. })),
                !feature.is_many(),
                place,
            )
        };
        reference.opposite.filter(|&other| rank(other) < rank(own))
    }

    pub fn to_yaml(&self) -> String {
        let list = |names: Vec<&str>| names.into_iter().map(scalar).collect::<Vec<_>>().join(", ");
        let mut lines = vec![format!("name: {}", scalar(&self.packages[0].name))];
        lines.extend((!self.enums.is_empty()).then(|| "enums:".into()));
        for Enum { name, literals } in &self.enums {
            lines.push(format!(
                "  {}: [{}]",
                scalar(name),
                list(literals.iter().map(|it| &*it.own).collect())
            ));
        }
        lines.push(if self.classes.is_empty() { "types: {}" } else { "types:" }.into());
        let mut features = self.classes.iter().flat_map(|class| &class.features);
        let has_any = features.any(|it| matches!(it.kind, Kind::Reference(Reference { target: None, .. })));
        lines.extend(has_any.then(|| format!("  {ANY_OBJECT}: {{abstract: true}}")));
        for (index, class) in self.classes.iter().enumerate() {
            let mut parents: Vec<_> = class.parents.iter().map(|&it| &*self.classes[it].name.own).collect();
            parents.extend((has_any && parents.is_empty()).then_some(ANY_OBJECT));
            let mut keys = Vec::from_iter(doc(&class.doc));
            keys.extend(class.is_abstract.then(|| "abstract: true".into()));
            keys.extend((!parents.is_empty()).then(|| format!("extends: [{}]", list(parents))));
            keys.extend(class.count.as_deref().map(|count| format!("count: {}", scalar(count))));
            let (mut attributes, mut edges) = (Vec::new(), Vec::new());
            for (place, feature) in class.features.iter().enumerate() {
                let (section, members) = match &feature.kind {
                    Kind::Attribute(attribute) => (&mut attributes, self.attribute(feature, attribute)),
                    Kind::Reference(_) if self.reverse_of((index, place)).is_some() => continue,
                    Kind::Reference(reference) => (&mut edges, self.edge(feature, reference)),
                };
                section.push(format!("\n      {}: {{{}}}", scalar(&feature.name.own), members.join(", ")));
            }
            for (key, section) in [("attributes", attributes), ("edges", edges)] {
                keys.extend((!section.is_empty()).then(|| format!("{key}:{}", section.concat())));
            }
            lines.push(format!("  {}:{}", scalar(&class.name.own), if keys.is_empty() { " {}" } else { "" }));
            lines.extend(keys.iter().map(|key| format!("    {key}")));
        }
        lines.join("\n") + "\n"
    }

    fn attribute(&self, feature: &Feature, attribute: &Attribute) -> Vec<String> {
        let item = attribute.choices.map_or(attribute.ty.to_string(), |it| self.enums[it].name.clone());
        let mut keys = vec![format!(
            "type: {}",
            if feature.is_many() { format!("list<{item}>") } else { scalar(&item) }
        )];
        keys.extend(attribute.default.as_ref().map(|value| match value {
            Value::Str(text) => format!("default: {}", scalar(text)),
            other => format!("default: {}", graphwright_runtime::ToData::to_data(other).to_json()),
        }));
        keys.extend(doc(&feature.doc));
        keys
    }

    fn edge(&self, feature: &Feature, reference: &Reference) -> Vec<String> {
        let opposite = reference.opposite.map(|it| self.feature(it));
        let target = reference.target.map_or(ANY_OBJECT, |it| &self.classes[it].name.own);
        let mut keys = vec![format!("to: {}", scalar(target))];
        let incoming = opposite.map(Feature::count).or(reference.incoming.clone());
        for (key, count) in [("count", Some(feature.count())), ("incoming", incoming)] {
            keys.extend(
                count.filter(|count| count != "0..*").map(|count| format!("{key}: {}", scalar(&count))),
            );
        }
        keys.extend(reference.contains.then(|| "contains: true".into()));
        keys.extend((reference.is_unique || opposite.is_some()).then(|| "unique: true".into()));
        let remark = opposite.map(|it| format!("Followed backwards, it is `{}`.", it.name.foreign));
        keys.extend(doc(&[&feature.doc[..], opposite.map_or(&[], |it| &it.doc), remark.as_slice()].concat()));
        keys
    }
}

fn doc(paragraphs: &[String]) -> Option<String> {
    (!paragraphs.is_empty()).then(|| format!("doc: {}", scalar(&paragraphs.join("\n"))))
}
