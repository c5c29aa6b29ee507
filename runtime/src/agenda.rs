//! When numbered components are next due, for a simulator that takes all simultaneous ones at once.

use crate::calendar::{Calendar, Entry};
use std::cmp::Ordering;

/// Packed, so that with its link it fills a node of 16 bytes.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Appointment {
    time: f64,
    component: u32,
}

impl Entry for Appointment {
    #[inline(always)]
    fn time(&self) -> f64 {
        self.time
    }
}

impl Ord for Appointment {
    fn cmp(&self, other: &Self) -> Ordering {
        self.time().total_cmp(&other.time())
    }
}

impl PartialOrd for Appointment {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    #[inline(always)]
    fn lt(&self, other: &Self) -> bool {
        self.time() < other.time()
    }
}

impl PartialEq for Appointment {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Appointment {}

/// A step with this many components is likely to make many of them due together again.
const CROWD: usize = 8;

/// Nothing is ever taken off an agenda early. Its owner passes over what is no longer wanted.
pub struct Agenda {
    /// Many that are due at one time, which need no place in the calendar. The time is NaN while
    /// there are none.
    crowd: Vec<u32>,
    crowd_time: f64,
    calendar: Calendar<Appointment>,
    /// Those that are due without delay.
    immediate: Vec<u32>,
}

impl Default for Agenda {
    fn default() -> Self {
        Self { crowd: Vec::new(), crowd_time: f64::NAN, calendar: Calendar::default(), immediate: Vec::new() }
    }
}

impl Agenda {
    /// `time` is not before `now`, and is never reached if it is infinite. `company` is how many
    /// components are being scheduled in this step.
    #[inline(always)]
    pub fn add(&mut self, now: f64, time: f64, component: u32, company: usize) {
        if time == self.crowd_time {
            self.crowd.push(component);
        } else if time == now {
            self.immediate.push(component);
        } else if time < f64::INFINITY {
            if company >= CROWD && self.crowd.len() < 2 {
                self.start_crowd(time, component);
            } else {
                self.calendar.push(Appointment { time, component });
            }
        }
    }

    #[inline(never)]
    fn start_crowd(&mut self, time: f64, component: u32) {
        if let Some(loner) = self.crowd.pop() {
            self.calendar.push(Appointment { time: self.crowd_time, component: loner });
        }
        self.crowd_time = time;
        self.crowd.push(component);
    }

    /// Fills the empty list `due` with all that are due first, in any order, and returns their
    /// time, unless that is after `end`.
    #[inline(always)]
    pub fn take_first(&mut self, now: f64, end: f64, due: &mut Vec<u32>) -> Option<f64> {
        let mut first = self.calendar.first();
        let mut time = first.map_or(f64::INFINITY, |first| first.time);
        if self.crowd_time < time {
            time = self.crowd_time;
        }
        if !self.immediate.is_empty() {
            time = now;
        }
        if !(time <= end && time < f64::INFINITY) {
            return None;
        }
        if !self.immediate.is_empty() {
            std::mem::swap(due, &mut self.immediate);
        }
        if self.crowd_time == time {
            self.crowd_time = f64::NAN;
            if due.is_empty() { std::mem::swap(due, &mut self.crowd) } else { due.append(&mut self.crowd) }
        }
        while let Some(appointment) = first.filter(|first| first.time() == time) {
            due.push(appointment.component);
            self.calendar.remove_first();
            first = self.calendar.first();
        }
        Some(time)
    }

    /// How many entries there are, which takes as long as listing them.
    pub fn count(&self) -> usize {
        self.crowd.len() + self.immediate.len() + self.calendar.entries().count()
    }
}
