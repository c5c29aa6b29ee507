//! The schema of metamodels.

use super::forms::*;
use crate::metamodel::{
    ATTRIBUTE_KEYS, EDGE_KEYS, EXPLORE_KEYS, METAMODEL_KEYS, SIGNATURE_KEYS, SPELLING_KEYS, TIME_KEYS,
    TYPE_KEYS,
};
use crate::view::attributes::{Target, choices};
use crate::view::{EDGE_VIEW_KEYS, NODE_VIEW_KEYS, VIEW_KEYS};
use serde_json::{Value as Json, json};

pub fn file() -> Json {
    let keys = [
        ("name", text(), "The name of the formalism."),
        ("extends", items(text()), "Metamodels whose types and rules become part of this one."),
        ("rules", items(text()), "The rule files that give it meaning."),
        ("types", map_of(node_type()), "Node types by name."),
        enums_key(),
        records_key(),
        ("code", map_of(signature()), "Signatures of the code that models hold."),
        ("time", time(), "Makes it a timed formalism."),
        ("strict", flag(), "Whether a model must pass its checks before it runs or is exported."),
        ("view", picture(), "Graphviz attributes for the whole picture."),
        ("runs_as", text(), "The transformation whose result runs in place of a model."),
        ("explore", exploration(), "How `explore` follows its models."),
        ("export", text(), "The export templates: a bundled name or a path."),
    ];
    let definitions = [("type", value_type()), ("attribute", attribute())];
    document("Graphwright metamodel", fields(&METAMODEL_KEYS, &["name"], &keys), definitions)
}

fn exploration() -> Json {
    let keys = [
        ("rules", items(text()), "Rule files that only `explore` reads."),
        ("program", text(), "The program that it follows unless it is given another."),
        ("choices", items(text()), "The only rules whose ties and unordered matches matter."),
        ("ignore", items(text()), "Attributes that are no part of a state, as `Type.attribute`."),
    ];
    fields(&EXPLORE_KEYS, &[], &keys)
}

fn multiplicity() -> Json {
    either([json!({"type": "integer", "minimum": 0}), matching(r"^(\*|[0-9]+( *\.\. *([0-9]+|\*))?)$")])
}

fn attributes() -> Key {
    ("attributes", map_of(defined("attribute")), "Attributes by name, each a type or a map with `type`.")
}

fn node_type() -> Json {
    let keys = [
        ("abstract", flag(), "Whether it has no nodes of its own."),
        ("extends", items(text()), "Its supertypes."),
        ("count", multiplicity(), "How many nodes of it a model may have, as in `1` or `0..1`."),
        attributes(),
        ("edges", map_of(edge()), "The edges that leave it, by name."),
        ("view", view(&NODE_VIEW_KEYS, Target::Node), "How its nodes are drawn."),
        ("anonymous", flag(), "Whether its nodes are held in place as a list, without ids."),
        ("short", text(), "The key whose value alone can stand for a node that is held in place."),
        ("spellings", map_of(spelling()), "Keys whose text gives several attributes at once, by name."),
    ];
    fields(&TYPE_KEYS, &[], &keys)
}

fn spelling() -> Json {
    let keys = [
        ("pattern", text(), "A regular expression whose named groups are attributes or earlier spellings."),
        ("example", text(), "A text that matches, for error messages."),
    ];
    fields(&SPELLING_KEYS, &["pattern", "example"], &keys)
}

fn attribute() -> Json {
    let keys = [
        ("type", defined("type"), "The type of its values."),
        ("enum", items(text()), "Its possible values, in place of `type`."),
        ("default", anything(), "Its value where none is given."),
        ("required", flag(), "Whether models, and rules that create such an element, must give it."),
        ("from_id", flag(), "Whether this string defaults to the last part of the node's id."),
        ("alias", flag(), "Whether a run calls the node by this string, unless it is empty."),
    ];
    let short = json!({"type": "string", "allOf": [defined("type")]});
    either([short, with_one_of(fields(&ATTRIBUTE_KEYS, &[], &keys), &["type", "enum"])])
}

