//! How processors and wires come and go.

use crate::Simulation;
use crate::atomic::Parameters;
use crate::classes::{Change, Count, Index};
use crate::coupled_classes::{ROOT, top_parameters};
use crate::guests::{Guests, has_guests};
use crate::kernel::{Kernel, NO_BAGS, Simulator};
use crate::population::Origin;
use crate::routes::Request;
use crate::tree::{Position, Processor};
use crate::wires::{ALL, Wire};
use graphwright_runtime::slots::put;
use graphwright_runtime::{Data, Fault, Place};
use std::ops::RangeInclusive;

/// Members of one part that have been planted, and have not grown yet.
struct Seeds {
    within: (u32, u32),
    indexes: RangeInclusive<i64>,
    first_rank: i64,
}

fn failure(place: &'static Place, message: String, hint: &str) -> Fault {
    Fault::new(message).with_hint(hint).at(place)
}

const FROM_ZERO: &str = "the first member has the index 0";
const RAISE_SIZE: &str = "raise the parameter `size_limit`";

impl Simulation {
    /// The program `initialise`, for a model that is not a saved state.
    pub(crate) fn grow_top(&mut self) -> Result<(), Fault> {
        let kernel = &mut self.kernel;
        let Some(class) = kernel.top else {
            let hint = "give the Root a `top`, as in `run: {is: Root, top: NameOfACoupledClass}`";
            return Err(failure(ROOT, "the model does not say which class to simulate".into(), hint));
        };
        let parameters = top_parameters()?;
        (kernel.planted, kernel.ranked) = (1, 1);
        kernel.grown += 1;
        let position = Position { within: None, index: 0, rank: 0, serial: kernel.grown };
        let seeds = kernel.become_coordinator(position, class, parameters)?;
        self.grow(seeds)?;
        self.resolve_routes();
        Ok(())
    }

    /// All in one pass, which costs less than each when it is first used.
    pub(crate) fn resolve_routes(&mut self) {
        for number in 0..self.kernel.post.simulators.len() {
            let class = self.kernel.post.simulators[number].class;
            self.populations[usize::from(class)].resolve_routes(&mut self.kernel, number as u32);
        }
    }

    /// The program `grow`. The last seeds are first.
    fn grow(&mut self, mut seeds: Vec<Seeds>) -> Result<(), Fault> {
        while let Some(Seeds { within, indexes, first_rank }) = seeds.last_mut() {
            let (Some(index), within, rank) = (indexes.next(), *within, *first_rank) else {
                seeds.pop();
                continue;
            };
            *first_rank += 1;
            let kernel = &mut self.kernel;
            kernel.grown += 1;
            let position = Position { within: Some(within), index, rank, serial: kernel.grown };
            let (class, parameters) = (kernel.tree.part(within).class, kernel.parameters_of(within, index)?);
            if kernel.tree.classes[class as usize].coupled.is_some() {
                seeds.extend(kernel.become_coordinator(position, class, parameters)?);
                continue;
            }
            self.add_simulator(within, position, Origin::New(&*parameters))
                .and_then(|number| self.populations[class as usize].start(&mut self.kernel, number))
                .inspect_err(|_| self.kernel.culprit = Some(self.kernel.tree.member_path(within, index)))?;
        }
        Ok(())
    }

    /// BecomeSimulator. It returns the number of the new one.
    pub(crate) fn add_simulator(
        &mut self,
        within: (u32, u32),
        position: Position,
        origin: Origin<'_>,
    ) -> Result<u32, Fault> {
        let Kernel { tree, post, streams, time, vacant, is_shuffled, guests, .. } = &mut self.kernel;
        let class = tree.part(within).class as u16;
        let path = || tree.member_path(within, position.index);
        let slot = self.populations[usize::from(class)].add(origin, *time, streams, &path)?;
        let simulator =
            Simulator { next: f64::INFINITY, last: *time, slot, bags: NO_BAGS, class, is_imminent: false };
        let number = vacant.pop().inspect(|_| *is_shuffled = true).unwrap_or(post.simulators.len() as u32);
        put(&mut post.simulators, number, simulator);
        if has_guests(class) {
            guests.add(number, tree.classes[usize::from(class)].node, origin, path(), *time, streams)?;
        }
        tree.add_simulator(number, position);
        Ok(number)
    }

