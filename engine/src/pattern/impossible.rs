//! Finds plain reasons why a pattern can have no match. It may miss one, but claims none wrongly.

use super::{Pattern, PatternEdge};
use crate::expr::{AttributeOf, Comparison, Expr, Kind};
use crate::ids::{Direction, Register};
use crate::metamodel::Metamodel;
use crate::text::{Diagnostic, Span};
use crate::value::{Type, Value};
use std::cmp::Ordering;

/// A filter as `attribute <comparison> constant`.
pub struct Bound<'a> {
    pub attribute: AttributeOf,
    pub comparison: Comparison,
    pub value: Value,
    span: &'a Span,
}

pub fn constant(expr: &Expr) -> Option<Value> {
    match (&expr.kind, expr.children().first().and_then(|operand| constant(operand))) {
        (Kind::Constant(value), _) => Some(value.clone()),
        (Kind::ToFloat(_), Some(Value::Int(value))) => Some(Value::Float(value as f64)),
        (Kind::Negate(_), Some(Value::Int(value))) => value.checked_neg().map(Value::Int),
        (Kind::Negate(_), Some(Value::Float(value))) => Some(Value::Float(-value)),
        _ => None,
    }
}

impl<'a> Bound<'a> {
    pub fn of(filter: &'a Expr) -> Option<Self> {
        let (attribute, comparison, value) = match &filter.kind {
            Kind::Attribute(_) => (filter, Comparison::Equal, Value::Bool(true)),
            Kind::Not(operand) => (&**operand, Comparison::Equal, Value::Bool(false)),
            Kind::Compare(comparison, pair) => match constant(&pair[1]) {
                Some(value) => (&pair[0], *comparison, value),
                None => (&pair[1], comparison.mirrored(), constant(&pair[0])?),
            },
            _ => return None,
        };
        let Kind::Attribute(attribute) = attribute.kind else { return None };
        Some(Self { attribute, comparison, value, span: &filter.span })
    }

    fn admits(&self, value: &Value) -> bool {
        self.comparison.holds(value.partial_cmp(&self.value))
    }

    fn excludes(&self, other: &Self) -> bool {
        use Comparison::{AtLeast, AtMost, Equal, Greater, Less};
        self.attribute == other.attribute
            && match (self.comparison, other.comparison, &self.value, &other.value) {
                (Equal, ..) => !other.admits(&self.value),
                (Greater, Less, Value::Int(low), Value::Int(high)) => low.saturating_add(1) >= *high,
                (AtLeast, AtMost, low, high) => low.partial_cmp(high) == Some(Ordering::Greater),
                (Greater | AtLeast, Less | AtMost, low, high) => low >= high,
                _ => false,
            }
    }
}

impl Pattern {
    /// Why no graph has a match or, if it `conforms`, none that keeps to the multiplicities.
    pub fn impossibility(&self, metamodel: &Metamodel, conforms: bool) -> Option<Diagnostic> {
        let required = self.conditions.iter().filter(|condition| condition.must_match);
        self.false_filter()
            .or_else(|| self.contradiction())
            .or_else(|| self.empty_prohibition())
            .or_else(|| conforms.then(|| self.surplus(metamodel)).flatten())
            .or_else(|| {
                required.into_iter().find_map(|it| it.plan.pattern.impossibility(metamodel, conforms))
            })
    }

    fn are_distinct(&self, a: Register, b: Register) -> bool {
        self.distinct.contains(&[a, b]) || self.distinct.contains(&[b, a])
    }

    fn false_filter(&self) -> Option<Diagnostic> {
        self.filters.iter().find_map(|filter| {
            let error = |message: &str, hint: &str| Some(filter.span.error(message).with_hint(hint));
            let Kind::Compare(comparison, pair) = &filter.kind else {
                return error("this is always false", "remove it")
                    .filter(|_| constant(filter) == Some(Value::Bool(false)));
            };
            match (&pair[0].kind, &pair[1].kind, comparison, pair.each_ref().map(|side| side.ty)) {
                (Kind::Node(a) | Kind::Edge(a), Kind::Node(b) | Kind::Edge(b), Comparison::Equal, _)
                    if self.are_distinct(*a, *b) =>
                {
                    error(
                        "two variables never stand for the same element",
                        "use one variable, or allow it with `injective`",
                    )
                }
                (_, _, Comparison::Equal, [Type::Node(a), Type::Node(b)]) if !a.overlaps(b) => {
                    error("no node has the types of both sides", "compare their attributes")
                }
                (Kind::Node(a) | Kind::Edge(a), Kind::Node(b) | Kind::Edge(b), Comparison::NotEqual, _)
                    if a == b =>
                {
                    error("an element is always itself", "compare two variables")
                }
                _ if !comparison.holds(constant(&pair[0])?.partial_cmp(&constant(&pair[1])?)) => {
                    error("this is always false", "remove it")
                }
                _ => None,
            }
        })
    }

