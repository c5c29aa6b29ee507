//! The way of a value from an output port to the bags.
//!
//! A route is worked out once, and is never out of date: a coupling that filters,
//! translates or can change stays one hop, which is looked up for each value. Long routes are
//! shared, not copied, so all routes together take no more room than the wires.

use crate::atomic_classes::{Bags, MOST_INPUTS};
use crate::classes::{Change, End, Target, Way};
use crate::kernel::{Kernel, NO_BAGS, Simulator};
use crate::tree::{Processor, Span, Tree};
use crate::values::Value;
use crate::wires::Wire;
use graphwright_runtime::{Fault, Slab, Text, ToData, text};

/// Either one input port of one simulator, or the number of a list of hops.
#[derive(Clone, Copy, PartialEq)]
pub struct Route(u32);

const LISTED: u32 = 1 << 31;
/// The list belongs to a port further on.
const BORROWED: u32 = 1 << 30;
const PORT_BITS: u32 = MOST_INPUTS.next_power_of_two().ilog2();
/// A route with more hops is shared.
const MOST_COPIED: usize = 8;
/// How many ports deep a route is worked out at once.
const DEEPEST: u32 = 32;

impl Route {
    pub const UNKNOWN: Self = Self(u32::MAX);
    const NOWHERE: Self = Self(u32::MAX - 1);

    #[inline(always)]
    pub fn direct(self) -> Option<(u32, u32)> {
        (self.0 < LISTED).then_some((self.0 >> PORT_BITS, self.0 & ((1 << PORT_BITS) - 1)))
    }

    /// The number of its list. That of any other route is far too large.
    #[inline(always)]
    fn list(self) -> usize {
        ((self.0 ^ LISTED) & !BORROWED) as usize
    }
}

/// A port at which a value goes on.
#[derive(Clone, Copy)]
pub enum Socket {
    Input { coordinator: u32, port: u32 },
    Output { processor: Processor, port: u32 },
}

#[derive(Clone, Copy)]
enum Hop {
    /// To the same port of simulators whose numbers follow one another.
    Deliver {
        first: u32,
        count: u32,
        port: u32,
    },
    Through(Socket),
    Along {
        coordinator: u32,
        coupling: u32,
        sender: i64,
    },
    /// Out of the model.
    Leave {
        port: u32,
    },
}

/// The couplings that have translated a value, each with its `i` and its depth. They order the
/// copies of one value in a bag.
type Turns = Vec<(usize, i64, i64)>;

/// A value that has reached a Control socket.
pub struct Request {
    pub change: Change,
    pub coordinator: u32,
    pub coupling: u32,
    pub i: i64,
}

/// Where values end up in a step.
#[derive(Default)]
pub struct Post {
    pub simulators: Vec<Simulator>,
    pub bags: Bags,
    /// The simulators that have a Trigger.
    pub active: Vec<u32>,
    pub requests: Vec<Request>,
    /// What has left the top, with its port.
    pub outputs: Vec<(u32, Value)>,
}

impl Post {
    #[inline(always)]
    fn deliver(&mut self, receiver: u32, port: u32, value: Value) -> Result<(), Fault> {
        self.simulators[receiver as usize].receive(receiver, port, value, &mut self.bags, &mut self.active)
    }

    /// Takes the hops at the start that only deliver, and returns the others.
    #[inline(never)]
    fn deliver_along<'a>(&mut self, mut hops: &'a [Hop], value: &Value) -> Result<&'a [Hop], Fault> {
        let (simulators, value) = (&mut self.simulators[..], value.clone());
        while let &[Hop::Deliver { first, count, port }, ref rest @ ..] = hops {
            for number in first..first + count {
                simulators[number as usize].receive(
                    number,
                    port,
                    value.clone(),
                    &mut self.bags,
                    &mut self.active,
                )?;
            }
            hops = rest;
        }
        Ok(hops)
    }
}

