//! Formalisms whose meaning is a transformation: a model runs as what it is turned into.

use crate::Formalism;
use crate::model::Model;
use crate::run::{Settings, run};
use crate::text::{Diagnostics, Library};
use graphwright_runtime::report::Stop;

/// The transformation that a metamodel names in `runs_as`.
pub struct Lowering {
    /// Its parameters may be set before it is applied.
    pub transformation: Formalism,
}

impl Formalism {
    /// None if models run by the formalism's own rules.
    pub fn lowering(&self) -> Result<Option<Lowering>, Diagnostics> {
        let Some(named) = self.metamodel.setting("runs_as").filter(|_| self.target().is_none()) else {
            return Ok(None);
        };
        let (library, own): (&Library, _) = (&self.metamodel.library, self.metamodel.own_document());
        let file = library.rules(named.text("the path of a transformation")?, &named.document.location);
        library.document(&file).map_err(|error| error.at(&named.span()))?;
        let transformation = Self::read_unprepared(own.clone(), &[file], &self.lowered_rules, library)?;
        if transformation.target().is_none() {
            let error = named.error("this rule file is not a transformation");
            return Err(error.with_hint("name the metamodel of its result in its `target`").into());
        }
        Ok(Some(Lowering { transformation }))
    }
}

impl Lowering {
    /// The model that runs, and its formalism.
    pub fn apply(self, model: &Model) -> Result<(Formalism, Model), Diagnostics> {
        let lowered = self.run(model, "main")?;
        Ok((self.transformation.into_target()?, lowered))
    }

    /// The errors that only show in the transformation or its result. If it has a program `check`, that
    /// runs in place of `main`.
    pub fn check(self, model: &Model) -> Diagnostics {
        let program = if self.transformation.rules.programs.contains_key("check") { "check" } else { "main" };
        let lowered = self.run(model, program);
        lowered
            .and_then(|lowered| self.transformation.into_target()?.admit(&lowered))
            .err()
            .unwrap_or_default()
    }

    fn run(&self, model: &Model, program: &str) -> Result<Model, Diagnostics> {
        let model = model.lift(&self.transformation.metamodel);
        self.transformation.admit(&model)?;
        let result = run(&self.transformation.rules, model, program, Settings::default())?;
        match result.stop {
            Stop::Done => Ok(self.transformation.output(result.model)),
            _ => Err(Diagnostics(result.problem.into_iter().collect())),
        }
    }
}
