//! Programs as one flat list of instructions, each with where to go on success and on failure.

use super::program::{Guarded, Step};
use super::{Arguments, Call};
use crate::text::Span;

pub type Address = u32;

pub struct Instruction {
    pub op: Op,
    /// Where to go on failure and on success.
    pub next: [Address; 2],
}

#[repr(u8)]
pub enum Op {
    /// Applies a rule once.
    Apply(Call),
    /// Applies a rule for as long as it matches.
    Exhaust(Call),
    ApplyEverywhere(Call),
    Checkpoint,
    Call(Call),
    /// Ends a program with success or failure.
    Return(bool),
    /// Opens a transaction, which for the test of an `if` is never kept.
    Begin {
        is_test: bool,
    },
    Commit,
    RollBack,
    /// Ends a round of a `repeat` that may have applied no rule.
    WatchProgress(Span),
    /// Pushes a counter.
    StartCounting(Arguments),
    /// Succeeds while the counter is above 0, and lowers it.
    Count,
    StopCounting,
    /// Pushes the entries of the choices of an `any`.
    StartChoosing(Vec<Address>),
    /// Goes to an untried choice at random. With none left it pops them, and fails.
    Choose,
    StopChoosing,
}

/// The instructions of all programs of a rule set.
#[derive(Default)]
pub struct Flow {
    pub instructions: Vec<Instruction>,
}

impl Op {
    /// The values that it evaluates.
    pub fn arguments(&self) -> Option<&Arguments> {
        match self {
            Self::Apply(call) | Self::Exhaust(call) | Self::ApplyEverywhere(call) | Self::Call(call) => {
                Some(&call.arguments)
            }
            Self::StartCounting(count) => Some(count),
            _ => None,
        }
    }

    /// The rule that it applies, by index.
    pub fn rule(&self) -> Option<usize> {
        match self {
            Self::Apply(call) | Self::Exhaust(call) | Self::ApplyEverywhere(call) => Some(call.callee),
            _ => None,
        }
    }
}

impl Flow {
    /// Adds the body of a program, and returns its entry.
    pub(super) fn add_program(&mut self, body: Step) -> Address {
        let exits = [false, true].map(|succeeded| self.add(Op::Return(succeeded), [0; 2]));
        self.step(body, exits)
    }

    fn add(&mut self, op: Op, next: [Address; 2]) -> Address {
        self.instructions.push(Instruction { op, next });
        self.instructions.len() as Address - 1
    }

    /// Adds an instruction that cannot fail.
    fn then(&mut self, op: Op, next: Address) -> Address {
        self.add(op, [next; 2])
    }

    /// Adds a step that goes on to `exits`, and returns its entry. Steps are added last to first.
    fn step(&mut self, step: Step, exits @ [failure, success]: [Address; 2]) -> Address {
        match step {
            Step::Rule(call) => self.add(Op::Apply(call), exits),
            Step::Program(call) => self.add(Op::Call(call), exits),
            Step::Checkpoint => self.then(Op::Checkpoint, success),
            Step::All(call) => self.then(Op::ApplyEverywhere(call), success),
            Step::Sequence(steps) => {
                steps.into_iter().rfold(success, |next, step| self.step(step, [failure, next]))
            }
            Step::First(choices) => {
                choices.into_iter().rfold(failure, |next, choice| self.guarded(choice, [next, success]))
            }
            Step::Try(body) => self.guarded(*body, [success; 2]),
            Step::Repeat(body, span) => match body.step {
                Step::Rule(call) => self.then(Op::Exhaust(call), success),
                _ => self.repeat(*body, span, success),
            },
            Step::Times(count, body) => {
                let [failure, success] = exits.map(|exit| self.then(Op::StopCounting, exit));
                let test = self.then(Op::Count, success);
                self.instructions[test as usize].next[1] = self.step(*body, [failure, test]);
                self.add(Op::StartCounting(count), [exits[0], test])
            }
            Step::Any(choices) => {
                let exits = [self.then(Op::Choose, failure), self.then(Op::StopChoosing, success)];
                let entries = choices.into_iter().map(|choice| self.guarded(choice, exits)).collect();
                self.then(Op::StartChoosing(entries), exits[0])
            }
            Step::If(parts) => {
                let [test, yes, no] = *parts;
                let branches = [no, yes].map(|branch| self.step(branch, exits));
                let undone = branches.map(|branch| self.then(Op::RollBack, branch));
                let test = self.step(test, undone);
                self.then(Op::Begin { is_test: true }, test)
            }
        }
    }

    fn guarded(&mut self, guarded: Guarded, exits: [Address; 2]) -> Address {
        if !guarded.needs_undo {
            return self.step(guarded.step, exits);
        }
        let exits = [self.then(Op::RollBack, exits[0]), self.then(Op::Commit, exits[1])];
        let entry = self.step(guarded.step, exits);
        self.then(Op::Begin { is_test: false }, entry)
    }

    fn repeat(&mut self, body: Guarded, span: Span, exit: Address) -> Address {
        let (again, may_idle) = (self.then(Op::WatchProgress(span), exit), body.may_idle);
        let entry = self.guarded(body, [exit, again]);
        self.instructions[again as usize].next = [entry; 2];
        if !may_idle {
            let jumps = self.instructions[again as usize + 1..]
                .iter_mut()
                .flat_map(|instruction| &mut instruction.next);
            jumps.filter(|target| **target == again).for_each(|target| *target = entry);
        }
        entry
    }
}

/// The operands of instructions, for a printed program, which knows what kind each is.
impl Flow {
    #[inline(always)]
    pub fn call(&self, at: usize) -> &Call {
        match &self.instructions[at].op {
            Op::Apply(call) | Op::Exhaust(call) | Op::ApplyEverywhere(call) | Op::Call(call) => call,
            _ => unreachable!("it was printed from a call"),
        }
    }

    pub fn count(&self, at: usize) -> &Arguments {
        let Op::StartCounting(count) = &self.instructions[at].op else {
            unreachable!("it was printed from `times`")
        };
        count
    }

    pub fn span(&self, at: usize) -> &Span {
        let Op::WatchProgress(span) = &self.instructions[at].op else {
            unreachable!("it was printed from `repeat`")
        };
        span
    }
}
