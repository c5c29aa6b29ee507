//! `view: {prepare: PROGRAM, named: {NAME: PROGRAM}}`: rules that turn a copy of a model into what is drawn.

use crate::Formalism;
use crate::metamodel::Metamodel;
use crate::model::Model;
use crate::run::{Settings, run};
use crate::text::yaml::Node;
use crate::text::{Diagnostic, Diagnostics, Result, Severity, Span};
use crate::view::{Picture, VIEW_KEYS, draw_model};
use graphwright_runtime::report::Stop;
use indexmap::IndexMap;

/// A program may apply this many rules, and as many again for each thousand nodes and edges.
const APPLICATIONS: u64 = 100_000;

pub(crate) struct Preparation {
    /// The metamodel with the rule files of its view, which no run and no export sees.
    pub formalism: Formalism,
    /// It runs if no view is chosen.
    pub usual: Option<Program>,
    pub named: IndexMap<String, Program>,
}

pub(crate) struct Program {
    pub name: String,
    span: Span,
}

impl Program {
    fn read(written: Node<'_>, formalism: &Formalism) -> Result<Self> {
        let (name, span) = (written.text("the name of a program")?, written.span());
        formalism.rules.entry(name).map_err(|error| error.at(&span))?;
        Ok(Self { name: name.into(), span })
    }
}

impl Preparation {
    /// Of metamodels that extend one another, the last with a `view` decides.
    pub fn read(metamodel: &Metamodel) -> Result<Option<Self>, Diagnostics> {
        let (library, own) = (&metamodel.library, metamodel.own_document());
        let view = metamodel.documents.iter().rev().find_map(|document| document.root().get("view"));
        let Some(view) = view else { return Ok(None) };
        let named = view.fields("the view of a metamodel", &VIEW_KEYS)?.entries("named")?;
        if view.get("prepare").is_none() && named.is_empty() {
            let Some(rules) = view.get("rules") else { return Ok(None) };
            let error = rules.error("nothing runs the rules of this view");
            return Err(error.with_hint("name one of their programs in `prepare`").into());
        }
        let mut files = Vec::new();
        for path in view.get("rules").into_iter().flat_map(|rules| rules.items()) {
            let location = library.rules(path.text("the path of a rule file")?, &path.document.location);
            library.read(&location).map_err(|error| error.at(&path.span()))?;
            files.push(location);
        }
        let formalism = Formalism::read_unprepared(own.clone(), &files, &[], library)?;
        let usual = view.get("prepare").map(|program| Program::read(program, &formalism)).transpose()?;
        let read = |(name, program): (Node<'_>, _)| {
            Ok((name.text("the name of a view")?.into(), Program::read(program, &formalism)?))
        };
        let named = named.into_iter().map(read).collect::<Result<_>>()?;
        Ok(Some(Self { formalism, usual, named }))
    }

    /// The picture with its warnings, or why the program did not end well.
    pub fn draw(&self, program: &Program, model: &Model) -> Result<(Picture, Vec<Diagnostic>)> {
        let prepared = self.apply(&program.name, model).map_err(|failure| failure.at(&program.span))?;
        Ok(self.formalism.target().unwrap_or(&self.formalism).draw(prepared))
    }

    fn apply(&self, program: &str, model: &Model) -> Result<Model> {
        let most = APPLICATIONS + APPLICATIONS / 1000 * model.graph.size();
        let copy = match self.formalism.target() {
            Some(_) => model.lift(&self.formalism.metamodel),
            None => model.clone(),
        };
        let settings = Settings { max_applications: Some(most), ..Settings::default() };
        let run = run(&self.formalism.rules, copy, program, settings)?;
        match run.stop {
            Stop::Done => Ok(self.formalism.output(run.model)),
            _ => Err(run.problem.unwrap_or_else(|| {
                Diagnostic::new(format!("`{program}` has not ended after {most} steps"))
                    .with_hint("look for a `repeat` of a rule that keeps matching")
            })),
        }
    }
}

impl Formalism {
    /// The picture of a model, and a warning for each part of a view that fails on it.
    pub fn draw(&self, model: Model) -> (Picture, Vec<Diagnostic>) {
        let mut failure = None;
        if let Some(preparation @ Preparation { usual: Some(program), .. }) = self.preparation.as_deref() {
            match preparation.draw(program, &model) {
                Ok(drawn) => return drawn,
                Err(mut error) => {
                    error.severity = Severity::Warning;
                    failure =
                        Some(error.with_note(format!("so the model is drawn without `{}`", program.name)));
                }
            }
        }
        let (picture, warnings) = draw_model(&self.views, model, self.rules.parameter_values());
        (picture, failure.into_iter().chain(warnings).collect())
    }

    /// As [`Formalism::draw`], in the view of this name or else the usual one, whose program must end well.
    pub fn draw_view(&self, model: Model, name: Option<&str>) -> Result<(Picture, Vec<Diagnostic>)> {
        let preparation = self.preparation.as_deref();
        let chosen =
            preparation.and_then(|it| Some((it, name.map_or(it.usual.as_ref(), |name| it.named.get(name))?)));
        match (chosen, name) {
            (Some((preparation, program)), _) => preparation.draw(program, &model),
            (None, None) => Ok(self.draw(model)),
            (None, Some(name)) => {
                let names: Vec<_> =
                    preparation.iter().flat_map(|it| it.named.keys()).map(String::as_str).collect();
                let error = Diagnostic::new(format!("`{}` has no view `{name}`", self.metamodel.name));
                Err(error.with_hint(match names.is_empty() {
                    true => "it has no named views".into(),
                    false => format!("its views are {}", names.join(", ")),
                }))
            }
        }
    }

    /// The formalism whose rules prepare pictures, so that their parameters can be set.
    pub fn preparing(&mut self) -> Option<&mut Self> {
        self.preparation.as_mut().map(|preparation| &mut preparation.formalism)
    }
}
