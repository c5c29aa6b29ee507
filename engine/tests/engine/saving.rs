//! A saved model loads as the same model.

use crate::programs::Rng;
use crate::support::{for_seeds, formalism, model, read_model, written};
use graphwright_engine::Formalism;
use graphwright_engine::ids::{Direction, Element};
use graphwright_engine::model::Model;
use graphwright_engine::text::Library;
use graphwright_engine::value::{Record, Shape, Type, Value};
use graphwright_runtime::Text;
use graphwright_runtime::document::Format;
use std::sync::Arc;

const METAMODEL: &str = "
name: m
enums: {Answer: [no, 'true', 'null', INF]}
code: {Action: {scope: {own: write}}}
types:
  Box:
    attributes:
      name: {type: string, from_id: true}
      text: {type: string, default: something}
      count: {type: int, required: true}
      real: float
      answer: Answer
      rows: {type: list<list<string>>, default: [[a]]}
      table: map<list<float>>
      point: {type: {x: float, to: string}}
      own: record
      action: Action
    edges:
      holds: {to: Box, contains: true}
      near: {to: Box, attributes: {label: string, own: record}}
";
#[rustfmt::skip]
const HOSTILE: &[&str] = &[
    "", " ", "a b ", "true", "True", "null", "~", "y", "1", "-1.5e3", "0x1f", ".inf", "inf", "INF", "NaN", "a: b", "a #b",
    "#", "- a", "[a, b]", "{a}", "!tag", "*alias", "&a", "|", ">", "?", "<<", "---", "%a", "@a", "`", "'", "\"", "\\",
    "\\n", "a\nb\n", "\r\n", "\t", "\0", "\u{7f}\u{85}\u{a0}", "\u{2028}", "\u{feff}", "\u{ffff}", "é√😀", "to", "is",
    "type", "default", "a.b", "_7", "// a\nb", "${a}",
];

fn text(rng: &mut Rng) -> Text {
    // YAML allows a key only 1024 characters, unless it starts with `?`.
    if rng.one_in(60) { rng.pick(&["long", "\0"]).repeat(300).into() } else { rng.pick(HOSTILE).into() }
}

fn shape(rng: &mut Rng, depth: usize, answer: Type) -> Shape {
    let names =
        ["type", "default", "on", "größe", "x"].into_iter().filter(|_| rng.one_in(2)).collect::<Vec<_>>();
    let field = |name: &str| {
        let plain = rng.pick(&[Type::Bool, Type::Int, Type::Float, Type::Str, answer]);
        let inner =
            if depth > 0 && rng.one_in(3) { Type::Record(shape(rng, depth - 1, answer)) } else { plain };
        (name.into(), rng.pick(&[inner, inner, Type::list(inner), Type::map(inner)]))
    };
    Shape::new(names.into_iter().map(field).collect())
}

fn value(rng: &mut Rng, ty: Type, answer: Type) -> Value {
    let count = rng.below(3);
    match ty {
        Type::Bool => Value::Bool(rng.one_in(2)),
        Type::Int => Value::Int(rng.pick(&[0, -1, i64::MIN, i64::MAX])),
        Type::Float => {
            let any = f64::from_bits(rng.bits());
            Value::Float(rng.pick(&[
                any,
                any,
                0.0,
                1.0,
                1e21,
                5e-324,
                f64::MAX,
                f64::INFINITY,
                -f64::INFINITY,
                f64::NAN,
            ]))
        }
        Type::Str => Value::Str(text(rng)),
        Type::Enum(choices) => Value::Str(rng.pick(&choices.values)),
        Type::List(item) => Value::list((0..count).map(|_| value(rng, *item, answer))),
        Type::Map(item) => {
            Value::Map(Arc::new((0..count).map(|_| (text(rng), value(rng, *item, answer))).collect()))
        }
        Type::Record(shape) => Value::Record(Record::new(
            shape,
            shape.fields().iter().map(|(_, ty)| value(rng, *ty, answer)).collect(),
        )),
        Type::AnyRecord => {
            let shape = shape(rng, 1, answer);
            value(rng, Type::Record(shape), answer)
        }
        _ => ty.zero(),
    }
}

