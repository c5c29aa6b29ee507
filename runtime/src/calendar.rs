//! A priority queue by time whose operations usually take constant time.
//!
//! Time is cut into days, so short that each has about one entry, and 64 days are a week. The
//! entries of this week are kept sorted. Those of the weeks to come hang unsorted from their days.
//! What fits neither goes to a heap, so no distribution of times costs more than a logarithm.
//! Once such detours have cost as much as a new calendar would, the days get another length.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

pub trait Entry: Copy {
    fn time(&self) -> f64;

    /// By time, and at equal times by anything else.
    fn precedes(&self, other: &Self) -> bool;
}

/// Orders entries so that the first is the greatest.
struct Urgency<E>(E);

impl<E: Entry> Ord for Urgency<E> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.precedes(&other.0).cmp(&other.0.precedes(&self.0))
    }
}

impl<E: Entry> PartialOrd for Urgency<E> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<E: Entry> PartialEq for Urgency<E> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<E: Entry> Eq for Urgency<E> {}

const WEEK: usize = u64::BITS as usize;
const FEWEST_DAYS: usize = 4096;
/// So few entries are best kept in one sorted list.
const FEW: usize = 12;
/// How many entries an insertion may move.
const REACH: usize = 64;
const BATCH: usize = 128;
/// So many nodes are likely to stay in the cache.
const CACHED: usize = 10_000;
/// In place of a link: the end of a day, and a node that is not in use.
const END: u32 = u32::MAX;
const UNUSED: u32 = u32::MAX - 1;

#[derive(Clone, Copy)]
struct Node<E> {
    entry: E,
    next: u32,
}

pub struct Calendar<E> {
    /// The entries up to the end of this week, with the first of all at the end.
    sorted: Vec<E>,
    /// Those of them that came too late to be sorted in cheaply.
    latecomers: BinaryHeap<Urgency<E>>,
    /// Entries for the ring, with their days. Hanging them together lets their cache misses overlap.
    arrivals: Vec<(E, i64)>,
    /// The first node of each day, in a ring whose length is a power of two.
    days: Vec<u32>,
    /// For each week of the ring, a bit for each day that has entries.
    weeks: Vec<u64>,
    nodes: Vec<Node<E>>,
    unused: Vec<u32>,
    /// The entries beyond the ring.
    distant: BinaryHeap<Urgency<E>>,
    this_week: i64,
    origin: f64,
    days_per_unit: f64,
    /// How many more detours the present length of a day may cause.
    patience: isize,
}

impl<E: Entry> Default for Calendar<E> {
    fn default() -> Self {
        Self {
            sorted: Vec::new(),
            latecomers: BinaryHeap::new(),
            arrivals: Vec::new(),
            days: Vec::new(),
            weeks: Vec::new(),
            nodes: Vec::new(),
            unused: Vec::new(),
            distant: BinaryHeap::new(),
            this_week: 0,
            origin: 0.0,
            days_per_unit: 0.0,
            patience: 0,
        }
    }
}

impl<E: Entry> Calendar<E> {
    #[inline(always)]
    pub fn push(&mut self, entry: E) {
        if self.days.is_empty() && self.sorted.len() < FEW {
            return sort_in_among_few(&mut self.sorted, entry);
        }
        let day = self.day_of(&entry);
        if !self.is_in_ring(day) {
            return self.push_outside_ring(day, entry);
        }
        self.arrivals.push((entry, day));
        if self.arrivals.len() == BATCH {
            self.hang_arrivals();
        }
    }

    #[inline(always)]
    pub fn first(&mut self) -> Option<E> {
        if self.sorted.is_empty() && !self.days.is_empty() {
            self.begin_next_week();
        }
        self.sorted.last().copied()
    }

    /// Removes the entry that [`Calendar::first`] has just given.
    #[inline(always)]
    pub fn remove_first(&mut self) {
        self.sorted.pop();
        if !self.latecomers.is_empty() {
            self.admit_latecomer();
        }
    }

    /// Some of the first entries, in their order: those that are sorted already.
    pub fn upcoming(&self) -> impl Iterator<Item = E> {
        self.sorted.iter().rev().copied()
    }

    /// In no particular order.
    pub fn entries(&self) -> impl Iterator<Item = E> {
        let in_ring = self.nodes.iter().filter(|node| node.next != UNUSED).map(|node| node.entry);
        let in_heaps = self.latecomers.iter().chain(&self.distant).map(|entry| entry.0);
        let arrivals = self.arrivals.iter().map(|&(entry, _)| entry);
        self.sorted.iter().copied().chain(arrivals).chain(in_ring).chain(in_heaps)
    }

    #[inline(always)]
    fn day_of(&self, entry: &E) -> i64 {
        ((entry.time() - self.origin) * self.days_per_unit) as i64
    }

    #[inline(always)]
    fn weeks_until(&self, day: i64) -> i64 {
        day.div_euclid(WEEK as i64) - self.this_week
    }

