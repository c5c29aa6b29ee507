//! Where a program stands, as a value that is part of a state.

use super::liveness::Liveness;
use crate::state::{Codec, Extra};
use graphwright_engine::expr::{Evaluator, Outcome};
use graphwright_engine::graph::Graph;
use graphwright_engine::ids::Element;
use graphwright_engine::rules::{Address, Arguments, Call, Op, RuleSet};
use graphwright_engine::run::fits;
use graphwright_engine::value::Value;

/// Where a program stands once it has failed, and once it has succeeded.
const ENDS: [Address; 2] = [Address::MAX - 1, Address::MAX];
/// A program that goes on for longer than this without looking at the graph is left where it is.
const MOST_SETTLING: usize = 1000;

/// A value and, for a node, its serial number, since its id may go to another.
#[derive(Clone, Default)]
pub struct Held(Value, u64);

impl Held {
    pub fn new(value: Value, graph: &Graph) -> Self {
        let serial = if let Value::Node(node) = value { graph.serial(node) } else { 0 };
        Self(value, serial)
    }

    /// Nothing for a node that is gone.
    fn get(&self, graph: &Graph) -> &Value {
        match self.0 {
            Value::Node(node) if !graph.contains(Element::Node(node)) || graph.serial(node) != self.1 => {
                &Value::Unit
            }
            _ => &self.0,
        }
    }
}

/// One call of a program.
#[derive(Clone)]
pub struct Frame {
    /// Where its caller goes on, on failure and on success.
    next: [Address; 2],
    pub variables: Vec<Held>,
}

#[derive(Clone)]
pub struct Control {
    pub at: Address,
    pub frames: Vec<Frame>,
    pub counters: Vec<i64>,
    /// For each open `any`, the choices that are left to try, the next one last.
    pub choices: Vec<Vec<Address>>,
    /// How many transactions are open. A state is only kept on the way on which they all succeed.
    pub promised: u32,
}

impl Control {
    pub fn new(entry: Address, width: usize) -> Self {
        let frames = vec![Frame { next: ENDS, variables: vec![Held::default(); width] }];
        Self { at: entry, frames, counters: Vec::new(), choices: Vec::new(), promised: 0 }
    }

    /// Whether the program has succeeded, if it has ended.
    pub fn outcome(&self) -> Option<bool> {
        ENDS.iter().position(|&end| end == self.at).map(|index| index == 1)
    }

    pub fn variables(&mut self) -> &mut [Held] {
        self.frames.last_mut().map_or(&mut [], |frame| &mut frame.variables)
    }

    /// Nothing if a node that they need is gone, or has a type that does not fit.
    pub fn evaluate(
        &mut self,
        arguments: &Arguments,
        evaluator: &mut Evaluator,
    ) -> Outcome<Option<Vec<Value>>> {
        for &(variable, ty) in &arguments.reads {
            let value = self.variables()[variable.index()].get(&evaluator.model.graph).clone();
            if !fits(&value, ty, &evaluator.model.graph) {
                return Ok(None);
            }
            evaluator.bind(variable, value, ty);
        }
        let mut values = Vec::new();
        for (argument, ty) in &arguments.values {
            let value = argument.get(evaluator)?;
            if !fits(&value, *ty, &evaluator.model.graph) {
                return Ok(None);
            }
            values.push(value);
        }
        Ok(Some(values))
    }

    /// Goes into a program. One that calls itself last takes the place of its caller, and so has finitely
    /// many places to stand.
    pub fn enter(&mut self, rules: &RuleSet, call: &Call, mut next: [Address; 2], mut variables: Vec<Held>) {
        let returned = next.map(|at| match rules.flow.instructions[at as usize].op {
            Op::Return(succeeded) => Some(usize::from(succeeded)),
            _ => None,
        });
        if let [Some(failure), Some(success)] = returned
            && let Some(caller) = self.frames.pop()
        {
            next = [caller.next[failure], caller.next[success]];
        }
        let program = &rules.programs[call.callee];
        variables.resize(program.width, Held::default());
        self.frames.push(Frame { next, variables });
        self.at = program.entry;
    }

