//! A rule with label variables, as one rule for each value of them.

use super::diagram::Role;
use super::graph::{Graph, Label, prefix};
use super::vocabulary::{Kind, Vocabulary};
use graphwright_engine::text::Result;

const MAX_INSTANCES: usize = 200;

/// A label such as `del:flag:?x[a,b]`.
struct Variable<'a> {
    role: Role,
    /// The prefix that gives the role.
    head: &'a str,
    kind: Kind,
    name: &'a str,
    guard: Option<&'a str>,
}

impl<'a> Variable<'a> {
    /// An edge or a flag without a name is a regular expression instead.
    fn of(label: &'a Label) -> Option<Self> {
        let (role, text) = Role::split(&label.text);
        let (kind, rest) = match prefix(text) {
            None => (Kind::Edge, text),
            Some(("flag", rest)) => (Kind::Flag, rest),
            Some(("type", rest)) => (Kind::Type, rest),
            _ => return None,
        };
        let rest = rest.strip_prefix('?')?;
        let guarded = rest.strip_suffix(']').and_then(|it| it.split_once('['));
        let (name, guard) = guarded.map_or((rest, None), |it| (it.0, Some(it.1)));
        let is_name = |text: &str, also: &str| text.chars().all(|c| c.is_alphanumeric() || also.contains(c));
        let is_plain = is_name(name, "_")
            && guard.is_none_or(|it| is_name(it, if kind == Kind::Type { "_-, " } else { "_-, ^" }));
        let head = &label.text[..label.text.len() - text.len()];
        (is_plain && (kind == Kind::Type || !name.is_empty())).then_some(Self {
            role: role.unwrap_or_default(),
            head,
            kind,
            name,
            guard,
        })
    }

    fn admits(&self, value: &str, vocabulary: &Vocabulary) -> bool {
        self.guard.is_none_or(|guard| {
            let is_it =
                |listed: &str| listed == value || self.kind == Kind::Type && vocabulary.is_a(value, listed);
            guard.trim_start_matches('^').split(',').map(str::trim).any(is_it) != guard.starts_with('^')
        })
    }
}

/// The rules that this one stands for, each with what ends its name.
pub fn instances(graph: &Graph, is_typed: bool, vocabulary: &Vocabulary) -> Result<Vec<(String, Graph)>> {
    let (mut done, mut open) = (Vec::new(), vec![(String::new(), graph.clone())]);
    while let Some((ending, graph)) = open.pop() {
        let variables: Vec<_> = graph
            .labels
            .iter()
            .enumerate()
            .filter_map(|(index, it)| Some((index, it, Variable::of(it)?)))
            .collect();
        let Some((first, label, variable)) = variables.first() else {
            done.push((ending, graph));
            continue;
        };
        let is_same =
            |it: &Variable<'_>| !it.name.is_empty() && (it.kind, it.name) == (variable.kind, variable.name);
        let uses: Vec<_> = variables.iter().filter(|it| it.0 == *first || is_same(&it.2)).collect();
        let marks = |node: usize| {
            graph.labels.iter().filter(move |it| it.from == node).map(|it| Role::split(&it.text))
        };
        let is_matched =
            |node| marks(node).all(|(role, rest)| !rest.is_empty() || role.is_none_or(Role::is_matched));
        let is_quantified =
            |node| marks(node).any(|it| matches!(it.1.trim_start_matches("nested:"), "at" | "@"));
        let binds = |at: &Label, role: Role| {
            role.is_matched() && [at.from, at.to].into_iter().all(|it| is_matched(it) && !is_quantified(it))
        };
        if !uses.iter().any(|it| binds(it.1, it.2.role)) {
            return Err(label.refused("a label variable that only an embargo or a quantifier binds"));
        }
        let may_create = |at: &Label, role: Role| {
            role.creates() || role == Role::Reader && !(is_matched(at.from) && is_matched(at.to))
        };
        if is_typed && variable.kind != Kind::Type && uses.iter().any(|it| may_create(it.1, it.2.role)) {
            return Err(label.refused("a label variable on a new edge under a type graph"));
        }
        for (value, name) in vocabulary.all(variable.kind) {
            // The other types of a node only narrow the choice.
            let bound = |it: &'_ Label| {
                let is_beside = variable.kind == Kind::Type && uses.iter().any(|own| own.1.from == it.from);
                it.text.strip_prefix("type:").filter(|it| is_beside && !it.starts_with('?')).map(String::from)
            };
            let fits = |bound: String| {
                bound.strip_prefix('#').map_or_else(|| vocabulary.is_a(value, &bound), |it| it == value)
            };
            if !uses.iter().all(|it| it.2.admits(value, vocabulary))
                || !graph.labels.iter().filter_map(bound).all(fits)
                || vocabulary.is_abstract(name)
            {
                continue;
            }
            let mut instance = graph.clone();
            for (index, _, Variable { head, kind, .. }) in &uses {
                instance.labels[*index].text = match kind {
                    Kind::Type => format!("{head}type:#{value}"),
                    Kind::Flag => format!("{head}flag:'{value}'"),
                    _ => format!("{head}:{value}"),
                };
            }
            let mut is_kept = graph.labels.iter().map(|it| bound(it).is_none());
            instance.labels.retain(|_| is_kept.next() == Some(true));
            open.insert(0, (format!("{ending}_{}", name.trim_start_matches('_')), instance));
        }
        if done.len() + open.len() > MAX_INSTANCES {
            return Err(label.refused("label variables with so many values"));
        }
    }
    Ok(done)
}
