//! What a class is, which for the kind `class` follows from what it holds.

use crate::node::Node;

/// A restricted kind. A connector counts as a record, since only its use tells them apart.
pub fn role(class: Node<'_>) -> &str {
    let members = class.members();
    let has = |section| members.iter().any(|member| member.section() == section);
    let has_port = |carries| members.iter().any(|member| member.text("carries") == carries);
    match class.text("kind") {
        "connector" => "record",
        "class" if has("state") => "discrete",
        "class" if has("action") && has_port("plain") => "function",
        "class" if has("action") || has("plan") || has_port("message") => "agent",
        "class" if has("part") => "couple",
        "class" if has("equation") || has_port("plain") => "continuous",
        "class" if has_port("event") => "discrete",
        "class" => "record",
        restricted => restricted,
    }
}

/// Whether its instances take part in a system of equations.
pub fn has_unknowns(class: Node<'_>) -> bool {
    let is_continuous = |member: &Node<'_>| {
        matches!(member.section(), "equation" | "value") || member.text("carries") == "plain"
    };
    role(class) == "continuous" || role(class) == "couple" && class.members().iter().any(is_continuous)
}
