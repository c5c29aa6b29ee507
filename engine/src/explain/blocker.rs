//! Says how the nearest match fails a clause.

use super::clauses::Clause;
use super::probe::{Answer, Probe};
use super::shown::Shown;
use crate::ids::{Direction, EdgeTypeId, Element, Register, TypeSet};
use crate::pattern::{Condition, Matcher, Pattern, Role, Wording};
use crate::rules::Rewrite;
use crate::run::{Gluing, Obstacle};
use crate::text::{Diagnostic, Span};
use crate::value::Value;

/// How many of a node's neighbours a note names.
const MOST_NEIGHBOURS: usize = 4;

/// A clause that the nearest match fails.
#[derive(Debug)]
pub struct Blocker {
    /// `node`, `type`, `edge`, `path`, `injective`, `where`, `let`, `unless`, `require`, `dangling` or
    /// `identification`.
    pub kind: &'static str,
    /// Its message, place, notes and hint.
    pub remark: Diagnostic,
    /// The nearest match. In a `cause`, what that adds to the outer one.
    pub nearest: Vec<Shown>,
    /// For an `unless`, what matches its pattern.
    pub forbidden: Vec<Shown>,
    pub values: Vec<Shown>,
    /// For a `require` or an aggregate, why its own pattern has no match. For an `unless`, why the first
    /// `unless` inside it has none.
    pub cause: Option<Box<Blocker>>,
    /// False if a search was too long or failed, so that another match might pass this clause.
    pub is_certain: bool,
}

impl Blocker {
    /// Whether it shows that the pattern has no match, and not only that one match does not glue.
    pub(super) fn is_proof(&self) -> bool {
        self.is_certain && !matches!(self.kind, "dangling" | "identification")
    }

    fn new(kind: &'static str, span: Option<&Span>, message: String) -> Self {
        let mut remark = Diagnostic::new(message);
        remark.span = span.cloned();
        let (nearest, forbidden, values) = Default::default();
        Self { kind, remark, nearest, forbidden, values, cause: None, is_certain: true }
    }
}

