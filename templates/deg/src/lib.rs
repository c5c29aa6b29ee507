//! A simulator of one distributed event graph.
//!
//! ```no_run
//! use simulator::{Data, Simulation, Simulator};
//!
//! let mut simulation = Simulation::new(Some(1))?;
//! simulation.set_end_time(100.0);
//! simulation.inject("machine1", "Arrival", 5.0, Data::Map(Vec::new()))?;
//! while simulation.step(None)? {
//!     println!("{}: {:?}", simulation.time(), simulation.variables());
//! }
//! # Ok::<(), simulator::Fault>(())
//! ```

// A model need not use all that an event can do, so some of these have dead code.
#[allow(dead_code)]
mod changes;
mod channels;
pub mod code;
mod events;
#[allow(dead_code)]
mod kernel;
mod network;
mod processes;
mod state;
mod structure;

pub use graphwright_runtime::simulator::Simulator;
pub use graphwright_runtime::trace::Row;
pub use graphwright_runtime::{Data, Fault, Text};

use events::{Arguments, Variables};
use graphwright_runtime::saved::SavedModel;
use kernel::{Kernel, Occurrence};

const MODEL: &str = include_str!("../model.json");

// The modules ask their parent for these two, so that other templates can be that parent.
type Queue = graphwright_runtime::queue::EventQueue<kernel::Event>;
/// Whether the kernel lists the events that come to a pin without a channel.
const KEEPS_UNCONNECTED: bool = false;

pub struct Simulation {
    kernel: Kernel,
    variables: Variables,
    /// The process that took the last event.
    last: Option<u32>,
    /// That event failed before it was over.
    has_failed: bool,
}

impl Simulation {
    /// Queues an event from outside, for a time that is not in the past. `arguments` is a map.
    pub fn inject(&mut self, process: &str, event: &str, time: f64, arguments: Data) -> Result<(), Fault> {
        if time.is_nan() || time < self.kernel.time {
            return Err(Fault::new(format!(
                "an event cannot occur at {time}, as the time is {}",
                self.kernel.time
            )));
        }
        let Some(&receiver) = self.kernel.structure.by_name.get(process) else {
            return Err(Fault::new(format!("there is no process `{process}`")));
        };
        let kind = self.kernel.network.kind(event, "");
        self.kernel.enqueue(receiver, kind, time, 0, Some(Arguments::Declared(arguments)));
        Ok(())
    }
}

impl Simulator for Simulation {
    fn new(seed: Option<u64>) -> Result<Self, Fault> {
        let mut model = SavedModel::parse(MODEL)?;
        seed.inspect(|&seed| model.streams.reseed(seed));
        let (kernel, variables) = state::load(&model)?;
        Ok(Self { kernel, variables, last: None, has_failed: false })
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), Fault> {
        if name != "instant_limit" {
            return Err(Fault::new(format!("the rules have no parameter `{name}`"))
                .with_hint("there is `instant_limit`"));
        }
        self.kernel.instant_limit = graphwright_runtime::text::parse_int(&value.into())?;
        Ok(())
    }

    fn set_end_time(&mut self, time: f64) {
        self.kernel.final_time = time;
    }

    #[inline]
    fn step(&mut self, trace: Option<&mut Vec<Row>>) -> Result<bool, Fault> {
        let Some(event) = self.kernel.take_next() else { return Ok(false) };
        self.last = Some(event.receiver());
        let occurrence = Occurrence { kernel: &mut self.kernel, event, trace };
        occurrence.take(&mut self.variables).inspect_err(|_| self.has_failed = true)?;
        Ok(true)
    }

    fn time(&self) -> f64 {
        self.kernel.time
    }

    #[inline]
    fn events(&self) -> u64 {
        self.kernel.events
    }

    fn component(&self) -> Option<Text> {
        self.last.map(|process| self.kernel.structure.name(process).clone())
    }

    fn variables(&self) -> Vec<(Text, Data)> {
        let private = state::private_variables(&self.kernel, &self.variables);
        private.chain([(self.kernel.clock_id.clone(), self.variables.shared().to_data())]).collect()
    }

    fn save(&self) -> Result<SavedModel, Fault> {
        let (mut model, failed) = (SavedModel::parse(MODEL)?, self.last.filter(|_| self.has_failed));
        let written = state::save(&mut model, &self.kernel, &self.variables, failed)?;
        model.nodes.retain(|(id, _)| !written.gone.contains(id));
        Ok(model)
    }
}
