//! Writes the present state as the graph that the rules would have.

use crate::classes::{Class, Target};
use crate::guests::Guests;
use crate::load::MODEL;
use crate::readings::labels;
use crate::tree::{Position, Processor, TOP, Tree};
use crate::{Progress, Simulation};
use graphwright_runtime::saved::SavedModel;
use graphwright_runtime::{Data, Fault, Text, ToData};
use std::collections::BTreeMap;

/// The types of the nodes that are written anew.
const RUNNING: [&str; 6] = ["Simulator", "TableSimulator", "Coordinator", "Socket", "Control", "Wire"];

struct Writer<'a> {
    simulation: &'a Simulation,
    tree: &'a Tree,
    model: SavedModel,
    /// The place of each processor among the nodes. Its sockets follow it, inputs first.
    places: BTreeMap<Processor, usize>,
}

pub fn save(simulation: &Simulation) -> Result<SavedModel, Fault> {
    let (mut model, kernel) = (SavedModel::parse(MODEL)?, &simulation.kernel);
    if !kernel.inputs.is_empty() {
        let fault = Fault::new("a state cannot hold inputs that have not arrived yet");
        return Err(fault.with_hint("step past them first, or inject them again after loading"));
    }
    model.streams = kernel.streams.clone();
    let (root, exported) = (model.the("Root")?.index, model.nodes.len());
    let mut writer = Writer { simulation, tree: &kernel.tree, model, places: BTreeMap::new() };
    kernel.tree.processors().for_each(|(processor, position)| writer.add_processor(processor, position));
    kernel.tree.coordinators.iter().for_each(|(coordinator, _)| writer.add_wires(coordinator as u32));
    writer.reschedule();
    let top = writer.places.get(&Processor::Coordinator(TOP)).map(|&top| writer.id(top));
    if let (Progress::Failed, Some(top)) = (simulation.progress, &top) {
        writer.add([("is", Data::text("Collect")), ("to", top.clone())]);
    }

    let Writer { mut model, places, .. } = writer;
    let gone = kernel.guests.save(&mut model, |number| places[&Processor::Simulator(number)])?;
    let earlier: i64 = model.at(root).get("transitions")?;
    for (key, value) in [
        ("final_time", Data::Float(kernel.final_time)),
        ("sample", Data::Float(kernel.sampler.interval)),
        ("time", Data::Float(kernel.time)),
        ("steps", Data::Int(kernel.steps)),
        ("standstill", Data::Int(kernel.standstill)),
        ("transitions", Data::Int(earlier + kernel.transitions as i64)),
        ("sent", Data::Int(kernel.sent)),
        ("planted", Data::Int(kernel.planted)),
        ("grown", Data::Int(kernel.grown)),
        ("child", Data::List(top.into_iter().collect())),
    ] {
        model.nodes[root].1.set(key, value);
    }
    let written = model.nodes.split_off(exported);
    model.nodes.retain(
        |(_, node)| !matches!(node.get("is"), Some(Data::Text(name)) if RUNNING.contains(&name.as_str())),
    );
    model.nodes.retain(|(id, _)| !gone.contains(id));
    model.nodes.extend(written);
    Ok(model)
}

impl<'a> Writer<'a> {
    fn id(&self, node: usize) -> Data {
        self.model.nodes[node].0.to_data()
    }

    fn add<const N: usize>(&mut self, entries: [(&str, Data); N]) -> usize {
        let id = self.model.fresh_id();
        self.model.nodes.push((id, Data::map(entries)));
        self.model.nodes.len() - 1
    }

    fn link(&mut self, from: usize, edge: &str, to: usize) {
        let (id, node) = (self.id(to), &mut self.model.nodes[from].1);
        match node.get_mut(edge) {
            Some(Data::List(targets)) => targets.push(id),
            _ => node.set(edge, Data::List(vec![id])),
        }
    }

