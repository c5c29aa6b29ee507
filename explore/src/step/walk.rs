//! Follows a program from one state in every way that a run could.
//!
//! A step is one rule, one `all` or, in a program with checkpoints, all that lies between two. Only what a
//! run keeps is a transition. So after a step inside a transaction the walk goes on, to see whether that can
//! succeed. The state then promises that it will, and from there the ways on which it fails are dropped.
//!
//! Each way is run from the start, by a script of choices, and then undone.

use super::control::{Control, Held};
use super::liveness::Liveness;
use super::machine::{Machine, Options, Undo};
use super::script::Script;
use super::{Label, Successors, Way};
use crate::state::{Codec, Extra};
use graphwright_engine::rules::{Address, Arguments, Call, Op, RuleSet};
use graphwright_engine::text::{Diagnostic, Result};
use graphwright_engine::value::Value;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// How many instructions and applications all ways from one state may take together.
pub const MOST_WORK: u64 = 20_000_000;
const MOST_CALL_DEPTH: usize = 100_000;

/// A point on one way: how many choices lead to it, and how many instructions.
type Moment = (usize, u64);

struct Transaction {
    undo: Undo,
    is_test: bool,
    variables: Vec<Held>,
    began: Moment,
}

/// A step that has been made, and may yet be taken back.
struct Pending {
    made: Moment,
    /// How many of the transactions that were open then still are.
    open: usize,
}

enum Event {
    /// A step has ended.
    Stepped,
    /// Nothing can take that step back any more.
    Kept,
    /// The program ends without a step.
    Ended,
    /// The way breaks a promise, or has met one that was followed before.
    Dropped,
}

/// One way, while it is followed.
pub struct Run {
    pub control: Control,
    pub script: Script,
    transactions: Vec<Transaction>,
    pending: Option<Pending>,
    instructions: u64,
    /// The steps that have been taken back.
    undone: u32,
    /// What tells the match of a single rule from others.
    matched: (Address, usize),
}

pub struct Walker<'a> {
    pub rules: &'a RuleSet,
    pub liveness: Liveness,
    pub has_checkpoints: bool,
    pub work: u64,
    /// The options of the rules in the state itself.
    known: FxHashMap<usize, Rc<Options>>,
    /// The points at which ways have branched, each with the choices that first led there.
    seen: FxHashMap<Vec<u8>, Vec<u32>>,
    pub extra: Extra,
}

impl<'a> Walker<'a> {
    pub fn new(rules: &'a RuleSet, name: &str) -> Result<(Self, Control)> {
        let ((entry, parameters), program) = (rules.entry(name)?, rules.programs.get(name));
        if !parameters.is_empty() {
            return Err(Diagnostic::new(format!(
                "`{name}` has parameters, so an exploration cannot start with it"
            ))
            .with_hint(format!("call it from a program, as in `main: {name}(...)`")));
        }
        let mut control = Control::new(entry, program.map_or(0, |program| program.width));
        control.settle(rules);
        let (liveness, has_checkpoints) =
            (Liveness::new(rules, entry), program.is_some_and(|it| it.has_checkpoints));
        let (work, known, seen, extra) = Default::default();
        Ok((Self { rules, liveness, has_checkpoints, work, known, seen, extra }, control))
    }

    fn forget(&mut self) {
        self.work = 0;
        self.known.clear();
        self.seen.clear();
    }

    pub fn expand(
        &mut self,
        start: &Control,
        machine: &mut Machine<'a>,
        codec: &mut Codec<'_>,
        out: &mut Successors,
    ) -> Result<()> {
        self.forget();
        let (mut script, mut found, mut ends) = (Script::default(), FxHashSet::default(), [None, None]);
        loop {
            let (undo, mut run) = (machine.begin(), Run::new(start, script));
            let followed = self.follow(&mut run, machine, codec);
            run.close(machine);
            machine.undo(undo);
            let mut telling = run.script.made;
            match followed? {
                Some(step) if step.label == Label::END => {
                    ends[usize::from(run.control.outcome() == Some(true))] = Some(step)
                }
                Some(step) => {
                    // With nothing to take the step back, what follows it only had to be possible.
                    telling = if step.is_final { step.way.choices.len() } else { telling };
                    if found.insert((step.label, step.matched, step.state.clone())) {
                        step.add_to(out)?;
                    }
                }
                None => {}
            }
            script = run.script;
            if !script.advance(telling) {
                break;
            }
        }
        match ends {
            [None, None] if out.is_empty() => {
                Err(Diagnostic::limit("the program comes to no step that it keeps, and to no end").with_hint(
                    "look for an endless `repeat` in a step whose failure is caught, or between checkpoints",
                ))
            }
            [failure, success] if out.is_empty() && failure.is_some() != success.is_some() => {
                out.fails = failure.is_some();
                Ok(())
            }
            ends => ends.into_iter().flatten().try_for_each(|end| end.add_to(out)),
        }
    }

