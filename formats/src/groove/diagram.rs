//! What the labels of a rule graph say: roles, quantifiers, edges and values.

use super::expression::{self, Sort, Term, constant};
use super::graph::{Graph, Label, prefix};
use super::path::{self, Path};
use super::vocabulary::{Kind, Vocabulary};
use graphwright_engine::text::Result;

/// The most labels of a rule, and how deep its quantifiers may nest.
const MAX_LABELS: usize = 2000;
const MAX_LEVELS: usize = 6;

#[derive(Clone, Copy, PartialEq, Default)]
pub enum Role {
    #[default]
    Reader,
    Eraser,
    Creator,
    Embargo,
    /// Both an embargo and a creator.
    Adder,
}

impl Role {
    pub fn split(text: &str) -> (Option<Self>, &str) {
        match prefix(text) {
            Some(("use", rest)) => (Some(Self::Reader), rest),
            Some(("del", rest)) => (Some(Self::Eraser), rest),
            Some(("new", rest)) => (Some(Self::Creator), rest),
            Some(("not", rest)) => (Some(Self::Embargo), rest),
            Some(("cnew", rest)) => (Some(Self::Adder), rest),
            _ => (None, text),
        }
    }

    pub fn is_matched(self) -> bool {
        matches!(self, Self::Reader | Self::Eraser)
    }

    pub fn creates(self) -> bool {
        matches!(self, Self::Creator | Self::Adder)
    }
}

#[derive(Clone, Copy, PartialEq, Default)]
pub enum Shape {
    #[default]
    Object,
    Value(Sort),
    Product,
    Forall {
        needs_one: bool,
    },
    Exists,
}

/// A quantifier node, or nothing for the rule itself.
pub type Level = Option<usize>;

#[derive(Clone, Default)]
pub struct Node {
    pub shape: Shape,
    pub role: Role,
    pub level: Level,
    pub ty: Option<String>,
    /// Subtypes do not match.
    pub is_sharp: bool,
    id: Option<String>,
}

pub enum Link {
    Edge(String),
    Attribute(String),
    Path {
        path: Path,
        holds: bool,
    },
    Merger,
    /// The target has the value of this.
    Equals(Term),
    /// The target is the number of matches of the source.
    Count,
}

pub struct Edge<'a> {
    pub from: usize,
    pub to: usize,
    pub link: Link,
    pub role: Role,
    pub level: Level,
    pub label: &'a Label,
}

pub struct Diagram<'a> {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge<'a>>,
}

fn is_field(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text.chars().all(|c| c.is_alphanumeric() || c == '_')
        && constant(text).is_none()
}

impl<'a> Diagram<'a> {
    pub fn read(graph: &'a Graph, vocabulary: &mut Vocabulary) -> Result<Self> {
        if graph.labels.len().max(graph.nodes.len()) > MAX_LABELS {
            return Err(super::refused("so large a rule").at(&graph.span));
        }
        let mut diagram = Self { nodes: vec![Node::default(); graph.nodes.len()], edges: Vec::new() };
        let mut rest = Vec::new();
        for label in &graph.labels {
            if label.from != label.to || !diagram.describe_node(label, vocabulary)? {
                rest.push(label);
            }
        }
        let nests = |label: &mut &Label| {
            diagram.is_quantifier(label.to)
                && matches!(label.text.trim_start_matches("nested:"), "at" | "@" | "in")
        };
        for label in rest.extract_if(.., nests).collect::<Vec<_>>() {
            if diagram.nodes[label.from].level.replace(label.to).is_some() {
                return Err(label.refused("a second quantifier of one node"));
            }
        }
        if (0..graph.nodes.len()).any(|node| diagram.outwards(Some(node)).nth(MAX_LEVELS).is_some()) {
            return Err(super::refused("so deep a nesting of quantifiers").at(&graph.span));
        }
        for label in rest {
            diagram.add(label, graph, vocabulary).map_err(|feature| label.refused(&feature))?;
        }
        Ok(diagram)
    }