fn edge() -> Json {
    let keys = [
        ("to", text(), "The type of its targets."),
        ("count", multiplicity(), "Targets for each source, as in `1`, `0..1` or `1..*`."),
        ("incoming", multiplicity(), "Sources for each target, as in `1`, `0..1` or `1..*`."),
        ("contains", flag(), "Whether the source is the one container of the target."),
        ("unique", flag(), "Whether these edges are a set, and not a bag."),
        attributes(),
        ("view", view(&EDGE_VIEW_KEYS, Target::Edge), "How these edges are drawn."),
    ];
    fields(&EDGE_KEYS, &["to"], &keys)
}

fn signature() -> Json {
    let keys = [
        ("scope", map_of(words(["read", "write"])), "The records whose fields are the code's variables."),
        ("arguments", map_of(defined("type")), "Further variables, each with its type."),
        ("result", defined("type"), "The type of the code's value."),
        ("draws", flag(), "Whether the code may draw random numbers; `true` if left out."),
    ];
    fields(&SIGNATURE_KEYS, &[], &keys)
}

fn time() -> Json {
    let attribute = || matching(r"^.+\..+$");
    let keys = [
        ("clock", attribute(), "The float that holds the time, as `Type.attribute`."),
        ("end", attribute(), "The float of the same type that `--until` sets."),
        (
            "events",
            items(text()),
            "The rules that count as events, or the `Type.attribute` that counts them.",
        ),
        ("sample", attribute(), "The float of the same type that `--sample` sets."),
        ("readings", items(attribute()), "A list of labels and a list of floats, which a run also reports."),
        ("variables", items(attribute()), "What a run reports, each as `Type.attribute`."),
    ];
    fields(&TIME_KEYS, &["clock", "end"], &keys)
}

fn graphviz(target: Target) -> Json {
    let (names, what) = target.attributes();
    let property = |name: &'static str| {
        let form = match choices(name) {
            Some(choices) => either([words(choices.split(' ')), matching(r"^$|\$\{")]),
            None => text(),
        };
        (name, described(form, &format!("Graphviz's `{name}` of {what}.")))
    };
    closed(names.map(property).collect(), &[])
}

fn picture() -> Json {
    let keys = [
        ("graph", graphviz(Target::Graph), "Graphviz attributes of the graph."),
        ("node", graphviz(Target::Node), "Graphviz attributes that every node starts with."),
        ("edge", graphviz(Target::Edge), "Graphviz attributes that every edge starts with."),
        ("stacked", flag(), "Whether parts that no edge joins stand under one another."),
        ("lanes", flag(), "Whether an edge that leads back from port to port goes round in a straight lane."),
        ("prepare", text(), "A program that runs on a copy of a model before that is drawn."),
        ("named", map_of(text()), "Programs that `render --view` runs in place of `prepare`, by name."),
        ("rules", items(text()), "Rule files that only these programs use. One may be a transformation."),
    ];
    fields(&VIEW_KEYS, &[], &keys)
}

fn view(names: &[&str], target: Target) -> Json {
    let keys = [
        ("when", text(), "A condition on `self`. The entry counts only where it holds."),
        ("label", text(), "The title, as text with `${expression}` in it."),
        ("details", text(), "Smaller lines under the title."),
        ("hidden", flag(), "Whether it is left out of the picture."),
        ("dot", graphviz(target), "Graphviz attributes."),
        ("cluster", flag(), "Whether it is a frame even when it holds nothing."),
        ("port", words(["in", "out"]), "The end of its container at which the node sits."),
        ("compartment", flag(), "Whether its text is a section of the node that holds it."),
        ("graph", graphviz(Target::Graph), "Graphviz attributes of a picture that shows such a node."),
        ("group", text(), "Nodes with the same text here share a frame."),
        ("nest", flag(), "Whether the target is drawn inside the source."),
        ("inside", flag(), "Whether an arrow between a frame and what it holds stays within the frame."),
    ];
    items(fields(names, &[], &keys))
}
