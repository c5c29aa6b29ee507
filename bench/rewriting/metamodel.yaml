name: shapes
doc: Plain graphs, for the rewriting workloads. Each builds its graph with `build`, and rewrites it in `main`.
rules: [shapes.yaml]
types:
  N:
    attributes: {x: int, y: int, colour: int, done: bool}
    edges: {e: {to: N}, f: {to: N}}
  Marked: {extends: [N]}
  Hub:
    attributes: {budget: int}
    edges: {spoke: {to: N}}
