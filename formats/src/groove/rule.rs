//! The diagram of a rule as a rule.

use super::diagram::{Diagram, Edge, Level, Link, Role, Shape};
use super::graph::Graph;
use super::path::Path;
use super::properties::Properties;
use super::refused;
use super::vocabulary::{Kind, TOP, Vocabulary};
use graphwright_engine::text::Result;
use indexmap::{IndexMap, IndexSet};
use serde_json::{Map, Value as Json, json};

/// The code of each value node that has a value.
type Values = IndexMap<usize, String>;

/// A pattern with its conditions.
#[derive(Clone, Default)]
struct Clause {
    paths: Vec<String>,
    lets: Map<String, Json>,
    tests: Vec<String>,
    unless: Vec<Json>,
    require: Vec<Json>,
}

impl Clause {
    fn json(&self) -> Json {
        let mut json = json!({});
        set(&mut json, "match", self.paths.join("\n"));
        if !self.paths.is_empty() {
            json["injective"] = json!(false);
        }
        set(&mut json, "let", self.lets.clone());
        set(&mut json, "where", self.tests.join(" && "));
        set(&mut json, "unless", self.unless.clone());
        set(&mut json, "require", self.require.clone());
        json
    }
}

/// Leaves out what is empty.
fn set(map: &mut Json, key: &str, value: impl Into<Json>) {
    let value = value.into();
    if value != "" && value != json!([]) && value != json!({}) {
        map[key] = value;
    }
}

fn forbidden(path: String, test: String) -> Json {
    Clause { paths: vec![path], tests: vec![test], ..Clause::default() }.json()
}

pub struct Rule {
    pub json: Json,
    pub changes: bool,
}

pub fn translate(graph: &Graph, properties: &Properties, vocabulary: &mut Vocabulary) -> Result<Rule> {
    let diagram = Diagram::read(graph, vocabulary)?;
    let injective = properties.injective || graph.property("injective") == Some("true");
    let mut writer = Writer { graph, diagram: &diagram, properties, injective, vocabulary };
    writer.check()?;
    let (changes, mut json) = (writer.changes(None), writer.rewrite(None, &Values::new())?);
    if properties.dpo && changes {
        json["semantics"] = json!("dpo");
    }
    Ok(Rule { json, changes })
}

struct Writer<'a> {
    graph: &'a Graph,
    diagram: &'a Diagram<'a>,
    properties: &'a Properties,
    injective: bool,
    vocabulary: &'a mut Vocabulary,
}

impl<'a> Writer<'a> {
    fn objects(&self, level: Level, keep: impl Fn(Role) -> bool) -> Vec<usize> {
        let nodes = self.diagram.nodes.iter().enumerate();
        nodes
            .filter(|(_, it)| it.shape == Shape::Object && it.level == level && keep(it.role))
            .map(|it| it.0)
            .collect()
    }

    fn edges(&self, keep: impl Fn(&Edge<'_>) -> bool) -> Vec<&'a Edge<'a>> {
        self.diagram.edges.iter().filter(|it| keep(it)).collect()
    }

    /// The edges in a role that have the label of this one.
    fn namesakes(&self, name: &str, role: impl Fn(Role) -> bool) -> Vec<&'a Edge<'a>> {
        self.edges(|it| {
            role(it.role) && matches!(&it.link, Link::Edge(own) | Link::Attribute(own) if own == name)
        })
    }

    fn mergers(&self) -> Vec<&'a Edge<'a>> {
        self.edges(|it| matches!(it.link, Link::Merger))
    }

    fn quantifiers(&self, level: Level) -> Vec<usize> {
        let diagram = self.diagram;
        (0..diagram.nodes.len())
            .filter(|&it| diagram.is_quantifier(it) && diagram.nodes[it].level == level)
            .collect()
    }

    fn type_of(&self, node: usize) -> &'a str {
        self.diagram.nodes[node].ty.as_deref().unwrap_or(TOP)
    }

    fn is_new(&self, node: usize) -> bool {
        self.diagram.nodes[node].role.creates()
    }

