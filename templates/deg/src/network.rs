//! Processes, their channels, and what each behaviour does with each kind of event.

use graphwright_runtime::saved::{Node, SavedModel};
use graphwright_runtime::{Fault, Stream, Text};
use std::collections::HashMap;

pub struct Process {
    pub id: Text,
    /// The index in the model of its class.
    pub class: u32,
    /// Its place among the processes of that class.
    pub slot: u32,
    pub stream: Stream,
    /// Its output pins, in their order.
    pub outlets: Box<[Outlet]>,
}

pub struct Outlet {
    /// The index in the model of its port.
    pub port: u32,
    pub broadcasts: bool,
    /// For a broadcast in the order written; for a random choice by the id of the input pin.
    pub receivers: Box<[u32]>,
}

/// A name and, for INVOKE, a behaviour.
pub struct Kind {
    pub name: Text,
    pub behaviour: Text,
    pub can_be_cancelled: bool,
}

#[derive(Clone, Copy)]
pub enum Reaction {
    /// With the event at this index in the model.
    Consume(u32),
    Invoke(u32),
    Discard,
}

pub struct Behaviour {
    pub id: Text,
    pub name: Text,
    /// The kind of its initial event.
    pub initial: Option<u32>,
    class: u32,
    /// The indexes in the model of its events that are not external, by name.
    events: HashMap<Text, u32>,
}

#[derive(Default)]
pub struct Network {
    pub processes: Vec<Process>,
    pub behaviours: Vec<Behaviour>,
    pub kinds: Vec<Kind>,
    /// By process: its behaviour. Every event reads this first, so it is kept apart.
    pub current: Vec<u32>,
    /// By kind and then by behaviour, as far as they have been needed.
    reactions: Vec<Option<Reaction>>,
    /// By index in the model: the kind of an event, or the number of a behaviour, of a process or
    /// of the process that has a pin.
    pub numbers: Vec<u32>,
    kinds_by_name: HashMap<(Text, Text), u32>,
    processes_by_id: HashMap<Text, u32>,
    /// From the name of an event type to that of the type that it extends.
    parents: HashMap<Text, Text>,
}

impl Network {
    /// `add_variables` keeps the variables of a process, and returns its slot.
    pub fn read(
        model: &mut SavedModel,
        mut add_variables: impl FnMut(u32, Node<'_>) -> Result<u32, Fault>,
    ) -> Result<Self, Fault> {
        let mut streams = std::mem::take(&mut model.streams);
        let mut network = Self { numbers: vec![0; model.nodes.len()], ..Self::default() };
        for node in model.all("EventType") {
            for parent in node.targets("extends")? {
                network.parents.insert(node.get("name")?, parent.get("name")?);
            }
        }
        for class in model.all("ProcessClass") {
            for behaviour in class.targets("behaviours")? {
                network.add_behaviour(class, behaviour)?;
            }
        }
        for (number, process) in (0..).zip(model.all("Process")) {
            network.processes_by_id.insert(process.id().clone(), number);
            for node in process.targets("pins")?.into_iter().chain([process]) {
                network.numbers[node.index] = number;
            }
        }
        for node in model.all("Process") {
            let class = node.target("instance_of")?.index as u32;
            let pins = node.targets("pins")?.into_iter().filter(|pin| pin.is("OutputPin"));
            let process = Process {
                id: node.id().clone(),
                class,
                slot: add_variables(class, node)?,
                stream: streams.get(node.id()).clone(),
                outlets: pins.map(|pin| network.outlet(pin)).collect::<Result<_, _>>()?,
            };
            network.processes.push(process);
            network.current.push(network.numbers[node.target("current")?.index]);
        }
        Ok(network)
    }

    fn add_behaviour(&mut self, class: Node<'_>, node: Node<'_>) -> Result<(), Fault> {
        let (mut initial, mut events) = (None, HashMap::new());
        for event in node.targets("events")? {
            let name: Text = event.get("name")?;
            self.numbers[event.index] = self.kind(&name, &event.get::<Text>("behaviour")?);
            if event.get("initial")? {
                initial = Some(self.numbers[event.index]);
            }
            if !event.get::<bool>("external")? {
                events.insert(name, event.index as u32);
            }
        }
        self.numbers[node.index] = self.behaviours.len() as u32;
        let (id, name, class) = (node.id().clone(), node.get("name")?, class.index as u32);
        self.behaviours.push(Behaviour { id, name, initial, class, events });
        Ok(())
    }

    fn outlet(&self, pin: Node<'_>) -> Result<Outlet, Fault> {
        let (port, mut ends) = (pin.target("instance_of")?, pin.targets("channel")?);
        let broadcasts: bool = port.get("broadcast")?;
        if !broadcasts {
            ends.sort_by_key(|end| end.id());
        }
        let receivers = ends.iter().map(|end| self.numbers[end.index]).collect();
        Ok(Outlet { port: port.index as u32, broadcasts, receivers })
    }

    pub fn process(&self, id: &str) -> Result<u32, Fault> {
        self.processes_by_id.get(id).copied().ok_or_else(|| Fault::new(format!("there is no process `{id}`")))
    }

    pub fn kind(&mut self, name: &str, behaviour: &str) -> u32 {
        *self.kinds_by_name.entry((name.into(), behaviour.into())).or_insert_with(|| {
            self.kinds.push(Kind { name: name.into(), behaviour: behaviour.into(), can_be_cancelled: false });
            self.kinds.len() as u32 - 1
        })
    }

    #[inline]
    pub fn reaction(&mut self, process: u32, kind: u32) -> Reaction {
        let behaviour = self.current[process as usize] as usize;
        match self.reactions.get(kind as usize * self.behaviours.len() + behaviour) {
            Some(Some(known)) => *known,
            _ => self.learn_reaction(behaviour, kind as usize),
        }
    }

    /// Decides among the rules that take the first event.
    #[cold]
    fn learn_reaction(&mut self, behaviour: usize, kind: usize) -> Reaction {
        let (current, Kind { name, behaviour: invoked, .. }) =
            (&self.behaviours[behaviour], &self.kinds[kind]);
        let reaction = if name == "INVOKE" {
            let found = self
                .behaviours
                .iter()
                .position(|other| other.class == current.class && other.name == *invoked);
            found.map(|behaviour| Reaction::Invoke(behaviour as u32))
        } else {
            let mut lineage = std::iter::successors(Some(name), |name| self.parents.get(*name));
            lineage.find_map(|name| current.events.get(name)).map(|&node| Reaction::Consume(node))
        };
        self.reactions.resize(self.kinds.len() * self.behaviours.len(), None);
        *self.reactions[kind * self.behaviours.len() + behaviour]
            .insert(reaction.unwrap_or(Reaction::Discard))
    }
}