    pub fn is_quantifier(&self, node: usize) -> bool {
        matches!(self.nodes[node].shape, Shape::Forall { .. } | Shape::Exists)
    }

    /// This level and the quantifiers around it.
    pub fn outwards(&self, level: Level) -> impl Iterator<Item = usize> {
        std::iter::successors(level, |&it| self.nodes[it].level)
    }

    /// Whether `inner` is `outer` or lies in it.
    pub fn is_within(&self, inner: Level, outer: Level) -> bool {
        outer.is_none_or(|outer| self.outwards(inner).any(|it| it == outer))
    }

    /// Whether the loop says nothing more.
    fn describe_node(&mut self, label: &Label, vocabulary: &mut Vocabulary) -> Result<bool> {
        let (node, (role, text)) = (&mut self.nodes[label.from], Role::split(&label.text));
        match prefix(text) {
            None if text.is_empty() => {}
            Some(("forall" | "forallx", "")) => node.shape = Shape::Forall { needs_one: text == "forallx:" },
            Some(("exists", "")) => node.shape = Shape::Exists,
            Some(("existsx", _)) => return Err(label.refused("an optional quantifier")),
            Some(("prod", "")) => node.shape = Shape::Product,
            Some(("id", id)) => node.id = Some(id.into()),
            Some(("par" | "parout", _)) => {}
            Some(("parin" | "ask", _)) => return Err(label.refused("an input parameter")),
            Some(("type", name)) if name.starts_with('?') => return Err(label.refused("a type wildcard")),
            Some(("type", name)) => {
                let is_name = name.chars().all(|c| c.is_alphanumeric() || "#_-$".contains(c));
                if node.ty.is_some() || !is_name || role.is_some_and(|it| it != Role::Reader) {
                    return Err(label.refused("this test of a type"));
                }
                node.is_sharp = name.starts_with('#');
                node.ty = Some(vocabulary.name(Kind::Type, name.trim_start_matches('#')));
                return Ok(true);
            }
            Some((sort, value)) => {
                let Some(sort) = Sort::of(sort).filter(|_| !is_field(value)) else { return Ok(false) };
                node.shape = Shape::Value(sort);
                node.role = role.unwrap_or(node.role);
                return Ok(value.is_empty());
            }
            None => return Ok(false),
        }
        node.role = role.unwrap_or(node.role);
        Ok(true)
    }

    fn value(&self, node: usize) -> Result<Term, String> {
        let Shape::Value(sort) = self.nodes[node].shape else {
            return Err("an operand that is no value".into());
        };
        Ok(Term { sort, code: format!("v{node}"), reads: vec![node] })
    }

    /// A new value node for the label `at`.
    fn hidden(&mut self, sort: Sort, at: &Edge<'a>) -> usize {
        let role = if at.role == Role::Embargo { at.role } else { Role::Reader };
        self.nodes.push(Node { shape: Shape::Value(sort), role, level: at.level, ..Node::default() });
        self.nodes.len() - 1
    }

    fn equate(&mut self, to: usize, term: Term, at: &Edge<'a>) -> Result<(), String> {
        if self.value(to)?.sort != term.sort {
            return Err("a value of another sort".into());
        }
        let role = if at.role == Role::Embargo { at.role } else { Role::Reader };
        self.edges.push(Edge { from: to, to, link: Link::Equals(term), role, ..*at });
        Ok(())
    }

