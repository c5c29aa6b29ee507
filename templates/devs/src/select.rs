//! The choice among imminent components in Classic DEVS, level by level.

use crate::kernel::Kernel;
use crate::tree::{Processor, TOP};
use graphwright_runtime::{Fault, List};
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

/// A coordinator, and then the priority and the index of a child of it whose time is up.
type Candidate = (u32, i64, i64, Processor);

pub type Imminents = BTreeSet<Candidate>;

fn children_of(coordinator: u32) -> RangeInclusive<Candidate> {
    let any = Processor::Simulator(0);
    (coordinator, i64::MIN, 0, any)..=(coordinator, i64::MAX, 0, any)
}

impl Kernel {
    /// Leaves one of the active simulators active, or none if the step is for inputs. The others
    /// wait for the steps to come.
    pub fn select(&mut self, is_for_inputs: bool) -> Result<(), Fault> {
        if self.post.active.len() == 1 && self.imminents.is_empty() && !is_for_inputs {
            return Ok(());
        }
        while let Some(number) = self.post.active.pop() {
            self.post.simulators[number as usize].is_imminent = false;
            let mut processor = Processor::Simulator(number);
            while let Some(candidate) = self.candidate(processor).filter(|&it| !self.imminents.contains(&it))
            {
                self.imminents.insert(candidate);
                processor = Processor::Coordinator(candidate.0);
            }
        }
        let mut chosen = Processor::Coordinator(TOP);
        while let (Processor::Coordinator(coordinator), false) = (chosen, is_for_inputs) {
            chosen = self.choose(coordinator).map_err(|fault| self.blame(chosen, fault))?;
        }
        if let Processor::Simulator(number) = chosen {
            self.dismiss(chosen);
            self.post.simulators[number as usize].is_imminent = true;
            self.post.active.push(number);
        }
        Ok(())
    }

    fn candidate(&self, processor: Processor) -> Option<Candidate> {
        let position = self.tree.position(processor);
        position.within.map(|within| (within.0, self.tree.part(within).priority, position.index, processor))
    }

    /// SelectByFunction or SelectByPriority.
    fn choose(&self, coordinator: u32) -> Result<Processor, Fault> {
        let mut imminent = self.imminents.range(children_of(coordinator)).map(|&(.., child)| child);
        let function = self.tree.class_of(coordinator).coupled.and_then(|code| code.choose);
        let Some((choose, place)) = function.filter(|_| imminent.clone().nth(1).is_some()) else {
            return Ok(imminent.next().expect("an imminent coordinator has an imminent child"));
        };
        let name_of = |child| {
            let position = self.tree.position(child);
            let part = self.tree.part(position.within.expect("a child has a coordinator"));
            part.with_index(&part.name, position.index)
        };
        let names: List<_> = imminent.clone().map(name_of).collect();
        let name = choose(&*self.tree.coordinator(coordinator).parameters, names.clone(), self.time)?;
        imminent.zip(names).find_map(|(child, other)| (other == name).then_some(child)).ok_or_else(|| {
            let fault = Fault::new(format!("\"{name}\" was chosen, but is not imminent"));
            fault.with_hint("give one of the names in `imminent`").at(place)
        })
    }

    /// A processor waits no longer, nor do the coordinators in which nothing else does.
    pub fn dismiss(&mut self, mut processor: Processor) {
        while let Some(candidate @ (parent, ..)) = self.candidate(processor)
            && self.imminents.remove(&candidate)
            && self.imminents.range(children_of(parent)).next().is_none()
        {
            processor = Processor::Coordinator(parent);
        }
    }

    /// Those whose external transitions have just put off their events.
    #[inline(never)]
    pub fn dismiss_postponed(&mut self) {
        for at in 0..self.post.active.len() {
            let number = self.post.active[at];
            if self.post.simulators[number as usize].next != self.time {
                self.dismiss(Processor::Simulator(number));
            }
        }
    }
}