    #[inline(always)]
    fn is_in_ring(&self, day: i64) -> bool {
        ((self.weeks_until(day) - 1) as u64) < self.weeks.len() as u64
    }

    #[inline(never)]
    fn hang_arrivals(&mut self) {
        let Self { arrivals, nodes, unused, .. } = self;
        for &(entry, _) in arrivals.iter().skip(unused.len()) {
            unused.push(nodes.len() as u32);
            nodes.push(Node { entry, next: UNUSED });
        }
        let (days, weeks, nodes) = (&mut self.days[..], &mut self.weeks[..], &mut nodes[..]);
        let taken = unused.drain(unused.len() - arrivals.len()..);
        for ((entry, day), index) in arrivals.drain(..).zip(taken) {
            nodes[index as usize] = Node { entry, next: hang(days, weeks, index, day) };
        }
    }

    #[inline(never)]
    fn push_outside_ring(&mut self, day: i64, entry: E) {
        if self.weeks_until(day) > 0 {
            self.distant.push(Urgency(entry));
            self.patience -= 1;
        } else if self.sorted.len().checked_sub(REACH).is_some_and(|far| self.sorted[far].precedes(&entry)) {
            self.latecomers.push(Urgency(entry));
            self.patience -= 1;
        } else {
            self.patience -= (sort_in(&mut self.sorted, entry) / FEW) as isize;
        }
        if self.patience < 0 {
            self.redraw();
        }
    }

    #[inline(never)]
    fn admit_latecomer(&mut self) {
        if let Some(&Urgency(late)) = self.latecomers.peek()
            && self.sorted.last().is_none_or(|first| late.precedes(first))
        {
            self.latecomers.pop();
            self.sorted.push(late);
        }
    }

    /// Moves on to the next week that has entries, if there is one, and sorts them.
    #[inline(never)]
    fn begin_next_week(&mut self) {
        self.hang_arrivals();
        if self.patience < 0 {
            self.redraw();
        }
        while self.sorted.is_empty() {
            let next_distant = self.distant.peek().map(|first| self.weeks_until(self.day_of(&first.0)));
            match (self.nodes.len() > self.unused.len(), next_distant) {
                (true, _) => self.this_week += 1,
                (false, Some(weeks)) => self.this_week += weeks,
                (false, None) => return,
            }
            let mut is_crowded = self.take_week();
            while let Some(&Urgency(entry)) = self.distant.peek()
                && self.weeks_until(self.day_of(&entry)) <= 0
            {
                self.distant.pop();
                is_crowded = gather(&mut self.sorted, entry, is_crowded);
            }
            if is_crowded {
                self.sorted.sort_unstable_by_key(|&entry| Urgency(entry));
                self.patience -= self.sorted.len() as isize;
            }
            self.patience -= isize::from(self.sorted.is_empty());
        }
    }

    /// Empties the days of this week, last day first. True if that has left them unsorted.
    #[inline(always)]
    fn take_week(&mut self) -> bool {
        let week = self.this_week as usize & self.weeks.len().wrapping_sub(1);
        let (mut busy_days, mut is_crowded) = (self.weeks.get_mut(week).map_or(0, std::mem::take), false);
        if self.nodes.len() > CACHED && busy_days != 0 {
            self.touch_week(week);
        }
        while let Some(day) = busy_days.checked_ilog2() {
            busy_days ^= 1 << day;
            let mut index = std::mem::replace(&mut self.days[week * WEEK + day as usize], END);
            while let Some(node) = self.nodes.get_mut(index as usize) {
                self.unused.push(index);
                index = std::mem::replace(&mut node.next, UNUSED);
                is_crowded = gather(&mut self.sorted, node.entry, is_crowded);
            }
        }
        is_crowded
    }

    /// Reads the first three nodes of each day without a branch, so that their cache misses overlap.
    #[inline(never)]
    fn touch_week(&self, week: usize) {
        let mut links = [END; WEEK];
        links.copy_from_slice(&self.days[week * WEEK..][..WEEK]);
        let mut count = WEEK;
        for _ in 0..3 {
            for at in 0..std::mem::take(&mut count) {
                links[count] = links[at];
                count += usize::from(links[at] != END);
            }
            links[..count].iter_mut().for_each(|link| *link = self.nodes[*link as usize].next);
        }
        std::hint::black_box(links);
    }

