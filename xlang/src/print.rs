//! Writes the classes of a model's own file as X text.

use crate::node::Node;
use crate::syntax::parse_file;
use graphwright_engine::model::Model;
use graphwright_engine::text::{Diagnostic, Diagnostics, SourceFile};

pub fn print(model: &Model) -> Result<String, Diagnostics> {
    let is_own = |class: &Node<'_>| !class.flag("imported") && class.holder().is_none();
    let (classes, mut printer): (Vec<_>, _) =
        (Node::all_of(model, "Class").filter(is_own).collect(), Printer::default());
    if let Some(package) = classes.first().map(|class| class.text("within")).filter(|name| !name.is_empty()) {
        printer.line(&format!("within {package};"));
    }
    for class in classes {
        if !printer.text.is_empty() {
            printer.text.push('\n');
        }
        printer.item(class);
        printer.comments(class.text("afterword"));
    }
    // A model that was not read from text may have any string as a name or an expression.
    match parse_file(&SourceFile::new("<X text>", printer.text.as_str())) {
        Ok(_) => Ok(printer.text),
        Err(Diagnostics(errors)) => {
            let heading = Diagnostic::new("this model cannot be written as X text");
            Err(Diagnostics([heading].into_iter().chain(errors).collect()))
        }
    }
}

#[derive(Default)]
struct Printer {
    text: String,
    depth: usize,
}

impl Printer {
    fn line(&mut self, line: &str) {
        self.text.extend(std::iter::repeat_n("  ", self.depth.min(100)).chain([line, "\n"]));
    }

    /// A comment of several lines keeps its own layout.
    fn comments(&mut self, mut comments: &str) {
        while !comments.is_empty() {
            let closed =
                comments.strip_prefix("/*").and_then(|rest| rest.find("*/")).map_or(0, |end| end + 2);
            let end = comments[closed..].find('\n').map_or(comments.len(), |length| closed + length);
            self.line(&comments[..end]);
            comments = comments[end..].trim_start();
        }
    }

    fn indented(&mut self, print: impl FnOnce(&mut Self)) {
        self.depth += 1;
        crate::deep(|| print(self));
        self.depth -= 1;
    }

    fn items(&mut self, items: Vec<Node<'_>>) {
        self.indented(|printer| items.into_iter().for_each(|item| printer.item(item)));
    }

    fn first_line(&mut self, item: Node<'_>, text: &str) {
        self.comments(item.text("comment"));
        let (remark, more) = match item.text("remark") {
            remark if remark.starts_with("/*") => (remark, ""),
            remark => remark.split_once('\n').unwrap_or((remark, "")),
        };
        self.line(format!("{text}  {remark}").trim_end());
        self.comments(more);
    }

    fn item(&mut self, item: Node<'_>) {
        match item.kind() {
            "Class" if item.text("kind") == "enum" => return self.literals(item),
            "If" => {
                self.comments(item.text("comment"));
                for (position, branch) in item.all("body").into_iter().enumerate() {
                    let word = if position == 0 { "if" } else { "elseif" };
                    let test = branch.source("condition").map(|test| format!("{word} {} then", test.text));
                    self.first_line(branch, test.as_deref().unwrap_or("else"));
                    self.items(branch.all("body"));
                }
            }
            "Class" => {
                self.first_line(item, &heading(item));
                self.members(item);
            }
            "State" | "Plan" | "Handler" | "While" | "For" => {
                self.first_line(item, &heading(item));
                self.items(item.all("body"));
                if item.one("out").is_some() {
                    self.line("out");
                    self.items(item.all("out"));
                }
            }
            _ => return self.first_line(item, &format!("{};", heading(item))),
        }
        self.indented(|printer| printer.comments(item.text("closing")));
        self.line("end;");
    }

    fn members(&mut self, class: Node<'_>) {
        let mut current = "";
        for member in class.all("body") {
            let section = member.section();
            if section == "plan" {
                self.item(member);
                current = section;
                continue;
            }
            if !section.is_empty() && section != current {
                self.line(&format!("{section}:"));
                current = section;
            }
            self.items(vec![member]);
        }
    }

    fn literals(&mut self, class: Node<'_>) {
        let literals = class.all("body");
        if literals.iter().all(|literal| literal.text("comment").is_empty()) {
            let names: Vec<_> = literals.iter().map(|literal| literal.name()).collect();
            return self.first_line(class, &format!("{} {{{}}}", heading(class), names.join(", ")));
        }
        self.comments(class.text("comment"));
        self.line(&format!("{} {{", heading(class)));
        for (position, literal) in literals.iter().enumerate() {
            let comma = if position + 1 < literals.len() { "," } else { "" };
            self.indented(|printer| printer.first_line(*literal, &format!("{}{comma}", literal.name())));
        }
        self.line(format!("}}  {}", class.text("remark")).trim_end());
    }
}

/// The first line of an item, without its `;`.
pub fn heading(item: Node<'_>) -> String {
    let around = |before: &str, attribute, after: &str| {
        item.source(attribute).map(|source| [before, &source.text, after].concat()).unwrap_or_default()
    };
    let source = |attribute| around("", attribute, "");
    let word = |attribute| if item.flag(attribute) { format!("{attribute} ") } else { String::new() };
    let modifiers: Vec<_> = item.all("modifiers").into_iter().map(heading).collect();
    let modifiers = if modifiers.is_empty() { String::new() } else { format!("({})", modifiers.join(", ")) };
    let end = |part, index, port| match item.text(part) {
        "" => item.text(port).to_string(),
        part => format!("{part}{}.{}", around("[", index, "]"), item.text(port)),
    };
    match item.kind() {
        "Class" => format!("{}{} {}", word("partial"), item.text("kind"), item.name()),
        "Import" if item.text("alias").is_empty() => format!("import {}", item.text("path")),
        "Import" => format!("import {} as {}", item.text("path"), item.text("alias")),
        "Extends" => format!("extends {}{modifiers}", source("type")),
        "Modifier" => format!("{} = {}", item.name(), source("value")),
        "Parameter" | "Value" | "Port" | "Part" | "Local" => {
            let words = [item.text("carries"), item.text("direction")].into_iter();
            let words: String = words
                .filter(|word| !["", "plain", "none"].contains(word))
                .flat_map(|word| [word, " "])
                .collect();
            let (size, value) = (around("[", "size", "]"), around(" = ", "value", ""));
            format!("{words}{}{} {}{size}{modifiers}{value}", word("flow"), source("type"), item.name())
        }
        "State" => format!("{}state {}", word("initial"), item.name()),
        "Plan" => format!("plan {}", item.name()),
        "Handler" => match item.text("trigger") {
            "condition" => format!("when {} then", source("condition")),
            trigger => format!("when {trigger}({}) then", item.texts("ports").join(", ")),
        },
        "Connection" => {
            let (from, to) =
                (end("source", "source_index", "source_port"), end("target", "target_index", "target_port"));
            format!("connect({from}, {to})")
        }
        "Equation" => format!("{} = {}", source("left"), source("right")),
        "Assignment" => format!("{} = {}", source("target"), source("value")),
        "Call" => source("value"),
        "While" => format!("while {} loop", source("condition")),
        "For" => format!("for {} in {} loop", item.text("variable"), source("range")),
        other => other.to_lowercase(),
    }
}