    /// The step that this way keeps, or its end.
    fn follow(
        &mut self,
        run: &mut Run,
        machine: &mut Machine<'a>,
        codec: &mut Codec<'_>,
    ) -> Result<Option<Step>> {
        let mut step = None;
        loop {
            match self.next_event(run, machine, Some(codec))? {
                Event::Stepped => step = Some(self.step(run, machine, codec)),
                Event::Kept => return Ok(step),
                Event::Ended => return Ok(Some(self.step(run, machine, codec))),
                Event::Dropped => return Ok(None),
            }
        }
    }

    fn step(&mut self, run: &Run, machine: &mut Machine<'a>, codec: &mut Codec<'_>) -> Step {
        let (mut state, rules) = (Vec::new(), &self.rules.rules);
        self.settled(run).write(&self.liveness, &machine.evaluator().model.graph, codec, &mut self.extra);
        codec.encode(machine.evaluator(), &self.extra, &mut state);
        let rule = machine.applied.iter().find(|&&rule| rules[rule].is_event).or(machine.applied.first());
        let label = rule.map_or(Label::END, |&rule| Label::of_rule(rule));
        let text = if self.has_checkpoints { machine.headline() } else { machine.first.clone() };
        let text = text.filter(|_| label != Label::END);
        Step {
            label: text.map_or(label, |text| Label::of_text(&text, codec)),
            matched: run.matched,
            way: Way { choices: run.script.taken(run.script.made).collect(), undone: run.undone },
            is_final: run.transactions.is_empty(),
            state,
        }
    }

    fn settled(&self, run: &Run) -> Control {
        let mut control = Control { promised: run.depth() as u32, ..run.control.clone() };
        if !self.has_checkpoints {
            // A choice that has applied a rule can only fail by breaking a promise.
            control.choices.iter_mut().for_each(Vec::clear);
        }
        control.settle(self.rules);
        control
    }

    /// Makes one step for good. False if there is no such way, and the state is then of no use.
    pub fn take(&mut self, control: &mut Control, machine: &mut Machine<'a>, way: &Way) -> Result<bool> {
        self.forget();
        machine.applied.clear();
        let mut run = Run::new(control, Script::given(&way.choices));
        let is_found = loop {
            match self.next_event(&mut run, machine, None)? {
                Event::Stepped if run.undone < way.undone => {}
                Event::Stepped | Event::Ended => break run.undone == way.undone,
                Event::Kept | Event::Dropped => break false,
            }
        };
        *control = self.settled(&run);
        run.close(machine);
        Ok(is_found && !run.script.is_wrong && run.script.made == way.choices.len())
    }

    /// Without a codec, no way is dropped for having been followed.
    fn next_event(
        &mut self,
        run: &mut Run,
        machine: &mut Machine<'a>,
        mut codec: Option<&mut Codec<'_>>,
    ) -> Result<Event> {
        loop {
            if run.pending.as_ref().is_some_and(|pending| pending.open == 0) {
                return Ok(Event::Kept);
            }
            self.spend(machine)?;
            run.instructions += 1;
            if run.control.frames.len() > MOST_CALL_DEPTH {
                return Err(Diagnostic::limit(format!(
                    "programs call one another more than {MOST_CALL_DEPTH} deep"
                )));
            } else if run.control.steer(self.rules) {
                continue;
            }
            let Some(instruction) = self.rules.flow.instructions.get(run.control.at as usize) else {
                return Ok(if run.end_step(machine) { Event::Stepped } else { Event::Ended });
            };
            let Some(next) =
                self.execute(&instruction.op, instruction.next, run, machine, codec.as_deref_mut())?
            else {
                return Ok(Event::Dropped);
            };
            run.control.at = next;
            let may_end_step = !self.has_checkpoints || matches!(instruction.op, Op::Checkpoint);
            if may_end_step && run.end_step(machine) {
                return Ok(Event::Stepped);
            }
        }
    }

