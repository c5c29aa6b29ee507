use crate::harness::Result;
use crate::models::Line;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;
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
    let machines = (0..line.machines).map(|index| (Line::service_time(index), 0, f64::INFINITY));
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
    let (mut simulator, start) = (RootCoordinator::new(coupled), Instant::now());
    simulator.simulate(f64::INFINITY);
    Ok((start.elapsed().as_secs_f64(), f64::from_bits(end.load(Ordering::Relaxed))))
}
