//! What the patterns inside a match find there: each `each`, aggregate and condition.

use super::probe::{Answer, Probe};
use crate::expr::Outcome;
use crate::ids::Register;
use crate::metamodel::Metamodel;
use crate::pattern::{Matcher, Order, Pattern, Plan, Wording};
use crate::rules::Rewrite;
use crate::text::Span;
use crate::value::Value;
use graphwright_runtime::report::counted;

/// The matches of one `each`, summed over those of the `each` around it.
pub struct EachCount {
    pub span: Option<Span>,
    /// How many `each` are around it.
    pub depth: usize,
    pub matches: u64,
    /// There may be more.
    pub is_partial: bool,
}

/// A pattern inside another, and what a search of it has met.
struct Inner<'a> {
    key: &'static str,
    pattern: &'a Pattern,
    plan: Plan,
    /// The pairs of an outer element and one of its own that `plan` does not keep apart.
    lifted: Vec<[Register; 2]>,
    inside: Vec<Inner<'a>>,
    matches: u64,
    /// How many candidates only `lifted` rules out, and for the first, by which pair and element.
    left_out: Option<(u64, [Register; 2], Value)>,
}

impl<'a> Inner<'a> {
    fn new(
        key: &'static str,
        pattern: &'a Pattern,
        inside: Vec<Self>,
        lifts: bool,
        metamodel: &Metamodel,
    ) -> Self {
        let (lifted, distinct) =
            pattern.distinct.iter().partition(|[outer, _]| lifts && outer.index() < pattern.registers.start);
        let plan =
            Plan::metered(Pattern { distinct, order: Order::Unspecified, ..pattern.clone() }, metamodel);
        Self { key, pattern, plan, lifted, inside, matches: 0, left_out: None }
    }

    fn to_count(each: &'a [Rewrite], metamodel: &Metamodel) -> Vec<Self> {
        let one = |it: &'a Rewrite| {
            Self::new("each", &it.plan.pattern, Self::to_count(&it.each, metamodel), false, metamodel)
        };
        each.iter().map(one).collect()
    }

    fn to_relax(pattern: &'a Pattern, each: &'a [Rewrite], metamodel: &Metamodel) -> Vec<Self> {
        let aggregates =
            pattern.values.iter().flat_map(|it| &it.aggregate).map(|it| ("let", &it.plan.pattern, &[][..]));
        let conditions = (pattern.conditions.iter())
            .map(|it| (if it.must_match { "require" } else { "unless" }, &it.plan.pattern, &[][..]));
        let each = each.iter().map(|it| ("each", &it.plan.pattern, &it.each[..]));
        let one = |(key, pattern, each)| {
            Self::new(key, pattern, Self::to_relax(pattern, each, metamodel), true, metamodel)
        };
        aggregates.chain(conditions).chain(each).map(one).collect()
    }

    fn search(&mut self, matcher: &mut Matcher) -> Outcome<bool> {
        let mut meet = |matcher: &mut Matcher| {
            let held = |register: Register| matcher.evaluator.registers[register.index()];
            if let Some(&pair) = self.lifted.iter().find(|[outer, own]| held(*outer) == held(*own)) {
                let element = super::shown::variable(&matcher.evaluator, self.pattern, pair[0]);
                self.left_out.get_or_insert((0, pair, element)).0 += 1;
                return Ok(false);
            }
            self.matches += 1;
            self.inside.iter_mut().try_for_each(|inner| inner.search(matcher).map(drop)).map(|()| false)
        };
        matcher.find(&self.plan, None, Some(&mut meet))
    }

    /// Itself and all that is inside it, each with its depth.
    fn all(&self, depth: usize) -> Vec<(usize, &Self)> {
        [(depth, self)].into_iter().chain(self.inside.iter().flat_map(|inner| inner.all(depth + 1))).collect()
    }
}

impl Probe<'_> {
    /// At the match in the registers.
    pub(super) fn count_each(&mut self, each: &[Rewrite]) -> Vec<EachCount> {
        let mut counts = Vec::new();
        for mut each in Inner::to_count(each, self.metamodel) {
            let is_partial = !matches!(self.ask(1, |matcher| each.search(matcher)), Answer::No);
            counts.extend(each.all(0).into_iter().map(|(depth, it)| EachCount {
                span: it.pattern.span.clone(),
                depth,
                matches: it.matches,
                is_partial,
            }));
        }
        counts
    }

    /// A note for each inner pattern that would have more matches, if they could have the outer
    /// elements in the registers. Only patterns for which `is_wanted` holds are searched.
    pub(super) fn left_out(
        &mut self,
        pattern: &Pattern,
        each: &[Rewrite],
        is_wanted: impl Fn(&str, &Pattern) -> bool,
    ) -> Vec<String> {
        let mut notes = Vec::new();
        for mut inner in Inner::to_relax(pattern, each, self.metamodel) {
            if is_wanted(inner.key, inner.pattern) {
                // Code may fail on a candidate that injectivity keeps from it. What was met until then stands.
                let is_whole = matches!(self.ask(1, |matcher| inner.search(matcher)), Answer::No);
                notes.extend(inner.all(0).into_iter().filter_map(|(_, it)| self.note_on(it, is_whole)));
            }
        }
        notes
    }

    fn note_on(&self, inner: &Inner<'_>, is_whole: bool) -> Option<String> {
        // One more match would change nothing for a condition that has one.
        let is_settled = matches!(inner.key, "require" | "unless") && inner.matches > 0;
        let (count, pair, element) = inner.left_out.as_ref().filter(|_| !is_settled)?;
        let words = Wording { pattern: inner.pattern, metamodel: self.metamodel };
        let ([outer, own], element) = (pair.map(|at| words.name(at)), self.text(element.as_element()?));
        let (key, place, count) = (inner.key, inner.pattern.span.as_ref()?, counted(*count, "candidate"));
        let bound = if is_whole { "" } else { "at least " };
        Some(format!(
            "only injectivity keeps {bound}{count} out of the `{key}` at {place}: its `{own}` cannot be {element}, \
             which is the outer `{outer}`; `injective: false` there allows that"
        ))
    }
}
