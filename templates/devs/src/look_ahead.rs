//! In a large model a step waits for memory: for the sender, its lists, the receiver and its lists,
//! one after the other. Reading those for many coming steps at once lets the waits overlap.

use crate::kernel::Simulator;
use crate::population::Population;
use graphwright_runtime::agenda::Agenda;

/// More components than this are unlikely to stay in the cache.
const LARGE: usize = 10_000;
/// How many entries of the agenda are looked at together.
const BATCH: usize = 64;

/// A component that is likely to make a transition at this time.
#[derive(Clone, Copy, Default)]
pub struct Expected {
    pub time: f64,
    pub slot: u32,
    class: u16,
}

#[derive(Default)]
pub struct LookAhead {
    pub is_large: bool,
    /// What is needed up to this time has been fetched.
    fetched_until: f64,
    /// Simulators with times, and then their components.
    simulators: Vec<(f64, u32)>,
    expected: Vec<Expected>,
}

impl LookAhead {
    pub fn adapt(&mut self, simulators: usize) {
        self.is_large = simulators > LARGE;
        self.fetched_until = if self.is_large { f64::MIN } else { f64::INFINITY };
    }

    #[inline(always)]
    pub fn is_due(&self, time: f64) -> bool {
        time >= self.fetched_until
    }

    #[inline(never)]
    pub fn fetch(
        &mut self,
        agenda: &Agenda,
        simulators: &[Simulator],
        populations: &mut [Box<dyn Population>],
    ) {
        self.simulators.clear();
        self.simulators.extend(agenda.upcoming().take(BATCH));
        let Some(&(last, _)) = self.simulators.last() else { return };
        self.fetched_until = last;
        self.expect(simulators, |simulator, time| simulator.next == time);
        for alike in self.expected.chunk_by(|a, b| a.class == b.class) {
            let population = &mut populations[usize::from(alike[0].class)];
            population.touch(alike);
            population.foresee_receivers(alike, &mut self.simulators);
        }
        self.expect(simulators, |_, _| true);
        for alike in self.expected.chunk_by(|a, b| a.class == b.class) {
            populations[usize::from(alike[0].class)].touch(alike);
        }
    }

    /// Turns the simulators into components, without a branch that would wait for them.
    fn expect(&mut self, simulators: &[Simulator], is_likely: impl Fn(&Simulator, f64) -> bool) {
        self.expected.resize(self.simulators.len(), Expected::default());
        let (mut kept, mut read) = (0, 0);
        for (time, number) in self.simulators.drain(..) {
            let simulator = &simulators[number as usize];
            self.expected[kept] = Expected { time, slot: simulator.slot, class: simulator.class };
            kept += usize::from(is_likely(simulator, time));
            read ^= { simulator.next }.to_bits();
        }
        std::hint::black_box(read);
        self.expected.truncate(kept);
    }
}
