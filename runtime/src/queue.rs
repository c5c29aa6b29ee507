//! The queue of future events of an exported simulator.

use std::collections::VecDeque;
use std::hint::select_unpredictable;

const SERIAL_BITS: u32 = 48;

/// An event's place in the queue: by time, then highest priority, then first in, first out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Turn(u128);

impl Turn {
    /// The time must be at least 0, where the bits of a float sort as its value does.
    #[inline]
    pub fn new(time: f64, priority: i16, serial: u64) -> Self {
        let rank = (i32::from(i16::MAX) - i32::from(priority)) as u64;
        Self(u128::from((time + 0.0).to_bits()) << 64 | u128::from(rank << SERIAL_BITS | serial))
    }

    #[inline]
    pub fn time(self) -> f64 {
        f64::from_bits((self.0 >> 64) as u64)
    }

    pub fn priority(self) -> i16 {
        (i32::from(i16::MAX) - (self.0 as u64 >> SERIAL_BITS) as i32) as i16
    }

    /// How many events were queued before this one.
    pub fn serial(self) -> u64 {
        self.0 as u64 & ((1 << SERIAL_BITS) - 1)
    }
}

/// How many children an entry of the heap has. Their turns fill one cache line.
const FAN: usize = 4;
const NEVER: Turn = Turn(u128::MAX);

/// The turns of the children of one entry.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Family([Turn; FAN]);

/// A heap whose first entry, once taken, leaves a gap. An event usually schedules another, which
/// then fills the gap in the one pass that closing it would have taken.
struct Heap<E> {
    /// The root is last in the first family. A place without an event holds `NEVER`.
    families: Vec<Family>,
    events: Vec<E>,
    has_gap: bool,
    /// The earliest turn, not counting the gap.
    first: Turn,
}

impl<E: Copy> Heap<E> {
    #[inline(always)]
    fn turn(&mut self, at: usize) -> &mut Turn {
        &mut self.families[at.div_ceil(FAN)].0[(at + FAN - 1) % FAN]
    }

    /// The child of an entry that comes first.
    #[inline(always)]
    fn first_child(&self, parent: usize) -> Option<(usize, Turn)> {
        let start = FAN * parent + 1;
        let Family(children) = self.families.get(parent + 1)?;
        let earlier = |a: usize, b: usize| select_unpredictable(children[b] < children[a], b, a);
        let child = earlier(earlier(0, 1), earlier(2, 3));
        Some((start + child, children[child]))
    }

    #[inline(always)]
    fn place(&mut self, at: usize, turn: Turn, event: E) {
        (*self.turn(at), self.events[at]) = (turn, event);
    }

    #[inline(always)]
    fn fill_gap(&mut self, turn: Turn, event: E) {
        let mut gap = 0;
        while let Some((child, earlier)) = self.first_child(gap).filter(|(_, first)| *first < turn) {
            self.place(gap, earlier, self.events[child]);
            gap = child;
        }
        self.place(gap, turn, event);
    }

    #[inline(always)]
    fn push(&mut self, turn: Turn, event: E) {
        self.first = self.first.min(turn);
        if std::mem::take(&mut self.has_gap) { self.fill_gap(turn, event) } else { self.append(turn, event) }
    }

    #[inline(never)]
    fn append(&mut self, turn: Turn, event: E) {
        let mut at = self.events.len();
        if self.families.len() <= at.div_ceil(FAN) {
            self.families.push(Family([NEVER; FAN]));
        }
        self.events.push(event);
        while let Some(parent) = at.checked_sub(1).map(|at| at / FAN)
            && let later = *self.turn(parent)
            && turn < later
        {
            self.place(at, later, self.events[parent]);
            at = parent;
        }
        self.place(at, turn, event);
    }

    /// Closes the gap with the last entry.
    #[inline(never)]
    fn close_gap(&mut self) {
        let Some(event) = self.events.pop() else { return };
        let turn = std::mem::replace(self.turn(self.events.len()), NEVER);
        if !self.events.is_empty() {
            self.fill_gap(turn, event);
        }
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<(Turn, E)> {
        if self.has_gap {
            self.close_gap();
        }
        let taken = (self.first, *self.events.first()?);
        (self.has_gap, self.first) = (true, self.first_child(0).map_or(NEVER, |(_, turn)| turn));
        Some(taken)
    }
}

/// A priority queue in which the usual event without a delay costs no heap operation.
pub struct EventQueue<E> {
    /// Events of priority 0 that were queued for the time at which they were queued.
    immediate: VecDeque<(Turn, E)>,
    later: Heap<E>,
    serial: u64,
}

impl<E> Default for EventQueue<E> {
    fn default() -> Self {
        let later = Heap { families: Vec::new(), events: Vec::new(), has_gap: false, first: NEVER };
        Self { immediate: VecDeque::new(), later, serial: 0 }
    }
}

impl<E: Copy> EventQueue<E> {
    /// How many events have been queued so far.
    #[inline]
    pub fn serial(&self) -> u64 {
        self.serial
    }

    /// Queues an event for a `time` that is not before `now`, which never goes back.
    #[inline(always)]
    pub fn push(&mut self, now: f64, time: f64, priority: i16, event: E) -> Turn {
        let turn = Turn::new(time, priority, self.serial);
        self.serial += 1;
        if time == now && priority == 0 {
            self.immediate.push_back((turn, event));
        } else {
            self.later.push(turn, event);
        }
        turn
    }

    /// Takes the first event, if it is due by `end`. One at an infinite time never is.
    #[inline(always)]
    pub fn pop(&mut self, end: f64) -> Option<(Turn, E)> {
        match self.immediate.front() {
            Some((first, _)) if *first < self.later.first && first.time() <= end => {
                self.immediate.pop_front()
            }
            _ if self.later.first.time() <= end && self.later.first.time().is_finite() => self.later.pop(),
            _ => None,
        }
    }

    /// The queued events, in the order in which they would be taken.
    pub fn sorted(&self) -> Vec<(Turn, E)> {
        let later = self
            .later
            .families
            .iter()
            .flat_map(|family| family.0)
            .skip(FAN - 1)
            .zip(self.later.events.iter().copied());
        let mut events: Vec<_> =
            later.skip(self.later.has_gap.into()).chain(self.immediate.iter().copied()).collect();
        events.sort_by_key(|(turn, _)| *turn);
        events
    }
}
