//! Formalisms from text, and dice.

use graphwright_engine::Formalism;
use graphwright_engine::model::Model;
use graphwright_engine::text::{Library, Location};
use graphwright_explore::{Exploration, Options, Semantics, explore};
use graphwright_runtime::Stream;

pub struct System {
    pub formalism: Formalism,
    pub model: Model,
}

impl System {
    /// The value of `types`, a rule file without its first line, and the value of `nodes`.
    pub fn new(types: &str, rules: &str, nodes: &str) -> Self {
        let files = [
            ("m.yaml", format!("name: m\nrules: [rules.yaml]\ntypes: {types}")),
            ("rules.yaml", format!("metamodel: m\n{rules}")),
            ("model.yaml", format!("metamodel: m\nnodes: {nodes}")),
        ];
        let library: Library = files.into_iter().collect();
        let document = |name: &str| library.document(&Location::Bundled(name.into())).unwrap();
        let formalism =
            Formalism::read(document("m.yaml"), &[], &library).unwrap_or_else(|it| panic!("{rules}\n{it}"));
        let model = Model::read(&document("model.yaml"), &formalism.metamodel).unwrap();
        Self { formalism, model }
    }

    pub fn explore(&self, options: &Options<'_>) -> Exploration<'_> {
        explore(&self.formalism.rules, self.model.clone(), options).unwrap()
    }

    /// The states, the transitions and the deadlocks of a search that must be complete.
    #[track_caller]
    pub fn counts(&self, options: &Options<'_>) -> (usize, u64, usize) {
        let explored = self.explore(options);
        assert_eq!(
            explored.stop.name(),
            "done",
            "{:?}",
            explored.problem.map(|(problem, _)| problem.to_string())
        );
        (explored.states, explored.transitions, explored.deadlocks)
    }
}

pub fn following(program: &str) -> Options<'static> {
    Options {
        semantics: Semantics { program: Some(program.into()), ..Semantics::default() },
        ..Options::default()
    }
}

/// A map in braces with an entry for each number.
pub fn each(count: usize, entry: impl FnMut(usize) -> String) -> String {
    format!("{{{}}}", (0..count).map(entry).collect::<Vec<_>>().join(", "))
}

pub struct Dice(Stream);

impl Dice {
    /// One for each of so many seeds, or of more if `CASES` gives a factor.
    pub fn several(count: u64) -> impl Iterator<Item = Self> {
        let factor = std::env::var("CASES").map_or(1, |factor| factor.parse().unwrap());
        (0..count * factor).map(|seed| Self(Stream::new(seed, "explore")))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.choose(bound)
    }
}
