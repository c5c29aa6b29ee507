//! An exploration from the model to the verdicts.

use crate::checking::{Checker, Path};
use crate::outcomes::Outcomes;
use crate::property::Test;
use crate::replay::{Replay, Witness};
use crate::search::{Halt, Limit, Options, Searched, State, Store, Strategy, search};
use crate::state::{Codec, Effects, Extra, Layout, Table, sequence_warnings};
use crate::step::{Successors, arguments, reachable, stands_alone};
use crate::{Property, Semantics};
use graphwright_engine::model::Model;
use graphwright_engine::rules::{Op, RuleSet};
use graphwright_engine::text::{Diagnostic, Diagnostics, Result, Severity};
use graphwright_runtime::report::Stop;
use std::collections::BTreeSet;

/// What is known of one property.
pub struct Verdict {
    pub property: String,
    /// Nothing if it depends on states that were not explored.
    pub holds: Option<bool>,
    /// In how many states it holds, if all transitions were kept.
    pub satisfying: Option<usize>,
    /// A counterexample if it does not hold, and otherwise an example. A claim about all paths has neither.
    pub witness: Option<Witness>,
}

pub struct Exploration<'a> {
    pub stop: Stop,
    pub limit: Option<Limit>,
    /// The error, or the limit of the rules, that ended it, and the way to the state in which that happens.
    pub problem: Option<(Diagnostic, Option<Witness>)>,
    /// What its results do not cover.
    pub warnings: Vec<Diagnostic>,
    pub states: usize,
    pub transitions: u64,
    /// The states that no transition leaves, and those of them in which the program fails.
    pub deadlocks: usize,
    pub failures: usize,
    /// Breadth first, the most steps that it takes to reach a state.
    pub depth: Option<u32>,
    pub verdicts: Vec<Verdict>,
    /// In a timed formalism, how the runs end.
    pub outcomes: Option<Outcomes>,
    pub(crate) space: Space<'a>,
}

/// The states, with all that it takes to make graphs of them.
pub(crate) struct Space<'a> {
    pub rules: &'a RuleSet,
    pub model: Model,
    semantics: Semantics,
    pub layout: Layout,
    pub table: Table,
    pub store: Store,
}

/// Finds the states that the rules can reach from the model, and checks the properties.
pub fn explore<'a>(
    rules: &'a RuleSet,
    model: Model,
    options: &Options<'_>,
) -> Result<Exploration<'a>, Diagnostics> {
    let (semantics, table, metamodel) =
        (options.semantics.clone(), Table::default(), model.metamodel().clone());
    let compile =
        |property: &Property| property.atoms.iter().map(|atom| atom.compile(rules, &metamodel)).collect();
    let tests: Vec<Vec<Test>> = options.properties.iter().map(compile).collect::<Result<_, Diagnostics>>()?;
    let (mut effects, mut warnings) = effects(rules, &semantics)?;
    tests.iter().flatten().for_each(|test| test.add_to(&mut effects, rules));
    effects.finish();
    warnings.extend(effects.use_of_fresh_id(&metamodel).map(|span| {
        span.error("a state does not keep the ids of nodes that rules have made, so this may differ in a run")
            .with_hint("give such nodes an attribute that names them")
    }));
    let (layout, mut start) =
        (Layout::new(&model, &effects, &semantics.ignored, options.symmetry, &table), Vec::new());
    Replay::new(rules, model.clone(), &semantics)?
        .stepper
        .encode(&mut Codec::new(&layout, &table), &mut start);
    let Searched { store, halt, doubts } = search(rules, &layout, &table, &start, options)?;
    warnings.extend(doubts);
    let space = Space { rules, model, semantics, layout, table, store };
    let (checker, store) = (Checker::new(&space.store), &space.store);
    let (mut atoms, mut verdicts) = (&store.atoms[..], Vec::new());
    for (property, tests) in options.properties.iter().zip(&tests) {
        let checked = checker.check(property, atoms);
        let witness = checked.path.and_then(|path| space.witness(&path, tests, &mut warnings));
        verdicts.push(Verdict {
            property: property.name.clone(),
            holds: checked.holds,
            satisfying: checked.satisfying,
            witness,
        });
        atoms = &atoms[tests.len()..];
    }
    let is_timed = space.model.time().is_some() && space.semantics.program.is_some();
    let outcomes = is_timed.then(|| Outcomes::of(&space, &checker, &mut warnings));
    let (stop, limit, problem) = match halt {
        None => (Stop::Done, None, None),
        Some(Halt::Limit(limit)) => (Stop::Limit, Some(limit), None),
        Some(Halt::Problem(state, problem)) => {
            let (stop, limit) =
                if problem.is_limit { (Stop::Limit, Some(Limit::OfRules)) } else { (Stop::Failed, None) };
            (stop, limit, Some(space.reproduce(problem, &checker.path_to(state), &mut warnings)))
        }
    };
    warnings.iter_mut().for_each(|warning| warning.severity = Severity::Warning);
    let (states, transitions) = (store.len(), store.transitions);
    let [deadlocks, failures] = [&store.dead, &store.failed].map(|set| set.count_ones(..));
    let depth = (options.strategy == Strategy::BreadthFirst).then(|| store.depth(states as State - 1));
    drop(checker);
    Ok(Exploration {
        stop,
        limit,
        problem,
        warnings,
        states,
        transitions,
        deadlocks,
        failures,
        depth,
        verdicts,
        outcomes,
        space,
    })
}

