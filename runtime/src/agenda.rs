//! When numbered components are next due, for a simulator that takes all simultaneous ones at once.

use crate::calendar::{Calendar, Entry};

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

    #[inline(always)]
    fn precedes(&self, other: &Self) -> bool {
        self.time() < other.time()
    }
}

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

    /// The first time at which any is due, or infinity.
    #[inline(always)]
    pub fn first_time(&mut self, now: f64) -> f64 {
        if !self.immediate.is_empty() {
            return now;
        }
        let time = self.calendar.first().map_or(f64::INFINITY, |first| first.time);
        if self.crowd_time < time { self.crowd_time } else { time }
    }

    /// Takes all that are due at the first time, in any order.
    #[inline(always)]
    pub fn take(&mut self, first_time: f64, mut visit: impl FnMut(u32)) {
        if !self.immediate.is_empty() {
            self.immediate.drain(..).for_each(&mut visit);
        }
        if self.crowd_time == first_time {
            self.crowd_time = f64::NAN;
            self.crowd.drain(..).for_each(&mut visit);
        }
        while let Some(first) = self.calendar.first().filter(|first| first.time() == first_time) {
            self.calendar.remove_first();
            visit(first.component);
        }
    }

    /// Some of those that are due soon, with their times, from first to last.
    pub fn upcoming(&self) -> impl Iterator<Item = (f64, u32)> {
        self.calendar.upcoming().map(|Appointment { time, component }| (time, component))
    }

    /// How many entries there are, which takes as long as listing them.
    pub fn count(&self) -> usize {
        self.crowd.len() + self.immediate.len() + self.calendar.entries().count()
    }
}
