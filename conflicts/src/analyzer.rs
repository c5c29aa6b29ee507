//! Sets each effect of one rule against each use of another, and gives a verdict on those that meet.

use crate::count::delete_use_overlaps;
use crate::instance::{Chooser, Instance};
use crate::meeting::Meeting;
use crate::overlap::Overlap;
use crate::refine::Refiner;
use crate::support::supported;
use crate::topic::Topic;
use crate::trial::Trial;
use crate::uses::Subject;
use crate::{Finding, Kind, Profile, Relation, Side, Verdict, Witness, wording};
use graphwright_engine::Formalism;
use graphwright_engine::text::{Diagnostic, Result, Span};
use graphwright_runtime::{Stream, Text};
use indexmap::{IndexMap, IndexSet};

/// How many findings of one kind a pair of rules gets.
const MOST_OF_A_KIND: usize = 20;
/// How many of its meetings of one kind are looked into. If they give no finding, the next is possible.
const MOST_JUDGED: usize = 200;
/// How many graphs are tried as the witness of one finding.
const TRIALS: u64 = 24;
/// How many of those may fail in the rules' code, which can take long.
const MOST_FAULTS: u32 = 3;

pub struct Analyzer<'a> {
    formalism: &'a Formalism,
    profiles: Vec<Profile<'a>>,
    /// Graphs that exceed the upper bound of a multiplicity are left out of account.
    pub within_bounds: bool,
}

/// One of the rules of an [`Analyzer`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RuleId(usize);

/// The findings of one relation and kind.
#[derive(Default)]
struct Group {
    findings: IndexMap<Topic, Finding>,
    judged: usize,
}

impl<'a> Analyzer<'a> {
    pub fn new(formalism: &'a Formalism) -> Self {
        Self {
            formalism,
            profiles: Profile::all(&formalism.rules, &formalism.metamodel),
            within_bounds: false,
        }
    }

    /// The rules of these names or, with no names, all. A name that ends in `*` is the start of several.
    pub fn choose(&self, names: &[impl AsRef<str>]) -> Result<Vec<RuleId>> {
        let (all, mut chosen) = ((0..self.profiles.len()).map(RuleId), IndexSet::new());
        for name in names.iter().map(AsRef::as_ref) {
            let fits =
                |own: &Text| name.strip_suffix('*').map_or(own == name, |start| own.starts_with(start));
            let fitting: Vec<_> = all.clone().filter(|&rule| fits(self.name(rule))).collect();
            if fitting.is_empty() {
                self.formalism.rules.rule(name)?;
            }
            chosen.extend(fitting);
        }
        if self.profiles.is_empty() {
            let error = Diagnostic::new(format!("`{}` has no rules", self.formalism.metamodel.name));
            return Err(
                error.with_hint("a metamodel names its rule files in `rules`, and `--rules` adds one")
            );
        }
        Ok(if names.is_empty() { all.collect() } else { chosen.into_iter().collect() })
    }

