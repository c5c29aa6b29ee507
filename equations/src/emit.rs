//! Writes solved blocks as a tape.

use crate::aliases::Aliases;
use crate::flat::Flat;
use crate::graph::{Id, Node, Quantity};
use crate::point::Point;
use crate::states::Selection;
use graphwright_tape::{Instruction, Loop, Mode, Output, Program, Register};
use rustc_hash::FxHashMap;

pub struct Emitter {
    program: Program,
    values: Vec<f64>,
    registers: FxHashMap<Id, Register>,
    /// Of the derivatives that need one.
    hidden_slots: FxHashMap<Quantity, usize>,
    /// The held relations that the code reads, with their slots.
    held: Vec<(Id, usize)>,
}

impl Emitter {
    pub fn new(flat: &mut Flat, selection: &Selection) -> Self {
        let names = flat.system.variables.iter().map(|variable| variable.name.clone()).collect();
        let mut emitter = Self {
            program: Program { tolerance: flat.system.tolerance, names, ..Program::default() },
            values: flat.variables.iter().map(|facts| facts.start).collect(),
            registers: FxHashMap::default(),
            hidden_slots: FxHashMap::default(),
            held: Vec::new(),
        };
        emitter.program.event_slot = emitter.add_slot(String::new(), 0.0);
        let discrete =
            (0..flat.variables.len()).filter(|&it| flat.variables[it].is_discrete).map(Quantity::of);
        for input in selection.states().chain(discrete).collect::<Vec<_>>() {
            let slot = emitter.slot(flat, input);
            let register = emitter.push(Instruction::Slot(slot as u32));
            emitter.registers.insert(flat.graph.quantity(input), register);
        }
        emitter
    }

    fn add_slot(&mut self, name: String, value: f64) -> usize {
        self.program.names.push(name);
        self.values.push(value);
        self.values.len() - 1
    }

    fn slot(&mut self, flat: &Flat, quantity: Quantity) -> usize {
        if quantity.order == 0 {
            return quantity.variable;
        }
        let slot = self
            .hidden_slots
            .get(&quantity)
            .copied()
            .unwrap_or_else(|| self.add_slot(flat.name(quantity), 0.0));
        *self.hidden_slots.entry(quantity).or_insert(slot)
    }

    fn push(&mut self, instruction: Instruction) -> Register {
        self.program.code.push(instruction);
        (self.program.code.len() - 1) as Register
    }

    /// The quantities in `root` must have been solved for.
    fn emit(&mut self, flat: &Flat, root: Id) -> Register {
        for id in flat.graph.cone(root, |id| self.registers.contains_key(&id)) {
            let of = |operand| self.registers[&operand];
            let instruction = match flat.graph.nodes[id] {
                Node::Constant(bits) => Instruction::Constant(f64::from_bits(bits)),
                Node::Time => Instruction::Time,
                Node::Guess(slot) => Instruction::Guess(slot as u32),
                Node::Unary(operation, a) => Instruction::Unary(operation, of(a)),
                Node::Binary(operation, a, b) => Instruction::Binary(operation, of(a), of(b)),
                Node::Choose(condition, a, b) => Instruction::Choose(of(condition), of(a), of(b)),
                Node::Held(..) => {
                    let [slot, ..] = Mode::START.map(|value| self.add_slot(String::new(), value));
                    self.held.push((id, slot));
                    Instruction::Slot(slot as u32)
                }
                Node::Quantity(_) => unreachable!("the blocks are in solving order"),
            };
            let register = self.push(instruction);
            self.registers.insert(id, register);
        }
        self.registers[&root]
    }

    fn bind(&mut self, flat: &mut Flat, quantity: Quantity, register: Register) {
        self.registers.insert(flat.graph.quantity(quantity), register);
        if quantity.order == 0 {
            self.program.outputs.push(Output { slot: quantity.variable, register });
        }
    }

    pub fn define(&mut self, flat: &mut Flat, unknown: Quantity, solution: Id) {
        let register = self.emit(flat, solution);
        self.bind(flat, unknown, register);
    }

    /// Leaves a block to be solved at run time.
    pub fn solve(&mut self, flat: &mut Flat, unknowns: &[Quantity], residuals: &[Id], is_linear: bool) {
        let first_guess = self.program.code.len() as Register;
        let mut guesses = FxHashMap::default();
        for &unknown in unknowns {
            let guess = Node::Guess(self.slot(flat, unknown));
            let guess = flat.graph.insert(guess);
            self.emit(flat, guess);
            guesses.insert(unknown, guess);
        }
        let residuals = residuals.iter().map(|&residual| {
            let residual = flat.graph.substitute(residual, |it| guesses.get(&it).copied());
            self.emit(flat, residual)
        });
        let residuals = residuals.collect();
        let solve = self.push(Instruction::Solve(self.program.loops.len() as u32));
        self.program.loops.push(Loop { first_guess, residuals, is_linear });
        for &unknown in unknowns {
            let root = self.push(Instruction::Root(solve));
            self.bind(flat, unknown, root);
        }
    }

    /// The program, and its start values.
    pub fn finish(
        mut self,
        flat: &mut Flat,
        selection: &Selection,
        aliases: &Aliases,
    ) -> (Program, Vec<f64>) {
        for (variable, &(target, sign)) in aliases.targets.iter().enumerate().filter(|(it, to)| *it != to.0) {
            self.values[variable] = sign * self.values[target] + 0.0;
            let target = flat.graph.quantity(Quantity::of(target));
            let value = if sign < 0.0 { flat.graph.negate(target) } else { target };
            self.define(flat, Quantity::of(variable), value);
        }
        for state in selection.states() {
            let derivative = flat.graph.quantity(state.derivative());
            let output = Output { slot: self.slot(flat, state), register: self.emit(flat, derivative) };
            self.program.states.push(output);
        }
        for &(slot, guard) in &selection.guards {
            let register = self.emit(flat, guard);
            self.program.guards.push(Output { slot, register });
        }
        let mut start = Point::new(0.0);
        // The sides of one relation may read further ones.
        while let Some(&(id, slot)) = self.held.get(self.program.modes.len()) {
            let Node::Held(relation, a, b) = flat.graph.nodes[id] else {
                unreachable!("only these are held")
            };
            let sides = [a, b].map(|side| self.emit(flat, side));
            let named = [a, b].into_iter().flat_map(|side| flat.graph.quantities(side));
            let named = named.min_by_key(|it| flat.variables[it.variable].is_discrete);
            self.program.names[slot] = named.map_or("time".into(), |quantity| flat.name(quantity));
            // The guesses say on which branch to look for a solution first.
            self.values[slot] = Some(start.value(flat, id)).filter(|it| it.is_finite()).unwrap_or(0.0);
            self.program.modes.push(Mode { relation, slot, sides });
        }
        (self.program, self.values)
    }
}
