//! Processes and their channels, which may come and go.

use super::channels::{Channel, Channels};
use super::events::HAS_CHANGES;
use graphwright_runtime::slots::put;
use graphwright_runtime::{Stream, Text};
use std::collections::{BTreeMap, HashMap};

/// What events need of a process.
pub struct Process {
    /// The index in the model of its class.
    pub class: u32,
    /// Where its variables are among those of that class.
    pub slot: u32,
    pub stream: Stream,
    /// Its output pins, in their order.
    pub outlets: Box<[Outlet]>,
}

pub struct Outlet {
    /// The index in the model of its port.
    pub port: u32,
    pub broadcasts: bool,
    /// For a broadcast in the order in which they were made; for a random choice by the name of the
    /// input pin.
    pub channels: Channels,
}

/// The rest of a process, which only traces, changes and saved states need.
#[derive(Default)]
pub struct Identity {
    pub name: Text,
    pub parent: Text,
    pub child: Text,
    /// Its index in the model, unless this run has created it.
    pub node: Option<usize>,
    /// How many processes came before it.
    pub rank: u64,
    pub inlets: Box<[Inlet]>,
}

pub struct Inlet {
    pub name: Text,
    /// The index in the model of its port.
    pub port: u32,
}

/// Processes are numbered. One that has ended keeps its number until no queued event has it, and
/// then leaves it to the next of its class.
#[derive(Default)]
pub struct Structure {
    pub processes: Vec<Process>,
    pub identities: Vec<Identity>,
    pub has_ended: Vec<bool>,
    /// Those that have not ended.
    pub by_name: HashMap<Text, u32>,
    /// Those that have ended, and may still have events in the queue.
    pub lately_ended: Vec<u32>,
    /// By class: how many slots it has, and the numbers that are free.
    classes: HashMap<u32, (u32, Vec<u32>)>,
    /// Each channel by receiver, sender and serial number, with its outlet and its inlet. It is
    /// empty in a model that has no changes.
    incoming: BTreeMap<(u32, u32, u64), (u32, u32)>,
    processes_made: u64,
    channels_made: u64,
}

impl Structure {
    /// Adds a process, and returns its number.
    pub fn add(&mut self, class: u32, stream: Stream, outlets: Box<[Outlet]>, identity: Identity) -> u32 {
        let (slots, free) = self.classes.entry(class).or_default();
        let (number, slot) = match free.pop() {
            Some(number) => (number, self.processes[number as usize].slot),
            None => (self.processes.len() as u32, std::mem::replace(slots, *slots + 1)),
        };
        self.by_name.insert(identity.name.clone(), number);
        put(&mut self.processes, number, Process { class, slot, stream, outlets });
        put(&mut self.identities, number, Identity { rank: self.processes_made, ..identity });
        put(&mut self.has_ended, number, false);
        self.processes_made += 1;
        number
    }

    /// Removes a process with its channels.
    pub fn remove(&mut self, process: u32) {
        let incoming = self.incoming.range((process, 0, 0)..=(process, u32::MAX, u64::MAX));
        for key in incoming.map(|(key, _)| *key).collect::<Vec<_>>() {
            self.unlink(key);
        }
        for outlet in std::mem::take(&mut self.processes[process as usize].outlets) {
            for channel in outlet.channels.iter() {
                self.incoming.remove(&(channel.receiver, process, channel.serial));
            }
        }
        self.by_name.remove(self.name(process).clone().as_str());
        self.has_ended[process as usize] = true;
        self.lately_ended.push(process);
    }

    /// To be called once the queue holds no event for a process that has ended.
    pub fn free_numbers(&mut self) {
        for process in self.lately_ended.drain(..) {
            self.classes.entry(self.processes[process as usize].class).or_default().1.push(process);
        }
    }

    pub fn name(&self, process: u32) -> &Text {
        &self.identities[process as usize].name
    }

    /// The processes that have not ended, from the oldest.
    pub fn in_order(&self) -> Vec<u32> {
        let mut living: Vec<_> = (0..self.processes.len() as u32).collect();
        living.retain(|&process| !self.has_ended[process as usize]);
        living.sort_by_key(|&process| self.identities[process as usize].rank);
        living
    }

    /// Adds a channel from an outlet of the sender to an inlet of the receiver.
    pub fn link(&mut self, [sender, receiver]: [u32; 2], (outlet, inlet): (u32, u32)) {
        let channel = Channel { receiver, inlet, serial: self.channels_made };
        self.channels_made += 1;
        if HAS_CHANGES {
            self.incoming.insert((receiver, sender, channel.serial), (outlet, inlet));
        }
        let outlet = &mut self.processes[sender as usize].outlets[outlet as usize];
        outlet.channels.insert(channel, earlier_than(channel, outlet.broadcasts, &self.identities));
    }

    /// Removes a channel that [`Structure::between`] has given.
    pub fn unlink(&mut self, key @ (receiver, sender, serial): (u32, u32, u64)) {
        let Some((outlet, inlet)) = self.incoming.remove(&key) else { return };
        let outlet = &mut self.processes[sender as usize].outlets[outlet as usize];
        let channel = Channel { receiver, inlet, serial };
        outlet.channels.remove(earlier_than(channel, outlet.broadcasts, &self.identities));
    }

    /// The channels from one process to another, each with its outlet and its inlet.
    pub fn between(
        &self,
        [sender, receiver]: [u32; 2],
    ) -> impl Iterator<Item = ((u32, u32, u64), (u32, u32))> {
        let channels = self.incoming.range((receiver, sender, 0)..=(receiver, sender, u64::MAX));
        channels.map(|(key, pins)| (*key, *pins))
    }
}

/// The order of the channels of a pin: that of BroadcastEvent, or that of FollowChannel.
fn earlier_than(channel: Channel, broadcasts: bool, identities: &[Identity]) -> impl Fn(&Channel) -> bool {
    let key = move |channel: &Channel| {
        let receiver = &identities[channel.receiver as usize];
        (
            (!broadcasts).then(|| (&receiver.inlets[channel.inlet as usize].name, &receiver.name)),
            channel.serial,
        )
    };
    move |other| key(other) < key(&channel)
}
