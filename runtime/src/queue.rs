//! The queue of future events of an exported simulator.

use std::cmp::Ordering;
use std::collections::{BinaryHeap, VecDeque};

const SERIAL_BITS: u32 = 48;

/// An event's place in the queue: by time, then highest priority, then first in, first out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Turn(u128);

impl Turn {
    /// The time must be at least 0, where the bits of a float sort as its value does.
    #[inline]
    fn new(time: f64, priority: i16, serial: u64) -> Self {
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

/// A turn in two halves, which spares the padding that a `u128` would bring.
#[derive(Clone, Copy)]
struct Entry<E> {
    high: u64,
    low: u64,
    event: E,
}

impl<E> Entry<E> {
    #[inline]
    fn turn(&self) -> Turn {
        Turn(u128::from(self.high) << 64 | u128::from(self.low))
    }
}

impl<E> Ord for Entry<E> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        other.turn().cmp(&self.turn())
    }
}

impl<E> PartialOrd for Entry<E> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    #[inline]
    fn le(&self, other: &Self) -> bool {
        other.turn() <= self.turn()
    }
}

impl<E> PartialEq for Entry<E> {
    fn eq(&self, other: &Self) -> bool {
        self.turn() == other.turn()
    }
}

impl<E> Eq for Entry<E> {}

/// A priority queue in which the usual event without a delay costs no heap operation.
pub struct EventQueue<E> {
    /// Events of priority 0 that were queued for the time at which they were queued.
    immediate: VecDeque<Entry<E>>,
    later: BinaryHeap<Entry<E>>,
    serial: u64,
}

impl<E> Default for EventQueue<E> {
    fn default() -> Self {
        Self { immediate: VecDeque::new(), later: BinaryHeap::new(), serial: 0 }
    }
}

impl<E: Copy> EventQueue<E> {
    /// How many events have been queued so far.
    #[inline]
    pub fn serial(&self) -> u64 {
        self.serial
    }

    /// Queues an event for a `time` that is not before `now`, which never goes back.
    #[inline]
    pub fn push(&mut self, now: f64, time: f64, priority: i16, event: E) -> Turn {
        let turn = Turn::new(time, priority, self.serial);
        self.serial += 1;
        let entry = Entry { high: (turn.0 >> 64) as u64, low: turn.0 as u64, event };
        if time == now && priority == 0 {
            self.immediate.push_back(entry);
        } else {
            self.later.push(entry);
        }
        turn
    }

    /// Takes the first event, if it is due by `end`.
    #[inline]
    pub fn pop(&mut self, end: f64) -> Option<(Turn, E)> {
        let later = self.later.peek().map_or(Turn(u128::MAX), Entry::turn);
        let entry = match self.immediate.front().map(Entry::turn) {
            Some(first) if first < later && first.time() <= end => self.immediate.pop_front(),
            _ if later.time() <= end => self.later.pop(),
            _ => None,
        };
        entry.map(|entry| (entry.turn(), entry.event))
    }

    /// The queued events, in the order in which they would be taken.
    pub fn sorted(&self) -> Vec<(Turn, E)> {
        let entries = self.immediate.iter().chain(&self.later);
        let mut events: Vec<_> = entries.map(|entry| (entry.turn(), entry.event)).collect();
        events.sort_by_key(|(turn, _)| *turn);
        events
    }
}