    /// The program `restructure`.
    #[inline(never)]
    pub(crate) fn restructure(&mut self) -> Result<(), Fault> {
        let tree = &self.kernel.tree;
        let in_turn = |Request { change, coordinator, coupling, i }| {
            let serial = tree.position(Processor::Coordinator(coordinator)).serial;
            let request = &tree.class_of(coordinator).couplings[coupling as usize];
            ((change, serial, request.subject.clone(), i), coordinator, request.code.place)
        };
        let mut requests: Vec<_> = self.kernel.post.requests.drain(..).map(in_turn).collect();
        requests.sort_by(|a, b| a.0.cmp(&b.0));
        for ((change, serial, subject, i), coordinator, place) in requests {
            let (tree, processor) = (&self.kernel.tree, Processor::Coordinator(coordinator));
            if !tree.coordinators.contains(coordinator as usize) || tree.position(processor).serial != serial
            {
                continue;
            }
            let outcome = match (change, tree.class_of(coordinator).part_named(&subject)) {
                (Change::Disconnect | Change::Connect, _) => {
                    self.kernel.switch(coordinator, &subject, i, change)
                }
                (Change::Remove, Some(part)) => self.remove_member((coordinator, part), i, place),
                (Change::Add, Some(part)) => {
                    let seeds = self.kernel.add_member((coordinator, part), i, place);
                    let seeds = seeds.map_err(|fault| self.kernel.blame(processor, fault))?;
                    self.grow(vec![seeds])?;
                    continue;
                }
                (_, None) => Err(Fault::new(format!("there is no component `{subject}`")).at(place)),
            };
            outcome.map_err(|fault| self.kernel.blame(processor, fault))?;
        }
        Ok(())
    }

    /// RemoveMember.
    fn remove_member(&mut self, within: (u32, u32), i: i64, request: &'static Place) -> Result<(), Fault> {
        let kernel = &mut self.kernel;
        let Some(member) = kernel.tree.members(within, i).next().filter(|_| i >= 0) else {
            let message = format!("there is no {}[{i}] to remove", kernel.tree.part(within).name);
            return Err(failure(request, message, "a member is removed once"));
        };
        if kernel.is_tracing {
            kernel.trace(kernel.tree.path(member.first), "remove", "", None);
        }
        for span in kernel.tree.family(member).into_iter().rev() {
            for (processor, _) in span.members().rev() {
                kernel.dismiss(processor);
                match processor {
                    Processor::Coordinator(number) => kernel
                        .tree
                        .coordinator(number)
                        .routes
                        .iter()
                        .for_each(|&route| kernel.router.forget(route)),
                    Processor::Simulator(number) => {
                        let simulator = &mut kernel.post.simulators[number as usize];
                        simulator.next = f64::INFINITY;
                        self.populations[usize::from(simulator.class)].remove(kernel, number);
                        kernel.suspected.remove(&number);
                        kernel.sampler.last.remove(&number);
                        kernel.vacant.push(number);
                    }
                }
            }
            kernel.tree.remove(span);
        }
        Ok(())
    }
}

impl Kernel {
    fn parameters_of(&self, within: (u32, u32), i: i64) -> Result<Box<dyn Parameters>, Fault> {
        let part = self.tree.part(within);
        (part.code.parameters)(&*self.tree.coordinator(within.0).parameters, i, &part.given)
    }

    fn how_many(&self, count: Count, coordinator: u32) -> Result<i64, Fault> {
        let (Some((count, place)), limit) = (count, self.limits.size) else { return Ok(1) };
        match count(&*self.tree.coordinator(coordinator).parameters)? {
            n @ ..0 => Err(failure(place, format!("the count is {n}"), "a count is at least 0")),
            n if n > limit => {
                let fault = Fault::limit(format!("the count is {n}, and at most {limit} are allowed"));
                Err(fault.with_hint(RAISE_SIZE).at(place))
            }
            n => Ok(n),
        }
    }

    /// BecomeCoordinator and `lay_wires`. It returns the seeds from last to first.
    fn become_coordinator(
        &mut self,
        position: Position,
        class: u32,
        parameters: Box<dyn Parameters>,
    ) -> Result<Vec<Seeds>, Fault> {
        let coordinator = self.tree.add_coordinator(position, class, parameters);
        self.furnish(coordinator).map_err(|fault| self.blame(Processor::Coordinator(coordinator), fault))
    }

    fn furnish(&mut self, coordinator: u32) -> Result<Vec<Seeds>, Fault> {
        let code = self.tree.class_of(coordinator).coupled.expect("a coordinator has a coupled class");
        let class = self.tree.class_of(coordinator);
        let wires = class.couplings.iter().map(|coupling| self.how_many(coupling.code.count, coordinator));
        let wires = wires.collect::<Result<Vec<_>, _>>()?;
        let members = class.parts.iter().map(|part| self.how_many(part.code.count, coordinator));
        let members = members.collect::<Result<Vec<_>, _>>()?;
        // The parameters are worked out again as each seed grows, which takes less memory.
        for (part, &count) in (0..).zip(&members) {
            (0..count).try_for_each(|i| self.parameters_of((coordinator, part), i).map(drop))?;
        }
        let (depth, size) = (self.limits.depth, self.limits.size);
        if self.tree.coordinator(coordinator).depth > depth {
            let hint = "a class that contains itself needs a count that comes to 0; or raise the parameter `depth_limit`";
            return Err(Fault::limit(format!("components nest more than {depth} deep"))
                .with_hint(hint)
                .at(code.place));
        }
        let mut seeds = Vec::new();
        for (part, &count) in (0..).zip(&members).filter(|&(_, &count)| count > 0) {
            seeds.push(Seeds {
                within: (coordinator, part),
                indexes: 0..=count - 1,
                first_rank: self.ranked,
            });
            (self.planted, self.ranked) = (self.planted + count, self.ranked + count);
            if self.planted - self.grown > size || (self.steps == 0 && self.planted > size) {
                let fault = Fault::limit(format!("the model has more than {size} components"));
                return Err(fault.with_hint(RAISE_SIZE).at(self.tree.part((coordinator, part)).code.place));
            }
        }
        let wires = (0..).zip(wires).flat_map(|(number, count)| (0..count).map(move |i| (number, i)));
        self.lay_wires(coordinator, wires)?;
        seeds.reverse();
        Ok(seeds)
    }

