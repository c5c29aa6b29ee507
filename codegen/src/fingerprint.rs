//! Tells whether templates implement the rules that a formalism has now.

use graphwright_engine::Formalism;
use graphwright_engine::text::yaml::{Document, Node};
use graphwright_engine::text::{Diagnostic, Result, Severity};
use indexmap::IndexMap;
use sha2::{Digest, Sha256};

/// The entry that stands for the types, code signatures and time of the metamodel.
const METAMODEL: &str = "(metamodel)";
/// The entry for the functions and parameters that may change the meaning of inherited rules.
const OVERRIDES: &str = "(overrides)";

/// A short hash, in hexadecimal.
pub(crate) fn digest(text: &str) -> String {
    Sha256::digest(text).iter().take(8).map(|byte| format!("{byte:02x}")).collect()
}

/// A hash of each rule and program, and of the metamodel. Layout, comments, `doc` and `view` do
/// not count.
pub fn fingerprints(formalism: &Formalism) -> IndexMap<String, String> {
    definitions(formalism, &[]).into_iter().map(|(name, (_, fingerprint))| (name, fingerprint)).collect()
}

/// Each fingerprint with the place of its definition. What the `bases` have is left out.
fn definitions<'a>(formalism: &'a Formalism, bases: &[Formalism]) -> IndexMap<String, (Node<'a>, String)> {
    let inherited =
        bases.iter().flat_map(|base| base.metamodel.documents.iter().chain(&base.rules.documents));
    let inherited: Vec<_> = inherited.map(|document| document.location.canonical()).collect();
    let is_own = |document: &Document| !inherited.contains(&document.location.canonical());
    let mut definitions = IndexMap::new();
    let mut text = String::new();
    for root in formalism.metamodel.documents.iter().filter(|it| is_own(it)).map(|document| document.root()) {
        let sections = ["types", "enums", "records", "code", "time"].map(|key| root.get(key));
        sections.into_iter().flatten().for_each(|section| spell(section, "", &mut text));
        definitions.insert(METAMODEL.into(), (root, digest(&text)));
    }
    let (rules, roots) =
        (&formalism.rules, || formalism.rules.documents.iter().map(|document| document.root()));
    let sections = roots().flat_map(|root| [root.get("rules"), root.get("programs")]).flatten();
    let mut functions = functions_of_rules(&roots().collect::<Vec<_>>());
    functions.retain(|functions| is_own(functions.document));
    let mut inherited_text = String::new();
    for (key, definition) in sections.flat_map(Node::pairs) {
        if !is_own(key.document) {
            spell(definition, "", &mut inherited_text);
            continue;
        }
        let mut text = String::new();
        spell(definition, "", &mut text);
        // A function or a parameter changes the meaning of the words that it takes over.
        let words: Vec<_> = words(&text).map(String::from).collect();
        text.extend(words.iter().filter(|word| rules.parameters.contains_key(*word)).map(String::as_str));
        if words.iter().any(|word| rules.functions.defines(word)) {
            functions.iter().for_each(|&functions| spell(functions, "", &mut text));
        }
        definitions.insert(key.scalar().unwrap_or("").into(), (key, digest(&text)));
    }
    if let Some(last) = roots().next_back().filter(|_| !bases.is_empty()) {
        let parameters = roots().filter(|root| is_own(root.document)).filter_map(|root| root.get("params"));
        let names = parameters.flat_map(Node::pairs).filter_map(|(name, _)| name.scalar());
        let mut text: String =
            names.filter(|name| words(&inherited_text).any(|word| word == *name)).collect();
        functions.iter().for_each(|&functions| spell(functions, "", &mut text));
        definitions.insert(OVERRIDES.into(), (last, digest(&text)));
    }
    definitions
}

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The `functions` of the rule files, but not those of a file that serves only checks and views.
fn functions_of_rules<'a>(files: &[Node<'a>]) -> Vec<Node<'a>> {
    let (mut code, mut counts) = (String::new(), vec![false; files.len()]);
    let is_needed = |file: Node<'_>, code: &str| {
        let own = words(file.get("functions").and_then(Node::scalar).unwrap_or(""));
        let mut defined = own.clone().zip(own.skip(1)).filter(|(keyword, _)| *keyword == "fn");
        file.get("rules").or(file.get("programs")).is_some()
            || defined.any(|(_, name)| code.split('(').any(|before| words(before).last() == Some(name)))
    };
    while let Some(at) = (0..files.len()).find(|&at| !counts[at] && is_needed(files[at], &code)) {
        counts[at] = true;
        let sections = ["rules", "programs", "functions"].map(|key| files[at].get(key));
        sections.into_iter().flatten().for_each(|section| spell(section, "", &mut code));
    }
    files.iter().zip(counts).filter_map(|(file, counts)| file.get("functions").filter(|_| counts)).collect()
}

/// Writes out what the value of `key` means.
fn spell(node: Node<'_>, key: &str, text: &mut String) {
    if let Some(scalar) = node.scalar() {
        let lines: Vec<_> = scalar.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        return text.push_str(&format!("<{}>", lines.join("\n")));
    }
    text.push('(');
    // Here the keys are names that the user chose.
    let lists_names = matches!(key, "attributes" | "edges");
    for (key, value) in node.pairs().map(|(key, value)| (key.scalar().unwrap_or(""), value)) {
        if lists_names || !matches!(key, "doc" | "view") {
            text.push_str(key);
            spell(value, key, text);
        }
    }
    node.items().filter(|_| node.is_list()).for_each(|item| spell(item, "", text));
    text.push(')');
}

/// Refuses a formalism whose definitions, beyond those of its `bases`, are not those that
/// `implemented` lists. That is only a warning, as the rules can be exported without templates.
pub(crate) fn confirm(formalism: &Formalism, bases: &[Formalism], implemented: Node<'_>) -> Result<()> {
    let (actual, mut differences, mut place) = (definitions(formalism, bases), Vec::new(), None);
    for (name, (key, fingerprint)) in &actual {
        match implemented.get(name).and_then(Node::scalar) {
            Some(stated) if stated == fingerprint => continue,
            Some(_) => {
                differences.push(format!("`{name}` has been edited (its fingerprint is now {fingerprint})"))
            }
            None => differences.push(format!("`{name}` has been added (its fingerprint is {fingerprint})")),
        }
        place.get_or_insert(key.span());
    }
    let stated = implemented.pairs().filter_map(|(name, _)| name.scalar());
    differences.extend(
        stated.filter(|name| !actual.contains_key(*name)).map(|name| format!("`{name}` has been removed")),
    );
    if differences.is_empty() {
        return Ok(());
    }
    let message = "the export templates implement other rules than these, so the export comes from the rules";
    let mut error =
        Diagnostic::new(message).at(&place.unwrap_or_else(|| implemented.span())).with_hint(format!(
            "for the faster program that templates give, change them to match, and then `implements` in {}",
            implemented.span().file.name
        ));
    (error.notes, error.severity) = (differences, Severity::Warning);
    Err(error)
}
