//! A simulator of one DEVS model.
//!
//! ```no_run
//! use simulator::{Data, Simulation, Simulator};
//!
//! let mut simulation = Simulation::new(Some(1))?;
//! simulation.set_end_time(100.0);
//! simulation.inject("jobs", 5.0, Data::Int(7))?;
//! while simulation.step(None)? {
//!     for (port, value) in simulation.outputs() {
//!         println!("{}: {value} on {port}", simulation.time());
//!     }
//! }
//! println!("{:?}", simulation.variables());
//! # Ok::<(), simulator::Fault>(())
//! ```

// A model need not use all that a class can do.
#[allow(dead_code)]
mod atomic;
mod atomic_classes;
mod classes;
pub mod code;
mod coupled_classes;
mod extension;
#[allow(dead_code)]
mod guests;
mod kernel;
mod load;
mod look_ahead;
#[allow(dead_code)]
mod population;
mod readings;
mod routes;
mod save;
mod select;
mod structure;
mod threads;
mod tree;
mod values;
mod wires;

pub use graphwright_runtime::simulator::Simulator;
pub use graphwright_runtime::trace::Row;
pub use graphwright_runtime::{Data, Fault, Text};

use classes::Port;
use graphwright_runtime::saved::SavedModel;
use graphwright_runtime::{ToData, float, text};
use guests::Guests;
use kernel::Kernel;
use population::Population;
use tree::Processor;
use values::Value;

pub struct Simulation {
    kernel: Kernel,
    /// By atomic class.
    populations: Vec<Box<dyn Population>>,
    progress: Progress,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    /// There are no processors yet.
    Planned,
    Running,
    Failed,
}

impl Simulation {
    /// Gives a value to an input port of the top class, at a time that is not in the past. In
    /// Parallel DEVS it joins the first step at that time, and comes first in its bags. In Classic
    /// DEVS the inputs of one time have a step of their own, before the events at that time.
    pub fn inject(&mut self, port: &str, time: f64, value: Data) -> Result<(), Fault> {
        if !(self.kernel.time..f64::INFINITY).contains(&time) {
            return Err(Fault::new(format!(
                "an input cannot arrive at {time}, as the time is {}",
                self.kernel.time
            )));
        }
        let (Port { node, type_name, .. }, number) = (self.top_ports().0.iter().zip(0..))
            .find(|(input, _)| input.name == port)
            .ok_or_else(|| Fault::new(format!("the top class has no input port `{port}`")))?;
        let value = Value::read(*node, &value).ok_or_else(|| {
            Fault::new(format!("`{port}` takes values of the type {type_name}, not {value}"))
        })?;
        self.kernel.inputs.entry(float::sort_key(time)).or_insert((time, Vec::new())).1.push((number, value));
        Ok(())
    }

    /// The values that have left the top class in the last step, each with its port.
    pub fn outputs(&self) -> impl Iterator<Item = (&str, Data)> {
        let ports = self.top_ports().1;
        self.kernel.post.outputs.iter().map(|(port, value)| (&*ports[*port as usize].name, value.to_data()))
    }

    fn top_ports(&self) -> (&[Port], &[Port]) {
        let top = self.kernel.top.map(|top| &self.kernel.tree.classes[top as usize]);
        top.map_or((&[], &[]), |top| (&top.inputs, &top.outputs))
    }

    /// Each atomic component in the order of a report, with its population and its slot there.
    fn components(&self) -> impl Iterator<Item = (Processor, &dyn Population, u32)> {
        self.kernel.tree.processors().filter_map(|(processor, _)| {
            let Processor::Simulator(number) = processor else { return None };
            let simulator = &self.kernel.post.simulators[number as usize];
            Some((processor, &*self.populations[usize::from(simulator.class)], simulator.slot))
        })
    }
}

impl Simulator for Simulation {
    fn new(seed: Option<u64>) -> Result<Self, Fault> {
        load::load(seed)
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), Fault> {
        let limits = &mut self.kernel.limits;
        let limit = match name {
            "instant_limit" => &mut limits.instant,
            "depth_limit" => &mut limits.depth,
            "size_limit" => &mut limits.size,
            _ => {
                return Err(Fault::new(format!("the rules have no parameter `{name}`"))
                    .with_hint("there are `instant_limit`, `depth_limit` and `size_limit`"));
            }
        };
        *limit = text::parse_int(&value.into())?;
        Ok(())
    }

    fn set_end_time(&mut self, time: f64) {
        self.kernel.final_time = time;
    }

    fn set_sample(&mut self, interval: f64) -> Result<(), Fault> {
        self.kernel.sampler.interval = interval;
        Ok(())
    }

    /// Grows the processors. Until then there are no variables.
    fn start(&mut self) -> Result<(), Fault> {
        match std::mem::replace(&mut self.progress, Progress::Failed) {
            Progress::Planned => self.grow_top()?,
            Progress::Running => {}
            Progress::Failed => return Err(Fault::new("a run that has failed cannot go on")),
        }
        self.progress = Progress::Running;
        Ok(())
    }

    #[inline]
    fn step(&mut self, trace: Option<&mut Vec<Row>>) -> Result<bool, Fault> {
        self.kernel.is_tracing = trace.is_some();
        if self.progress != Progress::Running {
            self.start()?;
        }
        let outcome = self.take_step().inspect_err(|_| self.progress = Progress::Failed);
        if let Some(rows) = trace {
            rows.append(&mut self.kernel.rows);
        }
        outcome
    }

    fn time(&self) -> f64 {
        self.kernel.time
    }

    #[inline]
    fn events(&self) -> u64 {
        self.kernel.transitions
    }

    /// A step has many, so this is only the one in which the run has failed.
    fn component(&self) -> Option<Text> {
        self.kernel.culprit.clone()
    }

    fn variables(&self) -> Vec<(Text, Data)> {
        self.each_component().collect()
    }

    fn each_component(&self) -> impl Iterator<Item = (Text, Data)> {
        let guests = &self.kernel.guests;
        let states = self.components().map(|(it, population, slot)| {
            let of_guest = if let Processor::Simulator(number) = it { guests.state(number) } else { None };
            (it, of_guest.unwrap_or_else(|| population.variables(slot)))
        });
        let phases = self.components().filter_map(|(it, population, slot)| {
            Some((it, Data::map([("phase", Data::text(population.phase(slot)?))])))
        });
        let own = states.chain(phases).map(|(processor, record)| (self.kernel.tree.path(processor), record));
        let Kernel { sampler, tree, .. } = &self.kernel;
        let has_any = !sampler.last.is_empty();
        let readings = self.components().take_while(move |_| has_any).filter_map(|(it, ..)| {
            let Processor::Simulator(number) = it else { return None };
            Some((Text::new(), sampler.report(tree, number)?))
        });
        own.chain(guests.variables()).chain(readings)
    }

    fn save(&self) -> Result<SavedModel, Fault> {
        save::save(self)
    }
}