    pub fn spend(&mut self, machine: &Machine<'_>) -> Result<()> {
        self.work += 1;
        if self.work > MOST_WORK {
            return Err(Diagnostic::limit(format!(
                "the ways from one state to the next take more than {MOST_WORK} steps"
            ))
            .with_hint(
                "look for an endless `repeat`, or give an `order` to rules whose choices do not matter",
            ));
        }
        machine.look_at_interrupt()
    }

    /// Where to go on, unless the way is dropped.
    fn execute(
        &mut self,
        op: &'a Op,
        next @ [failure, success]: [Address; 2],
        run: &mut Run,
        machine: &mut Machine<'a>,
        mut codec: Option<&mut Codec<'_>>,
    ) -> Result<Option<Address>> {
        let may_branch = matches!(op, Op::Begin { .. } | Op::StartChoosing(_))
            || matches!(op, Op::ApplyEverywhere(call) if machine.branches(call.callee));
        if may_branch && self.was_here(run, machine, codec.as_deref_mut()) {
            return Ok(None);
        }
        match op {
            Op::Apply(call) | Op::Exhaust(call) => {
                let Some(options) = self.options(call, run, machine)? else { return Ok(Some(failure)) };
                let count = if machine.branches(call.callee) { options.len() } else { 1 };
                if count > 1 && self.was_here(run, machine, codec) {
                    return Ok(None);
                }
                let option = run.script.choose(count);
                if !self.has_checkpoints {
                    run.matched = (if call.is_bare { 0 } else { run.control.at }, option);
                }
                machine.load(&options, option);
                run.apply(call, machine)?;
                return Ok(Some(if matches!(op, Op::Exhaust(_)) { run.control.at } else { success }));
            }
            Op::ApplyEverywhere(call) => {
                run.matched = Default::default();
                if let Some(arguments) = run.evaluate(&call.arguments, machine)? {
                    self.apply_everywhere(call, &arguments, run, machine, codec)?;
                }
            }
            Op::Call(call) => {
                let Some(arguments) = run.evaluate(&call.arguments, machine)? else {
                    return Ok(Some(failure));
                };
                let held =
                    arguments.into_iter().map(|value| Held::new(value, &machine.evaluator().model.graph));
                run.control.enter(self.rules, call, next, held.collect());
                return Ok(Some(run.control.at));
            }
            Op::StartCounting(count) => {
                match run.evaluate(count, machine)?.map(|values| values[0].as_int()) {
                    None => return Ok(Some(failure)),
                    Some(rounds @ 0..) => run.control.counters.push(rounds),
                    Some(rounds) => {
                        return Err(count.values[0]
                            .0
                            .span
                            .error(format!("a step cannot be done {rounds} times")));
                    }
                }
            }
            Op::StartChoosing(entries) => {
                // Each comes first once. If it fails, the order of the others changes nothing that is kept.
                let mut left = entries.clone();
                left.rotate_left(run.script.choose(entries.len()));
                left.reverse();
                run.control.choices.push(left);
            }
            Op::Begin { is_test } => run.begin(*is_test, machine),
            Op::Commit => run.commit(machine),
            Op::RollBack if !run.roll_back(machine) => return Ok(None),
            _ => {}
        }
        Ok(Some(success))
    }

    /// Nothing if the call fails.
    fn options(
        &mut self,
        call: &Call,
        run: &mut Run,
        machine: &mut Machine<'a>,
    ) -> Result<Option<Rc<Options>>> {
        let Some(arguments) = run.evaluate(&call.arguments, machine)? else { return Ok(None) };
        machine.bind(call.callee, &arguments);
        let is_at_start = arguments.is_empty() && machine.applied.is_empty();
        let options = match self.known.get(&call.callee).filter(|_| is_at_start) {
            Some(known) => known.clone(),
            None => Rc::new(machine.options(call.callee)?),
        };
        if is_at_start {
            self.known.insert(call.callee, options.clone());
        }
        Ok(Some(options).filter(|options| options.len() > 0))
    }

