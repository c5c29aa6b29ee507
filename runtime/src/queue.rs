//! The queue of future events of an exported simulator.

use crate::calendar::{Calendar, Entry};
use std::collections::VecDeque;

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

#[derive(Clone, Copy)]
struct Queued<E>(Turn, E);

impl<E: Copy> Entry for Queued<E> {
    #[inline(always)]
    fn time(&self) -> f64 {
        self.0.time()
    }

    #[inline(always)]
    fn precedes(&self, other: &Self) -> bool {
        self.0 < other.0
    }
}

/// A priority queue in which the usual event without a delay costs next to nothing.
pub struct EventQueue<E> {
    /// Events of priority 0 that were queued for the time at which they were queued.
    immediate: VecDeque<(Turn, E)>,
    later: Calendar<Queued<E>>,
    serial: u64,
}

impl<E: Copy> Default for EventQueue<E> {
    fn default() -> Self {
        Self { immediate: VecDeque::new(), later: Calendar::default(), serial: 0 }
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
            self.later.push(Queued(turn, event));
        }
        turn
    }

    /// Takes the first event, if it is due by `end`. One at an infinite time never is.
    #[inline(always)]
    pub fn pop(&mut self, end: f64) -> Option<(Turn, E)> {
        match (self.immediate.front(), self.later.first()) {
            (Some(&(turn, _)), later) if later.is_none_or(|later| turn < later.0) && turn.time() <= end => {
                self.immediate.pop_front()
            }
            (_, Some(Queued(turn, event))) if turn.time() <= end && turn.time().is_finite() => {
                self.later.remove_first();
                Some((turn, event))
            }
            _ => None,
        }
    }

    /// The queued events, in the order in which they would be taken.
    pub fn sorted(&self) -> Vec<(Turn, E)> {
        let later = self.later.entries().map(|Queued(turn, event)| (turn, event));
        let mut events: Vec<_> = later.chain(self.immediate.iter().copied()).collect();
        events.sort_by_key(|(turn, _)| *turn);
        events
    }
}
