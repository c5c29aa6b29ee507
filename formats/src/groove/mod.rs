//! GROOVE grammars, as a metamodel, a rule file and models.

mod control;
mod diagram;
mod expression;
mod graph;
mod host;
mod path;
mod properties;
mod rule;
mod variables;
mod vocabulary;
mod yaml;

use graph::Graph;
use graphwright_engine::text::{
    Diagnostic, Diagnostics, Library, Location, Result, Severity, SourceFile, has_ending,
};
use graphwright_engine::{Content, Formalism};
use indexmap::IndexMap;
use properties::Properties;
use serde_json::{Map, Value as Json, json};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use vocabulary::Vocabulary;

const METAMODEL: &str = "metamodel.yaml";
const RULES: &str = "rules.yaml";
const MAX_PACKAGE_DEPTH: usize = 16;

/// GROOVE's ints wrap around, and its attributes are sets.
const DATA_FUNCTIONS: &str = "\
fn int32(n) { ((n + 2147483648) & 4294967295) - 2147483648 }
fn excluding(items, item) {
  let result = items;
  if item in result { result.remove(result.index_of(item)); }
  result
}
fn including(items, item) {
  let result = items;
  if !(item in result) { result.push(item); result.sort(); }
  result
}
";

pub fn is_grammar(path: &Path) -> bool {
    has_ending(path, &["gps"])
}

fn refused(feature: &str) -> Diagnostic {
    Diagnostic::new(format!("{feature} cannot be translated"))
        .with_hint("docs/formats.md lists what is read of a GROOVE grammar")
}

/// A translated grammar.
pub struct Grammar {
    folder: PathBuf,
    /// Names and texts: the metamodel, the rules and then the start graphs.
    pub files: Vec<(String, String)>,
    pub warnings: Vec<Diagnostic>,
}

