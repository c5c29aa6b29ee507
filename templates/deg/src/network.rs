//! Classes, their ports, and what each behaviour does with each kind of event.

use super::channels::Channels;
use super::structure::Outlet;
use graphwright_runtime::saved::{Node, SavedModel};
use graphwright_runtime::{Fault, Text};
use std::collections::{BTreeMap, HashMap};

pub struct Class {
    pub id: Text,
    /// How many of its processes have been created without a name.
    pub numbered: i64,
    pub first_behaviour: u32,
    /// The indexes in the model of its ports.
    pub inputs: Vec<u32>,
    pub outputs: Vec<u32>,
}

pub struct Port {
    pub id: Text,
    pub name: Text,
    /// The index in the model of its class.
    pub class: u32,
    broadcasts: bool,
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
    /// By index in the model.
    pub classes: BTreeMap<u32, Class>,
    pub ports: BTreeMap<u32, Port>,
    pub behaviours: Vec<Behaviour>,
    pub kinds: Vec<Kind>,
    /// By process: its behaviour. Every event reads this first, so it is kept apart.
    pub current: Vec<u32>,
    /// By kind and then by behaviour, as far as they have been needed.
    reactions: Vec<Option<Reaction>>,
    /// By index in the model: the kind of an event, or the number of a behaviour or of a process.
    pub numbers: Vec<u32>,
    kinds_by_name: HashMap<(Text, Text), u32>,
    /// From the name of an event type to that of the type that it extends.
    parents: HashMap<Text, Text>,
}

impl Network {
    pub fn read(model: &SavedModel) -> Result<Self, Fault> {
        let mut network = Self { numbers: vec![0; model.nodes.len()], ..Self::default() };
        for node in model.all("EventType") {
            for parent in node.targets("extends")? {
                network.parents.insert(node.get("name")?, parent.get("name")?);
            }
        }
        model.all("ProcessClass").try_for_each(|class| network.add_class(class))?;
        Ok(network)
    }

    fn add_class(&mut self, node: Node<'_>) -> Result<(), Fault> {
        let mut class = Class {
            id: node.id().clone(),
            numbered: node.get("numbered")?,
            first_behaviour: self.behaviours.len() as u32,
            inputs: Vec::new(),
            outputs: Vec::new(),
        };
        for behaviour in node.targets("behaviours")? {
            self.add_behaviour(node, behaviour)?;
        }
        for port in node.targets("ports")? {
            let (id, name, is_output) = (port.id().clone(), port.get("name")?, port.is("OutputPort"));
            let broadcasts = is_output && port.get("broadcast")?;
            self.ports.insert(port.index as u32, Port { id, name, class: node.index as u32, broadcasts });
            if is_output { &mut class.outputs } else { &mut class.inputs }.push(port.index as u32);
        }
        self.classes.insert(node.index as u32, class);
        Ok(())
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

    pub fn class_mut(&mut self, class: u32) -> &mut Class {
        self.classes.get_mut(&class).expect("the generated code names only classes of the model")
    }

    /// A pin of this port, without channels.
    pub fn outlet(&self, port: u32) -> Outlet {
        Outlet { port, broadcasts: self.ports[&port].broadcasts, channels: Channels::default() }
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
