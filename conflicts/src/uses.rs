//! All that a step of a rule depends on, and so all the ways in which another step can affect it.
//!
//! If a pattern has a match before the other step and not after it, then one of its own elements is gone,
//! one of its tests gives another answer, or the same is true of a pattern inside it; under `unless`, with
//! before and after exchanged. A [`Use`] is the end of one such descent.

use crate::Relation;
use crate::code::{Access, accesses};
use crate::parts::{Holder, Part, own_elements};
use crate::values::{Change, Test};
use graphwright_engine::expr::Expr;
use graphwright_engine::ids::{AttributeId, Direction, EdgeTypeId, Register, TypeSet};
use graphwright_engine::metamodel::Metamodel;
use graphwright_engine::pattern::{Order, Pattern};
use graphwright_engine::rules::Rewrite;
use graphwright_engine::text::Span;
use graphwright_engine::value::Type;

/// When a pattern is known to match, seen from the other step.
#[derive(Clone, Copy, PartialEq)]
pub enum When {
    Before,
    After,
    Both,
}

impl When {
    fn opposite(self) -> Self {
        if self == Self::Before { Self::After } else { Self::Before }
    }
}

pub struct Use<'a> {
    pub place: Place<'a>,
    pub subject: Subject,
    pub span: Span,
}

/// Where in a rule a use is, and what follows if it is affected.
#[derive(Clone)]
pub struct Place<'a> {
    pub relation: Relation,
    /// From the rule's own pattern inwards.
    pub scopes: Vec<(&'a Pattern, When)>,
    pub is_forbidden: bool,
    /// It can change only whether the rule applies, and not what it does.
    pub only_decides: bool,
    /// It is of a rival match, which `order` may prefer.
    pub is_of_rival: bool,
}

pub enum Subject {
    Node(Register, TypeSet),
    Edge(Register, EdgeTypeId),
    Attribute(Option<Register>, AttributeId, Usage),
    Edges(Edges),
    /// How many nodes of these types have been made.
    Numbering(TypeSet),
    /// The rank of a new node of this type among those of the other step.
    Rank(TypeSet),
    Stream,
    Everything,
}

pub enum Usage {
    Test(Test),
    Read,
    Write(Change),
}

/// Edges that have no variable.
#[derive(Clone, Copy)]
pub struct Edges {
    pub ty: EdgeTypeId,
    pub ends: [Option<Register>; 2],
    pub minds_removal: bool,
    pub minds_addition: bool,
    pub reason: Reason,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reason {
    Followed,
    /// They are steps of a path, so they need not touch its ends.
    LongPath,
    Dangling,
    Unique,
    /// The rule retypes or merges the node at one end, and what becomes of them depends on the other.
    Moved,
    /// The rule adds one to the end of a list.
    Appended(Direction),
}

/// The sequences that some rule can see.
#[derive(Default)]
pub struct Sequences {
    pub lists: Vec<(EdgeTypeId, Direction)>,
    pub ranked: Vec<TypeSet>,
}

impl<'a> Place<'a> {
    pub fn pattern(&self) -> &'a Pattern {
        self.scopes[self.scopes.len() - 1].0
    }

    pub fn when(&self) -> When {
        self.scopes[self.scopes.len() - 1].1
    }

    fn within(&self, pattern: &'a Pattern, when: When) -> Self {
        Self { scopes: [&self.scopes[..], &[(pattern, when)]].concat(), ..self.clone() }
    }

    fn computing(&self) -> Self {
        Self { only_decides: false, ..self.clone() }
    }
}

pub fn uses<'a>(
    rule: &'a Rewrite,
    span: &Span,
    metamodel: &Metamodel,
    sequences: &mut Sequences,
) -> Vec<Use<'a>> {
    let mut collector = Collector { metamodel, rule, span, sequences, found: Vec::new() };
    for (relation, when) in [(Relation::Conflict, When::Before), (Relation::Dependency, When::After)] {
        let outside = Place {
            relation,
            scopes: Vec::new(),
            is_forbidden: false,
            only_decides: true,
            is_of_rival: false,
        };
        collector.applicability(&outside, when);
        Part(vec![rule]).all().iter().for_each(|part| collector.outcome(part, &outside.computing()));
        if let Order::Keys(_) = rule.plan.pattern.order {
            let rival = Place { is_of_rival: true, ..outside };
            collector.applicability(&rival, when.opposite());
            collector.order(&rival.within(&rule.plan.pattern, When::Both));
        }
    }
    collector.found
}

struct Collector<'a, 'b> {
    metamodel: &'b Metamodel,
    rule: &'a Rewrite,
    span: &'b Span,
    sequences: &'b mut Sequences,
    found: Vec<Use<'a>>,
}

