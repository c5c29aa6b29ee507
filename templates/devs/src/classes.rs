//! Ports, components and couplings as the classes declare them.

use crate::atomic::Parameters;
use crate::atomic_classes::{ATOMIC, GIVEN};
use crate::coupled_classes::COUPLED;
use crate::values::Value;
use graphwright_runtime::saved::{Node, SavedModel, damaged};
use graphwright_runtime::{Data, Fault, List, Place, Text};
use std::collections::HashMap;

/// A function, if the model gives one, and where it is written. The code of a coupled class first
/// takes the parameters of its coordinator.
type Optional<F> = Option<(F, &'static Place)>;
pub type Count = Optional<fn(&dyn Parameters) -> Result<i64, Fault>>;
pub type Index = Optional<fn(&dyn Parameters, i64) -> Result<i64, Fault>>;
type Selection = Optional<fn(&dyn Parameters, List<Text>, f64) -> Result<Text, Fault>>;
type OnTheWay<T> = Option<fn(&dyn Parameters, &Value, Way) -> Result<T, Fault>>;
type Boxed = Result<Box<dyn Parameters>, Fault>;
/// The parameters of the member `i`, which start from the defaults and what its component has in `given`.
pub type Settings = fn(&dyn Parameters, i64, &Data) -> Boxed;

/// What a filter or a translation knows beside the value.
#[allow(dead_code)]
#[derive(Clone, Copy)]
pub struct Way {
    pub i: i64,
    pub sender: i64,
    pub receiver: i64,
    pub time: f64,
}

pub struct CoupledCode {
    pub node: usize,
    pub place: &'static Place,
    pub load_parameters: fn(Node<'_>) -> Boxed,
    /// For a component of this class that has no code.
    pub given: Settings,
    pub choose: Selection,
    /// Those that have code.
    pub parts: &'static [PartCode],
    pub couplings: &'static [CouplingCode],
}

#[derive(Clone, Copy)]
pub struct PartCode {
    pub node: usize,
    pub place: &'static Place,
    pub count: Count,
    pub parameters: Settings,
}

#[derive(Clone, Copy)]
pub struct CouplingCode {
    pub node: usize,
    pub place: &'static Place,
    pub count: Count,
    pub source_index: Index,
    pub target_index: Index,
    pub when: OnTheWay<bool>,
    pub translate: OnTheWay<Value>,
}

/// The atomic classes are numbered first. `node` is always an index in `model.json`.
pub struct Class {
    pub node: usize,
    pub name: Text,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
    pub coupled: Option<&'static CoupledCode>,
    pub parts: Vec<Part>,
    pub couplings: Vec<Coupling>,
    /// The couplings that start at each end.
    pub leaving: HashMap<End, Vec<u32>>,
    /// The same for those that have an address.
    pub addressed: HashMap<(End, Text), Vec<u32>>,
}

pub struct Port {
    pub node: usize,
    pub name: Text,
    pub type_name: Text,
    /// The code for the address of a value, as it is written.
    pub address: Text,
}

/// A component of a coupled class. One that is an array has many members.
pub struct Part {
    pub name: Text,
    pub class: u32,
    pub priority: i64,
    pub code: PartCode,
    /// What traces call it.
    pub path: Text,
    pub labels: Vec<Text>,
    pub given: Data,
    /// A coupling can ask for a member to be added, or to be removed.
    pub grows: bool,
    pub shrinks: bool,
}

impl Part {
    /// Its name or its path, as that of one member.
    pub fn with_index(&self, name: &Text, index: i64) -> Text {
        if self.code.count.is_some() { format!("{name}[{index}]").into() } else { name.clone() }
    }
}

/// A port of a part or, without one, of the class itself.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct End {
    pub part: Option<u32>,
    pub port: u32,
}

/// In the order in which they are made.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Disconnect,
    Remove,
    Add,
    Connect,
}

#[derive(Clone, Copy)]
pub enum Target {
    Port(End),
    Control(Change),
}

pub struct Coupling {
    pub name: Text,
    pub source: End,
    pub target: Target,
    /// The name of what a change is made to.
    pub subject: Text,
    pub address: Text,
    pub code: CouplingCode,
    /// Its wires come and go.
    pub is_switched: bool,
    /// A value on it always goes the same way, and stays as it is.
    pub is_fixed: bool,
}

