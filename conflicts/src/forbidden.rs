//! Finds in an overlap what an `unless` forbids.

use crate::facts::Tests;
use crate::overlap::{Frame, Origin, Overlap, Slot};
use crate::uses::When;
use crate::values::{Test, passing};
use graphwright_engine::ids::Register;
use graphwright_engine::pattern::Pattern;
use graphwright_engine::value::Type;

/// How many candidates one search tries. To miss a match only loses precision.
const PATIENCE: usize = 2000;

/// If the overlap has something forbidden before the first step: the pairs of elements of which one must be
/// a single element, so that injectivity keeps the `unless` from matching.
pub fn escapes(overlap: &Overlap<'_>, known: &Tests) -> Option<Vec<[Slot; 2]>> {
    let before = overlap.placed.iter().filter(|placed| placed.when != When::After);
    let conditions = before.flat_map(|placed| placed.pattern.conditions.iter().map(move |it| (placed, it)));
    conditions.filter(|(_, condition)| !condition.must_match).find_map(|(placed, condition)| {
        let pattern = &condition.plan.pattern;
        let is_plain = pattern.values.is_empty() && pattern.conditions.is_empty() && pattern.paths.is_empty();
        let tests = pattern.filters.iter().map(|filter| Test::of(filter, overlap.metamodel));
        let tests = is_plain.then(|| tests.collect::<Option<_>>())??;
        let mut frame: Frame =
            placed.frame.iter().map(|slot| slot.map(|slot| overlap.element(slot))).collect();
        frame.resize(pattern.registers.end, None);
        Search { overlap, known, pattern, tests, patience: PATIENCE }.extend(frame)
    })
}

struct Search<'a> {
    overlap: &'a Overlap<'a>,
    known: &'a Tests,
    pattern: &'a Pattern,
    tests: Vec<(Register, Test)>,
    patience: usize,
}

impl Search<'_> {
    fn extend(&mut self, frame: Frame) -> Option<Vec<[Slot; 2]>> {
        self.patience = self.patience.checked_sub(1)?;
        let (overlap, pattern, at) =
            (self.overlap, self.pattern, |register: Register| frame[register.index()]);
        let pairs: Vec<_> = pattern.distinct.iter().filter_map(|&[a, b]| Some([at(a)?, at(b)?])).collect();
        if pairs.iter().any(|[a, b]| a == b) || !self.is_sure(&frame) {
            return None;
        }
        let mut old = overlap.elements().filter(|(_, item)| item.origin == Origin::Old);
        let with = |bindings: &[(Register, Slot)]| {
            let mut frame = frame.clone();
            let mut bind =
                |&(register, slot): &(Register, _)| *frame[register.index()].get_or_insert(slot) == slot;
            bindings.iter().all(&mut bind).then_some(frame)
        };
        if let Some(edge) = pattern.edges.iter().find(|edge| at(edge.register).is_none()) {
            old.filter(|(_, item)| item.ty == Type::Edge(edge.ty)).find_map(|(slot, _)| {
                let [source, target] = overlap.ends(slot)?;
                self.extend(with(&[(edge.register, slot), (edge.ends[0], source), (edge.ends[1], target)])?)
            })
        } else if let Some(node) = pattern.nodes.iter().find(|node| at(node.register).is_none()) {
            old.find_map(|(slot, _)| self.extend(with(&[(node.register, slot)])?))
        } else {
            Some(pairs)
        }
    }

    /// Whether the elements found so far have the types and pass the tests in every graph.
    fn is_sure(&self, frame: &Frame) -> bool {
        let has_type =
            |slot, wanted| matches!(self.overlap.item(slot).ty, Type::Node(types) if types.is_subset(wanted));
        let passes = |slot, test: &Test| {
            let mut tests = self.known.get(&(slot, test.attribute)).cloned().unwrap_or_default();
            tests.push(test.negated());
            passing(&self.overlap.metamodel[test.attribute], &tests).next().is_none()
        };
        self.pattern
            .nodes
            .iter()
            .all(|node| frame[node.register.index()].is_none_or(|at| has_type(at, node.types)))
            && self.tests.iter().all(|(holder, test)| frame[holder.index()].is_none_or(|at| passes(at, test)))
    }
}
