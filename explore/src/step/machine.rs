//! The engine's matcher and applier, asked for every match that a run could take, and able to go back.

use super::Doubts;
use graphwright_engine::expr::{Evaluator, Outcome, Unwind};
use graphwright_engine::graph::Mark;
use graphwright_engine::ids::Register;
use graphwright_engine::model::Model;
use graphwright_engine::pattern::{Matcher, Matches, Order};
use graphwright_engine::rules::RuleSet;
use graphwright_engine::run::{Applier, bind_arguments};
use graphwright_engine::text::{Diagnostic, Result};
use graphwright_engine::value::Value;
use graphwright_runtime::ToData;
use graphwright_runtime::list::total_order;
use graphwright_runtime::trace::Row;
use std::sync::atomic::{AtomicBool, Ordering};

/// Matches of one rule, in an order that does not depend on the plan that found them.
pub struct Options {
    matches: Matches,
    /// Each is the number of its group of ties, and its index in `matches`.
    pub sequence: Vec<(u32, u32)>,
}

impl Options {
    pub fn len(&self) -> usize {
        self.sequence.len()
    }
}

/// What [`Machine::undo`] returns to.
pub struct Undo {
    mark: Mark,
    draws: usize,
    rows: usize,
    applied: usize,
}

pub struct Machine<'a> {
    pub rules: &'a RuleSet,
    pub applier: Applier<'a>,
    /// The rules that have been applied and not undone.
    pub applied: Vec<usize>,
    /// The description of the first of them, if that is wanted.
    pub first: Option<String>,
    pub doubts: Doubts,
    /// By rule: whether it matters which of its matches is taken.
    branches: Vec<bool>,
    interrupt: &'a AtomicBool,
    spare: Vec<Vec<(u32, u32)>>,
    registers: Vec<u32>,
}

impl<'a> Machine<'a> {
    pub fn new(rules: &'a RuleSet, model: Model, settled: &[usize], interrupt: &'a AtomicBool) -> Self {
        let mut evaluator = Evaluator::new(model, rules.parameter_values());
        evaluator.draws = Some(Vec::new());
        let is_random = |rule: usize| matches!(rules.rules[rule].rewrite.plan.pattern.order, Order::Random);
        let branches =
            (0..rules.rules.len()).map(|rule| is_random(rule) || !settled.contains(&rule)).collect();
        let (applied, first, doubts, spare, registers) = Default::default();
        let applier = Applier::new(Matcher::new(evaluator));
        Self { rules, applier, applied, first, doubts, branches, interrupt, spare, registers }
    }

    pub fn evaluator(&mut self) -> &mut Evaluator {
        &mut self.applier.matcher.evaluator
    }

    pub fn branches(&self, rule: usize) -> bool {
        self.branches[rule]
    }

    pub fn look_at_interrupt(&self) -> Result<()> {
        if self.interrupt.load(Ordering::Relaxed) {
            Err(Diagnostic::limit("it was interrupted"))
        } else {
            Ok(())
        }
    }

    pub fn bind(&mut self, rule: usize, arguments: &[Value]) {
        bind_arguments(&mut self.applier.matcher.evaluator, &self.rules.rules[rule].parameters, arguments);
    }

    /// The matches at which a run could apply the rule: those that its order puts first.
    pub fn options(&mut self, rule: usize) -> Result<Options> {
        self.find(rule, true).map_err(|unwind| self.fault(unwind, rule))
    }

    /// All its matches, in its order.
    pub fn matches(&mut self, rule: usize) -> Result<Options> {
        self.find(rule, false).map_err(|unwind| self.fault(unwind, rule))
    }

    fn find(&mut self, rule: usize, only_best: bool) -> Outcome<Options> {
        let rewrite = &self.rules.rules[rule].rewrite;
        let (matches, pattern) = (self.applier.matcher.find_sorted(&rewrite.plan)?, &rewrite.plan.pattern);
        let (mut sequence, mut group, mut last) = (self.spare.pop().unwrap_or_default(), 0, Vec::new());
        let elements = pattern.registers.start..pattern.value_registers().start;
        self.registers.clear();
        sequence.clear();
        for index in 0..matches.len() {
            self.applier.matcher.load(&matches, index);
            self.registers.extend_from_slice(&self.applier.matcher.evaluator.registers[elements.clone()]);
            if let Order::Keys(keys) = &pattern.order {
                let values: Vec<_> =
                    keys.iter().map(|key| key.value.get(self.evaluator())).collect::<Outcome<_>>()?;
                if !last.iter().zip(&values).all(|(a, b)| total_order(a, b).is_eq()) {
                    if only_best && !sequence.is_empty() {
                        break;
                    }
                    group += 1;
                }
                last = values;
            }
            if !only_best || self.applier.is_allowed(rewrite)? {
                sequence.push((group, index as u32));
            }
        }
        let row = |index: u32| &self.registers[index as usize * elements.len()..][..elements.len()];
        sequence.sort_unstable_by_key(|&(group, index)| (group, row(index), index));
        self.doubts.has_skipped_draw |= sequence.len() > 1 && matches!(pattern.order, Order::Random);
        Ok(Options { matches, sequence })
    }

