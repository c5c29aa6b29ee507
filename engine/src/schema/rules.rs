//! The schema of rule files.

use super::forms::*;
use crate::metamodel::LINK_KEYS;
use crate::pattern::{CONDITION_KEYS, FOLDS, ORDER_KEYS, aggregate_keys};
use crate::rules::{
    PROGRAM_KEYS, RULE_FILE_KEYS, STEP_KEYS, STEP_KINDS, check_keys, rewrite_keys, rule_keys,
};
use serde_json::Value as Json;

pub fn file() -> Json {
    let keys = [
        metamodel_key(),
        ("target", text(), "Makes this a transformation, to models of that metamodel."),
        ("links", map_of(link()), "Edges that exist only during the transformation, by name."),
        ("imports", items(text()), "Rule files to read first: paths, or bundled names."),
        ("params", map_of(anything()), "Constants for expressions, which `--set` overrides."),
        ("functions", text(), "Rhai `fn` definitions."),
        ("rules", map_of(rewrite(&rule_keys())), "Rules by name."),
        ("checks", map_of(check()), "Checks by name. Each match of one is a finding."),
        ("programs", map_of(program()), "Programs by name. A run starts with `main`."),
    ];
    let definitions = [
        ("type", value_type()),
        ("condition", either([text(), fields(&CONDITION_KEYS, &[], &pattern())])),
        ("aggregate", aggregate()),
        ("rewrite", rewrite(&rewrite_keys())),
        ("step", step()),
    ];
    document("Graphwright rules", fields(&RULE_FILE_KEYS, &["metamodel"], &keys), definitions)
}

fn link() -> Json {
    let keys = [("from", text(), "The type of its sources."), ("to", text(), "The type of its targets.")];
    fields(&LINK_KEYS, &["from", "to"], &keys)
}

fn pattern() -> Vec<Key> {
    let ends = [
        ("min", items(text()), "The least of this expression, or of a list of them, comes first."),
        ("max", items(text()), "The greatest of this expression, or of a list of them, comes first."),
    ];
    let order = either([words(["random"]), with_one_of(fields(&ORDER_KEYS, &[], &ends), &ORDER_KEYS)]);
    vec![
        ("match", text(), "A pattern such as `(a:Type)-[e:edge]->(b)`. Left out, it matches once."),
        ("let", map_of(either([text(), defined("aggregate")])), "Named values: expressions or aggregates."),
        ("where", text(), "A condition, in Rhai."),
        ("unless", items(defined("condition")), "Patterns that must have no match."),
        ("require", items(defined("condition")), "Patterns that must each have a match."),
        (
            "injective",
            either([flag(), list_of(list_of(text()))]),
            "`false` lets variables be the same element, and `[[a, b]]` those of a group.",
        ),
        ("order", order, "Which match is taken, and in which sequence all are."),
    ]
}

fn aggregate() -> Json {
    let keys = vec![
        ("count", text(), "How many matches this pattern has."),
        ("sum", text(), "The sum of this expression over the matches."),
        ("min", text(), "The least value of this expression at any match."),
        ("max", text(), "The greatest value of this expression at any match."),
        ("first", text(), "The value of this expression at the match that `order` puts first."),
        ("list", text(), "The values of this expression at all matches."),
        ("in", text(), "A list. There is a match for each of its items."),
        ("else", text(), "The value if there is no match. Without it the outer pattern fails there."),
    ];
    with_one_of(fields(&aggregate_keys(), &[], &[keys, pattern()].concat()), &[&FOLDS[..], &["in"]].concat())
}

fn parameters() -> Key {
    ("params", map_of(defined("type")), "What a call gives it, each with the type of a node or a value.")
}

fn rewrite(names: &[&str]) -> Json {
    let keys = vec![
        parameters(),
        ("component", text(), "The node or name that it acts for, whose random stream it uses."),
        ("create", text(), "A pattern of new nodes and edges."),
        ("retype", text(), "Matched nodes with their new types, as in `(a:Type)`."),
        ("merge", list_of(items(text())), "Nodes whose first takes over the others' edges, or such groups."),
        ("delete", items(text()), "The matched variables to delete."),
        ("do", text(), "Rhai statements, which also see the created variables."),
        ("each", items(defined("rewrite")), "Nested rules, applied at all their matches in the same step."),
        ("returns", items(text()), "Expressions whose values a call gets."),
        ("semantics", words(["spo", "dpo"]), "With `dpo`, it does not apply where an edge would dangle."),
    ];
    fields(names, &[], &[keys, pattern()].concat())
}

fn check() -> Json {
    let keys = vec![
        ("at", text(), "The node, edge or code attribute that the finding points to."),
        ("severity", severity(), "`error` if left out."),
        ("message", text(), "What is wrong, as text with `${expression}` in it."),
        ("hint", text(), "What to do about it, as text with `${expression}` in it."),
        ("compiles", text(), "A call of `run`. A match is a finding only if that code does not compile."),
        ("changes", text(), "With `compiles`, a record. Only code that changes it is a finding."),
        ("replaces", flag(), "Whether it is meant to replace an earlier check of its name."),
        ("repair", defined("rewrite"), "What `check --fix` does at a finding."),
    ];
    fields(&check_keys(), &[], &[keys, pattern()].concat())
}

fn program() -> Json {
    let keys = [
        parameters(),
        ("max_steps", count(), "The limit of a run that starts with it, unless `--max-steps` gives one."),
        ("do", defined("step"), "Its steps."),
    ];
    either([defined("step"), fields(&PROGRAM_KEYS, &["do"], &keys)])
}

fn step() -> Json {
    let step = || defined("step");
    let keys = [
        ("repeat", step(), "Does this step for as long as it succeeds. Never fails."),
        ("times", text(), "Does the step in `do` this many times."),
        ("first", step(), "Does the first of these steps that succeeds."),
        ("any", step(), "Does one of these steps that succeeds, chosen by the seed."),
        ("all", text(), "Finds all matches of this rule, and applies each that still holds."),
        ("try", step(), "Does this step, and succeeds either way."),
        ("if", step(), "Tests this step without keeping its changes."),
        ("do", step(), "The step that `times` repeats."),
        ("then", step(), "The step to do if the test succeeds."),
        ("else", step(), "The step to do if the test fails."),
    ];
    let mut map = with_one_of(fields(&STEP_KEYS, &[], &keys), STEP_KINDS);
    map["dependencies"] =
        serde_json::json!({"times": ["do"], "do": ["times"], "then": ["if"], "else": ["if"]});
    either([text(), list_of(step()), map])
}
