//! Derives an index, and the range of it to search, from a pattern's equalities, ranges and order.

use super::Order;
use crate::expr::{AttributeOf, Comparison, Evaluator, Expr, Formula, Holder, Kind, Outcome};
use crate::graph::{IndexKey, IndexSource, IndexSpec, MAX_SORT_KEYS, SortKey, group_of};
use crate::ids::{Register, TypeSet};
use crate::value::{Type, Value};
use internment::Intern;

/// Up to this many candidates are simply tried, so that small graphs never pay for an index.
pub const FEW: u32 = 8;

pub struct Lookup {
    pub spec: Intern<IndexSpec>,
    /// The values that the attributes in `IndexSpec::equal` must have.
    equal: Vec<Formula<Value>>,
    /// The lower and the upper bound, in the order of the index.
    bounds: [Option<Bound>; 2],
    /// It offers its candidates in the pattern's order.
    pub is_in_order: bool,
}

struct Bound {
    /// One for each of the first few sort keys, and whether it is compared with the key's negation.
    values: Vec<(Formula<Value>, bool)>,
    is_strict: bool,
}

/// One side of a comparison that is an attribute of the node sought, or its negation.
#[derive(Clone, Copy)]
struct Key {
    attribute: AttributeOf,
    is_negated: bool,
    is_sortable: bool,
}

/// A filter as `keys <comparison> values`, where the values are known before the node is.
struct Constraint<'a> {
    comparison: Comparison,
    pairs: Vec<(Key, &'a Expr)>,
}

/// What the planner knows where it must find candidates for a node.
pub struct Seeking<'a> {
    pub node: Register,
    pub types: TypeSet,
    pub filters: &'a [&'a Expr],
    pub order: &'a Order,
    pub is_known: &'a dyn Fn(&Expr) -> bool,
}

impl<'a> Seeking<'a> {
    fn key(&self, expr: &Expr) -> Option<Key> {
        let (inner, is_negated) =
            if let Kind::Negate(inner) = &expr.kind { (&**inner, true) } else { (expr, false) };
        let Kind::Attribute(attribute) = inner.kind else { return None };
        let is_sortable = inner.ty.is_number() || inner.ty == Type::Bool;
        (attribute.holder == Holder::Node(self.node)).then_some(Key { attribute, is_negated, is_sortable })
    }

    fn constraint(&self, filter: &'a Expr) -> Option<Constraint<'a>> {
        let (comparison, pairs) = match &filter.kind {
            Kind::Compare(comparison, pair) => (*comparison, std::slice::from_ref(&**pair)),
            Kind::CompareInTurn(comparison, pairs) => (*comparison, &pairs[..]),
            _ => return None,
        };
        [(0, comparison), (1, comparison.mirrored())].into_iter().find_map(|(side, comparison)| {
            let pair = |pair: &'a [Expr; 2]| {
                Some((self.key(&pair[side])?, Some(&pair[1 - side]).filter(|value| (self.is_known)(value))?))
            };
            Some(Constraint { comparison, pairs: pairs.iter().map(pair).collect::<Option<_>>()? })
        })
    }

    /// The attributes that the pattern's order sorts by, if it uses nothing else.
    fn ordered_by(&self) -> Option<Vec<(AttributeOf, bool)>> {
        let Order::Keys(keys) = self.order else { return None };
        let attribute = |order: &super::OrderKey| {
            let key = self.key(&order.value).filter(|key| key.is_sortable && !key.is_negated)?;
            Some((key.attribute, order.descending))
        };
        keys.iter()
            .map(attribute)
            .collect::<Option<Vec<_>>>()
            .filter(|keys| (1..=MAX_SORT_KEYS).contains(&keys.len()))
    }

