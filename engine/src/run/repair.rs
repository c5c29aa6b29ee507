//! Applies the repairs of checks until none is left to apply.

use super::apply::Applier;
use crate::expr::{Evaluator, Outcome};
use crate::model::Model;
use crate::pattern::Matcher;
use crate::rules::{Check, Rewrite, RuleSet};
use crate::text::{Diagnostic, Result};
use graphwright_runtime::Text;
use indexmap::IndexMap;

/// Repairs that are still needed after this many rounds are taken not to settle.
const MAX_ROUNDS: usize = 1000;
/// The same for a graph that has grown to this many times its size, beside a small allowance.
const MAX_GROWTH: u64 = 20;
const ALLOWANCE: u64 = 100_000;

/// A model after its repairs.
pub struct Repaired {
    pub model: Model,
    /// How often each check's repair was applied, for those that were.
    pub applied: IndexMap<Text, u64>,
}

/// In each round, each check is matched and repaired at each finding that still holds.
pub fn repair(rules: &RuleSet, model: Model) -> Result<Repaired> {
    let most = MAX_GROWTH * model.graph.size() + ALLOWANCE;
    let mut applier = Applier::new(Matcher::new(Evaluator::new(model, rules.parameter_values())));
    let (mut applied, mut busy) = (IndexMap::new(), Vec::new());
    for _ in 0..MAX_ROUNDS {
        busy.clear();
        for (name, check, repair) in
            rules.checks.iter().filter_map(|(name, it)| Some((name, it, it.repair.as_ref()?)))
        {
            let count = repair_all(&mut applier, check, repair, most).map_err(|unwind| {
                applier
                    .matcher
                    .evaluator
                    .fault(unwind)
                    .with_note(format!("while repairing what `{name}` found"))
            })?;
            if count > 0 {
                *applied.entry(name.clone()).or_default() += count;
                busy.push((name, repair));
            }
        }
        if busy.is_empty() {
            return Ok(Repaired { model: applier.matcher.evaluator.model, applied });
        }
        if applier.matcher.evaluator.model.graph.size() > most {
            break;
        }
    }
    let names: Vec<_> = busy.iter().map(|(name, _)| format!("`{name}`")).collect();
    let mut problem = Diagnostic::new(format!(
        "the repairs do not settle: {} would go on",
        names.join(" and ")
    ))
    .with_hint(
        "a repair must end its finding, and not undo another; for long chains of changes, write a program",
    );
    (problem.span, problem.is_limit) = (busy[0].1.plan.pattern.span.clone(), true);
    Err(problem)
}

fn repair_all<'a>(applier: &mut Applier<'a>, check: &Check, repair: &'a Rewrite, most: u64) -> Outcome<u64> {
    let (matches, mut count) = (applier.matcher.find_all(&check.plan, None)?, 0);
    applier.births.watch(true);
    for index in 0..matches.len() {
        applier.matcher.load(&matches, index);
        if applier.match_survives(&check.plan)? && applier.find(repair)? {
            applier.apply(repair)?;
            count += 1;
        }
        if applier.matcher.evaluator.model.graph.size() > most {
            break;
        }
    }
    Ok(count)
}
