//! An exploration from the model to the verdicts.

use crate::checking::{Checked, Checker, Path};
use crate::outcomes::Outcomes;
use crate::property::Test;
use crate::replay::{Replay, Witness};
use crate::search::{Halt, Limit, Options, Searched, State, Store, Strategy, search};
use crate::state::{Codec, Extra, Layout, Table};
use crate::step::Successors;
use crate::survey::Survey;
use crate::{Property, Semantics};
use graphwright_engine::model::Model;
use graphwright_engine::rules::RuleSet;
use graphwright_engine::text::{Diagnostic, Diagnostics, Result, Severity};
use graphwright_runtime::report::Stop;

/// What is known of one property.
pub struct Verdict {
    pub property: String,
    /// Nothing if it depends on runs that were not explored.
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
    let is_timed = semantics.is_timed(&model);
    if options.same_outcome && !is_timed {
        let error = Diagnostic::new("`--same-outcome` is for a timed model that follows a program");
        return Err(error
            .with_hint("in any other, the outcomes are the deadlocks, which are counted")
            .into());
    }
    let mut survey = Survey::of(rules, &semantics, &model, &tests)?;
    let (layout, mut start) =
        (Layout::new(&model, &survey.effects, &survey.ignored, options.symmetry, &table), Vec::new());
    Replay::new(rules, model.clone(), &semantics)?
        .stepper
        .encode(&mut Codec::new(&layout, &table), &mut start);
    let Searched { store, halt, doubts } = search(rules, &layout, &table, &start, options)?;
    survey.add_doubts(doubts, model.streams.seed());
    let Survey { mut warnings, mut gaps, .. } = survey;
    let space = Space { rules, model, semantics, layout, table, store };
    let (checker, store) = (Checker::new(&space.store), &space.store);
    let (mut atoms, mut verdicts) = (&store.atoms[..], Vec::new());
    for (property, tests) in options.properties.iter().zip(&tests) {
        let Checked { holds, satisfying, path } = checker.check(property, atoms);
        let witness =
            path.and_then(|path| space.evidence(&path, property, tests).map_err(|gap| gaps.push(gap)).ok());
        verdicts.push(Verdict { property: property.name.clone(), holds, satisfying, witness });
        atoms = &atoms[tests.len()..];
    }
    let outcomes = is_timed.then(|| Outcomes::of(&space, &checker, &mut gaps));
    let (stop, limit, mut problem) = match halt {
        None => (Stop::Done, None, None),
        Some(Halt::Limit(limit)) => (Stop::Limit, Some(limit), None),
        Some(Halt::Problem(state, problem)) => {
            let (stop, limit) =
                if problem.is_limit { (Stop::Limit, Some(Limit::OfRules)) } else { (Stop::Failed, None) };
            (stop, limit, Some(space.reproduce(problem, &checker.path_to(state), &mut gaps)))
        }
    };
    // Where runs may be missing, only a state that the model itself has reached proves anything.
    for (verdict, property) in verdicts.iter_mut().zip(&options.properties).filter(|_| !gaps.is_empty()) {
        verdict.satisfying = None;
        if verdict.witness.is_none() || property.as_reachability().is_none() {
            (verdict.holds, verdict.witness) = (None, None);
        }
    }
    verdicts.extend(outcomes.iter().filter(|_| options.same_outcome).map(Outcomes::verdict));
    let is_asked = verdicts.iter().any(|verdict| verdict.holds.is_none());
    let noted =
        |gap: Diagnostic| if is_asked { gap.with_note("so what no path shows is unknown") } else { gap };
    warnings.extend(gaps.into_iter().map(noted));
    for diagnostic in warnings.iter_mut().chain(problem.iter_mut().map(|(problem, _)| problem)) {
        options.properties.iter().flat_map(|it| &it.atoms).for_each(|atom| atom.relocate(diagnostic));
    }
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

fn lost_path() -> Diagnostic {
    Diagnostic::new("a path cannot be made on the model, as the rules depend on more than a state holds")
        .with_hint(
            "look for `id` or `rank` of new nodes, and for an `each` or an aggregate whose `order` can tie",
        )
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

    pub fn witness(&self, path: &Path, gaps: &mut Vec<Diagnostic>) -> Option<Witness> {
        self.follow(path).map(|(witness, _)| witness).map_err(|gap| gaps.push(gap)).ok()
    }

    /// The path on the model itself. A state that was looked for must be what it seemed there too.
    fn evidence(&self, path: &Path, property: &Property, tests: &[Test]) -> Result<Witness> {
        let (mut witness, replay) = self.follow(path)?;
        let mut stepper = replay.stepper;
        if let Some((goal, _)) = property.as_reachability() {
            let atoms =
                tests.iter().map(|test| test.holds(&mut stepper.machine)).collect::<Result<Vec<_>>>()?;
            let mut successors = Successors::new(usize::MAX);
            stepper.expand(&mut Codec::new(&self.layout, &self.table), &mut successors)?;
            if !property.holds_in(goal, |atom| atoms[atom], [successors.is_empty(), successors.fails]) {
                return Err(lost_path());
            }
        }
        witness.findings =
            tests.iter().filter_map(|test| test.findings(&mut stepper.machine).ok()).flatten().collect();
        Ok(witness)
    }

    /// Takes the model itself along the path.
    fn follow(&self, path: &Path) -> Result<(Witness, Replay<'a>)> {
        let mut replay = Replay::new(self.rules, self.model.clone(), &self.semantics)?;
        let (mut codec, mut witness) = (Codec::new(&self.layout, &self.table), Witness::default());
        witness.loop_start = path.loop_start;
        for &state in &path.states[1..] {
            witness.steps.push(replay.go_to(self.store.get(state), &mut codec)?.ok_or_else(lost_path)?);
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
