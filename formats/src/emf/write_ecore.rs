//! Writes the types that YAML files declare as one Ecore package.

use super::ecore::ANY_OBJECT;
use super::mapping::{Mapping, item_type};
use super::{ECORE, GEN_MODEL, OWN_ANNOTATIONS, declare_xmi, uri_of};
use crate::values;
use crate::xml::Writer;
use graphwright_engine::ids::NodeTypeId;
use graphwright_engine::metamodel::{Attribute, EdgeType, Metamodel, Multiplicity, Owner};
use graphwright_engine::text::yaml::Node;
use graphwright_engine::text::{Diagnostic, Result};
use graphwright_engine::value::Type;
use graphwright_runtime::ToData;
use indexmap::IndexMap;
use std::path::Path;

struct Package<'a> {
    metamodel: &'a Metamodel,
    mapping: &'a Mapping,
    folder: Option<&'a Path>,
    /// The enums that have been used, with their names.
    enums: IndexMap<Type, String>,
    out: Writer,
}

pub fn write(metamodel: &Metamodel, folder: Option<&Path>) -> Result<String> {
    let mapping = Mapping::of(metamodel)?;
    let types: Vec<_> =
        metamodel.node_type_ids().filter(|ty| mapping.classes[ty.index()].package == Some(0)).collect();
    if types.is_empty() && mapping.packages.len() > 1 {
        let error = Diagnostic::new(format!("all types of `{}` are in Ecore files already", metamodel.name));
        return Err(error.with_hint("use those files, or write `.yaml`"));
    }
    let mut package =
        Package { metamodel, mapping: &mapping, folder, enums: IndexMap::new(), out: Writer::new() };
    let own = &mapping.packages[0];
    declare_xmi(package.out.start("ecore:EPackage"));
    package
        .out
        .set("xmlns:ecore", ECORE)
        .set("name", &own.name)
        .set("nsURI", &own.uri)
        .set("nsPrefix", &own.prefix);
    types.into_iter().for_each(|ty| package.class(ty));
    let Package { mut out, enums, .. } = package;
    for (ty, name) in enums {
        let Type::Enum(choices) = ty else { continue };
        out.start("eClassifiers").set("xsi:type", "ecore:EEnum").set("name", &name);
        for (number, literal) in choices.values.iter().enumerate() {
            out.start("eLiterals").set("name", literal).set("value", &number.to_string()).end();
        }
        out.end();
    }
    out.finish()
}

impl Package<'_> {
    fn uri(&self, ty: NodeTypeId) -> String {
        let class = &self.mapping.classes[ty.index()];
        match class.package.map(|it| &self.mapping.packages[it].place) {
            None => format!("{ECORE}#//{ANY_OBJECT}"),
            Some(None) => format!("#//{}", class.name),
            Some(Some((location, fragment))) => {
                format!("{}#{fragment}/{}", uri_of(location, self.folder), class.name)
            }
        }
    }

    fn annotate(&mut self, written: Option<Node<'_>>, count_key: &str, count: Multiplicity) {
        let doc = written
            .and_then(|it| it.get("doc")?.scalar())
            .map(|doc| (GEN_MODEL, "documentation", doc.to_string()));
        let bounds = format!("{}..{}", count.min, count.max.map_or("*".into(), |max| max.to_string()));
        let count = (count != Multiplicity::default()).then_some((OWN_ANNOTATIONS, count_key, bounds));
        for (source, key, value) in doc.into_iter().chain(count) {
            self.out
                .start("eAnnotations")
                .set("source", source)
                .start("details")
                .set("key", key)
                .set("value", &value)
                .end()
                .end();
        }
    }

    fn class(&mut self, ty: NodeTypeId) {
        let (metamodel, written) = (self.metamodel, self.metamodel.written_node_type(ty));
        let own = &metamodel[ty];
        let parents: Vec<_> = own.parents.iter().map(|&parent| self.uri(parent)).collect();
        self.out.start("eClassifiers").set("xsi:type", "ecore:EClass").set("name", &own.name);
        if own.is_abstract {
            self.out.set("abstract", "true");
        }
        if !parents.is_empty() {
            self.out.set("eSuperTypes", &parents.join(" "));
        }
        self.annotate(written, "count", own.count);
        for attribute in
            own.attributes.values().map(|&id| &metamodel[id]).filter(|it| it.owner == Owner::Node(ty))
        {
            self.attribute(&own.name, attribute);
            self.annotate(
                written.and_then(|it| it.get("attributes")?.get(&attribute.name)),
                "",
                Multiplicity::default(),
            );
            self.out.end();
        }
        for &edge in own.edges.values().filter(|&&edge| metamodel[edge].ends[0] == ty) {
            self.reference(&metamodel[edge]);
            self.annotate(metamodel.written_edge_type(edge), "incoming", metamodel[edge].counts[1]);
            self.out.end();
        }
        self.out.end();
    }

    fn attribute(&mut self, owner: &str, attribute: &Attribute) {
        let standard = |name| format!("ecore:EDataType {ECORE}#//{name}");
        let ty = match item_type(attribute.ty) {
            Type::Bool => standard("EBoolean"),
            Type::Int => standard("ELong"),
            Type::Float => standard("EDouble"),
            ty @ Type::Enum(_) => {
                let declared = self.metamodel.named_types.iter().find(|(_, it)| **it == ty);
                let mut name =
                    declared.map_or(format!("{owner}_{}", attribute.name), |(name, _)| name.clone());
                while self.metamodel.node_types.contains_key(&*name)
                    || self.enums.values().any(|it| *it == name)
                {
                    name.push('_');
                }
                format!("#//{}", self.enums.entry(ty).or_insert(name))
            }
            _ => standard("EString"),
        };
        let out = self.out.start("eStructuralFeatures").set("xsi:type", "ecore:EAttribute");
        out.set("name", &attribute.name).set("eType", &ty);
        if let Type::List(_) = attribute.ty {
            out.set("upperBound", "-1").set("unique", "false");
        } else if attribute.required {
            out.set("lowerBound", "1");
        } else if attribute.default != attribute.ty.zero() {
            out.set("defaultValueLiteral", &values::text(&attribute.default.to_data()));
        }
    }

    fn reference(&mut self, edge: &EdgeType) {
        let (target, Multiplicity { min, max }) = (self.uri(edge.ends[1]), edge.counts[0]);
        let out = self.out.start("eStructuralFeatures").set("xsi:type", "ecore:EReference");
        out.set("name", &edge.name).set("eType", &target).set("lowerBound", &min.to_string());
        out.set("upperBound", &max.map_or(-1, i64::from).to_string());
        if edge.contains {
            out.set("containment", "true");
        } else if !edge.unique && !edge.counts[0].is_at_most_one() {
            out.set("unique", "false");
        }
    }
}