    /// Whether this level, or one in it, changes the graph.
    fn changes(&self, level: Level) -> bool {
        let nodes = self.diagram.nodes.iter().map(|it| (it.role, it.level));
        let mut all = nodes.chain(self.diagram.edges.iter().map(|it| (it.role, it.level)));
        all.any(|(role, own)| (role == Role::Eraser || role.creates()) && self.diagram.is_within(own, level))
    }

    /// Refuses the combinations in which a step here would differ from GROOVE's.
    fn check(&self) -> Result<()> {
        let (diagram, properties, mergers) = (self.diagram, self.properties, self.mergers());
        for (index, node) in diagram.nodes.iter().enumerate().take(self.graph.nodes.len()) {
            let is_inner = node.level.is_some();
            let feature = match node.shape {
                Shape::Forall { .. } | Shape::Exists if properties.dpo => "a quantifier under DPO",
                Shape::Exists if self.changes(Some(index)) => {
                    "an existential quantifier that changes the graph"
                }
                Shape::Exists if is_inner && self.quantifiers(node.level).len() > 1 => {
                    "a choice of quantifiers"
                }
                Shape::Object if node.role == Role::Eraser && properties.check_dangling && is_inner => {
                    "`checkDangling` under a quantifier"
                }
                Shape::Object
                    if node.role == Role::Eraser
                        && (properties.check_dangling || properties.dpo)
                        && self.vocabulary.has_attributes() =>
                {
                    "a check for dangling attributes"
                }
                Shape::Object
                    if node.role == Role::Eraser
                        && properties.check_dangling
                        && properties.parallel_edges =>
                {
                    "`checkDangling` with parallel edges"
                }
                _ => continue,
            };
            return Err(refused(feature).at(&self.graph.nodes[index]));
        }
        let erases = diagram.edges.iter().any(|it| it.role == Role::Eraser);
        for edge in &diagram.edges {
            let is_exact = |node: usize| {
                diagram.nodes[node].is_sharp || !self.vocabulary.has_subtypes(self.type_of(node))
            };
            let feature = match &edge.link {
                Link::Merger if self.is_new(edge.from) || self.is_new(edge.to) => "a merger with a new node",
                Link::Merger
                    if self.type_of(edge.from) != self.type_of(edge.to)
                        || !is_exact(edge.from)
                        || !is_exact(edge.to) =>
                {
                    "a merger of nodes whose types may differ"
                }
                Link::Merger if self.vocabulary.has_attributes() => "a merger in a grammar with attributes",
                Link::Merger if properties.parallel_edges => "a merger with parallel edges",
                Link::Merger if erases && (mergers.len() > 2 || !self.quantifiers(None).is_empty()) => {
                    "erasers beside several mergers, or beside a merger and a quantifier"
                }
                Link::Attribute(_) if properties.parallel_edges => "an attribute with parallel edges",
                Link::Path { path, holds: true }
                    if properties.dpo && erases && !matches!(path, Path::Empty) =>
                {
                    "a regular expression beside an eraser under DPO"
                }
                Link::Edge(name) if edge.role == Role::Eraser && !properties.parallel_edges => {
                    let may_restore = |it: &&Edge<'_>| {
                        !self.is_new(it.from) && !self.is_new(it.to) && it.level.or(edge.level).is_some()
                    };
                    if !self.namesakes(name, Role::creates).iter().any(may_restore) {
                        continue;
                    }
                    "erasing and creating one label under a quantifier"
                }
                _ => continue,
            };
            return Err(edge.label.refused(feature));
        }
        Ok(())
    }

    /// The variable of a node in a pattern. An embargo cannot use that of a node which is yet to be made.
    fn variable(&self, node: usize) -> String {
        format!("{}{node}", if self.is_new(node) { "m" } else { "n" })
    }

    fn edge_variable(&self, edge: &Edge<'_>) -> String {
        format!("e{}", self.diagram.edges.iter().take_while(|it| !std::ptr::eq(*it, edge)).count())
    }

    /// An edge of an erased node goes with it, unless DPO asks for it by name.
    fn is_deleted_by_name(&self, edge: &Edge<'_>) -> bool {
        let dangles = [edge.from, edge.to].iter().any(|&it| self.diagram.nodes[it].role == Role::Eraser);
        edge.role == Role::Eraser && (!dangles || self.properties.dpo || !self.mergers().is_empty())
    }

    /// The pattern of some nodes and edges of a level, whose values are added to `values`.
    fn pattern(
        &mut self,
        level: Level,
        nodes: &[usize],
        edges: &[&'a Edge<'a>],
        values: &mut Values,
    ) -> Result<Clause> {
        let (mut clause, mut pending) = (Clause::default(), Vec::new());
        let levels = self.diagram.outwards(level).map(Some).chain([None]);
        let mut others: Vec<_> = levels.flat_map(|it| self.objects(it, Role::is_matched)).collect();
        others.retain(|it| self.injective && !nodes.contains(it));
        for &node in nodes {
            let (name, ty) = (self.variable(node), self.type_of(node));
            clause.paths.push(format!("({name}:{ty})"));
            clause
                .tests
                .extend(self.diagram.nodes[node].is_sharp.then(|| format!("type_of({name}) == \"{ty}\"")));
            clause.tests.extend(others.iter().map(|&other| format!("{name} != {}", self.variable(other))));
            others.extend(self.injective.then_some(node));
        }
        let mut parallels: Vec<(&str, &Edge<'_>)> = Vec::new();
        for &edge in edges {
            let (from, to) = (self.variable(edge.from), self.variable(edge.to));
            match &edge.link {
                Link::Edge(name) => {
                    if self.injective && self.properties.parallel_edges && edge.role.is_matched() {
                        if parallels.iter().any(|it| (it.0, it.1.from, it.1.to) == (name, edge.from, edge.to))
                        {
                            return Err(edge.label.refused("an injective match of parallel edges"));
                        }
                        parallels.push((name, edge));
                    }
                    let own =
                        if self.is_deleted_by_name(edge) { self.edge_variable(edge) } else { String::new() };
                    clause.paths.push(format!("({from})-[{own}:{name}]->({to})"));
                }
                Link::Path { path: Path::Empty, holds } => {
                    clause.tests.push(format!("{from} {} {to}", if *holds { "==" } else { "!=" }));
                }
                Link::Merger => clause.tests.push(format!("{from} == {to}")),
                Link::Path { path: Path::Step(name), .. } => {
                    clause
                        .unless
                        .push(json!({"match": format!("({from})-[:{name}]->({to})"), "injective": false}));
                }
                Link::Path { path, holds } => {
                    let test = format!("{to} in {}", path.code(&format!("[{from}]"), false, self.vocabulary));
                    clause.tests.push(if *holds { test } else { format!("!({test})") });
                }
                _ => pending.push(edge),
            }
        }
        // Calculations come as early as they can, so that an attribute is tested and not gone through.
        pending.sort_by_key(|it| (matches!(it.link, Link::Count), matches!(it.link, Link::Attribute(_))));
        while let Some(first) = pending.first() {
            let is_ready = |it: &&Edge<'_>| !matches!(&it.link, Link::Equals(term) if term.reads.iter().any(|it| !values.contains_key(it)));
            let ready = pending
                .iter()
                .position(is_ready)
                .ok_or_else(|| first.label.refused("a value that nothing binds"))?;
            let edge = pending.remove(ready);
            self.bind(edge, &mut clause, values)?;
        }
        Ok(clause)
    }

    /// Gives the target of the edge its value or, if it has one, tests that.
    fn bind(&mut self, edge: &Edge<'_>, clause: &mut Clause, values: &mut Values) -> Result<()> {
        let (name, known) = (format!("v{}", edge.to), values.get(&edge.to).cloned());
        let target = &self.diagram.nodes[edge.to];
        let is_constant = matches!(&edge.link, Link::Equals(term) if term.reads.is_empty());
        if known.is_none()
            && !is_constant
            && (target.level != edge.level || target.role.is_matched() != edge.role.is_matched())
        {
            return Err(edge.label.refused("a value that is bound only in an embargo or a quantifier"));
        }
        let definition = match &edge.link {
            Link::Attribute(attribute) => {
                let list = format!("{}.{attribute}", self.variable(edge.from));
                if let Some(known) = known {
                    let test = format!("{known} in {list}");
                    clause.tests.extend((!clause.tests.contains(&test)).then_some(test));
                    return Ok(());
                }
                json!({"in": list})
            }
            Link::Equals(term) => {
                let code = super::yaml::with_words(&term.code, |word| {
                    values.get(&word.strip_prefix('v')?.parse::<usize>().ok()?).cloned()
                });
                match known {
                    Some(known) if known == "true" => clause.tests.push(code),
                    Some(known) => clause.tests.push(format!("{code} == {known}")),
                    None if is_constant => _ = values.insert(edge.to, code),
                    None => {
                        clause.lets.insert(name.clone(), code.into());
                        values.insert(edge.to, name);
                    }
                }
                return Ok(());
            }
            _ => {
                let mut counted = self.premise(Some(edge.from), &mut values.clone())?.json();
                counted["count"] = counted
                    .as_object_mut()
                    .and_then(|it| it.shift_remove("match"))
                    .ok_or_else(|| edge.label.refused("a count of values alone"))?;
                if let Some(known) = known {
                    let count = format!("count{}", clause.lets.len());
                    clause.tests.push(format!("{count} == {known}"));
                    clause.lets.insert(count, counted);
                    return Ok(());
                }
                counted
            }
        };
        clause.lets.insert(name.clone(), definition);
        values.insert(edge.to, name);
        Ok(())
    }

    /// What a level matches and forbids, without the quantifiers in it.
    fn premise(&mut self, level: Level, values: &mut Values) -> Result<Clause> {
        let (diagram, properties) = (self.diagram, self.properties);
        let matched = self.edges(|it| it.level == level && it.role.is_matched());
        let mut clause = self.pattern(level, &self.objects(level, Role::is_matched), &matched, values)?;
        let forbids = |role| {
            matches!(role, Role::Embargo | Role::Adder) || role == Role::Creator && properties.rhs_is_nac
        };
        let is_checked = |it: &Edge<'_>| {
            properties.check_creator_edges
                && it.role.creates()
                && !self.is_new(it.from)
                && !self.is_new(it.to)
        };
        let embargoes = self.edges(|it| it.level == level && (forbids(it.role) || is_checked(it)));
        // Each connected part is an embargo of its own.
        let mut parts: Vec<(IndexSet<usize>, Vec<&Edge<'_>>)> =
            self.objects(level, forbids).into_iter().map(|it| ([it].into(), Vec::new())).collect();
        for edge in embargoes {
            let reads = if let Link::Equals(term) = &edge.link { &term.reads[..] } else { &[] };
            let ends = [edge.from, edge.to].into_iter().chain(reads.iter().copied());
            let mut part = (
                ends.filter(|&it| !diagram.nodes[it].role.is_matched()).collect::<IndexSet<_>>(),
                Vec::new(),
            );
            if part.0.iter().any(|&it| diagram.nodes[it].level != level || !forbids(diagram.nodes[it].role)) {
                return Err(edge.label.refused("an embargo on a node that is new or of another level"));
            }
            for (nodes, edges) in parts.extract_if(.., |it| !it.0.is_disjoint(&part.0)).collect::<Vec<_>>() {
                part.0.extend(nodes);
                part.1.extend(edges);
            }
            part.1.push(edge);
            parts.push(part);
        }
        for (nodes, edges) in parts {
            let nodes: Vec<_> =
                nodes.into_iter().filter(|&it| diagram.nodes[it].shape == Shape::Object).collect();
            // A constant that is drawn as an embargo but joins nothing forbids nothing.
            if !nodes.is_empty()
                || edges.iter().any(|it| !matches!(&it.link, Link::Equals(term) if term.reads.is_empty()))
            {
                clause.unless.push(self.pattern(level, &nodes, &edges, &mut values.clone())?.json());
            }
        }
        if properties.check_dangling {
            self.objects(level, |it| it == Role::Eraser)
                .into_iter()
                .for_each(|it| self.forbid_dangling(it, &mut clause));
        }
        Ok(clause)
    }

    /// Tests that the edge from `from` to `to` is none of the erased ones of its name.
    fn is_kept(&self, name: &str, from: &str, to: &str) -> Vec<String> {
        let erasers = self.namesakes(name, |it| it == Role::Eraser);
        erasers.iter().map(|it| format!("({from} != n{} || {to} != n{})", it.from, it.to)).collect()
    }

    fn forbid_dangling(&self, node: usize, clause: &mut Clause) {
        let own = self.variable(node);
        for (_, name) in self.vocabulary.all(Kind::Edge).chain(self.vocabulary.all(Kind::Flag)) {
            for (from, to) in [(&*own, "_end"), ("_end", &*own)] {
                clause.unless.push(forbidden(
                    format!("({from})-[:{name}]->({to})"),
                    self.is_kept(name, from, to).join(" && "),
                ));
            }
        }
    }

    /// What the quantifiers in a level demand of each of its matches.
    fn demands(&mut self, level: Level, values: &Values, clause: &mut Clause) -> Result<()> {
        for quantifier in self.quantifiers(level) {
            let (inner, mut values) = (Some(quantifier), values.clone());
            let mut premise = self.premise(inner, &mut values)?;
            let Shape::Forall { needs_one } = self.diagram.nodes[quantifier].shape else {
                self.demands(inner, &values, &mut premise)?;
                clause.require.push(premise.json());
                continue;
            };
            clause.require.extend(needs_one.then(|| premise.json()));
            let mut demanded = Clause::default();
            self.demands(inner, &values, &mut demanded)?;
            // A counterexample is a match that lacks something required, or has something forbidden.
            for (lacks, has) in demanded
                .require
                .into_iter()
                .map(|it| (Some(it), None))
                .chain(demanded.unless.into_iter().map(|it| (None, Some(it))))
            {
                let mut counterexample = premise.clone();
                counterexample.unless.extend(lacks);
                counterexample.require.extend(has);
                clause.unless.push(counterexample.json());
            }
        }
        Ok(())
    }

    /// Code for whether two nodes are one after these mergers.
    fn become_one(a: &str, b: &str, mergers: &[&Edge<'_>]) -> String {
        let Some((last, earlier)) = mergers.split_last() else {
            return if a == b { "true".into() } else { format!("{a} == {b}") };
        };
        let (x, y, one) =
            (format!("n{}", last.from), format!("n{}", last.to), |a, b| Self::become_one(a, b, earlier));
        format!("({} || {} && {} || {} && {})", one(a, b), one(a, &x), one(&y, b), one(a, &y), one(&x, b))
    }

    /// When an erased edge is deleted. GROOVE erases first, so one that a creator or a merger brings back stays.
    fn deletion(&self, edge: &Edge<'_>, name: &str) -> Clause {
        let (mut clause, mergers) = (Clause::default(), self.mergers());
        let is_same = |from: &str, to: &str| {
            let ends = [(from, edge.from), (to, edge.to)]
                .map(|(a, b)| Self::become_one(a, &format!("n{b}"), &mergers));
            ends.into_iter()
                .filter(|it| it != "true")
                .collect::<IndexSet<_>>()
                .into_iter()
                .collect::<Vec<_>>()
        };
        for creator in self.namesakes(name, Role::creates) {
            if !self.properties.parallel_edges && !self.is_new(creator.from) && !self.is_new(creator.to) {
                let same = is_same(&self.variable(creator.from), &self.variable(creator.to));
                clause.tests.push(if same.is_empty() {
                    "false".into()
                } else {
                    format!("!({})", same.join(" && "))
                });
            }
        }
        if !mergers.is_empty() {
            let tests = [is_same("p", "q"), self.is_kept(name, "p", "q")].concat();
            clause.unless.push(forbidden(format!("(p)-[:{name}]->(q)"), tests.join(" && ")));
        }
        clause
    }

    /// The change of an attribute, unless its node goes.
    fn statement(&self, edge: &Edge<'_>, values: &Values) -> Result<Option<String>> {
        let Link::Attribute(name) = &edge.link else { return Ok(None) };
        if self.diagram.nodes[edge.from].role == Role::Eraser {
            return Ok(None);
        }
        let value = values.get(&edge.to).ok_or_else(|| edge.label.refused("a value that nothing binds"))?;
        let (list, change) =
            (format!("n{}.{name}", edge.from), if edge.role.creates() { "including" } else { "excluding" });
        Ok(Some(format!("{list} = {change}({list}, {value});")))
    }

    /// Whether this gives a value that another match of a quantifier could erase, so that it must come after all that.
    fn is_late(&self, edge: &Edge<'_>) -> bool {
        let Link::Attribute(name) = &edge.link else { return false };
        let erasers = self.namesakes(name, |it| it == Role::Eraser);
        edge.role.creates()
            && !self.is_new(edge.from)
            && erasers.iter().any(|it| it.level.or(edge.level).is_some())
    }

    /// The `each` that gives those values, in a level with this premise.
    fn late_values(&mut self, level: Level, premise: Clause, values: &Values) -> Result<Option<Json>> {
        let (mut json, mut statements, mut each) = (premise.json(), Vec::new(), Vec::new());
        for edge in self.edges(|it| it.level == level && self.is_late(it)) {
            statements.extend(self.statement(edge, values)?);
        }
        for quantifier in self.quantifiers(level) {
            let mut values = values.clone();
            let premise = self.premise(Some(quantifier), &mut values)?;
            each.extend(self.late_values(Some(quantifier), premise, &values)?);
        }
        let is_needed = !statements.is_empty() || !each.is_empty();
        set(&mut json, "do", statements.join("\n"));
        set(&mut json, "each", each);
        Ok(is_needed.then_some(json))
    }

    fn rewrite(&mut self, level: Level, values: &Values) -> Result<Json> {
        let mut values = values.clone();
        let mut clause = self.premise(level, &mut values)?;
        if level.is_none() {
            self.demands(level, &values, &mut clause)?;
        }
        let mut create: Vec<_> = self
            .objects(level, Role::creates)
            .iter()
            .map(|&it| format!("(n{it}:{})", self.type_of(it)))
            .collect();
        let mut delete: Vec<_> =
            self.objects(level, |it| it == Role::Eraser).iter().map(|it| format!("n{it}")).collect();
        let (mut statements, mut merge, mut each) = (Vec::new(), Vec::new(), Vec::new());
        let mut changed =
            self.edges(|it| it.level == level && (it.role == Role::Eraser || it.role.creates()));
        changed.sort_by_key(|it| it.role.creates());
        for edge in changed {
            let (from, to) = (format!("n{}", edge.from), format!("n{}", edge.to));
            match &edge.link {
                Link::Edge(name) if edge.role.creates() => create.push(format!("({from})-[:{name}]->({to})")),
                Link::Edge(name) if self.is_deleted_by_name(edge) => {
                    let mut guarded = self.deletion(edge, name).json();
                    if guarded == json!({}) {
                        delete.push(self.edge_variable(edge));
                    } else {
                        guarded["delete"] = json!([self.edge_variable(edge)]);
                        each.push(guarded);
                    }
                }
                _ if self.is_late(edge) => {}
                Link::Attribute(_) => statements.extend(self.statement(edge, &values)?),
                Link::Merger => merge.push(json!([from, to])),
                _ => {}
            }
        }
        for quantifier in self.quantifiers(level) {
            if self.changes(Some(quantifier)) {
                each.push(self.rewrite(Some(quantifier), &values)?);
            }
        }
        if level.is_none() {
            each.extend(self.late_values(level, Clause::default(), &values)?);
        }
        let mut json = clause.json();
        set(&mut json, "create", create.join("\n"));
        set(&mut json, "do", statements.join("\n"));
        set(&mut json, "merge", merge);
        set(&mut json, "delete", delete);
        set(&mut json, "each", each);
        Ok(json)
    }
}
