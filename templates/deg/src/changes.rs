//! The changes that a transition can make: to create, to end, to connect and to disconnect.

use super::kernel::{Kernel, Occurrence};
use super::structure::{Identity, Inlet};
use graphwright_runtime::slots::put;
use graphwright_runtime::{Data, Fault, Place, Stream, Text};

/// What every change has.
pub struct Change {
    pub is_optional: bool,
    pub place: &'static Place,
}

impl Change {
    /// Skips the change if it is optional, and otherwise fails.
    #[cold]
    fn refuse<T>(&self, message: impl FnOnce() -> String, hint: &str) -> Result<Option<T>, Fault> {
        if self.is_optional { Ok(None) } else { Err(self.fault(message(), hint)) }
    }

    #[cold]
    fn fault(&self, message: String, hint: &str) -> Fault {
        Fault::new(message).with_hint(hint).at(self.place)
    }
}

impl Kernel {
    /// The program `begin_process`, but for the variables. It returns the number of the process.
    pub fn begin_process(&mut self, class: u32, name: Text, parent: Text, stream: Stream) -> u32 {
        let network = &mut self.network;
        let (blueprint, ports) = (&network.classes[&class], &network.ports);
        let inlet = |&port: &u32| Inlet { name: format!("{name}.{}", ports[&port].name).into(), port };
        let inlets = blueprint.inputs.iter().map(inlet).collect();
        let identity = Identity { name, parent, inlets, ..Identity::default() };
        let outlets = blueprint.outputs.iter().map(|&port| network.outlet(port)).collect();
        let (made, behaviour) =
            (self.structure.add(class, stream, outlets, identity), blueprint.first_behaviour);
        put(&mut network.current, made, behaviour);
        if let Some(kind) = network.behaviours[behaviour as usize].initial {
            self.enqueue(made, kind, self.time, 0, None);
        }
        made
    }
}

/// A class and a port are indexes in the model.
impl Occurrence<'_> {
    /// `self`, `parent` and `child`, for the code that names a process.
    pub fn relatives(&self) -> [Text; 3] {
        let own = &self.kernel.structure.identities[self.event.receiver() as usize];
        [&own.name, &own.parent, &own.child].map(Text::clone)
    }

    /// The program `create`. It returns the slot for the variables, unless the change is skipped.
    pub fn create(&mut self, change: Change, class: u32, given: Text) -> Result<Option<u32>, Fault> {
        let (kernel, creator) = (&mut *self.kernel, self.event.receiver());
        if given.contains('#') || given == kernel.clock_id {
            let hint = "names with `#` are kept for numbered processes, and the clock has its own";
            return Err(change.fault(format!("a process cannot be named \"{given}\""), hint));
        }
        let blueprint = kernel.network.class_mut(class);
        blueprint.numbered += i64::from(given.is_empty());
        let name =
            if given.is_empty() { format!("{}#{}", blueprint.id, blueprint.numbered).into() } else { given };
        if kernel.structure.by_name.contains_key(&name) {
            let hint = "end that one first, choose another name, or make the change `optional`";
            return change.refuse(|| format!("there is already a process named \"{name}\""), hint);
        }
        let stream = kernel.idle_streams.remove(&name).unwrap_or_else(|| Stream::new(kernel.seed, &name));
        let made = kernel.begin_process(class, name.clone(), kernel.structure.name(creator).clone(), stream);
        kernel.structure.identities[creator as usize].child = name.clone();
        self.trace("created", &name);
        Ok(Some(self.kernel.structure.processes[made as usize].slot))
    }

    /// The program `end`. True if the process has ended itself.
    pub fn end(&mut self, change: Change, name: Text) -> Result<bool, Fault> {
        let Some(ending) = self.find(&change, &name)? else { return Ok(false) };
        self.trace("ended", &name);
        let kernel = &mut *self.kernel;
        // A later process of this name goes on with the stream, but no number comes twice.
        let can_return = kernel.structure.identities[ending as usize].node.is_some() || !name.contains('#');
        let stream = &kernel.structure.processes[ending as usize].stream;
        if can_return && *stream != Stream::new(kernel.seed, &name) {
            kernel.idle_streams.insert(name, stream.clone());
        }
        kernel.structure.remove(ending);
        kernel.sweep_if_worthwhile();
        Ok(ending == self.event.receiver())
    }

    /// The program `rewire`, with AddChannel.
    pub fn connect(&mut self, change: Change, names: [Text; 2], ports: [u32; 2]) -> Result<(), Fault> {
        let Some(ends @ [sender, receiver]) = self.find_ends(&change, &names, ports)? else { return Ok(()) };
        let structure = &mut self.kernel.structure;
        let outlet = structure.processes[sender as usize].outlets.iter().position(|pin| pin.port == ports[0]);
        let inlet =
            structure.identities[receiver as usize].inlets.iter().position(|pin| pin.port == ports[1]);
        if let Some(pins) = outlet.zip(inlet).map(|(outlet, inlet)| (outlet as u32, inlet as u32))
            && structure.between(ends).all(|(_, joined)| joined != pins)
        {
            structure.link(ends, pins);
            self.trace_channel("connected", &names, ports);
        }
        Ok(())
    }

    /// The program `rewire`, with RemoveChannels.
    pub fn disconnect(&mut self, change: Change, names: [Text; 2], ports: [u32; 2]) -> Result<(), Fault> {
        let Some(ends @ [sender, receiver]) = self.find_ends(&change, &names, ports)? else { return Ok(()) };
        for (channel, (outlet, inlet)) in self.kernel.structure.between(ends).collect::<Vec<_>>() {
            let structure = &mut self.kernel.structure;
            let from = structure.processes[sender as usize].outlets[outlet as usize].port;
            if [from, structure.identities[receiver as usize].inlets[inlet as usize].port] == ports {
                structure.unlink(channel);
                self.trace_channel("disconnected", &names, ports);
            }
        }
        Ok(())
    }

    /// RefuseUnknownName or FindProcess.
    fn find(&self, change: &Change, name: &Text) -> Result<Option<u32>, Fault> {
        let hint = "if it may have ended, or not have begun, make the change `optional`";
        match self.kernel.structure.by_name.get(name) {
            None => change.refuse(|| format!("there is no process named \"{name}\""), hint),
            found => Ok(found.copied()),
        }
    }

    /// The same for a sender and a receiver, and then ConfirmClass.
    fn find_ends(
        &self,
        change: &Change,
        names: &[Text; 2],
        ports: [u32; 2],
    ) -> Result<Option<[u32; 2]>, Fault> {
        let Some(sender) = self.find(change, &names[0])? else { return Ok(None) };
        let Some(receiver) = self.find(change, &names[1])? else { return Ok(None) };
        for ((process, name), port) in [sender, receiver].into_iter().zip(names).zip(ports) {
            let port = &self.kernel.network.ports[&port];
            if self.kernel.structure.processes[process as usize].class != port.class {
                let hint = "`from` is a port of the sender's class, and `to` is one of the receiver's";
                return Err(
                    change.fault(format!("the process \"{name}\" has no pin for the port {}", port.id), hint)
                );
            }
        }
        Ok(Some([sender, receiver]))
    }

    fn trace_channel(&mut self, kind: &str, names: &[Text; 2], ports: [u32; 2]) {
        if self.trace.is_some() {
            let [from, to] =
                [0, 1].map(|end| format!("{}.{}", names[end], self.kernel.network.ports[&ports[end]].name));
            self.add_row(None, kind, &from, Some(Data::text(to)));
        }
    }
}
