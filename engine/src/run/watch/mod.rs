//! Finds the matches of a rule that a program calls again and again, without passing the same failures
//! at each call.
//!
//! A rule is searched for in the plain way for as long as that is cheap. What dearer searches waste is
//! its credit, which pays for one of two things, so neither costs more than a few times the waste:
//!
//! 1. A search goes on past its match, and later calls take the matches that it has collected.
//! 2. Once a search has seen all matches, only what changes is looked at: see [`leads`]. A rule with
//!    an order, or under `all`, then keeps its exact set of matches: see [`ranking`].
//!
//! Work is counted in candidates and not in time, so every run and both back ends decide alike.

mod leads;
mod one_rule;
mod ranking;

use super::apply::Applier;
use crate::expr::Outcome;
use crate::graph::Graph;
use crate::metamodel::Metamodel;
use crate::pattern::Matches;
use crate::rules::RuleSet;
use crate::value::Value;
use leads::Leads;
use one_rule::Watch;
use ranking::Ranking;

/// A search that tries no more candidates than this, for each match that is used, wastes nothing.
const CHEAP: u64 = 16;
/// The credit that a rule needs at first.
const FIRST_PRICE: u64 = 64;
/// How many candidates it costs to put a match in a ranking, for each that found it.
const RANKING_COST: u64 = 4;
/// The log is cut when it has grown by at least this many entries.
const LOG_SLACK: usize = 1024;

/// A watch for each rule as it is applied once, and one for it under `all`.
pub(super) struct Watches<'a> {
    all: Vec<Watch<'a>>,
    /// The length of the log at which it is cut.
    log_limit: usize,
}

/// The most matches of one rule that are kept, so that memory follows the size of the graph.
fn most_kept(graph: &Graph) -> usize {
    10_000 + 4 * graph.size() as usize
}

impl<'a> Watches<'a> {
    pub fn new(rules: &'a RuleSet, metamodel: &Metamodel) -> Self {
        let rewrites = rules.rules.values().map(|rule| &rule.rewrite);
        let all =
            rewrites.flat_map(|rewrite| [false, true].map(|is_all| Watch::new(rewrite, is_all, metamodel)));
        Self { all: all.collect(), log_limit: LOG_SLACK }
    }

    /// Finds the match at which a rule is applied. Its `arguments`, if it has parameters, are in the registers already.
    #[inline(always)]
    pub fn find(&mut self, rule: usize, applier: &mut Applier<'a>, arguments: &[Value]) -> Outcome<bool> {
        let watch = &self.all[2 * rule];
        if !watch.is_idle {
            return self.find_again(2 * rule, applier, arguments);
        }
        let (before, search) = (applier.matcher.candidates, watch.searches.cheapest(applier.graph()));
        let found = match watch.is_unordered {
            true => applier.matcher.first(search)? && applier.skip_forbidden(watch.rewrite, search)?,
            false => applier.find(watch.rewrite)?,
        };
        match applier.matcher.candidates - before {
            ..=CHEAP => Ok(found),
            cost => self.after_dear_search(2 * rule, applier, arguments, found, cost),
        }
    }

    /// Finds all matches of a rule, in its order.
    pub fn find_all(
        &mut self,
        rule: usize,
        applier: &mut Applier<'a>,
        arguments: &[Value],
    ) -> Outcome<Matches> {
        let (at, rewrite) = (2 * rule + 1, self.all[2 * rule].rewrite);
        let matches = if self.is_ranked(at, applier, arguments)
            && let Some(ranking) = &self.all[at].ranking
        {
            ranking.matches(&mut applier.matcher, &rewrite.plan)?
        } else {
            let before = applier.matcher.candidates;
            let matches = applier.matcher.find_unordered(&rewrite.plan)?;
            let cost = applier.matcher.candidates - before;
            let waste = cost.saturating_sub(CHEAP * (matches.len() as u64 + 1));
            if waste > 0 && self.all[at].earn(waste, arguments) {
                self.start_ranking(at, applier, cost);
            }
            matches
        };
        applier.matcher.arrange(&rewrite.plan, rewrite.component.as_ref(), matches)
    }

    /// To be called every so often.
    #[inline(always)]
    pub fn limit_log(&mut self, graph: &mut Graph) {
        if graph.log().len() > self.log_limit {
            self.cut_log(graph);
        }
    }

    /// Drops what all have read, and the watches that lag too far behind to gain from catching up.
    #[cold]
    fn cut_log(&mut self, graph: &mut Graph) {
        let length = graph.log().len();
        for at in 0..self.all.len() {
            if self.all[at].leads.as_ref().is_some_and(|leads| leads.lags(length)) {
                self.stop_following(at, graph);
            }
        }
        let leads: Vec<_> = self.all.iter_mut().flat_map(|watch| &mut watch.leads).collect();
        let read = leads.iter().map(|leads| leads.read).min().unwrap_or(length);
        leads.into_iter().for_each(|leads| leads.read -= read);
        graph.shorten_log(read);
        self.log_limit = (length - read) * 5 / 4 + LOG_SLACK;
    }

