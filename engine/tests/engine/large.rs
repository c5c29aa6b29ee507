//! What makes large models quick changes no result: batches, skipped scopes and threads.

use crate::programs::Rng;
use crate::support::{Tally, for_seeds, formalism, model, read_model, written};
use graphwright_engine::ids::Direction;
use graphwright_engine::text::Diagnostic;
use graphwright_runtime::document::Format;

const METAMODEL: &str = "
name: m
code: {Action: {scope: {own: write}}}
types:
  Region: {attributes: {own: record, action: Action}, edges: {towns: {to: Town, contains: true}}}
  Town: {attributes: {label: string, size: int}, edges: {road: {to: Town}}}
";
const CHECKS: &str = "
checks:
  Twins: {match: '(a:Town), (b:Town)', where: a.label == b.label}
  Shuffled: {match: '(r:Region)-[:towns]->(t:Town)', where: t.size < 5, order: random, at: r}
  Endless: {match: '(t:Town)', where: 1 / (t.size - 7) > 1}
  Code: {match: '(r:Region)', compiles: 'run(r.action, r.own)'}
  SameCode: {match: '(r:Region)', compiles: 'run(r.action, r.own)'}
  Reshuffled: {match: '(r:Region)-[:towns]->(t:Town)', where: t.size < 9, order: random, at: r}
  Abroad: {match: '(r:Region)-[:towns]->(t:Town)-[:road]->(u:Town)', unless: '(r)-[:towns]->(u)', where: t.size == 0}
";
const REGIONS: usize = 20;
const TOWNS: usize = 900;

