//! Reads rule files into one rule set.

use super::steps::CHECKPOINT;
use super::{Arguments, Call, Check, Flow, Rule, RuleSet, lint, program};
use crate::expr::parse_functions;
use crate::metamodel::Metamodel;
use crate::pattern::Context;
use crate::text::yaml::{Document, Node};
use crate::text::{Diagnostic, Diagnostics, Library, Location, Result};
use crate::value::{infer_value, intern};
use graphwright_runtime::Text;
use indexmap::IndexMap;
use std::sync::Arc;

pub const RULE_FILE_KEYS: [&str; 10] =
    ["metamodel", "target", "links", "doc", "imports", "params", "functions", "rules", "checks", "programs"];

/// Definitions as they are written, each with its key.
pub(super) type Written<'a> = IndexMap<Text, (Node<'a>, Node<'a>)>;

/// The definitions under one key of all files.
#[derive(Default)]
struct Section<'a> {
    current: Written<'a>,
    /// Those that a later one of their name replaced.
    replaced: Vec<(Text, (Node<'a>, Node<'a>))>,
}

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
        let mut sections: [Section<'_>; 3] = Default::default();
        for document in &documents {
            errors.keep(set.read_file(document, metamodel, &mut sections));
        }
        errors.finish()?;
        let ([rules, checks, programs], context) =
            (sections.each_ref().map(|it| &it.current), set.context(metamodel));
        errors.0.extend(name_clashes(rules, programs, &documents));
        for (name, (key, definition)) in rules {
            let rule = errors.keep(Rule::read(*key, *definition, context.clone()));
            set.rules.extend(rule.map(|rule| (name.clone(), rule)));
        }
        for (name, (_, definition)) in checks {
            set.checks.extend(
                errors.keep(Check::read(*definition, context.clone())).map(|check| (name.clone(), check)),
            );
        }
        let callable = rules.keys().map(|name| (name.as_str(), set.rules.get(name))).collect();
        set.programs =
            errors.keep(program::read_all(programs, &callable, &context, &mut set.flow)).unwrap_or_default();
        let replacements = replacements(&sections, &set.checks, &callable, &context);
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
        set.warnings = lint::warnings(&set, metamodel, replacements);
        Ok(set)
    }

    /// Takes the parameters and functions, and adds the rules, checks and programs to `sections`.
    fn read_file<'a>(
        &mut self,
        document: &'a Document,
        metamodel: &Metamodel,
        sections: &mut [Section<'a>; 3],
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
                    .with_hint(
                        "a run takes one file with a `target`, and that file is added to the run itself",
                    )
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
                let earlier = written.current.insert(intern(name), (key, definition));
                written.replaced.extend(earlier.map(|earlier| (intern(name), earlier)));
            }
        }
        Ok(())
    }
}

/// A step names a rule or a program, so no name may be both. The error is at the later one.
fn name_clashes(rules: &Written<'_>, programs: &Written<'_>, documents: &[Arc<Document>]) -> Vec<Diagnostic> {
    let file = |key: Node<'_>| documents.iter().position(|it| it.location == key.document.location);
    let clash = |(name, &(program, _)): (&Text, &(Node<'_>, Node<'_>))| {
        let mut both = [("rule", rules.get(name)?.0), ("program", program)];
        both.sort_by_key(|(_, key)| file(*key));
        let [(first, earlier), (second, later)] = both;
        let error = later.error(format!("`{name}` is also a {first}, at {}", earlier.span()));
        Some(error.with_hint(format!("give the {second} another name; it can replace only a {second}")))
    };
    programs.iter().filter_map(clash).collect()
}

/// Each check that is replaced, and the errors of the definitions that are.
fn replacements(
    [rules, checks, programs]: &[Section<'_>; 3],
    in_force: &IndexMap<Text, Check>,
    callable: &IndexMap<&str, Option<&Rule>>,
    context: &Context<'_>,
) -> Vec<Diagnostic> {
    let mut errors = Diagnostics::default();
    for (_, (key, definition)) in &rules.replaced {
        errors.keep(Rule::read(*key, *definition, context.clone()));
    }
    for (_, (_, definition)) in &checks.replaced {
        errors.keep(Check::read(*definition, context.clone()));
    }
    if !programs.replaced.is_empty() {
        let renamed = programs.replaced.iter().map(|(_, old)| (old.0.span().to_string().into(), *old));
        let all = programs.current.clone().into_iter().chain(renamed).collect();
        errors.keep(program::read_all(&all, callable, context, &mut Flow::default()));
    }
    let faults = errors.0.into_iter().map(|it| it.with_note("a later definition replaces this one"));
    // A copy of a file loses nothing.
    let changed = checks.replaced.iter().filter(|(name, (_, old))| !is_same(*old, checks.current[name].1));
    let unmeant = changed.filter(|(name, _)| in_force.get(name).is_some_and(|check| !check.replaces));
    let lost = unmeant.map(|(name, (old, _))| {
        let message = format!("this check replaces the `{name}` at {}, which no longer runs", old.span());
        checks.current[name]
            .0
            .error(message)
            .with_hint("give it another name to keep both, or `replaces: true` if that is meant")
    });
    faults.chain(lost).collect()
}

fn is_same(a: Node<'_>, b: Node<'_>) -> bool {
    let [left, right] = [a, b].map(|node| match node.scalar() {
        None if node.is_map() => node.pairs().flat_map(<[_; 2]>::from).collect(),
        None => node.items().collect(),
        Some(_) => Vec::new(),
    });
    a.scalar() == b.scalar()
        && left.len() == right.len()
        && left.into_iter().zip(right).all(|(a, b)| is_same(a, b))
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
