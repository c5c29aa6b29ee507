//! Finds the code that a model holds, and the shapes of the records that it is run with.
//!
//! Rules decide which code meets which records, so only running them shows it. An export tries the
//! start of a run, and the checks that compile code. What neither has reached is given the shapes that
//! other code of its signature had.

use crate::Formalism;
use crate::expr::{PrintedCode, Routine, Version, compile_held};
use crate::ids::{AttributeId, Element};
use crate::metamodel::Owner;
use crate::model::Model;
use crate::run::{Runner, Settings};
use crate::value::{Code, Signature, Type, Value};
use indexmap::{IndexMap, IndexSet};
use internment::Intern;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The trial run ends after this many events, or rule applications and some for each node and edge.
const TRIED_EVENTS: u64 = 1000;
const TRIED_APPLICATIONS: u64 = 100_000;
const TRIED_PER_ELEMENT: u64 = 20;

/// One text, however many attributes hold it.
pub struct HeldCode {
    pub code: Code,
    pub signature: Intern<Signature>,
    /// By the shapes that each is for, as types are written.
    pub versions: BTreeMap<Vec<String>, Rc<Routine>>,
}

/// What makes two pieces of code the same.
fn identity(code: &Code, signature: &Signature) -> Vec<String> {
    let preludes = code.0.preludes.iter().map(|prelude| &prelude.text);
    [&signature.name, &code.0.text].into_iter().chain(preludes).cloned().collect()
}

/// Each piece of code in the model, once.
pub(super) fn distinct_code(model: &Model) -> Vec<(Code, Intern<Signature>)> {
    let (graph, metamodel, mut all) = (&model.graph, model.metamodel(), IndexMap::new());
    for (attribute, id) in metamodel.attributes.iter().zip((0..).map(AttributeId)) {
        let (Type::Code(signature), false) = (attribute.ty, attribute.holds_functions) else { continue };
        let owners: Vec<_> = match attribute.owner {
            Owner::Node(ty) => graph.nodes_of(metamodel[ty].concrete).map(Element::Node).collect(),
            Owner::Edge(ty) => graph.edges_of(ty).map(Element::Edge).collect(),
        };
        for code in owners
            .into_iter()
            .map(|owner| graph.get(owner, id))
            .chain([&attribute.default])
            .map(Value::as_code)
        {
            all.entry(identity(code, &signature)).or_insert_with(|| (code.clone(), signature));
        }
    }
    all.into_values().collect()
}

/// The code of a model, with the versions of it that a run of `main` is likely to need.
pub fn held_code(formalism: &Formalism, model: &Model) -> Vec<HeldCode> {
    let new = |code: &Code, signature| HeldCode { code: code.clone(), signature, versions: BTreeMap::new() };
    let mut all: BTreeMap<_, _> = distinct_code(model)
        .iter()
        .map(|(code, signature)| (identity(code, signature), new(code, *signature)))
        .collect();
    if all.is_empty() {
        return Vec::new();
    }
    let mut seen = tried_versions(formalism, model);
    seen.sort_by_cached_key(|version| PrintedCode::key(&version.shapes()));
    for version in &seen {
        let held = all.entry(identity(&version.code, &version.signature));
        let versions = &mut held.or_insert_with(|| new(&version.code, version.signature)).versions;
        versions.insert(PrintedCode::key(&version.shapes()), version.routine.clone());
    }
    let scopes: IndexSet<_> = seen.iter().map(|version| (version.signature, version.shapes())).collect();
    for held in all.values_mut().filter(|held| held.versions.is_empty() && !held.code.is_blank()) {
        let compiled = |(_, shapes): &(_, Vec<_>)| {
            Some((PrintedCode::key(shapes), compile_held(&held.code, &held.signature, shapes).ok()?.into()))
        };
        let first = scopes.iter().filter(|(signature, _)| *signature == held.signature).find_map(compiled);
        held.versions.extend(first);
    }
    all.into_values().collect()
}

/// An error or a limit only ends a trial: the exported program will report it, if it comes there.
fn tried_versions(formalism: &Formalism, model: &Model) -> Vec<Rc<Version>> {
    let mut matcher = formalism.matcher(model.clone());
    for (name, check) in formalism.rules.checks.iter().filter(|(_, check)| check.is_about_code()) {
        if let Err(unwind) = check.run(name, &mut matcher, &mut Vec::new()) {
            matcher.evaluator.fault(unwind);
        }
    }
    let mut versions: Vec<_> = matcher.evaluator.versions().cloned().collect();
    let settings = Settings {
        max_steps: model.time().map(|_| TRIED_EVENTS),
        max_applications: Some(TRIED_APPLICATIONS + TRIED_PER_ELEMENT * model.graph.size()),
        ..Settings::default()
    };
    versions.extend(
        Runner::new(&formalism.rules, matcher.evaluator.model, "main", settings)
            .into_iter()
            .flat_map(Runner::try_out),
    );
    versions
}
