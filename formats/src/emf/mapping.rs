//! How XMI spells the types of a metamodel: as their Ecore files say or, for those from YAML, as in the
//! Ecore file that `convert` writes.

use super::ecore::{ANY_OBJECT, Ecore, Kind, Name, Package};
use super::read_ecore;
use crate::is_ecore;
use crate::values::{is_scalar, name};
use graphwright_engine::ids::{AttributeId, Direction, EdgeTypeId, NodeTypeId};
use graphwright_engine::metamodel::{Metamodel, Owner};
use graphwright_engine::text::Result;
use graphwright_engine::value::Type;
use indexmap::IndexMap;

pub struct Mapping {
    /// The first holds the types from YAML.
    pub packages: Vec<Package>,
    /// By node type.
    pub classes: Vec<Class>,
}

pub struct Class {
    pub name: String,
    /// `None` for the supertype of all.
    pub package: Option<usize>,
    /// With those that it inherits.
    pub features: IndexMap<String, Feature>,
}

#[derive(Clone)]
pub enum Feature {
    Attribute(Attribute),
    Reference(Reference),
}

#[derive(Clone)]
pub struct Attribute {
    pub id: AttributeId,
    /// Those of an enum from Ecore.
    pub literals: Vec<Name>,
    pub is_id: bool,
    pub is_nullable: bool,
}

#[derive(Clone, Copy)]
pub struct Reference {
    pub edge: EdgeTypeId,
    pub direction: Direction,
    pub is_many: bool,
    /// The file says it through its opposite alone.
    pub is_implied: bool,
}

/// The type of one value of an attribute.
pub fn item_type(ty: Type) -> Type {
    if let Type::List(item) = ty { *item } else { ty }
}

impl Mapping {
    pub fn of(metamodel: &Metamodel) -> Result<Self> {
        check_expressible(metamodel)?;
        let own = name(&metamodel.name);
        let package =
            Package { uri: format!("urn:graphwright:{own}"), prefix: own.clone(), name: own, place: None };
        let classes = metamodel.node_type_ids().map(|ty| plain_class(metamodel, ty)).collect();
        let mut mapping = Self { packages: vec![package], classes };
        for document in metamodel.documents.iter().filter(|it| is_ecore(it.location.path())) {
            mapping.adopt(&read_ecore::read(&document.location, &metamodel.library)?, metamodel)?;
        }
        let inherited = |ty: NodeTypeId| {
            metamodel[ty].lineage.iter().flat_map(|it| mapping.classes[it.index()].features.clone()).collect()
        };
        let all: Vec<_> = metamodel.node_type_ids().map(inherited).collect();
        mapping.classes.iter_mut().zip(all).for_each(|(class, features)| class.features = features);
        Ok(mapping)
    }

    fn adopt(&mut self, ecore: &Ecore, metamodel: &Metamodel) -> Result<()> {
        let type_of = |class: usize| metamodel.node_type(&ecore.classes[class].name.own);
        for (index, class) in ecore.classes.iter().enumerate() {
            let (ty, mut features) = (type_of(index)?, IndexMap::new());
            for (place, feature) in class.features.iter().enumerate() {
                let mapped = match &feature.kind {
                    Kind::Attribute(attribute) => Feature::Attribute(Attribute {
                        id: metamodel[ty].attributes[&*feature.name.own],
                        literals: attribute.choices.map_or(Vec::new(), |it| ecore.enums[it].literals.clone()),
                        is_id: attribute.is_id,
                        is_nullable: attribute.is_nullable,
                    }),
                    Kind::Reference(_) => {
                        let reverse = ecore.reverse_of((index, place));
                        let forward = reverse.unwrap_or((index, place));
                        let edge = metamodel[type_of(forward.0)?].edges[&*ecore.feature(forward).name.own];
                        Feature::Reference(Reference {
                            edge,
                            direction: if reverse.is_some() { Direction::In } else { Direction::Out },
                            is_many: feature.is_many(),
                            is_implied: reverse.is_some()
                                && (metamodel[edge].contains || feature.is_transient),
                        })
                    }
                };
                features.insert(feature.name.foreign.clone(), mapped);
            }
            let package = Some(self.packages.len() + class.package);
            self.classes[ty.index()] = Class { name: class.name.foreign.clone(), package, features };
        }
        if let Some(any) = ecore.classes.first().and(metamodel.node_types.get_index_of(ANY_OBJECT)) {
            self.classes[any].package = None;
        }
        self.packages.extend(ecore.packages.iter().cloned());
        Ok(())
    }
}

fn plain_class(metamodel: &Metamodel, ty: NodeTypeId) -> Class {
    let own = &metamodel[ty];
    let attributes = own.attributes.iter().filter(|(_, id)| metamodel[**id].owner == Owner::Node(ty)).map(
        |(name, &id)| {
            (
                name.to_string(),
                Feature::Attribute(Attribute { id, literals: Vec::new(), is_id: false, is_nullable: false }),
            )
        },
    );
    let references =
        own.edges.iter().filter(|(_, edge)| metamodel[**edge].ends[0] == ty).map(|(name, &edge)| {
            let is_many = !metamodel[edge].is_single(Direction::Out);
            (
                name.to_string(),
                Feature::Reference(Reference { edge, direction: Direction::Out, is_many, is_implied: false }),
            )
        });
    Class { name: own.name.to_string(), package: Some(0), features: attributes.chain(references).collect() }
}

fn check_expressible(metamodel: &Metamodel) -> Result<()> {
    for attribute in &metamodel.attributes {
        let problem = match attribute.ty {
            _ if matches!(attribute.owner, Owner::Edge(_)) => "it belongs to an edge".into(),
            ty if !is_scalar(item_type(ty)) => format!("it is {}", ty.describe()),
            Type::List(_) if !attribute.default.as_list().is_empty() => "it is a list with a default".into(),
            _ => continue,
        };
        let error =
            attribute.span.error(format!("Ecore and XMI cannot express `{}`: {problem}", attribute.name));
        return Err(error.with_hint("GraphML holds any model"));
    }
    Ok(())
}
