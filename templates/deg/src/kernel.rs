//! The clock and the queue, and what an event can do while it occurs.

use super::events::{Arguments, HAS_CHANGES, Variables};
use super::network::{Network, Reaction};
use super::structure::{Process, Structure};
use super::{KEEPS_UNCONNECTED, Queue};
use graphwright_runtime::queue::Turn;
use graphwright_runtime::trace::Row;
use graphwright_runtime::{Data, Fault, FromData, Place, Record, Stream, Text, ToData};
use std::collections::{BTreeMap, HashMap};

/// Stands for no arguments.
const NONE: u64 = u64::MAX;
/// The queue is not swept for fewer processes that have ended.
const FEWEST_TO_SWEEP: usize = 1024;

#[derive(Clone, Copy)]
pub struct Event {
    /// The receiver and the kind in one word, since the processor stalls on reading back as one
    /// what it has just written as two.
    address: u64,
    /// Where `Kernel::arguments` keeps them, so that the queue moves little.
    arguments: u64,
}

impl Event {
    #[inline(always)]
    pub fn receiver(self) -> u32 {
        self.address as u32
    }

    #[inline(always)]
    pub fn kind(self) -> u32 {
        (self.address >> 32) as u32
    }
}

/// An event that has come to a pin without a channel. `port` and `target` are indexes in the model.
pub struct Unconnected {
    pub port: u32,
    pub target: usize,
    pub due: f64,
    pub priority: i16,
    pub arguments: Option<Arguments>,
}

#[derive(Default)]
pub struct Kernel {
    pub network: Network,
    pub structure: Structure,
    /// The streams that have been drawn from, of names that no process has now.
    pub idle_streams: HashMap<Text, Stream>,
    pub clock_id: Text,
    pub seed: u64,
    /// How many events have occurred.
    pub events: u64,
    pub time: f64,
    pub final_time: f64,
    /// When the clock was last looked at, and after how many queued events it will be again.
    pub last_look: f64,
    pub next_look: i64,
    pub instant_limit: i64,
    pub queue: Queue,
    pub unconnected: Vec<Unconnected>,
    arguments: Vec<Option<Arguments>>,
    free_arguments: Vec<u64>,
    /// The events that a transition may still cancel, by receiver and kind. A cancelled event
    /// leaves only this map, and is passed over when the queue comes to it.
    pending: BTreeMap<(u32, u32), BTreeMap<Turn, Event>>,
    /// How many events the last sweep left.
    kept: usize,
}

impl Kernel {
    #[inline(always)]
    pub fn enqueue(
        &mut self,
        receiver: u32,
        kind: u32,
        time: f64,
        priority: i16,
        arguments: Option<Arguments>,
    ) {
        let event = Event {
            address: u64::from(kind) << 32 | u64::from(receiver),
            arguments: arguments.map_or(NONE, |arguments| self.store(arguments)),
        };
        let turn = self.queue.push(self.time, time, priority, event);
        if self.can_be_cancelled(event) {
            self.note_pending(turn, event);
        }
    }

    #[inline(always)]
    fn can_be_cancelled(&self, event: Event) -> bool {
        super::events::CANCELLED
            .first()
            .is_some_and(|_| self.network.kinds[event.kind() as usize].can_be_cancelled)
    }

    #[inline(never)]
    fn note_pending(&mut self, turn: Turn, event: Event) {
        self.pending.entry((event.receiver(), event.kind())).or_default().insert(turn, event);
    }

    /// False if the event has been cancelled.
    #[inline(never)]
    fn withdraw(&mut self, turn: Turn, event: Event) -> bool {
        self.pending
            .get_mut(&(event.receiver(), event.kind()))
            .and_then(|events| events.remove(&turn))
            .is_some()
    }

    fn store(&mut self, arguments: Arguments) -> u64 {
        let index = self.free_arguments.pop().unwrap_or_else(|| {
            self.arguments.push(None);
            self.arguments.len() as u64 - 1
        });
        self.arguments[index as usize] = Some(arguments);
        index
    }

    pub fn arguments_of(&self, event: Event) -> Option<&Arguments> {
        self.arguments.get(event.arguments as usize)?.as_ref()
    }

    #[inline(always)]
    fn take_arguments(&mut self, event: Event) -> Option<Arguments> {
        let arguments = self.arguments.get_mut(event.arguments as usize)?.take();
        self.free_arguments.push(event.arguments);
        arguments
    }

    /// Takes the first event if it is due, and moves the clock to its time.
    #[inline(always)]
    pub fn take_next(&mut self) -> Option<Event> {
        loop {
            let (turn, event) = self.queue.pop(self.final_time)?;
            if self.can_be_cancelled(event) && !self.withdraw(turn, event) {
                continue;
            }
            if self.is_dropped(event) {
                self.take_arguments(event);
                continue;
            }
            self.time = turn.time();
            return Some(event);
        }
    }

    /// DropEvent. An event for a process that has ended stays until its turn or the next sweep.
    #[inline(always)]
    fn is_dropped(&self, event: Event) -> bool {
        HAS_CHANGES && self.structure.has_ended[event.receiver() as usize]
    }

