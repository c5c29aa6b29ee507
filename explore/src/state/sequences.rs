//! An `each` is applied in one sequence of its matches. This finds those for which that seems to matter.

use graphwright_engine::expr::{Arithmetic, AttributeOf, Expr, Holder, Kind, Root};
use graphwright_engine::pattern::Order;
use graphwright_engine::rules::Rewrite;
use graphwright_engine::text::Diagnostic;

/// A warning for each `each` without an order whose matches take turns at a value of the match around them.
pub fn sequence_warnings(rule: &Rewrite) -> Vec<Diagnostic> {
    let unordered =
        rule.all().into_iter().skip(1).filter(|it| matches!(it.plan.pattern.order, Order::Unspecified));
    let warning = |each: &Rewrite| {
        let own = &each.plan.pattern.registers;
        let change = telling_change(each.action.as_ref().filter(|_| !own.is_empty())?, own.start)?;
        let warning = change
            .span
            .error("this may depend on the sequence of the matches of its `each`, and only one is followed");
        Some(warning.with_hint("give the `each` an `order`"))
    };
    unordered.filter_map(warning).collect()
}

/// A change to an attribute of a register below `own`, unless it only sums up or sets what every match would.
fn telling_change(action: &Expr, own: usize) -> Option<&Expr> {
    let (mut all, mut next) = (vec![action], 0);
    while let Some(&expr) = all.get(next) {
        all.extend(expr.children());
        next += 1;
    }
    let is_outer =
        |it: &AttributeOf| matches!(it.holder, Holder::Node(at) | Holder::Edge(at) if at.index() < own);
    let reads =
        |expr: &Expr, attribute: AttributeOf| matches!(expr.kind, Kind::Attribute(read) if read == attribute);
    let sums = |expr: &Expr, attribute: AttributeOf| match &expr.kind {
        Kind::Assign(place, value) if matches!(place.root, Root::Attribute(it) if it == attribute) => {
            matches!(&value.kind, Kind::Arithmetic(Arithmetic::Add | Arithmetic::Subtract, terms) if reads(&terms[0], attribute))
        }
        _ => false,
    };
    let varies = |value: &Expr| {
        value.registers().iter().any(|it| it.index() >= own)
            || value.any(&mut |it| matches!(it.kind, Kind::Local(_)))
    };
    all.iter().copied().find(|change| {
        let (place, is_uniform) = match &change.kind {
            Kind::Assign(place, value) => (place, !varies(value)),
            Kind::Mutate(_, place, arguments) => (place, !arguments.iter().any(varies)),
            _ => return false,
        };
        let Root::Attribute(attribute) = place.root else { return false };
        let count =
            |test: &dyn Fn(&Expr, AttributeOf) -> bool| all.iter().filter(|it| test(it, attribute)).count();
        is_outer(&attribute) && (count(&reads) > count(&sums) || !(is_uniform || sums(change, attribute)))
    })
}