    /// AddressWire and ConfirmMember, for each coupling and `i`.
    fn lay_wires(&mut self, coordinator: u32, wires: impl Iterator<Item = (u32, i64)>) -> Result<(), Fault> {
        let mut confirmed = Ok(());
        for (number, i) in wires {
            let wire = self.address_wire(coordinator, number, i)?;
            confirmed = confirmed.and_then(|()| self.confirm_members(coordinator, number, wire));
            let owner = &mut self.tree.coordinators[coordinator as usize];
            owner.wires.add(
                number,
                &self.tree.classes[owner.class as usize].couplings[number as usize],
                wire,
            );
        }
        confirmed
    }

    fn address_wire(&self, coordinator: u32, number: u32, i: i64) -> Result<Wire, Fault> {
        let (class, parameters) =
            (self.tree.class_of(coordinator), &*self.tree.coordinator(coordinator).parameters);
        let end_index = |code: Index| match code {
            None => Ok(ALL),
            Some((index, place)) => match index(parameters, i)? {
                index @ ..0 => Err(failure(place, format!("the index is {index}"), FROM_ZERO)),
                index => Ok(index),
            },
        };
        let coupling = &class.couplings[number as usize];
        let (source, target) =
            (end_index(coupling.code.source_index)?, end_index(coupling.code.target_index)?);
        match coupling.source.part {
            Some(part) if coupling.target_part() == Some(part) && source == target => {
                let message = format!(
                    "for i = {i}, this couples {}[{source}] to itself",
                    class.parts[part as usize].name
                );
                Err(failure(
                    coupling.code.place,
                    message,
                    "in DEVS a component never receives its own output",
                ))
            }
            _ => Ok(Wire { i, source, target }),
        }
    }

    fn confirm_members(
        &self,
        coordinator: u32,
        number: u32,
        Wire { i, source, target }: Wire,
    ) -> Result<(), Fault> {
        let class = self.tree.class_of(coordinator);
        let coupling = &class.couplings[number as usize];
        for (part, index) in [(coupling.source.part, source), (coupling.target_part(), target)] {
            let Some(part) = part.map(|part| &class.parts[part as usize]).filter(|part| !part.grows) else {
                continue;
            };
            let (name, count) = (&part.name, self.how_many(part.code.count, coordinator)?);
            if index >= count {
                let message =
                    format!("for i = {i}, this names {name}[{index}], but {name} has {count} members");
                let hint = "the first member has the index 0; check the `count` of the coupling";
                return Err(failure(coupling.code.place, message, hint));
            }
        }
        Ok(())
    }

    /// AddMember.
    fn add_member(&mut self, within: (u32, u32), i: i64, request: &'static Place) -> Result<Seeds, Fault> {
        self.parameters_of(within, i)?;
        if i < 0 {
            return Err(failure(request, format!("the index is {i}"), FROM_ZERO));
        }
        if self.tree.members(within, i).next().is_some() {
            let message = format!("there is a {}[{i}] already", self.tree.part(within).name);
            return Err(failure(request, message, "give each member an index of its own"));
        }
        if self.is_tracing {
            self.trace(self.tree.member_path(within, i), "add", "", None);
        }
        self.ranked += 1;
        Ok(Seeds { within, indexes: i..=i, first_rank: self.ranked - 1 })
    }

    /// Disconnect or Connect.
    fn switch(&mut self, coordinator: u32, name: &str, i: i64, change: Change) -> Result<(), Fault> {
        for number in 0..self.tree.class_of(coordinator).couplings.len() as u32 {
            if self.tree.class_of(coordinator).couplings[number as usize].name != name {
                continue;
            }
            let owner = &mut self.tree.coordinators[coordinator as usize];
            let path = owner.path.clone();
            if change == Change::Connect && !owner.wires.is_connected(number, i) {
                self.trace(path, "connect", name, Some(Data::Int(i)));
                self.lay_wires(coordinator, [(number, i)].into_iter())?;
            } else if change == Change::Disconnect && owner.wires.disconnect(number, i) {
                self.trace(path, "disconnect", name, Some(Data::Int(i)));
            }
        }
        Ok(())
    }
}
