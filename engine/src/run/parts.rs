//! The match of a rule together with those of its `each` rules.

use crate::expr::{Evaluator, Outcome};
use crate::pattern::Matcher;
use crate::rules::Rewrite;
use crate::value::Value;

/// A match of a rule and the matches of its `each` rules, each before those inside it.
#[derive(Default)]
pub struct Parts<'a> {
    pub list: Vec<Part<'a>>,
    registers: Vec<u32>,
    values: Vec<Value>,
}

#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub rewrite: &'a Rewrite,
    /// Where its registers are kept in `Parts::registers`.
    start: usize,
    /// Where those of the part around it are.
    outer_start: usize,
    /// Where its values are kept in `Parts::values`.
    first_value: usize,
}

impl<'a> Parts<'a> {
    pub fn collect(&mut self, matcher: &mut Matcher, rewrite: &'a Rewrite, in_order: bool) -> Outcome<()> {
        self.list.clear();
        self.registers.clear();
        self.values.clear();
        self.add(matcher, rewrite, 0, in_order)
    }

    fn add(
        &mut self,
        matcher: &mut Matcher,
        rewrite: &'a Rewrite,
        outer_start: usize,
        in_order: bool,
    ) -> Outcome<()> {
        let start = self.registers.len();
        self.registers.extend_from_slice(&matcher.evaluator.registers[..rewrite.width]);
        self.list.push(Part { rewrite, start, outer_start, first_value: self.values.len() });
        self.values
            .extend(rewrite.value_registers.iter().map(|at| matcher.evaluator.values[at.index()].clone()));
        for inner in &rewrite.each {
            let matches = if in_order {
                matcher.find_all(&inner.plan, inner.component.as_ref())?
            } else {
                matcher.find_unordered(&inner.plan)?
            };
            for index in 0..matches.len() {
                matcher.load(&matches, index);
                self.add(matcher, inner, start, in_order)?;
            }
            matcher.recycle(matches);
        }
        Ok(())
    }

    pub fn registers_of(&self, part: Part<'_>) -> &[u32] {
        &self.registers[part.start..][..part.rewrite.width]
    }

    pub fn load(&self, part: Part<'_>, evaluator: &mut Evaluator) {
        evaluator.registers[..part.rewrite.width].copy_from_slice(self.registers_of(part));
        for (register, value) in part.rewrite.value_registers.iter().zip(&self.values[part.first_value..]) {
            evaluator.values[register.index()].set_from(value);
        }
    }

    /// Lets a part know what the parts around it have created.
    pub fn inherit(&mut self, part: Part<'_>) {
        let outer = part.outer_start..part.outer_start + part.rewrite.plan.pattern.registers.start;
        self.registers.copy_within(outer, part.start);
    }

    /// Keeps what a part has created.
    pub fn store(&mut self, part: Part<'_>, evaluator: &Evaluator) {
        self.registers[part.start..][..part.rewrite.width]
            .copy_from_slice(&evaluator.registers[..part.rewrite.width]);
    }
}
