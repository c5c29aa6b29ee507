//! Finds the nearest match: clause by clause, it keeps each one with which there is still a match.

use super::clauses::{Clause, around_last, in_order, restricted};
use super::probe::{Answer, Probe};
use crate::pattern::Pattern;

pub(super) struct Nearest {
    /// By register: whether the match has it.
    pub bound: Vec<bool>,
    /// The clauses that leave no match, and then those for which the search was too long or failed.
    pub rejected: Vec<Rejected>,
    /// Some clauses were not tried, as they need what a rejected one binds.
    pub has_untried: bool,
}

pub(super) struct Rejected {
    pub clause: Clause,
    /// No match of the clauses before it passes it.
    pub is_certain: bool,
}

impl Probe<'_> {
    /// Leaves the nearest match in the registers, where it takes the outer variables from.
    pub(super) fn nearest(&mut self, pattern: &Pattern) -> Nearest {
        let mut bound: Vec<_> = (0..pattern.registers.end).map(|at| at < pattern.registers.start).collect();
        pattern.nodes.iter().for_each(|node| bound[node.register.index()] = false);
        let (mut waiting, mut kept, mut rejected) = (in_order(pattern), Vec::new(), Vec::new());
        while let Some(at) = waiting.iter().position(|clause| clause.is_ready(pattern, &bound)) {
            let clause = waiting.remove(at);
            kept.push(clause);
            match self.try_last(pattern, &kept) {
                Answer::Yes => clause.registers(pattern).iter().for_each(|it| bound[it.index()] = true),
                answer => {
                    kept.pop();
                    rejected.push(Rejected { clause, is_certain: matches!(answer, Answer::No) });
                }
            }
        }
        self.search(restricted(pattern, &kept));
        rejected.sort_by_key(|it| !it.is_certain);
        Nearest { bound, rejected, has_untried: !waiting.is_empty() }
    }

    /// A part with no match is searched alone, and not again for each match of the other parts.
    fn try_last(&mut self, pattern: &Pattern, clauses: &[Clause]) -> Answer {
        let part = around_last(pattern, clauses);
        if part.len() < clauses.len() && matches!(self.search(restricted(pattern, &part)), Answer::No) {
            return Answer::No;
        }
        self.search(restricted(pattern, clauses))
    }
}