    #[inline(never)]
    fn after_dear_search(
        &mut self,
        at: usize,
        applier: &mut Applier<'a>,
        arguments: &[Value],
        found: bool,
        cost: u64,
    ) -> Outcome<bool> {
        let watch = &mut self.all[at];
        if !watch.earn(cost - CHEAP, arguments) {
            return Ok(found);
        }
        let (rewrite, before) = (watch.rewrite, applier.matcher.candidates);
        let mut taken = applier.matcher.no_matches(&rewrite.plan);
        taken.push(&applier.matcher.evaluator);
        if watch.is_unordered {
            let search = watch.searches.cheapest(applier.graph());
            let has_all = !found || watch.collect(applier, search);
            let worth = cost + applier.matcher.candidates - before;
            (watch.credit, watch.price) = (0, worth.max(watch.price));
            if has_all {
                self.start_following(at, applier, worth);
            }
        } else {
            self.start_ranking(at, applier, cost);
        }
        applier.matcher.load(&taken, 0);
        applier.matcher.recycle(taken);
        Ok(found)
    }

    #[inline(never)]
    fn find_again(&mut self, at: usize, applier: &mut Applier<'a>, arguments: &[Value]) -> Outcome<bool> {
        if self.all[at].is_unordered {
            if self.is_up_to_date(at, applier, arguments)
                && let Some(found) = self.all[at].take(applier)?
            {
                return Ok(found);
            }
        } else if self.is_ranked(at, applier, arguments)
            && let Some(ranking) = &self.all[at].ranking
        {
            return ranking.take_first(&mut applier.matcher, self.all[at].rewrite);
        }
        self.stop_following(at, &mut applier.matcher.evaluator.model.graph);
        self.find(at / 2, applier, arguments)
    }

    /// Turns the changes since the last call into leads. False if what the watch knows is of no use now.
    #[inline(always)]
    fn is_up_to_date(&mut self, at: usize, applier: &Applier<'a>, arguments: &[Value]) -> bool {
        let watch = &mut self.all[at];
        if !watch.is_for(arguments) {
            watch.collected = None;
            return false;
        }
        watch.leads.as_mut().is_none_or(|leads| leads.catch_up(&applier.matcher.evaluator))
    }

    /// Whether it has a ranking, which is then exact.
    fn is_ranked(&mut self, at: usize, applier: &mut Applier<'a>, arguments: &[Value]) -> bool {
        if self.all[at].is_idle {
            return false;
        }
        let is_ranked = self.is_up_to_date(at, applier, arguments) && {
            let Watch { leads, ranking, .. } = &mut self.all[at];
            leads
                .as_mut()
                .zip(ranking.as_mut())
                .is_some_and(|(leads, ranking)| ranking.follow(leads, applier))
        };
        if !is_ranked {
            self.stop_following(at, &mut applier.matcher.evaluator.model.graph);
        }
        is_ranked
    }

    /// `cost` is that of the last plain search.
    fn start_ranking(&mut self, at: usize, applier: &mut Applier<'a>, cost: u64) {
        let (watch, before) = (&mut self.all[at], applier.matcher.candidates);
        if watch.credit >= RANKING_COST * cost
            && !watch.rewrite.anchored(applier.graph().metamodel()).triggers.is_opaque
        {
            watch.ranking = Ranking::build(applier, watch.rewrite, !watch.is_all, watch.credit / 2);
            watch.price = 4 * std::mem::take(&mut watch.credit);
            if watch.ranking.is_some() {
                self.start_following(at, applier, RANKING_COST * (applier.matcher.candidates - before));
            }
        }
    }

    /// `worth` is what it costs to find all matches afresh.
    fn start_following(&mut self, at: usize, applier: &mut Applier<'a>, worth: u64) {
        let (watch, graph) = (&mut self.all[at], &mut applier.matcher.evaluator.model.graph);
        if !watch.rewrite.anchored(graph.metamodel()).triggers.is_opaque {
            watch.leads = Some(Leads::new(watch.rewrite, graph, worth, !watch.is_unordered));
            (watch.is_idle, watch.price) = (false, FIRST_PRICE);
            self.choose_topics(graph);
        }
    }

    #[inline(never)]
    fn stop_following(&mut self, at: usize, graph: &mut Graph) {
        let watch = &mut self.all[at];
        (watch.is_idle, watch.ranking) = (watch.collected.is_none(), None);
        if let Some(leads) = watch.leads.take() {
            (watch.credit, watch.price) = (0, watch.price_after(&leads));
            self.choose_topics(graph);
        }
    }

    fn choose_topics(&self, graph: &mut Graph) {
        graph.log_only(self.all.iter().flat_map(|watch| &watch.leads).flat_map(Leads::topics));
    }
}
