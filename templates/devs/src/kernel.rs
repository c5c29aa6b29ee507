//! The clock, and the movements of one step.
//!
//! Coordinators take no part in a step. One agenda knows which simulators are due, and values go
//! straight to their bags.

use crate::Simulation;
use crate::atomic_classes::HAS_PHASES;
use crate::extension::Extension;
use crate::guests::HAS_GUESTS;
use crate::look_ahead::LookAhead;
use crate::population::Population;
use crate::readings::Sampler;
use crate::routes::{Post, Route, Router, Socket};
use crate::select::Imminents;
use crate::tree::{Processor, TOP, Tree};
use crate::values::Value;
use graphwright_runtime::agenda::Agenda;
use graphwright_runtime::trace::Row;
use graphwright_runtime::{Data, Fault, Streams, Text, ToData};
use std::collections::{BTreeMap, HashMap};

pub const NO_BAGS: u32 = u32::MAX;

/// What the kernel keeps of an atomic component, packed because there may be millions. The rest is in
/// the population of its class.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct Simulator {
    pub next: f64,
    pub last: f64,
    pub slot: u32,
    /// Their place in the pool, if something has arrived in this step.
    pub bags: u32,
    pub class: u16,
    /// It has had a Collect in this step.
    pub is_imminent: bool,
}

/// The parameters of the rules.
#[derive(Default)]
pub struct Limits {
    pub instant: i64,
    pub depth: i64,
    pub size: i64,
}

#[derive(Default)]
pub struct Kernel {
    pub tree: Tree,
    pub post: Post,
    pub router: Router,
    pub agenda: Agenda,
    pub look_ahead: LookAhead,
    /// Those that no component holds.
    pub streams: Streams,
    pub limits: Limits,
    pub sampler: Sampler,
    pub guests: Extension,

    // The attributes of the Root.
    pub top: Option<u32>,
    pub is_classic: bool,
    pub time: f64,
    pub final_time: f64,
    pub steps: i64,
    pub standstill: i64,
    pub transitions: u64,
    pub sent: i64,
    pub planted: i64,
    pub grown: i64,

    /// How many ranks have been given out.
    pub ranked: i64,
    /// The numbers of simulators that have been removed.
    pub vacant: Vec<u32>,
    /// One has been used again, so the numbers are no longer in the order of the serials.
    pub is_shuffled: bool,
    /// In Classic DEVS, those that are due now but have not been chosen yet.
    pub imminents: Imminents,
    /// When each simulator last took part in a long standstill.
    pub suspected: HashMap<u32, f64>,
    /// What an application has given to the top, with its port, by the sort key of the time.
    pub inputs: BTreeMap<u64, (f64, Vec<(u32, Value)>)>,
    /// After how many transitions the agenda is next searched for entries that are out of date.
    next_sweep: u64,

    pub is_tracing: bool,
    pub rows: Vec<Row>,
    /// It waits until all outputs have been sent, as they are by the rules.
    routing_fault: Option<Fault>,
    /// The path of the component in which the run has failed.
    pub culprit: Option<Text>,
}