    /// Builds the queue again without the events that will not occur. It waits until more processes
    /// have ended than there are others and events, so each pays a constant share.
    pub fn sweep_if_worthwhile(&mut self) {
        if self.structure.lately_ended.len() < FEWEST_TO_SWEEP.max(self.kept + self.structure.by_name.len()) {
            return;
        }
        let (events, until_look) = (self.queued().collect::<Vec<_>>(), self.until_look());
        let mut arguments = std::mem::take(&mut self.arguments);
        (self.queue, self.free_arguments, self.pending) = Default::default();
        self.kept = events.len();
        for (turn, event) in events {
            let arguments = arguments.get_mut(event.arguments as usize).and_then(Option::take);
            self.enqueue(event.receiver(), event.kind(), turn.time(), turn.priority(), arguments);
        }
        self.look_after(until_look);
        self.structure.free_numbers();
    }

    fn until_look(&self) -> i64 {
        self.next_look.saturating_sub(self.queue.serial() as i64)
    }

    /// The next look at the clock comes when this many more events have been queued.
    pub fn look_after(&mut self, events: i64) {
        self.next_look = events.saturating_add(self.queue.serial() as i64);
    }

    pub fn is_cancelled(&self, turn: Turn, event: Event) -> bool {
        self.can_be_cancelled(event) && !self.pending[&(event.receiver(), event.kind())].contains_key(&turn)
    }

    /// Frees what is kept for an event that will not occur, unless it has been cancelled already.
    pub fn forget(&mut self, turn: Turn, event: Event) {
        if !self.can_be_cancelled(event) || self.withdraw(turn, event) {
            self.take_arguments(event);
        }
    }

    /// The events to come, in their order.
    pub fn queued(&self) -> impl Iterator<Item = (Turn, Event)> {
        let events = self.queue.sorted().into_iter();
        events.filter(|&(turn, event)| !self.is_cancelled(turn, event) && !self.is_dropped(event))
    }
}

/// A record that an event can carry.
pub trait Payload: Record + FromData + PartialEq {
    /// `None` for the record without fields.
    fn pack(self) -> Option<Arguments>;

    /// `Err` if the arguments have another shape.
    fn unpack(arguments: Arguments) -> Result<Self, Arguments>;

    /// The rule's `fill(defaults, arguments)`.
    #[inline(always)]
    fn filled_in(defaults: impl FnOnce() -> Self, arguments: Option<Arguments>) -> Result<Self, Fault> {
        match arguments.map(Self::unpack) {
            None => Ok(defaults()),
            Some(Ok(same_shape)) => Ok(same_shape),
            Some(Err(other)) => defaults().filled(&other.to_declaration()),
        }
    }
}

/// The event that is occurring: the counterpart of the rules' execution pointer.
pub struct Occurrence<'a> {
    pub kernel: &'a mut Kernel,
    pub event: Event,
    pub trace: Option<&'a mut Vec<Row>>,
}

