//! Paths that show why a formula holds, or why it does not.

use super::{Checker, Truth, complement};
use crate::property::Operator;
use crate::search::State;
use fixedbitset::FixedBitSet;
use std::collections::VecDeque;

#[derive(Clone)]
pub struct Path {
    pub states: Vec<State>,
    /// The index of the earlier state that the last one is again.
    pub loop_start: Option<usize>,
}

impl Path {
    fn through(states: Vec<State>) -> Self {
        Self { states, loop_start: None }
    }

    /// Goes on with a path that starts in its last state.
    fn then(mut self, rest: Option<Self>) -> Self {
        if let Some(rest) = rest {
            self.states.pop();
            self.loop_start = rest.loop_start.map(|start| start + self.states.len());
            self.states.extend(rest.states);
        }
        self
    }
}

impl Checker<'_> {
    /// The truth of the operator in the state must be known. There is no path if it rests on all paths.
    pub(super) fn explain(
        &self,
        operators: &[Operator],
        truths: &[Truth],
        operator: usize,
        state: State,
    ) -> Option<Path> {
        let explain = |operator, state| self.explain(operators, truths, operator, state);
        let holds = truths[operator].at(state)?;
        match operators[operator] {
            Operator::True | Operator::Atom(_) | Operator::Deadlock | Operator::Failure => {
                Some(Path::through(vec![state]))
            }
            Operator::Not(a) => explain(a, state),
            Operator::And(a, b) => {
                let reasons = [a, b].into_iter().filter(|&it| truths[it].at(state) == Some(holds));
                let paths = reasons.filter_map(|reason| explain(reason, state));
                // One false operand is reason enough. Of two true ones, that with a path says more.
                let length = |path: &Path| path.states.len();
                if holds { paths.max_by_key(length) } else { paths.min_by_key(length) }
            }
            _ if !holds => None,
            Operator::Next(a) => {
                let next = self.targets(state).find(|&target| truths[a].must.contains(target as usize))?;
                let is_dead = self.store.dead.contains(state as usize);
                Some(
                    Path::through(if is_dead { vec![state] } else { vec![state, next] })
                        .then(explain(a, next)),
                )
            }
            Operator::Until(way, goal) => {
                let path =
                    self.nearest(state, &truths[way].must, |it| truths[goal].must.contains(it as usize))?;
                let rest = explain(goal, *path.last()?);
                Some(Path::through(path).then(rest))
            }
            Operator::Always(_) => self.lasso(state, &truths[operator].must),
        }
    }

    /// A shortest path from the start to this state, among those that are known.
    pub fn path_to(&self, state: State) -> Path {
        let all = complement(&self.whole(&FixedBitSet::new()));
        let nearest = self.store.has_transitions().then(|| self.nearest(0, &all, |it| it == state)).flatten();
        Path::through(nearest.unwrap_or_else(|| self.store.path_to(state)))
    }

    /// A path from the start that goes round a loop, if one is known.
    pub fn endless_path(&self) -> Option<Path> {
        let alive = complement(&self.whole(&self.store.dead));
        let endless = self.staying_in(&alive, &FixedBitSet::new());
        endless.contains(0).then(|| self.lasso(0, &endless))?
    }

    /// A shortest path to a goal, on which all earlier states are in `way`.
    fn nearest(&self, from: State, way: &FixedBitSet, is_goal: impl Fn(State) -> bool) -> Option<Vec<State>> {
        let (mut parents, mut waiting) = (vec![State::MAX; self.store.len()], VecDeque::from([from]));
        parents[from as usize] = from;
        while let Some(state) = waiting.pop_front() {
            if is_goal(state) {
                let parent = |&state: &State| (state != from).then(|| parents[state as usize]);
                let backwards: Vec<_> = std::iter::successors(Some(state), parent).collect();
                return Some(backwards.into_iter().rev().collect());
            }
            for target in self.targets(state).filter(|_| way.contains(state as usize)) {
                if parents[target as usize] == State::MAX {
                    parents[target as usize] = state;
                    waiting.push_back(target);
                }
            }
        }
        None
    }

    /// The states that a path within the set reaches, in the order in which a depth-first search leaves them.
    fn finishing_order(&self, from: State, set: &FixedBitSet) -> Vec<State> {
        let (mut unseen, mut stack, mut finished) = (set.clone(), vec![(from, 0u32)], Vec::new());
        unseen.remove(from as usize);
        while let Some((state, tried)) = stack.pop() {
            let mut rest = self.store.leaving(state)[tried as usize..].iter().zip(tried + 1..);
            if let Some((&(_, target), tried)) =
                rest.find(|((_, target), _)| unseen.contains(*target as usize))
            {
                unseen.remove(target as usize);
                stack.extend([(state, tried), (target, 0)]);
            } else {
                finished.push(state);
            }
        }
        finished
    }

    /// Those of them that are on a loop within the set. This is Kosaraju's algorithm on the store itself, since a
    /// copy of the transitions would not fit the bound on memory.
    fn on_loops(&self, from: State, set: &FixedBitSet) -> FixedBitSet {
        let finished = self.finishing_order(from, set);
        let mut left: FixedBitSet = finished.iter().map(|&state| state as usize).collect();
        let (mut on_loop, mut waiting) = (FixedBitSet::with_capacity(self.store.len()), Vec::new());
        for &root in finished.iter().rev() {
            if left.contains(root as usize) {
                left.remove(root as usize);
                waiting.push(root);
            }
            while let Some(state) = waiting.pop() {
                for source in self.sources(state as usize) {
                    if left.contains(source) {
                        left.remove(source);
                        waiting.push(source as State);
                        on_loop.extend([source, state as usize]);
                    } else if source == state as usize {
                        on_loop.insert(source);
                    }
                }
            }
        }
        on_loop
    }

    /// The shortest way within the set to a state that is dead or on a loop, and the shortest loop through that.
    fn lasso(&self, from: State, set: &FixedBitSet) -> Option<Path> {
        let on_loop = self.on_loops(from, set);
        let stem = self.nearest(from, set, |state| on_loop.contains(state as usize))?;
        let entry = *stem.last()?;
        if self.store.dead.contains(entry as usize) {
            return Some(Path::through(stem));
        }
        let closes =
            |state: State| set.contains(state as usize) && self.targets(state).any(|target| target == entry);
        let states = [self.nearest(entry, set, closes)?, vec![entry]].concat();
        Some(Path::through(stem).then(Some(Path { states, loop_start: Some(0) })))
    }
}