impl Simulation {
    /// The program `parallel_step` or `classic_step`.
    #[inline(always)]
    pub(crate) fn take_step(&mut self) -> Result<bool, Fault> {
        let Self { kernel, populations, .. } = self;
        let Some(inputs) = kernel.advance_clock()? else { return Ok(false) };
        let (imminent, mut at) = (kernel.post.active.len(), 0);
        if kernel.look_ahead.is_due(kernel.time) {
            kernel.look_ahead.fetch(&kernel.agenda, &kernel.post.simulators, populations);
        }
        if inputs {
            kernel.route_inputs();
        }
        while at < imminent {
            at = kernel.population_at(at, populations).send_outputs(kernel, at, imminent)?;
        }
        if let Some(fault) = kernel.routing_fault.take() {
            return Err(fault);
        }
        if kernel.post.active.len() > imminent {
            kernel.sort_active();
        }
        if kernel.standstill > kernel.limits.instant {
            kernel.watch_for_loop()?;
        }
        if HAS_PHASES {
            kernel.with_each_active(populations, |population, kernel, at| {
                population.take_timeout(kernel, at)
            })?;
            kernel.with_each_active(populations, |population, kernel, at| {
                population.take_receptions(kernel, at)
            })?;
        }
        if HAS_GUESTS {
            kernel
                .with_each_active(populations, |population, kernel, at| population.give_turn(kernel, at))?;
        }
        at = 0;
        while at < kernel.post.active.len() {
            at = kernel.population_at(at, populations).make_transitions(kernel, at)?;
        }
        if !kernel.imminents.is_empty() {
            kernel.dismiss_postponed();
        }
        if kernel.transitions > kernel.next_sweep {
            kernel.sweep_agenda();
        }
        if !kernel.post.requests.is_empty() {
            self.restructure()?;
        }
        Ok(true)
    }
}