    /// Whether an earlier way has been in this state, with the same to go back to and the same step pending.
    fn was_here(&mut self, run: &Run, machine: &mut Machine<'a>, codec: Option<&mut Codec<'_>>) -> bool {
        let may_have_met = run.script.made > 0 && run.script.is_new() && machine.applied.len() > 1;
        let Some(codec) = codec.filter(|_| may_have_met) else { return false };
        run.control.write(&self.liveness, &machine.evaluator().model.graph, codec, &mut self.extra);
        let moments =
            run.transactions.iter().map(|it| it.began).chain(run.pending.as_ref().map(|it| it.made));
        let shared = moments.clone().map(|(choices, _)| choices).max().unwrap_or(0);
        self.extra.words.extend(
            [run.transactions.len(), run.pending.as_ref().map_or(0, |it| it.open)].map(|it| it as u64),
        );
        self.extra.words.extend(
            moments.map(|(_, instructions)| instructions).chain(run.script.taken(shared).map(u64::from)),
        );
        let (mut key, choices): (_, Vec<_>) = (Vec::new(), run.script.taken(run.script.made).collect());
        codec.encode(machine.evaluator(), &self.extra, &mut key);
        self.work += (key.len() + choices.len()) as u64 / 8;
        let Some(first) = self.seen.get(&key) else { return self.seen.insert(key, choices).is_some() };
        if run.depth() == 0 && choices.starts_with(first) {
            machine
                .doubts
                .add_gap(Diagnostic::new("some runs never come to the next checkpoint, and are left out"));
        }
        true
    }
}

/// A transition.
struct Step {
    label: Label,
    matched: (Address, usize),
    way: Way,
    /// It is in no transaction that began on its way.
    is_final: bool,
    state: Vec<u8>,
}

impl Step {
    fn add_to(self, out: &mut Successors) -> Result<()> {
        out.add(self.label, |states| states.extend(&self.state), || self.way);
        out.has_room()
    }
}

impl Run {
    fn new(start: &Control, script: Script) -> Self {
        let (transactions, pending, instructions, undone, matched) = Default::default();
        Self { control: start.clone(), script, transactions, pending, instructions, undone, matched }
    }

    fn depth(&self) -> usize {
        self.control.promised as usize + self.transactions.len()
    }

    /// Whether there is a step to end.
    fn end_step(&mut self, machine: &Machine<'_>) -> bool {
        let ends = self.pending.is_none()
            && !machine.applied.is_empty()
            && !self.transactions.iter().any(|it| it.is_test);
        if ends {
            self.pending = Some(Pending { made: (self.script.made, self.instructions), open: self.depth() });
        }
        ends
    }

    fn evaluate(&mut self, arguments: &Arguments, machine: &mut Machine<'_>) -> Result<Option<Vec<Value>>> {
        self.control
            .evaluate(arguments, machine.evaluator())
            .map_err(|unwind| machine.evaluator().fault(unwind))
    }

    /// Applies the rule at the match in the registers, and takes its results.
    pub fn apply(&mut self, call: &Call, machine: &mut Machine<'_>) -> Result<()> {
        machine.apply(call.callee)?;
        let graph = &machine.applier.matcher.evaluator.model.graph;
        for (variable, value) in call.results.iter().zip(machine.applier.results.drain(..)) {
            self.control.variables()[variable.index()] = Held::new(value, graph);
        }
        Ok(())
    }

    fn begin(&mut self, is_test: bool, machine: &mut Machine<'_>) {
        let (variables, began) = (self.control.variables().to_vec(), (self.script.made, self.instructions));
        self.transactions.push(Transaction { undo: machine.begin(), is_test, variables, began });
    }

    fn commit(&mut self, machine: &mut Machine<'_>) {
        match self.transactions.pop() {
            Some(transaction) => machine.keep(transaction.undo),
            None => self.control.promised -= 1,
        }
        let depth = self.depth();
        self.pending.iter_mut().for_each(|pending| pending.open = pending.open.min(depth));
    }

    /// False if that breaks a promise.
    fn roll_back(&mut self, machine: &mut Machine<'_>) -> bool {
        let Some(transaction) = self.transactions.pop() else { return false };
        machine.undo(transaction.undo);
        self.control.variables().clone_from_slice(&transaction.variables);
        let depth = self.depth();
        self.undone += u32::from(self.pending.take_if(|pending| pending.open > depth).is_some());
        true
    }

    fn close(&mut self, machine: &mut Machine<'_>) {
        self.transactions.drain(..).rev().for_each(|transaction| machine.keep(transaction.undo));
    }
}
