//! What counts as a transition, and what as a state.

use graphwright_engine::Formalism;
use graphwright_engine::ids::{AttributeId, EdgeTypeId};
use graphwright_engine::metamodel::{EXPLORE_KEYS, Metamodel};
use graphwright_engine::model::Model;
use graphwright_engine::rules::RuleSet;
use graphwright_engine::text::yaml::Node;
use graphwright_engine::text::{Diagnostics, Location, Result, Span};
use graphwright_engine::view::Views;
use std::sync::Arc;

/// By default every rule is applied at every match, and every attribute is part of a state.
#[derive(Clone, Default)]
pub struct Semantics {
    /// The program to follow.
    pub program: Option<String>,
    /// The rules, by index, that give the same at whichever match a program applies them first.
    pub settled: Vec<usize>,
    /// The checks, by index, that find the same in whichever sequence their aggregates take their matches.
    pub settled_checks: Vec<usize>,
    /// Attributes that are no part of a state.
    pub ignored: Vec<AttributeId>,
    /// Edge types whose order is no part of a state, even if code goes through them in turn.
    pub unordered: Vec<EdgeTypeId>,
}

impl Semantics {
    /// Whether runs have a clock, and so an outcome.
    pub fn is_timed(&self, model: &Model) -> bool {
        self.program.is_some() && model.time().is_some()
    }

    /// Reads `explore` in the metamodel, and adds the rule files that it names before those of the user.
    pub fn adopt(formalism: &mut Formalism) -> Result<Self, Diagnostics> {
        let metamodel = formalism.metamodel.clone();
        let Some(setting) = metamodel.setting("explore").filter(|_| formalism.target().is_none()) else {
            return Ok(Self::default());
        };
        let fields = setting.fields("the exploration of a metamodel", &EXPLORE_KEYS)?;
        let mut files = Vec::new();
        for path in fields.items("rules") {
            let file =
                metamodel.library.rules(path.text("the path of a rule file")?, &path.document.location);
            metamodel.library.document(&file).map_err(|error| error.at(&path.span()))?;
            files.push(file);
        }
        if !files.is_empty() {
            formalism.rules = read_again(&formalism.rules, &metamodel, &files)?;
            formalism.views = Views::read(&metamodel, &formalism.rules)?;
        }
        let (rules, mut semantics) = (&formalism.rules, Self::default());
        if let Some(written) = fields.get("program") {
            let name = written.text("the name of a program")?;
            rules.entry(name).map_err(|error| error.at(&written.span()))?;
            semantics.program = Some(name.into());
        }
        if let Some(choices) = fields.get("choices") {
            for path in
                metamodel.documents.iter().filter_map(|it| it.root().get("rules")).flat_map(Node::items)
            {
                files.push(
                    metamodel.library.rules(path.text("the path of a rule file")?, &path.document.location),
                );
            }
            semantics.settle(rules, choices, &files)?;
        }
        for written in fields.items("ignore") {
            let edge = written
                .scalar()
                .and_then(|name| name.split_once('.'))
                .and_then(|(ty, edge)| metamodel.node_types.get(ty)?.edges.get(edge));
            match edge {
                Some(&edge) => semantics.unordered.push(edge),
                None => semantics.ignored.push(attribute(written, &metamodel)?),
            }
        }
        Ok(semantics)
    }

    /// The metamodel speaks for its own rules and checks, and not for those that a user adds after `files`.
    fn settle(&mut self, rules: &RuleSet, choices: Node<'_>, files: &[Location]) -> Result<()> {
        let read = |written: Node<'_>| {
            let found = rules.rule(written.text("the name of a rule")?);
            found.map(|(name, _)| name).map_err(|error| error.at(&written.span()))
        };
        let choices = choices.items().map(read).collect::<Result<Vec<_>>>()?;
        let files: Vec<_> = files.iter().map(Location::canonical).collect();
        let last =
            rules.documents.iter().rposition(|document| files.contains(&document.location.canonical()));
        let own = &rules.documents[..last.map_or(0, |last| last + 1)];
        let is_own =
            |span: &Span| own.iter().any(|document| Arc::ptr_eq(&document.root().span().file, &span.file));
        let settled =
            (0..).zip(&rules.rules).filter(|(_, (name, rule))| !choices.contains(name) && is_own(&rule.span));
        self.settled = settled.map(|(index, _)| index).collect();
        self.settled_checks = (0..rules.checks.len())
            .filter(|&check| rules.checks[check].plan.pattern.span.as_ref().is_some_and(is_own))
            .collect();
        Ok(())
    }
}

/// The same rules with the same parameters, read anew with `first` before the files that a user added.
pub(crate) fn read_again(
    rules: &RuleSet,
    metamodel: &Metamodel,
    first: &[Location],
) -> Result<RuleSet, Diagnostics> {
    let known = rules.documents.iter().map(|document| document.location.clone());
    let files: Vec<_> = first.iter().cloned().chain(known).collect();
    let mut again = RuleSet::read(metamodel, &files, &metamodel.library)?;
    again.parameters.extend(rules.parameters.clone());
    Ok(again)
}

fn attribute(written: Node<'_>, metamodel: &Metamodel) -> Result<AttributeId> {
    let wanted = "an attribute, as `Type.attribute`";
    let (ty, name) = written.text(wanted)?.split_once('.').ok_or_else(|| written.expected(wanted))?;
    let attributes =
        &metamodel[metamodel.node_type(ty).map_err(|error| error.at(&written.span()))?].attributes;
    let unknown =
        || written.error(format!("`{ty}` has no attribute `{name}`")).suggesting(name, attributes.keys());
    attributes.get(name).copied().ok_or_else(unknown)
}