    pub fn name(&self, rule: RuleId) -> &'a Text {
        self.profiles[rule.0].name
    }

    /// How a step of the first rule can affect one of the second. With no finding of a relation, the two
    /// never have it.
    pub fn findings(&self, pair: [RuleId; 2]) -> Vec<Finding> {
        let rules @ [first, second] = pair.map(|rule| &self.profiles[rule.0]);
        let (metamodel, effects) = (&*self.formalism.metamodel, &first.effects);
        let mut groups: IndexMap<(Relation, Kind), Group> = IndexMap::new();
        for (effect, used) in
            effects.list.iter().flat_map(|effect| second.uses.iter().map(move |it| (effect, it)))
        {
            let meeting = Meeting { metamodel, effects, effect, second: &second.rule.rewrite, used };
            let Some(kind) = meeting.kind() else { continue };
            let Group { findings, judged } = groups.entry((used.place.relation, kind)).or_default();
            let topic = Topic::of(&meeting);
            let earlier = findings.get(&topic).map(|finding| finding.verdict);
            // An attribute may be used many times, and one finding tells of them all.
            let is_worthwhile = |verdict: Verdict| {
                verdict == Verdict::OutOfBounds || (verdict == Verdict::Possible && !used.place.is_of_rival)
            };
            let verdict = if *judged >= MOST_JUDGED {
                let least = findings.is_empty().then(|| meeting.overlaps().into_iter().next()).flatten();
                least.map(|overlap| (Verdict::Possible, self.plainest(&overlap, &meeting, rules)))
            } else if earlier.map_or(findings.len() < MOST_OF_A_KIND, is_worthwhile) {
                *judged += 1;
                self.judge(&meeting, rules)
            } else {
                None
            };
            if let Some((verdict, witness)) = verdict
                && (verdict.is_confirmed() || earlier.is_none_or(|earlier| earlier == Verdict::OutOfBounds))
            {
                let (relation, sides) = (used.place.relation, sides(&meeting, rules));
                findings.insert(topic, Finding { relation, kind, verdict, sides, witness });
            }
        }
        groups.sort_keys();
        groups.into_values().flat_map(|group| group.findings.into_values()).collect()
    }

    /// In how many ways the two left-hand sides overlap so that one rule deletes what the other matches.
    /// `None` if there are too many ways to go through.
    pub fn delete_use_overlaps(&self, pair: [RuleId; 2]) -> Option<u64> {
        let rules = pair.map(|rule| &self.profiles[rule.0]);
        delete_use_overlaps(rules, &self.formalism.metamodel, refiner(rules, true, self.within_bounds))
    }

    /// `None` if the meeting is ruled out.
    fn judge(&self, meeting: &Meeting<'_>, rules: [&Profile<'_>; 2]) -> Option<(Verdict, Witness)> {
        let (place, least) = (&meeting.used.place, meeting.overlaps());
        let is_conflict = place.relation == Relation::Conflict && !place.is_of_rival;
        let [bounded, free] = [true, false].map(|within_bounds| refiner(rules, is_conflict, within_bounds));
        let cases: Vec<_> = least.iter().flat_map(|overlap| bounded.cases(overlap.clone())).collect();
        Some(if cases.is_empty() {
            let mut cases = least.into_iter().filter(|_| !self.within_bounds).flat_map(|it| free.cases(it));
            (Verdict::OutOfBounds, self.plainest(&cases.next()?, meeting, rules))
        } else {
            let larger = cases.iter().filter_map(supported).flat_map(|overlap| bounded.cases(overlap));
            let candidates: Vec<_> = cases.iter().cloned().chain(larger).collect();
            let confirmed = self.confirm(&candidates, meeting, rules);
            confirmed.unwrap_or_else(|| (Verdict::Possible, self.plainest(&cases[0], meeting, rules)))
        })
    }

    fn plainest(&self, overlap: &Overlap<'_>, meeting: &Meeting<'_>, rules: [&Profile<'_>; 2]) -> Witness {
        Witness::of(
            Instance::new(overlap, &self.formalism.metamodel, rules, &mut Chooser(None)),
            meeting.effect,
        )
    }

    /// Tries the plainest graph of each candidate, and then others in turn.
    fn confirm(
        &self,
        candidates: &[Overlap<'_>],
        meeting: &Meeting<'_>,
        rules: [&Profile<'_>; 2],
    ) -> Option<(Verdict, Witness)> {
        let (used, mut faults) = (meeting.used, 0);
        // Comparing two graphs does not show these.
        let is_unseen = used.place.is_of_rival || matches!(used.subject, Subject::Rank(_));
        if is_unseen || !rules.iter().all(|rule| rule.can_be_tried) {
            return None;
        }
        for (number, overlap) in (0..TRIALS).zip(candidates.iter().cycle()) {
            let mut chooser =
                Chooser((number >= candidates.len() as u64).then(|| Stream::new(number, "witness")));
            let instance = Instance::new(overlap, &self.formalism.metamodel, rules, &mut chooser);
            match (Trial { set: &self.formalism.rules, rules, instance: &instance, used }).run(&mut chooser) {
                Ok(Some(outcome)) => {
                    return Some((Verdict::Confirmed(outcome), Witness::of(instance, meeting.effect)));
                }
                Ok(None) => {}
                Err(_) if faults + 1 == MOST_FAULTS => break,
                Err(_) => faults += 1,
            }
        }
        None
    }
}

fn sides(meeting: &Meeting<'_>, rules: [&Profile<'_>; 2]) -> [Side; 2] {
    let side =
        |index: usize, text, span: &Span| Side { rule: rules[index].name.clone(), text, span: span.clone() };
    [
        side(0, wording::effect(meeting.effect, meeting.metamodel), &meeting.effect.span),
        side(1, wording::usage(meeting.used, meeting.metamodel), &meeting.used.span),
    ]
}

fn refiner<'a>([first, second]: [&'a Profile<'a>; 2], is_conflict: bool, within_bounds: bool) -> Refiner<'a> {
    let needs_two_matches = is_conflict && first.name == second.name && first.is_settled_by_elements();
    Refiner { effects: &first.effects, within_bounds, needs_two_matches }
}
