//! The small graph that shows a finding, for people.

use crate::effects::{Action, Effect};
use crate::instance::Instance;
use crate::overlap::{FIRST, Origin, SECOND, Slot};
use crate::values::Change;
use graphwright_engine::ids::Element;
use graphwright_engine::model::Model;
use graphwright_engine::value::{Type, Value};
use graphwright_engine::view::{Fate, Piece};
use graphwright_runtime::ToData;
use indexmap::IndexSet;

pub struct Witness {
    /// The graph before the first step.
    pub model: Model,
    /// Its nodes and edges, and those of the first step's new ones that the second rule meets. They are
    /// named after the rules' variables, those of the second rule with a `'`.
    pub pieces: Vec<Piece>,
}

impl Witness {
    pub(crate) fn of(instance: Instance<'_>, effect: &Effect<'_>) -> Self {
        let overlap = instance.overlap;
        let second = overlap.placed.iter().filter(|placed| placed.side == SECOND);
        let mut met: Vec<_> = second.flat_map(|placed| placed.frame.iter().flatten().copied()).collect();
        met.extend(overlap.elements().flat_map(|(_, item)| item.ends).flatten());
        let is_shown = |&slot: &Slot| {
            overlap.item(slot).origin == Origin::Old
                || overlap.ends(slot).is_some()
                || met.iter().any(|&other| overlap.element(other) == slot)
        };
        let shown: IndexSet<_> = overlap.elements().map(|(slot, _)| slot).filter(is_shown).collect();
        let piece = |&slot: &Slot| Piece {
            name: name(&instance, slot),
            kind: kind(&instance, slot, effect),
            values: values(&instance, slot),
            ends: overlap.ends(slot).map(|ends| ends.map(|end| shown.get_index_of(&end).unwrap_or_default())),
            fate: fate(&instance, slot),
        };
        Self { pieces: shown.iter().map(piece).collect(), model: instance.model }
    }

    /// A line for each edge and each lone node, much as in a pattern. `+` marks what the first step
    /// creates, and `-` what it deletes.
    pub fn lines(&self) -> Vec<String> {
        let mut is_told = vec![false; self.pieces.len()];
        let is_shared =
            |node| self.pieces.iter().flat_map(|it| it.ends).flatten().filter(|&end| end == node).count() > 1;
        let mut tell = |index: usize| {
            let piece = &self.pieces[index];
            let name = piece
                .name
                .clone()
                .or_else(|| is_shared(index).then(|| format!("_{index}")))
                .unwrap_or_default();
            if std::mem::replace(&mut is_told[index], true) {
                return name;
            }
            let values: Vec<_> =
                piece.values.iter().map(|(name, value)| format!("{name}: {value}")).collect();
            let values =
                if values.is_empty() { String::new() } else { format!(" {{{}}}", values.join(", ")) };
            let sign = match piece.fate {
                Fate::Created => "+",
                Fate::Deleted => "-",
                Fate::Kept | Fate::Changed => "",
            };
            format!("{sign}{name}:{}{values}", piece.kind)
        };
        let mut lines = Vec::new();
        for (index, piece) in self.pieces.iter().enumerate() {
            match piece.ends {
                Some([from, to]) => lines.push(format!("({})-[{}]->({})", tell(from), tell(index), tell(to))),
                None if self.pieces.iter().flat_map(|it| it.ends).flatten().any(|end| end == index) => {}
                None => lines.push(format!("({})", tell(index))),
            }
        }
        lines
    }
}

fn name(instance: &Instance<'_>, slot: Slot) -> Option<String> {
    let (overlap, mut names) = (instance.overlap, IndexSet::new());
    for (side, mark) in [(FIRST, ""), (SECOND, "'")] {
        for placed in overlap.placed.iter().filter(|placed| placed.side == side) {
            for (at, variable) in placed.frame.iter().zip(&placed.pattern.variables) {
                let is_here = variable.is_named() && at.is_some_and(|at| overlap.element(at) == slot);
                names.extend(is_here.then(|| format!("{}{mark}", variable.name)));
            }
        }
    }
    names.into_iter().reduce(|all, name| format!("{all}={name}"))
}

fn kind(instance: &Instance<'_>, slot: Slot, effect: &Effect<'_>) -> String {
    let (overlap, metamodel) = (instance.overlap, instance.overlap.metamodel);
    let kind = match (instance.element(slot), overlap.item(slot).ty) {
        (Some(Element::Node(node)), _) => metamodel[instance.model.graph.type_of(node)].name.to_string(),
        (_, Type::Node(types)) => metamodel.describe(types),
        (_, Type::Edge(ty)) => metamodel[ty].name.to_string(),
        _ => String::new(),
    };
    match (&effect.action, overlap.restructured) {
        (Action::Restructure { new_type: Some(ty), .. }, Some(node)) if overlap.element(node) == slot => {
            format!("{kind} → {}", metamodel[*ty].name)
        }
        _ => kind,
    }
}

/// The attributes that are tested, changed or not at their defaults.
fn values(instance: &Instance<'_>, slot: Slot) -> Vec<(String, String)> {
    let (overlap, mut values) = (instance.overlap, Vec::new());
    let Some(element) = instance.element(slot) else { return values };
    for id in instance.attributes(slot) {
        let (attribute, value) = (&overlap.metamodel[id], instance.model.graph.get(element, id));
        let text = match overlap.change_of(slot, id) {
            Some(Change::Set(new)) => format!("{} → {}", spelt(value), spelt(new)),
            Some(_) => format!("{} → …", spelt(value)),
            None if instance.tests.contains_key(&(slot, id)) || *value != attribute.default => spelt(value),
            None => continue,
        };
        values.push((attribute.name.to_string(), text));
    }
    values
}

fn spelt(value: &Value) -> String {
    match value {
        Value::Str(text) => format!("{:?}", text.as_str()),
        other => other.to_data().to_string(),
    }
}

fn fate(instance: &Instance<'_>, slot: Slot) -> Fate {
    let overlap = instance.overlap;
    let changed = overlap.changed.as_ref().map(|(slot, ..)| *slot).or(overlap.restructured);
    if instance.element(slot).is_none() {
        Fate::Created
    } else if overlap.ends(slot).into_iter().flatten().chain([slot]).any(|it| overlap.item(it).is_deleted) {
        Fate::Deleted
    } else if changed.is_some_and(|changed| overlap.element(changed) == slot) {
        Fate::Changed
    } else {
        Fate::Kept
    }
}