    fn contradiction(&self) -> Option<Diagnostic> {
        let bounds: Vec<_> = self.filters.iter().filter_map(Bound::of).collect();
        let mut pairs =
            bounds.iter().enumerate().flat_map(|(at, later)| bounds[..at].iter().map(move |it| (it, later)));
        let (earlier, later) = pairs.find(|(a, b)| a.excludes(b) || b.excludes(a))?;
        let error =
            later.span.error(format!("no value passes both this test and the one at {}", earlier.span));
        Some(error.with_hint("`||` accepts either"))
    }

    /// An `unless` that asks for nothing beyond what is matched, or for just what a `require` asks.
    fn empty_prohibition(&self) -> Option<Diagnostic> {
        let (required, forbidden): (Vec<_>, Vec<_>) = self.conditions.iter().partition(|it| it.must_match);
        let required: Vec<_> = required.iter().map(|condition| &condition.plan.pattern).collect();
        forbidden.iter().map(|condition| &condition.plan.pattern).filter(|it| it.is_only_a_shape()).find_map(
            |pattern| {
                let span = pattern.span.as_ref()?;
                let is_matched = |edge: &PatternEdge| {
                    let is_twin = |own: &PatternEdge| own.ty == edge.ty && own.ends == edge.ends;
                    self.edges.iter().any(is_twin) && pattern.distinct.is_empty()
                };
                let is_same = |other: &&Pattern| {
                    other.span.as_ref().is_some_and(|it| it.text() == span.text())
                        && pattern.distinct.iter().all(|pair| other.distinct.contains(pair))
                };
                let adds_nothing = pattern.paths.is_empty()
                    && pattern.nodes.iter().all(|node| node.known == Some(node.types))
                    && pattern.edges.iter().all(is_matched);
                let message = match () {
                    () if adds_nothing => "every match has what this forbids",
                    () if required.iter().any(is_same) => "this is both required and forbidden",
                    () => return None,
                };
                Some(
                    span.error(message)
                        .with_hint("a condition adds nodes, edges, a narrower type or a `where`"),
                )
            },
        )
    }

    fn is_only_a_shape(&self) -> bool {
        self.filters.is_empty() && self.conditions.is_empty() && self.values.is_empty()
    }

    /// More nodes of a type, or more edges at a node, than the metamodel allows.
    fn surplus(&self, metamodel: &Metamodel) -> Option<Diagnostic> {
        let exceeds = |elements: Vec<Register>, most: Option<u32>| {
            let apart = elements
                .iter()
                .enumerate()
                .all(|(at, &a)| elements[..at].iter().all(|&b| self.are_distinct(a, b)));
            elements
                .last()
                .filter(|_| apart && most.is_some_and(|most| elements.len() > most as usize))
                .copied()
        };
        let error = |register: Register, message: String| {
            let hint =
                "only a model that breaks its metamodel has that many; `injective` lets two be the same";
            self.variables[register.index()].span.error(message).with_hint(hint)
        };
        for ty in metamodel.node_types.values().filter(|ty| ty.count.max.is_some()) {
            let nodes = self.nodes.iter().filter(|node| node.types.is_subset(ty.concrete));
            if let Some(last) = exceeds(nodes.map(|node| node.register).collect(), ty.count.max) {
                return Some(error(last, format!("a model has {} of type {}", ty.count, ty.name)));
            }
        }
        self.edges.iter().find_map(|edge| {
            let ty = &metamodel[edge.ty];
            let beside = |is_beside: &dyn Fn(&PatternEdge) -> bool| {
                self.edges
                    .iter()
                    .filter(|it| it.ty == edge.ty && is_beside(it))
                    .map(|it| it.register)
                    .collect()
            };
            let parallel = exceeds(beside(&|it| it.ends == edge.ends), ty.unique.then_some(1));
            parallel.map(|last| error(last, format!("`{}` is unique", ty.name))).or_else(|| {
                Direction::BOTH.into_iter().find_map(|way| {
                    let (side, word) =
                        (way as usize, if way == Direction::Out { "outgoing" } else { "incoming" });
                    let last = exceeds(beside(&|it| it.ends[side] == edge.ends[side]), ty.counts[side].max)?;
                    Some(error(last, format!("a node has {} {word} `{}`", ty.counts[side], ty.name)))
                })
            })
        })
    }
}
