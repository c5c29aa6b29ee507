//! Generated state machines, and an interpreter for them that compares paths from the root.

use crate::folder::Row;
use crate::programs::Rng;
use serde_json::{Map, Value as Json, json};

pub const STEP_LIMIT: usize = 12;
const EVENTS: [&str; 4] = ["a", "b", "c", "unknown"];
/// The one variable, `x`, is a hash of the actions in their order.
const MODULUS: usize = 1009;

struct Transition {
    to: usize,
    event: &'static str,
    /// It holds unless `x` is a multiple of this.
    guard: Option<usize>,
    action: Option<usize>,
    is_internal: bool,
}

#[derive(Default)]
struct State {
    /// From the machine, which is state 0, down to this one.
    path: Vec<usize>,
    children: Vec<usize>,
    initial: Option<usize>,
    is_final: bool,
    entry: Option<usize>,
    exit: Option<usize>,
    transitions: Vec<Transition>,
}

pub struct Machine {
    states: Vec<State>,
    inputs: Vec<&'static str>,
}

impl Machine {
    pub fn nested(seed: u64) -> Self {
        Self::generate(&mut Rng(seed), 12, true)
    }

    /// Without hierarchy, code, or two transitions of a state for one event.
    pub fn flat(seed: u64) -> Self {
        Self::generate(&mut Rng(seed), 5, false)
    }

    fn generate(rng: &mut Rng, size: usize, is_rich: bool) -> Self {
        let code = |rng: &mut Rng| (is_rich && !rng.one_in(3)).then(|| 1 + rng.below(100));
        let mut states = vec![State { path: vec![0], ..State::default() }];
        for state in 1..=size {
            let parent = if is_rich { rng.below(state) } else { 0 };
            states[parent].children.push(state);
            let path = [&states[parent].path[..], &[state]].concat();
            states.push(State { path, entry: code(rng), exit: code(rng), ..State::default() });
        }
        for (index, state) in states.iter_mut().enumerate() {
            state.initial = (!state.children.is_empty()).then(|| rng.pick(&state.children));
            state.is_final = state.children.is_empty() && rng.one_in(6);
            for _ in 0..if index == 0 || state.is_final { 0 } else { 1 + rng.below(4) } {
                let is_internal = rng.one_in(8);
                let transition = Transition {
                    to: if is_internal { index } else { 1 + rng.below(size) },
                    event: if rng.one_in(8) { "" } else { rng.pick(&EVENTS[..3]) },
                    guard: code(rng).map(|number| 2 + number % 2),
                    action: code(rng),
                    is_internal,
                };
                if is_rich || state.transitions.iter().all(|other| other.event != transition.event) {
                    state.transitions.push(transition);
                }
            }
        }
        Self { states, inputs: (0..rng.below(30)).map(|_| rng.pick(&EVENTS)).collect() }
    }

    fn id(&self, state: usize) -> String {
        self.states[state].path[1..].iter().fold("m".into(), |id, inner| format!("{id}.s{inner}"))
    }

    pub fn model(&self) -> String {
        let mut machine = self.node(0);
        machine["is"] = json!("Machine");
        machine["variables"] = json!({"x": 1});
        machine["inputs"] = json!(self.inputs);
        json!({"metamodel": "statemachine", "nodes": {"m": machine}}).to_string()
    }

    fn node(&self, index: usize) -> Json {
        let action = |term: Option<usize>| term.map(|term| format!("x = (3 * x + {term}) % {MODULUS};"));
        let given = |mut map: Json| {
            map.as_object_mut().unwrap().retain(|_, value| !value.is_null());
            map
        };
        let state = &self.states[index];
        let transitions = state.transitions.iter().map(|transition| {
            given(json!({
                "to": self.id(transition.to),
                "event": transition.event,
                "guard": transition.guard.map(|divisor| format!("x % {divisor} != 0")),
                "action": action(transition.action),
                "internal": transition.is_internal,
            }))
        });
        given(json!({
            "states": Map::from_iter(state.children.iter().map(|&child| (format!("s{child}"), self.node(child)))),
            "initial": state.initial.map(|initial| self.id(initial)),
            "final": state.is_final.then_some(true),
            "entry": action(state.entry),
            "exit": action(state.exit),
            "transitions": (index != 0).then(|| Json::from_iter(transitions)),
        }))
    }