/// Everything in it, read through the store. Floats print exactly, and records with their types.
fn contents(model: &Model) -> Vec<String> {
    let (graph, ty) = (&model.graph, &model.metamodel().node_types["Box"]);
    let show = |value: &Value| {
        if let Value::Code(code) = value { code.0.text.clone() } else { format!("{value:?}") }
    };
    let mut lines = vec![format!("{} {} {:?}", graph.fresh(), model.streams.seed(), model.streams.to_data())];
    for node in graph.nodes_in_order(ty.concrete) {
        lines.push(graph.name(node).to_string());
        lines.extend(ty.attributes.values().map(|&id| show(graph.get(Element::Node(node), id))));
        for edge in graph.all_edges(node, Direction::Out) {
            let ty = &model.metamodel()[graph.edge_type(edge)];
            lines.push(format!("{} {}", ty.name, graph.name(graph.target(edge))));
            lines.extend(ty.attributes.values().map(|&id| show(graph.get(Element::Edge(edge), id))));
        }
    }
    lines
}

#[test]
fn generated_models_survive_yaml_and_json() {
    let formalism = formalism(METAMODEL, "");
    let metamodel = &formalism.metamodel;
    let (ty, answer) = (metamodel.node_type("Box").unwrap(), metamodel.named_types["Answer"]);
    for_seeds(400, |seed| {
        let (mut rng, mut model) = (Rng(seed), model(&formalism, "{}"));
        let mut names: Vec<_> = (0..rng.below(4)).map(|_| text(&mut rng)).collect();
        names.sort();
        names.dedup();
        let mut nodes: Vec<_> = names.iter().map(|_| model.graph.create_node(ty, [])).collect();
        model.graph.name_nodes(names, 3);
        nodes.push(model.graph.create_node(ty, []));
        let mut owners: Vec<_> =
            nodes.iter().map(|&node| (Element::Node(node), &metamodel[ty].attributes)).collect();
        for edge in metamodel.edge_type_ids().cycle().take(rng.below(6)) {
            let id = model.graph.create_edge(edge, [rng.pick(&nodes), rng.pick(&nodes)], []);
            owners.push((Element::Edge(id), &metamodel[edge].attributes));
        }
        for (owner, &attribute) in
            owners.iter().flat_map(|(owner, all)| all.values().map(move |id| (*owner, id)))
        {
            if rng.one_in(2) {
                model.graph.set(owner, attribute, value(&mut rng, metamodel[attribute].ty, answer));
            }
        }
        model.streams.reseed(seed);
        model.streams.get(&text(&mut rng)).choose(5);
        for format in [Format::Yaml, Format::Json] {
            let saved = written(&model, format);
            let loaded = read_model(&formalism, &saved).unwrap_or_else(|errors| panic!("{saved}\n{errors}"));
            assert_eq!(contents(&loaded), contents(&model), "{saved}");
        }
    });
}

#[test]
fn a_state_saved_in_another_folder_keeps_its_code_and_finds_its_metamodel() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let source = "metamodel: m.yaml
nodes:
  outer:
    is: Box
    count: 1
    real: .inf
    action: |
      x += 1; // one: more
      s = \"#\";
    holds: {inner: {count: 2, near: inner}}
";
    std::fs::write(path("m.yaml"), METAMODEL).unwrap();
    std::fs::write(path("model.yaml"), source).unwrap();
    std::fs::create_dir(path("out")).unwrap();
    let open = |name| Formalism::open_model(&path(name), &[], &Library::default()).unwrap().1;
    let model = open("model.yaml");
    assert!(contents(&model).contains(&"near outer.inner".into()));
    for (name, infinity) in [("out/state.yaml", "real: .inf"), ("out/state.json", "\"real\":\"inf\"")] {
        model.save(&path(name)).unwrap();
        assert!(std::fs::read_to_string(path(name)).unwrap().contains(infinity));
        assert_eq!(contents(&open(name)), contents(&model));
    }
}
