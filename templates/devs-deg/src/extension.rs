//! Processes of event graphs as the guests of simulators.
//!
//! `queue` and `wrappers` belong to this file. The other modules are the simulator of event graphs,
//! of which a wrapped class needs only a part.

#![allow(dead_code)]

mod changes;
mod channels;
mod events;
mod kernel;
mod network;
mod processes;
mod queue;
mod state;
mod structure;
mod wrappers;

use crate::guests::{Guests, Turn};
use crate::population::Origin;
use crate::values::Value;
use events::Variables;
use graphwright_runtime::saved::{Node, SavedModel};
use graphwright_runtime::{Data, Fault, Record, Streams, Text, ToData, float};
use kernel::{Kernel, Occurrence};
use queue::Queue;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use wrappers::Shared;

/// They go to the outlets.
const KEEPS_UNCONNECTED: bool = true;

struct Host {
    /// The index in the model of its class.
    wrapper: usize,
    process: u32,
    /// Its copy of the shared variables.
    state: Shared,
    departures: Departures,
}

/// The order in which values leave: by the sort key of the time, by port, by priority and by number.
type Place = (u64, usize, Reverse<i16>, u64);

/// The values that have been sent, each with its time.
#[derive(Default)]
struct Departures {
    values: BTreeMap<Place, (f64, Value)>,
    made: u64,
}

impl Departures {
    fn add(&mut self, time: f64, priority: i16, port: usize, value: Value) {
        self.made += 1;
        self.values.insert((float::sort_key(time), port, Reverse(priority), self.made), (time, value));
    }

    fn first_time(&self) -> f64 {
        self.values.first_key_value().map_or(f64::INFINITY, |(_, &(time, _))| time)
    }
}

#[derive(Default)]
pub struct Extension {
    kernel: Kernel,
    variables: Variables,
    /// By the number of the simulator.
    hosts: Vec<Option<Host>>,
}

fn host_of(hosts: &mut [Option<Host>], number: u32) -> &mut Host {
    hosts[number as usize].as_mut().expect("each component of a wrapper has been added")
}

impl Extension {
    fn load_host(&self, wrapper: usize, node: Node<'_>) -> Result<Host, Fault> {
        let mut departures = Departures::default();
        for departure in node.targets("holds")? {
            let (port, value) = wrappers::read_departure(wrapper, departure)?;
            departures.add(departure.get("time")?, departure.get::<i64>("priority")? as i16, port, value);
        }
        let process = self.kernel.network.numbers[node.target("hosts")?.index];
        Ok(Host { wrapper, process, state: node.record("state")?, departures })
    }

    /// TakeIn, and then the events that are due.
    fn run(&mut self, number: u32, Turn { inputs, mut trace, .. }: Turn<'_>) -> Result<(), Fault> {
        let Self { kernel, variables, hosts } = self;
        let Host { wrapper, process, departures, .. } = host_of(hosts, number);
        if let Some(inputs) = inputs {
            wrappers::take_in(*wrapper, inputs, *process, kernel, variables)?;
        }
        while let Some(event) = kernel.take_next() {
            let outcome = Occurrence { kernel, event, trace: trace.as_deref_mut() }.take(variables);
            // What the event has sent came before whatever it has failed in.
            let (time, own) = (kernel.time, &mut kernel.structure.processes[*process as usize]);
            for sent in kernel.unconnected.drain(..) {
                wrappers::let_out(*wrapper, sent, own, time, variables, departures)?;
            }
            outcome?;
        }
        Ok(())
    }
}

impl Guests for Extension {
    const CLASSES: &[u16] = wrappers::CLASSES;

    fn load(model: &SavedModel) -> Result<Self, Fault> {
        let (kernel, variables) = state::load(model)?;
        Ok(Self { kernel, variables, hosts: Vec::new() })
    }

    /// BecomeHost and `begin_process`.
    fn add(
        &mut self,
        number: u32,
        wrapper: usize,
        origin: Origin<'_>,
        path: Text,
        time: f64,
        streams: &mut Streams,
    ) -> Result<(), Fault> {
        let stream = streams.take(&path);
        let host = match origin {
            Origin::Saved(node) => {
                let host = self.load_host(wrapper, node)?;
                self.kernel.structure.processes[host.process as usize].stream = stream;
                host
            }
            Origin::New(parameters) => {
                self.kernel.time = time;
                let process =
                    self.kernel.begin_process(wrappers::wrapped(wrapper), path, Text::new(), stream);
                let slot = self.kernel.structure.processes[process as usize].slot;
                wrappers::equip(wrapper, slot, parameters, &mut self.variables)?;
                let state = wrappers::shared(&mut self.variables).clone();
                Host { wrapper, process, state, departures: Departures::default() }
            }
        };
        if self.hosts.len() <= number as usize {
            self.hosts.resize_with(number as usize + 1, || None);
        }
        self.hosts[number as usize] = Some(host);
        Ok(())
    }

