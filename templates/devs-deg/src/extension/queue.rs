//! The events to come, kept process by process, since each process takes only its own.

use super::kernel::Event;
use graphwright_runtime::queue::Turn;
use std::cmp::Ordering;
use std::collections::BinaryHeap;

/// The earliest is the greatest.
struct Entry(Turn, Event);

impl Ord for Entry {
    fn cmp(&self, other: &Self) -> Ordering {
        other.0.cmp(&self.0)
    }
}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Eq for Entry {}

/// It stands in for the runtime's `EventQueue`.
#[derive(Default)]
pub struct Queue {
    by_process: Vec<BinaryHeap<Entry>>,
    serial: u64,
    /// The process whose turn it is, and the time.
    pub active: (u32, f64),
}

impl Queue {
    pub fn serial(&self) -> u64 {
        self.serial
    }

    #[inline]
    pub fn push(&mut self, _now: f64, time: f64, priority: i16, event: Event) -> Turn {
        let (turn, process) = (Turn::new(time, priority, self.serial), event.receiver() as usize);
        self.serial += 1;
        if self.by_process.len() <= process {
            self.by_process.resize_with(process + 1, BinaryHeap::new);
        }
        self.by_process[process].push(Entry(turn, event));
        turn
    }

    #[inline]
    pub fn first(&self, process: u32) -> Option<(Turn, Event)> {
        self.by_process.get(process as usize)?.peek().map(|&Entry(turn, event)| (turn, event))
    }

    #[inline]
    pub fn take_first(&mut self, process: u32) -> Option<(Turn, Event)> {
        self.by_process.get_mut(process as usize)?.pop().map(|Entry(turn, event)| (turn, event))
    }

    /// FindDueEvent and BringForward.
    #[inline]
    pub fn pop(&mut self, _end: f64) -> Option<(Turn, Event)> {
        let (process, now) = self.active;
        self.first(process).filter(|(turn, _)| turn.time() <= now)?;
        self.take_first(process)
    }

    pub fn sorted(&self) -> Vec<(Turn, Event)> {
        let mut events: Vec<_> =
            self.by_process.iter().flatten().map(|&Entry(turn, event)| (turn, event)).collect();
        events.sort_by_key(|(turn, _)| *turn);
        events
    }
}
