//! Reads the processes of a model with their pins, channels and streams, and writes them back.

use super::events::Variables;
use super::kernel::Kernel;
use super::structure::{Identity, Inlet};
use graphwright_runtime::saved::{Node, SavedModel};
use graphwright_runtime::{Data, Fault, Stream, Streams, Text, ToData};
use std::collections::HashSet;

fn alias(node: Node<'_>) -> Result<Text, Fault> {
    let name: Text = node.get("name")?;
    Ok(if name.is_empty() { node.id().clone() } else { name })
}

/// The input pins and the output pins of a process.
fn pins(process: Node<'_>) -> Result<(Vec<Node<'_>>, Vec<Node<'_>>), Fault> {
    Ok(process.targets("pins")?.into_iter().partition(|pin| pin.is("InputPin")))
}

pub fn read(model: &SavedModel, kernel: &mut Kernel, variables: &mut Variables) -> Result<(), Fault> {
    let Kernel { network, structure, idle_streams, seed, .. } = kernel;
    for (name, saved) in model.streams.to_data().entries() {
        idle_streams.extend(Stream::restore(&saved.to_string()).map(|stream| (name.clone(), stream)));
    }
    // By index in the model: the process of an input pin, and which of its inlets that is.
    let mut inlets = vec![(0, 0); model.nodes.len()];
    let instance_of = |node: Node<'_>| node.target("instance_of").map(|of| of.index as u32);
    for node in model.all("Process") {
        let (name, (inputs, outputs)) = (alias(node)?, pins(node)?);
        let stream = idle_streams.remove(&name).unwrap_or_else(|| Stream::new(*seed, &name));
        let inlet = |&pin| Ok(Inlet { name: alias(pin)?, port: instance_of(pin)? });
        let identity = Identity {
            name,
            parent: node.get("parent")?,
            child: node.get("child")?,
            node: Some(node.index),
            inlets: inputs.iter().map(inlet).collect::<Result<_, Fault>>()?,
            ..Identity::default()
        };
        let outlets = outputs.iter().map(|&pin| instance_of(pin).map(|port| network.outlet(port)));
        let process = structure.add(instance_of(node)?, stream, outlets.collect::<Result<_, _>>()?, identity);
        variables.add(instance_of(node)?, node)?;
        network.numbers[node.index] = process;
        network.current.push(network.numbers[node.target("current")?.index]);
        (0..).zip(inputs).for_each(|(inlet, pin)| inlets[pin.index] = (process, inlet));
    }
    for (sender, node) in (0..).zip(model.all("Process")) {
        for (outlet, pin) in (0..).zip(pins(node)?.1) {
            for (receiver, inlet) in pin.targets("channel")?.iter().map(|end| inlets[end.index]) {
                structure.link([sender, receiver], (outlet, inlet));
            }
        }
    }
    Ok(())
}

pub struct Written {
    /// By number: the id of a process that has not ended.
    pub ids: Vec<Text>,
    /// The ids of the nodes that are out of date, for the caller to remove.
    pub gone: HashSet<Text>,
}

/// Where a process and its pins are in the model.
#[derive(Clone, Default)]
struct Indexes {
    process: usize,
    inlets: Vec<usize>,
    outlets: Vec<usize>,
}

pub fn write(model: &mut SavedModel, kernel: &Kernel, variables: &Variables) -> Result<Written, Fault> {
    let Kernel { network, structure, .. } = kernel;
    let (living, mut gone) = (structure.in_order(), HashSet::new());
    let remaining: HashSet<_> =
        living.iter().map(|&process| structure.identities[process as usize].node).collect();
    for node in model.all("Process").filter(|node| !remaining.contains(&Some(node.index))) {
        gone.extend(node.targets("pins")?.iter().chain([&node]).map(|node| node.id().clone()));
    }
    let mut indexes = vec![Indexes::default(); structure.processes.len()];
    for &process in &living {
        indexes[process as usize] = match structure.identities[process as usize].node {
            Some(node) => find_nodes(model.at(node))?,
            None => add_nodes(model, kernel, process, variables),
        };
    }
    model.streams = Streams::default();
    model.streams.reseed(kernel.seed);
    kernel.idle_streams.iter().for_each(|(name, stream)| model.streams.set(name.clone(), stream.clone()));
    let mut ids = vec![Text::new(); indexes.len()];
    for number in living.into_iter().map(|process| process as usize) {
        let (process, identity) = (&structure.processes[number], &structure.identities[number]);
        let (id, node) = &mut model.nodes[indexes[number].process];
        ids[number] = id.clone();
        node.set("child", identity.child.to_data());
        node.set("variables", variables.of(process).0.to_declaration());
        node.set("current", network.behaviours[network.current[number] as usize].id.to_data());
        model.streams.set(identity.name.clone(), process.stream.clone());
        for (outlet, &pin) in process.outlets.iter().zip(&indexes[number].outlets) {
            let mut channels: Vec<_> = outlet.channels.iter().collect();
            channels.sort_by_key(|channel| channel.serial);
            let ends = channels.iter().map(|to| indexes[to.receiver as usize].inlets[to.inlet as usize]);
            let ends = ends.map(|end| model.nodes[end].0.to_data()).collect();
            model.nodes[pin].1.set("channel", Data::List(ends));
        }
    }
    for (&index, class) in &network.classes {
        model.nodes[index as usize].1.set("numbered", Data::Int(class.numbered));
    }
    Ok(Written { ids, gone })
}

fn find_nodes(process: Node<'_>) -> Result<Indexes, Fault> {
    let (inputs, outputs) = pins(process)?;
    let [inlets, outlets] = [inputs, outputs].map(|pins| pins.iter().map(|pin| pin.index).collect());
    Ok(Indexes { process: process.index, inlets, outlets })
}

/// Adds the nodes that CreateProcess and EquipProcess would have made.
fn add_nodes(model: &mut SavedModel, kernel: &Kernel, number: u32, variables: &Variables) -> Indexes {
    let Kernel { network, structure, .. } = kernel;
    let (process, identity) = (&structure.processes[number as usize], &structure.identities[number as usize]);
    let (class, mut pins) = (&network.classes[&process.class], Vec::new());
    let [inlets, outlets] =
        [("InputPin", &class.inputs), ("OutputPin", &class.outputs)].map(|(is, ports)| {
            let add_pin = |port| {
                let (port, id) = (&network.ports[port], model.fresh_id());
                let name = Data::text(format!("{}.{}", identity.name, port.name));
                pins.push(id.to_data());
                let pin = [("is", Data::text(is)), ("name", name), ("instance_of", port.id.to_data())];
                model.nodes.push((id, Data::map(pin)));
                model.nodes.len() - 1
            };
            ports.iter().map(add_pin).collect()
        });
    let node = Data::map([
        ("is", Data::text("Process")),
        ("name", identity.name.to_data()),
        ("parent", identity.parent.to_data()),
        ("parameters", variables.of(process).1.to_declaration()),
        ("started", Data::Bool(true)),
        ("instance_of", class.id.to_data()),
        ("pins", Data::List(pins)),
    ]);
    let id = model.fresh_id();
    model.nodes.push((id, node));
    Indexes { process: model.nodes.len() - 1, inlets, outlets }
}
