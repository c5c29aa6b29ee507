//! One case: sets up its model, runs it, and hands the result to its expectation.

use super::expectation::{self, Expectation};
use super::trace::Found;
use super::{Verdict, key_span, models, values};
use crate::Formalism;
use crate::model::Model;
use crate::rules::{Given, read_arguments};
use crate::run::{Run, Settings, run};
use crate::text::yaml::{Fields, Node};
use crate::text::{Diagnostic, Diagnostics, Library, Result, Severity};
use crate::value::Value;
use graphwright_runtime::report::Stop;
use graphwright_runtime::trace::Row;

pub const CASE_KEYS: [&str; 12] =
    ["doc", "model", "nodes", "rules", "set", "fix", "run", "with", "seed", "until", "max_steps", "expect"];

/// What can be expected of repairs alone.
const OF_A_GRAPH: [&str; 6] = ["model", "nodes", "count", "edges", "ignore", "ordered"];

pub(super) struct Case<'a> {
    name: Node<'a>,
    fields: Fields<'a>,
    expect: Fields<'a>,
}

type Judgement = Result<(Verdict, Vec<Diagnostic>), Diagnostics>;

impl<'a> Case<'a> {
    pub fn read(name: Node<'a>, body: Node<'a>) -> Result<Self, Diagnostics> {
        let is_misplaced = |key: &&str| !CASE_KEYS.contains(key) && body.get(key).is_some();
        if let Some(key) = expectation::keys().find(is_misplaced) {
            return Err(name.error(format!("`{key}` belongs under `expect`")).into());
        }
        let fields = body.fields("a case", &CASE_KEYS)?;
        let expect = fields.get("expect").map(expectation::fields).transpose()?;
        let expect = expect.filter(|&expect| expectation::says_something(expect)).ok_or_else(|| {
            name.error("this case expects nothing")
                .with_hint("add `expect` with `nodes`, `findings`, `trace` or `stop`, for example")
        })?;
        if fields.get("run").is_none() {
            let repairs = fields.flag("fix")?;
            let needs_run = |key| key != "findings" && !(repairs && OF_A_GRAPH.contains(&key));
            let settings = ["with", "seed", "until", "max_steps"].into_iter().map(|key| (fields, key));
            let mut of_a_run = settings.chain(expectation::keys().map(|key| (expect, key)));
            if let Some((owner, key)) =
                of_a_run.find(|(owner, key)| needs_run(*key) && owner.get(key).is_some())
            {
                let error =
                    key_span(owner, key).error(format!("`{key}` needs a run, and this case has none"));
                return Err(error
                    .with_hint("add `run: main`, or `run` with another program or a rule")
                    .into());
            }
        }
        Ok(Self { name, fields, expect })
    }

    /// The parameters of the formalism are afterwards as they were.
    pub fn run(&self, formalism: &mut Formalism, library: &Library) -> Judgement {
        let defaults = formalism.rules.parameters.clone();
        let judgement =
            self.set_parameters(formalism).map_err(Into::into).and_then(|()| self.judge(formalism, library));
        formalism.rules.parameters = defaults;
        judgement
    }

    fn set_parameters(&self, formalism: &mut Formalism) -> Result<()> {
        let given = self.given("set")?;
        given
            .into_iter()
            .try_for_each(|(name, value)| formalism.rules.set_parameter(name, value, &formalism.metamodel))
    }

    fn given(&self, key: &str) -> Result<Vec<(&'a str, Given<'a>)>> {
        let entries = self.fields.entries(key)?.into_iter();
        entries.map(|(name, value)| Ok((name.text("a name")?, Given::Written(value)))).collect()
    }

    fn arguments(&self, callee: &str, formalism: &Formalism, model: &Model) -> Result<Vec<Value>> {
        let explained = |error: Diagnostic| {
            error.with_note("`run` is a name, and `with` maps its parameters to values or ids")
        };
        let entry =
            formalism.rules.entry(callee).map_err(|it| if callee.contains('(') { explained(it) } else { it });
        read_arguments(callee, entry?.1, &self.given("with")?, model).map_err(explained)
    }