impl Simulator {
    /// TriggerReceiver and FillBag.
    #[inline(always)]
    fn receive(
        &mut self,
        number: u32,
        port: u32,
        value: Value,
        bags: &mut Bags,
        active: &mut Vec<u32>,
    ) -> Result<(), Fault> {
        if self.bags == NO_BAGS && !self.is_imminent {
            active.push(number);
        }
        bags.put(self.class, &mut self.bags, port, value)
    }
}

#[derive(Default)]
pub struct Router {
    /// In each, the hops that deliver are first.
    lists: Slab<Box<[Hop]>>,
    journey: Journey,
}

/// The copies of the one value that is on its way.
#[derive(Default)]
struct Journey {
    waiting: Vec<(Socket, Value, Turns)>,
    /// Translated ones that have reached a port of a simulator.
    translated: Vec<(Turns, u32, u32, Value)>,
}

impl Kernel {
    /// Route, for a value at an output port of a simulator.
    #[inline(always)]
    pub fn route(&mut self, route: &mut Route, sender: u32, port: u32, value: Value) -> Result<(), Fault> {
        match route.direct() {
            Some((receiver, port)) => self.post.deliver(receiver, port, value),
            None if *route == Route::NOWHERE => Ok(()),
            None if let Some(hops) = self.router.lists.get(route.list())
                && let Some(Hop::Deliver { .. }) = hops.last() =>
            {
                self.post.deliver_along(hops, &value).map(drop)
            }
            None => self.route_from(
                Socket::Output { processor: Processor::Simulator(sender), port },
                route,
                value,
            ),
        }
    }

    #[inline(never)]
    pub fn route_from(&mut self, socket: Socket, route: &mut Route, value: Value) -> Result<(), Fault> {
        let Self { router, tree, post, time, .. } = self;
        if *route == Route::UNKNOWN {
            *route = router.resolve(tree, socket, 0);
        }
        router.follow(*route, &value, &Turns::new(), tree, post, *time)?;
        self.finish_journey()
    }

    /// Route, for a value that its port has given an address.
    #[inline(never)]
    pub fn route_to(&mut self, address: Text, sender: u32, port: u32, value: Value) -> Result<(), Fault> {
        let Self { router, tree, post, time, .. } = self;
        let position = tree.position(Processor::Simulator(sender));
        let Some((coordinator, part)) = position.within else { return Ok(()) };
        let addressed = tree.class_of(coordinator).addressed.get(&(End { part: Some(part), port }, address));
        for &coupling in addressed.into_iter().flatten() {
            router.journey.go_along(
                (coordinator, coupling),
                (position.index, *time),
                &value,
                &Turns::new(),
                tree,
                post,
            )?;
        }
        self.finish_journey()
    }

    #[inline(always)]
    fn finish_journey(&mut self) -> Result<(), Fault> {
        let Self { router, tree, post, time, .. } = self;
        while let Some((socket, value, turns)) = router.journey.waiting.pop() {
            let route = router.route_through(tree, socket, 0);
            router.follow(route, &value, &turns, tree, post, *time)?;
        }
        let translated = &mut router.journey.translated;
        if !translated.is_empty() {
            translated.sort_by(|a, b| a.0.cmp(&b.0));
            translated
                .drain(..)
                .try_for_each(|(_, receiver, port, value)| post.deliver(receiver, port, value))?;
        }
        Ok(())
    }
}

impl Router {
    pub fn forget(&mut self, route: Route) {
        if route.0 & BORROWED == 0 {
            self.lists.try_remove(route.list());
        }
    }

    #[inline(always)]
    fn follow(
        &mut self,
        route: Route,
        value: &Value,
        turns: &Turns,
        tree: &Tree,
        post: &mut Post,
        time: f64,
    ) -> Result<(), Fault> {
        let direct = route.direct().map(|(first, port)| Hop::Deliver { first, count: 1, port });
        let hops = self.lists.get(route.list()).map_or(direct.as_slice(), |hops| hops);
        for &hop in if turns.is_empty() { post.deliver_along(hops, value)? } else { hops } {
            match hop {
                Hop::Along { coordinator, coupling, sender } => self.journey.go_along(
                    (coordinator, coupling),
                    (sender, time),
                    value,
                    turns,
                    tree,
                    post,
                )?,
                _ => self.journey.take(hop, value, turns, post)?,
            }
        }
        Ok(())
    }

