//! The processors that there are now: who contains whom, and what each is called.

use crate::atomic::Parameters;
use crate::classes::{Class, Part};
use crate::routes::Route;
use crate::wires::{ALL, Wires};
use graphwright_runtime::{Slab, Text};
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Processor {
    Simulator(u32),
    Coordinator(u32),
}

/// Where a processor stands.
#[derive(Clone, Copy, PartialEq)]
pub struct Position {
    /// The coordinator, and the number of the part in its class. The top has neither.
    pub within: Option<(u32, u32)>,
    pub index: i64,
    /// Its places in the order in which processors were planted, which a report follows, and in
    /// the order in which they grew, which a step follows.
    pub rank: i64,
    pub serial: i64,
}

/// Members of one array whose numbers all follow one another, so that a large array is one entry.
#[derive(Clone, Copy)]
pub struct Span {
    pub first: Processor,
    pub position: Position,
    pub count: u32,
}

impl Span {
    pub fn member(&self, along: u32) -> (Processor, Position) {
        let (Position { within, index, rank, serial }, by) = (self.position, i64::from(along));
        let position =
            Position { within, index: index.wrapping_add(by), rank: rank + by, serial: serial + by };
        match self.first {
            Processor::Simulator(first) => (Processor::Simulator(first + along), position),
            coordinator => (coordinator, position),
        }
    }

    pub fn members(self) -> impl DoubleEndedIterator<Item = (Processor, Position)> {
        (0..self.count).map(move |along| self.member(along))
    }
}

pub struct Coordinator {
    pub class: u32,
    pub path: Text,
    pub depth: i64,
    pub parameters: Box<dyn Parameters>,
    pub wires: Wires,
    /// From its input ports, and then from its output ports.
    pub routes: Box<[Route]>,
    span: u32,
    /// The spans of its children, by part and first index.
    children: BTreeMap<(u32, i64), u32>,
}

#[derive(Default)]
pub struct Tree {
    pub classes: Vec<Class>,
    pub coordinators: Slab<Coordinator>,
    spans: Slab<Span>,
    /// The spans of simulators, by the number of the first.
    simulators: BTreeMap<u32, u32>,
}

/// The first coordinator that is made.
pub const TOP: u32 = 0;

impl Tree {
    pub fn coordinator(&self, number: u32) -> &Coordinator {
        &self.coordinators[number as usize]
    }

    pub fn class_of(&self, coordinator: u32) -> &Class {
        &self.classes[self.coordinator(coordinator).class as usize]
    }

    pub fn part(&self, (coordinator, part): (u32, u32)) -> &Part {
        &self.class_of(coordinator).parts[part as usize]
    }

    pub fn position(&self, processor: Processor) -> Position {
        match processor {
            Processor::Coordinator(number) => self.spans[self.coordinator(number).span as usize].position,
            Processor::Simulator(number) => {
                let (first, &span) =
                    self.simulators.range(..=number).next_back().expect("a simulator has a span");
                self.spans[span as usize].member(number - first).1
            }
        }
    }

    pub fn member_path(&self, within: (u32, u32), index: i64) -> Text {
        let part = self.part(within);
        let name = part.with_index(&part.path, index);
        if within.0 == TOP { name } else { format!("{}.{name}", self.coordinator(within.0).path).into() }
    }

    pub fn path(&self, processor: Processor) -> Text {
        let Position { within, index, .. } = self.position(processor);
        within.map_or_else(|| self.coordinator(TOP).path.clone(), |within| self.member_path(within, index))
    }

    /// The member of a part that has this index, or all its members.
    pub fn members(&self, (coordinator, part): (u32, u32), index: i64) -> impl Iterator<Item = Span> {
        let last = if index == ALL { i64::MAX } else { index };
        let spans = self.coordinator(coordinator).children.range((part, 0)..=(part, last.max(0))).rev();
        spans.take(if index == ALL { usize::MAX } else { 1 }).filter_map(move |(_, &span)| {
            let span = self.spans[span as usize];
            if index == ALL {
                return Some(span);
            }
            let along =
                u32::try_from(index - span.position.index).ok().filter(|&along| along < span.count)?;
            let (first, position) = span.member(along);
            Some(Span { first, position, count: 1 })
        })
    }

    /// In the order of their ranks, so a parent comes before its children.
    pub fn processors(&self) -> impl DoubleEndedIterator<Item = (Processor, Position)> + use<> {
        let mut spans: Vec<_> = self.spans.iter().map(|(_, span)| *span).collect();
        spans.sort_by_key(|span| span.position.rank);
        spans.into_iter().flat_map(Span::members)
    }

    pub fn add_coordinator(
        &mut self,
        position: Position,
        class: u32,
        parameters: Box<dyn Parameters>,
    ) -> u32 {
        let Class { name, inputs, outputs, .. } = &self.classes[class as usize];
        let routes = vec![Route::UNKNOWN; inputs.len() + outputs.len()].into();
        let (path, depth) = position.within.map_or((name.clone(), 0), |within| {
            (self.member_path(within, position.index), self.coordinator(within.0).depth + 1)
        });
        let number = self.coordinators.vacant_key() as u32;
        let (span, (wires, children)) =
            (self.add_span(Processor::Coordinator(number), position), Default::default());
        self.coordinators.insert(Coordinator {
            class,
            path,
            depth,
            parameters,
            wires,
            routes,
            span,
            children,
        });
        number
    }

    pub fn add_simulator(&mut self, number: u32, position: Position) {
        let simulator = Processor::Simulator(number);
        let can_go_alone = position.within.is_some_and(|within| self.part(within).shrinks);
        let previous = self.simulators.range(..number).next_back().filter(|_| !can_go_alone);
        match previous.map(|(_, &span)| &mut self.spans[span as usize]) {
            Some(span) if span.member(span.count) == (simulator, position) => span.count += 1,
            _ => {
                let span = self.add_span(simulator, position);
                self.simulators.insert(number, span);
            }
        }
    }

    fn add_span(&mut self, first: Processor, position: Position) -> u32 {
        let span = self.spans.insert(Span { first, position, count: 1 }) as u32;
        if let Some((coordinator, part)) = position.within {
            self.coordinators[coordinator as usize].children.insert((part, position.index), span);
        }
        span
    }

    /// A member that can be removed and all that is inside it, with parents before their children.
    pub fn family(&self, member: Span) -> Vec<Span> {
        let (mut family, mut at) = (vec![member], 0);
        while let Some(span) = family.get(at) {
            if let Processor::Coordinator(number) = span.first {
                family.extend(
                    self.coordinator(number).children.values().map(|&span| self.spans[span as usize]),
                );
            }
            at += 1;
        }
        family
    }

    /// Its children must have gone before it.
    pub fn remove(&mut self, span: Span) {
        let Some((parent, part)) = span.position.within else { return };
        if let Some(number) = self.coordinators[parent as usize].children.remove(&(part, span.position.index))
        {
            self.spans.remove(number as usize);
        }
        match span.first {
            Processor::Coordinator(number) => drop(self.coordinators.remove(number as usize)),
            Processor::Simulator(first) => drop(self.simulators.remove(&first)),
        }
    }
}
