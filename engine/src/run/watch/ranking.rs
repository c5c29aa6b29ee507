//! All matches of a rule, kept in its order. A random order is that of the ids, from which a draw picks.

use super::leads::Leads;
use super::{RANKING_COST, most_kept};
use crate::expr::Outcome;
use crate::graph::SortKey;
use crate::ids::Register;
use crate::pattern::{Matcher, Matches, Order, Plan, Search, compare_key};
use crate::rules::Rewrite;
use crate::run::apply::Applier;
use crate::value::Value;
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::cmp::Ordering;
use std::collections::hash_map::Entry::Occupied;
use std::ops::Range;
use std::rc::Rc;

/// One match. No two that are ranked have the same row, so the last field never decides.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    keys: Box<[Key]>,
    /// Its nodes and edges.
    row: Box<[u32]>,
    is_ranked: Cell<bool>,
}

/// The value of one key of the order, and whether that descends.
struct Key(Value, bool);

impl Ord for Key {
    fn cmp(&self, other: &Self) -> Ordering {
        compare_key(self.1, &self.0, &other.0)
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Key {}

/// A number that sorts as the keys do, or is level. It settles most comparisons without a look at them.
fn prefix(keys: &[Key]) -> u64 {
    match keys.first() {
        Some(Key(Value::Str(text), descending)) => {
            let start =
                u64::from_be_bytes(std::array::from_fn(|at| text.as_bytes().get(at).copied().unwrap_or(0)));
            if *descending { !start } else { start }
        }
        None | Some(Key(Value::List(_), _)) => 0,
        Some(Key(number, descending)) => SortKey { slot: 0, descending: *descending }.encode(number),
    }
}

pub(super) struct Ranking {
    /// The rule is applied once, and not under `all`, which orders its matches itself and tests the gluing later.
    is_for_one: bool,
    most: usize,
    /// Those that a row fills.
    registers: Range<usize>,
    /// Those of them that a lead can name.
    anchors: Vec<Register>,
    /// Each after its [`prefix`].
    sorted: indexset::BTreeSet<(u64, Rc<Entry>)>,
    /// The entries that have an element in a register. Some may be ranked no more.
    by_anchor: FxHashMap<(Register, u32), Vec<Rc<Entry>>>,
}

impl Ranking {
    /// `None` if that would take more than `allowance` candidates.
    pub fn build<'a>(
        applier: &mut Applier<'a>,
        rewrite: &'a Rewrite,
        is_for_one: bool,
        allowance: u64,
    ) -> Option<Self> {
        let (plan, graph) = (&rewrite.plan, applier.graph());
        let registers = plan.pattern.registers.start..plan.pattern.value_registers().start;
        let anchors = rewrite.anchored(graph.metamodel()).anchors().collect();
        let (sorted, by_anchor) = (indexset::BTreeSet::with_maximum_node_size(256), Default::default());
        let (mut ranking, search) = (
            Self { is_for_one, most: most_kept(graph), registers, anchors, sorted, by_anchor },
            plan.search(graph),
        );
        ranking.add_all(applier, rewrite, search, allowance).then_some(ranking)
    }

    /// Looks again at the matches that the leads lead to. False if it is of no more use.
    pub fn follow<'a>(&mut self, leads: &mut Leads<'a>, applier: &mut Applier<'a>) -> bool {
        let mut removed = 0;
        // All go before any comes back, so that a match which two leads lead to has the same keys both times.
        for lead in leads.all() {
            for entry in self.by_anchor.remove(&lead).into_iter().flatten().filter(|it| it.is_ranked.get()) {
                self.remove(entry);
                removed += 1;
            }
        }
        leads.spend(RANKING_COST * removed);
        while let Some((anchor, element)) = leads.last() {
            let before = applier.matcher.candidates;
            leads.pop();
            if let Some(search) = leads.bind(anchor, element, &mut applier.matcher.evaluator)
                && !self.add_all(applier, leads.rewrite, search, u64::MAX)
            {
                return false;
            }
            leads.spend(applier.matcher.candidates - before);
            if !leads.pay() {
                return false;
            }
        }
        true
    }

    fn remove(&mut self, entry: Rc<Entry>) {
        let ranked = (prefix(&entry.keys), entry);
        self.sorted.remove(&ranked);
        ranked.1.is_ranked.set(false);
        // Most lists have one entry, and would otherwise stay for as long as their elements.
        for &anchor in &self.anchors {
            let element = ranked.1.row[anchor.index() - self.registers.start];
            if let Occupied(list) = self.by_anchor.entry((anchor, element))
                && list.get().len() == 1
            {
                list.remove();
            }
        }
    }