/// Those of the rules that may be applied, and warnings of what is not followed.
fn effects(rules: &RuleSet, semantics: &Semantics) -> Result<(Effects, Vec<Diagnostic>)> {
    let (mut effects, mut warnings, mut applied) = (Effects::default(), Vec::new(), BTreeSet::new());
    if let Some(program) = &semantics.program {
        for address in reachable(rules, rules.entry(program)?.0) {
            let op = &rules.flow.instructions[address as usize].op;
            if let Op::Apply(call) | Op::Exhaust(call) | Op::ApplyEverywhere(call) = op {
                applied.insert(call.callee);
            }
            arguments(op).into_iter().for_each(|arguments| effects.add_arguments(arguments));
        }
    } else {
        applied.extend((0..rules.rules.len()).filter(|&rule| stands_alone(&rules.rules[rule])));
        for (name, rule) in rules.rules.iter().filter(|(_, rule)| !stands_alone(rule)) {
            let warning =
                rule.span.error(format!("`{name}` is left out, since only a program can give it its data"));
            warnings.push(warning.with_hint("follow a program that calls it"));
        }
    }
    for rule in applied {
        effects.add_rule(&rules.rules[rule].rewrite);
        if !semantics.settled.contains(&rule) {
            warnings.extend(sequence_warnings(&rules.rules[rule].rewrite));
        }
    }
    Ok((effects, warnings))
}

impl<'a> Space<'a> {
    /// Calls `look` at the graph of each of these states. Only anchors have their ids there.
    pub fn look_at(&self, states: impl Iterator<Item = State>, mut look: impl FnMut(State, &Model)) {
        let (mut codec, mut model) = (Codec::new(&self.layout, &self.table), self.layout.base.clone());
        for state in states {
            codec.decode(self.store.get(state), &mut model, &mut Extra::default());
            look(state, &model);
        }
    }

    pub fn witness(&self, path: &Path, tests: &[Test], warnings: &mut Vec<Diagnostic>) -> Option<Witness> {
        let (mut witness, mut replay) = self.follow(path).map_err(|error| warnings.push(error)).ok()?;
        let findings = tests.iter().filter_map(|test| test.findings(&mut replay.stepper.machine).ok());
        witness.findings = findings.flatten().collect();
        Some(witness)
    }

    /// Takes the model itself along the path.
    fn follow(&self, path: &Path) -> Result<(Witness, Replay<'a>)> {
        let mut replay = Replay::new(self.rules, self.model.clone(), &self.semantics)?;
        let (mut codec, mut witness) = (Codec::new(&self.layout, &self.table), Witness::default());
        witness.loop_start = path.loop_start;
        for &state in &path.states[1..] {
            witness.steps.push(replay.go_to(self.store.get(state), &mut codec)?.ok_or_else(|| {
                Diagnostic::new("a path cannot be made on the model, as the rules depend on more than a state holds")
                    .with_hint("look for `id` or `rank` of new nodes, and for an `each` whose sequence matters but has no `order`")
            })?);
        }
        Ok((witness, replay))
    }

    /// The problem as it shows on the model itself, and the way to it.
    fn reproduce(
        &self,
        problem: Diagnostic,
        path: &Path,
        warnings: &mut Vec<Diagnostic>,
    ) -> (Diagnostic, Option<Witness>) {
        let Ok((witness, mut replay)) = self.follow(path).map_err(|error| warnings.push(error)) else {
            return (problem, None);
        };
        let mut codec = Codec::new(&self.layout, &self.table);
        let again = (!problem.is_limit)
            .then(|| replay.stepper.expand(&mut codec, &mut Successors::new(usize::MAX)).err());
        (again.flatten().unwrap_or(problem), Some(witness))
    }
}