impl Occurrence<'_> {
    /// The program `take_event`.
    #[inline(always)]
    pub fn take(mut self, variables: &mut Variables) -> Result<(), Fault> {
        match self.kernel.network.reaction(self.event.receiver(), self.event.kind()) {
            Reaction::Consume(node) => variables.consume(node, self)?,
            Reaction::Invoke(behaviour) => self.change_behaviour(behaviour),
            Reaction::Discard => self.discard(),
        }
        Ok(())
    }

    #[inline(always)]
    pub fn process(&mut self) -> &mut Process {
        &mut self.kernel.structure.processes[self.event.receiver() as usize]
    }

    #[inline(always)]
    pub fn stream(&mut self) -> &mut Stream {
        &mut self.process().stream
    }

    #[inline(always)]
    pub fn arguments<R: Payload>(&mut self, defaults: impl FnOnce() -> R) -> Result<R, Fault> {
        R::filled_in(defaults, self.kernel.take_arguments(self.event))
    }

    #[inline(never)]
    pub fn add_row(&mut self, component: Option<Text>, kind: &str, name: &str, value: Option<Data>) {
        let own_name = || self.kernel.structure.name(self.event.receiver()).clone();
        let (time, component) = (self.kernel.time, component.unwrap_or_else(own_name));
        if let Some(rows) = &mut self.trace {
            Row { time, component, kind: kind.into(), name: name.into(), value }.expand(rows);
        }
    }

    #[inline(always)]
    pub fn trace(&mut self, kind: &str, name: &str) {
        if self.trace.is_some() {
            self.add_row(None, kind, name, None);
        }
    }

    /// The end of ConsumeEvent, once the action has run.
    #[inline(always)]
    pub fn consumed(&mut self, arguments: &impl ToData, variables: &impl ToData, shared: &impl ToData) {
        self.kernel.events += 1;
        if self.trace.is_some() {
            self.add_row(None, "argument", "", Some(arguments.to_data()));
            self.add_row(None, "variable", "", Some(variables.to_data()));
            self.add_row(Some(self.kernel.clock_id.clone()), "variable", "", Some(shared.to_data()));
        }
    }

    /// ChangeBehaviour, with or without an initial event.
    #[inline(never)]
    pub fn change_behaviour(&mut self, behaviour: u32) {
        self.kernel.take_arguments(self.event);
        self.kernel.events += 1;
        self.kernel.network.current[self.event.receiver() as usize] = behaviour;
        let invoked = &self.kernel.network.behaviours[behaviour as usize];
        let name = invoked.name.clone();
        if let Some(kind) = invoked.initial {
            self.kernel.enqueue(self.event.receiver(), kind, self.kernel.time, 0, None);
        }
        self.trace("event", "INVOKE");
        self.trace("behaviour", &name);
    }

    /// DiscardEvent.
    #[inline(never)]
    pub fn discard(&mut self) {
        self.kernel.take_arguments(self.event);
        self.kernel.events += 1;
        self.trace("discarded", &self.kernel.network.kinds[self.event.kind() as usize].name.clone());
    }

    /// The first part of TestTransition: when the event that a transition leads to is due.
    #[inline(always)]
    pub fn after(&self, delay: f64, place: &'static Place) -> Result<f64, Fault> {
        if delay >= 0.0 { Ok(self.kernel.time + delay) } else { Err(bad_delay(delay).at(place)) }
    }

    /// The last part of TestTransition.
    #[inline(always)]
    pub fn watch_zero_delays(&mut self, due: f64, place: &'static Place) -> Result<(), Fault> {
        let kernel = &mut *self.kernel;
        let serial = kernel.queue.serial() as i64;
        if serial > kernel.next_look && due == kernel.time {
            if std::mem::replace(&mut kernel.last_look, due) == due {
                return Err(endless_chain().at(place));
            }
            kernel
                .look_after(kernel.instant_limit.saturating_add(100 * kernel.structure.by_name.len() as i64));
        }
        Ok(())
    }

    /// GenerateEventInternal. `target` is an index in the model.
    #[inline(always)]
    pub fn schedule(&mut self, target: usize, due: f64, priority: i16, arguments: impl Payload) {
        self.kernel.enqueue(
            self.event.receiver(),
            self.kernel.network.numbers[target],
            due,
            priority,
            arguments.pack(),
        );
    }

    /// GenerateEvent, and then FollowChannel, BroadcastEvent or DiscardUnconnected at each pin.
    #[inline(always)]
    pub fn send(
        &mut self,
        ports: &[u32],
        target: usize,
        due: f64,
        priority: i16,
        arguments: impl Payload + Clone,
    ) {
        let kind = self.kernel.network.numbers[target];
        for pin in 0..self.process().outlets.len() {
            let outlet = &self.process().outlets[pin];
            match (ports.contains(&outlet.port), outlet.channels.len()) {
                (true, 0) if KEEPS_UNCONNECTED => {
                    let (port, arguments) = (outlet.port, arguments.clone().pack());
                    self.kernel.unconnected.push(Unconnected { port, target, due, priority, arguments });
                }
                (false, _) | (true, 0) => {}
                (true, 1) => {
                    let receiver = outlet.channels.first_receiver();
                    self.kernel.enqueue(receiver, kind, due, priority, arguments.clone().pack());
                }
                (true, _) => self.send_among(pin, kind, due, priority, arguments.clone().pack()),
            }
        }
    }

    /// FollowChannel or BroadcastEvent, at a pin with several channels.
    #[inline(never)]
    fn send_among(&mut self, pin: usize, kind: u32, due: f64, priority: i16, arguments: Option<Arguments>) {
        let Process { outlets, stream, .. } = self.process();
        let outlet = &mut outlets[pin];
        if !outlet.broadcasts {
            let chosen = outlet.channels.nth(stream.choose(outlet.channels.len()));
            return self.kernel.enqueue(chosen.receiver, kind, due, priority, arguments);
        }
        let channels = std::mem::take(&mut outlet.channels);
        for channel in channels.iter() {
            self.kernel.enqueue(channel.receiver, kind, due, priority, arguments.clone());
        }
        self.process().outlets[pin].channels = channels;
    }

    /// CancelEvent. With `wanted`, only an event that has those arguments is cancelled.
    pub fn cancel<R: Payload>(
        &mut self,
        target: usize,
        defaults: fn() -> R,
        wanted: Option<R>,
    ) -> Result<(), Fault> {
        let kernel = &mut *self.kernel;
        let candidates = kernel.pending.get(&(self.event.receiver(), kernel.network.numbers[target]));
        for (&turn, &event) in candidates.into_iter().flatten() {
            let has_them =
                |wanted: &R| Ok(R::filled_in(defaults, kernel.arguments_of(event).cloned())? == *wanted);
            if wanted.as_ref().map_or(Ok::<_, Fault>(true), has_them)? {
                kernel.forget(turn, event);
                break;
            }
        }
        Ok(())
    }
}

#[cold]
fn bad_delay(delay: f64) -> Fault {
    Fault::new(format!("the delay is {}", delay.show())).with_hint("a delay must be a number of at least 0")
}

#[cold]
fn endless_chain() -> Fault {
    Fault::limit("endless chain of zero delays: events keep coming, and time stands still")
        .with_hint("give a transition of the cycle a delay, or raise the parameter `instant_limit`")
}
