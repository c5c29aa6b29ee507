//! A metamodel as a class diagram.

use super::label::Label;
use super::picture::{Arrow, Figure, Picture, style};
use crate::ids::AttributeId;
use crate::metamodel::{Attribute, Metamodel, Multiplicity, Owner};
use crate::value::{Type, Value};
use graphwright_runtime::ToData;

pub fn draw_metamodel(metamodel: &Metamodel) -> Picture {
    let layout = style([("nodesep", "0.35"), ("ranksep", "0.4")]);
    let mut picture = Picture { name: metamodel.name.clone(), style: layout, ..Picture::default() };
    // A figure has the index of its type.
    for id in metamodel.node_type_ids() {
        let ty = &metamodel[id];
        let (kind, fill) = if ty.is_abstract { ("«abstract»\n", "#f1f3f5") } else { ("", "#dce9f7") };
        let title = format!("{kind}{}{}", ty.name, bounds(ty.count));
        let label = Label::new(title, declarations(metamodel, Owner::Node(id), ty.attributes.values()));
        let paint = style([("fillcolor", fill), ("margin", "0.12,0.06")]);
        picture.add(Figure { name: ty.name.to_string(), label, style: paint, ..Figure::default() });
        for parent in &ty.parents {
            // Drawn from the parent, which therefore stands above.
            let style =
                style([("dir", "back"), ("arrowtail", "empty"), ("arrowsize", "1.3"), ("color", "#8793a0")]);
            picture.arrows.push(Arrow { ends: [parent.index(), id.index()], label: Label::default(), style });
        }
    }
    for id in metamodel.edge_type_ids() {
        let edge = &metamodel[id];
        let mut settings = style([("arrowhead", "vee")]);
        if edge.contains {
            settings.extend(style([("dir", "both"), ("arrowtail", "diamond"), ("arrowsize", "1")]));
        }
        let [targets, sources] = edge.counts;
        // The number stands far enough to the side to clear a line in any direction.
        if sources != Multiplicity::default() {
            settings.extend(style([
                ("taillabel", &range(sources)),
                ("labeldistance", "2.4"),
                ("labelangle", "-42"),
            ]));
        }
        let title = format!(" {}{}", edge.name, bounds(targets));
        let label = Label::new(title, declarations(metamodel, Owner::Edge(id), edge.attributes.values()));
        picture.arrows.push(Arrow { ends: edge.ends.map(|end| end.index()), label, style: settings });
    }
    for (name, ty) in &metamodel.named_types {
        let Type::Enum(named) = ty else { continue };
        let values: String = named.values.iter().map(|value| format!("{value}\n")).collect();
        let label = Label::new(format!("«enum»\n{name}"), values);
        let paint = style([("fillcolor", "#fdf0d0"), ("margin", "0.12,0.06")]);
        picture.add(Figure { name: name.clone(), label, style: paint, ..Figure::default() });
    }
    picture
}

/// A line for each attribute that is not inherited.
fn declarations<'a>(
    metamodel: &Metamodel,
    owner: Owner,
    all: impl Iterator<Item = &'a AttributeId>,
) -> String {
    let declare = |Attribute { name, ty, default, .. }: &Attribute| {
        let declared = format!("{name} : {}", type_name(metamodel, *ty));
        match default {
            _ if *default == ty.zero() => format!("{declared}\n"),
            Value::Str(text) => format!("{declared} = \"{text}\"\n"),
            _ => format!("{declared} = {}\n", default.show()),
        }
    };
    all.map(|&id| &metamodel[id]).filter(|attribute| attribute.owner == owner).map(declare).collect()
}

/// An enum goes by the name that the metamodel gives it.
fn type_name(metamodel: &Metamodel, ty: Type) -> String {
    match (ty, metamodel.named_types.iter().find(|(_, named)| **named == ty)) {
        (Type::Enum(_), Some((name, _))) => name.clone(),
        (Type::List(item), _) => format!("list<{}>", type_name(metamodel, *item)),
        (Type::Map(item), _) => format!("map<{}>", type_name(metamodel, *item)),
        _ => ty.to_string(),
    }
}

/// Nothing for any number.
fn bounds(count: Multiplicity) -> String {
    if count == Multiplicity::default() { String::new() } else { format!(" [{}]", range(count)) }
}

fn range(count: Multiplicity) -> String {
    match (count.min, count.max) {
        (min, None) => format!("{min}..*"),
        (min, Some(max)) if min == max => min.to_string(),
        (min, Some(max)) => format!("{min}..{max}"),
    }
}
