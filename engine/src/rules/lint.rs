//! Warnings about rules that load: one that can never match, and a variable that nothing uses.

use super::RuleSet;
use crate::metamodel::Metamodel;
use crate::pattern::{Pattern, Variable};
use crate::text::{Diagnostic, Diagnostics, Severity};
use crate::value::Type;

pub(super) fn warnings(set: &RuleSet, metamodel: &Metamodel) -> Vec<Diagnostic> {
    let mut warnings = Diagnostics::default();
    let rules = set.rules.iter().map(|(name, rule)| (name, None, Some(&rule.rewrite)));
    let checks =
        set.checks.iter().map(|(name, check)| (name, Some(&check.plan.pattern), check.repair.as_ref()));
    for (name, check, rewrite) in rules.chain(checks) {
        let parts = rewrite.map(|rewrite| rewrite.all()).unwrap_or_default();
        // A check looks for what breaks the metamodel, and a rule that removes or retypes may mend it.
        let conforms = check.is_none()
            && parts
                .iter()
                .all(|it| it.deleted_nodes.len() + it.deleted_edges.len() == 0 && !it.restructures());
        for (index, pattern) in
            check.into_iter().chain(parts.iter().map(|part| &part.plan.pattern)).enumerate()
        {
            let what = if index == 0 { format!("`{name}`") } else { format!("this part of `{name}`") };
            warnings.0.extend(pattern.impossibility(metamodel, conforms).map(|mut why| {
                why.message = format!("{what} can never match: {}", why.message);
                warning(why, "never-matches")
            }));
            let own = &pattern.variables[if index == 0 { 0 } else { pattern.registers.start }..];
            warnings.0.extend(own.iter().filter_map(unused));
            pattern.inner().for_each(|inner| misspelt_in(inner, &mut warnings));
        }
    }
    warnings.0.extend(set.programs.values().flat_map(|program| &program.variables).filter_map(unused));
    warnings.finish().err().unwrap_or_default().0
}

fn warning(mut diagnostic: Diagnostic, kind: &str) -> Diagnostic {
    (diagnostic.severity, diagnostic.check) = (Severity::Warning, Some(kind.into()));
    diagnostic
}

fn unused(variable: &Variable) -> Option<Diagnostic> {
    let Variable { name, span, .. } = variable;
    let hint = format!("if it is not misspelt, leave it out, or write `_{name}`");
    let is_unused = variable.is_named() && !variable.is_used() && !name.starts_with('_');
    is_unused.then(|| warning(span.error(format!("`{name}` is never used")).with_hint(hint), "unused"))
}

/// In a condition, a name with a type may be there for the reader. A node without one was probably
/// meant to be an outer variable.
fn misspelt_in(pattern: &Pattern, warnings: &mut Diagnostics) {
    let (outer, own) = pattern.variables.split_at(pattern.registers.start);
    for variable in own {
        let rest = variable.span.file.text[variable.span.range().end..].trim_start();
        if pattern.values.iter().any(|value| value.span.range() == variable.span.range()) {
            warnings.0.extend(unused(variable));
        } else if let (Type::Node(_), false, Some(warning)) =
            (variable.ty, rest.starts_with(':'), unused(variable))
        {
            let nodes = outer.iter().filter(|it| it.is_named() && matches!(it.ty, Type::Node(_)));
            let note = format!("no outer variable is named `{}`, so this is a further node", variable.name);
            let mut warning = warning.with_note(note);
            warning.hint =
                crate::text::suggest(&variable.name, nodes.map(|it| &it.name)).or(warning.hint.take());
            warnings.push(warning);
        }
    }
    pattern.inner().for_each(|inner| misspelt_in(inner, warnings));
}
