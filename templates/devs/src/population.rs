//! The components of one atomic class: their outputs and their transitions.

use crate::atomic::{Atomic, Cause, Now, Parameters};
use crate::guests::{Guests, Turn};
use crate::kernel::{Kernel, NO_BAGS, Simulator};
use crate::look_ahead::Expected;
use crate::readings::labels;
use crate::routes::{Post, Route, Socket};
use crate::threads::{FEWEST, Pace};
use crate::tree::{Processor, Tree};
use crate::values::Value;
use graphwright_runtime::saved::{Node, SavedModel};
use graphwright_runtime::slots::put;
use graphwright_runtime::trace::Row;
use graphwright_runtime::{Data, Fault, Record, Stream, Streams, Text, ToData};
use std::time::Instant;

/// Only a component that receives something has bags, and only for that step.
pub struct BagPool<A: Atomic> {
    bags: Vec<A::Inputs>,
    used: u32,
}

impl<A: Atomic> Default for BagPool<A> {
    fn default() -> Self {
        Self { bags: Vec::new(), used: 0 }
    }
}

impl<A: Atomic> BagPool<A> {
    /// FillBag.
    #[inline(always)]
    pub fn put(&mut self, place: &mut u32, port: u32, value: Value) -> Result<(), Fault> {
        if *place == NO_BAGS {
            *place = self.used;
            self.used += 1;
        }
        match self.bags.get_mut(*place as usize) {
            Some(inputs) => A::receive(inputs, port, value),
            None => self.put_in_new_bags(port, value),
        }
    }

    #[cold]
    fn put_in_new_bags(&mut self, port: u32, value: Value) -> Result<(), Fault> {
        A::receive(self.bags.push_mut(A::no_inputs()), port, value)
    }
}

/// What a component starts from.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    New(&'a dyn Parameters),
    Saved(Node<'a>),
}

/// A component is known by its slot, or by the number of its simulator.
pub trait Population: Send {
    /// Returns its slot. `path` is asked for only if it names a stream.
    fn add(
        &mut self,
        origin: Origin<'_>,
        time: f64,
        streams: &mut Streams,
        path: &dyn Fn() -> Text,
    ) -> Result<u32, Fault>;
    /// The rule Start.
    fn start(&mut self, kernel: &mut Kernel, number: u32) -> Result<(), Fault>;
    fn resolve_routes(&mut self, kernel: &mut Kernel, number: u32);
    fn remove(&mut self, kernel: &mut Kernel, number: u32);

    /// These two go through the active simulators from `at` on, for as long as they are of this
    /// class, and return where they stopped.
    fn send_outputs(&mut self, kernel: &mut Kernel, at: usize, imminent: usize) -> Result<usize, Fault>;
    fn make_transitions(&mut self, kernel: &mut Kernel, at: usize) -> Result<usize, Fault>;
    /// TakeTimeout and TakeReception, for one active simulator.
    fn take_timeout(&mut self, kernel: &mut Kernel, number: u32) -> Result<(), Fault>;
    fn take_receptions(&mut self, kernel: &mut Kernel, number: u32) -> Result<(), Fault>;
    /// Lets its guest act, if it has one.
    fn give_turn(&mut self, kernel: &mut Kernel, number: u32) -> Result<(), Fault>;

    /// Brings these components into the cache.
    fn touch(&self, expected: &[Expected]);
    /// Adds the simulators to which they would send straight away, as their states are now.
    fn foresee_receivers(&mut self, expected: &[Expected], receivers: &mut Vec<(f64, u32)>);

    fn variables(&self, slot: u32) -> Data;
    fn phase(&self, slot: u32) -> Option<&'static str>;
    fn save(&self, slot: u32, path: &Text, simulator: &mut Data, model: &mut SavedModel);
}

struct Member<A, const OUTPUTS: usize> {
    component: A,
    routes: [Route; OUTPUTS],
}

pub struct Members<A: Atomic, const OUTPUTS: usize> {
    members: Vec<Member<A, OUTPUTS>>,
    /// By slot, if the class draws. Otherwise its code gets `idle`.
    streams: Vec<Stream>,
    idle: Stream,
    vacant: Vec<u32>,
    outputs: A::Outputs,
    pace: Pace,
}

