use crate::harness::Result;
use crate::models::{Line, Phold};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;
use xdevs::devstone::{HI, HOmod};
use xdevs::modeling::{Atomic, Component, Coupled, InPort, OutPort};
use xdevs::simulation::RootCoordinator;

/// A machine. The source is one that starts with all pieces in its queue.
struct Station {
    component: Component,
    input: InPort<u8>,
    output: OutPort<u8>,
    service: f64,
    queue: u64,
    sigma: f64,
    clock: f64,
    /// The bits of the time of the last departure from any station.
    end: Arc<AtomicU64>,
}

impl Atomic for Station {
    fn get_component(&self) -> &Component {
        &self.component
    }

    fn get_component_mut(&mut self) -> &mut Component {
        &mut self.component
    }

    fn lambda(&self) {
        // SAFETY: xdevs allows a model to write its own output port in `lambda`.
        unsafe { self.output.add_value(0) };
    }

    fn delta_int(&mut self) {
        self.clock += self.sigma;
        self.end.store(self.clock.to_bits(), Ordering::Relaxed);
        self.queue -= 1;
        self.sigma = if self.queue > 0 { self.service } else { f64::INFINITY };
    }

    fn delta_ext(&mut self, elapsed: f64) {
        self.clock += elapsed;
        self.sigma = if self.queue > 0 { self.sigma - elapsed } else { self.service };
        // SAFETY: xdevs allows a model to read its own input port in `delta_ext`.
        self.queue += unsafe { self.input.get_values() }.len() as u64;
    }

    fn ta(&self) -> f64 {
        self.sigma
    }
}

pub fn line(line: Line) -> Result<(f64, f64)> {
    let (mut coupled, end) = (Coupled::new("line"), Arc::new(AtomicU64::new(0)));
    let machines = line.service_times().map(|service| (service, 0, f64::INFINITY));
    for (index, (service, queue, sigma)) in
        [(Line::PERIOD, line.pieces, 0.0)].into_iter().chain(machines).enumerate()
    {
        let mut component = Component::new(&index.to_string());
        let (input, output) = (component.add_in_port("in"), component.add_out_port("out"));
        coupled.add_component(Box::new(Station {
            component,
            input,
            output,
            service,
            queue,
            sigma,
            clock: 0.0,
            end: end.clone(),
        }));
        if index > 0 {
            coupled.add_ic(&(index - 1).to_string(), "out", &index.to_string(), "in");
        }
    }
    Ok((simulate(coupled, f64::INFINITY), f64::from_bits(end.load(Ordering::Relaxed))))
}

/// The seconds that it takes. Events at the end time do not run.
fn simulate(model: Coupled, end: f64) -> f64 {
    let (mut simulator, start) = (RootCoordinator::new(model), Instant::now());
    simulator.simulate(end);
    start.elapsed().as_secs_f64()
}

/// The DEVStone that comes with xdevs, which gives no counts to check.
pub fn devstone(kind: &str, size: usize) -> f64 {
    let create = if kind == "HI" { HI::create } else { HOmod::create };
    simulate(create(size, size, 0, 0), f64::INFINITY)
}

struct Process {
    component: Component,
    input: InPort<u64>,
    outputs: [OutPort<u64>; 4],
    /// When each token leaves, with its seed and its port.
    held: BinaryHeap<Reverse<(u64, u64, usize)>>,
    clock: u64,
    arrivals: Arc<AtomicU64>,
}

impl Process {
    fn hold(&mut self, seed: u64) {
        let (seed, ticks, port) = Phold::draw(seed);
        self.held.push(Reverse((self.clock + ticks, seed, port)));
    }
}

impl Atomic for Process {
    fn get_component(&self) -> &Component {
        &self.component
    }

    fn get_component_mut(&mut self) -> &mut Component {
        &mut self.component
    }

    fn lambda(&self) {
        if let Some(&Reverse((_, seed, port))) = self.held.peek() {
            // SAFETY: as for a station.
            unsafe { self.outputs[port].add_value(seed) };
        }
    }

    fn delta_int(&mut self) {
        self.clock = self.held.pop().map_or(self.clock, |Reverse((due, ..))| due);
    }

    fn delta_ext(&mut self, elapsed: f64) {
        self.clock += elapsed as u64;
        // SAFETY: as for a station.
        for seed in unsafe { self.input.get_values() }.to_vec() {
            self.arrivals.fetch_add(1, Ordering::Relaxed);
            self.hold(seed);
        }
    }

    fn ta(&self) -> f64 {
        self.held.peek().map_or(f64::INFINITY, |Reverse((due, ..))| (due - self.clock) as f64)
    }
}

pub fn phold(phold: Phold) -> Result<(f64, Vec<u64>)> {
    const PORTS: [&str; 4] = ["a", "b", "c", "d"];
    let mut coupled = Coupled::new("ring");
    let counters: Vec<Arc<AtomicU64>> = (0..phold.processes).map(|_| Arc::default()).collect();
    for (number, arrivals) in counters.iter().cloned().enumerate() {
        let mut component = Component::new(&number.to_string());
        let (input, outputs) = (component.add_in_port("in"), PORTS.map(|name| component.add_out_port(name)));
        let mut process = Process { component, input, outputs, held: BinaryHeap::new(), clock: 0, arrivals };
        process.hold(number as u64);
        coupled.add_component(Box::new(process));
    }
    for number in 0..phold.processes {
        for (port, neighbour) in PORTS.into_iter().zip(phold.neighbours(number)) {
            coupled.add_ic(&number.to_string(), port, &neighbour.to_string(), "in");
        }
    }
    let seconds = simulate(coupled, (phold.last_tick() + 1) as f64);
    Ok((seconds, counters.iter().map(|count| count.load(Ordering::Relaxed)).collect()))
}