impl Probe<'_> {
    /// The clauses that the nearest match of a rule or a check fails.
    pub(super) fn blockers(&mut self, pattern: &Pattern, dpo: Option<&Rewrite>) -> Vec<Blocker> {
        self.blockers_from(0, pattern, dpo)
    }

    /// Variables before the register `first` are not shown.
    fn blockers_from(&mut self, first: usize, pattern: &Pattern, dpo: Option<&Rewrite>) -> Vec<Blocker> {
        let (nearest, words) = (self.nearest(pattern), Wording { pattern, metamodel: self.metamodel });
        let shown =
            self.bindings(pattern, |at| at >= first && (nearest.bound[at] || at < pattern.registers.start));
        let is_alone = nearest.rejected.len() == 1 && !nearest.has_untried && dpo.is_none();
        let mut blockers = Vec::new();
        for rejected in &nearest.rejected {
            let blocker = self.describe(words, rejected.clause, &nearest.bound, is_alone);
            blockers.extend(blocker.map(|it| Blocker { is_certain: rejected.is_certain, ..it }));
        }
        if let Some(rewrite) = dpo.filter(|_| nearest.rejected.is_empty()) {
            blockers.extend(self.unglued(words, rewrite));
        }
        blockers.iter_mut().for_each(|blocker| blocker.nearest = shown.clone());
        if let Some(first) = blockers.first_mut().filter(|it| it.kind == "where") {
            let is_bound =
                |inner: &Pattern| inner.outer_registers().iter().all(|at| nearest.bound[at.index()]);
            first
                .remark
                .notes
                .extend(self.left_out(pattern, &[], |key, inner| key == "let" && is_bound(inner)));
        }
        blockers
    }

    /// `None` if the match in the registers passes the clause after all.
    fn describe(
        &mut self,
        words: Wording<'_>,
        clause: Clause,
        bound: &[bool],
        is_alone: bool,
    ) -> Option<Blocker> {
        let pattern = words.pattern;
        match clause {
            Clause::Node(at) => Some(self.missing_node(words, at)),
            Clause::Edge(at) => {
                let edge = pattern.edges[at];
                let what = format!("`{}` edge", self.metamodel[edge.ty].name);
                let span = &pattern.variables[edge.register.index()].span;
                let remark = self.missing_link(words, &what, edge.ends, &[edge.ty], bound).at(span);
                Some(Blocker { remark, ..Blocker::new("edge", None, String::new()) })
            }
            Clause::Path(at) => {
                let path = &pattern.paths[at];
                let what = format!("`{}` path", words.path(path));
                let remark = self.missing_link(words, &what, path.ends, &path.edges, bound).at(&path.span);
                Some(Blocker { remark, ..Blocker::new("path", None, String::new()) })
            }
            Clause::Distinct(at) => self.same_element(words, pattern.distinct[at], is_alone),
            Clause::Filter(at) => {
                let filter = &pattern.filters[at];
                let verdict = match self.ask(1, |matcher| matcher.evaluator.test(filter)) {
                    Answer::Yes => return None,
                    Answer::Fault(fault) => format!("fails: {}", fault.message),
                    _ => "is false".into(),
                };
                let mut blocker = Blocker::new(
                    "where",
                    Some(&filter.extent()),
                    format!("`{}` {verdict}", words.code(filter)),
                );
                self.add_values(words, filter, &mut blocker.values);
                Some(blocker)
            }
            Clause::Value(at) if pattern.values[at].is_item => {
                let value = &pattern.values[at];
                let is_empty = |matcher: &mut Matcher| {
                    matcher.evaluator.inspect(&value.value, |list| list.as_list().is_empty())
                };
                let Answer::Yes = self.ask(1, is_empty) else { return None };
                let message = format!(
                    "`{}` has no value, as `{}` is empty",
                    words.name(value.register),
                    words.code(&value.value)
                );
                let mut blocker = Blocker::new("let", Some(&value.span), message);
                self.add_values(words, &value.value, &mut blocker.values);
                Some(blocker)
            }
            Clause::Value(at) => {
                let value = &pattern.values[at];
                let inner = &value.aggregate.as_ref().filter(|it| it.may_have_no_value())?.plan.pattern;
                let message =
                    format!("`{}` has no value, as its pattern has no match", words.name(value.register));
                let mut blocker = Blocker::new("let", Some(&value.span), message);
                blocker.remark.hint = Some("`else` gives it a value where nothing matches".into());
                Some(Blocker { cause: Some(self.cause(inner)?), ..blocker })
            }
            Clause::Condition(at) => self.failed_condition(&pattern.conditions[at]),
        }
    }

    fn cause(&mut self, inner: &Pattern) -> Option<Box<Blocker>> {
        self.blockers_from(inner.registers.start, inner, None).into_iter().next().map(Box::new)
    }

    fn failed_condition(&mut self, Condition { must_match, plan }: &Condition) -> Option<Blocker> {
        let inner = &plan.pattern;
        match (must_match, self.search(inner.clone())) {
            (true, Answer::No | Answer::TooLong) => {
                let blocker =
                    Blocker::new("require", inner.span.as_ref(), "this `require` has no match".into());
                Some(Blocker { cause: self.cause(inner), ..blocker })
            }
            (false, Answer::Yes) => {
                let mut blocker =
                    Blocker::new("unless", inner.span.as_ref(), "this `unless` has a match".into());
                blocker.forbidden = self.bindings(inner, |at| at >= inner.registers.start);
                let words = Wording { pattern: inner, metamodel: self.metamodel };
                inner.filters.iter().for_each(|filter| self.add_values(words, filter, &mut blocker.values));
                for nested in inner.conditions.iter().filter(|it| !it.must_match).map(|it| &it.plan.pattern) {
                    let (Some(cause), Some(place)) = (self.cause(nested), &nested.span) else { continue };
                    let reason = &cause.remark.message;
                    blocker.remark.notes.push(format!("its own `unless` at {place} has no match: {reason}"));
                    blocker.cause.get_or_insert(cause);
                }
                Some(blocker)
            }
            _ => None,
        }
    }

    /// A bound node, as `id` and then its variable.
    fn node_text(&self, words: Wording<'_>, register: Register) -> String {
        let id = self.text(Element::Node(self.matcher.evaluator.node(register)));
        match words.pattern.variables[register.index()].is_named() {
            true => format!("{id} (`{}`)", words.name(register)),
            false => id,
        }
    }

    fn missing_node(&self, words: Wording<'_>, at: usize) -> Blocker {
        let (pattern, evaluator) = (words.pattern, &self.matcher.evaluator);
        let (node, wanted) = (pattern.nodes[at], self.metamodel.describe(pattern.nodes[at].types));
        if node.known.is_none() {
            let span = &pattern.variables[node.register.index()].span;
            return Blocker::new("node", Some(span), format!("the model has no {wanted}"));
        }
        let found = &self.metamodel[evaluator.model.graph.type_of(evaluator.node(node.register))].name;
        let message = format!("{} has the type {found}, not {wanted}", self.node_text(words, node.register));
        Blocker::new("type", pattern.span.as_ref(), message)
    }

    fn missing_link(
        &self,
        words: Wording<'_>,
        what: &str,
        ends: [Register; 2],
        kinds: &[EdgeTypeId],
        bound: &[bool],
    ) -> Diagnostic {
        let direction = if bound[ends[0].index()] { Direction::Out } else { Direction::In };
        let [near, far] = [direction, direction.reverse()].map(|end| ends[end as usize]);
        let types = |at| {
            words.pattern.nodes.iter().filter(move |it| it.register == at).flat_map(|it| it.types.iter())
        };
        let goal = match bound[far.index()] {
            true => self.node_text(words, far),
            false => format!("any {}", self.metamodel.describe(types(far).collect::<TypeSet>())),
        };
        let way = if direction == Direction::Out { "to" } else { "from" };
        let mut remark =
            Diagnostic::new(format!("{} has no {what} {way} {goal}", self.node_text(words, near)));
        let (graph, node) = (&self.matcher.evaluator.model.graph, self.matcher.evaluator.node(near));
        let kinds =
            kinds.iter().filter(|&&ty| self.metamodel.end_types(ty, direction).contains(graph.type_of(node)));
        let mut neighbours: Vec<_> = (kinds.flat_map(|&ty| graph.neighbours(node, ty, direction)))
            .take(MOST_NEIGHBOURS + 1)
            .map(|other| format!("{} ({})", graph.name(other), self.metamodel[graph.type_of(other)].name))
            .collect();
        neighbours.iter_mut().skip(MOST_NEIGHBOURS).for_each(|more| *more = "...".into());
        if !neighbours.is_empty() {
            remark.notes.push(format!("it has such edges {way} {}", neighbours.join(", ")));
        }
        remark
    }

    fn same_element(&self, words: Wording<'_>, pair: [Register; 2], is_alone: bool) -> Option<Blocker> {
        let (pattern, [a, b]) = (words.pattern, pair.map(|at| words.name(at)));
        let [first, second] = pair.map(|at| self.variable(pattern, at));
        let both = self.text(first.as_element().filter(|_| first == second)?);
        let message = match is_alone {
            true => format!("it would match if `{a}` and `{b}` could both be {both}"),
            false => format!("`{a}` and `{b}` cannot both be {both}"),
        };
        let mut blocker = Blocker::new("injective", Some(&pattern.variables[pair[1].index()].span), message);
        blocker.remark.hint = Some(match pair.iter().all(|at| pattern.variables[at.index()].is_named()) {
            true => format!("`injective: [[{a}, {b}]]` lets them be the same"),
            false => "`injective: false` lets them be the same".into(),
        });
        Some(blocker)
    }

    fn unglued(&mut self, words: Wording<'_>, rewrite: &Rewrite) -> Option<Blocker> {
        let pattern = words.pattern;
        let outcome = Gluing::default().obstacle(&mut self.matcher, rewrite);
        let obstacle = outcome.map_err(|unwind| self.matcher.evaluator.fault(unwind)).ok()??;
        let element = match obstacle {
            Obstacle::Dangling(node, _) => Element::Node(node),
            Obstacle::Identified(element) => element,
        };
        let stands_for_it = |at: &Register| {
            pattern.variables[at.index()].role == Role::Matched
                && self.variable(pattern, *at) == Value::from(element)
        };
        let holders: Vec<_> =
            (0..pattern.registers.end).map(|at| Register(at as u8)).filter(stands_for_it).collect();
        let span = holders.last().map(|at| &pattern.variables[at.index()].span).or(pattern.span.as_ref());
        let (kind, problem, hint) = match obstacle {
            Obstacle::Dangling(_, edge) => (
                "dangling",
                format!("the edge {} would dangle", self.text(Element::Edge(edge))),
                "match that edge and delete it too, or leave out `semantics: dpo`",
            ),
            Obstacle::Identified(_) => (
                "identification",
                match &holders[..] {
                    [a, b, ..] => format!("both `{}` and `{}` stand for it", words.name(*a), words.name(*b)),
                    _ => "an `each` matches it again".into(),
                },
                "under `semantics: dpo`, only one variable may stand for what is deleted",
            ),
        };
        let mut blocker =
            Blocker::new(kind, span, format!("{} is deleted, but {problem}", self.text(element)));
        blocker.remark.hint = Some(hint.into());
        Some(blocker)
    }
}