impl<A: Atomic, const OUTPUTS: usize> Members<A, OUTPUTS> {
    pub fn none() -> Box<dyn Population> {
        let (members, streams, idle, vacant, pace) = Default::default();
        Box::new(Self { members, streams, idle, vacant, pace, outputs: A::no_outputs() })
    }

    #[inline(always)]
    fn at(&mut self, slot: u32) -> (&mut Member<A, OUTPUTS>, &mut Stream, &mut A::Outputs) {
        let stream = if A::DRAWS { &mut self.streams[slot as usize] } else { &mut self.idle };
        (&mut self.members[slot as usize], stream, &mut self.outputs)
    }

    /// Has `make` give each transition, and books it.
    #[inline(always)]
    fn book_transitions(
        &mut self,
        kernel: &mut Kernel,
        start: usize,
        mut make: impl FnMut(&mut A, &mut Simulator, Option<&mut A::Inputs>, f64, Now<'_>) -> Result<f64, Fault>,
    ) -> Result<usize, Fault> {
        let (Post { simulators, bags, active, .. }, time) = (&mut kernel.post, kernel.time);
        let BagPool { bags, used } = A::pool(bags);
        *used = 0;
        // As slices they stay in registers.
        let (simulators, bags, members) = (&mut simulators[..], &mut bags[..], &mut self.members[..]);
        let company = active.len();
        for (&number, at) in active[start..].iter().zip(start..) {
            let simulator = &mut simulators[number as usize];
            let Simulator { next, slot, class, is_imminent, .. } = *simulator;
            if class != A::CLASS {
                return Ok(at);
            }
            let (component, inputs) =
                (&mut members[slot as usize].component, bags.get_mut(simulator.bags as usize));
            let stream = if A::DRAWS { &mut self.streams[slot as usize] } else { &mut self.idle };
            if A::HAS_GUEST {
                simulator.next = kernel.guests.next(number);
            }
            let has_received = inputs.is_some();
            let reading_time = match A::HAS_READINGS {
                true => kernel.sampler.reading_time(&kernel.tree, number, time, kernel.final_time),
                false => f64::INFINITY,
            };
            let advance = match make(component, simulator, inputs, reading_time, Now { time, stream }) {
                Ok(advance) => advance,
                Err(fault) => return Err(kernel.blame_simulator(number, fault)),
            };
            kernel.transitions += 1 + u64::from(is_imminent && has_received);
            if simulator.next == f64::INFINITY {
                if kernel.look_ahead.is_large {
                    component.trim();
                }
            } else if is_imminent || simulator.next != next {
                kernel.agenda.add(time, simulator.next, number, company);
            }
            if kernel.is_tracing {
                let kind = if has_received {
                    ["external", "confluent"][usize::from(is_imminent)]
                } else {
                    "internal"
                };
                trace_transition(
                    component,
                    (&kernel.tree, &kernel.guests, number),
                    (time, kind, advance),
                    &mut kernel.rows,
                );
            }
            if A::HAS_READINGS && !labels(&kernel.tree, number).is_empty() {
                let rows = kernel.is_tracing.then_some(&mut kernel.rows);
                match component.readings() {
                    Ok(values) => kernel.sampler.take(&kernel.tree, number, time, values, rows),
                    Err(fault) => return Err(kernel.blame_simulator(number, fault)),
                }
            }
        }
        Ok(company)
    }

    #[inline(never)]
    fn transitions_in_turn(&mut self, kernel: &mut Kernel, start: usize) -> Result<usize, Fault> {
        self.book_transitions(kernel, start, make_transition)
    }

    #[inline(never)]
    fn many_transitions(&mut self, kernel: &mut Kernel, start: usize) -> Result<usize, Fault> {
        if self.pace.is_slow()
            && let Some(made) = self.transitions_side_by_side(kernel, start)
        {
            let mut made = made.into_iter();
            return self.book_transitions(kernel, start, |_, simulator, _, _, _| {
                let (after, advance) = made.next().expect("each has been made");
                *simulator = after;
                advance
            });
        }
        let began = Instant::now();
        let end = self.transitions_in_turn(kernel, start)?;
        self.pace.note(began.elapsed(), end - start);
        Ok(end)
    }

    /// Each simulator after its transition, with the time advance. None if threads would not pay.
    fn transitions_side_by_side(
        &mut self,
        kernel: &mut Kernel,
        start: usize,
    ) -> Option<Vec<(Simulator, Result<f64, Fault>)>> {
        let (Post { simulators, bags, active, .. }, time) = (&mut kernel.post, kernel.time);
        let own = active[start..]
            .iter()
            .map(|&number| simulators[number as usize])
            .take_while(|it| it.class == A::CLASS);
        let mut made: Vec<_> = own.map(|simulator| (simulator, Ok(0.0))).collect();
        let threads = self.pace.threads_for(made.len());
        if threads < 2 || !made.is_sorted_by_key(|(simulator, _)| simulator.slot) {
            return None;
        }
        let mut bags: Vec<_> = A::pool(bags).bags.iter_mut().map(Some).collect();
        let (mut members, mut streams, mut passed) = (self.members.iter_mut(), self.streams.iter_mut(), 0);
        let job = |outcome: &'_ (Simulator, _)| {
            let gap = (outcome.0.slot - std::mem::replace(&mut passed, outcome.0.slot + 1)) as usize;
            Some((
                members.nth(gap)?,
                streams.nth(gap),
                bags.get_mut(outcome.0.bags as usize).and_then(Option::take),
            ))
        };
        let jobs: Vec<_> = made.iter().map(job).collect::<Option<_>>()?;
        let mut jobs: Vec<_> = jobs.into_iter().zip(&mut made).collect();
        self.pace.share(&mut jobs, threads, |((member, stream, inputs), (simulator, advance))| {
            let mut idle = Stream::default();
            let now = Now { time, stream: stream.as_deref_mut().unwrap_or(&mut idle) };
            *advance =
                make_transition(&mut member.component, simulator, inputs.as_deref_mut(), f64::INFINITY, now);
        });
        Some(made)
    }