    /// False if it cannot. If code fails, it is left to a plain search to say so.
    fn add_all<'a>(
        &mut self,
        applier: &mut Applier<'a>,
        rewrite: &'a Rewrite,
        search: &Search,
        allowance: u64,
    ) -> bool {
        let limit = applier.matcher.candidates.saturating_add(allowance);
        let mut add_all = || {
            let mut found = applier.matcher.first(search)?;
            while found && self.sorted.len() < self.most && applier.matcher.candidates <= limit {
                if (!self.is_for_one || applier.is_allowed(rewrite)?)
                    && !self.add(&mut applier.matcher, &rewrite.plan)?
                {
                    return Ok(false);
                }
                found = applier.matcher.next(search, search.last_choice)?;
            }
            Ok(!found)
        };
        add_all().unwrap_or_else(|unwind| {
            applier.matcher.evaluator.fault(unwind);
            false
        })
    }

    /// Adds the match in the registers. False if a key has no place in the order.
    fn add(&mut self, matcher: &mut Matcher, plan: &Plan) -> Outcome<bool> {
        let evaluator = &mut matcher.evaluator;
        let keys: Box<[Key]> = match &plan.pattern.order {
            Order::Keys(keys) if self.is_for_one => keys
                .iter()
                .map(|key| Ok(Key(key.value.get(evaluator)?, key.descending)))
                .collect::<Outcome<_>>()?,
            Order::Random if self.is_for_one => {
                let nodes = plan.pattern.own_nodes().map(|node| evaluator.node(node.register));
                nodes.map(|node| Key(Value::Str(evaluator.model.graph.alias(node)), false)).collect()
            }
            _ => Box::default(),
        };
        // A list with a NaN in it is before some lists, and level with others that are not level.
        if keys
            .iter()
            .any(|Key(value, _)| matches!(value, Value::List(_)) && value.partial_cmp(value).is_none())
        {
            return Ok(false);
        }
        let entry = Rc::new(Entry {
            keys,
            row: evaluator.registers[self.registers.clone()].into(),
            is_ranked: true.into(),
        });
        if self.sorted.insert((prefix(&entry.keys), entry.clone())) {
            for &anchor in &self.anchors {
                let list = self.by_anchor.entry((anchor, evaluator.registers[anchor.index()])).or_default();
                // A full list is cleared of old entries, and then has room for as many again as it keeps.
                if list.len() == list.capacity() {
                    list.retain(|it| it.is_ranked.get());
                    list.reserve_exact(list.len().max(1));
                }
                list.push(entry.clone());
            }
        }
        Ok(true)
    }

    /// Puts a match in the registers, with its values.
    fn load(&self, entry: &Entry, matcher: &mut Matcher, plan: &Plan) -> Outcome<()> {
        matcher.evaluator.registers[self.registers.clone()].copy_from_slice(&entry.row);
        if !plan.pattern.values.is_empty() {
            matcher.passes_again(plan)?;
        }
        Ok(())
    }

    pub fn matches(&self, matcher: &mut Matcher, plan: &Plan) -> Outcome<Matches> {
        self.matches_in(0..self.sorted.len(), matcher, plan)
    }

    fn matches_in(&self, ranks: Range<usize>, matcher: &mut Matcher, plan: &Plan) -> Outcome<Matches> {
        let mut matches = matcher.no_matches(plan);
        for (_, entry) in ranks.filter_map(|rank| self.sorted.get_index(rank)) {
            self.load(entry, matcher, plan)?;
            matches.push(&matcher.evaluator);
        }
        Ok(matches)
    }

    /// Puts the match that a plain search would take in the registers, by the same draw.
    pub fn take_first(&self, matcher: &mut Matcher, rewrite: &Rewrite) -> Outcome<bool> {
        let (plan, count) = (&rewrite.plan, self.sorted.len());
        let Some((_, first)) = self.sorted.first() else { return Ok(false) };
        if count == 1 || !matches!(plan.pattern.order, Order::Random) {
            return self.load(first, matcher, plan).map(|()| true);
        }
        if rewrite.component.is_some() {
            self.load_by_ids(0, matcher, plan)?;
        }
        matcher.evaluator.select_component(rewrite.component.as_ref())?;
        self.load_by_ids(matcher.evaluator.stream().choose(count), matcher, plan).map(|()| true)
    }

    /// Matches with the same nodes are in the order of their edges' positions, which no key holds.
    fn load_by_ids(&self, rank: usize, matcher: &mut Matcher, plan: &Plan) -> Outcome<()> {
        if let (true, Some((_, entry))) = (plan.pattern.edges.is_empty(), self.sorted.get_index(rank)) {
            return self.load(entry, matcher, plan);
        }
        let keys_at = |rank| self.sorted.get_index(rank).map(|(prefix, entry)| (prefix, &entry.keys));
        let is_level = |other: &usize| keys_at(*other) == keys_at(rank);
        let start = rank - (0..rank).rev().take_while(is_level).count();
        let level = self.matches_in(start..rank + (rank..).take_while(is_level).count(), matcher, plan)?;
        let sequence = matcher.by_ids(&plan.pattern, &level);
        matcher.load(&level, sequence[rank - start]);
        matcher.recycle(level);
        Ok(())
    }
}
