//! Warnings about rules that load, but are probably not what was meant.

use super::{Rewrite, RuleSet};
use crate::expr::Kind;
use crate::ids::{Direction, Register, TypeSet};
use crate::metamodel::Metamodel;
use crate::pattern::{Pattern, Variable};
use crate::text::{Diagnostic, Diagnostics, Severity, near_miss};
use crate::value::Type;
use indexmap::IndexSet;

/// `replacements` is what the reader has to say about definitions that replace others.
pub(super) fn warnings(
    set: &RuleSet,
    metamodel: &Metamodel,
    replacements: Vec<Diagnostic>,
) -> Vec<Diagnostic> {
    let mut warnings = Diagnostics(replacements.into_iter().map(|it| warning(it, "replaced")).collect());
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
            for (register, variable) in
                variables_from(if index == 0 { 0 } else { pattern.registers.start }, pattern)
            {
                let idle = || unused(variable).filter(|_| !is_constrained(register, pattern));
                warnings.0.extend(named_like_a_type(variable, metamodel).or_else(idle));
            }
            pattern.inner().for_each(|inner| slips_in_condition(inner, metamodel, &mut warnings));
        }
        warnings.0.extend(lossy_merges(&parts, metamodel));
    }
    warnings.0.extend(set.programs.values().flat_map(|program| &program.variables).filter_map(unused));
    warnings.finish().err().unwrap_or_default().0
}

fn warning(mut diagnostic: Diagnostic, kind: &str) -> Diagnostic {
    (diagnostic.severity, diagnostic.check) = (Severity::Warning, Some(kind.into()));
    diagnostic
}

fn variables_from(first: usize, pattern: &Pattern) -> impl Iterator<Item = (Register, &Variable)> {
    (0..=u8::MAX).map(Register).zip(&pattern.variables).skip(first)
}

fn unused(variable: &Variable) -> Option<Diagnostic> {
    let Variable { name, span, .. } = variable;
    let hint = format!("if it is not misspelt, leave it out, or write `_{name}`");
    let is_unused = variable.is_named() && !variable.is_used() && !name.starts_with('_');
    is_unused.then(|| warning(span.error(format!("`{name}` is never used")).with_hint(hint), "unused"))
}

/// Whether it joins two edges or has an `{attribute: value}`, so that its name is there for the reader.
fn is_constrained(register: Register, pattern: &Pattern) -> bool {
    let ends = pattern.edges.iter().flat_map(|it| it.ends).chain(pattern.paths.iter().flat_map(|it| it.ends));
    let mut inline = pattern.filters.iter().filter(|filter| pattern.is_inline(filter));
    ends.filter(|&end| end == register).count() > 1
        || inline
            .any(|it| matches!(&it.kind, Kind::Compare(_, pair) if pair[0].registers().contains(&register)))
}

fn named_like_a_type(variable: &Variable, metamodel: &Metamodel) -> Option<Diagnostic> {
    let Variable { name, span, .. } = variable;
    variable.is_named_like_a_type(metamodel).then(|| {
        let slip = span.error(format!("`{name}` is a type, but here it names a variable"));
        warning(slip.with_hint(format!("did you mean `(:{name})`, or `(x:{name})`?")), "type-as-variable")
    })
}

/// In a condition, a name with a type may be there for the reader. A node without one was probably
/// meant to be an outer variable.
fn slips_in_condition(pattern: &Pattern, metamodel: &Metamodel, warnings: &mut Diagnostics) {
    let outer = pattern.variables[..pattern.registers.start].iter();
    let nodes = outer.filter(|it| it.is_named() && matches!(it.ty, Type::Node(_))).map(|it| &it.name);
    for (register, variable) in variables_from(pattern.registers.start, pattern) {
        let name = &variable.name;
        if pattern.value_registers().contains(&register.index()) {
            warnings.0.extend(unused(variable));
        } else if let Some(warning) = named_like_a_type(variable, metamodel) {
            warnings.push(warning);
        } else if let Some(mut warning) = unused(variable).filter(|_| variable.is_untyped)
            && (!is_constrained(register, pattern) || near_miss(name, nodes.clone()).is_some())
        {
            warning.hint = crate::text::suggest(name, nodes.clone()).or(warning.hint.take());
            warnings.push(
                warning.with_note(format!("no outer variable is named `{name}`, so this is a further node")),
            );
        }
    }
    pattern.inner().for_each(|inner| slips_in_condition(inner, metamodel, warnings));
}

/// The merges of matched nodes that have no type in common, where edges cannot follow.
fn lossy_merges(parts: &[&Rewrite], metamodel: &Metamodel) -> Vec<Diagnostic> {
    let retyped: Vec<_> = parts.iter().flat_map(|it| &it.creation.retypings).map(|it| it.old).collect();
    let lineage =
        |types: TypeSet| types.iter().flat_map(|ty| metamodel[ty].lineage.clone()).collect::<TypeSet>();
    let edges = |types: TypeSet| -> IndexSet<_> {
        let ends = metamodel.edge_type_ids().flat_map(|edge| Direction::BOTH.map(|way| (edge, way)));
        let own = ends.filter(|&(edge, way)| metamodel.end_types(edge, way).overlaps(types));
        own.map(|(edge, way)| (&metamodel[edge].name, way as usize)).collect()
    };
    let lossy = |pattern: &Pattern, pair: [Register; 2]| {
        let [Some(heir), Some(gone)] = pair.map(|it| pattern.variables.get(it.index())) else { return None };
        let (Type::Node(kept), Type::Node(merged)) = (heir.ty, gone.ty) else { return None };
        let lost: IndexSet<_> =
            edges(merged).difference(&edges(kept)).map(|(name, _)| format!("`{name}`")).collect();
        (!lost.is_empty() && !lineage(kept).overlaps(lineage(merged))).then(|| {
            let (lost, kept) = (Vec::from_iter(lost).join(", "), metamodel.describe(kept));
            let message = format!(
                "merging `{}` into `{}` deletes edges that no {kept} can have: {lost}",
                gone.name, heir.name
            );
            warning(
                gone.span.error(message).with_hint("merge nodes of related types, or `delete` this one"),
                "lossy-merge",
            )
        })
    };
    let groups = parts.iter().flat_map(|part| part.merges.iter().map(|group| (&part.plan.pattern, group)));
    let pairs =
        groups.flat_map(|(pattern, group)| group[1..].iter().map(move |&it| (pattern, [group[0], it])));
    pairs
        .filter(|(_, [heir, _])| !retyped.contains(heir))
        .filter_map(|(pattern, pair)| lossy(pattern, pair))
        .collect()
}