    fn class_of(&self, processor: Processor) -> &'a Class {
        match processor {
            Processor::Coordinator(number) => self.tree.class_of(number),
            Processor::Simulator(number) => {
                &self.tree.classes[usize::from(self.simulation.kernel.post.simulators[number as usize].class)]
            }
        }
    }

    fn add_processor(&mut self, processor: Processor, Position { within, index, serial, .. }: Position) {
        let (tree, class, part) =
            (self.tree, self.class_of(processor), within.map(|within| self.tree.part(within)));
        let path = tree.path(processor);
        let mut node = Data::map([
            ("is", Data::text(if class.coupled.is_some() { "Coordinator" } else { "Simulator" })),
            ("path", path.to_data()),
            ("part", part.map_or(Text::new(), |part| part.name.clone()).to_data()),
            ("index", Data::Int(index)),
            ("depth", Data::Int(within.map_or(0, |(parent, _)| tree.coordinator(parent).depth + 1))),
            ("serial", Data::Int(serial)),
            ("priority", Data::Int(part.map_or(0, |part| part.priority))),
            ("of", self.id(class.node)),
        ]);
        match processor {
            Processor::Coordinator(number) => {
                node.set("parameters", tree.coordinator(number).parameters.to_declaration())
            }
            Processor::Simulator(number) => {
                let Simulation { kernel, populations, .. } = self.simulation;
                let simulator = kernel.post.simulators[number as usize];
                node.set("next", Data::Float(simulator.next));
                node.set("last", Data::Float(simulator.last));
                node.set("behaves", self.id(class.node));
                kernel.suspected.get(&number).inspect(|time| node.set("suspected", time.to_data()));
                if let Some(last) = kernel.sampler.last.get(&number) {
                    node.set(
                        "labels",
                        Data::List(labels(tree, number).iter().map(ToData::to_data).collect()),
                    );
                    node.set("readings", last.values.to_data());
                    node.set("sampled", Data::Float(last.sampled));
                }
                populations[usize::from(simulator.class)].save(
                    simulator.slot,
                    &path,
                    &mut node,
                    &mut self.model,
                );
            }
        }
        let place = self.add([]);
        self.model.nodes[place].1 = node;
        self.places.insert(processor, place);
        if let Some((parent, _)) = within {
            self.link(self.places[&Processor::Coordinator(parent)], "children", place);
        }
        for (number, port) in class.inputs.iter().chain(&class.outputs).enumerate() {
            let socket = self.add([
                ("is", Data::text("Socket")),
                ("name", port.name.to_data()),
                ("type", port.type_name.to_data()),
                ("index", Data::Int(index)),
                ("address", port.address.to_data()),
                ("keeps", Data::Bool(class.coupled.is_none() && number < class.inputs.len())),
            ]);
            self.link(place, "sockets", socket);
        }
    }

    /// The sockets at one end of a wire.
    fn sockets(
        &self,
        coordinator: u32,
        (part, port): (Option<u32>, u32),
        index: i64,
        is_source: bool,
    ) -> Vec<usize> {
        let members = part.into_iter().flat_map(|part| self.tree.members((coordinator, part), index));
        let own = part.is_none().then_some(Processor::Coordinator(coordinator));
        let socket = |processor| {
            let before = if part.is_some() == is_source { self.class_of(processor).inputs.len() } else { 0 };
            self.places[&processor] + 1 + before + port as usize
        };
        members.flat_map(|span| span.members()).map(|(member, _)| member).chain(own).map(socket).collect()
    }

    fn add_wires(&mut self, coordinator: u32) {
        let (owner, class) = (self.tree.coordinator(coordinator), self.tree.class_of(coordinator));
        let (place, mut controls) = (self.places[&Processor::Coordinator(coordinator)], BTreeMap::new());
        for (number, wire) in owner.wires.all() {
            let coupling = &class.couplings[number as usize];
            let (code, source) = (coupling.code, coupling.source);
            let declared =
                |key| (key, self.model.nodes[code.node].1.get(key).cloned().unwrap_or(Data::text("")));
            let node = self.add([
                ("is", Data::text("Wire")),
                ("i", Data::Int(wire.i)),
                declared("source"),
                ("source_index", Data::Int(wire.source)),
                declared("source_port"),
                declared("target"),
                ("target_index", Data::Int(wire.target)),
                declared("target_port"),
                declared("address"),
                (
                    "is_plain",
                    Data::Bool(
                        code.when.is_none() && code.translate.is_none() && coupling.address.is_empty(),
                    ),
                ),
                ("depth", Data::Int(owner.depth)),
                ("parameters", owner.parameters.to_declaration()),
                ("follows", self.id(code.node)),
            ]);
            self.link(place, "wires", node);
            for socket in self.sockets(coordinator, (source.part, source.port), wire.source, true) {
                self.link(socket, "feeds", node);
            }
            let reached = match coupling.target {
                Target::Port(end) => self.sockets(coordinator, (end.part, end.port), wire.target, false),
                Target::Control(_) => {
                    vec![*controls.entry(number).or_insert_with(|| self.add_control(place, code.node))]
                }
            };
            reached.into_iter().for_each(|socket| self.link(node, "reaches", socket));
        }
    }

    fn add_control(&mut self, coordinator: usize, coupling: usize) -> usize {
        let control = self.add([
            ("is", Data::text("Control")),
            ("type", Data::text("int")),
            ("keeps", Data::Bool(true)),
            ("serves", self.id(coupling)),
        ]);
        self.link(coordinator, "sockets", control);
        control
    }

    /// Gives each coordinator the time of the next event in it.
    fn reschedule(&mut self) {
        let mut earliest = BTreeMap::new();
        for (processor, position) in self.tree.processors().rev() {
            let next = match processor {
                Processor::Simulator(number) => self.simulation.kernel.post.simulators[number as usize].next,
                Processor::Coordinator(number) => earliest.remove(&number).unwrap_or(f64::INFINITY),
            };
            self.model.nodes[self.places[&processor]].1.set("next", Data::Float(next));
            if let Some((parent, _)) = position.within {
                earliest.entry(parent).and_modify(|time: &mut f64| *time = time.min(next)).or_insert(next);
            }
        }
    }
}