    /// TakeEvicted and `end_process`.
    fn remove(&mut self, number: u32, streams: &mut Streams) {
        let Some(Host { process, .. }) = self.hosts[number as usize].take() else { return };
        while let Some((turn, event)) = self.kernel.queue.take_first(process) {
            self.kernel.forget(turn, event);
        }
        let structure = &mut self.kernel.structure;
        streams.set(structure.name(process).clone(), structure.processes[process as usize].stream.clone());
        structure.remove(process);
        structure.free_numbers();
    }

    /// Release.
    #[inline]
    fn take_output(&mut self, number: u32, time: f64) -> Option<(usize, Value)> {
        let first = host_of(&mut self.hosts, number).departures.values.first_entry()?;
        (first.get().0 <= time).then(|| (first.key().1, first.remove().1))
    }

    /// The program `take_turn`.
    fn take_turn(&mut self, number: u32, turn: Turn<'_>) -> Result<(), Fault> {
        let host = host_of(&mut self.hosts, number);
        (self.kernel.time, self.kernel.instant_limit) = (turn.time, turn.instant_limit);
        self.kernel.queue.active = (host.process, turn.time);
        std::mem::swap(&mut host.state, wrappers::shared(&mut self.variables));
        let outcome = self.run(number, turn);
        std::mem::swap(&mut host_of(&mut self.hosts, number).state, wrappers::shared(&mut self.variables));
        outcome
    }

    /// PlanNext.
    #[inline]
    fn next(&mut self, number: u32) -> f64 {
        let (Host { process, departures, .. }, kernel) = (host_of(&mut self.hosts, number), &mut self.kernel);
        while kernel.queue.first(*process).is_some_and(|(turn, event)| kernel.is_cancelled(turn, event)) {
            kernel.queue.take_first(*process);
        }
        let event = kernel.queue.first(*process).map_or(f64::INFINITY, |(turn, _)| turn.time());
        event.min(departures.first_time())
    }

    fn state(&self, number: u32) -> Option<Data> {
        Some(self.hosts.get(number as usize)?.as_ref()?.state.to_data())
    }

    fn variables(&self) -> impl Iterator<Item = (Text, Data)> {
        state::private_variables(&self.kernel, &self.variables)
    }

    fn save(&self, model: &mut SavedModel, place: impl Fn(u32) -> usize) -> Result<HashSet<Text>, Fault> {
        let earlier = model.nodes.iter().enumerate().map(|(index, _)| model.at(index));
        let mut gone: HashSet<_> = earlier
            .filter(|node| node.is("Host") || node.is("Departure"))
            .map(|node| node.id().clone())
            .collect();
        // The event graphs would write only the streams of their processes.
        let streams = std::mem::take(&mut model.streams);
        let written = state::save(model, &self.kernel, &self.variables, None)?;
        model.streams = streams;
        for (number, host) in
            (0..).zip(&self.hosts).filter_map(|(number, host)| Some((number, host.as_ref()?)))
        {
            let (structure, mut held) = (&self.kernel.structure, Vec::new());
            let stream = structure.processes[host.process as usize].stream.clone();
            model.streams.set(structure.name(host.process).clone(), stream);
            for (&(_, port, Reverse(priority), _), (time, value)) in &host.departures.values {
                let (id, (port, content)) =
                    (model.fresh_id(), wrappers::write_departure(host.wrapper, port, value));
                held.push(id.to_data());
                let departure = Data::map([
                    ("is", Data::text("Departure")),
                    ("time", Data::Float(*time)),
                    ("priority", Data::Int(priority.into())),
                    ("port", Data::text(port)),
                    ("content", content),
                ]);
                model.nodes.push((id, departure));
            }
            let node = &mut model.nodes[place(number)].1;
            node.set("is", Data::text("Host"));
            node.set("state", host.state.to_declaration());
            node.set("hosts", written.ids[host.process as usize].to_data());
            node.set("holds", Data::List(held));
        }
        gone.extend(written.gone);
        Ok(gone)
    }
}