    /// Follows the next instruction if that needs neither the graph nor a choice.
    pub fn steer(&mut self, rules: &RuleSet) -> bool {
        let Some(instruction) = rules.flow.instructions.get(self.at as usize) else { return false };
        let mut succeeds = true;
        match &instruction.op {
            Op::Call(call) if call.is_bare => {
                self.enter(rules, call, instruction.next, Vec::new());
                return true;
            }
            Op::Return(succeeded) => {
                self.at = self.frames.pop().map_or(ENDS, |frame| frame.next)[usize::from(*succeeded)];
                return true;
            }
            Op::Choose => match self.choices.last_mut().and_then(Vec::pop) {
                Some(entry) => {
                    self.at = entry;
                    return true;
                }
                None => succeeds = self.choices.pop().is_none(),
            },
            Op::Count => match self.counters.last_mut() {
                Some(left @ 1..) => *left -= 1,
                _ => succeeds = false,
            },
            Op::StopCounting => _ = self.counters.pop(),
            Op::StopChoosing => _ = self.choices.pop(),
            Op::WatchProgress(_) => {}
            _ => return false,
        }
        self.at = instruction.next[usize::from(succeeds)];
        true
    }

    /// Goes on to where something happens, so that two ways to one place are one state.
    pub fn settle(&mut self, rules: &RuleSet) {
        for _ in 0..MOST_SETTLING {
            match rules.flow.instructions.get(self.at as usize) {
                Some(instruction) if matches!(instruction.op, Op::Commit | Op::Checkpoint) => {
                    self.promised -= u32::from(matches!(instruction.op, Op::Commit));
                    self.at = instruction.next[1];
                }
                _ if self.steer(rules) => {}
                _ => return,
            }
        }
    }

    /// A variable is 0 if it has no value that matters, 1 for a node, and otherwise 2 more than its number.
    pub fn write(&self, liveness: &Liveness, graph: &Graph, codec: &mut Codec<'_>, extra: &mut Extra) {
        let Extra { words, nodes } = extra;
        words.clear();
        nodes.clear();
        words.extend([short(self.at), self.promised.into(), self.frames.len() as u64]);
        for (depth, frame) in self.frames.iter().enumerate() {
            let next = self.frames.get(depth + 1).map_or([self.at; 2], |callee| callee.next);
            words.extend(frame.next.map(short).into_iter().chain([frame.variables.len() as u64]));
            for (variable, held) in frame.variables.iter().enumerate() {
                words.push(match held.get(graph) {
                    _ if !next.iter().any(|&at| liveness.is_live(variable, at)) => 0,
                    Value::Unit => 0,
                    Value::Node(node) => {
                        nodes.push(*node);
                        1
                    }
                    value => codec.values.listed(value).0 + 2,
                });
            }
        }
        words.push(self.counters.len() as u64);
        words.extend(self.counters.iter().map(|&left| left as u64));
        words.push(self.choices.len() as u64);
        for left in &self.choices {
            words.extend([left.len() as u64].into_iter().chain(left.iter().copied().map(short)));
        }
    }

    pub fn read(extra: &Extra, graph: &Graph, codec: &mut Codec<'_>) -> Self {
        let (mut words, mut nodes) = (extra.words.iter().copied(), extra.nodes.iter().copied());
        let mut word = || words.next().unwrap_or(0);
        let (at, promised, mut frames) = (long(word()), word() as u32, Vec::new());
        for _ in 0..word() {
            let next = [long(word()), long(word())];
            let variables = (0..word()).map(|_| match word() {
                0 => Held::default(),
                1 => Held::new(nodes.next().map_or(Value::Unit, Value::Node), graph),
                number => Held::new(codec.values.look_up(number - 2), graph),
            });
            frames.push(Frame { next, variables: variables.collect() });
        }
        let counters = (0..word()).map(|_| word() as i64).collect();
        let choices = (0..word()).map(|_| (0..word()).map(|_| long(word())).collect()).collect();
        Self { at, frames, counters, choices, promised }
    }
}

/// An address as a word, in which the ends are small.
fn short(address: Address) -> u64 {
    address.wrapping_sub(ENDS[0]).into()
}

fn long(word: u64) -> Address {
    (word as Address).wrapping_add(ENDS[0])
}
