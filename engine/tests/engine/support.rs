//! Loading formalisms from text, and running a property for many seeds.

use graphwright_engine::Formalism;
use graphwright_engine::model::{Detail, Model};
use graphwright_engine::run::{Run, Settings, run};
use graphwright_engine::text::{Diagnostics, Library, Location};
use graphwright_runtime::document::Format;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use std::cell::Cell;

/// `rules` is a rule file without its `metamodel` line, and the metamodel's name must be `m`.
pub fn try_formalism(metamodel: &str, rules: &str) -> Result<Formalism, Diagnostics> {
    let rules = format!("metamodel: m\n{rules}");
    let library: Library = [("m.yaml", metamodel), ("rules.yaml", &rules)].into_iter().collect();
    let metamodel = library.document(&Location::Bundled("m.yaml".into()))?;
    Formalism::read(metamodel, &[Location::Bundled("rules.yaml".into())], &library)
}

pub fn formalism(metamodel: &str, rules: &str) -> Formalism {
    try_formalism(metamodel, rules).unwrap_or_else(|errors| panic!("{rules}\n{errors}"))
}

pub fn read_model(formalism: &Formalism, text: &str) -> Result<Model, Diagnostics> {
    let library: Library = [("model.yaml", text)].into_iter().collect();
    Model::read(&*library.document(&Location::Bundled("model.yaml".into()))?, &formalism.metamodel)
}

/// `nodes` is the value of that key.
pub fn model(formalism: &Formalism, nodes: &str) -> Model {
    read_model(formalism, &format!("metamodel: m\nnodes: {nodes}")).unwrap()
}

pub fn written(model: &Model, format: Format) -> String {
    let mut out = Vec::new();
    model.write(&mut out, format, Detail::Brief, None).unwrap();
    String::from_utf8(out).unwrap()
}

pub fn run_main(formalism: &Formalism, model: Model) -> Run {
    run(&formalism.rules, model, "main", Settings::default()).unwrap()
}

/// A seed does not shrink, so a property prints its own case when it fails.
pub fn for_seeds(cases: u32, property: impl Fn(u64)) {
    let factor = std::env::var("CASES").map_or(1, |factor| factor.parse().unwrap());
    let config = Config {
        cases: cases * factor,
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&any::<u64>(), |seed| {
        property(seed);
        Ok(())
    });
    if let Err(proptest::test_runner::TestError::Fail(_, seed)) = outcome {
        panic!("the property fails for the seed {seed}");
    }
    assert!(outcome.is_ok());
}

/// Counts the cases of a property that reach what it is about, so that it cannot pass idly.
#[derive(Default)]
pub struct Tally([Cell<u32>; 2]);

impl Tally {
    pub fn note(&self, is_hit: bool) {
        self.0[0].update(|all| all + 1);
        self.0[1].update(|hits| hits + u32::from(is_hit));
    }

    pub fn assert_one_in(self, share: u32, what: &str) {
        let [all, hits] = self.0.map(Cell::into_inner);
        assert!(hits > all / share, "only {hits} of {all} {what}");
    }
}