    pub fn run(&self) -> Run<'_> {
        let mut run =
            Run { machine: self, active: vec![0], x: 1, time: 0, rows: Vec::new(), is_endless: false };
        run.enter(&[]);
        run.settle(0);
        for event in &self.inputs {
            if run.is_endless || self.states[run.active[1]].is_final {
                break;
            }
            run.time += 1;
            run.trace(0, "input", event, "");
            let enabled = run.enabled(event);
            match enabled {
                Some((source, transition)) => run.take(source, transition),
                None => run.trace(0, "discarded", event, ""),
            }
            run.settle(usize::from(enabled.is_some()));
        }
        run
    }
}

pub struct Run<'a> {
    machine: &'a Machine,
    /// From the outside in.
    active: Vec<usize>,
    x: usize,
    time: usize,
    pub rows: Vec<Row>,
    /// It stopped at a step of more than [`STEP_LIMIT`] transitions.
    pub is_endless: bool,
}

impl<'a> Run<'a> {
    fn trace(&mut self, state: usize, kind: &str, name: &str, value: &str) {
        self.rows.push([
            self.time.to_string(),
            self.machine.id(state),
            kind.into(),
            name.into(),
            value.into(),
        ]);
    }

    fn act(&mut self, action: Option<usize>) {
        self.x = action.map_or(self.x, |term| (3 * self.x + term) % MODULUS);
    }

    fn enabled(&self, event: &str) -> Option<(usize, &'a Transition)> {
        let states = &self.machine.states;
        self.active.iter().rev().find_map(|&source| {
            let mut finals =
                states[source].children.iter().filter(|&&child| states[child].is_final).peekable();
            let waits =
                event.is_empty() && finals.peek().is_some() && !finals.any(|end| self.active.contains(end));
            let holds = |transition: &&Transition| {
                transition.event == event
                    && transition.guard.is_none_or(|divisor| !self.x.is_multiple_of(divisor))
            };
            states[source].transitions.iter().find(holds).filter(|_| !waits).map(|found| (source, found))
        })
    }

    fn take(&mut self, source: usize, transition: &Transition) {
        if transition.is_internal {
            self.trace(source, "internal", transition.event, "");
            return self.act(transition.action);
        }
        let [from, to] = [source, transition.to].map(|end| &self.machine.states[end].path);
        let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
        let kept = shared.min(from.len() - 1).min(to.len() - 1);
        for state in self.active.split_off(kept).into_iter().rev() {
            self.trace(state, "exit", &format!("s{state}"), "");
            self.act(self.machine.states[state].exit);
        }
        self.trace(source, "transition", transition.event, &self.machine.id(transition.to));
        self.act(transition.action);
        self.enter(&to[kept..]);
    }

    /// Enters these states, and then initial ones.
    fn enter(&mut self, way: &[usize]) {
        let (states, mut way) = (&self.machine.states, way.iter().copied());
        while let Some(state) = way.next().or(states[*self.active.last().unwrap()].initial) {
            self.active.push(state);
            self.trace(state, "enter", &format!("s{state}"), "");
            self.act(states[state].entry);
        }
    }

    fn settle(&mut self, mut taken: usize) {
        while let Some((source, transition)) = self.enabled("") {
            if taken == STEP_LIMIT {
                self.is_endless = true;
                return;
            }
            self.take(source, transition);
            taken += 1;
        }
        self.trace(0, "variable", "x", &self.x.to_string());
    }
}