    /// SendOutput.
    #[inline(always)]
    fn send_output(&mut self, kernel: &mut Kernel, number: u32, slot: u32) -> Result<(), Fault> {
        let (Member { component, routes }, stream, outputs) = self.at(slot);
        component.output(outputs, Now { time: kernel.time, stream })?;
        while let Some((port, value)) = if A::HAS_GUEST {
            kernel.guests.take_output(number, kernel.time)
        } else {
            A::take_output(outputs)
        } {
            kernel.sent += 1;
            let address = if A::ADDRESSES { A::address(port, &value)? } else { None };
            if kernel.is_tracing {
                kernel.trace_output(number, port, value.clone());
            }
            let routed = match address {
                Some(address) => kernel.route_to(address, number, port as u32, value),
                None => kernel.route(&mut routes[port], number, port as u32, value),
            };
            if let Err(fault) = routed {
                kernel.note_routing_fault(fault);
            }
        }
        Ok(())
    }
}

/// The function `schedule`.
#[inline(always)]
fn schedule(
    component: &impl Atomic,
    simulator: &mut Simulator,
    reading_time: f64,
    Now { time, stream }: Now<'_>,
) -> Result<f64, Fault> {
    if let Some(next) = component.next_time(reading_time, Now { time, stream })? {
        simulator.next = next;
        return Ok(next - time);
    }
    let advance = component.time_advance(Now { time, stream })?;
    // Where it is just the time that was left, rounding must not move the event.
    if advance != simulator.next - time {
        simulator.next = time + advance;
    }
    Ok(advance)
}

/// MakeTransition. It returns the time advance.
#[inline(always)]
fn make_transition<A: Atomic>(
    component: &mut A,
    simulator: &mut Simulator,
    inputs: Option<&mut A::Inputs>,
    reading_time: f64,
    Now { time, stream }: Now<'_>,
) -> Result<f64, Fault> {
    let restarts = match inputs {
        None => component.transition(Cause::Internal, Now { time, stream })?,
        Some(inputs) => {
            let (elapsed, now) = (time - simulator.last, Now { time, stream });
            let restarts = match simulator.is_imminent {
                true => component.transition(Cause::Confluent { inputs, elapsed }, now)?,
                false => component.transition(Cause::External { inputs, elapsed }, now)?,
            };
            A::clear(inputs);
            restarts
        }
    };
    let advance = match restarts && !A::HAS_GUEST {
        true => schedule(component, simulator, reading_time, Now { time, stream })?,
        false => simulator.next - time,
    };
    (simulator.last, simulator.bags, simulator.is_imminent) = (time, NO_BAGS, false);
    Ok(advance)
}

