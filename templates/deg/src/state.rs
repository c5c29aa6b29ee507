//! Reads the state that was exported, and writes the present one in the same form.

use super::events::{Arguments, CANCELLED, INSTANT_LIMIT, Variables};
use super::kernel::Kernel;
use super::network::Network;
use super::processes::{self, Written};
use graphwright_runtime::saved::SavedModel;
use graphwright_runtime::{Data, Fault, Text, ToData};

pub fn load(model: &SavedModel) -> Result<(Kernel, Variables), Fault> {
    let mut kernel = Kernel::default();
    kernel.seed = model.streams.seed();
    let mut variables = Variables::new(model.the("GlobalTime")?)?;
    kernel.network = Network::read(model)?;
    processes::read(model, &mut kernel, &mut variables)?;
    for &target in CANCELLED {
        kernel.network.kinds[kernel.network.numbers[target] as usize].can_be_cancelled = true;
    }
    let (clock, queue) = (model.the("GlobalTime")?, model.the("EventQueue")?);
    (kernel.clock_id, kernel.time, kernel.final_time) =
        (clock.id().clone(), clock.get("time")?, clock.get("final_time")?);
    let mut event = queue.target("first")?.target("next")?;
    while event.is("Event") {
        let kind = kernel.network.kind(&event.get::<Text>("name")?, &event.get::<Text>("behaviour")?);
        let receiver = kernel.network.numbers[event.target("receiver")?.index];
        let arguments = Some(event.data("arguments")?).filter(|fields| !fields.entries().is_empty());
        let (time, priority) = (event.get("time")?, event.get::<i64>("priority")? as i16);
        kernel.enqueue(receiver, kind, time, priority, arguments.cloned().map(Arguments::Declared));
        event = event.target("next")?;
    }
    // This queue numbers its events from 0.
    kernel.look_after(queue.get::<i64>("next_look")?.saturating_sub(queue.get("serial")?));
    kernel.last_look = queue.get("last_look")?;
    kernel.instant_limit = INSTANT_LIMIT;
    Ok((kernel, variables))
}

/// Each process with its variables, in the order of a report.
pub fn private_variables(kernel: &Kernel, variables: &Variables) -> impl Iterator<Item = (Text, Data)> {
    let structure = &kernel.structure;
    structure.in_order().into_iter().map(move |process| {
        let (own, _) = variables.of(&structure.processes[process as usize]);
        (structure.name(process).clone(), own.to_data())
    })
}

/// `failed` is the process whose event was cut short, if one was.
pub fn save(
    model: &mut SavedModel,
    kernel: &Kernel,
    variables: &Variables,
    failed: Option<u32>,
) -> Result<Written, Fault> {
    let network = &kernel.network;
    let (mut next, bottom) = (model.the("Top")?.id().clone(), model.the("Bottom")?.index);
    let (clock, queue) = (model.the("GlobalTime")?.index, model.the("EventQueue")?.index);
    let Written { ids, mut gone } = processes::write(model, kernel, variables)?;
    gone.extend(model.all("Event").map(|event| event.id().clone()));
    let mut added = Vec::new();
    for (turn, event) in kernel.queued().collect::<Vec<_>>().into_iter().rev() {
        let (kind, id) = (&network.kinds[event.kind() as usize], model.fresh_id());
        let node = Data::map([
            ("is", Data::text("Event")),
            ("time", Data::Float(turn.time())),
            ("priority", Data::Int(turn.priority().into())),
            ("serial", Data::Int(turn.serial() as i64 + 1)),
            ("queued", Data::Bool(true)),
            ("name", kind.name.to_data()),
            (
                "arguments",
                kernel.arguments_of(event).map_or(Data::Map(Vec::new()), Arguments::to_declaration),
            ),
            ("behaviour", kind.behaviour.to_data()),
            ("next", std::mem::replace(&mut next, id.clone()).to_data()),
            ("receiver", ids[event.receiver() as usize].to_data()),
        ]);
        added.push((id, node));
    }
    if let Some(process) = failed.map(|process| ids[process as usize].to_data()) {
        added.push((
            model.fresh_id(),
            Data::map([("is", Data::text("ExecutionPointer")), ("process", process)]),
        ));
    }
    for (node, key, value) in [
        (bottom, "next", next.to_data()),
        (clock, "time", Data::Float(kernel.time)),
        (clock, "final_time", Data::Float(kernel.final_time)),
        (clock, "variables", variables.shared().to_declaration()),
        (queue, "serial", Data::Int(kernel.queue.serial() as i64)),
        (queue, "processes", Data::Int(kernel.structure.by_name.len() as i64)),
        (queue, "last_look", Data::Float(kernel.last_look)),
        (queue, "next_look", Data::Int(kernel.next_look)),
    ] {
        model.nodes[node].1.set(key, value);
    }
    model.nodes.extend(added.into_iter().rev());
    Ok(Written { ids, gone })
}
