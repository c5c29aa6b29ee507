//! `all: Rule`, in each sequence that the rule's order leaves open.

use super::machine::{Machine, Options};
use super::walk::{Run, Walker};
use crate::state::Codec;
use graphwright_engine::rules::Call;
use graphwright_engine::text::Result;
use graphwright_engine::value::Value;

/// Up to so many sequences are all followed. Of more, samples are compared first.
const MOST_FOLLOWED: usize = 120;
/// How many places the samples start from. Each goes forwards, and backwards.
const MOST_STARTS: usize = 16;

/// One `all` whose matches have been found.
struct Round<'r> {
    call: &'r Call,
    arguments: &'r [Value],
    matches: Options,
    /// The matches that tie, group by group.
    groups: Vec<Vec<usize>>,
}

impl Round<'_> {
    /// Loads a match, and tells whether it still holds.
    fn holds(&self, index: usize, machine: &mut Machine<'_>) -> Result<bool> {
        let rule = &machine.rules.rules[self.call.callee];
        machine.load(&self.matches, index);
        let applier = &mut machine.applier;
        if !applier.arguments_survive(self.arguments, &rule.parameters) {
            return Ok(false);
        }
        let holds = applier
            .match_survives(&rule.rewrite.plan)
            .and_then(|it| Ok(it && applier.is_allowed(&rule.rewrite)?));
        holds.map_err(|unwind| machine.fault(unwind, self.call.callee))
    }

    fn apply_in_turn(&self, sequence: impl Iterator<Item = usize>, machine: &mut Machine<'_>) -> Result<()> {
        machine.applier.births.watch(self.matches.len() > 1);
        for index in sequence {
            machine.look_at_interrupt()?;
            if self.holds(index, machine)? {
                machine.apply(self.call.callee)?;
            }
        }
        Ok(())
    }
}

impl<'a> Walker<'a> {
    pub(super) fn apply_everywhere(
        &mut self,
        call: &Call,
        arguments: &[Value],
        run: &mut Run,
        machine: &mut Machine<'a>,
        codec: Option<&mut Codec<'_>>,
    ) -> Result<()> {
        machine.bind(call.callee, arguments);
        let (matches, mut indexes) = (machine.matches(call.callee)?, 0..);
        let ties = matches.sequence.chunk_by(|a, b| a.0 == b.0);
        let groups: Vec<Vec<_>> = ties.map(|ties| indexes.by_ref().take(ties.len()).collect()).collect();
        let sequences = groups.iter().flat_map(|group| 1..=group.len()).fold(1, usize::saturating_mul);
        let round = Round { call, arguments, matches, groups };
        let mut takes_one = sequences == 1 || !machine.branches(call.callee);
        if !takes_one && sequences > MOST_FOLLOWED {
            let codec = codec.filter(|_| run.script.is_new());
            let agree = codec.map_or(Ok(false), |codec| self.samples_agree(&round, run, machine, codec))?;
            takes_one = run.script.remember(agree);
        }
        if takes_one {
            round.apply_in_turn(0..round.matches.len(), machine)?;
        } else {
            self.apply_as_chosen(&round, run, machine)?;
        }
        machine.applier.births.watch(false);
        Ok(())
    }

    fn apply_as_chosen(&mut self, round: &Round<'_>, run: &mut Run, machine: &mut Machine<'a>) -> Result<()> {
        machine.applier.births.watch(true);
        for group in &round.groups {
            let mut left = group.clone();
            while !left.is_empty() {
                let mut holding = Vec::new();
                for &index in &left {
                    self.spend(machine)?;
                    holding.extend(round.holds(index, machine)?.then_some(index));
                }
                if holding.is_empty() {
                    break;
                }
                let index = holding[run.script.choose(holding.len())];
                round.holds(index, machine)?;
                machine.apply(round.call.callee)?;
                // A match that failed before and holds now may have had its turn then, or have it still.
                for other in std::mem::take(&mut left).into_iter().filter(|&other| other != index) {
                    let has_returned = !holding.contains(&other) && round.holds(other, machine)?;
                    left.extend((!has_returned || run.script.choose(2) == 0).then_some(other));
                }
            }
        }
        Ok(())
    }

    /// Whether the sequences that start at some places, and go either way round, all end in one state.
    fn samples_agree(
        &mut self,
        round: &Round<'_>,
        run: &Run,
        machine: &mut Machine<'a>,
        codec: &mut Codec<'_>,
    ) -> Result<bool> {
        let (starts, mut first) =
            (round.groups.iter().map(Vec::len).max().unwrap_or(1).min(MOST_STARTS), None);
        for (start, is_backwards) in (0..starts).flat_map(|start| [(start, false), (start, true)]) {
            let sequence = round.groups.iter().flat_map(|group| {
                let mut group = group.clone();
                let by = start * group.len() / starts;
                group.rotate_left(by);
                if is_backwards {
                    group.reverse();
                }
                group
            });
            let (undo, mut state) = (machine.begin(), Vec::new());
            let applied = round.apply_in_turn(sequence, machine);
            run.control.write(&self.liveness, &machine.evaluator().model.graph, codec, &mut self.extra);
            codec.encode(machine.evaluator(), &self.extra, &mut state);
            machine.undo(undo);
            applied?;
            if *first.get_or_insert_with(|| state.clone()) != state {
                return Ok(false);
            }
        }
        let name = machine.name(round.call.callee);
        let doubt = round
            .call
            .span
            .error(format!("only some sequences of the matches of `{name}` were tried, and they agreed"));
        machine.doubts.add_gap(doubt.with_hint("an `order` without ties leaves one sequence"));
        Ok(true)
    }
}
