//! The parts of a rule set that each become one function.

use crate::expr::{AttributeOf, Expr, Formula, Holder, Kind, Numbering};
use crate::metamodel::Metamodel;
use crate::pattern::{Op, Order, Pattern, Plan, Search, Searches, Variable};
use crate::rules::{Creation, Rewrite, RuleSet};
use crate::value::Value;

pub enum Part<'a> {
    Search(&'a Pattern, &'a Search),
    Value(&'a Formula<Value>),
    /// The `do` of a rule that is applied in phases.
    Action(&'a Formula<()>),
    /// Its `create`.
    Creation(&'a Creation),
    /// All that a simple rule does at a match.
    Application(&'a Rewrite),
}

pub struct Listed<'a> {
    /// Words that say whose part it is, and which.
    pub label: String,
    /// By register.
    pub variables: &'a [Variable],
    pub part: Part<'a>,
}

pub struct Parts<'a> {
    /// A search comes after those of its conditions.
    pub list: Vec<Listed<'a>>,
    /// Of all their code.
    pub numbering: Numbering<'a>,
}

impl<'a> Parts<'a> {
    pub fn of(rules: &'a RuleSet, metamodel: &Metamodel) -> Self {
        let mut lister = Lister { list: Vec::new(), code: Vec::new() };
        // How each rule is called. One call of each is that of a run which starts with the rule.
        let mut calls = vec![0; rules.rules.len()];
        for op in rules.flow.instructions.iter().map(|it| &it.op) {
            if let Some(rule) = op.rule() {
                calls[rule] += 1;
            }
            let values = op.arguments().into_iter().flat_map(|it| &it.values);
            values.for_each(|(value, _)| lister.value("argument", &[], value));
        }
        for ((name, rule), calls) in rules.rules.iter().zip(calls) {
            let (rewrite, pattern) = (&rule.rewrite, &rule.rewrite.plan.pattern);
            lister.rewrite(name, rewrite, rewrite.is_simple);
            lister.search(&format!("{name} recheck"), pattern, &rewrite.plan.recheck);
            if rewrite.can_be_followed() {
                let anchored = rewrite.anchored(metamodel);
                anchored
                    .unindexed
                    .iter()
                    .for_each(|it| lister.searches(&format!("{name} scan"), pattern, it));
                for anchor in anchored.anchors().filter(|_| calls > 1) {
                    let label = format!("{name} from {}", pattern.variables[anchor.index()].name);
                    lister.searches(&label, pattern, anchored.searches_from(anchor, pattern, metamodel));
                }
            }
        }
        Self { list: lister.list, numbering: Numbering::new(lister.code) }
    }
}

struct Lister<'a> {
    list: Vec<Listed<'a>>,
    code: Vec<&'a Expr>,
}

impl<'a> Lister<'a> {
    fn add(&mut self, label: &str, variables: &'a [Variable], part: Part<'a>) {
        self.list.push(Listed { label: label.into(), variables, part });
    }

    /// One that only names a value has no code to print.
    fn value(&mut self, label: &str, variables: &'a [Variable], value: &'a Formula<Value>) {
        use Holder::{Edge, Node};
        if !matches!(
            value.kind,
            Kind::Constant(_) | Kind::Attribute(AttributeOf { holder: Node(_) | Edge(_), .. })
        ) {
            self.code.push(value);
            self.add(label, variables, Part::Value(value));
        }
    }

    fn rewrite(&mut self, label: &str, rewrite: &'a Rewrite, is_whole: bool) {
        let (creation, variables) = (&rewrite.creation, &rewrite.variables[..]);
        self.plan(label, &rewrite.plan);
        let given = creation.retypings.iter().flat_map(|it| &it.given).map(|(_, value)| value);
        for value in rewrite.component.iter().chain(&rewrite.results).chain(given) {
            self.value(&format!("{label} value"), variables, value);
        }
        let initial =
            creation.nodes.iter().map(|it| &it.values).chain(creation.edges.iter().map(|it| &it.values));
        self.code.extend(initial.flatten().map(|(_, value)| value).chain(rewrite.action.as_deref()));
        if is_whole {
            return self.add(&format!("{label} apply"), variables, Part::Application(rewrite));
        }
        if creation.nodes.len() + creation.edges.len() > 0 {
            self.add(&format!("{label} create"), variables, Part::Creation(creation));
        }
        rewrite
            .action
            .iter()
            .for_each(|action| self.add(&format!("{label} do"), variables, Part::Action(action)));
        rewrite.each.iter().for_each(|each| self.rewrite(&format!("{label} each"), each, false));
    }

    fn plan(&mut self, label: &str, plan: &'a Plan) {
        let (pattern, variables) = (&plan.pattern, &plan.pattern.variables[..]);
        self.code.extend(&pattern.filters);
        for condition in &pattern.conditions {
            self.plan(
                &format!("{label} {}", if condition.must_match { "require" } else { "unless" }),
                &condition.plan,
            );
        }
        for named in &pattern.values {
            let label = format!("{label} {}", variables[named.register.index()].name);
            named.aggregate.iter().for_each(|aggregate| self.plan(&label, &aggregate.plan));
            self.value(
                &label,
                named.aggregate.as_ref().map_or(variables, |it| &it.plan.pattern.variables),
                &named.value,
            );
            named
                .aggregate
                .iter()
                .flat_map(|it| &it.otherwise)
                .for_each(|it| self.value(&label, variables, it));
        }
        if let Order::Keys(keys) = &pattern.order {
            keys.iter().for_each(|key| self.value(&format!("{label} order"), variables, &key.value));
        }
        self.searches(&format!("{label} search"), pattern, &plan.searches);
    }

    fn searches(&mut self, label: &str, pattern: &'a Pattern, searches: &'a Searches) {
        searches.all.iter().for_each(|search| self.search(label, pattern, search));
    }

    fn search(&mut self, label: &str, pattern: &'a Pattern, search: &'a Search) {
        for op in search.instructions.iter().map(|it| &it.op) {
            if let Op::FollowAt { position, .. } = op {
                self.code.push(position);
            }
            let formulas = op.lookup().into_iter().flat_map(|lookup| lookup.formulas());
            formulas.for_each(|key| self.value(&format!("{label} key"), &pattern.variables, key));
        }
        self.add(label, &pattern.variables, Part::Search(pattern, search));
    }
}