    /// The value node for a field that the label `at` reads.
    fn field(
        &mut self,
        from: usize,
        field: &str,
        at: &Edge<'a>,
        vocabulary: &mut Vocabulary,
    ) -> Result<usize, String> {
        if self.is_quantifier(from) && field == "count" && at.level == self.nodes[from].level {
            let to = self.hidden(Sort::Int, at);
            self.edges.push(Edge { from, to, link: Link::Count, role: self.nodes[to].role, ..*at });
            return Ok(to);
        }
        let owner = &self.nodes[from];
        let is_there = owner.role.is_matched() || owner.role == Role::Embargo && at.role == Role::Embargo;
        if owner.shape != Shape::Object || !is_there || !self.is_within(at.level, owner.level) {
            return Err("a field of a node that is not matched there".into());
        }
        let sort = vocabulary.sort_of(field).ok_or("a field whose sort is not clear")?;
        let name = vocabulary.name(Kind::Attribute(sort), field);
        let is_hidden_read = |it: &&Edge<'_>| {
            (it.from, it.level, it.role) == (from, at.level, Role::Reader)
                && it.label.to != it.to
                && matches!(&it.link, Link::Attribute(own) if *own == name)
        };
        if let Some(known) = self.edges.iter().find(is_hidden_read) {
            return Ok(known.to);
        }
        let to = self.hidden(sort, at);
        self.edges.push(Edge { from, to, link: Link::Attribute(name), role: self.nodes[to].role, ..*at });
        Ok(to)
    }

    fn term(&mut self, text: &str, at: &Edge<'a>, vocabulary: &mut Vocabulary) -> Result<Term, String> {
        expression::parse(text, &mut |word| {
            let named = |id: &str| self.nodes.iter().position(|it| it.id.as_deref() == Some(id));
            let node = match (word.split_once('.'), named(word)) {
                (None, Some(node)) => node,
                (None, None) => self.field(at.from, word, at, vocabulary)?,
                (Some(("self", field)), _) => self.field(at.from, field, at, vocabulary)?,
                (Some((id, field)), _) => {
                    self.field(named(id).ok_or("an unknown id")?, field, at, vocabulary)?
                }
            };
            self.value(node)
        })
    }

    /// Errors name the feature that is refused.
    fn add(&mut self, label: &'a Label, graph: &Graph, vocabulary: &mut Vocabulary) -> Result<(), String> {
        let (from, to, (stated, text)) = (label.from, label.to, Role::split(&label.text));
        let (source, target) = (self.nodes[from].clone(), self.nodes[to].clone());
        let inherited = [Role::Embargo, Role::Creator, Role::Adder, Role::Eraser];
        let inherited = inherited.into_iter().find(|&it| source.role == it || target.role == it);
        let role = stated.filter(|&it| it != Role::Reader).or(inherited).unwrap_or_default();
        let level =
            match (self.is_within(source.level, target.level), self.is_within(target.level, source.level)) {
                (true, _) => source.level,
                (_, true) => target.level,
                _ => return Err("an edge between unrelated quantifiers".into()),
            };
        let at = Edge { from, to, link: Link::Count, role, level, label };
        let parts = prefix(text).unwrap_or(("-", text));
        match (source.shape, target.shape, parts, Sort::of(parts.0)) {
            (Shape::Forall { .. }, Shape::Value(Sort::Int), (_, "count"), _) if level == source.level => {
                self.edges.push(at)
            }
            (Shape::Product, Shape::Value(_), ("arg", _), _) => {}
            (Shape::Product, Shape::Value(_), (_, name), Some(_)) => {
                let is_argument = |it: &&Label, index| it.from == from && it.text == format!("arg:{index}");
                let arguments =
                    (0..).map_while(|index| graph.labels.iter().find(|it| is_argument(it, index)));
                let arguments: Vec<_> = arguments.map(|it| self.value(it.to)).collect::<Result<_, _>>()?;
                self.equate(to, expression::operation(name, &arguments)?, &at)?;
            }
            (Shape::Value(_), _, (_, value), Some(_)) if from == to => {
                let term = match constant(text) {
                    Some((sort, value)) => Term { sort, code: value.to_string(), reads: Vec::new() },
                    None => self.term(value, &at, vocabulary)?,
                };
                self.equate(to, term, &at)?;
            }
            (Shape::Object | Shape::Forall { .. }, _, ("test", test), _) if from == to => {
                if !matches!(stated, None | Some(Role::Reader | Role::Embargo)) {
                    return Err("a test with this role".into());
                }
                // Older grammars test for equality with one `=`.
                let single = test.split_once('=').filter(|(a, b)| is_field(a.trim()) && !b.starts_with('='));
                let test = single.map_or(test.into(), |(a, b)| format!("{a} == {b}"));
                let (term, truth) = (self.term(&test, &at, vocabulary)?, self.hidden(Sort::Bool, &at));
                self.equate(truth, Term { sort: Sort::Bool, code: "true".into(), reads: Vec::new() }, &at)?;
                self.equate(truth, term, &at)?;
            }
            (Shape::Object, _, ("let", assignment), _) if from == to => {
                let (field, value) = assignment.split_once('=').ok_or("this assignment")?;
                if matches!(role, Role::Eraser | Role::Embargo) {
                    return Err("an assignment with this role".into());
                }
                let term = self.term(value, &at, vocabulary)?;
                let (name, new) =
                    (vocabulary.name(Kind::Attribute(term.sort), field.trim()), self.hidden(term.sort, &at));
                if role == Role::Reader {
                    let old = match vocabulary.sort_of(field.trim()) {
                        Some(_) => self.field(from, field.trim(), &at, vocabulary)?,
                        None => self.hidden(term.sort, &at),
                    };
                    self.edges.push(Edge {
                        to: old,
                        link: Link::Attribute(name.clone()),
                        role: Role::Eraser,
                        ..at
                    });
                }
                self.equate(new, term, &at)?;
                let role = if role == Role::Adder { role } else { Role::Creator };
                self.edges.push(Edge { to: new, link: Link::Attribute(name), role, ..at });
            }
            (Shape::Object, _, (_, field), Some(sort)) if from == to => {
                if self.nodes.iter().any(|it| it.id.as_deref() == Some(field)) {
                    return Err("a field with the name of a node".into());
                }
                let link = Link::Attribute(vocabulary.name(Kind::Attribute(sort), field));
                let to = self.hidden(sort, &at);
                self.edges.push(Edge { to, link, ..at });
            }
            (Shape::Object, Shape::Value(sort), ..)
                if text.chars().all(|c| c.is_alphanumeric() || "_-$".contains(c)) =>
            {
                self.edges
                    .push(Edge { link: Link::Attribute(vocabulary.name(Kind::Attribute(sort), text)), ..at });
            }
            (Shape::Value(_), Shape::Value(_), ("-", "=" | "!="), _) if !role.creates() => {
                let name = if text == "=" { "eq" } else { "neq" };
                let term = expression::operation(name, &[self.value(from)?, self.value(to)?])?;
                let truth = self.hidden(Sort::Bool, &at);
                self.equate(truth, Term { sort: Sort::Bool, code: "true".into(), reads: Vec::new() }, &at)?;
                self.equate(truth, term, &at)?;
            }
            (Shape::Object, Shape::Object, ("", literal), _) => {
                self.edges.push(Edge { link: Link::Edge(vocabulary.name(Kind::Edge, literal)), ..at });
            }
            (Shape::Object, Shape::Object, ("-" | "flag" | "path", _), _) => {
                let text = text.trim_start_matches("path:");
                let holds = !text.starts_with('!');
                let (link, role) = match path::parse(text.strip_prefix('!').unwrap_or(text), vocabulary)? {
                    Path::Step(name) if holds => (Link::Edge(name), role),
                    Path::Empty if holds && role == Role::Creator => (Link::Merger, role),
                    _ if role.creates() || stated == Some(Role::Eraser) => {
                        return Err("a change of a path".into());
                    }
                    path => {
                        (Link::Path { path, holds }, if role == Role::Eraser { Role::Reader } else { role })
                    }
                };
                self.edges.push(Edge { link, role, ..at });
            }
            _ => return Err("this label".into()),
        }
        Ok(())
    }
}
