//! Reads the nodes of an `x` model by the names in its metamodel. What a node lacks is empty.

use crate::syntax::Expression;
use graphwright_engine::ids::{Direction, Element, NodeId};
use graphwright_engine::model::Model;
use graphwright_engine::text::{Diagnostic, Result, Snippet, SourceFile, Span};
use graphwright_engine::value::Value;
use indexmap::IndexSet;

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub model: &'a Model,
    pub id: NodeId,
}

impl<'a> Node<'a> {
    pub fn all_of(model: &'a Model, kind: &str) -> impl Iterator<Item = Self> + use<'a> {
        let nodes = model.graph.nodes_in_order(model.metamodel().node_types[kind].concrete);
        nodes.into_iter().map(move |id| Self { model, id })
    }

    /// The name of its type.
    pub fn kind(self) -> &'a str {
        &self.model.metamodel()[self.model.graph.type_of(self.id)].name
    }

    /// What `rank` gives in rules.
    pub fn rank(self) -> u64 {
        self.model.graph.serial(self.id)
    }

    pub fn get(self, attribute: &str) -> Option<&'a Value> {
        self.model.graph.attribute(Element::Node(self.id), attribute)
    }

    pub fn text(self, attribute: &str) -> &'a str {
        if let Some(Value::Str(text)) = self.get(attribute) { text } else { "" }
    }

    pub fn name(self) -> &'a str {
        self.text("name")
    }

    pub fn texts(self, attribute: &str) -> Vec<&'a str> {
        let items = self.get(attribute).into_iter().flat_map(|list| list.as_list().iter());
        items.map(|item| item.as_text().as_str()).collect()
    }

    pub fn flag(self, attribute: &str) -> bool {
        self.get(attribute) == Some(&Value::Bool(true))
    }

    /// None if it is blank.
    pub fn source(self, attribute: &str) -> Option<&'a Snippet> {
        let Some(Value::Code(code)) = self.get(attribute) else { return None };
        Some(&*code.0).filter(|_| !code.is_blank())
    }

    pub fn required(self, attribute: &str) -> Result<&'a Snippet> {
        self.source(attribute).ok_or_else(|| self.error(format!("`{attribute}` is blank")))
    }

    pub fn expression(self, attribute: &str) -> Result<Expression> {
        Expression::parse(self.required(attribute)?)
    }

    pub fn optional(self, attribute: &str) -> Result<Option<Expression>> {
        self.source(attribute).map(Expression::parse).transpose()
    }

    /// The sizes of an array, outermost first.
    pub fn dimensions(self) -> Result<Vec<Expression>> {
        self.source("size").map_or(Ok(Vec::new()), Expression::parse_list)
    }

    fn neighbours(self, edge: &str, direction: Direction) -> Vec<Self> {
        let (graph, metamodel) = (&self.model.graph, self.model.metamodel());
        let types = (0..).map(graphwright_engine::ids::EdgeTypeId).take(metamodel.edge_types.len());
        let own = graph.type_of(self.id);
        let fitting = types
            .filter(|&ty| metamodel[ty].name == edge && metamodel.end_types(ty, direction).contains(own));
        fitting
            .flat_map(|ty| graph.neighbours(self.id, ty, direction))
            .map(|id| Self { id, ..self })
            .collect()
    }

    pub fn all(self, edge: &str) -> Vec<Self> {
        self.neighbours(edge, Direction::Out)
    }

    pub fn one(self, edge: &str) -> Option<Self> {
        self.all(edge).first().copied()
    }

    pub fn incoming(self, edge: &str) -> Vec<Self> {
        self.neighbours(edge, Direction::In)
    }

    pub fn holder(self) -> Option<Self> {
        ["body", "out", "modifiers"].iter().find_map(|edge| self.incoming(edge).pop())
    }

    /// Whether it, or an item inside it that is not in an inner class, passes `test`.
    pub fn any(self, test: &impl Fn(Self) -> bool) -> bool {
        let mut inner =
            self.all("body").into_iter().chain(self.all("out")).filter(|item| item.kind() != "Class");
        test(self) || crate::deep(|| inner.any(|item| item.any(test)))
    }

    /// The class that this item knows by `name`.
    pub fn class_named(self, name: &str) -> Option<Self> {
        let graph = &self.model.graph;
        let class =
            std::iter::successors(Some(self), |item| item.holder()).find(|item| item.kind() == "Class")?;
        let is_it =
            |edge: &_| graph.attribute(Element::Edge(*edge), "as").is_some_and(|it| it.as_text() == name);
        let uses = self.model.metamodel()[graph.type_of(class.id)].edges["uses"];
        graph
            .edges(class.id, uses, Direction::Out)
            .find(is_it)
            .map(|edge| Self { id: graph.target(edge), ..self })
    }

    /// The items of a class. Those of a base stand where it is extended, and only once.
    pub fn members(self) -> Vec<Self> {
        let (mut seen, mut members) = (IndexSet::from([self.id]), Vec::new());
        let mut open: Vec<_> = self.all("body").into_iter().rev().collect();
        while let Some(item) = open.pop() {
            members.push(item);
            if item.kind() == "Extends"
                && let Some(base) = item.one("of")
                && seen.insert(base.id)
            {
                open.extend(base.all("body").into_iter().rev());
            }
        }
        members
    }

    pub fn members_of(self, kind: &str) -> Vec<Self> {
        self.members().into_iter().filter(|member| member.kind() == kind).collect()
    }

    /// The section of a class in which this item stands; empty if it needs none.
    pub fn section(self) -> &'a str {
        match self.kind() {
            "Parameter" => "parameter",
            "Value" => "value",
            "Port" => "port",
            "Part" => "part",
            "State" => "state",
            "Plan" => "plan",
            "Connection" => "connection",
            "Equation" | "Handler" => "equation",
            "Local" | "Assignment" | "Call" | "Break" | "Return" => "action",
            _ => self.text("section"),
        }
    }

    pub fn members_in(self, section: &str) -> Vec<Self> {
        self.members().into_iter().filter(|member| member.section() == section).collect()
    }

    pub fn span(self) -> Span {
        self.model.place_of(&Value::Node(self.id)).unwrap_or_else(|| SourceFile::new("", "").span(0..0))
    }

    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        self.span().error(message)
    }

    /// The error for an item that a model file has put where X text cannot.
    pub fn misplaced(self) -> Diagnostic {
        self.error(format!("an item of the type {} cannot stand here", self.kind()))
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}