/// Each town has a road to the next in its region, and one to its like in the next region. Labels
/// differ, but for those of each region's last two towns.
fn country() -> String {
    let town = |region: usize, at: usize| {
        let roads = format!(r#"["t{}","r{}.t{at}"]"#, (at + 1) % TOWNS, (region + 1) % REGIONS);
        format!(r#""t{at}":{{"label":"é{region}-{}","size":{at},"road":{roads}}}"#, at.min(TOWNS - 2))
    };
    let region = |region| {
        let towns: Vec<_> = (0..TOWNS).map(|at| town(region, at)).collect();
        format!(r#""r{region}":{{"is":"Region","action":"nothing += 1;","towns":{{{}}}}}"#, towns.join(","))
    };
    format!(r#"{{"metamodel":"m","nodes":{{{}}}}}"#, (0..REGIONS).map(region).collect::<Vec<_>>().join(","))
}

#[test]
fn every_reference_leads_to_its_node() {
    let formalism = formalism(METAMODEL, "");
    let nested = read_model(&formalism, &country()).unwrap();
    let saved =
        [Format::Json, Format::Yaml].map(|format| read_model(&formalism, &written(&nested, format)).unwrap());
    let town = &formalism.metamodel.node_types["Town"];
    for model in saved.iter().chain([&nested]) {
        let (graph, towns) = (&model.graph, model.graph.nodes_in_order(town.concrete));
        assert_eq!(towns.len(), REGIONS * TOWNS);
        for (index, node) in towns.into_iter().enumerate() {
            let (region, at) = (index / TOWNS, index % TOWNS);
            let roads = graph
                .neighbours(node, town.edges["road"], Direction::Out)
                .map(|far| graph.name(far).to_string());
            let wanted =
                [format!("r{region}.t{}", (at + 1) % TOWNS), format!("r{}.t{at}", (region + 1) % REGIONS)];
            assert_eq!(roads.collect::<Vec<_>>(), wanted);
        }
    }
}

#[test]
fn an_error_far_along_one_line_has_its_column() {
    let text = country().replace(r#""r19.t899""#, r#""r19.t900""#);
    let errors = read_model(&formalism(METAMODEL, ""), &text).err().unwrap().0;
    let column = text[..text.find(r#""r19.t900""#).unwrap()].chars().count() + 1;
    let found: Vec<_> =
        errors.iter().map(|it| format!("{}: {}", it.span.as_ref().unwrap(), it.message)).collect();
    assert_eq!(found, [format!("<bundled>/model.yaml:1:{column}: there is no node `r19.t900`")]);
}

#[test]
fn findings_are_the_same_for_any_number_of_threads() {
    let formalism = formalism(METAMODEL, CHECKS);
    let mut model = read_model(&formalism, &country()).unwrap();
    let (before, alone) = (written(&model, Format::Json), formalism.check_in_place(&mut model, Some(1)));
    let count = |name: &str| alone.iter().filter(|it| it.check.as_deref() == Some(name)).count();
    let counts = ["Twins", "Shuffled", "Endless", "Code", "SameCode", "Reshuffled", "Abroad"].map(count);
    assert_eq!(counts, [2 * REGIONS, 5 * REGIONS, 1, REGIONS, 0, 9 * REGIONS, REGIONS]);
    let shown = |findings: &[Diagnostic]| findings.iter().map(Diagnostic::to_string).collect::<Vec<_>>();
    for threads in [2, 3, 16] {
        assert_eq!(shown(&formalism.check_in_place(&mut model, Some(threads))), shown(&alone));
    }
    assert_eq!(shown(&formalism.check(&model)), shown(&alone));
    assert!(written(&model, Format::Json) == before, "checking has changed the model");
}

/// Nested nodes, whose keys may have dots, and for each its full id and the prefixes that it looks under.
fn nest(rng: &mut Rng, prefixes: &[String], all: &mut Vec<(String, Vec<String>)>) -> String {
    let mut entries = Vec::new();
    for key in ["a", "b", "c", "a.d", "e.a.b"] {
        if rng.one_in(prefixes.len()) || (key == "b" && prefixes.len() < 3) {
            let (id, at) = (format!("{}{key}", prefixes[0]), all.len());
            let inside = [&[format!("{id}.")], prefixes].concat();
            all.push((id, prefixes.to_vec()));
            let parts = if prefixes.len() < 4 { nest(rng, &inside, all) } else { String::new() };
            if !parts.is_empty() {
                all[at].1 = inside;
            }
            entries.push(format!("{key}: {{is: N, near: <{at}>, parts: {{{parts}}}}}"));
        }
    }
    entries.join(", ")
}

#[test]
fn a_reference_means_the_nearest_node_of_its_name() {
    let metamodel = "{name: m, types: {N: {edges: {parts: {to: N, contains: true}, near: {to: N}}}}}";
    let (formalism, relative) = (formalism(metamodel, ""), Tally::default());
    let ty = &formalism.metamodel.node_types["N"];
    for_seeds(40, |seed| {
        let (mut rng, mut all, mut wanted) = (Rng(seed), Vec::new(), Vec::new());
        let mut text = nest(&mut rng, &[String::new()], &mut all);
        for (at, (_, prefixes)) in all.iter().enumerate() {
            let (far, prefix) = (rng.pick(&all).0, rng.pick(prefixes));
            let written = far.strip_prefix(&prefix).unwrap_or(&far);
            let mut meanings = prefixes.iter().map(|prefix| format!("{prefix}{written}"));
            wanted.push(meanings.find(|meaning| all.iter().any(|(id, _)| id == meaning)).unwrap());
            relative.note(written.contains('.') && wanted[at] != written);
            text = text.replace(&format!("<{at}>"), written);
        }
        let graph = model(&formalism, &format!("{{{text}}}")).graph;
        let nodes = graph.nodes_in_order(ty.concrete).into_iter();
        let found = nodes.flat_map(|node| graph.neighbours(node, ty.edges["near"], Direction::Out));
        assert_eq!(found.map(|node| graph.name(node).to_string()).collect::<Vec<_>>(), wanted, "{text}");
    });
    relative.assert_one_in(20, "references are relative paths");
}