impl<'a> Collector<'a, '_> {
    fn note(&mut self, place: &Place<'a>, subject: Subject, span: &Span) {
        self.found.push(Use { place: place.clone(), subject, span: span.clone() });
    }

    /// Why the rule may apply at a match only at this time.
    fn applicability(&mut self, outside: &Place<'a>, when: When) {
        let root = outside.within(&self.rule.plan.pattern, when);
        self.matching(&root);
        for part in Part(vec![self.rule]).all().iter().filter(|_| self.rule.is_dpo) {
            let mut place = root.clone();
            for each in &part.0[1..] {
                if std::ptr::eq(*each, part.rewrite()) {
                    self.set_of_matches(&place, &each.plan.pattern);
                }
                place = place.within(&each.plan.pattern, When::Both);
            }
            self.dangling_edges(part, &Place { is_forbidden: true, ..place }, when);
        }
    }

    fn dangling_edges(&mut self, part: &Part<'a>, place: &Place<'a>, when: When) {
        for &node in &part.rewrite().deleted_nodes {
            for edges in self.edges_at(part, node, Reason::Dangling) {
                let span = &part.pattern().variables[node.index()].span;
                self.note(place, Subject::Edges(edges.needed(when.opposite())), span);
            }
        }
    }

    /// All that a node can have.
    fn edges_at(&self, part: &Part<'a>, node: Register, reason: Reason) -> Vec<Edges> {
        let lists = self.metamodel.edge_type_ids().flat_map(|ty| Direction::BOTH.map(|way| (ty, way)));
        let own = lists.filter(|&(ty, way)| self.metamodel.end_types(ty, way).overlaps(part.types(node)));
        own.map(|(ty, way)| Edges::at(Some(node), ty, way, reason)).collect()
    }

    /// Why the innermost pattern may have a match only at its time.
    fn matching(&mut self, place: &Place<'a>) {
        let (pattern, when) = (place.pattern(), place.when());
        for (register, variable) in own_elements(pattern, place.scopes.len() == 1) {
            match variable.ty {
                Type::Node(types) => self.note(place, Subject::Node(register, types), &variable.span),
                Type::Edge(ty) => self.note(place, Subject::Edge(register, ty), &variable.span),
                _ => {}
            }
        }
        for path in &pattern.paths {
            let reason = if path.may_repeat { Reason::LongPath } else { Reason::Followed };
            for &ty in &path.edges {
                let edges = Edges::between(path.ends.map(Some), ty, reason).needed(when);
                self.note(place, Subject::Edges(edges), &path.span);
            }
        }
        for filter in &pattern.filters {
            match Test::of(filter, self.metamodel) {
                Some((holder, test)) => {
                    let subject = Subject::Attribute(Some(holder), test.attribute, Usage::Test(test));
                    self.note(place, subject, &filter.span);
                }
                None => self.expression(place, filter),
            }
        }
        self.values(&place.computing());
        for condition in &pattern.conditions {
            let when = if condition.must_match { when } else { when.opposite() };
            let is_forbidden = place.is_forbidden == condition.must_match;
            self.matching(&Place { is_forbidden, ..place.within(&condition.plan.pattern, when) });
        }
    }

    fn values(&mut self, place: &Place<'a>) {
        for named in &place.pattern().values {
            let Some(aggregate) = &named.aggregate else {
                self.expression(place, &named.value.expr);
                continue;
            };
            self.set_of_matches(place, &aggregate.plan.pattern);
            let inside = place.within(&aggregate.plan.pattern, When::Both);
            self.expression(&inside, &named.value.expr);
            self.order(&inside);
            aggregate.otherwise.iter().for_each(|otherwise| self.expression(place, &otherwise.expr));
        }
    }

    /// Why a pattern may lose a match, or gain one.
    fn set_of_matches(&mut self, around: &Place<'a>, pattern: &'a Pattern) {
        for when in [When::Before, When::After] {
            self.matching(&Place { is_forbidden: false, ..around.computing().within(pattern, when) });
        }
    }

    fn order(&mut self, place: &Place<'a>) {
        place.pattern().order_keys().for_each(|key| self.expression(place, key));
    }

    /// Why a part may do something else, though the rule still applies at its match.
    fn outcome(&mut self, part: &Part<'a>, outside: &Place<'a>) {
        let is_conflict = outside.relation == Relation::Conflict;
        let enter = |place: Place<'a>, rewrite: &&'a Rewrite| place.within(&rewrite.plan.pattern, When::Both);
        let place = part.0.iter().fold(outside.clone(), enter);
        if part.0.len() > 1 {
            self.order(&place);
        }
        for (access, span) in part.accesses(self.metamodel) {
            if is_conflict || !matches!(access, Access::Write(_) | Access::Draw) {
                self.access(&place, access, &span, Some(part));
            }
        }
        if is_conflict {
            self.creation(part, &place);
            self.moved_edges(part, &place);
        }
        for each in &part.rewrite().each {
            match is_conflict {
                true => self.set_of_matches(&place, &each.plan.pattern),
                false => self.matching(&place.within(&each.plan.pattern, When::After)),
            }
        }
    }

    fn creation(&mut self, part: &Part<'a>, place: &Place<'a>) {
        let creation = &part.rewrite().creation;
        for new in &creation.nodes {
            self.note(place, Subject::Rank([new.ty].into_iter().collect()), self.span);
        }
        for new in &creation.edges {
            let ends = new.ends.map(|end| part.holder(Some(end)).register());
            if new.is_unique && ends.iter().all(Option::is_some) {
                // Whichever step comes first gives the edge its values.
                let minds_addition = !self.metamodel[new.ty].attributes.is_empty();
                let edges = Edges { minds_addition, ..Edges::between(ends, new.ty, Reason::Unique) };
                self.note(place, Subject::Edges(edges), self.span);
            }
            for way in Direction::BOTH.into_iter().filter(|&way| ends[way as usize].is_some()) {
                let edges = Edges::at(ends[way as usize], new.ty, way, Reason::Appended(way));
                self.note(place, Subject::Edges(edges.needed(When::After)), self.span);
            }
        }
    }

    /// Retyping both ends in turn may keep an edge under another type of its name, or drop it on the way.
    /// Merging both in turn decides which of two `unique` edges stays.
    fn moved_edges(&mut self, part: &Part<'a>, place: &Place<'a>) {
        let (rewrite, metamodel) = (part.rewrite(), self.metamodel);
        let retyped = rewrite.creation.retypings.iter().map(|retyping| (retyping.old, false));
        let nodes = retyped.chain(rewrite.merges.iter().flatten().map(|&node| (node, true)));
        for (node, is_merged) in nodes.filter(|(node, _)| part.holder(Some(*node)) != Holder::Fresh) {
            for edges in self.edges_at(part, node, Reason::Moved) {
                let namesakes = metamodel.edge_types.iter().filter(|it| it.name == metamodel[edges.ty].name);
                if is_merged || namesakes.count() > 1 {
                    let edges = Edges { minds_removal: false, minds_addition: false, ..edges };
                    self.note(place, Subject::Edges(edges), self.span);
                }
            }
        }
    }

    fn expression(&mut self, place: &Place<'a>, expr: &Expr) {
        for (access, span) in accesses(expr, self.metamodel) {
            // A pattern cannot draw, and a change to its code's records is refused.
            if !matches!(access, Access::Draw | Access::Write(_)) {
                self.access(place, access, &span, None);
            }
        }
    }

    /// `part` is given for code that runs while elements are created.
    fn access(&mut self, place: &Place<'a>, access: Access, span: &Span, part: Option<&Part<'a>>) {
        let holder = |register| part.map_or(Holder::of(register), |part| part.holder(register));
        let is_shared = |register| holder(register) != Holder::Fresh;
        let subject = match access {
            Access::Read(element, attribute) if is_shared(element) => {
                Subject::Attribute(holder(element).register(), attribute, Usage::Read)
            }
            Access::Write(write) if is_shared(write.holder) => Subject::Attribute(
                holder(write.holder).register(),
                write.attribute,
                Usage::Write(write.change),
            ),
            Access::Edges { node, ty, direction, in_sequence } if is_shared(node) => {
                self.sequences.lists.extend(in_sequence.then_some((ty, direction)));
                Subject::Edges(Edges::at(holder(node).register(), ty, direction, Reason::Followed))
            }
            Access::Position(edge, ty) => {
                self.sequences.lists.push((ty, Direction::Out));
                let mut matched = place.scopes.iter().flat_map(|(pattern, _)| &pattern.edges);
                let source = matched.find(|it| Some(it.register) == edge).map(|it| it.ends[0]);
                // New edges go to the end of the list, where they move no edge that is there.
                let edges = Edges::at(source, ty, Direction::Out, Reason::Followed);
                Subject::Edges(if source.is_some() { edges.needed(When::Before) } else { edges })
            }
            Access::Number(node, ranked) => {
                self.sequences.ranked.extend(ranked);
                let creates = self.rule.all().iter().any(|part| !part.creation.nodes.is_empty());
                if part.is_none() || !creates || holder(node).register().is_some() {
                    return;
                }
                Subject::Numbering(self.metamodel.any_node())
            }
            Access::Draw => Subject::Stream,
            Access::Everything => Subject::Everything,
            Access::Read(..) | Access::Write(_) | Access::Edges { .. } => return,
        };
        self.note(place, subject, span);
    }
}

impl Edges {
    fn between(ends: [Option<Register>; 2], ty: EdgeTypeId, reason: Reason) -> Self {
        Self { ty, ends, minds_removal: true, minds_addition: true, reason }
    }

    fn at(node: Option<Register>, ty: EdgeTypeId, way: Direction, reason: Reason) -> Self {
        Self::between(Direction::BOTH.map(|end| node.filter(|_| end == way)), ty, reason)
    }

    /// Only an edge matters that is there at this time, and not at the other.
    fn needed(self, when: When) -> Self {
        Self { minds_removal: when == When::Before, minds_addition: when == When::After, ..self }
    }
}

impl Sequences {
    /// Drops a use of a sequence that no rule can see.
    pub fn keeps(&self, subject: &mut Subject) -> bool {
        match subject {
            Subject::Edges(Edges { ty, reason: Reason::Appended(way), .. }) => {
                self.lists.contains(&(*ty, *way))
            }
            Subject::Rank(types) => {
                let peers = self.ranked.iter().filter(|ranked| ranked.overlaps(*types));
                *types = peers.flat_map(|ranked| ranked.iter()).collect();
                !types.is_empty()
            }
            _ => true,
        }
    }
}