impl Grammar {
    /// With these start graphs and rules or, where none is named, with those that the grammar enables.
    pub fn read(
        folder: &Path,
        starts: &[String],
        only: &[String],
        library: &Library,
    ) -> Result<Self, Diagnostics> {
        let (mut paths, mut vocabulary) = (BTreeMap::new(), Vocabulary::default());
        list(folder, "", 0, &mut paths)?;
        let mut properties = Properties::read(folder, library)?;
        let names = |ending: &'static str| paths.keys().filter_map(move |it| it.strip_suffix(ending));
        let find = |name: &str, what: &str, ending: &'static str| {
            let missing = || {
                Diagnostic::new(format!("{} has no {what} `{name}`", folder.display()))
                    .suggesting(name, names(ending))
            };
            paths.get(&format!("{name}{ending}")).ok_or_else(missing)
        };
        let read = |name: &str, what: &str, ending| Graph::read(find(name, what, ending)?, library);
        for name in &properties.type_graphs {
            vocabulary.add_type_graph(&read(name, "type graph", ".gty")?)?;
        }
        let mut models = Vec::new();
        let starts = match (starts, &properties.start[..]) {
            ([], []) => names(".gst").find(|it| *it == "start").map(String::from).into_iter().collect(),
            ([], [_, _, ..]) => {
                return Err(refused("a union of start graphs").with_hint("choose one with `--start`").into());
            }
            ([], named) | (named, _) => named.to_vec(),
        };
        for name in &starts {
            let nodes =
                host::nodes(&read(name, "graph", ".gst")?, properties.parallel_edges, &mut vocabulary)?;
            let file = format!(
                "{name}{}.yaml",
                if matches!(&**name, "metamodel" | "rules") { ".model" } else { "" }
            );
            models.push((file, json!({"metamodel": METAMODEL, "nodes": nodes})));
        }
        let (mut graphs, mut callable) = (IndexMap::new(), Vec::new());
        for name in if only.is_empty() {
            names(".gpr").collect::<Vec<_>>()
        } else {
            only.iter().map(|it| &**it).collect()
        } {
            let graph = read(name, "rule", ".gpr")?;
            let is_disabled =
                graph.property("enabled") == Some("false") || properties.disabled.iter().any(|it| it == name);
            if !is_disabled || !only.is_empty() {
                let (foreign, mut name) = (name, crate::values::name(name));
                while graphs.contains_key(&name) || matches!(&*name, "main" | "checkpoint") {
                    name.push('_');
                }
                // In GROOVE, only a rule without a priority can be called by name.
                callable.extend(
                    graph.property("priority").is_none_or(|it| it == "0").then(|| (foreign, name.clone())),
                );
                graphs.insert(name, graph);
            }
        }
        let control = properties.control.as_ref().filter(|_| only.is_empty()).map(|name| {
            let file = library.read(&Location::Disk(find(name, "control program", ".gcp")?.clone()))?;
            control::program(&file, &callable.iter().map(|it| (it.0, &*it.1)).collect())
        });
        let control = control.transpose()?;
        let (mut rules, has_priorities) = rule_file(&graphs, &properties, &mut vocabulary)?;
        let name = crate::values::name(&folder.file_stem().unwrap_or_default().to_string_lossy());
        let mut metamodel =
            json!({"name": name, "rules": [RULES], "types": vocabulary.types(properties.parallel_edges)});
        // The functions for regular expressions go through edges in turn, but only ask which nodes they reach.
        if !vocabulary.functions.is_empty() {
            let edges = |(name, ty): (&String, &Json)| {
                ty["edges"]
                    .as_object()
                    .into_iter()
                    .flat_map(Map::keys)
                    .map(|edge| format!("{name}.{edge}"))
                    .collect::<Vec<_>>()
            };
            let all: Json = metamodel["types"].as_object().into_iter().flatten().flat_map(edges).collect();
            metamodel["explore"]["ignore"] = all;
        }
        if has_priorities || control.is_some() {
            metamodel["explore"]["program"] = "main".into();
        }
        if let Some(steps) = control {
            rules["programs"]["main"] = steps;
        }
        let files = [(METAMODEL.into(), metamodel), (RULES.into(), rules)].into_iter().chain(models);
        properties.warnings.iter_mut().for_each(|it| it.severity = Severity::Warning);
        let files = files.map(|(name, json)| (name, yaml::text(&json))).collect();
        Ok(Self { folder: folder.into(), files, warnings: properties.warnings })
    }

    /// Loads the files as if they were in the grammar's folder: the first start graph or, without one, the metamodel.
    pub fn open(
        &self,
        extra_rules: &[PathBuf],
        library: Library,
    ) -> Result<(Formalism, Content), Diagnostics> {
        // Each is where the others will look for it.
        let place = |name: &str| Location::Disk(self.folder.join(METAMODEL)).sibling(name);
        let copies = self.files.iter().map(|(name, text)| {
            (place(name), SourceFile::new(self.folder.join(name).display().to_string(), text))
        });
        let first = self.files.get(2).map_or(METAMODEL, |it| &it.0);
        Formalism::open(place(first).path(), extra_rules, &library.with_copies(copies))
    }
}

/// The files of a grammar, by their qualified names.
fn list(folder: &Path, package: &str, depth: usize, paths: &mut BTreeMap<String, PathBuf>) -> Result<()> {
    let unreadable = |error| Diagnostic::new(format!("cannot read the folder {}: {error}", folder.display()));
    for entry in folder.read_dir().map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') {
        } else if !entry.path().is_dir() {
            paths.insert(format!("{package}{name}"), entry.path());
        } else if depth < MAX_PACKAGE_DEPTH {
            list(&entry.path(), &format!("{package}{name}."), depth + 1, paths)?;
        } else {
            return Err(refused(&format!("so deep a folder as {}", folder.display())));
        }
    }
    Ok(())
}