    /// A model that runs as another is lowered first, so that what is expected concerns the result.
    fn judge(&self, formalism: &Formalism, library: &Library) -> Judgement {
        let model = self.start(formalism, library)?;
        match formalism.lowering()?.filter(|_| self.fields.get("run").is_some()) {
            Some(lowering) => {
                formalism.admit(&model)?;
                let (formalism, model) = lowering.apply(&model)?;
                self.judge_model(&formalism, model, library)
            }
            None => self.judge_model(formalism, model, library),
        }
    }

    fn judge_model(&self, formalism: &Formalism, mut model: Model, library: &Library) -> Judgement {
        let program = self.fields.get("run");
        let target = formalism.target().filter(|_| program.is_some());
        let expectation = Expectation::read(self.expect, formalism, target.unwrap_or(formalism), library)?;
        if self.fields.flag("fix")? {
            model = match formalism.repair(model) {
                Ok(repaired) => repaired.model,
                Err(problem) if problem.is_limit => return Ok((Verdict::Limit, vec![problem])),
                Err(problem) => return Ok((Verdict::Failed, vec![problem])),
            };
        }
        let mut problems = Vec::new();
        if let Some(program) = program {
            formalism.admit(&model)?;
            let (run, rows) = self.perform(program, formalism, model, &expectation)?;
            if let Some(problem) = expectation.judge_stop(&run, &self.name.span()) {
                return Ok(self.stopped_otherwise(&run, expectation.stop, problem));
            }
            problems = expectation.judge_run(&run, &rows);
            model = formalism.output(run.model);
        }
        if target.is_some() && self.expect.get("findings").is_some() {
            model = models::written_and_read(&model)?;
        }
        problems.extend(expectation.judge_model(target.unwrap_or(formalism), &model));
        let passes = problems.iter().all(|problem| problem.severity == Severity::Warning);
        Ok((if passes { Verdict::Passed } else { Verdict::Failed }, problems))
    }

    fn start(&self, formalism: &Formalism, library: &Library) -> Result<Model, Diagnostics> {
        let error = || {
            self.name.error("this case has no start model").with_hint("add `model` with a path, or `nodes`")
        };
        let read = |metamodel: &_| Ok(models::read(self.fields, metamodel, library)?.ok_or_else(error)?);
        if self.fields.get("run").is_some() { formalism.read_model(read) } else { read(&formalism.metamodel) }
    }

    fn perform(
        &self,
        program: Node<'_>,
        formalism: &Formalism,
        model: Model,
        expectation: &Expectation<'_>,
    ) -> Result<(Run, Found)> {
        let (name, mut rows) = (program.text("the name of a program or a rule")?, Found::default());
        let mut sink = expectation.trace.as_ref().map(|trace| {
            |new: &[Row]| {
                trace.collect(new, &mut rows);
                Ok(())
            }
        });
        values::require_clock(self.fields, "until", &formalism.metamodel)?;
        let count = |key| self.fields.get(key).map(values::count).transpose();
        let settings = Settings {
            arguments: self.arguments(name, formalism, &model).map_err(|error| error.at(&program.span()))?,
            seed: count("seed")?,
            until: self.fields.get("until").map(values::at_least_zero).transpose()?,
            trace: sink.as_mut().map(|sink| sink as _),
            ..Settings::guarded(count("max_steps")?)
        };
        Ok((run(&formalism.rules, model, name, settings)?, rows))
    }

    /// The state of a run that stopped in the wrong way says little, so only the cause is shown.
    fn stopped_otherwise(
        &self,
        run: &Run,
        expected: Stop,
        mut problem: Diagnostic,
    ) -> (Verdict, Vec<Diagnostic>) {
        let is_cut_short = run.stop == Stop::Limit && expected != Stop::Limit;
        if is_cut_short && run.problem.is_none() {
            let limit = match self.fields.get("max_steps").and_then(Node::scalar) {
                Some(steps) => format!("its `max_steps` of {steps}"),
                None => format!("the default limit of {} rule applications", Settings::GUARD_APPLICATIONS),
            };
            problem = problem.with_note(format!("it had not ended when it reached {limit}")).with_hint(
                "look for a `repeat` that never ends; if the run is only long, give it a larger `max_steps`",
            );
        }
        let verdict = if is_cut_short { Verdict::Limit } else { Verdict::Failed };
        (verdict, [problem].into_iter().chain(run.problem.clone()).collect())
    }
}
