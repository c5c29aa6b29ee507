//! Rules and checks as rows of panels: NAC | LHS | RHS.
//!
//! They are drawn as they are written, with their authors' names for things. They have been
//! checked by then, so nothing here looks for errors.

use super::label::Label;
use super::picture::{Arrow, Figure, Picture, Side, Style, style};
use super::sketch::{Part, Sketch};
use crate::metamodel::Metamodel;
use crate::rules::RuleSet;
use crate::text::yaml::{Document, Node};
use crate::text::{Diagnostic, Result};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

/// The colours of a part's outline and of its fill.
pub(super) type Paint = [&'static str; 2];
pub(super) const KEPT: Paint = ["#3d4752", "#ffffff"];
pub(super) const DELETED: Paint = ["#c0392b", "#fbe3e0"];
pub(super) const CREATED: Paint = ["#1e7e44", "#dcf3e2"];
pub(super) const CHANGED: Paint = ["#6b3fa0", "#ece3f7"];
const FORBIDDEN: Paint = ["#b4690e", "#fdefd6"];
const REQUIRED: Paint = ["#2563a8", "#dce9f7"];

#[derive(Clone, Copy, PartialEq)]
enum Row {
    /// A rule or a repair. It shows all that it is given: its parameters, or the finding.
    Rule,
    Each,
    Check,
}

/// Draws the rules and checks that `file` defines, or the one of the whole set that is named `only`.
pub fn draw_rules(
    metamodel: &Metamodel,
    rules: &RuleSet,
    file: Option<&Document>,
    only: Option<&str>,
) -> Result<Picture> {
    let mut definitions = IndexMap::new();
    let documents = rules.documents.iter().map(|document| &**document);
    for document in file.filter(|_| only.is_none()).map_or_else(|| documents.collect(), |file| vec![file]) {
        for section in ["rules", "checks"] {
            let entries = document.root().get(section).into_iter().flat_map(Node::pairs);
            definitions.extend(entries.filter_map(|(name, rule)| Some(((section, name.scalar()?), rule))));
        }
    }
    if let Some(name) = only {
        let error = Diagnostic::new(format!("there is no rule or check `{name}`"))
            .suggesting(name, definitions.keys().map(|(_, name)| name));
        definitions.retain(|(_, other), _| *other == name);
        if definitions.is_empty() {
            return Err(error);
        }
    } else if definitions.is_empty() {
        return Err(Diagnostic::new("this file has no rules or checks to draw")
            .with_hint("`--rule NAME` draws one from any file of the formalism"));
    }
    let mut picture = Picture::of_rows("rules");
    for ((section, name), rule) in definitions {
        let title = if section == "checks" { format!("check {name}") } else { name.into() };
        let checked = rules.rules.get(name).filter(|_| section == "rules");
        let check = rules.checks.get(name).filter(|_| section == "checks");
        let mut sketch = Sketch::of_parameters(rule, checked.map_or(&[], |it| &it.parameters));
        check.inspect(|check| sketch.infer(&check.plan.pattern, metamodel));
        let rewrite = checked.map(|it| &it.rewrite).or(check.and_then(|it| it.repair.as_ref()));
        rewrite.inspect(|rewrite| sketch.infer_all(rewrite, metamodel));
        picture.add_rule(title, rule, sketch, if section == "checks" { Row::Check } else { Row::Rule })?;
    }
    Ok(picture)
}

impl Picture {
    pub(super) fn of_rows(name: &str) -> Self {
        let layout = style([("nodesep", "0.3"), ("ranksep", "0.12")]);
        Self { name: name.into(), style: layout, is_stacked: true, ..Self::default() }
    }

    pub(super) fn add_row(&mut self, title: &str) -> usize {
        let (label, style) = (Label::new(title, ""), style([("color", "#c5ccd3"), ("fontsize", "13")]));
        self.add(Figure { name: title.into(), label, style, is_cluster: true, ..Figure::default() })
    }

    /// `sketch` has the parts of the rules around this one.
    fn add_rule(&mut self, title: String, rule: Node<'_>, mut sketch: Sketch, kind: Row) -> Result<()> {
        let is_check = kind == Row::Check;
        let row = self.add_row(&title);
        let mut left: IndexSet<_> = (0..sketch.parts.len()).filter(|_| kind == Row::Rule).collect();
        left.extend(sketch.add(rule.get("match"))?);
        let mut deleted: Vec<_> =
            items(rule, "delete").filter_map(|name| sketch.find(name.scalar()?)).collect();
        let first_created = sketch.parts.len();
        self.add_conditions(row, rule, &sketch, "")?;
        let created = sketch.add(rule.get("create"))?;
        let mut after = sketch.clone();
        let changed = after.restructure(rule, first_created)?;
        // A node that is deleted goes with all that is merged with it.
        let doomed: Vec<_> = deleted.iter().filter_map(|part| changed.get(part)).collect();
        deleted.extend(changed.iter().filter(|(_, heir)| doomed.contains(heir)).map(|(&part, _)| part));
        // What an `each` takes from the rule around it is shown wherever it is needed.
        left.extend(
            created.iter().chain(&deleted).chain(changed.keys()).filter(|&&part| part < first_created),
        );
        left.extend(left.clone().iter().flat_map(|&part| sketch.parts[part].ends).flatten());
        let is_gone = |part: usize| {
            deleted.contains(&part)
                || sketch.parts[part].ends.iter().flatten().any(|end| deleted.contains(end))
        };
        let shown = left.iter().map(|&part| (part, if is_gone(part) { DELETED } else { KEPT }));
        let notes = clauses(
            rule,
            &["params", "let", "where", "order", "injective", "semantics", "compiles", "changes", "message"],
        );
        self.add_panel(row, if is_check { "match" } else { "LHS" }, &sketch, shown, notes);
        if !is_check {
            let stays =
                |part: &&usize| !is_gone(**part) && changed.get(*part).is_none_or(|heir| heir == *part);
            let kept = left
                .iter()
                .filter(stays)
                .map(|&part| (part, if changed.contains_key(&part) { CHANGED } else { KEPT }));
            let new = created.iter().filter(|&&part| part >= first_created).filter(stays);
            let shown = kept.chain(new.map(|&part| (part, CREATED)));
            self.add_panel(row, "RHS", &after, shown, clauses(rule, &["do", "returns"]));
        }
        self.keep_in_order(row);
        changed.keys().for_each(|&part| sketch.foresee(part, &after));
        let inner = items(rule, "each")
            .map(|each| ("for each", Row::Each, each))
            .chain(rule.get("repair").map(|it| ("repair", Row::Rule, it)));
        inner.into_iter().try_for_each(|(words, kind, inner)| {
            self.add_rule(format!("{title}, {words}"), inner, sketch.clone(), kind)
        })
    }

    /// A panel for each `unless` and `require`, which holds the panels of those inside it.
    fn add_conditions(&mut self, row: usize, owner: Node<'_>, outer: &Sketch, within: &str) -> Result<()> {
        for (key, kind, paint) in [("unless", "NAC", FORBIDDEN), ("require", "PAC", REQUIRED)] {
            let is_alone = items(owner, key).count() == 1;
            for (index, condition) in items(owner, key).enumerate() {
                let number = if is_alone { String::new() } else { format!(" {}", index + 1) };
                let (title, mut sketch) = (format!("{kind}{number}{within}"), outer.clone());
                let parts =
                    sketch.add(if condition.is_map() { condition.get("match") } else { Some(condition) })?;
                let shown =
                    parts.iter().map(|&part| (part, if part < outer.parts.len() { KEPT } else { paint }));
                let panel = self.add_panel(
                    row,
                    &title,
                    &sketch,
                    shown,
                    clauses(condition, &["let", "where", "injective"]),
                );
                self.add_conditions(panel, condition, &sketch, &format!(" of {title}"))?;
            }
        }
        Ok(())
    }

    pub(super) fn add_panel(
        &mut self,
        row: usize,
        title: &str,
        sketch: &Sketch,
        shown: impl Iterator<Item = (usize, Paint)>,
        notes: String,
    ) -> usize {
        let (name, label) = (format!("{} {title}", self.figures[row].name), Label::new(title, ""));
        let settings = style([
            ("color", "#aab3bc"),
            ("fillcolor", "#f7f8fa"),
            ("margin", "14"),
            ("style", "filled"),
            ("fontcolor", "#5b6670"),
        ]);
        let panel = Figure {
            name: name.clone(),
            label,
            style: settings,
            is_cluster: true,
            parent: Some(row),
            ..Figure::default()
        };
        let panel = self.add(panel);
        let parent = Some(panel);
        let (edges, nodes): (Vec<_>, Vec<_>) =
            shown.partition(|&(part, _)| sketch.parts[part].ends.is_some());
        let label = |index: usize| {
            let part: &Part = &sketch.parts[index];
            Label::new(part.title(), part.values.join("\n"))
        };
        let mut figures = FxHashMap::default();
        for (part, [line, fill]) in nodes {
            let style = style([("color", line), ("fillcolor", fill), ("style", "rounded,filled")]);
            let name = format!("{name} {part}");
            figures.insert(
                part,
                self.add(Figure { name, label: label(part), style, parent, ..Figure::default() }),
            );
        }
        for (part, paint @ [line, _]) in edges {
            let mut settings = if paint == KEPT {
                Style::new()
            } else {
                style([("color", line), ("fontcolor", line), ("penwidth", "1.5")])
            };
            settings.extend(sketch.parts[part].is_path.then(|| ("style", "dashed".into())));
            let ends = sketch.parts[part].ends.map(|ends| ends.map(|end| figures.get(&end).copied()));
            if let Some([Some(tail), Some(head)]) = ends {
                self.arrows.push(Arrow { ends: [tail, head], label: label(part), style: settings });
            }
        }
        if !notes.is_empty() {
            let label = Label { is_code: true, ..Label::new("", notes) };
            let (style, side) = (style([("shape", "note"), ("color", "#aab3bc")]), Some(Side::Last));
            self.add(Figure {
                name: format!("{name} notes"),
                label,
                style,
                side,
                parent,
                ..Figure::default()
            });
        }
        panel
    }
}

fn items<'a>(owner: Node<'a>, key: &str) -> impl Iterator<Item = Node<'a>> + use<'a> {
    owner.get(key).into_iter().flat_map(Node::items)
}

/// Each of these keys that is written, with its value.
fn clauses(owner: Node<'_>, keys: &[&str]) -> String {
    let clause = |key: &&str| {
        let text = match *key {
            "params" => entries(owner.get(key)?, " : "),
            "let" => entries(owner.get(key)?, " = "),
            _ => inline(owner.get(key)?),
        };
        if text.trim_end().lines().count() == 1 {
            return Some(format!("{key} {}\n", text.trim_end()));
        }
        Some(format!("{key}\n{}", text.lines().map(|line| format!("  {line}\n")).collect::<String>()))
    };
    keys.iter().filter_map(clause).collect()
}

fn inline(value: Node<'_>) -> String {
    match value.scalar() {
        Some(text) => text.into(),
        None if value.is_list() => format!("[{}]", value.items().map(inline).collect::<Vec<_>>().join(", ")),
        None => entries(value, " "),
    }
}

/// A line for each key of a map, with `sign` between it and its value.
fn entries(map: Node<'_>, sign: &str) -> String {
    let line =
        |(key, value)| format!("{}{sign}{}\n", inline(key), inline(value).trim_end().replace('\n', "\n    "));
    map.pairs().map(line).collect()
}
