//! The labels of a grammar, their names here, and the metamodel that declares them.

use super::expression::Sort;
use super::graph::{Graph, Label, prefix};
use crate::values::name;
use graphwright_engine::text::Result;
use indexmap::{IndexMap, IndexSet};
use serde_json::{Map, Value as Json, json};

/// The type of a node that has none, which all others extend.
pub const TOP: &str = "Node";

/// What a model or code would take for something else.
const RESERVED: &str = "Node is to doc in new default case if else for while loop do until let const fn return true \
    false switch break continue throw try catch this use with as import export module package private public \
    protected static shared var null nil void goto exit match super async await yield go spawn thread sync global \
    print debug eval call curry type_of len";

/// Whether rules may have such a variable for a node or a value.
pub fn is_variable(word: &str) -> bool {
    word.strip_prefix(['n', 'm', 'v']).is_some_and(|it| it.parse::<usize>().is_ok())
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Type,
    Edge,
    Flag,
    Attribute(Sort),
}

#[derive(Default)]
pub struct Vocabulary {
    names: IndexMap<(Kind, String), String>,
    taken: IndexSet<String>,
    supertypes: IndexSet<(String, String)>,
    abstract_types: IndexSet<String>,
    /// The functions that rules call, by name.
    pub functions: IndexMap<String, String>,
}

impl Vocabulary {
    /// Different labels get different names.
    pub fn name(&mut self, kind: Kind, label: &str) -> String {
        let taken = &mut self.taken;
        let fresh = || {
            let ascii = label.replace(|c: char| !c.is_ascii(), "_");
            let mut name = name(&if kind == Kind::Flag { format!("is_{ascii}") } else { ascii });
            while RESERVED.split_whitespace().any(|it| it == name)
                || is_variable(&name)
                || !taken.insert(name.clone())
            {
                name.push('_');
            }
            name
        };
        self.names.entry((kind, label.into())).or_insert_with(fresh).clone()
    }

    pub fn size(&self) -> usize {
        self.names.len()
    }

    /// The labels of one kind, each with its name.
    pub fn all(&self, kind: Kind) -> impl Iterator<Item = (&str, &str)> {
        self.names.iter().filter(move |(key, _)| key.0 == kind).map(|(key, name)| (&*key.1, &**name))
    }

    pub fn has_attributes(&self) -> bool {
        self.names.keys().any(|key| matches!(key.0, Kind::Attribute(_)))
    }

    /// That of the attributes with this label, if they agree.
    pub fn sort_of(&self, label: &str) -> Option<Sort> {
        let mut sorts =
            Sort::ALL.into_iter().filter(|&it| self.names.contains_key(&(Kind::Attribute(it), label.into())));
        sorts.next().filter(|_| sorts.next().is_none())
    }

    pub fn is_abstract(&self, name: &str) -> bool {
        self.abstract_types.contains(name)
    }

    /// Whether the type with the label `sub` is that with the label `sup`, or extends it.
    pub fn is_a(&self, sub: &str, sup: &str) -> bool {
        let name = |label: &str| self.names.get(&(Kind::Type, label.into()));
        let (mut above, mut next) = (name(sub).into_iter().collect::<IndexSet<_>>(), 0);
        while let Some(&known) = above.get_index(next) {
            above.extend(self.supertypes.iter().filter(|it| it.0 == *known).map(|it| &it.1));
            next += 1;
        }
        name(sup).is_some_and(|it| above.contains(it))
    }

    pub fn has_subtypes(&self, name: &str) -> bool {
        self.supertypes.iter().any(|it| it.1 == name) || name == TOP && self.all(Kind::Type).next().is_some()
    }

    /// The kind and the name of a label that has no role and no operators.
    pub fn plain(&mut self, text: &str, label: &Label) -> Result<(Kind, String)> {
        let (kind, text) = match prefix(text) {
            None => (Kind::Edge, text),
            Some(("", rest)) => (Kind::Edge, rest),
            Some(("type", rest)) if label.from == label.to => (Kind::Type, rest),
            Some(("flag", rest)) if label.from == label.to => (Kind::Flag, rest),
            Some((other, _)) => return Err(label.refused(&format!("the prefix `{other}:` in this place"))),
        };
        Ok((kind, self.name(kind, text)))
    }

    pub fn add_type_graph(&mut self, graph: &Graph) -> Result<()> {
        let (mut types, mut sorts) = (vec![None; graph.nodes.len()], vec![None; graph.nodes.len()]);
        for label in &graph.labels {
            match prefix(&label.text) {
                Some(("type", name)) => types[label.from] = Some(self.name(Kind::Type, name)),
                Some((sort, "")) if Sort::of(sort).is_some() => sorts[label.from] = Sort::of(sort),
                _ => {}
            }
        }
        for label in &graph.labels {
            let type_of =
                |node: usize| types[node].clone().ok_or_else(|| label.span.error("this node has no type"));
            match (prefix(&label.text), sorts[label.to]) {
                (Some(("sub", "")), _) => {
                    _ = self.supertypes.insert((type_of(label.from)?, type_of(label.to)?))
                }
                (Some(("abs", "")), _) => _ = self.abstract_types.insert(type_of(label.from)?),
                (Some(("import" | "edge", _)), _) | (Some((_, "")), Some(_)) => {}
                (Some((word, _)), _) if word == "part" || word.contains('=') => {
                    return Err(label.refused("a multiplicity or containment"));
                }
                (None, Some(sort)) => _ = self.name(Kind::Attribute(sort), &label.text),
                (parts, _) => match parts.and_then(|(sort, field)| Some((Sort::of(sort)?, field))) {
                    Some((sort, field)) => _ = self.name(Kind::Attribute(sort), field),
                    None => _ = self.plain(label.text.trim_start_matches("abs:"), label)?,
                },
            }
        }
        Ok(())
    }

    pub fn types(&self, parallel_edges: bool) -> Json {
        let (mut attributes, mut edges, mut types) = (Map::new(), Map::new(), Map::new());
        types.insert(TOP.into(), Json::Null);
        for ((kind, _), name) in &self.names {
            match kind {
                Kind::Attribute(sort) => {
                    attributes.insert(name.clone(), json!(format!("list<{}>", sort.name())))
                }
                Kind::Edge | Kind::Flag => {
                    edges.insert(name.clone(), json!({"to": TOP, "unique": !parallel_edges}))
                }
                Kind::Type => {
                    let above: Vec<_> =
                        self.supertypes.iter().filter(|it| it.0 == *name).map(|it| &*it.1).collect();
                    let mut declared = json!({"extends": if above.is_empty() { vec![TOP] } else { above }});
                    if self.abstract_types.contains(name) {
                        declared["abstract"] = json!(true);
                    }
                    types.insert(name.clone(), declared)
                }
            };
        }
        types[TOP] = json!({"attributes": attributes, "edges": edges});
        types.into()
    }
}