    /// `None` if an index would offer every candidate anyway, unless `source` has no other way.
    pub fn lookup(&self, source: IndexSource) -> Option<Box<Lookup>> {
        let constraints: Vec<_> = self.filters.iter().filter_map(|filter| self.constraint(filter)).collect();
        let (equalities, ranges): (Vec<_>, Vec<_>) =
            constraints.iter().partition(|it| it.comparison == Comparison::Equal);
        let is_range = |range: &&Constraint<'_>| {
            range.comparison != Comparison::NotEqual && range.pairs.iter().all(|pair| pair.0.is_sortable)
        };
        let ranges: Vec<_> = ranges.into_iter().filter(is_range).collect();
        let ordered_by = self.ordered_by();
        let sorted = ordered_by.clone().unwrap_or_else(|| {
            let keys = ranges.iter().take(1).flat_map(|range| &range.pairs).take(MAX_SORT_KEYS);
            keys.map(|(key, _)| (key.attribute, key.is_negated)).collect()
        });
        let mut spec = IndexSpec {
            source,
            types: self.types,
            fixed: Vec::new(),
            equal: Vec::new(),
            sorted: sorted
                .iter()
                .map(|&(attribute, descending)| SortKey { slot: attribute.slot, descending })
                .collect(),
            attributes: sorted.iter().map(|(attribute, _)| attribute.id).collect(),
        };
        let mut equal = Vec::new();
        for (key, value) in
            equalities.iter().flat_map(|equality| &equality.pairs).filter(|(key, _)| !key.is_negated)
        {
            spec.attributes.push(key.attribute.id);
            match &value.kind {
                Kind::Constant(constant) => spec.fixed.push((key.attribute.slot, constant.digest())),
                _ => {
                    spec.equal.push(key.attribute.slot);
                    equal.push(Formula::new((*value).clone()));
                }
            }
        }
        spec.attributes.sort();
        spec.attributes.dedup();
        let mut bounds = [None, None];
        for (side, bound) in ranges.iter().filter_map(|range| bound(range, &sorted)) {
            bounds[side].get_or_insert(bound);
        }
        let is_useful = !spec.attributes.is_empty() || matches!(source, IndexSource::Edges(_));
        is_useful.then(|| {
            Box::new(Lookup { spec: Intern::new(spec), equal, bounds, is_in_order: ordered_by.is_some() })
        })
    }
}

/// The bound that a range puts on an index sorted so, and whether it is the lower (0) or upper (1).
fn bound(range: &Constraint<'_>, sorted: &[(AttributeOf, bool)]) -> Option<(usize, Bound)> {
    let runs_against = range.pairs.first()?.0.is_negated != sorted.first()?.1;
    let agrees = |((key, _), (attribute, descending)): &(&(Key, &Expr), &(AttributeOf, bool))| {
        key.attribute == *attribute && (key.is_negated != *descending) == runs_against
    };
    let usable = range.pairs.iter().zip(sorted).take_while(agrees);
    let values: Vec<_> =
        usable.map(|((key, value), _)| (Formula::new((*value).clone()), key.is_negated)).collect();
    let comparison = if runs_against { range.comparison.mirrored() } else { range.comparison };
    let is_strict =
        matches!(comparison, Comparison::Less | Comparison::Greater) && values.len() == range.pairs.len();
    let is_upper = matches!(comparison, Comparison::Less | Comparison::AtMost);
    (!values.is_empty()).then_some((usize::from(is_upper), Bound { values, is_strict }))
}

impl Lookup {
    /// Whether it passes over any candidates.
    pub fn narrows(&self) -> bool {
        !self.spec.fixed.is_empty() || !self.equal.is_empty() || self.bounds.iter().any(Option::is_some)
    }

    /// Whether it only picks the nodes that have some constant values.
    pub(super) fn is_of_constants(&self) -> bool {
        !self.spec.fixed.is_empty() && self.spec.equal.is_empty() && self.spec.sorted.is_empty()
    }

    /// The values that say which part of the index to search.
    pub fn formulas(&self) -> impl Iterator<Item = &Formula<Value>> {
        self.equal
            .iter()
            .chain(self.bounds.iter().flatten().flat_map(|it| &it.values).map(|(value, _)| value))
    }

    /// The lowest and the highest key that can belong to a match. `group` is where the hash starts.
    #[inline]
    pub fn range(&self, evaluator: &mut Evaluator, mut group: u64) -> Outcome<[IndexKey; 2]> {
        for value in &self.equal {
            group = group_of(group, value.inspect(evaluator, Value::digest)?);
        }
        let mut range = [0, u64::MAX].map(|padding| [padding; MAX_SORT_KEYS + 2]);
        for (key, bound) in range.iter_mut().zip(&self.bounds) {
            key[0] = group;
            let Some(bound) = bound else { continue };
            let mut is_strict = bound.is_strict;
            for ((part, sort), (value, is_negated)) in
                key[1..].iter_mut().zip(&self.spec.sorted).zip(&bound.values)
            {
                let encoded = value.inspect(evaluator, |value| match value {
                    Value::Int(value) if *is_negated => {
                        value.checked_neg().map(|value| sort.encode(&Value::Int(value)))
                    }
                    Value::Float(value) if *is_negated => Some(sort.encode(&Value::Float(-value))),
                    value => Some(sort.encode(value)),
                })?;
                let Some(encoded) = encoded else {
                    is_strict = false;
                    break;
                };
                *part = encoded;
            }
            if is_strict {
                key[1 + bound.values.len()..].iter_mut().for_each(|padding| *padding = !*padding);
            }
        }
        Ok(range)
    }
}