#[cold]
fn trace_transition(
    component: &mut impl Atomic,
    (tree, guests, number): (&Tree, &impl Guests, u32),
    (time, kind, advance): (f64, &str, f64),
    rows: &mut Vec<Row>,
) {
    let (path, name) = (tree.path(Processor::Simulator(number)), component.phase().unwrap_or("").into());
    rows.push(Row {
        time,
        component: path.clone(),
        kind: kind.into(),
        name,
        value: Some(Data::Float(advance)),
    });
    match guests.state(number) {
        None => component.trace(time, path, rows),
        value => Row { time, component: path, kind: "state".into(), name: Text::new(), value }.expand(rows),
    }
}

impl<A: Atomic, const OUTPUTS: usize> Population for Members<A, OUTPUTS> {
    fn add(
        &mut self,
        origin: Origin<'_>,
        time: f64,
        streams: &mut Streams,
        path: &dyn Fn() -> Text,
    ) -> Result<u32, Fault> {
        let mut stream = if A::DRAWS { streams.take(&path()) } else { Stream::default() };
        let component = match origin {
            Origin::New(parameters) => A::new(parameters, Now { time, stream: &mut stream })?,
            Origin::Saved(node) => A::load(node)?,
        };
        let slot = self.vacant.pop().unwrap_or(self.members.len() as u32);
        put(&mut self.members, slot, Member { component, routes: [Route::UNKNOWN; OUTPUTS] });
        if A::DRAWS {
            put(&mut self.streams, slot, stream);
        }
        Ok(slot)
    }

    fn start(&mut self, kernel: &mut Kernel, number: u32) -> Result<(), Fault> {
        let (simulator, time) = (&mut kernel.post.simulators[number as usize], kernel.time);
        let (Member { component, .. }, stream, _) = self.at(simulator.slot);
        let advance = if A::HAS_GUEST {
            simulator.next = kernel.guests.next(number);
            simulator.next - time
        } else {
            let reading_time = match A::HAS_READINGS {
                true => kernel.sampler.reading_time(&kernel.tree, number, time, kernel.final_time),
                false => f64::INFINITY,
            };
            schedule(component, simulator, reading_time, Now { time, stream })?
        };
        kernel.agenda.add(time, simulator.next, number, 1);
        if kernel.is_tracing && kernel.steps > 0 {
            trace_transition(
                component,
                (&kernel.tree, &kernel.guests, number),
                (time, "initial", advance),
                &mut kernel.rows,
            );
        }
        if A::HAS_READINGS && !labels(&kernel.tree, number).is_empty() {
            // The first processors grow before it is known whether there is a trace.
            let rows = (kernel.is_tracing || kernel.steps == 0).then_some(&mut kernel.rows);
            kernel.sampler.take(&kernel.tree, number, time, component.readings()?, rows);
        }
        Ok(())
    }

    fn resolve_routes(&mut self, Kernel { post, router, tree, .. }: &mut Kernel, number: u32) {
        let routes = &mut self.members[post.simulators[number as usize].slot as usize].routes;
        for (route, port) in routes.iter_mut().zip(0..) {
            *route =
                router.resolve(tree, Socket::Output { processor: Processor::Simulator(number), port }, 0);
        }
    }

    fn remove(&mut self, kernel: &mut Kernel, number: u32) {
        let slot = kernel.post.simulators[number as usize].slot;
        let (Member { routes, .. }, stream, _) = self.at(slot);
        routes.iter().for_each(|&route| kernel.router.forget(route));
        // A later member of the same name goes on with it.
        if A::DRAWS {
            kernel.streams.set(kernel.tree.path(Processor::Simulator(number)), stream.clone());
        }
        if A::HAS_GUEST {
            kernel.guests.remove(number, &mut kernel.streams);
        }
        self.vacant.push(slot);
    }

