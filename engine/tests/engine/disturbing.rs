//! Rules to follow through a long run over [`crate::world`], and rules that change the graph meanwhile.

use crate::patterns::Pattern;
use crate::programs::Rng;
use crate::rules::Rule;

/// Small random changes of every kind. Deleting a node takes its edges, which may lift an `unless`.
pub const DISTURBANCES: &str = r#"
  AddNode: {create: "(:C {x: random_int(-1, 2)})"}
  Pick: {match: (a:Item), order: random, returns: a}
  AddEdge: {params: {a: Item}, match: (b:Item), injective: false, order: random, create: "(a)-[:link {w: random_int(0, 2)}]->(b)"}
  AddTag: {params: {a: Item}, match: (b:Item), order: random, create: "(b)-[:tag]->(a)"}
  DeleteNode: {params: {a: Item}, delete: [a]}
  DeleteEdge: {params: {a: Item}, match: "(a)-[e:link]->()", order: random, delete: [e]}
  DeleteTag: {params: {a: Item}, match: "(a)<-[e:tag]-()", order: random, delete: [e]}
  SetX: {params: {a: Item}, do: "a.x = random_int(-1, 2);"}
  SetY: {params: {a: Item}, do: "a.y = random_int(-1, 2); a.f = to_float(a.x);"}
  SetWeight: {params: {a: Item}, match: "(a)-[e:link]->()", order: random, do: "e.w = random_int(0, 2);"}
  Retype: {params: {a: Item}, retype: "(a:B)"}
  Merge: {params: {a: Item}, match: (b:Item), order: random, merge: [a, b]}
  Never: {where: false}
  NoMatch: {}
"#;
/// For the code of written rules. The first recurses, and the second changes the variable that holds a node.
pub const FUNCTIONS: &str = r#"
  fn lit(node, depth) {
      let count = 0;
      for next in node.link { if next.x > 0 { count += 1 + if depth > 1 && next.y > 1 { lit(next, depth - 4) } else { 0 }; } }
      count
  }
  fn last_x(node) { let last = node; for next in incoming(node, "link") { last = next; } last.x }
"#;
pub const PROGRAMS: &str = "
  change:
    - a = Pick
    - any: [AddNode, AddEdge(a), AddEdge(a), AddTag(a), DeleteNode(a), DeleteEdge(a), DeleteTag(a), SetX(a), SetY(a), SetWeight(a), Retype(a), Merge(a)]
";

/// What generated patterns lack: code that looks at edges, and the gluing condition.
const WRITTEN: [&str; 14] = [
    "match: (v0:Item)\n    where: lit(v0, 1) == 2 && v0.y > 0",
    "match: (v0:Item)\n    where: lit(v0, 9) == 0 && v0.x == 2\n    do: v0.x = 0;",
    "match: (v0:Item)\n    where: last_x(v0) == 2 && v0.x == 0",
    "match: (v0:Item)\n    where: v0.x == 1 && !v0.link.is_empty() && !v0.link[0].link.is_empty() && v0.link[0].link[-1].y == 2",
    "match: (v0:Item)\n    where: v0.x == 2\n    require: {match: '(v0)-[:link]->(v1)', where: v1.x > 0 && v1.y > 1 && v1.f > 0.0}",
    "match: (v0:Item), (v1:B)\n    where: v0.x == 2 && v0.y == 2 && v1.y == 2\n    do: v1.y -= 1; v0.y -= 1;",
    "match: (v0)\n    where: outgoing(v0, \"link\").len() == 3 && v0.x > 0",
    "match: (v0)\n    where: incoming(v0, \"link\").is_empty() && !outgoing(v0, \"link\").is_empty() && v0.link[0].x == 2",
    "match: (v0)-[v1:link]->(v2)\n    where: position(v1) == v2.x + 2 && v0.y == 1",
    "match: (v0)\n    semantics: dpo\n    delete: [v0]",
    "match: (v0)<-[v1:link]-(v2)\n    semantics: dpo\n    delete: [v0, v1]",
    "match: (v0)\n    semantics: dpo\n    delete: [v0]\n    each: {match: '(v0)-[v1:link]->(v2)', where: v2.x > 0, delete: [v1]}",
    "match: (v0:Blue)\n    unless: {match: '(v0)-[:link+]->(v1)', where: v1.x != 1, injective: false}\n    do: v0.x = 0;",
    "match: (v0)\n    where: v0.x == 2\n    unless: {match: '(v0)<-[:link]-(v1)', unless: '(v1)-[:link]->()-[:tag]->()'}\n    delete: [v0]",
];

/// The keys of a rule. Its order is left out. `depth` is how deep its `each` rules nest.
pub fn generate(rng: &mut Rng, depth: usize) -> String {
    let keys = match rng.below(5) {
        0 | 4 => return rng.pick(&WRITTEN).into(),
        1 => {
            let restructures = rng.one_in(3);
            Rule::generate(rng, depth, restructures).pattern.yaml
        }
        _ => {
            let (nodes, depth) = rng.pick(&[(1, 1), (1, 2), (1, 2), (2, 0), (2, 1)]);
            let mut pattern = Pattern::generate(rng, &[], nodes, depth);
            pattern.yaml.push(rng.pick(&["do: v0.x -= 1;", "delete: [v0]", "doc: It stays."]).into());
            pattern.yaml
        }
    };
    keys.into_iter().filter(|key| !key.starts_with("order")).collect::<Vec<_>>().join("\n    ")
}
