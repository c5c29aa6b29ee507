//! Reads the model that was exported, with its processors if it is a saved state.

use crate::atomic_classes::ATOMIC;
use crate::coupled_classes::LIMITS;
use crate::guests::Guests;
use crate::kernel::Kernel;
use crate::population::Origin;
use crate::readings::{Readings, labels};
use crate::tree::Position;
use crate::wires::Wire;
use crate::{Progress, Simulation, classes};
use graphwright_runtime::saved::{Node, SavedModel, damaged};
use graphwright_runtime::{Fault, Text};
use std::collections::HashMap;

pub const MODEL: &str = include_str!("../model.json");

pub fn load(seed: Option<u64>) -> Result<Simulation, Fault> {
    let (mut model, mut kernel) = (SavedModel::parse(MODEL)?, Kernel::default());
    kernel.streams = std::mem::take(&mut model.streams);
    seed.inspect(|&seed| kernel.streams.reseed(seed));
    (kernel.tree.classes, kernel.limits) = (classes::read(&model)?, LIMITS);
    kernel.guests = Guests::load(&model)?;

    let root = model.the("Root")?;
    let top = root.targets("top")?.first().map(|top| top.index);
    kernel.top =
        kernel.tree.classes.iter().position(|class| Some(class.node) == top).map(|class| class as u32);
    kernel.is_classic = root.get::<Text>("algorithm")? == "classic";
    (kernel.time, kernel.final_time) = (root.get("time")?, root.get("final_time")?);
    (kernel.steps, kernel.standstill, kernel.sent) =
        (root.get("steps")?, root.get("standstill")?, root.get("sent")?);
    kernel.sampler.interval = root.get("sample")?;
    (kernel.planted, kernel.grown) = (root.get("planted")?, root.get("grown")?);

    let populations = ATOMIC.iter().map(|(_, population)| population()).collect();
    let mut simulation = Simulation { kernel, populations, progress: Progress::Planned };
    if let Some(&top) = root.targets("child")?.first() {
        simulation.load_processors(&model, top)?;
        simulation.progress = Progress::Running;
    }
    Ok(simulation)
}

fn misplaced(node: Node<'_>) -> Fault {
    Fault::new(format!("`{}` of this state is not where the classes put it", node.id()))
        .with_hint("a state that has been flattened or edited runs only by rules")
}

impl Simulation {
    fn load_processors(&mut self, model: &SavedModel, top: Node<'_>) -> Result<(), Fault> {
        let mut processors = vec![(top.get::<i64>("serial")?, top, None)];
        for parent in model.all("Coordinator") {
            for child in parent.targets("children")? {
                processors.push((child.get("serial")?, child, Some(parent.index)));
            }
        }
        processors.sort_by_key(|&(serial, ..)| serial);
        let mut coordinators = HashMap::new();
        for (serial, node, parent) in processors {
            let (tree, class_node) = (&self.kernel.tree, node.target("of")?.index);
            let (within, class) = match parent.map(|parent| coordinators.get(&parent)) {
                None => (None, self.kernel.top.ok_or_else(|| misplaced(node))?),
                Some(None) => return Err(misplaced(node)),
                Some(Some(&parent)) => {
                    let part = tree.class_of(parent).part_named(&node.get::<Text>("part")?);
                    let within = (parent, part.ok_or_else(|| misplaced(node))?);
                    (Some(within), tree.part(within).class)
                }
            };
            let position = Position { within, index: node.get("index")?, rank: node.index as i64, serial };
            let path = within.map(|within| tree.member_path(within, position.index));
            if tree.classes[class as usize].node != class_node
                || path.is_some_and(|path| node.get("path").ok() != Some(path))
            {
                return Err(misplaced(node));
            }
            match (tree.classes[class as usize].coupled, within) {
                (Some(code), _) => {
                    let number =
                        self.kernel.tree.add_coordinator(position, class, (code.load_parameters)(node)?);
                    coordinators.insert(node.index, number);
                    self.kernel.load_wires(number, node)?;
                }
                (None, Some(within)) => {
                    let number = self.add_simulator(within, position, Origin::Saved(node))?;
                    self.kernel.load_times(number, node)?;
                }
                (None, None) => return Err(damaged("top")),
            }
        }
        self.resolve_routes();
        self.kernel.ranked = model.nodes.len() as i64;
        Ok(())
    }
}

impl Kernel {
    fn load_wires(&mut self, coordinator: u32, node: Node<'_>) -> Result<(), Fault> {
        let owner = &mut self.tree.coordinators[coordinator as usize];
        let couplings = &self.tree.classes[owner.class as usize].couplings;
        for node in node.targets("wires")? {
            let follows =
                node.target("follows").ok().filter(|_| node.is("Wire")).ok_or_else(|| misplaced(node))?.index;
            let number =
                couplings.binary_search_by_key(&follows, |it| it.code.node).map_err(|_| misplaced(node))?;
            let wire = Wire {
                i: node.get("i")?,
                source: node.get("source_index")?,
                target: node.get("target_index")?,
            };
            owner.wires.add(number as u32, &couplings[number], wire);
        }
        Ok(())
    }

    fn load_times(&mut self, number: u32, node: Node<'_>) -> Result<(), Fault> {
        let simulator = &mut self.post.simulators[number as usize];
        (simulator.next, simulator.last) = (node.get("next")?, node.get("last")?);
        if simulator.next.is_nan() || simulator.next < self.time {
            return Err(damaged(node.id()));
        }
        self.agenda.add(self.time, simulator.next, number, 1);
        if !labels(&self.tree, number).is_empty() {
            self.sampler
                .last
                .insert(number, Readings { values: node.get("readings")?, sampled: node.get("sampled")? });
        }
        if node.get::<f64>("suspected")? == self.time {
            self.suspected.insert(number, self.time);
        }
        Ok(())
    }
}
