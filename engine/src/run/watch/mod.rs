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
mod ranking;

use super::apply::Applier;
use crate::expr::Outcome;
use crate::graph::Graph;
use crate::metamodel::Metamodel;
use crate::pattern::{Matches, Order, Search, Searches};
use crate::rules::{Rewrite, RuleSet};
use crate::value::Value;
use leads::Leads;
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

struct Watch<'a> {
    rewrite: &'a Rewrite,
    searches: &'a Searches,
    /// Any match will do.
    is_unordered: bool,
    /// It knows nothing of the matches.
    is_idle: bool,
    credit: u64,
    /// The credit that it needs for more than a plain search.
    price: u64,
    /// Those with which the rest was found.
    arguments: Vec<Value>,
    /// Matches that were collected and may have ended since, and the next of them.
    collected: Option<(Matches, usize)>,
    /// With these, each match is among the collected or the ranked ones, or a lead leads to it.
    leads: Option<Leads<'a>>,
    ranking: Option<Ranking>,
}

/// What a search has come to.
enum Found {
    /// A match, which is in the registers. There may be more.
    One,
    /// Matches, which are collected. There may be more.
    Some,
    /// All that there are, if any, are collected.
    All,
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
                .is_some_and(|(leads, ranking)| ranking.follow(leads, applier, at.is_multiple_of(2)))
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
            watch.ranking = Ranking::build(applier, watch.rewrite, at.is_multiple_of(2), watch.credit / 2);
            watch.price = 2 * std::mem::take(&mut watch.credit);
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
            (watch.credit, watch.price) = (0, leads.next_price());
            self.choose_topics(graph);
        }
    }

    fn choose_topics(&self, graph: &mut Graph) {
        graph.log_only(self.all.iter().flat_map(|watch| &watch.leads).flat_map(Leads::topics));
    }
}

impl<'a> Watch<'a> {
    fn new(rewrite: &'a Rewrite, is_all: bool, metamodel: &Metamodel) -> Self {
        let pattern = &rewrite.plan.pattern;
        Self {
            rewrite,
            searches: rewrite.searches_for_one(metamodel),
            is_unordered: !is_all && matches!(pattern.order, Order::Unspecified),
            is_idle: true,
            credit: 0,
            price: if rewrite.can_be_followed() { FIRST_PRICE } else { u64::MAX },
            arguments: Vec::new(),
            collected: None,
            leads: None,
            ranking: None,
        }
    }

    #[inline(always)]
    fn is_for(&self, arguments: &[Value]) -> bool {
        self.rewrite.plan.pattern.registers.start == 0 || self.arguments == arguments
    }

    /// Adds to its credit, and says whether that is enough.
    fn earn(&mut self, waste: u64, arguments: &[Value]) -> bool {
        if !self.is_for(arguments) {
            // Nothing that is found for one call would serve the next.
            (self.arguments, self.credit) = (arguments.to_vec(), 0);
            return false;
        }
        self.credit += waste;
        self.credit >= self.price
    }

    /// Collects the match in the registers and, as far as the credit goes, those after it. True if
    /// those are all.
    fn collect(&mut self, applier: &mut Applier<'a>, search: &Search) -> bool {
        let (rewrite, limit) = (self.rewrite, applier.matcher.candidates + 2 * self.credit);
        let mut matches = applier.matcher.no_matches(&rewrite.plan);
        let has_all = loop {
            matches.push(&applier.matcher.evaluator);
            match applier.next_allowed(rewrite, search) {
                Ok(true) if applier.matcher.candidates <= limit => {}
                Ok(more) => break !more,
                // The run may never come to the candidate at which the code fails.
                Err(unwind) => {
                    applier.matcher.evaluator.fault(unwind);
                    break false;
                }
            }
        };
        (self.collected, self.is_idle) = (Some((matches, 0)), false);
        has_all
    }

    /// Whether there is a match, if that is known without a plain search.
    #[inline(always)]
    fn take(&mut self, applier: &mut Applier<'a>) -> Outcome<Option<bool>> {
        loop {
            if self.collected.is_some() && self.take_collected(applier)? {
                return Ok(Some(true));
            }
            let Some(leads) = self.leads.as_mut().filter(|leads| leads.pay()) else { return Ok(None) };
            let Some((anchor, element)) = leads.last() else { return Ok(Some(false)) };
            let found = match leads.bind(anchor, element, &mut applier.matcher.evaluator) {
                Some(search) => self.search_from_anchor(applier, search)?,
                None => Found::All,
            };
            match (found, &mut self.leads) {
                (Found::One, _) => return Ok(Some(true)),
                (Found::All, Some(leads)) => leads.pop(),
                _ => {}
            }
        }
    }

    fn take_collected(&mut self, applier: &mut Applier<'a>) -> Outcome<bool> {
        while let Some((matches, next)) =
            self.collected.as_mut().filter(|(matches, next)| *next < matches.len())
        {
            applier.matcher.load(matches, *next);
            let holds =
                applier.matcher.holds_match(&self.rewrite.plan)? && applier.is_allowed(self.rewrite)?;
            // A match may outlast its use without any change that would lead to it again.
            *next += usize::from(!holds || self.leads.is_none());
            if holds {
                return Ok(true);
            }
        }
        self.collected.take().into_iter().for_each(|(matches, _)| applier.matcher.recycle(matches));
        Ok(false)
    }

    #[inline(always)]
    fn search_from_anchor(&mut self, applier: &mut Applier<'a>, search: &Search) -> Outcome<Found> {
        let before = applier.matcher.candidates;
        let found = applier.matcher.first(search)? && applier.skip_forbidden(self.rewrite, search)?;
        let cost = applier.matcher.candidates - before;
        if cost <= CHEAP {
            return Ok(if found { Found::One } else { Found::All });
        }
        self.credit += cost;
        let outcome = match found {
            false => Found::All,
            true if self.credit < self.price => Found::One,
            true => {
                let has_all = self.collect(applier, search);
                let spent = std::mem::take(&mut self.credit);
                self.price = if has_all { FIRST_PRICE } else { 2 * spent };
                if has_all { Found::All } else { Found::Some }
            }
        };
        self.leads.iter_mut().for_each(|leads| leads.spend(applier.matcher.candidates - before));
        Ok(outcome)
    }
}
