//! The schema of test files.

use super::forms::*;
use super::model::nodes;
use crate::cases::{CASE_KEYS, FINDING_KEYS, TEST_FILE_KEYS, expectation_keys};
use graphwright_runtime::report::Stop;
use serde_json::Value as Json;

pub fn file() -> Json {
    let keys = [
        metamodel_key(),
        ("rules", items(text()), "Rule files to add for all cases."),
        ("cases", map_of(case()), "Cases by name."),
    ];
    document(
        "Graphwright tests",
        fields(&TEST_FILE_KEYS, &["metamodel", "cases"], &keys),
        [("nodes", nodes())],
    )
}

fn case() -> Json {
    let keys = [
        ("model", text(), "The path of the start model."),
        ("nodes", defined("nodes"), "The start model, written here."),
        ("rules", items(text()), "Rule files to add for this case."),
        ("set", map_of(anything()), "Values for the `params` of the rules."),
        ("fix", flag(), "Whether the repairs of the checks are applied first."),
        ("run", text(), "A program, or a rule to apply once."),
        ("with", map_of(anything()), "Its arguments by name; a node is its id."),
        ("seed", count(), "The seed of the random streams."),
        ("until", float(), "The end time."),
        ("max_steps", count(), "Stops the run after this many steps."),
        ("expect", expectation(), "What must hold at the end."),
    ];
    with_one_of(fields(&CASE_KEYS, &["expect"], &keys), &["model", "nodes"])
}

fn expectation() -> Json {
    let stops = [Stop::Done, Stop::Failed, Stop::Limit].map(Stop::name);
    let keys = [
        ("stop", words(stops), "How the run stops; `done` if left out."),
        ("error", text(), "Part of the message with which the run stops."),
        ("model", text(), "The path of the expected graph."),
        ("nodes", defined("nodes"), "The expected graph, whatever its ids."),
        ("count", map_of(count()), "How many nodes each of these types has."),
        ("edges", count(), "How many edges there are."),
        ("findings", items(either([text(), finding()])), "All that `check` finds."),
        (
            "trace",
            either([text(), list_of(list_of(anything()))]),
            "All rows of the trace, or a CSV file of them.",
        ),
        ("steps", count(), "How many rule applications were kept."),
        ("time", float(), "The time of the last event."),
        ("events", count(), "How many events there were."),
        ("variables", map_of(anything()), "Final values by `component.name`."),
        (
            "ignore",
            items(text()),
            "What does not count in the graphs: `Type`, `Type.attribute` or `Type.edge`.",
        ),
        ("ordered", items(text()), "The edges whose order counts, each as `Type.edge`."),
        ("kinds", items(text()), "The kinds of trace row that count."),
        ("within", float(), "How far a number may be from the expected one."),
    ];
    fields(&Vec::from_iter(expectation_keys()), &[], &keys)
}

fn finding() -> Json {
    let keys = [
        ("check", text(), "The check that finds it."),
        ("severity", severity(), "Its severity."),
        ("message", text(), "Part of its message."),
        ("at", text(), "The id of the node that it points to."),
    ];
    fields(&FINDING_KEYS, &["check"], &keys)
}