    /// Fits the ring to the entries: the first quarter of them get a sixteenth of it.
    #[cold]
    fn redraw(&mut self) {
        self.hang_arrivals();
        self.nodes.retain(|node| node.next != UNUSED);
        let in_heaps =
            std::mem::take(&mut self.latecomers).into_iter().chain(std::mem::take(&mut self.distant));
        let outside = std::mem::take(&mut self.sorted).into_iter().chain(in_heaps.map(|entry| entry.0));
        self.nodes.extend(outside.map(|entry| Node { entry, next: END }));
        self.unused.clear();

        let count = self.nodes.len();
        let length = if count > FEW { (2 * count).next_power_of_two().max(FEWEST_DAYS) } else { 0 };
        self.days.clear();
        self.days.resize(length, END);
        self.weeks.clear();
        self.weeks.resize(length / WEEK, 0);
        let mut sample: Vec<_> =
            self.nodes.iter().step_by(count / 256 + 1).map(|node| node.entry.time()).collect();
        self.origin = self.nodes.iter().map(|node| node.entry.time()).fold(f64::MAX, f64::min);
        sample.retain(|&time| time > self.origin && time.is_finite());
        sample.sort_unstable_by(f64::total_cmp);
        let quartile = sample.get(sample.len() / 4);
        self.days_per_unit = quartile.map_or(0.0, |time| (length / 16) as f64 / (time - self.origin));
        (self.this_week, self.patience) = (0, (2 * count + 256) as isize);

        for index in 0..count {
            let entry = self.nodes[index].entry;
            let day = self.day_of(&entry);
            if self.is_in_ring(day) {
                self.nodes[index].next = hang(&mut self.days, &mut self.weeks, index as u32, day);
                continue;
            }
            self.nodes[index].next = UNUSED;
            self.unused.push(index as u32);
            if self.weeks_until(day) > 0 {
                self.distant.push(Urgency(entry))
            } else {
                self.sorted.push(entry)
            }
        }
        self.sorted.sort_unstable_by_key(|&entry| Urgency(entry));
    }
}

/// Makes a node the first of its day, and returns the one that was.
#[inline(always)]
fn hang(days: &mut [u32], weeks: &mut [u64], index: u32, day: i64) -> u32 {
    let day = day as usize & (days.len() - 1);
    weeks[day / WEEK] |= 1 << (day % WEEK);
    std::mem::replace(&mut days[day], index)
}

/// Inserts into a descending list, and returns how many entries had to move.
#[inline(always)]
fn sort_in<E: Entry>(sorted: &mut Vec<E>, entry: E) -> usize {
    let end = sorted.len();
    sorted.push(entry);
    let mut at = end;
    while at > 0 && sorted[at - 1].precedes(&entry) {
        sorted[at] = sorted[at - 1];
        at -= 1;
        sorted[at] = entry;
    }
    end - at
}

/// The same without a branch that depends on the times.
#[inline(always)]
fn sort_in_among_few<E: Entry>(sorted: &mut Vec<E>, entry: E) {
    let (at, end) = (sorted.iter().filter(|other| !other.precedes(&entry)).count(), sorted.len());
    sorted.push(entry);
    for to in (1..=end).rev() {
        sorted[to] = sorted[to - usize::from(to > at || to == end)];
    }
    sorted[at] = entry;
}

/// Sorts an entry in, until one has had far to go. From then on the list is crowded, and unsorted.
#[inline(always)]
fn gather<E: Entry>(sorted: &mut Vec<E>, entry: E, is_crowded: bool) -> bool {
    if is_crowded {
        sorted.push(entry);
    }
    is_crowded || sort_in(sorted, entry) > FEW
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Stream, random};
    use std::cmp::Reverse;

    impl Entry for (u64, u32) {
        fn time(&self) -> f64 {
            f64::from_bits(self.0)
        }

        fn precedes(&self, other: &Self) -> bool {
            self < other
        }
    }

    #[test]
    fn it_agrees_with_a_heap_however_the_times_are_spread() {
        let delays: [fn(f64) -> f64; 7] = [
            |u| -(1.0 - u).ln(),
            |u| (u * 4.0).floor(),
            |_| 10.0,
            |u| if u < 0.9 { u * 1e-9 } else { 1e9 * u },
            |u| 2f64.powf(u * 100.0 - 80.0),
            |u| if u < 0.01 { f64::INFINITY } else { u },
            |u| u * 1e-320,
        ];
        for seed in 0..25 {
            let (mut calendar, mut heap) = (Calendar::default(), BinaryHeap::new());
            let (stream, mut now, mut serial) = (&mut Stream::new(seed, ""), 0.0, 0);
            for _ in 0..6 {
                let (delay, size) = (delays[stream.choose(7)], [0, 3, 40, 600, 20_000][stream.choose(5)]);
                for _ in 0..25_000 {
                    if heap.len() <= size + stream.choose(3) {
                        serial += 1;
                        let entry = ((now + delay(random::random(stream))).to_bits(), serial);
                        calendar.push(entry);
                        heap.push(Reverse(entry));
                    } else if let Some(Reverse(first)) = heap.pop() {
                        assert_eq!(calendar.first(), Some(first));
                        calendar.remove_first();
                        now = if first.time().is_finite() { first.time() } else { now };
                    }
                }
                assert_eq!(calendar.entries().count(), heap.len());
            }
        }
    }
}
