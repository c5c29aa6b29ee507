//! A rule as the analysis sees it.

use crate::effects::Effects;
use crate::uses::{Sequences, Subject, Use, uses};
use graphwright_engine::ids::AttributeId;
use graphwright_engine::metamodel::Metamodel;
use graphwright_engine::rules::{Rule, RuleSet};
use graphwright_runtime::Text;
use std::collections::HashSet;

pub struct Profile<'a> {
    pub name: &'a Text,
    pub rule: &'a Rule,
    pub effects: Effects<'a>,
    pub uses: Vec<Use<'a>>,
    /// Those that it reads or writes.
    pub attributes: HashSet<AttributeId>,
    /// A made-up graph and made-up arguments are a fair test of it.
    pub can_be_tried: bool,
}

impl<'a> Profile<'a> {
    /// Of every rule, in their order.
    pub fn all(set: &'a RuleSet, metamodel: &Metamodel) -> Vec<Self> {
        let mut sequences = Sequences::default();
        let profile = |(name, rule)| Self::new(name, rule, metamodel, &mut sequences);
        let mut profiles: Vec<_> = set.rules.iter().map(profile).collect();
        for profile in &mut profiles {
            profile.uses.retain_mut(|used| sequences.keeps(&mut used.subject));
        }
        profiles
    }

    fn new(name: &'a Text, rule: &'a Rule, metamodel: &Metamodel, sequences: &mut Sequences) -> Self {
        let uses = uses(&rule.rewrite, &rule.span, metamodel, sequences);
        let attribute =
            |used: &Use<'_>| if let Subject::Attribute(_, id, _) = used.subject { Some(id) } else { None };
        let sees_all = uses.iter().any(|used| matches!(used.subject, Subject::Everything));
        Self {
            name,
            rule,
            effects: Effects::of(&rule.rewrite, &rule.span, metamodel),
            attributes: uses.iter().filter_map(attribute).collect(),
            can_be_tried: !sees_all && !takes_items(rule),
            uses,
        }
    }

    /// Whether two matches with the same nodes and edges are the same match.
    pub fn is_settled_by_elements(&self) -> bool {
        !takes_items(self.rule) && self.rule.parameters.iter().all(|(_, ty)| ty.is_element())
    }
}

fn takes_items(rule: &Rule) -> bool {
    rule.rewrite.plan.pattern.values.iter().any(|value| value.is_item)
}
