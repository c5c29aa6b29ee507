//! Reads `match`, `let`, `where`, `unless`, `require`, `injective` and `order` into a [`Pattern`].

use super::infer::{Link, narrow};
use super::syntax::{self, Word, Written, WrittenPattern};
use super::{
    Condition, Context, Order, OrderKey, Path, Pattern, PatternEdge, PatternNode, Plan, Role, Variable,
};
use crate::expr::{Ast, Effects, parse_expression};
use crate::ids::{Direction, Register, TypeSet};
use crate::text::yaml::{Fields, Node};
use crate::text::{Diagnostics, Result, Span};
use crate::value::Type;
use std::sync::Arc;

pub const ORDER_KEYS: [&str; 2] = ["min", "max"];

/// The keys that [`Context::read_pattern`] reads.
pub const PATTERN_KEYS: [&str; 7] = ["match", "let", "where", "unless", "require", "injective", "order"];
pub const CONDITION_KEYS: [&str; 7] = ["doc", "match", "let", "where", "unless", "require", "injective"];

impl Context<'_> {
    /// Reads the keys of `fields` that are among [`PATTERN_KEYS`], and declares the variables.
    pub fn read_pattern(&mut self, fields: Fields<'_>) -> Result<Pattern, Diagnostics> {
        self.read_pattern_in(fields.get("match"), fields)
    }

    /// As [`Context::read_pattern`], with `text` in place of `match`.
    pub(super) fn read_pattern_in(
        &mut self,
        text: Option<Node<'_>>,
        fields: Fields<'_>,
    ) -> Result<Pattern, Diagnostics> {
        let mut errors = Diagnostics::default();
        let mut pattern = self.read_elements(text, Some(fields), &mut errors)?;
        if let Some(filter) = fields.get("where").and_then(|node| errors.keep(node.snippet("a condition"))) {
            for conjunct in errors.keep(parse_expression(&filter)).iter().flat_map(Ast::conjuncts) {
                pattern.filters.extend(errors.keep(self.lower(conjunct, Some(Type::Bool), Effects::NONE)));
            }
        }
        for (key, must_match) in [("require", true), ("unless", false)] {
            for node in fields.items(key) {
                let inner = errors.keep(self.clone().read_condition(node));
                let plan = inner.map(|inner| Arc::new(Plan::new(inner, self.metamodel)));
                pattern.conditions.extend(plan.map(|plan| Condition { must_match, plan }));
            }
        }
        pattern.order =
            fields.get("order").and_then(|node| errors.keep(self.read_order(node))).unwrap_or_default();
        errors.finish().map(|()| pattern)
    }

    fn read_condition(&mut self, node: Node<'_>) -> Result<Pattern, Diagnostics> {
        if node.is_map() {
            return self.read_pattern(node.fields("a condition", &CONDITION_KEYS)?);
        }
        let mut errors = Diagnostics::default();
        let pattern = self.read_elements(Some(node), None, &mut errors)?;
        errors.finish().map(|()| pattern)
    }

    /// Fails if the variables cannot be declared. Other errors go to `errors`.
    fn read_elements(
        &mut self,
        text: Option<Node<'_>>,
        fields: Option<Fields<'_>>,
        errors: &mut Diagnostics,
    ) -> Result<Pattern, Diagnostics> {
        let parse = |text: Node<'_>| syntax::parse(&text.snippet("a pattern")?);
        let written = text.map_or(Ok(WrittenPattern::default()), parse)?;
        let span = text.or(fields.map(|fields| fields.node)).map(Node::span);
        let mut pattern = Pattern { registers: self.variables.len()..0, span, ..Pattern::default() };
        let mut mentions = Vec::new();
        for node in &written.nodes {
            mentions.extend(errors.keep(self.mention(node, &mut pattern)));
        }
        errors.finish()?;
        let mut links = Vec::new();
        for (edge, ends) in &written.edges {
            links.extend(errors.keep(Link::new(self.metamodel, edge, ends.map(|end| mentions[end]))));
        }
        errors.finish()?;
        let mut types: Vec<_> = pattern.nodes.iter().map(|node| node.types).collect();
        narrow(self.metamodel, &mut types, &mut links)?;
        for (node, types) in pattern.nodes.iter_mut().zip(types) {
            (node.types, self.variables[node.register.index()].ty) = (types, Type::Node(types));
        }
        let mut holders: Vec<_> =
            mentions.iter().map(|&node| pattern.nodes[node].register).zip(&written.nodes).collect();
        for link in &links {
            holders.extend(self.add_link(link, &mut pattern)?.map(|register| (register, link.written)));
        }
        let unsettled = std::mem::replace(&mut self.settled, self.variables.len());
        let injective = fields.and_then(|fields| fields.get("injective"));
        pattern.distinct = errors.keep(self.distinct_pairs(unsettled, injective)).unwrap_or_default();
        pattern.values = fields.map_or(Ok(Vec::new()), |fields| self.read_values(fields))?;
        pattern.registers.end = self.variables.len();
        pattern.variables = self.variables.clone();
        for (holder, (name, value)) in
            holders.iter().flat_map(|(at, holder)| holder.values.iter().map(move |value| (*at, value)))
        {
            let equality = parse_expression(value)
                .and_then(|value| self.equality(holder, &name.text, &name.span, value));
            pattern.filters.extend(errors.keep(equality));
        }
        Ok(pattern)
    }

    /// The index in `pattern.nodes` of the node that is written here.
    fn mention(&mut self, node: &Written, pattern: &mut Pattern) -> Result<usize> {
        let written_types = |label: &Word| {
            let types = self.metamodel
                [self.metamodel.node_type(&label.text).map_err(|error| error.at(&label.span))?]
            .concrete;
            let barren = || {
                label
                    .span
                    .error(format!("no node can be a `{}`", label.text))
                    .with_hint("give it a subtype that is not abstract")
            };
            if types.is_empty() { Err(barren()) } else { Ok(types) }
        };
        let types = node.labels.first().map_or(Ok(self.metamodel.any_node()), written_types)?;
        let name = node.variable.as_ref().map(|word| word.text.as_str());
        let Some(register) = name.and_then(|name| self.find_matched(name)) else {
            let register = self.declare(name, Type::Node(types), &node.span, Role::Matched)?;
            self.variables[register.index()].is_untyped = node.labels.is_empty();
            pattern.nodes.push(PatternNode { register, types, known: None });
            return Ok(pattern.nodes.len() - 1);
        };
        let known = self.matched_node(register, &node.span)?;
        self.variables[register.index()].is_untyped &= node.labels.is_empty();
        let index = pattern.nodes.iter().position(|node| node.register == register).unwrap_or_else(|| {
            pattern.nodes.push(PatternNode { register, types: known, known: Some(known) });
            pattern.nodes.len() - 1
        });
        let so_far = pattern.nodes[index].types;
        pattern.nodes[index].types = so_far.intersection(types);
        if !so_far.overlaps(types) {
            let [first, second] = [so_far, types].map(|types| self.metamodel.describe(types));
            return Err(node
                .span
                .error(format!("no node is both {first} and {second}"))
                .with_hint("use two variables"));
        }
        Ok(index)
    }

    fn matched_node(&self, register: Register, span: &Span) -> Result<TypeSet> {
        match &self.variables[register.index()] {
            Variable { ty: Type::Node(types), role: Role::Matched, .. } => Ok(*types),
            Variable { role: Role::Value, name, .. } => Err(span
                .error(format!("`{name}` is a value, and a pattern cannot mention it"))
                .with_hint("give the node another name, and compare the two in `where`")),
            Variable { ty: Type::Node(_), name, .. } => Err(span
                .error(format!("`{name}` is created only after all matches are found"))
                .with_hint("it can be used in `create` and `do`")),
            Variable { name, .. } => {
                Err(span.error(format!("`{name}` is an edge")).with_hint("give the node another name"))
            }
        }
    }

    /// Returns the register of an edge; a path has none.
    fn add_link(&mut self, link: &Link<'_>, pattern: &mut Pattern) -> Result<Option<Register>> {
        let (written, ends) = (link.written, link.ends.map(|end| pattern.nodes[end].register));
        let name = written.variable.as_ref().map(|word| word.text.as_str());
        if written.is_path() {
            if name.is_some() || !written.values.is_empty() {
                let hint = match name.filter(|_| written.labels.is_empty()) {
                    Some(name) => format!("write `[{name}:kind]`"),
                    None => "a path holds or not; only a single edge can be named or tested".into(),
                };
                return Err(written
                    .span
                    .error("an edge with a variable or attributes needs exactly one kind")
                    .with_hint(hint));
            }
            let (may_be_empty, may_repeat) = (written.repetition == Some('*'), written.repetition.is_some());
            let (edges, span) = (link.candidates.clone(), written.span.clone());
            let is_narrow = |way: &Direction| edges.iter().all(|&edge| self.metamodel[edge].is_single(*way));
            let narrow = Direction::BOTH.into_iter().find(is_narrow);
            pattern.paths.push(Path { ends, edges, may_be_empty, may_repeat, narrow, span });
            return Ok(None);
        }
        if let Some(name) = name.filter(|name| self.find(name).is_some()) {
            return Err(written
                .span
                .error(format!("`{name}` is already a variable"))
                .with_hint("give this edge another name"));
        }
        let ty = link.edge_type(self.metamodel)?;
        let register = self.declare(name, Type::Edge(ty), &written.span, Role::Matched)?;
        pattern.edges.push(PatternEdge { register, ty, ends });
        Ok(Some(register))
    }

    /// Each variable from `first` on, with each earlier one that could be the same element.
    fn distinct_pairs(&self, first: usize, injective: Option<Node<'_>>) -> Result<Vec<[Register; 2]>> {
        let mut groups = Vec::new();
        match injective {
            Some(list) if list.is_list() => {
                for group in list.items() {
                    if !group.is_list() {
                        return Err(group
                            .expected("a group of variables")
                            .with_hint("write groups as in `[[a, b]]`"));
                    }
                    groups.push(
                        group.items().map(|name| self.read_variable(name)).collect::<Result<Vec<_>>>()?,
                    );
                }
            }
            Some(flag) if !flag.boolean()? => return Ok(Vec::new()),
            _ => {}
        }
        let could_coincide = |a: &Variable, b: &Variable| match (a.ty, b.ty) {
            _ if a.role != Role::Matched || b.role != Role::Matched => false,
            (Type::Node(a), Type::Node(b)) => a.overlaps(b),
            (a, b) => a == b,
        };
        let pairs =
            (first..self.variables.len()).flat_map(|later| (0..later).map(move |earlier| [earlier, later]));
        let pairs = pairs.filter(|&[a, b]| could_coincide(&self.variables[a], &self.variables[b]));
        let pairs = pairs.map(|pair| pair.map(|index| Register(index as u8)));
        Ok(pairs
            .filter(|pair| !groups.iter().any(|group| pair.iter().all(|one| group.contains(one))))
            .collect())
    }

    fn read_order(&self, node: Node<'_>) -> Result<Order, Diagnostics> {
        if node.scalar() == Some("random") {
            return Ok(Order::Random);
        }
        let fields = node.fields("an order, `{min: ...}`, `{max: ...}` or `random`", &ORDER_KEYS)?;
        let (written, is_max) = match (fields.get("min"), fields.get("max")) {
            (Some(keys), None) => (keys, false),
            (None, Some(keys)) => (keys, true),
            _ => return Err(node.error("an order has either `min` or `max`").into()),
        };
        let mut keys = Vec::new();
        for item in written.items() {
            for ast in parse_expression(&item.snippet("an expression")?)?.items() {
                keys.push(OrderKey::new(self.lower(ast, None, Effects::NONE)?, is_max)?);
            }
        }
        Ok(Order::Keys(keys))
    }
}
