//! What is known of the matches of one rule, and how it takes any of them without a plain search.

use super::leads::Leads;
use super::ranking::Ranking;
use super::{CHEAP, FIRST_PRICE, most_kept};
use crate::expr::Outcome;
use crate::ids::Register;
use crate::metamodel::Metamodel;
use crate::pattern::{Matches, Order, Search, Searches};
use crate::rules::Rewrite;
use crate::run::apply::Applier;
use crate::value::Value;

pub(super) struct Watch<'a> {
    pub rewrite: &'a Rewrite,
    pub searches: &'a Searches,
    pub is_all: bool,
    /// Any match will do.
    pub is_unordered: bool,
    /// It knows nothing of the matches.
    pub is_idle: bool,
    pub credit: u64,
    /// The credit that it needs for more than a plain search.
    pub price: u64,
    /// How often in a row it was followed in vain, which raises the price.
    failures: u32,
    /// How many of the collected matches it has taken.
    taken: usize,
    /// Those with which the rest was found.
    arguments: Vec<Value>,
    /// Matches that were collected and may have ended since, and the next of them.
    pub collected: Option<(Matches, usize)>,
    /// With these, each match is among the collected or the ranked ones, or a lead leads to it.
    pub leads: Option<Leads<'a>>,
    pub ranking: Option<Ranking>,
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

impl<'a> Watch<'a> {
    pub fn new(rewrite: &'a Rewrite, is_all: bool, metamodel: &Metamodel) -> Self {
        let pattern = &rewrite.plan.pattern;
        Self {
            rewrite,
            searches: rewrite.searches_for_one(metamodel),
            is_all,
            is_unordered: !is_all && matches!(pattern.order, Order::Unspecified),
            is_idle: true,
            credit: 0,
            price: if rewrite.can_be_followed() { FIRST_PRICE } else { u64::MAX },
            failures: 0,
            taken: usize::MAX,
            arguments: Vec::new(),
            collected: None,
            leads: None,
            ranking: None,
        }
    }

    #[inline(always)]
    pub fn is_for(&self, arguments: &[Value]) -> bool {
        self.rewrite.plan.pattern.registers.start == 0 || self.arguments == arguments
    }

    /// The credit that it needs to be followed again, once these leads are given up.
    pub fn price_after(&mut self, leads: &Leads<'_>) -> u64 {
        let (worth, has_gained) = leads.balance();
        self.failures = if has_gained { 0 } else { (self.failures + 1).min(8) };
        FIRST_PRICE + worth.saturating_mul(8u64.pow(self.failures))
    }

    /// Adds to its credit, and says whether that is enough.
    pub fn earn(&mut self, waste: u64, arguments: &[Value]) -> bool {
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
    pub fn collect(&mut self, applier: &mut Applier<'a>, search: &Search) -> bool {
        // Where each match has ended the others, it is hardly worth looking further.
        let allowance = if std::mem::take(&mut self.taken) > 2 { 2 * self.credit } else { self.credit / 4 };
        let (rewrite, limit, most) =
            (self.rewrite, applier.matcher.candidates + allowance, most_kept(applier.graph()));
        let mut matches = applier.matcher.no_matches(&rewrite.plan);
        let has_all = loop {
            matches.push(&applier.matcher.evaluator);
            match applier.next_allowed(rewrite, search) {
                Ok(true) if applier.matcher.candidates <= limit && matches.len() < most => {}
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
    pub fn take(&mut self, applier: &mut Applier<'a>) -> Outcome<Option<bool>> {
        loop {
            if self.collected.is_some() && self.take_collected(applier)? {
                return Ok(Some(true));
            }
            let Some(leads) = self.leads.as_mut().filter(|leads| leads.pay()) else { return Ok(None) };
            let Some((anchor, element)) = leads.last() else { return Ok(Some(false)) };
            let found = match leads.bind(anchor, element, &mut applier.matcher.evaluator) {
                Some(search) => self.search_from_anchor(applier, anchor, search)?,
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
                self.taken += 1;
                return Ok(true);
            }
        }
        self.collected.take().into_iter().for_each(|(matches, _)| applier.matcher.recycle(matches));
        Ok(false)
    }

    #[inline(always)]
    fn search_from_anchor(
        &mut self,
        applier: &mut Applier<'a>,
        anchor: Register,
        search: &Search,
    ) -> Outcome<Found> {
        let before = applier.matcher.candidates;
        let found = applier.matcher.first(search)? && applier.skip_forbidden(self.rewrite, search)?;
        let cost = applier.matcher.candidates - before;
        self.leads.iter_mut().for_each(|leads| leads.rate(anchor, cost > CHEAP));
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
        if let Some(leads) = &mut self.leads {
            leads.spend(applier.matcher.candidates - before);
            if !matches!(outcome, Found::All) {
                leads.defer();
            }
        }
        Ok(outcome)
    }
}