    /// The route from a port of a coordinator.
    pub fn route_through(&mut self, tree: &mut Tree, socket: Socket, depth: u32) -> Route {
        let (coordinator, place) = match socket {
            Socket::Input { coordinator, port } => (coordinator as usize, port as usize),
            Socket::Output { processor: Processor::Coordinator(number), port } => {
                (number as usize, tree.class_of(number).inputs.len() + port as usize)
            }
            Socket::Output { .. } => unreachable!("a simulator keeps its own routes"),
        };
        if tree.coordinators[coordinator].routes[place] == Route::UNKNOWN && depth < DEEPEST {
            tree.coordinators[coordinator].routes[place] = self.resolve(tree, socket, depth);
        }
        tree.coordinators[coordinator].routes[place]
    }

    #[inline(never)]
    pub fn resolve(&mut self, tree: &mut Tree, socket: Socket, depth: u32) -> Route {
        let mut hops = Vec::new();
        for hop in first_hops(tree, socket) {
            let Hop::Through(next) = hop else {
                join(&mut hops, hop);
                continue;
            };
            let route = self.route_through(tree, next, depth + 1);
            match (route.direct(), self.lists.get(route.list())) {
                (Some((first, port)), _) => join(&mut hops, Hop::Deliver { first, count: 1, port }),
                (_, Some(short)) if short.len() <= MOST_COPIED => {
                    short.iter().for_each(|&hop| join(&mut hops, hop))
                }
                _ if route == Route::NOWHERE => {}
                _ => hops.push(hop),
            }
        }
        hops.sort_by_key(|hop| !matches!(hop, Hop::Deliver { .. }));
        match hops[..] {
            [] => Route::NOWHERE,
            [Hop::Deliver { first, count: 1, port }] if first < LISTED >> PORT_BITS => {
                Route(first << PORT_BITS | port)
            }
            [Hop::Through(next)]
                if let shared = self.route_through(tree, next, DEEPEST)
                    && self.lists.contains(shared.list()) =>
            {
                Route(shared.0 | BORROWED)
            }
            _ => Route(LISTED | self.lists.insert(hops.into()) as u32),
        }
    }
}

fn join(hops: &mut Vec<Hop>, hop: Hop) {
    match (hops.last_mut(), hop) {
        (
            Some(Hop::Deliver { first, count, port }),
            Hop::Deliver { first: next, count: more, port: same },
        ) if (*first + *count, *port) == (next, same) => *count += more,
        _ => hops.push(hop),
    }
}

/// The hops along the couplings that start at a socket.
fn first_hops(tree: &Tree, socket: Socket) -> Vec<Hop> {
    let (coordinator, source, sender) = match socket {
        Socket::Input { coordinator, port } => (coordinator, End { part: None, port }, 0),
        Socket::Output { processor, port } => {
            let position = tree.position(processor);
            let Some((coordinator, part)) = position.within else { return vec![Hop::Leave { port }] };
            (coordinator, End { part: Some(part), port }, position.index)
        }
    };
    let (class, mut hops) = (tree.class_of(coordinator), Vec::new());
    let has_many_senders = source.part.is_some_and(|part| class.parts[part as usize].code.count.is_some());
    for &number in class.leaving.get(&source).into_iter().flatten() {
        let (coupling, start) = (&class.couplings[number as usize], hops.len());
        if let (Target::Port(end), true) = (coupling.target, coupling.is_fixed) {
            // A list for each sender would square the size of a coupling from all to all.
            let is_one_to_one = coupling.code.source_index.is_some() && coupling.code.target_index.is_some();
            let most = if has_many_senders && !is_one_to_one { MOST_COPIED } else { usize::MAX - 1 };
            let wires = tree.coordinator(coordinator).wires.leaving(number, coupling, sender);
            let reached = wires.flat_map(|wire| reached(tree, coordinator, end, wire));
            hops.extend(reached.map(|(hop, _)| hop).take(most + 1));
            if hops.len() - start <= most {
                continue;
            }
        }
        hops.truncate(start);
        hops.push(Hop::Along { coordinator, coupling: number, sender });
    }
    hops
}