impl Kernel {
    #[inline(always)]
    fn population_at<'a>(
        &self,
        at: usize,
        populations: &'a mut [Box<dyn Population>],
    ) -> &'a mut dyn Population {
        &mut *populations[usize::from(self.post.simulators[self.post.active[at] as usize].class)]
    }

    #[inline(always)]
    fn with_each_active(
        &mut self,
        populations: &mut [Box<dyn Population>],
        act: impl Fn(&mut dyn Population, &mut Self, u32) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        (0..self.post.active.len()).try_for_each(|at| {
            let number = self.post.active[at];
            act(self.population_at(at, populations), self, number)
                .map_err(|fault| self.blame_simulator(number, fault))
        })
    }

    /// AdvanceClock and the Collects: the simulators that these reach become the active ones. If
    /// there is a step, it tells whether that takes the application's next inputs.
    #[inline(always)]
    fn advance_clock(&mut self) -> Result<Option<bool>, Fault> {
        self.post.outputs.clear();
        if self.is_classic || !self.inputs.is_empty() {
            return self.advance_clock_with_care();
        }
        let Some(time) = self.collect(self.final_time) else { return Ok(None) };
        self.begin_step(time);
        Ok(Some(false))
    }

    #[inline(never)]
    fn advance_clock_with_care(&mut self) -> Result<Option<bool>, Fault> {
        let waiting = (!self.imminents.is_empty()).then_some(self.time);
        let arrival = self.inputs.first_key_value().map(|(_, &(time, _))| time);
        let own = self.collect([waiting, arrival].into_iter().flatten().fold(self.final_time, f64::min));
        let Some(time) = own.or(waiting).or(arrival).filter(|&time| time <= self.final_time) else {
            return Ok(None);
        };
        self.begin_step(time);
        if self.is_classic {
            self.select(arrival == Some(time))?;
        }
        Ok(Some(arrival == Some(time)))
    }

    /// Makes those simulators active and imminent that the agenda has first, by the time `end`.
    #[inline(always)]
    fn collect(&mut self, end: f64) -> Option<f64> {
        let Post { simulators, active, .. } = &mut self.post;
        active.clear();
        loop {
            let time = self.agenda.first_time(self.time);
            if !(time <= end && time < f64::INFINITY) {
                return None;
            }
            self.agenda.take(time, |number| {
                let simulator = &mut simulators[number as usize];
                // The entry may be out of date, or there twice.
                if simulator.next == time && !simulator.is_imminent {
                    simulator.is_imminent = true;
                    active.push(number);
                }
            });
            if !active.is_empty() {
                self.sort_active();
                return Some(time);
            }
        }
    }

    #[inline(always)]
    fn begin_step(&mut self, time: f64) {
        self.standstill = if time == self.time { self.standstill + 1 } else { 0 };
        self.time = time;
        if self.is_tracing {
            self.trace(Text::new(), "step", "", Some(Data::Int(self.steps)));
        }
        self.steps += 1;
    }

    /// In the order of their serials.
    #[inline(always)]
    fn sort_active(&mut self) {
        match &mut self.post.active[..] {
            [_] => {}
            [a, b] if !self.is_shuffled => (*a, *b) = ((*a).min(*b), (*a).max(*b)),
            _ => self.sort_many(),
        }
    }

    #[inline(never)]
    fn sort_many(&mut self) {
        if self.is_shuffled {
            self.post
                .active
                .sort_by_cached_key(|&number| self.tree.position(Processor::Simulator(number)).serial);
        } else if self
            .post
            .active
            .iter()
            .zip(self.post.active.iter().skip(1))
            .fold(false, |any, (a, b)| any | (a > b))
        {
            self.post.active.sort();
        }
    }

    #[cold]
    fn route_inputs(&mut self) {
        for (port, value) in self.inputs.pop_first().into_iter().flat_map(|(_, (_, inputs))| inputs) {
            let socket = Socket::Input { coordinator: TOP, port };
            let route: &mut Route = &mut self.router.route_through(&mut self.tree, socket, 0);
            if let Err(fault) = self.route_from(socket, route, value) {
                self.note_routing_fault(fault);
            }
        }
    }

    /// SuspectLoop and StopLoop.
    #[cold]
    fn watch_for_loop(&mut self) -> Result<(), Fault> {
        let stood = self.standstill - 2 * self.grown;
        if stood > self.limits.instant {
            self.suspected.extend(self.post.active.iter().map(|&number| (number, self.time)));
        }
        if stood - 1000 <= self.limits.instant {
            return Ok(());
        }
        let suspects = self.suspected.iter().filter(|&(_, &time)| time == self.time);
        let mut involved: Vec<_> = suspects.map(|(&number, _)| Processor::Simulator(number)).collect();
        involved.sort_by_key(|&simulator| self.tree.position(simulator).serial);
        let mut named: Vec<_> =
            involved.iter().take(10).map(|&simulator| self.tree.path(simulator)).collect();
        named.extend((involved.len() > 10).then(|| format!("{} more", involved.len() - 10).into()));
        let message =
            format!("zero-time loop: time stands still, and events keep coming in {}", named.join(", "));
        Err(Fault::limit(message)
            .with_hint("give one of them a time advance above 0, or raise the parameter `instant_limit`"))
    }

    /// An event that is put off leaves an entry behind. Those must not fill the memory.
    #[cold]
    fn sweep_agenda(&mut self) {
        let room = 2 * self.post.simulators.len() + 1000;
        self.look_ahead.adapt(self.post.simulators.len());
        self.next_sweep = self.transitions + 4 * room as u64;
        if self.agenda.count() > room {
            self.agenda = Agenda::default();
            for (simulator, number) in self.post.simulators.iter().zip(0..) {
                self.agenda.add(self.time, simulator.next, number, 1);
            }
        }
    }

    #[cold]
    pub fn trace(&mut self, component: Text, kind: &str, name: &str, value: Option<Data>) {
        if self.is_tracing {
            Row { time: self.time, component, kind: kind.into(), name: name.into(), value }
                .expand(&mut self.rows);
        }
    }

    #[cold]
    pub fn trace_output(&mut self, number: u32, port: usize, value: Value) {
        let class = &self.tree.classes[usize::from(self.post.simulators[number as usize].class)];
        let (path, name) = (self.tree.path(Processor::Simulator(number)), class.outputs[port].name.clone());
        self.trace(path, "output", &name, Some(value.to_data()));
    }

    #[cold]
    pub fn note_routing_fault(&mut self, fault: Fault) {
        self.routing_fault.get_or_insert(fault);
    }

    #[cold]
    pub fn blame(&mut self, processor: Processor, fault: Fault) -> Fault {
        self.culprit = Some(self.tree.path(processor));
        fault
    }

    #[cold]
    pub fn blame_simulator(&mut self, number: u32, fault: Fault) -> Fault {
        self.blame(Processor::Simulator(number), fault)
    }
}
