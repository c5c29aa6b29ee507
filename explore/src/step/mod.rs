//! The transitions that leave one state: under all rules, or as a program makes them.

mod control;
mod doubts;
mod everywhere;
mod liveness;
mod machine;
mod script;
mod successors;
mod walk;

pub use control::Control;
pub use doubts::Doubts;
pub use liveness::reachable;
pub use machine::Machine;
pub use successors::{Label, Successors, Way};

use crate::Semantics;
use crate::state::{Codec, Extra};
use graphwright_engine::model::Model;
use graphwright_engine::rules::{Rule, RuleSet};
use graphwright_engine::text::{Diagnostic, Result};
use graphwright_engine::value::{Type, Value};
use std::sync::atomic::AtomicBool;
use walk::Walker;

/// Whether a rule can be applied without a program, which alone could give it data.
pub fn stands_alone(rule: &Rule) -> bool {
    rule.parameters.iter().all(|(_, ty)| matches!(ty, Type::Node(_)))
}

/// Stands in one state.
pub struct Stepper<'a> {
    pub machine: Machine<'a>,
    /// The program, if there is one, and where it stands.
    program: Option<(Walker<'a>, Control)>,
    extra: Extra,
}

impl<'a> Stepper<'a> {
    pub fn new(
        rules: &'a RuleSet,
        model: Model,
        semantics: &Semantics,
        interrupt: &'a AtomicBool,
    ) -> Result<Self> {
        let program = semantics.program.as_deref().map(|name| Walker::new(rules, name)).transpose()?;
        Ok(Self {
            machine: Machine::new(rules, model, &semantics.settled, interrupt),
            program,
            extra: Extra::default(),
        })
    }

    pub fn model(&self) -> &Model {
        &self.machine.applier.matcher.evaluator.model
    }

    /// Whether a step goes from one checkpoint to the next.
    pub fn has_checkpoints(&self) -> bool {
        self.program.as_ref().is_some_and(|(walker, _)| walker.has_checkpoints)
    }

    pub fn encode(&mut self, codec: &mut Codec<'_>, out: &mut Vec<u8>) {
        if let Some((walker, control)) = &self.program {
            control.write(&walker.liveness, &self.machine.evaluator().model.graph, codec, &mut self.extra);
        }
        codec.encode(self.machine.evaluator(), &self.extra, out);
    }

    /// Its model must have begun as the base of the codec's layout.
    pub fn load(&mut self, codec: &mut Codec<'_>, state: &[u8]) {
        let model = &mut self.machine.evaluator().model;
        codec.decode(state, model, &mut self.extra);
        if let Some((_, control)) = &mut self.program {
            *control = Control::read(&self.extra, &model.graph, codec);
        }
    }

    /// Replaces `out` by the transitions that leave this state, in which it stays.
    pub fn expand(&mut self, codec: &mut Codec<'_>, out: &mut Successors) -> Result<()> {
        out.clear();
        if let Some((walker, control)) = &mut self.program {
            return walker.expand(control, &mut self.machine, codec, out);
        }
        let extra = &self.extra;
        self.machine.at_every_match(|machine, rule, way| {
            let undo = machine.begin();
            let applied = machine.apply(rule);
            if applied.is_ok() {
                let label =
                    machine.first.as_deref().map_or(Label::of_rule(rule), |text| Label::of_text(text, codec));
                out.add(label, |key| codec.encode(machine.evaluator(), extra, key), || Way::of_match(way));
            }
            machine.undo(undo);
            applied.and_then(|()| out.has_room()).map(|()| false)
        })?;
        Ok(())
    }

    /// Makes a transition that [`Stepper::expand`] has found, and tells whether there is such a one.
    pub fn take(&mut self, way: &Way) -> Result<bool> {
        match &mut self.program {
            Some((walker, control)) => walker.take(control, &mut self.machine, way),
            None => self.take_where(|_, _, number| *way == Way::of_match(number)),
        }
    }

    /// Applies the rule at the match that has this description, if there is one.
    pub fn take_described(&mut self, description: &str) -> Result<bool> {
        self.take_where(|machine, rule, _| machine.describe(rule) == description)
    }

    fn take_where(&mut self, mut is_it: impl FnMut(&mut Machine<'a>, usize, u32) -> bool) -> Result<bool> {
        self.machine.at_every_match(|machine, rule, number| match is_it(machine, rule, number) {
            true => machine.apply(rule).map(|()| true),
            false => Ok(false),
        })
    }
}

impl Machine<'_> {
    /// Calls `visit` at each match of each rule, with a number for it, until that gives true.
    fn at_every_match(
        &mut self,
        mut visit: impl FnMut(&mut Self, usize, u32) -> Result<bool>,
    ) -> Result<bool> {
        let mut number = 0;
        for rule in 0..self.rules.rules.len() {
            let found = self.at_matches(rule, |machine| {
                number += 1;
                visit(machine, rule, number - 1)
            });
            if found? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Calls `visit` at each match of a rule, until that gives true. Its parameters take every node that fits.
    pub fn at_matches(
        &mut self,
        rule: usize,
        mut visit: impl FnMut(&mut Self) -> Result<bool>,
    ) -> Result<bool, Diagnostic> {
        if !stands_alone(&self.rules.rules[rule]) {
            return Ok(false);
        }
        self.with_arguments(rule, &mut Vec::new(), &mut visit)
    }

    fn with_arguments(
        &mut self,
        rule: usize,
        arguments: &mut Vec<Value>,
        visit: &mut impl FnMut(&mut Self) -> Result<bool>,
    ) -> Result<bool> {
        if let Some(&(_, Type::Node(types))) = self.rules.rules[rule].parameters.get(arguments.len()) {
            for node in self.evaluator().model.graph.nodes_of(types).collect::<Vec<_>>() {
                arguments.push(Value::Node(node));
                if self.with_arguments(rule, arguments, visit)? {
                    return Ok(true);
                }
                arguments.pop();
            }
            return Ok(false);
        }
        self.bind(rule, arguments);
        let options = self.options(rule)?;
        for option in 0..options.len() {
            self.look_at_interrupt()?;
            self.load(&options, option);
            if visit(self)? {
                return Ok(true);
            }
        }
        self.recycle(options);
        Ok(false)
    }
}