/// The hops to the sockets that a wire reaches, each with the index of its first receiver.
fn reached(
    tree: &Tree,
    coordinator: u32,
    End { part, port }: End,
    wire: Wire,
) -> impl Iterator<Item = (Hop, i64)> {
    let own = Hop::Through(Socket::Output { processor: Processor::Coordinator(coordinator), port });
    let members = part.into_iter().flat_map(move |part| tree.members((coordinator, part), wire.target));
    let hop = move |Span { first, position, count }| match first {
        Processor::Simulator(first) => (Hop::Deliver { first, count, port }, position.index),
        Processor::Coordinator(coordinator) => {
            (Hop::Through(Socket::Input { coordinator, port }), position.index)
        }
    };
    members.map(hop).chain(part.is_none().then_some((own, 0)))
}

impl Journey {
    #[inline(always)]
    fn take(&mut self, hop: Hop, value: &Value, turns: &Turns, post: &mut Post) -> Result<(), Fault> {
        match hop {
            Hop::Deliver { .. } if turns.is_empty() => drop(post.deliver_along(&[hop], value)?),
            Hop::Deliver { first, count, port } => self
                .translated
                .extend((first..first + count).map(|to| (turns.clone(), to, port, value.clone()))),
            Hop::Through(socket) => self.waiting.push((socket, value.clone(), turns.clone())),
            Hop::Leave { port } => post.outputs.push((port, value.clone())),
            Hop::Along { .. } => unreachable!("a wire reaches sockets"),
        }
        Ok(())
    }

    /// Follows the wires that a coupling has now, and runs its code.
    #[inline(never)]
    fn go_along(
        &mut self,
        (coordinator, number): (u32, u32),
        (sender, time): (i64, f64),
        value: &Value,
        turns: &Turns,
        tree: &Tree,
        post: &mut Post,
    ) -> Result<(), Fault> {
        let (owner, coupling) =
            (tree.coordinator(coordinator), &tree.class_of(coordinator).couplings[number as usize]);
        let (code, parameters) = (coupling.code, &*owner.parameters);
        for wire in owner.wires.leaving(number, coupling, sender) {
            let pass = |receiver| {
                let way = Way { i: wire.i, sender, receiver, time };
                if !code.when.map_or(Ok(true), |when| when(parameters, value, way))? {
                    return Ok(None);
                }
                code.translate
                    .map_or_else(|| Ok(value.clone()), |translate| translate(parameters, value, way))
                    .map(Some)
            };
            let end = match coupling.target {
                Target::Port(end) => end,
                Target::Control(change) => {
                    if let Some(i) = pass(0)?.map(|value| text::parse_int(&value.show())).transpose()? {
                        post.requests.push(Request { change, coordinator, coupling: number, i });
                    }
                    continue;
                }
            };
            let turn = code.translate.map(|_| (code.node, wire.i, owner.depth));
            let turns = turns.iter().copied().chain(turn).collect();
            for (hop, index) in reached(tree, coordinator, end, wire) {
                for along in 0..if let Hop::Deliver { count, .. } = hop { count } else { 1 } {
                    let Some(value) = pass(index + i64::from(along))? else { continue };
                    let hop = match hop {
                        Hop::Deliver { first, port, .. } => {
                            Hop::Deliver { first: first + along, count: 1, port }
                        }
                        through => through,
                    };
                    self.take(hop, &value, &turns, post)?;
                }
            }
        }
        Ok(())
    }
}