/// The rule file, and whether its rules differ in priority.
fn rule_file(
    graphs: &IndexMap<String, Graph>,
    properties: &Properties,
    vocabulary: &mut Vocabulary,
) -> Result<(Json, bool), Diagnostics> {
    let translate = |graph, vocabulary: &mut Vocabulary| -> Result<Vec<_>> {
        let instances = variables::instances(graph, !properties.type_graphs.is_empty(), vocabulary)?;
        instances
            .into_iter()
            .map(|(ending, it)| Ok((ending, rule::translate(&it, properties, vocabulary)?)))
            .collect()
    };
    // Wildcards, variables and the sort of a field depend on the labels of all rules.
    let mut known = None;
    while known.replace(vocabulary.size()) != Some(vocabulary.size()) {
        graphs.values().for_each(|graph| _ = translate(graph, vocabulary));
    }
    vocabulary.functions.clear();
    let (mut rules, mut programs, mut errors) = (Map::new(), Map::new(), Diagnostics::default());
    let mut ranks = BTreeMap::<i64, Vec<_>>::new();
    for (name, graph) in graphs {
        let instances = errors.keep(translate(graph, vocabulary)).unwrap_or_default();
        let priority = graph.property("priority").unwrap_or("0").parse();
        let priority =
            priority.map_err(|_| graph.span.error("the priority of this rule is no whole number"))?;
        let mut names = Vec::new();
        for (ending, rule) in instances {
            let mut own = format!("{name}{ending}");
            while !ending.is_empty() && (graphs.contains_key(&own) || rules.contains_key(&own)) {
                own.push('_');
            }
            match graph.property("actionRole") {
                None if !rule.changes && priority == 0 => {}
                Some("condition") => {}
                None | Some("transformer") => ranks.entry(priority).or_default().push(own.clone()),
                Some(role) => return Err(refused(&format!("the role `{role}`")).at(&graph.span).into()),
            }
            rules.insert(own.clone(), with_unused_marked(rule.json));
            names.extend((own != *name).then_some(own));
        }
        if !names.is_empty() {
            programs.insert(name.clone(), json!({"any": names}));
        }
    }
    errors.finish()?;
    let mut file = json!({"metamodel": METAMODEL});
    let mut functions =
        String::from(if vocabulary.has_attributes() || json!(rules).to_string().contains("int32(") {
            DATA_FUNCTIONS
        } else {
            ""
        });
    functions.extend(
        vocabulary.functions.iter().map(|(name, body)| format!("fn {name}(nodes) {{\n  {body}\n}}\n")),
    );
    if !functions.is_empty() {
        file["functions"] = functions.into();
    }
    file["rules"] = rules.into();
    file["programs"] = programs.into();
    let choices: Vec<_> = ranks.values().rev().map(|names| json!({"any": names})).collect();
    match &choices[..] {
        [] => {}
        [choice] => file["programs"]["main"] = json!({"repeat": choice}),
        _ => file["programs"]["main"] = json!({"repeat": {"first": choices}}),
    }
    Ok((file, choices.len() > 1))
}

/// A variable that a rule mentions once gets a `_`, so that it causes no warning.
fn with_unused_marked(mut rule: Json) -> Json {
    fn rename(json: &mut Json, replace: &mut dyn FnMut(&str) -> Option<String>) {
        match json {
            Json::String(code) => *code = yaml::with_words(code, replace),
            Json::Array(items) => items.iter_mut().for_each(|it| rename(it, replace)),
            Json::Object(entries) => {
                entries.values_mut().for_each(|it| rename(it, replace));
                *entries = std::mem::take(entries)
                    .into_iter()
                    .map(|(key, it)| (replace(&key).unwrap_or(key), it))
                    .collect();
            }
            _ => {}
        }
    }
    let mut counts = IndexMap::<String, usize>::new();
    rename(&mut rule, &mut |word| {
        if vocabulary::is_variable(word) {
            *counts.entry(word.into()).or_default() += 1;
        }
        None
    });
    rename(&mut rule, &mut |word| (counts.get(word) == Some(&1)).then(|| format!("_{word}")));
    rule
}