pub fn read(model: &SavedModel) -> Result<Vec<Class>, Fault> {
    let atomic = ATOMIC.iter().map(|&(node, _)| (node, None));
    let all = atomic.chain(COUPLED.iter().map(|code| (code.node, Some(code))));
    let mut classes =
        all.map(|(node, code)| Class::outside(model.at(node), code)).collect::<Result<Vec<_>, _>>()?;
    let numbers: HashMap<_, _> = classes.iter().map(|class| class.node).zip(0..).collect();
    for (number, code) in (ATOMIC.len()..).zip(COUPLED) {
        let node = model.at(code.node);
        let select: HashMap<_, _> = node.targets("select")?.iter().map(|part| part.index).zip(0..).collect();
        let coded: HashMap<_, _> = code.parts.iter().map(|part| (part.node, *part)).collect();
        for (part, position) in node.targets("components")?.into_iter().zip(0..) {
            let class: u32 = numbers[&part.target("of")?.index];
            let parameters =
                classes[class as usize].coupled.map_or_else(|| GIVEN[class as usize], |it| it.given);
            let plain = PartCode { node: part.index, place: code.place, count: None, parameters };
            let (code, priority) =
                (*coded.get(&part.index).unwrap_or(&plain), *select.get(&part.index).unwrap_or(&position));
            classes[number].parts.push(Part::read(part, class, priority, code)?);
        }
        let parts = classes[number].parts.iter().map(|part| part.name.clone()).zip(0..).collect();
        let coded: HashMap<_, _> = code.couplings.iter().map(|coupling| (coupling.node, *coupling)).collect();
        let mut couplings = node.targets("couplings")?;
        couplings.sort_by_key(|coupling| coupling.index);
        let read = |node: Node<'_>| {
            let (count, source_index, target_index, when, translate) = Default::default();
            let plain = CouplingCode {
                node: node.index,
                place: code.place,
                count,
                source_index,
                target_index,
                when,
                translate,
            };
            Coupling::read(node, *coded.get(&node.index).unwrap_or(&plain), number, &parts, &classes)
        };
        classes[number].couplings = couplings.into_iter().map(read).collect::<Result<_, _>>()?;
        classes[number].survey_couplings();
    }
    Ok(classes)
}

impl Class {
    /// All but the parts and the couplings.
    fn outside(node: Node<'_>, coupled: Option<&'static CoupledCode>) -> Result<Self, Fault> {
        let port = |port: Node<'_>| {
            Ok(Port {
                node: port.index,
                name: port.get("name")?,
                type_name: port.get("type")?,
                address: port.get("address").unwrap_or_default(),
            })
        };
        let ports = |edge| node.targets(edge)?.into_iter().map(port).collect::<Result<_, Fault>>();
        let (name, inputs, outputs) = (node.get("name")?, ports("inputs")?, ports("outputs")?);
        let (parts, couplings, leaving, addressed) = Default::default();
        Ok(Self { node: node.index, name, inputs, outputs, coupled, parts, couplings, leaving, addressed })
    }

    pub fn part_named(&self, name: &str) -> Option<u32> {
        self.parts.iter().position(|part| part.name == name).map(|part| part as u32)
    }

    /// Works out what can change during a run.
    fn survey_couplings(&mut self) {
        for number in 0..self.couplings.len() {
            let Coupling { source, target, ref subject, ref address, .. } = self.couplings[number];
            match address.is_empty() {
                true => self.leaving.entry(source).or_default().push(number as u32),
                false => self.addressed.entry((source, address.clone())).or_default().push(number as u32),
            }
            let (Target::Control(change), subject) = (target, subject.clone()) else { continue };
            for part in self.parts.iter_mut().filter(|part| part.name == subject) {
                part.grows |= change == Change::Add;
                part.shrinks |= change == Change::Remove;
            }
            for coupling in self.couplings.iter_mut().filter(|coupling| coupling.name == subject) {
                coupling.is_switched |= matches!(change, Change::Connect | Change::Disconnect);
            }
        }
        for coupling in &mut self.couplings {
            let stays = |part: u32| !self.parts[part as usize].grows && !self.parts[part as usize].shrinks;
            coupling.is_fixed = matches!(coupling.target, Target::Port(end) if end.part.is_none_or(stays))
                && !coupling.is_switched
                && coupling.code.when.is_none()
                && coupling.code.translate.is_none();
        }
    }
}

impl Part {
    fn read(node: Node<'_>, class: u32, priority: i64, code: PartCode) -> Result<Self, Fault> {
        let (name, path): (Text, Text) = (node.get("name")?, node.get("path")?);
        let path = if path.is_empty() { name.clone() } else { path };
        let (labels, given) =
            (node.get::<List<Text>>("labels")?.iter().cloned().collect(), node.data("given")?.clone());
        Ok(Self { name, class, priority, code, path, labels, given, grows: false, shrinks: false })
    }
}

impl Coupling {
    fn read(
        node: Node<'_>,
        code: CouplingCode,
        owner: usize,
        parts: &HashMap<Text, u32>,
        classes: &[Class],
    ) -> Result<Self, Fault> {
        let end = |side: &str| {
            let (part, port): (Text, Text) = (node.get(side)?, node.get(&format!("{side}_port"))?);
            let number = parts.get(&part).copied();
            let class =
                &classes[number.map_or(owner, |part| classes[owner].parts[part as usize].class as usize)];
            let ports = if number.is_some() == (side == "source") { &class.outputs } else { &class.inputs };
            match ports.iter().position(|other| other.name == port) {
                Some(port) if number.is_some() || part.is_empty() => {
                    Ok(End { part: number, port: port as u32 })
                }
                _ => Err(damaged(node.id())),
            }
        };
        let target = match node.get::<Text>("change")?.as_str() {
            "disconnect" => Target::Control(Change::Disconnect),
            "remove" => Target::Control(Change::Remove),
            "add" => Target::Control(Change::Add),
            "connect" => Target::Control(Change::Connect),
            _ => Target::Port(end("target")?),
        };
        let (name, source, subject) = (node.get("name")?, end("source")?, node.get("subject")?);
        Ok(Self {
            name,
            source,
            target,
            subject,
            address: node.get("address")?,
            code,
            is_switched: false,
            is_fixed: false,
        })
    }

    /// The part at its far end, if it has one.
    pub fn target_part(&self) -> Option<u32> {
        if let Target::Port(end) = self.target { end.part } else { None }
    }
}
