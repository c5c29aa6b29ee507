//! The parts of a pattern as a message names them.

use super::{Path, Pattern};
use crate::expr::{AttributeOf, Expr, Holder, Kind};
use crate::ids::Register;
use crate::metamodel::Metamodel;
use crate::value::Type;

#[derive(Clone, Copy)]
pub struct Wording<'a> {
    pub pattern: &'a Pattern,
    pub metamodel: &'a Metamodel,
}

impl Wording<'_> {
    /// A variable. Unnamed ones are `(:Type)` and `[:edge]`, and then `(:Type)#2` and so on.
    pub fn name(self, register: Register) -> String {
        let spelt = |index: usize| match &self.pattern.variables[index] {
            variable if variable.is_named() => variable.name.clone(),
            variable => match variable.ty {
                Type::Node(types) => format!("(:{})", self.metamodel.describe(types)),
                Type::Edge(ty) => format!("[:{}]", self.metamodel[ty].name),
                _ => String::new(),
            },
        };
        let name = spelt(register.index());
        match (0..register.index()).filter(|&earlier| spelt(earlier) == name).count() {
            0 => name,
            earlier => format!("{name}#{}", earlier + 1),
        }
    }

    /// Code as it is written, on one line. `{attribute: value}` is spelt as the equality that it is.
    pub fn code(self, expr: &Expr) -> String {
        match &expr.kind {
            Kind::Attribute(AttributeOf { holder: Holder::Node(at) | Holder::Edge(at), id, .. }) => {
                format!("{}.{}", self.name(*at), self.metamodel[*id].name)
            }
            Kind::ToFloat(number) => self.code(number),
            Kind::Compare(_, pair) if self.pattern.is_inline(expr) => {
                format!("{} == {}", self.code(&pair[0]), self.code(&pair[1]))
            }
            _ => expr.extent().text().split_whitespace().collect::<Vec<_>>().join(" "),
        }
    }

    /// The kinds of edge of a path, and how many it may take.
    pub fn path(self, path: &Path) -> String {
        let kinds: indexmap::IndexSet<_> = path.edges.iter().map(|&ty| &*self.metamodel[ty].name).collect();
        let repetition = match (path.may_repeat, path.may_be_empty) {
            (false, _) => "",
            (true, false) => "+",
            (true, true) => "*",
        };
        format!("{}{repetition}", Vec::from_iter(kinds).join("|"))
    }
}

impl Pattern {
    /// Whether this is an `{attribute: value}` of its `match`, whose span is that of the attribute.
    pub fn is_inline(&self, filter: &Expr) -> bool {
        matches!(&filter.kind, Kind::Compare(_, pair) if pair[0].span.range() == filter.span.range())
    }
}