    #[inline(always)]
    pub fn load(&mut self, options: &Options, option: usize) {
        self.applier.matcher.load(&options.matches, options.sequence[option].1 as usize);
    }

    pub fn recycle(&mut self, options: Options) {
        self.applier.matcher.recycle(options.matches);
        self.spare.push(options.sequence);
    }

    /// Applies the rule at the match in the registers.
    #[inline]
    pub fn apply(&mut self, rule: usize) -> Result<()> {
        if self.first.is_some() && self.applied.is_empty() {
            self.first = Some(self.describe(rule));
        }
        self.applied.push(rule);
        self.applier.apply(&self.rules.rules[rule].rewrite).map_err(|unwind| self.fault(unwind, rule))?;
        match self.evaluator().model.graph.is_full() {
            true => Err(Diagnostic::limit("the graph has grown too large").at(&self.rules.rules[rule].span)),
            false => Ok(()),
        }
    }

    #[cold]
    pub fn fault(&mut self, unwind: Unwind, rule: usize) -> Diagnostic {
        let fault = self.evaluator().fault(unwind).at(&self.rules.rules[rule].span);
        fault.with_note(format!("while applying the rule `{}`", self.name(rule)))
    }

    pub fn name(&self, rule: usize) -> &'a str {
        self.rules.rules.get_index(rule).map_or("", |(name, _)| name)
    }

    #[inline]
    pub fn begin(&mut self) -> Undo {
        let evaluator = &mut self.applier.matcher.evaluator;
        Undo {
            mark: evaluator.model.graph.mark(),
            draws: evaluator.draws.as_ref().map_or(0, Vec::len),
            rows: evaluator.rows.as_ref().map_or(0, Vec::len),
            applied: self.applied.len(),
        }
    }

    #[inline]
    pub fn undo(&mut self, undo: Undo) {
        let evaluator = &mut self.applier.matcher.evaluator;
        evaluator.model.graph.roll_back(undo.mark);
        evaluator.rows.iter_mut().for_each(|rows| rows.truncate(undo.rows));
        for (name, stream) in evaluator.draws.iter_mut().flat_map(|draws| draws.drain(undo.draws..).rev()) {
            evaluator.model.streams.set(name, stream);
        }
        self.applied.truncate(undo.applied);
    }

    pub fn keep(&mut self, undo: Undo) {
        self.evaluator().model.graph.commit(undo.mark);
    }

    /// The rule with the match in the registers, which this tells from every other: `Rule(a = n1, b = n2)`.
    pub fn describe(&mut self, rule: usize) -> String {
        let (name, pattern) = (self.name(rule), &self.rules.rules[rule].rewrite.plan.pattern);
        let (evaluator, mut parts) = (&mut self.applier.matcher.evaluator, Vec::new());
        let mut add = |register: Register, text: String| {
            let variable = &pattern.variables[register.index()];
            parts.push(format!("{} = {text}", if variable.is_named() { &variable.name } else { "_" }));
        };
        let parameters = (0..=u8::MAX).map(Register).zip(&self.rules.rules[rule].parameters);
        let given = parameters.filter(|(_, (_, ty))| ty.is_element()).map(|(register, _)| register);
        for node in given.chain(pattern.own_nodes().map(|node| node.register)) {
            add(node, evaluator.model.graph.name(evaluator.node(node)).to_string());
        }
        for edge in &pattern.edges {
            let (ends, id) = (edge.ends.map(|end| evaluator.node(end)), evaluator.edge(edge.register));
            let graph = &mut evaluator.model.graph;
            if graph.edge_between(edge.ty, ends, graph.edge_between(edge.ty, ends, None)).is_some() {
                add(edge.register, format!("edge {}", graph.position(id)));
            }
        }
        for item in pattern.values.iter().filter(|value| value.is_item) {
            let text = match &evaluator.values[item.register.index()] {
                Value::Node(node) => evaluator.model.graph.name(*node).to_string(),
                value => value.to_data().to_string(),
            };
            add(item.register, text);
        }
        if parts.is_empty() { name.into() } else { format!("{name}({})", parts.join(", ")) }
    }

    /// What the first row of the trace that names a component says, as in `machine event Arrival`.
    pub fn headline(&mut self) -> Option<String> {
        let row: &Row = self.evaluator().rows.as_ref()?.iter().find(|row| !row.component.is_empty())?;
        Some(format!("{} {} {}", row.component, row.kind, row.name).trim_end().into())
    }
}