    fn send_outputs(&mut self, kernel: &mut Kernel, start: usize, imminent: usize) -> Result<usize, Fault> {
        for at in start..imminent {
            let number = kernel.post.active[at];
            let Simulator { class, slot, .. } = kernel.post.simulators[number as usize];
            if class != A::CLASS {
                return Ok(at);
            }
            self.send_output(kernel, number, slot).map_err(|fault| kernel.blame_simulator(number, fault))?;
        }
        Ok(imminent)
    }

    fn make_transitions(&mut self, kernel: &mut Kernel, start: usize) -> Result<usize, Fault> {
        // A guest and a solver keep some of their state outside the component.
        if A::HAS_GUEST || A::HAS_READINGS || kernel.post.active.len() - start < FEWEST {
            return self.transitions_in_turn(kernel, start);
        }
        self.many_transitions(kernel, start)
    }

    fn take_timeout(&mut self, kernel: &mut Kernel, number: u32) -> Result<(), Fault> {
        let simulator = &mut kernel.post.simulators[number as usize];
        let (Member { component, .. }, stream, _) = self.at(simulator.slot);
        if simulator.is_imminent && component.phase().is_some() {
            simulator.next = f64::INFINITY;
            component.take_timeout(Now { time: kernel.time, stream })?;
        }
        Ok(())
    }

    fn take_receptions(&mut self, kernel: &mut Kernel, number: u32) -> Result<(), Fault> {
        let Simulator { slot, bags, .. } = kernel.post.simulators[number as usize];
        let Some(inputs) = A::pool(&mut kernel.post.bags).bags.get_mut(bags as usize) else { return Ok(()) };
        let (Member { component, .. }, stream, _) = self.at(slot);
        component.take_receptions(inputs, Now { time: kernel.time, stream })
    }

    fn give_turn(&mut self, kernel: &mut Kernel, number: u32) -> Result<(), Fault> {
        if !A::HAS_GUEST {
            return Ok(());
        }
        let bags = kernel.post.simulators[number as usize].bags;
        let inputs = A::pool(&mut kernel.post.bags).bags.get(bags as usize).map(|inputs| inputs as _);
        let trace = kernel.is_tracing.then_some(&mut kernel.rows);
        let turn = Turn { time: kernel.time, inputs, instant_limit: kernel.limits.instant, trace };
        kernel.guests.take_turn(number, turn)
    }

    fn touch(&self, expected: &[Expected]) {
        let slots = || expected.iter().map(|it| it.slot as usize);
        let mut read = 0;
        for Member { component, routes } in slots().map(|slot| &self.members[slot]) {
            read ^= component.touch(false) ^ u64::from(routes.last() == Some(&Route::UNKNOWN));
        }
        for slot in slots() {
            read ^= self.members[slot].component.touch(true);
            read ^= u64::from(A::DRAWS && self.streams[slot] == self.idle);
        }
        std::hint::black_box(read);
    }

    fn foresee_receivers(&mut self, expected: &[Expected], receivers: &mut Vec<(f64, u32)>) {
        for &Expected { time, slot, .. } in expected {
            let (Member { component, routes }, stream, outputs) = self.at(slot);
            // An output function changes nothing, and if it fails it will do so again.
            let _ = component.output(outputs, Now { time, stream });
            while let Some((port, _)) = A::take_output(outputs) {
                receivers.extend(routes[port].direct().map(|(receiver, _)| (time, receiver)));
            }
        }
    }

    fn variables(&self, slot: u32) -> Data {
        self.members[slot as usize].component.variables()
    }

    fn phase(&self, slot: u32) -> Option<&'static str> {
        self.members[slot as usize].component.phase()
    }

    fn save(&self, slot: u32, path: &Text, simulator: &mut Data, model: &mut SavedModel) {
        let component = &self.members[slot as usize].component;
        simulator.set("inputs", A::no_inputs().to_declaration());
        if let Some(phase) = component.phase() {
            simulator.set("is", Data::text("TableSimulator"));
            simulator.set("phase", Data::text(phase));
            simulator.set("restarts", false.to_data());
        }
        if A::DRAWS {
            model.streams.set(path.clone(), self.streams[slot as usize].clone());
        }
        component.save(simulator, model);
    }
}
