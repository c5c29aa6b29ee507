//! Reads rule files into one rule set.

use super::steps::CHECKPOINT;
use super::{Arguments, Call, Check, Rule, RuleSet, lint, program};
use crate::expr::parse_functions;
use crate::metamodel::Metamodel;
use crate::text::yaml::{Document, Node};
use crate::text::{Diagnostics, Library, Location, Result};
use crate::value::{infer_value, intern};
use graphwright_runtime::Text;
use indexmap::IndexMap;
use std::sync::Arc;

pub const RULE_FILE_KEYS: [&str; 10] =
    ["metamodel", "target", "links", "doc", "imports", "params", "functions", "rules", "checks", "programs"];

/// Definitions as they are written, each with its key.
pub(super) type Written<'a> = IndexMap<Text, (Node<'a>, Node<'a>)>;

impl RuleSet {
    /// Reads the rule files that the metamodel names, and then `extra`. A transformation has only `extra`.
    pub fn read(metamodel: &Metamodel, extra: &[Location], library: &Library) -> Result<Self, Diagnostics> {
        let (mut set, mut errors, mut seen) = (Self::default(), Diagnostics::default(), Vec::new());
        for document in metamodel.documents.iter().filter(|_| metamodel.target.is_none()) {
            errors.keep(gather_named(document, "rules", library, &mut seen, &mut set.documents));
        }
        for location in extra {
            errors.keep(gather(location, library, &mut seen, &mut set.documents));
        }
        let documents = set.documents.clone();
        let mut sections: [Written<'_>; 3] = Default::default();
        for document in &documents {
            errors.keep(set.read_file(document, metamodel, &mut sections));
        }
        errors.finish()?;
        let ([rules, checks, programs], context) = (sections, set.context(metamodel));
        for (name, (key, definition)) in &rules {
            let rule = errors.keep(Rule::read(*key, *definition, context.clone()));
            set.rules.extend(rule.map(|rule| (name.clone(), rule)));
        }
        for (name, (_, definition)) in &checks {
            set.checks.extend(
                errors.keep(Check::read(*definition, context.clone())).map(|check| (name.clone(), check)),
            );
        }
        let callable = rules.keys().map(|name| (name.as_str(), set.rules.get(name))).collect();
        set.programs =
            errors.keep(program::read_all(&programs, &callable, &context, &mut set.flow)).unwrap_or_default();
        for (name, span) in metamodel.time.iter().flat_map(|time| &time.events) {
            if !rules.contains_key(name.as_str()) {
                errors.push(span.error(format!("there is no rule `{name}`")).suggesting(name, rules.keys()));
            }
            set.rules.get_mut(name.as_str()).into_iter().for_each(|rule| rule.is_event = true);
        }
        errors.finish()?;
        for (callee, rule) in set.rules.values_mut().enumerate() {
            let (span, arguments) = (rule.span.clone(), Arguments::default());
            let call = Call { callee, span, arguments, results: Vec::new(), is_bare: true };
            rule.entry = set.flow.add_program(program::Step::Rule(call));
        }
        set.warnings = lint::warnings(&set, metamodel);
        Ok(set)
    }

    /// Takes the parameters and functions, and adds the rules, checks and programs to `sections`.
    fn read_file<'a>(
        &mut self,
        document: &'a Document,
        metamodel: &Metamodel,
        sections: &mut [Written<'a>; 3],
    ) -> Result<(), Diagnostics> {
        let file = document.root().fields("a rule file", &RULE_FILE_KEYS)?;
        metamodel.confirm(file.require("metamodel")?, "rules")?;
        let is_joined =
            metamodel.target.as_ref().is_some_and(|it| it.named_in == document.location.canonical());
        match (file.get("target"), file.get("links")) {
            (Some(target), _) if !is_joined => {
                let error = target
                    .error("this transformation is imported, named by a metamodel, or the second of two");
                return Err(error
                    .with_hint("a run takes one file with a `target`, given with `--rules`")
                    .into());
            }
            (None, Some(links)) => {
                let error = links.error("only a transformation has `links`");
                return Err(error.with_hint("name the metamodel of its result in `target`").into());
            }
            _ => {}
        }
        for (name, value) in file.entries("params")? {
            self.parameters.insert(name.name()?.into(), infer_value(value, &metamodel.named_types)?);
        }
        if let Some(functions) = file.get("functions") {
            self.functions.extend(parse_functions(&functions.snippet("functions")?)?);
        }
        for (section, written) in ["rules", "checks", "programs"].into_iter().zip(sections) {
            for (key, definition) in file.entries(section)? {
                let name = key.text("a name")?;
                if name == CHECKPOINT {
                    return Err(key
                        .error(format!("`{name}` is a step of its own"))
                        .with_hint("choose another name")
                        .into());
                }
                written.insert(intern(name), (key, definition));
            }
        }
        Ok(())
    }
}

/// Adds the file at `location` after those that it imports, unless it has been seen.
fn gather(
    location: &Location,
    library: &Library,
    seen: &mut Vec<Location>,
    documents: &mut Vec<Arc<Document>>,
) -> Result<()> {
    if !seen.contains(&location.canonical()) {
        seen.push(location.canonical());
        let document = library.document(location)?;
        gather_named(&document, "imports", library, seen, documents)?;
        documents.push(document);
    }
    Ok(())
}

fn gather_named(
    from: &Document,
    key: &str,
    library: &Library,
    seen: &mut Vec<Location>,
    documents: &mut Vec<Arc<Document>>,
) -> Result<()> {
    for path in from.root().get(key).into_iter().flat_map(Node::items) {
        let location = library.rules(path.text("the path of a rule file")?, &from.location);
        gather(&location, library, seen, documents).map_err(|error| error.at(&path.span()))?;
    }
    Ok(())
}
