//! Properties: formulas of CTL over patterns and the names of rules and checks.

mod atom;
mod parse;

pub use atom::{Atom, Test};

use graphwright_engine::rules::RuleSet;
use graphwright_engine::text::{Diagnostic, Result, Severity};

/// An operand is the index of an earlier operator. All other operators of CTL are written with these.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Operator {
    True,
    Atom(usize),
    Deadlock,
    /// A deadlock in which the program fails.
    Failure,
    Not(usize),
    And(usize, usize),
    /// `EX`
    Next(usize),
    /// `E(a U b)`
    Until(usize, usize),
    /// `EG`
    Always(usize),
}

/// What is asked of the start of a state space.
#[derive(Clone)]
pub struct Property {
    /// What reports call it.
    pub name: String,
    pub(crate) atoms: Vec<Atom>,
    pub(crate) operators: Vec<Operator>,
    pub(crate) root: usize,
}

impl Property {
    /// A formula of CTL. Errors call its text by the name `source`.
    pub fn ctl(formula: &str, source: &str) -> Result<Self> {
        parse::parse(formula, source)
    }

    /// Some state satisfies the formula.
    pub fn reachable(formula: &str, source: &str) -> Result<Self> {
        let mut property = parse::parse(formula, source)?;
        property.root = property.eventually(property.root);
        Ok(Self { name: format!("reachable {}", property.name), ..property })
    }

    /// The check has no finding in any state.
    pub fn invariant(check: &str, rules: &RuleSet) -> Result<Self> {
        if !rules.checks.contains_key(check) {
            return Err(Diagnostic::new(format!("there is no check `{check}`"))
                .suggesting(check, rules.checks.keys()));
        }
        Ok(Self::never(format!("invariant {check}"), Operator::Atom(0), vec![Atom::Name(check.into(), None)]))
    }

    /// An invariant for each check whose findings are errors, and one for the multiplicities of the metamodel.
    pub fn invariants(rules: &RuleSet) -> Vec<Self> {
        let errors = rules.checks.iter().filter(|(_, check)| check.severity == Severity::Error);
        let conforms = Self::never("invariant multiplicities".into(), Operator::Atom(0), vec![Atom::Breach]);
        errors.filter_map(|(name, _)| Self::invariant(name, rules).ok()).chain([conforms]).collect()
    }

    /// A transition leaves every state.
    pub fn deadlock_free() -> Self {
        Self::never("deadlock-free".into(), Operator::Deadlock, Vec::new())
    }

    /// The same for a timed model, where the end of a run is no deadlock unless the program fails.
    pub fn deadlock_free_until_end() -> Self {
        Self::never("deadlock-free".into(), Operator::Failure, Vec::new())
    }

    fn never(name: String, bad: Operator, atoms: Vec<Atom>) -> Self {
        let mut property = Self { name, atoms, operators: vec![bad], root: 0 };
        let reached = property.eventually(0);
        Self { root: property.not(reached), ..property }
    }

    fn add(&mut self, operator: Operator) -> usize {
        self.operators.push(operator);
        self.operators.len() - 1
    }

    fn not(&mut self, operand: usize) -> usize {
        if let Operator::Not(inner) = self.operators[operand] {
            inner
        } else {
            self.add(Operator::Not(operand))
        }
    }

    fn or(&mut self, operands: [usize; 2]) -> usize {
        let [a, b] = operands.map(|operand| self.not(operand));
        let neither = self.add(Operator::And(a, b));
        self.not(neither)
    }

    fn eventually(&mut self, goal: usize) -> usize {
        let anywhere = self.add(Operator::True);
        self.add(Operator::Until(anywhere, goal))
    }

    /// If it only asks whether a state of some kind can be reached: that kind, and whether one should be.
    pub(crate) fn as_reachability(&self) -> Option<(usize, bool)> {
        let (inner, is_wanted) = if let Operator::Not(inner) = self.operators[self.root] {
            (inner, false)
        } else {
            (self.root, true)
        };
        let Operator::Until(way, goal) = self.operators[inner] else { return None };
        let is_temporal =
            |it: &Operator| matches!(it, Operator::Next(_) | Operator::Until(..) | Operator::Always(_));
        let is_plain =
            self.operators[way] == Operator::True && !self.operators[..=goal].iter().any(is_temporal);
        is_plain.then_some((goal, is_wanted))
    }

    /// Whether an operator with nothing temporal before it holds in one state.
    pub(crate) fn holds_in(
        &self,
        operator: usize,
        atom: impl Fn(usize) -> bool,
        [is_dead, fails]: [bool; 2],
    ) -> bool {
        let mut values: Vec<bool> = Vec::with_capacity(operator + 1);
        for operator in &self.operators[..=operator] {
            values.push(match *operator {
                Operator::Atom(index) => atom(index),
                Operator::Deadlock => is_dead,
                Operator::Failure => fails,
                Operator::Not(operand) => !values[operand],
                Operator::And(a, b) => values[a] && values[b],
                _ => true,
            });
        }
        values[operator]
    }
}
