//! What counts as a transition, and what as a state.

use graphwright_engine::Formalism;
use graphwright_engine::ids::AttributeId;
use graphwright_engine::metamodel::{EXPLORE_KEYS, Metamodel};
use graphwright_engine::rules::RuleSet;
use graphwright_engine::text::yaml::Node;
use graphwright_engine::text::{Diagnostics, Location, Result};
use graphwright_engine::view::Views;
use std::sync::Arc;

/// By default every rule is applied at every match, and every attribute is part of a state.
#[derive(Clone, Default)]
pub struct Semantics {
    /// The program to follow.
    pub program: Option<String>,
    /// The rules, by index, that give the same at whichever match a program applies them first.
    pub settled: Vec<usize>,
    /// Attributes that are no part of a state.
    pub ignored: Vec<AttributeId>,
}

impl Semantics {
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
            semantics.settled = settled(rules, choices, &files)?;
        }
        semantics.ignored =
            fields.items("ignore").map(|it| attribute(it, &metamodel)).collect::<Result<_>>()?;
        Ok(semantics)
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

/// The metamodel speaks for its own rules, and not for those that a user adds after `files`.
fn settled(rules: &RuleSet, choices: Node<'_>, files: &[Location]) -> Result<Vec<usize>> {
    let read = |written: Node<'_>| {
        let found = rules.rule(written.text("the name of a rule")?);
        found.map(|(name, _)| name).map_err(|error| error.at(&written.span()))
    };
    let choices = choices.items().map(read).collect::<Result<Vec<_>>>()?;
    let last = rules.documents.iter().rposition(|document| files.contains(&document.location));
    let own = &rules.documents[..last.map_or(rules.documents.len(), |last| last + 1)];
    let own: Vec<_> = own.iter().map(|document| document.root().span().file).collect();
    let settled = rules.rules.iter().enumerate().filter(|(_, (name, rule))| {
        !choices.contains(name) && own.iter().any(|file| Arc::ptr_eq(file, &rule.span.file))
    });
    Ok(settled.map(|(index, _)| index).collect())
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
