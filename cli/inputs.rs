//! The arguments that every verb shares.

pub use graphwright::driver::{protect, protect_sources, set_parameters};
use graphwright::engine::model::Model;
use graphwright::engine::text::{Diagnostic, Diagnostics};
use graphwright::engine::value::{Type, Value};
use graphwright::engine::{Content, Formalism, Lowering};
use graphwright::formats::{Grammar, is_grammar};
use graphwright::runtime::options::setting;
use graphwright::runtime::progress::during;
use std::path::{Path, PathBuf};

/// The parameter of a lowering that takes the settings which no rules know.
const OVERRIDES: &str = "overrides";

#[derive(clap::Args)]
pub struct ExtraRules {
    /// Add a rule file to those that the metamodel names; one with a `target` is a transformation
    #[arg(long = "rules", value_name = "FILE")]
    pub files: Vec<PathBuf>,
}

#[derive(clap::Args, Default)]
pub struct GivenMetamodel {
    /// The metamodel of an XMI, GraphML, GXL or CSV file: an Ecore or YAML file, or a bundled name
    #[arg(long, value_name = "FILE")]
    pub metamodel: Option<String>,
    /// The start graph of a GROOVE grammar [default: the one that the grammar names]
    #[arg(long, value_name = "NAME")]
    pub start: Vec<String>,
}

impl GivenMetamodel {
    pub fn grammar(&self, path: &Path, only: &[String]) -> Result<Grammar, Diagnostics> {
        if !is_grammar(path) || self.metamodel.is_some() {
            let flag = if is_grammar(path) { "--metamodel" } else { "--start" };
            return Err(Diagnostic::new(format!("`{flag}` does not apply to {}", path.display())).into());
        }
        let grammar = Grammar::read(path, &self.start, only, &graphwright::bundled())?;
        crate::print::diagnostics(&grammar.warnings);
        Ok(grammar)
    }

    pub fn open(&self, path: &Path, rules: &[PathBuf]) -> Result<(Formalism, Content), Diagnostics> {
        if is_grammar(path) || !self.start.is_empty() {
            return self.grammar(path, &[])?.open(rules, graphwright::bundled());
        }
        during("reading", || {
            Formalism::open_as(path, self.metamodel.as_deref(), rules, &graphwright::bundled())
        })
    }

    pub fn open_model(&self, path: &Path, rules: &[PathBuf]) -> Result<(Formalism, Model), Diagnostics> {
        let (formalism, content) = self.open(path, rules)?;
        Ok((formalism, content.into_model(path)?))
    }
}

/// A state names its metamodel, and that of a GROOVE grammar is in no file.
pub fn refuse_state_of_grammar(input: &Path, output: Option<&Path>) -> Result<(), Diagnostic> {
    if is_grammar(input) && output.is_some() {
        let error = Diagnostic::new(format!("`-o` does not apply to {}", input.display()));
        return Err(error.with_hint("`convert` the grammar, and use the files that this writes"));
    }
    Ok(())
}

#[derive(clap::Args)]
pub struct Parameters {
    /// Give a parameter of the rules another value
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    pub set: Vec<(String, String)>,
}

#[derive(clap::Args)]
pub struct Top {
    /// The class of an X file to simulate [default: the one that no other uses]
    #[arg(long, value_name = "CLASS")]
    pub top: Option<String>,
}

/// The lowering of a formalism, if it has one, with those of `settings` that are its own. The others are left.
pub fn lowering(
    formalism: &Formalism,
    top: &Top,
    settings: &mut Vec<(String, String)>,
) -> Result<Option<Lowering>, Diagnostics> {
    if top.top.is_some() && formalism.metamodel.setting("runs_as").is_none() {
        let error =
            Diagnostic::new(format!("`--top` does not apply to a model of `{}`", formalism.metamodel.name));
        return Err(error.with_hint("it chooses a class of an X file").into());
    }
    settings.extend(top.top.clone().map(|class| ("top".into(), class)));
    let Some(mut lowering) = formalism.lowering()? else { return Ok(None) };
    let transformation = &mut lowering.transformation;
    let is_own = |(name, _): &mut (String, _)| transformation.rules.parameters.contains_key(name.as_str());
    let own: Vec<_> = settings.extract_if(.., is_own).collect();
    set_parameters(transformation, &own)?;
    if transformation.rules.parameters.contains_key(OVERRIDES) {
        let formalisms = [Some(formalism), transformation.target()];
        let is_known =
            |name: &str| formalisms.iter().flatten().any(|it| it.rules.parameters.contains_key(name));
        let others = settings.extract_if(.., |(name, _)| !is_known(name));
        let others: Vec<_> = others.map(|(name, value)| format!("{name} = {value}")).collect();
        transformation.rules.parameters[OVERRIDES] = (Type::Str, Value::Str(others.join(", ").into()));
    }
    Ok(Some(lowering))
}

/// The model that really runs, and its formalism with the parameters set. Both have been admitted.
pub fn runnable(
    mut formalism: Formalism,
    mut model: Model,
    top: &Top,
    settings: &[(String, String)],
) -> Result<(Formalism, Model), Diagnostics> {
    crate::print::diagnostics(&formalism.rules.warnings);
    let mut settings = settings.to_vec();
    if let Some(lowering) = lowering(&formalism, top, &mut settings)? {
        formalism.admit(&model)?;
        crate::print::diagnostics(&lowering.transformation.rules.warnings);
        (formalism, model) = during("lowering", || lowering.apply(&model))?;
        crate::print::diagnostics(&formalism.rules.warnings);
    }
    set_parameters(&mut formalism, &settings)?;
    crate::print::diagnostics(&during("checking", || formalism.admit(&model))?);
    Ok((formalism, model))
}
