//! Shares the transitions of one step among threads, where they take long enough to gain by it.
//!
//! A transition touches only its own component, bags and random stream, so the order in which they are
//! made changes nothing.

use std::time::{Duration, Instant};

/// Fewer simulators than this are not even timed.
pub const FEWEST: usize = 8;
/// Gathering a transition and its result must cost little beside it, and so must starting the threads.
const LEAST_EACH: Duration = Duration::from_micros(1);
const LEAST_IN_ALL: Duration = Duration::from_micros(400);

/// What the transitions of one class have lately cost.
#[derive(Default)]
pub struct Pace {
    each: Duration,
    threads: Option<usize>,
}

impl Pace {
    pub fn note(&mut self, spent: Duration, transitions: usize) {
        self.each = spent / transitions.max(1) as u32;
    }

    /// Whether threads could pay for any number of transitions.
    pub fn is_slow(&self) -> bool {
        self.each >= LEAST_EACH
    }

    pub fn threads_for(&mut self, transitions: usize) -> usize {
        let shares = (self.each * transitions as u32).as_nanos() * 2 / LEAST_IN_ALL.as_nanos();
        let available = || std::thread::available_parallelism().map_or(1, usize::from);
        (*self.threads.get_or_insert_with(available)).min(shares as usize).min(transitions)
    }

    /// Does every job, and notes the time that they took together.
    pub fn share<T: Send>(&mut self, jobs: &mut [T], threads: usize, work: impl Fn(&mut T) + Sync) {
        let (count, timed) = (jobs.len(), |share: &mut [T]| {
            let start = Instant::now();
            share.iter_mut().for_each(&work);
            start.elapsed()
        });
        let spent = std::thread::scope(|scope| {
            let mut shares = jobs.chunks_mut(count.div_ceil(threads));
            let (own, timed) = (shares.next().unwrap_or_default(), &timed);
            let others: Vec<_> = shares.map(|share| scope.spawn(move || timed(share))).collect();
            timed(own)
                + others.into_iter().map(|other| other.join().expect("model code does not panic")).sum()
        });
        self.note(spent, count);
    }
}
